//! Preparing and casting: the roll, resistance, and what the spell then does.

use super::casting::{Casting, KINDS};
use super::moves::Cast;
use super::pulse::{self, Turn};
use super::spells::{self, Spell};
use super::wounds::{self, Hit};
use super::{chances, formula, healing, lasting, quality, sheet};
use crate::engine::dice::{DiceNeeded, notation, roller};
use crate::engine::event::{FigureId, Resolved, Sum, Value};
use crate::engine::rules::{Draft, turns};
use crate::engine::state::{Figure, State};
use crate::error::{Error, ErrorKind, Fix, Notice, Result, refuse};
use crate::text::{self, Word, names};

/// A spell's figures, as `cast` has flags for them and a sheet has `chance:SPELL`.
pub const FIGURES: [&str; 5] = ["chance", "ft", "resist", "damage", "lasts"];
pub const EFFECTS: [&str; 4] = ["damage", "duration", "range", "resistance"];
/// The marker that names the spell which is ready to be cast.
pub const PREPARED: &str = "prepared";

/// A chance to resist that serves for all targets, or "own" for each one's own.
pub fn resistance(typed: &str) -> Result<Value> {
    match names::same(typed, "own") {
        true => Ok("own".into()),
        false => text::number(typed)
            .map(Value::Number)
            .map_err(|error| error.hint("give a chance, or own for each target's own")),
    }
}

fn known_spells(caster: &Figure) -> Vec<&str> {
    let remembered =
        caster.markers.iter().filter_map(|marker| marker.key.strip_prefix("cast-chance:"));
    let listed = caster.ranks("spell").chain(caster.ranks("chance"));
    listed.map(|(name, _)| name).chain(remembered).collect()
}

/// Spells, and then rituals and talents.
pub fn known_magic(caster: &Figure) -> Vec<&str> {
    let others = KINDS[1..].iter().flat_map(|kind| caster.ranks(kind)).map(|(name, _)| name);
    known_spells(caster).into_iter().chain(others).collect()
}

/// A spell that is not on the sheet, defined or cast before must come with its chance.
pub fn find_spell(state: &State, caster: &Figure, typed: &str, has_chance: bool) -> Result<Word> {
    let (spells, all) = (known_spells(caster), known_magic(caster));
    let defined = || spells::defined(state).map(|own| own.name.as_str());
    if let Some(exact) = all.iter().copied().chain(defined()).find(|own| names::same(own, typed)) {
        return Ok(names::slug(exact));
    } else if has_chance {
        return sheet::known_or_new("spell", typed, &spells);
    }
    let has_a_match =
        |known: &[&str]| known.iter().any(|own| !names::matches(typed, &[(own, ())]).is_empty());
    let defined: Vec<&str> = defined().collect();
    match [&spells, &all, &defined].into_iter().find(|known| has_a_match(known)) {
        Some(known) => names::choose("spell", typed, known.iter().copied()).map(names::slug),
        None if spells.is_empty() && defined.is_empty() => sheet::known_or_new("spell", typed, &[]),
        None => Err(names::unknown("spell", typed, all.iter().chain(&defined).copied())),
    }
}

fn require_upright(draft: &mut Draft<'_>, caster: &Figure) -> Result<()> {
    if caster.is("prone") && super::is_corrected(draft) {
        turns::require_able(draft, caster)?;
        let refusal = Error::new(format!("{} is prone, and cannot cast", caster.name));
        let stand = Fix::new("get up", "stand").arg("name", &caster.name);
        draft.overridable(refusal.of_kind(ErrorKind::Unable).fix(stand))?;
    }
    Ok(())
}

pub fn prepare(draft: &mut Draft<'_>, id: FigureId, spell: &Word) -> Result<()> {
    require_upright(draft, &*draft.figure(id)?)?;
    pulse::take_turn(draft, id, &Turn::default())?;
    let title = Spell::find(&draft.state, spell).map_or(spell.clone(), |own| own.title().clone());
    draft.emit(Resolved::new(id, "prepare").with(&title));
    draft.set_marker(id, PREPARED, Some(Value::Text(spell.clone())))
}

/// A prepared spell does not keep while time goes by.
pub fn lapse(draft: &mut Draft<'_>, id: FigureId) -> Result<()> {
    if super::has_effects(draft) { draft.set_marker(id, PREPARED, None) } else { Ok(()) }
}

/// A mage who is attacked with a spell prepared may lose it.
pub fn disturb(draft: &mut Draft<'_>, id: FigureId) -> Result<()> {
    let mage = draft.figure(id)?;
    if mage.marker(PREPARED).is_some() {
        let outcome = Resolved::new(id, "concentrate");
        if !chances::check(draft, &mage, outcome, "concentration", 4, chances::WP)? {
            draft.set_marker(id, PREPARED, None)?;
        }
    }
    Ok(())
}

fn check_targets(draft: &mut Draft<'_>, casting: &Casting<'_>) -> Result<()> {
    let cast = casting.cast;
    for (index, &target) in cast.targets.iter().enumerate() {
        if cast.targets[..index].contains(&target) {
            refuse!("{} is a target twice", draft.figure(target)?.name; "name each target once");
        } else if target != cast.name && casting.damage.is_some() {
            turns::engage(draft, cast.name, target)?;
        } else if casting.spell.is_some() {
            turns::require_not(draft, &*draft.figure(target)?, &["dead"])?;
        }
    }
    for id in cast.targets.iter().chain(cast.targets.is_empty().then_some(&cast.name)) {
        let target = draft.figure(*id)?;
        casting.changes(&target)?;
        if let Some(earlier) = casting.overlapped(&draft.state, &target)? {
            let (name, earlier) = (&target.name, &earlier.name);
            let refusal = format!(
                "{name} is under {earlier}, which does the same, so the two would not add up"
            );
            let end = Fix::new(format!("end {earlier}"), "effect end").arg("name", name);
            draft
                .overridable(Error::new(refusal).fix(end.arg("effect", earlier)).concerning(*id))?;
        }
    }
    match &cast.effect[..] {
        [] | [_] => Ok(()),
        [one, other] if one != other && one != "resistance" && other != "resistance" => Ok(()),
        _ => {
            refuse!("no cast has all those effects"; "choose two of damage, duration and range, or resistance alone")
        }
    }
}

/// In a fight, there is no time for some magic, and by the book a defined spell must be prepared.
fn check_timing(draft: &mut Draft<'_>, casting: &Casting<'_>, caster: &Figure) -> Result<()> {
    let (cast, title) = (casting.cast, casting.title());
    if cast.stored || casting.kind == "talent" {
        return Ok(());
    }
    require_upright(draft, caster)?;
    if casting.spell.is_none() || !draft.state.is_fighting(caster.id) || draft.state.is_from_notes()
    {
        return Ok(());
    }
    let is_ready = caster.marker_text(PREPARED).is_some_and(|own| names::same(own, &cast.spell));
    let refusal = if casting.kind == "ritual" || casting.says("slow", "yes") {
        Error::new(format!("{title} takes too long to cast in a fight")).hint("cast it afterwards")
    } else if super::by_the_book(&draft.state) && !is_ready && !casting.says("quick", "yes") {
        let prepare = Fix::new("prepare it", "prepare").arg("name", &caster.name);
        Error::new(format!("{} has not prepared {title}", caster.name))
            .fix(prepare.arg("spell", &cast.spell))
    } else {
        return Ok(());
    };
    turns::require_able(draft, caster)?;
    draft.overridable(refusal.of_kind(ErrorKind::WrongTime))
}

/// An invested item takes a whole pulse, so it cannot follow another action in the same one.
fn require_whole_pulse(draft: &mut Draft<'_>, user: &Figure) -> Result<()> {
    let state = &draft.state;
    if turns::kept(state, user.id) == 0 || turns::has_acted(state, user.id) || state.is_from_notes()
    {
        return Ok(());
    }
    let refusal = format!(
        "an invested item takes a whole pulse, and {} has used part of this one",
        user.name
    );
    draft.overridable(Error::new(refusal).of_kind(ErrorKind::WrongTime).fix(pulse::pass(user)))
}

pub fn cast(draft: &mut Draft<'_>, cast: &Cast) -> Result<()> {
    let id = cast.name;
    let casting = Casting::new(draft, cast)?;
    if let Some(damage) = casting.damage.as_ref().filter(|_| casting.spell.is_none()) {
        notation::parse(damage)?;
    } else if let Some(damage) = &cast.damage {
        formula::read(damage, true, crate::limits::NUMBER)?;
    }
    check_targets(draft, &casting)?;
    check_timing(draft, &casting, &*draft.figure(id)?)?;
    let targets = if casting.damage.is_some() { &cast.targets[..] } else { &[] };
    let whole_pulse = cast.stored && cast.chance.is_some() && super::has_effects(draft);
    if whole_pulse {
        require_whole_pulse(draft, &*draft.figure(id)?)?;
    }
    let turn = Turn { targets, ft: casting.ft, rolls: true, whole_pulse, ..Turn::default() };
    let caster = pulse::take_turn(draft, id, &turn)?;
    healing::tire(draft, id, casting.ft)?;
    let Some(power) = roll(draft, &caster, &casting)? else { return Ok(()) };
    let mut struck = unresisting(draft, &caster, &casting, times(cast, power, "resistance") == 3)?;
    deal_damage(draft, &caster, &casting, &struck, times(cast, power, "damage"))?;
    let is_on_the_caster = casting.spell.is_none() || casting.damage.is_none();
    struck.extend((cast.targets.is_empty() && is_on_the_caster).then_some(id));
    let duration_times = times(cast, power, "duration");
    let Some(spell) = &casting.spell else {
        let Some(pulses @ 1..) = casting.pulses else { return Ok(()) };
        let begin = |target| lasting::begin(draft, target, &cast.spell, pulses * duration_times);
        return struck.into_iter().try_for_each(begin);
    };
    if let Some(heals) = spell.formula("heals").filter(|_| !struck.is_empty()) {
        let amount = formula::amount(draft, &caster, &heals, casting.rank, "healing")?;
        struck
            .iter()
            .try_for_each(|&target| healing::cure(draft, target, amount.clone(), spell.title()))?;
    }
    let struck = struck.into_iter().map(|id| draft.figure(id)).collect::<Result<Vec<_>>>()?;
    casting.give_effect(draft, &caster, &struck, duration_times)
}

fn deal_damage(
    draft: &mut Draft<'_>,
    caster: &Figure,
    casting: &Casting<'_>,
    struck: &[FigureId],
    times: i64,
) -> Result<()> {
    let harmed = if casting.says("resisted", "half") { &casting.cast.targets } else { struck };
    let Some(damage) = casting.damage.as_ref().filter(|_| !harmed.is_empty()) else {
        return Ok(());
    };
    let damage = match casting.spell {
        Some(_) => formula::amount(draft, caster, damage, casting.rank, "damage")?,
        None => {
            let mut draw = |want: DiceNeeded<'_>| draft.roll(caster, want);
            let total = roller::roll(&notation::parse(damage)?, "damage", &mut draw)?;
            Sum::of("damage", &total.working, total.value)
        }
    };
    let more = (times - 1) * damage.total;
    let damage =
        damage.plus(if times == 3 { "tripled" } else { "doubled" }, more).at_least("minimum", 0);
    for target in harmed {
        let most = if struck.contains(target) { damage.total } else { damage.total / 2 };
        let damage = damage.clone().at_most("half resisted", most);
        wounds::strike(
            draft,
            *target,
            Hit { past_armour: true, stuns: false, ..Hit::new(damage) },
        )?;
    }
    Ok(())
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
fn roll(draft: &mut Draft<'_>, caster: &Figure, casting: &Casting<'_>) -> Result<Option<i64>> {
    let cast = casting.cast;
    let deed = if cast.stored { "trigger" } else { "cast" };
    let mut outcome = Resolved::new(caster.id, deed).with(casting.title());
    if !cast.targets.is_empty() {
        let name = |&target| draft.figure(target).map(|figure| figure.name.clone());
        let names = cast.targets.iter().map(name).collect::<Result<Vec<_>>>()?;
        outcome.remarks.push(format!("at {}", text::and_list(names)).into());
    }
    outcome.remarks.extend(cast.rank.map(|rank| format!("rank {rank}").into()));
    let Some(working) = casting.chance(draft, caster)? else {
        draft.emit(outcome);
        return Ok(Some(1));
    };
    let (chance, nearest) = (working.total, draft.option("rounding") == "nearest");
    let only_works_or_fails = !super::is_corrected(draft) || casting.kind == "talent";
    let margin = if cast.long { 40 } else { 30 };
    let quality = |roll| quality::quality(roll, 0, chance, nearest);
    let power = |roll: u32| match quality::standard(roll, chance, false) {
        _ if only_works_or_fails => quality(roll).min(1),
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
    outcome.remarks.extend(cast.effect.iter().filter_map(|effect| {
        match times(cast, power(face), effect) {
            1 => None,
            _ if effect == "resistance" => Some("20 off resistance".into()),
            times => {
                Some(format!("{effect} {}", if times == 3 { "tripled" } else { "doubled" }).into())
            }
        }
    }));
    draft.emit(outcome.giving(&result, vec![working.rolled(face)]));
    if power(face) > 1 && cast.effect.is_empty() {
        let unused = format!(
            "The {result} has changed nothing, as the cast did not say what it goes to. The GM can amend that, and the dice stay."
        );
        draft.notices.push(Notice::from(unused).concerning(caster.id));
    }
    if power(face) < 0 && super::by_the_book(&draft.state) {
        let roll = draft.graded(caster, DiceNeeded::new(1, 100, "backfire"), &|_| Some(0))?;
        let result = format!("{roll} on the backfire table");
        draft.emit(Resolved::new(caster.id, "backfire").giving(&result, Vec::new()));
    }
    Ok(Some(power(face)).filter(|power| *power > 0))
}

/// The sheet's `resistance`, or else WP, with 20 more for a sentient who is no mage.
/// Effects on resistance itself are left to the caller.
pub fn own_resistance(figure: &Figure) -> Sum {
    if let Some(resistance) = figure.number("resistance") {
        return Sum::of("resistance", "resistance", resistance).effects(figure, "wp", 1);
    }
    let mage = figure.text("mage").map_or(!known_spells(figure).is_empty(), |is| is == "yes");
    let bonus = if mage || figure.text("sentient") == Some("no") { 0 } else { 20 };
    super::terms::of("resistance", "WP", figure, |stat| stat("wp")).plus("no mage", bonus)
}

fn unresisting(
    draft: &mut Draft<'_>,
    caster: &Figure,
    casting: &Casting<'_>,
    is_lowered: bool,
) -> Result<Vec<FigureId>> {
    let Some(resist) = &casting.resist else { return Ok(casting.cast.targets.clone()) };
    let mut struck = Vec::new();
    for &id in &casting.cast.targets {
        let target = draft.figure(id)?;
        if casting.may_be_willing && casting.damage.is_none() && target.foe == caster.foe {
            struck.push(id);
            continue;
        }
        let given = resist.number().map(|chance| Sum::of("resistance", "resistance", chance));
        let chance = given.unwrap_or_else(|| own_resistance(&target));
        let chance = draft.affect(chance, &target, "resistance")?;
        let chance = chance.plus("triple effect", if is_lowered { -20 } else { 0 });
        let (want, outcome) = (DiceNeeded::new(1, 100, "resistance"), Resolved::new(id, "resist"));
        if !chances::roll_under(draft, &target, want, chance, outcome, 99)? {
            struck.push(id);
        }
    }
    Ok(struck)
}
