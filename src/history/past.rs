//! The log as it stood at one moment: its state, and look-ups into it.

use super::reader;
use super::voids::Voids;
use crate::engine::decide::no_such_action;
use crate::engine::event::{Action, Event};
use crate::engine::state::State;
use crate::error::{Error, Result};
use crate::limits::SHORT_LOG;
use crate::store::{Key, Log, Row, Snapshot, Tip};
use std::ops::RangeInclusive;

/// Snapshots from other code are ignored. That includes code that knew other kinds or revisions,
/// so that an older Rollbook cannot skip over what it does not understand.
pub fn code_version() -> String {
    let (kinds, version, revision) = (
        crate::engine::event::KINDS.len(),
        crate::engine::event::VERSION,
        crate::engine::rules::REVISION,
    );
    format!("{} {} {kinds} {version} {revision}", env!("CARGO_PKG_VERSION"), env!("STATE_CODE"))
}

pub fn save_snapshot(log: &Log, tip: Tip, state: &State) -> Result<()> {
    log.store_snapshot(
        &Snapshot { tip, state: crate::engine::event::to_json(state) },
        &code_version(),
    )
}

pub fn has_snapshots(log: &Log) -> Result<bool> {
    Ok(log.snapshot(u64::MAX, &code_version())?.is_some())
}

fn with_events(rows: Vec<Row>) -> Result<Vec<(Row, Event)>> {
    rows.into_iter().map(|row| reader::parse_row(&row).map(|event| (row, event))).collect()
}

/// Rows are only ever added, so all that is read through `tip` stays true without a lock.
#[derive(Clone, Copy)]
pub struct Past<'a> {
    pub log: &'a Log,
    pub tip: Tip,
}

impl<'a> Past<'a> {
    pub fn latest(log: &'a Log) -> Result<Self> {
        Ok(Self { log, tip: log.tip()? })
    }

    /// The log just after an action.
    pub fn after(&self, action: u64) -> Result<Self> {
        if action > self.tip.action {
            return Err(no_such_action(action));
        }
        Ok(Self { log: self.log, tip: self.log.tip_after(action)? })
    }

    /// The log as far as the last night that ended, or with none its first action.
    pub fn through_last_night(&self) -> Result<Self> {
        let mut through = self.tip.seq;
        while let Some(row) = self.log.last_of_kind("night_ended", through)? {
            // Half an amend is no place to stop, so the end that it set aside serves instead.
            let ended = self.voids_after(row.seq)?.of(row.action).is_none_or(|void| void.amended);
            if ended
                && (row.action == self.tip.action
                    || self.action(row.action + 1)?.declared.redoes.is_none())
            {
                return self.after(row.action);
            }
            through = row.seq.saturating_sub(1);
        }
        self.after(self.tip.action.min(1))
    }

    /// Does two pieces of reading at once, where the log is long enough to repay a second connection.
    pub fn both<A, B: Send>(
        &self,
        one: impl FnOnce() -> Result<A>,
        other: impl FnOnce(&Past<'_>) -> Result<B> + Send,
    ) -> Result<(A, B)> {
        let (tip, is_long) = (self.tip, self.tip.seq > SHORT_LOG);
        let Some(log) = is_long.then(|| self.log.second_reader(&tip)).flatten() else {
            return Ok((one()?, other(self)?));
        };
        std::thread::scope(|threads| {
            let other = threads.spawn(move || other(&Past { log: &log, tip }));
            Ok((one()?, other.join().map_err(|_| Error::new("the reading stopped short"))??))
        })
    }

    pub fn state(&self) -> Result<State> {
        self.load().map(|(state, _)| state)
    }

    /// The state, and how many events it took to get there from a snapshot.
    pub fn load(&self) -> Result<(State, u64)> {
        let mut through = self.tip.seq;
        let (from, mut state, voids) = loop {
            let Some(Snapshot { tip, state }) = self.log.snapshot(through, &code_version())? else {
                break (Tip::default(), State::default(), self.voids_after(0)?);
            };
            let voids = self.voids_after(tip.seq)?;
            // A snapshot is no use once something in it has been undone.
            through = match (
                voids.earliest.filter(|&action| action <= tip.action),
                serde_json::from_str(&state),
            ) {
                (None, Ok(state)) => break (tip, state, voids),
                (Some(action), _) => {
                    self.log.tip_after(action.saturating_sub(1))?.seq.min(tip.seq - 1)
                }
                (None, Err(_)) => tip.seq - 1,
            };
        };
        for read in reader::actions(self.log, from, &self.tip) {
            let (action, _) = read?;
            match voids.stands(action.number) {
                true => action.events.iter().for_each(|event| state.evolve(event)),
                false => action.events.iter().for_each(|event| state.counters.count(event)),
            }
        }
        Ok((state, self.tip.seq - from.seq))
    }

    /// The state once these actions are undone, without reading through all that was undone before.
    pub fn state_without(&self, undone: &[u64], now: State) -> Result<State> {
        for &number in undone {
            if self.action(number)?.changes_state() {
                return Ok(State { counters: now.counters, ..self.after(number - 1)?.state()? });
            }
        }
        Ok(now)
    }

    pub(super) fn voids_after(&self, seq: u64) -> Result<Voids> {
        let of_kind = |kind| self.log.rows_of_kind(kind, seq + 1..=self.tip.seq);
        Voids::read(of_kind("undone").chain(of_kind("redone")))
    }

    /// Enough of the undos after a row to say which actions stand, as far as `last`.
    pub fn voids_between(&self, seq: u64, last: u64) -> Result<Voids> {
        // Reading them all is quicker where there are few, or where most are wanted.
        let later = |seq| self.tip.seq.saturating_sub(seq);
        if later(seq) < 1_000 || later(self.log.tip_after(last)?.seq) < later(seq) / 2 {
            return self.voids_after(seq);
        }
        let undos = self.log.undos_reaching(last, seq + 1..=self.tip.seq)?.into_iter().map(Ok);
        Voids::read(undos.chain(self.log.rows_of_kind("redone", seq + 1..=self.tip.seq)))
    }

    pub fn action(&self, number: u64) -> Result<Action> {
        if number == 0 || number > self.tip.action {
            return Err(no_such_action(number));
        }
        reader::parse(&self.log.action_rows(number)?)
    }

    /// The events of one kind among some rows, standing or not, each with its row.
    pub fn of_kind_in(
        &self,
        kind: &'a str,
        seqs: RangeInclusive<u64>,
    ) -> impl Iterator<Item = Result<(Row, Event)>> + use<'a> {
        self.log.rows_of_kind(kind, seqs).map(|row| {
            let row = row?;
            reader::parse_row(&row).map(|event| (row, event))
        })
    }

    /// Every event of these kinds in order, standing or not. For kinds that are rare.
    pub fn of_kinds(&self, kinds: &[&str]) -> Result<Vec<(Row, Event)>> {
        with_events(self.log.rows_of_kinds(kinds, self.tip.seq)?)
    }

    pub fn standing_of_kinds(&self, kinds: &[&str]) -> Result<Vec<(Row, Event)>> {
        self.standing(self.of_kinds(kinds)?)
    }

    pub fn standing_with(&self, key: Key<'_>) -> Result<Vec<(Row, Event)>> {
        self.standing(with_events(self.log.keyed(key, self.tip.seq)?)?)
    }

    pub(super) fn standing(&self, mut events: Vec<(Row, Event)>) -> Result<Vec<(Row, Event)>> {
        if let Some(((first, _), (last, _))) = events.first().zip(events.last()) {
            let voids = self.voids_between(first.seq, last.action)?;
            events.retain(|(row, _)| voids.stands(row.action));
        }
        Ok(events)
    }
}
