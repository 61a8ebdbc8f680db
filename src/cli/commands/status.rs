use crate::cli::as_json;
use crate::cli::grammar::{Plan, action_number};
use crate::cli::session::Session;
use crate::cli::views;
use crate::engine::state::Figure;
use crate::error::Result;

/// Show the table: pools, wounds, tokens, and who has yet to act
#[derive(clap::Args)]
#[command(visible_alias = "s", after_help = "Example: rollbook status --at 12")]
pub struct Status {
    /// One character or foe
    name: Option<String>,
    /// As it was just after this action
    #[arg(long, value_name = "N", value_parser = action_number)]
    at: Option<u64>,
}

impl Status {
    pub fn plan(self) -> Result<Plan> {
        Plan::run(move |session| self.show(session))
    }

    fn show(self, session: &mut Session) -> Result<()> {
        let (scope, mut output) = session.look()?;
        let state = self.at.map_or(Ok(scope.state.clone()), |number| {
            scope.past.step(number).map(|step| step.after)
        })?;
        // Someone renamed since then answers to today's name too.
        let today =
            |name: &str| scope.state.find_figure(name).ok().filter(|&id| state.get(id).is_some());
        let named = self
            .name
            .as_deref()
            .map(|name| state.find_figure(name).or_else(|error| today(name).ok_or(error)))
            .transpose()?;
        let mut figures: Vec<&Figure> = state
            .all_figures()
            .filter(|figure| named.map_or(!figure.retired, |id| id == figure.id))
            .collect();
        figures.sort_by_key(|figure| figure.foe);
        let json = || {
            let mut status = as_json::status(&state, figures.iter().copied());
            status["action"] = self.at.unwrap_or(scope.past.tip.action).into();
            status
        };
        output.show(json, |out| {
            out.heading(&format!(
                "{}{}",
                self.at.map(|number| format!("After #{number}. ")).unwrap_or_default(),
                views::whereabouts(&state)
            ));
            for side in figures.chunk_by(|a, b| a.foe == b.foe) {
                out.blank();
                views::figures(out, &state, side, 0, true);
            }
            let next = views::whats_next(&state);
            if !next.is_empty() {
                out.blank();
                out.line(&next);
            }
        })
    }
}
