//! Effects: named changes to a sheet that end by themselves. Every game shares them.
//!
//! A rule reads a line through `Figure::stat` for its value today, or through `Sum::line` and
//! `Draft::affect` to show each effect as a term of the working.

mod read;
mod terms;
mod words;

pub use read::{read_change, read_effect, read_lasts};
pub use words::{as_pairs, as_typed, describe, remarks};

use super::{Draft, sheet};
use crate::engine::event::{
    Effect, EffectEnded, EffectGained, Entry, FigureId, Lasts, PoolRated, PoolRemoved, Resolved,
    Sum, TimePassed,
};
use crate::engine::state::Figure;
use crate::error::{Fix, Notice, Result, refuse};
use crate::limits;
use crate::text::names;

/// `regain:POOL` gives back that much at the end of each round, or with a minus takes it.
pub const REGAIN: &str = "regain:";
/// `lose:POOL=2` is another way to write `regain:POOL=-2`.
pub const LOSE: &str = "lose";
/// The deed of a figure who loses something to such an effect.
pub const SUFFER: &str = "suffer";
/// `actions=+1` is stored under this key, as `actions=2` is a whole number of them.
pub const MORE_ACTIONS: &str = "more-actions";

/// Puts a figure under an effect. One of the same name is replaced, so that the two do not stack.
pub fn give(draft: &mut Draft<'_>, id: FigureId, mut effect: Effect) -> Result<()> {
    let before = draft.figure(id)?;
    let replaced = before.effects.iter().find(|old| names::same(&old.name, &effect.name));
    if let Some(old) = replaced {
        effect.name = old.name.clone();
    } else if before.effects.len() >= limits::EFFECTS {
        let end =
            Fix::new("end one", "effect end").arg("name", &before.name).blank("effect", "EFFECT");
        refuse!(OverLimit, "{} is at the limit of 50 effects", before.name; fix(end).concerning(id));
    }
    // A condition that the figure had of its own must outlast the effect.
    let is_given = |condition| before.effects.iter().any(|old| old.conditions.contains(&condition));
    effect.conditions.retain(|condition| !before.is(condition) || is_given(condition.clone()));
    let conditions = effect.conditions.clone();
    draft.emit(EffectGained { figure: id, effect });
    follow_up(draft, &before, replaced)?;
    for condition in conditions.iter().filter(|condition| !before.is(condition)) {
        draft.rules.set_condition(draft, id, condition, true)?;
    }
    Ok(())
}

/// As `give`, but an earlier one is replaced only if this does all that it did, for as long.
/// Otherwise both last, and this is named after its giver.
pub fn overlap(draft: &mut Draft<'_>, id: FigureId, mut effect: Effect, giver: &str) -> Result<()> {
    let (figure, a_minute) = (draft.figure(id)?, draft.rules.rounds_a_minute());
    let left = |effect: &Effect| effect.lasts?.rounds_left(a_minute);
    let is_renewed = |old: &&Effect| {
        let lasts_as_long = left(old).zip(left(&effect)).is_some_and(|(old, new)| new >= old);
        (old.kind(), &old.changes, &old.tie) == (&effect.name, &effect.changes, &effect.tie)
            && old.conditions.iter().all(|condition| effect.conditions.contains(condition))
            && (lasts_as_long || old.lasts == effect.lasts)
    };
    let renewed = figure.effects.iter().find(is_renewed).map(|old| old.name.to_string());
    let given = format!("{} from {giver}", effect.name);
    let numbered = (2..).map(|number| format!("{given} ({number})"));
    let is_free = |name: &String| figure.effects.iter().all(|old| !names::same(&old.name, name));
    let free = [effect.name.to_string(), given.clone()].into_iter().chain(numbered).find(is_free);
    if let Some(name) = renewed.or(free).filter(|name| effect.name != name) {
        effect.overlaps = Some(std::mem::replace(&mut effect.name, name.into()));
    }
    give(draft, id, effect)
}

/// Ends those of a figure's effects that `which` picks.
pub fn end(draft: &mut Draft<'_>, id: FigureId, which: impl Fn(&Effect) -> bool) -> Result<()> {
    // Ending one may end others, through a condition that it held.
    loop {
        let before = draft.figure(id)?;
        let Some(effect) = before.effects.iter().find(|effect| which(effect)) else {
            return Ok(());
        };
        draft.emit(EffectEnded { figure: id, name: effect.name.clone() });
        follow_up(draft, &before, Some(effect))?;
    }
}

/// As `end`, for everyone.
pub fn end_all(draft: &mut Draft<'_>, which: impl Fn(&Effect) -> bool) -> Result<()> {
    let affected = draft.state.all_figures().filter(|figure| figure.effects.iter().any(&which));
    let ids: Vec<FigureId> = affected.map(|figure| figure.id).collect();
    ids.into_iter().try_for_each(|id| end(draft, id, &which))
}

/// Brings pools and conditions into line, after a figure's effects have changed.
fn follow_up(draft: &mut Draft<'_>, before: &Figure, gone: Option<&Effect>) -> Result<()> {
    let (id, after) = (before.id, draft.figure(before.id)?);
    let changes = gone.into_iter().chain(after.effects.iter()).flat_map(|effect| &effect.changes);
    let mut keys: Vec<&str> = changes.map(|change| change.key.as_str()).collect();
    keys.sort_unstable();
    keys.dedup();
    for key in keys {
        rate_pool(draft, before, &after, key);
    }
    draft.rules.after_sheet(draft, id, &[])?;
    for condition in gone.iter().flat_map(|effect| &effect.conditions) {
        let is_held = after.effects.iter().any(|effect| effect.conditions.contains(condition));
        if !is_held && draft.figure(id)?.is(condition) {
            draft.rules.set_condition(draft, id, condition, false)?;
        }
    }
    Ok(())
}

/// An effect on a pool changes its rating. A bonus adds as much to what is left, and nothing is
/// lost when the rating falls but what no longer fits.
fn rate_pool(draft: &mut Draft<'_>, before: &Figure, after: &Figure, key: &str) {
    let (old_bonus, bonus) = (before.bonus(key), after.bonus(key));
    let Some(name) = sheet::pool_of(draft.rules, key).filter(|_| bonus != old_bonus) else {
        return;
    };
    let rating = after.number(key).unwrap_or(after.full(name) - old_bonus);
    let full = sheet::rating(rating, bonus);
    let gained = (bonus.max(0) - old_bonus.max(0)).max(0);
    let now = (after.now(name) + gained).min(full.into()) as i32;
    let (figure, pool) = (after.id, name.into());
    match after.entry(key) {
        None if rating == 0 && bonus == 0 => draft.emit(PoolRemoved { figure, pool }),
        _ => draft.emit(PoolRated { figure, pool, full, now }),
    }
}

fn has_at_most(draft: &Draft<'_>, rounds: i64) -> impl Fn(&Effect) -> bool + use<> {
    let a_minute = draft.rules.rounds_a_minute();
    move |effect| {
        effect
            .lasts
            .and_then(|lasts| lasts.rounds_left(a_minute))
            .is_some_and(|left| left <= rounds)
    }
}

fn is_harm(change: &Entry) -> bool {
    change.key.starts_with(REGAIN) && change.value.to_string().starts_with('-')
}

/// Regeneration, harm to those in the fight, and then the end of whatever is in its last round.
pub(super) fn end_round(draft: &mut Draft<'_>) -> Result<()> {
    let regenerates = |figure: &&Figure| {
        let mut changes = figure.effects.iter().flat_map(|effect| &effect.changes);
        changes.any(|change| change.key.starts_with(REGAIN)) && !figure.is("dead")
    };
    let ids: Vec<FigureId> = draft.state.at_table().filter(regenerates).map(|f| f.id).collect();
    for id in ids {
        let figure = draft.figure(id)?;
        for effect in figure.effects.iter() {
            for change in &effect.changes {
                let Some(pool) = change.key.strip_prefix(REGAIN) else { continue };
                let (now, harms) = (draft.figure(id)?, is_harm(change));
                let is_wanted = match harms {
                    true => draft.state.is_fighting(id),
                    false => now.now(pool) < figure.full(pool),
                };
                if !is_wanted || now.is("dead") || !figure.feels(effect, &change.key) {
                    continue;
                }
                let amount = terms::amount(draft, &figure, &effect.name, &change.value, true)?;
                if !harms {
                    draft.rules.regain(draft, id, pool, amount.value.max(0), &effect.name)?;
                } else if amount.value < 0 {
                    let harm = Sum::of("damage", &effect.name, -amount.value);
                    draft.emit(Resolved::new(id, SUFFER).because(Some(&effect.name.to_string())));
                    draft.rules.suffer(draft, id, pool, harm)?;
                }
            }
        }
    }
    end_all(draft, has_at_most(draft, 1))
}

/// Logs that time goes by, and ends the effects that have run out.
pub fn pass_time(draft: &mut Draft<'_>, minutes: i32) -> Result<()> {
    draft.emit(TimePassed { minutes });
    end_all(draft, has_at_most(draft, 0))
}

/// Rounds are counted only in a fight, so whatever has a minute or less to run ends with it.
pub fn leave_fight(draft: &mut Draft<'_>, id: FigureId) -> Result<()> {
    let is_brief = has_at_most(draft, draft.rules.rounds_a_minute());
    let figure = draft.figure(id)?;
    let is_cut_short = |effect: &&Effect| {
        let is_due = matches!(effect.lasts, Some(Lasts::Turn | Lasts::Fight));
        !is_due && !figure.is("dead") && effect.changes.iter().any(is_harm)
    };
    for effect in figure.effects.iter().filter(is_cut_short) {
        let left = format!(
            "{} was under {}. It harms only in a fight, so deal by hand any more that it should do.",
            figure.name,
            describe(draft.rules, effect)
        );
        draft.notices.push(Notice::from(left).concerning(id));
    }
    end(draft, id, |effect| {
        is_brief(effect) || matches!(effect.lasts, Some(Lasts::Turn | Lasts::Fight))
    })
}

pub fn end_scene(draft: &mut Draft<'_>) -> Result<()> {
    let is_brief = has_at_most(draft, draft.rules.rounds_a_minute());
    end_all(draft, |effect| {
        is_brief(effect)
            || effect.lasts.is_some_and(|lasts| !effect.is_timed() && lasts != Lasts::Rest)
    })
}

/// A line has been used in a roll, so the effects on it that last for one use end.
pub fn use_up(draft: &mut Draft<'_>, id: FigureId, key: &str) -> Result<()> {
    let figure = draft.figure(id)?;
    end(draft, id, |effect| effect.lasts == Some(Lasts::Use) && figure.feels(effect, key))
}

/// For a game's own move of resting.
pub fn rest(draft: &mut Draft<'_>, id: FigureId) -> Result<()> {
    end(draft, id, |effect| effect.lasts == Some(Lasts::Rest))
}

/// Ends what is tied to a figure: to this condition of theirs, or with none to any.
pub fn untie(draft: &mut Draft<'_>, id: FigureId, condition: Option<&str>) -> Result<()> {
    end_all(draft, |effect| {
        let tie = effect.tie.as_ref().filter(|tie| tie.figure == id);
        tie.is_some_and(|tie| condition.is_none_or(|condition| tie.condition == condition))
    })
}
