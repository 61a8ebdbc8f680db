//! No way to know a die beforehand, to roll it twice, or to hide that from the audit.

use crate::forgery::{find, forged, shared, unguarded};
use crate::support::{LOG, Table, bodies, has, project_file};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

fn faces(table: &Table, line: &str) -> Vec<Value> {
    bodies(&table.json(line), "rolled")
        .iter()
        .flat_map(|rolled| rolled["faces"].as_array().unwrap().clone())
        .collect()
}

fn of_kind(table: &Table, kind: &str) -> Vec<Value> {
    table
        .rows()
        .into_iter()
        .filter(|row| row["kind"] == kind)
        .map(|row| row["body"].clone())
        .collect()
}

/// Every check that fails.
#[track_caller]
fn failed(table: &Table) -> Vec<String> {
    let ran = table.run("audit --json");
    let report: Value = serde_json::from_str(&ran.out).unwrap();
    let mut checks: Vec<String> = report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|found| found["check"].as_str().unwrap().into())
        .collect();
    checks.dedup();
    assert_eq!(ran.code, if checks.is_empty() { 0 } else { 3 });
    checks
}

const TWO_NIGHTS: &str =
    "night start 2015-01-13\nroll 9d100\nnight end\nnight start 2015-01-20\nroll 9d100\nnight end";

#[test]
fn no_roll_after_a_restore_uses_a_secret_that_the_lost_log_revealed() {
    let lost = Table::new("generic", "roll d20\nroll d20 --secret");
    let (restored, by_hand) = (Table::empty(), lost.copy());
    lost.args(&["backup", restored.path("old.backup").to_str().unwrap()]);
    lost.script(TWO_NIGHTS);
    restored.ok(&format!("restore old.backup --log {LOG}"));
    by_hand.ok("rekey");
    for table in [restored, by_hand] {
        table.script(&format!("{TWO_NIGHTS}\nreveal 3"));
        let (known, own) = (of_kind(&lost, "key_revealed"), of_kind(&table, "key_revealed"));
        // The first is the one that was open, which vouches for the roll before the backup.
        assert!(
            own[0] == known[0]
                && own.len() == 3
                && own[1..].iter().all(|secret| !known.contains(secret))
        );
        assert_eq!(shared(&table).json("audit")["rolls"]["verified"], 4);
        assert_eq!(table.json("audit")["notices"]["resealed"], json!([4]));
        table.refused("rekey --seed lantern", "has had that seed already");
    }
}

/// It forges the index of kinds that earlier releases made.
fn hide_from_index(table: &Table, kind: &str) {
    unguarded(table)
        .execute_batch(&format!(
            "DROP INDEX events_by_rare_kind; CREATE INDEX events_by_kind ON events (kind) WHERE kind <> '{kind}';
             PRAGMA writable_schema = ON;
             UPDATE sqlite_schema SET sql = 'CREATE INDEX events_by_kind ON events (kind)' WHERE name = 'events_by_kind'"
        ))
        .unwrap();
}

#[test]
fn a_forged_index_hides_nothing_and_is_a_finding() {
    let table =
        shared(&Table::new("generic", "night start\nroll d20\nundo\nroll d1000\nnight end"));
    let undone = table.copy();
    hide_from_index(&undone, "undone");
    assert_eq!(failed(&undone), ["file"]);
    has(&undone.run("audit").out, "Rolls that were undone #3");
    let face = forged(&table, |rows| {
        let at = find(rows, 5, "rolled");
        rows[at].body["faces"] = json!([1000]);
        rows[at + 1].body["working"] = "d1000 [1000]".into();
        rows[at + 1].body["total"] = 1000.into();
    });
    hide_from_index(&face, "key_revealed");
    assert_eq!(failed(&face), ["dice", "file"]);
}

#[test]
fn all_else_in_the_file_must_agree_with_the_rows() {
    let table = Table::new(
        "generic",
        &format!("night plan 2015-01-06\nnote hush --secret\n{}", "roll d6\n".repeat(80)),
    );
    let tampered = |statements: &str| {
        let copy = table.copy();
        unguarded(&copy).execute_batch(statements).unwrap();
        failed(&copy)
    };
    assert!(tampered("CREATE INDEX mine ON events (at)").is_empty());
    assert_eq!(
        tampered("CREATE TRIGGER mine AFTER INSERT ON events BEGIN SELECT 1; END"),
        ["file"]
    );
    assert_eq!(
        tampered(
            "DROP INDEX events_by_declaration; CREATE INDEX events_by_declaration ON events (at)"
        ),
        ["file"]
    );
    assert_eq!(
        tampered("UPDATE private_secrets SET payload = replace(payload, 'hush', 'loud')"),
        ["file"]
    );
    assert_eq!(
        tampered(
            "INSERT INTO events SELECT -1, action, at, kind, version, body, hash FROM events WHERE seq = 5"
        )[0],
        "chain"
    );
    let misspelt = forged(&table, |rows| {
        let at = find(rows, 2, "night_planned");
        rows[at].body["date"] = "2015-1-6".into();
    });
    assert_eq!(failed(&misspelt), ["file"]);

    let db = unguarded(&table);
    let (hash, state): (Vec<u8>, String) =
        db.query_row("SELECT hash, state FROM snapshots", [], |row| row.try_into()).unwrap();
    let state = state.replace("\"tokens\":0", "\"tokens\":7");
    db.execute(
        "UPDATE snapshots SET state = ?, checksum = ?",
        (&state, Sha256::digest([&hash, state.as_bytes()].concat()).to_vec()),
    )
    .unwrap();
    assert_eq!((table.tokens(), failed(&table)), (7, vec!["file".into()]));
}

#[test]
fn an_action_finds_the_dice_of_all_its_versions() {
    let table = Table::new("generic", "");
    let first = faces(&table, "roll 3d1000");
    let other = faces(&table, "amend roll d1001");
    assert_eq!(faces(&table, "amend roll d1000"), first[..1]);
    assert_eq!(faces(&table, "amend roll 3d1000+d1001"), [first, other].concat());
    assert!(failed(&table).is_empty());
    let rerolled =
        forged(&Table::new("generic", "roll d1\namend note hm\namend roll d1"), |rows| {
            let at = find(rows, 6, "rolled");
            rows[at].body = json!({ "sides": 1, "faces": [1], "stream": 1, "purpose": "roll" });
        });
    assert_eq!(failed(&rerolled), ["dice"]);
}

#[test]
fn a_refusal_that_a_die_shaped_spends_the_die() {
    let table = Table::new("generic", "");
    let refusals = (0..12).filter(|_| table.run("roll 6/(d2-1)").code == 1).count();
    let (rolls, report) = (of_kind(&table, "rolled"), table.json("audit"));
    assert!(rolls.iter().map(|rolled| rolled["stream"].as_u64().unwrap()).eq(0..12));
    assert_eq!(rolls.iter().filter(|rolled| rolled["faces"][0] == 1).count(), refusals);
    assert!(
        refusals > 0 && report["notices"]["refused_rolls"].as_array().unwrap().len() == refusals
    );
    table.refused("roll d6/0", "divides by zero");
    table.write("typo.txt", "roll d6\nspend Nobody hp 1");
    table.refused("run typo.txt", "line 2");
}

#[test]
fn so_does_one_in_a_script_or_behind_the_screen() {
    let table = Table::new("generic", "");
    let doomed =
        |flag: &str| format!("note first\n{}", format!("roll 6/(d2-1) {flag}\n").repeat(40));
    assert_eq!(table.run_with("run -", &doomed("")).code, 1);
    assert_eq!((of_kind(&table, "noted").len(), of_kind(&table, "refused").len()), (0, 1));
    assert_eq!(table.run_with("run -", &doomed("--secret")).code, 1);
    assert_eq!((of_kind(&table, "rekeyed").len(), failed(&table).len()), (1, 0));
}

#[test]
fn an_amend_cannot_lose_an_action() {
    for script in ["note one\nnote two\namend --at 2 note won", "note one\namend note won"] {
        let cut = forged(&Table::new("generic", script), |rows| {
            let last = rows.last().unwrap().action;
            rows.retain(|row| row.action != last);
        });
        has(&cut.run("audit").out, "aside to be logged again, and that is missing");
    }
    let idle = Table::new("generic", "character add Kel hp=1\nnote hm\ncondition Kel add wet");
    has(&idle.ok("amend --at 3 condition Kel add wet"), "Nothing changes.");
    assert!(failed(&idle).is_empty());
}

#[test]
fn revealed_secrets_and_rolls_with_no_salt_are_counted() {
    let table = Table::new(
        "generic",
        "roll d6 --secret\nroll d6 --secret --dice 6\nreveal 2\nreveal 3\nroll d6\nnight start --salt x\nroll d6",
    );
    let report = shared(&table).json("audit");
    assert_eq!((&report["rolls"]["verified"], &report["rolls"]["typed"]), (&json!(1), &json!(1)));
    for (list, actions) in
        [("revealed_rolls", json!([2, 3])), ("typed_dice", json!([3])), ("unsalted", json!([6]))]
    {
        assert_eq!(report["notices"][list], actions, "{list}");
    }
    assert_eq!(
        table.json("dice-stats")["dice"]
            .as_array()
            .unwrap()
            .iter()
            .map(|die| die["rolls"].as_u64().unwrap())
            .sum::<u64>(),
        4
    );
}

#[test]
fn an_old_revision_is_no_hiding_place() {
    let table = Table::empty();
    table.write(LOG, std::fs::read(project_file("tests/frozen/v1/dragonquest.rollbook")).unwrap());
    let report = table.json("audit");
    assert_eq!((&report["confirmed"], &report["unconfirmed"]), (&report["actions"], &json!([])));
    let blow = forged(&table, |rows| {
        let at = rows.iter().rposition(|row| row.kind == "damaged").unwrap();
        rows[at].body["lost"] = 99.into();
    });
    assert_eq!(failed(&blow)[0], "rules");
    let backwards = forged(&Table::new("generic", "note hm"), |rows| {
        let at = find(rows, 2, "declared");
        rows[at].body["revision"] = 1.into();
    });
    has(&backwards.run("audit").out, "after revision 3 was in use");
}
