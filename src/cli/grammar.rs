//! The one grammar of the shell, scripts and the prompt: the core commands and the campaign's game's.

use super::commands::Core;
use super::scope::Scope;
use super::session::Session;
use super::{help, usage};
use crate::app::moves::{self, anyway_flag, dice_flag};
use crate::engine::decide::Command;
use crate::engine::dice::typed;
use crate::engine::rules::{self, RuleSet};
use crate::error::{Error, Result};
use crate::history::Request;
use crate::text::{and_list, clean_optional};
use clap::{Arg, ArgAction, ArgMatches, FromArgMatches, Subcommand};

pub type MakeRequest = Box<dyn FnOnce(&mut Scope<'_>) -> Result<Request>>;
type Run = Box<dyn FnOnce(&mut Session) -> Result<()>>;

/// What a command comes to.
pub enum Plan {
    /// One action. `amend`, `what-if` and `odds` take these too.
    Request(MakeRequest),
    Run(Run),
    /// It reaches outside the log, so a script's rollback could not take it back.
    Outside(Run),
}

impl Plan {
    pub fn order<T: Into<Request>>(
        make: impl FnOnce(&mut Scope<'_>) -> Result<T> + 'static,
    ) -> Result<Self> {
        Ok(Self::Request(Box::new(|scope| make(scope).map(Into::into))))
    }

    pub fn command(command: Command) -> Result<Self> {
        Self::order(|_| Ok(command))
    }

    pub fn run(run: impl FnOnce(&mut Session) -> Result<()> + 'static) -> Result<Self> {
        Ok(Self::Run(Box::new(run)))
    }

    pub fn outside(run: impl FnOnce(&mut Session) -> Result<()> + 'static) -> Result<Self> {
        Ok(Self::Outside(Box::new(run)))
    }
}

pub enum Parsed {
    Core(Core),
    Game(ArgMatches),
    /// Help or the version, already written out.
    Text(String),
}

pub struct Line {
    pub parsed: Parsed,
    dice: Option<String>,
    anyway: Option<String>,
}

impl Line {
    pub fn plan(self, rules: &'static dyn RuleSet) -> Result<Plan> {
        let plan = match self.parsed {
            Parsed::Core(core) => core.plan(),
            Parsed::Game(matches) => Plan::order(move |scope| {
                moves::resolve(rules, &matches, &scope.state).map(Command::Game)
            }),
            Parsed::Text(text) => Plan::run(move |session| {
                session.output().show(|| serde_json::json!({ "help": text }), |out| out.raw(&text))
            }),
        }?;
        let Plan::Request(make) = plan else { return Ok(plan) };
        let (faces, anyway) =
            (self.dice.as_deref().map(typed::parse).transpose()?, clean_optional(self.anyway)?);
        Plan::order(move |scope| {
            let mut order = make(scope)?;
            order.dice.typed = faces.map(Into::into);
            Ok(Request { anyway, ..order })
        })
    }
}

pub struct Grammar {
    pub parser: clap::Command,
    /// Or why the log could not say.
    rules: Result<&'static dyn RuleSet>,
}

pub fn parser(rules: Option<&dyn RuleSet>) -> clap::Command {
    let global = |name: &'static str, help: &'static str| Arg::new(name).long(name).help(help);
    let root = clap::Command::new("rollbook")
        .version(env!("CARGO_PKG_VERSION"))
        .no_binary_name(true)
        .bin_name("rollbook")
        .subcommand_required(true)
        .term_width(super::columns::WIDTH)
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
        .subcommands(rules.map(moves::commands).unwrap_or_default());
    help::grouped(parser, rules)
}

/// "-3" and "- a list" are values. A space in front, which every reader trims, tells the parser so.
fn shielded(word: &str) -> String {
    let Some(name) = word.strip_prefix('-').filter(|name| !["", "-"].contains(name)) else {
        return word.into();
    };
    let name = name.strip_prefix('-').unwrap_or(name).split('=').next().unwrap_or_default();
    let is_flag =
        name.starts_with(|c: char| c.is_ascii_alphabetic()) && !name.contains(char::is_whitespace);
    if is_flag { word.into() } else { format!(" {word}") }
}

impl Grammar {
    /// Only the prompt takes a command's prefix: in a script, a later release could make it ambiguous.
    pub fn new(rules: Result<&'static dyn RuleSet>, prefixes: bool) -> Self {
        let parser =
            parser(rules.clone().ok()).infer_subcommands(prefixes).infer_long_args(prefixes);
        // At the prompt there is a campaign already, and "init" is likelier to be short for something.
        let out_of_reach =
            |init: clap::Command| if prefixes { init.name("-").hide(true) } else { init };
        Self { parser: parser.mut_subcommand("init", out_of_reach), rules }
    }

    pub fn rules(&self) -> &'static dyn RuleSet {
        self.rules.clone().unwrap_or(rules::ALL[0])
    }

    /// Another parser for the same game, for another thread.
    pub fn twin(&self) -> Self {
        Self::new(self.rules.clone(), false)
    }

    pub fn parse(&mut self, words: &[String]) -> Result<Line> {
        let mut matches =
            match self.parser.try_get_matches_from_mut(words.iter().map(|word| shielded(word))) {
                Ok(matches) => matches,
                Err(fault) if fault.use_stderr() => return Err(self.explain(&fault, words)),
                Err(text) => {
                    return Ok(Line {
                        parsed: Parsed::Text(text.to_string()),
                        dice: None,
                        anyway: None,
                    });
                }
            };
        if matches.contains_id("log") || matches.get_flag("json") {
            return Err(usage(
                "--log and --json are for the whole run",
                "give them to rollbook itself",
            ));
        }
        let mut leaf = &matches;
        while let Some((_, inner)) = leaf.subcommand() {
            leaf = inner;
        }
        let flag = |name| leaf.try_get_one::<String>(name).ok().flatten().cloned();
        let (dice, anyway) = (flag("dice"), flag("anyway"));
        let parsed = match matches.subcommand_name().is_some_and(Core::has_subcommand) {
            true => Parsed::Core(
                Core::from_arg_matches_mut(&mut matches)
                    .map_err(|fault| self.explain(&fault, words))?,
            ),
            false => Parsed::Game(matches),
        };
        Ok(Line { parsed, dice, anyway })
    }

    /// A command that stands inside another, as in `amend attack ...`.
    pub fn inner_order(&mut self, words: &[String]) -> Result<MakeRequest> {
        match self.parse(words)?.plan(self.rules())? {
            Plan::Request(make) => Ok(make),
            _ => Err(Error::new("that is not a command of play")
                .hint("give one such as attack, test, roll or spend")),
        }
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
            (Ok(rules), true) => usage(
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

/// An action's number, with or without its `#`.
pub fn action_number(typed: &str) -> Result<u64> {
    let number = typed.strip_prefix('#').unwrap_or(typed).parse().ok();
    number.ok_or_else(|| {
        Error::new("that is not an action's number")
            .hint("give the number that `rollbook log` shows, such as 12")
    })
}

/// Takes `--NAME VALUE` out of an inner command's words, where it belongs to the outer one.
pub fn take_flag(words: &mut Vec<String>, name: &str) -> Result<Vec<String>> {
    let mut values = Vec::new();
    while let Some(at) = words.iter().position(|word| word.split('=').next() == Some(name)) {
        match words.remove(at).split_once('=') {
            Some((_, value)) => values.push(value.into()),
            None if at < words.len() => values.push(words.remove(at)),
            None => return Err(usage(format!("{name} needs a value"), "give one after it")),
        }
    }
    Ok(values)
}
