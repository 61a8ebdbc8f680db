//! `roll` with a sheet's names and a number to reach, in every game.

use super::reading::*;
use super::table::{Table, has};

#[track_caller]
fn total(table: &Table, roll: &str) -> i64 {
    play(table, &format!("roll {roll}")).all("totalled")[0]["total"].as_i64().unwrap()
}

#[test]
fn a_name_is_read_from_the_sheet() {
    for (rules, sheet, roll, expected) in [
        ("generic", "str=3 dex=-1", "d20+str-dex", 10 + 3 + 1),
        ("generic", "hit-points=4/9", "d20+hit-points-1", 10 + 4 - 1),
        ("serpentine", "bind-wounds=5", "d20+Bind_Wounds*2", 10 + 10),
        ("dragonquest", "ps=18 skill:thief=3", "D+ps/4+thief", 10 + 4 + 3),
        ("d20", "str=3 dex=1", "d20+str", 10 + 3),
        ("d20", "dex=1 level=5", "d20[str]+ac+proficiency+stealth+wis", 10 + 11 + 3 + 1),
        ("d20", "hit-die=d12", "hit-die+hp", 10 + 10),
        ("percentile", "dex=61", "d100-dodge", 10 - 30),
    ] {
        let table = Table::new(rules, &format!("character add Kel {sheet}"));
        assert_eq!(total(&table, &format!("{roll} --by Kel --dice 10")), expected, "{roll}");
        table.assert_confirmed();
    }
}

#[test]
fn a_players_only_character_lends_its_sheet() {
    let table = Table::new("generic", "player add Ana\ncharacter add Kel str=3 --player Ana");
    assert_eq!(total(&table, "d20+str --by Ana --dice 10"), 13);
    table.refused("roll d20+str", "--by CHARACTER");
    table.refused("roll d20+strr --by Kel", "did you mean str?");
    table.ok("character add Bo str=1 --player Ana");
    table.refused("roll d20+str --by Ana", "--by CHARACTER");
}

#[test]
fn a_roll_says_whether_it_reached_its_number() {
    let table = Table::new("d20", "character add Kel str=3");
    let told = table.ok("roll d20+str --by Kel --vs 15 --dice 12");
    has(&told, "Kel rolls d20+str: 15, a success against 15. d20 [12] + 3 str = 15.");
    has(&table.ok("roll d20+str --by Kel --vs 15 --dice 11"), "14, a failure against 15");
    has(&table.ok("roll d100 --under 60 --dice 60"), "a success");
    has(&table.ok("roll d100 --under 60 --dice 61"), "a failure");
    table.assert_confirmed();
}
