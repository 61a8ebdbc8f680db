//! Printing: results to standard output, notices to standard error, all within 80 columns.

use super::columns::{fit, width, wrap};
use crate::error::{Error, ErrorKind};
use clap::builder::styling::{AnsiColor, Style};
use std::io::Write;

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
}
