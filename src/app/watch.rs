//! Noticing that a log which is held open has been replaced, as a sync client may do at any time.

use super::App;
use super::writer::Writer;
use crate::error::{Error, ErrorKind, Result};
use crate::store::{Log, SEED_RETIRED, Spare, Tip};
use crate::text::count;
use std::path::{Path, PathBuf};

pub struct Watch {
    spare: Spare,
    /// Where the spare was saved, and how far it went then.
    saved: Option<(PathBuf, Tip)>,
    /// The file that took the log's place would roll again dice that have been seen.
    must_retire_seed: bool,
}

impl Watch {
    fn of(log: &Log) -> Result<Self> {
        Ok(Self { spare: Spare::of(log)?, saved: None, must_retire_seed: false })
    }

    fn is_continued_by(&self, log: &Log) -> Result<bool> {
        Ok(log.holds(&self.spare.tip)? && (log.seed()?.is_some() || !self.spare.has_seed()?))
    }

    /// Saves the spare beside the log, or if that folder has gone too, in the temporary one.
    fn save(&mut self, log: &Path) -> Result<String> {
        if !self.saved.as_ref().is_some_and(|(path, tip)| *tip == self.spare.tip && path.exists()) {
            let save = |beside: &Path| {
                let names = (1..).map(|number| beside.with_extension(format!("rescued-{number}")));
                let path = names.into_iter().find(|path| !path.exists()).unwrap_or_default();
                self.spare.save(&path).map(|()| path)
            };
            let elsewhere = std::env::temp_dir().join(log.file_name().unwrap_or_default());
            let path = save(log).or_else(|_| save(&elsewhere)).map_err(|cause| {
                cause.within(format_args!("{} has been replaced or removed", log.display())).hint(
                    "leave Rollbook open, as it still has the log. Free some space, and give any command",
                )
            })?;
            self.saved = Some((path, self.spare.tip));
        }
        Ok(self.saved.iter().map(|(path, _)| path.display().to_string()).collect())
    }

    /// What the file that took the log's place is, and the last row that the two share.
    fn compare(&self, other: &Log) -> Result<(String, Tip)> {
        let (shared, ours, theirs) = (self.spare.shared_with(other)?, self.spare.tip, other.tip()?);
        let lacks =
            format!("a copy that lacks the last {}", count(ours.action - shared.action, "action"));
        let what = if shared.seq < other.tip_after(1)?.seq {
            "another campaign's log".into()
        } else if shared == ours {
            "a copy without the seed of its dice".into()
        } else if shared == theirs {
            lacks
        } else {
            let own = count(theirs.action.saturating_sub(shared.action), "action");
            format!("{lacks} and has {own} of its own, after #{}", shared.action)
        };
        Ok((what, shared))
    }
}

fn rescued(log: &Path, what: &str, saved: &str, hint: &str) -> Error {
    let log = log.display();
    Error::new(format!(
        "{log} was {what}, while it was open here. Nothing is lost: the log as it was is saved as {saved}"
    ))
    .hint(format!("{hint}. To go on from the saved log instead, rename it to {log}"))
    .of_kind(ErrorKind::Storage)
}

impl App {
    /// For a front end that holds the log open: call it at the start, and before any look at the
    /// log outside a call. From then on each call does it too. It may give a notice.
    ///
    /// If the file is no longer the log or its continuation, the log is saved and that is an error.
    pub fn watch(&mut self) -> Result<Option<String>> {
        if self.watch.is_some() {
            return self.check_file();
        }
        match Watch::of(self.writer()?.log()) {
            Ok(watch) => self.watch = Some(watch),
            Err(cause) => {
                return Ok(Some(format!(
                    "If another program replaces the log, it cannot be rescued: {cause}."
                )));
            }
        }
        Ok(None)
    }

    /// Connects afresh, as SQLite would go on believing the pages that it has read.
    pub(super) fn check_file(&mut self) -> Result<Option<String>> {
        let (Some(watch), Some(writer)) = (&mut self.watch, &mut self.writer) else {
            return Ok(None);
        };
        if writer.log().is_writing() {
            return Ok(None);
        }
        let (path, has_moved) = (writer.log().path().to_owned(), writer.log().has_moved());
        let found = writer.log().reopen().and_then(|log| Ok((watch.is_continued_by(&log)?, log)));
        match found {
            Ok((true, log)) => {
                writer.reconnect(log);
                let _ = watch.spare.catch_up(writer.log());
                let notice = || {
                    format!(
                        "{} was replaced by a copy that holds all that it did, and play goes on there.",
                        path.display()
                    )
                };
                Ok(has_moved.then(notice))
            }
            Ok((false, log)) => {
                let (saved, (what, shared)) = (watch.save(&path)?, watch.compare(&log)?);
                let is_kin = shared.seq >= log.tip_after(1)?.seq;
                let must_retire_seed = is_kin && watch.spare.used_the_seed_after(shared.seq)?;
                self.watch = Watch::of(&log).ok().map(|new| Watch { must_retire_seed, ..new });
                (self.writer, self.grammar) = (Some(Writer::new(log)), None);
                let hint = "nothing was logged just now; the next command goes on from the file that is there";
                Err(rescued(&path, &format!("replaced by {what}"), &saved, hint))
            }
            Err(cause) => {
                let what = match path.exists() {
                    true => format!("replaced by a file that cannot be read ({cause})"),
                    false => "moved or removed".into(),
                };
                let hint = "nothing can be logged until it is back; if it is being synced, wait";
                Err(rescued(&path, &what, &watch.save(&path)?, hint))
            }
        }
    }

    /// Brings the spare up to date after a commit, before anyone is told of it.
    pub(super) fn copy_what_was_written(&mut self) {
        if let (Some(watch), Some(writer)) = (&mut self.watch, &self.writer) {
            // The write stands, whatever becomes of the spare. The next check tries again.
            let _ = watch.spare.catch_up(writer.log());
        }
    }

    /// As `check_file`, when a write is about to begin.
    pub(super) fn check_file_for_writing(&mut self) -> Result<Option<String>> {
        let notice = self.check_file()?;
        if let (Some(watch), Some(writer)) = (&mut self.watch, &self.writer)
            && watch.must_retire_seed
            && writer.log().seed()?.is_some()
        {
            writer.log().store_setting(SEED_RETIRED, "yes")?;
            watch.must_retire_seed = false;
        }
        Ok(notice)
    }
}
