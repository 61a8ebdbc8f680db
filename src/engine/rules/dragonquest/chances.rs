//! The chances that are rolled against: to strike, to defend, and a characteristic's check.

use super::blows::Blow;
use super::data::{self, SHIELDS};
use super::sheet::{self, label};
use crate::engine::dice::DiceNeeded;
use crate::engine::event::{Resolved, Sum};
use crate::engine::rules::{Draft, options};
use crate::engine::state::{Figure, State};
use crate::error::Result;

fn when(holds: bool, value: i64) -> i64 {
    if holds { value } else { 0 }
}

pub fn is_standard(state: &State) -> bool {
    options::value(state, "combat") == "standard"
}

fn is_helpless(figure: &Figure) -> bool {
    figure.is("stunned") || figure.is("unconscious")
}

pub fn strike_chance(
    draft: &Draft<'_>,
    attacker: &Figure,
    target: &Figure,
    blow: &Blow<'_>,
) -> Sum {
    let (weapon, attack) = (&blow.weapon, blow.attack);
    let base = match weapon.base {
        Some(base) => Sum::of("strike chance", &label(&weapon.name), base),
        None => Sum::of("strike chance", "2 x AG", 2 * attacker.stat("ag"))
            .plus("PS over 15", (attacker.stat("ps") - 15).max(0)),
    };
    let rank = sheet::rank(attacker, "weapon", &weapon.name);
    let melee = !(blow.missile && super::is_corrected(draft));
    let (helpless, prone, rear) = if melee { (15, 20, 30) } else { (10, -10, 20) };
    let least_md = weapon.least.1.filter(|_| super::by_the_book(&draft.state));
    let clumsy = least_md.map_or(0, |least| (least - attacker.stat("md")).max(0));
    base.plus("MD", rank.map_or(0, |_| attacker.stat("md")))
        .plus("rank", 4 * rank.unwrap_or(0))
        .plus("bonus", attacker.stat("strike-bonus"))
        .plus("too little MD", -5 * clumsy)
        .plus("aim", when(blow.aiming, 20))
        .plus(blow.penalty.0, blow.penalty.1)
        .plus("flank", when(attack.flank, 10))
        .plus("rear", when(attack.rear, rear))
        .plus(
            if target.is("stunned") { "target stunned" } else { "target unconscious" },
            when(is_helpless(target), helpless),
        )
        .plus("target prone", when(target.is("prone"), prone))
        .plus("target exhausted", when(melee && target.now("ft") <= 0, 10))
        .plus("exhausted", when(melee && attacker.now("ft") <= 0, -10))
        .plus("modifier", attack.modifier)
}

pub fn defence(draft: &Draft<'_>, target: &Figure, missile: bool, modifier: i32) -> Result<Sum> {
    let state = &draft.state;
    if is_helpless(target) {
        return Ok(
            Sum::of("defence", "magic", target.stat("magic-defence")).plus("modifier", modifier)
        );
    }
    let (standard, held) = (is_standard(state), sheet::in_hand(state, target)?);
    let shield = target.ranks("shield").next().filter(|_| !held.is_two_handed()).map_or(
        0,
        |(name, rank)| {
            let best = sheet::best_shield_rank(state, name);
            let bump = i64::from(options::value(state, "shield-bump") == "on");
            match (standard, data::look_up(&SHIELDS, name)) {
                _ if name == "main-gauche" && missile && super::is_corrected(draft) => 0,
                (true, _) if name == "main-gauche" => rank.min(best) * 2,
                (true, value) => (rank + 1) * value,
                (false, value) => (5 + (rank + bump).min(best)) * value,
            }
        },
    );
    let stances = standard || options::value(state, "evade-bonus") == "standard";
    let evading =
        if missile { 20 } else { 10 + 4 * sheet::rank(target, "weapon", &held.name).unwrap_or(0) };
    Ok(Sum::of("defence", "AG", target.stat("ag"))
        .plus("PC", when(!standard, target.stat("pc")))
        .plus("magic", target.stat("magic-defence"))
        .plus("shield", shield)
        .plus("evading", when(stances && target.is("evading"), evading))
        .plus("withdrawing", when(stances && target.is("withdrawing"), 20))
        .plus("modifier", modifier))
}

/// Rolls d100 under a chance, and tells it as `outcome`. A 100 fails, unless the chance is uncapped.
pub fn roll_under(
    draft: &mut Draft<'_>,
    figure: &Figure,
    want: DiceNeeded<'_>,
    chance: Sum,
    outcome: Resolved,
    highest: u32,
) -> Result<bool> {
    let passes = |roll: u32| roll <= highest && i64::from(roll) <= chance.total;
    let roll = draft.graded(figure, want, &|roll| Some(passes(roll).into()))?;
    let passed = passes(roll);
    draft.emit(
        outcome.giving(if passed { "success" } else { "failure" }, vec![chance.rolled(roll)]),
    );
    Ok(passed)
}

/// A check of `difficulty` times a figure, such as 3 x WP.
pub fn check(
    draft: &mut Draft<'_>,
    figure: &Figure,
    outcome: Resolved,
    purpose: &str,
    difficulty: i64,
    (name, value): (&str, i64),
) -> Result<bool> {
    let term = format!("{difficulty} x {name}");
    if difficulty <= 0 {
        draft.emit(
            outcome.giving("failure", vec![Sum::of("chance", &term, 0).reading("so no roll")]),
        );
        return Ok(false);
    }
    let chance = Sum::of("chance", &term, difficulty.saturating_mul(value))
        .at_most("cap", 70 + value + difficulty);
    roll_under(draft, figure, DiceNeeded::new(1, 100, purpose), chance, outcome, 99)
}

pub fn stun_recovery(
    draft: &mut Draft<'_>,
    figure: &Figure,
    deed: &'static str,
    aside: bool,
) -> Result<bool> {
    let chance = Sum::of("chance", "2 x WP", 2 * figure.stat("wp")).plus("FT", figure.now("ft"));
    let purpose = if aside { "free stun recovery" } else { "stun recovery" };
    roll_under(
        draft,
        figure,
        DiceNeeded { aside, ..DiceNeeded::new(1, 100, purpose) },
        chance,
        Resolved::new(figure.id, deed),
        100,
    )
}
