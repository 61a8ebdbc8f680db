//! Sheets, and the figures for weapons, shields and armour.

use super::{defence, ft_en, strike_chance, table};
use crate::rule_tests::reading::*;
use crate::rule_tests::table::has;

/// Name, base chance, damage, class, and `2` for two hands or `r` for a two-handed missile.
const WEAPONS: [(&str, i64, i64, char, char); 28] = [
    ("dagger", 40, 0, 'A', '1'),
    ("main-gauche", 45, 1, 'A', '1'),
    ("shortsword", 45, 3, 'A', '1'),
    ("rapier", 45, 3, 'A', '1'),
    ("estoc", 45, 5, 'A', '1'),
    ("spear", 50, 3, 'A', '1'),
    ("falchion", 50, 2, 'B', '1'),
    ("scimitar", 50, 3, 'B', '1'),
    ("tulwar", 50, 4, 'B', '1'),
    ("sabre", 60, 3, 'B', '1'),
    ("broadsword", 55, 4, 'B', '1'),
    ("hand-and-a-half", 60, 5, 'B', '1'),
    ("two-handed-sword", 55, 7, 'B', '2'),
    ("hand-axe", 40, 1, 'B', '1'),
    ("battle-axe", 60, 4, 'B', '1'),
    ("great-axe", 65, 6, 'B', '2'),
    ("halberd", 55, 3, 'B', '2'),
    ("glaive", 55, 5, 'B', '2'),
    ("war-club", 50, 2, 'C', '1'),
    ("mace", 50, 4, 'C', '1'),
    ("war-hammer", 45, 3, 'C', '1'),
    ("morningstar", 60, 4, 'C', '1'),
    ("quarterstaff", 55, 2, 'C', '2'),
    ("sap", 40, 1, 'C', '1'),
    ("sling", 40, 1, 'C', 'r'),
    ("short-bow", 45, 2, 'A', 'r'),
    ("long-bow", 55, 4, 'A', 'r'),
    ("crossbow", 60, 3, 'A', 'r'),
];

#[test]
fn every_weapon_has_its_figures() {
    let table = table("character add Wren en=60 ft=60 shield:buckler=0\nevade Troll");
    for (weapon, base, damage, class, kind) in WEAPONS {
        let table = table.copy();
        let face = match class {
            'A' => 19,
            'B' => 43,
            _ => 85,
        };
        let blow = play(&table, &format!("attack Wren Kel --with {weapon} --dice 1,100,5,{face}"));
        assert_eq!((blow.total("strike chance"), blow.lost()), (base, 5 + damage), "{weapon}");
        assert_eq!(blow.all("injured").len(), 1, "{weapon}");
        let shield = if kind == '1' { (5 + 1) * 2 } else { 0 };
        assert_eq!(defence(&table, "Kel Wren"), 30 + shield, "{weapon}");
        // Only a melee weapon is open to the troll's riposte of 10 + 4.
        let riposte = play(&table, "attack Wren Troll --dice 90,12").lost();
        assert_eq!(riposte, if kind == 'r' { 0 } else { 14 }, "{weapon}");
    }
}

#[test]
fn unarmed_strikes_at_twice_agility_and_any_strength_over_fifteen() {
    for (keys, chance) in [
        ("ag=18 ps=14", 36),
        ("ag=18 ps=15", 36),
        ("ag=18 ps=16", 36 + 1),
        ("ag=18 ps=20 md=12 weapon:unarmed=2", 36 + 5 + 12 + 8),
    ] {
        assert_eq!(
            strike_chance(&table(&format!("character add Wren {keys}")), "Wren Kel"),
            chance
        );
    }
    let blow = play(&table("character add Wren"), "attack Wren Kel --dice 1,100,9,85");
    assert_eq!((blow.lost(), blow.all("injured").len()), (9 - 4, 1));
}

#[test]
fn every_shield_has_its_value() {
    for (shield, value) in [
        ("main-gauche", 2),
        ("buckler", 2),
        ("small-round", 3),
        ("large-round", 4),
        ("kite", 5),
        ("tower", 6),
    ] {
        let table = table(&format!("character add Wren shield:{shield}=1"));
        assert_eq!(defence(&table, "Kel Wren"), 30 + (5 + 1 + 1) * value, "{shield}");
    }
}

#[test]
fn every_armour_has_its_protection() {
    for (armour, protection) in [
        ("cloth", 1),
        ("heavy-furs", 2),
        ("soft-leather", 3),
        ("leather", 4),
        ("scale", 5),
        ("chainmail", 6),
        ("partial-plate", 6),
        ("full-plate", 7),
        ("improved-plate", 8),
        ("9", 9),
    ] {
        let table = table(&format!("foe add Knight en=60 armour={armour}"));
        assert_eq!(
            play(&table, "attack Kel Knight --dice 32,100").lost(),
            14 - protection,
            "{armour}"
        );
    }
}

#[test]
fn characteristics_not_given_are_fifteen_with_a_notice() {
    let table = table("");
    has(&table.run("character add Wren ps=12").notices[0], "MD 15");
    assert_eq!(ft_en(&table, "Wren"), (20, 15));
    for (stat, figure) in [("ps", 12), ("md", 15), ("ag", 15), ("ma", 15), ("wp", 15), ("pc", 15)] {
        assert_eq!(play(&table, &format!("check Wren {stat} --times 1")).total("chance"), figure);
    }
}

#[test]
fn attacks_default_to_the_weapon_last_held() {
    let table = table("character add Wren weapon:spear=1 weapon:dagger=2");
    assert_eq!(strike_chance(&table, "Wren Kel"), 50 + 15 + 4);
    for line in ["attack Wren Kel --with dagger --dice 90,100", "ready Wren dagger"] {
        assert_eq!(strike_chance(&after(&table, line), "Wren Kel"), 40 + 15 + 8, "{line}");
    }
}

#[test]
fn a_defined_weapon_works_like_any_other() {
    let table = table(
        "weapon define claw base=35 damage=-1 class=none
         weapon define arbalest base=70 damage=6 class=A hands=2 ranged=yes
         foe add Ghoul weapon:claw=2 shield:buckler=0\nevade Kel",
    );
    let blow = play(&table, "attack Ghoul Troll --dice 1,100,5");
    assert_eq!((blow.total("strike chance"), blow.lost()), (35 + 15 + 8, 5 - 1));
    let shot = play(&table, "attack Ghoul Kel --with arbalest --dice 90,12");
    assert_eq!((shot.total("strike chance"), shot.lost()), (70, 0));
    assert_eq!(defence(&table, "Troll Ghoul"), 30);
}

#[test]
fn a_sheet_or_weapon_that_means_nothing_is_refused() {
    let table = table("");
    table.refused("character add Wren luck=3", "luck");
    table.refused("character add Wren armour=paper", "paper");
    table.refused("character add Wren shield:door=1", "door");
    table.refused("attack Kel Troll --with ladle", "ladle");
    table.refused("weapon define claw base=35 damage=1 class=D", "class");
}
