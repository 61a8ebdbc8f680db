use crate::app::grammar::{Grammar, Manner};
use crate::app::{View, words::Words};
use crate::cli::shell::Shell;
use crate::engine::rules;
use crate::error::Result;
use serde::Serialize;

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "Example: rollbook completions bash")]
pub struct Completions {
    shell: clap_complete::Shell,
}

/// One script serves every campaign, so it has every game's commands and flags.
fn every_game(manner: Manner) -> clap::Command {
    let merge = |parser: clap::Command, command: clap::Command| match parser
        .find_subcommand(command.get_name())
        .cloned()
    {
        None => parser.subcommand(command.visible_alias(None)),
        Some(known) => {
            let is_new = |flag: &&clap::Arg| {
                !flag.is_positional()
                    && known.get_arguments().all(|old| {
                        old.get_long() != flag.get_long() && old.get_id() != flag.get_id()
                    })
            };
            let flags: Vec<clap::Arg> = command
                .get_arguments()
                .filter(is_new)
                .map(|flag| flag.clone().short(None))
                .collect();
            parser.mut_subcommand(command.get_name(), |known| known.args(flags))
        }
    };
    rules::ALL
        .into_iter()
        .flat_map(crate::app::moves::commands)
        .fold(Grammar::new(Ok(rules::ALL[0]), Manner { prefixes: false, ..manner }).parser, merge)
}

#[derive(Serialize)]
struct Script {
    script: String,
}

impl View for Script {
    fn words(&self, out: &mut Words) {
        out.raw(&self.script);
    }
}

impl Completions {
    pub fn run(self, shell: &mut Shell) -> Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut every_game(shell.manner), "rollbook", &mut script);
        let script = Script { script: String::from_utf8_lossy(&script).into() };
        shell.call(|call| call.reply.show(&script))
    }
}
