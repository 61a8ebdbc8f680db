//! A fight in a few sentences: who fought, how long, the turning blows, who fell.

use super::Site;
use crate::engine::event::{Event, FigureId, Resolved};
use crate::engine::state::{Fight, State};
use crate::history::standing::Entry;
use crate::history::story::{Cast, condition_words};
use crate::pages::model::Line;
use crate::text::{Word, and_list, count};
use std::collections::{BTreeMap, BTreeSet};

/// More names than this in one list are counted.
const MOST_NAMED: usize = 8;

#[derive(Default)]
pub struct Summary {
    /// By whether they are foes.
    sides: [BTreeMap<FigureId, String>; 2],
    rounds: BTreeSet<i32>,
    /// The heaviest blow that each side took, and its sentence.
    heaviest: [Option<(i64, Line)>; 2],
    /// How each figure last fell, in the order of their first falls.
    falls: Vec<(FigureId, Line)>,
}

/// Who or what hurt a figure, in the words of the time.
#[derive(Clone)]
pub struct Cause(Option<FigureId>, Word);

impl Cause {
    /// For the event at this place.
    pub fn of(events: &[Event], at: usize, hurt: FigureId, cast: &Cast<'_>) -> Option<Self> {
        // Another victim's save, or their roll to stay conscious, harms nobody.
        let is_a_victims = |own: &Resolved, earlier: &[Event]| {
            let hurts =
                |event: &Event| matches!(event, Event::Damaged(e) if e.figure == own.figure);
            cast.rules.is_resisting(own) || own.target.is_none() && earlier.iter().rev().any(hurts)
        };
        events[..at].iter().enumerate().rev().find_map(|(place, event)| match event {
            Event::Resolved(e) if e.figure != hurt && is_a_victims(e, &events[..place]) => None,
            Event::Resolved(e) if e.figure != hurt => {
                Some(Self(Some(e.figure), cast.figure(e.figure).into()))
            }
            Event::Resolved(e) => Some(Self(None, e.reason.as_deref()?.into())),
            _ => None,
        })
    }

    /// One who is still at the table goes by today's name.
    pub fn words<'a>(&'a self, today: &'a State) -> &'a str {
        self.0.and_then(|id| today.get(id)).map_or(&self.1, |figure| &figure.name)
    }
}

fn named(side: &BTreeMap<FigureId, String>) -> String {
    let more = (side.len() > MOST_NAMED).then(|| count(side.len() - MOST_NAMED + 1, "other"));
    let shown = side.values().take(MOST_NAMED - usize::from(more.is_some()));
    and_list(shown.chain(&more))
}

impl Summary {
    pub fn add(&mut self, site: &Site<'_>, entry: &Entry, fight: &Fight) {
        let (step, events) = (&entry.step, site.rulings.counted(entry));
        let cast = Cast::new([site.state, &step.after, &step.before]);
        let is_foe = |id| step.after.get(id).or(step.before.get(id)).is_none_or(|own| own.foe);
        if self.sides.iter().all(BTreeMap::is_empty) || step.action.has("fight_joined") {
            for &id in &fight.figures {
                self.sides[usize::from(is_foe(id))]
                    .entry(id)
                    .or_insert_with(|| cast.figure(id).into());
            }
        }
        // A round went by, even if a ruling has struck out all that was done in it.
        let logged = entry.as_logged.as_ref().unwrap_or(step);
        self.rounds.extend(logged.action.has("turn_taken").then_some(fight.round));
        let cited = |text: String| {
            let line = Line::from(text + " (").then(site.cite(entry.first)).text(")");
            match entry.doubt() {
                Some(by) => line
                    .text(", but that was ")
                    .then(site.citing(&by.mark(entry.first), &[by.ruling])),
                None => line,
            }
        };
        for (at, event) in events.iter().enumerate() {
            match event {
                Event::Damaged(blow) if blow.lost > 0 && entry.doubt().is_none() => {
                    let heaviest = &mut self.heaviest[usize::from(is_foe(blow.figure))];
                    if heaviest.as_ref().is_none_or(|(most, _)| blow.lost > *most) {
                        let to = Cause::of(events, at, blow.figure, &cast)
                            .map(|by| format!(" to {}", by.1));
                        let (name, pool) = (cast.figure(blow.figure), cast.rules.label(&blow.pool));
                        *heaviest = Some((
                            blow.lost,
                            cited(format!(
                                "{name} lost {} {pool}{}",
                                blow.lost,
                                to.unwrap_or_default()
                            )),
                        ));
                    }
                }
                Event::ConditionGained(e) => {
                    let is_dying = |state: &State| {
                        state.get(e.figure).is_some_and(|own| cast.rules.is_forced_to_roll(own))
                    };
                    let (how, to) = match e.condition.as_str() {
                        "dead" => ("was killed".into(), "by"),
                        // One who pulls through fell earlier.
                        _ if is_dying(&step.before) => continue,
                        _ if is_dying(&step.after) => ("fell".into(), "to"),
                        held if cast.rules.beaten().contains(&held) => ("fell".into(), "to"),
                        held if !cast.rules.down().contains(&held) => continue,
                        "unconscious" => ("fell".into(), "to"),
                        held => (format!("was left {}", condition_words(held)), "by"),
                    };
                    let by =
                        Cause::of(events, at, e.figure, &cast).map(|by| format!(" {to} {}", by.1));
                    let fall = (
                        e.figure,
                        cited(format!("{} {how}{}", cast.figure(e.figure), by.unwrap_or_default())),
                    );
                    match self.falls.iter_mut().find(|(id, _)| *id == e.figure) {
                        Some(earlier) => *earlier = fall,
                        None => self.falls.push(fall),
                    }
                }
                _ => {}
            }
        }
    }

    pub fn foes(&self) -> impl Iterator<Item = &str> {
        self.sides[1].values().map(String::as_str)
    }

    pub fn sentences(self, round: &str, is_over: bool) -> Line {
        let who = match self.sides.each_ref().map(named) {
            [party, foes] if party.is_empty() && foes.is_empty() => "Nobody fought".into(),
            [party, foes] if party.is_empty() || foes.is_empty() => format!("{party}{foes} fought"),
            [party, foes] => format!("{party} fought {foes}"),
        };
        let length =
            (!self.rounds.is_empty()).then(|| format!(" for {}", count(self.rounds.len(), round)));
        let mut line = Line::from(format!("{who}{}.", length.unwrap_or_default()));
        let blows: Vec<Line> =
            self.heaviest.into_iter().rev().flatten().map(|(_, blow)| blow).collect();
        if !blows.is_empty() {
            line = line.text(if blows.len() > 1 {
                " In the hardest blows, "
            } else {
                " In the hardest blow, "
            });
            line = line.then(Line::joined(blows, ", and ")).text(".");
        }
        let more = self.falls.len().saturating_sub(MOST_NAMED);
        let falls = self.falls.into_iter().take(MOST_NAMED).map(|(_, fall)| fall);
        match Line::joined(
            falls.chain((more > 0).then(|| format!("{more} more fell").into())),
            ". ",
        ) {
            none if none.is_empty() => line.text(if is_over { " Nobody fell." } else { "" }),
            falls => line.text(" ").then(falls).text("."),
        }
    }
}
