use crate::cli::grammar::Plan;
use crate::cli::session::{Session, candidates};
use crate::error::{Error, Result};
use crate::log::{self, NewFile, Tip};
use crate::replay::Past;
use crate::text::count;
use serde_json::json;
use std::io::Write;
use std::path::{Path, PathBuf};

/// Says what was written, and warns if it will confuse the next command.
pub fn report(session: &mut Session, path: &Path, tip: Tip, what: &str) -> Result<()> {
    if session.path.is_none() && candidates().len() > 1 {
        session.out.notice("This folder now has several logs. Move the copy away, or each command will need --log FILE.");
    }
    let json = || json!({ "file": path.to_string_lossy(), "events": tip.seq, "receipt": tip.receipt().to_string() });
    session.output().show(json, |out| {
        out.line(&format!("Wrote {} to {}. {what}", count(tip.seq, "event"), path.display()))
    })
}

/// Write the players' copy, without the seed or secrets
#[derive(clap::Args)]
#[command(after_help = "Example: rollbook share ../for-the-players.rollbook")]
pub struct Share {
    file: PathBuf,
}

impl Share {
    pub fn plan(self) -> Result<Plan> {
        Plan::outside(move |session| {
            let (Past { log, tip }, output) = session.rows()?;
            let (file, progress) =
                (NewFile::new(&self.file)?, output.out.progress("Copying", tip.seq, 50_000));
            let copy = file.start_log()?;
            copy.begin()?;
            log.copy_events(&copy, &tip, || progress.inc(1))?;
            copy.commit()?;
            drop((copy, progress));
            file.keep()?;
            report(
                session,
                &self.file,
                tip,
                "It has no seed and no secrets, and anyone can audit it.",
            )
        })
    }
}

/// Copy the whole file, seed and secrets too; safe during play
#[derive(clap::Args)]
#[command(after_help = "Example: rollbook backup ../salt-road-backup.rollbook")]
pub struct Backup {
    file: PathBuf,
}

impl Backup {
    pub fn plan(self) -> Result<Plan> {
        Plan::outside(move |session| {
            let file = NewFile::new(&self.file)?;
            session.rows()?.0.log.back_up(&file)?;
            let tip = log::Log::open(file.draft())?.tip()?;
            file.keep()?;
            report(session, &self.file, tip, "It is the whole file, so keep it from the players.")
        })
    }
}

/// Write every event as JSON Lines
#[derive(clap::Args)]
#[command(after_help = "Example: rollbook export --out salt-road.jsonl")]
pub struct Export {
    /// By default, standard output; only an earlier export is ever replaced
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl Export {
    pub fn plan(self) -> Result<Plan> {
        Plan::outside(move |session| {
            let (Past { log, tip }, output) = session.rows()?;
            let Some(path) = self.out else {
                for row in log.rows(0..=tip.seq) {
                    output.out.raw(&(row?.to_json() + "\n"));
                    if output.out.failure.is_some() {
                        break;
                    }
                }
                return Ok(());
            };
            let replaces = log::is_export(&path)
                || path.metadata().is_ok_and(|file| file.is_file() && file.len() == 0);
            let file = if replaces { NewFile::replacing(&path) } else { NewFile::new(&path) }?;
            let failed = |cause| Error::file("write", &path, &cause);
            let mut writer =
                std::io::BufWriter::new(std::fs::File::create(file.draft()).map_err(failed)?);
            let progress = output.out.progress("Exporting", tip.seq, 50_000);
            for row in progress.wrap_iter(log.rows(0..=tip.seq)) {
                writeln!(writer, "{}", row?.to_json()).map_err(failed)?;
            }
            writer.into_inner().map_err(|unwritten| failed(unwritten.into_error()))?;
            if replaces { file.replace() } else { file.keep() }?;
            report(session, &path, tip, "It has no seed and no secrets.")
        })
    }
}
