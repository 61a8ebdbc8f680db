//! Each value of each rule option.

use super::{owed, table};
use crate::rule_tests::reading::*;

#[test]
fn ties_succeed_changes_tests_and_leaves_attacks_alone() {
    let table = table("rule set ties succeed\ndamage Bram 11 --why x\ntest Bram health --dice 4");
    assert_eq!(table.conditions("Bram"), ["hurt"]);
    assert_eq!(play(&table, "test Ada athletics --dice 4").result(), "success");
    assert_eq!(play(&table, "test Ada athletics --dice 3").result(), "failure");
    assert_eq!(play(&table, "attack Ada Ogre --dice 4,1").result(), "hit");
    assert_eq!(play(&table, "attack Ada Ogre --dice 3").result(), "miss");
}

#[test]
fn spend_damage_floor_raises_the_die_to_the_points_spent_and_at_most_to_six() {
    let table = table("rule set spend-damage floor");
    for (flags, die) in [
        ("--spend 3 --dice 2,1", 3),
        ("--spend 3 --dice 2,3", 3),
        ("--spend 3 --dice 2,4", 4),
        ("--spend 6 --dice 1,1", 6),
        ("--spend 7 --dice 1,1", 6),
        ("--spend 2 --to-hit taunt --dice 1,1", 3),
    ] {
        assert_eq!(
            try_out(&table, &format!("attack Ada Ogre {flags}")).lost(),
            die + 1 - 1,
            "{flags}"
        );
    }
}

#[test]
fn token_value_point_gives_one_point() {
    let table = table(
        "rule set token-value point\nspend Ada warfare 5\ntoken award 2 --why talk
         token take Ada warfare",
    );
    assert_eq!((table.pool("Ada", "warfare"), table.tokens()), (3 + 1, 1));
}

#[test]
fn crit_dice_one_rolls_a_single_die_from_five_over() {
    let table = table("rule set crit-dice one");
    assert_eq!(play(&table, "attack Ada Ogre --mod 2 --dice 6,3").lost(), 3 + 1 - 1);
    assert_eq!(play(&table, "attack Ada Ogre --mod 3 --dice 6,3,4").lost(), 3 + 1 + 4 - 1);
    assert_eq!(play(&table, "attack Ada Ogre --mod 13 --dice 6,3,4").lost(), 3 + 1 + 4 - 1);
}

#[test]
fn min_damage_one_gets_a_point_through_to_every_target_hit() {
    let table = table("rule set min-damage 1\nfoe add Golem --count 2 armor=9 grit=9");
    assert_eq!(play(&table, "attack Ada golem1 --dice 3").lost(), 0);
    assert_eq!(play(&table, "attack Ada golem1 --with sway --dice 4,1").lost(), 1);
    assert_eq!(play(&table, "attack Ada golem1 --mod 3 --also golem2 --dice 4,1").lost(), 1 + 1);
    assert_eq!(play(&table, "attack Ada Ogre --dice 4,3").lost(), 3 + 1 - 1);
}

#[test]
fn foes_drop_at_wounds_treats_them_like_heroes() {
    let table = table("rule set foes-drop-at wounds\ndamage Ogre 30 --why x");
    assert_eq!(table.conditions("Ogre"), NONE);
    table.ok("damage Ogre 10 --why x");
    assert_eq!(table.conditions("Ogre"), ["seriously-wounded"]);
    assert_eq!((owed(&table), table.tokens()), (1, 0));
    table.ok("test Ogre health --dice 5");
    assert_eq!(play(&table, "attack Ogre Ada --dice 5").total("to hit"), 5 - 2);
    table.ok("attack Ada Ogre --dice 4,1");
    assert_eq!(table.conditions("Ogre"), ["dead"]);
    assert_eq!(table.tokens(), 3);
}

#[test]
fn a_rule_holds_from_its_action_on_and_the_log_still_passes_the_audit() {
    let attack = "attack Ada Ogre --spend 2 --dice 2,1";
    let table = table(&format!(
        "{attack}\nrule set spend-damage floor --why trial\n{attack}\nrule set spend-damage add\n{attack}"
    ));
    let (added, floored) = (1 + 1 + 2 - 1, 2 + 1 - 1);
    assert_eq!(table.pool("Ogre", "health"), 30 - added - floored - added);
    table.assert_confirmed();
}

#[test]
fn an_option_or_value_of_another_game_is_refused() {
    let table = table("");
    table.refused("rule set ties reroll", "reroll");
    table.refused("rule set shield-bump off", "shield-bump");
}
