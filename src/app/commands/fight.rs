use super::{character::SheetFile, foe};
use crate::app::Plan;
use crate::app::scope::{Look, Scope};
use crate::app::{View, words::Words};
use crate::engine::decide::{Command, FightStart};
use crate::engine::event::Event;
use crate::engine::rules::sheet::Sheet;
use crate::error::Result;
use crate::history::spans::FightSpan;
use crate::text::{
    dates::{Date, long},
    tidy_name,
};
use serde::Serialize;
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
            Self::Start { title, names, foes: None } => {
                Plan::act(move |scope| start(scope, &title, &names, Vec::new()))
            }
            Self::Start { title, names, foes: Some(file) } => {
                SheetFile::then(file, move |file, scope| {
                    file.sheets(scope, true).and_then(|sheets| start(scope, &title, &names, sheets))
                })
            }
            Self::Join { names } => Plan::act(move |scope| {
                Ok(Command::FightJoin { names: scope.state.find_figures(&names)? })
            }),
            Self::Leave { names } => Plan::act(move |scope| {
                Ok(Command::FightLeave { names: scope.state.find_figures(&names)? })
            }),
            Self::End => Plan::command(Command::FightEnd {}),
            Self::List => Plan::look_back(|look, reply| reply.show(&list(look)?)),
        }
    }
}

fn start(scope: &Scope<'_>, title: &str, names: &[String], foes: Vec<Sheet>) -> Result<Command> {
    let names = scope.state.find_figures(names).map_err(|error| {
        let remedy = error.remedy().unwrap_or_default().to_owned();
        error.hint(remedy + "; a title of several words goes in double quotes")
    })?;
    let fight = scope.state.counters.fights.saturating_add(1);
    Ok(Command::FightStart(FightStart {
        fight,
        title: tidy_name(title)?,
        names,
        foes: foe::allot(scope, foes)?,
    }))
}

#[derive(Serialize)]
struct Fights {
    fights: Vec<Listed>,
}

#[derive(Serialize)]
struct Listed {
    fight: u32,
    title: String,
    night: Option<Date>,
    first: u64,
    last: u64,
    over: bool,
}

fn list(look: &Look<'_>) -> Result<Fights> {
    let nights = look.past.standing_of_kinds(&["night_started", "night_ended"])?;
    let listed = |FightSpan { number, title, actions, over }| {
        let (first, last) = actions.into_inner();
        let night = match nights[..nights.partition_point(|(row, _)| row.action < first)].last() {
            Some((_, Event::NightStarted(started))) => Some(started.date),
            _ => None,
        };
        Listed { fight: number, title, night, first, last, over }
    };
    Ok(Fights { fights: look.past.fights()?.into_iter().map(listed).collect() })
}

impl View for Fights {
    fn words(&self, out: &mut Words) {
        for Listed { fight, title, night, first, last, over } in &self.fights {
            let when = night.map_or("between nights".into(), long);
            let end = if *over { format!("to #{last}") } else { "and still on".into() };
            out.field(&format!("F{fight:<4} {when}"), 21, &format!("{title} (#{first} {end})"));
        }
        if self.fights.is_empty() {
            out.line("No fights yet. Start one with `rollbook fight start TITLE`.");
        }
    }
}
