//! Several targets, and teamwork.

use super::table;
use crate::rule_tests::reading::*;
use crate::rule_tests::table::Table;

const CROWD: &str = "
foe add Boar health=20 morale=20 armor=2 health-threshold=12
foe add Crab health=20 morale=20 grit=1
foe add Dingo health=20 morale=20
";
const ALL: &str = "--also Boar --also Crab --also Dingo";

fn losses(table: &Table, track: &str) -> [i64; 4] {
    let status = table.status();
    [("Ogre", 30), ("Boar", 20), ("Crab", 20), ("Dingo", 20)]
        .map(|(name, full)| full - status["characters"][name]["pools"][track].as_i64().unwrap())
}

#[test]
fn six_over_reaches_two_more_who_take_the_die_less_their_own_armor() {
    let table = after(&table(CROWD), &format!("attack Ada Ogre --spend 4 {ALL} --dice 6,5"));
    assert_eq!(losses(&table, "health"), [5 + 1 + 4 - 1, 5 - 2, 5, 0]);
}

#[test]
fn every_three_over_reaches_one_more_and_rolls_no_critical_die() {
    let table = table(CROWD);
    for (over, others) in [
        (2, [0, 0, 0]),
        (3, [3, 0, 0]),
        (5, [3, 0, 0]),
        (6, [3, 5, 0]),
        (8, [3, 5, 0]),
        (9, [3, 5, 5]),
        (12, [3, 5, 5]),
    ] {
        let table = after(&table, &format!("attack Ada Ogre --mod {over} {ALL} --dice 4,5"));
        let [main, rest @ ..] = losses(&table, "health");
        assert_eq!((main, rest), (5 + 1 - 1, others), "{over} over");
    }
}

#[test]
fn extra_dice_go_to_the_main_target_alone() {
    let line = "attack Ada Ogre --spend 1 --also Crab --extra-die taunt --dice 6,2,4";
    assert_eq!(losses(&after(&table(CROWD), line), "health"), [2 + 1 + 1 + 4 - 1, 0, 2, 0]);
}

#[test]
fn fixed_damage_is_what_the_others_take() {
    let table = table(&format!("{CROWD}character set Ada warfare-fixed=4"));
    let table = after(&table, "attack Ada Ogre --spend 1 --also Boar --dice 6");
    assert_eq!(losses(&table, "health"), [4 + 1 + 1 - 1, 4 - 2, 0, 0]);
}

#[test]
fn sway_and_sorcery_reach_several_too() {
    let table = table(CROWD);
    let swayed = after(&table, &format!("attack Ada Ogre -w sway --spend 4 {ALL} --dice 6,5"));
    assert_eq!(losses(&swayed, "morale"), [5 + 4 - 2, 5, 5 - 1, 0]);
    let burnt = after(&table, &format!("attack Ada Ogre -w sorcery --spend 4 {ALL} --dice 6,5"));
    assert_eq!(losses(&burnt, "health"), [5 + 4 - 1, 5 - 2, 5, 0]);
}

#[test]
fn several_targets_need_rank_eight_in_that_attack_and_no_points() {
    let table = table(&format!("{CROWD}character set Ada sway=7\nspend Ada warfare 8"));
    table.refused("attack Ada Ogre --with sway --also Crab", "8");
    play(&table, "attack Ada Ogre --mod 1 --also Crab --dice 6,2");
    assert_eq!(table.pool("Crab", "health"), 20 - 2);
}

#[test]
fn nobody_is_hit_twice_by_one_attack() {
    let table = table(CROWD);
    table.refused("attack Ada Ogre --also Ogre", "Ogre");
    table.refused("attack Ada Ogre --also Crab --also Crab", "Crab");
}

#[test]
fn the_floor_on_the_damage_die_is_for_the_main_target_alone() {
    let table = table(&format!("{CROWD}rule set spend-damage floor"));
    let table = after(&table, "attack Ada Ogre --spend 4 --also Crab --dice 3,2");
    assert_eq!(losses(&table, "health"), [4 + 1 - 1, 0, 2, 0]);
}

/// Ada has banked 3 + 1 + 2 = 6 for Bram against the ogre.
fn assisted() -> Table {
    table(&format!("{CROWD}fight start Quay\nattack Ada Ogre --spend 2 --assist Bram --dice 2,3"))
}

#[test]
fn an_assist_deals_nothing_and_adds_its_damage_before_armor_to_one_hit() {
    let table = assisted();
    assert_eq!(table.pool("Ogre", "health"), 30);
    assert_eq!(play(&table, "attack Bram Ogre --dice 4,5").lost(), 5 - 2 + 6 - 1);
    table.ok("next Bram --round");
    assert_eq!(play(&table, "attack Bram Ogre --dice 4,5").lost(), 5 - 2 - 1);
}

#[test]
fn an_assist_waits_for_that_ally_to_hit_that_target() {
    let table = given(&assisted(), "attack Bram Ogre --dice 1\nnext Ada --round");
    assert_eq!(play(&table, "attack Ada Ogre --dice 4,5").lost(), 5 + 1 - 1);
    assert_eq!(play(&table, "attack Bram Crab --dice 4,5").lost(), 5 - 2);
    table.ok("next Bram --round");
    assert_eq!(play(&table, "attack Bram Ogre --dice 4,5").lost(), 5 - 2 + 6 - 1);
}

#[test]
fn two_assists_add_up() {
    let table = given(&assisted(), "next Ada --round\nattack Ada Ogre --assist Bram --dice 4,2");
    assert_eq!(play(&table, "attack Bram Ogre --dice 4,5").lost(), 5 - 2 + 6 + (2 + 1) - 1);
}

#[test]
fn an_assist_ends_with_the_fight() {
    let table = given(&assisted(), "fight end\nfight start Alley");
    assert_eq!(play(&table, "attack Bram Ogre --dice 4,5").lost(), 5 - 2 - 1);
}

#[test]
fn an_assist_that_misses_adds_nothing() {
    let table = table("fight start Quay\nattack Ada Ogre --assist Bram --dice 3");
    assert_eq!(play(&table, "attack Bram Ogre --dice 4,5").lost(), 5 - 2 - 1);
}

#[test]
fn an_assist_needs_a_fight() {
    table("").refused("attack Ada Ogre --assist Bram --dice 4,4", "fight");
}
