//! The arithmetic behind an outcome, kept as data so that it can be read aloud and checked.

use super::{body, is_default};
use crate::text::Word;

body! {
    /// One named number in a sum.
    Term { name: Word, value: i64 }

    /// Terms and their total.
    Sum {
        name: Word,
        terms: Vec<Term>,
        total: i64,
        /// The die that was rolled against the total.
        #[serde(default, skip_serializing_if = "is_default")]
        roll: Option<u32>,
        /// What that came to under the rules, such as "quality 2".
        #[serde(default, skip_serializing_if = "is_default")]
        reads: Option<Word>,
    }
}

impl Sum {
    /// A sum and its first term, which is shown even when it is 0.
    pub fn of(name: &str, term: &str, value: i64) -> Self {
        let mut terms = Vec::with_capacity(6);
        terms.push(Term { name: term.into(), value });
        Self { name: name.into(), terms, total: value, roll: None, reads: None }
    }

    /// Adds a term, unless it is 0.
    pub fn plus(mut self, name: &str, value: impl Into<i64>) -> Self {
        let value = value.into();
        if value != 0 {
            self.terms.push(Term { name: name.into(), value });
            self.total += value;
        }
        self
    }

    /// A floor shows as a term, so that the terms always add up to the total.
    pub fn at_least(self, name: &str, least: i64) -> Self {
        let short = (least - self.total).max(0);
        self.plus(name, short)
    }

    pub fn at_most(self, name: &str, most: i64) -> Self {
        let over = (most - self.total).min(0);
        self.plus(name, over)
    }

    pub fn rolled(self, roll: u32) -> Self {
        Self { roll: Some(roll), ..self }
    }

    pub fn reading(self, reads: impl Into<Word>) -> Self {
        Self { reads: Some(reads.into()), ..self }
    }
}
