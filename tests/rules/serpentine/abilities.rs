//! Using Investigative abilities and testing General ones.

use super::table;
use crate::rule_tests::reading::*;

#[test]
fn using_an_ability_rolls_nothing_and_costs_only_what_is_spent() {
    let table = table("");
    assert_eq!(play(&table, "use Ada vigilance --for \"the alley\"").dice(), 0);
    assert_eq!(table.pool("Ada", "vigilance"), 2);
    assert_eq!(play(&table, "use Ada vigilance --spend 2").dice(), 0);
    assert_eq!(table.pool("Ada", "vigilance"), 0);
}

#[test]
fn using_an_ability_needs_a_rank_and_no_point() {
    let table = table("use Ada vigilance --spend 2");
    play(&table, "use Ada vigilance");
    table.refused("use Ada vigilance --spend 1", "Vigilance");
    table.refused("use Ada charm", "no rank");
}

#[test]
fn investigative_points_come_back_only_with_the_next_adventure() {
    let table =
        table("night start\nuse Ada vigilance --spend 2\nscene Docks\ntime pass 48h\nnight end");
    assert_eq!(table.pool("Ada", "vigilance"), 0);
    table.ok("adventure end");
    assert_eq!(table.pool("Ada", "vigilance"), 2);
}

#[test]
fn a_test_must_beat_its_number() {
    let table = table("");
    for (flags, result) in [
        ("--dice 4", "failure"),
        ("--dice 5", "success"),
        ("--vs 2 --dice 2", "failure"),
        ("--vs 2 --dice 3", "success"),
        ("--vs 6 --dice 6", "failure"),
        ("--spend 2 --dice 2", "failure"),
        ("--spend 2 --dice 3", "success"),
        ("--spend 4 --dice 1", "success"),
        ("--mod -1 --dice 5", "failure"),
        ("--mod 1 --dice 4", "success"),
    ] {
        assert_eq!(
            try_out(&table, &format!("test Ada athletics {flags}")).result(),
            result,
            "{flags}"
        );
    }
}

#[test]
fn points_spent_on_a_test_are_gone_whatever_the_result() {
    let table = table("");
    for die in [1, 6] {
        let table = after(&table, &format!("test Ada athletics --spend 3 --dice {die}"));
        assert_eq!(table.pool("Ada", "athletics"), 4 - 3);
    }
}

#[test]
fn an_empty_pool_still_rolls_without_penalty() {
    let table = table("spend Ada athletics 4");
    assert_eq!(play(&table, "test Ada athletics --dice 5").total("roll"), 5);
}

#[test]
fn a_general_ability_with_no_rank_rolls_the_bare_die() {
    let table = table("");
    assert_eq!(play(&table, "test Ada stealth --dice 5").total("roll"), 5);
    table.refused("test Ada stealth --spend 1 --dice 5", "Stealth");
}

#[test]
fn overspending_is_refused_even_by_the_gm() {
    let table = table("");
    table.refused("test Ada athletics --spend 5 --dice 3", "Athletics");
    table.refused("test Ada athletics --spend 5 --dice 3 --anyway luck", "Athletics");
    table.refused("use Ada taunt --spend 3", "Taunt");
}

#[test]
fn a_bad_test_is_refused() {
    let table = table("");
    table.refused("test Ada juggling --dice 3", "juggling");
    table.refused("test Ada athletics --dice 7", "d6");
    table.misused("test Ada athletics --spend some");
}
