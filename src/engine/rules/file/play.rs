//! Making a move: its needs, its turn, and then for each target its roll, outcome and effects.

use super::formula::{self, Formula};
use super::game::{Game, Kind, Rule, Who, spaced};
use super::reckon::{Ground, Reckoning, Sources};
use super::{rounds, sheet};
use crate::engine::event::{FigureId, Resolved, Sum};
use crate::engine::rules::described::{Fields, figure_in};
use crate::engine::rules::{Draft, turns};
use crate::engine::state::State;
use crate::error::{Error, Result, refuse};
use crate::text::{self, Word, words::quoted};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

/// The names of a roll and of what it is against, if they hold no numbers but the roller's own.
pub const OWN_SUMS: [&str; 2] = ["roll", "against"];
const MIXED_SUMS: [&str; 2] = ["opposed roll", "versus"];
/// After a move's name, the deed of a target who rolls.
pub const BY_THE_TARGET: &str = ":target";

/// One entry: the move's name, and its words and flags.
#[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Move(BTreeMap<Word, Fields>);

/// A move with its words read.
pub struct Attempt<'a> {
    game: &'a Game,
    pub rule: &'a Rule,
    fields: &'a Fields,
    actor: FigureId,
    /// What was given for each switch, number and dice.
    given: Vec<Option<Formula>>,
}

fn game_of(state: &State) -> Option<&'static Game> {
    Some(state.campaign.game.as_ref()?.game()?.game)
}

pub fn played_by(play: &Move, state: &State) -> Option<FigureId> {
    let (name, fields) = play.0.first_key_value()?;
    (game_of(state)?.rule(name)?.who == Who::Player).then(|| figure_in(fields, "name"))
}

fn figures(fields: &Fields, id: &str) -> Vec<FigureId> {
    let values = match fields.get(id) {
        Some(Value::Array(values)) => values.as_slice(),
        value => value.map_or(&[][..], std::slice::from_ref),
    };
    values.iter().map(|id| FigureId(id.as_u64().unwrap_or(0) as u32)).collect()
}

pub fn decide(draft: &mut Draft<'_>, play: &Move) -> Result<()> {
    let unknown = || Error::new("this game has no such move").hint("see `rollbook --help`");
    let game = game_of(&draft.state).ok_or_else(unknown)?;
    let (name, fields) =
        play.0.first_key_value().filter(|_| play.0.len() == 1).ok_or_else(unknown)?;
    let rule = match name.as_str() {
        rounds::INITIATIVE => return rounds::initiative(draft, game),
        rounds::ROUND => return rounds::end(draft, game, false),
        name => game.rule(name).ok_or_else(unknown)?,
    };
    let mut actors = figures(fields, if rule.who == Who::Party { "names" } else { "name" });
    if actors.is_empty() && rule.who == Who::Party {
        let living =
            draft.state.characters().filter(|figure| !figure.retired && !figure.is("dead"));
        actors.extend(living.map(|figure| figure.id));
    }
    require_once(draft, &actors)?;
    actors.into_iter().try_for_each(|actor| Attempt::new(game, rule, fields, actor)?.make(draft))
}

fn require_once(draft: &Draft<'_>, named: &[FigureId]) -> Result<()> {
    let mut seen = BTreeSet::new();
    if let Some(&twice) = named.iter().find(|id| !seen.insert(**id)) {
        refuse!("{} is named twice", draft.figure(twice)?.name; "name each once");
    }
    Ok(())
}

impl<'a> Attempt<'a> {
    fn new(game: &'a Game, rule: &'a Rule, fields: &'a Fields, actor: FigureId) -> Result<Self> {
        let read = |taken: &super::game::Taken| {
            Ok(match (&taken.kind, fields.get(taken.name.as_str())) {
                (Kind::Switch, Some(Value::Bool(true))) => Some(formula::number(1)),
                (Kind::Number(_), Some(number)) => {
                    Some(formula::number(text::number(&number.to_string())?.into()))
                }
                (Kind::Dice(_), Some(Value::String(dice))) => Some(
                    formula::parse(dice, &game.on_sheets)
                        .map_err(|error| error.within(&taken.name))?,
                ),
                _ => None,
            })
        };
        let given = rule.takes.iter().map(read).collect::<Result<_>>()?;
        Ok(Self { game, rule, fields, actor, given })
    }

    /// A switch, number or dice: as given, or else its default.
    pub fn formula(&self, at: usize) -> Option<&Formula> {
        match (&self.given[at], &self.rule.takes[at].kind) {
            (None, Kind::Number(default) | Kind::Dice(default)) => default.as_ref(),
            (given, _) => given.as_ref(),
        }
    }

    /// A choice: as given, or its default, or the first that the figure has.
    pub fn chosen(&self, at: usize, state: &State) -> Result<Word> {
        let taken = &self.rule.takes[at];
        let Kind::Choice(sources, default) = &taken.kind else { return Ok(Word::default()) };
        if let Some(Value::String(given)) = self.fields.get(taken.name.as_str()) {
            return Ok(given.into());
        } else if let Some(default) = default {
            let is_it = |other: &super::game::Taken| {
                other.name == *default && matches!(other.kind, Kind::Choice(..))
            };
            let earlier = self.rule.takes[..at].iter().position(is_it);
            return earlier.map_or_else(|| Ok(default.clone()), |at| self.chosen(at, state));
        }
        let figure = state.figure(self.actor)?;
        let first =
            sheet::offered(self.game, sources, Some(&figure)).first().map(|name| Word::from(*name));
        first.ok_or_else(|| sheet::has_none(self.game, sources, &figure))
    }

    fn reckoning<'r, 'd>(
        &'r self,
        draft: &'r mut Draft<'d>,
        target: Option<FigureId>,
    ) -> Reckoning<'r, 'd> {
        let mut reckoning = Reckoning::new(self.game, Ground::Playing(draft), self.actor);
        (reckoning.attempt, reckoning.target) = (Some(self), target);
        reckoning
    }

    fn check(&self, draft: &mut Draft<'_>, targets: &[FigureId]) -> Result<()> {
        let (rule, figure) = (self.rule, draft.figure(self.actor)?);
        if rule.who == Who::Player {
            turns::require_able(draft, &figure)?;
            let held = self.game.conditions.iter().filter(|condition| figure.is(&condition.name));
            for bar in held.filter(|held| !held.only.is_empty() && !held.only.contains(&rule.name))
            {
                let way = format!("use `rollbook {} {}`", bar.only[0], quoted(&figure.name));
                draft.unless_anyway(format!("{} is {}", figure.name, spaced(&bar.name)), way)?;
            }
        } else {
            turns::require_not(draft, &figure, &["dead"])?;
        }
        require_once(draft, targets)?;
        for &target in targets {
            match rule.friendly {
                true => turns::require_not(draft, &*draft.figure(target)?, &["dead"])?,
                false => turns::engage(draft, self.actor, target)?,
            }
        }
        for target in each(targets) {
            for (test, refusal) in &rule.needs {
                if !self.reckoning(draft, target).holds(&rule.name, Some(test))? {
                    draft.unless_anyway(refusal.clone(), "choose another move")?;
                }
            }
        }
        Ok(())
    }

    fn make(&self, draft: &mut Draft<'_>) -> Result<()> {
        let (rule, why) = (self.rule, spaced(&self.rule.name));
        let targets = rule.aim().map_or_else(Vec::new, |aim| figures(self.fields, &aim.name));
        if rule.aim().is_some() == targets.is_empty() {
            refuse!("{why} needs a target"; "name one");
        }
        self.check(draft, &targets)?;
        let mut outcome = self.outcome(&draft.state)?;
        if rule.turn && rounds::take_turn(draft, self.game, self.actor)? {
            // The end of the round may have changed what is possible.
            self.check(draft, &targets).map_err(|error| {
                error.hint("end the round with `rollbook round`, and choose again")
            })?;
        }
        let mut opening = self.reckoning(draft, None);
        opening.apply(&rule.first, &why)?;
        for (name, formula) in &rule.shared {
            let value = opening.shown(name, formula)?;
            opening.given.push((name.clone(), value, Sources { actor: true, target: false }));
        }
        let (shared, mut working) = (opening.given, opening.unshown);
        if rule.target_rolls.is_some() {
            let names = targets.iter().filter_map(|&id| Some(&draft.state.get(id)?.name));
            let remarks = vec![format!("at {}", text::and_list(names)).into()];
            draft.emit(Resolved {
                working: std::mem::take(&mut working),
                remarks,
                ..outcome.clone()
            });
            (outcome.deed, outcome.reason) = (format!("{}{BY_THE_TARGET}", rule.name).into(), None);
        }
        for target in each(&targets) {
            let outcome = match target.filter(|_| rule.target_rolls.is_some()) {
                Some(figure) => Resolved { figure, ..outcome.clone() },
                None => {
                    Resolved { target, working: std::mem::take(&mut working), ..outcome.clone() }
                }
            };
            let mut reckoning = self.reckoning(draft, target);
            reckoning.given.clone_from(&shared);
            self.resolve(&mut reckoning, outcome, &why)?;
        }
        Ok(())
    }

    /// What is tried, with the first choice and the switches that are on.
    fn outcome(&self, state: &State) -> Result<Resolved> {
        let takes = || self.rule.takes.iter().zip(&self.given);
        let choice = takes().position(|(taken, _)| matches!(taken.kind, Kind::Choice(..)));
        let switches =
            takes().filter(|(taken, given)| matches!(taken.kind, Kind::Switch) && given.is_some());
        Ok(Resolved {
            deed: self.rule.name.clone(),
            with: choice.map(|at| self.chosen(at, state)).transpose()?,
            reason: self.fields.get("reason").and_then(Value::as_str).map(String::from),
            remarks: switches.map(|(taken, _)| spaced(&taken.name).into()).collect(),
            ..Resolved::new(self.actor, "")
        })
    }

    fn resolve(
        &self,
        reckoning: &mut Reckoning<'_, '_>,
        mut outcome: Resolved,
        why: &str,
    ) -> Result<()> {
        let (rule, roller) = (self.rule, outcome.figure);
        let mut total = None;
        for (at, formula) in [&rule.roll, &rule.against].into_iter().enumerate() {
            let Some(formula) = formula else { continue };
            (reckoning.read, reckoning.roller) = (Sources::default(), (at == 0).then_some(roller));
            reckoning.thrown.clear();
            let sum = reckoning.sum(OWN_SUMS[at], formula)?;
            let natural = reckoning.thrown.first().map_or(0, |dice| dice.value);
            reckoning.given.push((OWN_SUMS[at].into(), sum.total, Sources::default()));
            if at == 0 {
                reckoning.given.push(("natural".into(), natural, Sources::default()));
                total = Some(sum.total);
            }
            let is_mixed =
                if roller == self.actor { reckoning.read.target } else { reckoning.read.actor };
            outcome.working.append(&mut reckoning.unshown);
            outcome
                .working
                .push(Sum { name: if is_mixed { MIXED_SUMS } else { OWN_SUMS }[at].into(), ..sum });
        }
        reckoning.roller = None;
        let mut effects: &[_] = &[];
        // With no bands the result is the total, but a foe's would give its figures away.
        let is_foe = reckoning.state().figure(roller)?.foe;
        let is_own = outcome.working.iter().any(|sum| sum.name == OWN_SUMS[0]);
        outcome.result = total.filter(|_| is_own && !is_foe).map(|total| total.to_string().into());
        for band in &rule.outcomes {
            if reckoning.holds(&band.name, band.when.as_ref())? {
                (outcome.result, effects) = (Some(band.name.clone()), &band.effects);
                break;
            }
        }
        outcome.working.append(&mut reckoning.unshown);
        reckoning.draft()?.emit(outcome);
        reckoning.apply(effects, why)?;
        reckoning.apply(&rule.effects, why)
    }
}

/// Each target, or once with none.
fn each(targets: &[FigureId]) -> impl Iterator<Item = Option<FigureId>> {
    targets.iter().copied().map(Some).chain(targets.is_empty().then_some(None))
}
