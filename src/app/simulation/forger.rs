//! Forgeries at random, in the rows and in all that stands beside them. The audit must see each.

use crate::audit::{AuditOptions, Report, audit, audit_since};
use crate::engine::event::DECLARED;
use crate::history::past::save_snapshot;
use crate::history::{Past, seeds::Seeds};
use crate::store::{Log, NewFile, Row, Tip};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use serde_json::Value;
use std::path::Path;

const WAYS: u64 = 9;

fn numbers<'a>(value: &'a mut Value, found: &mut Vec<&'a mut Value>) {
    match value {
        Value::Number(_) => found.push(value),
        Value::Array(items) => items.iter_mut().for_each(|item| numbers(item, found)),
        Value::Object(fields) => fields.values_mut().for_each(|item| numbers(item, found)),
        _ => {}
    }
}

fn edit(row: &mut Row, change: impl FnOnce(&mut Value)) {
    let mut body = serde_json::from_str(&row.body).unwrap();
    change(&mut body);
    row.body = body.to_string();
}

struct Forger(ChaCha8Rng);

impl Forger {
    fn below(&mut self, bound: usize) -> usize {
        self.0.next_u32() as usize % bound
    }

    fn pick(&mut self, rows: &[Row], fits: impl Fn(usize) -> bool) -> Option<usize> {
        let places: Vec<usize> = (1..rows.len()).filter(|&at| fits(at)).collect();
        (!places.is_empty()).then(|| places[self.below(places.len())])
    }

    /// Only a receipt vouches for what was declared, who sent it and what was imported, so those are left alone.
    fn forge_rows(&mut self, way: u64, rows: &mut Vec<Row>) -> Option<(String, u64)> {
        let is_outcome = |row: &Row| {
            ![DECLARED, "sent"].contains(&row.kind.as_str()) && !row.body.contains(r#""origin":"#)
        };
        let at = match way {
            0 | 1 => self
                .pick(rows, |at| is_outcome(&rows[at]) && rows[at].body.contains(r#""figure":"#)),
            2 | 3 => self.pick(rows, |at| is_outcome(&rows[at])),
            4 => self.pick(rows, |at| {
                is_outcome(&rows[at])
                    && is_outcome(&rows[at - 1])
                    && rows[at].body != rows[at - 1].body
                    // Two overrides differ only in their sentences.
                    && (rows[at].kind != "overridden" || rows[at - 1].kind != "overridden")
            }),
            _ => self.pick(rows, |at| {
                rows[at].kind == DECLARED && rows[at].body.contains(r#""redoes":"#)
            }),
        }?;
        let what = (format!("way {way}, at {}", rows[at].to_json()), rows[at - 1].action);
        match way {
            0 | 1 => edit(&mut rows[at], |body| {
                let mut found = Vec::new();
                numbers(body, &mut found);
                let at = self.below(found.len());
                *found[at] = (found[at].as_i64().unwrap_or(0) + 1).into();
            }),
            2 => drop(rows.remove(at)),
            3 => rows.insert(at, rows[at].clone()),
            4 => rows.swap(at - 1, at),
            _ => rows.truncate(at),
        }
        Some(what)
    }

    fn forge_file(&mut self, way: u64, log: &Log, rows: &[Row]) -> String {
        let row = &rows[self.below(rows.len())];
        match way {
            6 => log.tamper(&format!(
                "DROP INDEX events_by_rare_kind; CREATE INDEX events_by_kind ON events (kind) WHERE seq <> {};
                 PRAGMA writable_schema = ON;
                 UPDATE sqlite_schema SET sql = 'CREATE INDEX events_by_kind ON events (kind)' WHERE name = 'events_by_kind'",
                row.seq
            )),
            7 => log.tamper("CREATE TRIGGER kind AFTER INSERT ON events BEGIN SELECT 1; END"),
            _ => {
                let then = Past::latest(log).unwrap().after(row.action).unwrap();
                let mut state = then.state().unwrap();
                state.tokens += 1;
                log.begin().unwrap();
                save_snapshot(log, then.tip, &state).and_then(|()| log.commit()).unwrap();
            }
        }
        format!("way {way}, at event {}", row.seq)
    }
}

/// A log of these rows, with every hash made good.
fn rechained(rows: &[Row], path: &Path) -> Log {
    let (file, mut tip) = (NewFile::replacing(path).unwrap(), Tip::default());
    let log = file.start_log().unwrap();
    log.begin().unwrap();
    for row in rows {
        let mut row = Row { seq: tip.seq + 1, ..row.clone() };
        row.hash = row.hash_after(&tip.hash);
        log.append(&row).unwrap();
        tip = row.tip();
    }
    log.commit().unwrap();
    drop(log);
    file.replace().unwrap();
    Log::open(path).unwrap()
}

fn audited(log: &Log, seeds: &Seeds) -> Report {
    let scope = AuditOptions { seeds: seeds.clone(), file: true, ..AuditOptions::default() };
    audit(&Past::latest(&log.reopen().unwrap()).unwrap(), &scope, |_| {}).unwrap()
}

pub fn forge_at_random(honest: &Log, seed: u64, folder: &Path, name: &str) {
    let rows: Vec<Row> = honest.rows(1..=u64::MAX).map(Result::unwrap).collect();
    let (seeds, path) = (Seeds::read(honest).unwrap(), folder.join("forged.rollbook"));
    let mut forger = Forger(ChaCha8Rng::seed_from_u64(seed));
    assert!(audited(&rechained(&rows, &path), &seeds).is_ok(), "{name}: a true copy");
    for way in (0..WAYS).filter(|way| (way + seed).is_multiple_of(2)) {
        let mut rows = rows.clone();
        let forged = (way < 6).then(|| forger.forge_rows(way, &mut rows));
        let log = rechained(&rows, &path);
        if let Some(Some((what, action))) = &forged {
            let recent = audit_since(&Past::latest(&log).unwrap(), *action, &seeds);
            assert!(!recent.is_ok_and(|it| it.is_ok()), "{name}: a night's audit missed {what}");
        }
        let forged = forged.map(|forged| Some(forged?.0));
        if let Some(what) = forged.unwrap_or_else(|| Some(forger.forge_file(way, &log, &rows))) {
            assert!(!audited(&log, &seeds).is_ok(), "{name}: the audit missed {what}");
        }
    }
}
