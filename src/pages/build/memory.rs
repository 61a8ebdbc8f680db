//! What a live table remembers of the whole log, so that a page walks through only what has changed.

use super::audit::Audited;
use super::{Gathered, Site};
use crate::engine::event::Event;
use crate::error::Result;
use crate::history::Past;
use crate::history::past_veil::{Audience, PastVeil};
use crate::history::standing::Entry;
use crate::limits::SHORT_LOG;
use crate::locks::locked;
use crate::store::Tip;
use std::sync::{Arc, Mutex};

/// A walk from the log's start, which can be taken up again.
#[derive(Clone, Default)]
pub struct Walk {
    pub gathered: Arc<Gathered>,
    /// What was logged while no night was open.
    pub between: Vec<Arc<Entry>>,
    tip: Tip,
    /// How many figures there had been by then, and what was hidden of them.
    figures: u32,
    veil: PastVeil,
}

impl Walk {
    fn go_on(mut self, site: &Site<'_>, to: &Past<'_>) -> Result<Self> {
        for entry in site.current(site.past.entries(self.tip.action + 1..=to.tip.action)?) {
            let entry = entry?;
            Arc::make_mut(&mut self.gathered).add(site, &entry);
            let is_between = site.places.stretch(entry.first).1.is_none();
            self.between.extend(is_between.then(|| Arc::new(entry)));
        }
        let figures = to.state()?.counters.figures;
        Ok(Self { tip: to.tip, figures, veil: site.veil.as_far_as(to.tip, figures), ..self })
    }

    /// Whether a walk made afresh would come to the same.
    fn still_holds(&self, site: &Site<'_>) -> Result<bool> {
        Ok(holds(&site.past, self.tip)?
            && self.veil == site.veil.as_far_as(self.tip, self.figures)
            && is_settled(&site.past, self.tip)?)
    }
}

fn holds(past: &Past<'_>, tip: Tip) -> Result<bool> {
    Ok(tip.seq <= past.tip.seq && past.log.holds(&tip)?)
}

/// Whether nothing since has undone, answered or ruled on an action up to here.
fn is_settled(past: &Past<'_>, tip: Tip) -> Result<bool> {
    for kind in ["ruled", "undone", "redone", "answered"] {
        for found in past.of_kind_in(kind, tip.seq + 1..=past.tip.seq) {
            let earliest = match found?.1 {
                Event::Ruled(e) => Some(e.action),
                Event::Undone(e) => e.actions.iter().min().copied(),
                Event::Redone(e) => e.actions.iter().min().copied(),
                Event::Answered(e) => Some(e.action),
                _ => None,
            };
            if earliest.is_some_and(|action| action <= tip.action) {
                return Ok(false);
            }
        }
    }
    Ok(true)
}

/// The actions after which a walk is kept: the last, and some where a night began or ended.
///
/// Each is about twice as far back as the next, so a dozen serve forty years, and a change to
/// the past costs a walk only a few times as long as it reaches.
fn stops(site: &Site<'_>) -> Vec<u64> {
    let stretches = &site.places.stretches;
    // Counted from the start, so that a new night drops an old stop and moves none.
    let is_kept = |(nth, _): &(usize, &u64)| stretches.len() - nth < 2 << nth.trailing_zeros();
    let kept = (1..).zip(stretches.keys()).filter(is_kept);
    kept.map(|(_, first)| first - 1).chain([site.past.tip.action]).collect()
}

/// A reader who finds a walk being brought up to date waits for that.
#[derive(Default)]
pub struct Memory {
    /// To each stop, the earliest first.
    gm: Mutex<Vec<Walk>>,
    players: Mutex<Vec<Walk>>,
    audited: Mutex<Option<Arc<Audited>>>,
    /// Held during an audit, while the last one can still be read.
    auditing: Mutex<()>,
}

impl Memory {
    /// Does ahead of time the work that a page would otherwise wait for.
    pub fn catch_up(&self, site: &Site<'_>) -> Result<()> {
        self.walk(site)?;
        self.audit(&site.past.through_last_night()?).map(drop)
    }

    /// The walk to the end of the site's log.
    pub(super) fn walk(&self, site: &Site<'_>) -> Result<Walk> {
        let mut kept = locked(if site.audience == Audience::Gm { &self.gm } else { &self.players });
        while let Some(last) = kept.last()
            && !last.still_holds(site)?
        {
            kept.pop();
        }
        let (mut walk, stops) = (kept.last().cloned().unwrap_or_default(), stops(site));
        kept.retain(|own| stops.contains(&own.tip.action));
        for stop in stops {
            if stop > walk.tip.action
                && let to = site.past.after(stop)?
                && is_settled(&site.past, to.tip)?
            {
                walk = walk.go_on(site, &to)?;
                kept.push(walk.clone());
            }
        }
        Ok(walk)
    }

    /// For a long log, it is the audit as far as a night's end that `catch_up` last made.
    pub(super) fn audited(&self, site: &Site<'_>) -> Result<Arc<Audited>> {
        let ended = site.past.through_last_night()?;
        if ended.tip.seq <= SHORT_LOG {
            return Audited::read(&site.past, site.veil.hashes_end(&site.past)?).map(Arc::new);
        }
        match self.last_audit() {
            Some(last) if holds(&ended, last.report.tip)? => Ok(last),
            _ => self.audit(&ended),
        }
    }

    fn last_audit(&self) -> Option<Arc<Audited>> {
        locked(&self.audited).clone()
    }

    fn audit(&self, past: &Past<'_>) -> Result<Arc<Audited>> {
        let _alone = locked(&self.auditing);
        if let Some(done) = self.last_audit().filter(|last| last.report.tip == past.tip) {
            return Ok(done);
        }
        let audited = Arc::new(Audited::read(past, past.tip)?);
        Ok(locked(&self.audited).insert(audited).clone())
    }
}
