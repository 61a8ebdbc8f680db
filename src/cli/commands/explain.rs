use crate::audit;
use crate::cli::as_json;
use crate::cli::console::Console;
use crate::cli::grammar::{Plan, action_number};
use crate::cli::scope::Scope;
use crate::cli::session::Session;
use crate::cli::{as_typed, views};
use crate::engine::decide::Command;
use crate::engine::event::{Event, FigureId, Rolled};
use crate::engine::state::State;
use crate::error::Result;
use crate::history::Step;
use crate::history::disputes::Thread;
use crate::history::odds::{self, Question};
use crate::history::provenance::{self, Source};
use crate::history::story::{Cast, condition_words};
use crate::text::{comma_list, dates::long, percent};
use serde_json::{Value, json};

const COLUMN: usize = 10;

/// Show all the working of one action, and how to check it
#[derive(clap::Args)]
#[command(after_help = "Example: rollbook explain 12")]
pub struct Explain {
    #[arg(value_name = "N", value_parser = action_number)]
    action: u64,
}

struct Explanation<'a> {
    step: &'a Step,
    cast: Cast<'a>,
    declared: String,
    dice: Vec<(&'a Rolled, Source)>,
    /// What the rules check has against it.
    fault: Option<String>,
    /// The result first, then anyone's fall.
    chances: Vec<(String, f64)>,
    thread: Option<Thread>,
}

impl Explain {
    pub fn plan(self) -> Result<Plan> {
        Plan::run(move |session| explain(session, self.action))
    }
}

fn explain(session: &mut Session, number: u64) -> Result<()> {
    let step = session.look()?.0.past.step(number)?;
    let declared = as_typed::as_typed(
        &step.action.declared,
        &session.grammar().parser,
        &Cast::new([&step.before, &step.after, &step.before]),
    );
    let (scope, mut output) = session.look()?;
    let (past, cast) = (&scope.past, Cast::new([&scope.state, &step.after, &step.before]));
    let dice = step
        .action
        .rolls()
        .map(|(seq, rolled)| Ok((rolled, provenance::source(past, &step, seq, rolled)?)))
        .collect::<Result<_>>()?;
    // A dispute stays with the action through an amend.
    let thread = past.thread(number)?.or(step
        .action
        .declared
        .redoes
        .map(|old| past.thread(old))
        .transpose()?
        .flatten());
    let (fault, chances) =
        (audit::check_rules(past, &step)?, chances(&scope, &step, &cast).unwrap_or_default());
    let explanation = Explanation { step: &step, cast, declared, dice, fault, chances, thread };
    output.show(|| explanation.json(&scope.state), |out| explanation.print(out, &scope.state))
}

fn chances(scope: &Scope<'_>, step: &Step, cast: &Cast<'_>) -> Option<Vec<(String, f64)>> {
    let (action, (_, result)) = (&step.action, odds::result_of(&step.action.events)?);
    let falls: Vec<_> = action
        .events
        .iter()
        .filter_map(|event| match event {
            Event::ConditionGained(e) if cast.rules.down().contains(&e.condition.as_str()) => {
                Some((e.figure, e.condition.clone()))
            }
            _ => None,
        })
        .collect();
    let (past, command) =
        (scope.past.after(action.number - 1).ok()?, Command::declared(&action.declared).ok()?);
    let question = Question {
        past,
        state: &step.before,
        command: &command,
        anyway: action.declared.anyway.as_deref(),
        effects: !falls.is_empty(),
    };
    let odds = odds::odds(&question)
        .or_else(|_| odds::odds(&Question { effects: false, ..question }))
        .ok()
        .filter(|_| action.has("rolled"))?;
    let fall = |fall: &(FigureId, crate::text::Word)| {
        Some((
            format!("leaving {} {}", cast.figure(fall.0), condition_words(&fall.1)),
            *odds.conditions.get(fall)?,
        ))
    };
    Some(
        std::iter::once((result.to_string(), odds.of(&result)))
            .chain(falls.iter().filter_map(fall))
            .collect(),
    )
}

fn source_words(source: &Source) -> String {
    match source {
        Source::Typed => "Typed in from real dice, which nobody can check.".into(),
        Source::Carried { action } => format!("Carried over from #{action}."),
        Source::Sealed { stream } => {
            format!("Seeded roll {stream}. Its key is sealed until the night ends.")
        }
        Source::Abandoned { stream } => {
            format!("Seeded roll {stream}. Its key was abandoned, so it cannot be checked.")
        }
        Source::Revealed { stream, action, sound: true, .. } => {
            format!("Seeded roll {stream}, verified against the key revealed at #{action}.")
        }
        Source::Revealed { stream, action, .. } => format!(
            "Seeded roll {stream}. It DOES NOT FIT the key revealed at #{action}: run `rollbook audit`."
        ),
    }
}

impl Explanation<'_> {
    /// Those whom the action names or changes.
    fn involved(&self) -> Vec<FigureId> {
        let Step { before, after, action, .. } = self.step;
        let named = |id| {
            action.events.iter().any(|event| matches!(event, Event::Resolved(e) if e.figure == id || e.target == Some(id)))
        };
        after
            .at_table()
            .map(|figure| figure.id)
            .filter(|&id| named(id) || before.get(id) != after.get(id))
            .collect()
    }

    fn standing(&self, state: &State) -> String {
        let figures = self.involved().into_iter().filter_map(|id| state.get(id));
        figures
            .map(|figure| {
                format!("{}: {}.", self.cast.figure(figure.id), self.cast.standing(figure))
            })
            .collect::<Vec<_>>()
            .join("\n")
    }

    fn print(&self, out: &mut Console, today: &State) {
        let (step, told) = (self.step, self.step.tell(today));
        let mut section = |label: &str, text: String| {
            if !text.is_empty() {
                out.field(label, COLUMN, &text);
            }
        };
        let night =
            step.before.night.or(step.after.night).map_or("Between nights".into(), |night| {
                format!("The night of {}", long(night.date))
            });
        let fight = step
            .before
            .fight
            .as_ref()
            .zip(views::round(&step.after))
            .map(|(fight, round)| format!("F{}, {}", fight.number, round.to_lowercase()));
        section(&format!("#{}", step.action.number), told.headline());
        section(
            "When",
            comma_list(
                [night].into_iter().chain(fight).chain([format!("logged {}", step.action.at)]),
            ),
        );
        section("Marked", told.marks.join("; "));
        section("Declared", self.declared.clone());
        section("Before", self.standing(&step.before));
        let die = |(rolled, source): &(&Rolled, Source)| {
            let faces = comma_list(rolled.faces.iter().map(u32::to_string));
            format!(
                "{}'s d{} ({}): {faces}. {}",
                self.cast.actor(rolled.by),
                rolled.sides,
                rolled.purpose,
                source_words(source)
            )
        };
        section("Dice", self.dice.iter().map(die).collect::<Vec<_>>().join("\n"));
        section("Working", told.working.join("\n"));
        section(
            "Rules",
            comma_list(
                views::options_in_force(&step.before)
                    .iter()
                    .map(|(option, value)| format!("{option}={value}")),
            ),
        );
        section("After", self.standing(&step.after));
        section(
            "Chance",
            comma_list(
                self.chances.iter().map(|(what, chance)| format!("{what}: {}", percent(*chance))),
            ),
        );
        section(
            "Checked",
            self.fault
                .as_ref()
                .map_or("Decided again, the rules give the same result.".into(), |fault| {
                    format!("NOT CONFIRMED: {fault}")
                }),
        );
        let remarks = self.thread.iter().flat_map(|thread| &thread.remarks).map(|remark| {
            let verdict =
                remark.verdict().map(|verdict| format!(" (ruling: {verdict})")).unwrap_or_default();
            format!("#{} {}{verdict}: {}", remark.action, remark.author(&self.cast), remark.text())
        });
        section("Dispute", remarks.collect::<Vec<_>>().join("\n"));
        self.print_recipes(out);
    }

    fn print_recipes(&self, out: &mut Console) {
        let mut how =
            Some("To check without Rollbook: a face is the number printed, modulo sides, plus 1.");
        for (rolled, source) in &self.dice {
            if let Source::Revealed { stream, key, .. } = source {
                how.take().iter().for_each(|how| out.line(&format!("\n{how}")));
                out.indented(2, &format!("# roll {stream}, d{}", rolled.sides));
                provenance::recipe(key, *stream, rolled.faces.len())
                    .iter()
                    .for_each(|line| out.indented(2, line));
            }
        }
    }

    fn json(&self, today: &State) -> Value {
        let die = |(rolled, source): &(&Rolled, Source)| {
            let mut die = json!(rolled);
            die["source"] = source_words(source).into();
            if let Source::Revealed { stream, secret, salt, key, sound, .. } = source {
                (die["secret"], die["salt"], die["key"]) =
                    (hex::encode(secret.0).into(), json!(salt), hex::encode(key.0).into());
                (die["verified"], die["check"]) = (
                    json!(sound),
                    provenance::recipe(key, *stream, rolled.faces.len()).join("\n").into(),
                );
            }
            die
        };
        let remark = |remark: &crate::history::disputes::Remark| json!({ "action": remark.action, "kind": remark.event.kind(), "by": remark.author(&self.cast), "text": remark.text(), "verdict": remark.verdict() });
        let mut all = as_json::step(self.step, today);
        let options = views::options_in_force(&self.step.before)
            .into_iter()
            .map(|(option, value)| (option.to_owned(), json!(value)));
        all["command"] = json!(self.declared);
        (all["state_before"], all["state_after"]) =
            (as_json::table(&self.step.before), as_json::table(&self.step.after));
        all["dice"] = self.dice.iter().map(die).collect();
        all["options"] = options.collect::<serde_json::Map<_, _>>().into();
        all["chance"] = json!(self.chances.first().map(|(_, chance)| chance));
        all["confirmed"] = self.fault.is_none().into();
        all["dispute"] =
            self.thread.iter().flat_map(|thread| &thread.remarks).map(remark).collect();
        all
    }
}
