//! Dates that do not open their line: after a label, after the hours, or within a heading.

use super::phrases::eat;
use super::table::columns::among;
use crate::text::dates::{self, Written, YEARS};

/// A label made of these words says when a night was played.
const OF_PLAY: &str = "date dates session played play playing on when real world life irl ooc rl \
    table night of time the held out character";
/// With one of these before it, a heading's date is not that of a night.
const NOT_A_NIGHT: &str = "updated edited printed created revised since from until till before \
    after started starting began next due as version";

fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
}

/// "Session 3", "Episode 4: The Ferry".
pub fn is_a_session(title: &str) -> bool {
    let rest = eat(title, &["session", "game", "night", "episode", "evening"]);
    rest.is_some_and(|rest| rest.trim_start_matches([' ', '#']).starts_with(char::is_numeric))
}

/// The month, the year or both that a line is the heading of.
pub fn period(text: &str) -> Option<(Option<u32>, Option<i32>)> {
    let year = text.trim_end_matches(':').parse().ok().filter(|year| YEARS.contains(year));
    year.map(|year| (None, Some(year)))
        .or_else(|| dates::month(text).map(|(month, year)| (Some(month), year)))
}

/// The date that opens a text, unless a year of the story follows it, as in "3 June 811".
pub fn opening(text: &str) -> Option<(Written, &str)> {
    dates::leading(text).filter(|(date, rest)| {
        let next = rest.trim_start_matches([' ', ',']);
        let digits = next.chars().take_while(char::is_ascii_digit).count();
        date.year.is_some() || !(3..=5).contains(&digits)
    })
}

/// Each date near the start of a text, with the words before and after it.
fn all_in(text: &str) -> Vec<(&str, Written, &str)> {
    let (mut found, mut from) = (Vec::new(), 0);
    for (at, c) in text.char_indices().take(200) {
        let starts = !text[..at].ends_with(|c: char| c.is_alphanumeric() || "./".contains(c));
        if at >= from
            && starts
            && c.is_alphanumeric()
            && let Some((date, rest)) = opening(&text[at..])
        {
            found.push((&text[..at], date, rest));
            from = text.len() - rest.len();
        }
    }
    found
}

pub fn has_a_date(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit()) && !all_in(text).is_empty()
}

/// "Session Date: 2025-03-04", "Played on 4 March", "7.00 pm - 11.00 pm 25/03/2025".
pub fn labelled(text: &str) -> Option<(Written, &str)> {
    let is_of_play = |label: &str| {
        let names_a_date = |word: String| among("date dates played when session time night", &word);
        words(label).all(|word| among(OF_PLAY, &word) || word.parse::<u32>().is_ok())
            && words(label).any(names_a_date)
    };
    let after_label = text.split_once(':').filter(|(label, _)| is_of_play(label));
    let rest = after_label.map(|(_, rest)| rest).or_else(|| eat(text, &["played on", "played"]));
    rest.and_then(opening).or_else(|| opening(dates::skip_hours(rest.unwrap_or(text))?))
}

/// The one date of play in a heading, and the heading's words, as in "3.2.611 AR (10.3.2024)".
pub fn in_heading(text: &str) -> Option<(Written, String)> {
    let mut found = all_in(text);
    let has_year = |date: &Written| date.year.is_some_and(|year| year >= 1974);
    if !is_a_session(text) || found.iter().any(|(_, date, _)| has_year(date)) {
        found.retain(|(_, date, _)| has_year(date));
    }
    let [(before, date, after)] = found[..] else { return None };
    let is_gap = |c: char| c.is_whitespace() || "()[]-–—:,|".contains(c);
    // Words that begin with a number are the story's own date, or the session's number.
    let parts = [before, after].map(|part| part.trim_matches(is_gap));
    let title =
        parts.into_iter().filter(|part| !part.is_empty() && !part.starts_with(char::is_numeric));
    (!words(before).last().is_some_and(|word| among(NOT_A_NIGHT, &word)))
        .then(|| (date, title.collect::<Vec<_>>().join(" - ")))
}
