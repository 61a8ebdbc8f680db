use crate::app::Plan;
use crate::app::grammar::one_of;
use crate::app::scope::Scope;
use crate::engine::decide::{self, Command};
use crate::engine::event::Mark;
use crate::engine::state::NightState;
use crate::error::{Result, refuse};
use crate::text::{clean_optional, dates::Date};

/// Mark or correct a player's attendance
#[derive(clap::Args)]
#[command(after_help = "Example: rollbook attend Ben late --note \"missed the bus\"")]
pub struct Attend {
    name: String,
    #[arg(ignore_case = true, value_parser = one_of::<Mark>())]
    mark: Mark,
    /// By default, the open night, or else today's or the last one played
    #[arg(long, short, value_name = "DATE")]
    night: Option<String>,
    /// A word of explanation
    #[arg(long, value_name = "TEXT")]
    note: Option<String>,
}

fn usual_night(scope: &Scope<'_>) -> Result<Date> {
    if let Some(open) = scope.state.night {
        return Ok(open.date);
    }
    let nights = scope.history.nights()?;
    let played = nights.iter().rfind(|(_, night)| night.state == NightState::Played);
    match nights.get_key_value(&scope.today).or(played) {
        Some((date, _)) => Ok(*date),
        None => {
            refuse!("no night is open, and none has been played"; "say which with --night DATE")
        }
    }
}

impl Attend {
    pub fn plan(self) -> Result<Plan> {
        Plan::act(move |scope| {
            let (name, note) = (scope.state.find_player(&self.name)?, clean_optional(self.note)?);
            let night =
                self.night.map_or_else(|| usual_night(scope), |typed| scope.night(&typed))?;
            Ok(Command::Attend(decide::Attend {
                name,
                mark: self.mark,
                night,
                note,
                past: night < scope.today,
            }))
        })
    }
}
