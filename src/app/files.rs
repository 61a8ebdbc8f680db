//! Which file a command means, and where a new one goes.

use super::words::Words;
use super::{App, Call, View};
use crate::error::{Error, Fix, Result, refuse};
use crate::history::Past;
use crate::store::{EXTENSION, Log, Tip};
use crate::text::{and_list, capitalised, count, names};
use std::path::{Path, PathBuf};

/// The logs in a folder.
pub fn logs_here(folder: &Path) -> Vec<PathBuf> {
    let files = std::fs::read_dir(Path::new(".").join(folder))
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| PathBuf::from(entry.file_name()));
    let is_log = |path: &PathBuf| {
        path.extension().is_some_and(|end| end == EXTENSION)
            && !path.to_string_lossy().starts_with('.')
    };
    let mut logs: Vec<PathBuf> = files.filter(is_log).map(|name| folder.join(name)).collect();
    logs.sort();
    logs
}

/// When a file was last written, if it is there.
pub fn written(path: &Path) -> Option<std::time::SystemTime> {
    path.metadata().and_then(|file| file.modified()).ok()
}

/// A log's name, as it stands in an address and in the names of its backups.
pub fn stem(log: &Path) -> String {
    names::file_stem(&log.file_stem().unwrap_or_default().to_string_lossy())
}

impl App {
    pub fn has_a_log_here(&self) -> bool {
        !logs_here(&self.settings.folder).is_empty()
    }
}

/// The logs that a command here could mean. A players' copy gives way to the log that it was made from.
pub fn candidates(folder: &Path) -> Vec<PathBuf> {
    let logs = logs_here(folder);
    let is_a_copy = |path: &PathBuf| {
        Log::open(path).and_then(|log| log.seed()).is_ok_and(|seed| seed.is_none())
    };
    let originals: Vec<PathBuf> =
        logs.iter().filter(|path| logs.len() > 1 && !is_a_copy(path)).cloned().collect();
    if originals.len() == 1 { originals } else { logs }
}

/// The log that a command means when none is named.
pub fn only_log(folder: &Path) -> Result<PathBuf> {
    match &candidates(folder)[..] {
        [path] => Ok(path.clone()),
        [] => refuse!(
            "there is no log in this folder";
            fix(Fix::new("start one", "init").blank("title", "TITLE")).fix(Fix::again("name one").blank("--log", "FILE"))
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
        if !logs_here(&call.app.settings.folder).is_empty() {
            call.reply.notice("This folder has another log, so each command will need --log FILE.");
        }
        call.app.settings.folder.join(format!("{}.{EXTENSION}", names::file_stem(title)))
    })
}

/// A copy that has been written.
#[derive(serde::Serialize)]
pub struct Copied {
    file: String,
    events: u64,
    receipt: String,
    /// What is wrong with the log, and so with the copy.
    #[serde(skip_serializing_if = "Option::is_none")]
    damaged: Option<String>,
    #[serde(skip)]
    what: String,
}

impl View for Copied {
    fn words(&self, out: &mut Words) {
        out.line(&format!("Wrote {} to {}. {}", count(self.events, "event"), self.file, self.what));
    }
}

/// A warning, if a copy would tell the players more about foes than the live table does.
pub fn foes_notice(past: &Past<'_>) -> Option<&'static str> {
    let ended = past.through_last_night().ok()?.tip;
    let last_added = past.log.last_of_kind("foe_added", past.tip.seq).ok()?;
    let has_foes = last_added.is_some_and(|row| row.seq > ended.seq)
        || past.state().ok()?.foes().next().is_some() && past.tip.seq > ended.seq;
    has_foes.then_some(
        "This copy holds the whole figures of foes who are in play, or have been since the last night ended. Hand it out once the night is over.",
    )
}

/// An error and its remedy, as a notice.
pub fn damage_notice(damage: &Error) -> String {
    let remedy = capitalised(&damage.advice().unwrap_or_default());
    format!("{damage}. The copy has the same damage, and will not restore as it is. {remedy}.")
}

impl Copied {
    pub fn new(path: &Path, tip: Tip, what: &str) -> Self {
        let (file, receipt) = (path.display().to_string(), tip.receipt().to_string());
        Self { file, events: tip.seq, receipt, damaged: None, what: what.into() }
    }

    /// Says what was written, and warns if it will confuse the next command.
    pub fn report(mut self, call: &mut Call<'_>, damage: Option<&Error>) -> Result<()> {
        if call.app.path.is_none() && candidates(&call.app.settings.folder).len() > 1 {
            call.reply.notice("This folder now has several logs. Move the copy away, or each command will need --log FILE.");
        }
        if let Some(damage) = damage {
            self.what = "It is DAMAGED, so keep your older copies.".into();
            self.damaged = Some(damage.to_string());
            call.reply.notice(damage_notice(damage));
            call.reply.outcome.findings = true;
        }
        call.reply.show(&self)
    }
}
