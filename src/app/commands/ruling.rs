use crate::app::Plan;
use crate::app::grammar::{action_number, one_of};
use crate::engine::decide::Command;
use crate::engine::event::Verdict;
use crate::error::Result;
use crate::text::clean_text;

/// Give the GM's word on an action; `adjust` carries it out
#[derive(clap::Args)]
#[command(after_help = "Example: rollbook ruling 12 overturned \"The shield counts.\"")]
pub struct Ruling {
    #[arg(value_name = "N", value_parser = action_number)]
    action: u64,
    #[arg(value_parser = one_of::<Verdict>())]
    verdict: Verdict,
    text: String,
}

impl Ruling {
    pub fn plan(self) -> Result<Plan> {
        Plan::command(Command::Ruling {
            action: self.action,
            verdict: self.verdict,
            text: clean_text(&self.text)?,
        })
    }
}
