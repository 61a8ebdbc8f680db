//! One figure's sheet with today's values, in its game's own groups.

use super::{ACTIONS, Input, List, Row};
use crate::engine::event::Value;
use crate::engine::rules::{self, RuleSet, sheet, turns, wording};
use crate::engine::state::{Figure, Pool, State};
use crate::text::{Word, capitalised};
use serde::Serialize;

#[derive(Debug, Serialize)]
pub struct FilledGroup {
    pub label: Word,
    pub lines: Vec<Filled>,
}

/// One line of a figure's sheet.
#[derive(Debug, Serialize)]
pub struct Filled {
    /// The line's description, under its whole key and its own label.
    #[serde(flatten)]
    pub row: Row,
    /// What a move in `row.rolls` is given: the key without any prefix.
    pub name: Word,
    /// As an editor shows it and submits it. None where the sheet leaves it to the rules.
    pub written: Option<String>,
    /// What holds now, with effects: "3/8", "+5", "leather".
    pub today: String,
    pub pool: Option<Pool>,
    /// What rolling it adds or must get, to show beside its name: "+5", "85%".
    pub to_roll: Option<String>,
    /// Each effect that changes it, and by how much.
    pub effects: Vec<(Word, Value)>,
}

/// The lines that have a value, written or worked out. Groups with none are left out.
pub fn fill(state: &State, figure: &Figure) -> Vec<FilledGroup> {
    let rules = rules::of(state);
    let filler = Filler { state, figure, rules, written: sheet::pairs(state, figure) };
    let mut groups: Vec<FilledGroup> = Vec::new();
    for group in &rules.layout().groups {
        let rows = group.rows.iter().filter(|row| row.side.covers(figure.foe));
        let mut lines: Vec<Filled> = rows.filter_map(|row| filler.line(row.clone())).collect();
        lines.extend(group.lists.iter().flat_map(|list| filler.list(list)));
        groups.push(FilledGroup { label: group.label.clone(), lines });
    }
    // An earlier version of a game's file may have left lines that this one has no place for.
    let is_shown = |key: &Word| groups.iter().flat_map(|g| &g.lines).any(|l| l.row.key == *key);
    let strays = figure.sheet.iter().filter(|entry| !is_shown(&entry.key));
    let strays = strays.map(|entry| Row::new(&entry.key, rules.label(&entry.key), Input::Text));
    let lines = strays.filter_map(|row| filler.line(row)).collect();
    groups.push(FilledGroup { label: "Other".into(), lines });
    groups.retain(|group| !group.lines.is_empty());
    groups
}

struct Filler<'a> {
    state: &'a State,
    figure: &'a Figure,
    rules: &'a dyn RuleSet,
    written: Vec<sheet::Pair>,
}

impl Filler<'_> {
    fn list(&self, list: &List) -> Vec<Filled> {
        let has_a_row = |key: &str| self.rules.layout().rows().any(|row| row.key == key);
        let keys = self.figure.sheet.iter().map(|entry| entry.key.as_str());
        let mut names: Vec<&str> = Vec::new();
        for key in keys.filter(|key| !has_a_row(key)) {
            let detail = || {
                let (prefix, name) = key.split_once(':')?;
                list.details.iter().any(|detail| detail.key == prefix).then_some(name)
            };
            names.extend(list.name_in(key).or_else(detail).filter(|name| !names.contains(name)));
        }
        let common = list.common.iter().map(Word::as_str);
        names.extend(common.filter(|name| !names.contains(name)).collect::<Vec<_>>());
        names.into_iter().flat_map(|name| self.thing(list, name)).collect()
    }

    /// A thing is shown even with no value, as it can still be rolled. Its details follow it.
    fn thing(&self, list: &List, name: &str) -> Vec<Filled> {
        let label = capitalised(&wording::thing_label(self.state, name));
        let row = Row { key: list.key(name), label: label.as_str().into(), ..list.item.clone() };
        let details = list.details.iter().filter_map(|detail| {
            let key = format!("{}:{name}", detail.key).into();
            self.line(Row {
                key,
                label: format!("{label}: {}", detail.label).into(),
                ..detail.clone()
            })
        });
        [self.filled(row)].into_iter().chain(details).collect()
    }

    fn line(&self, row: Row) -> Option<Filled> {
        let can_be_rolled = row.input == Input::WorkedOut && !row.rolls.is_empty();
        Some(self.filled(row)).filter(|line| !line.today.is_empty() || can_be_rolled)
    }

    fn filled(&self, row: Row) -> Filled {
        let (figure, key) = (self.figure, row.key.as_str());
        let pool = sheet::pool_of(self.rules, key).and_then(|name| figure.pool(name)).cloned();
        let written = self.written.iter().find(|pair| pair.0 == key).map(|pair| pair.1.clone());
        let effects = figure.changes(key).map(|(name, by)| (name.clone(), by.clone())).collect();
        Filled {
            name: key.split_once(':').map_or(key, |(_, name)| name).into(),
            written,
            today: self.today(&row, pool.as_ref()),
            pool,
            to_roll: self.rules.to_roll(self.state, figure, key),
            effects,
            row,
        }
    }

    fn today(&self, row: &Row, pool: Option<&Pool>) -> String {
        let (figure, key) = (self.figure, row.key.as_str());
        let bonus = figure.bonus(key);
        let number = |number: i64| match row.input {
            Input::Bonus => format!("{number:+}"),
            _ => number.to_string(),
        };
        let worked_out = || self.rules.reading(self.state, figure, key)?.ok();
        let base = match (pool, figure.entry(key)) {
            (Some(pool), _) if pool.full == 0 && row.input == Input::Tally => pool.now.to_string(),
            (Some(pool), _) => format!("{}/{}", pool.now, pool.full),
            (None, _) if row.input.is_pool() => String::new(),
            (None, written) if key == ACTIONS => match turns::actions(figure) {
                1 if written.is_none() => String::new(),
                actions => actions.to_string(),
            },
            (None, Some(Value::Number(written))) => number(i64::from(*written) + bonus),
            (None, Some(Value::Text(text))) if bonus == 0 => wording::value(self.state, key, text),
            (None, Some(Value::Text(text))) => format!("{text} {bonus:+}"),
            (None, None) => match worked_out() {
                Some(Value::Number(value)) => number(value.into()),
                Some(Value::Text(text)) => text.to_string(),
                None if figure.changes(key).next().is_some() => number(bonus),
                None => String::new(),
            },
        };
        let dice = figure.changes(key).filter_map(|(_, by)| by.text());
        dice.fold(base, |all, dice| format!("{all} {dice}").trim().into())
    }
}
