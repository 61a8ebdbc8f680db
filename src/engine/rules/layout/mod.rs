//! A game's sheet as data: enough to draw a labelled editor, and to know what each line rolls.
//!
//! An editor submits the same KEY=VALUE pairs as `character add`. `RuleSet::field` reads them.

mod filled;

pub use filled::{Filled, FilledGroup, fill};

use crate::engine::state::State;
use crate::text::Word;
use serde::Serialize;
use std::ops::RangeInclusive;

/// The row and the two lists that the engine adds to every game.
pub const ACTIONS: &str = "actions";
pub const COUNTER: &str = "counter";
pub const TEXT: &str = "text";

/// As a thing's value, or its first part: the rest are as the rules know them, unless they are given.
pub const BY_NAME: &str = "yes";

#[derive(Debug, Serialize)]
pub struct Layout {
    pub groups: Vec<Group>,
    /// The pools that show how hurt a figure is. With none, every pool does.
    pub tracks: Vec<Word>,
    /// Which of `ACTIONS`, `COUNTER` and `TEXT` the game has no meaning of its own for.
    #[serde(skip)]
    added: Vec<&'static str>,
}

/// One heading of a sheet.
#[derive(Debug, Serialize)]
pub struct Group {
    pub label: Word,
    pub rows: Vec<Row>,
    pub lists: Vec<List>,
    /// What an editor should say of filling it in.
    #[serde(skip)]
    pub advice: String,
}

/// One line that a sheet may have.
#[derive(Debug, Clone, Serialize)]
pub struct Row {
    pub key: Word,
    pub label: Word,
    pub input: Input,
    /// What holds if the line is left blank, as a placeholder: "10", or "10 + DEX".
    pub default: Option<Word>,
    /// A value outside this is allowed, but is worth a second look.
    pub usual: Option<RangeInclusive<i32>>,
    pub side: Side,
    /// The moves that a tap on it makes, the usual one first.
    pub rolls: Vec<Rolls>,
    /// It shows beside the figure's name in a fight: a bar for a pool, or else a number.
    pub glance: bool,
    pub changeable: Changeable,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Input {
    /// A rating, or what is left and the rating: `7` or `3/7`.
    Pool,
    Number,
    /// A number that is shown with its sign.
    Bonus,
    Choice(Vec<Word>),
    /// Any number of these, joined by commas.
    Several(Vec<Word>),
    NumberOrChoice(Vec<Word>),
    /// A number, dice or a formula.
    Formula,
    Text,
    /// A pool that only play fills. It is never typed.
    Tally,
    /// `RuleSet::reading` gives it. It is never typed.
    WorkedOut,
}

/// Whose sheets a line is for.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    Both,
    Characters,
    Foes,
}

/// What an effect may add to a line. The rules must honour all that they allow here.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Changeable {
    No,
    ByNumber,
    /// A number, or dice that are rolled each time that the line is used.
    ByDice,
}

/// A move, and the field of it that is set to the line's name.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Rolls {
    pub command: Word,
    pub field: Word,
}

/// Things of which a sheet may hold any number, each under the key `PREFIX:NAME`.
#[derive(Debug, Clone, Serialize)]
pub struct List {
    /// Describes each thing's value. Its key is the prefix, and its label names one thing.
    pub item: Row,
    /// If there are any, a value is these parts joined by slashes: `+5/1d8+3`.
    pub parts: Vec<Row>,
    /// More lines about a thing, each under `KEY:NAME`.
    pub details: Vec<Row>,
    /// Names to offer. `names_in` adds those that the table has defined.
    pub names: Vec<Word>,
    /// No other name is allowed.
    pub closed: bool,
    /// Things that every figure has, whether or not its sheet lists them.
    pub common: Vec<Word>,
}

impl Side {
    pub fn covers(self, foe: bool) -> bool {
        self != if foe { Self::Characters } else { Self::Foes }
    }
}

impl Input {
    pub fn choice(choices: &[&str]) -> Self {
        Self::Choice(choices.iter().copied().map(Word::from).collect())
    }

    pub fn is_typed(&self) -> bool {
        !matches!(self, Self::Tally | Self::WorkedOut)
    }

    pub fn is_pool(&self) -> bool {
        matches!(self, Self::Pool | Self::Tally)
    }
}

impl Row {
    pub fn new(key: &str, label: impl Into<Word>, input: Input) -> Self {
        let changeable = match input {
            Input::Choice(_) | Input::Text | Input::Tally | Input::WorkedOut => Changeable::No,
            _ => Changeable::ByNumber,
        };
        Self {
            key: key.into(),
            label: label.into(),
            input,
            default: None,
            usual: None,
            side: Side::Both,
            rolls: Vec::new(),
            glance: false,
            changeable,
        }
    }

    /// Whether a sheet may have this thing by its name alone, as in `weapon:club=yes`.
    pub fn is_taken_by_name(&self) -> bool {
        self.default.as_deref() == Some(BY_NAME) && !matches!(self.input, Input::Choice(_))
    }

    pub fn or(self, default: impl ToString) -> Self {
        Self { default: Some(default.to_string().into()), ..self }
    }

    pub fn usually(self, range: RangeInclusive<i32>) -> Self {
        Self { usual: Some(range), ..self }
    }

    pub fn only(self, side: Side) -> Self {
        Self { side, ..self }
    }

    pub fn rolling(mut self, command: &str, field: &str) -> Self {
        self.rolls.push(Rolls { command: command.into(), field: field.into() });
        self
    }

    pub fn at_a_glance(self) -> Self {
        Self { glance: true, ..self }
    }

    pub fn changeable(self, changeable: Changeable) -> Self {
        Self { changeable, ..self }
    }
}

impl List {
    /// An effect cannot change a thing in it, unless the things are pools.
    pub fn of(item: Row) -> Self {
        let item = if item.input.is_pool() { item } else { item.changeable(Changeable::No) };
        Self {
            item,
            parts: Vec::new(),
            details: Vec::new(),
            names: Vec::new(),
            closed: false,
            common: Vec::new(),
        }
    }

    /// Empty for the generic rules, under which a pool's key is its bare name.
    pub fn prefix(&self) -> &str {
        &self.item.key
    }

    pub fn key(&self, name: &str) -> Word {
        if self.prefix().is_empty() {
            name.into()
        } else {
            format!("{}:{name}", self.prefix()).into()
        }
    }

    /// The name of the thing that a key stands for, if it is one of this list's.
    pub fn name_in<'k>(&self, key: &'k str) -> Option<&'k str> {
        let (prefix, name) = key.split_once(':').unwrap_or(("", key));
        (prefix == self.prefix()).then_some(name)
    }

    pub fn names_in(&self, state: &State) -> Vec<Word> {
        let defined = state.campaign.definitions.iter().filter(|own| own.what == self.prefix());
        let new = defined.map(|own| &own.name).filter(|name| !self.names.contains(name));
        self.names.iter().chain(new).cloned().collect()
    }
}

impl Group {
    pub fn new(label: impl Into<Word>, rows: impl IntoIterator<Item = Row>) -> Self {
        let rows = rows.into_iter().collect();
        Self { label: label.into(), rows, lists: Vec::new(), advice: String::new() }
    }

    pub fn advising(self, advice: String) -> Self {
        Self { advice, ..self }
    }

    pub fn listing(mut self, list: List) -> Self {
        self.lists.push(list);
        self
    }
}

impl Layout {
    /// A game's own groups, followed by the lines that every game has.
    pub fn new(mut groups: Vec<Group>) -> Self {
        groups.retain(|group| !group.rows.is_empty() || !group.lists.is_empty());
        let rows = groups.iter().flat_map(|group| &group.rows);
        let tracks = rows.filter(|row| row.glance && row.input.is_pool());
        let tracks = tracks.map(|row| row.key.clone()).collect();
        let mut layout = Self { groups, tracks, added: Vec::new() };
        let mut more = Group::new("More", []);
        if layout.rows().all(|row| row.key != ACTIONS) {
            more.rows.push(Row::new(ACTIONS, "Actions", Input::Number).or(1).usually(1..=4));
            layout.added.push(ACTIONS);
        }
        for (prefix, label, input) in
            [(COUNTER, "Counter", Input::Pool), (TEXT, "Note", Input::Text)]
        {
            if layout.lists().all(|list| list.prefix() != prefix) {
                more.lists.push(List::of(Row::new(prefix, label, input)));
                layout.added.push(prefix);
            }
        }
        layout.groups.push(more);
        layout
    }

    /// Whether the engine reads this key or prefix, and not the game.
    pub fn is_added(&self, key: &str) -> bool {
        self.added.contains(&key)
    }

    pub fn rows(&self) -> impl Iterator<Item = &Row> + Clone {
        self.groups.iter().flat_map(|group| &group.rows)
    }

    pub fn lists(&self) -> impl Iterator<Item = &List> + Clone {
        self.groups.iter().flat_map(|group| &group.lists)
    }

    /// The keys that can be typed, without those of the lists.
    pub fn keys(&self) -> impl Iterator<Item = &str> + Clone {
        self.rows().filter(|row| row.input.is_typed()).map(|row| row.key.as_str())
    }

    /// What describes a stored key: its own row, or that of its list.
    pub fn row(&self, key: &str) -> Option<&Row> {
        let (prefix, _) = key.split_once(':').unwrap_or_default();
        let mut of_lists =
            self.lists().flat_map(|list| [&list.item].into_iter().chain(&list.details));
        self.rows().find(|row| row.key == key).or_else(|| of_lists.find(|row| row.key == prefix))
    }

    pub fn is_track(&self, pool: &str) -> bool {
        self.tracks.iter().any(|track| track == pool)
    }
}
