//! The past as the rulings have left it. Pages take their facts from here, so that none tells as true
//! what has been withdrawn.

use super::standing::{Entry, Overruled};
use super::{Past, Step};
use crate::engine::decide::Trial;
use crate::engine::dice::key::Key;
use crate::engine::dice::seeded::{Numbering, Seeded};
use crate::engine::event::{Action, Answered, Event, FigureId};
use crate::engine::rules::REVISION;
use crate::engine::state::{Archive, History, State};
use crate::error::Result;
use crate::text::Word;
use std::collections::{HashMap, HashSet};
use std::iter::Peekable;
use std::ops::RangeInclusive;
use std::rc::Rc;

pub struct Rulings {
    /// By first number.
    pub overruled: HashMap<u64, Overruled>,
    /// The rulings that were carried out. Their own events only bring the table into line.
    carried_out: HashSet<u64>,
    /// In order, and apart: from an action to the ruling on it, the logged table is not the true one.
    reaches: Vec<RangeInclusive<u64>>,
    pub doubts: Vec<Doubt>,
    /// For each action that was answered, its answer. Both are first numbers.
    pub answers: HashMap<u64, u64>,
}

/// What befell a figure in an action that was overturned in words alone, and so is still on its sheet.
pub struct Doubt {
    pub action: u64,
    pub figure: FigureId,
    /// With none, it is harm.
    pub condition: Option<Word>,
}

/// One reach being decided again, as its rulings did.
struct Replay<'a> {
    trial: Trial<'a>,
    actions: Peekable<Box<dyn Iterator<Item = Result<Rc<Action>>> + 'a>>,
    last: u64,
}

impl<'a> Replay<'a> {
    fn open(past: &'a Past<'a>, reach: &RangeInclusive<u64>) -> Result<Self> {
        let trial = Trial::open((past, past), *reach.start(), None, *reach.end(), REVISION)?;
        Ok(Self { actions: past.standing_from(trial.next)?.peekable(), trial, last: *reach.end() })
    }

    /// Goes on through this action. Gives the table before it, and the rolls that it now owes.
    fn pass(&mut self, number: u64) -> Result<(State, Vec<Event>)> {
        // The rulings logged every die that they needed, so none of these is drawn.
        let mut dice = Seeded::new(Key([0; 32]), Numbering::Throwaway);
        let is_due =
            |next: &Result<Rc<Action>>| next.as_ref().map_or(true, |next| next.number <= number);
        while let Some(action) = self.actions.next_if(is_due).transpose()? {
            let before = self.trial.state.clone();
            let tried = self.trial.step(&action, &mut dice)?;
            if action.number == number {
                return Ok((before, tried.unwrap_or_default().owed));
            }
        }
        Ok((self.trial.state.clone(), Vec::new()))
    }
}

impl Overruled {
    /// What happens in the action's place, where the ruling was carried out.
    fn events(&self) -> Option<Vec<Event>> {
        let instead = self.instead.as_ref()?;
        Some(if instead.skipped.is_some() { Vec::new() } else { instead.events() })
    }
}

fn doubts(past: &Past<'_>, overruled: &HashMap<u64, Overruled>) -> Result<Vec<Doubt>> {
    let mut doubts = Vec::new();
    for (&action, by) in overruled.iter().filter(|(_, by)| by.in_words) {
        let logged = past.action(past.latest_number(action)?)?.events;
        for event in by.events().unwrap_or(logged) {
            let (figure, condition) = match event {
                Event::ConditionGained(e) => (e.figure, Some(e.condition)),
                Event::Damaged(e) => (e.figure, None),
                Event::Adjusted(e) => (e.figure, None),
                _ => continue,
            };
            doubts.push(Doubt { action, figure, condition });
        }
    }
    doubts.sort_by_key(|doubt| doubt.action);
    Ok(doubts)
}

impl Rulings {
    pub fn read(past: &Past<'_>) -> Result<Self> {
        let (mut carried_out, mut all) = (HashSet::new(), Vec::new());
        for (row, event) in past.standing_of_kinds(&["retried"])? {
            let Event::Retried(retried) = event else { continue };
            carried_out.insert(row.action);
            all.push((past.latest_number(retried.action)?, row.action));
        }
        all.sort_unstable();
        let mut reaches: Vec<RangeInclusive<u64>> = Vec::new();
        for (first, last) in all {
            match reaches.last_mut() {
                Some(reach) if first <= *reach.end() => {
                    *reach = *reach.start()..=last.max(*reach.end())
                }
                _ => reaches.push(first..=last),
            }
        }
        let overruled = past.overruled(1)?;
        Ok(Self {
            doubts: doubts(past, &overruled)?,
            answers: past.answers(1)?,
            overruled,
            carried_out,
            reaches,
        })
    }

    /// An entry's events that count. Those of a blow that was answered are in its answer instead.
    pub fn counted<'e>(&self, entry: &'e Entry) -> &'e [Event] {
        self.counted_of(entry.first, &entry.step.action.events)
    }

    /// As `counted`, for any version of the action with this first number.
    pub fn counted_of<'e>(&self, first: u64, events: &'e [Event]) -> &'e [Event] {
        let is_answered = self.answers.contains_key(&first);
        match Answered::among(events) {
            // An answer that a ruling has skipped gives the blow back to the action that it answered.
            Some((answer, replay)) if is_answered || !self.answers.contains_key(&answer.action) => {
                &events[..events.len() - replay.len()]
            }
            None if is_answered => &[],
            _ => events,
        }
    }

    /// The events of these kinds that now stand, in order, each with its action's first number.
    pub fn events(
        &self,
        past: &Past<'_>,
        kinds: &[&str],
        first: impl Fn(u64) -> u64,
    ) -> Result<Vec<(u64, Event)>> {
        let logged = past.standing_of_kinds(kinds)?.into_iter();
        let logged = logged.filter(|(row, _)| !self.carried_out.contains(&row.action));
        let mut events: Vec<_> = logged.map(|(row, event)| (first(row.action), event)).collect();
        events
            .retain(|(action, _)| self.overruled.get(action).is_none_or(|by| by.instead.is_none()));
        for (&action, by) in &self.overruled {
            let instead = by.events().into_iter().flatten();
            events.extend(
                instead.filter(|event| kinds.contains(&event.kind())).map(|event| (action, event)),
            );
        }
        events.sort_by_key(|(action, _)| *action);
        Ok(events)
    }

    /// The same entries, each with its events and its table as they now stand.
    pub fn apply<'a>(
        &'a self,
        past: &'a Past<'a>,
        entries: impl IntoIterator<Item = Result<Entry>> + 'a,
    ) -> impl Iterator<Item = Result<Entry>> + 'a {
        let mut replay: Option<Replay<'a>> = None;
        entries.into_iter().map(move |entry| {
            let mut entry = entry?;
            let number = entry.step.action.number;
            let at = self.reaches.partition_point(|reach| *reach.end() < number);
            let reach = self.reaches.get(at).filter(|reach| reach.contains(&number));
            let Some(reach) = reach.filter(|_| entry.step.void.is_none()) else { return Ok(entry) };
            let logged = entry.step.clone();
            let replay = match &mut replay {
                Some(open) if open.last == *reach.end() => open,
                other => other.insert(Replay::open(past, reach)?),
            };
            let (before, owed) = replay.pass(number)?;
            let Step { action, .. } = &mut entry.step;
            if self.carried_out.contains(&number) {
                action.events.retain(|event| matches!(event, Event::Ruled(_) | Event::Retried(_)));
                entry.as_logged = Some(logged);
            } else if let Some(instead) = entry.overruled.as_ref().and_then(Overruled::events) {
                // Which night it was added to is not the ruling's to change.
                action.events.retain(|event| matches!(event, Event::NightRecalled(_)));
                action.events.extend(instead);
                entry.as_logged = Some(logged);
            }
            let sent = usize::from(action.sent().is_some());
            action.events.splice(sent..sent, owed);
            entry.step.before = before;
            entry.step.after = replay.trial.state.clone();
            Ok(entry)
        })
    }
}
