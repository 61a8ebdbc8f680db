//! Making and opening the file.

use super::{Log, fault, read};
use crate::error::{Error, Result, refuse};
use rusqlite::{Connection, OpenFlags};
use std::path::{Path, PathBuf};
use std::time::Duration;
use tempfile::TempPath;

pub const EXTENSION: &str = "rollbook";
/// "Roll" in ASCII.
const APPLICATION_ID: i32 = 0x526F_6C6C;
const FORMAT: i32 = 1;
const PATIENCE: Duration = Duration::from_secs(60);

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
CREATE INDEX events_by_action ON events (action);
CREATE INDEX events_by_kind ON events (kind);
CREATE TRIGGER events_are_never_changed BEFORE UPDATE ON events
BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
CREATE TRIGGER events_are_never_removed BEFORE DELETE ON events
BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
CREATE TRIGGER events_have_no_gap BEFORE INSERT ON events
WHEN NEW.seq IS NOT (SELECT coalesce(max(seq), 0) + 1 FROM events)
BEGIN SELECT RAISE(ABORT, 'the log is append-only: an event takes the next seq'); END;
";

/// A file that gets its name only once it is whole, and never replaces another.
pub struct NewFile {
    draft: TempPath,
    path: PathBuf,
}

impl NewFile {
    pub fn new(path: &Path) -> Result<Self> {
        let mut file = Self::replacing(path)?;
        file.rename(path).map(|()| file)
    }

    /// Changes the name that it will get, within its folder.
    pub fn rename(&mut self, path: &Path) -> Result<()> {
        if path.symlink_metadata().is_ok() {
            refuse!("{} already exists, and was left as it is", path.display(); "choose another name, or move that file away");
        }
        self.path = path.into();
        Ok(())
    }

    /// For a file that `replace` will put in the place of an older one.
    pub fn replacing(path: &Path) -> Result<Self> {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        let draft = tempfile::Builder::new()
            .prefix(".rollbook-")
            .make_in(folder.unwrap_or(Path::new(".")), |draft| std::fs::File::create_new(draft))
            .map_err(|cause| Error::file("create", path, &cause.kind().into()))?;
        Ok(Self { draft: draft.into_temp_path(), path: path.into() })
    }

    pub fn draft(&self) -> &Path {
        &self.draft
    }

    /// An empty log in this file. Drop it before `keep`.
    pub fn start_log(&self) -> Result<Log> {
        let log = Log::connect(&self.draft, &self.path)?;
        let header =
            format!("PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT};");
        let indexes = read::keyed_indexes();
        log.sql(|db| db.execute_batch(&format!("BEGIN; {header} {SCHEMA} {indexes} COMMIT;")))?;
        Ok(log)
    }

    pub fn keep(self) -> Result<()> {
        self.finish(|draft, path| draft.persist_noclobber(path))
    }

    pub fn replace(self) -> Result<()> {
        self.finish(|draft, path| draft.persist(path))
    }

    fn finish(
        self,
        rename: impl FnOnce(TempPath, &Path) -> Result<(), tempfile::PathPersistError>,
    ) -> Result<()> {
        let failed = |cause| Error::file("write", &self.path, &cause);
        let draft = std::fs::File::options().write(true).open(&self.draft).map_err(failed)?;
        draft.sync_all().map_err(failed)?;
        drop(draft);
        let folder = self.draft.parent().map(std::fs::File::open);
        rename(self.draft, &self.path).map_err(|refused| failed(refused.error))?;
        // Windows cannot open a folder, and has no need to.
        if let Some(Ok(folder)) = folder {
            let _ = folder.sync_all();
        }
        Ok(())
    }
}

impl Log {
    /// The rollback journal keeps the log in one file that is safe to copy; WAL would not.
    fn connect(file: &Path, shown_as: &Path) -> Result<Self> {
        // A bare name such as ":memory:" or "file:x" would mean something else to SQLite.
        let file = Path::new(".").join(file);
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let db =
            Connection::open_with_flags(file, flags).map_err(|e| fault::explain(shown_as, &e))?;
        let log = Self { db, path: shown_as.into() };
        log.sql(|db| {
            db.busy_timeout(PATIENCE)?;
            db.set_prepared_statement_cache_capacity(32);
            db.execute_batch("PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON;")
        })?;
        Ok(log)
    }

    pub fn open(path: &Path) -> Result<Self> {
        if !path.exists() {
            refuse!("there is no log at {}", path.display(); "check the name, or start one with `rollbook init TITLE`");
        }
        if !path.is_file() {
            return Err(fault::not_a_log(path));
        }
        let log = Self::connect(path, path)?;
        let pragma = |name: &str| {
            log.sql(|db| db.pragma_query_value(None, name, |row| row.get::<_, i32>(0)))
        };
        // The read lock keeps a writer from changing the length while it is measured.
        log.sql(|db| db.execute_batch("BEGIN"))?;
        let (id, format, page) =
            (pragma("application_id")?, pragma("user_version")?, pragma("page_size")?);
        let length = path.metadata().map_err(|cause| Error::file("read", path, &cause))?.len();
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
        Self { db, path: PathBuf::new() }
    }

    /// Another connection to the same file, for another thread.
    pub fn reopen(&self) -> Result<Self> {
        Self::connect(&self.path, &self.path)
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
