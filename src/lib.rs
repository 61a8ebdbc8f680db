//! Rollbook is a command-line program, and its commands, JSON and log format are its interface.
//! This library is the body of that program, and offers only [`main`].

mod campaign;
mod cli;
mod dice;
mod error;
mod event;
mod import;
mod limits;
mod log;
mod pages;
mod replay;
mod rules;
mod state;
mod text;

#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzz;
#[cfg(test)]
mod testing;

/// Runs the command in this process's arguments, and gives its exit code.
pub fn main() -> std::process::ExitCode {
    cli::main()
}
