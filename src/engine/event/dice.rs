//! Events about dice, their keys, and secrets.

use super::{Actor, Event, Origin, PlayerId, body, is_default};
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

    /// The log has a new seed. The open seal's secret follows, so its rolls stay checkable.
    Rekeyed {
        /// The log came from a backup, and a lost copy may have revealed the old seed's later secrets.
        #[serde(default, skip_serializing_if = "is_default")]
        restored: bool,
    }

    /// The action came through the live table. With both fields, its seeded rolls are stirred.
    Sent {
        /// With none, the GM.
        #[serde(default, skip_serializing_if = "is_default")]
        player: Option<PlayerId>,
        /// 16 bytes that the sender's browser chose, in hex.
        #[serde(default, skip_serializing_if = "is_default")]
        nonce: Option<String>,
    }

    /// Dice of one size, from one source. Typed dice have no `stream`, `draw`, `from` or `origin`.
    Rolled {
        sides: u32,
        faces: Vec<u32>,
        /// The number of this seeded roll, counted from 0 through the whole log.
        #[serde(default, skip_serializing_if = "is_default")]
        stream: Option<u64>,
        /// The number of this stirred roll, counted from 0 within its action.
        #[serde(default, skip_serializing_if = "is_default")]
        draw: Option<u64>,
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
        /// The number to reach, or to stay within.
        #[serde(default, skip_serializing_if = "is_default")]
        vs: Option<i32>,
        /// With `vs`: "success" or "failure".
        #[serde(default, skip_serializing_if = "is_default")]
        result: Option<Word>,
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
        self.stream.or(self.draw).or(self.from).is_none() && self.origin.is_none()
    }
}

pub type Nonce = [u8; 16];

impl Sent {
    pub fn nonce(&self) -> Option<Nonce> {
        let mut bytes = Nonce::default();
        hex::decode_to_slice(self.nonce.as_ref()?, &mut bytes).ok().map(|()| bytes)
    }

    /// Only a player's nonce stirs: whoever holds the seed could search for a lucky one.
    pub fn stir(&self) -> Option<Nonce> {
        self.player.and(self.nonce())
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
