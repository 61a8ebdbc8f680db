//! Disputes, each as a thread of remarks about one action.

use super::Past;
use super::story::Cast;
use crate::engine::event::{Event, Verdict};
use crate::engine::state::History;
use crate::error::Result;
use crate::text::dates::Date;
use std::collections::HashMap;

#[derive(Debug, Clone)]
pub struct Thread {
    /// Its first number.
    pub action: u64,
    pub remarks: Vec<Remark>,
}

#[derive(Debug, Clone)]
pub struct Remark {
    pub action: u64,
    /// The day where it was made, which no reader's time zone changes.
    pub day: Option<Date>,
    pub event: Event,
}

/// The day in an event's own timestamp.
pub fn day_of(at: &str) -> Option<Date> {
    at.get(..10)?.parse().ok()
}

impl Remark {
    pub fn author<'a>(&self, cast: &Cast<'a>) -> &'a str {
        match &self.event {
            Event::Disputed(e) => cast.person(e.by),
            Event::Commented(e) => cast.person(e.by),
            _ => cast.gm(),
        }
    }

    pub fn text(&self) -> &str {
        match &self.event {
            Event::Disputed(e) => &e.text,
            Event::Commented(e) => &e.text,
            Event::Ruled(e) => &e.text,
            _ => "",
        }
    }

    pub fn verdict(&self) -> Option<&'static str> {
        match &self.event {
            Event::Ruled(e) if e.verdict == Verdict::Stands => Some("stands"),
            Event::Ruled(_) => Some("overturned"),
            _ => None,
        }
    }
}

impl Thread {
    /// "open", "stands" or "overturned". A new dispute opens the matter again.
    pub fn standing(&self) -> &'static str {
        let decisive =
            self.remarks.iter().rfind(|remark| !matches!(remark.event, Event::Commented(_)));
        decisive.and_then(Remark::verdict).unwrap_or("open")
    }
}

impl Past<'_> {
    pub fn threads(&self) -> Result<Vec<Thread>> {
        let (mut threads, mut places) = (Vec::new(), HashMap::new());
        for (row, event) in self.standing_of_kinds(&["disputed", "commented", "ruled"])? {
            let Some(named) = event.subject().filter(|&named| (1..row.action).contains(&named))
            else {
                continue;
            };
            let action = self.first_number(named)?;
            let remark = Remark { action: row.action, day: day_of(&row.at), event };
            let place = *places.entry(action).or_insert_with(|| {
                threads.push(Thread { action, remarks: Vec::new() });
                threads.len() - 1
            });
            threads[place].remarks.push(remark);
        }
        Ok(threads)
    }

    /// The thread about an action, or the one that it is a remark in.
    pub fn thread(&self, action: u64) -> Result<Option<Thread>> {
        let first = self.first_number(action)?;
        let holds = |thread: &Thread| {
            thread.action == first || thread.remarks.iter().any(|r| r.action == action)
        };
        Ok(self.threads()?.into_iter().find(holds))
    }
}
