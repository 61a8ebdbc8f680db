//! Fitting text to the terminal's 80 columns.

use crate::text::printable;
use textwrap::core::Word;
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

/// Where a line may break: at spaces, but not inside a command in backticks that could stand whole.
fn words(line: &str) -> Box<dyn Iterator<Item = Word<'_>> + '_> {
    let mut rest = line;
    Box::new(std::iter::from_fn(move || {
        let after = |from: usize| rest[from..].find(' ').map_or(rest.len(), |at| from + at);
        let mut end = after(0);
        if rest[..end].matches('`').count() == 1
            && let Some(close) = rest[end..].find('`').filter(|close| end + close < WIDTH - 12)
        {
            end = after(end + close);
        }
        let word;
        (word, rest) = rest.split_at(rest.len() - rest[end..].trim_start_matches(' ').len());
        (!word.is_empty()).then(|| Word::from(word))
    }))
}

/// The lines of `text` after `lead`, with later ones indented. Each is a margin and its words.
pub fn wrap(lead: &str, indent: usize, text: &str, mut line: impl FnMut(&str, &str)) {
    let text = printable(text).replace('\t', " ");
    let (lead, margin) = (printable(lead), " ".repeat(indent));
    let options = textwrap::Options::new(WIDTH.saturating_sub(indent.max(width(&lead))).max(20))
        .word_separator(textwrap::WordSeparator::Custom(words))
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    for (index, words) in textwrap::wrap(&text, options).iter().enumerate() {
        line(if index == 0 { &lead } else { &margin }, words);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wrapped(text: &str) -> String {
        let mut out = String::new();
        wrap("#1 ", 3, text, |margin, words| out.extend([margin, words, "\n"]));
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
