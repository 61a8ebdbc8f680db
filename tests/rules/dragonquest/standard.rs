//! `combat standard`: one roll against strike chance less defence. Kel's is 80 - 15 on the troll.

use super::{ft_en, table};
use crate::rule_tests::reading::*;
use crate::rule_tests::table::Table;

fn standard(script: &str) -> Table {
    table(&format!("rule set combat standard\n{script}"))
}

#[track_caller]
fn chance(table: &Table, attack: &str) -> i64 {
    try_out(table, &format!("attack {attack} --dice 100")).total("to hit")
}

/// Asserts the last roll that is an SG result, an EN hit and a hit, and what the next roll is.
#[track_caller]
fn bands(table: &Table, attack: &str, [sg, en, hit]: [i64; 3]) {
    for roll in [sg, sg + 1, en, en + 1, hit, hit + 1].into_iter().filter(|roll| *roll > 0) {
        let (result, dice) = match roll {
            _ if roll <= sg => ("SG result", ",1,43"),
            _ if roll <= en => ("EN hit", ",1"),
            _ if roll <= hit => ("FT hit", ",1"),
            _ => ("miss", ""),
        };
        let line = format!("attack {attack} --dice {roll}{dice}");
        assert_eq!(try_out(table, &line).result(), result, "{line}");
    }
}

#[test]
fn the_bands_are_five_and_fifteen_percent_rounded_half_up() {
    let table = standard("");
    for (chance, sg, en) in [
        (76, 4, 11),
        (77, 4, 12),
        (90, 5, 14),
        (129, 6, 19),
        (130, 7, 20),
        (200, 7, 20),
        (10, 1, 2),
        (9, 0, 1),
    ] {
        bands(&table, &format!("Kel Troll --mod {}", chance - 65), [sg, en, chance.min(99)]);
    }
}

#[test]
fn the_en_band_is_at_least_one_and_a_chance_below_one_never_hits() {
    let table = standard("");
    bands(&table, "Kel Troll --mod -64", [0, 1, 1]);
    bands(&table, "Kel Troll --mod -65", [0, 0, 0]);
    bands(&table, "Kel Troll --mod -90", [0, 0, 0]);
}

#[test]
fn each_result_does_its_ordinary_damage() {
    let table = standard("");
    for (dice, left) in
        [("65,5", (60 - 5, 60)), ("10,5", (60, 60 - 9)), ("3,5,21", (60, 60 - 9 - 2))]
    {
        assert_eq!(
            ft_en(&after(&table, &format!("attack Kel Troll --dice {dice}")), "Troll"),
            left
        );
    }
}

#[test]
fn defence_is_agility_magic_and_shield_with_no_bump() {
    for (keys, defence) in [
        ("pc=25", 18),
        ("magic-defence=7", 18 + 7),
        ("shield:kite=0", 18 + 5),
        ("shield:kite=2", 18 + 3 * 5),
        ("shield:main-gauche=0", 18),
        ("shield:main-gauche=3", 18 + 3 * 2),
        ("shield:kite=2 weapon:glaive=1", 18),
    ] {
        let table = standard(&format!("foe add Knight ag=18 {keys}"));
        assert_eq!(chance(&table, "Kel Knight --defence-mod 2"), 80 - defence - 2, "{keys}");
    }
}

#[test]
fn evading_and_withdrawing_always_add_their_bonus_once() {
    for option in ["", "rule set evade-bonus standard\nrule set shield-bump off"] {
        let table = standard(option);
        assert_eq!(chance(&after(&table, "withdraw Troll"), "Kel Troll"), 65 - 20);
        table.ok("evade Troll");
        assert_eq!(chance(&table, "Kel Troll"), 65 - (10 + 4 * 2));
        assert_eq!(chance(&table, "Kel Troll --with crossbow"), 60 - 15 - 20);
    }
}

#[test]
fn the_stunned_lose_their_defence() {
    let table = standard("character set Troll magic-defence=4\ncondition Troll add stunned");
    assert_eq!(chance(&table, "Kel Troll"), 80 + 15 - 4);
}

#[test]
fn aim_adds_twenty_and_widens_the_bands_without_changing_the_roll() {
    let table = standard("character add Wren weapon:long-bow=0\naim Wren");
    // 55 + 15 + 20 - 15 = 75: a tenth is 7.5 and a fifth is 15.
    bands(&table, "Wren Troll", [8, 15, 75]);
    bands(&table, "Wren Troll --mod 100", [13, 26, 99]);
}

#[test]
fn only_a_hundred_fumbles() {
    let table = standard("rule set fumble at");
    assert!(!play(&table, "attack Kel Troll --dice 99").remarks().contains("fumble"));
    assert!(play(&table, "attack Kel Troll --dice 100").remarks().contains("fumble"));
}

#[test]
fn there_is_no_riposte() {
    assert_eq!(play(&standard("evade Troll"), "attack Kel Troll --dice 99").lost(), 0);
}

#[test]
fn each_standard_result_gives_an_aimed_blow_its_nett() {
    let table = standard("character set Troll legs=4");
    assert_eq!(play(&table, "attack Kel Troll --aimed trip --dice 65").lost(), 0);
    for (roll, stands) in [(10, (5 - 3) * 15), (3, 15)] {
        let trip =
            |check| after(&table, &format!("attack Kel Troll -a trip --dice {roll},1,{check}"));
        assert_eq!(trip(stands).conditions("Troll"), NONE);
        assert_eq!(trip(stands + 1).conditions("Troll"), ["prone"]);
    }
}

#[test]
fn a_fight_can_change_rules_halfway_and_still_pass_the_audit() {
    let table = table(
        "fight start Ford\nattack Kel Troll --dice 32,100\npulse\nrule set combat standard
         attack Kel Troll --dice 32,3\npulse\nrule set combat opposed\nattack Kel Troll --dice 32,100",
    );
    assert_eq!(ft_en(&table, "Troll"), (60 - 10 - 3 - 10, 60));
    table.assert_confirmed();
}
