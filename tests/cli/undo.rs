use crate::support::{Table, bodies, has};
use serde_json::json;

fn table() -> Table {
    Table::new("generic", "character add Kel hp=10\nspend Kel hp 1\nnote first\nspend Kel hp 2")
}

fn voided(table: &Table, line: &str) -> serde_json::Value {
    bodies(&table.json(line), "undone")[0]["actions"].clone()
}

#[test]
fn each_undo_takes_the_newest_action_standing() {
    let table = table();
    table.script("dispute 5 Why --by GM\nruling 5 stands Because");
    assert_eq!(
        [(); 4].map(|()| voided(&table, "undo")),
        [json!([5]), json!([4]), json!([3]), json!([2])]
    );
    table.refused("undo", "nothing to undo");
    has(&table.ok("log"), "Kel spends 2 HP. Kel: HP 7/10. [undone by #8]");
}

#[test]
fn from_includes_its_action_and_only_needs_one_that_changed_nothing() {
    let table = table();
    table.refused("undo --only 3", "changed the state");
    table.refused("undo --only 1", "part of the record");
    assert_eq!((voided(&table, "undo --only 4"), table.pool("Kel", "hp")), (json!([4]), 7));
    table.refused("undo --from 4", "undone already");
    table.refused("undo --from 99", "no action #99");
    assert_eq!((voided(&table, "undo --from 3"), table.pool("Kel", "hp")), (json!([3, 5]), 10));
    assert_eq!(table.json("audit")["ok"], true);
}

#[test]
fn an_old_action_is_known_to_be_undone_however_long_the_log() {
    let table = table();
    table.script(&format!("undo\n{}undo --only 4\nundo", "note more\n".repeat(5_100)));
    let undone =
        || [3, 4, 5].map(|action| table.json(&format!("explain {action}"))["undone"] == true);
    assert_eq!(undone(), [false, true, true]);
    crate::forgery::unguarded(&table).execute_batch("DROP INDEX events_by_undo").unwrap();
    assert_eq!(undone(), [false, true, true]);
}

#[test]
fn an_undo_reaches_back_past_snapshots() {
    let table = table();
    let before = table.state();
    table.script(&"adjust Kel hp +1 --why drift\n".repeat(400));
    table.ok("undo --from 6");
    assert_eq!(table.state(), before);
    table.script(&"adjust Kel hp -1 --why drift\n".repeat(150));
    assert_eq!(
        (
            table.pool("Kel", "hp"),
            &table.json("status --at 405")["characters"]["Kel"]["pools"]["hp"]
        ),
        (7 - 150, &json!(407))
    );
}
