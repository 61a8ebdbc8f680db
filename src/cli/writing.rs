//! Commands that write: one transaction each, shown only once it has committed.

use super::grammar::MakeRequest;
use super::session::Session;
use super::views;
use crate::cli::as_json;
use crate::error::{Result, refuse};
use crate::history::{Logged, Request, Writer};
use crate::store::NewFile;
use serde_json::{Value, json};
use std::path::Path;

/// What the open transaction has logged, for `--json`.
#[derive(Default)]
pub struct Written {
    pub committed: bool,
    actions: Vec<u64>,
    /// The action to cite, where it is not the last.
    pub main: Option<u64>,
    /// As JSON text, since a long script has too many to hold as values.
    events: Vec<String>,
    pub shown: Vec<Value>,
    pub extra: serde_json::Map<String, Value>,
}

impl Written {
    fn into_json(mut self) -> String {
        self.extra.insert("action".into(), json!(self.main.or(self.actions.last().copied())));
        self.extra.insert("actions".into(), json!(self.actions));
        self.extra.extend((!self.shown.is_empty()).then(|| ("shown".into(), self.shown.into())));
        let head = Value::from(self.extra).to_string();
        format!("{},\"events\":[{}]}}\n", &head[..head.len() - 1], self.events.join(","))
    }
}

impl Session {
    /// Runs `work` in a transaction, or as part of the one that is open.
    pub fn write(&mut self, work: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.transact(work, |session| session.book()?.commit())
    }

    /// As `write`, with throwaway dice and nothing kept.
    pub fn rehearse(&mut self, work: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        if self.book()?.log().is_writing() {
            refuse!("a dry run cannot be part of a script"; "give --dry-run to `rollbook run` itself");
        }
        let with_throwaways =
            |session: &mut Self| session.book()?.use_throwaway_seed().and_then(|()| work(session));
        self.transact(with_throwaways, |session| {
            session.book()?.roll_back();
            session.say_it_was_a_dry_run();
            Ok(())
        })
    }

    fn say_it_was_a_dry_run(&mut self) {
        self.written.extra.insert("dry_run".into(), true.into());
        self.out
            .notice("This was a dry run: nothing was logged, and any seeded dice were throwaways.");
    }

    /// As `write`, in a new log that gets its name only if all goes well.
    pub fn create(
        &mut self,
        path: &Path,
        keep: bool,
        work: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let file = NewFile::new(path)?;
        (self.book, self.grammar) = (Some(Writer::new(file.start_log()?)), None);
        // It must outlive the connection, as Windows cannot remove a file that is open.
        let mut file = Some(file);
        let result = self.transact(work, |session| {
            session.book()?.commit()?;
            session.book = None;
            if let Some(file) = file.take_if(|_| keep) {
                return file.keep();
            }
            session.say_it_was_a_dry_run();
            Ok(())
        });
        (self.book, self.grammar, self.path) = (None, None, Some(path.into()));
        result
    }

    fn transact(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<()>,
        close: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        if self.book()?.log().is_writing() {
            return work(self);
        }
        self.book()?.begin()?;
        self.out.hold();
        let result = work(self).and_then(|()| close(self));
        let written = std::mem::take(&mut self.written);
        if result.is_err() {
            self.book.iter_mut().for_each(Writer::roll_back);
        } else if self.json {
            self.out.raw(&written.into_json());
        }
        self.written.committed = result.is_ok();
        self.out.release(result.is_ok());
        result
    }

    /// Resolves a command against the state as it is under the lock.
    pub fn make_order(&mut self, make: MakeRequest) -> Result<Request> {
        // A script run from the prompt cannot stop to ask.
        let prompted = if self.in_script { Default::default() } else { self.prompted.clone() };
        let (mut scope, output) = self.look()?;
        let mut order = make(&mut scope)?;
        scope.notices.iter().for_each(|notice| output.out.notice(notice));
        (order.dice.asking, order.dice.answers) = (prompted.asking, prompted.answers);
        Ok(order)
    }

    /// Logs one command and tells what came of it.
    pub fn perform(&mut self, make: MakeRequest) -> Result<Logged> {
        let (order, at) = (self.make_order(make)?, self.timestamp()?);
        let done = self.book()?.perform(order, &at)?;
        self.record(&done)?;
        if !self.json && !self.out.muted {
            let (scope, output) = self.look()?;
            views::done(output.out, &scope.past, &done)?;
        }
        Ok(done)
    }

    /// Keeps an action for `--json`, and passes its notices on.
    pub fn record(&mut self, done: &Logged) -> Result<()> {
        done.notices.iter().for_each(|notice| self.out.notice(notice));
        if let Some(step) = done.step.as_ref().filter(|_| self.json) {
            let rows = self.book()?.log().action_rows(step.action.number)?;
            self.written.actions.push(step.action.number);
            self.written.events.extend(rows.iter().map(crate::store::Row::to_json));
            if !done.hidden.is_empty() {
                self.written.extra.insert("secret".into(), as_json::events(&done.hidden));
            }
            if step.action.has("night_ended") {
                self.written.extra.insert("receipt".into(), step.tip.receipt().to_string().into());
            }
        }
        Ok(())
    }
}
