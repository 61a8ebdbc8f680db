//! Parting a grid into the tables that are stacked in it, or set side by side.

use super::columns::{Cell, DATES, NAMES, among, folded, is_total, remarked};
use super::key::is_symbol;
use crate::import::cells::Grid;
use crate::import::labels;
use crate::text::dates::Written;
use std::ops::Range;

pub type ReadDate<'a> = &'a dyn Fn(&str) -> Option<Written>;

/// A part of a grid, read by rows or by columns.
#[derive(Clone)]
pub struct Block<'a> {
    pub grid: &'a Grid,
    pub rows: Range<usize>,
    pub columns: Range<usize>,
    /// Its rows are the grid's columns.
    pub is_turned: bool,
}

impl<'a> Block<'a> {
    pub fn whole(grid: &'a Grid) -> Self {
        Self { grid, rows: 0..grid.rows.len(), columns: 0..grid.width(), is_turned: false }
    }

    pub fn turned(&self) -> Self {
        let (rows, columns) = (self.columns.clone(), self.rows.clone());
        Self { grid: self.grid, rows, columns, is_turned: !self.is_turned }
    }

    fn in_grid(&self, row: usize, column: usize) -> (usize, usize) {
        let (row, column) = (self.rows.start + row, self.columns.start + column);
        if self.is_turned { (column, row) } else { (row, column) }
    }

    pub fn text(&self, row: usize, column: usize) -> &'a str {
        let (row, column) = self.in_grid(row, column);
        &self.grid.rows[row].1[column]
    }

    /// The file's line that a cell is on.
    pub fn line(&self, row: usize, column: usize) -> usize {
        self.grid.rows[self.in_grid(row, column).0].0
    }

    pub fn row(&self, row: usize) -> impl Iterator<Item = &'a str> + Clone {
        (0..self.columns.len()).map(move |column| self.text(row, column))
    }

    pub fn filled(&self) -> usize {
        (0..self.rows.len()).flat_map(|row| self.row(row)).filter(|text| !text.is_empty()).count()
    }

    fn cut(&self, at: &[usize]) -> Vec<Self> {
        let ends = at.iter().copied().chain([self.rows.len()]);
        let parts = [0].into_iter().chain(at.iter().copied()).zip(ends);
        let first = self.rows.start;
        parts.map(|(from, to)| Self { rows: first + from..first + to, ..self.clone() }).collect()
    }

    /// Each table in it, with its own header.
    pub fn tables(&self, read: ReadDate<'_>) -> Vec<Self> {
        let stacked = self.cut(&Finder::new(self, read).starts());
        let side_by_side = |block: &Self| {
            let turned = block.turned();
            turned.cut(&Finder::new(&turned, read).starts())
        };
        stacked.iter().flat_map(side_by_side).map(|block| block.turned()).collect()
    }
}

pub fn looks_marked(text: &str) -> bool {
    match remarked(text) {
        Some(cell) => cell != Cell::Blank,
        None => is_symbol(text),
    }
}

struct Finder<'a, 'b> {
    block: &'b Block<'a>,
    /// For each row, the columns in which it has dates.
    dates: Vec<Vec<usize>>,
}

impl<'a, 'b> Finder<'a, 'b> {
    fn new(block: &'b Block<'a>, read: ReadDate<'_>) -> Self {
        let dated = |row| {
            let cells = block.row(row).enumerate();
            cells.filter(|(_, text)| read(text).is_some()).map(|(column, _)| column).collect()
        };
        Self { block, dates: (0..block.rows.len()).map(dated).collect() }
    }

    /// The rows at which a second or later table begins.
    fn starts(&self) -> Vec<usize> {
        let (mut starts, mut header, mut has_nights) = (Vec::new(), None, false);
        for row in 0..self.dates.len().saturating_sub(1) {
            let heads_columns = self.has_dates_above_marks(row);
            if heads_columns || has_nights && self.has_names_above_dates(row, header) {
                starts.extend(has_nights.then(|| self.with_titles(row, starts.last().copied())));
                (header, has_nights) = (Some(row), heads_columns);
            } else if self.dates[row].is_empty() {
                header = if has_nights { header } else { Some(row) };
            } else {
                has_nights |= header.is_some()
                    && self.block.row(row).filter(|text| !text.is_empty()).count() > 1;
            }
        }
        starts
    }

    /// The header of a table that has a column a night.
    fn has_dates_above_marks(&self, row: usize) -> bool {
        let (block, dates) = (self.block, &self.dates[row]);
        let continues = |other: usize| {
            self.dates[other].iter().any(|column| dates.binary_search(column).is_ok())
        };
        // "No", "%" and "Attended" head columns too.
        let is_a_mark = |text: &str| {
            looks_marked(text)
                && (is_symbol(text) || text.starts_with(char::is_lowercase))
                && !"#%".contains(text)
                && !is_total(text)
        };
        let mut below = dates.iter().map(|&column| block.text(row + 1, column));
        let further = (row + 1..block.rows.len()).take(8).take_while(|&next| !continues(next));
        let mut all_below =
            further.flat_map(|next| dates.iter().map(move |&c| block.text(next, c)));
        let is_in_a_column = continues(row + 1) || row > 0 && continues(row - 1);
        !dates.is_empty()
            && !is_in_a_column
            && !block.row(row).any(is_a_mark)
            && (dates.len() > 1
                || among(DATES, &folded(block.text(row, 0)))
                || below.all(|text| text.is_empty() || looks_marked(text)))
            && all_below.any(looks_marked)
    }

    /// The header of a table that has a row a night.
    fn has_names_above_dates(&self, row: usize, header: Option<usize>) -> bool {
        let block = self.block;
        let most_dates = if block.is_turned { 1 } else { 3 };
        if !self.dates[row].is_empty() || !(1..=most_dates).contains(&self.dates[row + 1].len()) {
            return false;
        }
        let corner = folded(block.text(row, self.dates[row + 1][0]));
        let cells =
            || block.row(row).zip(block.row(row + 1)).filter(|(_, below)| looks_marked(below));
        let is_label = |text: &str| {
            !text.is_empty() && !looks_marked(text) && !text.starts_with(char::is_numeric)
        };
        let names_every_mark = cells().next().is_some()
            && cells().all(|(text, _)| is_label(text) && text.split(' ').count() <= 3);
        let repeats = |header: usize| {
            let old: Vec<&str> =
                block.row(header).filter(|text| is_label(text)).take(200).collect();
            block.row(row).take(200).any(|text| old.contains(&text) && !is_total(text))
        };
        let is_named = among(DATES, &corner) && corner != "day" || among(NAMES, &corner);
        let has_labels = block.row(row).filter(|text| is_label(text)).count() > 1;
        names_every_mark
            || has_labels && (is_named || !block.is_turned && header.is_some_and(repeats))
    }

    /// A header's titles go with it: the lone cells above it that are set apart from the table before.
    fn with_titles(&self, header: usize, earlier: Option<usize>) -> usize {
        let block = self.block;
        let is_title = |&row: &usize| {
            let mut filled = block.row(row).filter(|text| !text.is_empty());
            let (first, is_lone) = (filled.next(), filled.next().is_none());
            let is_apart = block.line(row, 0) > block.line(row - 1, 0) + 1;
            is_lone
                && self.dates[row].is_empty()
                && first.is_none_or(|text| is_apart || labels::period(text).is_some())
        };
        (earlier.unwrap_or(0) + 1..header)
            .rev()
            .take(3)
            .take_while(is_title)
            .last()
            .unwrap_or(header)
    }
}
