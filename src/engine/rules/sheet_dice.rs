//! Names in a roll, as in `d20+str`. Each becomes its number before the dice are read.

use crate::engine::dice::notation::{self, Expr};
use crate::engine::event::{Actor, Value};
use crate::engine::state::{Figure, State};
use crate::error::{Result, refuse};
use crate::limits;
use crate::text::{excerpt, names};

/// Whether a word begins as dice do: d6, 2d%, dF.
pub fn is_dice(word: &str) -> bool {
    let sides = word.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix(['d', 'D']);
    sides.is_some_and(|sides| sides.starts_with(|c: char| c.is_ascii_digit() || "%fF".contains(c)))
}

/// Whose sheet a roll reads: the figure's, or that of a player's only character.
fn owner(state: &State, by: Actor) -> Option<&Figure> {
    let is_theirs = |figure: &&Figure| by.player.is_some() && figure.actor().player == by.player;
    let mut theirs = state.at_table().filter(is_theirs).filter(|figure| !figure.is("dead"));
    by.figure.map_or_else(|| theirs.next().filter(|_| theirs.next().is_none()), |id| state.get(id))
}

pub fn parse(state: &State, expression: &str, by: Actor) -> Result<Expr> {
    notation::parse(expression).or_else(|_| notation::parse(&spelt_out(state, expression, by)?))
}

/// `d20+str` as `d20+3[str]`.
pub fn spelt_out(state: &State, expression: &str, by: Actor) -> Result<String> {
    let Err(fault) = notation::parse(expression) else { return Ok(expression.into()) };
    if expression.chars().nth(limits::EXPRESSION_CHARS).is_some() {
        return Err(fault);
    }
    let (mut spelt, mut rest) = (String::new(), expression);
    while let Some(next) = rest.chars().next() {
        let is_in_word = |c: char| c.is_alphanumeric() || "-_:".contains(c);
        let run = &rest[..rest.find(|c| !is_in_word(c)).unwrap_or(rest.len())];
        let is_operand =
            spelt.trim_end().chars().next_back().is_none_or(|c| "+-*/(−–×".contains(c));
        let is_a_ten = run.split('-').next().is_some_and(|word| word.eq_ignore_ascii_case("d"));
        let length = if next.is_alphabetic() && is_operand && !is_dice(run) && !is_a_ten {
            let Some(figure) = owner(state, by) else {
                let usual = fault.remedy().unwrap_or_default().to_owned();
                return Err(fault.hint(format!("{usual}; to read a sheet, add --by CHARACTER")));
            };
            let (name, value) = longest_name(state, figure, run)?;
            spelt += &match value {
                Value::Number(number) => format!("{number}[{name}]"),
                Value::Text(dice) => format!("({dice})[{name}]"),
            };
            name.len()
        } else {
            let label = rest.find(']').filter(|_| next == '[');
            let length = label.unwrap_or(next.len_utf8());
            spelt += &rest[..length];
            length
        };
        rest = &rest[length..];
    }
    Ok(spelt)
}

/// A hyphen is part of a name if that makes a known one, and otherwise a minus.
fn longest_name<'a>(state: &State, figure: &Figure, run: &'a str) -> Result<(&'a str, Value)> {
    let ends = [run.len()].into_iter().chain(run.rmatch_indices('-').map(|(at, _)| at));
    for name in ends.map(|end| run[..end].trim_end_matches('-')) {
        if let Some(value) = read(state, figure, name) {
            return Ok((name, value?));
        }
    }
    let written = figure.sheet.iter().map(|entry| entry.key.as_str());
    let known = written.chain(super::of(state).keys());
    let hint = match names::nearest(run, known) {
        Some(near) if !names::same(near, run) => format!("did you mean {near}?"),
        _ => "see the sheet with `rollbook character show`, and put other words after --for".into(),
    };
    refuse!("{} has no number called \"{}\"", figure.name, excerpt(run, 40); "{hint}")
}

/// A pool gives what is left in it. `stealth` will do for `skill:stealth`.
fn read(state: &State, figure: &Figure, name: &str) -> Option<Result<Value>> {
    let pool = figure.pools.iter().find(|pool| names::same(&pool.name, name));
    let written = |key: fn(&str) -> &str| {
        let mut lines = figure.sheet.iter().filter(|entry| names::same(key(&entry.key), name));
        let value = &lines.next().filter(|_| lines.next().is_none())?.value;
        value
            .text()
            .is_none_or(|text| notation::parse(text).is_ok() && !text.contains('/'))
            .then(|| Ok(value.clone()))
    };
    pool.map(|pool| Ok(Value::Number(pool.now)))
        .or_else(|| written(|key| key))
        .or_else(|| super::of(state).reading(state, figure, name))
        .or_else(|| written(|key| key.rsplit(':').next().unwrap_or(key)))
}
