//! What a game's file can say, on games that are made up for it.

use crate::engine::decide::Command;
use crate::rule_tests::reading::*;
use crate::rule_tests::table::{Table, has};

const LANTERNS: &str = include_str!("../../../games/lanterns.toml");

fn with_roll(formula: &str) -> Table {
    let game = format!(
        "name = 'x'\nstats = {{ wits = 4, wits-end = 9 }}\nderived.'double(n)' = 'n + n'\nmoves.go.roll = '{formula}'"
    );
    Table::new(&game, "character add Kel")
}

#[test]
fn formulas() {
    for (formula, faces, total) in [
        ("2 + 3 * 4 - 1", "", 13),
        ("-7 / 2 + remainder(-7, 2)", "", -4 + 1),
        ("10 - (3 - wits)", "", 11),
        ("wits-end-wits-1", "", 9 - 4 - 1),
        ("WITS_END − 2 × 2", "", 5),
        ("min(3, wits, 5) + max(1, 2) + abs(-6)", "", 11),
        ("(1 < 2) + (2 <= 2) + (3 > 3) + (3 >= 4) + (1 = 1) + (1 != 1)", "", 3),
        ("1 or 0 and 0", "", 1),
        ("not 1 = 2", "", 1),
        ("if(0, d4, 0 and d6, d8, d10 + 1)", "7", 8),
        ("double(d6)", "5", 10),
        ("(wits)d6kh2 + (wits - 9)d6", "1,5,2,6", 11),
        ("3d10cs>=8 >= 2", "8,7,10", 1),
        ("d6! + 4dF", "6,2,-1,0,1,1", 9),
        ("d6!=3", "3", 0),
        ("twice(d4 + 2d6kl + 1 [luck])", "1,2,3,4,6,5", 1 + 2 + 3 + 5 + 1),
    ] {
        let dice = if faces.is_empty() { String::new() } else { format!("--dice {faces}") };
        let played = play(&with_roll(formula), &format!("go Kel {dice}"));
        let terms = played.sum("roll")["terms"].as_array().unwrap().clone();
        assert_eq!(played.result(), total.to_string(), "{formula}");
        assert_eq!(terms.iter().map(|term| term["value"].as_i64().unwrap()).sum::<i64>(), total);
    }
}

#[test]
fn no_formula_runs_away() {
    with_roll("1 / (wits - 4)").refused("go Kel", "divides by zero");
    with_roll("1000000 * 1000000").refused("go Kel", "past the limit");
    with_roll("(1000000)d6").refused("go Kel", "1,000 dice");
    with_roll(&format!("{}d6{}", "twice(".repeat(30), ")".repeat(30)))
        .refused("go Kel", "1,000 dice");
    for step in ["v$ * v$", "v$"] {
        let derived =
            (0..200).map(|n| format!("v{} = '{}'\n", n + 1, step.replace('$', &n.to_string())));
        let last = if step == "v$" { 200 } else { 30 };
        let game = format!(
            "name = 'x'\nmoves.go.roll = 'v{last}'\n[derived]\nv0 = 1\n{}",
            derived.collect::<String>()
        );
        Table::new(&game, "character add Kel").refused("go Kel", "10,000 steps, or 100 deep");
    }
}

#[test]
fn what_follows_from_a_loss_sets_nothing_else_off() {
    let game = "name = 'x'
        pools.body = { full = 9, after-loss = { lose = 'mind', by = 'amount' } }
        pools.mind = { full = 9, least = -2, after-loss = { lose = 'body', by = 'amount' } }
        moves.ache.effects = { lose = 'body', by = 20 }";
    let table = Table::new(game, "character add Kel\nache Kel");
    assert_eq!((table.pool("Kel", "body"), table.pool("Kel", "mind")), (0, -2));
}

#[test]
fn a_condition_runs_down_with_the_rounds() {
    let game = "name = 'x'
        round = 'beat'
        pools.hp = 9
        conditions.burning = {}
        each-round = { lose = 'hp', by = 2, when = 'burning' }
        [moves.ignite]
        words = ['targets']
        takes.beats = { is = 'number' }
        effects = { add = 'target.burning', rounds = 'beats' }";
    let table = Table::new(
        game,
        "character add Kel\nfoe add Imp\nfight start Pit\nignite Kel Imp --beats 2",
    );
    table.misused("ignite Kel Imp");
    assert_eq!(after(&table, "ignite Kel Imp --beats 1").remarks("Imp"), ["burning for 2 beats"]);
    let later = given(&table, "round\nround\nround");
    assert_eq!((later.pool("Imp", "hp"), later.conditions("Imp").len()), (9 - 2 * 2, 0));
    assert_eq!(after(&table, "fight end").conditions("Imp"), NONE);
}

#[test]
fn the_manuals_game_has_three_bands() {
    let table =
        Table::new(LANTERNS, "character add Wren bold=2 sly=-1\nfoe add Hound harm=2 grit=3");
    for (line, result, grit) in [
        ("clash Wren Hound --dice 4,4", "full success", (6, 3 - 1)),
        ("clash Wren Hound --dice 4,3", "success at a cost", (6 - 2, 3 - 1)),
        ("clash Wren Hound --dice 2,3", "success at a cost", (6 - 2, 3 - 1)),
        ("clash Wren Hound --dice 2,2", "miss", (6 - 2, 3)),
        ("risk Wren sly --dice 6,5", "full success", (6, 3)),
        ("risk Wren sly --burn --dice 1,4,3", "miss", (6, 3)),
    ] {
        let table = table.copy();
        assert_eq!(play(&table, line).result(), result, "{line}");
        assert_eq!((table.pool("Wren", "grit"), table.pool("Hound", "grit")), grit, "{line}");
    }
    table.script("risk Wren sly --burn\nrisk Wren sly --burn");
    table.refused("risk Wren sly --burn", "no Oil left");
}

#[test]
fn a_new_version_holds_from_then_on_and_sheets_and_options_follow_it() {
    let old = "name = 'x'\noptions.luck = { fair = 'a', cruel = 'b' }\npools = { hp = 5, mana = 2 }\nmoves.go.roll = 1";
    let new = "name = 'x'\noptions.luck = { fair = 'a', kind = 'c' }\npools = { hp = 8, wind = 3 }\nmoves.go.roll = 2";
    let table = Table::new(old, "character add Kel\nspend Kel hp 1\nrule set luck cruel\ngo Kel");
    let load = || {
        table
            .perform(Command::RuleLoad { game: new.into(), why: Some("fairer".into()) }.into())
            .unwrap()
    };
    let told = load().told;
    has(&told, "changes in options.luck, pools.hp, pools.wind, moves.go and pools.mana: fairer");
    has(&told, "luck changes from cruel to fair");
    assert_eq!(
        table.status()["characters"]["Kel"]["pools"],
        serde_json::json!({ "hp": 7, "wind": 3 })
    );
    assert_eq!((play(&table, "go Kel").result(), load().events.len()), ("2".into(), 0));
    table.assert_confirmed();
}

#[test]
fn the_generic_rules_give_way_to_a_file_and_no_others_do() {
    let game = crate::engine::rules::file::shipped("d20").unwrap();
    let load = || Command::RuleLoad { game: game.into(), why: None }.into();
    let table = Table::new("generic", "character add Kel hp=12/20 ac=18 gold=5\nfoe add Imp hp=5");
    has(&table.perform(load()).unwrap().notices[0], "Kel's sheet has gold");
    assert_eq!(
        table.status()["characters"]["Kel"]["pools"],
        serde_json::json!({ "hp": 12, "hit-dice": 1 })
    );
    assert_eq!(play(&table, "attack Imp Kel --dice 15").total("versus"), 18);
    has(Table::new("serpentine", "").perform(load()).err().unwrap().message(), "built in");
}
