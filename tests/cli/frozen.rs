//! Logs from each release, which every later release must open, audit and extend.

use crate::support::{LOG, Table, project_file};
use serde_json::Value;

/// Later releases may add keys, and change none.
fn holds(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => {
            then.iter().all(|(key, value)| now.get(key).is_some_and(|now| holds(now, value)))
        }
        (Value::Array(now), Value::Array(then)) => {
            now.len() == then.len() && now.iter().zip(then).all(|(now, then)| holds(now, then))
        }
        _ => now == then,
    }
}

#[test]
fn the_logs_of_each_release_open_audit_and_extend() {
    for (game, blow) in [
        ("v1/serpentine", "attack Isaura Warden"),
        ("v1/dragonquest", "attack Kel Troll"),
        ("v2/serpentine", "test Isaura athletics"),
        ("v2/dragonquest", "test Kel --chance 50"),
        ("v2/d20", "attack Kel Goblin"),
    ] {
        let (table, frozen) = (Table::empty(), |end: &str| {
            std::fs::read(project_file(&format!("tests/frozen/{game}.{end}"))).unwrap()
        });
        table.write(LOG, frozen("rollbook"));
        let expected: Value = serde_json::from_slice(&frozen("json")).unwrap();
        for line in ["status", "attendance", "receipt"] {
            assert!(
                holds(&table.json(line), &expected[line]),
                "{game}: {line} is now {:#}",
                table.json(line)
            );
        }
        let audit = format!("audit --receipt {}", table.receipt());
        assert_eq!(table.json(&audit)["ok"], true);
        table.script(&format!("night start 2026-02-03 --salt again\n{blow}\nroll 3d6\nnight end"));
        assert_eq!(table.json(&audit)["ok"], true);
        table.ok("wiki --format html");
    }
}
