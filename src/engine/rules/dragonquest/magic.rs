//! Casting. There are no spell tables: the GM gives a spell's figures once, and they are remembered.

use super::moves::Cast;
use super::pulse::{self, Turn};
use super::wounds::{self, Hit};
use super::{actions, chances, sheet};
use crate::engine::dice::{DiceNeeded, notation, roller};
use crate::engine::event::{FigureId, Resolved, Sum, Value};
use crate::engine::rules::{Draft, turns};
use crate::engine::state::Figure;
use crate::error::{Result, refuse};
use crate::text::{Word, names};

/// The marker for one of a spell's figures.
fn marker(figure: &str, spell: &str) -> String {
    format!("cast-{figure}:{spell}")
}

pub fn known_spells(caster: &Figure) -> Vec<&str> {
    let remembered =
        caster.markers.iter().filter_map(|marker| marker.key.strip_prefix("cast-chance:"));
    caster.ranks("spell").map(|(name, _)| name).chain(remembered).collect()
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

pub fn cast(draft: &mut Draft<'_>, cast: &Cast) -> Result<()> {
    let (id, spell) = (cast.name, cast.spell.as_str());
    let given = [("chance", cast.chance), ("ft", cast.ft), ("resist", cast.resist)]
        .map(|(name, n)| (name, n.map(Value::Number)));
    for (name, value) in
        given.into_iter().chain([("damage", cast.damage.as_deref().map(Value::from))])
    {
        value
            .into_iter()
            .try_for_each(|value| draft.set_marker(id, &marker(name, spell), Some(value)))?;
    }
    let known = draft.figure(id)?;
    let figure = |name| known.marker_number(&marker(name, spell));
    let Some(chance) = figure("chance") else {
        refuse!("{} has not cast {} before, so its chance is not known", known.name, sheet::label(spell); "add --chance N");
    };
    let damage = known.marker_text(&marker("damage", spell)).map(notation::parse).transpose()?;
    for (index, &target) in cast.targets.iter().enumerate() {
        if cast.targets[..index].contains(&target) {
            refuse!("{} is a target twice", draft.figure(target)?.name; "name each target once");
        } else if target != id && damage.is_some() {
            turns::engage(draft, id, target)?;
        }
    }
    let ft = figure("ft").unwrap_or(0);
    let caster = pulse::take_turn(
        draft,
        id,
        &Turn {
            targets: if damage.is_some() { &cast.targets } else { &[] },
            ft,
            rolls: true,
            ..Turn::default()
        },
    )?;
    draft.spend(id, "ft", ft, None)?;
    let mut outcome = Resolved::new(id, "cast").with(spell);
    let aimed_at = cast
        .targets
        .iter()
        .map(|&target| draft.figure(target).map(|figure| figure.name.clone()))
        .collect::<Result<Vec<_>>>()?;
    outcome.remarks.extend(
        (!aimed_at.is_empty()).then(|| format!("at {}", crate::text::and_list(aimed_at)).into()),
    );
    if actions::percentile(draft, &caster, outcome, chance)? == 0 {
        return Ok(());
    }
    let struck = unresisting(draft, &cast.targets, figure("resist"))?;
    if let Some(expr) = damage.filter(|_| !struck.is_empty()) {
        let total = roller::roll(&expr, "damage", &mut |want| draft.roll(&caster, want))?;
        let damage = Sum::of("damage", &total.working, total.value).at_least("minimum", 0);
        for target in struck {
            wounds::strike(
                draft,
                target,
                Hit { past_armour: true, stuns: false, ..Hit::new(damage.clone()) },
            )?;
        }
    }
    Ok(())
}

fn unresisting(
    draft: &mut Draft<'_>,
    targets: &[FigureId],
    resist: Option<i64>,
) -> Result<Vec<FigureId>> {
    let Some(resist) = resist else { return Ok(targets.to_vec()) };
    let mut struck = Vec::new();
    for &id in targets {
        let chance = Sum::of("resistance", "resistance", resist);
        if !chances::roll_under(
            draft,
            &*draft.figure(id)?,
            DiceNeeded::new(1, 100, "resistance"),
            chance,
            Resolved::new(id, "resist"),
            99,
        )? {
            struck.push(id);
        }
    }
    Ok(struck)
}
