//! What a game's sheets may say, and the pools that follow from them.

use super::formula::{self, Formula};
use super::game::{Game, List, Source, spaced};
use super::reckon::{Ground, Reckoning};
use super::scope::{Name, Scope};
use crate::engine::event::{FigureId, PoolRated, PoolRemoved, Value};
use crate::engine::rules::Draft;
use crate::engine::rules::sheet::{self, Field, Kind, Line};
use crate::engine::state::{Figure, State};
use crate::error::{Error, Result, refuse};
use crate::limits;
use crate::text::{self, names, words::quoted};

/// How a thing of this list is written on a sheet.
pub fn spelling(list: &List, thing: &str) -> String {
    let parts =
        if list.parts.is_empty() { "N".into() } else { list.parts.join("/").to_uppercase() };
    format!("{}:{thing}={parts}", list.name)
}

/// `+5/1d8+3`, as a formula for each part. To divide within a part takes brackets.
pub fn parts(list: &List, typed: &str, scope: &Scope) -> Result<Vec<Formula>> {
    let mut depth = 0;
    let between = |c: char| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        c == '/' && depth == 0 && list.parts.len() > 1
    };
    let parts: Vec<&str> = typed.split(between).collect();
    if parts.len() != list.parts.len().max(1) {
        refuse!("it has {}, and needs {}", text::count(parts.len(), "part"), list.parts.len(); "write it as {}", spelling(list, "NAME"));
    }
    parts.into_iter().map(|part| formula::parse(part, scope)).collect()
}

pub fn keys(game: &Game) -> impl Iterator<Item = &str> + Clone {
    let pools = game.pools.iter().filter(|pool| !pool.tally).map(|pool| pool.name.as_str());
    pools.chain(game.stats.iter().map(|stat| stat.name.as_str()))
}

pub fn field(game: &'static Game, typed: &str) -> Result<Field> {
    if let Some((list, thing)) = typed.split_once(':') {
        let lists = game.lists.iter().map(|list| list.name.as_str());
        let list =
            game.lists.iter().find(|known| names::same(&known.name, list)).ok_or_else(|| {
                let error = names::unknown("list", list, lists);
                if game.lists.is_empty() {
                    error.hint("see the keys with `rollbook rule print`")
                } else {
                    error
                }
            })?;
        return thing_field(game, list, thing);
    }
    let is_common = |list: &&List| list.common.iter().any(|common| names::same(&common.0, typed));
    let key = match (sheet::exact_key(typed, keys(game)), game.lists.iter().find(is_common)) {
        (Ok(key), _) => key,
        (_, Some(list)) => return thing_field(game, list, typed),
        (Err(error), _) => return Err(unknown_key(game, typed, error)),
    };
    let kind = match game.stat(key) {
        Some(stat) if stat.dice => Kind::Read(|typed| {
            formula::parse(typed, &Scope::default()).map(|formula| stored(typed, &[formula]))
        }),
        Some(stat) => Kind::Number(stat.range.clone()),
        None => Kind::Pool(0),
    };
    Ok(Field { key: key.into(), kind })
}

fn unknown_key(game: &Game, typed: &str, error: Error) -> Error {
    if game.pools.iter().any(|pool| names::same(&pool.name, typed)) {
        return Error::new(format!("{typed} is counted in play, and has no place on a sheet"))
            .hint("give it with one of the moves in `rollbook --help`");
    }
    let things = game.lists.iter().map(|list| format!("write {}", spelling(list, "NAME")));
    let ways = match error.remedy() {
        Some(guess) if guess.starts_with("did you mean") => return error,
        Some(keys) => [keys.to_owned()].into_iter().chain(things).collect(),
        None => things.chain(["add it to the game's [stats]".into()]).collect::<Vec<_>>(),
    };
    error.hint(ways.join("; or "))
}

fn stored(typed: &str, parts: &[Formula]) -> Value {
    let spelt = typed.split_whitespace().collect::<Vec<_>>().join(" ");
    text::number(typed)
        .ok()
        .filter(|_| parts.len() == 1)
        .map_or(spelt.as_str().into(), Value::Number)
}

fn thing_field(game: &'static Game, list: &'static List, thing: &str) -> Result<Field> {
    let common = list.common.iter().map(|common| &common.0).find(|name| names::same(name, thing));
    let thing = common.map_or_else(|| sheet::own_name(thing), |name| Ok(name.clone()))?;
    let read = move |typed: &str| {
        let typed = text::clean_text(typed)?;
        parts(list, &typed, &game.on_sheets).map(|parts| stored(&typed, &parts))
    };
    Ok(Field { key: format!("{}:{thing}", list.name).into(), kind: Kind::ReadBy(Box::new(read)) })
}

fn own<'a>(list: &'a List, figure: &'a Figure) -> impl Iterator<Item = (&'a str, &'a Value)> {
    figure.sheet.iter().filter_map(|entry| {
        Some((entry.key.strip_prefix(list.name.as_str())?.strip_prefix(':')?, &entry.value))
    })
}

/// A thing on a figure's own sheet. It may have been written under an earlier version of the game.
pub fn own_parts(
    game: &Game,
    list: usize,
    figure: &Figure,
    thing: &str,
) -> Result<Option<Vec<Formula>>> {
    let list = &game.lists[list];
    let read = |(_, value): (&str, &Value)| parts(list, &value.to_string(), &game.on_sheets);
    let found = own(list, figure).find(|own| own.0 == thing).map(read).transpose();
    found.map_err(|_| lacking(figure, list, thing))
}

pub fn lacking(figure: &Figure, list: &List, thing: &str) -> Error {
    let (name, line) = (quoted(&figure.name), spelling(list, thing));
    Error::new(format!("{} has no {} to use on the sheet", figure.name, spaced(thing)))
        .hint(format!("add it with `rollbook character set {name} {line}`"))
}

pub fn has_none(game: &Game, sources: &[Source], figure: &Figure) -> Error {
    match sources[0] {
        Source::List(at) => {
            let (list, name) = (&game.lists[at], quoted(&figure.name));
            Error::new(format!("{} has no {}", figure.name, spaced(&list.name))).hint(format!(
                "add one with `rollbook character set {name} {}`",
                spelling(list, "NAME")
            ))
        }
        Source::Stat(at) => Error::new("no stat was chosen")
            .hint(format!("name one, such as {}", game.stats[at].name)),
    }
}

/// What can be chosen: in each list, the figure's own things and then the common ones.
pub fn offered<'a>(game: &'a Game, sources: &[Source], figure: Option<&'a Figure>) -> Vec<&'a str> {
    let mut all = Vec::new();
    for source in sources {
        match *source {
            Source::Stat(at) => all.push(game.stats[at].name.as_str()),
            Source::List(at) => {
                let list = &game.lists[at];
                all.extend(
                    figure.into_iter().flat_map(|figure| own(list, figure)).map(|own| own.0),
                );
                all.extend(list.common.iter().map(|common| common.0.as_str()));
            }
        }
    }
    all
}

/// Where a choice comes from. If the figure has it nowhere, the last list, which will say so.
pub fn source_of(game: &Game, sources: &[Source], figure: &Figure, chosen: &str) -> Source {
    let has = |source: &&Source| offered(game, &[**source], Some(figure)).contains(&chosen);
    let list = || sources.iter().rfind(|source| matches!(source, Source::List(_)));
    *sources.iter().find(has).or_else(list).unwrap_or(&sources[0])
}

pub fn complete(game: &Game, lines: &[Line]) -> Option<String> {
    let missing = game.pools.iter().filter(|pool| lines.iter().all(|line| line.key != pool.name));
    let guessed =
        missing.filter(|pool| pool.track && !pool.tally).filter_map(|pool| match pool.full.node {
            formula::Node::Number(full @ 1..) => Some(format!("{} {full}", pool.label)),
            _ => None,
        });
    let taken = text::and_list(guessed);
    (!taken.is_empty()).then(|| format!("not given, so taken as {taken}."))
}

/// A pool that the sheet does not rate follows its formula, and keeps what has been lost.
pub fn rate_pools(draft: &mut Draft<'_>, game: &Game, id: FigureId) -> Result<()> {
    for pool in game.pools.iter().filter(|pool| !pool.tally) {
        let figure = draft.figure(id)?;
        let by_formula =
            || Reckoning::new(game, Ground::Looking(&draft.state), id).value(&pool.full);
        let (written, old) = (figure.number(&pool.name), figure.pool(&pool.name));
        let full = written.map_or_else(by_formula, Ok).map_err(|error| error.within(&pool.name))?;
        let full = full.clamp(0, limits::NUMBER.into());
        let lost = figure.full(&pool.name) - figure.now(&pool.name);
        let (pool, now, full) =
            (pool.name.clone(), (full - lost).max(pool.least) as i32, full as i32);
        match old {
            Some(_) if full == 0 && written.is_none() => {
                draft.emit(PoolRemoved { figure: id, pool })
            }
            old if old.map_or(0, |old| old.full) == full => {}
            _ => draft.emit(PoolRated { figure: id, pool, full, now }),
        }
    }
    Ok(())
}

/// Under a new version of the game. A line that it has no use for stays on the sheet, unread.
pub fn refit(draft: &mut Draft<'_>, game: &'static Game, figure: &Figure) -> Result<()> {
    for pool in figure.pools.iter().filter(|pool| game.pool(&pool.name).is_none()) {
        draft.emit(PoolRemoved { figure: figure.id, pool: pool.name.clone() });
    }
    let is_unread = |pair: &sheet::Pair| sheet::read_line(&draft.state, pair, figure.foe).is_err();
    let pairs = sheet::pairs(&draft.state, figure).into_iter().filter(is_unread);
    let unread = text::and_list(pairs.map(|(key, _)| key));
    if !unread.is_empty() {
        draft
            .notices
            .push(format!("{}'s sheet has {unread}, which these rules cannot read.", figure.name));
    }
    rate_pools(draft, game, figure.id)
}

/// For `roll`: a stat's default, a derived value, or a thing with one part.
pub fn reading(game: &Game, state: &State, figure: &Figure, typed: &str) -> Option<Result<Value>> {
    let mut reckoning = Reckoning::new(game, Ground::Looking(state), figure.id);
    let thing = || {
        let mut plain = (0..game.lists.len()).filter(|&at| game.lists[at].parts.is_empty());
        plain.find_map(|at| {
            let all = offered(game, &[Source::List(at)], Some(figure));
            Some((at, all.into_iter().find(|name| names::same(name, typed))?))
        })
    };
    let value = match game.on_sheets.get(typed) {
        Some(&Name::Stat(at)) if game.stats[at].default.has_dice() => {
            return Some(Ok(game.stats[at].default.text.as_str().into()));
        }
        Some(&Name::Stat(at)) => reckoning.stat(at),
        Some(&Name::Derived(at, 0)) => reckoning.derived(at, None, &[]),
        Some(Name::Pool(_)) => Ok(0),
        _ => thing().map(|(list, thing)| reckoning.thing(list, thing, 0, ""))?,
    };
    Some(value.map(|value| Value::Number(value as i32)).map_err(|error| error.within(typed)))
}
