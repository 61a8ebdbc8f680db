//! A list of nights: wiki source, Markdown, plain text, or a copy of a rendered page.

use super::clauses::Reader;
use super::markup::{self, Indent};
use super::{Entry, Place, Record, Said, roster};
use crate::text::dates::{self, YEARS};
use crate::text::names;
use chrono::Datelike;

const NIGHTS: [&str; 9] = [
    "playingnights",
    "nights",
    "gamenights",
    "sessions",
    "sessionlog",
    "attendance",
    "dates",
    "playdates",
    "schedule",
];
const OTHER: [&str; 7] =
    ["rules", "houserules", "disputes", "discussion", "comments", "characters", "seealso"];

/// The month and day that a line of wiki text begins with.
pub fn day_listed(line: &str) -> Option<(u32, u32)> {
    let (written, _) = dates::leading(&markup::plain(markup::bullet(line).1, true))?;
    // A leap year has every day.
    let date = written.in_year(2000, written.order())?;
    Some((date.month(), date.day()))
}

pub fn is_plainly_a_list(text: &str) -> bool {
    let dated_bullet = |line: &str| match markup::bullet(line.trim_start()) {
        (Indent::None, _) => false,
        (_, item) => dates::leading(&markup::plain(item, false)).is_some(),
    };
    text.lines().take(2_000).any(dated_bullet)
}

/// A heading's level and folded words. A rendered page's headings are known only by their words.
fn heading(line: &str, wiki: bool) -> Option<(usize, String)> {
    let title = |text: &str| {
        names::fold(
            markup::plain(text.split("[edit").next().unwrap_or(text), wiki).trim_end_matches(':'),
        )
    };
    match markup::heading(line.trim(), wiki) {
        Some((level, text)) => Some((level, title(text))),
        None if line.len() > 60 || markup::bullet(line).0 != Indent::None => None,
        None => Some((0, title(line)))
            .filter(|(_, title)| NIGHTS.contains(&&**title) || OTHER.contains(&&**title)),
    }
}

/// The lines that are about nights: those under such a heading if there is one, and never the rules.
fn night_lines(text: &str, wiki: bool) -> Vec<(usize, &str)> {
    let is_nights =
        |line: &str| heading(line, wiki).is_some_and(|(_, title)| NIGHTS.contains(&&*title));
    let scoped = text.lines().any(is_nights);
    // The level of the heading that switched reading on, or with no such heading, off.
    let mut section: Option<usize> = None;
    let mut kept = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        if let Some((level, title)) = heading(line, wiki) {
            let is_other = OTHER.contains(&&*title);
            let switches = if scoped { NIGHTS.contains(&&*title) } else { is_other };
            if switches || section.is_some_and(|outer| level <= outer || is_other) {
                section = switches.then_some(level);
                continue;
            }
        }
        if section.is_some() == scoped {
            kept.push((number, line));
        }
    }
    kept
}

pub fn read(text: &str, known: &[&str]) -> Record {
    let wiki = text.contains("[[")
        || text.lines().any(|line| markup::heading(line.trim(), true).is_some());
    let text = markup::without_comments(text);
    let lines = night_lines(&text, wiki);
    // A first reading learns the names, so that an early line reads as a later one would.
    let first = List::new(Reader::new(known), wiki).read(&lines);
    let learnt =
        first.entries.iter().flat_map(|entry| &entry.said.marks).map(|(name, _)| name.as_str());
    let listed = first.roster.iter().map(|(name, _)| name.as_str());
    let known: Vec<&str> = known.iter().copied().chain(listed).chain(learnt).collect();
    List::new(Reader::new(&known), wiki).read(&lines)
}

struct List {
    reader: Reader,
    wiki: bool,
    record: Record,
    /// From a line that is only a year, for the next night.
    year: Option<i32>,
    /// The last line belonged to a night, and this one may go on with it.
    open: bool,
}

impl List {
    fn new(reader: Reader, wiki: bool) -> Self {
        Self {
            reader,
            wiki,
            record: Record { form: "a list", ..Record::default() },
            year: None,
            open: false,
        }
    }

    fn read(mut self, lines: &[(usize, &str)]) -> Record {
        for &(line, raw) in lines {
            let place =
                Place { line, text: crate::text::excerpt(&raw.replace(markup::PLAYED, ""), 200) };
            if raw.len() > 8 * crate::limits::TEXT_BYTES {
                self.record
                    .unread
                    .push((place, "it is over the limit of 64 KiB for a text".into()));
            } else {
                self.line(place, raw);
            }
        }
        self.record
    }

    fn line(&mut self, place: Place, raw: &str) {
        let heading = markup::heading(raw.trim(), self.wiki);
        let (indent, item) =
            heading.map_or_else(|| markup::bullet(raw), |(_, text)| (Indent::None, text));
        let text = markup::plain(&item.replace(markup::PLAYED, ""), self.wiki);
        let year = text.trim_end_matches(':').parse().ok().filter(|year| YEARS.contains(year));
        let was_open = std::mem::take(&mut self.open);
        if !text.contains(char::is_alphanumeric) {
            self.open = was_open
                && text.is_empty()
                && self.record.entries.last().is_some_and(|last| last.said == Said::default());
        } else if year.is_some() && indent != Indent::Inner {
            self.year = year;
        } else if markup::is_struck(item) {
            self.record
                .unread
                .push((place, "it is struck through; write \"cancelled\" if the night was".into()));
        } else if dates::leading(&text).is_some() {
            self.nights(&place, &text, raw.contains(markup::PLAYED));
        } else if let Some(roster) =
            roster::read(&self.reader, &text).filter(|_| !was_open || text.starts_with("Roster"))
        {
            self.record.roster.extend(roster);
        } else if was_open && indent != Indent::Bullet && heading.is_none() && !looks_dated(&text) {
            self.nights(&place, &text, false);
        } else if indent != Indent::None
            || (heading.is_none() && (!self.record.entries.is_empty() || looks_dated(&text)))
        {
            self.record.unread.push((place, "it does not begin with a date".into()));
        }
    }

    /// Reads text that starts a night or goes on with one, and any night that was run into it.
    fn nights(&mut self, place: &Place, text: &str, played: bool) {
        let mut rest = Some(text);
        while let Some(mut text) = rest {
            if let Some((mut date, after)) = dates::leading(text) {
                date.year = date.year.or(self.year.take());
                self.record.entries.push(Entry {
                    place: place.clone(),
                    date,
                    said: Said { played, ..Said::default() },
                });
                text = after;
            }
            let Some(entry) = self.record.entries.last_mut() else { return };
            let known = entry.said.text.len();
            rest = self.reader.night(text, &mut entry.said);
            for summary in &entry.said.text[known..] {
                let notice = |advice| {
                    let (line, summary) = (place.line, crate::text::excerpt(summary, 60));
                    format!("Line {line}: \"{summary}\" was read as a summary. {advice}")
                };
                self.record.notices.extend(self.reader.doubt(summary, &entry.said).map(notice));
            }
        }
        self.open = true;
    }
}

/// A mistyped date must be reported, not swallowed as more of the night before.
fn looks_dated(text: &str) -> bool {
    let first = text.split([' ', ':']).next().unwrap_or_default();
    let rest = &text[first.len()..];
    first.starts_with(|c: char| c.is_ascii_digit())
        && (first.contains(['/', '.', '-']) || rest.trim_start().starts_with(char::is_uppercase))
}
