//! Giving one of the engine's effects, as a move or a condition does.

use super::formula::{Formula, Node};
use super::game::spaced;
use super::reckon::Reckoning;
use super::rule::{Gift, Taken};
use crate::engine::event::{Effect, Entry, FigureId, Lasts, Tie};
use crate::engine::rules::{effects, wording};
use crate::error::Result;
use crate::limits;
use crate::text::{Word, capitalised};
use std::borrow::Cow;

impl Reckoning<'_, '_> {
    pub fn give_effect(&mut self, id: FigureId, gift: &Gift) -> Result<()> {
        let mut effect = Effect::named(self.effect_name(gift)?);
        if let Some(changes) = &gift.changes {
            effect.changes = self.changes(changes, id)?;
        }
        if let Some(conditions) = &gift.conditions {
            let had_some = !self.words(conditions)?.is_empty();
            effect.conditions = self.words_except(conditions, &gift.except)?;
            // The figure is immune to all that it would do.
            if had_some && effect.conditions.is_empty() && effect.changes.is_empty() {
                return Ok(());
            }
        }
        effect.lasts = self.duration(gift)?;
        let condition = self.first_word(gift.tie.as_ref())?;
        effect.tie = condition.map(|condition| Tie { figure: self.me, condition });
        let giver = self.state().figure(self.me)?;
        match gift.overlaps {
            true => effects::overlap(self.draft()?, id, effect, &giver.name),
            false => effects::give(self.draft()?, id, effect),
        }
    }

    fn effect_name(&self, gift: &Gift) -> Result<String> {
        let Some(attempt) = self.attempt else { return Ok(gift.name.clone()) };
        let choice = attempt.rule.takes.iter().position(Taken::is_choice);
        let chosen = choice.map(|at| attempt.chosen(at, self.state())).transpose()?.flatten();
        let chosen = chosen.unwrap_or_default();
        let title = wording::title(self.state(), &chosen).map_or(spaced(&chosen), String::from);
        Ok(capitalised(&gift.name.replace("{with}", &title)))
    }

    fn first_word(&mut self, formula: Option<&Formula>) -> Result<Option<Word>> {
        Ok(formula.map(|own| self.words(own)).transpose()?.and_then(|all| all.into_iter().next()))
    }

    fn duration(&mut self, gift: &Gift) -> Result<Option<Lasts>> {
        if let Some(word) = self.first_word(gift.lasts.as_ref())? {
            return effects::read_lasts(&word).map(Some);
        }
        let mut length = |name, formula: &Option<Formula>| {
            let length = formula.as_ref().map(|formula| self.amount(name, formula)).transpose();
            length.map(|length| length.unwrap_or(0).clamp(0, limits::NUMBER.into()))
        };
        let rounds = length("rounds", &gift.rounds)?;
        let minutes = length("minutes", &gift.minutes)?;
        Ok((rounds + minutes > 0).then_some(Lasts::Time { rounds, minutes }))
    }

    pub fn words_except(&mut self, words: &Formula, except: &[Formula]) -> Result<Vec<Word>> {
        let mut words = self.words(words)?;
        for formula in except {
            let spared = self.words(formula)?;
            words.retain(|word| !spared.contains(word));
        }
        Ok(words)
    }

    /// Numbers are worked out now, from the giver's sheet. Dice are kept, to be rolled at each use.
    pub fn changes(&mut self, formula: &Formula, id: FigureId) -> Result<Vec<Entry>> {
        let part = formula.name().map(|name| self.part_named(name)).transpose()?.flatten();
        let formula = part.unwrap_or(Cow::Borrowed(formula));
        let Node::Changes(changes) = &formula.node else { return Ok(Vec::new()) };
        let mut entries = Vec::new();
        for (line, by) in changes {
            let typed = match &by.node {
                Node::Dice(group, Some(count)) => format!("{}{}", self.value(count)?, group.text),
                _ if by.has_dice() => by.text.to_string(),
                _ => format!("{:+}", self.value(by)?),
            };
            if typed != "+0" {
                let figure = self.state().figure(id)?;
                entries.push(effects::read_change(self.state(), &figure, line, &typed)?);
            }
        }
        Ok(entries)
    }
}
