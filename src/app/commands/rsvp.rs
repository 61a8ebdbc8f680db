use crate::app::Plan;
use crate::app::grammar::one_of;
use crate::app::scope::Scope;
use crate::engine::decide::Command;
use crate::engine::event::Answer;
use crate::engine::state::NightState;
use crate::error::{Result, refuse};
use crate::text::dates::Date;

/// Say whether a player means to come
///
/// It is no attendance mark, but `night start` takes a no as away unless told otherwise.
#[derive(clap::Args)]
#[command(after_help = "Example: rollbook rsvp Ben no")]
pub struct Rsvp {
    name: String,
    #[arg(ignore_case = true, value_parser = one_of::<Answer>())]
    answer: Answer,
    /// By default, the next planned night
    #[arg(long, short, value_name = "DATE")]
    night: Option<String>,
}

fn next_night(scope: &Scope<'_>) -> Result<Date> {
    let nights = scope.history.nights()?;
    match nights.range(scope.today..).find(|(_, night)| night.state == NightState::Planned) {
        Some((date, _)) => Ok(*date),
        None => refuse!("no night is planned"; "the GM adds one with `rollbook night plan DATE`"),
    }
}

impl Rsvp {
    pub fn plan(self) -> Result<Plan> {
        Plan::act(move |scope| {
            let name = scope.state.find_player(&self.name)?;
            let night =
                self.night.map_or_else(|| next_night(scope), |typed| scope.night(&typed))?;
            Ok(Command::Rsvp { name, answer: self.answer, night })
        })
    }
}
