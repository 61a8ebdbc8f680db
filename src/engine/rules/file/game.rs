//! A game as its file gives it. Things refer to each other by their places in these lists.

use super::formula::Formula;
use super::scope::Scope;
use crate::text::{Word, capitalised};
use std::ops::RangeInclusive;

#[derive(Default)]
pub struct Game {
    pub name: Word,
    pub title: String,
    /// "round", or the game's word for it.
    pub round: Word,
    pub stats: Vec<Stat>,
    pub pools: Vec<Pool>,
    pub derived: Vec<Derived>,
    pub lists: Vec<List>,
    pub conditions: Vec<Condition>,
    /// Each with its values and their meanings. The first value is the default.
    pub options: Vec<(Word, Vec<(Word, String)>)>,
    pub initiative: Option<Formula>,
    pub each_round: Vec<Effect>,
    pub moves: Vec<Rule>,
    /// What a formula on a sheet, or typed after a move, may name.
    pub on_sheets: Scope,
}

pub struct Stat {
    pub name: Word,
    pub label: String,
    pub default: Formula,
    pub range: RangeInclusive<i32>,
    /// A sheet may give it as dice.
    pub dice: bool,
}

pub struct Pool {
    pub name: Word,
    pub label: String,
    /// Its rating where the sheet gives none. A tally's is its ceiling, or 0 for none.
    pub full: Formula,
    pub least: i64,
    /// It starts empty, and shows only while it holds something.
    pub tally: bool,
    pub track: bool,
    /// The pool that takes this one's losses first.
    pub shield: Option<usize>,
    pub after_loss: Vec<Effect>,
    pub after_gain: Vec<Effect>,
}

pub struct Derived {
    pub name: Word,
    pub parameters: Vec<Word>,
    pub formula: Formula,
}

/// A kind of thing of which a sheet may hold any number, as `weapon:sword=+5/1d8+3`.
pub struct List {
    pub name: Word,
    /// With none, each thing is one value.
    pub parts: Vec<Word>,
    /// What everyone has, unless their sheet says otherwise.
    pub common: Vec<(Word, Vec<Formula>)>,
}

#[derive(Default)]
pub struct Condition {
    pub name: Word,
    pub help: Option<String>,
    /// The figure has no turns.
    pub out: bool,
    /// The only moves that it allows, if it names any.
    pub only: Vec<Word>,
    pub replaces: Vec<Word>,
    pub until: Option<Until>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Until {
    Turn,
    Fight,
}

/// One move's rule.
#[derive(Default)]
pub struct Rule {
    pub name: Word,
    pub help: String,
    pub example: Option<String>,
    pub short: Option<char>,
    pub says: String,
    pub who: Who,
    pub turn: bool,
    pub friendly: bool,
    /// Those known by their places come first, in order.
    pub takes: Vec<Taken>,
    pub needs: Vec<(Formula, String)>,
    pub first: Vec<Effect>,
    pub shared: Vec<(Word, Formula)>,
    pub lets: Vec<(Word, Formula)>,
    pub roll: Option<Formula>,
    pub against: Option<Formula>,
    /// The target makes the roll, and this is said of them.
    pub target_rolls: Option<String>,
    pub outcomes: Vec<Outcome>,
    pub effects: Vec<Effect>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Who {
    /// A figure makes it, and its player may give it.
    #[default]
    Player,
    /// The GM does it to one figure.
    Gm,
    /// The GM does it to those named, or else to the whole party.
    Party,
}

/// One of a move's words or flags.
pub struct Taken {
    pub name: Word,
    pub help: String,
    pub kind: Kind,
    pub is_word: bool,
    pub short: Option<char>,
    pub gm_only: bool,
}

pub enum Kind {
    Target,
    Targets,
    Switch,
    /// With what stands in when it is not given.
    Number(Option<Formula>),
    Dice(Option<Formula>),
    Choice(Vec<Source>, Option<Word>),
}

/// What a choice may be made from.
#[derive(Clone, Copy)]
pub enum Source {
    Stat(usize),
    List(usize),
}

pub struct Outcome {
    pub name: Word,
    pub when: Option<Formula>,
    pub effects: Vec<Effect>,
}

pub struct Effect {
    pub when: Option<Formula>,
    pub on_target: bool,
    pub change: Change,
}

pub enum Change {
    Lose(usize, Formula),
    Gain(usize, Formula),
    Spend(usize, Formula),
    Set(usize, Formula),
    /// With how many rounds it lasts.
    Add(Word, Option<Formula>),
    Remove(Word),
}

/// Short names are abbreviations: HP, STR.
pub fn usual_label(name: &str) -> String {
    if name.chars().count() <= 3 { name.to_uppercase() } else { capitalised(&spaced(name)) }
}

pub fn spaced(name: &str) -> String {
    name.replace('-', " ")
}

impl Game {
    pub fn rule(&self, name: &str) -> Option<&Rule> {
        self.moves.iter().find(|rule| rule.name == name)
    }

    pub fn pool(&self, name: &str) -> Option<&Pool> {
        self.pools.iter().find(|pool| pool.name == name)
    }

    pub fn stat(&self, name: &str) -> Option<&Stat> {
        self.stats.iter().find(|stat| stat.name == name)
    }

    pub fn condition(&self, name: &str) -> Option<&Condition> {
        self.conditions.iter().find(|condition| condition.name == name)
    }

    pub fn label(&self, key: &str) -> String {
        match (self.stat(key), self.pool(key), key.split_once(':')) {
            (Some(Stat { label, .. }), ..) | (_, Some(Pool { label, .. }), _) => label.clone(),
            (.., Some((list, name))) => format!("{}: {}", capitalised(&spaced(list)), spaced(name)),
            _ => spaced(key),
        }
    }
}

impl Rule {
    pub fn aim(&self) -> Option<&Taken> {
        self.takes.iter().find(|taken| matches!(taken.kind, Kind::Target | Kind::Targets))
    }
}
