//! A page for each character: sheet, state, nights, fights and wounds.

use super::{Gathered, Site};
use crate::engine::event::{Event, FigureId};
use crate::engine::state::{Figure, State};
use crate::history::Step;
use crate::history::attendance::Attendance;
use crate::history::story::{Cast, condition_words};
use crate::pages::model::{Block, Line, Page, Section, Table};
use crate::text::dates::{Date, long};
use crate::text::{capitalised, comma_list, count};
use std::collections::{BTreeSet, HashMap};

#[derive(Default)]
struct Career {
    nights: BTreeSet<Date>,
    fights: BTreeSet<u32>,
    /// The action, the harm and who did it.
    wounds: Vec<(u64, String, String)>,
}

#[derive(Default)]
pub struct Careers(HashMap<FigureId, Career>);

impl Careers {
    /// Takes in a standing action, logged on the night of `date` if on any.
    pub fn add(&mut self, step: &Step, date: Option<Date>, attendance: &Attendance, today: &State) {
        let (state, events) = (&step.after, &step.action.events);
        let has = |test: fn(&Event) -> bool| events.iter().any(test);
        if let Some((date, night)) = date
            .filter(|_| {
                has(|e| {
                    matches!(
                        e,
                        Event::NightStarted(_) | Event::NightEnded(_) | Event::CharacterAdded(_)
                    )
                })
            })
            .and_then(|date| attendance.nights.get_key_value(&date))
        {
            let came = |figure: &&Figure| {
                !figure.retired
                    && !figure.is("dead")
                    && figure.player.is_none_or(|id| night.mark(id).attended())
            };
            state
                .characters()
                .filter(came)
                .for_each(|figure| self.of(figure.id).nights.extend([*date]));
        }
        if let Some(fight) = state
            .fight
            .as_ref()
            .filter(|_| has(|e| matches!(e, Event::FightStarted(_) | Event::FightJoined(_))))
        {
            state
                .fighters()
                .filter(|figure| !figure.foe)
                .for_each(|figure| self.of(figure.id).fights.extend([fight.number]));
        }
        for (at, event) in events.iter().enumerate() {
            if let Event::Damaged(blow) = event
                && blow.lost > 0
                && state.get(blow.figure).is_some_and(|figure| !figure.foe)
            {
                let cast = Cast::new([today, state, &step.before]);
                let after = events[at..].iter().filter_map(|event| match event {
                    Event::Injured(e) if e.figure == blow.figure => {
                        Some(format!("injury ({})", e.place))
                    }
                    Event::ConditionGained(e) if e.figure == blow.figure => {
                        Some(condition_words(&e.condition))
                    }
                    _ => None,
                });
                let harm = comma_list(
                    [format!("{} {}", blow.lost, cast.rules.label(&blow.pool))]
                        .into_iter()
                        .chain(after),
                );
                let cause = events[..at].iter().rev().find_map(|event| match event {
                    Event::Resolved(e) if e.figure != blow.figure => {
                        Some(cast.figure(e.figure).to_owned())
                    }
                    Event::Resolved(e) => e.reason.clone(),
                    _ => None,
                });
                self.of(blow.figure).wounds.push((
                    step.action.number,
                    harm,
                    cause.unwrap_or_default(),
                ));
            }
        }
    }

    fn of(&mut self, id: FigureId) -> &mut Career {
        self.0.entry(id).or_default()
    }
}

fn sheet(figure: &Figure, cast: &Cast<'_>) -> Vec<Block> {
    let pools = cast.tracks(figure).into_iter().chain(cast.others(figure));
    let pools = pools.map(|pool| {
        [cast.rules.label(&pool.name), pool.now.to_string(), pool.full.to_string()]
            .map(Line::from)
            .into()
    });
    let others = figure.sheet.iter().filter(|entry| cast.rules.pool_of(&entry.key).is_none());
    let others =
        comma_list(others.map(|entry| format!("{} {}", cast.rules.label(&entry.key), entry.value)));
    let table =
        (!figure.pools.is_empty()).then(|| Table::block("pools", &["Pool", "Now", "Full"], pools));
    (!others.is_empty()).then(|| Block::text(others + ".")).into_iter().chain(table).collect()
}

pub fn page(site: &Site<'_>, figure: &Figure, gathered: &Gathered) -> Option<Page> {
    let (cast, empty) = (Cast::of(site.state), Career::default());
    let career = gathered.careers.0.get(&figure.id).unwrap_or(&empty);
    let now = [cast.wounds(figure)]
        .into_iter()
        .chain(figure.retired.then(|| "retired".into()))
        .chain(cast.rules.remarks(site.state, figure));
    let facts = [
        ("Played by", figure.player.map_or("", |id| cast.player(id)).to_owned()),
        ("Once called", comma_list(&figure.former_names)),
        ("Now", capitalised(&comma_list(now.filter(|part| !part.is_empty())))),
    ];
    let facts: Vec<Line> = facts
        .iter()
        .filter(|(_, text)| !text.is_empty())
        .map(|(label, text)| Line::labelled(label, text))
        .collect();
    let nights = Line::joined(career.nights.iter().map(|&date| site.night_link(Some(date))), ", ");
    let when = |action: u64| site.night_of(action).map_or("between nights".into(), long);
    let fights = career.fights.iter().filter_map(|number| site.fights.get(number)).map(|fight| {
        gathered
            .link(*fight.actions.start(), format!("F{}: {}", fight.number, fight.title))
            .text(&format!(" ({})", when(*fight.actions.start())))
    });
    let wounds = career.wounds.iter().map(|(action, harm, cause)| {
        vec![gathered.cite(*action), when(*action).into(), harm.into(), cause.into()]
    });
    let or_none = |is_empty: bool, block: Block| {
        vec![if is_empty { Block::text("None so far.") } else { block }]
    };
    let nights =
        Line::from(format!("{}: ", count(career.nights.len(), "night"))).then(nights).text(".");
    let sections = vec![
        Section::new("sheet", "Sheet", sheet(figure, &cast)),
        Section::new(
            "nights",
            "Nights played",
            or_none(career.nights.is_empty(), Block::Paragraph(nights)),
        ),
        Section::new("fights", "Fights", or_none(career.fights.is_empty(), Block::bullets(fights))),
        Section::new(
            "wounds",
            "Wounds",
            or_none(
                career.wounds.is_empty(),
                Table::block("wounds", &["Action", "Night", "Lost", "Cause"], wounds),
            ),
        ),
    ];
    Some(site.page(
        site.map.character(figure.id)?,
        Vec::from_iter((!facts.is_empty()).then(|| Block::bullets(facts))),
        sections,
    ))
}
