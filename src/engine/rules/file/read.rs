//! Reading a game's file: all but its moves. The sections are read in the order of `game`.

use super::formula::{self, Formula};
use super::game::*;
use super::item::{self, Item, Table};
use super::scope::{Name, Scope, new_name};
use super::{read_moves, sheet};
use crate::engine::rules;
use crate::error::Result;
use crate::limits;
use crate::text::{self, Word, names};

const SECTIONS: [&str; 12] = [
    "name",
    "title",
    "round",
    "initiative",
    "each-round",
    "options",
    "conditions",
    "stats",
    "pools",
    "derived",
    "lists",
    "moves",
];
const POOL: &[&str] =
    &["full", "label", "least", "tally", "track", "shield", "after-loss", "after-gain"];
const CONDITION: &[&str] = &["help", "out", "only", "replaces", "until"];

pub fn game(file: &str, text: &str, is_command: &dyn Fn(&str) -> bool) -> Result<Game> {
    if text.len() > limits::GAME_BYTES {
        return Err(super::too_long(file));
    }
    let document = item::parse(file, text)?;
    let top = Item::document(file, text, &document).table(&SECTIONS)?;
    let (mut game, mut scope) = (heading(&top)?, Scope::default());
    scope.add("foe", Name::Foe)?;
    scope.add("round", Name::Round)?;
    top.entries("options")?.iter().try_for_each(|item| option(&mut game, &mut scope, item))?;
    conditions(&mut game, &mut scope, &top)?;
    top.entries("stats")?.iter().try_for_each(|item| stat(&mut game, &mut scope, item))?;
    top.entries("pools")?.iter().try_for_each(|item| pool(&mut game, &mut scope, item))?;
    top.entries("derived")?.iter().try_for_each(|item| derived(&mut game, &mut scope, item))?;
    game.on_sheets = scope.clone();
    top.entries("lists")?.iter().try_for_each(|item| list(&mut game, &mut scope, item))?;
    consequences(&mut game, &scope, &top)?;
    game.initiative = top.formula("initiative", &scope)?;
    game.each_round = read_moves::effects(&top, "each-round", &scope)?;
    game.moves = read_moves::all(&game, &scope, &top, is_command)?;
    for (at, item) in top.entries("conditions")?.iter().enumerate() {
        let moves = game.moves.iter().map(|rule| rule.name.as_str());
        let only = item.table_or_first(CONDITION)?.list("only");
        game.conditions[at].only = among("move", &only, moves)?;
    }
    Ok(game)
}

fn heading(top: &Table<'_>) -> Result<Game> {
    let item = top.need("name", "\"my-game\", above the first [heading]")?;
    let typed = item.here(text::clean_name(&item.text()?))?;
    let name = names::slug(&typed);
    if rules::named(&name).is_ok() {
        return item.fault(format!("{name} is the name of a built-in game"), "choose another");
    }
    let short = |item: &Item<'_>| item.here(text::clean_name(&item.text()?));
    let title = top.read("title", short)?.unwrap_or(typed);
    let round = top.read("round", short)?.map_or("round".into(), Word::from);
    Ok(Game { name, title, round, ..Game::default() })
}

/// Names that must each be one of `known`.
fn among<'a>(
    what: &str,
    items: &[Item<'_>],
    known: impl Iterator<Item = &'a str> + Clone,
) -> Result<Vec<Word>> {
    let check = |item: &Item<'_>| match item.word()? {
        word if known.clone().any(|name| name == word) => Ok(word),
        word => item.here(Err(or_define(names::unknown(what, &word, known.clone())))),
    };
    items.iter().map(check).collect()
}

fn or_define(error: crate::error::Error) -> crate::error::Error {
    if error.remedy().is_some() { error } else { error.hint("define it, or leave it out") }
}

/// Adds the name of a stat, pool, condition or derived value, which every move can use.
fn declare(scope: &mut Scope, item: &Item<'_>, name: &Word, meaning: Name) -> Result<()> {
    if ["roll", "natural", "against", "amount", "before"].contains(&name.as_str()) {
        return item.fault(
            format!("\"{name}\" already means something in a formula"),
            "choose another name",
        );
    }
    item.here(scope.add(name.clone(), meaning))
}

fn option(game: &mut Game, scope: &mut Scope, item: &Item<'_>) -> Result<()> {
    let (name, mut values) = (item.name()?, Vec::new());
    for entry in item.entries()? {
        let value = entry.name().or_else(|error| {
            // A value follows its option's name, so it may be a word such as max.
            new_name(&format!("{name}-{}", entry.key))
                .map(|_| names::slug(entry.key))
                .or(Err(error))
        })?;
        entry.here(
            scope.add(format!("{name}.{value}"), Name::Option(name.clone(), value.clone())),
        )?;
        values.push((value, entry.line()?));
    }
    if values.len() < 2 {
        return item.fault(
            format!("{name} needs two values or more"),
            "give each a line, as VALUE = \"what it means\"",
        );
    }
    game.options.push((name, values));
    Ok(())
}

fn conditions(game: &mut Game, scope: &mut Scope, top: &Table<'_>) -> Result<()> {
    let items = top.entries("conditions")?;
    for item in &items {
        let (name, table) = (item.name()?, item.table_or_first(CONDITION)?);
        declare(scope, item, &name, Name::Condition(name.clone()))?;
        let until =
            |item: &Item<'_>| item.one_of(&[("turn", Until::Turn), ("fight", Until::Fight)]);
        game.conditions.push(Condition {
            help: table.read("help", Item::line)?,
            out: table.switch("out", false)? || name == "dead",
            until: table.read("until", until)?,
            name,
            ..Condition::default()
        });
    }
    if game.condition("dead").is_none() {
        scope.add("dead", Name::Condition("dead".into()))?;
        game.conditions.push(Condition { name: "dead".into(), out: true, ..Condition::default() });
    }
    for (at, item) in items.iter().enumerate() {
        let known = game.conditions.iter().map(|condition| condition.name.as_str());
        let replaces = item.table_or_first(CONDITION)?.list("replaces");
        game.conditions[at].replaces = among("condition", &replaces, known)?;
    }
    Ok(())
}

fn label(table: &Table<'_>, name: &str) -> Result<String> {
    let label = table.read("label", |item| item.here(text::clean_name(&item.text()?)))?;
    Ok(label.unwrap_or_else(|| usual_label(name)))
}

fn or_zero(table: &Table<'_>, key: &str, scope: &Scope) -> Result<Formula> {
    Ok(table.formula(key, scope)?.unwrap_or_else(|| formula::number(0)))
}

fn stat(game: &mut Game, scope: &mut Scope, item: &Item<'_>) -> Result<()> {
    let table = item.table_or_first(&["default", "label", "least", "most", "dice"])?;
    let (name, default) = (item.name()?, or_zero(&table, "default", scope)?);
    let least = table.read("least", Item::number)?.unwrap_or(-limits::NUMBER);
    let range = least..=table.read("most", Item::number)?.unwrap_or(limits::NUMBER);
    if range.is_empty() {
        return item.fault(format!("{name}'s least is above its most"), "swap them");
    }
    declare(scope, item, &name, Name::Stat(game.stats.len()))?;
    let (label, dice) = (label(&table, &name)?, table.switch("dice", false)?);
    game.stats.push(Stat { name, label, default, range, dice });
    Ok(())
}

fn pool(game: &mut Game, scope: &mut Scope, item: &Item<'_>) -> Result<()> {
    let (name, table, at) = (item.name()?, item.table_or_first(POOL)?, game.pools.len());
    let full = or_zero(&table, "full", scope)?;
    if full.has_dice() {
        return item.fault(
            format!("{name}'s rating cannot be rolled"),
            "give a number or a formula, and put a rolled one on the sheet",
        );
    }
    let least = table.read("least", |item| {
        item.here(rules::sheet::within(&item.text()?, &(-limits::NUMBER..=0)))
    })?;
    declare(scope, item, &name, Name::Pool(at))?;
    scope.add(format!("{name}.full"), Name::Full(at)).or_else(|error| item.here(Err(error)))?;
    game.pools.push(Pool {
        label: label(&table, &name)?,
        full,
        least: least.unwrap_or(0).into(),
        tally: table.switch("tally", false)?,
        track: table.switch("track", true)?,
        name,
        shield: None,
        after_loss: Vec::new(),
        after_gain: Vec::new(),
    });
    Ok(())
}

/// What follows a pool's changes, which may name anything in the game.
fn consequences(game: &mut Game, scope: &Scope, top: &Table<'_>) -> Result<()> {
    let mut scope = scope.clone();
    ["amount", "before"].into_iter().try_for_each(|name| scope.give(name))?;
    for (at, item) in top.entries("pools")?.iter().enumerate() {
        let (table, pool) = (item.table_or_first(POOL)?, &mut game.pools[at]);
        pool.shield = table.read("shield", |item| match scope.get(&item.text()?) {
            Some(&Name::Pool(shield)) if shield != at => Ok(shield),
            _ => item.fault("a shield must be another pool", "name one under [pools]"),
        })?;
        pool.after_loss = read_moves::effects(&table, "after-loss", &scope)?;
        pool.after_gain = read_moves::effects(&table, "after-gain", &scope)?;
    }
    Ok(())
}

/// `build = "str + siz"`, or with parameters `"grade(die, skill)" = ...`.
fn derived(game: &mut Game, scope: &mut Scope, item: &Item<'_>) -> Result<()> {
    let (name, parameters) =
        match item.key.trim().strip_suffix(')').and_then(|key| key.split_once('(')) {
            Some((name, all)) => (name, item.here(all.split(',').map(new_name).collect())?),
            None => (item.key, Vec::new()),
        };
    let (name, mut inner) = (item.here(new_name(name))?, None);
    for parameter in &parameters {
        item.here(inner.get_or_insert_with(|| scope.clone()).give(parameter))?;
    }
    let formula = item.formula(inner.as_ref().unwrap_or(scope))?;
    declare(scope, item, &name, Name::Derived(game.derived.len(), parameters.len()))?;
    game.derived.push(Derived { name, parameters, formula });
    Ok(())
}

fn list(game: &mut Game, scope: &mut Scope, item: &Item<'_>) -> Result<()> {
    let table = item.table(&["parts", "common"])?;
    let parts = table.list("parts").into_iter().map(|part| part.here(new_name(&part.text()?)));
    let mut list =
        List { name: item.name()?, parts: parts.collect::<Result<_>>()?, common: Vec::new() };
    for entry in table.entries("common")? {
        let thing = entry.name()?;
        let suffixes = list.parts.iter().map(|part| format!(".{part}"));
        let plain = list.parts.is_empty().then(String::new);
        for (part, suffix) in suffixes.chain(plain).enumerate() {
            let meaning = Name::Thing(game.lists.len(), thing.clone(), part);
            entry.here(scope.add(format!("{}.{thing}{suffix}", list.name), meaning))?;
        }
        let parts = entry.here(sheet::parts(&list, &entry.text()?, &game.on_sheets))?;
        list.common.push((thing, parts));
    }
    game.lists.push(list);
    Ok(())
}
