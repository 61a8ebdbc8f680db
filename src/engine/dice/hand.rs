//! The dice of one action: typed in if given, else carried over, else seeded.

use super::carried::Carried;
use super::key::Key;
use super::typed::{self, Typed};
use super::{Dice, DiceNeeded, THROWAWAY};
use crate::engine::event::{PlayerId, Rolled};
use crate::error::{Error, ErrorKind, Result};
use std::collections::VecDeque;

/// Whose dice the prompt asks for, in place of seeding them.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Asking {
    #[default]
    Nobody,
    Players(Vec<PlayerId>),
    Everyone,
}

/// What the table has to say about an action's dice.
#[derive(Debug, Clone, Default)]
pub struct GivenDice {
    /// `--dice`, if it was given.
    pub typed: Option<VecDeque<Typed>>,
    /// Replies at the prompt, to each die that was wanted in turn.
    pub answers: VecDeque<Typed>,
    pub carried: Option<Carried>,
    pub asking: Asking,
}

pub struct Hand {
    offer: GivenDice,
    key: Key,
    stream: u64,
    /// No die is seeded unless `_` asks.
    from_notes: bool,
    throwaway: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Source {
    Typed,
    Carried { seq: u64, was_typed: bool },
    Seeded,
}

impl Hand {
    pub fn new(offer: GivenDice, key: Key, stream: u64, from_notes: bool) -> Self {
        Self { offer, key, stream, from_notes, throwaway: false }
    }

    /// A hand whose fresh dice are marked as belonging to no campaign.
    pub fn throwaway(offer: GivenDice, key: Key, stream: u64) -> Self {
        Self { throwaway: true, ..Self::new(offer, key, stream, false) }
    }

    /// The faces that were typed and never wanted.
    pub fn spare(&self) -> Vec<&str> {
        let left = self.offer.typed.iter().flatten();
        left.filter_map(|typed| match typed {
            Typed::Face(face) => Some(face.as_str()),
            Typed::Blank => None,
        })
        .collect()
    }

    fn must_be_typed(&self, want: &DiceNeeded<'_>) -> bool {
        let asked = match &self.offer.asking {
            Asking::Nobody => false,
            Asking::Players(players) => want.by.player.is_some_and(|p| players.contains(&p)),
            Asking::Everyone => true,
        };
        let listed = self.offer.typed.is_some() && !want.aside && !self.throwaway;
        self.from_notes || asked || listed
    }

    fn next(&mut self, want: &DiceNeeded<'_>) -> Result<(Source, u32)> {
        // Taken even when a typed face replaces it, so that later dice keep their places.
        let carried = self.offer.carried.as_mut().and_then(|c| c.take(want.sides, want.purpose));
        let listed =
            self.offer.typed.as_mut().filter(|_| !want.aside).and_then(VecDeque::pop_front);
        let typed = match listed {
            None if carried.is_none() && self.must_be_typed(want) => {
                Some(self.offer.answers.pop_front().ok_or_else(|| wanted(want))?)
            }
            listed => listed,
        };
        Ok(match (typed, carried) {
            (Some(Typed::Face(face)), _) => (Source::Typed, typed::face(&face, want)?),
            (_, Some((face, seq, was_typed))) => (Source::Carried { seq, was_typed }, face),
            _ => (Source::Seeded, 0),
        })
    }
}

fn wanted(want: &DiceNeeded<'_>) -> Error {
    Error::new(format!("too few dice: {} is wanted", want.describe()))
        .hint("add its face to --dice, or _ to leave it to the seed")
        .of_kind(ErrorKind::DieWanted(want.describe()))
}

impl Dice for Hand {
    fn draw(&mut self, want: &DiceNeeded<'_>) -> Result<Vec<Rolled>> {
        let dice = (0..want.count).map(|_| self.next(want)).collect::<Result<Vec<_>>>()?;
        let rolls = dice.chunk_by(|a, b| a.0 == b.0).map(|run| {
            let rolled = want.showing(run.iter().map(|&(_, face)| face).collect());
            match run[0].0 {
                Source::Typed => rolled,
                Source::Carried { seq, was_typed } => {
                    Rolled { from: Some(seq), was_typed, ..rolled }
                }
                Source::Seeded => {
                    let faces = self.key.faces(self.stream, want.sides).take(run.len()).collect();
                    let stream = if self.throwaway { THROWAWAY } else { self.stream };
                    self.stream = self.stream.saturating_add(1);
                    Rolled { faces, stream: Some(stream), ..rolled }
                }
            }
        });
        Ok(rolls.collect())
    }
}
