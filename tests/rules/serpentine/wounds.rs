//! The bands of Health and Morale, their tests and their penalties.

use super::{owed, table};
use crate::rule_tests::reading::*;
use crate::rule_tests::table::Table;

const TRACKS: [(&str, &str); 2] = [("health", ""), ("morale", "--morale")];

/// What Bram's wounds take off a General test.
fn penalty(table: &Table) -> i64 {
    try_out(table, "test Bram athletics --dice 6").total("roll") - 6
}

#[test]
fn each_band_has_its_condition_its_test_and_its_penalty() {
    let table = table("");
    let bands = [["hurt", "seriously-wounded"], ["unstable", "panicked"]];
    for ((track, flag), [first, second]) in TRACKS.into_iter().zip(bands) {
        let at = |left: i64| after(&table, &format!("damage Bram {} {flag} --why x", 10 - left));
        let well = at(0);
        assert_eq!(well.conditions("Bram"), NONE);
        assert_eq!((owed(&well), penalty(&well)), (0, 0));
        for (left, band, minus) in
            [(-1, first, -1), (-5, first, -1), (-6, second, -2), (-10, second, -2)]
        {
            let table = at(left);
            assert_eq!(table.conditions("Bram"), [band], "{track} {left}");
            assert_eq!(owed(&table), 1, "{track} {left}");
            play(&table, &format!("test Bram {track} --dice 5"));
            assert_eq!((owed(&table), penalty(&table)), (0, minus), "{track} {left}");
        }
    }
}

#[test]
fn below_minus_ten_is_out_of_action_with_no_test() {
    let table = table("");
    for (flag, band) in [("", "defeated"), ("--morale", "broken")] {
        let table = after(&table, &format!("damage Bram 21 {flag} --why x"));
        assert_eq!(table.conditions("Bram"), [band]);
        assert_eq!(owed(&table), 0);
        table.refused("attack Bram Ogre --dice 1", band);
        assert_eq!(play(&table, "attack Bram Ogre --dice 1 --anyway treason").result(), "miss");
    }
}

#[test]
fn an_attack_that_takes_health_below_minus_ten_kills() {
    let table = table("damage Bram 18 --why fall\ntest Bram health --dice 6");
    assert_eq!(
        after(&table, "attack Ogre Bram --dice 4,2").conditions("Bram"),
        ["seriously-wounded"]
    );
    let table = after(&table, "attack Ogre Bram --dice 4,3");
    assert_eq!(table.conditions("Bram"), ["dead"]);
    assert_eq!(owed(&table), 0);
}

#[test]
fn an_attack_on_morale_breaks_and_does_not_kill() {
    let table = table("damage Bram 18 --morale --why dread\ntest Bram morale --dice 6");
    assert_eq!(after(&table, "attack Ogre Bram -w sway --dice 4,3").conditions("Bram"), ["broken"]);
}

#[test]
fn the_test_is_against_four_without_penalties_and_failing_it_is_unconscious() {
    let table = table("");
    for (track, flag) in TRACKS {
        let table = after(&table, &format!("damage Bram 17 {flag} --why x"));
        for (die, out) in [(4, true), (5, false)] {
            let table = after(&table, &format!("test Bram {track} --dice {die}"));
            assert_eq!(
                table.conditions("Bram").contains(&"unconscious".into()),
                out,
                "{track} {die}"
            );
        }
    }
}

#[test]
fn a_worse_band_owes_another_test_and_the_same_band_does_not() {
    let table = table("damage Bram 11 --why x\ntest Bram health --dice 5\ndamage Bram 4 --why x");
    assert_eq!(owed(&table), 0);
    table.ok("damage Bram 1 --why x");
    assert_eq!(owed(&table), 1);
}

#[test]
fn no_turn_is_taken_until_the_test_is_rolled() {
    let table = table("fight start Quay\ndamage Bram 11 --why trap");
    for line in
        ["attack Bram Ogre --dice 1", "pass Bram", "heal Bram Bram -w bind-wounds --spend 1"]
    {
        table.refused(line, "test Bram health");
    }
    table.ok("test Bram morale --dice 6");
    assert_eq!(owed(&table), 1);
    table.ok("test Bram health --dice 5");
    assert_eq!(play(&table, "attack Bram Ogre --dice 1").result(), "miss");
}

#[test]
fn a_test_that_is_not_owed_knocks_nobody_out() {
    assert_eq!(table("test Bram health --dice 1").conditions("Bram"), NONE);
}

#[test]
fn the_unconscious_wake_when_that_track_is_back_at_zero() {
    let table = table(
        "damage Ada 13 --why x\ntest Ada health --dice 1\nheal Bram Ada --with bind-wounds --spend 1",
    );
    assert_eq!(table.conditions("Ada"), ["hurt", "unconscious"]);
    table.refused("attack Ada Ogre --dice 1", "unconscious");
    table.ok("heal Bram Ada --with leechcraft --spend 1 --amount 1");
    assert_eq!(table.conditions("Ada"), NONE);
}

#[test]
fn healing_the_other_track_wakes_nobody() {
    let table = table(
        "damage Bram 2 --why x\ndamage Bram 12 --morale --why x\ntest Bram morale --dice 1
         character set Ada bind-wounds=1\nheal Ada Bram --with bind-wounds --spend 1",
    );
    assert_eq!(table.conditions("Bram"), ["unconscious", "unstable"]);
    table.ok("heal Ada Bram --with sway --spend 1");
    assert_eq!(table.conditions("Bram"), NONE);
}

#[test]
fn the_two_tracks_penalties_add_up_to_hit_but_not_to_damage() {
    let table = table(
        "damage Bram 16 --why x\ndamage Bram 11 --morale --why x
         test Bram health --dice 5\ntest Bram morale --dice 5",
    );
    assert_eq!(penalty(&table), -2 - 1);
    assert_eq!(play(&table, "attack Bram Ogre --dice 6").result(), "miss");
    assert_eq!(play(&table, "attack Bram Ogre --mod 1 --dice 6,6").lost(), 6 - 2 - 1);
}

#[test]
fn the_second_band_leaves_one_off_until_the_adventure_ends() {
    let table = table("character set Ada leechcraft=4");
    for (track, flag, cure) in [
        ("health", "", "heal Ada Bram --with leechcraft --spend 1 --amount 12"),
        ("morale", "--morale", "heal Ada Bram --with sway --spend 3"),
    ] {
        let wound =
            |points| format!("damage Bram {points} {flag} --why x\ntest Bram {track} --dice 6");
        let table = given(&table, &format!("{}\n{cure}\nscene Inn", wound(16)));
        assert_eq!((table.pool("Bram", track), penalty(&table)), (0, -1), "{track}");
        assert_eq!(penalty(&given(&table, &wound(1))), -1, "{track}");
        assert_eq!(penalty(&given(&table, &wound(6))), -2, "{track}");
        assert_eq!(penalty(&after(&table, "adventure end")), 0, "{track}");
    }
}

#[test]
fn the_lasting_penalty_adds_to_the_other_tracks() {
    let table = table(
        "damage Bram 16 --morale --why x\ntest Bram morale --dice 6\nheal Ada Bram -w sway --spend 3
         damage Bram 11 --why x\ntest Bram health --dice 6",
    );
    assert_eq!(penalty(&table), -1 - 1);
}

#[test]
fn the_first_band_leaves_nothing_once_healed() {
    let table = table(
        "damage Bram 15 --morale --why x\ntest Bram morale --dice 6\nheal Ada Bram -w sway --spend 3",
    );
    assert_eq!(penalty(&table), 0);
}

#[test]
fn a_foe_is_out_at_zero_and_can_go_below() {
    let table = table("");
    for ((track, flag), out) in TRACKS.into_iter().zip(["defeated", "broken"]) {
        let hit = |points| after(&table, &format!("damage Ogre {points} {flag} --why x"));
        assert_eq!(hit(29).conditions("Ogre"), NONE);
        assert_eq!(hit(30).conditions("Ogre"), [out]);
        let below = hit(33);
        assert_eq!(below.conditions("Ogre"), [out]);
        assert_eq!((below.pool("Ogre", track), owed(&below)), (-3, 0));
    }
}

#[test]
fn adjusting_a_track_triggers_no_rule() {
    let table = table("adjust Bram health =-3 --why typo\nadjust Ogre health =0 --why typo");
    assert_eq!((owed(&table), table.tokens()), (0, 0));
}

#[test]
fn a_condition_added_by_hand_has_its_full_effect() {
    let table = table("");
    for (condition, minus) in [
        ("hurt", -1),
        ("seriously-wounded", -2),
        ("unstable", -1),
        ("panicked", -2),
        ("treasonous", 0),
    ] {
        assert_eq!(
            penalty(&after(&table, &format!("condition Bram add {condition}"))),
            minus,
            "{condition}"
        );
    }
    after(&table, "condition Bram add unconscious").refused("attack Bram Ogre", "unconscious");
}
