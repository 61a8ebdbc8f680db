//! What a command's words are resolved against.

use super::Role;
use super::access::forbidden;
use super::describe::FigureRef;
use crate::engine::event::{Actor, Event, FigureId};
use crate::engine::rules;
use crate::engine::state::{History, State};
use crate::error::{Error, ErrorKind, Fix, Notices, Result, refuse};
use crate::history::Past;
use crate::history::past_veil::{Audience, PastVeil};
use crate::text::Word;
use crate::text::dates::{self, Date};
use std::ops::RangeInclusive;

/// For a command that logs an action. It needs no file.
pub struct Scope<'a> {
    pub history: &'a dyn History,
    pub state: State,
    pub today: Date,
    pub role: Role,
    pub notices: Notices,
    /// The file with the GM's preparation. A player has none, even for a what-if.
    pub prepared: Option<Past<'a>>,
}

impl<'a> Scope<'a> {
    pub fn prepared(&self) -> Result<Past<'a>> {
        self.prepared.ok_or_else(|| forbidden("only the GM can do that", "ask the GM to do it"))
    }

    pub fn date(&self, typed: &str) -> Result<Date> {
        dates::parse(typed, self.today)
    }

    /// A figure, and one of its pools.
    pub fn pool(&self, name: &FigureRef, pool: &str) -> Result<(FigureId, Word)> {
        let figure = name.find(&self.state)?;
        if self.role != Role::Gm && self.state.figure(figure)?.foe {
            return Err(forbidden("a foe's pools are the GM's", "name your own character"));
        }
        Ok((figure, rules::sheet::find_pool(&self.state, figure, pool)?))
    }

    /// Whom `--by` names. Without it, whoever is asking.
    pub fn by(&self, typed: Option<&str>) -> Result<Actor> {
        match (typed, self.role) {
            (Some(name), _) => self.state.find_actor(name),
            (None, Role::Player(id)) => Ok(Actor { figure: None, player: Some(id) }),
            (None, Role::Gm) => Ok(Actor::default()),
        }
    }

    /// As `by`, for words that must be signed: the GM often types for someone else.
    pub fn signed_by(&self, typed: Option<&str>) -> Result<Actor> {
        if typed.is_none() && self.role == Role::Gm {
            return Err(Error::new("nobody is named as saying this")
                .of_kind(ErrorKind::Usage)
                .fix(Fix::again("say whose words these are").blank("--by", "NAME")));
        }
        self.by(typed)
    }

    /// An action, or the one that has taken its place, with a notice to say so.
    pub fn standing(&mut self, number: u64) -> Result<u64> {
        let now = self.history.latest_number(number)?;
        self.notices.extend(
            (now != number).then(|| format!("#{number} was amended, and stands as #{now}.")),
        );
        Ok(now)
    }

    /// The ruling with this number, or else the latest on the action that has it.
    pub fn ruling(&self, number: u64) -> Result<u64> {
        if self.history.facts(number)?.is_none_or(|facts| facts.is_ruling) {
            return Ok(number);
        }
        let about = self.history.facts(number)?.and_then(|facts| facts.about).unwrap_or(number);
        let mut remarks = self.history.remarks(about)?.into_iter();
        Ok(remarks
            .rfind(|(_, event)| matches!(event, Event::Ruled(_)))
            .map_or(number, |(ruling, _)| ruling))
    }

    /// A date that is meant to be a night: with no year, the nearest one that the log knows.
    pub fn night(&self, typed: &str) -> Result<Date> {
        for date in dates::readings(typed, self.today)? {
            if self.history.night(date)?.is_some() {
                return Ok(date);
            }
        }
        self.date(typed)
    }
}

pub fn withheld(action: u64) -> Error {
    Error::new(format!("looking into action #{action} would give away a foe's figures"))
        .of_kind(ErrorKind::Withheld)
        .hint("look again once that foe is done with, or ask the GM")
}

/// For a question: the log and its state, as far as the asker may see.
pub struct VisibleLog<'a> {
    pub past: Past<'a>,
    pub state: State,
    pub today: Date,
    pub role: Role,
}

impl VisibleLog<'_> {
    pub fn scope(&self) -> Scope<'_> {
        let Self { past, state, today, role } = self;
        Scope {
            history: past,
            state: state.clone(),
            today: *today,
            role: *role,
            notices: Default::default(),
            prepared: (*role == Role::Gm).then_some(*past),
        }
    }

    pub fn night(&self, typed: &str) -> Result<Date> {
        self.scope().night(typed)
    }

    /// As `night`, for one that was opened for play.
    pub fn night_spans(&self, typed: &str) -> Result<(Date, Vec<RangeInclusive<u64>>)> {
        let date = self.night(typed)?;
        let spans = self.past.night_spans(date)?;
        if spans.is_empty() {
            refuse!(NotFound, "nothing was logged on the night of {}", dates::long(date); fix(Fix::new("see the nights", "attendance")));
        }
        Ok((date, spans))
    }

    /// What this person may not see of the past, even where the night has ended.
    pub fn veil(&self) -> Result<PastVeil> {
        if self.role == Role::Gm {
            return Ok(PastVeil::default());
        }
        let latest = Past::latest(self.past.log)?;
        PastVeil::read(&latest, &latest.state()?, Audience::Player)
    }

    /// Refuses a player an action that they could try another way on a foe who is hidden.
    pub fn require_readable(&self, action: u64) -> Result<()> {
        self.require_ended(action)?;
        if self.role == Role::Gm {
            return Ok(());
        }
        let (veil, step) = (self.veil()?, self.past.step(action)?);
        if veil.covers(&step) || veil.has_a_hidden_foe_at_the_table(&step) {
            return Err(withheld(action));
        }
        Ok(())
    }

    /// Refuses a player an action that is logged, but not yet theirs to look into.
    pub fn require_ended(&self, action: u64) -> Result<()> {
        let is_later = |past: Past<'_>| {
            (past.tip.action + 1..=past.log.tip().map_or(0, |tip| tip.action)).contains(&action)
        };
        if self.role != Role::Gm && is_later(self.past.readable()?) {
            return Err(forbidden(
                format!("action #{action} is from after the last night that ended"),
                "look again once the night is over",
            ));
        }
        Ok(())
    }
}
