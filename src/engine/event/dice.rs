//! Events about dice, their keys, and secrets.

use super::{Actor, Event, Origin, body, is_default};
use crate::text::Word;

body! {
    /// The dice are fixed: hex of SHA-256("rollbook/seal" || secret).
    KeySealed { index: u64, commitment: String }

    /// Words that the players chose after the seal, which change every later die under it.
    KeySalted { salt: String }

    /// The secret of the latest seal, in hex, so that anyone can check its dice.
    KeyRevealed { secret: String }

    /// The seed was lost, so this seal will never be opened.
    KeyAbandoned { index: u64 }

    /// Dice of one size, from one source. Typed dice have no `stream`, `from` or `origin`.
    Rolled {
        sides: u32,
        faces: Vec<u32>,
        /// The number of this seeded roll, counted from 0 through the whole log.
        #[serde(default, skip_serializing_if = "is_default")]
        stream: Option<u64>,
        /// The `seq` of the voided roll that these faces were carried over from.
        #[serde(default, skip_serializing_if = "is_default")]
                from: Option<u64>,
        /// The faces that were carried over had been typed in from real dice.
        #[serde(default, skip_serializing_if = "is_default")]
        was_typed: bool,
        #[serde(default, skip_serializing_if = "is_default")]
        by: Actor,
        purpose: Word,
        /// The dice were thrown in a virtual tabletop, and imported.
        #[serde(default, skip_serializing_if = "is_default")]
        origin: Option<Box<Origin>>,
    }

    /// The result of a dice expression.
    Totalled {
        expression: String,
        /// The expression with each die's face written in. Faces in brackets do not count.
        working: String,
        total: i64,
        #[serde(default, skip_serializing_if = "is_default")]
        by: Actor,
        #[serde(default, rename = "for", skip_serializing_if = "is_default")]
        reason: Option<String>,
    }

    /// A secret roll or note: hex of SHA-256(nonce || payload).
    Concealed { digest: String }

    /// A concealed action laid open. The payload is JSON, and the nonce is the key of its dice.
    Revealed { action: u64, nonce: String, payload: String }
}

impl Rolled {
    /// Typed in, here or where it was carried over from.
    pub fn is_real(&self) -> bool {
        self.is_typed() || self.was_typed
    }

    pub fn is_typed(&self) -> bool {
        self.stream.is_none() && self.from.is_none() && self.origin.is_none()
    }
}

/// The faces that came from real dice, in order.
pub fn typed_faces(events: &[Event]) -> impl Iterator<Item = u32> {
    events
        .iter()
        .flat_map(|event| match event {
            Event::Rolled(rolled) if rolled.is_typed() => rolled.faces.as_slice(),
            _ => &[],
        })
        .copied()
}
