//! Events about the campaign and about the record itself.

use super::{Actor, Entry, body, is_default};
use crate::text::Word;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

pub const DECLARED: &str = "declared";

/// Opens every action: the command, with each outside input resolved.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Declared {
    /// An object with one key, the command's name. Only the rules read it.
    pub command: Box<RawValue>,
    /// The revision of the rules code that decided this action.
    pub revision: u32,
    /// The faces that were typed in from real dice, in the order that they were used.
    #[serde(default, skip_serializing_if = "is_default")]
    pub dice: Vec<u32>,
    /// The GM's reason for going past turn order, range or a condition.
    #[serde(default, skip_serializing_if = "is_default")]
    pub anyway: Option<String>,
    /// The voided action that an `amend` logs again as this one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub redoes: Option<u64>,
}

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[strum(serialize_all = "snake_case")]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Stands,
    Overturned,
}

body! {
    /// The first fact in every log.
    CampaignStarted {
        title: String,
        rules: Word,
        #[serde(default, skip_serializing_if = "is_default")]
        gm: Option<String>,
    }

    /// A field of the front page was set, or cleared if there is no value.
    AboutSet {
        key: Word,
        #[serde(default, skip_serializing_if = "is_default")]
        value: Option<String>,
    }

    /// A rule option has a new value from this action on.
    RuleChanged {
        option: Word,
        value: Word,
        was: Word,
        #[serde(default, skip_serializing_if = "is_default")]
        why: Option<String>,
    }

    /// A rule in prose. It replaces any earlier one of the same title.
    HouseRuleWritten { title: String, text: String }

    /// The table defined something of its own for the rules to use, such as a weapon.
    Defined { what: Word, name: Word, entries: Vec<Entry> }

    /// From here on the game is this TOML text.
    GameDefined {
        name: Word,
        text: String,
        /// The parts that differ from the text before, such as "moves.attack".
        #[serde(default, skip_serializing_if = "is_default")]
        changed: Vec<Word>,
        #[serde(default, skip_serializing_if = "is_default")]
        why: Option<String>,
    }

    /// These actions no longer stand.
    Undone {
        actions: Vec<u64>,
        /// One action that changed no state was picked out, and later ones stand.
        #[serde(default, skip_serializing_if = "is_default")]
        only: bool,
        /// The actions are logged again straight after this one, the first of them corrected.
        #[serde(default, skip_serializing_if = "is_default")]
        amending: bool,
        #[serde(default, skip_serializing_if = "is_default")]
        why: Option<String>,
    }

    /// The GM went past a refusal.
    Overridden { refusal: String, why: String }

    /// Someone challenged an action.
    Disputed {
        action: u64,
        /// Which of an import's rolls.
        #[serde(default, skip_serializing_if = "is_default")]
        roll: Option<u32>,
        by: Actor,
        text: String,
    }

    /// Someone added to the discussion of a disputed action.
    Commented { action: u64, by: Actor, text: String }

    /// The GM's word on an action. It changes no figure by itself.
    Ruled { action: u64, verdict: Verdict, text: String }
}

impl GameDefined {
    /// "the game's file changes in moves.attack".
    pub fn change(&self) -> String {
        match &self.changed[..] {
            [] => format!("the game's file is now {}", self.name),
            parts if parts.len() > 8 => {
                format!("the game's file is now {}, changed in {} parts", self.name, parts.len())
            }
            parts => format!("the game's file changes in {}", crate::text::and_list(parts)),
        }
    }
}
