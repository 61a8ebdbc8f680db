use crate::cli::grammar::Plan;
use crate::cli::session::Session;
use crate::error::{Result, refuse};
use crate::history::odds::{Question, odds};
use crate::history::story::{Cast, condition_words};
use crate::text::{names::slug, percent};
use serde_json::{Map, json};

/// Give the exact odds of an attack, test or roll
#[derive(clap::Args)]
#[command(after_help = "Example: rollbook odds roll 2d6+1")]
pub struct Odds {
    /// The command, as it would be typed
    #[arg(required = true, trailing_var_arg = true, allow_hyphen_values = true)]
    command: Vec<String>,
}

impl Odds {
    pub fn plan(self) -> Result<Plan> {
        Plan::run(move |session| show(session, &self.command))
    }
}

fn show(session: &mut Session, words: &[String]) -> Result<()> {
    let make = session.grammar().inner_order(words)?;
    let order = session.make_order(make)?;
    if order.dice.typed.is_some() {
        refuse!("odds covers every way that the dice can fall"; "leave out --dice");
    }
    let (scope, mut output) = session.look()?;
    // People ask before their turn comes, so turn order must not stand in the way.
    let mut state = scope.state.clone();
    crate::engine::rules::turns::clear_the_way(&mut state);
    let question = Question {
        past: scope.past,
        state: &state,
        command: &order.command,
        anyway: order.anyway.as_deref(),
        effects: true,
    };
    let (odds, cast) = (
        odds(&question).or_else(|_| odds(&Question { effects: false, ..question }))?,
        Cast::of(&state),
    );
    let json = || {
        let key = |result: &str| {
            if result.parse::<i64>().is_ok() { result.into() } else { slug(result).to_string() }
        };
        let conditions = odds.conditions.iter().map(|((id, name), chance)| json!({ "name": cast.figure(*id), "condition": name, "chance": chance }));
        let losses = odds.damage.iter().map(
            |((id, pool), mean)| json!({ "name": cast.figure(*id), "pool": pool, "mean": mean }),
        );
        let chances: Map<_, _> =
            odds.results.iter().map(|(result, chance)| (key(result), json!(chance))).collect();
        json!({ "chances": chances, "conditions": conditions.collect::<Vec<_>>(), "losses": losses.collect::<Vec<_>>() })
    };
    output.show(json, |out| {
        let tallest = odds.results.iter().map(|(_, chance)| *chance).fold(0.0, f64::max);
        for (result, chance) in &odds.results {
            out.field(
                result,
                22,
                &format!(
                    "{:>11}  {}",
                    percent(*chance),
                    "#".repeat((chance / tallest * 40.0).round() as usize)
                ),
            );
        }
        for ((id, pool), mean) in &odds.damage {
            out.line(&format!(
                "{} loses {mean:.1} {} on average.",
                cast.figure(*id),
                cast.rules.label(pool)
            ));
        }
        for ((id, name), chance) in &odds.conditions {
            out.line(&format!(
                "{} is left {}: {}.",
                cast.figure(*id),
                condition_words(name),
                percent(*chance)
            ));
        }
    })
}
