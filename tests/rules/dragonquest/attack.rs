//! Strike chance, the outcomes, fumbles and aiming.

use super::{ft_en, strike_chance, table};
use crate::rule_tests::reading::*;
use crate::rule_tests::table::Table;

#[test]
fn strike_chance_is_base_dexterity_four_a_rank_bonus_and_modifier() {
    let table = table("character add Wren md=17 strike-bonus=6 weapon:spear=0 weapon:sabre=10");
    assert_eq!(strike_chance(&table, "Kel Troll"), 80);
    assert_eq!(strike_chance(&table, "Kel Troll --mod -15"), 65);
    assert_eq!(strike_chance(&table, "Wren Troll"), 50 + 17 + 6);
    assert_eq!(strike_chance(&table, "Wren Troll --with sabre"), 60 + 17 + 40 + 6);
    assert_eq!(strike_chance(&table, "Wren Troll --with mace"), 50 + 6);
}

#[test]
fn conditions_change_the_strike_chance() {
    let table = table("");
    for (script, change) in [
        ("condition Troll add stunned", 15),
        ("condition Troll add unconscious", 15),
        ("condition Troll add stunned\ncondition Troll add unconscious", 15),
        ("condition Troll add prone", 20),
        ("spend Troll ft 59", 0),
        ("spend Troll ft 60", 10),
        ("spend Kel ft 59", 0),
        ("spend Kel ft 60", -10),
        ("condition Kel add prone", 0),
        ("spend Troll ft 60\ncondition Troll add prone\ncondition Troll add stunned", 45),
    ] {
        assert_eq!(strike_chance(&given(&table, script), "Kel Troll"), 80 + change, "{script}");
    }
}

#[test]
fn each_nett_has_its_outcome() {
    let table = table("");
    // At 230, quality is 6 to 3, 5 to 13, 4 to 23, 3 to 46 and 2 to 92. A 43 injures for no EN.
    for (dice, ft, en) in [
        ("100,100", 0, 0),
        ("93,100,3", 3 + 4 - 4, 0),
        ("92,100", 10 + 4 - 4, 0),
        ("46,100,3", 0, 3 + 4),
        ("23,100,3,43", 0, 3 + 4),
        ("13,100,43", 0, 10 + 4),
        ("3,100,1,99,43", 0, 10 + 4),
    ] {
        let table = after(&table, &format!("attack Kel Troll --mod 150 --dice {dice}"));
        assert_eq!(ft_en(&table, "Troll"), (60 - ft, 60 - en), "{dice}");
    }
}

#[test]
fn the_defences_quality_comes_off_the_attacks() {
    let table = table("");
    for (dice, ft, en) in [
        ("8,31,3,43", 0, 7),
        ("8,30,3", 0, 7),
        ("8,13,3", 0, 7),
        ("8,12", 10, 0),
        ("8,7", 10, 0),
        ("8,6,3", 3, 0),
        ("8,4,3", 3, 0),
        ("8,3", 0, 0),
        ("80,31,3", 3, 0),
        ("80,30", 0, 0),
        ("81,100", 0, 0),
    ] {
        let table = after(&table, &format!("attack Kel Troll --dice {dice}"));
        assert_eq!(ft_en(&table, "Troll"), (60 - ft, 60 - en), "{dice}");
    }
}

#[test]
fn the_defence_is_rolled_even_against_a_miss() {
    table("").refused("attack Kel Troll --dice 90", "defence");
}

fn fumbles(table: &Table, attack: &str) -> bool {
    try_out(table, &format!("attack {attack}")).remarks().contains("fumble")
}

#[test]
fn a_fumble_is_above_ninety_and_rank_or_at_it_by_option() {
    for (option, rank_3, unranked) in [("above", 94, 91), ("at", 93, 90)] {
        let table = table(if option == "at" { "rule set fumble at" } else { "" });
        for (weapon, first) in [("broadsword", rank_3), ("mace", unranked)] {
            let at = |roll| fumbles(&table, &format!("Kel Troll -w {weapon} --dice {roll},100"));
            assert_eq!(
                (at(first - 1), at(first), at(100)),
                (false, true, true),
                "{option} {weapon}"
            );
        }
    }
}

#[test]
fn rank_ten_cannot_fumble_and_neither_can_a_defender() {
    let table = table("character add Wren weapon:sabre=10");
    assert!(!fumbles(&table, "Wren Troll --dice 100,100"));
}

#[test]
fn a_fumble_can_come_with_a_hit() {
    let blow = play(&table(""), "attack Kel Troll --mod 20 --dice 95,100,6");
    assert!(blow.remarks().contains("fumble"));
    assert_eq!(blow.lost(), 6 + 4 - 4);
}

/// Wren shoots at 55 + 15 = 70, and at 90 when aiming.
fn aiming() -> Table {
    table("character add Wren weapon:long-bow=0 weapon:dagger=0\naim Wren")
}

#[test]
fn aiming_adds_twenty_and_reads_the_roll_as_five_less() {
    let table = aiming();
    assert_eq!(table.conditions("Wren"), ["aiming"]);
    for (roll, quality) in [(3, 4), (14, 4), (15, 3), (23, 3), (24, 2), (95, 1), (96, 0)] {
        let shot =
            try_out(&table, &format!("attack Wren Troll --dice {roll},1")).sum("strike chance");
        assert_eq!(shot["total"], 90);
        assert!(shot["reads"].as_str().unwrap().contains(&format!("quality {quality}")), "{shot}");
    }
}

#[test]
fn an_aimed_roll_reads_as_at_least_one() {
    // At 9, a 1 is quality 3; a 0 would be 4.
    let shot = play(&aiming(), "attack Wren Troll --mod -81 --dice 2,100,1");
    assert_eq!(shot.total("nett"), 3);
}

#[test]
fn an_aimed_shot_still_misses_and_fumbles_on_its_natural_roll() {
    let table = aiming();
    assert_eq!(try_out(&table, "attack Wren Troll --mod 50 --dice 100,100").result(), "miss");
    assert!(fumbles(&table, "Wren Troll --dice 91,1"));
}

#[test]
fn aim_is_for_the_next_shot_only() {
    let table = aiming();
    assert_eq!(strike_chance(&table, "Wren Troll --with dagger"), 40 + 15);
    for line in ["attack Wren Troll --dice 90,1", "pass Wren"] {
        assert_eq!(strike_chance(&after(&table, line), "Wren Troll"), 70, "{line}");
    }
}
