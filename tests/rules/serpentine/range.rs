//! Range bands.

use super::table;
use crate::rule_tests::reading::*;

#[test]
fn each_attack_reaches_its_farthest_band_and_no_farther() {
    let table = table("");
    for (how, band, metres, beyond) in [
        ("", "point-blank", 2, "close"),
        ("--weapon melee", "point-blank", 2, "close"),
        ("--weapon thrown", "close", 10, "medium"),
        ("--with sway", "medium", 40, "long"),
        ("--with sorcery", "long", 100, "very-long"),
        ("--weapon ranged", "long", 100, "very-long"),
    ] {
        let line = |range: &str| format!("attack Ada Ogre {how} --range {range} --dice 4,1");
        for range in [band, &metres.to_string()] {
            assert_eq!(try_out(&table, &line(range)).result(), "hit", "{how} at {range}");
        }
        for range in [beyond, &(metres + 1).to_string()] {
            table.refused(&line(range), "--anyway");
        }
    }
}

#[test]
fn past_the_standard_range_is_noted_without_penalty() {
    let table = table("");
    for (with, standard, farther) in [("sway", "close", "medium"), ("sorcery", "medium", "long")] {
        let at = |range| play(&table, &format!("attack Ada Ogre -w {with} -r {range} --dice 3"));
        assert!(!at(standard).remarks().contains("standard"));
        let far = at(farther);
        assert!(far.remarks().contains("standard"), "{}", far.remarks());
        assert_eq!((far.total("to hit"), far.total("needed")), (3, 4));
    }
}

#[test]
fn very_long_is_out_of_combat() {
    table("").refused("attack Ada Ogre --weapon ranged --range 500", "out of combat");
}

#[test]
fn the_gm_can_go_past_range_on_the_record() {
    let table = table("");
    let attack = play(&table, "attack Ada Ogre --range close --anyway \"a long pike\" --dice 4,3");
    assert_eq!(attack.lost(), 3 + 1 - 1);
    assert_eq!(attack.all("overridden")[0]["why"], "a long pike");
}

#[test]
fn a_range_that_is_no_band_is_a_usage_error() {
    table("").misused("attack Ada Ogre --range yonder");
}
