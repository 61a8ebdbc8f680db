//! The command line. Only this module prints, reads the clock or knows the environment.

mod as_json;
mod as_typed;
mod columns;
mod commands;
mod console;
mod files;
mod grammar;
mod help;
mod progress;
mod prompt;
mod scope;
mod session;
#[cfg(test)]
mod simulation;
mod views;
mod writing;

use crate::error::{Error, ErrorKind, Result};
use session::Session;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

/// The audit found something.
const FINDINGS: u8 = 3;

pub fn main() -> ExitCode {
    let mut session = Session::default();
    let result =
        start(&mut session, std::env::args_os().skip(1).collect()).and_then(|()| session.finish());
    ExitCode::from(match result {
        Ok(()) => session.exit,
        Err(error) => {
            session.out.error(&error);
            if *error.kind() == ErrorKind::Usage { 2 } else { 1 }
        }
    })
}

/// `--log` is taken out first, as the log says which game's commands there are.
fn start(session: &mut Session, arguments: Vec<OsString>) -> Result<()> {
    let mut words = Vec::new();
    let mut arguments = arguments.into_iter();
    while let Some(argument) = arguments.next() {
        let word = argument.into_string().map_err(|bad| {
            usage(
                format!("\"{}\" is not valid Unicode", bad.display()),
                "type it again, in a terminal set to UTF-8",
            )
        })?;
        let flags_ended = words.iter().any(|word| word == "--");
        match (word.as_str(), word.strip_prefix("--log=")) {
            _ if flags_ended => words.push(word),
            ("--log", _) => {
                let path = arguments
                    .next()
                    .ok_or_else(|| usage("--log needs a file", "give it as --log FILE"))?;
                session.path = Some(path.into());
            }
            (_, Some(path)) => session.path = Some(path.into()),
            ("--json", _) => session.json = true,
            _ => words.push(word),
        }
    }
    let from_environment =
        || std::env::var_os("ROLLBOOK_LOG").filter(|path| !path.is_empty()).map(PathBuf::from);
    session.path = session.path.take().or_else(from_environment);
    if words.is_empty() { commands::welcome::show(session) } else { session.execute(&words) }
}

fn usage(message: impl Into<String>, hint: &str) -> Error {
    Error::new(message).hint(hint).of_kind(ErrorKind::Usage)
}
