//! The same fight with one thing changed, and the dice as they fell. Nothing is written.

use super::story::{self, Cast, Narration};
use super::{Past, Step};
use crate::engine::decide::{Command, Instead, Trial, Tried, decisions, same_story};
use crate::engine::dice::THROWAWAY;
use crate::engine::dice::key::{Key, sha256};
use crate::engine::dice::seeded::{Numbering, Seeded};
use crate::engine::event::{Action, Event, FigureId, Reconsidered};
use crate::engine::rules::REVISION;
use crate::engine::state::{Archive, State};
use crate::error::{Fix, Result, refuse};
use crate::text::Word;
use std::borrow::Borrow;
use std::collections::BTreeMap;
use std::rc::Rc;

/// The standing actions from one to the end of its fight, or to now, ready to be decided again.
pub struct Scenario<'a> {
    past: &'a Past<'a>,
    trial: Trial<'a>,
    first: u64,
    last: u64,
}

/// One action as it went, and as it might have gone.
pub struct Comparison<'s> {
    pub action: &'s Action,
    /// What a ruling has made of it already.
    ruled: Option<&'s Reconsidered>,
    /// Rulings have changed the past, so the pools that it logged may no longer be true.
    is_among_rulings: bool,
    pub tried: Tried,
    /// The table after it and before it: as logged, then in the other version.
    states: [[&'s State; 2]; 2],
}

/// The table after the last action.
pub struct Ending {
    pub action: u64,
    pub actual: State,
    pub alternative: State,
    /// Those in the fight that was open before that action.
    fighters: Option<Vec<FigureId>>,
}

impl<'a> Scenario<'a> {
    pub fn new(
        past: &'a Past<'a>,
        first: &Step,
        instead: Option<&Instead>,
        to_now: bool,
    ) -> Result<Self> {
        let number = first.action.number;
        if let Some(void) = first.void {
            refuse!("action #{number} was undone by #{}", void.by; fix(Fix::new("find an action that stands", "log")));
        } else if Command::declared(&first.action.declared)?.is_about_the_record() {
            refuse!("action #{number} is about the record, not the game"; "give the number of a roll or a blow");
        }
        let last = match &first.after.fight {
            _ if to_now => past.tip.action,
            Some(fight) => *past.fight(fight.number)?.actions.end(),
            None => number,
        };
        Ok(Self {
            past,
            trial: Trial::open((past, past), number, instead, last, REVISION)?,
            first: number,
            last,
        })
    }

    /// How many actions one try decides, at most.
    pub fn length(&self) -> u64 {
        (self.last + 1).saturating_sub(self.trial.from)
    }

    fn actions(&self) -> Result<impl Iterator<Item = Result<Action>>> {
        let actions =
            self.past.standing_from(self.trial.from)?.map(|it| it.map(Rc::unwrap_or_clone));
        Ok(actions
            .take_while(|action| action.as_ref().map_or(true, |action| action.number <= self.last)))
    }

    /// Shows `visit` each action in turn. The throwaway dice are the same ones every time.
    pub fn play(&self, visit: impl FnMut(&Comparison<'_>)) -> Result<Ending> {
        self.play_through(self.actions()?, 0, visit)
    }

    fn play_through(
        &self,
        actions: impl Iterator<Item = Result<impl Borrow<Action>>>,
        run: u32,
        mut visit: impl FnMut(&Comparison<'_>),
    ) -> Result<Ending> {
        let key = Key(sha256(&[b"rollbook/throwaway", &run.to_le_bytes()]));
        let (mut trial, mut dice) = (self.trial.clone(), Seeded::new(key, Numbering::Throwaway));
        let (mut last, mut fight) = (self.first, None);
        for action in actions {
            let (action, real, other) = (action?, trial.real.clone(), trial.state.clone());
            let action = action.borrow();
            if let Some(tried) =
                trial.step(action, &mut dice)?.filter(|_| action.number >= self.first)
            {
                let states = [[&trial.real, &real], [&trial.state, &other]];
                let (ruled, is_among_rulings) =
                    (trial.ruled.get(&tried.first), !trial.ruled.is_empty());
                visit(&Comparison { action, ruled, is_among_rulings, tried, states });
                (last, fight) = (action.number, other.fight);
            }
        }
        let fighters = fight.map(|fight| fight.figures.to_vec());
        Ok(Ending { action: last, actual: trial.real, alternative: trial.state, fighters })
    }
}

impl Comparison<'_> {
    fn tell(
        &self,
        events: &[Event],
        version: usize,
        skipped: Option<&String>,
        today: &State,
    ) -> Narration {
        let [after, before] = self.states[version];
        let mut told = story::tell(events, &Cast::new([today, after, before]), after);
        told.marks.retain(|mark| mark.starts_with("throwaway"));
        told.story.extend(skipped.map(|why| format!("Skipped: {why}.")));
        told
    }

    /// As it stands, which after a ruling is not as it was logged.
    pub fn tell_actual(&self, today: &State) -> Narration {
        let told = match self.ruled.filter(|ruled| !ruled.as_logged) {
            Some(ruled) => self.tell(&ruled.events(), 0, ruled.skipped.as_ref(), today),
            None => self.tell(&self.action.events, 0, None, today),
        };
        if self.is_among_rulings { Narration { after: Vec::new(), ..told } } else { told }
    }

    pub fn tell_alternative(&self, today: &State) -> Narration {
        let events = [&self.tried.owed[..], &self.tried.events].concat();
        self.tell(&events, 1, self.tried.skipped.as_ref(), today)
    }

    pub fn has_throwaways(&self) -> bool {
        let mut events = self.tried.owed.iter().chain(&self.tried.events);
        events
            .any(|event| matches!(event, Event::Rolled(rolled) if rolled.stream == Some(THROWAWAY)))
    }

    /// Whether something else befalls someone, and not only the same from another starting point.
    pub fn changes_the_story(&self) -> bool {
        let Tried { owed, events, skipped, .. } = &self.tried;
        match self.ruled {
            Some(ruled) => {
                ruled.skipped.is_some() != skipped.is_some() || !same_story(events, &ruled.events())
            }
            None => {
                skipped.is_some() || !owed.is_empty() || !same_story(events, self.action.outcome())
            }
        }
    }

    /// Whether it differs in more than where its dice came from.
    pub fn differs(&self) -> bool {
        let outcome = |events: &[Event]| {
            decisions(events).into_iter().filter(|event| {
                !matches!(event, Event::Rolled(_)) && !event.kind().starts_with("key_")
            })
        };
        let Tried { owed, events, skipped, .. } = &self.tried;
        if self.is_among_rulings {
            return self.changes_the_story();
        }
        skipped.is_some()
            || !outcome(owed).chain(outcome(events)).eq(outcome(self.action.outcome()))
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
        let actions = self.actions()?.collect::<Result<Vec<_>>>()?;
        for run in 0..runs {
            let Ending { alternative, fighters, .. } =
                self.play_through(actions.iter().map(Ok), run, |_| {})?;
            let cast = Cast::of(&alternative);
            let fought = |id| fighters.as_ref().is_none_or(|fighters| fighters.contains(&id));
            for figure in alternative.at_table().filter(|figure| fought(figure.id)) {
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
