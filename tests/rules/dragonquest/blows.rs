//! Two weapons, sweeps, grips, throwing and facing.

use super::{defence, ft_en, strike_chance, table};
use crate::rule_tests::reading::*;

fn chances(played: &Played) -> Vec<i64> {
    let attacks = played.all("resolved").into_iter().filter(|body| body["deed"] == "attack");
    attacks.map(|body| body["working"][0]["total"].as_i64().unwrap()).collect()
}

#[test]
fn two_weapons_strike_at_minus_ten_and_minus_thirty() {
    // The dagger's chance is 40 + 13 + 8 = 61.
    let table = table("character set Kel weapon:dagger=2");
    let line = "attack Kel Troll --second dagger --also Bandit --dice 70,100,6,31,100,5";
    let struck = table.copy();
    assert_eq!(chances(&play(&struck, line)), [70, 31]);
    assert_eq!((ft_en(&struck, "Troll").0, ft_en(&struck, "Bandit").0), (60 - 6, 20 - 5));
    table.ok("character set Kel ambidextrous=yes");
    assert_eq!(
        chances(&play(&table, "attack Kel Troll --second dagger --dice 90,90,90,90")),
        [70, 51]
    );
    table.refused("attack Kel Troll --second great-axe", "one of two weapons");
    table.refused("attack Kel Troll --second dagger --aimed trip", "plain melee attack");
}

#[test]
fn a_two_handed_b_weapon_at_rank_four_sweeps_three() {
    let table =
        table("character add Bo weapon:glaive=4 weapon:claymore=4 weapon:halberd=3 weapon:pike=4");
    let line = "attack Bo Troll --also Bandit --also Kel --dice 90,90,90,90,90,90";
    assert_eq!(chances(&play(&table, line)), [55 + 15 + 16 - 20; 3]);
    for weapon in ["claymore", "halberd", "pike"] {
        table.refused(&format!("attack Bo Troll --also Kel --with {weapon}"), "class B");
    }
    let gripped = "attack Bo Troll --also Kel --with claymore --both-hands --dice 90,90,90,90";
    assert_eq!(chances(&play(&table, gripped)), [50 + 15 + 16 - 20; 2]);
    table.ok("foe add Imp");
    table.refused(
        "attack Bo Troll --also Kel --also Bandit --also Imp --both-hands",
        "at most three",
    );
    table.refused("attack Bo Troll --also Troll --both-hands", "twice");
}

#[test]
fn a_riposte_that_stuns_ends_the_blows() {
    let table = table("character add Bo weapon:dagger=0\nevade Troll");
    // Nett -2 is a d10 of 10 with the mace's 4, over a third of EN 15.
    let played = play(&table, "attack Bo Troll --second sap --dice 90,12");
    assert_eq!((chances(&played).len(), played.lost()), (1, 14));
}

#[test]
fn both_hands_add_one_damage_and_cost_the_shield() {
    let table = table("character add Bo weapon:spear=0 shield:kite=0");
    assert_eq!(play(&table, "attack Bo Bandit --both-hands --dice 60,100,1").lost(), 1 + 3 + 1);
    assert_eq!(defence(&table, "Troll Bo"), 30);
    assert_eq!(play(&table, "attack Bo Bandit --dice 60,100,1").lost(), 1 + 3);
    assert_eq!(defence(&table, "Troll Bo"), 30 + 6 * 5);
    table.refused("attack Kel Troll --both-hands", "one grip");
}

#[test]
fn a_thrown_weapon_is_a_missile() {
    // The bandit's dagger has 40 + 15 + 4 = 59.
    let table = table("evade Kel\ncondition Troll add prone");
    assert_eq!(strike_chance(&table, "Bandit Troll --throw"), 59 - 10);
    assert_eq!(try_out(&table, "attack Bandit Kel --throw --dice 90,1").result(), "miss");
    assert_eq!(strike_chance(&after(&table, "aim Bandit"), "Bandit Kel --throw"), 59 + 20);
    table.refused("attack Kel Troll --throw", "cannot be thrown");
}

#[test]
fn flank_and_rear() {
    let table = table("");
    let all = ["--flank", "--rear", "--flank --throw", "--rear --throw"];
    let chances = all.map(|flags| strike_chance(&table, &format!("Bandit Kel {flags}")));
    assert_eq!(chances, [59 + 10, 59 + 30, 59 + 10, 59 + 20]);
    table.misused("attack Kel Troll --flank --rear");
}
