//! Laying the file out, and opening it.

use super::{Log, Tip, draft, fault, read};
use crate::error::{Error, Result, refuse};
use rusqlite::config::DbConfig;
use rusqlite::limits::Limit;
use rusqlite::{Connection, OpenFlags};
use std::path::{Path, PathBuf};
use std::time::Duration;

pub const EXTENSION: &str = "rollbook";
/// "Roll" in ASCII.
const APPLICATION_ID: i32 = 0x526F_6C6C;
const FORMAT: i32 = 1;
/// How long a command waits for another to let go of the log, unless it is told otherwise.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// `INSERT OR REPLACE` slips past the first two triggers, hence the third.
const SCHEMA: &str = "
CREATE TABLE events (
  seq     INTEGER PRIMARY KEY,
  action  INTEGER NOT NULL,
  at      TEXT    NOT NULL,
  kind    TEXT    NOT NULL,
  version INTEGER NOT NULL,
  body    TEXT    NOT NULL,
  hash    BLOB    NOT NULL
) STRICT;
CREATE INDEX events_by_declaration ON events (action) WHERE +kind = 'declared';
CREATE TRIGGER events_are_never_changed BEFORE UPDATE ON events
BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
CREATE TRIGGER events_are_never_removed BEFORE DELETE ON events
BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
CREATE TRIGGER events_have_no_gap BEFORE INSERT ON events
WHEN NEW.seq IS NOT (SELECT coalesce(max(seq), 0) + 1 FROM events)
BEGIN SELECT RAISE(ABORT, 'the log is append-only: an event takes the next seq'); END;
";

/// What tells a file from another that takes its name. Windows lets none take an open file's.
pub(super) type Identity = Option<(u64, u64)>;

#[cfg(unix)]
fn identity(file: &Path) -> Identity {
    use std::os::unix::fs::MetadataExt;
    file.metadata().ok().map(|file| (file.dev(), file.ino()))
}

#[cfg(not(unix))]
fn identity(_: &Path) -> Identity {
    None
}

impl Log {
    /// The rollback journal keeps the log in one file that is safe to copy; WAL would not.
    pub(super) fn connect(file: &Path, shown_as: &Path, patience: Duration) -> Result<Self> {
        let log = Self::connect_only(file, shown_as, patience)?;
        log.sql(|db| db.execute_batch("PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON;"))?;
        Ok(log)
    }

    /// Reads nothing of the file yet.
    pub(super) fn connect_only(file: &Path, shown_as: &Path, patience: Duration) -> Result<Self> {
        // A bare name such as ":memory:" or "file:x" would mean something else to SQLite.
        let file = std::path::absolute(file).map_err(|e| Error::file("open", shown_as, &e))?;
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let identity = identity(&file);
        let db =
            Connection::open_with_flags(&file, flags).map_err(|e| fault::explain(shown_as, &e))?;
        let log = Self { db, path: shown_as.into(), file, identity, patience };
        log.sql(|db| {
            db.busy_timeout(patience)?;
            db.set_limit(Limit::SQLITE_LIMIT_LENGTH, crate::limits::EVENT_BYTES as i32)?;
            db.set_prepared_statement_cache_capacity(32);
            // Or a query is planned anew for each kind that it is given, because of the partial indexes.
            db.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
            // The triggers hold other programs back. Here they would double the cost of a row.
            db.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_TRIGGER, false)?;
            Ok(())
        })?;
        Ok(log)
    }

    pub(super) fn lay_out(&self) -> Result<()> {
        let header =
            format!("PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT};");
        let indexes = read::keyed_indexes();
        self.sql(|db| db.execute_batch(&format!("BEGIN; {header} {SCHEMA} {indexes} COMMIT;")))
    }

    /// Opens a log for a command, and tidies up after earlier ones.
    pub fn open(path: &Path) -> Result<Self> {
        Self::open_within(path, PATIENCE)
    }

    pub fn open_within(path: &Path, patience: Duration) -> Result<Self> {
        let log = Self::open_file(path, path, patience)?;
        draft::sweep_beside(path);
        log.keep_private();
        Ok(log)
    }

    fn open_file(file: &Path, path: &Path, patience: Duration) -> Result<Self> {
        if !file.exists() {
            refuse!(NotFound, "there is no log at {}", path.display(); "check the name"; fix(fault::start_a_log()));
        }
        if !file.is_file() {
            return Err(fault::not_a_log(path));
        }
        let log = Self::connect(file, path, patience)?;
        let pragma = |name: &str| {
            log.sql(|db| db.pragma_query_value(None, name, |row| row.get::<_, i32>(0)))
        };
        // The read lock keeps a writer from changing the length while it is measured.
        log.sql(|db| db.execute_batch("BEGIN"))?;
        let (id, format, page) =
            (pragma("application_id")?, pragma("user_version")?, pragma("page_size")?);
        let length = file.metadata().map_err(|cause| Error::file("read", path, &cause))?.len();
        log.commit()?;
        match (id, format) {
            (APPLICATION_ID, FORMAT) if length % page.max(1) as u64 == 0 => Ok(log),
            (APPLICATION_ID, FORMAT) => Err(fault::damaged(path, "it has been cut short")),
            (APPLICATION_ID, newer) if newer > FORMAT => Err(Error::newer(format_args!(
                "it is in format {newer}, and this one reads {FORMAT}"
            ))),
            _ => Err(fault::not_a_log(path)),
        }
    }

    #[cfg(any(test, fuzzing))]
    pub fn in_memory() -> Self {
        let db = Connection::open_in_memory().unwrap();
        db.execute_batch(SCHEMA).unwrap();
        db.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_TRIGGER, false).unwrap();
        Self::unnamed(db)
    }

    pub(super) fn unnamed(db: Connection) -> Self {
        Self { db, path: PathBuf::new(), file: PathBuf::new(), identity: None, patience: PATIENCE }
    }

    /// Another connection, to whichever file has this one's name now.
    pub fn reopen(&self) -> Result<Self> {
        self.reopen_within(self.patience)
    }

    /// Another connection that has the rows up to here. One in mid-transaction, or replaced, has none.
    pub fn second_reader(&self, tip: &Tip) -> Option<Self> {
        let log = (!self.is_writing()).then(|| self.reopen().ok())??;
        log.holds(tip).ok()?.then_some(log)
    }

    pub(super) fn reopen_within(&self, patience: Duration) -> Result<Self> {
        Self::open_file(&self.file, &self.path, patience)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether this file has lost its name since it was opened.
    pub fn has_moved(&self) -> bool {
        self.identity.is_some() && self.identity != identity(&self.file)
    }

    /// Closes a file that holds a seed to the computer's other users, where the disk allows that.
    pub(super) fn keep_private(&self) {
        #[cfg(unix)]
        if let Ok(file) = self.file.metadata() {
            use std::os::unix::fs::PermissionsExt;
            let mode = file.permissions().mode();
            if mode & 0o077 != 0 && self.seed().is_ok_and(|seed| seed.is_some()) {
                let _ =
                    std::fs::set_permissions(&self.file, PermissionsExt::from_mode(mode & 0o700));
            }
        }
    }

    /// SQLite lets an administrator write to a file that is marked read-only. We do not.
    pub(super) fn refuse_read_only(&self) -> Result<()> {
        match self.path.metadata() {
            Ok(file) if file.permissions().readonly() => Err(fault::read_only(&self.path)),
            _ => Ok(()),
        }
    }

    pub fn damaged(&self, how: impl std::fmt::Display) -> Error {
        fault::damaged(&self.path, how)
    }
}
