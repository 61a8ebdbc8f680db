//! The terminal: results to standard output, notices to standard error, all within 80 columns.

use super::progress;
use crate::app::announce::Courier;
use crate::app::words::{Block, Tone, Words};
use crate::app::{Host, Outcome};
use crate::error::{Error, ErrorKind, Notice, Result};
use crate::text::columns::{fit, width, wrap};
use clap::builder::styling::{AnsiColor, Style};
use std::fmt::Write as _;
use std::io::{IsTerminal, Write};
use std::path::Path;

const ALARM: Style = AnsiColor::Red.on_default().bold();

#[derive(Default)]
pub struct Console {
    out: String,
    /// The demo plays whole campaigns without printing each blow.
    pub muted: bool,
    /// At the prompt, a hint's commands are typed without the program's name.
    pub at_prompt: bool,
    pub failure: Option<std::io::Error>,
    /// It ends at the first output, or when the person is to type.
    pub waiting: Option<progress::Waiting>,
}

fn style(tone: Tone) -> Style {
    match tone {
        Tone::Strong => Style::new().bold(),
        Tone::Faint => Style::new().dimmed(),
        Tone::Struck => Style::new().dimmed().strikethrough(),
        Tone::Plain | Tone::Detail | Tone::Columns | Tone::Raw => Style::new(),
    }
}

/// How words become text. It needs no terminal, so another thread can do it.
#[derive(Clone, Copy)]
pub struct Layout {
    at_prompt: bool,
    coloured: bool,
}

impl Layout {
    fn wrapped(self, into: &mut String, lead: &str, indent: usize, text: &str, style: Style) {
        let text = if self.at_prompt { &text.replace("`rollbook ", "`") } else { text };
        wrap(lead, indent, text, |margin, words| {
            let _ = write!(into, "{margin}{style}{words}{style:#}");
            into.truncate(into.trim_end_matches(' ').len());
            into.push('\n');
        });
    }

    /// Gives each block's text in turn.
    pub fn words(self, words: &Words, mut each: impl FnMut(&str)) {
        let mut text = String::new();
        for Block { mut label, column, text: said, tone, fixes } in words.blocks() {
            let with_fixes =
                (!fixes.is_empty()).then(|| Notice { fixes: fixes.into(), ..said.into() }.typed());
            let said = with_fixes.as_deref().unwrap_or(said);
            let style = style(if self.coloured { tone } else { Tone::Plain });
            if !label.is_empty() && width(label) >= column {
                self.wrapped(&mut text, "", 0, std::mem::take(&mut label), Style::new());
            }
            match tone {
                Tone::Raw => text.push_str(said),
                _ => self.wrapped(&mut text, &fit(label, column), column, said, style),
            }
            each(&text);
            text.clear();
        }
    }

    pub fn notice(self, notice: &str) -> String {
        let mut text = String::new();
        self.wrapped(&mut text, "note: ", 6, notice, Style::new());
        text
    }
}

impl Console {
    pub fn layout(&self) -> Layout {
        let choice = anstream::AutoStream::choice(&std::io::stdout());
        Layout { at_prompt: self.at_prompt, coloured: choice != anstream::ColorChoice::Never }
    }

    pub fn words(&mut self, words: &Words) {
        self.layout().words(words, |text| self.raw(text));
    }

    pub fn say(&mut self, say: impl FnOnce(&mut Words)) {
        let mut words = Words::default();
        say(&mut words);
        self.words(&words);
    }

    /// Data for another program, which is neither wrapped nor changed.
    pub fn raw(&mut self, text: &str) {
        if !self.muted {
            self.out.push_str(text);
        }
        if self.out.len() > 1 << 16 {
            self.flush();
        }
    }

    /// Prints all that an outcome has to say, and empties it.
    pub fn show(&mut self, outcome: &mut Outcome) {
        self.words(&std::mem::take(&mut outcome.words));
        outcome.json.take().into_iter().for_each(|json| self.raw(&(json + "\n")));
        self.flush();
        outcome.notices.0.drain(..).for_each(|notice| self.notice(&notice.typed()));
    }

    pub fn notice(&mut self, notice: &str) {
        if !self.muted {
            self.waiting = None;
            let _ = std::io::stderr().write_all(self.layout().notice(notice).as_bytes());
        }
    }

    pub fn error(&mut self, error: &Error) {
        self.waiting = None;
        self.flush();
        let (mut text, plain, layout) = (String::new(), Style::new(), self.layout());
        // Lines after the first are an excerpt or the parser's usage, and keep their own layout.
        let (first, rest) = error.message().split_once('\n').unwrap_or((error.message(), ""));
        layout.wrapped(&mut text, "error: ", 7, first, plain);
        let indent = if *error.kind() == ErrorKind::Usage { 7 } else { 4 };
        rest.lines().for_each(|line| layout.wrapped(&mut text, "", indent, line, plain));
        error.advice().iter().for_each(|hint| layout.wrapped(&mut text, "hint: ", 6, hint, plain));
        let _ = write!(anstream::stderr(), "{ALARM}error:{ALARM:#}{}", &text["error:".len()..]);
    }

    /// As `raw`, for more than memory should hold.
    pub fn copy(&mut self, from: &mut impl std::io::Read) {
        self.flush();
        if self.failure.is_none() && !self.muted {
            self.waiting = None;
            let mut stdout = anstream::AutoStream::always(std::io::stdout().lock());
            self.failure = std::io::copy(from, &mut stdout).and_then(|_| stdout.flush()).err();
        }
    }

    pub fn flush(&mut self) {
        if self.failure.is_none() && !self.out.is_empty() {
            self.waiting = None;
            let mut stdout = anstream::AutoStream::always(std::io::stdout().lock());
            self.failure =
                stdout.write_all(self.out.as_bytes()).and_then(|()| stdout.flush()).err();
        }
        self.out.clear();
    }
}

fn is_being_typed(file: &Path) -> bool {
    file == Path::new("-") && std::io::stdin().is_terminal()
}

impl Host for Console {
    fn read(&mut self, path: &Path) -> Result<Vec<u8>> {
        self.waiting.take_if(|_| is_being_typed(path));
        crate::text::decode::read_bytes(path)
    }

    fn edit(&mut self, text: &str) -> Result<tempfile::TempPath> {
        self.waiting = None;
        super::editor::edit(text, self.can_ask())
    }

    fn list(&mut self, folder: &Path) -> Option<Vec<String>> {
        let entries = std::fs::read_dir(Path::new(".").join(folder)).ok()?.flatten();
        Some(entries.filter_map(|entry| entry.file_name().into_string().ok()).collect())
    }

    fn open(&mut self, path: &Path) -> Result<Box<dyn std::io::Read>> {
        self.waiting.take_if(|_| is_being_typed(path));
        crate::text::decode::open(path)
    }

    fn can_ask(&self) -> bool {
        std::io::stdin().is_terminal() && std::io::stdout().is_terminal()
    }

    fn answer(&mut self) -> Option<String> {
        self.waiting = None;
        let mut line = String::new();
        matches!(std::io::stdin().read_line(&mut line), Ok(1..)).then_some(line)
    }

    fn pass_on(&mut self, so_far: &mut Outcome) -> bool {
        self.show(so_far);
        self.failure.is_none()
    }

    fn courier(&self) -> Option<Courier> {
        Some(crate::publish::discord::post)
    }

    fn progress(&self, doing: &'static str, total: u64) -> Box<dyn Fn(u64)> {
        let bar = progress::bar(doing, total, progress::MANY_EVENTS);
        Box::new(move |position| bar.set_position(position))
    }
}
