//! Working a formula out against the table, and keeping its terms for the working.

mod names;

use super::formula::{Formula, Function, Node, Operator};
use super::game::{Game, spaced};
use super::play::Attempt;
use crate::engine::dice::fraction::divide;
use crate::engine::dice::notation::{Expr, Group, too_many_dice};
use crate::engine::dice::{DiceNeeded, roller};
use crate::engine::event::{FigureId, Sum, Term};
use crate::engine::rules::Draft;
use crate::engine::state::State;
use crate::error::{Result, refuse};
use crate::limits;
use crate::text::{Word, comma_list};

/// Formulas within formulas, through the names that they use.
const DEPTH: usize = 100;

pub enum Ground<'r, 'd> {
    Playing(&'r mut Draft<'d>),
    /// Only looking, so no die can be rolled.
    Looking(&'r State),
}

/// Whose numbers a value was made from.
#[derive(Clone, Copy, Default)]
pub struct Sources {
    pub actor: bool,
    pub target: bool,
}

/// The work on one figure, or on one figure and one target.
pub struct Reckoning<'r, 'd> {
    pub game: &'r Game,
    pub ground: Ground<'r, 'd>,
    pub attempt: Option<&'r Attempt<'r>>,
    pub actor: FigureId,
    pub target: Option<FigureId>,
    /// Whose sheet a plain name is read from.
    pub me: FigureId,
    /// Whose the dice are, if not that figure's.
    pub roller: Option<FigureId>,
    /// The latest of a name counts.
    pub given: Vec<(Word, i64, Sources)>,
    pub read: Sources,
    /// Each group of dice so far, and what it came to.
    pub thrown: Vec<Term>,
    /// Named values that had dice in them, not yet put in any working.
    pub unshown: Vec<Sum>,
    /// An effect is following from another, so nothing follows from it.
    pub following: bool,
    /// Its dice take no faces from the command's own `--dice`.
    pub aside: bool,
    lets: Vec<(usize, i64, Sources)>,
    /// None inside a part that is shown as one term.
    terms: Option<Vec<Term>>,
    purpose: Word,
    times: usize,
    dice: usize,
    steps: usize,
    depth: usize,
}

impl<'r, 'd> Reckoning<'r, 'd> {
    pub fn new(game: &'r Game, ground: Ground<'r, 'd>, actor: FigureId) -> Self {
        Self {
            game,
            ground,
            attempt: None,
            actor,
            target: None,
            me: actor,
            roller: None,
            given: Vec::new(),
            read: Sources::default(),
            thrown: Vec::new(),
            unshown: Vec::new(),
            following: false,
            aside: false,
            lets: Vec::new(),
            terms: None,
            purpose: Word::default(),
            times: 1,
            dice: 0,
            steps: 0,
            depth: 0,
        }
    }

    pub fn state(&self) -> &State {
        match &self.ground {
            Ground::Playing(draft) => &draft.state,
            Ground::Looking(state) => state,
        }
    }

    pub fn draft(&mut self) -> Result<&mut Draft<'d>> {
        match &mut self.ground {
            Ground::Playing(draft) => Ok(draft),
            Ground::Looking(_) => {
                refuse!("that value has dice in it, and cannot be read off"; "write the dice or a number in its place")
            }
        }
    }

    /// A formula with its terms. `name` is the sum's, and what its dice are for.
    pub fn sum(&mut self, name: &str, formula: &Formula) -> Result<Sum> {
        let outer =
            (self.terms.replace(Vec::new()), std::mem::replace(&mut self.purpose, name.into()));
        let total = self
            .reckon(formula, if matches!(formula.node, Node::Chain(_)) { "base" } else { name });
        let mut terms = self.terms.take().unwrap_or_default();
        (self.terms, self.purpose) = outer;
        let only = terms.first().cloned();
        terms.retain(|term| term.value != 0 || term.name.contains('['));
        terms.extend(only.filter(|_| terms.is_empty()));
        Ok(Sum { name: name.into(), terms, total: total?, roll: None, reads: None })
    }

    /// As `sum`, kept for the working if it has dice.
    pub fn shown(&mut self, name: &str, formula: &Formula) -> Result<i64> {
        let dice = |this: &Self| this.thrown.len();
        let (before, sum) = (dice(self), self.sum(&spaced(name), formula)?);
        let total = sum.total;
        self.unshown.extend((dice(self) > before).then_some(sum));
        Ok(total)
    }

    /// Whether a test holds. With none, it does. Its dice are kept for the working.
    pub fn holds(&mut self, name: &str, test: Option<&Formula>) -> Result<bool> {
        let Some(test) = test else { return Ok(true) };
        let (before, outer) =
            (self.thrown.len(), std::mem::replace(&mut self.purpose, name.into()));
        let holds = self.value(test)? != 0;
        self.purpose = outer;
        for die in self.thrown.split_off(before) {
            self.unshown.push(Sum::of(&format!("for {}", spaced(name)), &die.name, die.value));
        }
        Ok(holds)
    }

    pub fn value(&mut self, formula: &Formula) -> Result<i64> {
        self.quietly(|this| this.reckon(formula, ""))
    }

    fn quietly(&mut self, work: impl FnOnce(&mut Self) -> Result<i64>) -> Result<i64> {
        let terms = self.terms.take();
        let value = work(self);
        self.terms = terms;
        value
    }

    /// Does `work` with plain names and dice as this figure's.
    pub fn on<T>(&mut self, id: FigureId, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = (std::mem::replace(&mut self.me, id), self.roller.take());
        let result = work(self);
        (self.me, self.roller) = outer;
        result
    }

    fn term(&mut self, name: impl FnOnce() -> String, value: i64) -> i64 {
        if let Some(terms) = &mut self.terms {
            terms.push(Term { name: name().into(), value });
        }
        value
    }

    /// Does `work`, and shows it as one term with any dice that it rolled.
    fn one_term(
        &mut self,
        name: impl FnOnce() -> String,
        work: impl FnOnce(&mut Self) -> Result<i64>,
    ) -> Result<i64> {
        let before = self.thrown.len();
        let value = self.quietly(work)?;
        let name = match &self.thrown[before..] {
            _ if self.terms.is_none() => return Ok(value),
            [] => name(),
            [only] if only.value == value => only.name.to_string(),
            all => {
                let dice = comma_list(all.iter().map(|die| format!("{} {}", die.name, die.value)));
                format!("{} [{dice}]", name())
            }
        };
        Ok(self.term(|| name, value))
    }

    /// `label` is what a plain number in the formula is called.
    fn reckon(&mut self, formula: &Formula, label: &str) -> Result<i64> {
        (self.steps, self.depth) = (self.steps + 1, self.depth + 1);
        if self.steps > limits::STEPS || self.depth > DEPTH {
            refuse!("the game's formulas are over the limit of 10,000 steps, or 100 deep, for one figure"; "simplify them, and load the game again with `rollbook rule load`");
        }
        let whole = || format!("[{}]", formula.text);
        let value = match &formula.node {
            Node::Number(number) => Ok(self.term(|| label.into(), *number)),
            Node::Dice(group, count) => self.throw(group, count.as_deref()),
            Node::Labelled(inner, label) if inner.has_dice() => self.reckon(inner, label),
            Node::Labelled(inner, label) => {
                self.one_term(|| label.to_string(), |this| this.value(inner))
            }
            Node::Name { name, of_target, given } => self.named(name, *of_target, given),
            Node::Chain(parts)
                if parts
                    .iter()
                    .all(|part| matches!(part.0, Operator::Add | Operator::Subtract)) =>
            {
                self.add(parts, label)
            }
            Node::Chain(parts) => self.one_term(whole, |this| this.chain(parts)),
            Node::Call(Function::If, given) => {
                self.branch(given).and_then(|branch| self.reckon(branch, label))
            }
            Node::Call(Function::Twice, given) => {
                let outer = self.times;
                self.times = outer.saturating_mul(2);
                let value = self.reckon(&given[0], label);
                self.times = outer;
                value
            }
            Node::Call(function, given) => self.one_term(whole, |this| this.call(*function, given)),
        }?;
        self.depth -= 1;
        bounded(value)
    }

    fn add(&mut self, parts: &[(Operator, Formula)], label: &str) -> Result<i64> {
        let mut total = 0;
        for (operator, part) in parts {
            let before = self.terms.as_ref().map_or(0, Vec::len);
            let sign = if *operator == Operator::Subtract { -1 } else { 1 };
            total += sign * self.reckon(part, label)?;
            self.terms
                .iter_mut()
                .flat_map(|terms| &mut terms[before..])
                .for_each(|term| term.value *= sign);
        }
        Ok(total)
    }

    fn chain(&mut self, parts: &[(Operator, Formula)]) -> Result<i64> {
        let mut left = 0;
        for (operator, part) in parts {
            left = bounded(match operator {
                Operator::Or => (left != 0 || self.value(part)? != 0).into(),
                Operator::And => (left != 0 && self.value(part)? != 0).into(),
                Operator::Compare(wanted) => wanted.contains(&left.cmp(&self.value(part)?)).into(),
                Operator::Add => left + self.value(part)?,
                Operator::Subtract => left - self.value(part)?,
                Operator::Multiply => left * self.value(part)?,
                Operator::Divide => divide(left, self.value(part)?)?,
            })?;
        }
        Ok(left)
    }

    fn branch<'f>(&mut self, given: &'f [Formula]) -> Result<&'f Formula> {
        for pair in given.chunks_exact(2) {
            if self.holds(&self.purpose.clone(), Some(&pair[0]))? {
                return Ok(&pair[1]);
            }
        }
        Ok(&given[given.len() - 1])
    }

    fn call(&mut self, function: Function, given: &[Formula]) -> Result<i64> {
        let values = given.iter().map(|one| self.value(one)).collect::<Result<Vec<i64>>>()?;
        let first = values[0];
        Ok(match function {
            Function::Min => values.into_iter().fold(first, i64::min),
            Function::Max => values.into_iter().fold(first, i64::max),
            Function::Abs => first.abs(),
            Function::Remainder => first - values[1] * divide(first, values[1])?,
            Function::Not => (first == 0).into(),
            Function::If | Function::Twice => first,
        })
    }

    fn throw(&mut self, group: &Group, count: Option<&Formula>) -> Result<i64> {
        let mut group = group.clone();
        if let Some(count) = count {
            group.count = usize::try_from(self.value(count)?).unwrap_or(0);
            group.text = format!("{}{}", group.count, group.text);
        }
        let (figure, purpose) =
            (self.state().figure(self.roller.unwrap_or(self.me))?, self.purpose.clone());
        let (text, count, mut value) = (group.text.clone(), group.count, 0);
        let expr = Expr::Dice(group);
        for _ in 0..if count == 0 { 0 } else { self.times } {
            let before = self.dice;
            let total = roller::roll(&expr, &purpose, &mut |want: DiceNeeded<'_>| {
                self.dice += want.count;
                if self.dice > limits::DICE {
                    return Err(too_many_dice());
                }
                let aside = self.aside;
                self.draft()?.roll(&figure, DiceNeeded { aside, ..want })
            })?;
            let is_plain =
                self.dice == before + 1 && total.working.ends_with(&format!("[{}]", total.value));
            let name = if is_plain { text.clone() } else { total.working };
            self.thrown.push(Term { name: name.as_str().into(), value: total.value });
            value += self.term(|| name, total.value);
        }
        Ok(value)
    }
}

fn bounded(value: i64) -> Result<i64> {
    if value.abs() > limits::TOTAL {
        refuse!("a formula came to {value}, which is past the limit of 1,000,000,000"; "use smaller numbers");
    }
    Ok(value)
}
