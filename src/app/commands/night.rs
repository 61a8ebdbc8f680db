use crate::app::Plan;
use crate::app::scope::Scope;
use crate::engine::decide::{Command, NightStart};
use crate::engine::event::{Answer, PlayerId};
use crate::error::Result;
use crate::text::{clean_optional, clean_text, dates::Date};

/// Plan, open, close or cancel a night
#[derive(clap::Subcommand)]
#[command(after_help = "Example: rollbook night start --away Ben")]
pub enum Night {
    /// Put nights in the calendar
    #[command(after_help = "Example: rollbook night plan 2026-01-06 --weekly 10")]
    Plan {
        date: String,
        /// Plan this many nights, a week apart
        #[arg(long, value_name = "N")]
        weekly: Option<u32>,
    },
    /// Open a night, and mark everyone present who is not named and did not answer no
    #[command(after_help = "Example: rollbook night start --away Ben --salt \"wet dog\"")]
    Start {
        /// By default, today
        date: Option<String>,
        /// A player who is away
        #[arg(long, short, value_name = "NAME")]
        away: Vec<String>,
        /// A player who is late
        #[arg(long, short, value_name = "NAME")]
        late: Vec<String>,
        /// A player who answered no, and came
        #[arg(long, value_name = "NAME")]
        present: Vec<String>,
        /// Words that the players choose, so that nobody could pick tonight's dice
        #[arg(long, short, value_name = "TEXT")]
        salt: Option<String>,
        /// Type up a night played on paper: turns are not checked, and no die is seeded
        #[arg(long)]
        from_notes: bool,
    },
    /// Close the night, reveal its dice key and print a receipt
    #[command(after_help = "Example: rollbook night end --summary \"Cast off\"")]
    End {
        /// A line for the list of nights
        #[arg(long, short, value_name = "TEXT")]
        summary: Option<String>,
    },
    /// Call a night off
    #[command(after_help = "Example: rollbook night cancel 2026-01-13 --why snow")]
    Cancel {
        date: String,
        /// The reason
        #[arg(long, short = 'y', value_name = "TEXT")]
        why: Option<String>,
    },
    /// Write or replace a night's summary
    #[command(after_help = "Example: rollbook night summary 2026-01-06 \"Reached the reef\"")]
    Summary { date: String, text: String },
}

/// Each flag names one player, or several with commas.
fn players(scope: &Scope<'_>, typed: &[String]) -> Result<Vec<PlayerId>> {
    let names = typed.iter().flat_map(|typed| match scope.state.player_called(typed) {
        Some(_) => vec![typed.as_str()],
        None => typed.split(',').collect(),
    });
    names.map(|name| scope.state.find_player(name)).collect()
}

/// Those who answered no, and have no mark to say otherwise.
fn said_no(scope: &Scope<'_>, date: Date) -> Result<Vec<PlayerId>> {
    let night = scope.history.night(date)?.unwrap_or_default();
    let is_away =
        |id: &PlayerId| night.answers.get(id) == Some(&Answer::No) && !night.marks.contains_key(id);
    Ok(scope.state.roster_on(date).map(|player| player.id).filter(is_away).collect())
}

impl Night {
    pub fn plan(self) -> Result<Plan> {
        Plan::act(move |scope| {
            Ok(match self {
                Self::Plan { date, weekly } => {
                    Command::NightPlan { date: scope.date(&date)?, weekly }
                }
                Self::Start { date, away, late, present, salt, from_notes } => {
                    let date = date.map_or(Ok(scope.today), |date| scope.date(&date))?;
                    let (mut away, late) = (players(scope, &away)?, players(scope, &late)?);
                    let named = [&away[..], &late, &players(scope, &present)?].concat();
                    away.extend(said_no(scope, date)?.into_iter().filter(|id| !named.contains(id)));
                    Command::NightStart(NightStart {
                        date,
                        away,
                        late,
                        salt: clean_optional(salt)?,
                        from_notes,
                    })
                }
                Self::End { summary } => Command::NightEnd { summary: clean_optional(summary)? },
                Self::Cancel { date, why } => {
                    Command::NightCancel { date: scope.date(&date)?, why: clean_optional(why)? }
                }
                Self::Summary { date, text } => {
                    Command::NightSummary { date: scope.night(&date)?, text: clean_text(&text)? }
                }
            })
        })
    }
}
