//! A game's moves as plain data. The parser, help, Tab and the live table's forms are made from it.

use crate::engine::event::FigureId;
use crate::error::{Result, refuse};
use crate::limits;
use crate::text::{self, names, number};
use serde_json::{Map, Value};

#[derive(Clone, Default)]
pub struct Described {
    pub name: &'static str,
    /// A single letter is shown in the help. Anything longer is only another spelling.
    pub alias: Option<&'static str>,
    /// A summary, and perhaps more after a blank line.
    pub help: &'static str,
    pub example: &'static str,
    pub arguments: Vec<Argument>,
    /// The second words of a move of two, such as `time pass`.
    pub inner: Vec<Described>,
    pub rolls: bool,
    pub players: bool,
    /// A phone shows it ahead of the rest.
    pub first: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Argument {
    /// Also its field in the declared move.
    pub id: &'static str,
    pub value_name: &'static str,
    pub takes: Takes,
    pub help: &'static str,
    /// With none, it is known by its place.
    pub long: Option<&'static str>,
    pub short: Option<char>,
    pub alias: Option<&'static str>,
    pub default: Option<&'static str>,
    pub required: bool,
    pub many: bool,
    pub needs: Option<&'static str>,
    pub excludes: Option<&'static str>,
    pub gm_only: bool,
    /// A phone shows it ahead of the rest.
    pub first: bool,
}

#[derive(Clone, Copy, Default)]
pub enum Takes {
    #[default]
    Nothing,
    /// Who makes the move. Left out, it is whoever's turn it is.
    Actor,
    Figure,
    Number,
    /// A number that is not negative.
    Amount,
    Text,
    /// KEY=VALUE.
    Pair,
    OneOf(&'static [&'static str]),
    /// A value that this reads, with the usual ones to offer.
    Read(fn(&str) -> Result<Value>, &'static [&'static str]),
    /// A thing of this kind, which `RuleSet::find` looks up and `RuleSet::offer` lists.
    Named(&'static str),
}

/// A move's fields, as far as they have been resolved. Its figures come first.
pub type Fields = Map<String, Value>;

pub fn figure_in(fields: &Fields, id: &str) -> FigureId {
    FigureId(fields.get(id).and_then(Value::as_u64).map_or(0, |id| id as u32))
}

impl Described {
    /// A move of the GM's.
    pub fn gm(name: &'static str, example: &'static str, help: &'static str) -> Self {
        Self { name, example, help, ..Self::default() }
    }

    /// A move that a figure makes, and its player may give.
    pub fn played(name: &'static str, example: &'static str, help: &'static str) -> Self {
        let played = Self { players: true, ..Self::gm(name, example, help) };
        played.taking([word("name", "NAME", Takes::Actor)])
    }

    pub fn taking(mut self, arguments: impl IntoIterator<Item = Argument>) -> Self {
        self.arguments.extend(arguments);
        self
    }

    pub fn alias(self, alias: &'static str) -> Self {
        Self { alias: Some(alias), ..self }
    }

    pub fn rolling(self) -> Self {
        Self { rolls: true, ..self }
    }

    pub fn first(self) -> Self {
        Self { first: true, ..self }
    }

    pub fn has_actor(&self) -> bool {
        self.arguments.first().is_some_and(|first| matches!(first.takes, Takes::Actor))
    }

    pub fn argument(&self, id: &str) -> Option<&Argument> {
        self.arguments.iter().find(|argument| argument.id == id)
    }
}

/// An argument that is known by its place.
pub fn word(id: &'static str, value_name: &'static str, takes: Takes) -> Argument {
    Argument { id, value_name, takes, required: true, ..Argument::default() }
}

/// A flag, spelt as its help shows it: `-m --mod N`, or `--pull` for one that takes nothing.
pub fn flag(id: &'static str, spelt: &'static str, takes: Takes, help: &'static str) -> Argument {
    let (short, long) = spelt.split_once("--").unwrap_or_default();
    let (long, value_name) = long.split_once(' ').unwrap_or((long, ""));
    let short = short.chars().nth(1);
    Argument { id, value_name, takes, help, long: Some(long), short, ..Argument::default() }
}

impl Argument {
    pub fn or(self, default: &'static str) -> Self {
        Self { default: Some(default), ..self }
    }

    pub fn alias(self, alias: &'static str) -> Self {
        Self { alias: Some(alias), ..self }
    }

    pub fn required(self, required: bool) -> Self {
        Self { required, ..self }
    }

    pub fn many(self) -> Self {
        Self { many: true, required: false, ..self }
    }

    pub fn gm_only(self) -> Self {
        Self { gm_only: true, ..self }
    }

    pub fn first(self) -> Self {
        Self { first: true, ..self }
    }
}

pub fn reason() -> Argument {
    flag("reason", "-f --for TEXT", Takes::Text, "What it is for")
}

pub fn why(help: &'static str) -> Argument {
    flag("why", "-y --why TEXT", Takes::Text, help).required(true)
}

pub fn time(help: &'static str) -> Described {
    let takes = Takes::Read(|typed| minutes(typed).map(Value::from), &[]);
    let length = Argument { help: "Such as 3h, 90m or 2d", ..word("minutes", "TIME", takes) };
    let pass = Described::gm("pass", "time pass 3h", "Let time go by").taking([length]);
    Described { inner: vec![pass], ..Described::gm("time", "time pass 3h", help) }
}

pub fn minutes(typed: &str) -> Result<i32> {
    let (digits, unit) =
        typed.split_at(typed.find(|c: char| !c.is_ascii_digit()).unwrap_or(typed.len()));
    let units = [("minutes", 1), ("mins", 1), ("hours", 60), ("hrs", 60), ("days", 1440)];
    match (number(digits), names::find("unit", unit, &units)) {
        (Ok(count @ 1..), Ok(each)) if count <= limits::NUMBER / each => Ok(count * each),
        (Ok(1..), Ok(_)) => {
            refuse!("{typed} is past the limit of 1,000,000 minutes"; "pass less time")
        }
        _ => {
            refuse!("\"{}\" is not a length of time", text::excerpt(typed, 30); "write it as 3h, 90m or 2d")
        }
    }
}
