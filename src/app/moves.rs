//! A game's own commands, as the parser wants them.

use crate::engine::rules::{Move, RuleSet};
use crate::engine::state::State;
use crate::error::Result;
use clap::{Arg, ArgMatches};

pub fn dice_flag() -> Arg {
    Arg::new("dice")
        .long("dice")
        .short('d')
        .value_name("FACES")
        .help("Faces from real dice, as 4,6,2; _ leaves a die to the seed")
}

pub fn anyway_flag() -> Arg {
    Arg::new("anyway")
        .long("anyway")
        .value_name("REASON")
        .help("Go past turn order, range or a condition, on the record")
}

/// Each with the flags that all of play shares.
pub fn commands(rules: &dyn RuleSet) -> Vec<clap::Command> {
    let with_flags = |command: &clap::Command| match (
        command.has_subcommands(),
        rules.rolling_commands().contains(&command.get_name()),
    ) {
        (true, _) => command.clone(),
        (false, true) => command.clone().arg(dice_flag()).arg(anyway_flag()),
        (false, false) => command.clone().arg(dice_flag().hide(true)).arg(anyway_flag()),
    };
    rules.commands(clap::Command::new("")).get_subcommands().map(with_flags).collect()
}

/// What the parser matched, as a move with its names resolved.
pub fn resolve(rules: &dyn RuleSet, matches: &ArgMatches, state: &State) -> Result<Move> {
    rules.resolve(matches, state)
}

/// Whether a player may give this command, for a character that `Move::played_by` names.
pub fn is_for_players(_rules: &dyn RuleSet, command: &str) -> bool {
    !["damage", "time", "initiative", "pulse", "rest", "weapon"].contains(&command)
        && (command != "heal" || _rules.name() == "serpentine")
}

/// Whether only the GM may give this argument of a command that players have.
pub fn is_for_the_gm(_rules: &dyn RuleSet, _command: &str, argument: &str) -> bool {
    ["guard", "dealt", "missed", "en", "round", "amount", "defence_mod"].contains(&argument)
}
