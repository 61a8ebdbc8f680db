//! Damage, and what follows it.

use super::{ft_en, table};
use crate::rule_tests::reading::*;

#[test]
fn damage_is_the_die_the_weapon_and_the_bonus_and_at_least_one() {
    let table = table("character add Wren\ncharacter set Kel damage-bonus=2");
    assert_eq!(play(&table, "attack Kel Troll --dice 16,100,3").lost(), 3 + 4 + 2);
    // Unarmed at 30: 2 - 4 is raised to 1, and then armour stops it.
    assert_eq!(play(&table, "attack Wren Kel --dice 30,100,2").lost(), 1);
    assert_eq!(play(&table, "attack Wren Troll --dice 30,100,2").lost(), 0);
}

#[test]
fn what_exceeds_the_ft_left_is_lost() {
    let table = after(&table("spend Troll ft 57"), "attack Kel Troll --dice 80,100,5");
    assert_eq!(ft_en(&table, "Troll"), (0, 60));
}

#[test]
fn at_no_ft_a_hit_comes_off_en_less_armour() {
    let table = after(&table("spend Troll ft 60"), "attack Kel Troll --dice 80,100,5");
    assert_eq!(ft_en(&table, "Troll"), (0, 60 - (9 - 4)));
}

#[test]
fn the_damage_command_meets_armour_unless_told_otherwise() {
    let table = table("");
    for (flags, left) in [("", (55, 60)), ("--ignore-armour", (51, 60)), ("--en", (60, 51))] {
        assert_eq!(
            ft_en(&after(&table, &format!("damage Troll 9 {flags} --why x")), "Troll"),
            left
        );
    }
}

#[test]
fn massive_ft_damage_fells_or_kills() {
    let table = table("spend Bandit ft 5");
    // Full FT + EN is 35, and full FT + 1.5 x EN is 42.5.
    for (damage, en, conditions) in
        [(35, 15, "stunned"), (36, -1, "bleeding unconscious"), (42, -1, "bleeding unconscious")]
    {
        let table = after(&table, &format!("damage Bandit {damage} --why x"));
        assert_eq!(ft_en(&table, "Bandit"), (0, en));
        assert_eq!(table.conditions("Bandit").join(" "), conditions);
    }
    assert_eq!(after(&table, "damage Bandit 43 --why x").conditions("Bandit"), ["dead"]);
}

#[test]
fn massive_damage_is_counted_after_armour_and_only_with_ft_left() {
    let table = table("foe add Knight armour=4\nfoe add Imp ft=2 en=10\nspend Imp ft 2");
    assert_eq!(ft_en(&after(&table, "damage Knight 39 --why x"), "Knight"), (0, 15));
    assert_eq!(ft_en(&after(&table, "damage Imp 13 --why x"), "Imp"), (0, -3));
}

#[test]
fn massive_damage_never_raises_en() {
    let table = table("damage Bandit 20 --en --why x\ndamage Bandit 36 --why x");
    assert_eq!(ft_en(&table, "Bandit"), (0, -5));
}

#[test]
fn zero_en_is_unconscious_and_below_minus_half_is_dead() {
    let table = table("foe add Even en=16");
    for (name, damage, conditions) in [
        ("Bandit", 15, "unconscious"),
        ("Bandit", 15 + 7, "bleeding unconscious"),
        ("Bandit", 15 + 8, "dead"),
        ("Even", 16 + 8, "bleeding unconscious"),
        ("Even", 16 + 9, "dead"),
    ] {
        let table = after(&table, &format!("damage {name} {damage} --en --why x"));
        assert_eq!(table.conditions(name).join(" "), conditions, "{name} {damage}");
    }
}

#[test]
fn one_two_or_three_en_calls_for_a_check_to_stay_conscious() {
    let table = table("adjust Bandit en =5 --why x");
    assert_eq!(try_out(&table, "damage Bandit 1 --en --why x").dice(), 0);
    for left in 1..=3 {
        let at =
            |roll| after(&table, &format!("damage Bandit {} --en --why x -d {roll}", 5 - left));
        assert_eq!(at(left * 15).conditions("Bandit"), NONE);
        assert_eq!(at(left * 15 + 1).conditions("Bandit"), ["unconscious"]);
    }
}

#[test]
fn the_en_check_is_not_for_the_tiny_the_fallen_or_a_blow_to_ft() {
    let table = table(
        "foe add Five en=5\nfoe add Six en=6\nadjust Bandit en =3 --why x
         foe add Down\ncondition Down add unconscious",
    );
    assert_eq!(play(&table, "damage Five 3 --en --why x").dice(), 0);
    assert_eq!(play(&table, "damage Six 3 --en --why x").dice(), 1);
    assert_eq!(play(&table, "damage Down 13 --en --why x").dice(), 0);
    assert_eq!(play(&table, "damage Bandit 2 --why x").dice(), 0);
}

#[test]
fn a_stun_begins_just_past_a_third_of_en() {
    let table = table("foe add Knight en=17 armour=4\nadjust Knight en =12 --why x");
    for (blow, stuns) in [
        ("Bandit 5", false),
        ("Bandit 6", true),
        ("Bandit 5 --en", false),
        ("Bandit 6 --en", true),
        ("Knight 9", false),
        ("Knight 10", true),
    ] {
        let name = blow.split(' ').next().unwrap();
        let table = after(&table, &format!("damage {blow} --why x"));
        assert_eq!(table.conditions(name) == ["stunned"], stuns, "{blow}");
    }
}

#[test]
fn damage_that_is_lost_still_stuns() {
    let table = table("spend Bandit ft 19\nattack Kel Bandit --dice 80,100,2");
    assert_eq!(table.conditions("Bandit"), ["stunned"]);
}

#[test]
fn death_replaces_every_condition_and_stops_every_action() {
    let table =
        table("condition Bandit add prone\ncondition Bandit add bleeding\ndamage Bandit 6 --why x");
    assert_eq!(
        after(&table, "damage Bandit 15 --en --why x").conditions("Bandit"),
        ["bleeding", "prone", "unconscious"]
    );
    table.ok("damage Bandit 23 --en --why x");
    assert_eq!(table.conditions("Bandit"), ["dead"]);
    table.refused("attack Bandit Kel", "dead");
    table.refused("heal Bandit 5 --en --why x", "dead");
}

#[test]
fn healing_gives_back_one_pool_up_to_full() {
    let table = table("damage Kel 9 --why x\ndamage Kel 9 --en --why x");
    for (heal, pools) in
        [("4", (55, 51)), ("4 --en", (51, 55)), ("20", (60, 51)), ("20 --en", (51, 60))]
    {
        assert_eq!(ft_en(&after(&table, &format!("heal Kel {heal} --why x")), "Kel"), pools);
    }
}

#[test]
fn healing_en_above_zero_wakes() {
    let table = table("damage Bandit 17 --en --why x\nheal Bandit 2 --en --why x");
    assert_eq!(table.conditions("Bandit"), ["unconscious"]);
    table.ok("heal Bandit 4 --en --why x");
    assert_eq!(table.conditions("Bandit"), NONE);
}

#[test]
fn rest_gives_back_all_ft_and_no_en() {
    let table =
        table("character add Wren\nspend Wren ft 9\nspend Kel ft 60\ndamage Kel 9 --en --why x");
    let one = after(&table, "rest Kel");
    assert_eq!((ft_en(&one, "Kel"), ft_en(&one, "Wren")), ((60, 51), (11, 15)));
    assert_eq!(ft_en(&after(&table, "rest"), "Wren"), (20, 15));
}
