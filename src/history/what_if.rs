//! The same fight with one thing changed, and the dice as they fell. Nothing is written.

use super::story::{self, Cast, Told};
use super::{Past, Step};
use crate::engine::decide::{self, Command, Decision, Request};
use crate::engine::dice::THROWAWAY;
use crate::engine::dice::hand::Hand;
use crate::engine::dice::key::{Key, sha256};
use crate::engine::event::{Event, FigureId, RuleChanged, TurnTaken};
use crate::engine::rules::{self, Circumstances, turns};
use crate::engine::state::State;
use crate::error::{Result, refuse};
use crate::text::Word;
use std::collections::BTreeMap;
use std::sync::Arc;

/// The standing actions from one to the end of its fight, ready to be decided again.
pub struct Scenario<'a> {
    steps: Vec<(Step, Request, Past<'a>)>,
    rules: Vec<(&'static str, &'static str)>,
}

/// One action as it might have gone.
pub struct Alternative<'s> {
    pub actual: &'s Step,
    pub events: Vec<Event>,
    /// Why it could not have been done.
    pub skipped: Option<String>,
    pub before: State,
    pub after: State,
}

impl<'a> Scenario<'a> {
    pub fn new(
        past: &Past<'a>,
        first: &Step,
        order: Option<Request>,
        rules: Vec<(&'static str, &'static str)>,
    ) -> Result<Self> {
        let number = first.action.number;
        if let Some(void) = first.void {
            refuse!("action #{number} was undone by #{}", void.by; "ask about an action that stands: see `rollbook log`");
        } else if Command::declared(&first.action.declared)?.is_about_the_record() {
            refuse!("action #{number} is about the record, not the game"; "give the number of a roll or a blow");
        }
        let fight = first.after.fight.as_ref().map(|fight| past.fight(fight.number)).transpose()?;
        let last = fight.map_or(number, |fight| *fight.actions.end());
        let mut order = order.map(|order| order.in_place_of(&first.action)).transpose()?;
        let mut steps = Vec::new();
        let mut then = past.after(number - 1)?;
        for step in past.walk(number..=last)? {
            let step = step?;
            let (history, again) = (then, Request::again(&step.action)?);
            then.tip = step.tip;
            if step.void.is_none() && !again.command.is_about_the_record() {
                steps.push((step, order.take().unwrap_or(again), history));
            }
        }
        Ok(Self { steps, rules })
    }

    /// Each `run` has its own throwaway dice, and gives the same ones every time.
    pub fn play(&self, run: u32) -> Result<Vec<Alternative<'_>>> {
        let Some(mut state) = self.steps.first().map(|(step, ..)| step.before.clone()) else {
            return Ok(Vec::new());
        };
        let mut table =
            Table { key: Key(sha256(&[b"rollbook/throwaway", &run.to_le_bytes()])), decisions: 0 };
        let mut played = Vec::new();
        for (actual, order, past) in &self.steps {
            for &(option, value) in &self.rules {
                state.evolve(
                    &RuleChanged {
                        option: option.into(),
                        value: value.into(),
                        was: value.into(),
                        why: None,
                    }
                    .into(),
                );
            }
            let before = state.clone();
            keep_in_step(&mut state, actual);
            let mut events = table.roll_what_is_owed(&mut state, actual, past)?;
            let skipped = match table.decide(&state, order, past) {
                Ok(decision) => {
                    state = decision.state;
                    events.extend(decision.events);
                    None
                }
                Err(error)
                    if !error.is_refusal() || (played.is_empty() && self.rules.is_empty()) =>
                {
                    return Err(error);
                }
                Err(error) => {
                    // The turn was offered and not taken, so it must not hold up the others.
                    state.fight.iter_mut().for_each(|fight| Arc::make_mut(fight).next = None);
                    Some(error.message().to_owned())
                }
            };
            played.push(Alternative { actual, events, skipped, before, after: state.clone() });
        }
        Ok(played)
    }
}

/// Someone who fell, and here did not, has no actions in the log. Rounds end when they really did.
fn keep_in_step(state: &mut State, actual: &Step) {
    if actual.action.has("round_started") {
        let idle: Vec<_> = turns::waiting(state).iter().map(|figure| figure.id).collect();
        idle.into_iter().for_each(|figure| state.evolve(&TurnTaken { figure }.into()));
    }
}

struct Table {
    key: Key,
    decisions: u64,
}

impl Table {
    fn decide(&mut self, state: &State, order: &Request, past: &Past<'_>) -> Result<Decision> {
        self.decisions += 1;
        let mut dice = Hand::throwaway(order.dice.clone(), self.key, self.decisions << 20);
        let circumstances = Circumstances {
            revision: crate::engine::rules::REVISION,
            dice: &mut dice,
            history: past,
            anyway: order.anyway.as_deref(),
            again: true,
        };
        decide::decide(state, &order.command, circumstances)
    }

    /// A test that only this version calls for is rolled before its owner's turn.
    fn roll_what_is_owed(
        &mut self,
        state: &mut State,
        actual: &Step,
        past: &Past<'_>,
    ) -> Result<Vec<Event>> {
        let rules = rules::of(state);
        let mut events = Vec::new();
        for owed in rules.owed(state) {
            let acts = actual.action.events.contains(&TurnTaken { figure: owed.figure }.into());
            if acts && !rules.owed(&actual.before).iter().any(|really| really.figure == owed.figure)
            {
                let decision = self.decide(state, &Command::Game(owed.roll).into(), past)?;
                *state = decision.state;
                events.extend(decision.events);
            }
        }
        Ok(events)
    }
}

impl Alternative<'_> {
    pub fn tell(&self, today: &State) -> Told {
        let mut told =
            story::tell(&self.events, &Cast::new([today, &self.after, &self.before]), &self.after);
        told.marks.retain(|mark| mark.starts_with("throwaway"));
        told.story.extend(self.skipped.as_ref().map(|why| format!("Skipped: {why}.")));
        told
    }

    pub fn has_throwaways(&self) -> bool {
        self.events
            .iter()
            .any(|event| matches!(event, Event::Rolled(rolled) if rolled.stream == Some(THROWAWAY)))
    }

    /// Whether it differs from what happened in more than where its dice came from.
    pub fn differs(&self) -> bool {
        let outcome = |event: &&Event| {
            !matches!(event, Event::Rolled(_)) && !event.kind().starts_with("key_")
        };
        self.skipped.is_some()
            || !self.events.iter().filter(outcome).eq(self
                .actual
                .action
                .events
                .iter()
                .filter(outcome))
    }
}

/// How each fighter ends up over many sets of throwaway dice.
pub struct Spread {
    pub runs: u32,
    pub figures: BTreeMap<FigureId, Outcomes>,
}

#[derive(Default, serde::Serialize)]
pub struct Outcomes {
    pub pools: BTreeMap<Word, Range>,
    /// The share of runs that end with each.
    pub conditions: BTreeMap<Word, f64>,
}

#[derive(serde::Serialize)]
pub struct Range {
    pub least: i32,
    pub mean: f64,
    pub most: i32,
}

impl Scenario<'_> {
    pub fn spread(&self, runs: u32, mut tick: impl FnMut(u32)) -> Result<Spread> {
        let mut figures: BTreeMap<FigureId, Outcomes> = BTreeMap::new();
        for run in 0..runs {
            let Some(last) = self.play(run)?.pop() else { break };
            let (cast, fight) = (Cast::of(&last.after), last.before.fight.as_ref());
            for figure in last
                .after
                .at_table()
                .filter(|figure| fight.is_none_or(|fight| fight.figures.contains(&figure.id)))
            {
                let outcomes = figures.entry(figure.id).or_default();
                for pool in cast.tracks(figure) {
                    let range = outcomes.pools.entry(pool.name.clone()).or_insert(Range {
                        least: pool.now,
                        mean: 0.0,
                        most: pool.now,
                    });
                    *range = Range {
                        least: range.least.min(pool.now),
                        mean: range.mean + f64::from(pool.now),
                        most: range.most.max(pool.now),
                    };
                }
                figure
                    .conditions
                    .iter()
                    .for_each(|name| *outcomes.conditions.entry(name.clone()).or_default() += 1.0);
            }
            tick(run);
        }
        for outcomes in figures.values_mut() {
            let sums = outcomes
                .pools
                .values_mut()
                .map(|range| &mut range.mean)
                .chain(outcomes.conditions.values_mut());
            sums.for_each(|sum| *sum /= f64::from(runs));
        }
        Ok(Spread { runs, figures })
    }
}
