//! Which actions have been undone.

use super::reader;
use crate::engine::event::Event;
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
    /// The undos of an action that were taken back again.
    lifted: HashMap<u64, Vec<u64>>,
    /// By undo, the redo that took it back.
    redone: HashMap<u64, u64>,
    /// The first action voided or brought back, leaving out those voided that changed no state.
    pub earliest: Option<u64>,
}

impl Voids {
    /// What these undos and redos come to. They may be in any order.
    pub fn read(rows: impl Iterator<Item = Result<Row>>) -> Result<Self> {
        let (mut voids, mut rows) = (Self::default(), rows.collect::<Result<Vec<_>>>()?);
        rows.sort_by_key(|row| row.seq);
        for row in rows {
            voids.add(row.action, &reader::parse_row(&row)?);
        }
        Ok(voids)
    }

    pub fn add(&mut self, by: u64, event: &Event) {
        let earlier =
            |actions: &[u64]| actions.iter().copied().filter(|&action| action < by).collect();
        let moved: Vec<u64> = match event {
            Event::Undone(undone) => {
                let (voided, void): (Vec<u64>, _) =
                    (earlier(&undone.actions), Void { by, amended: undone.amending });
                voided.iter().for_each(|&action| _ = self.voided.entry(action).or_insert(void));
                if undone.only { Vec::new() } else { voided }
            }
            Event::Redone(redone) => {
                self.redone.insert(redone.undo, by);
                for action in &redone.actions {
                    if let Some(void) = self.voided.remove(action) {
                        self.lifted.entry(*action).or_default().push(void.by);
                    }
                }
                earlier(&redone.actions)
            }
            _ => return,
        };
        self.earliest = moved.into_iter().chain(self.earliest).min();
    }

    pub fn of(&self, action: u64) -> Option<Void> {
        self.voided.get(&action).copied()
    }

    pub fn stands(&self, action: u64) -> bool {
        !self.voided.contains_key(&action)
    }

    /// Each later action that reverses this one: the undos that ever voided it, or an undo's redo.
    pub fn reversing(&self, action: u64) -> impl Iterator<Item = u64> {
        let lifted = self.lifted.get(&action).into_iter().flatten();
        lifted.chain(self.redone.get(&action)).copied().chain(self.of(action).map(|void| void.by))
    }
}
