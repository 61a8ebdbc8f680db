//! The lines of a sheet and the table's own definitions, as people would write them.

use super::layout::{BY_NAME, Input, List, TEXT};
use super::sheet::note_label;
use crate::engine::event::{Defined, Entry};
use crate::engine::state::State;
use crate::text::{capitalised, comma_list, excerpt, names, outside_brackets};

/// A thing's name as the table spelt it in defining it, where that has capitals.
pub fn title<'s>(state: &'s State, key: &str) -> Option<&'s str> {
    let mut titles = state.campaign.definitions.iter().map(|own| own.name.as_str());
    titles.find(|title| names::is_title_of(title, key) && title.contains(char::is_uppercase))
}

pub fn thing_label(state: &State, name: &str) -> String {
    title(state, name).map_or_else(|| super::of(state).label(name), String::from)
}

/// "Health", or "Spell: Heron's Eye".
pub fn label(state: &State, key: &str) -> String {
    let titled = key.split_once(':').and_then(|(list, name)| Some((list, title(state, name)?)));
    match (note_label(key), titled) {
        (Some(note), _) => note,
        (None, Some((list, title))) => format!("{}: {title}", capitalised(&list.replace('-', " "))),
        (None, None) => super::of(state).label(key),
    }
}

/// "heals 1d4", or "DC 11". A switch is only named, and a formula with cases is too long to read out.
fn part(name: &str, value: &str) -> Option<String> {
    let name = name.trim().replace('-', " ");
    match value.trim() {
        "no" => None,
        number if name.len() == 2 && number.parse::<i64>().is_ok() => {
            Some(format!("{} {number}", name.to_uppercase()))
        }
        "yes" => Some(name),
        cases if cases.contains("if(") => Some(format!("{name} that varies")),
        value => Some(format!("{name} {value}")),
    }
}

fn parts(list: &List, typed: &str) -> String {
    let pieces = outside_brackets(typed, '/').into_iter().map(str::trim);
    let is_named = list.item.is_taken_by_name() && pieces.clone().next() == Some(BY_NAME);
    let in_words = |(at, piece): (usize, &str)| {
        let named = piece.split_once('=').filter(|(name, _)| !name.contains(['(', '<', '>']));
        match (named, list.parts.get(at).filter(|row| row.input == Input::Formula)) {
            (Some((name, value)), _) => part(name, value),
            (None, _) if piece == "0" => None,
            (None, Some(row)) if piece.contains(|c: char| c.is_ascii_digit()) => {
                part(&row.label.to_lowercase(), piece)
            }
            _ => Some(piece.into()),
        }
    };
    comma_list(pieces.skip(is_named.into()).enumerate().filter_map(in_words))
}

/// "bonus +4, damage 1d6+2, slashing". It is empty for a thing that is taken by its name alone.
pub fn value(state: &State, key: &str, typed: &str) -> String {
    let mut lists = super::of(state).layout().lists();
    match lists.find(|list| list.name_in(key).is_some()) {
        Some(list) if list.parts.len() > 1 || list.item.is_taken_by_name() => parts(list, typed),
        _ => typed.into(),
    }
}

/// A line of a sheet within a sentence, where a long note would hide the rest.
pub fn line(state: &State, label: &str, key: &str, typed: &str) -> String {
    match value(state, key, typed) {
        note if note_label(key).is_some() => format!("{label} “{}”", excerpt(&note, 60)),
        value if value.is_empty() => label.into(),
        value if value == typed => format!("{label} {value}"),
        parts => format!("{label} ({parts})"),
    }
}

/// As `line`, under its own label.
pub fn entry(state: &State, Entry { key, value }: &Entry) -> String {
    line(state, &label(state, key), key, &value.to_string())
}

/// "level 1, heals 1d4, quick", without any text that it has.
pub fn definition(defined: &Defined) -> String {
    let entries = defined.entries.iter().filter(|entry| entry.key != TEXT);
    comma_list(entries.filter_map(|entry| part(&entry.key, &entry.value.to_string())))
}
