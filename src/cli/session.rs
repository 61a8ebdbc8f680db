//! One run of the program: its log, its clock and its output.

use super::console::Console;
use super::files::only_log;
use super::grammar::{Grammar, Line, Plan};
use super::scope::Scope;
use super::usage;
use super::writing::Written;
use crate::engine::dice::hand::GivenDice;
use crate::engine::rules::{self, RuleSet};
use crate::error::{Error, ErrorKind, Result};
use crate::history::{Past, Writer};
use crate::store::Log;
use chrono::{DateTime, FixedOffset, SecondsFormat};
use std::path::PathBuf;

#[derive(Default)]
pub struct Session {
    /// The log that was asked for, if one was.
    pub path: Option<PathBuf>,
    pub json: bool,
    pub out: Console,
    pub exit: u8,
    pub book: Option<Writer>,
    /// Fixes the clock, as `ROLLBOOK_NOW` does.
    pub clock: Option<DateTime<FixedOffset>>,
    /// Whose dice the prompt asks for, and its answers so far.
    pub prompted: GivenDice,
    pub in_script: bool,
    pub(super) written: Written,
    pub(super) grammar: Option<Grammar>,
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

    pub fn book(&mut self) -> Result<&mut Writer> {
        let book = match self.book.take() {
            Some(book) => book,
            None => Writer::new(Log::open(&self.path.clone().map_or_else(only_log, Ok)?)?),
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
            Some((_, crate::engine::event::Event::CampaignStarted(started))) => {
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
            Plan::Request(make) => self.write(|session| session.perform(make).map(drop)),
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
