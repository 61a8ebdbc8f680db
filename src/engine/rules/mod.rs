//! Rule sets. Each game is one folder behind `RuleSet`, and is named in this file alone.

mod draft;
pub mod dragonquest;
mod generic;
pub mod options;
pub mod serpentine;
pub mod sheet;
pub mod turns;

pub use draft::{Circumstances, Draft};

use crate::engine::event::{FigureId, Resolved};
use crate::engine::state::{Figure, State};
use crate::error::{Error, Result};
use crate::text::{Word, capitalised};
use options::{RuleOption, Topic};
use sheet::{Field, Line};

/// Raised whenever a release would decide some action otherwise than the one before it did.
pub const REVISION: u32 = 2;

pub const ALL: [&dyn RuleSet; 3] =
    [&generic::Generic, &serpentine::Serpentine, &dragonquest::DragonQuest];

/// A command that belongs to one game.
#[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Move {
    Serpentine(serpentine::Move),
    Dragonquest(dragonquest::Move),
}

impl Move {
    /// The figure whose player may make this move. With none, it is the GM's alone.
    pub fn played_by(&self, state: &State) -> Option<FigureId> {
        match self {
            Self::Serpentine(play) => serpentine::played_by(play, state),
            Self::Dragonquest(play) => dragonquest::played_by(play),
        }
    }

    pub fn decide(&self, draft: &mut Draft<'_>) -> Result<()> {
        match (self, draft.rules.name()) {
            (Self::Serpentine(play), serpentine::NAME) => serpentine::decide(draft, play),
            (Self::Dragonquest(play), dragonquest::NAME) => dragonquest::decide(draft, play),
            _ => {
                Err(Error::new("that command belongs to another game")
                    .hint("see `rollbook --help`"))
            }
        }
    }
}

/// A roll that a figure must make before its next turn.
pub struct Owed {
    pub figure: FigureId,
    /// Says so, and how.
    pub reminder: String,
    pub roll: Move,
}

pub fn named(name: &str) -> Result<&'static dyn RuleSet> {
    let rules = ALL.into_iter().find(|rules| rules.name() == name);
    rules.ok_or_else(|| Error::newer(format_args!("it is played under the rules \"{name}\"")))
}

/// The rules of a campaign. Loading a log has already refused any that are unknown.
pub fn of(state: &State) -> &'static dyn RuleSet {
    named(&state.campaign.rules).unwrap_or(ALL[0])
}

/// What a game adds to dice, pools and pages. The defaults are the generic rules.
pub trait RuleSet: Sync {
    /// As `init --rules` takes it.
    fn name(&self) -> &'static str;

    fn title(&self) -> &'static str;

    fn options(&self) -> &'static [RuleOption] {
        &[]
    }

    /// The rules in force, for the Talk page.
    fn topics(&self, _state: &State) -> Vec<Topic> {
        Vec::new()
    }

    // Commands.

    /// Adds the game's own commands to a parser.
    fn commands(&self, parser: clap::Command) -> clap::Command {
        parser
    }

    /// Those of its commands that can roll dice.
    fn rolling_commands(&self) -> &'static [&'static str] {
        &[]
    }

    /// Turns one of those commands, as parsed, into a move with its names resolved.
    fn resolve(&self, _parsed: &clap::ArgMatches, _state: &State) -> Result<Move> {
        Err(Error::new("these rules have no commands of their own").hint("see `rollbook --help`"))
    }

    /// What Tab offers for an argument such as WEAPON, beyond names and pools.
    fn suggestions(&self, _value_name: &str, _state: &State) -> Vec<String> {
        Vec::new()
    }

    // Sheets.

    /// What a sheet key means, or why it means nothing.
    fn field(&self, key: &str, foe: bool, state: &State) -> Result<Field>;

    /// The pool that a stored sheet key rates, if any.
    fn pool_of<'a>(&self, key: &'a str) -> Option<&'a str> {
        Some(key)
    }

    /// Fills the gaps in a new sheet, and says so where a reader might not expect it.
    fn complete_sheet(&self, _lines: &mut Vec<Line>, _foe: bool) -> Option<String> {
        None
    }

    fn after_sheet(
        &self,
        _draft: &mut Draft<'_>,
        _figure: FigureId,
        _lines: &[Line],
    ) -> Result<()> {
        Ok(())
    }

    /// Reads a sheet as people paste it from the game's books and forums.
    fn read_stat_blocks(&self, _text: &str) -> Option<sheet::Read> {
        None
    }

    // Pools and conditions.

    /// The pools that measure how hurt a figure is. Empty means all of them.
    fn tracks(&self) -> &'static [&'static str] {
        &[]
    }

    fn may_go_negative(&self, _pool: &str) -> bool {
        true
    }

    /// What a token puts into a pool.
    fn refill(&self, _state: &State, figure: &Figure, pool: &str) -> Result<i64> {
        Ok(figure.full(pool) - figure.now(pool))
    }

    /// The conditions that the rules know.
    fn conditions(&self) -> &'static [&'static str] {
        &[]
    }

    /// The conditions that stop a figure acting.
    fn down(&self) -> &'static [&'static str] {
        &["dead", "defeated"]
    }

    /// The conditions that take a foe off the table at the next scene.
    fn beaten(&self) -> &'static [&'static str] {
        self.down()
    }

    /// Adds or removes a condition by hand, with its full effect.
    fn set_condition(
        &self,
        draft: &mut Draft<'_>,
        figure: FigureId,
        name: &str,
        on: bool,
    ) -> Result<()> {
        draft.set_condition(figure, name, on)
    }

    /// A condition that a figure's pools call for and it lacks, or the reverse.
    fn mismatch(&self, _state: &State, _figure: &Figure) -> Option<(&'static str, bool)> {
        None
    }

    // Turns.

    /// "round", or the game's word for it.
    fn round(&self) -> &'static str {
        "round"
    }

    fn take_turn(&self, draft: &mut Draft<'_>, figure: FigureId) -> Result<()>;

    /// Clears what lasts only as long as a figure is in a fight.
    fn leave_fight(&self, _draft: &mut Draft<'_>, _figure: FigureId) -> Result<()> {
        Ok(())
    }

    fn end_adventure(&self, _draft: &mut Draft<'_>) -> Result<()> {
        Ok(())
    }

    // Words.

    /// A pool, ability or sheet key as the table writes it.
    fn label(&self, key: &str) -> String {
        capitalised(&key.replace('-', " "))
    }

    /// What a figure did, after its name. `{target}` and `{with}` are filled in.
    fn phrase(&self, _resolved: &Resolved) -> Option<&'static str> {
        None
    }

    /// What the rules remember about a figure, for `status`.
    fn remarks(&self, _state: &State, _figure: &Figure) -> Vec<String> {
        Vec::new()
    }

    /// What must be rolled before play goes on.
    fn owed(&self, _state: &State) -> Vec<Owed> {
        Vec::new()
    }

    /// What happens when everyone has acted.
    fn round_over(&self, _state: &State) -> Option<String> {
        None
    }
}

/// One of a game's commands, from what the parser matched.
fn parsed<T: clap::FromArgMatches>(matches: &clap::ArgMatches) -> Result<T> {
    T::from_arg_matches(matches).map_err(|cause| Error::new(cause.to_string()))
}

/// The pool of a figure that `typed` names.
pub fn find_pool(state: &State, figure: FigureId, typed: &str) -> Result<Word> {
    let figure = state.figure(figure)?;
    let pools = figure.pools.iter().map(|pool| pool.name.as_str());
    let what = format!("pool on {}'s sheet", figure.name);
    crate::text::names::choose(&what, typed, pools).map(Word::from).map_err(|error| {
        match error.remedy() {
            Some(_) => error,
            None => error.hint("add one with `rollbook character set NAME POOL=N`"),
        }
    })
}
