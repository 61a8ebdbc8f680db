use crate::app::Call;
use crate::app::commands::Core;
use crate::app::grammar::{Grammar, Line};
use crate::cli::progress;
use crate::cli::shell::Shell;
use crate::error::{Error, ErrorKind, Result};
use crate::text::{decode, words::command_words};
use clap::FromArgMatches;
use std::path::PathBuf;
use std::sync::mpsc;

/// Lines handed over at a time by the thread that parses ahead.
const BATCH: usize = 256;

/// Run a script, whole or not at all
///
/// One command a line, without the word rollbook. Only double quotes group words, and a line that
/// starts with # is a comment. The first command may be init.
#[derive(clap::Args)]
#[command(after_help = "Example: rollbook run last-night.txt --dry-run")]
pub struct Run {
    /// The script, or - for standard input
    file: PathBuf,
    /// Try it with throwaway dice, and log nothing
    #[arg(long)]
    dry_run: bool,
}

impl Run {
    pub fn run(self, shell: &mut Shell) -> Result<()> {
        let name = if self.file.as_os_str() == "-" {
            "the script".into()
        } else {
            self.file.display().to_string()
        };
        let text = decode::read_text(&self.file)?;
        shell.call(|call| script(call, &name, &text, self.dry_run))
    }
}

fn parse(grammar: &mut Grammar, line: &str) -> Result<Option<Line>> {
    let words = command_words(line)?;
    (!words.is_empty()).then(|| grammar.parse(&words)).transpose()
}

fn located(error: Error, name: &str, (index, line): (usize, &str)) -> Error {
    // The fault is in the file, and not in how rollbook was called.
    let kind = if error.is_refusal() { ErrorKind::Refused } else { error.kind().clone() };
    error.at_line(name, index + 1, line).of_kind(kind)
}

fn script(call: &mut Call<'_>, name: &str, text: &str, dry_run: bool) -> Result<()> {
    let first = text
        .lines()
        .enumerate()
        .find(|(_, line)| !command_words(line).is_ok_and(|words| words.is_empty()));
    let opening = first.and_then(|(index, line)| match parse(call.app.grammar(), line) {
        Ok(Some(Line::Core(matches))) => Some((index, Core::from_arg_matches(&matches).ok()?)),
        _ => None,
    });
    match opening {
        Some((index, Core::Init(init))) => {
            init.create(call, dry_run, |call| lines(call, name, text, index + 1))
        }
        _ if dry_run => call.rehearse(|call| lines(call, name, text, 0)),
        _ => call.write(|call| lines(call, name, text, 0)),
    }
}

/// Parsing needs no state, so another thread does it ahead of play.
fn lines(call: &mut Call<'_>, name: &str, text: &str, skip: usize) -> Result<()> {
    let (mut grammar, total) = (call.app.grammar().twin(), text.lines().count());
    let progress = progress::bar("Running", total as u64, 5_000);
    let (sender, parsed) = mpsc::sync_channel(4);
    call.as_script(|call| {
        std::thread::scope(|threads| {
            threads.spawn(move || {
                let mut lines = text
                    .lines()
                    .enumerate()
                    .skip(skip)
                    .map(|line| (line, parse(&mut grammar, line.1)));
                let batches =
                    std::iter::repeat_with(|| lines.by_ref().take(BATCH).collect::<Vec<_>>());
                let _ = batches
                    .take_while(|batch| !batch.is_empty())
                    .try_for_each(|batch| sender.send(batch).map_err(drop));
            });
            parsed.into_iter().flatten().try_for_each(|(place, line)| {
                progress.set_position(place.0 as u64);
                line.and_then(|line| line.map_or(Ok(()), |line| call.carry_out(line)))
                    .map_err(|error| located(error, name, place))
            })
        })
    })
}
