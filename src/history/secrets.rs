//! Rolls and notes behind the screen: the chain holds only a digest until they are revealed.

use super::Past;
use crate::engine::decide::{Command, require_concealed};
use crate::engine::dice::key::Seed;
use crate::engine::event::{self, Concealed, Event, Revealed};
use crate::error::{Error, Result};
use crate::store::Log;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

#[derive(Serialize, Deserialize)]
struct Payload<Body> {
    command: Command,
    events: Vec<Hidden<Body>>,
}

#[derive(Serialize, Deserialize)]
struct Hidden<Body> {
    kind: String,
    version: u32,
    body: Body,
}

pub fn conceal(
    log: &Log,
    seed: &Seed,
    action: u64,
    command: &Command,
    events: &[Event],
) -> Result<Event> {
    let hide = |body| Hidden { kind: Event::kind(body).into(), version: event::VERSION, body };
    let payload = event::to_json(&Payload {
        command: command.clone(),
        events: events.iter().map(hide).collect(),
    });
    log.store_secret(action, &payload)?;
    Ok(Concealed { digest: seed.nonce(action).digest(&payload) }.into())
}

/// What a concealed action hides, for the GM's eyes. Nothing is logged.
pub fn peek(past: &Past<'_>, action: u64) -> Result<Vec<Event>> {
    require_concealed(past, action)?;
    let opened = past.log.secret(action)?.and_then(|payload| open(&payload));
    opened.map(|(_, events)| events).ok_or_else(|| not_held(action))
}

fn not_held(action: u64) -> Error {
    Error::new(format!("this copy of the log does not hold the secret of action #{action}"))
        .hint("only the GM's own file and its backups have it")
}

pub fn reveal(past: &Past<'_>, seed: &Seed, action: u64) -> Result<Event> {
    let (nonce, concealed) = (seed.nonce(action), past.action(action)?);
    let matches = |payload: &String| {
        concealed.events.contains(&Concealed { digest: nonce.digest(payload) }.into())
    };
    let payload = past.log.secret(action)?.filter(matches).ok_or_else(|| not_held(action))?;
    Ok(Revealed { action, nonce: hex::encode(nonce.0), payload }.into())
}

/// The command and events inside a payload.
pub fn open(payload: &str) -> Option<(Command, Vec<Event>)> {
    let payload: Payload<Box<RawValue>> = serde_json::from_str(payload).ok()?;
    let parse = |hidden: &Hidden<Box<RawValue>>| {
        Event::parse(&hidden.kind, hidden.version, hidden.body.get()).ok()
    };
    Some((payload.command, payload.events.iter().map(parse).collect::<Option<_>>()?))
}
