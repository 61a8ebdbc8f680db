//! Stat blocks for a game with no shape of its own: a name, then figures such as `PS: 25 MD 12, Dagger 3`.

use crate::engine::rules::sheet::{self, Pair, Read, Sheet};
use crate::engine::rules::{self, layout::Input};
use crate::engine::state::State;
use crate::limits;
use crate::text::{excerpt, names};

/// None for a text with `=` in it, which was meant as TOML.
pub fn read(text: &str, state: &State, foe: bool) -> Option<Read> {
    let (mut read, mut starts_a_block) = (Read::default(), true);
    for (number, line) in (1..).zip(text.lines()).take_while(|_| !text.contains('=')) {
        let line = line.replace(['*', '_'], "");
        let line = line.trim_matches(|c: char| c.is_whitespace() || "#>•".contains(c));
        let is_first = std::mem::replace(&mut starts_a_block, line.is_empty());
        let named = line.split_once(':').filter(|(label, _)| names::same(label, "name"));
        let (pairs, unused) = figures(line, state, foe);
        if named.is_some()
            || is_first && pairs.is_empty() && !line.is_empty() && !line.contains(':')
        {
            let name = named.map_or(line, |(_, name)| name.trim()).into();
            read.sheets.push(Sheet { name, ..Sheet::default() });
            continue;
        }
        let mut unused = unused.join(", ");
        match read.sheets.last_mut() {
            Some(sheet) => {
                for pair in pairs {
                    match sheet.pairs.iter().any(|earlier| earlier.0 == pair.0) {
                        true => unused += &format!(" a second {} {}", pair.0, pair.1),
                        false => sheet.pairs.push(pair),
                    }
                }
            }
            None => unused = line.into(),
        }
        if !unused.is_empty() && read.unused.len() < limits::ENTRIES {
            read.unused.push((number, excerpt(unused.trim(), 70)));
        }
    }
    // A heading, or a remark between two blocks, is nobody.
    let (sheets, others) = read.sheets.into_iter().partition(|own| !own.pairs.is_empty());
    let others: Vec<Sheet> = others;
    let place = |name: &str| (1..).zip(text.lines()).find(|line| line.1.contains(name));
    let others = others.iter().take(20).filter_map(|own| place(&own.name));
    read.unused.extend(others.map(|(number, line)| (number, excerpt(line, 70))));
    read.unused.sort();
    Some(Read { sheets, ..read }).filter(|read| !read.sheets.is_empty())
}

/// The sheet's lines that a line of text gives, and the rest of it.
fn figures(line: &str, state: &State, foe: bool) -> (Vec<Pair>, Vec<String>) {
    let (mut pairs, mut unused) = (Vec::new(), Vec::new());
    for item in line.split([',', ';', '|']) {
        let mut label: Vec<&str> = Vec::new();
        let words = item.split([' ', '\t', ':', '\u{a0}']).filter(|word| !word.is_empty());
        for word in words.map(|word| word.trim_end_matches('.')) {
            // "Weapons: Dagger 3" is read by its last words.
            let tails = (label.len().saturating_sub(3)..label.len())
                .map(|from| (from, label[from..].join(" ")));
            let mut found =
                tails.filter_map(|(from, label)| Some((from, pair(&label, word, state, foe)?)));
            match found.next() {
                Some((from, pair)) if from == 0 || item.contains(':') => pairs.push(pair),
                _ if word.starts_with(|c: char| c.is_ascii_digit()) && !label.is_empty() => {
                    unused.push(format!("{} {word}", label.join(" ")));
                }
                _ => {
                    label.push(word);
                    continue;
                }
            }
            label.clear();
        }
        unused.extend((!label.is_empty()).then(|| label.join(" ")));
    }
    (pairs, unused)
}

/// If the label names a line of the sheet or a thing in one of its lists, and the value will do for that.
fn pair(label: &str, value: &str, state: &State, foe: bool) -> Option<Pair> {
    let layout = rules::of(state).layout();
    let is_a_number =
        value.trim_start_matches(['+', '-']).starts_with(|c: char| c.is_ascii_digit());
    let row =
        layout.rows().find(|row| names::same(&row.label, label) || names::same(&row.key, label));
    let key = match row {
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
