//! Which actions have been undone.

use super::reader;
use crate::error::Result;
use crate::event::{Event, Undone};
use crate::log::Log;
use std::collections::HashMap;
use std::ops::RangeInclusive;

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
    /// What the undos among these rows voided.
    pub fn read(log: &Log, seqs: RangeInclusive<u64>) -> Result<Self> {
        let mut voids = Self::default();
        for row in log.rows_of_kind("undone", seqs) {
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
