//! Saved states. They are a cache: one that is stale, damaged or missing is passed over.

use super::{Log, Tip, signed};
use crate::error::Result;
use sha2::{Digest, Sha256};

const SCHEMA: &str = "CREATE TABLE IF NOT EXISTS snapshots (
  seq INTEGER PRIMARY KEY, hash BLOB NOT NULL, code TEXT NOT NULL, checksum BLOB NOT NULL, state TEXT NOT NULL
) STRICT";

/// The newest few are all kept, so that an undo or a look at the last night is quick.
const RECENT: u64 = 4;
/// What older ones may cost for each event between them. An event takes over 200 bytes.
const BYTES_AN_EVENT: u64 = 18;

pub struct Snapshot {
    pub tip: Tip,
    pub state: String,
}

/// Ties a state to the row that it follows, so that it cannot be taken for another's.
fn checksum(tip: &Tip, state: &str) -> [u8; 32] {
    Sha256::new().chain_update(tip.hash).chain_update(state).finalize().into()
}

impl Log {
    pub fn store_snapshot(&self, snapshot: &Snapshot, code: &str) -> Result<()> {
        let Snapshot { tip, state } = snapshot;
        let stored = self.db.execute_batch(SCHEMA).and_then(|()| {
            let insert = "INSERT OR REPLACE INTO snapshots VALUES (?, ?, ?, ?, ?)";
            let row = (signed(tip.seq), tip.hash, code, checksum(tip, state), state);
            self.db.prepare_cached(insert)?.execute(row)?;
            self.thin_snapshots()
        });
        // A cache that cannot be written matters only if it took the transaction with it.
        if self.is_writing() { Ok(()) } else { self.sql(|_| stored.map(drop)) }
    }

    /// Removes the one that has just ceased to be recent, if it is too close to the one before.
    fn thin_snapshots(&self) -> rusqlite::Result<usize> {
        let thin = "DELETE FROM snapshots AS old
            WHERE seq = (SELECT seq FROM snapshots ORDER BY seq DESC LIMIT 1 OFFSET ?)
            AND octet_length(state) > ? * (seq - coalesce((SELECT max(seq) FROM snapshots WHERE seq < old.seq), 0))";
        self.db.prepare_cached(thin)?.execute([RECENT, BYTES_AN_EVENT].map(signed))
    }

    pub fn drop_snapshots(&self) -> Result<()> {
        self.sql(|db| db.execute_batch("DROP TABLE IF EXISTS snapshots"))
    }

    /// The newest sound snapshot that `code` saved at or before a row.
    pub fn snapshot(&self, mut through: u64, code: &str) -> Result<Option<Snapshot>> {
        loop {
            let query =
                "SELECT seq, checksum, state FROM snapshots NOT INDEXED WHERE seq <= ? AND code = ?
                         ORDER BY seq DESC LIMIT 1";
            let found = self.sql_if("snapshots", |db| {
                db.prepare_cached(query)?.query_row((signed(through), code), |row| {
                    Ok((
                        row.get::<_, i64>(0)?,
                        row.get::<_, [u8; 32]>(1).ok(),
                        row.get::<_, String>(2).ok(),
                    ))
                })
            });
            let Ok(Some((seq @ 1.., stored, state))) = found else { return Ok(None) };
            if let Some((row, state)) = self.row(seq as u64)?.zip(state)
                && stored == Some(checksum(&row.tip(), &state))
            {
                return Ok(Some(Snapshot { tip: row.tip(), state }));
            }
            through = (seq as u64).min(through).saturating_sub(1);
        }
    }
}
