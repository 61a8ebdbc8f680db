//! What the keys of a sheet mean.

use super::table;
use crate::rule_tests::reading::*;
use crate::rule_tests::table::Table;

const GENERAL: &str = "athletics bind-wounds burglary preparedness sorcery stealth sway warfare";
const INVESTIGATIVE: &str = "charm command intimidation liars-tell nobility servility taunt \
    trustworthy felonious-intent laws-&-traditions spirit-sight vigilance corruption \
    forgotten-lore leechcraft prophecy city's-secrets ridiculous-luck scurrilous-rumors \
    skulduggery know-monstrosities spot-frailty tactics-of-death wilderness-mastery";

#[test]
fn tracks_are_ten_unless_given() {
    let table = table("character add Cleo health=7");
    assert_eq!((table.pool("Bram", "health"), table.pool("Bram", "morale")), (10, 10));
    assert_eq!((table.pool("Cleo", "health"), table.pool("Cleo", "morale")), (7, 10));
}

#[test]
fn each_threshold_follows_its_own_track_unless_given() {
    for (keys, health, morale) in [
        ("health=9 morale=10", 3, 4),
        ("health=10 morale=9", 4, 3),
        ("health-threshold=6 morale-threshold=2", 6, 2),
    ] {
        let table = table(&format!("foe add Imp {keys}"));
        assert_eq!(play(&table, "attack Ada Imp --dice 1").total("needed"), health, "{keys}");
        let jeer = play(&table, "attack Ada Imp --with sway --dice 1");
        assert_eq!(jeer.total("needed"), morale, "{keys}");
    }
}

#[test]
fn a_threshold_does_not_fall_with_damage() {
    let table = table("damage Bram 5 --why fall");
    assert_eq!(play(&table, "attack Ogre Bram --dice 3").result(), "miss");
}

#[test]
fn a_mook_has_one_health_and_one_morale() {
    let table = table("foe add Rat tier=mook");
    assert_eq!((table.pool("Rat", "health"), table.pool("Rat", "morale")), (1, 1));
    assert_eq!(play(&table, "attack Ada Rat --dice 2").total("needed"), 3);
}

#[test]
fn health_per_hero_counts_the_late_but_not_the_absent_and_is_fixed_when_added() {
    let table = Table::new(
        "serpentine",
        "player add Pia Quin Rex
         character add Ada --player Pia
         character add Bram --player Quin
         character add Cleo --player Rex
         night start --late Quin --away Rex
         foe add Hydra health=10/hero
         attend Rex present
         foe add Wyrm health=10/hero",
    );
    assert_eq!((table.pool("Hydra", "health"), table.pool("Wyrm", "health")), (2 * 10, 3 * 10));
}

#[test]
fn each_attack_has_its_own_modifier_bonus_and_fixed_damage() {
    for (with, armor) in [("warfare", 1), ("sway", 2), ("sorcery", 1)] {
        let table = table(&format!(
            "character add Cleo {with}=1 {with}-damage=3 {with}-bonus=2
             character add Dov {with}=1 {with}-fixed=7"
        ));
        let attack = |name, dice| play(&table, &format!("attack {name} Ogre -w {with} -d {dice}"));
        assert_eq!(attack("Cleo", "1").result(), "miss");
        // The bonus turns a 2 into a hit, and is no part of the damage.
        assert_eq!(attack("Cleo", "2,4").lost(), 4 + 3 - armor, "{with}");
        assert_eq!(attack("Dov", "4").lost(), 7 - armor, "{with}");
    }
}

#[test]
fn the_general_abilities_are_tested_and_never_used() {
    let keys: Vec<_> = GENERAL.split(' ').map(|ability| format!("{ability}=1")).collect();
    let table = table(&format!("character add Cleo {}", keys.join(" ")));
    for ability in GENERAL.split(' ') {
        let test = play(&table, &format!("test Cleo {ability} --spend 1 --dice 4"));
        assert_eq!(test.result(), "success");
        table.refused(&format!("use Cleo {ability}"), "General");
    }
}

#[test]
fn the_investigative_abilities_are_used_and_never_tested() {
    let keys: Vec<_> = INVESTIGATIVE.split(' ').map(|ability| format!("{ability}=1")).collect();
    assert_eq!(keys.len(), 24);
    let table = table(&format!("character add Cleo {}", keys.join(" ")));
    for ability in INVESTIGATIVE.split(' ') {
        assert_eq!(play(&table, &format!("use Cleo {ability} --spend 1")).all("spent").len(), 1);
        table.refused(&format!("test Cleo {ability} --dice 6"), "Investigative");
    }
}

#[test]
fn a_sheet_can_bring_abilities_of_its_own() {
    let table = table(
        "character add Cleo general:sailing=4 investigative:heraldry=2
         test Cleo sailing --spend 3 --dice 2
         use Cleo heraldry --spend 1",
    );
    assert_eq!((table.pool("Cleo", "sailing"), table.pool("Cleo", "heraldry")), (1, 1));
    assert_eq!(play(&table, "attack Cleo Ogre --to-hit heraldry --dice 1,6").result(), "hit");
    table.refused("use Cleo sailing", "General");
}

#[test]
fn a_key_or_value_that_means_nothing_is_refused() {
    let table = table("");
    table.refused("character add Cleo warfair=3", "warfair");
    table.refused("character add Cleo warfare=lots", "lots");
    table.refused("character add Cleo sorcery-vs=luck", "luck");
    table.refused("foe add Imp tier=boss", "boss");
}
