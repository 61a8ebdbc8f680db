use crate::app::Plan;
use crate::engine::decide::Command;
use crate::error::Result;

/// End the adventure
#[derive(clap::Subcommand)]
#[command(after_help = "Example: rollbook adventure end")]
pub enum Adventure {
    /// End the adventure and its scene; in Serpentine, the living are refilled
    #[command(after_help = "Example: rollbook adventure end")]
    End,
}

impl Adventure {
    pub fn plan(self) -> Result<Plan> {
        Plan::command(Command::AdventureEnd {})
    }
}
