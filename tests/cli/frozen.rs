//! Logs from each released format version, which every later release must open, audit and extend.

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
fn version_1_opens_audits_and_extends() {
    for (game, blow) in
        [("serpentine", "attack Isaura Warden"), ("dragonquest", "attack Kel Troll")]
    {
        let (table, frozen) = (Table::empty(), |end: &str| {
            std::fs::read(project_file(&format!("tests/frozen/v1/{game}.{end}"))).unwrap()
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
