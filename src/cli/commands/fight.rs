use super::{character::SheetFile, foe};
use crate::cli::grammar::Plan;
use crate::cli::session::Session;
use crate::engine::decide::{Command, FightStart};
use crate::engine::event::Event;
use crate::error::Result;
use crate::text::{clean_name, dates::long};
use serde_json::json;
use std::path::PathBuf;

/// Start, end or list fights
#[derive(clap::Subcommand)]
#[command(after_help = "Example: rollbook fight start \"Ambush on the quay\"")]
pub enum Fight {
    /// Start a fight
    #[command(after_help = "Example: rollbook fight start \"Ambush on the quay\"")]
    Start {
        title: String,
        /// Who is in it; by default, the foes and the characters who are here
        #[arg(value_name = "NAME")]
        names: Vec<String>,
        /// Add the foes in this file too
        #[arg(long, value_name = "FILE")]
        foes: Option<PathBuf>,
    },
    /// Bring someone into the fight
    #[command(after_help = "Example: rollbook fight join Fenn")]
    Join {
        #[arg(value_name = "NAME", required = true)]
        names: Vec<String>,
    },
    /// Take someone out of the fight
    #[command(after_help = "Example: rollbook fight leave Fenn")]
    Leave {
        #[arg(value_name = "NAME", required = true)]
        names: Vec<String>,
    },
    /// End the fight
    #[command(after_help = "Example: rollbook fight end")]
    End,
    /// List every fight
    #[command(after_help = "Example: rollbook fight list")]
    List,
}

impl Fight {
    pub fn plan(self) -> Result<Plan> {
        match self {
            Self::Start { title, names, foes } => {
                let file = foes.as_deref().map(SheetFile::open).transpose()?;
                Plan::order(move |scope| {
                    let sheets = file.map_or(Ok(Vec::new()), |file| file.sheets(scope, true))?;
                    let (fight, names) = (
                        scope.state.counters.fights.saturating_add(1),
                        scope.state.find_figures(&names).map_err(|error| {
                            let remedy = format!(
                                "{}; a title of several words goes in double quotes",
                                error.remedy().unwrap_or_default()
                            );
                            error.hint(remedy)
                        })?,
                    );
                    Ok(Command::FightStart(FightStart {
                        fight,
                        title: clean_name(&title)?,
                        names,
                        foes: foe::allot(scope, sheets)?,
                    }))
                })
            }
            Self::Join { names } => Plan::order(move |scope| {
                Ok(Command::FightJoin { names: scope.state.find_figures(&names)? })
            }),
            Self::Leave { names } => Plan::order(move |scope| {
                Ok(Command::FightLeave { names: scope.state.find_figures(&names)? })
            }),
            Self::End => Plan::command(Command::FightEnd {}),
            Self::List => Plan::run(list),
        }
    }
}

fn list(session: &mut Session) -> Result<()> {
    let (scope, mut output) = session.look()?;
    let (fights, nights) =
        (scope.past.fights()?, scope.past.standing_of_kinds(&["night_started", "night_ended"])?);
    let night = |action: &u64| match nights
        [..nights.partition_point(|(row, _)| row.action < *action)]
        .last()
    {
        Some((_, Event::NightStarted(started))) => Some(started.date),
        _ => None,
    };
    let json = |fight: &crate::history::spans::FightSpan| {
        let (first, last) = (fight.actions.start(), fight.actions.end());
        json!({ "fight": fight.number, "title": fight.title, "night": night(first), "first": first, "last": last, "over": fight.over })
    };
    output.show(
        || json!({ "fights": fights.iter().map(json).collect::<Vec<_>>() }),
        |out| {
            for fight in &fights {
                let (first, last) = (fight.actions.start(), fight.actions.end());
                let (when, end) = (
                    night(first).map_or("between nights".into(), long),
                    if fight.over { format!("to #{last}") } else { "and still on".into() },
                );
                out.field(
                    &format!("F{:<4} {when}", fight.number),
                    21,
                    &format!("{} (#{first} {end})", fight.title),
                );
            }
            if fights.is_empty() {
                out.line("No fights yet. Start one with `rollbook fight start TITLE`.");
            }
        },
    )
}
