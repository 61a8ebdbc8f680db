//! An action in the making: the events so far, and the state that they lead to.

use super::{RuleSet, effects, options};
use crate::engine::decide::Answerable;
use crate::engine::dice::{Dice, DiceNeeded, Reading};
use crate::engine::event::*;
use crate::engine::state::{Archive, Figure, History, Night, State};
use crate::error::{Error, Fix, Notice, Notices, Result, refuse};
use crate::limits;
use crate::text::{Word, dates::Date};
use std::sync::Arc;

/// All that a decision may draw on besides the state and the command.
pub struct Circumstances<'a> {
    pub dice: &'a mut dyn Dice,
    pub history: &'a dyn History,
    pub anyway: Option<&'a str>,
    /// The action is being logged again, and keeps the ids that it had.
    pub again: bool,
    /// Of the rules. A correction branches on it, so that an old action is decided as it was.
    pub revision: u32,
    /// The action's own number, where it is an old one that must not see what came after it.
    pub before: u64,
    pub archive: Option<&'a dyn Archive>,
    /// With no archive: the latest action of a version of the past that is being tried.
    pub answerable: Option<&'a Answerable>,
    /// What the log says came of it, when it is being audited.
    pub logged: &'a [Event],
}

impl<'a> Circumstances<'a> {
    /// Those of a new action, under today's rules.
    pub fn new(dice: &'a mut dyn Dice, history: &'a dyn History) -> Self {
        let (revision, before) = (super::REVISION, u64::MAX);
        Self {
            dice,
            history,
            anyway: None,
            again: false,
            revision,
            before,
            archive: None,
            answerable: None,
            logged: &[],
        }
    }
}

pub struct Draft<'a> {
    pub state: State,
    pub rules: &'static dyn RuleSet,
    pub circumstances: Circumstances<'a>,
    pub events: Vec<Event>,
    /// For whoever typed the command. They are not logged.
    pub notices: Notices,
}

/// Holds a running total within what a pool can store.
fn bounded(total: i64) -> i32 {
    total.clamp(-limits::TOTAL, limits::TOTAL) as i32
}

impl<'a> Draft<'a> {
    pub fn new(state: &State, circumstances: Circumstances<'a>) -> Self {
        let (rules, events) = (super::of(state), Vec::with_capacity(8));
        Self { state: state.clone(), rules, circumstances, events, notices: Default::default() }
    }

    pub fn emit(&mut self, event: impl Into<Event>) {
        let event = event.into();
        self.state.evolve(&event);
        self.events.push(event);
    }

    pub fn figure(&self, id: FigureId) -> Result<Arc<Figure>> {
        self.state.figure(id)
    }

    pub fn night(&self, date: Date) -> Result<Option<Night>> {
        self.circumstances.history.night_before(date, self.circumstances.before)
    }

    pub fn option(&self, name: &str) -> &str {
        options::value(&self.state, name)
    }

    /// Refuses, unless the GM said `--anyway`, which goes on the record.
    pub fn overridable(&mut self, refusal: Error) -> Result<()> {
        let Some(why) = self.circumstances.anyway else {
            return Err(refusal.fix(Fix::again("do it anyway").blank("--anyway", "REASON")));
        };
        let refusal = refusal.message().into();
        let overridden = Event::from(Overridden { refusal, why: why.into() });
        if !self.events.contains(&overridden) {
            self.emit(overridden);
        }
        Ok(())
    }

    pub fn throw(&mut self, want: &DiceNeeded<'_>) -> Result<Vec<u32>> {
        let mut faces = Vec::with_capacity(want.count);
        if want.count > limits::DICE {
            return Err(crate::engine::dice::notation::too_many_dice());
        } else if want.count > 0 {
            for rolled in self.circumstances.dice.draw(want)? {
                faces.extend(&rolled.faces);
                self.emit(rolled);
            }
        }
        Ok(faces)
    }

    pub fn roll(&mut self, figure: &Figure, want: DiceNeeded<'_>) -> Result<Vec<u32>> {
        self.throw(&DiceNeeded { by: figure.actor(), roller: &figure.name, ..want })
    }

    pub fn die(&mut self, figure: &Figure, sides: u32, purpose: &str) -> Result<i64> {
        Ok(self.roll(figure, DiceNeeded::new(1, sides, purpose))?.into_iter().map(i64::from).sum())
    }

    /// One die of which only the grade will matter, rolled again until it has one.
    pub fn graded(
        &mut self,
        figure: &Figure,
        want: DiceNeeded<'_>,
        grade: &dyn Fn(u32) -> Option<u32>,
    ) -> Result<u32> {
        for _ in 0..limits::DICE {
            let face =
                self.roll(figure, DiceNeeded { reading: Reading::Graded(grade), ..want })?[0];
            if grade(face).is_some() {
                return Ok(face);
            }
        }
        Err(crate::engine::dice::notation::too_many_dice())
    }

    pub fn require_points(&self, figure: &Figure, pool: &str, points: i64) -> Result<()> {
        let left = figure.now(pool).max(0);
        if points > left {
            let (name, label) = (&figure.name, self.rules.label(pool));
            let id = figure.id;
            match (figure.pool(pool), left) {
                (None, _) => {
                    refuse!(NotEnough, "{name} has no {label} to spend"; "leave that spend out"; concerning(id))
                }
                (_, 0) => {
                    refuse!(NotEnough, "{name} has no {label} left to spend"; "do without it, or choose something else"; concerning(id))
                }
                _ => refuse!(
                    NotEnough, "{name} has only {left} {label} left, and cannot spend {points}";
                    "spend at most {left}"; concerning(id)
                ),
            }
        }
        Ok(())
    }

    pub fn spend(
        &mut self,
        id: FigureId,
        pool: &str,
        points: i64,
        reason: Option<&str>,
    ) -> Result<()> {
        if points > 0 {
            let figure = self.figure(id)?;
            self.require_points(&figure, pool, points)?;
            let now = bounded(figure.now(pool) - points);
            self.emit(Spent {
                figure: id,
                pool: pool.into(),
                points,
                now,
                reason: reason.map(Into::into),
            });
        }
        Ok(())
    }

    pub fn change_pool(&mut self, id: FigureId, pool: &str, change: i64, why: &str) -> Result<()> {
        if change != 0 {
            let now = bounded(self.figure(id)?.now(pool) + change);
            self.emit(PoolChanged { figure: id, pool: pool.into(), change, now, why: why.into() });
        }
        Ok(())
    }

    /// Adds up to `most`, never past the rating, and gives what was added.
    pub fn restore(&mut self, id: FigureId, pool: &str, most: i64, why: &str) -> Result<i64> {
        let figure = self.figure(id)?;
        let gain = most.min(figure.full(pool) - figure.now(pool)).max(0);
        self.change_pool(id, pool, gain, why).map(|()| gain)
    }

    pub fn damage(&mut self, id: FigureId, pool: &str, working: Sum, lost: i64) -> Result<()> {
        let now = bounded(self.figure(id)?.now(pool) - lost);
        self.emit(Damaged { figure: id, pool: pool.into(), working, lost, now });
        Ok(())
    }

    /// Damage that stops at 0, and has no further effect.
    pub fn drain(&mut self, id: FigureId, pool: &str, harm: Sum) -> Result<()> {
        let lost = harm.total.min(self.figure(id)?.now(pool)).max(0);
        self.damage(id, pool, harm, lost)
    }

    /// Records a condition and nothing more. `RuleSet::set_condition` gives it its effects.
    pub fn set_condition(&mut self, figure: FigureId, name: &str, on: bool) -> Result<()> {
        if self.figure(figure)?.is(name) != on {
            let condition = Word::from(name);
            match on {
                true => self.emit(ConditionGained { figure, condition }),
                false => {
                    self.emit(ConditionLost { figure, condition });
                    effects::untie(self, figure, Some(name))?;
                }
            }
        }
        Ok(())
    }

    pub fn clear_conditions(&mut self, figure: FigureId, names: &[&str]) -> Result<()> {
        names.iter().try_for_each(|name| self.set_condition(figure, name, false))
    }

    pub fn set_marker(
        &mut self,
        figure: FigureId,
        marker: &str,
        value: Option<Value>,
    ) -> Result<()> {
        if self.figure(figure)?.marker(marker) != value.as_ref() {
            self.emit(MarkerSet { figure, marker: marker.into(), value });
        }
        Ok(())
    }

    pub fn mark_number(&mut self, figure: FigureId, marker: &str, number: i64) -> Result<()> {
        self.set_marker(figure, marker, Some(Value::Number(bounded(number))))
    }

    pub fn clear_markers(&mut self, figure: FigureId, which: impl Fn(&str) -> bool) -> Result<()> {
        let held = self.figure(figure)?;
        let mut names = held.markers.iter().map(|marker| &marker.key).filter(|name| which(name));
        names.try_for_each(|name| self.set_marker(figure, name, None))
    }

    pub fn award_tokens(&mut self, count: i64, why: String, foe: Option<FigureId>) {
        let now = bounded(i64::from(self.state.tokens) + count);
        self.emit(TokensAwarded { count, now, why, foe });
    }

    /// The living characters whose players are here, or all of them between nights.
    pub fn party_here(&self) -> Result<Vec<FigureId>> {
        let date = self.state.night.map(|night| night.date);
        let night = date.map(|date| self.night(date)).transpose()?.flatten();
        Ok(self.state.party_here(night.as_ref()))
    }

    /// A number set by hand triggers no rule, so say when the conditions no longer fit it.
    pub fn notice_mismatch(&mut self, id: FigureId) -> Result<()> {
        let figure = self.figure(id)?;
        if let Some((condition, wanted)) = self.rules.mismatch(&self.state, &figure) {
            let (state, verb) = if wanted { ("is not", "add") } else { ("is still", "remove") };
            let mend = Fix::new("change that", "condition").arg("name", &figure.name);
            let notice = Notice::from(format!("{} {state} marked {condition}.", figure.name));
            self.notices.push(
                notice.fix(mend.arg("change", verb).arg("condition", condition)).concerning(id),
            );
        }
        Ok(())
    }
}
