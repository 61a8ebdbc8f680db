//! Healing, stabilizing and the passing of time.

use super::table;
use crate::rule_tests::reading::*;
use crate::rule_tests::table::Table;

/// Ada is awake at this Health, below zero.
fn ada_at(health: i64) -> Table {
    table(&format!("damage Ada {} --why fall\ntest Ada health --dice 6", 10 - health))
}

#[test]
fn bind_wounds_gives_another_two_a_point() {
    let table = after(&ada_at(-5), "heal Bram Ada --with bind-wounds --spend 3");
    assert_eq!((table.pool("Ada", "health"), table.pool("Bram", "bind-wounds")), (-5 + 6, 4));
    assert_eq!(table.conditions("Ada"), NONE);
}

#[test]
fn bind_wounds_on_yourself_gives_one_a_point_below_rank_eight() {
    for (rank, each) in [(7, 1), (8, 2)] {
        let table = table(&format!(
            "character add Cleo bind-wounds={rank}\nspend Cleo bind-wounds 1\ndamage Cleo 9 --why x
             heal Cleo Cleo --with bind-wounds --spend 3"
        ));
        assert_eq!(table.pool("Cleo", "health"), 1 + 3 * each);
    }
}

#[test]
fn sway_gives_two_morale_a_point_and_one_on_yourself_at_any_rank() {
    let table = table(
        "damage Ada 9 --morale --why x\ndamage Bram 9 --morale --why x
         heal Ada Bram --with sway --spend 3\nheal Ada Ada --with sway --spend 3",
    );
    assert_eq!((table.pool("Bram", "morale"), table.pool("Ada", "morale")), (1 + 6, 1 + 3));
    assert_eq!(table.pool("Ada", "sway"), 2);
}

#[test]
fn leechcraft_gives_what_the_gm_names() {
    let table = ada_at(-2);
    table.refused("heal Bram Ada --with leechcraft --spend 1", "--amount");
    play(&table, "heal Bram Ada --with leechcraft --spend 1 --amount 7");
    assert_eq!((table.pool("Ada", "health"), table.pool("Bram", "leechcraft")), (5, 1));
}

#[test]
fn the_seriously_wounded_gain_half_rounded_down() {
    let table = ada_at(-7);
    let bound = after(&table, "heal Bram Ada --with bind-wounds --spend 3");
    assert_eq!(bound.pool("Ada", "health"), -4);
    assert_eq!(bound.conditions("Ada"), ["hurt"]);
    let leeched = after(&table, "heal Bram Ada --with leechcraft --spend 1 --amount 5");
    assert_eq!(leeched.pool("Ada", "health"), -7 + 2);
}

#[test]
fn morale_heals_in_full_whatever_the_wounds() {
    let table = table(
        "damage Bram 17 --why x\ndamage Bram 17 --morale --why x\nheal Ada Bram -w sway --spend 2",
    );
    assert_eq!(table.pool("Bram", "morale"), -7 + 4);
}

#[test]
fn nothing_heals_past_its_rating() {
    let table = table(
        "damage Ada 1 --why x\ndamage Bram 1 --morale --why x
         heal Bram Ada --with bind-wounds --spend 3\nheal Ada Bram --with sway --spend 3",
    );
    assert_eq!((table.pool("Ada", "health"), table.pool("Bram", "morale")), (10, 10));
}

#[test]
fn bad_healing_is_refused() {
    let table = ada_at(-2);
    table.refused("heal Bram Ada --with bind-wounds --spend 8", "Bind Wounds");
    table.refused("heal Ada Ada --with bind-wounds --spend 1", "Bind Wounds");
    table.refused("heal Bram Ada --with athletics --spend 1", "athletics");
    table.script("damage Ada 8 --why x\nattack Ogre Ada --dice 4,6");
    table.refused("heal Bram Ada --with bind-wounds --spend 1", "dead");
}

#[test]
fn only_the_seriously_wounded_lose_one_an_hour() {
    assert_eq!(after(&ada_at(-6), "time pass 3h").pool("Ada", "health"), -9);
    assert_eq!(after(&ada_at(-5), "time pass 3h").pool("Ada", "health"), -5);
}

#[test]
fn hours_of_bleeding_defeat_without_killing_and_then_stop() {
    let table = after(&ada_at(-9), "time pass 6h");
    assert_eq!(table.pool("Ada", "health"), -11);
    assert_eq!(table.conditions("Ada"), ["defeated"]);
}

#[test]
fn stabilizing_costs_two_points_and_stops_the_loss() {
    let table = given(&ada_at(-7), "stabilize Bram Ada\ntime pass 3h");
    assert_eq!((table.pool("Ada", "health"), table.pool("Bram", "bind-wounds")), (-7, 5));
    assert_eq!(table.conditions("Ada"), ["seriously-wounded", "stabilized"]);
}

#[test]
fn leaving_the_band_stops_the_loss_and_falling_back_starts_it_again() {
    let table = given(
        &ada_at(-6),
        "stabilize Bram Ada\nheal Bram Ada -w bind-wounds --spend 1\ntime pass 2h",
    );
    assert_eq!(table.pool("Ada", "health"), -5);
    table.script("damage Ada 1 --why x\ntest Ada health --dice 6\ntime pass 2h");
    assert_eq!(table.pool("Ada", "health"), -8);
}

#[test]
fn stabilizing_needs_the_points_and_a_serious_wound() {
    ada_at(-5).refused("stabilize Bram Ada", "seriously wounded");
    after(&ada_at(-6), "spend Bram bind-wounds 6").refused("stabilize Bram Ada", "Bind Wounds");
}

#[test]
fn parts_of_an_hour_add_up() {
    let table = after(&ada_at(-6), "time pass 40m");
    assert_eq!(table.pool("Ada", "health"), -6);
    assert_eq!(after(&table, "time pass 20m").pool("Ada", "health"), -7);
}

#[test]
fn the_gm_can_lift_the_penalty_for_mending() {
    let table = after(&ada_at(-6), "heal Bram Ada --with leechcraft --spend 1 --amount 20");
    let roll = || play(&table, "test Ada athletics --dice 4").total("roll");
    assert_eq!(roll(), 4 - 1);
    table.refused("condition Ada remove shaken", "not shaken");
    crate::rule_tests::table::has(&table.ok("condition Ada remove mending"), "no longer mending");
    assert_eq!((roll(), table.remarks("Ada").len()), (4, 0));
    table.refused("condition Ada remove mending", "not mending");
}
