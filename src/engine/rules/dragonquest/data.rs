//! Weapons, shields, armour and injuries. The figures are those of the Seagate Adventurers'
//! Guild rulebook, edition 2.0.1.

use crate::engine::event::{Defined, Entry, FigureId, Value};
use crate::engine::rules::Draft;
use crate::engine::rules::sheet::{Pair, exact_key, within};
use crate::engine::state::State;
use crate::error::{Result, refuse};
use crate::limits::NUMBER;
use crate::text::{Word, names};
use Also::*;
use Class::{A, B, C};
use std::ops::RangeInclusive;

pub const UNARMED: &str = "unarmed";

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Class {
    A,
    B,
    C,
}

impl Class {
    /// The rolls on the injury table that a weapon of this class can cause.
    pub fn injuries(self) -> RangeInclusive<u32> {
        match self {
            A => 1..=20,
            B => 21..=80,
            C => 70..=100,
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Weapon {
    pub name: Word,
    /// None for bare hands, whose chance comes from the figure.
    pub base: Option<i64>,
    pub damage: i64,
    pub class: Option<Class>,
    pub two_handed: bool,
    pub ranged: bool,
}

/// Name, base chance, damage, class, hands, and whether it is ranged.
#[rustfmt::skip]
const WEAPONS: [(&str, i64, i64, Class, u8, bool); 28] = [
    ("dagger", 40, 0, A, 1, false),           ("main-gauche", 45, 1, A, 1, false),
    ("shortsword", 45, 3, A, 1, false),       ("rapier", 45, 3, A, 1, false),
    ("estoc", 45, 5, A, 1, false),            ("spear", 50, 3, A, 1, false),
    ("falchion", 50, 2, B, 1, false),         ("scimitar", 50, 3, B, 1, false),
    ("tulwar", 50, 4, B, 1, false),           ("sabre", 60, 3, B, 1, false),
    ("broadsword", 55, 4, B, 1, false),       ("hand-and-a-half", 60, 5, B, 1, false),
    ("two-handed-sword", 55, 7, B, 2, false), ("hand-axe", 40, 1, B, 1, false),
    ("battle-axe", 60, 4, B, 1, false),       ("great-axe", 65, 6, B, 2, false),
    ("halberd", 55, 3, B, 2, false),          ("glaive", 55, 5, B, 2, false),
    ("war-club", 50, 2, C, 1, false),         ("mace", 50, 4, C, 1, false),
    ("war-hammer", 45, 3, C, 1, false),       ("morningstar", 60, 4, C, 1, false),
    ("quarterstaff", 55, 2, C, 2, false),     ("sap", 40, 1, C, 1, false),
    ("sling", 40, 1, C, 2, true),             ("short-bow", 45, 2, A, 2, true),
    ("long-bow", 55, 4, A, 2, true),          ("crossbow", 60, 3, A, 2, true),
];

pub const SHIELDS: [(&str, i64); 6] = [
    ("main-gauche", 2),
    ("buckler", 2),
    ("small-round", 3),
    ("large-round", 4),
    ("kite", 5),
    ("tower", 6),
];

#[rustfmt::skip]
pub const ARMOUR: [(&str, i64); 10] = [
    ("none", 0), ("cloth", 1), ("heavy-furs", 2), ("soft-leather", 3), ("leather", 4), ("scale", 5),
    ("chainmail", 6), ("partial-plate", 6), ("full-plate", 7), ("improved-plate", 8),
];

pub fn look_up(table: &[(&str, i64)], name: &str) -> i64 {
    table.iter().find(|(known, _)| *known == name).map_or(0, |(_, value)| *value)
}

/// What an injury does besides costing EN.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Also {
    Nothing,
    Bleeds(&'static str),
    Dead,
    /// On a d10 of this or less.
    MayDie(u32),
    Prone,
    ProneAndUnconscious,
    ProneAndMayFaint,
}

/// The highest d100 of each row, the place, its EN, and what else.
#[rustfmt::skip]
pub const INJURIES: [(u32, &str, i64, Also); 31] = [
    (5, "main arm", 1, Bleeds("en")),           (7, "off elbow", 2, Nothing),
    (8, "groin", 3, Nothing),                   (10, "off arm", 2, Nothing),
    (11, "aorta", 0, Dead),                     (12, "stomach", 3, Nothing),
    (13, "eye", 2, MayDie(1)),                  (18, "viscera", 3, Bleeds("en")),
    (20, "thigh", 1, Nothing),                  (25, "chest", 2, Nothing),
    (27, "off hand severed", 2, Bleeds("ft")),  (30, "main hand severed", 2, Bleeds("ft")),
    (34, "face", 0, Nothing),                   (35, "off arm severed", 5, Bleeds("ft")),
    (36, "main arm severed", 5, Bleeds("ft")),  (40, "belly", 4, Bleeds("ft")),
    (42, "scalp and ear", 2, Nothing),          (43, "cheek", 0, Nothing),
    (50, "arm", 2, Bleeds("ft")),               (52, "hamstring", 4, Prone),
    (60, "main arm crippled", 2, Nothing),      (67, "off arm crippled", 2, Nothing),
    (69, "neck", 4, MayDie(3)),                 (74, "concussion", 3, Nothing),
    (80, "ribs", 5, Nothing),                   (84, "internal", 2, Bleeds("ft")),
    (87, "main shoulder", 2, Nothing),          (89, "off shoulder", 2, Nothing),
    (94, "hip", 5, Prone),                      (97, "skull", 8, ProneAndUnconscious),
    (100, "pelvis", 7, ProneAndMayFaint),
];

/// The table's own weapons.
pub fn defined(state: &State) -> impl Iterator<Item = &Defined> + Clone {
    state.campaign.definitions.iter().filter(|defined| defined.what == "weapon")
}

pub fn weapon_names(state: &State) -> impl Iterator<Item = &str> + Clone {
    let standard = WEAPONS.iter().map(|weapon| weapon.0).chain([UNARMED]);
    standard
        .filter(|name| defined(state).all(|own| own.name != *name))
        .chain(defined(state).map(|own| own.name.as_str()))
}

/// A table's definition outranks the rulebook's.
pub fn weapon(state: &State, name: &str) -> Result<Weapon> {
    if let Some(own) = defined(state).find(|own| own.name == name) {
        let get =
            |key: &str| own.entries.iter().find(|entry| entry.key == key).map(|entry| &entry.value);
        let (number, text) =
            (|key| get(key).and_then(Value::number), |key| get(key).and_then(Value::text));
        let class = [("A", A), ("B", B), ("C", C)]
            .into_iter()
            .find(|(letter, _)| text("class") == Some(letter));
        return Ok(Weapon {
            name: name.into(),
            base: number("base"),
            damage: number("damage").unwrap_or(0),
            class: class.map(|(_, class)| class),
            two_handed: number("hands") == Some(2),
            ranged: text("ranged") == Some("yes"),
        });
    }
    let (base, damage, class, hands, ranged) = match WEAPONS.iter().find(|weapon| weapon.0 == name)
    {
        Some(&(_, base, damage, class, hands, ranged)) => {
            (Some(base), damage, class, hands, ranged)
        }
        None if name == UNARMED => (None, -4, C, 1, false),
        None => return Err(names::unknown("weapon", name, weapon_names(state))),
    };
    Ok(Weapon {
        name: name.into(),
        base,
        damage,
        class: Some(class),
        two_handed: hands == 2,
        ranged,
    })
}

/// The weapon that `typed` names. A short form is looked for first on the figure's own sheet.
pub fn find_weapon(state: &State, id: FigureId, typed: &str) -> Result<Word> {
    let figure = state.figure(id)?;
    exact_key(typed, weapon_names(state))
        .or_else(|_| names::choose("weapon", typed, figure.ranks("weapon").map(|(name, _)| name)))
        .or_else(|_| names::choose("weapon", typed, weapon_names(state)))
        .map(Word::from)
}

pub fn define(draft: &mut Draft<'_>, name: &str, figures: &[Pair]) -> Result<()> {
    let mut entries: Vec<Entry> = Vec::new();
    for (key, typed) in figures {
        let key = exact_key(key, ["base", "damage", "class", "hands", "ranged"].into_iter())?;
        let choice = |choices: &[&str]| {
            names::choose("value", typed, choices.iter().copied()).map(Value::from)
        };
        let value = match key {
            "class" => choice(&["A", "B", "C", "none"]),
            "ranged" => choice(&["yes", "no"]),
            "hands" => within(typed, &(1..=2)).map(Value::Number),
            "base" => within(typed, &(0..=NUMBER)).map(Value::Number),
            _ => within(typed, &(-NUMBER..=NUMBER)).map(Value::Number),
        };
        if entries.iter().any(|entry| entry.key == key) {
            refuse!("{key} is given twice"; "give it once");
        }
        entries.push(Entry { key: key.into(), value: value.map_err(|error| error.within(key))? });
    }
    if let Some(missing) = ["base", "damage", "class"]
        .iter()
        .find(|key| entries.iter().all(|entry| entry.key != **key))
    {
        refuse!("the weapon's {missing} is missing"; "give all three, as in base=45 damage=2 class=B");
    }
    let name = exact_key(name, weapon_names(&draft.state)).unwrap_or(name).into();
    draft.emit(Defined { what: "weapon".into(), name, entries });
    Ok(())
}
