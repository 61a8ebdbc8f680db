//! Rolls and notes behind the screen, kept in the GM's own file.

use crate::engine::decide::{Command, require_concealed};
use crate::engine::dice::key::{Key, Seed};
use crate::engine::event::{Concealed, Event, Revealed, secret};
use crate::error::{Error, Result};
use crate::history::{Past, seeds::Seeds};
use crate::store::Log;

pub fn conceal(
    log: &Log,
    seed: &Seed,
    action: u64,
    command: &Command,
    events: &[Event],
) -> Result<Event> {
    let payload = secret::payload(command, events);
    log.store_secret(action, &payload)?;
    Ok(Concealed { digest: seed.nonce(action).digest(&payload) }.into())
}

/// What a concealed action hides, for the GM's eyes. Nothing is logged.
pub fn peek(past: &Past<'_>, action: u64) -> Result<Vec<Event>> {
    require_concealed(past, action)?;
    let opened = past.log.secret(action)?.and_then(|payload| secret::events(&payload));
    opened.ok_or_else(|| not_held(action))
}

fn not_held(action: u64) -> Error {
    Error::new(format!("this copy of the log does not hold the secret of action #{action}"))
        .hint("only the GM's own file and its backups have it")
}

pub fn reveal(past: &Past<'_>, action: u64) -> Result<Event> {
    let (concealed, seeds) = (past.action(action)?, Seeds::read(past.log)?);
    let payload = past.log.secret(action)?.ok_or_else(|| not_held(action))?;
    let fits = |nonce: &Key| {
        concealed.events.contains(&Concealed { digest: nonce.digest(&payload) }.into())
    };
    let nonce =
        seeds.all().map(|seed| seed.nonce(action)).find(fits).ok_or_else(|| not_held(action))?;
    Ok(Revealed { action, nonce: hex::encode(nonce.0), payload }.into())
}
