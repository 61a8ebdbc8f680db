//! What a move, a pool or the end of a round does to pools and conditions.

use super::conditions;
use super::formula::Formula;
use super::game::Pool;
use super::reckon::{Known, Reckoning, Sources};
use super::rule::{Change, Clock, Counter, Effect, Source, Verb};
use crate::engine::event::{ClockSet, Event, FigureId, PoolRated, PoolRemoved, Resolved, Sum};
use crate::error::{Result, refuse};
use crate::limits;
use crate::text::Word;

/// Values for the effects that follow a change to a pool.
type Given = Vec<(Word, Known)>;

impl Reckoning<'_, '_> {
    /// In order, so that each one's `when` sees what those before it did. `why` is for the story.
    pub fn apply(&mut self, effects: &[Effect], why: &str) -> Result<()> {
        for effect in effects {
            let id = self.target.filter(|_| effect.on_target).unwrap_or(self.me);
            let holds = self.holds(&effect.subject, effect.when.as_ref())?;
            self.show()?;
            if holds {
                self.change(id, &effect.change, why)?;
            }
        }
        Ok(())
    }

    /// Adds dice that nothing else shows to the working of the latest outcome.
    pub fn show(&mut self) -> Result<()> {
        let sums = std::mem::take(&mut self.unshown);
        let me = self.me;
        let draft = self.draft()?;
        let latest = draft.events.iter_mut().rev().find_map(|event| match event {
            Event::Resolved(outcome) => Some(outcome),
            _ => None,
        });
        match latest {
            _ if sums.is_empty() => {}
            Some(outcome) if outcome.figure == me || outcome.target == Some(me) => {
                outcome.working.extend(sums)
            }
            _ => draft.emit(Resolved { working: sums, ..Resolved::new(me, "roll") }),
        }
        Ok(())
    }

    pub fn amount(&mut self, name: &str, formula: &Formula) -> Result<i64> {
        let amount = self.shown(name, formula)?;
        self.show().map(|()| amount)
    }

    fn change(&mut self, id: FigureId, change: &Change, why: &str) -> Result<()> {
        let game = self.game;
        match change {
            Change::Count { verb, counter, amount, given } => match *counter {
                Counter::Pool(at) => {
                    self.change_pool(id, &game.pools[at], *verb, amount, given, why)
                }
                Counter::Chosen(at) => {
                    let chosen = self.attempt()?.chosen(at, self.state())?.unwrap_or_default();
                    match self.source(at, &chosen)? {
                        Some(&Source::Pool(at)) if !chosen.is_empty() => {
                            self.change_pool(id, &game.pools[at], *verb, amount, given, why)
                        }
                        _ => Ok(()),
                    }
                }
                Counter::Clock(clock) => self.change_clock(clock, *verb, amount),
                Counter::Level(at) => {
                    let condition = &game.conditions[at];
                    let amount = self.amount(&condition.name, amount)?;
                    let level = verb.applied(condition.level(&*self.state().figure(id)?), amount);
                    conditions::set_level(self.draft()?, game, id, condition, level)
                }
            },
            Change::Add { .. } | Change::Give(_) if self.state().figure(id)?.is("dead") => Ok(()),
            Change::Add { conditions: names, rounds, except } => {
                let rounds =
                    rounds.as_ref().map(|rounds| self.amount("rounds", rounds)).transpose()?;
                let names = self.words_except(names, except)?;
                for condition in names.iter().filter_map(|name| game.condition(name)) {
                    conditions::add_for(self.draft()?, game, id, condition, rounds)?;
                }
                Ok(())
            }
            Change::Give(gift) => self.give_effect(id, gift),
            Change::Remove(names) => {
                let names = self.words(names)?;
                names.iter().try_for_each(|name| conditions::remove(self.draft()?, game, id, name))
            }
            Change::Do(formula) => self.amount("roll", formula).map(drop),
        }
    }

    fn change_clock(&mut self, clock: Clock, verb: Verb, amount: &Formula) -> Result<()> {
        let Some(clock) = self.clock(clock)? else { return Ok(()) };
        let amount = self.amount(&clock.name, amount)?;
        if verb == Verb::Spend && amount > clock.now.into() {
            refuse!(NotEnough, "{} is at {}, so {amount} cannot be spent", clock.name, clock.now; "spend less");
        }
        let now = verb.applied(clock.now.into(), amount).clamp(0, clock.full.into()) as i32;
        if now != clock.now {
            self.draft()?.emit(ClockSet { clock: clock.name, now, full: clock.full });
        }
        Ok(())
    }

    /// Adds to a pool, with all that follows from that.
    pub fn gain(&mut self, id: FigureId, pool: &Pool, amount: i64, why: &str) -> Result<()> {
        let before = self.state().figure(id)?.now(&pool.name);
        let gain = self.set(id, pool, before + amount.max(0), why)? - before;
        self.follow(id, &pool.after_gain, (gain, before), &Given::new(), why)
    }

    /// Takes from a pool with no blow behind it, and so with no type of damage.
    pub fn harm(&mut self, id: FigureId, pool: &Pool, damage: Sum) -> Result<()> {
        self.damage(id, pool, damage, &nothing_given(pool), "harm")
    }

    fn damage(
        &mut self,
        id: FigureId,
        pool: &Pool,
        damage: Sum,
        given: &Given,
        why: &str,
    ) -> Result<()> {
        let (whole, before) = (damage.total, self.state().figure(id)?.now(&pool.name));
        self.lose(id, pool, damage, given, why)?;
        self.follow(id, &pool.after_damage, (whole, before), given, why)
    }

    fn change_pool(
        &mut self,
        id: FigureId,
        pool: &Pool,
        verb: Verb,
        amount: &Formula,
        given: &[(Word, Formula)],
        why: &str,
    ) -> Result<()> {
        match verb {
            Verb::Lose => {
                let mut known = nothing_given(pool);
                let damage = self.sum("damage", amount)?.at_least("minimum", 0);
                self.show()?;
                for (name, formula) in given {
                    known.push((name.clone(), Known::number(self.amount(name, formula)?)));
                }
                self.damage(id, pool, damage, &known, why)
            }
            Verb::Gain => {
                let amount = self.amount(&pool.name, amount)?;
                self.gain(id, pool, amount, why)
            }
            Verb::Set => {
                let to = self.amount(&pool.name, amount)?;
                self.set(id, pool, to, why).map(drop)
            }
            Verb::Spend => {
                let points = self.amount(&pool.name, amount)?;
                self.consult(Sources::of(id));
                self.draft()?.spend(id, &pool.name, points, None)?;
                self.put_away(id, pool)
            }
        }
    }

    fn lose(
        &mut self,
        id: FigureId,
        pool: &Pool,
        mut damage: Sum,
        given: &Given,
        why: &str,
    ) -> Result<()> {
        let figure = self.state().figure(id)?;
        // Whether later effects happen, and so whether they are refused, turns on this pool.
        self.consult(Sources::of(id));
        if let Some(shield) = pool.shield.map(|at| &self.game.pools[at])
            && let soaked @ 1.. = figure.now(&shield.name).min(damage.total)
        {
            self.draft()?.damage(id, &shield.name, damage.clone(), soaked)?;
            self.put_away(id, shield)?;
            damage = Sum::of("damage", "damage", damage.total).plus(&shield.label, -soaked);
            if damage.total == 0 {
                return Ok(());
            }
        }
        if figure.pool(&pool.name).is_none() {
            return Ok(());
        }
        let amount = damage.total;
        let before = figure.now(&pool.name);
        self.draft()?.damage(id, &pool.name, damage, amount.min(before - pool.least).max(0))?;
        self.put_away(id, pool)?;
        self.follow(id, &pool.after_loss, (amount, before), given, why)
    }

    /// Puts a pool as near to a number as it can go, and gives where that is.
    fn set(&mut self, id: FigureId, pool: &Pool, to: i64, why: &str) -> Result<i64> {
        let figure = self.state().figure(id)?;
        let name = &pool.name;
        let before = figure.now(name);
        if !pool.tally {
            let least = if figure.pool(name).is_some() { pool.least } else { 0 };
            let now = to.min(figure.full(name).max(before)).max(least.min(before));
            return self.draft()?.change_pool(id, name, now - before, why).map(|()| now);
        }
        let ceiling = Some(self.on(id, |this| this.value(&pool.full))?).filter(|most| *most > 0);
        let now = to.clamp(0, ceiling.unwrap_or(limits::TOTAL));
        match (now, figure.pool(name)) {
            (0, Some(_)) => self.draft()?.emit(PoolRemoved { figure: id, pool: name.clone() }),
            _ if now == before => {}
            _ => {
                let full = ceiling.unwrap_or(now) as i32;
                self.draft()?.emit(PoolRated {
                    figure: id,
                    pool: name.clone(),
                    full,
                    now: now as i32,
                });
            }
        }
        Ok(now)
    }

    /// A tally that has run out is not shown.
    fn put_away(&mut self, id: FigureId, pool: &Pool) -> Result<()> {
        let is_spent = pool.tally && self.state().figure(id)?.now(&pool.name) <= 0;
        if is_spent { self.set(id, pool, 0, "").map(drop) } else { Ok(()) }
    }

    /// These effects set off no others, so that two pools cannot trigger each other for ever.
    fn follow(
        &mut self,
        id: FigureId,
        effects: &[Effect],
        (amount, before): (i64, i64),
        given: &Given,
        why: &str,
    ) -> Result<()> {
        if amount <= 0 || self.following {
            return Ok(());
        }
        let outer = self.given.len();
        self.given.extend_from_slice(given);
        self.give("amount", Known::number(amount));
        self.give("before", Known::number(before));
        self.following = true;
        self.on(id, |this| this.apply(effects, why))?;
        self.following = false;
        self.given.truncate(outer);
        Ok(())
    }
}

fn nothing_given(pool: &Pool) -> Given {
    pool.given.iter().map(|name| (name.clone(), Known::default())).collect()
}

impl Verb {
    /// What a number becomes.
    fn applied(self, before: i64, amount: i64) -> i64 {
        match self {
            Self::Lose | Self::Spend => before - amount.max(0),
            Self::Gain => before + amount.max(0),
            Self::Set => amount,
        }
    }
}
