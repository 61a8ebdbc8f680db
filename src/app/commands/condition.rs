use crate::app::Plan;
use crate::app::grammar::{action_number, one_of};
use crate::engine::decide::{Command, Toggle};
use crate::engine::rules::{self, sheet::own_name};
use crate::error::Result;
use crate::text::{Word, names};

/// Add or remove a condition
#[derive(clap::Args)]
#[command(after_help = "Example: rollbook condition Isaura add \"on fire\"")]
pub struct Condition {
    name: String,
    #[arg(value_parser = one_of::<Toggle>())]
    change: Toggle,
    /// One that the rules know has its full effect
    #[arg(required = true)]
    condition: Vec<String>,
    /// The ruling that this carries out, or the action that it was on
    #[arg(long, value_name = "N", value_parser = action_number)]
    ruling: Option<u64>,
}

impl Condition {
    pub fn plan(self) -> Result<Plan> {
        Plan::act(move |scope| {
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
            let ruling = self.ruling.map(|number| scope.ruling(number)).transpose()?;
            Ok(Command::Condition { name: figure.id, change: self.change, condition, ruling })
        })
    }
}
