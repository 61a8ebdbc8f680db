//! An action and the table as JSON. Released keys are never renamed or dropped.

use crate::engine::event::Event;
use crate::engine::rules::{self, turns};
use crate::engine::state::{Figure, State};
use crate::history::Step;
use serde_json::{Value, json};

pub fn events(events: &[Event]) -> Value {
    events.iter().map(|event| json!({ "kind": event.kind(), "body": event })).collect()
}

pub fn step(step: &Step, today: &State) -> Value {
    let (action, told) = (&step.action, step.tell(today));
    let declared = json!({ "seq": action.seq, "kind": crate::engine::event::DECLARED, "body": action.declared });
    let events = action
        .numbered()
        .map(|(seq, event)| json!({ "seq": seq, "kind": event.kind(), "body": event }));
    json!({
        "action": action.number,
        "at": action.at,
        "night": step.after.night.or(step.before.night).map(|night| night.date),
        "undone": step.void.is_some(),
        "text": told.headline(),
        "working": told.working,
        "after": told.after,
        "marks": told.marks,
        "events": std::iter::once(declared).chain(events).collect::<Value>(),
    })
}

fn figure(state: &State, figure: &Figure) -> Value {
    let pools = |full: bool| -> serde_json::Map<_, _> {
        figure
            .pools
            .iter()
            .map(|pool| (pool.name.to_string(), json!(if full { pool.full } else { pool.now })))
            .collect()
    };
    json!({
        "pools": pools(false),
        "full": pools(true),
        "conditions": figure.conditions,
        "foe": figure.foe,
        "retired": figure.retired,
        "player": figure.player.and_then(|id| state.player(id).ok()).map(|player| &player.name),
        "remarks": rules::of(state).remarks(state, figure),
    })
}

pub fn status<'a>(state: &State, figures: impl Iterator<Item = &'a Figure>) -> Value {
    let names =
        |figures: Vec<&Figure>| figures.iter().map(|figure| json!(figure.name)).collect::<Value>();
    let fight = state.fight.as_ref().map(|fight| {
        json!({
            "number": fight.number,
            "title": fight.title,
            "round": fight.round,
            "figures": names(state.fighters().collect()),
            "yet_to_act": names(turns::waiting(state)),
            "next": turns::whose_turn(state).map(|figure| &figure.name),
        })
    });
    json!({
        "campaign": state.campaign.title,
        "rules": state.campaign.rules,
        "night": state.night.map(|night| night.date),
        "scene": state.scene,
        "fight": fight,
        "tokens": state.tokens,
        "owed": rules::of(state).owed(state).iter().map(|owed| &owed.reminder).collect::<Vec<_>>(),
        "characters": figures.map(|figure| (figure.name.to_string(), self::figure(state, figure))).collect::<serde_json::Map<_, _>>(),
    })
}

pub fn table(state: &State) -> Value {
    status(state, state.at_table())
}
