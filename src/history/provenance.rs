//! Where one roll's faces came from, and how to check them.

use super::{Past, Step};
use crate::engine::dice::key::{Key, Secret, from_hex};
use crate::engine::event::{Event, Nonce, Rolled, Sent};
use crate::error::Result;

/// A seeded roll's number: in the log's streams, or among the draws of a stirred action.
#[derive(Clone, Copy)]
pub struct Number {
    pub stream: u64,
    pub stir: Option<Nonce>,
}

impl std::fmt::Display for Number {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} roll {}", if self.stir.is_some() { "Stirred" } else { "Seeded" }, self.stream)
    }
}

pub enum Source {
    Typed,
    Carried {
        action: u64,
    },
    Sealed {
        number: Number,
    },
    Abandoned {
        number: Number,
    },
    /// `sound` is whether the key fits its seal and gives these faces.
    Revealed {
        number: Number,
        action: u64,
        secret: Secret,
        salt: String,
        key: Key,
        sound: bool,
    },
}

pub fn source(past: &Past<'_>, step: &Step, seq: u64, rolled: &Rolled) -> Result<Source> {
    let number = match (rolled.stream.or(rolled.draw), rolled.from) {
        (Some(stream), _) => {
            Number { stream, stir: rolled.draw.and(step.action.sent()).and_then(Sent::stir) }
        }
        (None, Some(from)) => {
            return Ok(Source::Carried { action: past.log.row(from)?.map_or(0, |row| row.action) });
        }
        (None, None) => return Ok(Source::Typed),
    };
    let next = |kind| past.of_kind_in(kind, seq..=past.tip.seq).next().transpose();
    let closing = [next("key_revealed")?, next("key_abandoned")?]
        .into_iter()
        .flatten()
        .min_by_key(|(row, _)| row.seq);
    let (action, revealed) = match closing {
        None => return Ok(Source::Sealed { number }),
        Some((row, Event::KeyRevealed(revealed))) => (row.action, revealed),
        Some(_) => return Ok(Source::Abandoned { number }),
    };
    let secret = Secret(from_hex(&revealed.secret).unwrap_or_default());
    let salt = step.before.counters.salt.as_deref().unwrap_or_default().to_owned();
    let key = number.stir.iter().fold(secret.key(&salt), |key, nonce| key.stirred(nonce));
    let seal = past
        .log
        .last_of_kind("key_sealed", seq)?
        .map(|row| super::reader::parse_row(&row))
        .transpose()?;
    let sound = matches!(seal, Some(Event::KeySealed(seal)) if seal.commitment == secret.commitment())
        && key
            .faces(number.stream, rolled.sides)
            .take(rolled.faces.len())
            .eq(rolled.faces.iter().copied());
    Ok(Source::Revealed { number, action, secret, salt, key, sound })
}

/// Shell lines that print the words from which a roll's faces come.
pub fn recipe(key: &Key, stream: u64, dice: usize) -> [String; 3] {
    [
        format!("head -c{} /dev/zero | openssl enc -chacha20 \\", 4 * dice),
        format!("  -K {} \\", hex::encode(key.0)),
        format!("  -iv 0000000000000000{} | od -An -tu4", hex::encode(stream.to_le_bytes())),
    ]
}
