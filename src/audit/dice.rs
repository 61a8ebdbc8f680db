//! The dice check: every face against its key, every key against its seal.

use super::{Check, Report};
use crate::engine::dice::carried::Carried;
use crate::engine::dice::key::{Key, Secret, Seed, from_hex};
use crate::engine::event::{Action, Concealed, Event, KeySealed, Revealed, Rolled, secret};
use crate::error::Result;
use crate::history::{Past, reader};
use crate::text::comma_list;
use std::collections::{BTreeMap, HashSet, VecDeque};

/// How much can be known of the open seal.
#[derive(Clone, Copy, PartialEq)]
enum Opening {
    Revealed(Secret),
    BySeed(Secret),
    Sealed,
    Never,
}

pub struct DiceCheck {
    seed: Option<Seed>,
    /// Rows before this one were sealed by a seed that has since been lost.
    seeded_from: u64,
    /// By `seq`: each reveal's secret, or none where the seal was abandoned.
    closings: BTreeMap<u64, Option<Secret>>,
    commitments: HashSet<String>,
    seal: Option<KeySealed>,
    opening: Opening,
    key: Option<Key>,
    next_stream: u64,
    /// The actions that the latest amend voided and has yet to log again.
    amending: VecDeque<u64>,
}

impl DiceCheck {
    pub fn new(past: &Past<'_>, seed: Option<Seed>) -> Result<Self> {
        let (mut closings, mut seeded_from) = (BTreeMap::new(), 0);
        for row in ["key_revealed", "key_abandoned"]
            .into_iter()
            .flat_map(|kind| past.log.rows_of_kind(kind, 0..=past.tip.seq))
        {
            let row = row?;
            let secret = match reader::parse_row(&row) {
                Ok(Event::KeyRevealed(revealed)) => from_hex(&revealed.secret).map(Secret),
                _ => None,
            };
            if row.kind == "key_abandoned" {
                seeded_from = row.seq;
            }
            closings.insert(row.seq, secret);
        }
        let (commitments, amending) = (HashSet::new(), VecDeque::new());
        Ok(Self {
            seed,
            seeded_from,
            closings,
            commitments,
            seal: None,
            opening: Opening::Never,
            key: None,
            next_stream: 0,
            amending,
        })
    }

    pub fn check(&mut self, action: &Action, before: &Past<'_>, report: &mut Report) {
        self.check_carried(action, before, report);
        for (seq, event) in action.numbered() {
            self.follow(seq, action.number, event, report);
            if let Event::Revealed(revealed) = event
                && let Err(fault) = self.check_secret(revealed, before)
            {
                report.find(Check::Dice, action.number, fault);
            }
        }
    }

    pub fn follow(&mut self, seq: u64, action: u64, event: &Event, report: &mut Report) {
        let fault = match event {
            Event::KeySealed(seal) => self.open(seq, seal),
            Event::KeySalted(salted) => {
                self.salt(&salted.salt);
                Ok(())
            }
            Event::KeyRevealed(revealed) => {
                let commitment =
                    from_hex(&revealed.secret).map(|secret| Secret(secret).commitment());
                let sealed = self.seal.as_ref().map(|seal| &seal.commitment);
                if commitment.as_ref() == sealed {
                    Ok(())
                } else {
                    Err("the key revealed is not the one that was sealed".into())
                }
            }
            Event::Rolled(rolled) => self.check_roll(action, rolled, report),
            _ => Ok(()),
        };
        if let Err(fault) = fault {
            report.find(Check::Dice, action, fault);
        }
    }

    fn open(&mut self, seq: u64, seal: &KeySealed) -> Result<(), String> {
        let expected =
            self.seal.replace(seal.clone()).map_or(0, |last| last.index.saturating_add(1));
        let fits = |secret: &Secret| secret.commitment() == seal.commitment;
        let own = self.seed.filter(|_| seq > self.seeded_from).map(|seed| seed.secret(seal.index));
        let closing = self.closings.range(seq..).next().map(|(_, secret)| *secret);
        self.opening = match (closing.flatten().filter(fits), own.filter(fits)) {
            (Some(secret), _) => Opening::Revealed(secret),
            (None, Some(secret)) => Opening::BySeed(secret),
            (None, None) if closing.is_none() => Opening::Sealed,
            (None, None) => Opening::Never,
        };
        self.salt("");
        if seal.index != expected {
            Err(format!("this is seal {}, where seal {expected} was due", seal.index))
        } else if !self.commitments.insert(seal.commitment.clone()) {
            Err("this seals a key that was used before, so its dice were known".into())
        } else if own.is_some_and(|secret| !fits(&secret)) {
            Err("this seals a key that the log's own seed does not give".into())
        } else {
            Ok(())
        }
    }

    fn salt(&mut self, salt: &str) {
        self.key = match self.opening {
            Opening::Revealed(secret) | Opening::BySeed(secret) => Some(secret.key(salt)),
            Opening::Sealed | Opening::Never => None,
        };
    }

    fn check_roll(
        &mut self,
        action: u64,
        rolled: &Rolled,
        report: &mut Report,
    ) -> Result<(), String> {
        let rolls = &mut report.rolls;
        let Some(stream) = rolled.stream else {
            *(if rolled.is_typed() { &mut rolls.typed } else { &mut rolls.carried }) += 1;
            return check_faces(rolled, None);
        };
        let due = std::mem::replace(&mut self.next_stream, stream.saturating_add(1));
        check_faces(rolled, self.key.as_ref())?;
        if stream != due {
            let how = if stream > due { "a roll was skipped" } else { "a roll was used again" };
            return Err(format!("this is seeded roll {stream}, where {due} was due: {how}"));
        }
        match self.opening {
            Opening::Revealed(_) => rolls.verified += 1,
            Opening::BySeed(_) => rolls.by_seed += 1,
            Opening::Sealed => rolls.sealed += 1,
            Opening::Never => rolls.uncheckable += 1,
        }
        if matches!(self.opening, Opening::BySeed(_) | Opening::Sealed) {
            report.notices.add_sealed(action);
        }
        Ok(())
    }

    /// A carried die must be the next unused one of the action that this one logs again.
    fn check_carried(&mut self, action: &Action, before: &Past<'_>, report: &mut Report) {
        let mut carried = Carried::default();
        if let Some(original) = action.declared.redoes {
            while self.amending.front().is_some_and(|&next| next < original) {
                self.amending.pop_front();
            }
            match (self.amending.pop_front() == Some(original)).then(|| before.action(original)) {
                Some(Ok(original)) => carried = Carried::from_action(&original),
                _ => report.find(
                    Check::Dice,
                    action.number,
                    format!("it claims the dice of #{original}, which no amend has just set aside"),
                ),
            }
        } else {
            let undone = action.undoes().filter(|undone| undone.amending);
            self.amending =
                undone.map(|undone| undone.actions.iter().copied().collect()).unwrap_or_default();
        }
        for (_, rolled) in action.rolls() {
            let sound = rolled.faces.iter().all(|&face| {
                match (rolled.from, carried.take(rolled.sides, &rolled.purpose)) {
                    (Some(from), had) => {
                        had == Some((face, from, rolled.was_typed)) && rolled.stream.is_none()
                    }
                    (None, had) => had.is_none() || rolled.is_typed(),
                }
            });
            if !sound {
                let fault = match rolled.from {
                    Some(from) => format!(
                        "its d{} is said to be carried over from event {from}, which is not an unused die of the action that it replaces",
                        rolled.sides
                    ),
                    None => format!(
                        "its d{} was rolled again, where the old die should have been carried over",
                        rolled.sides
                    ),
                };
                report.find(Check::Dice, action.number, fault);
            }
        }
    }

    fn check_secret(&self, revealed: &Revealed, before: &Past<'_>) -> Result<(), String> {
        let not_it = || format!("this is not what was concealed at #{}", revealed.action);
        let nonce = from_hex(&revealed.nonce).map(Key).ok_or_else(not_it)?;
        let concealed = before.action(revealed.action).map_err(|_| not_it())?;
        if !concealed.events.contains(&Concealed { digest: nonce.digest(&revealed.payload) }.into())
        {
            return Err(not_it());
        }
        if self.seed.is_some_and(|seed| {
            concealed.seq > self.seeded_from && seed.nonce(revealed.action) != nonce
        }) {
            return Err("the secret's dice were not those of the log's own seed".into());
        }
        let events = secret::events(&revealed.payload).ok_or_else(not_it)?;
        let mut due = 0..;
        for event in &events {
            if let Event::Rolled(rolled) = event {
                if rolled.from.is_some() || (rolled.stream.is_some() && rolled.stream != due.next())
                {
                    return Err("the secret roll skipped or borrowed dice".into());
                }
                check_faces(rolled, Some(&nonce))?;
            }
        }
        Ok(())
    }
}

fn check_faces(rolled: &Rolled, key: Option<&Key>) -> Result<(), String> {
    let Rolled { sides, faces, .. } = rolled;
    let list = |faces: &mut dyn Iterator<Item = u32>| {
        comma_list(faces.take(12).map(|face| face.to_string()))
    };
    if faces.is_empty() || faces.iter().any(|face| !(1..=*sides).contains(face)) {
        return Err(format!("a d{sides} cannot show {}", list(&mut faces.iter().copied())));
    }
    if let Some((key, stream)) = key.zip(rolled.stream) {
        let given = || key.faces(stream, *sides).take(faces.len());
        if !given().eq(faces.iter().copied()) {
            let (logged, given) = (list(&mut faces.iter().copied()), list(&mut given()));
            return Err(format!(
                "the log has {logged} on the d{sides} ({}), but the key gives {given}",
                rolled.purpose
            ));
        }
    }
    Ok(())
}
