//! The words that people use for attendance, and the breaks between them.

use crate::engine::event::Mark;

pub const CANCELLED: [&str; 8] = [
    "no game",
    "no session",
    "no play",
    "cancelled",
    "canceled",
    "called off",
    "postponed",
    "game cancelled",
];
pub const PRESENT: [&str; 5] = ["present", "here", "there", "attended", "attending"];
/// Labels for a list of those who came.
pub const LISTS: [&str; 5] =
    ["players present", "players", "attendees", "attendance", "in attendance"];
const AWAY: [&str; 23] = [
    "away",
    "absent",
    "missing",
    "sick",
    "ill",
    "apologies",
    "not there",
    "not present",
    "not here",
    "couldn't make it",
    "couldn’t make it",
    "could not make it",
    "couldn't come",
    "can't make it",
    "can’t make it",
    "cannot make it",
    "can't come",
    "didn't come",
    "no show",
    "off sick",
    "out sick",
    "on holiday",
    "on vacation",
];
pub const TONIGHT: [&str; 4] = ["this week", "this time", "tonight", "today"];
/// What may follow anyone's "away" or "late", to begin the reason.
pub const EXCUSES: [&str; 7] =
    ["because", "due to", "again", "sick", "ill", "on holiday", "on vacation"];
/// As those, but a story could go on so too, so they count only after a known player.
pub const ASIDES: [&str; 7] = ["on", "for", "with", "until", "till", "at", "in"];
const LATE: [&str; 4] = ["late", "tardy", "arrived late", "came late"];
const UNKNOWN: [&str; 2] = ["unknown", "not recorded"];
pub const NUMBERS: [&str; 11] =
    ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];
/// Words that begin "... away" or "... late" in a story, and are nobody's name.
pub const NOT_NAMES: &str = "a all an arrived been blown carried chased driven drove ended everyone far finished fled flew \
    gave got he it marched nobody none not party ran rode running sailed she slipped sneaked snuck started stayed stole \
    swam swept the they threw too up very walked we went";

/// Strips one of `phrases` from the front, as whole words in any case.
pub fn eat<'a>(text: &'a str, phrases: &[&str]) -> Option<&'a str> {
    let text = text.trim_start();
    phrases.iter().find_map(|phrase| {
        let (front, rest) = text.split_at_checked(phrase.len())?;
        let joined =
            phrase.ends_with(char::is_alphanumeric) && rest.starts_with(char::is_alphanumeric);
        (front.eq_ignore_ascii_case(phrase) && !joined).then_some(rest)
    })
}

pub fn maybe<'a>(text: &'a str, phrases: &[&str]) -> &'a str {
    eat(text, phrases).unwrap_or(text)
}

pub fn mark(text: &str) -> Option<(Mark, &str)> {
    let kinds: [(Mark, &[&str]); 4] = [
        (Mark::Late, &LATE),
        (Mark::Away, &AWAY),
        (Mark::Unknown, &UNKNOWN),
        (Mark::Present, &PRESENT),
    ];
    kinds.into_iter().find_map(|(mark, words)| Some((mark, eat(text, words)?)))
}

pub fn skip_breaks(text: &str) -> &str {
    let mut text = text.trim_start_matches(|c: char| c.is_whitespace() || ",.;:|)".contains(c));
    while let Some(rest) = text
        .strip_prefix(['-', '–', '—'])
        .filter(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()))
    {
        text = rest.trim_start();
    }
    text
}

pub fn at_break(text: &str) -> bool {
    text.starts_with(['\n', '\t'])
        || text.trim_start().chars().next().is_none_or(|c| ",.;:|()-–—!".contains(c))
}

/// Where the next part of a line begins.
pub fn next_part(text: &str) -> usize {
    let ends = |&(at, _): &(usize, char)| {
        at > 0
            && [" - ", " – ", " — ", ". ", "; ", " (", "\n", "\t"]
                .iter()
                .any(|b| text[at..].starts_with(b))
    };
    text.char_indices().find(ends).map_or(text.len(), |(at, _)| at)
}

/// Text in curly quotes, as a Talk page writes what could otherwise be misread.
pub fn quoted(text: &str) -> Option<(&str, &str)> {
    let inner = text.strip_prefix('“')?;
    let closes = |&(at, _): &(usize, &str)| {
        inner[at + 3..].chars().next().is_none_or(|next| next == ' ' || next == ',')
    };
    inner.match_indices('”').find(closes).map(|(at, _)| (&inner[..at], &inner[at + 3..]))
}

pub fn unwrapped(text: &str) -> &str {
    let pairs = [('(', ')'), ('“', '”')];
    pairs.iter().fold(text.trim(), |text, (open, close)| {
        text.strip_prefix(*open).and_then(|t| t.strip_suffix(*close)).unwrap_or(text)
    })
}
