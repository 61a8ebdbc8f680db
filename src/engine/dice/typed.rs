//! Faces read off real dice.

use super::DiceNeeded;
use crate::error::{Error, ErrorKind, Result, refuse};
use crate::text::{Word, excerpt};

/// One entry of `--dice`. What it means depends on the die that it turns out to be for.
#[derive(Debug, Clone, PartialEq)]
pub enum Typed {
    /// `_`: this die is left to the seed.
    Blank,
    Face(Word),
}

impl Typed {
    pub fn word(&self) -> Word {
        match self {
            Self::Blank => "_".into(),
            Self::Face(face) => face.clone(),
        }
    }

    pub fn of_word(word: &Word) -> Self {
        if word == "_" { Self::Blank } else { Self::Face(word.clone()) }
    }
}

pub fn parse(list: &str) -> Result<Vec<Typed>> {
    let entries = list.split(',').flat_map(|part| match part.trim() {
        "" => vec![""],
        part => part.split_whitespace().collect(),
    });
    let read = |entry: &str| {
        let digits = entry.strip_prefix(['+', '-']).unwrap_or(entry);
        match entry {
            "_" => Ok(Typed::Blank),
            _ if !entry.is_empty() && digits.bytes().all(|b| b.is_ascii_digit()) => {
                Ok(Typed::Face(entry.into()))
            }
            _ => refuse!(
                "\"{}\" is not a list of faces", excerpt(list, 40);
                "write them as 4,6,2, with _ for a die left to the seed"
            ),
        }
    };
    entries.map(read).collect()
}

pub fn face(typed: &str, want: &DiceNeeded<'_>) -> Result<u32> {
    let face = match (typed, want.fudge) {
        ("-" | "-1", true) => Some(1),
        ("0", true) => Some(2),
        ("+" | "+1" | "1", true) => Some(3),
        (_, true) => None,
        ("00", false) if want.sides == 100 => Some(100),
        (_, false) => typed.parse().ok().filter(|face| (1..=want.sides).contains(face)),
    };
    face.ok_or_else(|| {
        let hint = if want.fudge {
            "give -1, 0 or 1".into()
        } else {
            format!("give a face from 1 to {}", want.sides)
        };
        Error::new(format!("{} cannot show {}", want.describe(), excerpt(typed, 20)))
            .hint(hint)
            .of_kind(ErrorKind::BadFace)
    })
}
