//! Fresh dice from a key.

use super::key::Key;
use super::{Dice, DiceNeeded, THROWAWAY};
use crate::engine::event::{Actor, Rolled};
use crate::error::Result;
use crate::text::Word;

/// How the log numbers the rolls of a key.
#[derive(Clone, Copy)]
pub enum Numbering {
    /// On from this stream, through the whole log.
    Streams(u64),
    /// From 0, as the key is stirred for this action alone.
    Draws,
    Throwaway,
}

/// One seeded roll, without its faces: enough to roll it again, and so spend it.
#[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Thrown {
    pub count: usize,
    pub sides: u32,
    pub purpose: Word,
    pub by: Actor,
}

pub struct Seeded {
    key: Key,
    numbering: Numbering,
    pub thrown: Vec<Thrown>,
}

impl Seeded {
    pub fn new(key: Key, numbering: Numbering) -> Self {
        Self { key, numbering, thrown: Vec::new() }
    }
}

impl Dice for Seeded {
    fn draw(&mut self, want: &DiceNeeded<'_>) -> Result<Vec<Rolled>> {
        let (DiceNeeded { count, sides, purpose, by, .. }, made) =
            (*want, self.thrown.len() as u64);
        self.thrown.push(Thrown { count, sides, purpose: purpose.into(), by });
        let (number, stream, draw) = match self.numbering {
            Numbering::Streams(first) => {
                (first.saturating_add(made), Some(first.saturating_add(made)), None)
            }
            Numbering::Draws => (made, None, Some(made)),
            Numbering::Throwaway => (made, Some(THROWAWAY), None),
        };
        let faces = self.key.faces(number, sides).take(count).collect();
        Ok(vec![Rolled { stream, draw, ..want.showing(faces) }])
    }
}
