//! Which way round a table is, and where its headings are.

use super::columns::{Cell, among, cell, is_total};
use crate::import::{Place, cells::Grid};
use crate::text::dates::{Date, Written};
use crate::text::{excerpt, names};

/// A spreadsheet's count of days, as a date column shows when it has lost its format.
pub fn serial_date(text: &str) -> Option<Written> {
    let days =
        text.trim_end_matches(".0").parse().ok().filter(|days| (25_000..80_000).contains(days))?;
    Date::from_ymd_opt(1899, 12, 30)?
        .checked_add_days(chrono::Days::new(days))
        .map(Written::exactly)
}

/// A table turned so that each night is a row. Each cell keeps the line that it was on.
pub struct Turned<'a> {
    pub rows: Vec<Vec<(usize, &'a str)>>,
    pub dates: Vec<Option<Written>>,
    pub column: usize,
    /// The file had a column a night.
    pub was_across: bool,
}

pub fn turn(grid: &Grid, read: fn(&str) -> Option<Written>) -> Option<Turned<'_>> {
    let across: Vec<Vec<(usize, &str)>> = grid
        .rows
        .iter()
        .map(|(line, cells)| cells.iter().map(|text| (*line, text.as_str())).collect())
        .collect();
    let down: Vec<Vec<(usize, &str)>> =
        (0..grid.width()).map(|column| across.iter().map(|row| row[column]).collect()).collect();
    let best = |lines: &[Vec<(usize, &str)>]| {
        let dates =
            lines.iter().map(|line| line.iter().filter(|(_, text)| read(text).is_some()).count());
        dates.enumerate().rev().max_by_key(|(_, dates)| *dates).unwrap_or_default()
    };
    let ((column, in_column), (row, in_row)) = (best(&down), best(&across));
    // A lone date heads a column if there are marks below it.
    let marks_below = || {
        across
            .iter()
            .skip(row + 1)
            .any(|cells| matches!(cell(cells[column].1), Some(Cell::Marked(_))))
    };
    let was_across = in_row > in_column || (in_row == in_column && marks_below());
    let (rows, column) = if was_across { (down, row) } else { (across, column) };
    let dates: Vec<Option<Written>> = rows.iter().map(|cells| read(cells[column].1)).collect();
    dates.iter().any(Option::is_some).then_some(Turned { rows, dates, column, was_across })
}

impl Turned<'_> {
    /// The fullest row that comes before a night and is not one. Titles above it are passed over.
    pub fn header(&self) -> Option<usize> {
        let last = self.dates.iter().rposition(Option::is_some)?;
        let labels = |row: &usize| {
            let others =
                self.rows[*row].iter().enumerate().filter(|(column, _)| *column != self.column);
            others
                .filter(|(_, (_, text))| {
                    !text.is_empty()
                        && (cell(text).is_none()
                            || text.len() > 5
                            || text.starts_with(char::is_uppercase))
                })
                .count()
        };
        let candidates = (0..last)
            .filter(|&row| self.dates[row].is_none() && !is_total(self.rows[row][self.column].1));
        let first = self.dates.iter().position(Option::is_some)?;
        // Below the first date only if that date is in a title, which has little else.
        let in_title = self.rows[first].iter().filter(|(_, text)| !text.is_empty()).count() <= 2;
        let named_date = |row: &usize| {
            among(
                "date dates night when player players name",
                &names::fold(self.rows[*row][self.column].1),
            )
        };
        let candidates = candidates
            .filter(|row| labels(row) > 0 && (*row < first || (in_title && named_date(row))));
        let among_the_nights = || {
            (0..self.rows.len()).find(|row| named_date(row) && labels(row) > 0 && self.was_across)
        };
        candidates
            .max_by_key(|row| (named_date(row), labels(row), *row < first))
            .or_else(among_the_nights)
    }

    /// The rows that are not the header, nor a title above it. Names may stand in any column of a grid.
    pub fn body(&self, header: usize) -> impl Iterator<Item = usize> + use<> {
        (if self.was_across { 0 } else { header }..self.rows.len())
            .filter(move |&row| row != header)
    }

    /// The file's line that a cell is on.
    pub fn place(&self, row: usize, column: usize) -> Place {
        let cells: Vec<&str> = match self.was_across {
            true => self.rows.iter().take(20).map(|cells| cells[column].1).collect(),
            false => self.rows[row].iter().take(20).map(|(_, text)| *text).collect(),
        };
        Place { line: self.rows[row][column].0, text: excerpt(&cells.join(" | "), 200) }
    }

    /// A night, by its date alone.
    pub fn night_place(&self, row: usize) -> Place {
        let (line, text) = self.rows[row][self.column];
        Place { line, text: text.into() }
    }
}
