//! Keeping people's words as words. People edit these pages too, so ordinary punctuation is left
//! alone wherever it is safe. The templates never put a value straight after a bullet or a pipe.

use askama::filters::Escaper;
use std::fmt::{Result, Write};

/// Whether `&` followed by this would be read as a character's name or number.
pub fn opens_entity(rest: &str) -> bool {
    rest.starts_with('#')
        || rest
            .trim_start_matches(char::is_alphanumeric)
            .strip_prefix(';')
            .is_some_and(|after| after.len() + 1 < rest.len())
}

/// Writes `text`, with `special` given each character that `is_plain` does not pass, and its two sides.
fn escape<W: Write>(
    mut out: W,
    text: &str,
    is_plain: impl Fn(u8) -> bool,
    special: impl Fn(&mut W, &str, char, &str) -> Result,
) -> Result {
    let mut done = 0;
    while let Some(at) =
        text.as_bytes()[done..].iter().position(|&byte| !is_plain(byte)).map(|at| done + at)
    {
        out.write_str(&text[done..at])?;
        let c = text[at..].chars().next().unwrap_or_default();
        done = at + c.len_utf8();
        match c {
            '\n' => out.write_str("<br />"),
            '\t' => out.write_str("&#9;"),
            c if crate::text::is_unsafe(c) => out.write_char('\u{FFFD}'),
            c => special(&mut out, &text[..at], c, &text[done..]),
        }?;
    }
    out.write_str(&text[done..])
}

fn is_ordinary(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b' ' | b',' | b'(' | b'/')
}

#[derive(Clone, Copy)]
pub struct Wiki;

impl Escaper for Wiki {
    fn write_escaped_str<W: Write>(&self, out: W, text: &str) -> Result {
        escape(
            out,
            text,
            |byte| is_ordinary(byte) && !b"IRP".contains(&byte),
            |out, before, c, after| {
                let doubled = after.starts_with(c) || before.ends_with(c);
                let is_markup = match c {
                    '<' | '[' | ']' | '{' | '}' | '|' => true,
                    '&' => opens_entity(after),
                    '\'' => doubled || before.is_empty() || after.is_empty(),
                    '_' | '＿' | '~' | '!' => doubled,
                    ':' => {
                        before.ends_with(|c: char| c.is_ascii_alphabetic())
                            && after.starts_with(|c: char| !c.is_whitespace())
                    }
                    'I' | 'R' | 'P' => ["ISBN", "RFC", "PMID"]
                        .iter()
                        .any(|word| word.starts_with(c) && after.starts_with(&word[1..])),
                    _ => false,
                };
                if is_markup { write!(out, "&#{};", u32::from(c)) } else { out.write_char(c) }
            },
        )
    }
}

/// Safe on GitHub, and in Obsidian with its tags, highlights, comments and maths.
#[derive(Clone, Copy)]
pub struct Markdown;

impl Escaper for Markdown {
    fn write_escaped_str<W: Write>(&self, out: W, text: &str) -> Result {
        escape(out, text, is_ordinary, |out, before, c, after| {
            let is_markup = match c {
                '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '~' | '#' | '$' | '^'
                | '@' => true,
                '&' => opens_entity(after),
                '=' | '%' => before.is_empty() || after.starts_with(c) || before.ends_with(c),
                '-' | '+' => before.is_empty(),
                // For `import`, which takes these for a wiki's italics.
                '\'' => after.starts_with(c),
                '.' | ')'
                    if !before.is_empty() && before.bytes().all(|byte| byte.is_ascii_digit()) =>
                {
                    true
                }
                '.' => before.ends_with("www"),
                ':' => {
                    after.starts_with(|c: char| !c.is_whitespace())
                        && !before.ends_with(|c: char| c.is_ascii_digit())
                }
                // Before a link of ours, it would make an image.
                '!' => after.is_empty() && before.ends_with(' '),
                _ => false,
            };
            if is_markup { write!(out, "\\{c}") } else { out.write_char(c) }
        })
    }
}

#[derive(Clone, Copy)]
pub struct Html;

impl Escaper for Html {
    fn write_escaped_str<W: Write>(&self, out: W, text: &str) -> Result {
        escape(
            out,
            text,
            |byte| (b' '..=b'~').contains(&byte) && !b"<>&\"".contains(&byte),
            |out, _, c, _| match c {
                '<' => out.write_str("&lt;"),
                '>' => out.write_str("&gt;"),
                '&' => out.write_str("&amp;"),
                '"' => out.write_str("&quot;"),
                c => out.write_char(c),
            },
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ordinary_prose_is_left_as_it_is() {
        let prose =
            "Ana's plan: rob Salt & Sons at 12:30 (again!), for 50% - \"easy\"; Pip said no. RIP.";
        let (mut wiki, mut markdown) = (String::new(), String::new());
        Wiki.write_escaped_str(&mut wiki, prose).unwrap();
        Markdown.write_escaped_str(&mut markdown, prose).unwrap();
        assert_eq!((wiki.as_str(), markdown.as_str()), (prose, prose));
    }
}
