//! A night typed up from paper.

use super::{owed, table};
use crate::rule_tests::reading::*;

const NOTES: &str = "night start --from-notes\nfight start Quay\n";

#[test]
fn turn_order_is_not_checked() {
    let table = table(&format!("{NOTES}attack Ogre Ada --dice 4,2\nattack Ogre Ada --dice 4,3"));
    assert_eq!(table.pool("Ada", "health"), 10 - 2 - 3);
}

#[test]
fn no_die_is_seeded_unless_asked_for() {
    let table = table(NOTES);
    table.refused("attack Ada Ogre", "d6");
    table.refused("test Ada athletics", "d6");
    assert_eq!(play(&table, "attack Ada Ogre --dice 4,_").dice(), 2);
}

#[test]
fn a_result_without_dice_still_spends_and_is_not_reduced_by_armor() {
    let table = table(NOTES);
    assert_eq!(play(&table, "attack Ada Ogre --spend 2 --dealt 7").dice(), 0);
    assert_eq!(play(&table, "attack Ada Ogre --spend 1 --missed").dice(), 0);
    play(&table, "attack Ada Ogre --with sway --dealt 4");
    assert_eq!((table.pool("Ogre", "health"), table.pool("Ogre", "morale")), (23, 26));
    assert_eq!(table.pool("Ada", "warfare"), 8 - 2 - 1);
    table.assert_confirmed();
}

#[test]
fn extra_dice_are_paid_for_only_by_a_recorded_hit() {
    let table = table(&format!("{NOTES}attack Ada Ogre --extra-die taunt --missed"));
    assert_eq!(table.pool("Ada", "taunt"), 2);
    play(&table, "attack Ada Ogre --extra-die taunt --dealt 9");
    assert_eq!(table.pool("Ada", "taunt"), 1);
}

#[test]
fn damage_dealt_wounds_kills_and_earns_tokens() {
    let table = table(&format!(
        "{NOTES}attack Ogre Ada --dealt 11\nattack Ogre Bram --dealt 21\ntest Ada health --dice 5
         attack Ada Ogre --dealt 30"
    ));
    assert_eq!([table.conditions("Ada"), table.conditions("Bram")], [["hurt"], ["dead"]]);
    assert_eq!((table.tokens(), owed(&table)), (3, 0));
}

#[test]
fn a_result_without_dice_is_only_for_a_night_from_notes() {
    let live = table("night start");
    live.refused("attack Ada Ogre --dealt 3", "--from-notes");
    live.refused("attack Ada Ogre --missed", "--from-notes");
    table(NOTES).misused("attack Ada Ogre --dealt 3 --missed");
}

#[test]
fn someone_who_acts_in_the_notes_has_passed_the_test_that_they_owed() {
    let table = crate::rule_tests::table::Table::new(
        "serpentine",
        &format!("character add Ada\nfoe add Ogre\n{NOTES}attack Ogre Ada --dealt 11"),
    );
    assert_eq!(table.status()["owed"].as_array().unwrap().len(), 1);
    table.ok("attack Ada Ogre --missed");
    assert!(table.status()["owed"].as_array().unwrap().is_empty());
    assert_eq!(table.conditions("Ada"), ["hurt"]);
}
