//! Correcting an action: it and its successors are voided, then decided afresh with their old dice.

use super::{Logged, Past, Request, Step, Writer};
use crate::engine::decide::Command;
use crate::engine::dice::{carried::Carried, hand::GivenDice};
use crate::engine::event::Action;
use crate::engine::state::History;
use crate::error::{ErrorKind, Result, refuse};

/// The action that a bare `amend` means.
pub fn latest(past: &Past<'_>) -> Result<u64> {
    let mut most = 1;
    loop {
        let found = past.undoable(0, most)?;
        match found.iter().find(|facts| !facts.concealed) {
            Some(facts) => return Ok(facts.number),
            None if found.len() == most => most *= 4,
            None => {
                refuse!("there is nothing to amend"; "see what stands with `rollbook log --last 20`")
            }
        }
    }
}

/// The action that stands in the place of one that was amended, perhaps more than once.
pub fn successor(past: &Past<'_>, number: u64) -> Result<Option<u64>> {
    let Some(void) = past.step(number)?.void.filter(|void| void.amended) else { return Ok(None) };
    for later in void.by + 1..=past.tip.action {
        match past.action(later)?.declared.redoes {
            Some(original) if original == number => {
                return Ok(successor(past, later)?.or(Some(later)));
            }
            Some(_) => {}
            None => break,
        }
    }
    Ok(None)
}

/// An action's own command, to be decided again with its own dice.
pub fn again(action: &Action) -> Result<Request> {
    Ok(Request {
        dice: GivenDice { carried: Some(Carried::from_action(action)), ..GivenDice::default() },
        anyway: action.declared.anyway.clone(),
        redoes: Some(action.number),
        ..Command::declared(&action.declared)?.for_redoing().into()
    })
}

/// Another order in an action's place, with that action's dice and ids.
pub fn in_place_of(action: &Action, mut order: Request) -> Result<Request> {
    if order.secret || order.command.is_about_the_record() {
        refuse!("that command cannot stand in for another"; "give a command of play, such as attack or spend");
    }
    order.command.inherit_ids(&Command::declared(&action.declared)?);
    if action.has("key_salted") {
        order.command = order.command.for_redoing();
    }
    order.dice.carried = Some(Carried::from_action(action));
    Ok(Request { redoes: Some(action.number), ..order })
}

/// Voids an action and all after it, and gives them back in order, to be logged again.
pub fn set_aside(book: &mut Writer, number: u64, at: &str) -> Result<(Logged, Vec<Step>)> {
    let undo = book.perform(Command::Amend { at: number }.into(), at)?;
    let (past, _) = book.now()?;
    let mut originals = past.walk(number..=past.tip.action)?.collect::<Result<Vec<Step>>>()?;
    originals.retain(|step| step.void.is_some_and(|void| void.by == past.tip.action));
    Ok((undo, originals))
}

/// Logs an action that was set aside again, as it was.
pub fn redo(book: &mut Writer, action: &Action, at: &str) -> Result<Logged> {
    book.perform(again(action)?, at).map_err(|error| match error.is_refusal() {
        false => error,
        true => error
            .within(format_args!("with that change, action #{} becomes impossible", action.number))
            .hint(format!("take it back first with `rollbook undo --from {}`", action.number))
            .of_kind(ErrorKind::Refused),
    })
}
