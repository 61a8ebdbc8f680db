//! Which file a command means, and where a new one goes.

use super::words::Words;
use super::{Call, View};
use crate::error::{Result, refuse};
use crate::store::{EXTENSION, Log, Tip};
use crate::text::{and_list, count, names};
use std::path::{Path, PathBuf};

/// The logs in this folder.
pub fn logs_here() -> Vec<PathBuf> {
    let files = std::fs::read_dir(".")
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| PathBuf::from(entry.file_name()));
    let is_log = |path: &PathBuf| {
        path.extension().is_some_and(|end| end == EXTENSION)
            && !path.to_string_lossy().starts_with('.')
    };
    let mut logs: Vec<PathBuf> = files.filter(is_log).collect();
    logs.sort();
    logs
}

/// The logs that a command here could mean. A players' copy gives way to the log that it was made from.
fn candidates() -> Vec<PathBuf> {
    let logs = logs_here();
    let is_a_copy = |path: &PathBuf| {
        Log::open(path).and_then(|log| log.seed()).is_ok_and(|seed| seed.is_none())
    };
    let originals: Vec<PathBuf> =
        logs.iter().filter(|path| logs.len() > 1 && !is_a_copy(path)).cloned().collect();
    if originals.len() == 1 { originals } else { logs }
}

/// The log that a command means when none is named.
pub fn only_log() -> Result<PathBuf> {
    match &candidates()[..] {
        [path] => Ok(path.clone()),
        [] => refuse!(
            "there is no log in this folder";
            "start one with `rollbook init TITLE`, or name one with --log FILE"
        ),
        several => refuse!(
            "this folder has several logs: {}", and_list(several.iter().map(|path| path.to_string_lossy()));
            "name one with --log FILE or ROLLBOOK_LOG, or move the others away"
        ),
    }
}

/// Where a new log goes: where it was asked for, or in this folder under the campaign's title.
pub fn new_path(call: &mut Call<'_>, title: &str) -> PathBuf {
    call.app.path.clone().unwrap_or_else(|| {
        if !logs_here().is_empty() {
            call.reply.notice("This folder has another log, so each command will need --log FILE.");
        }
        format!("{}.{EXTENSION}", names::file_stem(title)).into()
    })
}

#[derive(serde::Serialize)]
struct Copied<'a> {
    file: String,
    events: u64,
    receipt: String,
    #[serde(skip)]
    what: &'a str,
}

impl View for Copied<'_> {
    fn words(&self, out: &mut Words) {
        out.line(&format!("Wrote {} to {}. {}", count(self.events, "event"), self.file, self.what));
    }
}

/// Says what was written, and warns if it will confuse the next command.
pub fn report(call: &mut Call<'_>, path: &Path, tip: Tip, what: &str) -> Result<()> {
    if call.app.path.is_none() && candidates().len() > 1 {
        call.reply.notice("This folder now has several logs. Move the copy away, or each command will need --log FILE.");
    }
    let (file, receipt) = (path.display().to_string(), tip.receipt().to_string());
    call.reply.show(&Copied { file, events: tip.seq, receipt, what })
}
