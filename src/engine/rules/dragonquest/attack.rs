//! An attack: the two rolls, their nett, and what comes of it.

use super::data::{self, UNARMED, Weapon};
use super::moves::Attack;
use super::pulse::{self, Turn};
use super::quality::{self, Outcome};
use super::wounds::{self, Hit};
use super::{aimed, chances, sheet};
use crate::engine::dice::DiceNeeded;
use crate::engine::event::{FigureId, Resolved, Sum};
use crate::engine::rules::Draft;
use crate::engine::rules::turns::{self, Noted};
use crate::engine::state::Figure;
use crate::error::{Result, refuse};
use crate::text::words::quoted;

/// How the dice fell.
struct Rolls {
    nett: i64,
    fumbled: bool,
    working: Vec<Sum>,
}

pub fn attack(draft: &mut Draft<'_>, attack: &Attack) -> Result<()> {
    let before = draft.figure(attack.name)?;
    turns::require_able(draft, &before)?;
    let weapon = choose_weapon(draft, &before, attack.with.as_deref())?;
    attack.noted.check(&draft.state)?;
    aimed::check_pull(attack, &before)?;
    turns::engage(draft, attack.name, attack.target)?;
    let aiming = before.is("aiming") && weapon.ranged;
    let attacker = pulse::take_turn(
        draft,
        attack.name,
        &Turn { targets: &[attack.target], rolls: true, ..Turn::default() },
    )?;
    sheet::take_in_hand(draft, attack.name, &weapon.name)?;
    let mut outcome = Resolved::new(attack.name, "attack").on(attack.target).with(&weapon.name);
    outcome.remarks.extend(attack.aimed.as_ref().map(|intent| format!("aimed: {intent}").into()));
    if attack.noted.is_given() {
        return record(draft, attack, outcome);
    }
    let target = draft.figure(attack.target)?;
    let Rolls { nett, fumbled, working } =
        roll(draft, attack, &attacker, &weapon, &target, aiming)?;
    let riposte = sheet::in_hand(&draft.state, &target)?;
    let ripostes = target.is("evading") && !weapon.ranged && !riposte.ranged;
    let landed = Outcome::of_nett(nett).filter(|_| nett >= aimed::least_nett(attack, &weapon));
    let reversed = Outcome::of_nett(-nett).filter(|_| ripostes);
    let result = match (landed, reversed) {
        (Some(landed), _) => aimed::result_name(attack, landed),
        (_, Some(_)) => "riposte",
        _ if nett > 0 => "no effect",
        _ => "miss",
    };
    outcome.remarks.extend(fumbled.then(|| "a fumble".into()));
    draft.emit(outcome.giving(result, working));
    if fumbled {
        pulse::fumble(draft, attack.name)?;
    }
    if let Some(landed) = landed {
        let hit = Hit {
            cap: attack.pull.then_some(1),
            ..hit(draft, &attacker, &weapon, landed, "damage")?
        };
        let effective = wounds::strike(
            draft,
            attack.target,
            Hit { injures: hit.injures.filter(|_| attack.aimed.is_none()), ..hit },
        )?;
        aimed::follow_through(draft, attack, nett, effective)?;
    } else if let Some(reversed) = reversed {
        strike_back(draft, &target, &riposte, attack.name, reversed)?;
    }
    Ok(())
}

fn choose_weapon(draft: &mut Draft<'_>, attacker: &Figure, named: Option<&str>) -> Result<Weapon> {
    let Some(name) = named else { return sheet::in_hand(&draft.state, attacker) };
    if attacker.is("disarmed") && name != UNARMED {
        let ready = format!(
            "attack unarmed, spend a turn on `rollbook ready {} {name}`",
            quoted(&attacker.name)
        );
        draft.unless_anyway(format!("{} is disarmed", attacker.name), ready)?;
        draft.set_condition(attacker.id, "disarmed", false)?;
    }
    data::weapon(&draft.state, name)
}

fn roll(
    draft: &mut Draft<'_>,
    attack: &Attack,
    attacker: &Figure,
    weapon: &Weapon,
    target: &Figure,
    aiming: bool,
) -> Result<Rolls> {
    let chance = chances::strike_chance(attacker, weapon, target, aiming, attack.modifier);
    let defence = chances::defence(&draft.state, target, weapon.ranged, attack.defence_mod)?;
    if chances::is_standard(&draft.state) {
        let to_hit =
            Sum::of("to hit", "strike chance", chance.total).plus("defence", -defence.total);
        let nett = |roll| quality::standard(roll, to_hit.total, aiming);
        let roll = draft
            .graded(attacker, DiceNeeded::new(1, 100, "attack"), &|roll| Some(nett(roll) as u32))?;
        return Ok(Rolls {
            nett: nett(roll),
            fumbled: roll == 100,
            working: vec![chance, defence, to_hit.rolled(roll)],
        });
    }
    let (nearest, less) = (draft.option("rounding") == "nearest", if aiming { 5 } else { 0 });
    let (of_attack, of_defence) = (
        |roll| quality::quality(roll, less, chance.total, nearest),
        |roll| quality::quality(roll, 0, defence.total, nearest),
    );
    let struck = draft.graded(attacker, DiceNeeded::new(1, 100, "attack"), &|roll| {
        Some(of_attack(roll) as u32)
    })?;
    let parried = draft.graded(target, DiceNeeded::new(1, 100, "defence"), &|roll| {
        Some(of_defence(roll) as u32)
    })?;
    let (high, low) = (of_attack(struck), of_defence(parried));
    let rank = sheet::rank(attacker, "weapon", &weapon.name).unwrap_or(0);
    let read_as = if aiming {
        format!("read as {}, ", (i64::from(struck) - less).max(1))
    } else {
        String::new()
    };
    let working = vec![
        chance.rolled(struck).reading(format!("{read_as}quality {high}")),
        defence.rolled(parried).reading(format!("quality {low}")),
        Sum::of("nett", "attack", high).plus("defence", -low),
    ];
    Ok(Rolls {
        nett: high - low,
        fumbled: quality::is_fumble(struck, rank, draft.option("fumble") == "at"),
        working,
    })
}

fn hit(
    draft: &mut Draft<'_>,
    striker: &Figure,
    weapon: &Weapon,
    outcome: Outcome,
    purpose: &str,
) -> Result<Hit> {
    let die = match outcome.is_max() {
        true => Sum::of("damage", "maximum", 10),
        false => Sum::of("damage", "d10", draft.die(striker, 10, purpose)?),
    };
    let damage = die
        .plus(&sheet::label(&weapon.name), weapon.damage)
        .plus("bonus", striker.stat("damage-bonus"));
    let injures = weapon.class.filter(|_| outcome >= Outcome::Grievous);
    Ok(Hit {
        to_en: outcome >= Outcome::Endurance,
        injures: injures.map(|class| wounds::Injuring {
            by: striker.id,
            class,
            surely: outcome == Outcome::SureGrievous,
        }),
        ..Hit::new(damage.at_least("minimum", 1))
    })
}

fn strike_back(
    draft: &mut Draft<'_>,
    evader: &Figure,
    weapon: &Weapon,
    attacker: FigureId,
    outcome: Outcome,
) -> Result<()> {
    draft.emit(
        Resolved::new(evader.id, "riposte")
            .on(attacker)
            .with(&weapon.name)
            .giving(outcome.name(), Vec::new()),
    );
    let hit = hit(draft, evader, weapon, outcome, "riposte")?;
    wounds::strike(draft, attacker, hit).map(drop)
}

/// A blow from notes: the damage is what got through the armour.
fn record(draft: &mut Draft<'_>, attack: &Attack, mut outcome: Resolved) -> Result<()> {
    outcome.remarks.push(Noted::REMARK.into());
    let result = if attack.en { Outcome::Endurance } else { Outcome::Fatigue };
    draft
        .emit(outcome.giving(if attack.noted.missed { "miss" } else { result.name() }, Vec::new()));
    match attack.noted.dealt {
        Some(..0) => refuse!("damage cannot be negative"; "give 0 or more"),
        Some(dealt) => {
            let hit = Hit {
                to_en: attack.en,
                past_armour: true,
                from_notes: true,
                ..Hit::new(Sum::of("damage", "as noted", dealt.into()))
            };
            wounds::strike(draft, attack.target, hit).map(drop)
        }
        None => Ok(()),
    }
}
