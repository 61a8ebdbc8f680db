//! What a Roll20 formula says of its dice, which the results alone do not.

use super::Kind;

#[derive(Clone, Copy, PartialEq)]
pub struct Term {
    /// None for a draw from a table.
    pub kind: Option<Kind>,
    /// It throws no dice, as 0d20.
    pub is_empty: bool,
}

/// A formula without its [labels]. A table, as in 1t[weather], keeps its opening bracket.
fn unlabelled(formula: &str) -> String {
    let (mut plain, mut depth) = (String::new(), 0_usize);
    for c in formula.chars().map(|c| c.to_ascii_lowercase()) {
        match c {
            '[' if depth == 0 && plain.ends_with('t') => (_, depth) = (plain.push(c), 1),
            '[' => depth += 1,
            ']' => depth = depth.saturating_sub(1),
            c if depth == 0 => plain.push(c),
            _ => {}
        }
    }
    plain
}

fn leading_number(text: &str) -> Option<(u64, &str)> {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    Some((digits.parse().ok()?, rest))
}

/// The dice that `text` begins with, after their "d", and what follows their modifiers.
fn kind(text: &str) -> Option<(Kind, &str)> {
    let (kind, rest) = match (text.bytes().next()?, leading_number(text)) {
        (_, Some((sides, rest))) => (Kind::of(sides), rest),
        (b'f', _) => (Kind::Fudge, &text[1..]),
        (b'%', _) => (Kind::Sides(100), &text[1..]),
        (b'(', _) => match leading_number(&text[1..])
            .and_then(|(sides, rest)| Some((sides, rest.strip_prefix(')')?)))
        {
            Some((sides, rest)) => (Kind::of(sides), rest),
            None => (Kind::Other(0), text),
        },
        _ => return None,
    };
    let is_modifier = |byte: &u8| byte.is_ascii_alphanumeric() || b"!<>=".contains(byte);
    let (modifiers, rest) = rest.split_at(rest.bytes().take_while(is_modifier).count());
    Some(match kind {
        Kind::Sides(sides) if modifiers.contains("!!") || modifiers.contains("!p") => {
            (Kind::Other(sides), rest)
        }
        kind => (kind, rest),
    })
}

/// In order, which is also the order of their results.
pub fn terms(formula: &str) -> Vec<Term> {
    let (plain, mut terms) = (unlabelled(formula), Vec::new());
    let mut rest = plain.as_str();
    while let Some(at) = rest.find(['d', '[']) {
        let (before, after) = (&rest[..at], &rest[at + 1..]);
        let count = before.trim_end_matches(')').rsplit(|c: char| !c.is_ascii_digit()).next();
        // After a letter it is part of a word, and after a brace it drops from a group.
        let starts_dice = !before.ends_with(|c: char| c.is_alphabetic() || c == '}');
        let (found, next) = match kind(after).filter(|_| starts_dice) {
            _ if rest[at..].starts_with('[') => (Some(None), after),
            Some((kind, next)) => (Some(Some(kind)), next),
            None => (None, after),
        };
        terms.extend(found.map(|kind| Term { kind, is_empty: count == Some("0") }));
        rest = next;
    }
    terms
}

/// "2d20kh1+4 sneaking" as its formula and its purpose.
pub fn split(typed: &str) -> (&str, &str) {
    let mut depth = 0_i64;
    let begins_words = |&(at, c): &(usize, char)| {
        depth += i64::from("[({".contains(c)) - i64::from("])}".contains(c));
        let word =
            || typed[at + c.len_utf8()..].split(char::is_whitespace).next().unwrap_or_default();
        let is_plain = |word: &str| {
            word.starts_with(|c: char| c.is_alphabetic() || "\\#\"".contains(c))
                && !word.contains('(')
                && terms(word).is_empty()
        };
        depth <= 0 && c.is_whitespace() && is_plain(word())
    };
    let at = typed.char_indices().find(begins_words).map_or(typed.len(), |(at, _)| at);
    let (formula, words) = (&typed[..at], typed[at..].trim_start_matches([' ', '\\', '#']));
    // Words can stand between the dice, and the total counts those after them too.
    let goes_on = !terms(words).is_empty() || words.contains('+');
    (if goes_on { typed } else { formula }, words)
}
