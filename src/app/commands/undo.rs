use crate::app::Plan;
use crate::app::grammar::action_number;
use crate::engine::decide::Command;
use crate::error::Result;
use crate::text::clean_optional;

/// Take back the last action; nothing is deleted
#[derive(clap::Args)]
#[command(
    visible_alias = "u",
    after_help = "Example: rollbook undo --from 12 --why \"wrong target\""
)]
pub struct Undo {
    /// Take back this action and all after it
    #[arg(long, value_name = "N", value_parser = action_number, conflicts_with = "only")]
    from: Option<u64>,
    /// Take back just this note or roll, leaving later actions
    #[arg(long, value_name = "N", value_parser = action_number)]
    only: Option<u64>,
    /// The reason
    #[arg(long, short = 'y', value_name = "TEXT")]
    why: Option<String>,
}

impl Undo {
    pub fn plan(self) -> Result<Plan> {
        Plan::command(Command::Undo {
            from: self.from,
            only: self.only,
            why: clean_optional(self.why)?,
        })
    }
}
