//! Fitting text to the terminal's 80 columns.

use crate::text::printable;
use clap::builder::styling::Style;
use std::fmt::Write;
use unicode_width::UnicodeWidthStr;

pub const WIDTH: usize = 80;

pub fn width(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.width() }
}

/// Pads a text to a width, or cuts it short.
pub fn fit(text: &str, columns: usize) -> String {
    let mut fitted = text.replace(['\n', '\t'], " ");
    if width(&fitted) > columns {
        fitted =
            format!("{}…", fitted.split_at(take_columns(&fitted, columns.saturating_sub(1))).0);
    }
    let padding = columns.saturating_sub(width(&fitted));
    fitted + &" ".repeat(padding)
}

/// The length of the longest start of `text` that fits.
fn take_columns(text: &str, columns: usize) -> usize {
    let mut used = 0;
    let too_wide = |&(_, c): &(usize, char)| {
        used += unicode_width::UnicodeWidthChar::width(c).unwrap_or(0);
        used > columns
    };
    text.char_indices().find(too_wide).map_or(text.len(), |(at, _)| at)
}

/// The first line of `text` that fits, and the rest. A command in backticks is kept whole if it can be.
fn first_line(text: &str, columns: usize) -> (&str, &str) {
    let end = if text.is_ascii() { columns.min(text.len()) } else { take_columns(text, columns) };
    if end == text.len() {
        return (text, "");
    }
    let last_space = |before: usize| {
        text.as_bytes()[..=before].iter().rposition(|&byte| byte == b' ').filter(|&at| at > 0)
    };
    let open_command = text[..end].rfind('`').filter(|_| text[..end].matches('`').count() % 2 == 1);
    match open_command.and_then(last_space).or_else(|| last_space(end)) {
        Some(space) => (&text[..space], text[space..].trim_start_matches(' ')),
        None => text.split_at(end.max(text.chars().next().map_or(0, char::len_utf8))),
    }
}

pub fn wrap(into: &mut String, lead: &str, indent: usize, text: &str, style: Style) {
    let text = printable(text);
    let text = if text.contains('\t') { text.replace('\t', " ").into() } else { text };
    let mut lead = Some(lead);
    for paragraph in text.split('\n') {
        let mut rest = paragraph;
        loop {
            let used = match lead.take() {
                Some(lead) => {
                    into.push_str(&printable(lead));
                    width(lead)
                }
                None => {
                    into.extend(std::iter::repeat_n(' ', indent));
                    indent
                }
            };
            let (line, after) = first_line(rest, WIDTH.saturating_sub(used).max(20));
            if style.is_plain() {
                into.push_str(line);
            } else {
                let _ = write!(into, "{style}{line}{style:#}");
            }
            into.truncate(into.trim_end_matches(' ').len());
            into.push('\n');
            rest = after;
            if rest.is_empty() {
                break;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wrapped(text: &str) -> String {
        let mut out = String::new();
        wrap(&mut out, "#1 ", 3, text, Style::new());
        out
    }

    #[test]
    fn nothing_passes_eighty_columns() {
        for text in [
            "word ".repeat(60),
            "x".repeat(200),
            "漢字".repeat(70),
            format!("a {}", "é".repeat(90)),
        ] {
            let out = wrapped(&text);
            assert!(out.lines().all(|line| width(line) <= WIDTH), "{out}");
            assert_eq!(out.replace([' ', '\n'], ""), format!("#1{}", text.replace(' ', "")));
        }
    }

    #[test]
    fn a_text_cannot_pass_for_another_action_or_move_the_cursor() {
        assert_eq!(wrapped("a\n#2 b\u{1b}[2J"), "#1 a\n   #2 b\u{FFFD}[2J\n");
    }

    #[test]
    fn a_command_stays_on_one_line() {
        let out = wrapped(&format!("{} `rollbook fight end`", "x".repeat(65)));
        assert!(out.ends_with("\n   `rollbook fight end`\n"), "{out}");
    }
}
