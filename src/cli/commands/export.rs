use crate::app::files::report;
use crate::cli::shell::Shell;

use crate::cli::progress;
use crate::error::{Error, Result};
use crate::history::Past;
use crate::store::{self, NewFile};
use std::io::Write;
use std::path::PathBuf;

/// Write every event as JSON Lines
#[derive(clap::Args)]
#[command(after_help = "Example: rollbook export --out salt-road.jsonl")]
pub struct Export {
    /// By default, standard output; only an earlier export is ever replaced
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl Export {
    pub fn run(self, shell: &mut Shell) -> Result<()> {
        let Past { log, tip } = shell.app.rows()?;
        let Some(path) = self.out else {
            for row in log.rows(0..=tip.seq) {
                shell.out.raw(&(row?.to_json() + "\n"));
                if shell.out.failure.is_some() {
                    break;
                }
            }
            return Ok(());
        };
        let replaces = store::is_export(&path)
            || path.metadata().is_ok_and(|file| file.is_file() && file.len() == 0);
        let file = if replaces { NewFile::replacing(&path) } else { NewFile::new(&path) }?;
        let failed = |cause| Error::file("write", &path, &cause);
        let mut writer =
            std::io::BufWriter::new(std::fs::File::create(file.draft()).map_err(failed)?);
        let progress = progress::bar("Exporting", tip.seq, progress::MANY_EVENTS);
        for row in progress.wrap_iter(log.rows(0..=tip.seq)) {
            writeln!(writer, "{}", row?.to_json()).map_err(failed)?;
        }
        writer.into_inner().map_err(|unwritten| failed(unwritten.into_error()))?;
        if replaces { file.replace() } else { file.keep() }?;
        drop(progress);
        shell.call(|call| report(call, &path, tip, "It has no seed and no secrets."))
    }
}
