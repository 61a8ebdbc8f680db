//! One run of the program: its log, its clock and its output.

use super::console::Console;
use super::grammar::{Grammar, Line, Plan};
use super::usage;
use super::writing::Written;
use crate::dice::hand::Offer;
use crate::error::{Error, ErrorKind, Result, refuse};
use crate::log::{EXTENSION, Log};
use crate::replay::{Book, Past};
use crate::rules::{self, RuleSet};
use crate::state::{History, State};
use crate::text::dates::{self, Date};
use chrono::{DateTime, FixedOffset, SecondsFormat};
use std::path::PathBuf;

#[derive(Default)]
pub struct Session {
    /// The log that was asked for, if one was.
    pub path: Option<PathBuf>,
    pub json: bool,
    pub out: Console,
    pub exit: u8,
    pub book: Option<Book>,
    /// Fixes the clock, as `ROLLBOOK_NOW` does.
    pub clock: Option<DateTime<FixedOffset>>,
    /// Whose dice the prompt asks for, and its answers so far.
    pub prompted: Offer,
    pub in_script: bool,
    pub(super) written: Written,
    pub(super) grammar: Option<Grammar>,
}

/// What a command's words are resolved against.
pub struct Scope<'a> {
    pub past: Past<'a>,
    pub state: State,
    pub today: Date,
    pub notices: Vec<String>,
}

impl Scope<'_> {
    pub fn date(&self, typed: &str) -> Result<Date> {
        dates::parse(typed, self.today)
    }

    /// An action, or the one that has taken its place, with a notice to say so.
    pub fn standing(&mut self, number: u64) -> Result<u64> {
        let successor = crate::replay::amend::successor(&self.past, number)?;
        self.notices
            .extend(successor.map(|now| format!("#{number} was amended, and stands as #{now}.")));
        Ok(successor.unwrap_or(number))
    }

    /// A date that is meant to be a night: with no year, the nearest one that the log knows.
    pub fn night(&self, typed: &str) -> Result<Date> {
        for date in dates::readings(typed, self.today)? {
            if self.past.night(date)?.is_some() {
                return Ok(date);
            }
        }
        self.date(typed)
    }

    /// As `night`, for one that was opened for play.
    pub fn night_spans(&self, typed: &str) -> Result<(Date, Vec<std::ops::RangeInclusive<u64>>)> {
        let date = self.night(typed)?;
        let spans = self.past.night_spans(date)?;
        if spans.is_empty() {
            refuse!("nothing was logged on the night of {}", dates::long(date); "see the nights with `rollbook attendance`");
        }
        Ok((date, spans))
    }
}

/// The logs in this folder.
pub fn logs_here() -> Vec<PathBuf> {
    let files = std::fs::read_dir(".")
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| PathBuf::from(entry.file_name()));
    let is_log = |path: &PathBuf| {
        path.extension().is_some_and(|end| end == EXTENSION)
            && !path.to_string_lossy().starts_with('.')
    };
    let mut logs: Vec<PathBuf> = files.filter(is_log).collect();
    logs.sort();
    logs
}

/// The logs that a command here could mean. A players' copy gives way to the log that it was made from.
pub fn candidates() -> Vec<PathBuf> {
    let logs = logs_here();
    let is_a_copy = |path: &PathBuf| {
        Log::open(path).and_then(|log| log.seed()).is_ok_and(|seed| seed.is_none())
    };
    let originals: Vec<PathBuf> =
        logs.iter().filter(|path| logs.len() > 1 && !is_a_copy(path)).cloned().collect();
    if originals.len() == 1 { originals } else { logs }
}

impl Session {
    pub fn now(&self) -> Result<DateTime<FixedOffset>> {
        match (self.clock, std::env::var("ROLLBOOK_NOW")) {
            (Some(fixed), _) => Ok(fixed),
            (None, Ok(fixed)) if !fixed.is_empty() => {
                DateTime::parse_from_rfc3339(&fixed).map_err(|_| {
                    Error::new(format!("ROLLBOOK_NOW is \"{fixed}\", which is not a time"))
                        .hint("write it as 2026-01-04T19:00:00+01:00, or unset it")
                })
            }
            _ => Ok(chrono::Local::now().fixed_offset()),
        }
    }

    pub fn timestamp(&self) -> Result<String> {
        Ok(self.now()?.to_rfc3339_opts(SecondsFormat::Secs, false))
    }

    pub fn find_log(&self) -> Result<PathBuf> {
        match (&self.path, &*if self.path.is_none() { candidates() } else { Vec::new() }) {
            (Some(path), _) | (None, [path]) => Ok(path.clone()),
            (None, []) => {
                refuse!("there is no log in this folder"; "start one with `rollbook init TITLE`, or name one with --log FILE")
            }
            (None, several) => refuse!(
                "this folder has several logs: {}", crate::text::and_list(several.iter().map(|path| path.to_string_lossy()));
                "name one with --log FILE or ROLLBOOK_LOG, or move the others away"
            ),
        }
    }

    pub fn book(&mut self) -> Result<&mut Book> {
        let book = match self.book.take() {
            Some(book) => book,
            None => Book::new(Log::open(&self.find_log()?)?),
        };
        Ok(self.book.insert(book))
    }

    /// The log without its state, for what must work on a damaged log or a newer one.
    pub fn rows(&mut self) -> Result<(Past<'_>, Output<'_>)> {
        self.book()?;
        let Self { book: Some(book), out, json, written, in_script, .. } = self else {
            unreachable!("it was just opened")
        };
        Ok((
            Past::latest(book.log())?,
            Output { out, json: *json, gathered: in_script.then_some(&mut written.shown) },
        ))
    }

    /// The log as it is now, and where to show things.
    pub fn look(&mut self) -> Result<(Scope<'_>, Output<'_>)> {
        let today = self.now()?.date_naive();
        let (tip, state) = self.book()?.now().map(|(past, state)| (past.tip, state))?;
        let Self { book: Some(book), out, json, written, in_script, .. } = self else {
            unreachable!("it was just opened")
        };
        let scope =
            Scope { past: Past { log: book.log(), tip }, state, today, notices: Vec::new() };
        Ok((scope, Output { out, json: *json, gathered: in_script.then_some(&mut written.shown) }))
    }

    pub fn standing(&mut self, number: u64) -> Result<u64> {
        let (mut scope, output) = self.look()?;
        scope
            .standing(number)
            .inspect(|_| scope.notices.iter().for_each(|notice| output.out.notice(notice)))
    }

    pub fn output(&mut self) -> Output<'_> {
        Output {
            out: &mut self.out,
            json: self.json,
            gathered: self.in_script.then_some(&mut self.written.shown),
        }
    }

    /// The campaign's rules, from its first action alone.
    fn rules(&mut self) -> Result<&'static dyn RuleSet> {
        let (past, _) = self.rows()?;
        match past.of_kind_in("campaign_started", 0..=2).next().transpose()? {
            Some((_, crate::event::Event::CampaignStarted(started))) => {
                rules::named(&started.rules)
            }
            _ => Err(past.log.damaged("its first action is missing")),
        }
    }

    pub fn grammar(&mut self) -> &mut Grammar {
        let grammar = match self.grammar.take() {
            Some(grammar) => grammar,
            None => Grammar::new(self.rules(), self.out.at_prompt),
        };
        self.grammar.insert(grammar)
    }

    pub fn execute(&mut self, words: &[String]) -> Result<()> {
        let line = self.grammar().parse(words)?;
        self.carry_out(line)
    }

    pub fn carry_out(&mut self, line: Line) -> Result<()> {
        match line.plan(self.grammar().rules())? {
            Plan::Order(make) => self.write(|session| session.perform(make).map(drop)),
            Plan::Outside(_) if self.in_script => Err(usage(
                "that command cannot be taken back, so it cannot be in a script",
                "run it afterwards",
            )
            .of_kind(ErrorKind::Refused)),
            Plan::Run(run) | Plan::Outside(run) => run(self),
        }
    }

    /// A closed pipe is no error. Nor is any failure to print, once something has been logged.
    pub fn finish(&mut self) -> Result<()> {
        self.out.flush();
        match self.out.failure.take().filter(|cause| cause.kind() != std::io::ErrorKind::BrokenPipe)
        {
            Some(cause) if !self.written.committed => {
                Err(Error::file("write to", "standard output".as_ref(), &cause))
            }
            _ => Ok(()),
        }
    }
}

/// Shows a result as text or as JSON.
pub struct Output<'a> {
    pub out: &'a mut Console,
    pub json: bool,
    /// In a script, JSON results are gathered into the script's own.
    gathered: Option<&'a mut Vec<serde_json::Value>>,
}

impl Output<'_> {
    pub fn show(
        &mut self,
        json: impl FnOnce() -> serde_json::Value,
        text: impl FnOnce(&mut Console),
    ) -> Result<()> {
        match (self.json, &mut self.gathered) {
            (true, Some(gathered)) => gathered.push(json()),
            (true, None) => self.out.raw(&format!("{}\n", json())),
            (false, _) => text(self.out),
        }
        Ok(())
    }
}
