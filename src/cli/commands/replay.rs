use crate::cli::as_json;
use crate::cli::console::Console;
use crate::cli::grammar::Plan;
use crate::cli::session::Session;
use crate::cli::views;
use crate::engine::state::{Figure, State};
use crate::error::Result;
use crate::history::Step;
use crate::text::dates::long;
use serde_json::json;

/// Go through a fight or a night, blow by blow
#[derive(clap::Args)]
#[command(after_help = "Example: rollbook replay 1 --step")]
pub struct Replay {
    /// A fight's number or title; by default, the latest
    #[arg(conflicts_with = "night")]
    fight: Option<String>,
    /// A whole night, in place of a fight
    #[arg(long, short, value_name = "DATE")]
    night: Option<String>,
    /// One action at a time, forward and back
    #[arg(long, short)]
    step: bool,
}

impl Replay {
    pub fn plan(self) -> Result<Plan> {
        if self.step {
            Plan::outside(move |session| self.show(session))
        } else {
            Plan::run(move |session| self.show(session))
        }
    }

    fn show(self, session: &mut Session) -> Result<()> {
        let (scope, mut output) = session.look()?;
        let (title, spans) = match &self.night {
            Some(night) => scope
                .night_spans(night)
                .map(|(date, spans)| (format!("The night of {}", long(date)), spans))?,
            None => scope.past.find_fight(self.fight.as_deref()).map(|fight| {
                (format!("F{}: {}", fight.number, fight.title), vec![fight.actions])
            })?,
        };
        let walks =
            spans.into_iter().map(|span| scope.past.walk(span)).collect::<Result<Vec<_>>>()?;
        let steps = walks.into_iter().flatten().collect::<Result<Vec<Step>>>()?;
        let with_state = |step: &Step| {
            let mut json = as_json::step(step, &scope.state);
            (json["round"], json["state"]) = (
                json!(step.after.fight.as_ref().map(|fight| fight.round)),
                as_json::table(&step.after),
            );
            json
        };
        output.show(
            || json!({ "title": title, "steps": steps.iter().map(with_state).collect::<Vec<_>>() }),
            |out| {
                out.heading(&title);
                if self.step {
                    step_through(out, &steps, &scope.state)
                } else {
                    all_at_once(out, &steps, &scope.state)
                }
            },
        )
    }
}

/// Those in the fight, or outside one everybody.
fn show_table(out: &mut Console, step: &Step) {
    let fight = step.after.fight.as_ref().or(step.before.fight.as_ref());
    let figures: Vec<&Figure> = step
        .after
        .at_table()
        .filter(|figure| fight.is_none_or(|fight| fight.figures.contains(&figure.id)))
        .collect();
    views::figures(out, &step.after, &figures, 4, false);
}

fn all_at_once(out: &mut Console, steps: &[Step], today: &State) {
    let mut round = None;
    for (index, step) in steps.iter().enumerate() {
        let now = step.after.fight.as_ref().map(|fight| (fight.number, fight.round));
        if std::mem::replace(&mut round, now) != now {
            out.blank();
            views::round(&step.after).iter().for_each(|round| out.heading(round));
        }
        views::step(out, step, today);
        if step.action.has("fight_started")
            || step.action.has("fight_ended")
            || (index + 1 == steps.len() && now.is_some())
        {
            show_table(out, step);
        }
    }
}

fn step_through(out: &mut Console, steps: &[Step], today: &State) {
    let mut at = 0;
    while let Some(step) = steps.get(at) {
        out.blank();
        views::step(out, step, today);
        out.blank();
        show_table(out, step);
        out.indented(
            4,
            &format!("Tokens: {}. {}", step.after.tokens, views::whats_next(&step.after)),
        );
        out.line(&format!(
            "[{} of {}] Enter: forward. b: back. A number: that action. q: quit.",
            at + 1,
            steps.len()
        ));
        out.flush();
        let mut reply = String::new();
        if out.failure.is_some() || !matches!(std::io::stdin().read_line(&mut reply), Ok(1..)) {
            return;
        }
        at = match reply.trim().trim_start_matches('#') {
            "" | "n" | "next" | "f" => at + 1,
            "b" | "back" | "p" => at.saturating_sub(1),
            "q" | "quit" => return,
            number => {
                steps.iter().position(|step| number.parse() == Ok(step.action.number)).unwrap_or(at)
            }
        };
    }
}
