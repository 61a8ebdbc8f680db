//! Reading rows. Each query is short, as a long read would hold up a writer.

use super::{Log, Row, Tip, signed};
use crate::error::Result;
use rusqlite::types::ValueRef;
use rusqlite::{Params, ToSql};
use std::borrow::Cow;
use std::ops::RangeInclusive;

const COLUMNS: &str = "SELECT seq, action, at, kind, version, body, hash FROM events";
const BATCH: usize = 256;
const BATCH_BYTES: usize = 4 << 20;
const FIRST_VOIDED: &str = "actions[0]";
/// The kinds that the pages read from end to end of a campaign. In the table their rows lie a page
/// apart, so an index holds each whole. SQLite tests every row that it writes or checks against
/// these, and a few ranges cost half as much as a list. Other ranges need another name for the index.
const OUTLINE: [RangeInclusive<&str>; 6] = [
    "attendance_marked"..="attendance_marked",
    "fight_ended"..="foe_added",
    "given"..="given",
    "night_answered"..="noted",
    "scene_started"..="scene_started",
    "undone"..="undone",
];

/// The kinds that make up four rows in five, the commonest first. They lie so close together that the table
/// serves as well as an index, and leaving them out of that saves the audit a tenth of its work.
const COMMON: [&str; 9] = [
    "rolled",
    "declared",
    "resolved",
    "turn_taken",
    "damaged",
    "spent",
    "pool_rated",
    "pool_changed",
    "marker_set",
];

/// Something that events can be looked up by, wherever they are in the log.
#[derive(Clone, Copy)]
pub enum Key<'a> {
    Night(&'a str),
    Fight(u32),
}

/// For each key: the index, the kinds that have it, and its field in their bodies.
const KEYED: [(&str, &str, &str); 2] = [
    ("events_by_night", "(kind GLOB 'night_*' OR kind = 'attendance_marked')", "date"),
    ("events_by_fight", "(kind = 'fight_started' OR kind = 'fight_ended')", "fight"),
];

/// Guarded, so that a damaged body is the audit's finding and not SQLite's error.
fn field(name: &str) -> String {
    format!("(CASE WHEN json_valid(body) THEN json_extract(body, '$.{name}') END)")
}

fn in_outline() -> String {
    let test = |kinds: RangeInclusive<&str>| match kinds.into_inner() {
        (first, last) if first == last => format!("kind = '{first}'"),
        (first, last) => format!("kind BETWEEN '{first}' AND '{last}'"),
    };
    format!("({})", OUTLINE.map(test).join(" OR "))
}

/// The `seq` at which an action ends: the one before the next declaration. The `+` keeps SQLite from
/// the index of kinds. A log from an earlier release has an index of every row's action, which serves too.
fn end_of(action: &str) -> String {
    let next = format!("WHERE +kind = 'declared' AND action > {action} ORDER BY action LIMIT 1");
    format!("coalesce((SELECT seq - 1 FROM events {next}), {})", i64::MAX)
}

/// SQLite is slower to test `NOT IN` than each in turn.
fn is_rare() -> String {
    COMMON.map(|kind| format!("kind <> '{kind}'")).join(" AND ")
}

/// Tests for the kind that is given as a parameter. A partial index is used only by a query that
/// repeats its condition. A log from an earlier release has an index of every row's kind, which serves too.
fn is_of(kind: &str) -> String {
    match OUTLINE.iter().any(|kinds| kinds.contains(&kind)) {
        true => in_outline() + " AND kind = ?",
        false if COMMON.contains(&kind) => "kind = ?".into(),
        false => is_rare() + " AND kind = ?",
    }
}

fn of_a_kind(kind: &str) -> String {
    format!("WHERE {} AND seq BETWEEN ? AND ? ORDER BY seq LIMIT ?", is_of(kind))
}

fn last_of_a_kind(kind: &str) -> String {
    format!("WHERE {} AND seq <= ? ORDER BY seq DESC LIMIT 1", is_of(kind))
}

pub(super) fn keyed_indexes() -> String {
    let create = |(index, kinds, name): &(&str, &str, &str)| {
        format!("CREATE INDEX {index} ON events ({}) WHERE {kinds};", field(name))
    };
    let (name, copy) = (field("copy_of"), field("copy"));
    let foes =
        format!("CREATE INDEX events_by_foe ON events ({name}, {copy}) WHERE kind = 'foe_added';");
    let undos = format!(
        "CREATE INDEX events_by_undo ON events ({}) WHERE kind = 'undone';",
        field(FIRST_VOIDED)
    );
    let reveals = format!(
        "CREATE INDEX events_by_secret ON events ({}) WHERE kind = 'revealed';",
        field("action")
    );
    let kinds = format!("CREATE INDEX events_by_rare_kind ON events (kind) WHERE {};", is_rare());
    KEYED.iter().map(create).chain([kinds, foes, undos, reveals, later_indexes()]).collect()
}

/// Those that a log from an earlier release may lack. It may have an outline of fewer kinds instead.
fn later_indexes() -> String {
    let (nonce, outline) = (field("nonce"), in_outline());
    format!(
        "CREATE INDEX IF NOT EXISTS events_by_nonce ON events ({nonce}) WHERE kind = 'sent';
         CREATE INDEX IF NOT EXISTS events_outlined ON events (kind, seq, action, at, version, body, hash) WHERE {outline};
         DROP INDEX IF EXISTS events_in_outline;"
    )
}

/// Takes whatever is stored, so that a tampered row fails its hash and not the query.
fn row(stored: &rusqlite::Row<'_>) -> rusqlite::Result<Row> {
    let number =
        |column| Ok::<_, rusqlite::Error>(stored.get_ref(column)?.as_i64().unwrap_or(0).max(0));
    let text = |column| {
        Ok::<_, rusqlite::Error>(match stored.get_ref(column)? {
            ValueRef::Text(bytes) | ValueRef::Blob(bytes) => match std::str::from_utf8(bytes) {
                Ok(text) => Cow::Borrowed(text),
                Err(_) => String::from_utf8_lossy(bytes),
            },
            _ => Cow::Borrowed(""),
        })
    };
    let hash = stored.get_ref(6)?.as_blob().ok().and_then(|bytes| bytes.try_into().ok());
    Ok(Row {
        seq: number(0)? as u64,
        action: number(1)? as u64,
        at: text(2)?.into_owned(),
        kind: text(3)?.into(),
        version: u32::try_from(number(4)?).unwrap_or(u32::MAX),
        body: text(5)?.into_owned(),
        hash: hash.unwrap_or_default(),
    })
}

impl Log {
    pub(super) fn select(&self, rest: &str, params: impl Params) -> Result<Vec<Row>> {
        self.sql(|db| {
            db.prepare_cached(&format!("{COLUMNS} {rest}"))?.query_map(params, row)?.collect()
        })
    }

    /// As `select`, but it stops early among large rows. Also gives whether it did.
    fn select_batch(
        &self,
        rest: &str,
        params: impl Params,
        most: usize,
    ) -> Result<(Vec<Row>, bool)> {
        self.sql(|db| {
            let (mut rows, mut bytes) = (Vec::with_capacity(most), 0);
            for row in db.prepare_cached(&format!("{COLUMNS} {rest}"))?.query_map(params, row)? {
                let row = row?;
                bytes += row.body.len() + row.at.len() + row.kind.len();
                rows.push(row);
                if bytes > BATCH_BYTES {
                    break;
                }
            }
            Ok((rows, bytes > BATCH_BYTES))
        })
    }

    fn select_one(&self, rest: &str, params: impl Params) -> Result<Option<Row>> {
        Ok(self.select(rest, params)?.pop())
    }

    pub fn tip(&self) -> Result<Tip> {
        Ok(self
            .select_one("ORDER BY seq DESC LIMIT 1", [])?
            .map(|row| row.tip())
            .unwrap_or_default())
    }

    /// Where the log stood when this action was done.
    pub fn tip_after(&self, action: u64) -> Result<Tip> {
        let last = format!("WHERE seq <= {} ORDER BY seq DESC LIMIT 1", end_of("?"));
        Ok(self.select_one(&last, [signed(action)])?.map(|row| row.tip()).unwrap_or_default())
    }

    pub fn row(&self, seq: u64) -> Result<Option<Row>> {
        self.select_one("WHERE seq = ?", [signed(seq)])
    }

    pub fn action_rows(&self, action: u64) -> Result<Vec<Row>> {
        let (before, last) = (end_of("?1 - 1"), end_of("?1"));
        let query = format!("WHERE seq > {before} AND seq <= {last} AND +action = ?1 ORDER BY seq");
        self.select(&query, [signed(action)])
    }

    pub fn rows(&self, seqs: RangeInclusive<u64>) -> Rows<'_> {
        Rows { log: self, kind: None, seqs, batch: Vec::new().into_iter(), size: 8 }
    }

    pub fn rows_of_kind<'a>(&'a self, kind: &'a str, seqs: RangeInclusive<u64>) -> Rows<'a> {
        Rows { kind: Some(kind), ..self.rows(seqs) }
    }

    pub fn rows_of_kinds(&self, kinds: &[&str], through: u64) -> Result<Vec<Row>> {
        let rows = kinds.iter().flat_map(|kind| self.rows_of_kind(kind, 0..=through));
        let mut rows = rows.collect::<Result<Vec<_>>>()?;
        rows.sort_by_key(|row| row.seq);
        Ok(rows)
    }

    /// The rows that add a foe, without the numbered copies up to the row `after`.
    pub fn foes_added(&self, after: u64, through: u64) -> Result<Vec<Row>> {
        // Quicker than reading the JSON, and as exact: a quotation mark within a name is escaped.
        let (outline, is_a_copy) = (in_outline(), r#"instr(body, '"copy":')"#);
        let query = format!(
            "WHERE {outline} AND kind = 'foe_added' AND seq <= ? AND (+seq > ? OR NOT {is_a_copy}) ORDER BY seq"
        );
        self.select(&query, [through, after].map(signed))
    }

    pub fn last_of_kind(&self, kind: &str, through: u64) -> Result<Option<Row>> {
        self.select_one(&last_of_a_kind(kind), (kind, signed(through)))
    }

    pub fn keyed(&self, key: Key<'_>, through: u64) -> Result<Vec<Row>> {
        let (which, value): (usize, &dyn ToSql) = match &key {
            Key::Night(date) => (0, date),
            Key::Fight(number) => (1, number),
        };
        let (_, kinds, name) = KEYED[which];
        let query = format!("WHERE {kinds} AND {} = ? AND seq <= ? ORDER BY seq", field(name));
        self.select(&query, (value, signed(through)))
    }

    pub fn update_indexes(&self) -> Result<()> {
        self.sql(|db| db.execute_batch(&later_indexes()))
    }

    /// The first event of a kind with this value in a field. A file that lacks the index is read the slow way.
    fn first_with(
        &self,
        index: &str,
        (kind, name): (&str, &str),
        value: &dyn ToSql,
    ) -> Result<Option<Row>> {
        let query = format!("WHERE kind = '{kind}' AND {} = ? ORDER BY seq LIMIT 1", field(name));
        // Left to itself, SQLite would read every event of the kind through the index of kinds.
        let indexed = self.select_one(&format!("INDEXED BY {index} {query}"), [value]);
        indexed.or_else(|_| self.select_one(&query, [value]))
    }

    pub fn action_sent_with(&self, nonce: &str) -> Result<Option<u64>> {
        Ok(self.first_with("events_by_nonce", ("sent", "nonce"), &nonce)?.map(|row| row.action))
    }

    pub fn reveal_of(&self, action: u64) -> Result<Option<Row>> {
        self.first_with("events_by_secret", ("revealed", "action"), &signed(action))
    }

    /// The undos among these rows that reach back to an action, or before it.
    pub fn undos_reaching(&self, action: u64, seqs: RangeInclusive<u64>) -> Result<Vec<Row>> {
        // The index spares reading every later undo. A file that lacks it is read the slow way.
        let first = field(FIRST_VOIDED);
        let query = format!(
            "INDEXED BY events_by_undo WHERE kind = 'undone' AND {first} <= ? AND +seq BETWEEN ? AND ? ORDER BY +seq"
        );
        let by_kind = |_| self.rows_of_kind("undone", seqs.clone()).collect();
        self.select(&query, [action, *seqs.start(), *seqs.end()].map(signed)).or_else(by_kind)
    }

    /// The highest number that a copy of this foe has ever had, undone or not.
    pub fn last_copy(&self, folded_name: &str) -> Result<u32> {
        let (name, copy) = (field("copy_of"), field("copy"));
        let query = format!(
            "SELECT coalesce(max({copy}), 0) FROM events WHERE kind = 'foe_added' AND {name} = ?"
        );
        self.sql(|db| db.prepare_cached(&query)?.query_row([folded_name], |row| row.get(0)))
    }
}

/// Rows in order, fetched in batches that grow, with no lock held between them.
pub struct Rows<'a> {
    log: &'a Log,
    kind: Option<&'a str>,
    seqs: RangeInclusive<u64>,
    batch: std::vec::IntoIter<Row>,
    size: usize,
}

impl Rows<'_> {
    fn fetch(&mut self) -> Result<()> {
        let (first, last, size) =
            (signed(*self.seqs.start()), signed(*self.seqs.end()), self.size as i64);
        let end = *self.seqs.end();
        self.seqs = RangeInclusive::new(1, 0);
        let (rows, stopped_early) = match self.kind {
            None => self.log.select_batch(
                "NOT INDEXED WHERE seq BETWEEN ? AND ? ORDER BY seq LIMIT ?",
                [first, last, size],
                self.size,
            ),
            Some(kind) => {
                self.log.select_batch(&of_a_kind(kind), (kind, first, last, size), self.size)
            }
        }?;
        if let Some(last) = rows.last().filter(|_| stopped_early || rows.len() == self.size) {
            self.seqs = last.seq + 1..=end;
        }
        self.size = (self.size * 4).min(BATCH);
        self.batch = rows.into_iter();
        Ok(())
    }
}

impl Iterator for Rows<'_> {
    type Item = Result<Row>;

    fn next(&mut self) -> Option<Result<Row>> {
        if self.batch.len() == 0
            && !self.seqs.is_empty()
            && let Err(error) = self.fetch()
        {
            return Some(Err(error));
        }
        self.batch.next().map(Ok)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_keyed_look_up_uses_its_index() {
        let folder = tempfile::tempdir().unwrap();
        let file = crate::store::NewFile::new(&folder.path().join("a.rollbook")).unwrap();
        let log = file.start_log().unwrap();
        for (index, kinds, name) in KEYED {
            let query = format!(
                "EXPLAIN QUERY PLAN {COLUMNS} WHERE {kinds} AND {} = 1 AND seq <= 9 ORDER BY seq DESC",
                field(name)
            );
            let plan: String = log.db.query_row(&query, [], |row| row.get(3)).unwrap();
            assert!(plan.contains(index), "{plan}");
        }
    }

    #[test]
    fn only_a_common_kind_is_looked_for_in_the_table_in_this_release_and_the_last() {
        let folder = tempfile::tempdir().unwrap();
        let file = crate::store::NewFile::new(&folder.path().join("a.rollbook")).unwrap();
        let log = file.start_log().unwrap();
        let is_indexed = |query: String| {
            let mut plan =
                log.db.prepare(&format!("EXPLAIN QUERY PLAN {COLUMNS} {query}")).unwrap();
            let plan: String = plan.raw_query().next().unwrap().unwrap().get(3).unwrap();
            plan.contains("(kind=? AND ")
        };
        let is_found = |kind| [of_a_kind(kind), last_of_a_kind(kind)].map(is_indexed);
        for &kind in crate::engine::event::KINDS {
            assert_eq!(is_found(kind), [!COMMON.contains(&kind); 2], "{kind}");
        }
        log.tamper(
            "DROP INDEX events_by_rare_kind; DROP INDEX events_outlined;
             CREATE INDEX events_by_kind ON events (kind)",
        );
        assert_eq!(["rolled", "undone", "ruled"].map(is_found), [[true; 2]; 3]);
    }

    #[test]
    fn an_action_is_found_through_an_index_in_this_release_and_the_last() {
        let log = Log::in_memory();
        let mut tip = Tip::default();
        let rows = [(1, "declared"), (1, "noted"), (2, "declared"), (3, "declared"), (3, "noted")]
            .map(|(action, kind)| tip.extend(action, "", kind, "{}".into()));
        rows.iter().for_each(|row| log.append(row).unwrap());
        for index in ["events_by_declaration", "events_by_action"] {
            let query = format!("EXPLAIN QUERY PLAN SELECT {}", end_of("1"));
            let mut plan = log.db.prepare(&query).unwrap();
            let plan = plan.query_map([], |row| row.get::<_, String>(3)).unwrap();
            let plan: String = plan.map(Result::unwrap).collect();
            assert!(
                plan.contains(&format!("{index} (action>?)")) && !plan.contains("TEMP"),
                "{plan}"
            );
            assert_eq!([0, 1, 2, 3, 4].map(|n| log.tip_after(n).unwrap().seq), [0, 2, 3, 5, 5]);
            let found = [0, 1, 2, 3, 4].map(|n| log.action_rows(n).unwrap());
            assert_eq!(found, [&[], &rows[..2], &rows[2..3], &rows[3..], &[]]);
            log.tamper(&format!(
                "DROP INDEX {index}; CREATE INDEX events_by_action ON events (action)"
            ));
        }
    }

    #[test]
    fn only_early_copies_are_left_out_of_the_foes() {
        let (log, mut tip) = (Log::in_memory(), Tip::default());
        let copy = serde_json::json!({ "name": "Imp 1", "copy_of": "imp", "copy": 1 });
        let odd = serde_json::json!({ "name": "The \"copy\": himself" });
        for body in [&copy, &odd, &copy, &odd] {
            log.append(&tip.extend(1, "", "foe_added", body.to_string())).unwrap();
        }
        let found = |after| log.foes_added(after, 3).unwrap().into_iter().map(|row| row.seq);
        assert!(found(0).eq([1, 2, 3]) && found(2).eq([2, 3]) && found(3).eq([2]));
    }

    #[test]
    fn the_outline_is_the_same_from_its_index_alone_and_without_it() {
        let folder = tempfile::tempdir().unwrap();
        let file = crate::store::NewFile::new(&folder.path().join("a.rollbook")).unwrap();
        let (log, mut tip) = (file.start_log().unwrap(), Tip::default());
        let kinds = ["night_started", "noted", "undone", "night_ended"].repeat(BATCH + 1);
        let mut rows: Vec<Row> =
            kinds.iter().map(|kind| tip.extend(1, "", kind, "{}".into())).collect();
        log.begin().unwrap();
        rows.iter().for_each(|row| log.append(row).unwrap());
        rows.retain(|row| row.kind != "noted" && row.seq < tip.seq);
        let query = format!("EXPLAIN QUERY PLAN {COLUMNS} {}", of_a_kind("undone"));
        let plan: String = log.db.query_row(&query, ("undone", 0, 9, 9), |row| row.get(3)).unwrap();
        assert!(plan.contains("COVERING") && plan.contains("kind=? AND seq>?"), "{plan}");
        let outline =
            || log.rows_of_kinds(&["undone", "night_ended", "night_started"], tip.seq - 1);
        assert_eq!(outline().unwrap(), rows);
        log.tamper("DROP INDEX events_outlined");
        assert_eq!(outline().unwrap(), rows);
    }
}
