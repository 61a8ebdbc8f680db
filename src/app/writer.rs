//! Writing actions: load, decide and append under one lock.

use super::secrets;
use crate::engine::decide::{self, Command, Decision, Request, declare};
use crate::engine::dice::hand::Hand;
use crate::engine::dice::key::Seed;
use crate::engine::event::{self, Action, DECLARED, Event, KeyAbandoned, KeyRevealed, KeySealed};
use crate::engine::rules::Circumstances;
use crate::engine::state::State;
use crate::error::{Error, Result, refuse};
use crate::history::past::{has_snapshots, save_snapshot};
use crate::history::{Past, Step};
use crate::store::{Log, Tip};
use crate::text::{comma_list, count};

/// Events between snapshots: few enough that a command in a long log costs what it does in a short one.
const SNAPSHOT_EVERY: u64 = 200;

pub struct Logged {
    /// None where the command had nothing to change.
    pub step: Option<Step>,
    /// What a secret hides, for the GM's eyes.
    pub hidden: Vec<Event>,
    pub notices: Vec<String>,
}

struct Head {
    state: State,
    tip: Tip,
    since_snapshot: u64,
}

pub struct Writer {
    log: Log,
    head: Option<Head>,
    /// Read once a transaction. A dry run puts a throwaway here.
    seed: Option<Seed>,
}

impl Writer {
    pub fn new(log: Log) -> Self {
        Self { log, head: None, seed: None }
    }

    pub fn log(&self) -> &Log {
        &self.log
    }

    /// Goes on through another connection to the same log, or to its continuation.
    pub fn reconnect(&mut self, log: Log) {
        self.log = log;
    }

    /// Catches up with whatever other processes have written.
    fn head(&mut self) -> Result<&mut Head> {
        let head = match self.head.take() {
            Some(head) if self.log.is_writing() || head.tip == self.log.tip()? => head,
            _ => {
                let past = Past::latest(&self.log)?;
                let (state, since_snapshot) = past.load()?;
                if since_snapshot >= 2 * SNAPSHOT_EVERY {
                    // A copy that cannot be written to is read the slow way.
                    let _ = self.give_a_copy_snapshots();
                }
                Head { state, tip: past.tip, since_snapshot }
            }
        };
        Ok(self.head.insert(head))
    }

    /// The log now, and its state.
    pub fn now(&mut self) -> Result<(Past<'_>, State)> {
        let head = self.head()?;
        let (tip, state) = (head.tip, head.state.clone());
        Ok((Past { log: &self.log, tip }, state))
    }

    pub fn begin(&mut self) -> Result<()> {
        self.log.begin()?;
        let tip = self.log.tip().inspect_err(|_| self.log.roll_back())?;
        self.head.take_if(|head| head.tip != tip);
        self.seed = None;
        Ok(())
    }

    pub fn commit(&mut self) -> Result<()> {
        self.log.commit().inspect_err(|_| self.roll_back())
    }

    pub fn roll_back(&mut self) {
        self.log.roll_back();
        self.head = None;
    }

    /// For the rest of this transaction, which must be rolled back, no campaign key is used.
    pub fn use_throwaway_seed(&mut self) -> Result<()> {
        self.seed = Some(Seed::random()?);
        Ok(())
    }

    /// Gives a log its seed, for `init` or `rekey` to seal.
    pub fn give_seed(&mut self, seed: Seed) -> Result<()> {
        if self.log.seed()?.is_some() {
            refuse!(
                "this log has its seed, and needs no new one";
                "if the seed has got out, end the night, make a copy with `rollbook share FILE` and rekey that"
            );
        }
        self.log.store_seed(&seed.0)
    }

    fn seed(&mut self) -> Result<Seed> {
        let stored = || self.log.seed().map(|master| master.map(Seed));
        let seed = self.seed.map_or_else(stored, |seed| Ok(Some(seed)))?.ok_or_else(|| {
            Error::new("this log is read-only: it is a copy without the seed of its dice")
                .hint("play on in the GM's own file, or if that is lost, run `rollbook rekey`")
        })?;
        Ok(*self.seed.insert(seed))
    }

    /// Decides and appends one action. The caller holds the transaction.
    pub fn perform(&mut self, order: Request, at: &str) -> Result<Logged> {
        let (before, tip) = self.head().map(|head| (head.state.clone(), head.tip))?;
        let (seed, number) = (self.seed()?, tip.action + 1);
        let Request { mut command, dice, anyway, secret, redoes } = order;
        let counters = &before.counters;
        let mut hand = match secret {
            true => Hand::new(dice, seed.nonce(number), 0, before.is_from_notes()),
            false => {
                let key =
                    seed.secret(counters.seal).key(counters.salt.as_deref().unwrap_or_default());
                Hand::new(dice, key, counters.streams, before.is_from_notes())
            }
        };
        let history = Past { log: &self.log, tip };
        let circumstances = Circumstances {
            revision: crate::engine::rules::REVISION,
            dice: &mut hand,
            history: &history,
            anyway: anyway.as_deref(),
            again: redoes.is_some(),
        };
        let Decision { mut events, mut state, mut notices } =
            decide::decide(&before, &command, circumstances)?;
        if let spare @ [_, ..] = &hand.spare()[..] {
            notices.push(format!(
                "{} not needed, and not logged: {}.",
                count(spare.len(), "spare die"),
                comma_list(spare)
            ));
        }
        let mut hidden = Vec::new();
        if secret {
            hidden = std::mem::take(&mut events);
            events.push(secrets::conceal(&self.log, &seed, number, &command, &hidden)?);
            (command, state) = (Command::Conceal {}, before.clone());
        }
        for event in key_events(&history, &seed, &command, &before)? {
            state.evolve(&event);
            events.push(event);
        }
        if events.is_empty() {
            return Ok(Logged { step: None, hidden, notices });
        }
        let declared = declare(&command, &events, anyway, redoes)?;
        let action = Action { number, seq: tip.seq + 1, at: at.into(), declared, events };
        let (after, tip) = self.append(&action, state)?;
        Ok(Logged { step: Some(Step { action, before, after, tip, void: None }), hidden, notices })
    }

    fn append(&mut self, action: &Action, mut state: State) -> Result<(State, Tip)> {
        let (mut tip, mut since_snapshot) =
            self.head().map(|head| (head.tip, head.since_snapshot))?;
        let declared = (DECLARED, event::to_json(&action.declared));
        let events = action.events.iter().map(|event| (event.kind(), event::to_json(event)));
        for (kind, body) in std::iter::once(declared).chain(events) {
            self.log.append(&tip.extend(action.number, &action.at, kind, body))?;
            since_snapshot += 1;
        }
        if action.undoes().is_some() {
            (state, since_snapshot) = Past { log: &self.log, tip }.load()?;
        }
        // After an upgrade or a rekey none is usable, and looking back would stay slow for good.
        if since_snapshot >= 2 * SNAPSHOT_EVERY && !has_snapshots(&self.log)? {
            self.log.drop_snapshots()?;
            self.fill_snapshots()?;
        }
        if since_snapshot >= SNAPSHOT_EVERY {
            save_snapshot(&self.log, tip, &state)?;
            since_snapshot = 0;
        }
        self.head = Some(Head { state: state.clone(), tip, since_snapshot });
        Ok((state, tip))
    }

    /// A players' copy comes without snapshots, and is never written to otherwise.
    fn give_a_copy_snapshots(&self) -> Result<()> {
        if self.log.is_writing() || self.log.seed()?.is_some() || has_snapshots(&self.log)? {
            return Ok(());
        }
        self.log.begin()?;
        let filled = self.log.drop_snapshots().and_then(|()| self.fill_snapshots());
        filled.and_then(|()| self.log.commit()).inspect_err(|_| self.log.roll_back())
    }

    /// Saves snapshots all along a log that came without any, as far as this version can read it.
    pub fn fill_snapshots(&self) -> Result<()> {
        let past = Past::latest(&self.log)?;
        let mut saved = 0;
        let Ok(steps) = past.walk(1..=past.tip.action) else { return Ok(()) };
        for step in steps.map_while(Result::ok) {
            if step.tip.seq - saved >= SNAPSHOT_EVERY {
                save_snapshot(&self.log, step.tip, &step.after)?;
                saved = step.tip.seq;
            }
        }
        Ok(())
    }
}

/// The events that `Command::key_events` promises, which need the seed.
fn key_events(
    past: &Past<'_>,
    seed: &Seed,
    command: &Command,
    state: &State,
) -> Result<Vec<Event>> {
    let open = state.counters.seal;
    let seal =
        |index| Event::from(KeySealed { index, commitment: seed.secret(index).commitment() });
    let next = || seal(open.saturating_add(1));
    Ok(match command {
        Command::Init { .. } => vec![seal(0)],
        Command::NightEnd { .. } => {
            vec![KeyRevealed { secret: hex::encode(seed.secret(open).0) }.into(), next()]
        }
        Command::Rekey {} => vec![KeyAbandoned { index: open }.into(), next()],
        Command::Reveal { action } => vec![secrets::reveal(past, seed, *action)?],
        _ => Vec::new(),
    })
}
