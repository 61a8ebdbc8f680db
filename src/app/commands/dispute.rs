use crate::app::Plan;
use crate::app::grammar::action_or_roll;
use crate::engine::decide::Command;
use crate::engine::event::Actor;
use crate::error::Result;
use crate::text::clean_text;

#[derive(clap::Args)]
pub struct Remark {
    /// The action in question, or an imported roll such as 12.3
    #[arg(value_name = "N", value_parser = action_or_roll)]
    action: (u64, Option<u32>),
    text: String,
    /// Who says so; a player at the live table need not say
    #[arg(long, short, value_name = "NAME")]
    by: Option<String>,
}

impl Remark {
    pub fn plan(self, command: fn(u64, String, Actor) -> Command) -> Result<Plan> {
        Plan::act(move |scope| {
            scope.standing(self.action)?;
            Ok(command(self.action, clean_text(&self.text)?, scope.signed_by(self.by.as_deref())?))
        })
    }
}

/// Challenge an action, on the record
#[derive(clap::Args)]
#[command(after_help = "Example: rollbook dispute 12 \"I had my shield up.\" --by Ben")]
pub struct Dispute {
    #[command(flatten)]
    remark: Remark,
}

impl Dispute {
    pub fn plan(self) -> Result<Plan> {
        self.remark.plan(|action, text, by| Command::Dispute { action, text, by })
    }
}
