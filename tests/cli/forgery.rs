//! Rewriting a log as its owner could, with none of the program's code.

use crate::support::{LOG, Table};
use rusqlite::Connection;
use serde_json::Value;
use sha2::{Digest, Sha256};

#[derive(Debug, Clone)]
pub struct Row {
    pub action: i64,
    pub at: String,
    pub kind: String,
    pub version: i64,
    pub body: Value,
}

/// The log's database, with its triggers gone.
pub fn unguarded(table: &Table) -> Connection {
    let db = Connection::open(table.path(LOG)).unwrap();
    let names = db
        .prepare("SELECT name FROM sqlite_schema WHERE type = 'trigger'")
        .unwrap()
        .query_map([], |row| row.get(0))
        .unwrap()
        .collect::<Result<Vec<String>, _>>();
    names
        .unwrap()
        .iter()
        .for_each(|name| db.execute_batch(&format!("DROP TRIGGER {name}")).unwrap());
    db
}

pub fn hash(
    previous: &[u8],
    seq: i64,
    action: i64,
    at: &str,
    kind: &str,
    version: i64,
    body: &str,
) -> Vec<u8> {
    Sha256::new()
        .chain_update(previous)
        .chain_update(format!("{seq}\n{action}\n{at}\n{kind}\n{version}\n{body}"))
        .finalize()
        .to_vec()
}

/// A copy of the log, changed, renumbered and with every hash made good. Each body's keys come
/// out in another order than the program's, so a check that compares bytes would fail on all of them.
pub fn forged(table: &Table, change: impl FnOnce(&mut Vec<Row>)) -> Table {
    let read = |row: Value| Row {
        action: row["action"].as_i64().unwrap(),
        at: row["at"].as_str().unwrap().into(),
        kind: row["kind"].as_str().unwrap().into(),
        version: row["version"].as_i64().unwrap(),
        body: row["body"].clone(),
    };
    let (copy, mut rows) = (table.copy(), table.rows().into_iter().map(read).collect());
    change(&mut rows);
    let (db, mut previous) = (unguarded(&copy), vec![0; 32]);
    db.execute_batch("BEGIN; DELETE FROM events").unwrap();
    for (seq, Row { action, at, kind, version, mut body }) in (1..).zip(rows) {
        body.sort_all_objects();
        let body = body.to_string();
        previous = hash(&previous, seq, action, &at, &kind, version, &body);
        db.execute(
            "INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?)",
            (seq, action, at, kind, version, body, &previous),
        )
        .unwrap();
    }
    db.execute_batch("COMMIT").unwrap();
    copy
}

/// The place of an action's first event of a kind.
pub fn find(rows: &[Row], action: u64, kind: &str) -> usize {
    rows.iter()
        .position(|row| row.action == action as i64 && row.kind == kind)
        .unwrap_or_else(|| panic!("#{action} has no {kind}"))
}

/// The players' copy of a log, at a table of its own.
pub fn shared(table: &Table) -> Table {
    let theirs = Table::empty();
    table.args(&["share", theirs.path(LOG).to_str().unwrap()]);
    theirs
}
