//! The quality of a roll, and checks on a characteristic.

use super::table;
use crate::rule_tests::reading::*;
use crate::rule_tests::table::Table;

#[track_caller]
fn qualities(table: &Table, chance: i64, cases: &[(i64, i64)]) {
    for (roll, quality) in cases {
        let result = play(table, &format!("test Kel --chance {chance} --dice {roll}")).result();
        let expected = if *quality == 0 { "failure".into() } else { format!("quality {quality}") };
        assert_eq!(result, expected, "{roll} against {chance}");
    }
}

#[test]
fn quality_compares_exactly() {
    let table = table("");
    qualities(&table, 87, &[(8, 4), (9, 3), (17, 3), (18, 2), (34, 2), (35, 1), (87, 1), (88, 0)]);
    qualities(&table, 230, &[(3, 6), (4, 5), (13, 5), (14, 4), (23, 4), (99, 1), (100, 0)]);
    qualities(&table, 109, &[(1, 4)]);
    qualities(&table, 110, &[(1, 5), (2, 4)]);
    qualities(&table, 209, &[(1, 5)]);
    qualities(&table, 210, &[(1, 6), (2, 5)]);
    qualities(&table, 0, &[(1, 0)]);
}

#[test]
fn rounding_nearest_rounds_half_up() {
    let table = table("rule set rounding nearest");
    // 8.7, 17.4 and 34.8.
    qualities(&table, 87, &[(9, 4), (10, 3), (17, 3), (18, 2), (35, 2), (36, 1), (88, 0)]);
    qualities(&table, 85, &[(9, 4)]);
    qualities(&table, 84, &[(9, 3)]);
    qualities(&table, 235, &[(4, 6), (5, 5), (14, 5), (15, 4), (100, 0)]);
}

#[test]
fn rounding_reaches_attack_and_defence_from_that_action_on() {
    // A 9 against 87 and a 4 against 35 are each quality 3, or 4 when rounded up.
    let table = table("");
    let attack = "attack Kel Troll --mod 7 --dice 9,6";
    let defence = "attack Kel Troll --defence-mod 5 --dice 16,4";
    assert_eq!((play(&table, attack).total("nett"), play(&table, defence).total("nett")), (0, 0));
    table.ok("rule set rounding nearest");
    assert_eq!(play(&table, &format!("{attack},5")).total("nett"), 1);
    assert_eq!(play(&table, defence).total("nett"), -1);
    table.assert_confirmed();
}

#[test]
fn a_check_is_difficulty_times_the_figure_up_to_a_cap() {
    let table = table("character add Wren wp=20 ps=30");
    for (check, last) in [
        ("wp --times 1", 20),
        ("wp --times 4", 80),
        ("wp --times 5", 70 + 20 + 5),
        ("ps --times 4", 99),
    ] {
        let at = |roll| play(&table, &format!("check Wren {check} --dice {roll}")).result();
        assert_eq!([at(last), at(last + 1)], ["success", "failure"], "{check}");
    }
}

#[test]
fn a_check_at_difficulty_zero_or_less_fails_with_no_roll() {
    let table = table("");
    for times in [0, -1] {
        let check = play(&table, &format!("check Kel wp --times {times}"));
        assert_eq!((check.result().as_str(), check.dice()), ("failure", 0));
    }
}

#[test]
fn a_bad_check_is_refused() {
    let table = table("");
    table.refused("check Kel luck --times 1", "luck");
    table.misused("check Kel wp --times twice");
    table.refused("check Kel wp --times 1 --dice 101", "d100");
}
