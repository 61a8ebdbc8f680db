//! The sheet editor: a labelled input for each line that a game's layout has.

use crate::engine::rules::layout::{BY_NAME, Input, List, Row};
use crate::engine::rules::{self, sheet::Pair};
use crate::engine::state::State;
use crate::text::capitalised;

pub struct EditorGroup {
    pub label: String,
    pub advice: String,
    pub lines: Vec<EditorLine>,
    pub lists: Vec<EditorList>,
    /// It has a value already, matters in every fight, or has what a new sheet will roll.
    pub is_open: bool,
}

pub struct EditorLine {
    pub key: String,
    pub label: String,
    /// What the sheet has now. A line that still holds this is not sent.
    pub was: String,
    /// What it is while its inputs are blank, as for a weapon that the rules know by name.
    pub usual: String,
    /// Its inputs are parts, each with a label of its own.
    pub has_parts: bool,
    /// One, or the parts of a value that are joined by slashes.
    pub inputs: Vec<EditorInput>,
}

pub struct EditorInput {
    pub label: String,
    pub value: String,
    pub placeholder: String,
    pub choices: Vec<(String, String)>,
    /// Only the choices will do.
    pub is_closed: bool,
    /// Any number of the choices may be ticked.
    pub is_several: bool,
    pub is_text: bool,

    pub usual: Option<(i32, i32)>,
}

pub struct EditorList {
    pub prefix: String,
    pub label: String,
    pub lines: Vec<EditorLine>,
    /// For a new thing: its name, and its value.
    pub name: EditorInput,
    pub blank: EditorLine,
}

impl EditorInput {
    pub fn has(&self, choice: &str) -> bool {
        self.value.split(',').any(|own| own.trim() == choice)
    }
}

fn input(row: &Row, value: &str) -> EditorInput {
    let choices = match &row.input {
        Input::Choice(choices) | Input::NumberOrChoice(choices) | Input::Several(choices) => {
            &choices[..]
        }
        _ => &[],
    };
    EditorInput {
        label: row.label.to_string(),
        value: value.into(),
        placeholder: row.default.as_deref().unwrap_or_default().into(),
        choices: choices
            .iter()
            .map(|own| (own.to_string(), capitalised(&own.replace('-', " "))))
            .collect(),
        is_closed: matches!(row.input, Input::Choice(_)),
        is_several: matches!(row.input, Input::Several(_)),
        is_text: row.input == Input::Text,
        usual: row.usual.clone().map(std::ops::RangeInclusive::into_inner),
    }
}

struct Editor<'a> {
    state: &'a State,
    existing: &'a [Pair],
    given: &'a [Pair],
}

fn value<'p>(pairs: &'p [Pair], key: &str) -> Option<&'p str> {
    pairs.iter().rfind(|pair| pair.0 == key).map(|pair| pair.1.as_str())
}

impl Editor<'_> {
    fn line(&self, key: &str, label: String, row: &Row, parts: &[Row]) -> EditorLine {
        let was = value(self.existing, key).unwrap_or_default();
        let now = value(self.given, key).unwrap_or(was);
        let is_had = row.is_taken_by_name();
        let mut pieces = now.splitn(parts.len().max(1), '/');
        let rows = if parts.is_empty() { std::slice::from_ref(row) } else { parts };
        let rows = if is_had && (now == BY_NAME || parts.is_empty()) { &[] } else { rows };
        let inputs = rows.iter().map(|row| input(row, pieces.next().unwrap_or_default())).collect();
        let usual = if is_had { BY_NAME } else { "" }.into();
        EditorLine {
            key: key.into(),
            label,
            was: was.into(),
            usual,
            has_parts: !parts.is_empty(),
            inputs,
        }
    }

    fn list(&self, list: &List) -> EditorList {
        let rules = rules::of(self.state);
        let named = |name: &str| capitalised(&rules::wording::thing_label(self.state, name));
        let (mut lines, mut seen) = (Vec::new(), std::collections::HashSet::new());
        let keys = self.existing.iter().chain(self.given).map(|pair| pair.0.as_str());
        for key in
            keys.filter(|key| seen.insert(*key) && rules.layout().rows().all(|row| row.key != *key))
        {
            let (prefix, name) = key.split_once(':').unwrap_or(("", key));
            if prefix == list.prefix() {
                lines.push(self.line(key, named(name), &list.item, &list.parts));
            } else if let Some(detail) = list.details.iter().find(|detail| detail.key == prefix) {
                lines.push(self.line(
                    key,
                    format!("{}: {}", named(name), detail.label),
                    detail,
                    &[],
                ));
            }
        }
        let mut names = list.names_in(self.state);
        names.sort();
        let name = EditorInput {
            choices: names.iter().map(|name| (name.to_string(), named(name))).collect(),
            is_closed: list.closed,
            ..input(&Row::new("", "Name", Input::Formula).or("Name"), "")
        };
        let mut blank = self.line("", list.item.label.to_string(), &list.item, &list.parts);
        if let [only] = &mut blank.inputs[..] {
            only.value = only.placeholder.clone();
        }
        EditorList {
            prefix: list.prefix().into(),
            label: list.item.label.to_lowercase(),
            lines,
            name,
            blank,
        }
    }
}

/// `existing` is the sheet as it stands, and `given` what has been typed over it.
pub fn editor(state: &State, foe: bool, existing: &[Pair], given: &[Pair]) -> Vec<EditorGroup> {
    let editor = Editor { state, existing, given };
    let has = |row: &Row| row.side.covers(foe) && row.input.is_typed();
    let mut groups = Vec::new();
    for group in &rules::of(state).layout().groups {
        let rows = group.rows.iter().filter(|row| has(row));
        let lines: Vec<_> =
            rows.map(|row| editor.line(&row.key, row.label.to_string(), row, &[])).collect();
        let lists: Vec<_> = group
            .lists
            .iter()
            .filter(|list| has(&list.item))
            .map(|list| editor.list(list))
            .collect();
        let mut inputs = lines.iter().flat_map(|line| &line.inputs);
        let rolls = group
            .rows
            .iter()
            .chain(group.lists.iter().map(|list| &list.item))
            .any(|row| !row.rolls.is_empty());
        let is_open = groups.is_empty()
            || existing.is_empty() && rolls
            || group.rows.iter().any(|row| row.glance)
            || lists.iter().any(|list| !list.lines.is_empty())
            || inputs.any(|input| !input.value.is_empty());
        if !lines.is_empty() || !lists.is_empty() {
            let (label, advice) = (group.label.to_string(), group.advice.clone());
            groups.push(EditorGroup { label, advice, lines, lists, is_open });
        }
    }
    groups
}
