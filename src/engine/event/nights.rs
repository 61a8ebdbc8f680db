//! Events about nights and who came. A night's key is its starting date.

use super::{PlayerId, body, is_default};
use crate::text::dates::Date;
use serde::{Deserialize, Serialize};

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
pub enum Mark {
    Present,
    Late,
    Away,
    Unknown,
}

impl Mark {
    pub const ALL: [Self; 4] = [Self::Present, Self::Late, Self::Away, Self::Unknown];

    pub fn attended(self) -> bool {
        matches!(self, Self::Present | Self::Late)
    }

    pub fn word(self) -> &'static str {
        self.into()
    }
}

/// Whether a player means to come.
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
pub enum Answer {
    Yes,
    No,
    Maybe,
}

body! {
    /// A player's word on a coming night. It is no attendance mark. The latest one stands.
    NightAnswered { date: Date, player: PlayerId, answer: Answer }

    /// A night is expected, or expected again after being cancelled.
    NightPlanned { date: Date }

    /// A night was opened for play, or reopened.
    NightStarted {
        date: Date,
        /// It was played on paper and is being typed up.
        #[serde(default, skip_serializing_if = "is_default")]
        from_notes: bool,
    }

    /// The open night was closed.
    NightEnded { date: Date }

    /// A night is known to have been played, though nothing was logged at the time.
    NightRecorded {
        date: Date,
        /// The record says that everyone came, and how many, but not who they were.
        #[serde(default, skip_serializing_if = "is_default")]
        all_present: Option<u32>,
    }

    /// A night was called off, and counts for nothing.
    NightCancelled {
        date: Date,
        #[serde(default, skip_serializing_if = "is_default")]
        why: Option<String>,
    }

    /// A night's summary was written, in place of any earlier one.
    NightSummarised { date: Date, text: String }

    /// A player's mark for a night. The latest one stands.
    AttendanceMarked {
        date: Date,
        player: PlayerId,
        mark: Mark,
        #[serde(default, skip_serializing_if = "is_default")]
        note: Option<String>,
    }
}
