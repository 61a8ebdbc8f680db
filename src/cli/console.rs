//! Printing: results to standard output, notices to standard error, all within 80 columns.

use crate::error::{Error, ErrorKind};
use crate::text::printable;
use clap::builder::styling::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressStyle};
use std::fmt::Write as _;
use std::io::{IsTerminal, Write as _};
use unicode_width::UnicodeWidthStr;

pub const WIDTH: usize = 80;
pub const PLAIN: Style = Style::new();
pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const STRUCK: Style = Style::new().dimmed().strikethrough();
const ALARM: Style = AnsiColor::Red.on_default().bold();

pub struct Console {
    out: String,
    notices: String,
    /// While a transaction is open, nothing may be shown that it could still take back.
    held: bool,
    coloured: bool,
    /// The demo plays whole campaigns without printing each blow.
    pub muted: bool,
    /// At the prompt, a hint's commands are typed without the program's name.
    pub at_prompt: bool,
    pub failure: Option<std::io::Error>,
}

impl Default for Console {
    fn default() -> Self {
        let coloured =
            anstream::AutoStream::choice(&std::io::stdout()) != anstream::ColorChoice::Never;
        Self {
            out: String::new(),
            notices: String::new(),
            held: false,
            coloured,
            muted: false,
            at_prompt: false,
            failure: None,
        }
    }
}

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

fn wrap(into: &mut String, lead: &str, indent: usize, text: &str, style: Style) {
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
            if style == PLAIN {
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

impl Console {
    /// Wraps `text` after `lead`, with later lines indented.
    pub fn styled(&mut self, lead: &str, indent: usize, text: &str, style: Style) {
        if !self.muted {
            let text = self.for_here(text);
            wrap(&mut self.out, lead, indent, &text, if self.coloured { style } else { PLAIN });
            self.flush_if_full();
        }
    }

    pub fn line(&mut self, text: &str) {
        self.styled("", 0, text, PLAIN);
    }

    pub fn heading(&mut self, text: &str) {
        self.styled("", 0, text, STRONG);
    }

    pub fn indented(&mut self, indent: usize, text: &str) {
        self.styled(&" ".repeat(indent), indent, text, PLAIN);
    }

    /// A label in a column of its own, and its text beside it.
    pub fn field(&mut self, label: &str, columns: usize, text: &str) {
        if width(label) >= columns {
            self.line(label);
            self.indented(columns, text);
        } else {
            self.styled(&fit(label, columns), columns, text, PLAIN);
        }
    }

    pub fn blank(&mut self) {
        self.line("");
    }

    /// Data for another program, which is neither wrapped nor changed.
    pub fn raw(&mut self, text: &str) {
        if !self.muted {
            self.out.push_str(text);
            self.flush_if_full();
        }
    }

    pub fn notice(&mut self, text: &str) {
        if !self.muted {
            let text = self.for_here(text);
            wrap(&mut self.notices, "note: ", 6, &text, PLAIN);
        }
    }

    fn for_here<'a>(&self, text: &'a str) -> std::borrow::Cow<'a, str> {
        if self.at_prompt { text.replace("`rollbook ", "`").into() } else { text.into() }
    }

    pub fn error(&mut self, error: &Error) {
        self.flush();
        let (message, mut text) = (self.for_here(error.message()), String::new());
        // Lines after the first are an excerpt or the parser's usage, and keep their own layout.
        let (first, rest) = message.split_once('\n').unwrap_or((&message, ""));
        wrap(&mut text, "error: ", 7, first, PLAIN);
        let indent = if *error.kind() == ErrorKind::Usage { 7 } else { 4 };
        rest.lines().for_each(|line| wrap(&mut text, "", indent, line, PLAIN));
        if let Some(hint) = error.remedy() {
            wrap(&mut text, "hint: ", 6, &self.for_here(hint), PLAIN);
        }
        let _ = write!(anstream::stderr(), "{ALARM}error:{ALARM:#}{}", &text["error:".len()..]);
    }

    pub fn hold(&mut self) {
        self.flush();
        self.held = true;
    }

    /// Shows what was held, or drops it.
    pub fn release(&mut self, show: bool) {
        if !show {
            self.out.clear();
            self.notices.clear();
        }
        self.held = false;
        self.flush();
    }

    fn flush_if_full(&mut self) {
        if self.out.len() > 1 << 16 {
            self.flush();
        }
    }

    pub fn flush(&mut self) {
        if self.held {
            return;
        }
        if self.failure.is_none() && !self.out.is_empty() {
            let mut stdout = anstream::AutoStream::always(std::io::stdout().lock());
            self.failure =
                stdout.write_all(self.out.as_bytes()).and_then(|()| stdout.flush()).err();
        }
        let _ = std::io::stderr().write_all(self.notices.as_bytes());
        self.out.clear();
        self.notices.clear();
    }

    /// A bar on a terminal, for work that is long enough to need one.
    pub fn progress(&self, doing: &'static str, total: u64, worth_showing: u64) -> ProgressBar {
        if total < worth_showing || self.muted || !std::io::stderr().is_terminal() {
            return ProgressBar::hidden();
        }
        let style = ProgressStyle::with_template("{msg} {bar:40} {percent}%")
            .unwrap_or_else(|_| ProgressStyle::default_bar());
        ProgressBar::new(total)
            .with_style(style)
            .with_message(doing)
            .with_finish(indicatif::ProgressFinish::AndClear)
    }
}

/// A count on a terminal, for work whose size is not known ahead.
pub fn spinner(counting: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {msg}: {pos}")
        .unwrap_or_else(|_| ProgressStyle::default_spinner());
    ProgressBar::new_spinner()
        .with_style(style)
        .with_message(counting)
        .with_finish(indicatif::ProgressFinish::AndClear)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wrapped(text: &str) -> String {
        let mut out = String::new();
        wrap(&mut out, "#1 ", 3, text, PLAIN);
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
