//! What every game's turns have in common.

use super::described::{Argument, Fields, Takes, flag};
use super::layout::ACTIONS;
use super::{Circumstances, Draft, effects};
use crate::engine::dice::{Dice, DiceNeeded};
use crate::engine::event::{
    FightJoined, FigureId, Lasts, Rolled, RoundStarted, TurnKept, TurnTaken,
};
use crate::engine::state::{Fight, Figure, Record, State};
use crate::error::{Error, ErrorKind, Fix, Notice, Result, refuse};
use crate::limits;
use crate::text::{and_list, capitalised, count};
use std::sync::Arc;

pub fn can_act(state: &State, figure: &Figure) -> bool {
    !figure.retired && figure.first_of(super::of(state).down()).is_none()
}

/// Whether the order comes to a figure, as it does to one who is paralysed and has a death save to make.
pub fn has_turns(state: &State, figure: &Figure) -> bool {
    can_act(state, figure) || !figure.retired && super::of(state).is_forced_to_roll(figure)
}

/// Whether a figure is still in the fight, as one who is only stunned is.
pub fn is_standing(state: &State, figure: &Figure) -> bool {
    !figure.retired && figure.first_of(super::of(state).fallen()).is_none()
}

/// How many of those yet to act are named, when there are at least two more.
const NAMED: usize = 4;

/// Those who have a turn and have not taken it, in the order of initiative if there is one.
pub fn waiting(state: &State) -> Vec<&Figure> {
    let Some(fight) = &state.fight else { return Vec::new() };
    let mut left: Vec<_> = fight.figures.iter().map(|&id| (id, true)).collect();
    left.sort_unstable();
    let mut take = |id: &FigureId| {
        left.binary_search_by_key(id, |one| one.0).is_ok_and(|at| std::mem::take(&mut left[at].1))
    };
    fight.acted.iter().for_each(|id| _ = take(id));
    let ordered = fight.order.iter().map(|place| &place.figure).chain(&fight.figures);
    let figures = ordered.filter(|id| take(id)).filter_map(|&id| state.get(id));
    figures.filter(|figure| has_turns(state, figure)).collect()
}

/// The figure, if it is one of those `waiting`.
pub fn if_waiting(state: &State, id: FigureId) -> Option<&Figure> {
    let figure = state.get(id).filter(|figure| has_turns(state, figure))?;
    state.fight.as_ref()?.yet_to_act.binary_search(&id).is_ok().then_some(figure)
}

pub fn round_is_over(state: &State) -> bool {
    let Some(fight) = &state.fight else { return false };
    !fight.acted.is_empty() && fight.yet_to_act.iter().all(|&id| if_waiting(state, id).is_none())
}

/// Whose turn it plainly is: the one picked, the last one left, or the first by initiative.
pub fn whose_turn(state: &State) -> Option<&Figure> {
    let fight = state.fight.as_ref()?;
    let waiting = waiting(state);
    let picked = waiting.iter().find(|figure| Some(figure.id) == fight.next);
    let plain = waiting.first().filter(|_| waiting.len() == 1 || !fight.order.is_empty());
    picked.or(plain).copied()
}

/// As `whose_turn`, or once all have acted, whoever opens the next round by initiative.
pub fn next_to_act(state: &State) -> Option<&Figure> {
    let order = state.fight.iter().flat_map(|fight| fight.order.iter());
    let mut able = order.filter_map(|place| state.get(place.figure));
    let opens = |figure: &&Figure| has_turns(state, figure) && state.is_fighting(figure.id);
    whose_turn(state).or_else(|| able.find(opens).filter(|_| round_is_over(state)))
}

/// "Ada, Bram and Kel", or "Ada, Bram, Kel, Imp 1 and 5 more".
fn some_of<'a>(figures: impl Iterator<Item = &'a &'a Figure>) -> String {
    let names: Vec<&str> = figures.map(|figure| figure.name.as_str()).collect();
    match names.len().saturating_sub(NAMED) {
        ..2 => and_list(names),
        more => format!("{} and {more} more", names[..NAMED].join(", ")),
    }
}

/// Lets anyone act next, for a question about the table rather than a move on it.
pub fn clear_the_way(state: &mut State) {
    if let Some(fight) = state.fight.as_mut().map(Arc::make_mut) {
        fight.round = fight.round.max(2);
        fight.next = None;
        fight.set_acted(&[]);
        fight.kept.clear();
    }
}

/// Who acts next, in a sentence.
pub fn summary(state: &State) -> Option<Notice> {
    let (fight, rules) = (state.fight.as_ref()?, super::of(state));
    let round = format!("{} {}", capitalised(rules.round()), fight.round);
    let waiting = waiting(state);
    let standing = |foe: bool| state.fighters().any(|f| f.foe == foe && is_standing(state, f));
    let fallen = |foe: bool| state.fighters().any(|f| f.foe == foe) && !standing(foe);
    let next = whose_turn(state);
    let others = waiting.iter().filter(|f| next.is_none_or(|next| next.id != f.id));
    let others = some_of(others);
    let next = next.map(|next| match kept(state, next.id) {
        0 => next.name.to_string(),
        // A hidden foe's sheet does not say how many it has.
        used if used >= actions(next) => format!("{} again", next.name),
        used => format!("{}, with {} left", next.name, count(actions(next) - used, "action")),
    });
    if fallen(true) {
        let notice = Notice::from(format!("{round}. No foe is standing."));
        return Some(notice.fix(Fix::new("end the fight", "fight end")));
    }
    Some(Notice::from(match next {
        _ if fallen(false) => format!("{round}. None of the party is standing."),
        Some(next) if others.is_empty() => format!("{round}. Next: {next}."),
        Some(next) => format!("{round}. Next: {next}. Yet to act: {others}."),
        None if !waiting.is_empty() => format!("{round}. Yet to act: {others}."),
        None => format!("{round}: all have acted. {}", rules.round_over(state).unwrap_or_default())
            .trim()
            .into(),
    }))
}

pub fn require_fight(draft: &Draft<'_>) -> Result<Arc<Fight>> {
    draft.state.fight.clone().ok_or_else(|| {
        let start = Fix::new("start a fight", "fight start").blank("title", "TITLE");
        Error::new("no fight is under way").of_kind(ErrorKind::WrongTime).fix(start)
    })
}

/// Refuses a figure who has one of these conditions, or has retired.
pub fn require_not(draft: &mut Draft<'_>, figure: &Figure, conditions: &[&str]) -> Result<()> {
    let name = &figure.name;
    let unable = |refusal| Error::new(refusal).of_kind(ErrorKind::Unable).hint("name someone else");
    if figure.retired {
        draft.overridable(unable(format!("{name} has retired")))?;
    }
    if let Some(condition) = figure.first_of(conditions) {
        let lift = Fix::new(format!("lift {}", condition.replace('-', " ")), "condition")
            .arg("name", name);
        let lift = lift.arg("change", "remove").arg("condition", condition);
        draft.overridable(unable(format!("{name} is {condition}")).fix(lift))?;
    }
    Ok(())
}

pub fn require_able(draft: &mut Draft<'_>, figure: &Figure) -> Result<()> {
    require_not(draft, figure, draft.rules.down())
}

fn is_outside(state: &State, id: FigureId) -> bool {
    state.fight.is_some() && !state.is_fighting(id)
}

/// Refuses someone who is not in the open fight.
pub fn require_fighter(draft: &mut Draft<'_>, figure: &Figure) -> Result<()> {
    if is_outside(&draft.state, figure.id) {
        if !draft.state.is_from_notes() {
            let join = Fix::new("bring them in", "fight join").arg("names", &figure.name);
            let refusal = Error::new(format!("{} is not in this fight", figure.name));
            draft.overridable(refusal.of_kind(ErrorKind::OutOfTurn).fix(join))?;
        }
        draft.emit(FightJoined { figure: figure.id });
    }
    Ok(())
}

/// Checks the target of an attack, who is in the fight from now on if they were not.
pub fn engage(draft: &mut Draft<'_>, attacker: FigureId, target: FigureId) -> Result<()> {
    let figure = draft.figure(target)?;
    if attacker == target {
        refuse!("{} cannot be their own target", figure.name; "name the attacker, then the target");
    }
    require_not(draft, &figure, &["dead"])?;
    if is_outside(&draft.state, target) {
        draft.emit(FightJoined { figure: target });
    }
    Ok(())
}

pub fn has_acted(state: &State, id: FigureId) -> bool {
    state.fight.as_ref().is_some_and(|fight| fight.acted.contains(&id))
}

/// How many actions a figure has in a round. An effect's number outranks the sheet's.
pub fn actions(figure: &Figure) -> i64 {
    let by_effect = figure.changes(ACTIONS).filter_map(|(_, actions)| actions.number()).max();
    let own = by_effect.or(figure.number(ACTIONS)).unwrap_or(1);
    (own + figure.bonus(effects::MORE_ACTIONS)).clamp(1, limits::ACTIONS.into())
}

/// How many actions a figure has used this round without ending its turn.
pub fn kept(state: &State, id: FigureId) -> i64 {
    state.fight.iter().flat_map(|fight| &fight.kept).filter(|&&other| other == id).count() as i64
}

/// Uses one of a figure's actions in the open fight. The turn stays with it while it has more.
pub fn use_action(draft: &mut Draft<'_>, id: FigureId) -> Result<()> {
    let used = kept(&draft.state, id);
    if used == 0 {
        effects::end(draft, id, |effect| effect.lasts == Some(Lasts::Turn))?;
    }
    if draft.state.fight.is_some() {
        let has_more = !has_acted(&draft.state, id) && used + 1 < actions(&*draft.figure(id)?);
        draft.emit(TurnTaken { figure: id });
        if has_more && draft.circumstances.revision >= 3 {
            draft.emit(TurnKept { figure: id });
        }
    }
    Ok(())
}

/// `close` ends the round early.
pub fn refuse_second_turn(draft: &mut Draft<'_>, figure: &Figure, close: Fix) -> Result<()> {
    // An override shows no hint, and in a crowd it is slow to work out.
    let is_overridden = draft.circumstances.anyway.is_some();
    let others = if is_overridden { String::new() } else { some_of(waiting(&draft.state).iter()) };
    let refusal = already_acted(draft, figure).hint(format!("let {others} act first"));
    draft.overridable(refusal.fix(close))
}

pub fn already_acted(draft: &Draft<'_>, figure: &Figure) -> Error {
    Error::new(format!("{} has already acted this {}", figure.name, draft.rules.round()))
        .of_kind(ErrorKind::OutOfTurn)
}

pub fn refusal_of_move(state: &State, play: &super::Move) -> Option<Error> {
    refusal_of(state, |draft| play.decide(draft))
}

/// How the rules would refuse something now. A check that gets as far as a die has passed.
pub(super) fn refusal_of(
    state: &State,
    check: impl FnOnce(&mut Draft<'_>) -> Result<()>,
) -> Option<Error> {
    struct NoDice;
    impl Dice for NoDice {
        fn draw(&mut self, want: &DiceNeeded<'_>) -> Result<Vec<Rolled>> {
            Err(Error::new("").of_kind(ErrorKind::DieWanted(want.describe())))
        }
    }
    let refusal =
        check(&mut Draft::new(state, Circumstances::new(&mut NoDice, &Record::default()))).err();
    refusal.filter(|refusal| !matches!(refusal.kind(), ErrorKind::DieWanted(_)))
}

pub fn start_round(draft: &mut Draft<'_>) -> Result<()> {
    let round = require_fight(draft)?.round.saturating_add(1);
    effects::end_round(draft)?;
    draft.emit(RoundStarted { round });
    Ok(())
}

/// A blow from a night played on paper, whose dice are lost.
#[derive(Debug, Clone, Copy, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Noted {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dealt: Option<i32>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub missed: bool,
}

impl Noted {
    pub const REMARK: &str = "from notes, dice not recorded";

    pub fn flags() -> [Argument; 2] {
        let dealt = "From notes: the damage that got through, where the dice are lost";
        let dealt = flag("dealt", "--dealt N", Takes::Amount, dealt);
        let missed = "From notes: it missed, and the dice are lost";
        let missed = flag("missed", "--missed", Takes::Nothing, missed);
        let both = [Argument { excludes: Some("missed"), ..dealt }, missed];
        both.map(|own| Argument { when: super::described::When::FromNotes, ..own.gm_only() })
    }

    /// The log keeps the two flags in a field of their own.
    pub fn gather(fields: &mut Fields) {
        let noted = ["dealt", "missed"].into_iter().filter_map(|id| fields.remove_entry(id));
        let noted: Fields = noted.collect();
        fields.insert("noted".into(), noted.into());
    }

    pub fn is_given(&self) -> bool {
        self.dealt.is_some() || self.missed
    }

    pub fn check(&self, state: &State) -> Result<()> {
        if self.is_given() && !state.is_from_notes() {
            refuse!(
                WrongTime, "a blow can be recorded without its dice only on a night typed up from notes";
                fix(Fix::again("give the faces").blank("--dice", "FACES"))
                    .fix(Fix::new("start a night from notes", "night start").switch("--from-notes"))
            );
        }
        Ok(())
    }
}
