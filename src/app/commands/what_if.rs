use crate::app::Call;
use crate::app::Plan;
use crate::app::grammar::{action_number, take_flag};
use crate::app::scope::Look;
use crate::app::views::{
    Keyed, action,
    table::{self, TableView},
};
use crate::app::words::Words;
use crate::engine::rules::{options, sheet};
use crate::engine::state::History;
use crate::engine::state::State;
use crate::error::{Result, refuse};
use crate::history::story::{Cast, condition_words};
use crate::history::what_if::Outcomes;
use crate::history::what_if::{Alternative, Scenario, Spread};
use crate::limits;
use crate::text::{comma_list, count, percent};
use serde::Serialize;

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
        Plan::run(move |call| self.show(call, runs))
    }

    fn show(self, call: &mut Call<'_>, runs: Option<u32>) -> Result<()> {
        let look = call.app.look_back(call.asker.role)?;
        let fight_start =
            |_| look.past.find_fight(Some(&self.from)).map(|fight| *fight.actions.start());
        let number = action_number(&self.from).or_else(fight_start)?;
        look.require_readable(number)?;
        let first = look.past.step(look.past.latest_number(number)?)?;
        if first.action.number != number {
            call.reply
                .notice(format!("#{number} was amended, and stands as #{}.", first.action.number));
        }
        let make = (!self.command.is_empty())
            .then(|| super::amend::replacement(call, &self.command, &first.action))
            .transpose()?;
        let scope = call.app.look_back(call.asker.role)?;
        let then = Look {
            past: scope.past.after(first.action.number - 1)?,
            state: first.before.clone(),
            ..scope
        };
        let order = make.map(|make| make(&mut then.scope())).transpose()?;
        let rules = sheet::split_pairs(&self.rule)?
            .into_iter()
            .map(|(option, value)| options::find(&scope.state, &option, &value));
        let scenario = Scenario::new(&scope.past, &first, order, rules.collect::<Result<_>>()?)?;
        let played = scenario.play(0)?;
        let Some(last) = played.last() else { return Ok(()) };
        let progress = call.reply.host.progress("Trying", u64::from(runs.unwrap_or(0)) * 25);
        let spread = runs
            .map(|runs| scenario.spread(runs, |run| progress(u64::from(run) * 25)))
            .transpose()?;
        drop(progress);
        let (today, cast) =
            (&scope.state, Cast::new([&scope.state, &last.after, &last.actual.after]));
        let step = |step: &Alternative<'_>| StepView {
            action: step.actual.action.number,
            differs: step.differs(),
            actual: step.actual.tell(today).in_full(),
            alternative: step.tell(today).in_full(),
            skipped: step.skipped.clone(),
            throwaway: step.has_throwaways(),
        };
        call.reply.say(|out| print(out, &played, last, spread.as_ref(), today, &cast));
        call.reply.give_json(|| {
            crate::engine::event::to_json(&WhatIfView {
                actual: TableView::of(&last.actual.after),
                alternative: TableView::of(&last.after),
                first_difference: played
                    .iter()
                    .find(|step| step.differs())
                    .map(|step| step.actual.action.number),
                steps: played.iter().map(step).collect(),
                spread: spread.as_ref().map(|spread| SpreadView {
                    runs: spread.runs,
                    characters: spread
                        .figures
                        .iter()
                        .map(|(id, outcomes)| (cast.figure(*id), outcomes))
                        .collect(),
                }),
            })
        });
        Ok(())
    }
}

#[derive(Serialize)]
struct WhatIfView<'a> {
    actual: TableView,
    alternative: TableView,
    first_difference: Option<u64>,
    steps: Vec<StepView>,
    spread: Option<SpreadView<'a>>,
}

#[derive(Serialize)]
struct StepView {
    action: u64,
    differs: bool,
    actual: String,
    alternative: String,
    skipped: Option<String>,
    throwaway: bool,
}

#[derive(Serialize)]
struct SpreadView<'a> {
    runs: u32,
    characters: Keyed<&'a str, &'a Outcomes>,
}

fn print(
    out: &mut Words,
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
        action::told(out, &format!("{label} happened"), &was, false);
        action::told(out, &format!("{:width$} what if ", "", width = label.len()), &instead, false);
    }
    out.blank();
    out.heading(&format!("At the end, after #{}:", last.actual.action.number));
    if !table::differences(out, ("happened", &last.actual.after), ("what if", &last.after)) {
        out.line("Everyone stands as they really did.");
    }
    match spread {
        Some(spread) => print_spread(out, spread, cast),
        None if played.iter().any(Alternative::has_throwaways) => {
            out.line("Some of these dice were never rolled, so this is one way it could have gone. Add --runs 1000 for the spread.");
        }
        None => {}
    }
}

fn print_spread(out: &mut Words, spread: &Spread, cast: &Cast<'_>) {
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
