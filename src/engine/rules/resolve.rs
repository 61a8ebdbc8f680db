//! From the words given for a move to the move that the log declares.

use super::described::{Argument, Described, Fields, Takes};
use super::{Move, RuleSet, sheet, turns};
use crate::engine::state::{Figure, State};
use crate::error::{Error, ErrorKind, Result};
use crate::text::{self, comma_list};
use serde_json::{Value, json};

/// Reads what can be read with no look at the table. A fault here is one of usage.
pub fn check(takes: Takes, typed: &str) -> Result<Value> {
    let read = match takes {
        Takes::Number => text::number(typed).map(Value::from),
        Takes::Amount => sheet::within(typed, &(0..=crate::limits::NUMBER)).map(Value::from),
        Takes::Read(read, _) => read(typed),
        Takes::OneOf(all) if !all.contains(&typed) => {
            let error = Error::new(format!("invalid value '{}'", text::excerpt(typed, 30)));
            Err(error.hint(format!("choose from {}", comma_list(all))))
        }
        _ => Ok(typed.into()),
    };
    read.map_err(|error| error.of_kind(ErrorKind::Usage))
}

/// `given` holds the words for each argument in turn, and `tag` is the move's name in the log.
pub fn resolve(
    rules: &dyn RuleSet,
    (tag, described): (&str, &Described),
    mut given: Vec<Vec<String>>,
    state: &State,
) -> Result<Move> {
    if described.has_actor() {
        assume_actor(described, &mut given, state)?;
    }
    let mut given: Vec<_> = described.arguments.iter().zip(given).collect();
    given.sort_by_key(|(argument, _)| matches!(argument.takes, Takes::Named(_)));
    let mut fields = Fields::new();
    for (argument, words) in given {
        let read = |typed: &String| match argument.takes {
            Takes::Nothing => Ok(json!(typed == "true")),
            Takes::Actor | Takes::Figure => state.find_figure(typed).map(|id| json!(id)),
            Takes::Text => text::clean_text(typed).map(Value::from),
            Takes::Pair => sheet::split_pair(typed).map(|pair| json!(pair)),
            Takes::Named(kind) => rules.find(kind, typed, &fields, state).map(|name| json!(name)),
            takes => check(takes, typed),
        };
        let mut values = words.iter().map(read).collect::<Result<Vec<_>>>()?;
        let value = if argument.many { Some(values.into()) } else { values.pop() };
        fields.extend(value.map(|value| (argument.id.to_owned(), value)));
    }
    rules.complete(tag, &mut fields, state)?;
    let declared = json!({ rules.tag(): { tag: fields } });
    serde_json::from_value(declared).map_err(|cause| Error::new(cause.to_string()))
}

/// Who makes a move that names nobody. `example` is that move with a name.
pub fn assumed_actor<'s>(state: &'s State, example: &str) -> Result<&'s Figure> {
    turns::next_to_act(state).ok_or_else(|| {
        let (who, kind) = match example.starts_with("attack") {
            true => ("attacker", ErrorKind::Refused),
            false => ("one who acts", ErrorKind::Usage),
        };
        let error = format!("it is not plain whose turn it is, so the {who} must be named");
        let hint = format!("give the name first, as in `rollbook {example}`");
        Error::new(error).hint(hint).of_kind(kind)
    })
}

/// Where the first word is not the actor, moves the words along and puts the actor first.
fn assume_actor(described: &Described, given: &mut [Vec<String>], state: &State) -> Result<()> {
    let places: Vec<&Argument> = described.arguments.iter().filter(|a| a.long.is_none()).collect();
    let words = given[..places.len()].concat();
    let has_room = words.len() < places.len() || places.iter().any(|place| place.many);
    let too_few = words.len() < places.iter().filter(|place| place.required).count();
    let names_nobody = || state.find_figure(&words[0]).is_err();
    if !(too_few || has_room && names_nobody() && turns::next_to_act(state).is_some()) {
        return Ok(());
    }
    let actor = assumed_actor(state, described.example)?;
    let mut words = std::iter::once(actor.name.to_string()).chain(words);
    for (place, given) in places.iter().zip(given) {
        *given = words.by_ref().take(if place.many { usize::MAX } else { 1 }).collect();
    }
    Ok(())
}
