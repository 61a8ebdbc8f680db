//! Each game's description of its sheet, against the rules that read the sheet.

use super::table::Table;
use crate::engine::rules::layout::{self, Filled, Input, Row};
use crate::engine::rules::{self, sheet};
use crate::error::ErrorKind;

const GAMES: [&str; 6] = ["generic", "serpentine", "dragonquest", "d20", "percentile", "5e"];

fn sample(row: &Row) -> String {
    match &row.input {
        Input::Choice(choices) | Input::NumberOrChoice(choices) => choices[0].to_string(),
        Input::Several(choices) => format!("{}, {}", choices[0], choices[1]),
        Input::Formula if row.default.as_deref() == Some("yes") => "yes".into(),
        Input::Text => "Some words".into(),
        _ => row.usual.as_ref().map_or(2, |usual| *usual.end()).to_string(),
    }
}

#[test]
fn every_line_that_an_editor_offers_is_accepted_and_shown() {
    for (game, foe) in GAMES.into_iter().flat_map(|game| [(game, false), (game, true)]) {
        let table = Table::new(game, if game == "5e" { "spell define Ember level=1" } else { "" });
        let (state, rules) = (table.state(), rules::of(&table.state()));
        let rows = rules.layout().rows().filter(|row| row.input.is_typed() && row.side.covers(foe));
        let mut pairs: Vec<(String, String)> =
            rows.map(|row| (row.key.to_string(), sample(row))).collect();
        for (at, list) in
            rules.layout().lists().filter(|list| list.item.side.covers(foe)).enumerate()
        {
            let name = list.names_in(&state).pop().unwrap_or_else(|| format!("thing{at}").into());
            let parts: Vec<String> = list.parts.iter().map(sample).collect();
            let value = if parts.is_empty() { sample(&list.item) } else { parts.join("/") };
            let is_bare = game == "generic" && list.prefix() == "counter";
            pairs.push((if is_bare { name.to_string() } else { list.key(&name).into() }, value));
            pairs.extend(
                list.details.iter().map(|row| (format!("{}:{name}", row.key), sample(row))),
            );
        }
        let typed: String =
            pairs.iter().map(|(key, value)| format!(" \"{key}={value}\"")).collect();
        table.run(&format!("{} add Kel{typed}", if foe { "foe" } else { "character" }));
        let state = table.state();
        let groups = layout::fill(&state, state.all_figures().next().unwrap());
        assert!(groups.iter().all(|group| group.label != "Other"), "{game}");
        for (key, value) in pairs {
            let mut lines = groups.iter().flat_map(|group| &group.lines);
            let line = lines
                .find(|line| line.row.key == key.to_lowercase())
                .unwrap_or_else(|| panic!("{game} {key}"));
            assert_eq!(line.written, Some(value), "{game} {key}");
        }
    }
}

#[test]
fn a_line_for_foes_alone_is_refused_on_a_character() {
    let state = Table::new("serpentine", "").state();
    for row in rules::of(&state).layout().rows() {
        assert_eq!(
            sheet::field(&state, &row.key, false).is_ok(),
            row.side.covers(false),
            "{}",
            row.key
        );
    }
}

#[test]
fn each_line_rolls_a_move_that_the_game_has() {
    for game in &GAMES[1..] {
        let rules = rules::of(&Table::new(game, "").state());
        let rows = rules.layout().rows().chain(rules.layout().lists().map(|list| &list.item));
        let all: Vec<_> = rows.flat_map(|row| &row.rolls).collect();
        assert!(!all.is_empty(), "{game}");
        for rolls in all {
            let described =
                rules.moves().into_iter().find(|own| own.name == rolls.command).unwrap();
            assert!(described.argument(&rolls.field).is_some(), "{game} {rolls:?}");
        }
    }
}

fn line(table: &Table, key: &str) -> Filled {
    let state = table.state();
    let groups = layout::fill(&state, state.all_figures().next().unwrap());
    groups.into_iter().flat_map(|group| group.lines).find(|line| line.row.key == key).unwrap()
}

#[test]
fn values_that_the_rules_work_out_are_shown() {
    let table = Table::new(
        "serpentine",
        "character add Ada health=4/10 morale=9 warfare=5 warfare-bonus=1",
    );
    let today = |key| line(&table, key).today;
    assert_eq!(["health", "health-threshold", "morale-threshold"].map(today), ["4/10", "4", "3"]);
    assert_eq!(line(&table, "warfare").to_roll.as_deref(), Some("+1"));
    assert_eq!(line(&table, "health-threshold").written, None);

    let table = Table::new("d20", "character add Kel dex=3 level=5");
    assert_eq!(["ac", "proficiency"].map(|key| line(&table, key).today), ["13", "+3"]);
    assert_eq!(line(&table, "skill:stealth").row.rolls[0].command, "check");
}

#[test]
fn the_rules_say_why_a_figure_cannot_act_or_be_struck() {
    let table = Table::new(
        "serpentine",
        "character add Ada\ncharacter add Bo\nfoe add Imp\nfoe add Rat\nfight start Quay\n\
         pass Ada\nnext Imp\ncondition Rat add dead",
    );
    let state = table.state();
    let (rules, figure) = (rules::of(&state), |name| state.figures.called(name).unwrap());
    let why =
        |name| rules.cannot_act(&state, figure(name)).map(|no| (no.kind().clone(), no.to_string()));
    assert_eq!(why("Imp"), None);
    assert_eq!(why("Ada"), Some((ErrorKind::OutOfTurn, "Ada has already acted this round".into())));
    assert_eq!(why("Bo"), Some((ErrorKind::OutOfTurn, "it is Imp's turn, not Bo's".into())));
    assert_eq!(why("Rat"), Some((ErrorKind::Unable, "Rat is dead".into())));
    assert!(rules.cannot_be_target(&state, figure("Imp")).is_none());
    assert!(rules.cannot_be_target(&state, figure("Rat")).is_some());
}
