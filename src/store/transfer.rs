//! Copies of a log: exports, shared copies and backups.

use super::{Log, NewFile, Row, Tip};
use crate::error::{Error, Result, refuse};
use crate::text::Word;
use serde::Deserialize;
use serde_json::value::RawValue;
use std::io::{BufRead, Read};
use std::path::Path;

fn starts_with(path: &Path, start: &[u8]) -> bool {
    let mut bytes = vec![0; start.len()];
    std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut bytes)).is_ok()
        && bytes == start
}

pub fn is_sqlite(path: &Path) -> bool {
    path.is_file() && starts_with(path, b"SQLite format 3\0")
}

pub fn is_export(path: &Path) -> bool {
    path.is_file() && starts_with(path, b"{\"seq\":1,\"action\":1,")
}

#[derive(Deserialize)]
struct Line<'a> {
    seq: u64,
    action: u64,
    at: String,
    kind: Word,
    version: u32,
    #[serde(borrow)]
    body: &'a RawValue,
    #[serde(with = "hex")]
    hash: [u8; 32],
}

impl Row {
    /// One line of an export. A body that could not stand there byte for byte goes as a string.
    pub fn to_json(&self) -> String {
        use crate::engine::event::to_json;
        let Self { seq, action, version, body, .. } = self;
        let fits = body.starts_with('{') && body.ends_with('}') && !body.contains(['\n', '\r']);
        let quoted =
            (!fits || serde_json::from_str::<&RawValue>(body).is_err()).then(|| to_json(body));
        let (at, kind, hash) = (to_json(&self.at), to_json(&self.kind), hex::encode(self.hash));
        let body = quoted.as_ref().unwrap_or(body);
        format!(
            r#"{{"seq":{seq},"action":{action},"at":{at},"kind":{kind},"version":{version},"body":{body},"hash":"{hash}"}}"#
        )
    }

    pub fn from_json(text: &str) -> serde_json::Result<Self> {
        let Line { seq, action, at, kind, version, body, hash } = serde_json::from_str(text)?;
        let body = body.get();
        let body =
            if body.starts_with('"') { serde_json::from_str(body)? } else { body.to_owned() };
        Ok(Self { seq, action, at, kind, version, body, hash })
    }
}

impl Log {
    /// Fills an empty log from an export, refusing any line that breaks the chain.
    pub fn read_export(&self, export: impl BufRead, name: &str) -> Result<Tip> {
        const REMEDY: &str = "restore from an export that has not been edited, or from a backup";
        let mut tip = Tip::default();
        for (index, line) in export.lines().enumerate() {
            let line = line.map_err(|cause| {
                Error::new(format!("{name} is not an export or a backup: {cause}")).hint(REMEDY)
            })?;
            let text = line.trim_start_matches('\u{FEFF}').trim();
            let fault = |what: String| Error::new(what).hint(REMEDY).at_line(name, index + 1, text);
            if text.is_empty() {
                continue;
            }
            let row =
                Row::from_json(text).map_err(|_| fault("this is not an exported event".into()))?;
            if !row.follows(&tip) || !matches!(row.action.checked_sub(tip.action), Some(0 | 1)) {
                let what = "an event here was changed, removed or moved";
                return Err(fault(format!("the chain breaks at action #{}: {what}", row.action)));
            }
            self.append(&row)?;
            tip = row.tip();
        }
        if tip.seq == 0 {
            refuse!("{name} holds no events"; "{REMEDY}");
        }
        Ok(tip)
    }

    /// Copies the events alone into an empty log. A dropped table would stay in the free pages.
    pub fn copy_events(&self, to: &Log, tip: &Tip, mut tick: impl FnMut()) -> Result<()> {
        self.checked_rows(tip, |row| {
            tick();
            to.append(row)
        })
    }

    /// Visits every row through `tip`, and stops at any break in the chain.
    pub fn checked_rows(&self, tip: &Tip, mut visit: impl FnMut(&Row) -> Result<()>) -> Result<()> {
        let mut previous = Tip::default();
        for row in self.rows(0..=tip.seq) {
            let row = row?;
            if !row.follows(&previous) {
                return Err(self.broken_at(row.action));
            }
            visit(&row)?;
            previous = row.tip();
        }
        Ok(())
    }

    pub fn broken_at(&self, action: u64) -> Error {
        self.damaged(format_args!("its chain breaks at action #{action}")).hint(
            "`rollbook audit` says what changed, and `rollbook restore FILE` brings back a backup",
        )
    }

    /// Copies the whole file, private tables too, as it stood at one moment.
    pub fn back_up(&self, to: &NewFile) -> Result<()> {
        let Some(draft) = to.draft().to_str() else {
            refuse!("the folder's name is not valid Unicode"; "choose another folder");
        };
        self.sql(|db| db.execute("VACUUM INTO ?", [draft]).map(drop))
    }
}
