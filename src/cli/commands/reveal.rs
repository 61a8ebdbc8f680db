use crate::campaign::Command;
use crate::cli::grammar::{Plan, action_number};
use crate::error::Result;

/// Lay open a secret roll or note
#[derive(clap::Args)]
#[command(after_help = "Example: rollbook reveal 12")]
pub struct Reveal {
    #[arg(value_name = "N", value_parser = action_number)]
    action: u64,
}

impl Reveal {
    pub fn plan(self) -> Result<Plan> {
        Plan::command(Command::Reveal { action: self.action })
    }
}
