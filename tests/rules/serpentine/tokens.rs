//! Refresh tokens, scenes and the end of an adventure.

use super::{owed, table};
use crate::rule_tests::reading::*;

#[test]
fn a_fallen_foe_gives_tokens_by_its_tier() {
    for (keys, tokens) in [
        ("tier=mook", 1),
        ("", 3),
        ("tier=named", 3),
        ("tier=major", 5),
        ("tier=major tokens=2", 2),
        ("tokens=0", 0),
    ] {
        let table = table(&format!("foe add Imp {keys}\ndamage Imp 10 --why x"));
        assert_eq!(table.tokens(), tokens, "{keys}");
    }
}

#[test]
fn a_foe_gives_tokens_once_however_it_falls() {
    let table = table("damage Ogre 29 --morale --why x");
    assert_eq!(table.tokens(), 0);
    table.ok("attack Ada Ogre --with sway --dice 4,3");
    assert_eq!(table.tokens(), 3);
    table.script("damage Ogre 30 --why x\ndamage Ogre 30 --why x");
    assert_eq!(table.tokens(), 3);
}

#[test]
fn every_foe_felled_by_one_attack_gives_tokens() {
    let table = table(
        "foe add Rat --count 3 tier=mook\nattack Ada rat1 --spend 3 -a rat2 -a rat3 --dice 6,1",
    );
    assert_eq!(table.tokens(), 3);
}

#[test]
fn a_foe_marked_as_fallen_gives_tokens() {
    let table = table("");
    for condition in ["defeated", "dead", "broken"] {
        assert_eq!(
            after(&table, &format!("condition Ogre add {condition}")).tokens(),
            3,
            "{condition}"
        );
    }
}

#[test]
fn a_fallen_hero_gives_none() {
    assert_eq!(table("damage Bram 21 --why x").tokens(), 0);
}

#[test]
fn a_token_refills_one_general_ability() {
    let table = table(
        "spend Ada warfare 7\nspend Ada sway 7\ntoken award 2 --why riddle\ntoken take Ada warfare",
    );
    assert_eq!(
        (table.pool("Ada", "warfare"), table.pool("Ada", "sway"), table.tokens()),
        (8, 1, 1)
    );
}

#[test]
fn a_token_refills_nothing_else() {
    let table = table(
        "use Ada taunt --spend 1\ndamage Ada 1 --why x\ndamage Ada 1 --morale --why x
         token award 1 --why riddle",
    );
    for pool in ["taunt", "health", "morale"] {
        table.refused(&format!("token take Ada {pool}"), "General");
    }
}

#[test]
fn an_empty_bowl_gives_nothing() {
    table("spend Ada warfare 1").refused("token take Ada warfare", "token");
}

#[test]
fn taking_a_token_is_never_blocked() {
    let table = table(
        "fight start Quay\nattack Ada Ogre --spend 1 --dice 1\ntoken award 1 --why riddle
         damage Ada 11 --why trap",
    );
    for script in ["note waiting", "test Ada health --dice 1", "damage Ada 10 --why trap"] {
        let table = after(&given(&table, script), "token take Ada warfare");
        assert_eq!(table.pool("Ada", "warfare"), 8, "{script}");
    }
}

#[test]
fn the_bowl_outlasts_a_fight_and_a_night_but_not_the_scene() {
    let table =
        table("night start\nfight start Quay\ntoken award 4 --why talk\nfight end\nnight end");
    assert_eq!(table.tokens(), 4);
    table.ok("scene Market");
    assert_eq!(table.tokens(), 0);
}

#[test]
fn a_defeated_foe_stays_until_the_next_scene() {
    let table = table("foe add Imp\ndamage Imp 10 --why x");
    assert_eq!(table.conditions("Imp"), ["defeated"]);
    table.ok("scene Market");
    assert!(table.status()["characters"]["Imp"].is_null());
}

#[test]
fn the_end_of_an_adventure_refills_the_living() {
    let table = table(
        "spend Ada warfare 5\nuse Ada taunt --spend 2\ndamage Ada 17 --why x
         test Ada health --dice 1\ndamage Ada 12 --morale --why x
         spend Bram athletics 1\ndamage Bram 20 --why x\nattack Ogre Bram --dice 4,1\nadventure end",
    );
    let pools = ["warfare", "taunt", "health", "morale"].map(|pool| table.pool("Ada", pool));
    assert_eq!((pools, owed(&table)), ([8, 2, 10, 10], 0));
    assert_eq!(table.conditions("Ada"), NONE);
    assert_eq!((table.pool("Bram", "health"), table.pool("Bram", "athletics")), (-11, 3));
    assert_eq!(table.conditions("Bram"), ["dead"]);
}
