use super::dispute::Remark;
use crate::app::Plan;
use crate::engine::decide::Command;
use crate::error::Result;

/// Add to the discussion of a disputed action
#[derive(clap::Args)]
#[command(after_help = "Example: rollbook comment 12 \"He did say so.\" --by Ana")]
pub struct Comment {
    #[command(flatten)]
    remark: Remark,
}

impl Comment {
    pub fn plan(self) -> Result<Plan> {
        self.remark.plan(|action, text, by| Command::Comment { action, text, by })
    }
}
