//! Defence, shields, evading and the riposte.

use super::{defence, ft_en, table};
use crate::rule_tests::reading::*;

const WREN: &str = "character add Wren ag=18 pc=15 weapon:spear=2 shield:kite=2\n";

#[test]
fn defence_is_agility_perception_magic_shield_and_modifier() {
    let table = table(WREN);
    assert_eq!(defence(&table, "Troll Wren"), 33 + (5 + 3) * 5);
    table.ok("character set Wren magic-defence=11");
    assert_eq!(defence(&table, "Troll Wren --defence-mod -4"), 73 + 11 - 4);
}

#[test]
fn the_shield_bump_adds_a_rank_to_at_most_five() {
    for (rank, on, off) in [(0, 1, 0), (3, 4, 3), (4, 5, 4), (5, 5, 5)] {
        let table = table(&format!("character add Wren shield:tower={rank}"));
        assert_eq!(defence(&table, "Troll Wren"), 30 + (5 + on) * 6);
        table.ok("rule set shield-bump off");
        assert_eq!(defence(&table, "Troll Wren"), 30 + (5 + off) * 6);
    }
}

#[test]
fn a_shield_gives_nothing_while_a_two_handed_weapon_is_in_hand() {
    let table = table(&format!("{WREN}ready Wren glaive"));
    assert_eq!(defence(&table, "Troll Wren"), 33);
    table.ok("ready Wren spear");
    assert_eq!(defence(&table, "Troll Wren"), 73);
}

#[test]
fn the_stunned_and_unconscious_keep_magic_and_the_modifier_alone() {
    let table = table(&format!("{WREN}character set Wren magic-defence=11"));
    for condition in ["stunned", "unconscious"] {
        let table = after(&table, &format!("condition Wren add {condition}"));
        assert_eq!(defence(&table, "Troll Wren --defence-mod 4"), 11 + 4);
    }
}

#[test]
fn evading_and_withdrawing_add_defence_only_by_option() {
    let none = table(WREN);
    let standard = after(&none, "rule set evade-bonus standard");
    for (action, weapon, bonus) in
        [("evade", "mace", 10 + 4 * 2), ("evade", "sling", 20), ("withdraw", "mace", 20)]
    {
        let (action, attack) = (format!("{action} Wren"), format!("Troll Wren --with {weapon}"));
        assert_eq!(defence(&after(&none, &action), &attack), 73, "{action}");
        assert_eq!(defence(&after(&standard, &action), &attack), 73 + bonus, "{action}");
    }
    assert_eq!(defence(&standard, "Troll Wren"), 73);
}

#[test]
fn one_against_an_evade_of_three_is_a_maximum_ft_hit_on_the_attacker() {
    let table = after(&table("evade Kel"), "attack Troll Kel --dice 70,6");
    assert_eq!((ft_en(&table, "Troll"), ft_en(&table, "Kel")), ((60 - (10 + 4 - 4), 60), (60, 60)));
    assert_eq!(table.conditions("Kel"), ["evading"]);
}

#[test]
fn a_riposte_has_the_outcome_of_the_difference() {
    let table = table("character set Kel damage-bonus=1\nevade Kel");
    // The troll strikes at 73, so a 90 is quality 0. Kel defends at 230; a 21 injures for 2 EN.
    for (dice, ft, en) in [
        ("90,100", 0, 0),
        ("73,93", 0, 0),
        ("90,93,3", 3 + 5 - 4, 0),
        ("90,92", 10 + 5 - 4, 0),
        ("90,46,3", 0, 3 + 5),
        ("90,23,3,21", 0, 3 + 5 + 2),
        ("90,13,20", 0, 10 + 5),
        ("90,3,20,81,21", 0, 10 + 5 + 2),
    ] {
        let table = after(&table, &format!("attack Troll Kel --defence-mod 200 --dice {dice}"));
        assert_eq!(ft_en(&table, "Troll"), (60 - ft, 60 - en), "{dice}");
    }
}

#[test]
fn an_evader_ripostes_every_attacker_and_takes_no_turn_for_it() {
    let table = table("fight start Ford\nevade Kel\nattack Troll Kel --dice 90,12");
    assert_eq!(yet_to_act(&table), ["Bandit"]);
    assert_eq!(play(&table, "attack Bandit Kel --dice 90,30,1").lost(), 1 + 4);
}

#[test]
fn there_is_no_riposte_without_evading_or_against_a_missile() {
    let table = table("");
    for (script, weapon) in [("pass Kel", "mace"), ("withdraw Kel", "mace"), ("evade Kel", "sling")]
    {
        let attack =
            play(&given(&table, script), &format!("attack Troll Kel -w {weapon} --dice 90,1"));
        assert_eq!(attack.lost(), 0, "{script}");
    }
}

#[test]
fn a_riposte_is_never_made_with_a_bow() {
    let table = table("ready Kel long-bow\nevade Kel");
    assert_eq!(play(&table, "attack Troll Kel --dice 90,12").lost(), 0);
}

#[test]
fn a_stance_lasts_until_the_next_action_or_a_stun() {
    let table = table("character add Wren weapon:sling=1\nfight start Ford");
    for (action, stance) in [("evade", "evading"), ("withdraw", "withdrawing"), ("aim", "aiming")] {
        let table = given(&table, &format!("{action} Wren\npulse\ndamage Wren 5 --why x"));
        assert_eq!(table.conditions("Wren"), [stance]);
        assert_eq!(after(&table, "pass Wren").conditions("Wren"), NONE);
        assert_eq!(after(&table, "attack Wren Troll --dice 90,1").conditions("Wren"), NONE);
        assert_eq!(after(&table, "damage Wren 6 --why x").conditions("Wren"), ["stunned"]);
        assert_eq!(after(&table, "condition Wren add stunned").conditions("Wren"), ["stunned"]);
    }
}
