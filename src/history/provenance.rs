//! Where one roll's faces came from, and how to check them.

use super::{Past, Step};
use crate::engine::dice::key::{Key, Secret, from_hex};
use crate::engine::event::{Event, Rolled};
use crate::error::Result;

pub enum Source {
    Typed,
    Carried {
        action: u64,
    },
    Sealed {
        stream: u64,
    },
    Abandoned {
        stream: u64,
    },
    /// `sound` is whether the key fits its seal and gives these faces.
    Revealed {
        stream: u64,
        action: u64,
        secret: Secret,
        salt: String,
        key: Key,
        sound: bool,
    },
}

pub fn source(past: &Past<'_>, step: &Step, seq: u64, rolled: &Rolled) -> Result<Source> {
    let stream = match (rolled.stream, rolled.from) {
        (Some(stream), _) => stream,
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
        None => return Ok(Source::Sealed { stream }),
        Some((row, Event::KeyRevealed(revealed))) => (row.action, revealed),
        Some(_) => return Ok(Source::Abandoned { stream }),
    };
    let secret = Secret(from_hex(&revealed.secret).unwrap_or_default());
    let salt = step.before.counters.salt.as_deref().unwrap_or_default().to_owned();
    let key = secret.key(&salt);
    let seal = past
        .log
        .last_of_kind("key_sealed", seq)?
        .map(|row| super::reader::parse_row(&row))
        .transpose()?;
    let sound = matches!(seal, Some(Event::KeySealed(seal)) if seal.commitment == secret.commitment())
        && key
            .faces(stream, rolled.sides)
            .take(rolled.faces.len())
            .eq(rolled.faces.iter().copied());
    Ok(Source::Revealed { stream, action, secret, salt, key, sound })
}

/// Shell lines that print the words from which a roll's faces come.
pub fn recipe(key: &Key, stream: u64, dice: usize) -> [String; 3] {
    [
        format!("head -c{} /dev/zero | openssl enc -chacha20 \\", 4 * dice),
        format!("  -K {} \\", hex::encode(key.0)),
        format!("  -iv 0000000000000000{} | od -An -tu4", hex::encode(stream.to_le_bytes())),
    ]
}
