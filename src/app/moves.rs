//! A game's own commands, as the parser wants them.

use crate::engine::rules::described::{Argument, Described, Takes};
use crate::engine::rules::{Move, RuleSet, resolve};
use crate::engine::state::{Figure, State};
use crate::error::{Error, Result};
use clap::{Arg, ArgAction, ArgMatches, Command};

pub fn dice_flag() -> Arg {
    let help = "Faces from real dice, as 4,6,2; _ leaves a die to the seed";
    Arg::new("dice").long("dice").short('d').value_name("FACES").help(help)
}

pub fn anyway_flag() -> Arg {
    let help = "Go past turn order, range or a condition, on the record";
    Arg::new("anyway").long("anyway").value_name("REASON").help(help)
}

/// Each with the flags that all of play shares.
pub fn commands(rules: &dyn RuleSet) -> Vec<Command> {
    let with_flags = |own: &Described| match own.inner.is_empty() {
        true => command(own).arg(dice_flag().hide(!own.rolls)).arg(anyway_flag()),
        false => command(own).subcommand_required(true).arg_required_else_help(true),
    };
    rules.moves().iter().map(with_flags).collect()
}

fn command(own: &Described) -> Command {
    let command = Command::new(own.name)
        .about(own.help.split("\n\n").next())
        .long_about(own.help.contains("\n\n").then_some(own.help))
        .visible_aliases(own.alias.filter(|alias| alias.len() == 1))
        .aliases(own.alias.filter(|alias| alias.len() > 1))
        .after_help(format!("Example: rollbook {}", own.example))
        .subcommands(own.inner.iter().map(command));
    if !own.has_actor() {
        return command.args(own.arguments.iter().map(argument));
    }
    // With the actor left out each word comes a place early, so `resolve` checks them instead.
    let (places, flags): (Vec<&Argument>, Vec<_>) =
        own.arguments.iter().partition(|a| a.long.is_none());
    let loose = places.iter().enumerate().map(|(at, place)| {
        let required = places.get(at + 1).is_some_and(|next| next.required);
        argument(&Argument { takes: Takes::Text, required, ..**place })
    });
    let spelt = |own: &&Argument| match (own.long, own.required, own.value_name) {
        (Some(long), true, value) => format!(" --{long} <{value}>"),
        (Some(_), false, _) => String::new(),
        (None, true, value) => format!(" <{value}>{}", if own.many { "..." } else { "" }),
        (None, false, value) => format!(" [{value}]{}", if own.many { "..." } else { "" }),
    };
    let rest: String = places[1..].iter().chain(&flags).map(spelt).collect();
    let usage = format!("rollbook {} [OPTIONS] [NAME]{rest}", own.name);
    command.args(loose).args(flags.into_iter().map(argument)).override_usage(usage)
}

fn argument(own: &Argument) -> Arg {
    let arg = Arg::new(own.id).long(own.long).short(own.short).aliases(own.alias);
    let arg = arg.help(Some(own.help).filter(|help| !help.is_empty()));
    let arg = arg.requires_all(own.needs).conflicts_with_all(own.excludes).required(own.required);
    let action = if own.many { ArgAction::Append } else { ArgAction::Set };
    let valued = |arg: Arg| arg.value_name(own.value_name).default_values(own.default);
    match own.takes {
        Takes::Nothing => arg.action(ArgAction::SetTrue),
        Takes::OneOf(all) => valued(arg).action(action).value_parser(all.to_vec()),
        takes => valued(arg)
            .action(action)
            .value_parser(move |typed: &str| resolve::check(takes, typed).map(drop)),
    }
}

/// What the parser matched, as a move with its names resolved.
pub fn resolve(rules: &dyn RuleSet, mut matches: &ArgMatches, state: &State) -> Result<Move> {
    let (mut own, mut tag) = (Described { inner: rules.moves(), ..Default::default() }, Vec::new());
    while let Some((name, inner)) = matches.subcommand() {
        let found = own.inner.into_iter().find(|own| own.name == name);
        let unknown = || Error::new(format!("these rules have no {name}"));
        (own, matches) = (found.ok_or_else(|| unknown().hint("see `rollbook --help`"))?, inner);
        tag.push(name);
    }
    let words = |argument: &Argument| {
        let raw = matches.get_raw(argument.id).into_iter().flatten();
        raw.map(|word| word.to_string_lossy().into()).collect()
    };
    resolve::resolve(
        rules,
        (&tag.join("_"), &own),
        own.arguments.iter().map(words).collect(),
        state,
    )
}

/// Who makes a move, if its words are enough to leave no doubt that they say so.
pub fn named_actor<'s>(
    rules: &dyn RuleSet,
    matches: &ArgMatches,
    state: &'s State,
) -> Option<&'s Figure> {
    let (name, given) = matches.subcommand()?;
    let own = rules.described(name).filter(Described::has_actor)?;
    let mut places = own.arguments.iter().filter(|place| place.long.is_none() && place.required);
    let actor = given.get_raw(own.arguments[0].id)?.next()?.to_str()?;
    let is_whole = places.all(|place| given.contains_id(place.id));
    state.get(state.find_figure(actor).ok().filter(|_| is_whole)?)
}

/// Whether a player may give this command, for a character that `Move::played_by` names.
pub fn is_for_players(rules: &dyn RuleSet, command: &str) -> bool {
    rules.described(command).is_some_and(|own| own.players)
}

/// Whether only the GM may give this argument of a command that players have.
pub fn is_for_the_gm(rules: &dyn RuleSet, command: &str, argument: &str) -> bool {
    rules.described(command).is_some_and(|own| own.argument(argument).is_some_and(|a| a.gm_only))
}
