//! Rule sets. Each game is one folder behind `RuleSet`, and is named in `games!` alone.

mod common_lines;
pub mod described;
mod draft;
pub mod dragonquest;
pub mod effects;
pub mod file;
mod generic;
pub mod initiative;
pub mod invocation;
pub mod layout;
pub mod options;
pub mod reaction;
pub mod resolve;
pub mod rolled_lines;
mod rule_set;
pub mod serpentine;
pub mod sheet;
pub mod sheet_dice;
mod time;
pub mod turns;
pub mod wording;

pub use draft::{Circumstances, Draft};
pub use rule_set::{Owed, RuleSet};

use crate::engine::event::FigureId;
use crate::engine::state::State;
use crate::error::{Error, Result, refuse};

/// Raised whenever a release would decide some action otherwise than the one before it did.
pub const REVISION: u32 = 3;

/// Each game's module has a `Move`, and `decide` and `played_by` for it.
macro_rules! games {
    ($($variant:ident: $game:ident $(, $rules:ident)?;)*) => {
        pub const ALL: [&dyn RuleSet; 3] = [&generic::Generic, $($(&$game::$rules,)?)*];

        /// A command that belongs to one game.
        #[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum Move { $($variant($game::Move),)* }

        impl Move {
            /// The figure whose player may make this move. With none, it is the GM's alone.
            pub fn played_by(&self, state: &State) -> Option<FigureId> {
                match self { $(Self::$variant(play) => $game::played_by(play, state),)* }
            }

            pub fn decide(&self, draft: &mut Draft<'_>) -> Result<()> {
                match (self, draft.rules.tag()) {
                    $((Self::$variant(play), stringify!($game)) => $game::decide(draft, play),)*
                    _ => refuse!("that command belongs to another game"; "choose one of this game's moves"),
                }
            }
        }
    };
}

games! {
    Serpentine: serpentine, Serpentine;
    Dragonquest: dragonquest, DragonQuest;
    File: file;
}

/// A built-in game.
pub fn named(name: &str) -> Result<&'static dyn RuleSet> {
    let rules = ALL.into_iter().find(|rules| rules.name() == name);
    rules.ok_or_else(|| Error::newer(format_args!("it is played under the rules \"{name}\"")))
}

/// The title of a game that Rollbook knows, built in or as a file.
pub fn title_of(name: &str) -> String {
    let of_a_file =
        || Some(file::shipped(name)?.parse::<toml::Table>().ok()?.get("title")?.as_str()?.into());
    named(name).ok().map(|rules| rules.title().into()).or_else(of_a_file).unwrap_or(name.into())
}

/// The rules of a campaign. Loading a log has already refused any that are unknown.
pub fn of(state: &State) -> &'static dyn RuleSet {
    let rules = match &state.campaign.game {
        Some(definition) => definition.rules(),
        None => named(&state.campaign.rules).ok(),
    };
    rules.unwrap_or(ALL[0])
}

/// Whether two are one game, in one version.
pub fn same(one: &dyn RuleSet, other: &dyn RuleSet) -> bool {
    std::ptr::addr_eq(one, other) && one.name() == other.name()
}

/// A game with no tokens of its own shows the bowl only while the GM has put some in it.
pub fn shows_tokens(state: &State) -> bool {
    state.tokens != 0 || of(state).has_tokens()
}
