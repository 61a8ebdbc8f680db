//! Which actions have been undone.

use super::reader;
use crate::engine::event::{Event, Undone};
use crate::error::Result;
use crate::store::Row;
use std::collections::HashMap;

/// The undo that voided an action.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Void {
    pub by: u64,
    pub amended: bool,
}

#[derive(Debug, Default)]
pub struct Voids {
    voided: HashMap<u64, Void>,
    /// The first action voided, leaving out those that changed no state.
    pub earliest: Option<u64>,
}

impl Voids {
    /// What these undos voided.
    pub fn read(undos: impl Iterator<Item = Result<Row>>) -> Result<Self> {
        let mut voids = Self::default();
        for row in undos {
            let row = row?;
            if let Event::Undone(undone) = reader::parse_row(&row)? {
                voids.add(row.action, &undone);
            }
        }
        Ok(voids)
    }

    pub fn add(&mut self, by: u64, undone: &Undone) {
        for &action in undone.actions.iter().filter(|&&action| action < by) {
            self.voided.entry(action).or_insert(Void { by, amended: undone.amending });
            if !undone.only {
                self.earliest = Some(self.earliest.map_or(action, |earliest| earliest.min(action)));
            }
        }
    }

    pub fn of(&self, action: u64) -> Option<Void> {
        self.voided.get(&action).copied()
    }

    pub fn stands(&self, action: u64) -> bool {
        !self.voided.contains_key(&action)
    }
}
