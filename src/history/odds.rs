//! Exact chances, found by deciding a command once for each way that its dice can fall.

use super::Past;
use crate::engine::decide::{self, Command};
use crate::engine::dice::{Dice, DiceNeeded, Reading};
use crate::engine::event::{Event, FigureId, Rolled};
use crate::engine::rules::Circumstances;
use crate::engine::state::State;
use crate::error::{Error, Result};
use crate::text::Word;
use std::collections::BTreeMap;

const MOST_CASES: usize = 200_000;

#[derive(Debug, Default)]
pub struct Odds {
    /// Each result and its chance. They add up to 1.
    pub results: Vec<(Word, f64)>,
    /// The chance that each figure gains each condition.
    pub conditions: BTreeMap<(FigureId, Word), f64>,
    /// The mean loss from each figure's pools.
    pub damage: BTreeMap<(FigureId, Word), f64>,
}

/// The faces that stand for each distinct way that one draw can fall, with its chance.
type Ways = Vec<(Vec<u32>, f64)>;

/// A depth-first walk through the draws: each decision follows one path.
#[derive(Default)]
struct Enumerated {
    path: Vec<(Ways, usize)>,
    depth: usize,
}

fn too_many() -> Error {
    Error::new("these dice can fall in too many ways to count exactly")
        .hint("use fewer dice, without explosions or rerolls that repeat")
}

impl Dice for Enumerated {
    fn draw(&mut self, want: &DiceNeeded<'_>) -> Result<Vec<Rolled>> {
        if self.depth == self.path.len() {
            self.path.push((ways(want).filter(|ways| !ways.is_empty()).ok_or_else(too_many)?, 0));
        }
        let (ways, chosen) = &self.path[self.depth];
        self.depth += 1;
        Ok(vec![want.showing(ways[*chosen].0.clone())])
    }
}

impl Enumerated {
    fn chance(&self) -> f64 {
        self.path.iter().map(|(ways, chosen)| ways[*chosen].1).product()
    }

    fn advance(&mut self) -> bool {
        self.depth = 0;
        while let Some((ways, chosen)) = self.path.last_mut() {
            *chosen += 1;
            if *chosen < ways.len() {
                return true;
            }
            self.path.pop();
        }
        false
    }
}

fn ways(want: &DiceNeeded<'_>) -> Option<Ways> {
    let (count, sides) = (want.count, want.sides as usize);
    match want.reading {
        Reading::Graded(grade) => {
            let mut grades: BTreeMap<u32, (u32, f64)> = BTreeMap::new();
            for (face, grade) in (1..=want.sides).filter_map(|face| Some((face, grade(face)?))) {
                grades.entry(grade).or_insert((face, 0.0)).1 += 1.0;
            }
            let kept: f64 = grades.values().map(|(_, faces)| faces).sum();
            Some(grades.into_values().map(|(face, faces)| (vec![face], faces / kept)).collect())
        }
        Reading::Total => (count * sides <= 2_000).then(|| totals(count, sides)),
        Reading::Faces => {
            let all = sides.checked_pow(count.try_into().ok()?).filter(|&all| all <= MOST_CASES)?;
            let faces = |way: usize| {
                (0..count).map(|die| (way / sides.pow(die as u32) % sides) as u32 + 1).collect()
            };
            Some((0..all).map(|way| (faces(way), 1.0 / all as f64)).collect())
        }
    }
}

fn totals(count: usize, sides: usize) -> Ways {
    let mut chances = vec![1.0];
    for _ in 0..count {
        let mut next = vec![0.0; chances.len() + sides - 1];
        for (over, chance) in chances.iter().enumerate() {
            next[over..over + sides].iter_mut().for_each(|total| *total += chance / sides as f64);
        }
        chances = next;
    }
    let faces = |over: usize| {
        (0..count)
            .map(|die| over.saturating_sub(die * (sides - 1)).min(sides - 1) as u32 + 1)
            .collect()
    };
    chances.into_iter().enumerate().map(|(over, chance)| (faces(over), chance)).collect()
}

/// An action's own result and where it stands, past anything owed from the round before.
pub fn result_of(events: &[Event]) -> Option<(usize, Word)> {
    let turn = events.iter().position(|event| matches!(event, Event::TurnTaken(_))).unwrap_or(0);
    events.iter().enumerate().skip(turn).find_map(|(at, event)| match event {
        Event::Resolved(outcome) => Some((at, outcome.result.clone()?)),
        Event::Totalled(total) => Some((at, total.total.to_string().into())),
        _ => None,
    })
}

pub struct Question<'a> {
    pub past: Past<'a>,
    pub state: &'a State,
    pub command: &'a Command,
    pub anyway: Option<&'a str>,
    /// Whether to follow the dice on past the result, to the damage and conditions.
    pub effects: bool,
}

pub fn odds(question: &Question<'_>) -> Result<Odds> {
    let (mut odds, mut dice) = (Odds::default(), Enumerated::default());
    let mut results: BTreeMap<Word, (usize, f64)> = BTreeMap::new();
    for case in 0..MOST_CASES {
        let usual = Circumstances::new(&mut dice, &question.past);
        let circumstances = Circumstances { anyway: question.anyway, again: true, ..usual };
        let decided = decide::decide(question.state, question.command, circumstances);
        let events =
            decided.map_err(|error| if dice.depth > 100 { too_many() } else { error })?.events;
        let Some((at, result)) = result_of(&events) else {
            return Err(Error::new("that command has no result to give odds for")
                .hint("ask about an attack, a test or a roll"));
        };
        if !question.effects {
            dice.path.truncate(
                events[..at].iter().filter(|event| matches!(event, Event::Rolled(_))).count(),
            );
        }
        let chance = dice.chance();
        results.entry(result).or_insert((case, 0.0)).1 += chance;
        if question.effects {
            odds.add_effects(&events, chance);
        }
        if !dice.advance() {
            let mut results: Vec<_> = results.into_iter().collect();
            results.sort_by_key(|(result, (first, _))| {
                (result.parse::<i64>().ok(), result != "miss", *first)
            });
            odds.results =
                results.into_iter().map(|(result, (_, chance))| (result, chance)).collect();
            return Ok(odds);
        }
    }
    Err(too_many())
}

impl Odds {
    fn add_effects(&mut self, events: &[Event], chance: f64) {
        let mut gained: Vec<(FigureId, &Word)> = Vec::new();
        let mut lose = |figure, pool: &Word, lost: i64| {
            *self.damage.entry((figure, pool.clone())).or_default() += chance * lost as f64;
        };
        for event in events {
            match event {
                Event::ConditionGained(e) => gained.push((e.figure, &e.condition)),
                Event::ConditionLost(e) => gained.retain(|held| *held != (e.figure, &e.condition)),
                Event::Damaged(e) => lose(e.figure, &e.pool, e.lost),
                Event::PoolChanged(e) if e.change < 0 => lose(e.figure, &e.pool, -e.change),
                _ => {}
            }
        }
        for (figure, condition) in gained {
            *self.conditions.entry((figure, condition.clone())).or_default() += chance;
        }
    }

    pub fn of(&self, result: &str) -> f64 {
        self.results.iter().find(|(name, _)| name == result).map_or(0.0, |(_, chance)| *chance)
    }
}
