//! Doubles, triples and backfires; resistance; spells on the sheet, and spells that last.

use super::{ft_en, table};
use crate::rule_tests::reading::*;

#[test]
fn a_cast_is_named_by_the_chart() {
    let table = table("");
    // 5% of 90 is 4.5 and 15% is 13.5, which both round up.
    for (flags, result) in [
        ("90 --dice 5", "triple effect"),
        ("90 --dice 6", "double effect"),
        ("90 --dice 14", "double effect"),
        ("90 --dice 15", "quality 3"),
        ("50 --dice 80", "failure"),
        ("50 --dice 81", "backfire"),
        ("50 --long --dice 90", "failure"),
        ("50 --long --dice 91", "backfire"),
        ("100 --dice 100", "backfire"),
        ("101 --dice 100", "failure"),
    ] {
        let played = play(&table, &format!("cast Kel ember --chance {flags}"));
        assert_eq!(played.result(), result, "{flags}");
    }
}

#[test]
fn a_double_or_triple_changes_no_figure_unless_a_flag_says_which() {
    let table = table("");
    let (one, two) = ("--effect damage", "--effect damage --effect range");
    for (flags, roll, lost) in [
        ("", 1, 4),
        (one, 50, 4),
        (one, 10, 8),
        (one, 1, 12),
        (two, 1, 8),
        (two, 10, 8),
        ("--effect range", 1, 4),
    ] {
        let line = format!("cast Kel ember Troll --chance 90 --damage 4 {flags} --dice {roll}");
        assert_eq!(try_out(&table, &line).lost(), lost, "{line}");
    }
    let lowered = |roll| {
        let line = format!("cast Kel sleep Troll -c 90 -r 50 --effect resistance --dice {roll},40");
        try_out(&table, &line).total("resistance")
    };
    assert_eq!((lowered(1), lowered(10)), (30, 50));
    table.refused("cast Kel ember -c 90 --effect damage --effect resistance", "effects");
}

#[test]
fn each_target_can_resist_with_their_own() {
    for (sheet, chance) in [
        ("wp=12", 12 + 20),
        ("wp=12 sentient=no", 12),
        ("wp=12 mage=yes", 12),
        ("wp=12 spell:frost=1", 12),
        ("wp=12 resistance=55", 55),
    ] {
        let table = table(&format!("foe add Imp {sheet}"));
        let line = format!("cast Kel ember Imp Troll -c 60 -r own -x 3 --dice 60,{chance},36");
        assert_eq!(play(&table, &line).total("resistance"), chance, "{sheet}");
        assert_eq!((ft_en(&table, "Imp").0, ft_en(&table, "Troll").0), (20, 57));
    }
}

#[test]
fn a_sheet_holds_a_spells_figures_and_a_flag_outranks_it_once() {
    let table =
        table("character set Kel chance:ember=60 ft:ember=2 resist:ember=own damage:ember=D+2");
    assert_eq!(play(&table, "cast Kel emb Troll --dice 60,36,5").lost(), 5 + 2);
    assert_eq!(play(&table, "cast Kel ember --chance 70 --dice 71").total("chance"), 70);
    assert_eq!(play(&table, "cast Kel ember --dice 71").total("chance"), 60);
    assert_eq!(ft_en(&table, "Kel").0, 60 - 3 * 2);
    table.refused("character set Kel damage:ember=lots", "damage:ember");
}

#[test]
fn a_spell_that_lasts_shows_on_those_it_struck_and_ends_by_itself() {
    let table =
        table("fight start Ford\ncast Kel slow Troll Bandit -c 60 -r 50 --lasts 2 --dice 60,51,50");
    assert_eq!(
        (table.conditions("Troll"), table.conditions("Bandit").len()),
        (vec!["under-slow".into()], 0)
    );
    assert_eq!(given(&table, "pulse").conditions("Troll"), ["under-slow"]);
    assert_eq!(given(&table, "pulse\npulse").conditions("Troll"), NONE);
    assert_eq!(given(&table, "fight end").conditions("Troll"), NONE);
    let renewed = given(
        &table,
        "condition Troll remove under-slow\ncondition Troll add under-slow\npulse\npulse",
    );
    assert_eq!(renewed.conditions("Troll"), ["under-slow"]);
}

#[test]
fn a_long_spell_outlasts_the_fight_and_runs_down_with_the_clock() {
    let table = table(
        "fight start Ford\ncast Kel ward -c 90 --lasts 10m --effect duration --dice 10\nfight end",
    );
    assert_eq!(given(&table, "time pass 19m").conditions("Kel"), ["under-ward"]);
    assert_eq!(given(&table, "time pass 20m").conditions("Kel"), NONE);
    assert_eq!(given(&table, "adventure end").conditions("Kel"), NONE);
}

#[test]
fn every_move_assumes_whose_turn_it_is() {
    let table = table("character set Kel ag=30 chance:ember=60\nfight start Ford");
    table.misused("evade");
    table.ok("initiative");
    for (short, full) in [
        ("evade", "evade Kel"),
        ("pass", "pass Kel"),
        ("ready dagger", "ready Kel dagger"),
        ("cast ember Troll Bandit", "cast Kel ember Troll Bandit"),
        ("intend spell ember", "intend Kel spell ember"),
        ("check ag --times 2", "check Kel ag --times 2"),
        ("test --chance 50", "test Kel --chance 50"),
    ] {
        assert_eq!(try_out(&table, short).command, try_out(&table, full).command);
    }
    table.misused("intend Kel juggle");
    table.script("pass\npass\npass");
    assert_eq!(try_out(&table, "evade").command, try_out(&table, "evade Kel").command);
}
