use crate::cli::as_json;
use crate::cli::console::Console;
use crate::cli::grammar::{Plan, action_number, take_flag};
use crate::cli::progress;
use crate::cli::scope::Scope;
use crate::cli::session::Session;
use crate::cli::views;
use crate::engine::rules::{options, sheet};
use crate::engine::state::State;
use crate::error::{Result, refuse};
use crate::history::story::{Cast, condition_words};
use crate::history::what_if::{Alternative, Scenario, Spread};
use crate::limits;
use crate::text::{comma_list, count, percent};
use serde_json::{Value, json};

/// Replay a fight with another command, die or rule
///
/// Everything from action N to the end of its fight is decided again, reusing the real dice.
/// Any other die that it needs is made up, and marked. Nothing is logged.
#[derive(clap::Args)]
#[command(after_help = "Example: rollbook what-if 12 --rule ties=succeed")]
pub struct WhatIf {
    /// An action, or a whole fight as F3
    #[arg(value_name = "N")]
    from: String,
    /// Another reading of a rule, from that action on
    #[arg(long, value_name = "OPTION=VALUE")]
    rule: Vec<String>,
    /// Try this many sets of throwaway dice, and give the spread
    #[arg(long, value_name = "N")]
    runs: Option<String>,
    /// The command in its place, or just --dice FACES
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    command: Vec<String>,
}

impl WhatIf {
    pub fn plan(mut self) -> Result<Plan> {
        self.rule.extend(take_flag(&mut self.command, "--rule")?);
        let runs = take_flag(&mut self.command, "--runs")?.pop().or(self.runs.take());
        let runs = runs
            .map(|runs| crate::text::number(&runs))
            .transpose()?
            .map(|runs| u32::try_from(runs).unwrap_or(0));
        if runs.is_some_and(|runs| !(1..=limits::RUNS).contains(&runs)) {
            refuse!("that is outside the limit of 1 to 100,000 runs"; "try --runs 1000");
        }
        Plan::run(move |session| self.show(session, runs))
    }

    fn show(self, session: &mut Session, runs: Option<u32>) -> Result<()> {
        let past = session.look()?.0.past;
        let fight_start = |_| past.find_fight(Some(&self.from)).map(|fight| *fight.actions.start());
        let number = action_number(&self.from).or_else(fight_start)?;
        let first =
            session.standing(number).and_then(|number| session.look()?.0.past.step(number))?;
        let make = (!self.command.is_empty())
            .then(|| super::amend::replacement(session, &self.command, &first.action))
            .transpose()?;
        let (scope, mut output) = session.look()?;
        let mut then = Scope {
            past: scope.past.after(first.action.number - 1)?,
            state: first.before.clone(),
            notices: Vec::new(),
            ..scope
        };
        let order = make.map(|make| make(&mut then)).transpose()?;
        let rules = sheet::split_pairs(&self.rule)?
            .into_iter()
            .map(|(option, value)| options::find(&scope.state, &option, &value));
        let scenario = Scenario::new(&scope.past, &first, order, rules.collect::<Result<_>>()?)?;
        let played = scenario.play(0)?;
        let Some(last) = played.last() else { return Ok(()) };
        let progress = progress::bar("Trying", runs.unwrap_or(0).into(), 2_000);
        let spread = runs.map(|runs| scenario.spread(runs, || progress.inc(1))).transpose()?;
        drop(progress);
        let cast = Cast::new([&scope.state, &last.after, &last.actual.after]);
        output.show(
            || to_json(&played, last, spread.as_ref(), &scope.state, &cast),
            |out| print(out, &played, last, spread.as_ref(), &scope.state, &cast),
        )
    }
}

fn to_json(
    played: &[Alternative<'_>],
    last: &Alternative<'_>,
    spread: Option<&Spread>,
    today: &State,
    cast: &Cast<'_>,
) -> Value {
    let step = |step: &Alternative<'_>| {
        json!({
            "action": step.actual.action.number,
            "differs": step.differs(),
            "actual": step.actual.tell(today).in_full(),
            "alternative": step.tell(today).in_full(),
            "skipped": step.skipped,
            "throwaway": step.has_throwaways(),
        })
    };
    let spread = spread.map(|spread| {
        let figures = spread
            .figures
            .iter()
            .map(|(id, outcomes)| (cast.figure(*id).to_owned(), json!(outcomes)));
        json!({ "runs": spread.runs, "characters": figures.collect::<serde_json::Map<_, _>>() })
    });
    json!({
        "actual": as_json::table(&last.actual.after),
        "alternative": as_json::table(&last.after),
        "first_difference": played.iter().find(|step| step.differs()).map(|step| step.actual.action.number),
        "steps": played.iter().map(step).collect::<Value>(),
        "spread": spread,
    })
}

fn print(
    out: &mut Console,
    played: &[Alternative<'_>],
    last: &Alternative<'_>,
    spread: Option<&Spread>,
    today: &State,
    cast: &Cast<'_>,
) {
    let Some(first) = played.iter().position(Alternative::differs) else {
        return out.heading(&format!(
            "No difference: deciding {} again gives just what happened.",
            count(played.len(), "action")
        ));
    };
    out.heading(&format!("The first difference is at #{}.", played[first].actual.action.number));
    for step in &played[first..] {
        let (number, mut was, mut instead) =
            (step.actual.action.number, step.actual.tell(today), step.tell(today));
        let label = format!("#{number}");
        if step.skipped.is_none()
            && was.story == instead.story
            && number != played[first].actual.action.number
        {
            out.field(&format!("{label} same"), label.len() + 10, &was.headline());
            continue;
        }
        if step.skipped.is_some() {
            (was.working, instead.working) = Default::default();
        }
        was.marks.clear();
        views::told(out, &format!("{label} happened"), &was, false);
        views::told(out, &format!("{:width$} what if ", "", width = label.len()), &instead, false);
    }
    out.blank();
    out.heading(&format!("At the end, after #{}:", last.actual.action.number));
    if !views::differences(out, ("happened", &last.actual.after), ("what if", &last.after)) {
        out.line("Everyone stands as they really did.");
    }
    match spread {
        Some(spread) => print_spread(out, spread, cast),
        None if played.iter().any(Alternative::has_throwaways) => {
            out.notice("Some of these dice were never rolled, so this is one way it could have gone. Add --runs 1000 for the spread.");
        }
        None => {}
    }
}

fn print_spread(out: &mut Console, spread: &Spread, cast: &Cast<'_>) {
    out.blank();
    out.heading(&format!("Over {} of throwaway dice:", count(spread.runs, "set")));
    for (id, outcomes) in &spread.figures {
        let pools = outcomes.pools.iter().map(|(pool, range)| match range.least == range.most {
            true => format!("{} always {}", cast.rules.label(pool), range.least),
            false => format!(
                "{} {} to {} (mean {:.1})",
                cast.rules.label(pool),
                range.least,
                range.most,
                range.mean
            ),
        });
        let conditions = outcomes
            .conditions
            .iter()
            .map(|(name, share)| format!("{} {}", condition_words(name), percent(*share)));
        out.field(cast.figure(*id), 16, &comma_list(pools.chain(conditions)));
    }
}
