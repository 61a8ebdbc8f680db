//! Turns, rounds and initiative. The order is advice, and no move is refused for coming out of it.

use super::effects::{self, ROUNDS_LEFT};
use super::game::{Game, Until};
use super::reckon::{Ground, Reckoning};
use crate::engine::event::{FigureId, Initiative, InitiativeSet, TurnTaken};
use crate::engine::rules::{Draft, turns};
use crate::engine::state::{Figure, State};
use crate::error::{Result, refuse};

pub const INITIATIVE: &str = "initiative";
pub const ROUND: &str = "round";
pub const COMMANDS: [&str; 3] = [INITIATIVE, ROUND, "i"];

/// Gives whether a new round began. A second action before that is part of the same turn.
pub fn take_turn(draft: &mut Draft<'_>, game: &Game, id: FigureId) -> Result<bool> {
    turns::require_fighter(draft, &*draft.figure(id)?)?;
    let again = turns::has_acted(&draft.state, id);
    let new_round = again && opens_a_round(&draft.state, id);
    if new_round {
        end(draft, game, true)?;
    }
    if !again || new_round {
        lapse(draft, game, id, |until| until == Until::Turn)?;
        if draft.state.fight.is_some() {
            draft.emit(TurnTaken { figure: id });
        }
    }
    Ok(new_round)
}

/// Once all have acted, the last of them may still be going on with their turn.
fn opens_a_round(state: &State, id: FigureId) -> bool {
    let acted = state.fight.as_ref().map_or(&[][..], |fight| &fight.acted);
    turns::round_is_over(state) && (acted.len() == 1 || acted.last() != Some(&id))
}

fn lapse(
    draft: &mut Draft<'_>,
    game: &Game,
    id: FigureId,
    ends: impl Fn(Until) -> bool,
) -> Result<()> {
    let mut brief = game.conditions.iter().filter(|condition| condition.until.is_some_and(&ends));
    brief.try_for_each(|condition| effects::remove(draft, id, &condition.name))
}

/// Each condition that is running down, and the rounds that it has left.
pub fn running(figure: &Figure) -> impl Iterator<Item = (&str, i64)> {
    let markers = figure.markers.iter();
    markers
        .filter_map(|marker| Some((marker.key.strip_prefix(ROUNDS_LEFT)?, marker.value.number()?)))
}

/// `by_a_move`: the command's own `--dice` are for that move, and not for this.
pub fn end(draft: &mut Draft<'_>, game: &Game, by_a_move: bool) -> Result<()> {
    for &id in &turns::require_fight(draft)?.figures {
        if !draft.figure(id)?.is("dead") {
            let mut reckoning = Reckoning::new(game, Ground::Playing(draft), id);
            reckoning.aside = by_a_move;
            reckoning.apply(&game.each_round, &format!("the {}'s end", game.round))?;
        }
        for (condition, left) in running(&*draft.figure(id)?) {
            match left {
                ..=1 => effects::remove(draft, id, condition)?,
                _ => draft.mark_number(id, &format!("{ROUNDS_LEFT}{condition}"), left - 1)?,
            }
        }
    }
    turns::start_round(draft)
}

pub fn leave_fight(draft: &mut Draft<'_>, game: &Game, id: FigureId) -> Result<()> {
    lapse(draft, game, id, |_| true)?;
    running(&*draft.figure(id)?)
        .try_for_each(|(condition, _)| effects::remove(draft, id, condition))
}

/// The highest goes first, and a tie keeps the fight's order.
pub fn initiative(draft: &mut Draft<'_>, game: &Game) -> Result<()> {
    let Some(formula) = &game.initiative else {
        refuse!("this game has no initiative"; "act in any order");
    };
    let mut order = Vec::new();
    for &figure in &turns::require_fight(draft)?.figures {
        if !draft.figure(figure)?.is("dead") {
            let working =
                Reckoning::new(game, Ground::Playing(draft), figure).sum(INITIATIVE, formula)?;
            order.push(Initiative { figure, working });
        }
    }
    order.sort_by_key(|place| -place.working.total);
    draft.emit(InitiativeSet { order });
    Ok(())
}
