//! Which way round a table is, and where its headings are.

use super::blocks::{Block, ReadDate, looks_marked};
use super::columns::{DATES, NAMES, among, cell, folded, is_total};
use crate::import::Place;
use crate::text::dates::{Date, Written};
use crate::text::excerpt;

/// A spreadsheet's count of days, as a date column shows when it has lost its format.
pub fn serial_date(text: &str, from_1904: bool) -> Option<Written> {
    let days =
        text.trim_end_matches(".0").parse().ok().filter(|days| (25_000..80_000).contains(days))?;
    let first =
        if from_1904 { Date::from_ymd_opt(1904, 1, 1) } else { Date::from_ymd_opt(1899, 12, 30) };
    first?.checked_add_days(chrono::Days::new(days)).map(Written::exactly)
}

/// A table turned so that each night is a row.
pub struct Turned<'a> {
    pub cells: Block<'a>,
    pub dates: Vec<Option<Written>>,
    pub column: usize,
}

/// The row that has most dates, and how many.
fn most_dated(block: &Block<'_>, read: ReadDate<'_>) -> (usize, usize) {
    let dates =
        (0..block.rows.len()).map(|row| block.row(row).filter(|text| read(text).is_some()).count());
    dates.enumerate().rev().max_by_key(|(_, dates)| *dates).unwrap_or_default()
}

pub fn turn<'a>(block: &Block<'a>, read: ReadDate<'_>) -> Option<Turned<'a>> {
    let ((column, in_column), (row, in_row)) =
        (most_dated(&block.turned(), read), most_dated(block, read));
    // A lone date heads a column if there are marks below it.
    let marks_below =
        || (row + 1..block.rows.len()).any(|row| looks_marked(block.text(row, column)));
    let marks_beside = || block.row(row).any(looks_marked);
    let is_across = in_row > 0
        && in_row >= in_column
        && (marks_below() || in_row > in_column && (row == 0 || !marks_beside()));
    let (cells, column) = if is_across { (block.turned(), row) } else { (block.clone(), column) };
    (in_row > 0).then(|| Turned::by(cells, column, read))
}

impl<'a> Turned<'a> {
    pub fn by(cells: Block<'a>, column: usize, read: ReadDate<'_>) -> Self {
        let dates = (0..cells.rows.len()).map(|row| read(cells.text(row, column))).collect();
        Self { cells, dates, column }
    }

    /// The file had a column a night.
    pub fn was_across(&self) -> bool {
        self.cells.is_turned
    }

    /// The fullest row that comes before a night and is not one. Titles above it are passed over.
    pub fn header(&self) -> Option<usize> {
        let last = self.dates.iter().rposition(Option::is_some)?;
        let is_label = |text: &str| {
            !text.is_empty()
                && (cell(text).is_none() || text.len() > 5 || text.starts_with(char::is_uppercase))
        };
        let labels = |row: &usize| {
            let others =
                self.cells.row(*row).enumerate().filter(|(column, _)| *column != self.column);
            others.filter(|(_, text)| is_label(text)).count()
        };
        let corner = |row: usize| self.cells.text(row, self.column);
        let candidates =
            (0..last).filter(|&row| self.dates[row].is_none() && !is_total(corner(row)));
        let first = self.dates.iter().position(Option::is_some)?;
        // Below the first date only if that date is in a title, which has little else.
        let in_title = self.cells.row(first).filter(|text| !text.is_empty()).count() <= 2;
        let named_date = |row: &usize| {
            let corner = folded(corner(*row));
            among(DATES, &corner) || among(NAMES, &corner)
        };
        let candidates = candidates
            .filter(|row| labels(row) > 0 && (*row < first || (in_title && named_date(row))));
        let among_the_nights = || {
            (0..self.dates.len())
                .find(|row| named_date(row) && labels(row) > 0 && self.was_across())
        };
        candidates
            .max_by_key(|row| (named_date(row), labels(row), *row < first))
            .or_else(among_the_nights)
    }

    /// The rows that are not the header, nor a title above it. Names may stand in any column of a grid.
    pub fn body(&self, header: usize) -> impl Iterator<Item = usize> + use<> {
        (if self.was_across() { 0 } else { header }..self.dates.len())
            .filter(move |&row| row != header)
    }

    /// The file's line that a cell is on.
    pub fn place(&self, row: usize, column: usize) -> Place {
        let cells: Vec<String> = match self.was_across() {
            true => {
                self.cells.turned().row(column).take(20).map(|text| excerpt(text, 60)).collect()
            }
            false => self.cells.row(row).take(20).map(|text| excerpt(text, 60)).collect(),
        };
        Place { line: self.cells.line(row, column), text: excerpt(&cells.join(" | "), 200) }
    }

    /// A night, by its date alone.
    pub fn night_place(&self, row: usize) -> Place {
        Place {
            line: self.cells.line(row, self.column),
            text: self.cells.text(row, self.column).into(),
        }
    }
}
