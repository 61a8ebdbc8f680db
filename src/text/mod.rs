//! What people type: names, dates, script lines and files, and the plain English said back.

pub mod columns;
pub mod dates;
pub mod decode;
pub mod names;
pub mod notes;
pub mod passages;
pub mod words;

use crate::error::{Result, refuse};
use crate::limits;
use std::borrow::Cow;
use unicode_normalization::UnicodeNormalization;

/// A short name that is cheap to copy: a pool, a condition, a term.
pub type Word = smol_str::SmolStr;

/// Characters that could move the cursor or reverse the text around them.
pub fn is_unsafe(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
        || matches!(c, '\u{2028}' | '\u{2029}' | '\u{FFFE}' | '\u{FFFF}')
}

fn refuse_unsafe(what: &str, text: &str, allowed: &[char]) -> Result<()> {
    match text.chars().find(|&c| is_unsafe(c) && !allowed.contains(&c)) {
        Some(c) => refuse!(
            "the {what} holds the control character U+{:04X}", u32::from(c);
            "type it again without that character"
        ),
        None => Ok(()),
    }
}

/// A name or title as it is stored. Two that look the same are the same.
pub fn clean_name(typed: &str) -> Result<String> {
    refuse_unsafe("name", typed, &[])?;
    tidy_name(&names::as_seen(typed))
}

/// One line, composed, with single spaces. Logged commands are decided with this, so it never changes.
pub fn tidy_name(typed: &str) -> Result<String> {
    refuse_unsafe("name", typed, &[])?;
    let name: String = typed.split_whitespace().collect::<Vec<_>>().join(" ").nfc().collect();
    if names::fold(&name).is_empty() {
        refuse!("the name \"{name}\" is empty"; "give a name with a letter or digit in it");
    }
    if name.chars().count() > limits::NAME_CHARS {
        refuse!(
            "the name \"{}\" is over the limit of {} characters", excerpt(&name, 20), limits::NAME_CHARS;
            "use a shorter name"
        );
    }
    Ok(name)
}

/// A note, summary or reason as it is stored. It may run over several lines.
pub fn clean_text(typed: &str) -> Result<String> {
    if typed.len() > limits::TEXT_BYTES {
        refuse!("the text is over the limit of 64 KiB"; "split it into several notes");
    }
    let text = clean_lines(typed)?;
    if text.is_empty() {
        refuse!("the text is empty"; "type the words, in double quotes");
    }
    Ok(text)
}

/// As `clean_text`, of any length.
pub fn clean_lines(typed: &str) -> Result<String> {
    let text = typed.replace("\r\n", "\n");
    refuse_unsafe("text", &text, &['\n', '\t'])?;
    Ok(text.trim().nfc().collect())
}

pub fn clean_optional(typed: Option<String>) -> Result<Option<String>> {
    typed.as_deref().map(clean_text).transpose()
}

/// Text that is safe to print, even from a log that someone else made.
pub fn printable(text: &str) -> Cow<'_, str> {
    let hidden = |c: char| is_unsafe(c) && c != '\n' && c != '\t';
    if text.chars().any(hidden) {
        text.chars().map(|c| if hidden(c) { '\u{FFFD}' } else { c }).collect()
    } else {
        Cow::Borrowed(text)
    }
}

/// Whether a spreadsheet might run this cell, or take its apostrophe as a guard against that.
pub fn could_be_formula(cell: &str) -> bool {
    let start = cell.trim_start_matches(|c: char| c == '\'' || c.is_whitespace());
    start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
}

/// A label that fits above a number: "HT" for Health Threshold, "Def" for Defence.
pub fn abbreviated(label: &str) -> String {
    match label.contains(' ') {
        true => label
            .split(' ')
            .filter_map(|word| word.chars().next())
            .take(3)
            .collect::<String>()
            .to_uppercase(),
        false => label.chars().take(3).collect(),
    }
}

/// The start of a text, on one line.
pub fn excerpt(text: &str, most: usize) -> String {
    let mut chars = text.trim().chars().map(|c| if c.is_whitespace() { ' ' } else { c });
    let mut start: String = chars.by_ref().take(most).collect();
    if chars.next().is_some() {
        start.push('…');
    }
    start
}

/// The number and the text of the line that holds this byte.
pub fn line_at(text: &str, offset: usize) -> (usize, &str) {
    let before = text.as_bytes().iter().take(offset).filter(|&&byte| byte == b'\n').count();
    (before + 1, text.lines().nth(before).unwrap_or_default())
}

/// TOML as it was before a word processor, a web page or a chat had it.
pub fn straightened(text: &str) -> String {
    let unfenced = text.lines().map(|line| if line.starts_with("```") { "" } else { line });
    unfenced.collect::<Vec<_>>().join("\n").replace(['“', '”'], "\"").replace('\u{A0}', " ")
}

/// A whole number within the limit, as typed on a sheet or after a command.
pub fn number(typed: &str) -> Result<i32> {
    let plain = typed.trim().replace(['−', '–'], "-");
    let digits = plain.strip_prefix(['+', '-']).unwrap_or(&plain);
    if digits.is_empty() || !digits.bytes().all(|b| b.is_ascii_digit()) {
        refuse!("\"{}\" is not a whole number", excerpt(typed, 30); "give a number, such as 3 or -1");
    }
    match plain.parse::<i32>() {
        Ok(n) if (-limits::NUMBER..=limits::NUMBER).contains(&n) => Ok(n),
        _ => {
            refuse!("{} is past the limit of 1,000,000", excerpt(typed, 30); "give a smaller number")
        }
    }
}

fn joined<T: AsRef<str>>(items: impl IntoIterator<Item = T>, last: &str) -> String {
    let items: Vec<T> = items.into_iter().collect();
    let mut text = String::new();
    for (i, item) in items.iter().enumerate() {
        if i > 0 {
            text.push_str(if i + 1 == items.len() { last } else { ", " });
        }
        text.push_str(item.as_ref());
    }
    text
}

/// "Ana, Ben and Zoë".
pub fn and_list<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    joined(items, " and ")
}

pub fn or_list<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    joined(items, " or ")
}

pub fn outside_brackets(typed: &str, separator: char) -> Vec<&str> {
    let mut depth = 0;
    let between = |c: char| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        c == separator && depth == 0
    };
    typed.split(between).collect()
}

pub fn comma_list<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    joined(items, ", ")
}

/// "1 token", "3 tokens", "2 dice".
pub fn count<N: std::fmt::Display>(n: N, noun: &str) -> String {
    let n = n.to_string();
    match (n == "1", noun.strip_suffix("die")) {
        (true, _) => format!("1 {noun}"),
        (false, Some(kind)) => format!("{n} {kind}dice"),
        (false, None) => format!("{n} {noun}s"),
    }
}

pub fn capitalised(text: &str) -> String {
    let mut chars = text.chars();
    chars.next().map(|first| first.to_uppercase().chain(chars).collect()).unwrap_or_default()
}

/// Ends a sentence, unless its author already did.
pub fn sentence(mut text: String) -> String {
    if !text.trim_end_matches(['"', '”', '\'', '’']).ends_with(['.', '!', '?', '…', ':']) {
        text.push('.');
    }
    text
}

/// A chance as people say it, never rounded to certainty.
pub fn percent(chance: f64) -> String {
    match chance * 100.0 {
        p if p <= 0.0 => "0%".into(),
        p if p < 0.005 => "under 0.01%".into(),
        p if p < 1.0 => format!("{p:.2}%"),
        p if p > 99.999_999 => "100%".into(),
        p if p > 99.9 => "over 99.9%".into(),
        p => format!("{p:.1}%"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_and_texts_stop_at_their_limits() {
        assert!(clean_name(&"é".repeat(100)).is_ok());
        assert!(clean_name(&"é".repeat(101)).is_err());
        assert!(clean_text(&"a".repeat(65_536)).is_ok());
        assert!(clean_text(&"a".repeat(65_537)).is_err());
    }

    #[test]
    fn control_characters_are_refused_but_a_text_may_have_lines() {
        for bad in ["a\u{1b}[2J", "a\u{202E}b", "a\rb", "a\0"] {
            assert!(clean_text(bad).is_err() && clean_name(bad).is_err(), "{bad:?}");
        }
        assert_eq!(clean_text("a\r\nb ").unwrap(), "a\nb");
        assert!(clean_name("a\nb").is_err());
        assert_eq!(clean_name("  Zoe\u{308}   Lark ").unwrap(), "Zoë Lark");
    }

    #[test]
    fn numbers_are_whole_and_bounded() {
        assert_eq!(number("+1000000").unwrap(), 1_000_000);
        assert_eq!(number("−3").unwrap(), -3);
        for bad in ["1000001", "-1000001", "99999999999999999999", "1.5", "", "-", "1e3"] {
            assert!(number(bad).is_err(), "{bad}");
        }
    }
}
