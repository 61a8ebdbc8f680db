//! Casting. There are no spell tables: a spell's figures are on the sheet, or given once and remembered.

use super::moves::Cast;
use super::pulse::{self, Turn};
use super::wounds::{self, Hit};
use super::{chances, lasting, quality, sheet};
use crate::engine::dice::{DiceNeeded, notation, roller};
use crate::engine::event::{FigureId, Resolved, Sum, Value};
use crate::engine::rules::{Draft, turns};
use crate::engine::state::Figure;
use crate::error::{Result, refuse};
use crate::text::{self, Word, names, words::quoted};

/// A spell's figures, as `cast` has flags for them and a sheet has `chance:SPELL`.
pub const FIGURES: [&str; 5] = ["chance", "ft", "resist", "damage", "lasts"];
pub const EFFECTS: [&str; 4] = ["damage", "duration", "range", "resistance"];

/// A chance to resist that serves for all targets, or "own" for each one's own.
pub fn resistance(typed: &str) -> Result<Value> {
    match names::same(typed, "own") {
        true => Ok("own".into()),
        false => text::number(typed)
            .map(Value::Number)
            .map_err(|error| error.hint("give a chance, or own for each target's own")),
    }
}

pub fn known_spells(caster: &Figure) -> Vec<&str> {
    let remembered =
        caster.markers.iter().filter_map(|marker| marker.key.strip_prefix("cast-chance:"));
    let listed = caster.ranks("spell").chain(caster.ranks("chance"));
    listed.map(|(name, _)| name).chain(remembered).collect()
}

/// A spell that is neither on the sheet nor cast before must come with its chance.
pub fn find_spell(caster: &Figure, typed: &str, has_chance: bool) -> Result<Word> {
    let known = known_spells(caster);
    if has_chance || known.is_empty() {
        sheet::known_or_new("spell", typed, &known)
    } else {
        names::choose("spell", typed, known).map(Word::from)
    }
}

/// Each of `FIGURES`: as given now, or else from the sheet, or else as last given.
fn figures(draft: &mut Draft<'_>, cast: &Cast) -> Result<[Option<Value>; 5]> {
    let (caster, number) = (draft.figure(cast.name)?, |n: Option<i32>| n.map(Value::Number));
    let damage = cast.damage.as_deref().map(Value::from);
    let mut all =
        [number(cast.chance), number(cast.ft), cast.resist.clone(), damage, number(cast.lasts)];
    for (name, value) in FIGURES.iter().zip(&mut all) {
        let (key, marker) =
            (format!("{name}:{}", cast.spell), format!("cast-{name}:{}", cast.spell));
        match (&value, caster.entry(&key)) {
            (None, listed) => *value = listed.or(caster.marker(&marker)).cloned(),
            (Some(_), None) => draft.set_marker(caster.id, &marker, value.clone())?,
            (Some(_), Some(_)) => {}
        }
    }
    Ok(all)
}

fn check(draft: &mut Draft<'_>, cast: &Cast, harms: bool) -> Result<()> {
    for (index, &target) in cast.targets.iter().enumerate() {
        if cast.targets[..index].contains(&target) {
            refuse!("{} is a target twice", draft.figure(target)?.name; "name each target once");
        } else if target != cast.name && harms {
            turns::engage(draft, cast.name, target)?;
        }
    }
    match &cast.effect[..] {
        [] | [_] => {}
        [one, other] if one != other && one != "resistance" && other != "resistance" => {}
        _ => {
            refuse!("no cast has all those effects"; "give --effect for two of damage, duration and range, or for resistance alone")
        }
    }
    let caster = draft.figure(cast.name)?;
    if caster.is("prone") && super::is_corrected(draft) {
        turns::require_able(draft, &caster)?;
        let way = format!("get up with `rollbook stand {}`", quoted(&caster.name));
        draft.unless_anyway(format!("{} is prone, and cannot cast", caster.name), way)?;
    }
    Ok(())
}

pub fn cast(draft: &mut Draft<'_>, cast: &Cast) -> Result<()> {
    let (id, spell) = (cast.name, cast.spell.as_str());
    let [chance, ft, resist, damage, lasts] = figures(draft, cast)?;
    let [chance, ft, lasts] = [chance, ft, lasts].map(|value| value?.number());
    let Some(chance) = chance else {
        refuse!("{} has not cast {} before, so its chance is not known", draft.figure(id)?.name, sheet::label(spell); "add --chance N, or put chance:{spell}=N on the sheet");
    };
    let damage = damage.as_ref().and_then(Value::text).map(notation::parse).transpose()?;
    check(draft, cast, damage.is_some())?;
    let (targets, ft) = (if damage.is_some() { &cast.targets[..] } else { &[] }, ft.unwrap_or(0));
    let caster =
        pulse::take_turn(draft, id, &Turn { targets, ft, rolls: true, ..Turn::default() })?;
    draft.spend(id, "ft", ft, None)?;
    let Some(power) = roll(draft, &caster, cast, chance)? else { return Ok(()) };
    let mut struck =
        unresisting(draft, &cast.targets, resist, times(cast, power, "resistance") == 3)?;
    if let Some(expr) = damage.filter(|_| !struck.is_empty()) {
        let total = roller::roll(&expr, "damage", &mut |want| draft.roll(&caster, want))?;
        let (damage, times) =
            (Sum::of("damage", &total.working, total.value), times(cast, power, "damage"));
        let more = if times == 3 { "tripled" } else { "doubled" };
        let damage = damage.plus(more, (times - 1) * total.value).at_least("minimum", 0);
        for &target in &struck {
            let hit = Hit { past_armour: true, stuns: false, ..Hit::new(damage.clone()) };
            wounds::strike(draft, target, hit)?;
        }
    }
    let Some(pulses @ 1..) = lasts else { return Ok(()) };
    struck.extend(cast.targets.is_empty().then_some(id));
    let pulses = pulses * times(cast, power, "duration");
    struck.into_iter().try_for_each(|target| lasting::begin(draft, target, spell, pulses))
}

/// What a cast of this power multiplies one of `EFFECTS` by, as the caster chose.
fn times(cast: &Cast, power: i64, effect: &str) -> i64 {
    match (cast.effect.iter().position(|chosen| chosen == effect), power) {
        (Some(_), 3) if cast.effect.len() == 2 => 2,
        (Some(0), 3) => 3,
        (Some(0), 2) if effect != "resistance" => 2,
        _ => 1,
    }
}

/// Rolls the cast. If it works, gives its power: 1, or 2 or 3 for a double or triple effect.
fn roll(draft: &mut Draft<'_>, caster: &Figure, cast: &Cast, chance: i64) -> Result<Option<i64>> {
    let (nearest, corrected) = (draft.option("rounding") == "nearest", super::is_corrected(draft));
    let margin = if cast.long { 40 } else { 30 };
    let quality = |roll| quality::quality(roll, 0, chance, nearest);
    let power = |roll: u32| match quality::standard(roll, chance, false) {
        _ if !corrected => quality(roll).min(1),
        0 if i64::from(roll) - chance > margin || (roll == 100 && chance <= 100) => -1,
        band @ 3.. => band - 1,
        band => band,
    };
    let grade = |roll| Some((10 * (power(roll) + 1) + quality(roll)) as u32);
    let face = draft.graded(caster, DiceNeeded::new(1, 100, "cast"), &grade)?;
    let result = match power(face) {
        3 => "triple effect".into(),
        2 => "double effect".into(),
        -1 => "backfire".into(),
        _ => quality::name(quality(face)),
    };
    let mut outcome = Resolved::new(caster.id, "cast").with(&cast.spell);
    if !cast.targets.is_empty() {
        let name = |&target| draft.figure(target).map(|figure| figure.name.clone());
        let names = cast.targets.iter().map(name).collect::<Result<Vec<_>>>()?;
        outcome.remarks.push(format!("at {}", text::and_list(names)).into());
    }
    outcome.remarks.extend(cast.effect.iter().filter_map(|effect| {
        match times(cast, power(face), effect) {
            1 => None,
            _ if effect == "resistance" => Some("20 off resistance".into()),
            times => {
                Some(format!("{effect} {}", if times == 3 { "tripled" } else { "doubled" }).into())
            }
        }
    }));
    draft.emit(outcome.giving(&result, vec![Sum::of("chance", "chance", chance).rolled(face)]));
    if power(face) < 0 && super::by_the_book(&draft.state) {
        let roll = draft.graded(caster, DiceNeeded::new(1, 100, "backfire"), &|_| Some(0))?;
        let result = format!("{roll} on the backfire table");
        draft.emit(Resolved::new(caster.id, "backfire").giving(&result, Vec::new()));
    }
    Ok(Some(power(face)).filter(|power| *power > 0))
}

/// The sheet's `resistance`, or else WP, with 20 more for a sentient who is no mage.
fn own_resistance(figure: &Figure) -> Sum {
    if let Some(resistance) = figure.number("resistance") {
        return Sum::of("resistance", "resistance", resistance);
    }
    let mage = figure.text("mage").map_or(!known_spells(figure).is_empty(), |is| is == "yes");
    let bonus = if mage || figure.text("sentient") == Some("no") { 0 } else { 20 };
    Sum::of("resistance", "WP", figure.stat("wp")).plus("no mage", bonus)
}

fn unresisting(
    draft: &mut Draft<'_>,
    targets: &[FigureId],
    resist: Option<Value>,
    lowered: bool,
) -> Result<Vec<FigureId>> {
    let Some(resist) = resist else { return Ok(targets.to_vec()) };
    let mut struck = Vec::new();
    for &id in targets {
        let target = draft.figure(id)?;
        let given = resist.number().map(|chance| Sum::of("resistance", "resistance", chance));
        let chance = given.unwrap_or_else(|| own_resistance(&target));
        let chance = chance.plus("triple effect", if lowered { -20 } else { 0 });
        let (want, outcome) = (DiceNeeded::new(1, 100, "resistance"), Resolved::new(id, "resist"));
        if !chances::roll_under(draft, &target, want, chance, outcome, 99)? {
            struck.push(id);
        }
    }
    Ok(struck)
}
