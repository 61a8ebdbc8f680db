//! The records that a group already has: lists of nights, spreadsheets and sheets.

mod calendar;
mod cells;
pub mod chat;
mod clauses;
mod delimited;
mod document;
mod doubt;
mod drawn;
mod labels;
#[cfg(test)]
mod layouts;
mod list;
mod luggage;
mod markup;
mod merge;
pub mod notes;
mod people;
mod phrases;
pub mod picture;
mod plain_sheets;
mod roster;
mod sections;
pub mod sheets;
mod table;
mod workbook;

pub use clauses::{reads_as_name, reads_as_summary};
pub use doubt::{Doubt, Doubtful, Options};
pub use labels::has_a_date;
pub use list::day_listed;

use crate::engine::decide::Import;
use crate::engine::event::Mark;
use crate::engine::state::{State, Stint};
use crate::error::{Error, Notice, Notices};
use crate::text::dates::Written;
use crate::text::{Word, decode};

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
    /// How many of the marks are only boxes that nobody ticked.
    unticked: usize,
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
        self.unticked += other.unticked;
    }

    /// Whether it speaks of a night at the table, and could not be a day of the story.
    fn is_of_play(&self) -> bool {
        !self.marks.is_empty() || self.played || self.planned || self.cancelled
    }
}

#[derive(Debug, Clone)]
struct Entry {
    place: Place,
    date: Written,
    said: Said,
    /// The title of the section or sheet that it is in.
    section: Word,
    /// A label or a heading says that the date is a night's.
    labelled: bool,
    in_table: bool,
}

impl Entry {
    fn is_sure(&self) -> bool {
        self.labelled || self.said.is_of_play()
    }
}

/// What became of the cells, or the lines, that have anything in them.
#[derive(Debug, Clone, Copy, Default, PartialEq, serde::Serialize)]
pub struct Tally {
    pub read: usize,
    pub passed_over: usize,
    pub not_understood: usize,
}

impl Tally {
    fn of(all: usize, read: usize, not_understood: usize) -> Self {
        Self { read, passed_over: all.saturating_sub(read + not_understood), not_understood }
    }

    pub fn all(&self) -> usize {
        self.read + self.passed_over + self.not_understood
    }

    fn add(&mut self, other: Self) {
        self.read += other.read;
        self.passed_over += other.passed_over;
        self.not_understood += other.not_understood;
    }
}

#[derive(Debug, Default)]
struct Record {
    form: &'static str,
    entries: Vec<Entry>,
    /// Players whom the file lists, whether or not it marks them.
    roster: Vec<(String, Vec<Stint>)>,
    unread: Vec<(Place, String)>,
    notices: Notices,
    cells: Tally,
    lines: Tally,
    /// The columns, tables and sections that were passed over whole.
    passed_over: Vec<String>,
}

impl Record {
    fn add(&mut self, other: Self) {
        if self.entries.is_empty() {
            self.form = other.form;
        }
        self.entries.extend(other.entries);
        self.roster.extend(other.roster);
        self.unread.extend(other.unread);
        self.notices.extend(other.notices.0);
        self.cells.add(other.cells);
        self.lines.add(other.lines);
        self.passed_over.extend(other.passed_over);
    }

    /// Takes back a date that had been counted as read.
    fn reject(&mut self, entry: Entry, why: &str) {
        let tally = if entry.in_table { &mut self.cells } else { &mut self.lines };
        let taken = tally.read.min(1);
        (tally.read, tally.not_understood) = (tally.read - taken, tally.not_understood + taken);
        self.unread.push((entry.place, why.into()));
    }
}

pub struct Reading {
    /// What kind of file it turned out to be.
    pub form: &'static str,
    pub import: Import,
    /// Each line that could not be read, and why.
    pub unread: Vec<(Place, String)>,
    pub notices: Vec<Notice>,
    pub cells: Tally,
    pub lines: Tally,
    pub passed_over: Vec<String>,
}

/// What every reader of one file goes by.
#[derive(Clone, Copy)]
struct Context<'a> {
    file: &'a str,
    /// The names of players, and of their characters.
    known: &'a [&'a str],
    options: &'a Options,
}

pub fn read(file: &str, bytes: &[u8], state: &State, options: &Options) -> Doubtful<Reading> {
    let players = state.players.iter().flat_map(|p| p.former_names.iter().chain([&p.name]));
    let characters = state.characters().map(|figure| &figure.name);
    let named = options.players.iter().map(|(name, _)| name.as_str());
    let known: Vec<&str> = players.chain(characters).map(Word::as_str).chain(named).collect();
    let mut record = parse(bytes, Context { file, known: &known, options })?;
    sections::check(file, &mut record, options)?;
    let dated = calendar::settle(file, &mut record, options)?;
    if dated.is_empty() {
        return Err(no_night(file, &record).into());
    }
    let import = merge::merge(file, &dated, &mut record, state, options)?;
    let Record { form, mut unread, mut notices, cells, lines, mut passed_over, .. } = record;
    unread.sort_by_key(|(place, _)| place.line);
    let mut seen = std::collections::HashSet::new();
    notices.0.retain(|notice| seen.insert(notice.typed()));
    passed_over.retain(|name| seen.insert(name.clone()));
    let notices = notices.0;
    Ok(Reading { form, import, unread, notices, cells, lines, passed_over })
}

fn parse(bytes: &[u8], context: Context<'_>) -> Doubtful<Record> {
    let within = |error: Error| error.within(context.file);
    if workbook::is_one(bytes) {
        return document::read_workbook(workbook::sheets(bytes).map_err(within)?, context);
    }
    let (text, assumed) = decode::decode_as(bytes, context.options.encoding).map_err(within)?;
    let mut record = document::read_text(&text, context)?;
    let notice = assumed.map(|encoding| Notice::from(encoding.assumed("import it again")));
    record.notices.0.splice(0..0, notice.map(|notice| notice.fix(doubt::name_encoding())));
    Ok(record)
}

/// Cites the line that came nearest to being a night.
fn no_night(file: &str, record: &Record) -> Error {
    let dated = record.unread.iter().find(|(place, _)| labels::has_a_date(&place.text));
    let nearest = dated.or(record.unread.first());
    let cited = nearest.map(|(place, why)| format!(" (line {}: {why})", place.line));
    Error::new(format!("no night was found in {file}{}", cited.unwrap_or_default())).hint(
        "give a list whose lines begin with dates, or a table with dates in one row or column",
    )
}
