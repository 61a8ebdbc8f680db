//! Armor, guarding and bracing.

use super::table;
use crate::rule_tests::reading::*;

#[test]
fn a_guard_raises_the_threshold_by_three_for_one_attack() {
    let table = table("foe add Wight health=30 vigilance=1");
    let guarded = play(&table, "attack Ada Wight --spend 2 --guard vigilance --dice 4");
    assert_eq!((guarded.total("needed"), guarded.result().as_str()), (7, "miss"));
    assert_eq!((table.pool("Wight", "vigilance"), table.pool("Ada", "vigilance")), (0, 2));
    assert_eq!(play(&table, "attack Ada Wight --dice 4,1").result(), "hit");
    table.refused("attack Ada Wight --guard vigilance", "Vigilance");
}

#[test]
fn a_guard_works_against_sway_and_is_spent_on_a_hit_too() {
    let table = table("");
    let line = "attack Ogre Bram --with sway --spend 1 --guard vigilance --dice";
    assert_eq!(play(&table, &format!("{line} 5")).result(), "miss");
    assert_eq!(play(&table, &format!("{line} 6,2")).lost(), 2 + 1);
    assert_eq!(table.pool("Bram", "vigilance"), 0);
    table.refused("attack Ogre Bram --guard athletics", "Investigative");
}

#[test]
fn margins_count_from_the_guarded_threshold() {
    let table = table("");
    let line = "attack Ogre Bram --guard vigilance";
    // 11 is 4 over 7, and 12 is 5 over.
    assert_eq!(try_out(&table, &format!("{line} --mod 5 --dice 6,2")).lost(), 2);
    assert_eq!(try_out(&table, &format!("{line} --mod 6 --dice 6,2,3")).lost(), 2 + 3);
}

#[test]
fn armor_can_stop_a_whole_hit_but_never_heals() {
    let table = after(&table("foe add Golem armor=6"), "attack Ada Golem --dice 4,1");
    assert_eq!(table.pool("Golem", "health"), 10);
}

#[test]
fn bracing_makes_armor_at_least_four() {
    for (armor, stopped) in [(0, 4), (3, 4), (4, 4), (5, 5)] {
        let table = table(&format!(
            "character set Bram armor={armor}\nfight start Quay\npass Ada\nbrace Bram vigilance"
        ));
        assert_eq!(play(&table, "attack Ogre Bram --dice 4,6").lost(), 6 - stopped, "{armor}");
        assert_eq!(table.pool("Bram", "vigilance"), 1);
    }
}

#[test]
fn bracing_covers_one_track() {
    let table = table("fight start Quay\npass Ada");
    for (flag, health, morale) in [("", 6 - 4, 6), ("--morale", 6, 6 - 4)] {
        let table = after(&table, &format!("brace Bram vigilance {flag}"));
        assert_eq!(try_out(&table, "attack Ogre Bram --dice 4,6").lost(), health);
        assert_eq!(try_out(&table, "attack Ogre Bram --with sway --dice 4,6").lost(), morale);
    }
}

#[test]
fn bracing_lasts_for_every_attack_of_the_round_and_no_longer() {
    let table = table("foe add Imp\nfight start Quay\npass Ada\nbrace Bram vigilance\npass Bram");
    assert_eq!(play(&table, "attack Ogre Bram --dice 4,6").lost(), 6 - 4);
    assert_eq!(try_out(&table, "damage Bram 3 --why fire").lost(), 3);
    let closed = after(&table, "next Ogre --round");
    assert_eq!(play(&closed, "attack Ogre Bram --dice 4,6").lost(), 6);
    let ended = after(&table, "fight end");
    assert_eq!(play(&ended, "attack Ogre Bram --dice 4,6").lost(), 6);
    assert_eq!(play(&table, "attack Imp Bram --dice 4,6").lost(), 6 - 4);
    assert_eq!(play(&table, "attack Ogre Bram --dice 4,6").lost(), 6);
}

#[test]
fn bracing_needs_a_fight_and_an_investigative_point() {
    let table = table("use Bram leechcraft --spend 2");
    table.refused("brace Bram vigilance", "fight");
    table.ok("fight start Quay");
    table.refused("brace Bram athletics", "Investigative");
    table.refused("brace Bram leechcraft", "Leechcraft");
}
