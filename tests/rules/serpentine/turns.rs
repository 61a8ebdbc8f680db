//! Popcorn initiative.

use super::table;
use crate::rule_tests::reading::*;

#[test]
fn a_hero_opens_round_one() {
    let table = table("fight start Quay");
    for line in ["attack Ogre Ada --dice 1", "pass Ogre", "next Ogre"] {
        table.refused(line, "hero");
    }
    play(&table, "attack Ogre Ada --dice 1 --anyway ambush");
    assert_eq!(yet_to_act(&table), ["Ada", "Bram"]);
}

#[test]
fn anyone_who_has_not_acted_can_be_picked() {
    let table = table("fight start Quay\npass Ada");
    assert_eq!(after(&table, "next Ogre").status()["fight"]["next"], "Ogre");
    assert_eq!(yet_to_act(&after(&table, "attack Ogre Ada --dice 1")), ["Bram"]);
    assert_eq!(yet_to_act(&after(&table, "attack Bram Ogre --dice 1")), ["Ogre"]);
}

#[test]
fn nobody_acts_twice_in_a_round_unless_the_gm_says() {
    let table = table("fight start Quay\npass Ada");
    for line in ["attack Ada Ogre --dice 1", "pass Ada", "next Ada"] {
        table.refused(line, "already acted");
    }
    play(&table, "attack Ada Ogre --dice 1 --anyway hasted");
    assert_eq!(round(&table), 1);
    assert_eq!(yet_to_act(&table), ["Bram", "Ogre"]);
}

#[test]
fn anyone_can_open_the_next_round_even_the_last_to_act() {
    let table = table("fight start Quay\npass Ada\npass Bram\npass Ogre");
    let struck = after(&table, "attack Ogre Ada --dice 1");
    assert_eq!(round(&struck), 2);
    assert_eq!(yet_to_act(&struck), ["Ada", "Bram"]);
    let picked = after(&table, "next Bram");
    assert_eq!(round(&picked), 2);
    assert_eq!(yet_to_act(&picked), ["Ada", "Bram", "Ogre"]);
}

#[test]
fn the_last_hero_to_act_picks_who_opens_the_next_round() {
    let table = table("fight start Quay\npass Ada\npass Bram\npass Ogre");
    crate::rule_tests::table::has(&table.ok("next Ada"), "Bram");
}

#[test]
fn a_round_can_be_closed_early() {
    let table = table("fight start Quay\npass Ada\nnext Ogre --round");
    assert_eq!(round(&table), 2);
    assert_eq!(yet_to_act(&table), ["Ada", "Bram", "Ogre"]);
}

#[test]
fn a_round_does_not_wait_for_those_who_are_out() {
    let table = table(
        "fight start Quay\ndamage Bram 11 --why trap\ntest Bram health --dice 1
         foe add Rat tier=mook\npass Ada\ndamage Rat 1 --why trap\npass Ogre\npass Ada",
    );
    assert_eq!(round(&table), 2);
    assert_eq!(yet_to_act(&table), ["Ogre"]);
    table.refused("next Bram", "unconscious");
}

#[test]
fn only_attacking_healing_stabilizing_and_passing_take_the_turn() {
    let table = table(
        "damage Ada 16 --why trap\ntest Ada health --dice 6\ntoken award 1 --why riddle
         spend Bram athletics 1\nfight start Quay",
    );
    for (line, takes) in [
        ("attack Bram Ogre --dice 1", true),
        ("heal Bram Ada --with bind-wounds --spend 1", true),
        ("stabilize Bram Ada", true),
        ("pass Bram", true),
        ("use Bram vigilance --spend 1", false),
        ("test Bram athletics --dice 3", false),
        ("brace Bram vigilance", false),
        ("token take Bram athletics", false),
        ("damage Bram 1 --why splinter", false),
        ("spend Bram athletics 1", false),
        ("next Bram", false),
    ] {
        assert_eq!(!yet_to_act(&after(&table, line)).contains(&"Bram".into()), takes, "{line}");
    }
}

#[test]
fn outside_a_fight_there_are_no_turns() {
    let table = table("attack Ogre Bram --dice 4,1\nattack Ogre Bram --dice 4,1");
    assert_eq!(table.pool("Bram", "health"), 8);
    table.refused("next Ada", "fight");
}

#[test]
fn a_round_outlasts_the_night() {
    let table = table(
        "night start 2015-03-03\nfight start Quay\npass Ada\nnight end\nnight start 2015-03-10",
    );
    assert_eq!(yet_to_act(&table), ["Bram", "Ogre"]);
    table.refused("pass Ada", "already acted");
}

#[test]
fn a_pick_holds_until_it_is_changed() {
    let table = table("fight start Quay\npass Ada\nnext Ogre");
    table.refused("pass Bram", "Ogre");
    assert_eq!(yet_to_act(&given(&table, "next Bram\npass Bram")), ["Ogre"]);
}

#[test]
fn a_long_list_of_those_yet_to_act_is_cut_short() {
    let told = table("foe add Imp --count 7\nfight start Quay").ok("pass Ada");
    assert!(told.ends_with("Yet to act: Bram, Ogre, Imp 1, Imp 2 and 5 more."), "{told}");
}
