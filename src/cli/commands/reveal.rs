use crate::cli::grammar::{Plan, action_number};
use crate::cli::session::Session;
use crate::cli::{as_json, views};
use crate::engine::decide::Command;
use crate::error::Result;
use crate::history::secrets;
use serde_json::json;

/// Lay open a secret roll or note
#[derive(clap::Args)]
#[command(after_help = "Example: rollbook reveal 12")]
pub struct Reveal {
    #[arg(value_name = "N", value_parser = action_number)]
    action: u64,
    /// Only show it to the GM again, and log nothing
    #[arg(long)]
    peek: bool,
}

impl Reveal {
    pub fn plan(self) -> Result<Plan> {
        match self {
            Self { action, peek: true } => Plan::run(move |session| peek(session, action)),
            Self { action, peek: false } => Plan::command(Command::Reveal { action }),
        }
    }
}

fn peek(session: &mut Session, action: u64) -> Result<()> {
    let (scope, mut output) = session.look()?;
    let (hidden, then) = (secrets::peek(&scope.past, action)?, scope.past.step(action)?.after);
    output.show(
        || json!({ "action": action, "secret": as_json::events(&hidden) }),
        |out| views::secret(out, action, &hidden, &then),
    )
}
