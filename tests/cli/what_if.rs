use crate::amend::FIGHT;
use crate::disputes::fatal;
use crate::support::{LOG, Table, has};
use serde_json::{Value, json};

fn ends(report: &Value, name: &str, pool: &str) -> (i64, i64) {
    let of = |side: &str| report[side]["characters"][name]["pools"][pool].as_i64().unwrap();
    (of("actual"), of("alternative"))
}

#[test]
fn another_command_die_or_rule_and_nothing_is_written() {
    let table = fatal();
    let before = std::fs::read(table.path(LOG)).unwrap();
    let health = |change: &str| ends(&table.json(&format!("what-if 9 {change}")), "Isa", "health");
    assert_eq!(health("attack Orc Isa --spend 2 --guard vigilance"), (-11, -3));
    assert_eq!(health("--dice _,1"), (-11, -3 - 1 - 2));
    assert_eq!(health("--rule spend-damage=floor"), (-11, -3 - 6));
    assert_eq!(
        health("attack Orc Isa --rule spend-damage=floor --spend 1 --dice 3,1"),
        (-11, -3 - 1)
    );
    has(&table.ok("what-if 7 --rule spend-damage=floor"), "The first difference is at #9.");
    has(&table.ok("what-if 7"), "No difference");
    table.refused("what-if 9 attack Orc Isa --spend 9", "only 4 Warfare");
    table.refused("what-if 9 --rule tyes=fail", "did you mean ties?");
    assert!(before == std::fs::read(table.path(LOG)).unwrap());
}

#[test]
fn an_impossible_action_is_skipped_and_a_survivor_holds_nobody_up() {
    let blows = "attack Isa Imp --dice 4,1\nattack Imp Isa --dice 6,2\nattack Orc Isa --dice 4,3\nattack Isa Imp --dice 4,3\npass Orc\nattack Isa Orc --dice 4,5";
    let table = Table::new(
        "serpentine",
        &format!("{}\n{blows}", FIGHT.replace("Imp health=30", "Imp health=4 health-threshold=4")),
    );
    let sooner = table.json("what-if 8 --dice 4,6");
    assert_eq!(
        (&sooner["steps"][1]["skipped"], ends(&sooner, "Isa", "health")),
        (&json!("Imp is defeated"), (5, 7))
    );
    let never = table.json("what-if 11 --dice 1");
    assert_eq!((ends(&never, "Imp", "health"), ends(&never, "Orc", "health")), ((0, 3), (25, 25)));
}

#[test]
fn a_die_never_rolled_is_a_throwaway_and_runs_give_its_spread() {
    let table = Table::new("serpentine", &format!("{FIGHT}\nattack Isa Orc --dice 3"));
    has(&table.ok("what-if 8 attack Isa Orc --spend 1"), "[throwaway dice]");
    let spread = &table.json("what-if 8 attack Isa Orc --spend 1 --runs 2000")["spread"]["characters"]
        ["Orc"]["pools"]["health"];
    assert_eq!((&spread["least"], &spread["most"]), (&json!(30 - 7), &json!(30 - 2)));
    assert!((spread["mean"].as_f64().unwrap() - (30.0 - 4.5)).abs() < 0.15, "{spread}");
    table.refused("what-if 8 --runs 100001", "limit");
}

#[test]
fn a_whole_dragonquest_fight_under_the_standard_rules() {
    // Strike chance 55 + 13 + 12 = 80. Defence is 30 opposed, and 15 standard.
    let table = Table::new(
        "dragonquest",
        "character add Kel md=13 weapon:broadsword=3\nfoe add Troll en=60 ft=40\nfight start Bridge
         attack Kel Troll --dice 70,90,5\npass Troll\nattack Kel Troll --dice 10,2\nfight end",
    );
    let report = table.json("what-if F1 --rule combat=standard");
    // Opposed: 1 against 0 hits for 9, then 3 against 4 misses. Standard: 70 misses 65, then 10 is within 15% of it.
    assert_eq!((ends(&report, "Troll", "ft"), &report["first_difference"]), ((31, 40), &json!(5)));
    assert!(
        (60 - 14..=60 - 5).contains(&ends(&report, "Troll", "en").1)
            && report["steps"][3]["throwaway"] == true,
        "{report}"
    );
}
