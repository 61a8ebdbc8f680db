//! Hitting one target, and the damage done.

use super::table;
use crate::rule_tests::reading::*;

#[test]
fn meeting_the_threshold_hits_and_the_spend_adds_to_damage() {
    let table = after(&table(""), "attack Ada Ogre --spend 2 --dice 2,3");
    assert_eq!(table.pool("Ogre", "health"), 30 - (3 + 1 + 2 - 1));
    assert_eq!((table.pool("Ogre", "morale"), table.pool("Ada", "warfare")), (30, 6));
}

#[test]
fn one_short_misses_and_the_spend_is_gone() {
    let table = table("");
    assert_eq!(play(&table, "attack Ada Ogre --spend 2 --dice 1").result(), "miss");
    assert_eq!((table.pool("Ogre", "health"), table.pool("Ada", "warfare")), (30, 6));
}

#[test]
fn ten_over_rolls_two_critical_dice_and_the_point_to_hit_adds_one_damage() {
    let table = table("");
    let attack = play(&table, "attack Ada Ogre --spend 5 --to-hit vigilance --dice 6,2,3,4");
    assert_eq!((attack.total("to hit"), attack.lost()), (6 + 5 + 3, 2 + 1 + 6 + 7 - 1));
    assert_eq!((table.pool("Ada", "warfare"), table.pool("Ada", "vigilance")), (3, 1));
}

#[test]
fn there_is_a_critical_die_for_every_five_over() {
    let table = table("");
    // A 6 is 2 over, so the modifier makes the margins 4, 5, 9, 10, 14 and 15.
    for (modifier, criticals) in [(2, 0), (3, 1), (7, 1), (8, 2), (12, 2), (13, 3)] {
        let dice = ",2".repeat(criticals as usize);
        let attack = try_out(&table, &format!("attack Ada Ogre --mod {modifier} --dice 6,3{dice}"));
        assert_eq!(attack.lost(), 3 + 1 + 2 * criticals - 1, "--mod {modifier}");
    }
}

#[test]
fn a_point_to_hit_is_gone_on_a_miss() {
    let table = table("");
    let attack = play(&table, "attack Ada Ogre --to-hit taunt --mod -1 --dice 1");
    assert_eq!((attack.total("to hit"), attack.result().as_str()), (1 + 3 - 1, "miss"));
    assert_eq!(table.pool("Ada", "taunt"), 1);
}

#[test]
fn a_point_to_hit_is_investigative_and_once_an_attack() {
    let table = table("use Ada taunt --spend 2");
    table.misused("attack Ada Ogre --to-hit vigilance --to-hit vigilance");
    table.refused("attack Ada Ogre --to-hit athletics", "Investigative");
    table.refused("attack Ada Ogre --to-hit taunt", "Taunt");
    table.refused("attack Ada Ogre --to-hit charm", "Charm");
}

#[test]
fn extra_dice_cost_a_point_each_and_only_on_a_hit() {
    let table = table("");
    let line = "attack Ada Ogre --extra-die taunt --extra-die taunt --extra-die vigilance --dice";
    play(&table, &format!("{line} 3"));
    assert_eq!((table.pool("Ada", "taunt"), table.pool("Ada", "vigilance")), (2, 2));
    assert_eq!(play(&table, &format!("{line} 4,2,3,4,5")).lost(), 2 + 1 + 3 + 4 + 5 - 1);
    assert_eq!((table.pool("Ada", "taunt"), table.pool("Ada", "vigilance")), (0, 1));
}

#[test]
fn extra_dice_that_could_not_be_paid_for_are_refused_before_the_roll() {
    let table = table("");
    table.refused("attack Ada Ogre -x taunt -x taunt -x taunt --dice 1", "Taunt");
    table.refused("attack Ada Ogre --to-hit taunt -x taunt -x taunt --dice 6,1,1,1,1", "Taunt");
    table.refused("attack Ada Ogre -x athletics --dice 1", "Investigative");
}

#[test]
fn the_dice_go_to_hit_damage_extra_critical() {
    let table = table("");
    let line = "attack Ada Ogre --spend 3 --extra-die taunt --dice";
    table.refused(&format!("{line} 6"), "damage");
    table.refused(&format!("{line} 6,1"), "extra");
    table.refused(&format!("{line} 6,1,2"), "critical");
    assert_eq!(play(&table, &format!("{line} 6,1,2,4")).lost(), 1 + 1 + 3 + 2 + 4 - 1);
}

#[test]
fn fixed_damage_replaces_only_the_die() {
    let table = table("character set Ada warfare-fixed=4");
    assert_eq!(play(&table, "attack Ada Ogre --spend 3 --dice 6,5").lost(), 4 + 1 + 3 + 5 - 1);
}

#[test]
fn a_hero_with_no_rank_does_two_less_and_has_nothing_to_spend() {
    let table = table("");
    assert_eq!(play(&table, "attack Bram Ogre --dice 4,6").lost(), 6 - 2 - 1);
    assert_eq!(play(&table, "attack Bram Ogre --with sway --dice 4,6").lost(), 6 - 2 - 2);
    table.refused("attack Bram Ogre --spend 1", "Warfare");
    table.refused("attack Bram Ogre --with sorcery", "Sorcery");
}

#[test]
fn a_rank_written_as_zero_is_no_rank() {
    let table = table("character add Cleo warfare=0 sorcery=0");
    assert_eq!(play(&table, "attack Cleo Ogre --dice 4,6").lost(), 6 - 2 - 1);
    table.refused("attack Cleo Ogre --with sorcery", "Sorcery");
}

#[test]
fn a_foe_with_no_rank_takes_no_penalty() {
    let table = table("foe add Imp");
    assert_eq!(play(&table, "attack Imp Bram --dice 4,6").lost(), 6);
    assert_eq!(play(&table, "attack Imp Bram --with sway --dice 4,6").lost(), 6);
}

#[test]
fn an_empty_pool_brings_no_penalty() {
    let table = table("spend Ada warfare 8\nspend Ada sorcery 8");
    assert_eq!(play(&table, "attack Ada Ogre --dice 4,6").lost(), 6 + 1 - 1);
    assert_eq!(play(&table, "attack Ada Ogre --with sorcery --dice 4,6").lost(), 6 - 1);
    table.refused("attack Ada Ogre --spend 1", "Warfare");
}

#[test]
fn sway_hits_morale_through_grit() {
    let table = after(&table(""), "attack Ada Ogre --with sway --spend 1 --dice 3,5");
    assert_eq!(table.pool("Ogre", "morale"), 30 - (5 + 1 - 2));
    assert_eq!(table.pool("Ogre", "health"), 30);
    assert_eq!((table.pool("Ada", "sway"), table.pool("Ada", "warfare")), (7, 8));
}

#[test]
fn sorcery_hits_the_track_on_the_sorcerers_sheet() {
    let table = table("");
    let line = "attack Ada Ogre --with sorcery --spend 1 --dice 3,5";
    let body = after(&table, line);
    assert_eq!((body.pool("Ogre", "health"), body.pool("Ogre", "morale")), (30 - (5 + 1 - 1), 30));
    assert_eq!(body.pool("Ada", "sorcery"), 7);
    let mind = after(&given(&table, "character set Ada sorcery-vs=morale"), line);
    assert_eq!((mind.pool("Ogre", "health"), mind.pool("Ogre", "morale")), (30, 30 - (5 + 1 - 2)));
}

#[test]
fn the_damage_command_ignores_armor_and_grit() {
    let table = table("damage Ogre 4 --why fire\ndamage Ogre 3 --morale --why dread");
    assert_eq!((table.pool("Ogre", "health"), table.pool("Ogre", "morale")), (26, 27));
}

#[test]
fn a_bad_attack_is_refused() {
    let table = table("");
    table.refused("attack Ada Ogre --spend 9", "Warfare");
    table.refused("attack Ada Nobody", "Nobody");
    table.misused("attack Ada Ogre --with athletics");
    table.misused("attack Ada Ogre --weapon catapult");
}
