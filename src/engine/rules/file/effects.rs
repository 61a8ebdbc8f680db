//! What a move, a pool or the end of a round does to pools and conditions.

use super::game::{Change, Effect, Game, Pool};
use super::reckon::{Reckoning, Sources};
use crate::engine::event::{Event, FigureId, PoolRated, PoolRemoved, Resolved, Sum};
use crate::engine::rules::Draft;
use crate::error::Result;
use crate::limits;

/// Followed by a condition, a marker that counts the rounds that it has left.
pub const ROUNDS_LEFT: &str = "rounds:";

pub fn add(draft: &mut Draft<'_>, game: &Game, id: FigureId, name: &str) -> Result<()> {
    let replaced = game.condition(name).into_iter().flat_map(|condition| &condition.replaces);
    replaced.filter(|other| *other != name).try_for_each(|other| remove(draft, id, other))?;
    draft.set_condition(id, name, true)
}

pub fn remove(draft: &mut Draft<'_>, id: FigureId, name: &str) -> Result<()> {
    draft.set_marker(id, &format!("{ROUNDS_LEFT}{name}"), None)?;
    draft.set_condition(id, name, false)
}

impl Reckoning<'_, '_> {
    /// In order, so that each one's `when` sees what those before it did. `why` is for the story.
    pub fn apply(&mut self, effects: &[Effect], why: &str) -> Result<()> {
        for effect in effects {
            let id = self.target.filter(|_| effect.on_target).unwrap_or(self.me);
            let subject = match &effect.change {
                Change::Add(name, _) | Change::Remove(name) => name,
                Change::Lose(pool, _)
                | Change::Gain(pool, _)
                | Change::Spend(pool, _)
                | Change::Set(pool, _) => &self.game.pools[*pool].name,
            };
            let holds = self.holds(subject, effect.when.as_ref())?;
            self.show()?;
            if holds {
                self.change(id, &effect.change, why)?;
            }
        }
        Ok(())
    }

    /// Adds dice that nothing else shows to the working of the latest outcome.
    pub fn show(&mut self) -> Result<()> {
        let (sums, me) = (std::mem::take(&mut self.unshown), self.me);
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

    fn amount(&mut self, name: &str, formula: &super::formula::Formula) -> Result<i64> {
        let amount = self.shown(name, formula)?;
        self.show().map(|()| amount)
    }

    fn change(&mut self, id: FigureId, change: &Change, why: &str) -> Result<()> {
        let (game, figure) = (self.game, self.state().figure(id)?);
        match change {
            Change::Lose(pool, by) => {
                let damage = self.sum("damage", by)?.at_least("minimum", 0);
                self.show()?;
                self.lose(id, &game.pools[*pool], damage, why)
            }
            Change::Gain(pool, by) => {
                let pool = &game.pools[*pool];
                let (amount, before) =
                    (self.amount(&pool.name, by)?.max(0), figure.now(&pool.name));
                let gain = self.set(id, pool, before + amount, why)? - before;
                self.follow(id, &pool.after_gain, (gain, before), why)
            }
            Change::Set(pool, to) => {
                let to = self.amount(&game.pools[*pool].name, to)?;
                self.set(id, &game.pools[*pool], to, why).map(drop)
            }
            Change::Spend(pool, by) => {
                let points = self.amount(&game.pools[*pool].name, by)?;
                self.draft()?.spend(id, &game.pools[*pool].name, points, None)?;
                self.put_away(id, &game.pools[*pool])
            }
            Change::Add(..) if figure.is("dead") => Ok(()),
            Change::Add(name, rounds) => {
                let rounds =
                    rounds.as_ref().map(|rounds| self.amount("rounds", rounds)).transpose()?;
                let (marker, draft) = (format!("{ROUNDS_LEFT}{name}"), self.draft()?);
                // Of two lengths the longer holds, and one with no end is the longest.
                match (rounds, figure.marker_number(&marker)) {
                    (Some(..=0), _) => return Ok(()),
                    (Some(_), None) if figure.is(name) => {}
                    (Some(rounds), left) => {
                        draft.mark_number(id, &marker, rounds.max(left.unwrap_or(0)))?
                    }
                    (None, _) => draft.set_marker(id, &marker, None)?,
                }
                add(draft, game, id, name)
            }
            Change::Remove(name) => remove(self.draft()?, id, name),
        }
    }

    fn lose(&mut self, id: FigureId, pool: &Pool, mut damage: Sum, why: &str) -> Result<()> {
        let figure = self.state().figure(id)?;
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
        let (amount, before) = (damage.total, figure.now(&pool.name));
        if figure.pool(&pool.name).is_none() {
            return Ok(());
        }
        self.draft()?.damage(id, &pool.name, damage, amount.min(before - pool.least).max(0))?;
        self.put_away(id, pool)?;
        self.follow(id, &pool.after_loss, (amount, before), why)
    }

    /// Puts a pool as near to a number as it can go, and gives where that is.
    fn set(&mut self, id: FigureId, pool: &Pool, to: i64, why: &str) -> Result<i64> {
        let (figure, name) = (self.state().figure(id)?, &pool.name);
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
                let (full, now) = (ceiling.unwrap_or(now) as i32, now as i32);
                self.draft()?.emit(PoolRated { figure: id, pool: name.clone(), full, now });
            }
        }
        Ok(now)
    }

    /// A tally that has run out is not shown.
    fn put_away(&mut self, id: FigureId, pool: &Pool) -> Result<()> {
        let is_spent = pool.tally && self.state().figure(id)?.now(&pool.name) <= 0;
        if is_spent { self.set(id, pool, 0, "").map(drop) } else { Ok(()) }
    }

    /// Nothing follows from what itself follows, so no two pools can set each other off.
    fn follow(
        &mut self,
        id: FigureId,
        effects: &[Effect],
        (amount, before): (i64, i64),
        why: &str,
    ) -> Result<()> {
        if amount <= 0 || self.following {
            return Ok(());
        }
        let outer = self.given.len();
        let known = [("amount", amount), ("before", before)];
        self.given.extend(known.map(|(name, value)| (name.into(), value, Sources::default())));
        self.following = true;
        self.on(id, |this| this.apply(effects, why))?;
        self.following = false;
        self.given.truncate(outer);
        Ok(())
    }
}
