//! Dice that an earlier action rolled, offered again by purpose, sides and order.

use crate::engine::event::{Action, Rolled};

#[derive(Debug, Clone, Default)]
pub struct Carried {
    /// Each roll with its `seq`, and how many of its faces have been taken.
    rolls: Vec<(u64, Rolled, usize)>,
}

impl Carried {
    pub fn from_action(action: &Action) -> Self {
        Self { rolls: action.rolls().map(|(seq, rolled)| (seq, rolled.clone(), 0)).collect() }
    }

    /// The next unused face of this kind, the `seq` that it came from, and whether it is a real die's.
    pub fn take(&mut self, sides: u32, purpose: &str) -> Option<(u32, u64, bool)> {
        let (seq, rolled, taken) = self.rolls.iter_mut().find(|(_, rolled, taken)| {
            rolled.sides == sides && rolled.purpose == purpose && *taken < rolled.faces.len()
        })?;
        *taken += 1;
        Some((rolled.faces[*taken - 1], *seq, rolled.is_real()))
    }
}
