//! What the Guild's rulebook adds to the trial: its corrections, and `rule set book on`.

use super::{defence, ft_en, strike_chance, table};
use crate::rule_tests::reading::*;

/// Wren shoots at 55 + 15 + 8 = 78.
const WREN: &str = "character add Wren weapon:long-bow=2\n";

#[test]
fn a_missile_has_its_own_modifiers() {
    for (script, shot, blow) in [
        ("condition Troll add prone", 78 - 10, 80 + 20),
        ("condition Troll add stunned", 78 + 10, 80 + 15),
        ("condition Troll add unconscious", 78 + 10, 80 + 15),
        ("spend Troll ft 60", 78, 80 + 10),
        ("spend Wren ft 20\nspend Kel ft 60", 78, 80 - 10),
    ] {
        let table = table(&format!("{WREN}{script}"));
        let chances = (strike_chance(&table, "Wren Troll"), strike_chance(&table, "Kel Troll"));
        assert_eq!(chances, (shot, blow), "{script}");
    }
}

#[test]
fn negative_en_bleeds_from_ft_and_then_en_until_stanched() {
    let table = table("fight start Ford\nspend Bandit ft 19\ndamage Bandit 16 --en --why x");
    assert_eq!(ft_en(&given(&table, "pulse"), "Bandit"), (0, -1));
    assert_eq!(ft_en(&given(&table, "pulse\npulse\npulse"), "Bandit"), (0, -3));
    assert_eq!(given(&table, &"pulse\n".repeat(8)).conditions("Bandit"), ["dead"]);
    let stanched = given(&table, "condition Bandit remove bleeding\npulse");
    assert_eq!(ft_en(&stanched, "Bandit"), (1, -1));
    assert_eq!(ft_en(&given(&stanched, "damage Bandit 1 --en --why x\npulse"), "Bandit"), (0, -2));
}

#[test]
fn en_0_is_stable_unless_a_wound_bleeds() {
    let fight = table("fight start Ford");
    for (script, ft) in [
        ("damage Bandit 15 --en --why x", 20),
        ("damage Bandit 16 --en --why x\nheal Bandit 1 --en --why x", 20),
        ("damage Bandit 16 --en --why x\nadjust Bandit en =0 --why x", 20),
        (
            "condition Bandit add bleeding\ndamage Bandit 16 --en --why x\nheal Bandit 1 --en --why x",
            19,
        ),
    ] {
        assert_eq!(
            ft_en(&given(&fight, &format!("{script}\npulse")), "Bandit"),
            (ft, 0),
            "{script}"
        );
    }
}

#[test]
fn strength_adds_to_unarmed_damage() {
    for (ps, damage) in [(10, 5), (17, 5), (18, 6), (20, 6), (21, 7)] {
        let table = table(&format!("character add Bo ps={ps}"));
        assert_eq!(play(&table, "attack Bo Bandit --dice 30,100,9").lost(), damage, "PS {ps}");
    }
}

#[test]
fn a_main_gauche_defends_in_melee_alone() {
    let opposed = table(&format!("{WREN}character set Troll shield:main-gauche=2"));
    let standard = after(&opposed, "rule set combat standard");
    assert_eq!((defence(&opposed, "Kel Troll"), defence(&opposed, "Wren Troll")), (30 + 16, 30));
    let against =
        |name| try_out(&standard, &format!("attack {name} Troll --dice 99")).total("defence");
    assert_eq!((against("Kel"), against("Wren")), (15 + 4, 15));
}

#[test]
fn the_prone_cannot_cast() {
    table("condition Kel add prone").refused("cast Kel ember --chance 50", "prone");
}

#[test]
fn the_books_other_weapons_and_armour_are_known_and_old_short_names_hold() {
    let table =
        table("character add Bo weapon:giant-glaive=0\ncharacter set Troll armour=heavy-jousting");
    assert_eq!(strike_chance(&table, "Bo Troll"), 65 + 15);
    assert_eq!(play(&table, "attack Bo Troll --dice 80,100,10").lost(), 10 + 9 - 15);
    // Spear and not spear thrower; full plate and not full scale.
    assert_eq!(strike_chance(&table, "Kel Troll --with sp"), 50);
    table.ok("character set Troll armour=full");
    assert_eq!(play(&table, "attack Bo Troll --dice 80,100,10").lost(), 10 + 9 - 7);
}

#[test]
fn by_the_book_rank_or_strength_adds_damage_and_weakness_takes_it() {
    // A mace needs PS 16, for d10 + 4, and a long bow the same.
    for (sheet, bonus) in [
        ("ps=16 weapon:mace=3", 0),
        ("ps=16 weapon:mace=4", 1),
        ("ps=20 weapon:mace=0", 0),
        ("ps=26 weapon:mace=4", 2),
        ("ps=21 weapon:mace=8", 2),
        ("ps=13 weapon:mace=4", 1 - 3),
        ("ps=26 weapon:long-bow=4", 1),
    ] {
        let table = table(&format!("character add Bo {sheet}"));
        assert_eq!(try_out(&table, "attack Bo Bandit --dice 60,100,1").lost(), 5, "{sheet}");
        table.ok("rule set book on");
        assert_eq!(play(&table, "attack Bo Bandit --dice 60,100,1").lost(), 5 + bonus, "{sheet}");
    }
}

#[test]
fn by_the_book_each_point_of_md_short_costs_five() {
    let table = table("rule set book on");
    assert_eq!(play(&table, "attack Kel Troll --dice 90,100").total("strike chance"), 80 - 10);
}

#[test]
fn by_the_book_a_fumble_is_rolled_against_the_current_iv() {
    // AG 15 + PC 15 + rank 3 - 10 is 23, with or without an order of acting.
    for script in ["", "fight start Ford\ninitiative"] {
        let table = table(&format!("rule set book on\n{script}"));
        for (roll, result) in [(22, "nothing more"), (23, "23 on the fumble table")] {
            let played = try_out(&table, &format!("attack Kel Troll --dice 94,100,{roll}"));
            assert_eq!(played.all("resolved")[1]["result"], result);
        }
        assert_eq!(play(&table, "attack Kel Troll --dice 93,100").dice(), 2);
    }
}

#[test]
fn by_the_book_a_backfire_gives_its_number() {
    let played = play(&table("rule set book on"), "cast Kel ember --chance 50 --dice 81,42");
    assert_eq!(played.all("resolved")[1]["result"], "42 on the backfire table");
}

#[test]
fn by_the_book_a_main_gauche_ranks_to_ten() {
    let table = table("");
    table.refused("character set Troll shield:main-gauche=6", "at most 5");
    table.script("rule set book on\ncharacter set Troll shield:main-gauche=10");
    table.refused("character set Troll shield:kite=6", "at most 5");
    let defence = || play(&table, "attack Kel Troll --dice 90,100").total("defence");
    assert_eq!(defence(), 30 + (5 + 10) * 2);
    table.ok("rule set book off");
    assert_eq!(defence(), 30 + (5 + 5) * 2);
}

#[test]
fn revision_1_is_decided_as_it_was_released() {
    let old = table(&format!("{WREN}character add Bo ps=21\nfoe add Fencer shield:main-gauche=2"))
        .at_revision(1);
    assert_eq!(strike_chance(&after(&old, "condition Troll add prone"), "Wren Troll"), 78 + 20);
    assert_eq!(strike_chance(&after(&old, "spend Troll ft 60"), "Wren Troll"), 78 + 10);
    assert_eq!(after(&old, "damage Bandit 16 --en --why x").conditions("Bandit"), ["unconscious"]);
    assert_eq!(try_out(&old, "attack Bo Bandit --dice 30,100,9").lost(), 9 - 4);
    assert_eq!(defence(&old, "Wren Fencer"), 30 + 16);
    old.ok("condition Kel add prone");
    assert_eq!(play(&old, "cast Kel ember --chance 50 --dice 1").result(), "quality 4");
    assert_eq!(play(&old, "cast Kel ember --dice 100").result(), "failure");
    old.script("attack Wren Troll --dice 7,99,1,9\nheal Troll 60 --en --why x");
    assert_eq!(old.remarks("Troll"), ["armour damaged", "holds the mace"]);
    old.assert_confirmed();
}
