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
    Imported,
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
        (None, None) if rolled.origin.is_some() => return Ok(Source::Imported),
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

/// A seal, and all that anyone needs to check the rolls that were made under it.
#[derive(Default)]
pub struct Seal {
    pub commitment: String,
    /// The action that opened it, or gave it up.
    pub revealed_at: Option<u64>,
    pub secret: Option<String>,
    /// The words, and the first roll that they change.
    pub salt: Option<(String, u64)>,
    /// The numbers of its first and last seeded rolls.
    pub rolls: Option<(u64, u64)>,
    /// The last of those, and its action.
    pub example: Option<(u64, Rolled)>,
}

/// The last seeded roll among some rows, and its action.
fn last_seeded(past: &Past<'_>, after: u64, mut through: u64) -> Result<Option<(u64, Rolled)>> {
    while let Some(row) = past.log.last_of_kind("rolled", through)?.filter(|row| row.seq > after) {
        match super::reader::parse_row(&row)? {
            Event::Rolled(rolled) if rolled.stream.is_some() => {
                return Ok(Some((row.action, rolled)));
            }
            Event::Rolled(rolled) if rolled.origin.is_some() => {
                through = past.after(row.action.saturating_sub(1))?.tip.seq.min(row.seq - 1)
            }
            _ => through = row.seq - 1,
        }
    }
    Ok(None)
}

pub fn seals(past: &Past<'_>) -> Result<Vec<Seal>> {
    let (mut seals, mut after, mut next) = (Vec::<Seal>::new(), 0, 0);
    let events = past.of_kinds(&["key_sealed", "key_salted", "key_revealed", "key_abandoned"])?;
    let events = events.into_iter().map(|(row, event)| (row.seq, row.action, Some(event)));
    for (seq, action, event) in events.chain([(past.tip.seq, 0, None)]) {
        if let Some((seal, last)) = seals.last_mut().zip(last_seeded(past, after, seq)?) {
            let stream = last.1.stream.unwrap_or(next);
            seal.rolls = Some((seal.rolls.map_or(next, |(first, _)| first), stream));
            (seal.example, next) = (Some(last), stream.saturating_add(1));
        }
        after = seq;
        match (event, seals.last_mut()) {
            (Some(Event::KeySealed(e)), _) => {
                seals.push(Seal { commitment: e.commitment, ..Seal::default() })
            }
            (Some(Event::KeySalted(e)), Some(seal)) => seal.salt = Some((e.salt, next)),
            (Some(Event::KeyRevealed(e)), Some(seal)) => {
                (seal.secret, seal.revealed_at) = (Some(e.secret), Some(action))
            }
            (Some(_), Some(seal)) => seal.revealed_at = Some(action),
            _ => {}
        }
    }
    Ok(seals)
}
