//! What a command's words are resolved against.

use crate::engine::event::FigureId;
use crate::engine::rules;
use crate::engine::state::{History, State};
use crate::error::{Result, refuse};
use crate::history::Past;
use crate::text::Word;
use crate::text::dates::{self, Date};

pub struct Scope<'a> {
    pub past: Past<'a>,
    pub state: State,
    pub today: Date,
    pub notices: Vec<String>,
}

impl Scope<'_> {
    pub fn date(&self, typed: &str) -> Result<Date> {
        dates::parse(typed, self.today)
    }

    /// A figure, and one of its pools.
    pub fn pool(&self, name: &str, pool: &str) -> Result<(FigureId, Word)> {
        let figure = self.state.find_figure(name)?;
        Ok((figure, rules::find_pool(&self.state, figure, pool)?))
    }

    /// An action, or the one that has taken its place, with a notice to say so.
    pub fn standing(&mut self, number: u64) -> Result<u64> {
        let successor = crate::history::amend::successor(&self.past, number)?;
        self.notices
            .extend(successor.map(|now| format!("#{number} was amended, and stands as #{now}.")));
        Ok(successor.unwrap_or(number))
    }

    /// A date that is meant to be a night: with no year, the nearest one that the log knows.
    pub fn night(&self, typed: &str) -> Result<Date> {
        for date in dates::readings(typed, self.today)? {
            if self.past.night(date)?.is_some() {
                return Ok(date);
            }
        }
        self.date(typed)
    }

    /// As `night`, for one that was opened for play.
    pub fn night_spans(&self, typed: &str) -> Result<(Date, Vec<std::ops::RangeInclusive<u64>>)> {
        let date = self.night(typed)?;
        let spans = self.past.night_spans(date)?;
        if spans.is_empty() {
            refuse!("nothing was logged on the night of {}", dates::long(date); "see the nights with `rollbook attendance`");
        }
        Ok((date, spans))
    }
}
