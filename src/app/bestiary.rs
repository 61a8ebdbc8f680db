//! The GM's bestiary: foes' sheets, kept privately until one is brought to the table.

use crate::engine::decide::{self, Command, Luggage, NewFoes};
use crate::engine::dice::hand::{Hand, Missing};
use crate::engine::dice::key::Seed;
use crate::engine::dice::seeded::{Numbering, Seeded};
use crate::engine::event::FigureId;
use crate::engine::rules::Circumstances;
use crate::engine::rules::sheet::{self, Pair};
use crate::engine::state::State;
use crate::error::{Fix, Notices, Result, refuse};
use crate::history::Past;
use crate::store::Log;
use crate::text::{names, passages::has_passages};
use serde::{Deserialize, Serialize};

/// By folded name.
const SHELF: &str = "bestiary";

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Entry {
    pub name: String,
    /// As it was typed, so that a rolled number is rolled afresh for each foe.
    pub sheet: Vec<Pair>,
    /// Its effects, and the weapons and spells that it brings.
    #[serde(default)]
    pub luggage: Luggage,
    /// Unlike the sheet, it is never logged.
    #[serde(default)]
    pub note: String,
}

impl Entry {
    /// Whether each of these folded words is somewhere in it.
    pub fn mentions(&self, words: &[String]) -> bool {
        let lines = self.sheet.iter().flat_map(|(key, value)| [key, value]);
        let texts = [&self.name, &self.note].into_iter().chain(lines);
        let texts: Vec<String> = texts.map(|text| names::fold_accents(text)).collect();
        words.iter().all(|word| texts.iter().any(|text| text.contains(word)))
    }

    /// Its sheet, with these lines in place of its own. One with no value is struck out.
    pub fn sheet_with(&self, lines: &[Pair], state: &State) -> Vec<Pair> {
        let key_of = |(key, _): &Pair| {
            sheet::field(state, key, true).map_or_else(|_| key.as_str().into(), |field| field.key)
        };
        let mut given: Vec<_> = lines.iter().map(|line| (key_of(line), line)).collect();
        // A line keeps its place, as the first weapon is the one in hand.
        let mut sheet = Vec::new();
        for own in &self.sheet {
            let key = key_of(own);
            let other = given.iter().position(|(other, _)| *other == key);
            sheet.push(other.map_or(own, |at| given.remove(at).1).clone());
        }
        sheet.extend(given.into_iter().map(|(_, line)| line.clone()));
        sheet.retain(|(_, value)| !value.is_empty());
        sheet
    }

    /// Refuses a sheet that could not be brought to the table. Gives what the rules remark of it.
    pub fn check(&self, past: &Past<'_>, state: &State) -> Result<Notices> {
        if self.sheet.iter().any(|(_, value)| has_passages(value)) {
            refuse!("players can read a foe's sheet once its night is over, and %% marks hide nothing there"; "put that part in the foe's own note, which only you can read");
        }
        let empty = State { campaign: state.campaign.clone(), ..State::default() };
        let foe = NewFoes {
            name: self.name.as_str().into(),
            sheet: self.sheet.clone(),
            copies: vec![(FigureId(1), None)],
            luggage: self.luggage.clone(),
            joins: false,
        };
        let throwaways = Seeded::new(Seed([0; 32]).nonce(0), Numbering::Draws);
        let mut hand = Hand::new(Default::default(), throwaways, Missing::Seed);
        let add = Command::FoeAdd { foes: vec![foe] };
        Ok(decide::decide(&empty, &add, Circumstances::new(&mut hand, past))?.notices)
    }
}

pub struct Bestiary<'a>(pub &'a Log);

impl Bestiary<'_> {
    /// The entry with just this name.
    pub fn named(&self, name: &str) -> Result<Option<Entry>> {
        self.0.record(SHELF, &names::fold(name))
    }

    /// In the order of their names.
    pub fn all(&self) -> Result<Vec<Entry>> {
        self.0.records(SHELF)
    }

    pub fn len(&self) -> Result<usize> {
        self.0.count_records(SHELF)
    }

    /// The entry that a name, or the start of one, means.
    pub fn find(&self, typed: &str) -> Result<Entry> {
        if let Some(entry) = self.named(typed)? {
            return Ok(entry);
        }
        let mut all = self.all()?;
        let known: Vec<_> = all.iter().map(|entry| entry.name.as_str()).zip(0..).collect();
        let at = names::find("foe in the bestiary", typed, &known).map_err(|error| {
            let add = Fix::new("add it to the bestiary", "bestiary add").arg("name", typed);
            error.fix(add.blank("sheet", "KEY=VALUE"))
        })?;
        Ok(all.swap_remove(at))
    }

    pub fn store(&self, entry: &Entry) -> Result<()> {
        let sheet = entry.sheet.iter().filter(|(_, value)| !value.is_empty()).cloned().collect();
        self.0.store_record(SHELF, &names::fold(&entry.name), &Entry { sheet, ..entry.clone() })
    }

    pub fn remove(&self, entry: &Entry) -> Result<()> {
        self.0.remove_record(SHELF, &names::fold(&entry.name))
    }
}
