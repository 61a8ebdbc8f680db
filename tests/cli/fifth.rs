//! A fifth-edition evening through the binary, from importing to the audit.

use crate::support::{Table, has, project_file};

fn table() -> Table {
    let table = Table::new("5e", "player add Ana\nspell define Shield level=1");
    for file in ["spells.json", "bog-wyrm.md"] {
        table.write(
            file,
            std::fs::read(project_file(&format!("tests/fixtures/fifth/{file}"))).unwrap(),
        );
    }
    table.script(
        "spell import spells.json
character add Fen --player Ana class=wizard level=5 int=16 dex=14 con=12 spell:shield=yes spell:mire=yes spell:peat-fire=yes
night start
foe import bog-wyrm.md
fight start Bog",
    );
    table
}

fn hp(table: &Table, name: &str) -> i64 {
    table.json("status")["characters"][name]["pools"]["hp"].as_i64().unwrap()
}

#[test]
fn a_blow_is_answered_with_shield_and_another_is_overturned() {
    let table = table();
    has(&table.ok("cast Fen mire wyrm --dice 9"), "restrained");
    // Restrained, it takes the lower d20. 6 + 7 hits AC 12, for 2d6 + 4 and 1d4, and 8 + 1 misses DC 10.
    has(&table.ok("attack wyrm Fen --dice 6,18,3,3,2,8"), "concentration: broken");
    assert_eq!(hp(&table, "Fen"), 27 - 12);
    has(&table.ok("shield Fen --after"), "miss");
    let status = table.json("status");
    assert_eq!(status["characters"]["Bog Wyrm"]["conditions"][0], "restrained");
    assert_eq!(
        (hp(&table, "Fen"), &status["characters"]["Fen"]["pools"]["slots-1"]),
        (27, &2.into())
    );
    // 10 + 7 hits AC 17 as well, and the second attack of the multiattack is still the wyrm's turn.
    table.ok("attack wyrm Fen --dice 10,18,1,1,1,20");
    assert_eq!(hp(&table, "Fen"), 27 - 7);
    let blow = &table.json("status")["action"];
    table.ok(&format!("dispute {blow} \"I was behind the stump\" --by Ana"));
    table.ok(&format!("ruling {blow} overturned Cover --instead \"attack wyrm Fen --cover 2\""));
    assert_eq!(hp(&table, "Fen"), 27);
    table.ok("night end");
    assert_eq!(table.json("audit")["ok"], true);
}

/// Every way for the dice of three targets to fall is too much work, and must be given up early.
#[test]
fn a_spell_on_several_is_explained_by_its_first_save() {
    let table = table();
    table.ok("foe add Rat hp=2 --count 2");
    table.ok("cast Fen peat-fire rat1 rat2 wyrm --dice 2,2,2,1,1,1");
    let cast = &table.json("status")["action"];
    // A d20 + 0 misses DC 14 on 13 of its faces.
    has(&table.ok(&format!("explain {cast}")), "failure: 65.0%");
}

#[test]
fn the_odds_say_whose_they_are_and_what_to_ask_for_the_rest() {
    let table = table();
    table.script("foe add Rat hp=9 --count 2\nspell define Dart rays=2 damage=1d4 type=force\ncharacter set Fen spell:dart=yes");
    let several = table.ok("odds cast Fen peat-fire rat1 rat2 wyrm");
    for part in ["For Rat 1, the first of the targets", "65.0%", "one target at a time"] {
        has(&several, part);
    }
    has(&table.ok("odds cast Fen dart rat1 rat2"), "Rat 2 loses 2.5 HP on average.");
}

#[test]
fn the_odds_of_an_answer_are_those_of_the_blow_as_it_fell() {
    let table = table();
    table.refused("odds shield Fen --after", "nothing that Fen can answer");
    // 9 + 7 hits AC 12, and misses 17.
    table.ok("attack wyrm Fen --dice 9,1,1,1");
    assert_eq!(
        table.json("odds shield Fen --after")["chances"],
        serde_json::json!({ "miss": 1.0 })
    );
    let served = crate::support::served::Served::start(&table);
    has(&served.seat("Ana").command("odds shield Fen --after").text(), "give away a foe's figures");
}

#[test]
fn the_audit_lists_a_sheet_changed_by_hand_and_no_tally_that_the_rules_keep() {
    let table = table();
    table.script("temp Fen 1\ndamage Fen 28\ndeath-save Fen --dice 2");
    assert_eq!(table.pool("Fen", "failures"), 1);
    let by_hand =
        ["character set wyrm hp=99", "effect add wyrm Bloat hp=+9"].map(|line| table.act(line));
    assert_eq!(table.json("audit")["notices"]["changes_in_a_fight"], serde_json::json!(by_hand));
}

#[test]
fn the_chronicle_does_not_say_that_one_who_was_only_paralyzed_fell() {
    let script = "character add Kel\nnight start\nfoe add Imp hp=5\nfight start Brawl\ncondition Kel add paralyzed";
    let page = Table::new("5e", script).ok("wiki --page 2015-03-03");
    assert!(page.contains("Kel was left paralyzed") && !page.contains("Kel fell"), "{page}");
}

#[test]
fn the_chronicle_blames_the_caster_and_a_fall_is_where_it_happened() {
    let table = Table::new(
        "5e",
        "player add Ana\nspell define Blast level=1 save=dex half=yes damage=1d20 type=fire
character add Fen class=wizard spell:blast=yes\ncharacter add Tor --player Ana hp=8
night start 2015-03-03\nfoe add Imp hp=40\nfight start Brawl",
    );
    // Both fail their saves against 12 damage.
    let blast = table.act("cast Fen blast Tor Imp --dice 12,1,1");
    let phone = crate::support::served::Served::start(&table).seat("Ana").get("/").text();
    has(&phone, ">took 12 HP<");
    table.ok("death-save Tor --dice 10");
    table.refused("death-save Tor --dice 10", "Tor has already acted this round");
    table.script(
        "round\ndeath-save Tor --dice 10\nround\ndeath-save Tor --dice 10\nfight end\nnight end",
    );
    assert_eq!(table.conditions("Tor"), ["stable"]);
    let page = crate::story::html(&table, "2015-03-03");
    has(&page, "\"tokens\":null");
    let page = crate::screens::words(&page);
    has(&page, "Imp lost 12 HP to Fen");
    has(&page, &format!("Tor fell to Fen ( #{blast} )"));
}
