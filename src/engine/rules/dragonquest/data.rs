//! Shields, armour and injuries. The figures are those of the Seagate Adventurers'
//! Guild rulebook, edition 2.0.1.

use Also::*;
use Class::{A, B, C};
use std::ops::RangeInclusive;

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

pub const SHIELDS: [(&str, i64); 6] = [
    ("main-gauche", 2),
    ("buckler", 2),
    ("small-round", 3),
    ("large-round", 4),
    ("kite", 5),
    ("tower", 6),
];

/// How many kinds of armour revision 1 knew. A short name that meant one of them still does.
pub const OLDEST_ARMOUR: usize = 10;

#[rustfmt::skip]
pub const ARMOUR: [(&str, i64); 15] = [
    ("none", 0), ("cloth", 1), ("heavy-furs", 2), ("soft-leather", 3), ("leather", 4), ("scale", 5),
    ("chainmail", 6), ("partial-plate", 6), ("full-plate", 7), ("improved-plate", 8),
    ("full-scale", 5), ("heavy-plate", 9), ("jousting", 10), ("heavy-jousting", 15), ("mithril", 10),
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
