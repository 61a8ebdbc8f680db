//! Events about what was imported from the chat of a virtual tabletop.

use super::{PlayerId, body, is_default};
use crate::text::{Word, dates::Date};

body! {
    /// A chat log was imported. Its nights and its dice follow.
    ChatImported {
        /// "Foundry" or "Roll20".
        tabletop: Word,
        /// Who the accounts were taken to be, where no earlier import says the same.
        accounts: Vec<Account>,
        /// How many rolls follow. Each is one `rolled` event for every size of die in it.
        rolls: u32,
    }

    /// Who uses an account: a player, the GM, or with neither nobody at this table.
    Account {
        /// Hex of the first 8 bytes of the SHA-256 of its id.
        digest: Word,
        #[serde(default, skip_serializing_if = "is_default")]
        player: Option<PlayerId>,
        #[serde(default, skip_serializing_if = "is_default")]
        gm: bool,
    }

    /// Where imported dice came from, and the roll that they are part of.
    #[derive(Default)]
    Origin {
        tabletop: Word,
        /// The id of its message there.
        message: Word,
        /// The roll's number within its import, from 1.
        roll: u32,
        /// When it was rolled, in the time zone of whoever imported it.
        at: String,
        /// Missing where one account rolled alone.
        #[serde(default, skip_serializing_if = "is_default")]
        night: Option<Date>,
        /// The name that was shown, which is often a character's.
        #[serde(default, skip_serializing_if = "is_default")]
        speaker: Option<Word>,
        /// What to call a roller who is neither a player nor the GM.
        #[serde(default, skip_serializing_if = "is_default")]
        guest: Option<Word>,
        formula: Word,
        #[serde(default, skip_serializing_if = "is_default")]
        total: Option<serde_json::Number>,
        /// The places in `faces` or `values`, from 0, of dice that were dropped or rerolled.
        #[serde(default, skip_serializing_if = "is_default")]
        dropped: Vec<u32>,
        /// Results that are no face of one die, such as compounded ones. `faces` is then empty, and
        /// `sides` is 0 if it is not known.
        #[serde(default, skip_serializing_if = "is_default")]
        values: Vec<i64>,
        /// Faces 1, 2 and 3 read -1, 0 and +1.
        #[serde(default, skip_serializing_if = "is_default")]
        fudge: bool,
    }
}
