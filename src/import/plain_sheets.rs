//! Stat blocks for a game with no shape of its own: a name, then figures such as `PS: 25 MD 12, Dagger 3`.

use crate::engine::rules::sheet::{self, Pair, Read, Sheet};
use crate::engine::rules::{self, layout::Input, layout::Row};
use crate::engine::state::State;
use crate::limits;
use crate::text::{excerpt, names};
use std::collections::HashSet;

/// The most words in the label of a line or a thing.
const LONGEST_LABEL: usize = 4;

/// None for a text with `=` in it, which was meant as TOML.
pub fn read(text: &str, state: &State, foe: bool) -> Option<Read> {
    let (mut read, mut starts_a_block) = (Read::default(), true);
    let mut keys = HashSet::new();
    // A title is a name only once a figure follows it.
    let mut title: Option<(usize, String)> = None;
    for (number, line) in (1..).zip(Some(text).filter(|text| !text.contains('='))?.lines()) {
        let line = line.replace(['*', '_'], "");
        let line = line.trim_matches(|c: char| c.is_whitespace() || "#>•".contains(c));
        let is_first = std::mem::replace(&mut starts_a_block, line.is_empty());
        if line.is_empty() || is_a_heading(line, state) {
            continue;
        }
        let named = line.split_once(':').filter(|(label, _)| names::same(label, "name"));
        let (pairs, mut unused, definitions) = match rules::of(state).read_attacks(line, state) {
            Some(Sheet { pairs, luggage, .. }) => (pairs, Vec::new(), luggage.definitions),
            None => {
                let (pairs, unused) = figures(line, state, foe);
                (pairs, unused, Vec::new())
            }
        };
        if named.is_some() || is_first && pairs.is_empty() && !line.contains(':') {
            let name = named.map_or(line, |(_, name)| name.trim());
            read.unused.extend(title.replace((number, name.into())));
            continue;
        }
        let new = title.take_if(|_| !pairs.is_empty());
        if let Some((_, name)) = new {
            read.sheets.push(Sheet { name, ..Sheet::default() });
            keys = HashSet::new();
        }
        if let Some(sheet) = read.sheets.last_mut() {
            sheet.luggage.definitions.extend(definitions);
        }
        for (key, value) in pairs {
            match read.sheets.last_mut() {
                Some(sheet) if keys.insert(key.clone()) => sheet.pairs.push((key, value)),
                Some(_) => unused.push(format!("a second {key} {value}")),
                None => unused = vec![line.into()],
            }
        }
        read.unused.extend((!unused.is_empty()).then(|| (number, unused.join(", "))));
    }
    read.unused.extend(title);
    read.unused.sort();
    read.unused.truncate(limits::ENTRIES);
    read.unused.iter_mut().for_each(|(_, words)| *words = excerpt(words, 70));
    let advice = "A line is used if it has a name from the game's sheet, or of a weapon that it knows, and then a number. Add the rest by editing the sheet.";
    read.report = (!read.unused.is_empty()).then(|| advice.into());
    Some(read).filter(|read| !read.sheets.is_empty())
}

/// Such as "Skills" or "Weapons:".
fn is_a_heading(words: &str, state: &State) -> bool {
    let layout = rules::of(state).layout();
    let groups = layout.groups.iter().map(|group| &group.label);
    let mut labels = groups.chain(layout.lists().map(|list| &list.item.label));
    let words = words.trim_end_matches(':');
    labels.any(|label| names::same(label.trim_end_matches('s'), words.trim_end_matches(['s', 'S'])))
}

/// The sheet's lines that a line of text gives, and the rest of it.
fn figures(line: &str, state: &State, foe: bool) -> (Vec<Pair>, Vec<String>) {
    let (mut pairs, mut unused) = (Vec::new(), Vec::new());
    // A comma with no space after it may be part of a number.
    for item in line.split([';', '|']).flat_map(|part| part.split(", ")) {
        let mut label: Vec<&str> = Vec::new();
        let words = item.split_whitespace().flat_map(|word| word.split_inclusive(':'));
        let is_padding =
            |word: &&str| [":", "rank", "natural"].iter().any(|own| own.eq_ignore_ascii_case(word));
        for typed in words.filter(|word| !is_padding(word)) {
            let word = typed.trim_end_matches(['.', ',', ':']);
            // A figure that cannot be read must not take the next one with it.
            let is_a_row = |word| row(word, state).is_some();
            if (2..=LONGEST_LABEL).contains(&label.len()) && is_a_row(label[0]) && is_a_row(word) {
                unused.push(std::mem::take(&mut label).join(" "));
            }
            let read = || {
                let read = |value| pair(&label.join(" "), value, state, foe);
                read(word).or_else(|| read(Some("0").filter(|_| names::same(word, "none"))?))
            };
            let is_short = (1..=LONGEST_LABEL).contains(&label.len());
            if let Some(pair) = is_short.then(read).flatten() {
                pairs.push(pair);
            } else if word.ends_with(|c: char| c.is_ascii_digit() || ")%".contains(c)) {
                unused.push([&label[..], &[word]].concat().join(" "));
            } else if !(label.is_empty() && typed.ends_with(':') && is_a_heading(word, state)) {
                label.push(word);
                continue;
            }
            label.clear();
        }
        // A weapon or a skill that is only named is had at rank 0.
        let named = label.join(" ");
        match pair(&named, "0", state, foe).filter(|(key, _)| key.contains(':')) {
            Some(pair) => pairs.push(pair),
            None => unused.extend((!named.is_empty()).then_some(named)),
        }
    }
    (pairs, unused)
}

fn row(label: &str, state: &State) -> Option<&'static Row> {
    let mut rows = rules::of(state).layout().rows();
    rows.find(|row| names::same(&row.label, label) || names::same(&row.key, label))
}

/// If the label names a line of the sheet or a thing in one of its lists, and the value will do for that.
fn pair(label: &str, value: &str, state: &State, foe: bool) -> Option<Pair> {
    let layout = rules::of(state).layout();
    let is_a_number =
        value.trim_start_matches(['+', '-']).starts_with(|c: char| c.is_ascii_digit());
    let key = match row(label, state) {
        Some(row) if row.input.is_typed() && (is_a_number || row.input != Input::Text) => {
            row.key.clone()
        }
        None if is_a_number => layout.lists().find_map(|list| {
            let known = list.names_in(state).into_iter().find(|name| names::same(name, label));
            let any = || list.prefix().is_empty().then(|| sheet::own_name(label).ok())?;
            Some(list.key(&known.or_else(any)?))
        })?,
        _ => return None,
    };
    let pair = (key.into(), value.into());
    sheet::read_line(state, &pair, foe).is_ok().then_some(pair)
}
