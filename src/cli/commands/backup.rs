use crate::app::files::report;
use crate::cli::shell::Shell;

use crate::cli::progress;
use crate::error::Result;
use crate::store::{self, NewFile};
use std::path::PathBuf;

/// Copy the whole file, seed and secrets too; safe during play
#[derive(clap::Args)]
#[command(after_help = "Example: rollbook backup ../salt-road-backup.rollbook")]
pub struct Backup {
    file: PathBuf,
}

impl Backup {
    pub fn run(self, shell: &mut Shell) -> Result<()> {
        shell.call(|call| {
            let file = NewFile::new(&self.file)?;
            let past = call.app.rows()?;
            progress::spinning("Copying", past.tip.seq > progress::MANY_EVENTS, || {
                past.log.back_up(&file)
            })?;
            let tip = store::Log::open(file.draft())?.tip()?;
            file.keep()?;
            report(call, &self.file, tip, "It is the whole file, so keep it from the players.")
        })
    }
}
