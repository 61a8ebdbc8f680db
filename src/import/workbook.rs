//! The sheets of an xlsx file.

use super::cells::{Grid, Room, tidy, too_many_lines};
use super::table::columns::{Cell, remarked};
use crate::error::{Error, Result, refuse};
use crate::limits;
use crate::text::Word;
use calamine::{Data, DataType, Dimensions, Reader, SheetVisible, Xlsx};
use std::collections::BTreeMap;
use std::io::{Cursor, Read};

pub struct Sheet {
    pub name: String,
    pub hidden: bool,
    pub grid: Grid,
}

pub fn is_one(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xD0\xCF\x11\xE0")
}

fn unreadable(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("this is not a spreadsheet that can be read ({cause})"))
        .hint("save it again as xlsx or CSV, with no password")
}

/// Unpacks it to nowhere, as the sizes that an archive states need not be true.
fn check_size(bytes: &[u8]) -> Result<()> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
    let mut left = limits::WORKBOOK_BYTES;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(unreadable)?;
        let size = match part.size() {
            stated if stated > left => stated,
            _ => {
                std::io::copy(&mut part.take(left + 1), &mut std::io::sink()).map_err(unreadable)?
            }
        };
        if size > left {
            refuse!("unpacked, it is over the limit of 128 MiB"; "copy the attendance to a file of its own");
        }
        left -= size;
    }
    Ok(())
}

fn text_of(cell: &Data) -> Word {
    match cell {
        Data::DateTime(time) if !(1.0..200_000.0).contains(&time.as_f64()) => {
            time.as_f64().to_string().into()
        }
        Data::DateTime(_) => cell.as_date().map(|date| date.to_string().into()).unwrap_or_default(),
        other => tidy(&other.to_string()),
    }
}

struct Cells<'a> {
    rows: BTreeMap<u32, Vec<Word>>,
    room: &'a mut Room,
}

impl Cells<'_> {
    fn put(&mut self, (row, column): (u32, u32), text: Word) -> Result<()> {
        let (row, column) = (self.rows.entry(row).or_default(), column as usize);
        let grown = (column + 1).saturating_sub(row.len());
        self.room.take(grown.max(1) + text.len() / 16)?;
        row.resize(row.len() + grown, Word::default());
        row[column] = text;
        if self.rows.len() > limits::IMPORT_LINES { Err(too_many_lines()) } else { Ok(()) }
    }

    /// A merged cell holds for every row that it covers, and a mark for every column too.
    /// A title or a heading stays in its first column.
    fn spread(&mut self, Dimensions { start, end }: Dimensions) -> Result<()> {
        let first = self.rows.get(&start.0).and_then(|row| row.get(start.1 as usize));
        let Some(text) = first.filter(|text| !text.is_empty()).cloned() else { return Ok(()) };
        let is_mark = remarked(&text).is_some_and(|cell| cell != Cell::Blank)
            || super::table::key::is_symbol(&text);
        let last = if is_mark { end.1 } else { start.1 };
        for row in start.0..=end.0 {
            self.room.take(1)?;
            (start.1..=last).try_for_each(|column| self.put((row, column), text.clone()))?;
        }
        Ok(())
    }
}

/// Each sheet that has anything on it.
pub fn sheets(bytes: &[u8]) -> Result<Vec<Sheet>> {
    check_size(bytes)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(unreadable)?;
    let (mut sheets, mut room, mut lines) = (Vec::new(), Room::default(), 0);
    if workbook.sheets_metadata().len() > limits::ENTRIES {
        refuse!("it is over the limit of 1,000 sheets"; "copy the attendance to a file of its own");
    }
    for calamine::Sheet { name, visible, .. } in workbook.sheets_metadata().to_vec() {
        let mut cells = Cells { rows: BTreeMap::new(), room: &mut room };
        let Ok(mut reader) = workbook.worksheet_cells_reader(&name) else { continue };
        while let Some(cell) = reader.next_cell().map_err(unreadable)? {
            let text = text_of(&cell.get_value().clone().into());
            if !text.is_empty() {
                cells.put(cell.get_position(), text)?;
            }
        }
        drop(reader);
        let merged = workbook.merge_cells_by_sheet_name(&name).map_err(unreadable)?;
        merged.into_iter().try_for_each(|range| cells.spread(range))?;
        lines += cells.rows.len();
        if lines > limits::IMPORT_LINES {
            return Err(too_many_lines());
        }
        let rows = cells.rows.into_iter().map(|(row, cells)| (row as usize + 1, cells)).collect();
        let grid = Grid { from_1904: workbook.has_1904_epoch(), ..Grid::new(rows, &mut room)? };
        if !grid.rows.is_empty() {
            sheets.push(Sheet { name, hidden: visible != SheetVisible::Visible, grid });
        }
    }
    Ok(sheets)
}
