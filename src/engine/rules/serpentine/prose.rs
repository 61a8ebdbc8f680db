//! The rule options, and the rules in words for the Talk page.

use crate::engine::rules::options::{RuleOption, Topic};
use crate::engine::rules::reaction::ANSWERS;
use crate::engine::state::State;

/// The options on which the book, as it is reported, differs from the table's sheet.
const REPORTED: [&str; 5] = ["ties", "spend-damage", "token-value", "crit-dice", "min-damage"];

/// Under `book on`, each of those has its other value until it is set.
pub fn default_of(option: &str, state: &State) -> Option<&'static str> {
    state
        .campaign
        .options
        .get("book")
        .filter(|book| *book == "on" && REPORTED.contains(&option))?;
    OPTIONS.iter().find(|own| own.name == option).map(|own| own.values[1].0)
}

pub const OPTIONS: &[RuleOption] = &[
    RuleOption {
        name: "book",
        values: &[
            (
                "off",
                "Common house rules hold for tied tests, spends, tokens, criticals and least damage, unless one is changed.",
            ),
            (
                "on",
                "The book, as players report it, holds for tied tests, spends, tokens, criticals and least damage, unless one is changed.",
            ),
        ],
    },
    RuleOption {
        name: "ties",
        values: &[
            ("fail", "A test must beat its number: a tie fails."),
            ("succeed", "A test must meet its number: a tie succeeds."),
        ],
    },
    RuleOption {
        name: "spend-damage",
        values: &[
            ("add", "Each point spent to hit adds 1 to the damage."),
            ("floor", "The spend to hit, up to 6, is the least that the damage die can give."),
        ],
    },
    RuleOption {
        name: "token-value",
        values: &[
            ("pool", "A token refills one General ability."),
            ("point", "A token gives back one point of a General ability."),
        ],
    },
    RuleOption {
        name: "crit-dice",
        values: &[
            ("each-five", "A hit rolls one more damage die for every 5 over the threshold."),
            ("one", "A hit by 5 or more rolls one more damage die."),
        ],
    },
    RuleOption {
        name: "min-damage",
        values: &[
            ("0", "Armor and Grit can stop all of a hit."),
            ("1", "A hit deals at least 1, whatever the Armor or Grit."),
        ],
    },
    RuleOption {
        name: "foes-drop-at",
        values: &[
            ("zero", "Foes drop as soon as either track reaches 0."),
            ("wounds", "Foes go through the same wound bands as heroes."),
        ],
    },
    ANSWERS,
];

const ABILITIES: &str = "
    {book}
    An Investigative ability is never rolled. A rank is enough to use it, and a point spent buys a greater success.
    - Those points come back only when the adventure ends.
    - An Allegiance with an ally is used in the same way.
    A General ability is tested with d6 + points spent, against 4 unless the GM names another number.
    - {ties}
    An ability whose pool is empty can still be used or rolled, with no penalty.";

const TOKENS: &str = "
    Tokens go into a bowl that anyone may draw from, at any time.
    - {token-value} It never restores Health, Morale or an Investigative ability.
    A fallen foe pays out once: 1 for a mook, 3 for a named foe or monster, 5 for a major foe.
    The GM adds more for riddles, challenges and time spent talking to people.
    A new scene empties the bowl.";

const TURNS: &str = "
    A hero opens the first round. Whoever has just acted picks anyone, friend or foe, who has not.
    When all have acted, the last hero to act picks who opens the next round.
    Attacking, healing, stabilizing and passing each take the turn.";

const RANGE: &str = "
    Point blank, to 2 m: melee.
    Close, to 10 m: the usual range of Sway, and the limit of thrown weapons.
    Medium, to 40 m: the usual range of Sorcery, and the limit of Sway.
    Long, to 100 m: the limit of Sorcery and of bows.
    Very long, to 500 m: out of combat.";

const ATTACKING: &str = "
    To hit, d6 + points spent must meet the target's threshold. Warfare attacks Health, Sway attacks Morale, and Sorcery whichever is on the sorcerer's sheet.
    - One Investigative point adds 3, once an attack.
    - A miss does not give the spend back.
    Damage is d6 + the damage modifier, less Armor (or Grit, for Morale).
    - {spend-damage}
    - On a hit, each Investigative point spent adds a die.
    - {crit-dice}
    - {min-damage}
    A hero with no rank in Warfare or Sway may attack with it, at -2 damage. Sorcery needs a rank.
    At rank 8, every 3 over the threshold reaches one more target, who takes the damage die alone. Such an attack rolls no critical dice.
    A foe's Malus pays for any of its attacks, once that attack's own pool is empty.
    Teamwork: a hit may deal nothing, and add its damage to an ally's next hit on that target in the same fight.";

const DEFENCE: &str = "
    One Investigative point adds 3 to a threshold against one attack.
    - {answers}
    One Investigative point gives Armor 4, or Grit 4, until the round ends.";

const WOUNDS: &str = "
    At 0 or more Health and Morale, a hero is whole.
    From -1 to -5, hurt or unstable: a test against 4 to stay in action, and -1 on General tests and attacks.
    From -6 to -10, seriously wounded or panicked: another test, and -2.
    - The seriously wounded lose 1 Health an hour until stabilized, and gain half from healing.
    - Once healed, -1 remains until the adventure ends.
    Below -10, defeated or broken. An attack that takes Health there kills. The broken are out of action, or turn on their friends.
    Health and Morale penalties add up. Whoever fails a test is out until that track is back at 0.
    {foes-drop-at}";

const HEALING: &str = "
    Bind Wounds gives 2 Health a point, or 1 on yourself below rank 8. Stabilizing costs 2 points.
    Sway gives 2 Morale a point, or 1 on yourself.
    Leechcraft gives what the GM grants.
    The end of an adventure refills every pool and track of the living.";

pub fn topics(state: &State) -> Vec<Topic> {
    let topics: [(&str, &[&str], &str); 8] = [
        ("Abilities", &["book", "ties"], ABILITIES),
        ("Refresh tokens", &["token-value"], TOKENS),
        ("Turns", &[], TURNS),
        ("Range", &[], RANGE),
        ("Attacking", &["spend-damage", "crit-dice", "min-damage"], ATTACKING),
        ("Defence", &["answers"], DEFENCE),
        ("Health and Morale", &["foes-drop-at"], WOUNDS),
        ("Healing", &[], HEALING),
    ];
    topics.map(|(heading, options, text)| Topic::written(heading, options, text, state)).into()
}
