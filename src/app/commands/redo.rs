use crate::app::Plan;
use crate::engine::decide::Command;
use crate::error::Result;

/// Take back the last undo
#[derive(clap::Args)]
#[command(after_help = "Example: rollbook redo")]
pub struct Redo {}

impl Redo {
    pub fn plan(self) -> Result<Plan> {
        Plan::command(Command::Redo {})
    }
}
