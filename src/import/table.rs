//! A table of attendance: a grid either way round, or a row a night.

use super::cells::Grid;
use super::clauses::Reader;
use super::{Entry, Options, Place, Record, Said};
use crate::error::{Error, Result};
use crate::event::Mark;
use crate::text::dates::{self, Date, Written};
use crate::text::{and_list, count, excerpt, names};
use unicode_normalization::UnicodeNormalization;

const PRESENT: &str = "x ✓ ✔ ☑ ✅ √ • + y yes true t p present here in attended came ok ja oui si sí wahr vrai verdadero";
const AWAY: &str =
    "✗ ✘ ❌ ☐ n no false f a away absent out missed sick ill excused nein non falsch faux falso";
const BLANK: &str = "- – — n/a na #n/a null nan none \\n";
const TOTALS: &str =
    "total totals sum count attended attendance average percent percentage % subtotal grandtotal";
const PASSED_OVER: &str = "# no no. nr number id index row session game week day weekday time start end hours location place \
    venue host gm dm email character class unnamed:0";

fn among(words: &str, cell: &str) -> bool {
    words.split_whitespace().any(|word| word == cell)
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Cell {
    Blank,
    Marked(Mark),
    Cancelled,
}

fn cell(text: &str) -> Option<Cell> {
    let text: String = text.nfkc().flat_map(char::to_lowercase).collect();
    let number = text.replace(',', ".").parse::<f64>().ok();
    Some(match text.trim_end_matches(['\u{FE0F}', '.']) {
        _ if number == Some(1.0) => Cell::Marked(Mark::Present),
        _ if number == Some(0.0) => Cell::Marked(Mark::Away),
        text if text.is_empty() || among(BLANK, text) => Cell::Blank,
        text if among(PRESENT, text) => Cell::Marked(Mark::Present),
        text if among(AWAY, text) => Cell::Marked(Mark::Away),
        "l" | "late" => Cell::Marked(Mark::Late),
        "?" | "unknown" | "maybe" | "tbd" => Cell::Marked(Mark::Unknown),
        "cancelled" | "canceled" | "no game" => Cell::Cancelled,
        _ => return None,
    })
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Role {
    Player,
    Listing(Mark),
    /// The mark of whoever the row names, in a table with a row for each player and night.
    Mark,
    State,
    Summary,
    PassedOver,
    NotUnderstood,
}

fn is_total(label: &str) -> bool {
    among(TOTALS, &names::fold(label.trim_end_matches(':')))
        || label.to_lowercase().starts_with("total ")
}

fn role(heading: &str, cells: &[&str], reader: &Reader) -> Role {
    let filled: Vec<&str> =
        cells.iter().copied().filter(|text| cell(text) != Some(Cell::Blank)).collect();
    let marks = filled.iter().filter(|text| cell(text).is_some()).count();
    let all_marks = marks == filled.len() && marks > 0;
    let worded = all_marks
        && filled.iter().any(|text| {
            text.starts_with(char::is_alphabetic) && cell(text) != Some(Cell::Cancelled)
        });
    let numeric = !filled.is_empty() && filled.iter().all(|text| text.parse::<f64>().is_ok());
    match names::fold(heading.trim_end_matches(':')).as_str() {
        _ if reader.knows(heading) && (all_marks || filled.is_empty()) => Role::Player,
        "status" | "mark" | "attendance" | "attended" | "present" if worded => Role::Mark,
        "" if filled.is_empty() || numeric => Role::PassedOver,
        "" => Role::NotUnderstood,
        _ if worded => Role::Player,
        "state" | "status" => Role::State,
        "notes" | "note" | "summary" | "comment" | "comments" | "description" | "recap"
        | "title" | "whathappened" => Role::Summary,
        "players" | "player" | "name" | "present" | "attendees" | "attendance" | "attended"
        | "who"
            if !numeric =>
        {
            Role::Listing(Mark::Present)
        }
        "away" | "absent" | "missing" | "absentees" if !numeric => Role::Listing(Mark::Away),
        "late" if !numeric => Role::Listing(Mark::Late),
        "players" | "present" | "away" | "absent" | "late" => Role::PassedOver,
        folded if is_total(heading) || among(PASSED_OVER, folded) => Role::PassedOver,
        _ if filled.is_empty() || marks * 2 > filled.len() => Role::Player,
        _ => Role::NotUnderstood,
    }
}

/// A spreadsheet's count of days, as a date column shows when it has lost its format.
fn serial_date(text: &str) -> Option<Written> {
    let days =
        text.trim_end_matches(".0").parse().ok().filter(|days| (25_000..80_000).contains(days))?;
    Date::from_ymd_opt(1899, 12, 30)?
        .checked_add_days(chrono::Days::new(days))
        .map(Written::exactly)
}

/// A table turned so that each night is a row. Each cell keeps the line that it was on.
struct Turned<'a> {
    rows: Vec<Vec<(usize, &'a str)>>,
    dates: Vec<Option<Written>>,
    column: usize,
    /// The file had a column a night.
    was_across: bool,
}

fn turn(grid: &Grid, read: fn(&str) -> Option<Written>) -> Option<Turned<'_>> {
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
    fn header(&self) -> Option<usize> {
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
    fn body(&self, header: usize) -> impl Iterator<Item = usize> + use<> {
        (if self.was_across { 0 } else { header }..self.rows.len())
            .filter(move |&row| row != header)
    }

    fn place(&self, row: usize, column: usize) -> Place {
        let line = self.rows[row][column].0;
        let cells = self.rows.iter().flatten().filter(|(on, _)| *on == line).map(|(_, text)| *text);
        Place { line, text: excerpt(&cells.take(20).collect::<Vec<_>>().join(" | "), 200) }
    }

    /// As `place`, without searching the table.
    fn night_place(&self, row: usize) -> Place {
        let (line, text) = self.rows[row][self.column];
        Place { line, text: text.into() }
    }
}

pub fn no_table() -> Error {
    Error::new("no table of attendance was found")
        .hint("it needs dates in one row or column, and headings such as Date,Ana,Ben or Date,Players,Notes")
}

pub fn read_workbook(
    sheets: Vec<(String, Grid)>,
    known: &[&str],
    options: &Options,
) -> Result<Record> {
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
        (!skipped.is_empty())
            .then(|| format!("No attendance was found on the sheet {}.", and_list(skipped))),
    );
    Ok(record)
}

pub fn read(grid: &Grid, known: &[&str], options: &Options) -> Option<Record> {
    let table = turn(grid, dates::whole).or_else(|| turn(grid, serial_date))?;
    let (header, reader) = (table.header()?, Reader::new(known));
    let nights: Vec<usize> = table.body(header).filter(|&row| table.dates[row].is_some()).collect();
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
            role(heading, &cells, &reader)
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
        let place = if self.record.unread.len() < 200 {
            self.table.place(row, column)
        } else {
            self.table.night_place(row)
        };
        self.record.unread.push((place, why));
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
                && !cells.iter().any(|(_, text)| is_total(text))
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
            match (self.roles[column], cell(text)) {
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
