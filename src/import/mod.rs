//! The records that a group already has: lists of nights, spreadsheets and sheets.

mod calendar;
mod cells;
mod clauses;
mod drawn;
mod list;
mod markup;
mod merge;
mod phrases;
mod roster;
pub mod sheets;
mod table;

pub use clauses::{reads_as_name, reads_as_summary};
pub use list::day_listed;

use crate::engine::decide::Import;
use crate::engine::event::Mark;
use crate::engine::state::{State, Stint};
use crate::error::{Result, refuse};
use crate::text::dates::{Order, Written};
use crate::text::decode;

#[derive(Debug, Clone, Copy, Default)]
pub struct Options {
    pub year: Option<i32>,
    pub order: Option<Order>,
    pub played: bool,
    /// An empty cell in a grid means away, not unknown.
    pub blank_is_away: bool,
}

/// A place in the file, for messages.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Place {
    pub line: usize,
    pub text: String,
}

/// What a file says of one night, and no more.
#[derive(Debug, Clone, Default, PartialEq)]
struct Said {
    marks: Vec<(String, Mark)>,
    /// The mark of everyone on the roster who is not named.
    rest: Option<Mark>,
    /// "All 6 present".
    all_present: Option<u32>,
    played: bool,
    planned: bool,
    cancelled: bool,
    text: Vec<String>,
}

impl Said {
    fn add(&mut self, other: Self) {
        self.marks.extend(other.marks);
        self.text.extend(other.text);
        // "The rest present" outranks what a list of names only implies.
        self.rest =
            [self.rest, other.rest].into_iter().flatten().min_by_key(|mark| *mark != Mark::Present);
        self.all_present = self.all_present.or(other.all_present);
        self.played |= other.played;
        self.planned |= other.planned;
        self.cancelled |= other.cancelled;
    }
}

#[derive(Debug, Clone)]
struct Entry {
    place: Place,
    date: Written,
    said: Said,
}

#[derive(Debug, Default)]
struct Record {
    form: &'static str,
    entries: Vec<Entry>,
    /// Players whom the file lists, whether or not it marks them.
    roster: Vec<(String, Vec<Stint>)>,
    unread: Vec<(Place, String)>,
    notices: Vec<String>,
}

pub struct Reading {
    /// What kind of file it turned out to be.
    pub form: &'static str,
    pub import: Import,
    /// Each line that could not be read, and why.
    pub unread: Vec<(Place, String)>,
    pub notices: Vec<String>,
}

pub fn read(name: &str, bytes: &[u8], state: &State, options: &Options) -> Result<Reading> {
    let known: Vec<&str> = state
        .players
        .iter()
        .flat_map(|p| p.former_names.iter().chain([&p.name]))
        .map(|n| n.as_str())
        .collect();
    let mut record = parse(name, bytes, &known, options).map_err(|error| error.within(name))?;
    let dated = calendar::settle(name, &mut record, options)?;
    if dated.is_empty() {
        let first =
            record.unread.first().map(|(place, why)| format!(" (line {}: {why})", place.line));
        refuse!(
            "no night was found in {name}{}", first.unwrap_or_default();
            "give a list whose lines begin with dates, or a table with dates in one row or column"
        );
    }
    let import = merge::merge(name, &dated, &mut record, state, options)?;
    record.unread.sort_by_key(|(place, _)| place.line);
    Ok(Reading { form: record.form, import, unread: record.unread, notices: record.notices })
}

fn parse(name: &str, bytes: &[u8], known: &[&str], options: &Options) -> Result<Record> {
    if cells::is_workbook(bytes) {
        return table::read_all(cells::from_workbook(bytes)?, known, options);
    }
    let text = decode::decode(bytes)?;
    let named_as_table = [".csv", ".tsv"].iter().any(|end| name.to_lowercase().ends_with(end));
    if !named_as_table && list::is_plainly_a_list(&text) {
        return Ok(list::read(&text, known));
    }
    let on_a_wiki = drawn::wiki_tables(&text)?;
    if !on_a_wiki.is_empty() {
        return table::read_all(on_a_wiki, known, options)
            .or_else(|_| Ok(list::read(&text, known)));
    }
    // The wrong separator may still give a table, but one that says less.
    let worth = |record: &Record| {
        record.entries.iter().map(|entry| 1 + entry.said.marks.len()).sum::<usize>()
    };
    let read = |grid| table::read(&grid, known, options);
    let separated = cells::from_text(&text).into_iter().filter_map(read).rev().max_by_key(worth);
    match separated {
        Some(record) => Ok(record),
        None if named_as_table => Err(table::no_table()),
        None => {
            let (aligned, list) = (drawn::aligned(&text).and_then(read), list::read(&text, known));
            Ok(aligned.filter(|table| worth(table) > worth(&list)).unwrap_or(list))
        }
    }
}
