//! What effects do to each figure that the rules work out, and Warrior.

use super::{defence, ft_en, strike_chance, table};
use crate::rule_tests::reading::*;
use crate::rule_tests::table::has;

#[test]
fn each_effect_is_a_term_of_its_own() {
    let table = table(
        "rule set book on
        effect add Kel Grace md=+4 ag=+3 wp=+2
        effect add Kel Brawn ps=+10
        effect add Kel Edge strike-bonus=+7 damage-bonus=+2
        effect add Troll Ward magic-defence=+12 armour=+1 pc=-5",
    );
    // MD 13 is 2 short for a broadsword, and PS 25 is 10 over.
    let told = try_out(&table, "attack Kel Troll --dice 60,100,5").told;
    has(
        &told,
        "broadsword 55 + MD 13 + Grace 4 + rank 12 - too little MD 10 + Grace 10 + Edge 7 = 91",
    );
    has(&told, "AG 15 + PC 15 - Ward 5 + Ward 12 = 37");
    has(&told, "d10 5 + broadsword 4 + Brawn 2 + Edge 2 - armour 4 - Ward 1 = 8");
    has(
        &try_out(&table, "attack Kel Troll -w unarmed --dice 90,100").told,
        "2 x AG (30) + Grace 6 + Brawn 10 + Edge 7 = 53",
    );
    has(&try_out(&table, "check Kel wp --times 3 --dice 50").told, "3 x WP (45) + Grace 6 = 51");
    has(&try_out(&table, "test Kel stealth --dice 50").told, "3 x AG (45) + Grace 9 = 54");
}

#[test]
fn dice_are_rolled_at_each_use_and_the_stunned_keep_only_magic() {
    let table = table(
        "effect add Kel Luck strike-bonus=+1d6 --lasts once\neffect add Troll Cover defence=+20 magic-defence=+3",
    );
    assert_eq!(play(&table, "attack Kel Troll --dice 4,90,100").total("strike chance"), 84);
    assert_eq!((strike_chance(&table, "Kel Troll"), defence(&table, "Kel Troll")), (80, 53));
    table.ok("condition Troll add stunned");
    assert_eq!(try_out(&table, "attack Kel Troll --mod -90 --dice 90,100").total("defence"), 3);
}

#[test]
fn armour_never_stops_less_than_nothing_or_more_than_the_blow() {
    let table = table("effect add Troll Rust armour=-1\neffect add Bandit Rust armour=-1");
    let lost = |line| try_out(&table, line).lost();
    assert_eq!(
        ["damage Troll 2 --why x", "damage Troll 5 --why x", "damage Bandit 2 --why x"].map(lost),
        [0, 2, 2]
    );
}

#[test]
fn by_the_book_a_warrior_is_better_in_melee() {
    for (line, bonus, damage) in [
        ("warrior=0", 2, 0),
        ("warrior=4", 10, 0),
        ("skill:warrior=5", 12, 1),
        ("warrior=10", 22, 2),
    ] {
        let table = table(&format!("character set Kel md=15 weapon:dagger=0 {line}"));
        assert_eq!((strike_chance(&table, "Kel Troll"), defence(&table, "Troll Kel")), (82, 30));
        table.ok("rule set book on");
        assert_eq!(strike_chance(&table, "Kel Troll"), 82 + bonus);
        assert_eq!(defence(&table, "Troll Kel"), 30 + bonus);
        assert_eq!(try_out(&table, "attack Kel Troll --dice 80,100,5").lost(), 5 + damage);
        assert_eq!(strike_chance(&table, "Kel Troll --with dagger --throw"), 55);
        assert_eq!(strike_chance(&table, "Kel Troll --with sabre"), 60);
        assert_eq!(defence(&table, "Bandit Kel --throw"), 30);
        assert_eq!(strike_chance(&table.at_revision(2), "Kel Troll"), 82);
    }
}

#[test]
fn a_shield_takes_its_md_only_while_it_is_in_use() {
    let table = table("character set Kel shield:kite=1 shield-md=4 weapon:glaive=0");
    assert_eq!(strike_chance(&table, "Kel Troll"), 80 - 4);
    assert_eq!(strike_chance(&table, "Kel Troll --with glaive"), 55 + 13);
}

#[test]
fn lasting_harm_takes_ft_and_then_en_past_armour_and_never_stuns() {
    let table = table("effect add Troll Acid lose:ft=39+1\nfight start Ford");
    for expected in [(20, 60), (0, 60), (0, 20)] {
        table.ok("pulse");
        assert_eq!(ft_en(&table, "Troll"), expected);
    }
    assert_eq!(table.conditions("Troll"), [""; 0]);
}

#[test]
fn regeneration_heals_en_and_then_ft_at_each_pulses_end() {
    let table = table(
        "effect add Troll Regeneration regain:en=1 regain:ft=1
        damage Troll 2 --en --why x\ndamage Troll 9 --why x\nfight start Ford",
    );
    for expected in [(55, 59), (55, 60), (56, 60)] {
        table.ok("pulse");
        assert_eq!(ft_en(&table, "Troll"), expected);
    }
    table.script("damage Troll 60 --en --why x\npulse");
    assert_eq!((ft_en(&table, "Troll").1, table.conditions("Troll").len()), (1, 0));
}

#[test]
fn the_undying_die_when_that_ends_unless_they_have_healed() {
    let table = table("effect add Bandit Hide condition=undying\ndamage Bandit 30 --en --why x");
    assert!(!table.conditions("Bandit").contains(&"dead".into()));
    assert_eq!(given(&table, "effect end Bandit Hide").conditions("Bandit"), ["dead"]);
    let healed = given(&table, "heal Bandit 15 --en --why x\neffect end Bandit Hide");
    assert_eq!(healed.conditions("Bandit"), ["unconscious"]);
}

#[test]
fn a_second_action_is_no_second_try_at_recovering() {
    let table = table("character set Troll actions=2\nfight start Ford");
    let twice = given(&table, "attack Troll Kel --dice 80,100\nattack Troll Kel --dice 80,100");
    twice.refused("attack Troll Kel", "already acted");
    // A riposte of 10 + 4 stuns the bandit, whose second action is then gone.
    let riposted =
        given(&table, "character set Bandit actions=2\nevade Kel\nattack Bandit Kel --dice 80,12");
    riposted.refused("recover Bandit", "already acted");
    table.script("condition Troll add stunned\nrecover Troll --dice 99");
    table.refused("recover Troll", "already acted");
}

#[test]
fn rest_ends_what_lasts_until_then() {
    let table = table("effect add Kel Chill ag=-3 --lasts rest");
    assert_eq!(
        (defence(&table, "Troll Kel"), defence(&given(&table, "rest"), "Troll Kel")),
        (27, 30)
    );
}
