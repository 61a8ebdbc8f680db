use crate::app::Plan;
use crate::app::scope::Scope;
use crate::engine::decide::Request;
use crate::engine::decide::{Command, Goal};
use crate::engine::event::Actor;
use crate::engine::rules::sheet_dice;
use crate::error::Result;
use crate::text::{clean_optional, clean_text, number};

/// Roll dice
///
/// Takes 2d6+3, d%, 4dF, D+4, + - * / and brackets; k or kh, kl, dh and dl to keep or drop; ! or
/// !>=5 to explode; ro1 and rr1 to reroll; cs>=8 to count successes, less df1 for failures; max,
/// min, floor and ceil; and labels, as in 1d8[fire]. Outside floor and ceil, each / rounds down.
/// A name, as in d20+str, is read from the sheet of the character that --by names.
#[derive(clap::Args)]
#[command(
    visible_alias = "r",
    after_help = "Example: rollbook roll 2d6+3 --by Ana --for \"the old lock\""
)]
pub struct Roll {
    #[arg(value_name = "EXPR", required = true)]
    expression: Vec<String>,
    /// What it is for
    #[arg(long = "for", short = 'f', value_name = "TEXT")]
    reason: Option<String>,
    /// It succeeds on this or more
    #[arg(long, short, value_name = "N", value_parser = number)]
    vs: Option<i32>,
    /// It succeeds on this or less
    #[arg(long, short, value_name = "N", value_parser = number, conflicts_with = "vs")]
    under: Option<i32>,
    #[command(flatten)]
    maker: Maker,
}

#[derive(clap::Args)]
pub struct Maker {
    /// A player or a character; by default, the GM
    #[arg(long, short, value_name = "NAME")]
    by: Option<String>,
    /// Keep it behind the screen until `reveal`
    #[arg(long)]
    secret: bool,
}

impl Maker {
    pub fn request(
        &self,
        scope: &Scope<'_>,
        command: impl FnOnce(Actor) -> Command,
    ) -> Result<Request> {
        let by = scope.by(self.by.as_deref())?;
        Ok(Request { secret: self.secret, ..command(by).into() })
    }
}

impl Roll {
    pub fn plan(self) -> Result<Plan> {
        let expression = clean_text(
            &self.expression.iter().map(|word| word.trim()).collect::<Vec<_>>().join(" "),
        )?;
        let reason = clean_optional(self.reason)?;
        Plan::act(move |scope| {
            // A secret is checked when it is revealed, and the sheet may have changed by then.
            let expression = match self.maker.secret {
                true => sheet_dice::spelt_out(
                    &scope.state,
                    &expression,
                    scope.by(self.maker.by.as_deref())?,
                )?,
                false => expression,
            };
            let goal = Goal { vs: self.vs, under: self.under };
            self.maker.request(scope, |by| Command::Roll { expression, by, reason, goal })
        })
    }
}
