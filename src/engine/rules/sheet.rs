//! Sheets: reading KEY=VALUE under a game's rules, and writing the result as events.

pub use super::common_lines::{field, is_counter, note_label, pool_of};

use super::rolled_lines::{self, ToRoll};
use super::{Draft, common_lines};
use crate::engine::decide::Luggage;
use crate::engine::dice::notation;
use crate::engine::event::{Entry, FigureId, PoolRated, PoolRemoved, SheetChanged, Value};
use crate::engine::state::{Figure, State};
use crate::error::{Error, ErrorKind, Fix, Result, refuse};
use crate::limits;
use crate::text::{self, Word, names};
use std::ops::RangeInclusive;

/// KEY and VALUE, as typed or read from a file.
pub type Pair = (String, String);

pub struct Field {
    pub key: Word,
    pub kind: Kind,
}

pub enum Kind {
    /// `7`, or `3/7` for now and full, or for a foe `10/hero`. The rating is at least this.
    Pool(i32),
    Number(RangeInclusive<i32>),
    Choice(&'static [&'static str]),
    /// Whatever this reads.
    Read(fn(&str) -> Result<Value>),
    ReadBy(Box<Reader>),
}

type Reader = dyn Fn(&str) -> Result<Value>;

pub const ANY: Kind = Kind::Number(-limits::NUMBER..=limits::NUMBER);
pub const NOT_NEGATIVE: Kind = Kind::Number(0..=limits::NUMBER);
pub const YES_OR_NO: Kind = Kind::Choice(&["yes", "no"]);
/// Dice notation, kept as it was typed.
pub const DICE: Kind = Kind::Read(|typed| {
    let text = text::clean_text(typed)?;
    notation::parse(&text).map(|_| text.as_str().into())
});

/// One line of a sheet, checked.
#[derive(Debug, Clone, PartialEq)]
pub struct CheckedLine {
    pub key: Word,
    /// With none, the line is struck out.
    pub value: Option<Value>,
    pub now: Option<i32>,
    pub per_hero: bool,
    /// For a foe: dice that give the number. Until they are rolled, `value` is a stand-in.
    pub to_roll: Option<ToRoll>,
}

impl CheckedLine {
    pub fn number(key: &str, number: i32) -> Self {
        Self { value: Some(Value::Number(number)), ..Self::blank(key.into()) }
    }

    fn blank(key: Word) -> Self {
        Self { key, value: None, now: None, per_hero: false, to_roll: None }
    }
}

/// A sheet from a file.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Sheet {
    pub name: String,
    pub player: Option<String>,
    pub count: Option<u32>,
    pub pairs: Vec<Pair>,
    pub luggage: Luggage,
}

/// The sheets in a file, and each line of it that went unused, with its number.
#[derive(Debug, Default)]
pub struct Read {
    pub sheets: Vec<Sheet>,
    pub unused: Vec<(usize, String)>,
    /// How much of the file the rules will carry out.
    pub report: Option<String>,
}

/// The pool of a figure that `typed` names.
pub fn find_pool(state: &State, figure: FigureId, typed: &str) -> Result<Word> {
    let figure = state.figure(figure)?;
    let pools = figure.pools.iter().map(|pool| pool.name.as_str());
    let what = format!("pool on {}'s sheet", figure.name);
    let typed =
        typed.strip_prefix("counter:").filter(|name| figure.pool(name).is_some()).unwrap_or(typed);
    names::choose(&what, typed, pools).map(Word::from).map_err(|error| {
        let add = Fix::new("add one", "character set").arg("name", &figure.name);
        let error = error.concerning(figure.id);
        if error.remedy().is_some() { error } else { error.fix(add.blank("sheet", "POOL=N")) }
    })
}

pub fn split_pair(typed: &str) -> Result<Pair> {
    match typed.split_once('=') {
        Some((key, value)) if !key.trim().is_empty() => {
            Ok((key.trim().into(), value.trim().into()))
        }
        _ => refuse!(
            "\"{}\" is not KEY=VALUE", text::excerpt(typed, 40);
            "write it with no spaces, as in health=10, and put a name of several words in double quotes"
        ),
    }
}

pub fn split_pairs(typed: &[String]) -> Result<Vec<Pair>> {
    typed.iter().map(|pair| split_pair(pair)).collect()
}

/// The stored name of a pool, weapon or spell that the table makes up.
pub fn own_name(typed: &str) -> Result<Word> {
    Ok(names::slug(&text::tidy_name(typed)?))
}

/// A key must be spelt in full: a slip that happened to be a prefix would go unseen.
pub fn exact_key<'a>(typed: &str, keys: impl Iterator<Item = &'a str> + Clone) -> Result<&'a str> {
    let folded = names::fold(typed);
    let found = keys
        .clone()
        .find(|key| *key == typed)
        .or_else(|| keys.clone().find(|key| names::fold(key) == folded));
    found.ok_or_else(|| names::unknown("sheet key", typed, keys))
}

pub fn within(typed: &str, range: &RangeInclusive<i32>) -> Result<i32> {
    match text::number(typed)? {
        number if range.contains(&number) => Ok(number),
        number if number < *range.start() => {
            refuse!("{number} is too low"; "give at least {}", range.start())
        }
        number => refuse!("{number} is too high"; "give at most {}", range.end()),
    }
}

pub fn read_line(state: &State, pair: &Pair, foe: bool) -> Result<CheckedLine> {
    read_field(state, field(state, &pair.0, foe), pair, foe)
}

fn read_field(state: &State, field: Result<Field>, pair: &Pair, foe: bool) -> Result<CheckedLine> {
    let (key, typed) = pair;
    // Words such as a race or a college are no figure for the rules.
    let or_as_text = |error: Error| {
        let is_number = typed.starts_with(|c: char| c.is_ascii_digit());
        let prefix = if is_number { "counter" } else { "text" };
        let other = format!("for a line of your own, write {prefix}:{}", names::slug(key));
        let in_the_box = Fix::new("put it in the box on their page", "about").blank("--of", "NAME");
        let error = if foe || is_number {
            error
        } else {
            error.fix(in_the_box.blank("fields", "FIELD=TEXT"))
        };
        match error.remedy().map(String::from) {
            _ if key.contains(':') => error,
            Some(hint) => {
                error.hint(format!("{} {}", text::sentence(hint), text::capitalised(&other)))
            }
            None => error.hint(other),
        }
    };
    let Field { key, kind } = field.map_err(or_as_text)?;
    let mut line = CheckedLine::blank(key);
    if !typed.is_empty() {
        let is_own_pool =
            super::of(state).layout().row(&line.key).is_some_and(|row| row.key.is_empty());
        let value = read_value(&mut line, &kind, typed, foe, state).map_err(|error| {
            if is_own_pool && typed.starts_with(char::is_alphabetic) {
                or_as_text(error)
            } else {
                error
            }
        });
        line.value = Some(value.map_err(|error| error.within(&line.key))?);
    }
    Ok(line)
}

fn read_value(
    line: &mut CheckedLine,
    kind: &Kind,
    typed: &str,
    foe: bool,
    state: &State,
) -> Result<Value> {
    let number = |typed, least| within(typed, &(least..=limits::NUMBER)).map(Value::Number);
    let choice =
        |choices: &[&str]| names::choose("value", typed, choices.iter().copied()).map(Value::from);
    let allowed = match kind {
        Kind::Pool(least) => Some(*least..=limits::NUMBER),
        Kind::Number(range) => Some(range.clone()),
        _ => None,
    };
    if let Some(allowed) = allowed.filter(|_| foe && !typed.contains('/')) {
        line.to_roll = rolled_lines::read(typed, allowed.clone())?;
        if line.to_roll.is_some() {
            return Ok(Value::Number(*allowed.start()));
        }
    }
    match (kind, typed.split_once('/')) {
        (Kind::Pool(least), Some((each, per))) if names::same(per, "hero") => {
            if !foe {
                refuse!("only a foe's pool can be set for each hero"; "give a number");
            }
            line.per_hero = true;
            number(each, *least)
        }
        (Kind::Pool(least), Some((now, full))) => {
            let rules = super::of(state);
            let signed = pool_of(rules, &line.key).is_some_and(|pool| rules.may_go_negative(pool));
            line.now =
                Some(within(now, &(if signed { -limits::NUMBER } else { 0 }..=limits::NUMBER))?);
            number(full, *least)
        }
        (Kind::Pool(least), None) => number(typed, *least),
        (Kind::Number(range), _) => within(typed, range).map(Value::Number),
        (Kind::Choice(choices), _) => choice(choices),
        (Kind::Read(read), _) => read(typed),
        (Kind::ReadBy(read), _) => read(typed),
    }
}

/// Checks a whole sheet, and multiplies what is given for each hero.
pub fn read_lines(draft: &Draft<'_>, pairs: &[Pair], foe: bool) -> Result<Vec<CheckedLine>> {
    if pairs.len() > limits::ENTRIES {
        return Err(too_long());
    }
    let mut lines: Vec<CheckedLine> = Vec::new();
    for pair in pairs {
        let mut line = match draft.circumstances.revision {
            ..=2 => {
                read_field(&draft.state, draft.rules.field(&pair.0, foe, &draft.state), pair, foe)
            }
            _ => read_line(&draft.state, pair, foe),
        }?;
        if lines.iter().any(|earlier| earlier.key == line.key) {
            refuse!("{} is given twice", line.key; "give it once");
        }
        if let (true, Some(Value::Number(each))) = (line.per_hero, &mut line.value) {
            let heroes = draft.party_here()?.len().clamp(1, limits::ENTRIES);
            *each *= heroes as i32;
        }
        lines.push(line);
    }
    Ok(lines)
}

fn too_long() -> Error {
    Error::new("that is over the limit of 1,000 lines on a sheet")
        .of_kind(ErrorKind::OverLimit)
        .hint("leave some out")
}

pub fn write(draft: &mut Draft<'_>, id: FigureId, lines: &[CheckedLine]) -> Result<()> {
    let lines = &rolled_lines::roll(draft, id, lines)?;
    let (before, rules) = (draft.figure(id)?, draft.rules);
    let changed = || lines.iter().filter(|line| before.entry(&line.key) != line.value.as_ref());
    let entries: Vec<Entry> = changed()
        .filter_map(|line| Some(Entry { key: line.key.clone(), value: line.value.clone()? }))
        .collect();
    let removed: Vec<Word> =
        changed().filter(|line| line.value.is_none()).map(|line| line.key.clone()).collect();
    if !entries.is_empty() || !removed.is_empty() {
        draft.emit(SheetChanged { figure: id, entries, removed });
    }
    for line in lines {
        // Before revision 3, a key with any prefix was a pool's whole name under the generic rules.
        let pool = match draft.circumstances.revision {
            ..=2 => rules.pool_of(&line.key),
            _ => pool_of(rules, &line.key),
        };
        if let Some(pool) = pool {
            rate_pool(draft, &before, pool, line)?;
        }
    }
    if draft.figure(id)?.sheet.len() > limits::ENTRIES {
        return Err(too_long());
    }
    if draft.circumstances.revision >= 3 {
        common_lines::check_counters(rules, &*draft.figure(id)?)?;
    }
    rules.after_sheet(draft, id, lines)?;
    draft.notice_mismatch(id)
}

/// A pool's rating with the bonus from effects, which cannot take it below 0.
pub fn rating(own: i64, bonus: i64) -> i32 {
    (own + bonus).clamp(own.min(0), limits::TOTAL) as i32
}

/// A new rating keeps what has been spent or lost, unless the line says what is left.
fn rate_pool(draft: &mut Draft<'_>, before: &Figure, name: &str, line: &CheckedLine) -> Result<()> {
    let (figure, pool, old) = (before.id, Word::from(name), before.pool(name));
    let Some(Value::Number(full)) = line.value else {
        if draft.rules.layout().is_track(name) {
            refuse!("{name} cannot be struck from a sheet"; "give it a number");
        } else if old.is_some() {
            draft.emit(PoolRemoved { figure, pool });
        }
        return Ok(());
    };
    let full = rating(full.into(), before.bonus(&line.key));
    let kept = old.map_or(full, |old| old.now.saturating_add(full.saturating_sub(old.full)));
    let now =
        line.now.unwrap_or(if draft.rules.may_go_negative(name) { kept } else { kept.max(0) });
    if now > full && line.now.is_some() && !draft.rules.layout().tracks.is_empty() {
        refuse!("{name}: {now}/{full} is more than full"; "write what is left first, as in {full}/{now}");
    }
    if old.is_none_or(|old| (old.now, old.full) != (now, full)) {
        draft.emit(PoolRated { figure, pool, full, now });
    }
    Ok(())
}

/// A figure's sheet as the pairs that would make it again.
pub fn pairs(state: &State, figure: &Figure) -> Vec<Pair> {
    let pair = |entry: &Entry| {
        let pool = pool_of(super::of(state), &entry.key).and_then(|name| figure.pool(name));
        // The rating is the sheet's own, without effects.
        let rated = pool.zip(entry.value.number()).filter(|(pool, _)| pool.now != pool.full);
        let value = match rated {
            Some((pool, own)) => format!("{}/{own}", pool.now),
            None => entry.value.to_string(),
        };
        (entry.key.to_string(), value)
    };
    // A game's file may rate a pool by a formula, and then only a loss is worth writing down.
    let rated = |name: &Word| {
        state.campaign.game.is_some()
            && read_line(state, &(name.to_string(), String::new()), figure.foe).is_ok()
    };
    let hurt = figure.pools.iter().filter(|pool| pool.now != pool.full);
    let unwritten = hurt.filter(|pool| figure.entry(&pool.name).is_none() && rated(&pool.name));
    let unwritten =
        unwritten.map(|pool| (pool.name.to_string(), format!("{}/{}", pool.now, pool.full)));
    figure.sheet.iter().map(pair).chain(unwritten).collect()
}
