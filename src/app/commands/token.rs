use crate::app::Plan;
use crate::engine::decide::Command;
use crate::error::Result;
use crate::text::{clean_text, number};

/// Put tokens in the bowl, or take one
#[derive(clap::Subcommand)]
#[command(after_help = "Example: rollbook token award 2 --why \"solved the riddle\"")]
pub enum Token {
    /// Put tokens in the bowl
    #[command(after_help = "Example: rollbook token award 2 --why \"solved the riddle\"")]
    Award {
        #[arg(value_name = "N", value_parser = number)]
        count: i32,
        /// The reason
        #[arg(long, short = 'y', value_name = "TEXT")]
        why: String,
    },
    /// Take back tokens that should not have been awarded
    #[command(after_help = "Example: rollbook token withdraw 1 --why \"counted twice\"")]
    Withdraw {
        #[arg(value_name = "N", value_parser = number)]
        count: i32,
        /// The reason
        #[arg(long, short = 'y', value_name = "TEXT")]
        why: String,
    },
    /// Take a token, to refill a pool
    #[command(after_help = "Example: rollbook token take Isaura warfare")]
    Take { name: String, pool: String },
}

impl Token {
    pub fn plan(self) -> Result<Plan> {
        Plan::act(move |scope| match self {
            Self::Award { count, why } => Ok(Command::TokenAward { count, why: clean_text(&why)? }),
            Self::Withdraw { count, why } => {
                Ok(Command::TokenWithdraw { count, why: clean_text(&why)? })
            }
            Self::Take { name, pool } => {
                scope.pool(&name, &pool).map(|(name, pool)| Command::TokenTake { name, pool })
            }
        })
    }
}
