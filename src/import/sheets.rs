//! Character and foe sheets in files: TOML for any game, or the game's own stat blocks.

use super::{luggage, plain_sheets};
use crate::engine::rules::sheet::{self, Read, Sheet};
use crate::engine::rules::{self, RuleSet};
use crate::engine::state::{Figure, State};
use crate::error::{Error, Result, refuse};
use crate::history::writings::Writing;
use crate::limits;
use crate::text::{self, line_at, names};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// Tables that only group keys, and add nothing to their names.
const GROUPS: [&str; 6] = ["pools", "sheet", "stats", "abilities", "characteristics", "defenses"];

pub fn read(file: &str, text: &str, state: &State, foe: bool) -> Result<Read> {
    if text.len() > limits::SHEET_BYTES {
        refuse!("{file} is over the limit of 4 MiB for sheets"; "split it into smaller files");
    }
    let rules = rules::of(state);
    if let Some(read) = rules.read_monsters(file, text) {
        return checked(read?, state, foe).map_err(|error| error.within(file));
    }
    let straightened = text::straightened(text);
    let parsed = DeTable::parse(text).map(|table| (table, text));
    let read = match parsed.or_else(|fault| {
        DeTable::parse(&straightened).map(|table| (table, &*straightened)).map_err(|_| fault)
    }) {
        Ok((table, text)) => {
            let mut reader =
                Toml { file, text, state: state.clone(), rules, foe, read: Read::default() };
            reader.document(table.get_ref())?;
            reader.read
        }
        Err(_) if text.len() > limits::STAT_BLOCK_BYTES && !file.ends_with(".toml") => {
            refuse!("{file} is over the limit of 256 KiB for stat blocks"; "paste the ones that you need into a file of their own")
        }
        Err(fault) => {
            match (!file.ends_with(".toml")).then(|| stat_blocks(text, state, foe)).flatten() {
                Some(read) => read,
                None => {
                    let (number, line) = line_at(text, fault.span().map_or(0, |span| span.start));
                    let key = rules.layout().keys().next().unwrap_or("hp");
                    if !text.contains('=') && !file.ends_with(".toml") {
                        refuse!("no sheet can be read from {file}"; "put the name on a line of its own, and under it figures such as {} 10", rules.label(key));
                    }
                    let hint = format!(
                        "write lines such as name = \"Kel\" and {key} = 10, with words and 3/7 in double quotes"
                    );
                    return Err(Error::new(format!(
                        "this is not a sheet in TOML: {}",
                        fault.message()
                    ))
                    .hint(hint)
                    .at_line(file, number, line));
                }
            }
        }
    };
    if read.sheets.is_empty() {
        refuse!("{file} names nobody"; "begin the sheet with a line such as name = \"Kel\"");
    }
    Ok(read)
}

fn stat_blocks(text: &str, state: &State, foe: bool) -> Option<Read> {
    let read = rules::of(state).read_stat_blocks(text);
    read.or_else(|| plain_sheets::read(text, state, foe)).filter(|read| !read.sheets.is_empty())
}

/// Tries every line, so that a fault names its monster before any is imported.
fn checked(read: Read, state: &State, foe: bool) -> Result<Read> {
    for Sheet { name, pairs, .. } in &read.sheets {
        let mut lines = pairs.iter().map(|pair| sheet::read_line(state, pair, foe));
        lines.try_for_each(|line| line.map(drop)).map_err(|error| error.within(name))?;
    }
    Ok(read)
}

struct Toml<'a> {
    file: &'a str,
    text: &'a str,
    /// With whatever the file has defined so far.
    state: State,
    rules: &'static dyn RuleSet,
    foe: bool,
    read: Read,
}

type Item<'t, 'i> = (&'t str, usize, &'t DeValue<'i>);

/// Each key with its offset and value, in the order written.
fn items<'t, 'i>(table: &'t DeTable<'i>) -> Vec<Item<'t, 'i>> {
    let mut items: Vec<Item<'t, 'i>> = table
        .iter()
        .map(|(key, value)| (&**key.get_ref(), key.span().start, value.get_ref()))
        .collect();
    items.sort_by_key(|(_, offset, _)| *offset);
    items
}

fn scalar(value: &DeValue<'_>) -> Option<String> {
    match value {
        DeValue::String(text) => Some(text.trim().to_owned()),
        DeValue::Integer(n) => Some(
            i64::from_str_radix(n.as_str(), n.radix())
                .map_or_else(|_| n.as_str().into(), |n| n.to_string()),
        ),
        DeValue::Float(number) => Some(number.as_str().trim_end_matches(".0").into()),
        _ => None,
    }
}

impl Toml<'_> {
    fn unused(&mut self, offset: usize, why: &str) {
        if self.read.unused.len() < limits::ENTRIES {
            let (number, line) = line_at(self.text, offset);
            self.read.unused.push((number, format!("{} ({why})", text::excerpt(line, 60))));
        }
    }

    /// One sheet with a name, or several: as `[[foe]]` tables, or each under its name.
    fn document(&mut self, table: &DeTable<'_>) -> Result<()> {
        let is_a_line = |&(key, _, value): &Item<'_, '_>| {
            names::same(key, "name")
                || GROUPS.contains(&key)
                || (scalar(value).is_some() && self.rules.field(key, self.foe, &self.state).is_ok())
        };
        if items(table).iter().any(is_a_line) {
            return self.sheet("", table);
        }
        for (key, offset, value) in items(table) {
            match value {
                DeValue::Table(inner) => self.sheet(key, inner)?,
                DeValue::Array(sheets) if sheets.iter().all(|sheet| sheet.get_ref().is_table()) => {
                    sheets
                        .iter()
                        .map(Spanned::get_ref)
                        .filter_map(DeValue::as_table)
                        .try_for_each(|inner| self.sheet("", inner))?;
                }
                _ => self.unused(offset, "it is on nobody's sheet"),
            }
        }
        Ok(())
    }

    fn sheet(&mut self, name: &str, table: &DeTable<'_>) -> Result<()> {
        let named = items(table).into_iter().filter(|(key, ..)| names::same(key, "name"));
        let own_name = named.filter_map(|(_, _, value)| scalar(value)).next_back();
        let mut sheet = Sheet { name: own_name.unwrap_or(name.into()), ..Sheet::default() };
        let (carried, lines): (Vec<_>, Vec<_>) =
            items(table).into_iter().partition(|(key, _, value)| luggage::is_luggage(key, value));
        for (key, offset, value) in carried {
            self.located(offset, luggage::read(&mut sheet.luggage, key, value, self.foe))?;
        }
        self.state = luggage::with_definitions(&self.state, &sheet.luggage);
        for (key, offset, value) in lines {
            match (names::fold(key).as_str(), scalar(value), value) {
                ("name", Some(_), _) => {}
                ("player", Some(player), _) if !self.foe => sheet.player = Some(player),
                ("count", Some(count), _) if self.foe => {
                    sheet.count = Some(
                        self.located(offset, sheet::within(&count, &(1..=limits::COPIES as i32)))?
                            as u32,
                    );
                }
                (group, _, DeValue::Table(inner)) => {
                    let prefix = if GROUPS.contains(&group) {
                        String::new()
                    } else {
                        format!("{}:", key.trim_end_matches('s'))
                    };
                    items(inner).into_iter().try_for_each(|(key, offset, value)| {
                        self.line(&mut sheet, (&format!("{prefix}{key}"), offset, value))
                    })?;
                }
                _ => self.line(&mut sheet, (key, offset, value))?,
            }
        }
        if sheet.name.is_empty() {
            let error = Error::new("this sheet has no name");
            let offset = items(table).first().map_or(0, |(_, offset, _)| *offset);
            return self
                .located(offset, Err(error.hint("give each a line such as name = \"Kel\"")));
        }
        self.read.sheets.push(sheet);
        Ok(())
    }

    fn located<T>(&self, offset: usize, result: Result<T>) -> Result<T> {
        result.map_err(|error| {
            let (number, line) = line_at(self.text, offset);
            error.at_line(self.file, number, line)
        })
    }

    /// A key that the rules do not know is reported. One that they know must have a good value.
    fn line(&mut self, sheet: &mut Sheet, (key, offset, value): Item<'_, '_>) -> Result<()> {
        let takes_any_key = self.rules.layout().tracks.is_empty() && !key.starts_with("text:");
        match (sheet::field(&self.state, key, self.foe), scalar(value)) {
            (Err(error), _) => {
                let guess = error.remedy().filter(|hint| hint.starts_with("did you mean"));
                self.unused(offset, guess.unwrap_or("the rules have no use for it"));
            }
            (Ok(_), Some(value))
                if !takes_any_key
                    || value.starts_with(|c: char| c.is_ascii_digit() || "+-".contains(c)) =>
            {
                let pair = (key.to_owned(), value);
                let read = sheet::read_line(&self.state, &pair, self.foe);
                let whose = |error: Error| match sheet.name.as_str() {
                    "" => error,
                    name => error.within(text::excerpt(name, 100)),
                };
                self.located(offset, read.map_err(whose))?;
                sheet.pairs.push(pair);
            }
            (Ok(_), _) => self.unused(offset, "it is not a number"),
        }
        Ok(())
    }
}

/// A sheet that `read` gives back the same, with all that its figure has.
pub fn to_toml(state: &State, figure: &Figure, page: Option<&Writing>) -> String {
    let mut head = toml::Table::new();
    head.insert("name".into(), figure.name.as_str().into());
    if let Some(player) = figure.player.and_then(|id| state.player(id).ok()) {
        head.insert("player".into(), player.name.as_str().into());
    }
    let value = |text: String| text.parse::<i64>().map_or_else(|_| text.into(), toml::Value::from);
    let lines: toml::Table =
        sheet::pairs(state, figure).into_iter().map(|(key, text)| (key, value(text))).collect();
    // Under its own heading, so that a pool may be called "name" or "count".
    head.insert("sheet".into(), lines.into());
    head.extend(luggage::write(state, figure, page));
    head.to_string()
}
