use crate::app::files::{new_path, report};
use crate::app::{Call, writer::Writer};
use crate::cli::shell::Shell;

use crate::cli::progress;
use crate::engine::event::Event;
use crate::error::{Error, Result};
use crate::history::Past;
use crate::store::{self, Log, NewFile, Tip};
use std::io::BufRead;
use std::path::{Path, PathBuf};

/// Make a log from an export or a backup
#[derive(clap::Args)]
#[command(after_help = "Example: rollbook restore salt-road.jsonl --log restored.rollbook")]
pub struct Restore {
    /// The export or backup, or - for an export on standard input
    file: PathBuf,
}

impl Restore {
    pub fn run(self, shell: &mut Shell) -> Result<()> {
        shell.call(|call| restore(call, &self.file))
    }
}

fn restore(call: &mut Call<'_>, source: &Path) -> Result<()> {
    // Its name may have to come from the campaign's title, which is not known yet.
    let mut file = call
        .app
        .path
        .as_deref()
        .map_or_else(|| NewFile::replacing(Path::new("restored.rollbook")), NewFile::new)?;
    let tip = if store::is_sqlite(source) {
        from_backup(source, &file)
    } else {
        from_export(source, &file)
    }?;
    let restored = Log::open(file.draft())?;
    let title = match (Past { log: &restored, tip }).of_kind_in("campaign_started", 0..=2).next() {
        Some(Ok((_, Event::CampaignStarted(started)))) => started.title,
        _ => "restored".into(),
    };
    let has_seed = restored.seed()?.is_some();
    drop(restored);
    let path = new_path(call, &title);
    file.rename(&path)?;
    file.keep()?;
    call.app.path = Some(path.clone());
    let what = if has_seed {
        "It is ready for play."
    } else {
        "It has no seed, so it is read-only until `rollbook rekey`."
    };
    report(call, &path, tip, what)
}

fn from_backup(source: &Path, file: &NewFile) -> Result<Tip> {
    let backup = Log::open(source)?;
    let tip = backup.tip()?;
    progress::spinning("Restoring", tip.seq > progress::MANY_EVENTS, || {
        backup.checked_rows(&tip, |_| Ok(()))?;
        backup.back_up(file).map(|()| tip)
    })
}

fn from_export(source: &Path, file: &NewFile) -> Result<Tip> {
    let failed = |cause| Error::file("read", source, &cause);
    let progress =
        progress::bar("Restoring", source.metadata().map_or(0, |file| file.len()), 20_000_000);
    let input: Box<dyn std::io::Read> = match source == Path::new("-") {
        true => Box::new(std::io::stdin()),
        false => Box::new(std::fs::File::open(source).map_err(failed)?),
    };
    let mut input = std::io::BufReader::new(progress.wrap_read(input));
    let mut writer = Writer::new(file.start_log()?);
    writer.begin()?;
    let name = source.display().to_string();
    // Windows PowerShell's > saves an export as UTF-16.
    let tip = if input.fill_buf().map_err(failed)?.starts_with(&[0xFF, 0xFE]) {
        let mut bytes = Vec::new();
        std::io::Read::read_to_end(&mut input, &mut bytes).map_err(failed)?;
        writer.log().read_export(crate::text::decode::decode(&bytes)?.as_bytes(), &name)
    } else {
        writer.log().read_export(input, &name)
    }?;
    writer.fill_snapshots()?;
    writer.commit().map(|()| tip)
}
