use crate::cli::files::report;
use crate::cli::grammar::Plan;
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
    pub fn plan(self) -> Result<Plan> {
        Plan::outside(move |session| {
            let file = NewFile::new(&self.file)?;
            let past = session.rows()?.0;
            progress::spinning("Copying", past.tip.seq > progress::MANY_EVENTS, || {
                past.log.back_up(&file)
            })?;
            let tip = store::Log::open(file.draft())?.tip()?;
            file.keep()?;
            report(session, &self.file, tip, "It is the whole file, so keep it from the players.")
        })
    }
}
