//! Damage to FT and EN, injuries, and the conditions that follow.

use super::data::{Also, Class, INJURIES};
use super::sheet::{self, ARMOUR_LOST};
use super::{chances, lasting};
use crate::engine::dice::DiceNeeded;
use crate::engine::event::{FigureId, Injured, Resolved, Sum, Value};
use crate::engine::rules::Draft;
use crate::engine::state::Figure;
use crate::error::Result;

pub const STANCES: &[&str] = &["evading", "withdrawing", "aiming"];
pub const DOWN: &[&str] = &["dead", "unconscious"];
pub const CONDITIONS: &[&str] = &[
    "evading",
    "withdrawing",
    "aiming",
    "stunned",
    "unconscious",
    "prone",
    "disarmed",
    "bleeding",
    "dead",
];

// Markers.
pub const FREE_RECOVERY: &str = "free-recovery";
/// Followed by the place.
const INJURY: &str = "injury:";
const BLEEDS_EN: &str = "bleeds-en";
/// The bleeding has no cause but negative EN.
const BLEEDS_BELOW_ZERO: &str = "bleeds-below-zero";

/// A blow that has landed, before armour.
pub struct Hit {
    pub damage: Sum,
    pub to_en: bool,
    pub past_armour: bool,
    pub stuns: bool,
    /// The most effective damage that it may do.
    pub cap: Option<i64>,
    pub injures: Option<Injuring>,
    /// Its dice are lost, so no check is rolled.
    pub from_notes: bool,
}

#[derive(Clone, Copy)]
pub struct Injuring {
    pub by: FigureId,
    pub class: Class,
    pub surely: bool,
}

impl Hit {
    pub fn new(damage: Sum) -> Self {
        Self {
            damage,
            to_en: false,
            past_armour: false,
            stuns: true,
            cap: None,
            injures: None,
            from_notes: false,
        }
    }
}

fn is_down(figure: &Figure) -> bool {
    figure.first_of(DOWN).is_some()
}

/// What the EN alone says of a figure.
fn by_endurance(figure: &Figure) -> Option<&'static str> {
    match figure.now("en") {
        en if 2 * en < -figure.full("en") => Some("dead"),
        ..=0 => Some("unconscious"),
        _ => None,
    }
}

/// Applies a blow and all that follows, and gives its effective damage.
pub fn strike(draft: &mut Draft<'_>, id: FigureId, hit: Hit) -> Result<i64> {
    let before = draft.figure(id)?;
    let armour = if hit.to_en || hit.past_armour { 0 } else { sheet::protection(&before) };
    let stopped = armour.min(hit.damage.total);
    let damage = hit.damage.plus("armour", -stopped).at_most("pulled", hit.cap.unwrap_or(i64::MAX));
    let (effective, ft, full_ft, full_en) =
        (damage.total, before.now("ft"), before.full("ft"), before.full("en"));
    let to_ft = !hit.to_en && ft > 0;
    draft.damage(
        id,
        if to_ft { "ft" } else { "en" },
        damage,
        if to_ft { effective.min(ft) } else { effective },
    )?;
    if let Some(injuring) = hit.injures {
        injure(draft, id, injuring)?;
    }
    if to_ft && effective > full_ft + full_en {
        draft.change_pool(id, "en", (-1 - before.now("en")).min(0), "massive damage")?;
        if 2 * effective > 2 * full_ft + 3 * full_en {
            inflict(draft, id, "dead")?;
        }
    }
    let after = draft.figure(id)?;
    let (en, lost_en) = (after.now("en"), after.now("en") < before.now("en"));
    if let Some(condition) = by_endurance(&after).filter(|_| lost_en) {
        inflict(draft, id, condition)?;
    } else if lost_en && en <= 3 && full_en > 5 && !is_down(&after) {
        if hit.from_notes {
            draft.notices.push(format!(
                "At EN {en}, {} had to check to stay conscious. If that failed, add the condition.",
                after.name
            ));
        } else if !chances::check(
            draft,
            &after,
            Resolved::new(id, "stay-conscious"),
            "EN check",
            en,
            ("WP", after.stat("wp")),
        )? {
            inflict(draft, id, "unconscious")?;
        }
    }
    let bleeds = draft.figure(id)?.first_of(&["bleeding", "dead"]).is_none();
    if lost_en && en < 0 && bleeds && super::is_corrected(draft) {
        inflict(draft, id, "bleeding")?;
        draft.set_marker(id, BLEEDS_BELOW_ZERO, Some(Value::Number(1)))?;
    }
    if hit.stuns && 3 * effective > full_en {
        inflict(draft, id, "stunned")?;
    }
    Ok(effective)
}

fn injure(
    draft: &mut Draft<'_>,
    id: FigureId,
    Injuring { by, class, surely }: Injuring,
) -> Result<()> {
    let row = |roll: u32| {
        INJURIES.iter().position(|row| roll <= row.0).filter(|_| class.injuries().contains(&roll))
    };
    let grade = |roll| row(roll).map(|row| row as u32 + 1).or((!surely).then_some(0));
    let roll = draft.graded(&*draft.figure(by)?, DiceNeeded::new(1, 100, "injury"), &grade)?;
    let working =
        Sum::of("injury", "d100", roll.into()).reading(format!("for a class {class:?} weapon"));
    let Some((_, place, en, also)) = row(roll).map(|row| INJURIES[row]) else {
        draft.emit(Resolved::new(by, "injury").giving("none", vec![working]));
        return Ok(());
    };
    draft.emit(Resolved { working: vec![working], ..Resolved::new(by, "injury") });
    draft.emit(Injured { figure: id, place: place.into() });
    draft.set_marker(id, &format!("{INJURY}{place}"), Some(Value::Number(1)))?;
    draft.change_pool(id, "en", -en, "the injury")?;
    let target = draft.figure(id)?;
    if let torn @ 1.. = sheet::protection(&target).min(2) {
        draft.mark_number(
            id,
            ARMOUR_LOST,
            target.marker_number(ARMOUR_LOST).unwrap_or(0) + torn,
        )?;
    }
    injury_effect(draft, &target, also)
}

fn injury_effect(draft: &mut Draft<'_>, target: &Figure, also: Also) -> Result<()> {
    let id = target.id;
    let conditions: &[&str] = match also {
        Also::Nothing => &[],
        Also::Dead => &["dead"],
        Also::Prone => &["prone"],
        Also::ProneAndUnconscious => &["prone", "unconscious"],
        Also::Bleeds(pool) => {
            draft.set_marker(id, BLEEDS_BELOW_ZERO, None)?;
            if pool == "en" {
                draft.set_marker(id, BLEEDS_EN, Some(Value::Number(1)))?;
            }
            &["bleeding"]
        }
        Also::MayDie(_) if by_endurance(target) == Some("dead") => &[],
        Also::MayDie(most) => {
            let roll = draft.graded(target, DiceNeeded::new(1, 10, "injury"), &|roll| {
                Some((roll <= most).into())
            })?;
            let working = vec![Sum::of("fatal", "on a d10 up to", most.into()).rolled(roll)];
            draft.emit(
                Resolved::new(id, "survive")
                    .giving(if roll <= most { "failure" } else { "success" }, working),
            );
            if roll <= most { &["dead"] } else { &[] }
        }
        Also::ProneAndMayFaint if is_down(target) || by_endurance(target).is_some() => &["prone"],
        Also::ProneAndMayFaint => match chances::check(
            draft,
            target,
            Resolved::new(id, "stay-conscious"),
            "injury check",
            1,
            ("WP", target.stat("wp")),
        )? {
            true => &["prone"],
            false => &["prone", "unconscious"],
        },
    };
    conditions.iter().try_for_each(|condition| inflict(draft, id, condition))
}

/// Adds a condition, and takes away those that it replaces.
pub fn inflict(draft: &mut Draft<'_>, id: FigureId, condition: &str) -> Result<()> {
    let figure = draft.figure(id)?;
    let is_stance = STANCES.contains(&condition);
    let moot = (figure.is("dead") && CONDITIONS.contains(&condition))
        || (figure.is("unconscious") && (is_stance || condition == "stunned"));
    if moot {
        return Ok(());
    }
    let replaced = |held: &str| match condition {
        "dead" => CONDITIONS.contains(&held),
        "unconscious" => STANCES.contains(&held) || held == "stunned",
        _ => STANCES.contains(&held) && (is_stance || condition == "stunned"),
    };
    for held in figure.conditions.iter().filter(|held| *held != condition && replaced(held)) {
        lift(draft, id, held)?;
    }
    if condition == "stunned" && draft.state.is_fighting(id) {
        draft.set_marker(id, FREE_RECOVERY, Some(Value::Number(1)))?;
    }
    draft.set_condition(id, condition, true)
}

pub fn lift(draft: &mut Draft<'_>, id: FigureId, condition: &str) -> Result<()> {
    match condition {
        "stunned" => draft.set_marker(id, FREE_RECOVERY, None)?,
        "bleeding" => {
            draft.clear_markers(id, |key| [BLEEDS_EN, BLEEDS_BELOW_ZERO].contains(&key))?
        }
        _ => lasting::forget(draft, id, condition)?,
    }
    draft.set_condition(id, condition, false)
}

/// EN 0 is stable, unless a wound bleeds too.
pub fn stabilise(draft: &mut Draft<'_>, id: FigureId) -> Result<()> {
    let figure = draft.figure(id)?;
    let stable = figure.now("en") >= 0 && figure.marker(BLEEDS_BELOW_ZERO).is_some();
    if stable { lift(draft, id, "bleeding") } else { Ok(()) }
}

pub fn injuries(figure: &Figure) -> impl Iterator<Item = &str> {
    figure.markers.iter().filter_map(|marker| marker.key.strip_prefix(INJURY))
}

/// Takes one injury off a figure's page, or all of them.
pub fn forget_injuries(draft: &mut Draft<'_>, id: FigureId, only: Option<&str>) -> Result<()> {
    let is_it = |place| only.is_none_or(|only| only == place);
    let held = draft.figure(id)?;
    injuries(&held)
        .filter(|place| is_it(*place))
        .try_for_each(|place| draft.set_marker(id, &format!("{INJURY}{place}"), None))
}

/// A pulse's bleeding: 1 from FT, or from EN if the wound says so or no FT is left.
pub fn bleed(draft: &mut Draft<'_>, id: FigureId) -> Result<()> {
    stabilise(draft, id)?;
    let figure = draft.figure(id)?;
    if !figure.is("bleeding") {
        return Ok(());
    }
    let pool =
        if figure.marker(BLEEDS_EN).is_some() || figure.now("ft") <= 0 { "en" } else { "ft" };
    draft.change_pool(id, pool, -1, "bleeding")?;
    by_endurance(&*draft.figure(id)?)
        .filter(|_| pool == "en")
        .map_or(Ok(()), |condition| inflict(draft, id, condition))
}

pub fn mismatch(figure: &Figure) -> Option<(&'static str, bool)> {
    match (by_endurance(figure), figure.first_of(DOWN)) {
        (Some(due), None) | (Some(due @ "dead"), Some("unconscious")) => Some((due, true)),
        (None, Some(held)) | (Some("unconscious"), Some(held @ "dead")) => Some((held, false)),
        _ => None,
    }
}
