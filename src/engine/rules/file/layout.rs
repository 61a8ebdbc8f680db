//! The sheet as a screen draws it, which follows from the game's file.

use super::formula::{Formula, Node, Operator};
use super::game::{self, Display, Game, Holds, spaced};
use super::rule::{Kind, Source, Who};
use crate::engine::rules::layout::{BY_NAME, Changeable, Group, Input, Layout, List, Row};
use crate::text::capitalised;

pub fn layout(game: &Game) -> Layout {
    let mut groups: Vec<Group> = Vec::new();
    for own in &game.pools {
        group(&mut groups, &own.display, "Pools").rows.push(pool(game, own));
    }
    for own in &game.stats {
        group(&mut groups, &own.display, "Stats").rows.push(stat(game, own));
    }
    for own in game.derived.iter().filter(|own| is_shown(own)) {
        let label = own.label.clone().unwrap_or_else(|| game::usual_label(&own.name));
        let row = row(game, &own.name, &label, Input::WorkedOut, &own.display);
        group(&mut groups, &own.display, "Stats").rows.push(row.changeable(Changeable::ByDice));
    }
    for own in &game.lists {
        let label = capitalised(&spaced(&own.name));
        let plural = if label.ends_with('s') { label.clone() } else { format!("{label}s") };
        group(&mut groups, &own.display, &plural).lists.push(list(game, own, &label));
    }
    // The groups that the file names for its stats come first, as those are filled in first.
    let place = |group: &Group| {
        game.stats.iter().position(|stat| stat.display.group.as_deref() == Some(&group.label))
    };
    groups.sort_by_key(|group| place(group).unwrap_or(usize::MAX));
    Layout::new(groups)
}

fn group<'g>(groups: &'g mut Vec<Group>, display: &Display, usually: &str) -> &'g mut Group {
    let label = display.group.as_deref().unwrap_or(usually);
    let at = groups.iter().position(|group| group.label == label).unwrap_or_else(|| {
        groups.push(Group::new(label, []));
        groups.len() - 1
    });
    &mut groups[at]
}

/// A formula that answers yes or no is the rules' own business.
fn is_shown(derived: &game::Derived) -> bool {
    use Operator::{And, Compare, Is, Or};
    let is_a_test = matches!(&derived.formula.node, Node::Chain(parts)
        if parts.iter().any(|part| matches!(part.0, And | Or | Is | Compare(_))));
    derived.parameters.is_empty() && !derived.display.quiet && !is_a_test
}

/// A line rolls each move of a player's whose first choice it can be.
fn row(game: &Game, key: &str, label: &str, input: Input, display: &Display) -> Row {
    let mut row = Row { glance: display.glance, ..Row::new(key, label, input).only(display.side) };
    let is_list = game.lists.iter().any(|list| std::ptr::eq(&list.display, display));
    let is_it = |source: &Source| match source {
        Source::List(at) => is_list && game.lists[*at].name == key,
        _ if is_list => false,
        Source::Stat(at) => game.stats[*at].name == key,
        Source::Pool(at) => game.pools[*at].name == key,
        Source::Value(word, _) => word == key,
    };
    for rule in game.moves.iter().filter(|rule| rule.who == Who::Player) {
        if let Some(taken) = rule.takes.iter().find(|taken| taken.is_choice())
            && matches!(&taken.kind, Kind::Choice(sources, _) if sources.iter().any(is_it))
        {
            row = row.rolling(&rule.name, &taken.name);
        }
    }
    row
}

/// Only a default that reads as arithmetic is spelt out.
fn with_default(row: Row, default: &Formula) -> Row {
    if default.text.contains(['(', '\'']) { row.or("worked out") } else { row.or(&default.text) }
}

fn pool(game: &Game, pool: &game::Pool) -> Row {
    let input = if pool.tally { Input::Tally } else { Input::Pool };
    let row = row(game, &pool.name, &pool.label, input, &pool.display);
    with_default(Row { glance: pool.track, ..row }, &pool.full)
}

fn stat(game: &Game, stat: &game::Stat) -> Row {
    let input = match &stat.holds {
        Holds::Number if stat.display.signed => Input::Bonus,
        Holds::Number => Input::Number,
        Holds::Formula | Holds::Changes => Input::Formula,
        Holds::Switch => Input::choice(&["yes", "no"]),
        Holds::OneOf(words) => Input::Choice(words.clone()),
        Holds::AnyOf(words) => Input::Several(words.clone()),
    };
    let row = row(game, &stat.name, &stat.label, input, &stat.display);
    if !matches!(stat.holds, Holds::Number | Holds::Formula) {
        let row = row.changeable(Changeable::No);
        return if stat.default.text == "0" { row } else { with_default(row, &stat.default) };
    }
    let row = Row { usual: stat.usual.clone(), ..row.changeable(Changeable::ByDice) };
    with_default(row, &stat.default)
}

fn list(game: &Game, own: &game::List, label: &str) -> List {
    let input = if own.is_plain() && own.display.signed { Input::Bonus } else { Input::Formula };
    let mut list = List::of(row(game, &own.name, label, input, &own.display));
    list.common = own.common.iter().map(|thing| thing.name.clone()).collect();
    list.names = own.common.iter().chain(&own.catalogue).map(|thing| thing.name.clone()).collect();
    if own.has_catalogue() {
        list.item = list.item.or(BY_NAME);
    } else if own.is_plain() {
        list.item = list.item.changeable(Changeable::ByDice);
    }
    // The parts that must be given, and then the commonest of the others.
    let needed = own.parts.iter().filter(|part| part.default.is_none()).count();
    let part = |part: &game::Part| {
        let input = match &part.holds {
            Holds::OneOf(words) => Input::NumberOrChoice(words.clone()),
            _ => Input::Formula,
        };
        Row::new(&part.name, game::usual_label(&part.name), input)
    };
    if needed > 0 && !own.is_plain() {
        list.parts = own.parts.iter().take(needed.max(3)).map(part).collect();
    }
    list
}
