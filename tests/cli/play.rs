use crate::support::{Table, has};
use serde_json::json;

fn table() -> Table {
    Table::new(
        "generic",
        "player add Ana\ncharacter add Kel --player Ana hp=10 luck=3\nfoe add Orc hp=6\nnight start",
    )
}

#[test]
fn spending_and_adjusting() {
    let table = table();
    has(
        &table.ok("spend Kel luck 3 --for \"a reroll\""),
        "Kel spends 3 Luck (a reroll). Kel: Luck 0/3.",
    );
    table.refused("spend Kel luck 1", "no Luck left");
    table.refused("spend Kel hp 11", "only 10 HP left");
    table.refused("spend Kel hp -1", "give 1 or more");
    for (change, now) in [("-12", -2), ("+5", 3), ("=20", 20), ("=-4", -4)] {
        table.ok(&format!("adjust Kel hp {change} --why trap"));
        assert_eq!(table.pool("Kel", "hp"), now);
    }
    table.refused("adjust Kel hp 5 --why trap", "could be a change or a new total");
    table.fails("adjust Kel hp +5", 2);
}

#[test]
fn tokens_refill_a_pool_and_end_with_the_scene() {
    let table = table();
    table.refused("token take Kel luck", "no token");
    table.script("spend Kel luck 2\ntoken award 3 --why riddle\ntoken take Kel luck");
    assert_eq!((table.pool("Kel", "luck"), table.tokens()), (3, 2));
    has(&table.ok("scene The docks"), "Scene: The docks. The bowl is emptied of 2 tokens.");
    assert_eq!(table.tokens(), 0);
}

#[test]
fn conditions_are_lower_case_with_hyphens() {
    let table = table();
    table.ok("condition Kel add On Fire");
    assert_eq!(table.conditions("Kel"), ["on-fire"]);
    table.ok("condition Kel remove onf");
    table.refused("condition Kel remove wet", "Kel is not wet");
    assert!(table.conditions("Kel").is_empty());
}

#[test]
fn a_generic_fight_counts_rounds() {
    let table = table();
    table.script("fight start Ambush\npass Kel");
    assert_eq!(table.json("status")["fight"]["yet_to_act"], json!(["Orc"]));
    table.script("pass Orc\npass Kel --for hides\nfoe add Wolf");
    assert_eq!(table.json("status")["fight"]["round"], 2);
    table.refused("pass Wolf", "fight join Wolf");
    table.refused("fight start Another", "still on");
    table.script("fight join Wolf\nfight leave Orc\nfight end\nfight start Second Kel\nundo\nfight start Third Kel");
    has(
        &table.ok("fight list"),
        "F1 3 Mar 2015 Ambush (#6 to #13) F3 3 Mar 2015 Third (#16 and still on)",
    );
}

#[test]
fn status_at_is_the_table_as_it_then_stood() {
    let table = table();
    table.script("spend Kel hp 1\nspend Kel hp 2\nundo\nspend Kel hp 4");
    let hp = |action: u64| {
        table.json(&format!("status --at #{action}"))["characters"]["Kel"]["pools"]["hp"]
            .as_i64()
            .unwrap()
    };
    assert_eq!([5, 6, 7, 8, 9].map(hp), [10, 9, 7, 9, 5]);
    table.refused("status --at 10", "no action #10");
    table.refused("status --at 0", "no action #0");
}

#[test]
fn the_log_can_be_filtered() {
    let table = table();
    table.script("roll d6 --by Kel\nroll d8 --by Ana\nroll d10\nspend Kel luck 1\nnote \"A DRAGON!\"\nspend Orc hp 1");
    let found = |flags: &str| {
        table.json(&format!("log {flags}"))["actions"]
            .as_array()
            .unwrap()
            .iter()
            .map(|a| a["action"].as_u64().unwrap())
            .collect::<Vec<_>>()
    };
    assert_eq!(found("--by Ana"), [6, 7, 9]);
    assert_eq!(found("--by Kel"), [6, 9]);
    assert_eq!(found("--kind rolled --last 2"), [7, 8]);
    assert_eq!(found("--grep dragon"), [10]);
    assert_eq!(found("--last 3"), [9, 10, 11]);
    assert!(found("--last 0").is_empty() && found("--grep %").is_empty());
    table.refused("log --kind roled", "did you mean rolled?");
}
