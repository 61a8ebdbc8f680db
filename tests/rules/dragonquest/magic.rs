//! Casting.

use super::{ft_en, table};
use crate::rule_tests::reading::*;

const EMBER: &str =
    "cast Kel ember Troll Bandit --chance 60 --ft 2 --resist 25 --damage D+2 --dice";

#[test]
fn a_spell_deals_ft_damage_through_armour_without_stunning() {
    let table = after(&table(""), &format!("{EMBER} 60,26,26,8"));
    assert_eq!((ft_en(&table, "Troll"), ft_en(&table, "Bandit")), ((50, 60), (10, 15)));
    assert_eq!(table.conditions("Bandit"), NONE);
    assert_eq!(ft_en(&table, "Kel"), (58, 60));
}

#[test]
fn a_failed_cast_still_costs_its_ft() {
    let table = table("");
    assert_eq!(play(&table, &format!("{EMBER} 61")).lost(), 0);
    assert_eq!(ft_en(&table, "Kel"), (58, 60));
}

#[test]
fn each_target_resists_in_turn() {
    let table = table("");
    let one = after(&table, &format!("{EMBER} 60,25,26,8"));
    assert_eq!((ft_en(&one, "Troll"), ft_en(&one, "Bandit")), ((60, 60), (10, 15)));
    assert_eq!(play(&table, &format!("{EMBER} 60,25,25")).lost(), 0);
}

#[test]
fn a_spell_at_no_ft_comes_off_en() {
    let table =
        after(&table("spend Troll ft 60"), "cast Kel ember Troll -c 60 --damage 7 --dice 60");
    assert_eq!(ft_en(&table, "Troll"), (0, 53));
}

#[test]
fn a_casters_figures_are_remembered_for_that_spell() {
    let table = table(&format!("{EMBER} 61"));
    assert_eq!(play(&table, "cast Kel ember Troll --dice 60,26,3").lost(), 3 + 2);
    assert_eq!(play(&table, "cast Kel ember Troll --chance 70 --dice 70,25").lost(), 0);
    assert_eq!(play(&table, "cast Kel ember --dice 71").total("chance"), 70);
    assert_eq!(ft_en(&table, "Kel"), (60 - 4 * 2, 60));
    table.refused("cast Kel frost Troll", "frost");
    table.refused("cast Bandit ember Kel", "--chance");
}

#[test]
fn a_spell_that_cannot_be_paid_for_is_refused() {
    let table = table("spend Kel ft 58");
    table.refused("cast Kel ember --chance 60 --ft 3", "FT");
    assert_eq!(ft_en(&after(&table, "cast Kel ember --chance 60 --ft 2"), "Kel"), (0, 60));
}
