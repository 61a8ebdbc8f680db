//! One run of the program: the campaign, and the terminal that shows it.

use super::console::Console;
use crate::app::commands::Group;
use crate::app::grammar::{Line, Manner};
use crate::app::{App, Asker, Call, Form, Outcome};
use crate::error::{Error, Result};
use clap::ArgMatches;

/// The audit found something.
const FINDINGS: u8 = 3;

type RunOwn = fn(&mut Shell, ArgMatches) -> Result<()>;

pub struct Shell {
    pub app: App,
    pub asker: Asker,
    pub json: bool,
    pub out: Console,
    pub exit: u8,
    pub manner: Manner,
    logged: bool,
    /// Carries out the commands that only the shell has. Some of those run other commands in turn.
    run_own: RunOwn,
}

impl Shell {
    pub fn new(own: fn() -> Vec<(Group, clap::Command)>, run_own: RunOwn) -> Self {
        let (manner, (asker, out)) = (Manner { own, prefixes: false }, Default::default());
        Self {
            app: App::new(None, manner),
            asker,
            json: false,
            out,
            exit: 0,
            manner,
            logged: false,
            run_own,
        }
    }

    /// A shell of its own, for another log.
    pub fn another(&self) -> Self {
        Self::new(self.manner.own, self.run_own)
    }

    pub fn form(&self) -> Form {
        Form { words: !self.json && !self.out.muted, json: self.json }
    }

    pub fn execute(&mut self, words: &[String]) -> Result<()> {
        match self.app.grammar().parse(words)? {
            Line::Own(matches) => (self.run_own)(self, matches),
            line => self
                .app
                .submit(&self.asker, &line, self.form(), &mut self.out)
                .map(|outcome| self.show(outcome)),
        }
    }

    /// Goes through the app's door with work of the shell's own, and shows what came of it.
    pub fn call(&mut self, work: impl FnMut(&mut Call<'_>) -> Result<()>) -> Result<()> {
        self.app
            .call(&self.asker, self.form(), &mut self.out, work)
            .map(|outcome| self.show(outcome))
    }

    pub fn show(&mut self, mut outcome: Outcome) {
        self.logged |= outcome.logged;
        self.exit = if outcome.findings { FINDINGS } else { self.exit };
        self.out.show(&mut outcome);
    }

    /// A closed pipe is no error. Nor is any failure to print, once something has been logged.
    pub fn finish(&mut self) -> Result<()> {
        self.out.flush();
        match self.out.failure.take().filter(|cause| cause.kind() != std::io::ErrorKind::BrokenPipe)
        {
            Some(cause) if !self.logged => {
                Err(Error::file("write to", "standard output".as_ref(), &cause))
            }
            _ => Ok(()),
        }
    }
}
