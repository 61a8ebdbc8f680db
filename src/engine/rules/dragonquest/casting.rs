//! What one cast is made of: each figure as given now, or on the sheet, or as the table defined it.

use super::moves::Cast;
use super::spells::{self, Spell};
use super::{formula, magic, sheet, terms};
use crate::engine::event::{Effect, Sum, Value};
use crate::engine::rules::{Draft, effects};
use crate::engine::state::{Figure, State};
use crate::error::{Error, ErrorKind, Fix, Notice, Result, refuse};
use crate::text::{Word, capitalised, names};

/// The lists of a sheet that hold magic.
pub const KINDS: [&str; 3] = ["spell", "ritual", "talent"];
pub const CAST_BONUS: &str = "cast-bonus";

pub struct Casting<'a> {
    pub cast: &'a Cast,
    pub spell: Option<Spell>,
    /// One of `KINDS`.
    pub kind: &'static str,
    /// The caster's own rank, which gives the chance.
    own_rank: i64,
    /// The rank that gives all else.
    pub rank: i64,
    chance: Option<i64>,
    pub ft: i64,
    pub resist: Option<Value>,
    /// Whether `resist` is the definition's, which a willing target waives.
    pub may_be_willing: bool,
    pub damage: Option<String>,
    pub pulses: Option<i64>,
}

/// The list of the sheet that has this magic, and its rank there.
pub fn rank_in(figure: &Figure, name: &str) -> Option<(&'static str, i64)> {
    KINDS.into_iter().find_map(|kind| {
        let own = figure.ranks(kind).find(|(own, _)| names::same(own, name));
        own.map(|(_, rank)| (kind, rank))
    })
}

/// Each of `magic::FIGURES`: as given now, or else from the sheet. A spell with no definition
/// falls back on what was last given.
fn given(draft: &mut Draft<'_>, cast: &Cast, remembers: bool) -> Result<[Option<Value>; 5]> {
    let caster = draft.figure(cast.name)?;
    let number = |n: Option<i32>| n.map(Value::Number);
    let damage = cast.damage.as_deref().map(Value::from);
    let mut all =
        [number(cast.chance), number(cast.ft), cast.resist.clone(), damage, number(cast.lasts)];
    for (name, value) in magic::FIGURES.iter().zip(&mut all) {
        let marker = format!("cast-{name}:{}", cast.spell);
        let listed = caster.entry(&format!("{name}:{}", cast.spell));
        match (&value, listed) {
            (None, _) => *value = listed.or(caster.marker(&marker).filter(|_| remembers)).cloned(),
            (Some(_), None) if remembers => draft.set_marker(caster.id, &marker, value.clone())?,
            (Some(_), _) => {}
        }
    }
    Ok(all)
}

fn define_it(name: &str) -> Fix {
    let define = Fix::new("define the spell", "spell define").arg("name", sheet::label(name));
    define.blank("figures", "base=N ft=N")
}

impl<'a> Casting<'a> {
    pub fn new(draft: &mut Draft<'_>, cast: &'a Cast) -> Result<Self> {
        let caster = draft.figure(cast.name)?;
        let spell = Spell::find(&draft.state, &cast.spell);
        let [chance, ft, resist, damage, pulses] =
            given(draft, cast, spell.is_none() && !cast.stored)?;
        let [chance, ft, pulses] = [chance, ft, pulses].map(|value| value?.number());
        let known = rank_in(&caster, &cast.spell).filter(|_| spell.is_some());
        let (kind, own_rank) = known.unwrap_or(("spell", 0));
        let rank = cast.rank.map_or(own_rank, i64::from);
        let (name, label) = (&caster.name, sheet::label(&cast.spell));
        match &spell {
            None if cast.rank.is_some() => {
                refuse!(NotFound, "{label} is not defined, so its rank changes nothing"; fix(define_it(&cast.spell)))
            }
            None if chance.is_none() && !cast.stored => {
                let give = Fix::again("give its chance").blank("--chance", "N");
                refuse!("{name} has not cast {label} before, so its chance is not known"; fix(give).fix(define_it(&cast.spell)).concerning(caster.id))
            }
            Some(_) if cast.stored && cast.rank.is_none() => {
                refuse!("a stored spell has a rank of its own"; fix(Fix::again("give that rank").blank("--rank", "N")))
            }
            Some(_) if !cast.stored && (known.is_none() || rank > own_rank) => {
                let learn = Fix::new("put it on the sheet", "character set").arg("name", name);
                let at_rank = known.map(|_| format!(" at rank {rank}")).unwrap_or_default();
                draft.overridable(
                    Error::new(format!("{name} does not know {label}{at_rank}"))
                        .of_kind(ErrorKind::Unable)
                        .fix(learn.blank("sheet", &format!("{kind}:{}=RANK", cast.spell)))
                        .concerning(caster.id),
                )?;
            }
            _ => {}
        }
        if spell.is_none() && !cast.stored && ft.is_none() && damage.is_none() && pulses.is_none() {
            let bare = format!(
                "{} is not defined, so its cost and its effect are left to the table.",
                capitalised(&label)
            );
            draft
                .notices
                .push(Notice::from(bare).fix(define_it(&cast.spell)).concerning(caster.id));
        }
        let own = |key| spell.as_ref().and_then(|spell| spell.get(key)).cloned();
        let ft = match (ft, own("ft")) {
            _ if cast.stored => cast.ft.unwrap_or(0).into(),
            (None, Some(cost)) => formula::number(&caster, &cost.to_string(), rank)?.max(0),
            (ft, _) => ft.unwrap_or(0),
        };
        Ok(Self {
            cast,
            kind: if cast.stored { "spell" } else { kind },
            own_rank: if known.is_some() { own_rank } else { rank },
            rank,
            chance: if cast.stored { cast.chance.map(i64::from) } else { chance },
            ft,
            may_be_willing: resist.is_none(),
            resist: resist.or(own("resist").filter(|how| how.text() != Some("none"))),
            damage: damage.or(own("damage")).as_ref().map(Value::to_string),
            pulses,
            spell,
        })
    }

    pub fn title(&self) -> &Word {
        self.spell.as_ref().map_or(&self.cast.spell, Spell::title)
    }

    pub fn says(&self, key: &str, word: &str) -> bool {
        self.spell.as_ref().is_some_and(|spell| spell.says(key, word))
    }

    /// None for a stored spell that cannot fail, such as a potion.
    pub fn chance(&self, draft: &mut Draft<'_>, caster: &Figure) -> Result<Option<Sum>> {
        let chance = match (self.chance, &self.spell) {
            (Some(chance), _) => Sum::of("chance", "chance", chance),
            (None, Some(spell)) if !self.cast.stored => chance_of(caster, spell, self.own_rank)?,
            (None, _) => return Ok(None),
        };
        let chance = match self.cast.stored {
            true => chance,
            false => draft.affect(with_bonus(chance, caster), caster, CAST_BONUS)?,
        };
        Ok(Some(chance.plus("modifier", self.cast.modifier)))
    }

    /// Each line that it changes on this target, and the formula.
    pub fn changes(&self, target: &Figure) -> Result<Vec<(String, String)>> {
        let mut changes = Vec::new();
        let mut is_chosen = self.cast.line.is_none();
        for change in self.spell.iter().flat_map(Spell::changes) {
            let mut lines = change.key.split('/');
            let key = match &self.cast.line {
                Some(line) if change.key.contains('/') => {
                    is_chosen = true;
                    names::choose("line", line, lines)?
                }
                _ => lines.next().unwrap_or_default(),
            };
            let key = match self.says("on", "weapon") && sheet::WEAPON_LINES.contains(&key) {
                true => format!("{key}:{}", sheet::held_name(target)),
                false => key.into(),
            };
            changes.push((key, change.value.to_string()));
        }
        if !is_chosen {
            refuse!("{} has no choice of what it changes", self.title(); "leave that choice out");
        }
        Ok(changes)
    }

    /// The title, and any line that was chosen, so that casts on different lines stack.
    fn effect_name(&self, target: &Figure) -> Result<Word> {
        let defined = self.spell.iter().flat_map(Spell::changes);
        let chosen = defined.zip(self.changes(target)?).find(|(own, _)| own.key.contains('/'));
        Ok(match chosen {
            Some((_, (line, _))) => format!("{} ({})", self.title(), sheet::label(&line)).into(),
            None => self.title().clone(),
        })
    }

    /// Another spell on the target that changes one of the same lines. The two would queue.
    pub fn overlapped<'f>(&self, state: &State, target: &'f Figure) -> Result<Option<&'f Effect>> {
        let is_a_spell = |spell: &Spell| spell.get("base").is_some();
        if !self.spell.as_ref().is_some_and(is_a_spell) {
            return Ok(None);
        }
        let (own, own_name) = (self.changes(target)?, self.effect_name(target)?);
        let spell_of = |name: &str| {
            Spell::find(state, name).or_else(|| Spell::find(state, name.rsplit_once(" (")?.0))
        };
        Ok(target.effects.iter().find(|effect| {
            effect.changes.iter().any(|change| own.iter().any(|(key, _)| change.key == *key))
                && !names::same(&effect.name, &own_name)
                && spell_of(&effect.name).as_ref().is_some_and(is_a_spell)
        }))
    }

    /// Gives the targets what a defined spell leaves on them. One roll of any dice serves them all.
    pub fn give_effect(
        &self,
        draft: &mut Draft<'_>,
        caster: &Figure,
        targets: &[std::sync::Arc<Figure>],
        duration_times: i64,
    ) -> Result<()> {
        let (Some(spell), Some(first)) = (&self.spell, targets.first()) else { return Ok(()) };
        let mut effect = Effect::named(spell.title().clone());
        effect.conditions.extend(spell.formula("condition").map(Word::from));
        effect.lasts = match (self.pulses, spell.duration()) {
            (Some(pulses), _) => Some(spells::lasts("pulses", pulses * duration_times)),
            (None, Some((unit, length))) => {
                let count = formula::roll(draft, caster, &length, self.rank, "duration")?.value;
                Some(spells::lasts(unit, count.saturating_mul(duration_times)))
            }
            (None, None) => None,
        };
        let mut amounts = Vec::new();
        for (_, by) in self.changes(first)? {
            let amount = formula::roll(draft, caster, &by, self.rank, "spell's effect")?.value;
            // The sign tells more actions from a number of them.
            amounts.push(if by.starts_with('+') {
                format!("{amount:+}")
            } else {
                amount.to_string()
            });
        }
        if effect.lasts.is_none() && effect.conditions.is_empty() && amounts.is_empty() {
            return Ok(());
        }
        for target in targets {
            let mut effect = Effect { name: self.effect_name(target)?, ..effect.clone() };
            for ((key, _), amount) in self.changes(target)?.iter().zip(&amounts) {
                if amount.trim_start_matches('+') != "0" {
                    effect.changes.push(effects::read_change(&draft.state, target, key, amount)?);
                }
            }
            if !draft.figure(target.id)?.is("dead") {
                effects::give(draft, target.id, effect)?;
            }
        }
        Ok(())
    }
}

pub fn with_bonus(chance: Sum, caster: &Figure) -> Sum {
    chance.plus("bonus", caster.number(CAST_BONUS).unwrap_or(0))
}

/// A spell has its base, MA and rank. A ritual or a talent has a whole chance of its own.
pub fn chance_of(caster: &Figure, spell: &Spell, rank: i64) -> Result<Sum> {
    let Some(base) = spell.formula("base") else {
        return formula::chance(caster, &spell.formula("chance").unwrap_or_default(), rank);
    };
    let chance = formula::chance(caster, &base, rank)?;
    Ok(terms::plus(chance, "(MA - 15)", caster, |stat| stat("ma") - 15).plus("3 x rank", 3 * rank))
}
