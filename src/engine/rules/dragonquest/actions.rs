//! Everything that a figure does besides attacking and casting.

use super::moves::Harm;
use super::pulse::{self, Turn};
use super::weapons::{self, Reach};
use super::wounds::{self, Hit};
use super::{chances, quality, sheet};
use crate::engine::dice::DiceNeeded;
use crate::engine::event::{FigureId, Resolved, Sum};
use crate::engine::rules::{Draft, turns};
use crate::engine::state::Figure;
use crate::error::{Result, refuse};
use crate::text::{Word, words::quoted};

fn require_condition(figure: &Figure, condition: &str) -> Result<()> {
    if !figure.is(condition) {
        refuse!("{} is not {condition}", figure.name; "see `rollbook status {}`", quoted(&figure.name));
    }
    Ok(())
}

pub fn take_stance(draft: &mut Draft<'_>, id: FigureId, stance: &str) -> Result<()> {
    let figure = pulse::take_turn(draft, id, &Turn::default())?;
    if stance == "aiming" && sheet::in_hand(&draft.state, &figure)?.reach == Reach::Melee {
        draft.notices.push(format!(
            "Aim helps only a shot or a throw, and {} has no ranged weapon in hand.",
            figure.name
        ));
    }
    wounds::inflict(draft, id, stance)
}

pub fn recover(draft: &mut Draft<'_>, id: FigureId) -> Result<()> {
    let figure = draft.figure(id)?;
    turns::require_able(draft, &figure)?;
    require_condition(&figure, "stunned")?;
    // If the free roll at the pulse's end is enough, the action is theirs to keep.
    if turns::has_acted(&draft.state, id)
        && turns::round_is_over(&draft.state)
        && !draft.state.is_from_notes()
    {
        pulse::end(draft, Some((id, &Turn { rolls: true, ..Turn::default() })))?;
        if !draft.figure(id)?.is("stunned") {
            return Ok(());
        }
    }
    let figure = pulse::take_turn(draft, id, &Turn { while_stunned: true, ..Turn::default() })?;
    if chances::stun_recovery(draft, &figure, "recover", false)? {
        wounds::lift(draft, id, "stunned")
    } else {
        Ok(())
    }
}

pub fn stand(draft: &mut Draft<'_>, id: FigureId) -> Result<()> {
    require_condition(&*draft.figure(id)?, "prone")?;
    pulse::take_turn(draft, id, &Turn::default())?;
    wounds::lift(draft, id, "prone")
}

pub fn ready(draft: &mut Draft<'_>, id: FigureId, weapon: &str) -> Result<()> {
    let taken = weapons::weapon(&draft.state, weapon)?;
    pulse::take_turn(draft, id, &Turn::default())?;
    draft.emit(Resolved::new(id, "ready").with(weapon));
    wounds::lift(draft, id, "disarmed")?;
    sheet::take_in_hand(draft, id, &taken)
}

pub fn check(draft: &mut Draft<'_>, id: FigureId, stat: &str, times: i32) -> Result<()> {
    let figure = draft.figure(id)?;
    turns::require_able(draft, &figure)?;
    let outcome = Resolved::new(id, "check").with(stat);
    chances::check(
        draft,
        &figure,
        outcome,
        "check",
        times.into(),
        (&sheet::label(stat), figure.stat(stat)),
    )
    .map(drop)
}

pub fn test(
    draft: &mut Draft<'_>,
    id: FigureId,
    chance: i32,
    reason: Option<&String>,
) -> Result<()> {
    let figure = draft.figure(id)?;
    turns::require_able(draft, &figure)?;
    let nearest = draft.option("rounding") == "nearest";
    let quality = |roll| quality::quality(roll, 0, chance.into(), nearest);
    let roll = draft
        .graded(&figure, DiceNeeded::new(1, 100, "test"), &|roll| Some(quality(roll) as u32))?;
    let working = vec![Sum::of("chance", "chance", chance.into()).rolled(roll)];
    draft.emit(
        Resolved::new(id, "test").because(reason).giving(&quality::name(quality(roll)), working),
    );
    Ok(())
}

pub fn harm(draft: &mut Draft<'_>, harm: &Harm) -> Result<()> {
    turns::require_not(draft, &*draft.figure(harm.name)?, &["dead"])?;
    draft.emit(Resolved::new(harm.name, "harm").because(Some(&harm.why)));
    let damage = Sum::of("damage", "damage", harm.amount.max(0).into());
    wounds::strike(
        draft,
        harm.name,
        Hit { to_en: harm.en, past_armour: harm.ignore_armour, ..Hit::new(damage) },
    )
    .map(drop)
}

pub fn heal(
    draft: &mut Draft<'_>,
    id: FigureId,
    amount: i32,
    en: bool,
    why: &String,
) -> Result<()> {
    let figure = draft.figure(id)?;
    turns::require_not(draft, &figure, &["dead"])?;
    draft.emit(Resolved::new(id, "heal").because(Some(why)));
    let gain = draft.restore(id, if en { "en" } else { "ft" }, amount.into(), "healing")?;
    if en && figure.now("en") + gain >= figure.full("en") && !super::is_corrected(draft) {
        wounds::forget_injuries(draft, id, None)?;
    }
    wounds::stabilise(draft, id)?;
    let wakes = en && figure.now("en") <= 0 && figure.now("en") + gain > 0;
    if wakes { wounds::lift(draft, id, "unconscious") } else { Ok(()) }
}

pub fn mend(draft: &mut Draft<'_>, id: FigureId, injury: Option<&str>) -> Result<()> {
    let figure = draft.figure(id)?;
    let places = wounds::injuries(&figure).filter(|place| injury.is_none_or(|only| only == *place));
    let remarks: Vec<Word> = places.map(Word::from).collect();
    if remarks.is_empty() {
        refuse!("{} has no such injury", figure.name; "see `rollbook status {}`", quoted(&figure.name));
    }
    draft.emit(Resolved { remarks, ..Resolved::new(id, "mend") });
    wounds::forget_injuries(draft, id, injury)
}

pub fn rest(draft: &mut Draft<'_>, named: &[FigureId]) -> Result<()> {
    let party = draft
        .state
        .characters()
        .filter(|figure| !figure.retired && !figure.is("dead"))
        .map(|figure| figure.id);
    let party: Vec<FigureId> = party.collect();
    for &id in if named.is_empty() { &party } else { named } {
        turns::require_not(draft, &*draft.figure(id)?, &["dead"])?;
        draft.restore(id, "ft", i64::MAX, "rest")?;
    }
    Ok(())
}
