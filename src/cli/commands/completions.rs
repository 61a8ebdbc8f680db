use crate::cli::grammar::{self, Plan};
use crate::engine::rules;
use crate::error::Result;
use serde_json::json;

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "Example: rollbook completions bash")]
pub struct Completions {
    shell: clap_complete::Shell,
}

/// One script serves every campaign, so it has every game's commands and flags.
fn every_game() -> clap::Command {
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
    rules::ALL.into_iter().flat_map(crate::app::moves::commands).fold(grammar::parser(None), merge)
}

impl Completions {
    pub fn plan(self) -> Result<Plan> {
        Plan::outside(move |session| {
            let mut script = Vec::new();
            clap_complete::generate(self.shell, &mut every_game(), "rollbook", &mut script);
            let script = String::from_utf8_lossy(&script);
            session.output().show(|| json!({ "script": script }), |out| out.raw(&script))
        })
    }
}
