//! The blows that one attack is made of, and what each weapon adds to its damage.

use super::data::Class;
use super::moves::Attack;
use super::sheet::{self, label};
use super::weapons::{self, Hands, Reach, UNARMED, Weapon};
use crate::engine::event::{FigureId, Sum};
use crate::engine::rules::Draft;
use crate::engine::state::Figure;
use crate::error::{Result, refuse};
use crate::text::words::quoted;

const RANK_TO_SWEEP: i64 = 4;

#[derive(Clone)]
pub struct Blow<'a> {
    pub attack: &'a Attack,
    pub weapon: Weapon,
    pub target: FigureId,
    /// Shot or thrown.
    pub missile: bool,
    pub aiming: bool,
    /// For striking more than once, as a term of the strike chance.
    pub penalty: (&'static str, i64),
}

/// In the order that they are rolled. There is always one.
pub fn plan<'a>(
    draft: &mut Draft<'_>,
    attacker: &Figure,
    attack: &'a Attack,
) -> Result<Vec<Blow<'a>>> {
    let weapon =
        Weapon { gripped: false, ..choose_weapon(draft, attacker, attack.with.as_deref())? };
    let name = label(&weapon.name);
    if attack.both_hands && weapon.hands != Hands::Either {
        refuse!("the {name} has only one grip"; "leave out --both-hands, which is for a weapon such as the spear");
    } else if attack.throw && (weapon.reach == Reach::Melee || attack.both_hands) {
        refuse!("the {name} cannot be thrown like that"; "throw one such as a dagger or a spear, from one hand");
    }
    let missile = weapon.is_ranged() || attack.throw;
    let first = Blow {
        attack,
        weapon: Weapon { gripped: attack.both_hands, ..weapon },
        target: attack.target,
        missile,
        aiming: missile && attacker.is("aiming"),
        penalty: ("", 0),
    };
    if attack.second.is_none() && attack.also.is_empty() {
        return Ok(vec![first]);
    } else if missile || attack.aimed.is_some() || attack.noted.is_given() {
        refuse!("only a plain melee attack, with its dice, can strike more than once"; "leave out --second and --also");
    }
    for (index, &other) in attack.also.iter().enumerate() {
        if other == attack.target || attack.also[..index].contains(&other) {
            refuse!("{} is a target twice", draft.figure(other)?.name; "name each target once");
        }
    }
    match &attack.second {
        Some(second) => two_weapons(attacker, first, weapons::weapon(&draft.state, second)?),
        None => sweep(attacker, first),
    }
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
    weapons::weapon(&draft.state, name)
}

fn two_weapons<'a>(attacker: &Figure, first: Blow<'a>, weapon: Weapon) -> Result<Vec<Blow<'a>>> {
    let unfit = |weapon: &&Weapon| weapon.is_two_handed() || weapon.is_ranged();
    if let Some(unfit) = [&first.weapon, &weapon].into_iter().find(unfit) {
        refuse!("the {} cannot be one of two weapons", label(&unfit.name); "use two melee weapons, one in each hand");
    } else if first.attack.also.len() > 1 {
        refuse!("two weapons reach at most two targets"; "give --also once, for the second weapon");
    }
    let off_hand = if attacker.text("ambidextrous") == Some("yes") { -10 } else { -30 };
    let target = first.attack.also.first().copied().unwrap_or(first.target);
    let second = Blow { weapon, target, penalty: ("second weapon", off_hand), ..first };
    Ok(vec![Blow { penalty: ("two weapons", -10), ..first }, second])
}

fn sweep<'a>(attacker: &Figure, first: Blow<'a>) -> Result<Vec<Blow<'a>>> {
    let (weapon, attack) = (&first.weapon, first.attack);
    let rank = sheet::rank(attacker, "weapon", &weapon.name).unwrap_or(0);
    if !weapon.is_two_handed() || weapon.class != Some(Class::B) || rank < RANK_TO_SWEEP {
        refuse!(
            "several targets need a class B weapon in two hands, at rank {RANK_TO_SWEEP}";
            "leave out --also, or add --both-hands or --second WEAPON"
        );
    } else if attack.also.len() > 2 {
        refuse!("one sweep reaches at most three targets"; "give --also at most twice");
    }
    let blow = |&target| Blow { target, penalty: ("several targets", -20), ..first.clone() };
    Ok([attack.target].iter().chain(&attack.also).map(blow).collect())
}

/// Adds to the damage die all that comes from the weapon and whoever wields it.
pub fn damage(
    draft: &Draft<'_>,
    die: Sum,
    striker: &Figure,
    weapon: &Weapon,
    missile: bool,
) -> Sum {
    let (ps, bare) = (striker.stat("ps"), weapon.base.is_none() && super::is_corrected(draft));
    let mut damage = die
        .plus(&label(&weapon.name), weapon.damage)
        .plus("PS over 15", if bare { (ps - 15).max(0) / 3 } else { 0 })
        .plus("both hands", i64::from(weapon.gripped));
    if super::by_the_book(&draft.state) {
        let spare = weapon.least.0.map_or(0, |least| ps - least);
        let by_rank = sheet::rank(striker, "weapon", &weapon.name).unwrap_or(0) / 4;
        damage = match if missile { 0 } else { spare / 5 } {
            by_strength if by_strength > by_rank => damage.plus("strength", by_strength),
            _ => damage.plus("rank", by_rank),
        }
        .plus("too little PS", spare.min(0));
    }
    damage.plus("bonus", striker.stat("damage-bonus")).at_least("minimum", 1)
}
