//! Reading an effect from KEY=CHANGE pairs, and how long it lasts.

use super::{LOSE, MORE_ACTIONS, REGAIN};
use crate::engine::dice::key::Key;
use crate::engine::dice::seeded::{Numbering, Seeded};
use crate::engine::dice::{Dice, DiceNeeded, notation, roller};
use crate::engine::event::{Effect, Entry, Lasts, Value};
use crate::engine::rules::layout::{ACTIONS, Changeable, Input};
use crate::engine::rules::sheet::{self, Pair};
use crate::engine::rules::{self, time};
use crate::engine::state::{Figure, State};
use crate::error::{Result, refuse};
use crate::limits;
use crate::text::{self, Word, excerpt, names};

pub(super) const UNTIL: [(&str, Lasts); 5] = [
    ("turn", Lasts::Turn),
    ("once", Lasts::Use),
    ("fight", Lasts::Fight),
    ("scene", Lasts::Scene),
    ("rest", Lasts::Rest),
];

/// A number of rounds, a time such as 10m, or a word such as fight.
pub fn read_lasts(typed: &str) -> Result<Lasts> {
    let typed = typed.trim();
    if typed.starts_with(char::is_alphabetic) {
        return names::find("duration", typed, &UNTIL).map_err(|error| {
            error.hint("give rounds such as 10, a time such as 30m or 8h, or turn, once, fight, scene or rest")
        });
    }
    let (count, unit) = typed.split_at(typed.find(char::is_alphabetic).unwrap_or(typed.len()));
    let count =
        sheet::within(count, &(1..=limits::NUMBER)).map_err(|e| e.within("the duration"))?;
    match ["rounds", "pulses"].iter().any(|word| word.starts_with(&unit.to_lowercase())) {
        true => Ok(Lasts::rounds(count.into())),
        false => Ok(Lasts::minutes(time::minutes(&format!("{count}{unit}"))?.into())),
    }
}

/// An effect with no duration yet. Besides KEY=CHANGE, a pair may be `condition=NAME`.
pub fn read_effect(state: &State, figure: &Figure, name: &str, pairs: &[Pair]) -> Result<Effect> {
    if pairs.len() > limits::EFFECT_CHANGES {
        refuse!(OverLimit, "that is over the limit of 20 changes in one effect"; "split it into two");
    }
    let mut effect = Effect::named(text::tidy_name(name)?);
    for (key, typed) in pairs {
        if names::same(key, "condition") {
            let known = rules::of(state).conditions().iter().find(|own| names::same(own, typed));
            effect
                .conditions
                .push(known.map_or_else(|| sheet::own_name(typed), |own| Ok((*own).into()))?);
            continue;
        }
        let change = read_change(state, figure, key, typed)?;
        if effect.changes.iter().any(|earlier| earlier.key == change.key) {
            refuse!("{} is given twice", change.key; "give it once");
        }
        effect.changes.push(change);
    }
    Ok(effect)
}

/// One change to one line. A number with no sign is added, except that `actions=2` means two in all.
pub fn read_change(state: &State, figure: &Figure, key: &str, typed: &str) -> Result<Entry> {
    if let Some((_, pool)) = key.split_once(':').filter(|(word, _)| names::same(word, LOSE)) {
        let amount = typed.trim().trim_start_matches(['+', '-', '−', '–']);
        // In brackets, the minus covers all of "d4+1".
        let loss =
            if amount.contains(['+', '-']) { format!("-({amount})") } else { format!("-{amount}") };
        return read_change(state, figure, &format!("{REGAIN}{pool}"), &loss);
    }
    let (key, changeable) = line(state, figure, key)?;
    let label = rules::of(state).label(&key);
    let value = read_amount(typed).map_err(|error| error.within(&key))?;
    match (changeable, &value) {
        (Changeable::No, _) => {
            refuse!("an effect cannot change {label}"; "choose a line that holds a number, or change the sheet itself")
        }
        (Changeable::ByNumber, Value::Text(dice)) => {
            refuse!("{label} is not part of any one roll, so it cannot change by {dice}"; "roll the dice now, and give the number")
        }
        _ if key != ACTIONS => Ok(Entry { key, value }),
        _ if typed.trim().starts_with(char::is_numeric) => {
            let actions =
                sheet::within(typed, &(1..=limits::ACTIONS)).map_err(|e| e.within(&key))?;
            Ok(Entry { key, value: Value::Number(actions) })
        }
        _ => Ok(Entry { key: MORE_ACTIONS.into(), value }),
    }
}

/// The stored key of a line, and how far an effect may change it.
fn line(state: &State, figure: &Figure, typed: &str) -> Result<(Word, Changeable)> {
    let rules = rules::of(state);
    if let Some((_, pool)) = typed.split_once(':').filter(|(word, _)| names::same(word, "regain")) {
        let pool = rules::sheet::find_pool(state, figure.id, pool)?;
        return Ok((format!("{REGAIN}{pool}").into(), Changeable::ByDice));
    }
    let mut never_typed = rules.layout().rows().filter(|row| !row.input.is_typed());
    if let Some(row) = never_typed.find(|row| names::same(&row.key, typed)) {
        return Ok((row.key.clone(), row.changeable));
    }
    let key = sheet::field(state, typed, figure.foe)?.key;
    let Some(row) = rules.layout().row(&key) else { return Ok((key, Changeable::No)) };
    // Any word names a pool of the table's own, so a slip would make a new one.
    if row.key != key && row.input == Input::Pool && figure.entry(&key).is_none() {
        let own = figure.sheet.iter().map(|entry| entry.key.as_str());
        let what = format!("line on {}'s sheet", figure.name);
        let error = names::unknown(&what, typed, own).concerning(figure.id);
        return Err(if error.remedy().is_some() {
            error
        } else {
            error.hint("put it on the sheet first")
        });
    }
    Ok((key, row.changeable))
}

/// A number, or signed dice. Dice are tried here, so that a fault cannot stop a roll later.
fn read_amount(typed: &str) -> Result<Value> {
    let spelt: String = typed.split_whitespace().collect::<String>().replace(['−', '–'], "-");
    let plain = spelt.strip_prefix('+').unwrap_or(&spelt);
    let expr = notation::parse(plain).map_err(|error| {
        let what = format!("\"{}\" cannot be worked out", excerpt(typed, 30));
        error.within(what).hint("give a number or dice, such as +2, -1 or +1d4")
    })?;
    let mut dice = Seeded::new(Key([0; 32]), Numbering::Throwaway);
    let mut draw = |want: DiceNeeded<'_>| Ok(dice.draw(&want)?.remove(0).faces);
    let total = roller::roll(&expr, "", &mut draw)?.value;
    let number = text::number(&total.to_string())?;
    Ok(match (dice.thrown.is_empty(), plain.starts_with('-')) {
        (true, _) => Value::Number(number),
        (false, true) => plain.into(),
        (false, false) => format!("+{plain}").as_str().into(),
    })
}
