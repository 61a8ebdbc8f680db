use crate::app::Plan;
use crate::engine::decide::Command;
use crate::engine::rules::resolve;
use crate::error::Result;
use crate::text::clean_optional;

/// Use a turn for something that needs no roll
#[derive(clap::Args)]
#[command(visible_alias = "p", after_help = "Example: rollbook pass Fenn --for \"bars the door\"")]
pub struct Pass {
    /// By default, whoever's turn it is
    name: Option<String>,
    /// What they do with it
    #[arg(long = "for", short = 'f', value_name = "TEXT")]
    reason: Option<String>,
}

impl Pass {
    pub fn plan(self) -> Result<Plan> {
        Plan::act(move |scope| {
            let name = match &self.name {
                Some(name) => scope.state.find_figure(name)?,
                None => resolve::assumed_actor(&scope.state, "pass Fenn")?.id,
            };
            Ok(Command::Pass { name, reason: clean_optional(self.reason)? })
        })
    }
}
