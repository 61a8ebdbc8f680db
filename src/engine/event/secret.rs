//! What a secret roll or note hides. The chain holds only its digest until it is revealed.

use super::{Event, VERSION, to_json};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::value::RawValue;

#[derive(Serialize, Deserialize)]
struct Payload<Command, Body> {
    command: Command,
    events: Vec<Hidden<Body>>,
}

#[derive(Serialize, Deserialize)]
struct Hidden<Body> {
    kind: String,
    version: u32,
    body: Body,
}

pub fn payload(command: &impl Serialize, events: &[Event]) -> String {
    let hide = |body| Hidden { kind: Event::kind(body).into(), version: VERSION, body };
    to_json(&Payload { command, events: events.iter().map(hide).collect() })
}

/// The command and events inside a payload.
pub fn open<Command: DeserializeOwned>(payload: &str) -> Option<(Command, Vec<Event>)> {
    let payload: Payload<Command, Box<RawValue>> = serde_json::from_str(payload).ok()?;
    let parse = |hidden: &Hidden<Box<RawValue>>| {
        Event::parse(&hidden.kind, hidden.version, hidden.body.get()).ok()
    };
    Some((payload.command, payload.events.iter().map(parse).collect::<Option<_>>()?))
}

pub fn events(payload: &str) -> Option<Vec<Event>> {
    open::<serde::de::IgnoredAny>(payload).map(|(_, events)| events)
}
