use super::init;
use crate::app::Plan;
use crate::engine::decide::Command;
use crate::error::Result;

/// Give a new seed to a log that has lost its own
///
/// The open seal is abandoned on the record, and rolls made under it can never be checked.
#[derive(clap::Args)]
#[command(after_help = "Example: rollbook rekey")]
pub struct Rekey {
    /// Fix the dice from these words, for demos and tests
    #[arg(long, value_name = "TEXT")]
    seed: Option<String>,
}

impl Rekey {
    pub fn plan(self) -> Result<Plan> {
        Plan::run(move |call| {
            call.refuse_in_script()?;
            call.write(|call| {
                call.app.writer()?.give_seed(init::seed(self.seed.as_deref())?)?;
                call.perform(Box::new(|_| Ok(Command::Rekey {}.into()))).map(drop)
            })
        })
    }
}
