//! Making a move: its needs, its turn, and then for each target its roll, outcome and effects.

use super::attempt::{Attempt, figures};
use super::game::{Game, spaced};
use super::reckon::{Ground, Known, Reckoning, Sources};
use super::rule::{Aim, Kind, Rule, Who};
use super::{choices, conditions, definitions, rounds};
use crate::engine::event::{FightJoined, FigureId, Noted, Resolved};
use crate::engine::rules::described::{Fields, figure_in};
use crate::engine::rules::layout::TEXT;
use crate::engine::rules::wording;
use crate::engine::rules::{Draft, effects, turns};
use crate::engine::state::State;
use crate::error::{Error, ErrorKind, Fix, Notice, Result, refuse};
use crate::limits;
use crate::text::{self, Word};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

/// After a move's name, the deed of a target who rolls.
pub const BY_THE_TARGET: &str = ":target";

/// One entry: the move's name, and its words and flags.
#[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Move(BTreeMap<Word, Fields>);

pub fn game_of(state: &State) -> Option<&'static Game> {
    Some(state.campaign.game.as_ref()?.game()?.game)
}

impl Move {
    /// A move with nothing given but who makes it.
    pub fn bare(name: &Word, actor: FigureId) -> Self {
        Self([(name.clone(), Fields::from_iter([("name".into(), actor.0.into())]))].into())
    }

    pub fn parts(&self) -> Option<(&Word, &Fields)> {
        self.0.first_key_value().filter(|_| self.0.len() == 1)
    }
}

pub fn played_by(play: &Move, state: &State) -> Option<FigureId> {
    let (name, fields) = play.parts()?;
    (game_of(state)?.rule(name)?.who == Who::Player).then(|| figure_in(fields, "name"))
}

pub fn decide(draft: &mut Draft<'_>, play: &Move) -> Result<()> {
    let unknown = || {
        Error::new("this game has no such move").hint("choose another").of_kind(ErrorKind::NotFound)
    };
    let game = game_of(&draft.state).ok_or_else(unknown)?;
    let (name, fields) = play.parts().ok_or_else(unknown)?;
    let rule = match name.as_str() {
        rounds::INITIATIVE => return rounds::initiative(draft, game, &figures(fields, "names")),
        rounds::ROUND => return rounds::end(draft, game, false),
        name => match (game.rule(name), definitions::list_of(game, name)) {
            (_, Some(list)) => return definitions::decide(draft, list, fields),
            (rule, _) => rule.ok_or_else(unknown)?,
        },
    };
    let mut actors = figures(fields, if rule.who == Who::Party { "names" } else { "name" });
    let is_for_all = actors.is_empty() && rule.who == Who::Party;
    if is_for_all {
        let living =
            draft.state.characters().filter(|figure| !figure.retired && !figure.is("dead"));
        actors.extend(living.map(|figure| figure.id));
    }
    require_once(draft, &actors)?;
    let may_pass_over =
        is_for_all && draft.circumstances.revision >= 3 && draft.circumstances.anyway.is_none();
    if rule.minutes > 0 {
        effects::pass_time(draft, rule.minutes)?;
    }
    let mut results = Vec::new();
    for actor in actors {
        let attempt = Attempt::new(game, rule, fields, actor, &draft.state)?;
        results.extend(attempt.make(draft, may_pass_over).map_err(|error| attempt.explain(error))?);
    }
    sum_up(draft, game, rule, &results)
}

/// Says how the party did as one. `results` has each member's outcome, of which 0 is the worst.
fn sum_up(draft: &mut Draft<'_>, game: &Game, rule: &Rule, results: &[i64]) -> Result<()> {
    let passed = results.iter().filter(|result| **result > 0).count();
    let tried = results.len();
    // These tests read no sheet, so they need no figure.
    let mut reckoning = Reckoning::new(game, Ground::Looking(&draft.state), FigureId(0));
    reckoning.give("passed", Known::number(passed as i64));
    reckoning.give("tried", Known::number(tried as i64));
    for (words, test) in rule.together.iter().filter(|_| tried > 0) {
        if reckoning.value(test)? != 0 {
            let text = format!("{}: {passed} of {tried}.", text::capitalised(words));
            draft.emit(Noted { text, by: Default::default() });
            break;
        }
    }
    Ok(())
}

fn require_once(draft: &Draft<'_>, named: &[FigureId]) -> Result<()> {
    let mut seen = BTreeSet::new();
    if let Some(&twice) = named.iter().find(|id| !seen.insert(**id)) {
        refuse!("{} is named twice", draft.figure(twice)?.name; "name each once");
    }
    Ok(())
}

impl Attempt<'_> {
    /// Gives the last outcome, counted from the worst, or None for a figure who was passed over.
    fn make(&self, draft: &mut Draft<'_>, may_pass_over: bool) -> Result<Option<i64>> {
        let targets = self.targets(draft)?;
        if !self.check(draft, &targets, may_pass_over)? {
            return Ok(None);
        }
        let outcome = self.outcome(&draft.state)?;
        let uses_turn = match &self.rule.turn {
            Some(test) => self.reckoning(Ground::Playing(draft), None).value(test)? != 0,
            None => false,
        };
        if uses_turn && self.rule.whole_turn && self.rule.involuntary {
            rounds::require_a_new_turn(draft, self.actor)?;
        }
        if uses_turn && rounds::take_turn(draft, self.game, self.actor)? {
            self.check(draft, &targets, false).map_err(|error| self.too_late(error, draft))?;
        }
        if uses_turn && self.rule.whole_turn {
            rounds::give_up_actions(draft, self.actor);
        }
        if self.rule.is_rest {
            effects::rest(draft, self.actor)?;
        }
        self.recite(draft, outcome.with.as_ref())?;
        self.carry_out(draft, &targets, outcome).map(Some)
    }

    /// Shows any text that goes with the thing chosen, for the table to carry out.
    fn recite(&self, draft: &mut Draft<'_>, thing: Option<&Word>) -> Result<()> {
        let Some(thing) = thing else { return Ok(()) };
        let figure = draft.figure(self.actor)?;
        let lists = self
            .game
            .lists
            .iter()
            .filter(|list| figure.entry(&format!("{}:{thing}", list.name)).is_some());
        let mut defined =
            lists.filter_map(|list| definitions::entry(&draft.state, list, thing, TEXT));
        let own = figure.entry(&format!("{TEXT}:{thing}"));
        if let Some(words) = own.or_else(|| defined.next()) {
            let words = format!(
                "{}: {words}",
                text::capitalised(&wording::thing_label(&draft.state, thing))
            );
            draft.notices.push(Notice::from(words).concerning(self.actor));
        }
        Ok(())
    }

    /// For a move that was possible until its own turn began.
    fn too_late(&self, error: Error, draft: &Draft<'_>) -> Error {
        let fix = match draft.events.iter().any(|event| event.kind() == "round_started") {
            true => Fix::new(format!("end the {} first", self.game.round), rounds::ROUND),
            false => {
                let name = draft.state.get(self.actor).map(|figure| figure.name.as_str());
                Fix::new("pass this turn", "pass").arg("name", name.unwrap_or_default())
            }
        };
        error.without_advice().fix(fix)
    }

    /// Each target as often as the move is resolved on it, or None once for a move that has none.
    fn targets(&self, draft: &mut Draft<'_>) -> Result<Vec<Option<FigureId>>> {
        let rule = self.rule;
        let named = match (&self.named[..], rule.target()) {
            (_, None) => return Ok(vec![None]),
            ([], _) if rule.or_self => &[self.actor],
            ([], _) => refuse!("{} needs a target", spaced(&rule.name); "name one"),
            (named, _) => named,
        };
        let times = match &rule.times {
            Some(times) => self.reckoning(Ground::Playing(draft), None).value(times)?,
            None => 0,
        };
        let times = match usize::try_from(times) {
            Ok(0) | Err(_) => require_once(draft, named).map(|()| named.len())?,
            Ok(times) if times > limits::TIMES => {
                refuse!(OverLimit, "that is over the limit of 100 times for one move"; "make it fewer")
            }
            Ok(times) if times < named.len() => {
                refuse!("that can reach only {}", text::count(times, "target"); "name fewer")
            }
            Ok(times) => times,
        };
        Ok(named.iter().copied().map(Some).cycle().take(times).collect())
    }

    /// Gives false for a member of the party who is passed over.
    fn check(
        &self,
        draft: &mut Draft<'_>,
        targets: &[Option<FigureId>],
        may_pass_over: bool,
    ) -> Result<bool> {
        self.check_actor(draft)?;
        targets.iter().flatten().try_for_each(|&target| self.check_target(draft, target))?;
        for &target in targets {
            for (test, refusal) in &self.rule.needs {
                if self
                    .reckoning(Ground::Playing(draft), target)
                    .holds(&self.rule.name, Some(test))?
                {
                    continue;
                } else if may_pass_over {
                    let name = &draft.figure(self.actor)?.name;
                    let notice = text::sentence(format!("{name} is passed over: {refusal}"));
                    draft.notices.push(Notice::from(notice).concerning(self.actor));
                    return Ok(false);
                }
                draft.overridable(Error::new(refusal).hint("choose another move"))?;
            }
        }
        Ok(true)
    }

    fn check_actor(&self, draft: &mut Draft<'_>) -> Result<()> {
        let figure = draft.figure(self.actor)?;
        if self.rule.who != Who::Player || self.rule.involuntary {
            return turns::require_not(draft, &figure, &["dead"]);
        }
        turns::require_able(draft, &figure)?;
        let held = self.game.conditions.iter().filter(|condition| condition.level(&figure) > 0);
        for bar in held.filter(|held| !held.only.is_empty() && !held.only.contains(&self.rule.name))
        {
            let refusal = Error::new(format!("{} is {}", figure.name, spaced(&bar.name)));
            draft.overridable(refusal.fix(conditions::allowed_move(&bar.only[0], &figure)))?;
        }
        Ok(())
    }

    fn check_target(&self, draft: &mut Draft<'_>, target: FigureId) -> Result<()> {
        let figure = draft.figure(target)?;
        let actor = draft.figure(self.actor)?;
        // A choice that only the target has was found on the target's sheet.
        for (at, taken) in self.rule.takes.iter().enumerate() {
            if let (Kind::Choice(sources, _), true) =
                (&taken.kind, self.fields.contains_key(taken.name.as_str()))
                && let Some(chosen) = self.chosen(at, &draft.state)?
                && !choices::offered(self.game, sources, Some(&actor)).contains(&chosen.as_str())
            {
                self.consult(target);
            }
        }
        if self.rule.aim == Aim::Foe && !self.named.is_empty() {
            return turns::engage(draft, self.actor, target);
        }
        turns::require_not(draft, &figure, &["dead"])?;
        let is_hostile =
            self.rule.aim == Aim::Anyone && self.rule.turn.is_some() && figure.foe != actor.foe;
        if is_hostile && draft.state.fight.is_some() && !draft.state.is_fighting(target) {
            draft.emit(FightJoined { figure: target });
        }
        Ok(())
    }

    fn carry_out(
        &self,
        draft: &mut Draft<'_>,
        targets: &[Option<FigureId>],
        mut outcome: Resolved,
    ) -> Result<i64> {
        let rule = self.rule;
        let is_told_once = rule.is_told_once() && draft.circumstances.revision >= 3;
        let mut opening = self.reckoning(Ground::Playing(draft), None);
        opening.apply(&rule.first, &spaced(&rule.name))?;
        for (name, formula) in &rule.shared {
            let known = opening.capture(|this| this.shown(name, formula))?;
            opening.give(name, Known { sources: Sources::of(self.actor), ..known });
        }
        let mut working = std::mem::take(&mut opening.unshown);
        if rule.target_rolls.is_some() || is_told_once {
            let mut remarks = Vec::from_iter(self.at_whom(opening.state()));
            if is_told_once {
                remarks.append(&mut outcome.remarks);
                remarks.extend(opening.remarks()?);
            }
            let working = std::mem::take(&mut working);
            opening.draft()?.emit(Resolved { working, remarks, ..outcome.clone() });
        }
        if rule.target_rolls.is_some() {
            outcome.deed = format!("{}{BY_THE_TARGET}", rule.name).into();
            outcome.reason = None;
        }
        let shared = opening.given;
        let mut result = 0;
        let mut so_far = 0;
        for (target, place) in self.in_order(draft, targets, &shared)? {
            so_far += place;
            // An earlier blow of the same move may have killed it.
            if rule.times.is_some()
                && target.is_some_and(|id| draft.state.get(id).is_some_and(|f| f.is("dead")))
            {
                continue;
            }
            let outcome = match target.filter(|_| rule.target_rolls.is_some()) {
                Some(figure) => Resolved { figure, ..outcome.clone() },
                None => {
                    Resolved { target, working: std::mem::take(&mut working), ..outcome.clone() }
                }
            };
            let mut reckoning = self.reckoning(Ground::Playing(draft), target);
            reckoning.given.clone_from(&shared);
            if rule.order.is_some() {
                reckoning.give("so-far", Known::number(so_far));
            }
            result = reckoning.resolve(outcome, !is_told_once)?;
        }
        let mut closing = self.reckoning(Ground::Playing(draft), None);
        closing.given = shared;
        closing.apply(&rule.last, &spaced(&rule.name))?;
        Ok(result)
    }

    /// Each target with its value under the move's `order`, from the lowest up.
    fn in_order(
        &self,
        draft: &mut Draft<'_>,
        targets: &[Option<FigureId>],
        shared: &[(Word, Known)],
    ) -> Result<Vec<(Option<FigureId>, i64)>> {
        let place = |&target: &Option<FigureId>| {
            let Some(order) = &self.rule.order else { return Ok((target, 0)) };
            let mut reckoning = self.reckoning(Ground::Playing(draft), target);
            reckoning.given = shared.to_vec();
            Ok((target, reckoning.value(order)?))
        };
        let mut placed = targets.iter().map(place).collect::<Result<Vec<_>>>()?;
        placed.sort_by_key(|(_, place)| *place);
        Ok(placed)
    }

    /// "at Imp 1 and Imp 2", for the sentence that opens a move on several.
    fn at_whom(&self, state: &State) -> Option<Word> {
        let mut seen = BTreeSet::new();
        let named = self.named.iter().filter(|id| seen.insert(**id));
        let names = text::and_list(named.filter_map(|&id| Some(&state.get(id)?.name)));
        let word = if self.rule.aim == Aim::Anyone { "on" } else { "at" };
        (!names.is_empty()).then(|| format!("{word} {names}").into())
    }

    /// What is tried, with the first choice and the switches that are on.
    fn outcome(&self, state: &State) -> Result<Resolved> {
        let takes = &self.rule.takes;
        let choice = takes.iter().position(|taken| taken.is_choice());
        let is_on = |at: &usize| matches!(takes[*at].kind, Kind::Switch) && self.is_given(*at);
        Ok(Resolved {
            deed: self.rule.name.clone(),
            with: choice.map(|at| self.chosen(at, state)).transpose()?.flatten(),
            reason: self.fields.get("reason").and_then(Value::as_str).map(String::from),
            remarks: (0..takes.len())
                .filter(is_on)
                .map(|at| spaced(&takes[at].name).into())
                .collect(),
            ..Resolved::new(self.actor, "")
        })
    }
}
