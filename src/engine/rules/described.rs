//! A command as plain data. The parser, help, Tab, forms and the reference are all made from it.

use super::invocation::Invocation;
use crate::engine::event::FigureId;
use crate::engine::state::State;
use crate::error::Result;
use crate::text::capitalised;
use serde_json::{Map, Value};

#[derive(Clone, Default)]
pub struct Described {
    /// One word or two, such as "attack" or "night start".
    pub name: &'static str,
    /// A single letter is shown in the help. Anything longer is only another spelling.
    pub alias: Option<&'static str>,
    /// For a button, where the name will not do.
    pub label: &'static str,
    /// A summary, and perhaps more after a blank line.
    pub help: &'static str,
    /// The summary of all the commands that begin with the same word. The first of them has it.
    pub family: &'static str,
    /// Its heading in the help. A game's own move has none.
    pub group: &'static str,
    pub example: &'static str,
    pub arguments: Vec<Argument>,
    /// It takes real dice, and has odds.
    pub rolls: bool,
    /// The GM may give it against the rules, with a reason.
    pub overridable: bool,
    pub players: bool,
    /// A player has it for their own character, if the GM lets players change their sheets.
    pub owners: bool,
    /// It gets no form, because a screen already does its job.
    pub typed_only: bool,
    /// It works on the files or the terminal of the computer that holds the log.
    pub local: bool,
    /// No player reads what it is given between the marks of a secret passage.
    pub keeps_secrets: bool,
    /// A screen shows it ahead of the rest.
    pub first: bool,
    pub when: When,
    pub work: Work,
}

/// When a screen offers a command. The rules may still allow it at other times.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum When {
    #[default]
    Always,
    Fight,
    NoFight,
    Night,
    NoNight,
    /// The bowl has a token in it.
    Tokens,
    /// The night is being typed up from notes.
    FromNotes,
}

impl When {
    pub fn holds(self, state: &State) -> bool {
        match self {
            Self::Always => true,
            Self::Fight => state.fight.is_some(),
            Self::NoFight => state.fight.is_none(),
            Self::Night => state.night.is_some(),
            Self::NoNight => state.night.is_none(),
            Self::Tokens => state.tokens > 0,
            Self::FromNotes => state.is_from_notes(),
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Work {
    /// It may write, and so waits for any other writer.
    #[default]
    Writes,
    Reads,
    /// It only reads, and on a long log may take seconds.
    ReadsSlowly,
}

#[derive(Clone, Copy, Default)]
pub struct Argument {
    /// Also its field in the declared command.
    pub id: &'static str,
    /// Its placeholder in the help.
    pub value_name: &'static str,
    pub takes: Takes,
    /// For a form, where the name will not do.
    pub label: &'static str,
    pub help: &'static str,
    /// With none, it is known by its place.
    pub long: Option<&'static str>,
    pub short: Option<char>,
    pub alias: Option<&'static str>,
    pub default: Option<&'static str>,
    pub required: bool,
    pub many: bool,
    /// It is one text, which may be typed as several words without quotes.
    pub joined: bool,
    pub needs: Option<&'static str>,
    pub excludes: Option<&'static str>,
    /// The field that names the figure whose things it chooses from, if that is not `name`.
    pub owner: Option<&'static str>,
    pub gm_only: bool,
    /// As `Described::owners`, for one that is otherwise the GM's.
    pub owners: bool,
    /// A form shows it ahead of the rest.
    pub first: bool,
    /// It makes sense only at a terminal or to a program, so no form has it.
    pub typed_only: bool,
    /// When a form has it.
    pub when: When,
    /// It is accepted, but left out of the help and the forms.
    pub hidden: bool,
}

/// What a field could be, given the table and the other fields so far.
pub type Offers = fn(&State, &Invocation) -> Vec<String>;

#[derive(Clone, Copy, Default)]
pub enum Takes {
    /// A switch.
    #[default]
    Nothing,
    /// The figure who acts. Left out of a move, it is whoever's turn it is.
    Actor,
    /// Any character or foe.
    Figure,
    /// A figure, and usually one of those whom the actor is fighting.
    Foe,
    /// A figure, and usually one on the actor's own side.
    Ally,
    Player,
    /// A player, a character or the GM.
    Person,
    /// The `Person` in whose name something is done. For a player, that is themselves.
    Signer,
    Number,
    /// A number that is not negative.
    Amount,
    /// A whole number from 0 up, which the command itself bounds.
    Count,
    /// An action's number.
    Action,
    /// An action's number, or one roll of an import, such as 12.3.
    ActionOrRoll,
    /// A length of time, read as minutes.
    Duration,
    Date,
    /// The date of a night that the log knows.
    Night,
    /// A night's date, a character, a title or the front page.
    Page,
    /// A name, which may be of a foe in the bestiary.
    Prepared,
    /// Dice notation.
    Dice,
    /// The faces of real dice.
    Faces,
    Text,
    /// A text that may run to several lines.
    LongText,
    /// KEY=VALUE.
    Pair,
    /// KEY=VALUE, with the usual keys and a label for each.
    Parts(&'static [(&'static str, &'static str)]),
    /// KEY=VALUE, for the sheet of the figure that is named, or else of a new character.
    Sheet,
    FoeSheet,
    /// KEY=CHANGE, for the lines of a sheet that an effect can change.
    Changes,
    /// +N, -N or =N.
    Change,
    File,
    /// Another command.
    Inner,
    OneOf(&'static [&'static str]),
    /// A value that this reads, with the usual ones to offer.
    Read(fn(&str) -> Result<Value>, &'static [&'static str]),
    /// A thing of this kind, which `RuleSet::find` looks up and `RuleSet::offer` lists.
    Named(&'static str),
    /// One of those offered, which the command itself looks up.
    Choice(Offers),
    /// Any text, with some to offer.
    Suggested(Offers),
}

impl Takes {
    pub fn is_sheet(self) -> bool {
        matches!(self, Self::Sheet | Self::FoeSheet)
    }

    pub fn is_figure(self) -> bool {
        matches!(self, Self::Actor | Self::Figure | Self::Foe | Self::Ally)
    }
}

/// A move's fields, as far as they have been resolved. Its figures come first.
pub type Fields = Map<String, Value>;

pub fn figure_in(fields: &Fields, id: &str) -> FigureId {
    FigureId(fields.get(id).and_then(Value::as_u64).map_or(0, |id| id as u32))
}

fn label_or_name(label: &str, name: &str) -> String {
    if label.is_empty() { capitalised(&name.replace(['-', '_'], " ")) } else { label.into() }
}

impl Described {
    /// A command of the GM's.
    pub fn gm(name: &'static str, example: &'static str, help: &'static str) -> Self {
        Self { name, example, help, ..Self::default() }
    }

    /// A move that a figure makes, and its player may give.
    pub fn played(name: &'static str, example: &'static str, help: &'static str) -> Self {
        Self::gm(name, example, help).players().taking([word("name", "NAME", Takes::Actor)])
    }

    pub fn taking(mut self, arguments: impl IntoIterator<Item = Argument>) -> Self {
        self.arguments.extend(arguments);
        self
    }

    pub fn alias(self, alias: &'static str) -> Self {
        Self { alias: Some(alias), ..self }
    }

    pub fn label(self, label: &'static str) -> Self {
        Self { label, ..self }
    }

    pub fn family(self, family: &'static str) -> Self {
        Self { family, ..self }
    }

    pub fn keeping_secrets(self) -> Self {
        Self { keeps_secrets: true, ..self }
    }

    pub fn rolling(self) -> Self {
        Self { rolls: true, ..self }
    }

    /// It takes real dice, though it seldom rolls and has no odds.
    pub fn taking_dice(self) -> Self {
        let help = "Faces from real dice, as 4,6,2; Rollbook rolls any that is given as _";
        self.taking([flag("dice", "-d --dice FACES", Takes::Faces, help).label("Real dice")])
    }

    pub fn overridable(self) -> Self {
        Self { overridable: true, ..self }
    }

    pub fn players(self) -> Self {
        Self { players: true, ..self }
    }

    pub fn owners(self) -> Self {
        Self { owners: true, ..self }
    }

    pub fn typed_only(self) -> Self {
        Self { typed_only: true, ..self }
    }

    pub fn local(self) -> Self {
        Self { local: true, ..self }
    }

    pub fn first(self) -> Self {
        Self { first: true, ..self }
    }

    pub fn when(self, when: When) -> Self {
        Self { when, ..self }
    }

    pub fn reads(self) -> Self {
        Self { work: Work::Reads, ..self }
    }

    pub fn reads_slowly(self) -> Self {
        Self { work: Work::ReadsSlowly, ..self }
    }

    pub fn title(&self) -> String {
        label_or_name(self.label, self.name)
    }

    /// The help, with each paragraph on one line. The first is the summary.
    pub fn paragraphs(&self) -> impl Iterator<Item = String> {
        let unwrapped = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        self.help.split("\n\n").map(unwrapped)
    }

    pub fn summary(&self) -> String {
        self.paragraphs().next().unwrap_or_default()
    }

    /// The first word of its name.
    pub fn word(&self) -> &'static str {
        self.name.split(' ').next().unwrap_or_default()
    }

    /// Whether it is the game's own, and not one that every campaign has.
    pub fn is_move(&self) -> bool {
        self.group.is_empty()
    }

    pub fn has_actor(&self) -> bool {
        self.arguments.first().is_some_and(|first| matches!(first.takes, Takes::Actor))
    }

    pub fn argument(&self, id: &str) -> Option<&Argument> {
        self.arguments.iter().find(|argument| argument.id == id)
    }

    /// The arguments that are known by their place.
    pub fn places(&self) -> impl Iterator<Item = &Argument> + Clone {
        self.arguments.iter().filter(|argument| argument.long.is_none())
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
    /// What a form or a program calls it. A flag's field has the flag's name.
    pub fn name(&self) -> &'static str {
        self.long.unwrap_or(self.id)
    }

    pub fn title(&self) -> String {
        match self.takes {
            Takes::Actor | Takes::Figure if self.label.is_empty() && self.id == "name" => {
                "Who".into()
            }
            _ => label_or_name(self.label, self.name()),
        }
    }

    pub fn label(self, label: &'static str) -> Self {
        Self { label, ..self }
    }

    pub fn or(self, default: &'static str) -> Self {
        Self { default: Some(default), required: false, ..self }
    }

    pub fn alias(self, alias: &'static str) -> Self {
        Self { alias: Some(alias), ..self }
    }

    pub fn required(self, required: bool) -> Self {
        Self { required, ..self }
    }

    pub fn optional(self) -> Self {
        self.required(false)
    }

    pub fn many(self) -> Self {
        Self { many: true, required: false, ..self }
    }

    pub fn one_or_more(self) -> Self {
        self.many().required(true)
    }

    pub fn joined(self) -> Self {
        Self { joined: true, ..self }
    }

    pub fn needs(self, id: &'static str) -> Self {
        Self { needs: Some(id), ..self }
    }

    pub fn excludes(self, id: &'static str) -> Self {
        Self { excludes: Some(id), ..self }
    }

    pub fn of(self, owner: &'static str) -> Self {
        Self { owner: Some(owner), ..self }
    }

    pub fn owners_only(self) -> Self {
        Self { owners: true, ..self.gm_only() }
    }

    pub fn gm_only(self) -> Self {
        Self { gm_only: true, ..self }
    }

    pub fn first(self) -> Self {
        Self { first: true, ..self }
    }

    pub fn typed_only(self) -> Self {
        Self { typed_only: true, ..self }
    }
}

pub fn reason() -> Argument {
    flag("reason", "-f --for TEXT", Takes::Text, "What it is for")
}

pub fn why(help: &'static str) -> Argument {
    flag("why", "-y --why TEXT", Takes::Text, help).required(true)
}
