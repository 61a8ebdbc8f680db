use crate::app::Plan;
use crate::engine::decide::Command;
use crate::error::Result;
use crate::text::clean_optional;

/// Use a turn for something that needs no roll
#[derive(clap::Args)]
#[command(visible_alias = "p", after_help = "Example: rollbook pass Fenn --for \"bars the door\"")]
pub struct Pass {
    name: String,
    /// What they do with it
    #[arg(long = "for", short = 'f', value_name = "TEXT")]
    reason: Option<String>,
}

impl Pass {
    pub fn plan(self) -> Result<Plan> {
        Plan::act(move |scope| {
            Ok(Command::Pass {
                name: scope.state.find_figure(&self.name)?,
                reason: clean_optional(self.reason)?,
            })
        })
    }
}
