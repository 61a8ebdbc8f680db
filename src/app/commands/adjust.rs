use crate::app::Plan;
use crate::app::grammar::action_number;
use crate::engine::decide::{self, Command};
use crate::error::Result;
use crate::text::clean_text;

/// Set a pool by hand, triggering no rule
#[derive(clap::Args)]
#[command(after_help = "Example: rollbook adjust Isaura health +3 --why \"armor was forgotten\"")]
pub struct Adjust {
    name: String,
    pool: String,
    /// +N, -N or =N
    change: String,
    /// The reason
    #[arg(long, short = 'y', value_name = "TEXT")]
    why: String,
    /// The ruling that this carries out, or the action that was ruled on
    #[arg(long, value_name = "N", value_parser = action_number)]
    ruling: Option<u64>,
}

impl Adjust {
    pub fn plan(self) -> Result<Plan> {
        Plan::act(move |scope| {
            let (name, pool) = scope.pool(&self.name, &self.pool)?;
            let ruling = self.ruling.map(|number| scope.ruling(number)).transpose()?;
            Ok(Command::Adjust(decide::Adjust {
                name,
                pool,
                change: self.change.trim().into(),
                why: clean_text(&self.why)?,
                ruling,
            }))
        })
    }
}
