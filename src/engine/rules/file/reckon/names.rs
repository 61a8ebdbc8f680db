//! What each name in a formula comes to.

use super::{Reckoning, Sources};
use crate::engine::event::{FigureId, Value};
use crate::engine::rules::file::formula::{self, Formula};
use crate::engine::rules::file::game::{Kind, Source, spaced};
use crate::engine::rules::file::{play::Attempt, scope::Name, sheet};
use crate::engine::rules::options;
use crate::engine::state::Figure;
use crate::error::{Error, Result};
use crate::text::Word;
use std::sync::Arc;

impl<'r> Reckoning<'r, '_> {
    /// The figure whose sheet is about to be read.
    fn reading(&mut self) -> Result<Arc<Figure>> {
        self.read.actor |= self.me == self.actor;
        self.read.target |= self.me != self.actor;
        self.state().figure(self.me)
    }

    pub(super) fn named(&mut self, name: &Name, of_target: bool, given: &[Formula]) -> Result<i64> {
        let game = self.game;
        let owner = self.target.filter(|_| of_target);
        let whose = |label: String| if of_target { format!("target's {label}") } else { label };
        let mut read = |label: &dyn Fn() -> String,
                        work: &mut dyn FnMut(&mut Self) -> Result<i64>| {
            self.one_term(|| whose(label()), |this| this.maybe_on(owner, work))
        };
        match name {
            Name::Stat(at) => read(&|| game.stats[*at].label.clone(), &mut |this| this.stat(*at)),
            Name::Pool(at) | Name::Full(at) => {
                let (pool, full) = (&game.pools[*at], matches!(name, Name::Full(_)));
                let label = || format!("{}{}", if full { "full " } else { "" }, pool.label);
                read(&label, &mut |this| {
                    let figure = this.reading()?;
                    Ok(if full { figure.full(&pool.name) } else { figure.now(&pool.name) })
                })
            }
            Name::Condition(name) => read(&|| spaced(name), &mut |this| {
                Ok(this.state().figure(this.me)?.is(name).into())
            }),
            Name::Foe => {
                read(&|| "foe".into(), &mut |this| Ok(this.state().figure(this.me)?.foe.into()))
            }
            Name::Round => read(&|| game.round.to_string(), &mut |this| {
                Ok(this.state().fight.as_ref().map_or(0, |fight| fight.round.into()))
            }),
            Name::Option(option, value) => read(&|| spaced(value), &mut |this| {
                Ok((options::value(this.state(), option) == value).into())
            }),
            Name::Given(name) => read(&|| spaced(name), &mut |this| {
                let found = this.given.iter().rfind(|given| given.0 == *name);
                Ok(found.map(|given| (given.1, given.2)).map_or(0, |known| this.recall(known)))
            }),
            Name::Derived(at, _) => {
                let label = || whose(spaced(&game.derived[*at].name));
                self.one_term(label, |this| this.derived(*at, owner, given))
            }
            Name::Thing(list, thing, part) => {
                self.maybe_on(owner, |this| this.thing(*list, thing, *part, &whose(spaced(thing))))
            }
            Name::Chosen(at, part) => {
                let chosen = self.attempt()?.chosen(*at, self.state())?;
                self.maybe_on(owner, |this| {
                    this.chosen(*at, &chosen, part.as_ref(), &whose(game.label(&chosen)))
                })
            }
            Name::Taken(at) => self.taken(*at),
            Name::Let(at) => self.remembered(*at),
        }
    }

    fn maybe_on(
        &mut self,
        id: Option<FigureId>,
        work: impl FnOnce(&mut Self) -> Result<i64>,
    ) -> Result<i64> {
        match id {
            Some(id) => self.on(id, work),
            None => work(self),
        }
    }

    fn recall(&mut self, (value, sources): (i64, Sources)) -> i64 {
        self.read.actor |= sources.actor;
        self.read.target |= sources.target;
        value
    }

    fn attempt(&self) -> Result<&'r Attempt<'r>> {
        self.attempt.ok_or_else(|| Error::new("that name belongs to a move").hint("use it in one"))
    }

    pub fn stat(&mut self, at: usize) -> Result<i64> {
        let (stat, figure) = (&self.game.stats[at], self.reading()?);
        match figure.entry(&stat.name) {
            Some(Value::Number(number)) => Ok((*number).into()),
            Some(Value::Text(dice)) => self.value(&formula::parse(dice, &Default::default())?),
            None => self.value(&stat.default),
        }
    }

    pub fn derived(
        &mut self,
        at: usize,
        owner: Option<FigureId>,
        given: &[Formula],
    ) -> Result<i64> {
        let (derived, outer) = (&self.game.derived[at], self.given.len());
        let values = given.iter().map(|one| self.value(one)).collect::<Result<Vec<i64>>>()?;
        let named = derived.parameters.iter().cloned().zip(values);
        self.given.extend(named.map(|(name, value)| (name, value, Sources::default())));
        let value = self.maybe_on(owner, |this| this.value(&derived.formula));
        self.given.truncate(outer);
        value
    }

    pub fn thing(&mut self, list: usize, thing: &str, part: usize, label: &str) -> Result<i64> {
        let (game, figure) = (self.game, self.reading()?);
        let (list, own) = (&game.lists[list], sheet::own_parts(game, list, &figure, thing)?);
        let common = list.common.iter().find(|common| common.0 == thing).map(|common| &common.1);
        let Some(formula) = own.as_ref().or(common).and_then(|parts| parts.get(part)) else {
            return Err(sheet::lacking(&figure, list, thing));
        };
        self.reckon(formula, label)
    }

    fn chosen(&mut self, at: usize, chosen: &str, part: Option<&Word>, label: &str) -> Result<i64> {
        let (game, figure) = (self.game, self.state().figure(self.me)?);
        let Kind::Choice(sources, _) = &self.attempt()?.rule.takes[at].kind else { return Ok(0) };
        match sheet::source_of(game, sources, &figure, chosen) {
            Source::Stat(at) => self.one_term(|| label.into(), |this| this.stat(at)),
            Source::List(list) => {
                let part = game.lists[list].parts.iter().position(|known| Some(known) == part);
                self.thing(list, chosen, part.unwrap_or(0), label)
            }
        }
    }

    fn taken(&mut self, at: usize) -> Result<i64> {
        let attempt = self.attempt()?;
        self.read.actor = true;
        match attempt.formula(at) {
            Some(formula) => self.reckon(formula, &spaced(&attempt.rule.takes[at].name)),
            None => Ok(0),
        }
    }

    /// A `let` is worked out when it is first wanted, and once for each target.
    fn remembered(&mut self, at: usize) -> Result<i64> {
        let (name, formula) = &self.attempt()?.rule.lets[at];
        if self.lets.iter().all(|known| known.0 != at) {
            let outer = (
                std::mem::take(&mut self.read),
                self.thrown.len(),
                std::mem::replace(&mut self.times, 1),
            );
            let value = self.on(self.actor, |this| this.shown(name, formula))?;
            self.lets.push((at, value, std::mem::replace(&mut self.read, outer.0)));
            self.thrown.truncate(outer.1);
            self.times = outer.2;
        }
        let known = self.lets.iter().find(|known| known.0 == at).map(|known| (known.1, known.2));
        let value = known.map_or(0, |known| self.recall(known));
        Ok(self.term(|| spaced(name), value))
    }
}
