use crate::campaign::{self, Command, Toggle};
use crate::cli::grammar::{Plan, action_number};
use crate::cli::session::Scope;
use crate::error::Result;
use crate::event::FigureId;
use crate::rules::{self, sheet::own_name};
use crate::text::{Word, clean_optional, clean_text, names, number};

fn pool_of(scope: &Scope<'_>, name: &str, pool: &str) -> Result<(FigureId, Word)> {
    let figure = scope.state.find_figure(name)?;
    Ok((figure, rules::find_pool(&scope.state, figure, pool)?))
}

/// Spend points from a pool
#[derive(clap::Args)]
#[command(after_help = "Example: rollbook spend Isaura stealth 2 --for \"past the guard\"")]
pub struct Spend {
    name: String,
    pool: String,
    #[arg(value_name = "N", value_parser = number)]
    points: i32,
    /// What it is for
    #[arg(long = "for", short = 'f', value_name = "TEXT")]
    reason: Option<String>,
}

impl Spend {
    pub fn plan(self) -> Result<Plan> {
        Plan::order(move |scope| {
            let (name, pool) = pool_of(scope, &self.name, &self.pool)?;
            Ok(Command::Spend {
                name,
                pool,
                points: self.points,
                reason: clean_optional(self.reason)?,
            })
        })
    }
}

/// Set a pool by hand, triggering no rule
#[derive(clap::Args)]
#[command(after_help = "Example: rollbook adjust Isaura health +3 --why \"armor was forgotten\"")]
pub struct Adjust {
    name: String,
    pool: String,
    /// +N, -N or =N
    change: String,
    /// The reason
    #[arg(long, short = 'y', value_name = "TEXT")]
    why: String,
    /// The ruling that this carries out, or the action that was ruled on
    #[arg(long, value_name = "N", value_parser = action_number)]
    ruling: Option<u64>,
}

impl Adjust {
    pub fn plan(self) -> Result<Plan> {
        Plan::order(move |scope| {
            let (name, pool) = pool_of(scope, &self.name, &self.pool)?;
            let thread = self.ruling.map(|number| scope.past.thread(number)).transpose()?.flatten();
            let named = thread
                .iter()
                .flat_map(|thread| &thread.remarks)
                .find(|r| Some(r.action) == self.ruling && r.verdict().is_some());
            let ruling = named
                .map(|remark| remark.action)
                .or(thread.as_ref().and_then(|thread| thread.ruling()))
                .or(self.ruling);
            Ok(Command::Adjust(campaign::Adjust {
                name,
                pool,
                change: self.change.trim().into(),
                why: clean_text(&self.why)?,
                ruling,
            }))
        })
    }
}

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
    /// Take a token, to refill a pool
    #[command(after_help = "Example: rollbook token take Isaura warfare")]
    Take { name: String, pool: String },
}

impl Token {
    pub fn plan(self) -> Result<Plan> {
        Plan::order(move |scope| match self {
            Self::Award { count, why } => Ok(Command::TokenAward { count, why: clean_text(&why)? }),
            Self::Take { name, pool } => {
                pool_of(scope, &name, &pool).map(|(name, pool)| Command::TokenTake { name, pool })
            }
        })
    }
}

/// Add or remove a condition
#[derive(clap::Args)]
#[command(after_help = "Example: rollbook condition Isaura add \"on fire\"")]
pub struct Condition {
    name: String,
    change: Toggle,
    /// One that the rules know has its full effect
    #[arg(required = true)]
    condition: Vec<String>,
}

impl Condition {
    pub fn plan(self) -> Result<Plan> {
        Plan::order(move |scope| {
            let (figure, typed) = (
                scope.state.figure(scope.state.find_figure(&self.name)?)?,
                self.condition.join(" "),
            );
            let (held, known) =
                (figure.conditions.iter().map(Word::as_str), rules::of(&scope.state).conditions());
            let condition = match (
                self.change,
                held.clone().chain(known.iter().copied()).find(|name| names::same(name, &typed)),
            ) {
                (_, Some(exact)) => exact.into(),
                (Toggle::Remove, None) => names::choose("condition", &typed, held)
                    .map(Word::from)
                    .or_else(|_| own_name(&typed))?,
                (Toggle::Add, None) => {
                    let near = names::choose("condition", &typed, known.iter().copied())
                        .ok()
                        .or(names::nearest(&typed, known.iter().copied()));
                    scope.notices.extend(near.map(|near| format!("The rules do not know \"{typed}\", so it has no effect. They do know {near}.")));
                    own_name(&typed)?
                }
            };
            Ok(Command::Condition { name: figure.id, change: self.change, condition })
        })
    }
}
