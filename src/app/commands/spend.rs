use crate::app::Plan;
use crate::engine::decide::Command;
use crate::error::Result;
use crate::text::{clean_optional, number};

/// Spend points from a pool
#[derive(clap::Args)]
#[command(after_help = "Example: rollbook spend Isaura stealth 2 --for \"past the guard\"")]
pub struct Spend {
    name: String,
    pool: String,
    #[arg(value_name = "N", value_parser = number)]
    points: i32,
    /// What it is for
    #[arg(long = "for", short = 'f', value_name = "TEXT")]
    reason: Option<String>,
}

impl Spend {
    pub fn plan(self) -> Result<Plan> {
        Plan::act(move |scope| {
            let (name, pool) = scope.pool(&self.name, &self.pool)?;
            Ok(Command::Spend {
                name,
                pool,
                points: self.points,
                reason: clean_optional(self.reason)?,
            })
        })
    }
}
