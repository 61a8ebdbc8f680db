//! Making a log from a backup, an export or a damaged log.

use super::links::Links;
use super::writer::Writer;
use super::{App, Host, Role};
use crate::engine::event::Event;
use crate::engine::rules;
use crate::engine::state::{History, NightState};
use crate::error::{Error, Notices, Result};
use crate::history::{Past, disputes::day_of};
use crate::store::{self, End, ExportRows, Log, NewFile, Salvaged, Source, Tip};
use crate::text::{and_list, count, dates::long};
use std::io::Read;
use std::path::{Path, PathBuf};

/// About the bytes of one row of an export, to show progress by.
const ROW_BYTES: u64 = 300;

/// A log that has its rows, and no name yet.
pub struct Restoring {
    // Closed first, as Windows cannot remove a file that is open.
    writer: Writer,
    file: NewFile,
    pub tip: Tip,
    salvaged: Option<Salvaged>,
}

struct Counted<R>(R, u64, Box<dyn Fn(u64)>);

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let read = self.0.read(buffer)?;
        self.1 += read as u64;
        (self.2)(self.1 / ROW_BYTES);
        Ok(read)
    }
}

/// Rows go into a fresh file even from a backup, so that no damaged index comes with them.
fn from_backup(source: &Path, log: &Log, host: &dyn Host) -> Result<Tip> {
    let backup = Log::open(source)?;
    let (tip, mut rows) = (backup.tip()?, 1..);
    let progress = host.progress("Restoring", tip.seq);
    backup.copy_events(log, &tip, || progress(rows.next().unwrap_or(0)))?;
    backup.copy_private(log).map(|()| tip)
}

fn from_export(source: &Path, log: &Log, host: &dyn Host) -> Result<Tip> {
    let size = source.metadata().map_or(0, |file| file.len());
    let input: Box<dyn Read> = match source == Path::new("-") {
        true => Box::new(std::io::stdin()),
        false => {
            Box::new(std::fs::File::open(source).map_err(|e| Error::file("read", source, &e))?)
        }
    };
    let input = Counted(input, 0, host.progress("Restoring", size / ROW_BYTES));
    log.read_export(ExportRows::new(input, &source.to_string_lossy()))
}

impl Restoring {
    /// `path` is its name, or with `is_final` false only says in which folder it will be.
    pub fn begin(
        (path, is_final): (&Path, bool),
        sources: &[PathBuf],
        salvage: bool,
        host: &dyn Host,
    ) -> Result<Self> {
        let file = if is_final { NewFile::new(path) } else { NewFile::replacing(path) }?;
        let mut writer = Writer::new(file.start_log()?);
        writer.begin()?;
        let (tip, salvaged) = match sources {
            [source] if !salvage => {
                let read = if store::is_sqlite(source) { from_backup } else { from_export };
                (read(source, writer.log(), host)?, None)
            }
            _ => {
                let sources = sources.iter().map(|path| Source::open(path));
                let salvaged = writer.log().salvage(&mut sources.collect::<Result<Vec<_>>>()?)?;
                (salvaged.tip, Some(salvaged))
            }
        };
        Ok(Self { writer, file, tip, salvaged })
    }

    fn past(&self) -> Past<'_> {
        Past { log: self.writer.log(), tip: self.tip }
    }

    pub fn replay(&mut self) -> Result<()> {
        self.writer.fill_snapshots()
    }

    pub fn title(&self) -> String {
        title(&self.past()).unwrap_or("restored".into())
    }

    pub fn campaign(&self) -> Result<String> {
        campaign(&self.past())
    }

    pub fn has_a_seed(&self) -> Result<bool> {
        Ok(self.writer.log().seed()?.is_some())
    }

    /// What a salvage mended and lost. `more` says how to give it another copy.
    pub fn told(&self, more: &str) -> String {
        let Some(Salvaged { tip, mended, end }) = &self.salvaged else { return String::new() };
        let (mut text, last) = (String::new(), tip.action);
        if !mended.is_empty() {
            let actions = and_list(mended.iter().take(12).map(|action| format!("#{action}")));
            let mended = count(mended.len(), "action");
            text += &format!("The hashes showed how to mend {mended}: {actions}. ");
        }
        text + &match end {
            End::Whole => format!("That is all that was found, through action #{last}. "),
            End::WithACopy => format!(
                "That is all that was found, through action #{last}, where a sound copy ends. The end of the damaged file cannot be read, so see that nothing later is missing. "
            ),
            End::Cut => format!(
                "It stops after action #{last}: what followed is lost, unless {more} a copy that has the damaged part. "
            ),
        }
    }

    /// What is in it, for someone who must decide whether it is the right one.
    pub fn preview(&self) -> Result<Vec<String>> {
        let (past, state) = (self.past(), self.past().state()?);
        let nights = past.nights()?.into_iter();
        let played = nights.filter(|(_, night)| night.state == NightState::Played);
        let played: Vec<_> = played.map(|(date, _)| date).collect();
        let last = played.last().map(|&date| format!(", the last on {}", long(date)));
        let mut lines = vec![format!(
            "{}, in {}: {}{}.",
            state.campaign.title,
            rules::of(&state).title(),
            count(played.len(), "night"),
            last.unwrap_or_default()
        )];
        let names = and_list(state.players.iter().take(20).map(|player| player.name.as_str()));
        lines.extend((!names.is_empty()).then(|| format!("Played by {names}.")));
        let day = past.log.row(self.tip.seq)?.and_then(|row| day_of(&row.at));
        lines.extend(day.map(|day| format!("Its last entry was made on {}.", long(day))));
        lines.extend(Some(self.told("you have")).filter(|told| !told.is_empty()));
        if !self.has_a_seed()? {
            lines.push("It is a players' copy, so it lacks your secrets and preparation.".into());
        }
        lines.extend(super::pictures::lost_notice(&past).map(|notice| notice.text));
        lines.push("The dice are shuffled afresh, and everyone gets a new code to scan.".into());
        Ok(lines)
    }

    /// Gives it its name, which no file may have.
    pub fn keep(mut self, path: &Path, notices: &mut Notices) -> Result<()> {
        // A log from a newer Rollbook may not be readable, and is restored all the same.
        if self.past().erase_removed_pictures().is_ok() {
            notices.extend(super::pictures::lost_notice(&self.past()));
        }
        self.writer.log().mark_as_backup()?;
        notices.extend(Links::renew_if_retired(self.writer.log())?);
        self.writer.commit()?;
        drop(self.writer);
        self.file.rename(path)?;
        self.file.keep()
    }
}

pub(super) fn title(past: &Past<'_>) -> Option<String> {
    match past.of_kind_in("campaign_started", 0..=2).next()? {
        Ok((_, Event::CampaignStarted(started))) => Some(started.title),
        _ => None,
    }
}

/// What every copy of a campaign has in common, and no other campaign.
pub(super) fn campaign(past: &Past<'_>) -> Result<String> {
    Ok(hex::encode(&past.log.tip_after(1)?.hash[..4]))
}

impl App {
    /// Reads the whole file, and gives any damage as an error.
    pub fn require_sound(&mut self) -> Result<()> {
        self.writer()?.log().require_sound()
    }

    /// Lets play go on in a log that was restored from a players' copy.
    pub fn give_a_seed_if_it_has_none(&mut self) -> Result<()> {
        if self.visible_to(Role::Gm)?.past.log.seed()?.is_none() {
            let rekey = super::describe::Invocation::new("rekey");
            self.submit(&Default::default(), &rekey, Default::default(), &mut super::NoHost)?;
        }
        Ok(())
    }
}
