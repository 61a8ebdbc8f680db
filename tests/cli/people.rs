use crate::support::{Table, has};
use serde_json::json;

fn names(table: &Table) -> Vec<String> {
    let mut names: Vec<String> =
        table.json("status")["characters"].as_object().unwrap().keys().cloned().collect();
    names.sort();
    names
}

#[test]
fn names_match_loosely_but_never_wrongly() {
    let table = Table::new(
        "generic",
        "character add \"Zoë D'Arcy\" Hit-Points=9\ncharacter add Zorn hitpoints=5\ncharacter rename Zorn Thorn",
    );
    table.script("spend zoe\u{308}d’arcy hit 1\nspend zoe \"hit points\" 1\nspend Zorn h 1");
    assert_eq!((table.pool("Zoë D'Arcy", "hit-points"), table.pool("Thorn", "hit-points")), (7, 4));
    table.refused("spend zo hit 1", "could be");
    table.refused("spend Thron hit 1", "did you mean Thorn?");
    table.refused("spend Thorn mana 1", "hit-points");
    table.refused("character add thorn", "already a character called Thorn");
    table.refused("character add hp=10", "give the name first");
}

#[test]
fn foe_numbers_are_never_reused() {
    let table = Table::new(
        "generic",
        "foe add Thug --count 2 hp=3\nfoe remove thug2\nfoe add Thug --count 2\nundo\nfoe add thug --count 1\nfoe add Boss",
    );
    assert_eq!(names(&table), ["Boss", "Thug 1", "thug 5"]);
    table.refused("foe add Boss", "--count");
    table.refused("character retire Boss", "foe remove");
    table.script("condition Boss add defeated\nscene Later");
    assert_eq!(names(&table), ["Thug 1", "thug 5"]);
}

#[test]
fn a_new_rating_keeps_what_was_spent() {
    let table = Table::new(
        "generic",
        "player add Ana Ben\ncharacter add Kel --player Ana hp=7/10 gold=5\ncharacter set Kel hp=12 gold= luck=1/3 --player Ben",
    );
    let kel = &table.json("status")["characters"]["Kel"];
    assert_eq!(
        (&kel["pools"], &kel["full"], &kel["player"]),
        (&json!({ "hp": 9, "luck": 1 }), &json!({ "hp": 12, "luck": 3 }), &json!("Ben"))
    );
    table.refused("character set Kel hp=lots", "not a whole number");
    table.refused("character set Kel hp=1 HP=2", "given twice");
    has(&table.ok("player list"), "Ben plays Kel");
    table.ok("character retire Kel");
    assert!(names(&table).is_empty());
    has(&table.ok("status Kel"), "retired");
}

#[test]
fn the_front_page_fields_and_house_rules() {
    let table = Table::new(
        "generic",
        "about season=Winter place=Here\nabout place= gm=Hugh\nhouse-rule Dice Old\nhouse-rule dice New",
    );
    let about = table.json("about");
    assert_eq!((&about["about"], &about["gm"]), (&json!({ "season": "Winter" }), &json!("Hugh")));
    assert_eq!(table.json("rule list")["house_rules"], json!([{ "title": "dice", "text": "New" }]));
    table.refused("rule set ties succeed", "no options");
    has(&table.fails("attack a b", 2), "this campaign is played under generic rules");
}
