//! A table of attendance: marks by player and date, or a list of names for each date.

mod columns;
mod layout;

use super::cells::Grid;
use super::clauses::Reader;
use super::{Entry, Options, Record, Said};
use crate::engine::event::Mark;
use crate::error::{Error, Result};
use crate::text::{and_list, count, dates, excerpt};
use columns::{Cell, Role, cell, is_total, remarked, role};
use layout::{Turned, serial_date, turn};

pub fn no_table() -> Error {
    Error::new("no table of attendance was found")
        .hint("it needs dates in one row or column, and headings such as Date,Ana,Ben or Date,Players,Notes")
}

/// The sheets of a workbook, or the tables of a wiki page, as one record.
pub fn read_all(sheets: Vec<(String, Grid)>, known: &[&str], options: &Options) -> Result<Record> {
    let mut all: Option<Record> = None;
    let mut skipped = Vec::new();
    for (name, grid) in &sheets {
        match (read(grid, known, options), &mut all) {
            (None, _) => skipped.push(name.as_str()),
            (Some(record), None) => all = Some(record),
            (Some(record), Some(all)) => {
                all.entries.extend(record.entries);
                all.roster.extend(record.roster);
                all.unread.extend(record.unread);
                all.notices.extend(record.notices);
            }
        }
    }
    let mut record = all.ok_or_else(no_table)?;
    record.notices.extend(
        (!skipped.is_empty()).then(|| format!("No attendance was found in {}.", and_list(skipped))),
    );
    Ok(record)
}

/// What each column is for, from its heading and its cells on these rows.
fn roles(table: &Turned<'_>, header: usize, nights: &[usize], reader: &Reader) -> Vec<Role> {
    let role_of = |(column, &(_, heading)): (usize, &(usize, &str))| {
        let cells: Vec<&str> = nights.iter().map(|&row| table.rows[row][column].1).collect();
        // Lines above and below a grid, with nothing marked, are its titles and footnotes.
        let is_caption = table.was_across
            && cells.iter().all(|text| text.is_empty())
            && !reader.knows(heading)
            && (column < table.column || !super::reads_as_name(heading));
        if column == table.column || is_caption {
            Role::PassedOver
        } else {
            role(heading, &cells, reader)
        }
    };
    let mut roles: Vec<Role> = table.rows[header].iter().enumerate().map(role_of).collect();
    // Beside columns marked x or yes, one of bare numbers counts something else, such as XP.
    let is_numeric = |column: usize| {
        nights
            .iter()
            .map(|&row| table.rows[row][column].1)
            .filter(|text| !text.is_empty())
            .map(|text| text.starts_with(char::is_numeric))
            .reduce(|a, b| a && b)
    };
    if (0..roles.len())
        .any(|column| roles[column] == Role::Player && is_numeric(column) == Some(false))
    {
        for (column, role) in roles.iter_mut().enumerate() {
            if *role == Role::Player
                && is_numeric(column) == Some(true)
                && !reader.knows(table.rows[header][column].1)
            {
                *role = Role::NotUnderstood;
            }
        }
    }
    roles
}

pub fn read(grid: &Grid, known: &[&str], options: &Options) -> Option<Record> {
    let table = turn(grid, dates::whole).or_else(|| turn(grid, serial_date))?;
    let (header, reader) = (table.header()?, Reader::new(known));
    let nights: Vec<usize> = table.body(header).filter(|&row| table.dates[row].is_some()).collect();
    let roles = roles(&table, header, &nights, &reader);
    if nights.is_empty()
        || roles.iter().all(|role| matches!(role, Role::PassedOver | Role::NotUnderstood))
    {
        return None;
    }
    let form = if table.was_across {
        "a grid with a column a night"
    } else {
        "a table with a row a night"
    };
    let mut reading = TableReading {
        table: &table,
        header,
        roles,
        reader,
        options,
        record: Record { form, ..Record::default() },
        blanks: 0,
    };
    reading.read();
    Some(reading.record)
}

struct TableReading<'a> {
    table: &'a Turned<'a>,
    header: usize,
    roles: Vec<Role>,
    reader: Reader,
    options: &'a Options,
    record: Record,
    blanks: usize,
}

impl TableReading<'_> {
    fn unread(&mut self, row: usize, column: usize, why: String) {
        self.record.unread.push((self.table.place(row, column), why));
    }

    fn read(&mut self) {
        let (table, headings) = (self.table, &self.table.rows[self.header]);
        for (column, &(_, heading)) in headings.iter().enumerate() {
            match self.roles[column] {
                Role::Player => self.record.roster.push((heading.into(), Vec::new())),
                Role::NotUnderstood => self.unread(
                    self.header,
                    column,
                    format!("what is under \"{}\" is not attendance", excerpt(heading, 30)),
                ),
                _ => {}
            }
        }
        for (row, cells) in table.body(self.header).map(|row| (row, &table.rows[row])) {
            let repeats_header =
                cells.iter().zip(headings).all(|(cell, heading)| cell.1 == heading.1);
            let label = cells[table.column].1;
            if let Some(date) = table.dates[row] {
                let said = self.night(row);
                self.record.entries.push(Entry { place: table.night_place(row), date, said });
            } else if !repeats_header
                && cells.iter().any(|(_, text)| !text.is_empty())
                && !self.is_totals(cells)
            {
                let why = if label.is_empty() {
                    "it has no date".into()
                } else {
                    format!("\"{}\" is not a date", excerpt(label, 30))
                };
                self.unread(row, table.column, why);
            }
        }
        self.add_notices();
    }

    /// Under a player, "attended" or "missed" is a mark and not a total's label.
    fn is_totals(&self, cells: &[(usize, &str)]) -> bool {
        let is_a_mark =
            |role: &Role, text| matches!(role, Role::Player | Role::Mark) && cell(text).is_some();
        cells
            .iter()
            .zip(&self.roles)
            .any(|(&(_, text), role)| is_total(text) && !is_a_mark(role, text))
    }

    fn add_notices(&mut self) {
        let cells =
            || self.table.rows.iter().skip(self.header + 1).flatten().map(|(_, text)| *text);
        let any_away = self
            .record
            .entries
            .iter()
            .flat_map(|entry| &entry.said.marks)
            .any(|(_, mark)| *mark == Mark::Away);
        if self.blanks > 0 && !self.options.blank_is_away {
            let blanks = count(self.blanks, "empty cell");
            self.record.notices.push(format!(
                "{blanks} left as unknown. `--blank away` reads empty cells as absence."
            ));
        } else if !any_away
            && cells().any(|text| text.eq_ignore_ascii_case("x"))
            && cells().any(|text| text.starts_with(['✓', '✔']))
        {
            self.record.notices.push("Both x and a tick were read as present. If x means away, undo and change it to \"no\".".into());
        }
    }

    fn night(&mut self, row: usize) -> Said {
        let (mut said, mut own_mark) = (Said::default(), None);
        let mut blank: Vec<&str> = Vec::new();
        for (column, &(_, text)) in self.table.rows[row].iter().enumerate() {
            let heading = self.table.rows[self.header][column].1;
            let role = self.roles[column];
            match (role, if role == Role::Player { remarked(text) } else { cell(text) }) {
                (Role::PassedOver | Role::NotUnderstood, _) => {}
                (Role::Player, Some(Cell::Blank)) => blank.push(heading),
                (Role::Mark, Some(Cell::Blank)) => own_mark = Some(Mark::Unknown),
                (_, _) if text.is_empty() => {}
                (Role::Summary, Some(Cell::Cancelled)) if !self.roles.contains(&Role::State) => {
                    said.cancelled = true
                }
                (Role::Summary, _) => said.text.push(text.into()),
                (_, Some(Cell::Cancelled)) => said.cancelled = true,
                (Role::Player, Some(Cell::Marked(mark))) => said.marks.push((heading.into(), mark)),
                (Role::Mark, Some(Cell::Marked(mark))) => own_mark = Some(mark),
                (Role::State, _) => drop(self.reader.night(text, &mut said)),
                (role, _) => {
                    let listed = if let Role::Listing(mark) = role {
                        self.reader.cell(text, mark)
                    } else {
                        None
                    };
                    match listed {
                        Some(listed) => said.add(listed),
                        None => self.unread(
                            row,
                            column,
                            format!("\"{}\" for {heading} is not understood", excerpt(text, 30)),
                        ),
                    }
                }
            }
        }
        if let Some(mark) = own_mark {
            said.marks.iter_mut().for_each(|(_, named)| *named = mark);
            said.rest = None;
        }
        // A row with no mark at all is a night still to come, not one that everyone missed.
        if self.options.blank_is_away && !said.marks.is_empty() {
            said.marks.extend(blank.iter().map(|name| (name.to_string(), Mark::Away)));
        }
        self.blanks += if said.cancelled { 0 } else { blank.len() };
        said
    }
}
