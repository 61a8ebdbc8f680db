//! A table as rows of cells, whatever it was read from.

use crate::error::{Error, Result, refuse};
use crate::limits;
use crate::text::{Word, names};

/// A row, and the line that it is on.
pub type Row = (usize, Vec<Word>);

/// Rows are all one width, and none is empty or only a ruled line.
#[derive(Debug, Default)]
pub struct Grid {
    pub rows: Vec<Row>,
    /// A count of days is from 1904, as in an old Mac's workbook.
    pub from_1904: bool,
}

/// What is left of the limit on one file's cells.
pub struct Room(usize);

impl Default for Room {
    fn default() -> Self {
        Self(limits::IMPORT_CELLS)
    }
}

impl Room {
    pub fn take(&mut self, cells: usize) -> Result<()> {
        let Some(left) = self.0.checked_sub(cells) else {
            refuse!("it is over the limit of 4,000,000 cells"; "copy the attendance to a file of its own");
        };
        self.0 = left;
        Ok(())
    }
}

pub fn too_many_lines() -> Error {
    Error::new("it is over the limit of 200,000 lines").hint("split it into smaller files")
}

pub fn too_many_marks() -> Error {
    Error::new("it is over the limit of 500,000 marks").hint("split it into smaller files")
}

const FIRST_NAMES: [&str; 6] = ["firstname", "first", "givenname", "forename", "vorname", "prénom"];
const LAST_NAMES: [&str; 6] = ["lastname", "last", "surname", "familyname", "nachname", "nom"];

fn is_ditto(cell: &str) -> bool {
    matches!(cell, "\"" | "〃" | "“" | "”" | "„" | "-\"-" | "ditto" | "Ditto")
}

impl Grid {
    /// The cells that it is given have been counted against `room`. Those that fill it out have not.
    pub fn new(mut rows: Vec<Row>, room: &mut Room) -> Result<Self> {
        let is_rule = |cell: &Word| cell.chars().all(|c| "-:=".contains(c));
        rows.retain(|(_, cells)| !cells.iter().all(is_rule));
        let ends = rows.iter().filter_map(|(_, cells)| cells.iter().rposition(|c| !c.is_empty()));
        let width = ends.max().map_or(0, |last| last + 1);
        room.take(rows.iter().map(|(_, cells)| width.saturating_sub(cells.len())).sum())?;
        for (_, cells) in &mut rows {
            cells.resize(width, Word::default());
            cells.shrink_to_fit();
        }
        let mut grid = Self { rows, from_1904: false };
        grid.follow_dittos();
        grid.join_names();
        Ok(grid)
    }

    pub fn width(&self) -> usize {
        self.rows.first().map_or(0, |(_, cells)| cells.len())
    }

    pub fn filled(&self) -> usize {
        self.rows.iter().flat_map(|(_, cells)| cells).filter(|cell| !cell.is_empty()).count()
    }

    /// The first row is the header at best, which no ditto means.
    fn follow_dittos(&mut self) {
        for row in 2..self.rows.len() {
            for column in 0..self.width() {
                if is_ditto(&self.rows[row].1[column]) {
                    self.rows[row].1[column] = self.rows[row - 1].1[column].clone();
                }
            }
        }
    }

    /// A column of first names and one of surnames become one of names.
    fn join_names(&mut self) {
        let mut halves: Option<(usize, usize)> = None;
        for (_, cells) in &mut self.rows {
            let is_among = |words: &[&str], cell: &Word| {
                (3..15).contains(&cell.len()) && words.contains(&names::fold(cell).as_str())
            };
            let find = |words: &[&str]| cells.iter().position(|cell| is_among(words, cell));
            let headed = find(&LAST_NAMES)
                .and_then(|last| Some((find(&FIRST_NAMES).or_else(|| find(&["name"]))?, last)));
            halves = headed.or(halves);
            if let Some((first, last)) = halves {
                let surname = std::mem::take(&mut cells[last]);
                cells[first] = match headed {
                    Some(_) => "Name".into(),
                    None => format!("{} {surname}", cells[first]).trim().into(),
                };
            }
        }
    }
}

/// Trims a cell, and drops the apostrophe that stops a spreadsheet running it as a formula.
pub fn tidy(cell: &str) -> Word {
    let is_padding = |c: char| {
        c.is_whitespace() || matches!(c, '\u{FEFF}' | '\u{200B}' | '\u{200E}' | '\u{200F}')
    };
    let cell = cell.trim_matches(is_padding);
    let guarded = cell.strip_prefix('\'').filter(|text| crate::text::could_be_formula(text));
    let literal = cell.strip_prefix("=\"").and_then(|text| text.strip_suffix('"'));
    guarded.or(literal).unwrap_or(cell).into()
}
