//! The words that say what should have been otherwise, which `what-if` and `ruling` share.

use super::Call;
use super::grammar::take_flag;
use super::scope::Look;
use crate::engine::decide::Instead;
use crate::engine::dice::typed::{self, Typed};
use crate::engine::rules::{self, options, sheet};
use crate::engine::state::State;
use crate::error::{Result, refuse};
use crate::history::Step;

/// The faces, if the words are `--dice FACES` and nothing else.
pub fn only_dice(words: &[String]) -> Result<Option<Vec<Typed>>> {
    let mut rest = words.to_vec();
    match (&[take_flag(&mut rest, "--dice")?, take_flag(&mut rest, "-d")?].concat()[..], &rest[..])
    {
        ([faces], []) => typed::parse(faces).map(Some),
        _ => Ok(None),
    }
}

/// Takes a flag that has no value out of an inner command's words.
pub fn take_switch(words: &mut Vec<String>, name: &str) -> bool {
    let length = words.len();
    words.retain(|word| word != name);
    words.len() < length
}

/// Reads a command, `--dice`, `--rule` or `--strike` as it applies to one action.
pub fn read(call: &mut Call<'_>, step: &Step, mut words: Vec<String>) -> Result<Instead> {
    let mut instead = Instead { strike: take_switch(&mut words, "--strike"), ..Instead::default() };
    let today = call.app.look_back(call.asker.role)?.state;
    for (option, value) in sheet::split_pairs(&take_flag(&mut words, "--rule")?)? {
        match (option.as_str(), value.parse()) {
            ("revision", Ok(revision @ 1..=rules::REVISION)) => instead.revision = Some(revision),
            ("revision", _) => {
                refuse!("there is no revision {value} of the rules"; "today's is {}", rules::REVISION)
            }
            _ => {
                let (option, value) = options::find(&today, &option, &value)?;
                instead.rules.push((option.into(), value.into()));
            }
        }
    }
    if words.is_empty() {
        return Ok(instead);
    } else if instead.strike {
        refuse!("an action that is struck has no other version"; "give --strike or a command, not both");
    } else if let Some(faces) = only_dice(&words)? {
        return Ok(Instead { dice: faces.iter().map(Typed::word).collect(), ..instead });
    }
    let make = call.inner_request(&words)?;
    let look = call.app.look_back(call.asker.role)?;
    // Today's counts, so that a new foe takes no id that a later one has.
    let state = State { counters: today.counters, ..step.before.clone() };
    let then = Look { past: look.past.after(step.action.number - 1)?, state, ..look };
    let request = make(&mut then.scope())?.in_place_of(&step.action, &[])?;
    let dice = request.dice.typed.iter().flatten().map(Typed::word).collect();
    let anyway = request.anyway.or_else(|| step.action.declared.anyway.clone());
    Ok(Instead { command: Some(request.command), dice, anyway, ..instead })
}
