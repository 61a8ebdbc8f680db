//! The one narrator. The terminal and every kind of page show the sentences that it makes.

mod cast;
mod corrections;
mod imported;
mod narrator;
mod play;
mod record;
mod writing;

pub use cast::{Cast, condition_words};
pub use corrections::{TAKEN_BACK, reconsidered};
pub use imported::{imported_roll, imported_rolls};

use super::Step;
use crate::engine::event::{Event, Sum};
use crate::engine::rules::{
    self,
    described::{Argument, Takes},
};
use crate::engine::state::State;
use crate::text::capitalised;
use serde_json::Value;
use std::fmt::Write;

#[derive(Debug, Clone, Default, PartialEq, serde::Serialize)]
pub struct Narration {
    /// Who did what to whom, and the result.
    pub story: Vec<String>,
    /// Each die and term by name.
    pub working: Vec<String>,
    /// The pools and conditions of those it touched.
    pub after: Vec<String>,
    /// What sets this action apart: real dice, carried dice, an override.
    pub marks: Vec<String>,
}

impl Narration {
    pub fn headline(&self) -> String {
        self.story.join(" ")
    }

    pub fn in_full(&self) -> String {
        [&self.story[..], &self.working, &self.after].concat().join(" ")
    }
}

impl Step {
    /// Tells the action, calling people what they are called in `today`.
    pub fn tell(&self, today: &State) -> Narration {
        let mut told =
            tell(&self.action.events, &Cast::new([today, &self.after, &self.before]), &self.after);
        if told.story.is_empty() && self.action.declared.redoes.is_some() {
            told.story.push("Nothing changes.".into());
        } else if told.story.is_empty()
            && self.is_veiled()
            && self.action.sent().is_none_or(|sent| sent.player.is_none())
        {
            let cast = Cast::new([today, &self.after, &self.before]);
            told.story.push(match self.action.rolls().next() {
                Some((_, rolled)) => format!("{} rolls.", cast.actor(rolled.by)),
                None => "The GM does something behind the screen.".into(),
            });
        }
        told.marks.extend(self.own_modifiers(today));
        told.marks.extend(self.version_marks());
        told
    }

    /// Which action it stands in for, and which has set it aside.
    pub fn version_marks(&self) -> Vec<String> {
        let replaces = self.action.declared.redoes.map(|old| format!("in place of #{old}"));
        let voided = self.void.map(|void| {
            format!("{} by #{}", if void.amended { "amended" } else { "undone" }, void.by)
        });
        replaces.into_iter().chain(voided).collect()
    }

    /// The bonuses that a player gave their own move. The rules take them on trust, so the GM is shown them.
    fn own_modifiers(&self, today: &State) -> Vec<String> {
        let Some(player) = self.action.sent().and_then(|sent| sent.player) else {
            return Vec::new();
        };
        let declared: Value =
            serde_json::from_str(self.action.declared.command.get()).unwrap_or_default();
        let rules = rules::of(&self.before);
        let Some((tag, fields)) =
            declared["game"][rules.tag()].as_object().and_then(|one| one.iter().next())
        else {
            return Vec::new();
        };
        let described = rules.moves().into_iter().filter(|own| own.name.replace(' ', "_") == *tag);
        let is_a_bonus = |own: &Argument| {
            matches!(own.takes, Takes::Number)
                && !own.required
                && own.default.is_none_or(|usual| usual == "0")
        };
        let mark = |own: Argument| {
            let given = fields[own.id].as_i64().filter(|&given| given != 0)?;
            Some(format!(
                "{} set {} to {given}",
                Cast::of(today).player(player),
                own.title().to_lowercase()
            ))
        };
        described.flat_map(|own| own.arguments).filter(is_a_bonus).filter_map(mark).collect()
    }
}

pub fn tell(events: &[Event], cast: &Cast<'_>, after: &State) -> Narration {
    narrator::Narrator::new(events, cast).tell(after)
}

/// "To hit: d6 2 + spend 2 - hurt 1 = 3."
pub fn sum_in_words(sum: &Sum) -> String {
    let mut text = capitalised(&sum.name);
    text.reserve(80);
    text.push(':');
    // "+ minimum 1 = 0" would read as a minimum of 1.
    let floor =
        sum.terms.split_last().filter(|(last, rest)| last.name == "minimum" && !rest.is_empty());
    let terms = floor.map_or(&sum.terms[..], |(_, rest)| rest);
    for (index, term) in terms.iter().enumerate() {
        let (name, value) = (&term.name, term.value);
        if index > 0 {
            text.push_str(if value < 0 { " -" } else { " +" });
        }
        let shown = if index > 0 { value.saturating_abs() } else { value };
        let _ = match name.contains(" x ") || name.contains('[') {
            // A name that is arithmetic itself must not run into its value.
            true => write!(text, " {name} ({shown})"),
            false if sum.terms.len() == 1 && *name == sum.name => write!(text, " {shown}"),
            false => write!(text, " {name} {shown}"),
        };
    }
    if floor.is_some() {
        let _ = write!(text, ", raised to {}", sum.total);
    } else if sum.terms.len() != 1 {
        let _ = write!(text, " = {}", sum.total);
    }
    if let Some(roll) = sum.roll {
        let _ = write!(text, "; rolled {roll}");
    }
    if let Some(reads) = &sum.reads {
        let _ = write!(text, ", {reads}");
    }
    text + "."
}
