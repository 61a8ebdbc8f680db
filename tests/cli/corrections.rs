//! Mistakes at the table, and how an action keeps its identity through them.

use crate::amend::FIGHT;
use crate::support::{Table, has};
use serde_json::json;

fn fight(then: &str) -> Table {
    Table::new("serpentine", &format!("{FIGHT}\n{then}"))
}

#[test]
fn redo_takes_back_undos_one_by_one() {
    let table = fight("attack Isa Orc --dice 4,3\nattack Orc Isa --dice 5,2");
    let whole = table.state();
    table.script("undo\nundo\nroll d6");
    assert_eq!(table.pool("Orc", "health"), 30);
    has(&table.ok("redo"), "Brought back: #8");
    assert_eq!(table.pool("Orc", "health"), 27);
    table.ok("redo");
    assert_eq!(
        (table.state(), &table.json("audit")["notices"]["undone_rolls"]),
        (whole, &json!([]))
    );
    table.refused("redo", "no undo to take back");
    assert_eq!(table.json("status --at 11")["characters"]["Orc"]["pools"]["health"], 30);
}

#[test]
fn redo_is_refused_once_play_has_gone_on() {
    fight("attack Isa Orc --dice 4,3\nundo\npass Isa")
        .refused("redo", "play has gone on since the undo at #9");
    fight("roll d6\npass Isa\nundo\namend roll d8").refused("redo", "no undo to take back");
}

#[test]
fn undo_from_says_how_much_it_takes() {
    let table = fight("night end\nnight start 2015-03-10\nroll d6");
    has(&table.run("undo --from 7").err, "4 actions, from 2 nights");
}

#[test]
fn tokens_can_be_withdrawn() {
    let table = fight("token award 3 --why wit");
    has(&table.ok("token withdraw 2 --why twice"), "2 tokens withdrawn from the bowl: twice");
    assert_eq!(table.tokens(), 1);
    table.refused("token withdraw 2 --why twice", "the bowl holds 1 token");
    table.refused("token award -1 --why twice", "token withdraw 1");
}

#[test]
fn a_name_on_the_roster_does_not_stop_the_others() {
    let table = Table::new("generic", "player add Ana");
    let ran = table.run("player add Ben ana Cy");
    has(&ran.out, "Ben and Cy join the roster");
    has(&ran.err, "Ana is already on the roster");
    table.refused("player add Ana", "already on the roster");
}

#[test]
fn a_condition_can_cite_its_ruling() {
    let table = fight("attack Isa Orc --dice 4,3\nruling 8 overturned So");
    has(&table.ok("condition Orc add hurt --ruling 8"), "by ruling #9");
    table.refused("condition Imp add hurt --ruling 7", "is not a ruling");
}

#[test]
fn one_dispute_follows_an_action_under_any_number() {
    let table =
        fight("attack Isa Orc --dice 4,3\ndispute 8 Wrong --by Ana\namend --at 8 attack Isa Imp");
    table.script("comment 11 Better --by Ana\namend --at 8 --dice 4,4\nruling 14 stands Done");
    for number in [8, 11, 14] {
        assert_eq!(
            table.json(&format!("explain {number}"))["dispute"].as_array().unwrap().len(),
            3
        );
    }
    has(&table.ok("explain 8"), "It was amended, and stands as #14.");
}

#[test]
fn replay_shows_each_action_once_where_it_first_happened() {
    let table = fight(
        "attack Isa Orc --dice 4,3\nnote hush --secret\npass Orc\nfight end\nnight end\nnote later --secret",
    );
    table.ok("amend --at 6 night start --late Ana");
    table.ok("amend --at 8 attack Isa Imp");
    let firsts = |line: &str| -> Vec<u64> {
        table.json(line)["steps"]
            .as_array()
            .unwrap()
            .iter()
            .map(|step| step["first"].as_u64().unwrap())
            .collect()
    };
    assert_eq!(firsts("replay 1"), [7, 8, 9, 10, 11]);
    assert_eq!(firsts("replay --night 2015-03-03"), [6, 7, 8, 9, 10, 11, 12]);
    let told = table.ok("replay 1");
    assert_eq!(told.matches("Isa attacks Imp").count(), 1);
    has(&told, "had: Isa attacks Orc");
}

#[test]
fn an_amended_start_keeps_its_salt() {
    let table = Table::new("generic", "player add Ana\nnight start --salt pepper\nroll d6");
    table.refused("amend --at 3 night start --salt other", "a salt is fixed once given");
    for _ in 0..2 {
        table.ok("amend --at 3 night start --late Ana --salt pepper");
        has(&table.ok("replay --night 2015-03-03"), "salted with “pepper”");
    }
    table.ok("roll d6");
    assert_eq!(table.json("audit")["notices"]["unsalted"], json!([]));
}
