//! Noticing that a log which is held open has been replaced, as a sync client may do at any time.

use super::files::written;
use super::links::{self, Links};
use super::writer::Writer;
use super::{App, Role};
use crate::engine::state::State;
use crate::error::{Error, ErrorKind, Result};
use crate::history::Past;
use crate::store::{Log, Spare, Tip};
use crate::text::{count, dates::Date};
use std::path::{Path, PathBuf};

/// A log that was saved when its file was replaced. It is listed until the GM dismisses it.
#[derive(Clone, PartialEq)]
pub struct Rescue {
    pub warning: Error,
    pub saved: PathBuf,
    /// Play has gone on in the other file, so only the saved one has what that lacks.
    pub has_diverged: bool,
}

pub struct Watch {
    spare: Spare,
    temporary_folder: PathBuf,
    /// Where the spare was saved, and its version then.
    saved: Option<(PathBuf, (Tip, u64))>,
    /// The links as they last stood, so that no older file brings a withdrawn one back.
    links: Option<Links>,
    rescues: Vec<Rescue>,
}

fn rescued_names(log: &Path) -> impl Iterator<Item = PathBuf> {
    (1..).map(|number| log.with_extension(format!("rescued-{number}")))
}

/// The latest log that was saved beside this one, unless the backup is later still.
pub fn rescued_since(log: &Path, backup: Option<&Path>) -> Option<PathBuf> {
    let since = backup.and_then(written);
    let all = rescued_names(log).take(100).filter(|path| written(path) > since);
    all.max_by_key(|path| written(path))
}

/// What has the log's name now.
enum Found {
    /// The log, perhaps with more in it.
    Same(Log),
    /// An older copy, or one that went another way, and its description. Play goes on in it.
    Diverged(Log, String),
    /// Nothing to play on, and what became of the log.
    Unusable(String),
}

impl Watch {
    fn of(log: &Log, temporary_folder: PathBuf) -> Result<Self> {
        let links = if log.are_links_retired()? { None } else { Links::read(log)? };
        Ok(Self {
            spare: Spare::of(log)?,
            temporary_folder,
            saved: None,
            links,
            rescues: Vec::new(),
        })
    }

    /// Saves the spare beside the log, or if that folder has gone too, in the temporary one.
    fn save(&mut self, log: &Path) -> Result<PathBuf> {
        if let Some((path, version)) = &self.saved
            && *version == self.spare.version()
            && path.exists()
        {
            return Ok(path.clone());
        }
        let save = |beside: &Path| {
            let path = rescued_names(beside).find(|path| !path.exists()).unwrap_or_default();
            self.spare.save(&path).map(|()| path)
        };
        let elsewhere = self.temporary_folder.join(log.file_name().unwrap_or_default());
        let path = save(log).or_else(|_| save(&elsewhere)).map_err(|cause| {
            cause.within(format_args!("{} has been replaced or removed", log.display())).hint(
                "leave Rollbook open, as it still has the log. Free some space, and give any command",
            )
        })?;
        self.saved = Some((path.clone(), self.spare.version()));
        Ok(path)
    }

    fn inspect(&mut self, old: &Log) -> Result<Found> {
        let log = old.reopen()?;
        if self.spare.is_within(&log)? {
            return self.spare.require_no_hole(&log).map(|()| Found::Same(log));
        }
        let (shared, ours, theirs) = (self.spare.shared_with(&log)?, self.spare.tip, log.tip()?);
        if shared.seq < log.tip_after(1)?.seq {
            return Ok(Found::Unusable("replaced by another campaign's log".into()));
        } else if self.spare.has_seed()? && log.seed()?.is_none() {
            return Ok(Found::Unusable("replaced by a copy without the seed of its dice".into()));
        }
        log.require_sound()?;
        let lacks = format!("lacks the last {}", count(ours.action - shared.action, "action"));
        let what = if shared == ours {
            "lacks the latest of your preparation".into()
        } else if shared == theirs {
            lacks
        } else {
            let own = count(theirs.action.saturating_sub(shared.action), "action");
            format!("{lacks} and has {own} of its own, after #{}", shared.action)
        };
        Ok(Found::Diverged(log, format!("replaced by a copy that {what}")))
    }

    /// Puts back into the file whatever it has forgotten about withdrawn links.
    fn remember_links(&mut self, log: &Log) -> Result<()> {
        let (stored, are_retired) = (Links::read(log)?, log.are_links_retired()?);
        let links = match (stored.clone(), &self.links) {
            (Some(stored), Some(known)) => stored.without_those_withdrawn_by(known),
            (None, Some(known)) => known.clone(),
            (Some(stored), None) if !are_retired => stored,
            (_, None) => return Ok(()),
        };
        if are_retired || stored.as_ref() != Some(&links) {
            links.store(log)?;
        }
        self.links = Some(links);
        Ok(())
    }

    /// Goes on in another copy, where no die or link may come back that the old one had used up.
    fn move_to(&mut self, log: &Log, old_state: Option<&State>, today: Date) -> Result<()> {
        let shared = self.spare.shared_with(log)?;
        if self.spare.used_the_seed_after(shared.seq)? && log.seed()?.is_some() {
            log.retire_seed()?;
        }
        self.remember_links(log)?;
        if let Some((links, old)) = self.links.as_mut().zip(old_state) {
            let state = Past::latest(log)?.state()?;
            let was_seated = |id| links::seated(old, today).any(|player| player.id == id);
            for player in links::seated(&state, today) {
                if old.player(player.id).is_ok() && !was_seated(player.id) {
                    links.replace(Role::Player(player.id))?;
                    links.store(log)?;
                }
            }
        }
        self.spare = Spare::of(log)?;
        self.saved = None;
        Ok(())
    }

    /// Lists a saved log, in place of any earlier word about it, and gives the warning.
    fn warn(&mut self, log: &Path, what: &str, saved: PathBuf, has_diverged: bool) -> Error {
        let hint = match has_diverged {
            true => "the next command goes on from the file that is there",
            false => "nothing can be logged until it is back; if it is being synced, wait",
        };
        let (log, name) = (log.display(), saved.display());
        let warning = Error::new(format!(
            "{log} was {what}, while it was open here. Nothing is lost: the log as it was is saved as {name}"
        ))
        .hint(format!("{hint}. To go on from the saved log instead, rename it to {log}"))
        .of_kind(ErrorKind::Storage);
        self.rescues.retain(|earlier| earlier.has_diverged);
        self.rescues.push(Rescue { warning: warning.clone(), saved, has_diverged });
        warning
    }

    /// Commits so that the transaction is in the spare, whatever another program does to the file.
    pub(super) fn commit(&mut self, writer: &mut Writer) -> Result<()> {
        // If only the spare's disk fails, the write stands, and the next check tries again.
        let staged = self.spare.stage(writer.log());
        let committed = self.spare.require_file(writer.log()).and_then(|()| writer.commit());
        match (&committed, staged) {
            (Ok(()), Ok(staged)) => self.spare.keep(staged),
            _ => self.spare.discard(),
        }
        committed
    }
}

fn unreadable(log: &Path, cause: &Error) -> String {
    match log.exists() {
        true => format!("replaced by a file that cannot be read ({cause})"),
        false => "moved or removed".into(),
    }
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
        let temporary_folder = self.settings.temporary_folder.clone();
        match Watch::of(self.writer()?.log(), temporary_folder) {
            Ok(watch) => self.watch = Some(watch),
            Err(cause) if *cause.kind() == ErrorKind::Busy => return Err(cause),
            Err(cause) => {
                return Ok(Some(format!(
                    "If another program replaces the log, it cannot be rescued: {cause}."
                )));
            }
        }
        Ok(None)
    }

    pub fn is_watched(&self) -> bool {
        self.watch.is_some()
    }

    /// The logs that have been saved, oldest first.
    pub fn rescues(&self) -> &[Rescue] {
        self.watch.as_ref().map_or(&[], |watch| &watch.rescues)
    }

    /// The GM has seen the warnings, as far as the one about this saved log. The files stay.
    pub fn dismiss_rescues(&mut self, through: &Path) {
        if let Some(watch) = &mut self.watch
            && let Some(last) = watch.rescues.iter().rposition(|rescue| rescue.saved == through)
        {
            watch.rescues.drain(..=last);
        }
    }

    /// Connects afresh, as SQLite would go on believing the pages that it has read.
    pub(super) fn check_file(&mut self) -> Result<Option<String>> {
        if self.watch.is_none() {
            return Ok(None);
        }
        let today = self.now().date_naive();
        let (Some(watch), Some(writer)) = (&mut self.watch, &mut self.writer) else {
            return Ok(None);
        };
        if writer.log().is_writing() {
            return Ok(None);
        }
        let (path, has_moved) = (writer.log().path().to_owned(), writer.log().has_moved());
        let what = match watch.inspect(writer.log()) {
            Ok(Found::Same(log)) => {
                watch.remember_links(&log)?;
                watch.rescues.retain(|rescue| rescue.has_diverged);
                let _ = watch.spare.catch_up(&log);
                writer.reconnect(log);
                return Ok(has_moved.then(|| {
                    format!(
                        "{} was replaced by a copy that holds all that it did, and play goes on there.",
                        path.display()
                    )
                }));
            }
            Ok(Found::Diverged(log, what)) => {
                let saved = watch.save(&path)?;
                match watch.move_to(&log, writer.last_state(), today) {
                    Ok(()) => {
                        *writer = Writer::new(log);
                        self.grammar = None;
                        return Err(watch.warn(&path, &what, saved, true));
                    }
                    Err(cause) => unreadable(&path, &cause),
                }
            }
            Ok(Found::Unusable(what)) => what,
            Err(cause) if *cause.kind() == ErrorKind::Busy => return Err(cause),
            Err(cause) => unreadable(&path, &cause),
        };
        let saved = watch.save(&path)?;
        Err(watch.warn(&path, &what, saved, false))
    }

    pub(super) fn commit(&mut self) -> Result<()> {
        match (&mut self.watch, &mut self.writer) {
            (Some(watch), Some(writer)) => watch.commit(writer),
            _ => self.writer()?.commit(),
        }
    }
}
