//! A second copy of a log that is held open, in case another program replaces the file.

use super::{Log, NewFile, Row, Tip, signed};
use crate::error::{Error, Result};
use rusqlite::Connection;
use std::path::Path;

/// It has no name on the disk, so no other program can read it and no kill leaves it behind.
pub struct Spare {
    copy: Log,
    pub tip: Tip,
}

impl Spare {
    pub fn of(log: &Log) -> Result<Self> {
        let start = || {
            let db = Connection::open("")?;
            db.execute_batch("CREATE TABLE events (seq INTEGER PRIMARY KEY, action, at, kind, version, body, hash)")?;
            Ok::<_, rusqlite::Error>(db)
        };
        let db = start().map_err(|cause| Error::new(format!("no spare copy: {cause}")))?;
        let copy = Log { path: "the temporary folder's spare copy".into(), ..Log::unnamed(db) };
        let mut spare = Self { copy, tip: Tip::default() };
        spare.catch_up(log).map(|()| spare)
    }

    /// Takes in what a log that holds all of this copy has gained.
    pub fn catch_up(&mut self, log: &Log) -> Result<()> {
        let tip = log.tip()?;
        if tip == self.tip {
            return Ok(());
        }
        self.copy.begin()?;
        let copied = self.copy_through(log, &tip).and_then(|()| self.copy.commit());
        copied.inspect_err(|_| self.copy.roll_back()).map(|()| self.tip = tip)
    }

    fn copy_through(&self, log: &Log, tip: &Tip) -> Result<()> {
        log.rows(self.tip.seq + 1..=tip.seq).try_for_each(|row| self.copy.append(&row?))?;
        let older = self.copy.other_tables()?;
        for table in log.other_tables()? {
            // The secrets grow with the log. The other tables are small, and their rows change.
            let new = match table.0.as_str() {
                "private_secrets" => format!("WHERE action > {}", signed(self.tip.action)),
                _ => String::new(),
            };
            if older.iter().any(|(name, _)| *name == table.0) {
                let clear = format!("DELETE FROM {} {new}", super::copies::quoted(&table.0));
                self.copy.sql(|db| db.execute(&clear, []))?;
            }
            log.copy_table(&self.copy, &table, &new)?;
        }
        Ok(())
    }

    pub fn has_seed(&self) -> Result<bool> {
        Ok(self.copy.seed()?.is_some())
    }

    /// The last row that another log shares with this copy.
    pub fn shared_with(&self, log: &Log) -> Result<Tip> {
        let (mut shared, mut first_other) = (Tip::default(), self.tip.seq + 1);
        while shared.seq + 1 < first_other {
            let middle = shared.seq.midpoint(first_other);
            match self.copy.row(middle)?.as_ref().map(Row::tip) {
                Some(tip) if log.holds(&tip)? => shared = tip,
                _ => first_other = middle,
            }
        }
        Ok(shared)
    }

    /// Whether anything after a row showed what the seed gives.
    pub fn used_the_seed_after(&self, seq: u64) -> Result<bool> {
        let query = "SELECT 1 FROM events WHERE seq > ? AND kind IN ('rolled', 'concealed', 'revealed', 'key_revealed')";
        self.copy.sql(|db| db.prepare(query)?.exists([signed(seq)]))
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        let file = NewFile::new(path)?;
        let log = file.start_log()?;
        log.begin()?;
        self.copy.rows(0..=self.tip.seq).try_for_each(|row| log.append(&row?))?;
        self.copy.copy_private(&log)?;
        log.commit()?;
        drop(log);
        file.keep()
    }
}
