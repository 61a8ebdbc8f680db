//! The names that a formula may use. Each is known only below where it is defined, so nothing loops.

use crate::engine::rules::sheet_dice::is_dice;
use crate::error::{Error, Result, refuse};
use crate::text::{self, Word, names};
use std::collections::BTreeMap;

const RESERVED: [&str; 11] =
    ["and", "or", "not", "if", "min", "max", "abs", "remainder", "twice", "target", "targets"];

#[derive(Clone)]
pub enum Name {
    Stat(usize),
    Pool(usize),
    Full(usize),
    /// With how many values it takes.
    Derived(usize, usize),
    Condition(Word),
    /// Whether an option has a value.
    Option(Word, Word),
    Foe,
    Round,
    /// A list, one of its common things, and which part.
    Thing(usize, Word, usize),
    /// A move's switch, number or dice.
    Taken(usize),
    /// A move's choice, and the part of it if it has parts.
    Chosen(usize, Option<Word>),
    Let(usize),
    /// A parameter, a shared value, or one such as `roll`.
    Given(Word),
}

impl Name {
    /// Whether it is read from a figure, so that `target.` may go before it.
    pub fn is_of_a_figure(&self) -> bool {
        !matches!(
            self,
            Self::Option(..) | Self::Round | Self::Taken(_) | Self::Let(_) | Self::Given(_)
        )
    }
}

#[derive(Clone, Default)]
pub struct Scope {
    names: BTreeMap<Word, Name>,
    pub has_target: bool,
}

/// The stored form of a name that a file gives to something.
pub fn new_name(typed: &str) -> Result<Word> {
    let name = names::slug(&text::clean_name(typed)?);
    let is_plain = name.starts_with(char::is_alphabetic)
        && name.chars().all(|c| c.is_alphanumeric() || c == '-');
    if !is_plain {
        refuse!("\"{typed}\" cannot be a name"; "begin with a letter, and use only letters, digits and hyphens");
    } else if is_dice(&name) || RESERVED.contains(&name.as_str()) {
        refuse!("\"{typed}\" already means something in a formula"; "choose another name");
    }
    Ok(name)
}

impl Scope {
    pub fn add(&mut self, name: impl Into<Word>, meaning: Name) -> Result<()> {
        let name = name.into();
        if self.names.insert(name.clone(), meaning).is_some() {
            refuse!("\"{name}\" is the name of two things"; "give one of them another name");
        }
        Ok(())
    }

    pub fn give(&mut self, name: &str) -> Result<()> {
        self.add(name, Name::Given(name.into()))
    }

    pub fn get(&self, typed: &str) -> Option<&Name> {
        self.names.get(&names::slug(typed))
    }

    pub fn unknown(&self, typed: &str) -> Error {
        let error =
            Error::new(format!("nothing called \"{}\" is known here", text::excerpt(typed, 40)));
        let (known, prefix) = (self.names.keys().map(Word::as_str), format!("{typed}."));
        let parts: Vec<&str> = known.clone().filter(|name| name.starts_with(&prefix)).collect();
        error.hint(match names::nearest(typed, known) {
            _ if !parts.is_empty() => format!("write {}", text::or_list(parts.iter().take(8))),
            Some(near) => format!("did you mean {near}?"),
            None => "check the spelling; a formula can use only what is defined before it".into(),
        })
    }
}
