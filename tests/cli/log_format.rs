use crate::forgery::{forged, hash};
use crate::support::{LOG, NOW, Table, has};
use rusqlite::Connection;
use serde_json::json;

pub const NIGHT: &str = "player add Ana Ben\ncharacter add Kel --player Ana hp=10 luck=3\nnight start --away Ben --salt wet\n\
    roll 4d6kh3 --by Kel\nspend Kel luck 1\nnote \"Zoë's \\\"note\\\"\"\ntoken award 2 --why riddle\nnight end --summary Done";

#[test]
fn the_table_and_its_chain_are_as_published() {
    let table = Table::new("generic", NIGHT);
    let db = Connection::open(table.path(LOG)).unwrap();
    let one = |query: &str| db.query_row(query, [], |row| row.get::<_, String>(0)).unwrap();
    assert_eq!(
        one("SELECT group_concat(name || ' ' || type, ', ') FROM pragma_table_info('events')"),
        "seq INTEGER, action INTEGER, at TEXT, kind TEXT, version INTEGER, body TEXT, hash BLOB"
    );
    assert_eq!(
        one(
            "SELECT strict || ' ' || journal_mode || ' ' || user_version FROM pragma_table_list('events'), pragma_journal_mode, pragma_user_version"
        ),
        "1 delete 1"
    );
    let mut select = db.prepare("SELECT * FROM events ORDER BY seq").unwrap();
    let rows = select
        .query_map([], |row| <(i64, i64, String, String, i64, String, Vec<u8>)>::try_from(row))
        .unwrap();
    let (mut previous, mut count, mut actions) = (vec![0; 32], 0, 0);
    for (seq, action, at, kind, version, body, stored) in rows.map(Result::unwrap) {
        (count, actions) = (count + 1, actions + i64::from(kind == "declared"));
        assert_eq!((seq, action, at.as_str()), (count, actions, NOW));
        previous = hash(&previous, seq, action, &at, &kind, version, &body);
        assert_eq!(stored, previous);
    }
    assert_eq!((actions, table.receipt()), (9, format!("{count}:{}", hex::encode(previous))));
}

#[test]
fn sqlite_itself_refuses_anything_but_the_next_row() {
    let table = Table::new("generic", NIGHT);
    let db = Connection::open(table.path(LOG)).unwrap();
    for statement in [
        "UPDATE events SET body = '{}' WHERE seq = 2",
        "DELETE FROM events WHERE seq = 2",
        "INSERT OR REPLACE INTO events SELECT * FROM events WHERE seq = 2",
        "INSERT INTO events SELECT 999, action, at, kind, version, body, hash FROM events WHERE seq = 2",
    ] {
        has(&db.execute(statement, []).unwrap_err().to_string(), "append-only");
    }
}

#[test]
fn the_same_seed_script_and_clock_give_the_same_export() {
    let (first, second) = (Table::new("generic", NIGHT), Table::new("generic", ""));
    NIGHT.lines().for_each(|line| drop(second.script(line)));
    assert_eq!(first.ok("export"), second.ok("export"));
    let other = Table::empty();
    other.script(&format!("init Test --gm Mira\n{NIGHT}"));
    assert_ne!(first.ok("export"), other.ok("export"));
}

#[test]
fn a_write_gives_its_action_and_events_as_json() {
    let written = Table::new("generic", "").json("roll 2d6 --dice 3,4");
    let events = written["events"].as_array().unwrap();
    assert_eq!(
        (&written["action"], &events[0]["seq"], &events[0]["kind"]),
        (&json!(2), &json!(4), &json!("declared"))
    );
    assert_eq!(
        (&events[1]["body"]["faces"], &events[2]["body"]["total"]),
        (&json!([3, 4]), &json!(7))
    );
}

#[test]
fn what_a_newer_version_wrote_is_kept_but_not_played() {
    let table = Table::new("generic", &format!("{NIGHT}\n{}", "roll d6\n".repeat(100)));
    let newer = [
        forged(&table, |rows| rows[20].kind = "dragon_tamed".into()),
        forged(&table, |rows| rows[20].version = 2),
        forged(&table, |rows| {
            rows.iter_mut().rfind(|row| row.kind == "declared").unwrap().body["revision"] =
                json!(99)
        }),
    ];
    for table in newer {
        ["status", "roll d6", "attendance", "wiki", "log"]
            .iter()
            .for_each(|line| table.refused(line, "upgrade Rollbook"));
        let audit = table.run("audit");
        assert_ne!(audit.code, 0);
        has(&audit.out, "each tied to the one before");
        has(&(audit.out + &audit.err), "upgrade");
        table.ok("export --out all.jsonl");
        table.ok("backup copy.db");
        table.ok("restore all.jsonl --log again.db");
        assert_eq!(table.ok("receipt --log again.db").trim(), table.receipt());
    }
    Connection::open(table.path(LOG)).unwrap().pragma_update(None, "user_version", 2).unwrap();
    table.refused("status", "from a newer Rollbook");
}
