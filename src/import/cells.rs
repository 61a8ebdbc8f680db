//! Spreadsheets and delimited text, as rows of cells.

use super::markup;
use crate::error::{Error, Result, refuse};
use calamine::{Data, DataType, Reader, Xlsx};
use std::collections::BTreeMap;
use std::io::Cursor;

/// Rows times columns. A sheet with one far-off cell would otherwise fill the memory.
pub const MOST_CELLS: usize = 4_000_000;

/// Each row with its line number. Rows are all one width, and none is empty or only a ruled line.
#[derive(Debug, Default)]
pub struct Grid {
    pub rows: Vec<(usize, Vec<String>)>,
}

impl Grid {
    pub fn new(rows: impl Iterator<Item = (usize, Vec<String>)>) -> Option<Self> {
        let is_rule = |cell: &String| cell.chars().all(|c| "-:=".contains(c));
        let mut rows: Vec<_> = rows.filter(|(_, cells)| !cells.iter().all(is_rule)).collect();
        let width = rows
            .iter()
            .filter_map(|(_, cells)| cells.iter().rposition(|cell| !cell.is_empty()))
            .max()?
            + 1;
        if width.saturating_mul(rows.len()) > MOST_CELLS {
            return None;
        }
        rows.iter_mut().for_each(|(_, cells)| cells.resize(width, String::new()));
        Some(Self { rows })
    }

    pub fn width(&self) -> usize {
        self.rows.first().map_or(0, |(_, cells)| cells.len())
    }
}

/// Trims a cell, and drops the apostrophe that stops a spreadsheet running it as a formula.
fn tidy(cell: &str) -> String {
    let cell =
        cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{FEFF}' | '\u{200B}'));
    let guarded = cell.strip_prefix('\'').filter(|text| crate::text::could_be_formula(text));
    let literal = cell.strip_prefix("=\"").and_then(|text| text.strip_suffix('"'));
    guarded.or(literal).unwrap_or(cell).to_owned()
}

/// The text split by each separator that it contains.
pub fn from_text(text: &str) -> Vec<Grid> {
    let separators = [b'\t', b';', b',', b'|']
        .into_iter()
        .filter(|separator| text.as_bytes().contains(separator));
    let split = |separator: u8| {
        // A space after the separator would otherwise hide the quote that follows it.
        let spaced = format!("{} \"", separator as char);
        let quoted_bare = text.contains(&format!("{}\"", separator as char));
        let text =
            if quoted_bare { text.into() } else { text.replace(&spaced, &spaced.replace(' ', "")) };
        let mut reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(separator)
            .from_reader(text.as_bytes());
        let rows = reader.records().map_while(Result::ok).map(|record| {
            let start = record
                .position()
                .map_or((0, 0), |position| (position.line() as usize, position.byte() as usize));
            // A record's position is that of any blank lines before it.
            let blank =
                text.as_bytes().iter().skip(start.1).take_while(|&&byte| byte == b'\n').count();
            // Bars make a Markdown table.
            let words =
                |cell| if separator == b'|' { markup::plain(cell, false) } else { tidy(cell) };
            (start.0 + blank, record.iter().map(words).collect::<Vec<_>>())
        });
        Grid::new(rows)
    };
    separators.filter_map(split).collect()
}

pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xD0\xCF\x11\xE0")
}

fn unreadable(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("this is not a spreadsheet that can be read ({cause})"))
        .hint("save it again as xlsx or CSV, with no password")
}

fn text_of(cell: &Data) -> String {
    match cell {
        Data::DateTime(time) if !(1.0..200_000.0).contains(&time.as_f64()) => {
            time.as_f64().to_string()
        }
        Data::DateTime(_) => cell.as_date().map(|date| date.to_string()).unwrap_or_default(),
        other => tidy(&other.to_string()),
    }
}

/// Each sheet that has anything on it, by name.
pub fn from_workbook(bytes: &[u8]) -> Result<Vec<(String, Grid)>> {
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(unreadable)?;
    let mut sheets = Vec::new();
    for name in workbook.sheet_names() {
        let Ok(mut cells) = workbook.worksheet_cells_reader(&name) else { continue };
        let (mut rows, mut held): (BTreeMap<u32, Vec<String>>, usize) = Default::default();
        while let Some(cell) = cells.next_cell().map_err(unreadable)? {
            let ((row, column), text) =
                (cell.get_position(), text_of(&cell.get_value().clone().into()));
            if !text.is_empty() {
                let row = rows.entry(row).or_default();
                let grown = (column as usize + 1).saturating_sub(row.len());
                held += grown + text.len() / 16;
                if held > MOST_CELLS {
                    refuse!("the sheet {name} is over the limit of 4,000,000 cells"; "copy the attendance to a sheet of its own");
                }
                row.resize(row.len() + grown, String::new());
                row[column as usize] = text;
            }
        }
        let grid = Grid::new(rows.into_iter().map(|(row, cells)| (row as usize + 1, cells)));
        sheets.extend(grid.map(|grid| (format!("the sheet {name}"), grid)));
    }
    Ok(sheets)
}
