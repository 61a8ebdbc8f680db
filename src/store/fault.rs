//! What went wrong with the file, in words that say what to do.

use crate::error::{Error, ErrorKind};
use rusqlite::ErrorCode;
use std::fmt::Display;
use std::path::Path;

fn fault(path: &Path, what: impl Display, hint: &str) -> Error {
    Error::new(format!("{} {what}", path.display())).hint(hint).of_kind(ErrorKind::Storage)
}

pub fn not_a_log(path: &Path) -> Error {
    fault(
        path,
        "is not a Rollbook log",
        "check the name, or start a log with `rollbook init TITLE`",
    )
}

pub fn damaged(path: &Path, how: impl Display) -> Error {
    let hint = "keep this file, and bring back a backup or an export with `rollbook restore FILE`";
    fault(path, format_args!("is damaged: {how}"), hint)
}

pub fn read_only(path: &Path) -> Error {
    let hint = "allow writing to it and its folder, or work on a copy";
    fault(path, "is read-only, so nothing was logged", hint)
}

pub fn explain(path: &Path, cause: &rusqlite::Error) -> Error {
    match cause.sqlite_error_code() {
        Some(ErrorCode::NotADatabase) => not_a_log(path),
        Some(ErrorCode::ReadOnly | ErrorCode::PermissionDenied) => read_only(path),
        Some(ErrorCode::DiskFull) => {
            let hint = "free some space and run the command again";
            fault(path, "cannot grow, as the disk is full; nothing was logged", hint)
        }
        Some(ErrorCode::SystemIoFailure) => {
            let hint = "check that the disk is connected and not full, and run the command again";
            fault(path, format_args!("could not be read or written ({cause})"), hint)
        }
        Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => {
            let hint = "let the other program finish, or close it, and run the command again";
            fault(path, "is locked by another program", hint)
        }
        Some(ErrorCode::CannotOpen) => {
            fault(path, "cannot be opened", "check that you may read it and write to its folder")
        }
        _ => damaged(path, cause),
    }
}
