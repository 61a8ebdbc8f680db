//! The rule options, and the rules in words for the Talk page.

use super::{chances, sheet, skills, spells, weapons};
use crate::engine::rules::options::{RuleOption, Topic};
use crate::engine::rules::wording;
use crate::engine::state::State;
use crate::text::capitalised;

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
            ("none", "With opposed rolls, evading and withdrawing add nothing to defence."),
            (
                "standard",
                "Evading adds 10 + 4 x weapon rank in melee or 20 against missiles, and withdrawing adds 20.",
            ),
        ],
    },
    RuleOption {
        name: "book",
        values: &[
            ("off", "Only the core of the book is played. Its further rules are left to the GM."),
            (
                "on",
                "More of the book is played: further rolls for fumbles and backfires, Warriors, preparing spells, and rank, PS and MD with a weapon.",
            ),
        ],
    },
];

const STRIKE_CHANCE: &str = "
    {combat}
    Strike chance is the weapon's base chance + MD + 4 x rank. With no rank, it is the base chance alone.
    - In melee, add 15 against the stunned or unconscious, 20 against the prone, and 10 against a figure with no FT. An attacker with no FT has -10.
    - A shot or throw has +10 against the stunned or unconscious, and -10 against the prone.
    - Add 10 from the flank. From behind, add 30 in melee or 20 with a missile.
    - Two weapons strike at -10 and -30, or at -10 each for the ambidextrous.
    - A class B weapon in two hands, at rank 4, can strike up to three targets at -20 each.";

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
    Shield values: main gauche and buckler 2, small round 3, large round 4, kite 5, tower 6. A shield is no use beside a two-handed weapon, nor a main gauche against missiles.
    The stunned and the unconscious have their magic alone.";

const INITIATIVE: &str = "
    Everyone acts on one IV, engaged or not: AG + PC + 2 x the side's best Military Scientist + activity.
    - Fighting: weapon rank + Warrior
    - A spell or talent: half its rank, rounded down
    - A skill: its rank
    - Triggering, or anything with no rank: d10
    The highest goes first and the stunned last. Anyone may delay, but has one action a pulse unless their sheet or a spell gives more.";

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
    Damage is d10 + the weapon's + any bonus, and at least 1. A weapon of either grip does 1 more in both hands. Unarmed it is -4, with +1 for every 3 full PS over 15.
    Armour reduces an FT hit, which cannot spill past the FT that remains. Someone with none left takes it on EN.
    An EN hit ignores armour. An injury costs more EN, and tears 2 points off the armour. It may take a weapon, a pulse, an arm or points of a characteristic. It stays until it is said to have mended.
    More than a third of full EN in one blow stuns. Recovery is d100 up to 2 x WP + FT: free at the end of that pulse, and after that an action.
    Someone struck down to EN 1, 2 or 3 must check EN x WP or pass out. At 0 a figure is unconscious, and below minus half of full EN, dead.
    An FT hit for more than full FT + EN leaves EN at -1, and for more than full FT + 1.5 x EN it kills.
    Anyone struck below EN 0 bleeds until stanched or healed to 0. Bleeding costs 1 a pulse, from FT and then from EN.";

const MAGIC: &str = "
    The chance of a spell is its base + (MA - 15) + 3 x rank.
    A prepared spell must be cast as the next action. A mage who is attacked meanwhile checks 4 x WP to keep it.
    Two spells that change the same thing do not add up. Healing goes to EN and then FT.
    The prone cannot cast. A cast costs its FT even if it fails.
    A roll within 15% of the chance has a double effect, and within 5% a triple.
    - A double doubles one of damage, range and duration. A triple triples one, doubles two, or takes 20 off resistance.
    A cast backfires if it fails by more than 30, or 40 after a longer preparation, and on 100 unless the chance is over 100.
    A figure's own resistance is WP, with 20 more for a sentient who is no mage.
    Spell damage ignores armour and never stuns.";

const BOOK: &str = "
    After a fumble, a d100 under the current IV ends the matter. Any other roll is read off the fumble table.
    After a backfire, a d100 is read off the backfire table.
    Damage is +1 for every 4 full ranks, or in melee for every 5 full PS over the weapon's minimum, whichever is more.
    Each point of PS under the weapon's minimum is -1 damage, and each point of MD under it -5 to strike.
    A main gauche ranks to 10 as a shield.
    A Warrior adds 2 + 2 x rank to defence in melee and to the strike chance of a ranked melee weapon, and 1 damage at ranks 5 and 10.
    In a fight, a spell takes one action to prepare and one to cast.";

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
    topics.push(topic("Magic", &[], &[MAGIC]));
    let book = if super::by_the_book(state) { BOOK } else { "" };
    topics.push(topic("More of the book", &["book"], &["{book}", book]));
    let in_words = |own: &crate::engine::event::Defined| {
        (1, format!("{}: {}", capitalised(&sheet::label(&own.name)), wording::definition(own)))
    };
    let own: [(_, Vec<_>); 3] = [
        ("Our own weapons", weapons::defined(state).map(in_words).collect()),
        ("Our spells", spells::defined(state).map(in_words).collect()),
        ("Our skills", skills::defined(state).map(in_words).collect()),
    ];
    let own = own.into_iter().filter(|(_, rules)| !rules.is_empty());
    topics.extend(own.map(|(heading, rules)| Topic {
        heading,
        rules,
        options: &[],
        is_formulas: false,
    }));
    topics
}
