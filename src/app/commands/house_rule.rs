use crate::app::Plan;
use crate::engine::decide::Command;
use crate::error::Result;
use crate::text::{clean_text, tidy_name};

/// Write a rule in prose, for the Talk page
#[derive(clap::Args)]
#[command(after_help = "Example: rollbook house-rule \"Cocked dice\" \"Roll them again.\"")]
pub struct HouseRule {
    /// A rule of the same title is replaced
    title: String,
    text: String,
}

impl HouseRule {
    pub fn plan(self) -> Result<Plan> {
        Plan::command(Command::HouseRule {
            title: tidy_name(&self.title)?,
            text: clean_text(&self.text)?,
        })
    }
}
