//! What a field could be just now. Tab, the forms and the API all offer the same.

use super::access::Role;
use crate::engine::event::FigureId;
use crate::engine::rules::described::{Argument, Takes};
use crate::engine::rules::invocation::Invocation;
use crate::engine::rules::layout::Changeable;
use crate::engine::rules::{self, turns};
use crate::engine::state::{Figure, State};
use crate::text::capitalised;
use std::collections::HashSet;

const USUAL_DICE: [&str; 8] = ["d4", "d6", "2d6", "d8", "d10", "d12", "d20", "d100"];

#[derive(Clone)]
pub struct Choice {
    /// What is typed or sent.
    pub value: String,
    pub label: String,
    pub figure: Option<FigureId>,
}

impl Choice {
    pub fn plain(text: impl Into<String>) -> Self {
        let value = text.into();
        Self { label: value.clone(), value, figure: None }
    }

    fn figure(figure: &Figure) -> Self {
        Self { figure: Some(figure.id), ..Self::plain(figure.name.as_str()) }
    }
}

/// The figures that a field may name, with the likeliest first.
pub fn figures<'s>(
    takes: Takes,
    actor: Option<&Figure>,
    state: &'s State,
    role: Role,
) -> Vec<&'s Figure> {
    let mut figures: Vec<&Figure> = state.at_table().collect();
    let is_ally = |figure: &Figure| figure.foe == actor.is_some_and(|actor| actor.foe);
    match takes {
        Takes::Actor => figures.retain(|figure| role.plays(figure)),
        Takes::Foe => {
            figures.retain(|figure| actor.is_none_or(|actor| actor.id != figure.id));
            figures.sort_by_key(|figure| (is_ally(figure), !turns::can_act(state, figure)));
        }
        Takes::Ally => figures.sort_by_key(|figure| !is_ally(figure)),
        _ => {}
    }
    figures
}

/// `given` is the rest of the command, as far as it has been filled in.
pub fn choices(argument: &Argument, given: &Invocation, state: &State, role: Role) -> Vec<Choice> {
    let rules = rules::of(state);
    let keyed = |key: &str| {
        let is_a_key = key.starts_with(char::is_lowercase);
        Choice {
            label: if is_a_key { rules.label(key) } else { capitalised(key) },
            ..Choice::plain(key)
        }
    };
    let players = || state.players.iter().map(|player| Choice::plain(player.name.as_str()));
    let named = |figure: &Figure| Choice::plain(figure.name.as_str());
    let mut all: Vec<Choice> = match (argument.takes, role) {
        (takes, _) if takes.is_figure() => {
            let figures = figures(takes, given.figure("name", state), state, role);
            figures.into_iter().map(Choice::figure).collect()
        }
        (Takes::Player, _) => players().collect(),
        (Takes::Signer, Role::Player(id)) => {
            let own = state.player(id).ok().map(|player| Choice::plain(player.name.as_str()));
            own.into_iter()
                .chain(state.at_table().filter(|own| role.plays(own)).map(named))
                .collect()
        }
        (Takes::Person | Takes::Signer, _) => {
            let gm = Choice::plain(state.campaign.gm.as_deref().unwrap_or("GM"));
            [gm].into_iter().chain(players()).chain(state.at_table().map(named)).collect()
        }
        (Takes::Date | Takes::Night, _) => ["today", "yesterday"].map(keyed).into(),
        (Takes::Page, _) => [Choice { label: "The front page".into(), ..Choice::plain("front") }]
            .into_iter()
            .chain(state.characters().map(named))
            .collect(),
        (Takes::Dice, _) => USUAL_DICE.map(Choice::plain).into(),
        (Takes::Sheet | Takes::FoeSheet, _) => rules.layout().keys().map(keyed).collect(),
        (Takes::Changes, _) => {
            let rows = rules.layout().rows().filter(|row| row.changeable != Changeable::No);
            let rows = rows.map(|row| Choice {
                label: row.label.to_string(),
                ..Choice::plain(row.key.as_str())
            });
            let each_round = |pool| {
                [("lose", "lost"), ("regain", "regained")].map(|(key, words)| Choice {
                    label: format!("{} {words} each {}", rules.label(pool), rules.round()),
                    ..Choice::plain(format!("{key}:{pool}"))
                })
            };
            let regained =
                rules.layout().tracks.iter().map(|pool| pool.as_str()).flat_map(each_round);
            rows.chain(regained).collect()
        }
        (Takes::OneOf(all) | Takes::Read(_, all), _) => all.iter().map(|key| keyed(key)).collect(),
        (Takes::Choice(offers) | Takes::Suggested(offers), _) => {
            offers(state, given).iter().map(|key| keyed(key)).collect()
        }
        (Takes::Named(kind), _) => {
            let owners = owners(given, argument.owner.unwrap_or("name"), state);
            let thing = |key: &str| match key.starts_with(char::is_lowercase) {
                true => {
                    Choice { label: rules::wording::thing_label(state, key), ..Choice::plain(key) }
                }
                false => keyed(key),
            };
            owners.flat_map(|figure| rules.offer(kind, figure)).map(thing).collect()
        }
        _ => Vec::new(),
    };
    let mut seen = HashSet::new();
    all.retain(|choice| seen.insert(choice.value.clone()));
    all
}

/// The figure that a field names or, until it names one, everybody.
fn owners<'s>(
    given: &Invocation,
    field: &str,
    state: &'s State,
) -> impl Iterator<Item = &'s Figure> + use<'s> {
    let named = given.figure(field, state).map(|figure| figure.id);
    state.at_table().filter(move |figure| named.is_none_or(|id| id == figure.id))
}

/// Offers the pools of the figure that a command names.
pub fn pools(state: &State, given: &Invocation) -> Vec<String> {
    let pools = owners(given, "name", state).flat_map(|figure| &figure.pools);
    pools.map(|pool| pool.name.to_string()).collect()
}
