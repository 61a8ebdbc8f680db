//! A night typed up from paper.

use super::{ft_en, table};
use crate::rule_tests::reading::*;

const NOTES: &str = "night start --from-notes\nfight start Ford\n";

#[test]
fn results_without_dice_come_in_any_order_and_past_armour() {
    let table = table(NOTES);
    for result in ["--dealt 7", "--missed", "--dealt 5 --en"] {
        assert_eq!(play(&table, &format!("attack Kel Troll {result}")).dice(), 0);
    }
    assert_eq!(ft_en(&table, "Troll"), (53, 55));
    table.assert_confirmed();
}

#[test]
fn damage_dealt_stuns_fells_and_kills() {
    let table = table(NOTES);
    for (dealt, condition) in [("6", "stunned"), ("15 --en", "unconscious"), ("23 --en", "dead")] {
        let table = after(&table, &format!("attack Kel Bandit --dealt {dealt}"));
        assert_eq!(table.conditions("Bandit"), [condition]);
    }
}

#[test]
fn no_die_is_seeded_unless_asked_for() {
    let table = table(NOTES);
    table.refused("attack Kel Troll", "d100");
    assert_eq!(play(&table, "attack Kel Troll --dice 90,_").dice(), 2);
}

#[test]
fn a_result_without_dice_is_only_for_a_night_from_notes() {
    let table = table("night start");
    table.refused("attack Kel Troll --dealt 3", "--from-notes");
    table.refused("attack Kel Troll --missed", "--from-notes");
}

#[test]
fn a_stun_does_not_hold_up_the_next_result_without_dice() {
    let table = table(&format!("{NOTES}attack Kel Bandit --dealt 6"));
    assert_eq!(play(&table, "attack Kel Bandit --dealt 4").dice(), 0);
    assert_eq!(ft_en(&table, "Bandit"), (20 - 6 - 4, 15));
}

#[test]
fn someone_stunned_who_acts_in_the_notes_has_recovered() {
    let table = table(&format!("{NOTES}attack Kel Bandit --dealt 6"));
    assert_eq!(table.conditions("Bandit"), ["stunned"]);
    table.ok("attack Bandit Kel --missed");
    assert!(table.conditions("Bandit").is_empty());
}
