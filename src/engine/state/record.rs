//! A history kept in memory, from the actions alone. The audit uses it in place of any index.

use super::{ActionFacts, History, Night};
use crate::engine::event::{Action, Event};
use crate::error::Result;
use crate::text::{Word, dates::Date};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

#[derive(Debug, Clone, Default)]
pub struct Record {
    actions: Vec<ActionFacts>,
    /// The standing actions that an undo could void.
    undoable: BTreeSet<u64>,
    /// The undos that `redo` could take back, oldest first.
    undos: Vec<(u64, Vec<u64>)>,
    nights: BTreeMap<Date, Vec<(u64, Event)>>,
    night_starts: Vec<(u64, Date)>,
    /// For each action that an amend logged, its first number; and for each first number, the latest.
    first: HashMap<u64, u64>,
    latest: HashMap<u64, u64>,
    /// By the first number of the action that they are about.
    remarks: HashMap<u64, Vec<(u64, Event)>>,
    revealed: HashSet<u64>,
    copies: HashMap<Word, u32>,
}

impl Record {
    pub fn add(&mut self, action: &Action) {
        let (number, facts) = (action.number, ActionFacts::of(action, false));
        if let Some(original) = action.declared.redoes {
            let first = self.first_of(original);
            self.first.insert(number, first);
            self.latest.insert(first, number);
        }
        action.events.iter().for_each(|event| self.note(number, event));
        self.undoable.extend((!facts.permanent).then_some(number));
        self.actions.push(facts);
    }

    fn note(&mut self, number: u64, event: &Event) {
        if let Some(date) = Night::date_of(event) {
            self.nights.entry(date).or_default().push((number, event.clone()));
        }
        match (event, event.subject()) {
            (Event::NightStarted(e), _) => self.night_starts.push((number, e.date)),
            (Event::Undone(e), _) => {
                e.actions.iter().for_each(|&action| self.set_voided(action, true));
                match e.amending {
                    true => self.undos.clear(),
                    false => self.undos.push((number, e.actions.clone())),
                }
            }
            (Event::Redone(e), _) => {
                e.actions.iter().for_each(|&action| self.set_voided(action, false));
                self.undos.pop();
            }
            (Event::Revealed(e), _) => drop(self.revealed.insert(e.action)),
            (Event::FoeAdded(e), _) => {
                if let Some((name, copy)) = e.copy_of.clone().zip(e.copy) {
                    let last = self.copies.entry(name).or_default();
                    *last = copy.max(*last);
                }
            }
            (_, Some(subject)) => {
                let thread = self.remarks.entry(self.first_of(subject)).or_default();
                thread.push((number, event.clone()));
            }
            _ => {}
        }
    }

    fn place(&self, action: u64) -> Option<usize> {
        self.actions.binary_search_by_key(&action, |facts| facts.number).ok()
    }

    fn set_voided(&mut self, action: u64, voided: bool) {
        if let Some(at) = self.place(action) {
            self.actions[at].voided = voided;
            match voided {
                true => self.undoable.remove(&action),
                false => self.undoable.insert(action),
            };
        }
    }

    pub fn stands(&self, action: u64) -> bool {
        self.place(action).is_some_and(|at| !self.actions[at].voided)
    }

    fn first_of(&self, action: u64) -> u64 {
        self.first.get(&action).copied().unwrap_or(action)
    }
}

impl History for Record {
    fn night_before(&self, date: Date, before: u64) -> Result<Option<Night>> {
        let events =
            self.nights.get(&date).into_iter().flatten().filter(|(action, _)| *action < before);
        Ok(Night::of(events.filter(|(action, _)| self.stands(*action)).map(|(_, event)| event)))
    }

    fn nights(&self) -> Result<BTreeMap<Date, Night>> {
        let night = |&date: &Date| Some((date, self.night(date).ok()??));
        Ok(self.nights.keys().filter_map(night).collect())
    }

    fn facts(&self, action: u64) -> Result<Option<ActionFacts>> {
        Ok(self.place(action).map(|at| self.actions[at]))
    }

    fn undoable(&self, first: u64, most: usize) -> Result<Vec<ActionFacts>> {
        let places = self.undoable.range(first..).rev().filter_map(|&action| self.place(action));
        Ok(places.take(most).map(|at| self.actions[at]).collect())
    }

    fn last_undo(&self) -> Result<Option<(u64, Vec<u64>)>> {
        Ok(self.undos.last().cloned())
    }

    fn latest_night_start(&self) -> Result<Option<u64>> {
        let mut starts = self.night_starts.iter().rev().filter(|(action, _)| self.stands(*action));
        let Some(&(last, date)) = starts.next() else { return Ok(None) };
        // A night that was closed and opened again is one night.
        Ok(Some(starts.take_while(|start| start.1 == date).last().map_or(last, |start| start.0)))
    }

    fn first_number(&self, action: u64) -> Result<u64> {
        Ok(self.first_of(action))
    }

    fn latest_number(&self, action: u64) -> Result<u64> {
        Ok(self.latest.get(&self.first_of(action)).copied().unwrap_or(action))
    }

    fn remarks(&self, action: u64) -> Result<Vec<(u64, Event)>> {
        let thread = self.remarks.get(&self.first_of(action)).into_iter().flatten();
        Ok(thread.filter(|(action, _)| self.stands(*action)).cloned().collect())
    }

    fn last_copy(&self, folded_name: &str) -> Result<u32> {
        Ok(self.copies.get(folded_name).copied().unwrap_or(0))
    }

    fn is_revealed(&self, action: u64) -> Result<bool> {
        Ok(self.revealed.contains(&action))
    }
}
