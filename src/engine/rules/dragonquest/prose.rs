//! The rule options, and the rules in words for the Talk page.

use super::{chances, data, sheet};
use crate::engine::rules::options::{RuleOption, Topic};
use crate::engine::state::State;
use crate::text::{capitalised, comma_list};

pub const OPTIONS: &[RuleOption] = &[
    RuleOption {
        name: "combat",
        values: &[
            (
                "opposed",
                "Attacker and defender each roll d100, and the defence's quality comes off the attack's.",
            ),
            ("standard", "The attacker alone rolls d100, against strike chance less defence."),
        ],
    },
    RuleOption {
        name: "rounding",
        values: &[
            ("down", "Fractions of a chance are not rounded up: 10% of 87 takes a roll of 8."),
            (
                "nearest",
                "Fractions of a chance are rounded to the nearest, halves up: 10% of 87 takes a roll of 9.",
            ),
        ],
    },
    RuleOption {
        name: "fumble",
        values: &[
            ("above", "A natural roll above 90 + weapon rank is a fumble."),
            ("at", "A natural roll of 90 + weapon rank or more is a fumble."),
        ],
    },
    RuleOption {
        name: "shield-bump",
        values: &[
            (
                "on",
                "For the trial, shield rank counts as 1 higher than on the sheet, to at most 5.",
            ),
            ("off", "Shield rank is as on the sheet, to at most 5."),
        ],
    },
    RuleOption {
        name: "evade-bonus",
        values: &[
            ("none", "Evading and withdrawing add nothing to defence."),
            (
                "standard",
                "Evading adds 10 + 4 x weapon rank in melee or 20 against missiles, and withdrawing adds 20.",
            ),
        ],
    },
];

const STRIKE_CHANCE: &str = "
    {combat}
    Strike chance is the weapon's base chance + MD + 4 x rank. With no rank, it is the base chance alone.
    - Add 15 against the stunned or unconscious, 20 against the prone, and 10 against a figure with no FT.
    - An attacker with no FT has -10.";

const OPPOSED: &str = "
    A roll has the best quality that it earns:
    - 0: over the chance, or a natural 100
    - 1: up to the chance
    - 2: up to 40% of it
    - 3: up to 20% of it
    - 4: up to 10% of it
    - 5: up to 10% of what the chance has over 100
    - 6: up to 10% of what the chance has over 200
    {rounding}
    {fumble} It can come with a hit, and means -10 IV for this pulse and the next.
    The nett of the two qualities gives the outcome:
    - 0 or less: a miss
    - 1: an FT hit
    - 2: an FT hit, with the damage die taken as 10
    - 3: an EN hit
    - 4: an EN hit, and a roll for a Specific Grievous injury
    - 5: as 4, with the damage die taken as 10
    - 6: as 5, rolling until the injury is one that the weapon can cause";

const STANDARD: &str = "
    A roll within the chance is an FT hit. Within 15% of it is an EN hit, and within 5% also calls for a roll for a Specific Grievous injury.
    - These bands are rounded to the nearest, and count the chance as at most 130.
    A natural 100 misses and is the only fumble. It means -10 IV for this pulse and the next.";

const OPPOSED_DEFENCE: &str = "
    Defence is AG + PC + magic + shield.
    A shield gives (5 + rank) x its value.
    - {shield-bump}
    {evade-bonus}";

const STANDARD_DEFENCE: &str = "
    Defence is AG + magic + shield.
    A shield gives (rank + 1) x its value, and a main gauche rank x 2.
    Evading adds 10 + 4 x weapon rank in melee or 20 against missiles, and withdrawing adds 20.";

const ANY_DEFENCE: &str = "
    Shield values: main gauche and buckler 2, small round 3, large round 4, kite 5, tower 6. A shield is no use beside a two-handed weapon.
    The stunned and the unconscious have their magic alone.";

const INITIATIVE: &str = "
    Everyone acts on one IV, engaged or not: AG + PC + 2 x the side's best Military Scientist + activity.
    - Fighting: weapon rank + Warrior
    - A spell or talent: half its rank, rounded down
    - A skill: its rank
    - Triggering, or anything with no rank: d10
    The highest goes first and the stunned last. Anyone may delay, but has one action a pulse.";

const RIPOSTE: &str = "
    An evader whose quality beats a melee attack's strikes back with the weapon in hand, and goes on evading.
    The difference is the outcome: attack 1 against defence 3 is outcome 2 on the attacker.";

const AIMED_BLOWS: &str = "
    An aimed blow needs a nett of 2: at 1 it does nothing. It deals its usual damage and rolls no injury. If any damage gets through:
    - Knock-out: a check of (3 - nett) x WP to stay conscious, then a stun recovery roll to avoid a stun.
    - A sap can knock out at a nett of 1. An assassin may hold the damage to 1.
    - Disarm: a check of (3 - nett) x (MD + weapon rank) to keep the weapon, one step easier if it is two-handed.
    - Trip: a check of (1 + legs - nett) x AG to stay upright.
    - The GM judges any other aim.
    A check succeeds on at most 70 + the figure + the difficulty, and fails on 100. At difficulty 0 or less it fails unrolled.";

const DAMAGE: &str = "
    Damage is d10 + the weapon's + any bonus, and at least 1.
    Armour reduces an FT hit, which cannot spill past the FT that remains. Someone with none left takes it on EN.
    An EN hit ignores armour. An injury costs more EN, and tears 2 points off the armour.
    More than a third of full EN in one blow stuns. Recovery is d100 up to 2 x WP + FT: free at the end of that pulse, and after that an action.
    Someone struck down to EN 1, 2 or 3 must check EN x WP or pass out. At 0 a figure is unconscious, and below minus half of full EN, dead.
    An FT hit for more than full FT + EN leaves EN at -1, and for more than full FT + 1.5 x EN it kills.
    Bleeding costs 1 a pulse. Spell damage ignores armour and never stuns.";

pub fn topics(state: &State) -> Vec<Topic> {
    let topic =
        |heading, options, parts: &[&str]| Topic::written(heading, options, &parts.concat(), state);
    let standard = chances::is_standard(state);
    let (rolls, defence, aim) = match standard {
        true => (STANDARD, STANDARD_DEFENCE, "widens the EN and injury bands to 20% and 10%"),
        false => (OPPOSED, OPPOSED_DEFENCE, "reads its roll as 5 less"),
    };
    let read_as = if standard {
        "\nAn FT hit, an EN hit and an injury result count as netts of 1, 3 and 4."
    } else {
        ""
    };
    let mut topics = vec![
        topic("Attacking", &["combat", "rounding", "fumble"], &[STRIKE_CHANCE, rolls]),
        topic("Defence", &["shield-bump", "evade-bonus"], &[defence, ANY_DEFENCE]),
        topic("Initiative", &[], &[INITIATIVE]),
    ];
    topics.extend((!standard).then(|| topic("Riposte", &[], &[RIPOSTE])));
    topics.push(topic(
        "Ranged aim",
        &[],
        &["A pulse spent aiming gives the following shot +20, and ", aim, "."],
    ));
    topics.push(topic("Aimed blows", &[], &[AIMED_BLOWS, read_as]));
    topics.push(topic("Damage", &[], &[DAMAGE]));
    let weapon = |own: &crate::engine::event::Defined| {
        let figures =
            comma_list(own.entries.iter().map(|entry| format!("{} {}", entry.key, entry.value)));
        (1, format!("{}: {figures}", capitalised(&sheet::label(&own.name))))
    };
    let rules: Vec<(usize, String)> = data::defined(state).map(weapon).collect();
    topics.extend((!rules.is_empty()).then_some(Topic {
        heading: "Our own weapons",
        rules,
        options: &[],
    }));
    topics
}
