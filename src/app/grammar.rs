//! The one grammar of the shell, scripts, the prompt and the live table.

use super::Role;
use super::access::not_yours;
use super::commands::{Core, Group};
use super::moves::{self, anyway_flag, dice_flag};
use super::words::Words;
use super::{Plan, View, help};
use crate::engine::decide::{Command, Request};
use crate::engine::dice::typed;
use crate::engine::rules::{self, RuleSet};
use crate::error::{Error, Result};
use crate::text::{and_list, clean_optional};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgAction, ArgMatches, FromArgMatches, Subcommand};

/// How a front end wants its words taken.
#[derive(Clone, Copy)]
pub struct Manner {
    /// The commands that it carries out itself, each with its place in the help.
    pub own: fn() -> Vec<(Group, clap::Command)>,
    /// Only the prompt takes a command's prefix: in a script, a later release could make it ambiguous.
    pub prefixes: bool,
}

impl Default for Manner {
    fn default() -> Self {
        Self { own: Vec::new, prefixes: false }
    }
}

#[derive(Clone)]
pub enum Line {
    Core(ArgMatches),
    Game(ArgMatches),
    /// One of the front end's own.
    Own(ArgMatches),
    /// Help or the version, already written out.
    Help(String),
}

#[derive(serde::Serialize)]
struct Help {
    help: String,
}

impl View for Help {
    fn words(&self, out: &mut Words) {
        out.raw(&self.help);
    }
}

impl Line {
    /// The command's name, such as `["night", "start"]`, and the arguments after it.
    pub fn command(&self) -> Option<(Vec<&str>, &ArgMatches)> {
        let (Self::Core(matches) | Self::Game(matches) | Self::Own(matches)) = self else {
            return None;
        };
        let (mut path, mut given) = (Vec::new(), matches);
        while let Some((name, inner)) = given.subcommand() {
            path.push(name);
            given = inner;
        }
        Some((path, given))
    }

    pub fn is_for_the_app(&self) -> bool {
        !matches!(self, Self::Own(_))
    }

    pub fn plan(self, rules: &'static dyn RuleSet) -> Result<Plan> {
        let flag = |name| self.command()?.1.try_get_one::<String>(name).ok()?.cloned();
        let (dice, anyway) = (flag("dice"), flag("anyway"));
        let plan = match self {
            Self::Core(mut matches) | Self::Own(mut matches) => {
                Core::from_arg_matches_mut(&mut matches)
                    .map_err(|fault| Error::usage(fault.to_string(), "see `rollbook --help`"))?
                    .plan()
            }
            Self::Game(matches) => Plan::act(move |scope| {
                let resolved = moves::resolve(rules, &matches, &scope.state).map(Command::Game);
                // A foe's sheet is veiled, so the fault would seem to be in the words.
                resolved.map_err(|error| match moves::named_actor(rules, &matches, &scope.state) {
                    Some(actor) if scope.role != Role::Gm && actor.foe => not_yours(),
                    _ => error,
                })
            }),
            Self::Help(help) => Plan::run(move |call| call.reply.show(&Help { help })),
        }?;
        let Plan::Act(make) = plan else { return Ok(plan) };
        let (faces, anyway) =
            (dice.as_deref().map(typed::parse).transpose()?, clean_optional(anyway)?);
        Plan::act(move |scope| {
            let mut request = make(scope)?;
            request.dice.typed = faces.map(Into::into);
            Ok(Request { anyway, ..request })
        })
    }
}

pub struct Grammar {
    pub parser: clap::Command,
    /// Or why the log could not say.
    rules: Result<&'static dyn RuleSet>,
    manner: Manner,
    own: Vec<String>,
}

fn parser(rules: Option<&dyn RuleSet>, own: &[(Group, clap::Command)]) -> clap::Command {
    let global = |name: &'static str, help: &'static str| Arg::new(name).long(name).help(help);
    let root = clap::Command::new("rollbook")
        .version(env!("CARGO_PKG_VERSION"))
        .no_binary_name(true)
        .bin_name("rollbook")
        .subcommand_required(true)
        .term_width(crate::text::columns::WIDTH)
        .arg(
            global(
                "log",
                "The log to use; or set ROLLBOOK_LOG; by default, the one in this folder",
            )
            .value_name("FILE"),
        )
        .arg(global("json", "Give any command's result as JSON").action(ArgAction::SetTrue));
    let parser = Core::augment_subcommands(root)
        .mut_subcommand("roll", |roll| roll.arg(dice_flag()))
        .mut_subcommand("pass", |pass| pass.arg(dice_flag().hide(true)).arg(anyway_flag()))
        .mut_subcommand("spend", |spend| spend.arg(anyway_flag()))
        .mut_subcommand("night", |night| {
            night.mut_subcommand("cancel", |cancel| cancel.arg(anyway_flag()))
        })
        .subcommands(own.iter().map(|(_, command)| command));
    // A logged game may use a word that a later release has taken.
    let is_free = |word: &str| parser.find_subcommand(word).is_none();
    let mut moves = rules.map(moves::commands).unwrap_or_default();
    moves.retain(|own| is_free(own.get_name()) && own.get_all_aliases().all(is_free));
    help::grouped(parser.subcommands(moves), rules, own)
}

/// "-3" and "- a list" are values. A space in front, which every reader trims, tells the parser so.
pub(super) fn shielded(word: &str) -> String {
    let Some(name) = word.strip_prefix('-').filter(|name| !["", "-"].contains(name)) else {
        return word.into();
    };
    let name = name.strip_prefix('-').unwrap_or(name).split('=').next().unwrap_or_default();
    let is_flag =
        name.starts_with(|c: char| c.is_ascii_alphabetic()) && !name.contains(char::is_whitespace);
    if is_flag { word.into() } else { format!(" {word}") }
}

impl Grammar {
    pub fn new(rules: Result<&'static dyn RuleSet>, manner: Manner) -> Self {
        let (own, prefixes) = ((manner.own)(), manner.prefixes);
        let parser =
            parser(rules.clone().ok(), &own).infer_subcommands(prefixes).infer_long_args(prefixes);
        // At the prompt there is a campaign already, and "init" is likelier to be short for something.
        let out_of_reach =
            |init: clap::Command| if prefixes { init.name("-").hide(true) } else { init };
        let own = own.iter().map(|(_, command)| command.get_name().to_owned()).collect();
        Self { parser: parser.mut_subcommand("init", out_of_reach), rules, manner, own }
    }

    pub fn rules(&self) -> &'static dyn RuleSet {
        self.rules.clone().unwrap_or(rules::ALL[0])
    }

    pub fn has_a_game(&self) -> bool {
        self.rules.is_ok()
    }

    /// Another parser for the same game, for another thread.
    pub fn twin(&self) -> Self {
        Self::new(self.rules.clone(), Manner { prefixes: false, ..self.manner })
    }

    pub fn parse(&mut self, words: &[String]) -> Result<Line> {
        let matches =
            match self.parser.try_get_matches_from_mut(words.iter().map(|word| shielded(word))) {
                Ok(matches) => matches,
                Err(fault) if fault.use_stderr() => return Err(self.explain(&fault, words)),
                Err(text) => return Ok(Line::Help(text.to_string())),
            };
        if matches.contains_id("log") || matches.get_flag("json") {
            return Err(Error::usage(
                "--log and --json are for the whole run",
                "give them to rollbook itself",
            ));
        }
        Ok(match matches.subcommand_name().unwrap_or_default() {
            name if Core::has_subcommand(name) => Line::Core(matches),
            name if self.own.iter().any(|own| own == name) => Line::Own(matches),
            _ => Line::Game(matches),
        })
    }

    fn explain(&self, fault: &clap::Error, words: &[String]) -> Error {
        let first = words.iter().find(|word| *word != "help").map_or("", String::as_str);
        let plays = |rules: &&dyn RuleSet| {
            moves::commands(*rules).iter().any(|own| own.get_name() == first)
        };
        let games: Vec<&str> =
            rules::ALL.into_iter().filter(plays).map(|rules| rules.title()).collect();
        match (&self.rules, self.parser.find_subcommand(first).is_none() && !games.is_empty()) {
            (Err(no_log), true) => no_log.clone(),
            (Ok(rules), true) => Error::usage(
                format!(
                    "{first} is a command of {}, and this campaign is played under {}",
                    and_list(games),
                    rules.title()
                ),
                "see this campaign's commands with `rollbook --help`",
            ),
            _ => help::misuse(&self.parser, fault, words),
        }
    }
}

/// Parses one of an enum's names, which the help and Tab then list.
pub fn one_of<T>() -> impl TypedValueParser<Value = T>
where
    T: strum::VariantArray + Into<&'static str> + Copy + Send + Sync,
{
    let name = |value: &T| -> &'static str { (*value).into() };
    PossibleValuesParser::new(T::VARIANTS.iter().map(name)).map(move |typed| {
        *T::VARIANTS
            .iter()
            .find(|value| name(value).eq_ignore_ascii_case(&typed))
            .unwrap_or(&T::VARIANTS[0])
    })
}

/// An action's number, with or without its `#`.
pub fn action_number(typed: &str) -> Result<u64> {
    let number = typed.strip_prefix('#').unwrap_or(typed).parse().ok();
    number.ok_or_else(|| {
        Error::new("that is not an action's number")
            .hint("give the number that `rollbook log` shows, such as 12")
    })
}

/// "12", or "12.3" for one roll of an import.
pub fn action_or_roll(typed: &str) -> Result<(u64, Option<u32>)> {
    match typed.split_once('.').and_then(|(action, roll)| Some((action, roll.parse().ok()?))) {
        Some((action, roll)) => Ok((action_number(action)?, Some(roll))),
        None => Ok((action_number(typed)?, None)),
    }
}

/// The rolls of an import share its discussion.
pub fn discussed_action(typed: &str) -> Result<u64> {
    action_or_roll(typed).map(|(action, _)| action)
}

/// Takes `--NAME VALUE` out of an inner command's words, where it belongs to the outer one.
pub fn take_flag(words: &mut Vec<String>, name: &str) -> Result<Vec<String>> {
    let mut values = Vec::new();
    while let Some(at) = words.iter().position(|word| word.split('=').next() == Some(name)) {
        match words.remove(at).split_once('=') {
            Some((_, value)) => values.push(value.into()),
            None if at < words.len() => values.push(words.remove(at)),
            None => return Err(Error::usage(format!("{name} needs a value"), "give one after it")),
        }
    }
    Ok(values)
}
