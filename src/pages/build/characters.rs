//! A page for each character: sheet, state, nights, fights and wounds.

use super::fight::Cause;
use super::{Site, forwarding, items, links, pictures, written};
use crate::engine::event::{Event, FigureId, Holder, PageId, PlayerId};
use crate::engine::rules::effects;
use crate::engine::rules::sheet::{note_label, pool_of};
use crate::engine::rules::wording;
use crate::engine::state::Figure;
use crate::history::standing::Entry;
use crate::history::story::{Cast, condition_words};
use crate::pages::model::{Block, Line, Page, Section, Table};
use crate::text::dates::{Date, long};
use crate::text::{Word, capitalised, comma_list, count};
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

#[derive(Clone, Default)]
struct Career {
    /// Each night that they were fit for, and with whom. It counts if that player came.
    nights: BTreeSet<(Date, Option<PlayerId>)>,
    fights: BTreeSet<u32>,
    wounds: Vec<Wound>,
}

#[derive(Clone)]
struct Wound {
    action: u64,
    lost: (i64, Word),
    /// The injuries and conditions that came of it.
    after: Vec<String>,
    cause: Option<Cause>,
    /// The ruling by which it no longer counts, or by which it does.
    ruling: Option<(u64, String)>,
    is_overturned: bool,
}

/// A career is shared until it changes, as the live table copies them all for each page.
#[derive(Clone, Default)]
pub struct Careers(HashMap<FigureId, Arc<Career>>);

impl Careers {
    /// Takes in a standing action.
    pub fn add(&mut self, site: &Site<'_>, entry: &Entry) {
        let (step, date) = (&entry.step, site.places.night_of(entry.first));
        let (state, events) = (&step.after, &step.action.events);
        let (mut present, mut fighting) = (Vec::<&Figure>::new(), Vec::<&Figure>::new());
        for event in events {
            match event {
                Event::NightStarted(_) | Event::NightEnded(_) | Event::CharacterLent(_) => {
                    present.extend(state.characters())
                }
                Event::CharacterAdded(e) => present.extend(state.get(e.figure)),
                Event::FightStarted(_) => fighting.extend(state.fighters()),
                Event::FightJoined(e) => fighting.extend(state.get(e.figure)),
                _ => {}
            }
        }
        for figure in present.into_iter().filter(|own| !own.retired && !own.is("dead")) {
            self.of(figure.id).nights.extend(date.map(|date| (date, figure.actor().player)));
        }
        if let Some(fight) = &state.fight {
            let characters = fighting.into_iter().filter(|figure| !figure.foe);
            characters.for_each(|figure| self.of(figure.id).fights.extend([fight.number]));
        }
        let cast = Cast::new([state, state, &step.before]);
        match entry.as_logged.as_ref().filter(|_| entry.overruled.is_some()) {
            Some(logged) => {
                let as_logged = site.rulings.counted_of(entry.first, &logged.action.events);
                self.add_wounds(entry, as_logged, &cast, false);
                self.add_wounds(entry, site.rulings.counted(entry), &cast, true);
            }
            None => self.add_wounds(entry, site.rulings.counted(entry), &cast, false),
        }
    }

    /// `is_instead` means that the events are a ruling's version of the action.
    fn add_wounds(&mut self, entry: &Entry, events: &[Event], cast: &Cast<'_>, is_instead: bool) {
        for (at, event) in events.iter().enumerate() {
            let Event::Damaged(blow) = event else { continue };
            if blow.lost == 0 || entry.step.after.get(blow.figure).is_none_or(|figure| figure.foe) {
                continue;
            }
            let after = events[at..].iter().filter_map(|event| match event {
                Event::Injured(e) if e.figure == blow.figure => {
                    Some(format!("injury ({})", e.place))
                }
                Event::ConditionGained(e) if e.figure == blow.figure => {
                    Some(condition_words(&e.condition))
                }
                _ => None,
            });
            let ruling = entry.overruled.as_ref().map(|by| match is_instead {
                true => (by.ruling, format!("by ruling #{}", by.ruling)),
                false => (by.ruling, by.mark(entry.first)),
            });
            self.of(blow.figure).wounds.push(Wound {
                action: entry.first,
                lost: (blow.lost, blow.pool.clone()),
                after: after.collect(),
                cause: Cause::of(events, at, blow.figure, cast),
                is_overturned: ruling.is_some() && !is_instead,
                ruling,
            });
        }
    }

    fn of(&mut self, id: FigureId) -> &mut Career {
        Arc::make_mut(self.0.entry(id).or_default())
    }
}

fn sheet(figure: &Figure, cast: &Cast<'_>) -> Vec<Block> {
    let pools = cast.tracks(figure).into_iter().chain(cast.others(figure));
    let pools = pools.map(|pool| {
        [cast.rules.label(&pool.name), pool.now.to_string(), pool.full.to_string()]
            .map(Line::from)
            .into()
    });
    let others = figure.sheet.iter().filter(|entry| pool_of(cast.rules, &entry.key).is_none());
    let (notes, others): (Vec<_>, Vec<_>) =
        others.partition(|entry| note_label(&entry.key).is_some());
    let others = comma_list(others.iter().map(|entry| wording::entry(cast.state(), entry)));
    let notes = notes.iter().filter_map(|note| {
        Some(Block::text(format!("{}: {}", note_label(&note.key)?, note.value)))
    });
    let table =
        (!figure.pools.is_empty()).then(|| Table::block("pools", &["Pool", "Now", "Full"], pools));
    (!others.is_empty())
        .then(|| Block::text(others + "."))
        .into_iter()
        .chain(table)
        .chain(notes)
        .collect()
}

pub fn page(site: &Site<'_>, figure: &Figure, careers: &Careers) -> Option<Page> {
    let (cast, empty) = (Cast::of(site.state), Career::default());
    let career = careers.0.get(&figure.id).map_or(&empty, |own| own);
    let now = [cast.wounds(figure)]
        .into_iter()
        .chain(figure.retired.then(|| "retired".into()))
        .chain(cast.rules.remarks(site.state, figure))
        .chain(effects::remarks(cast.rules, figure));
    let now = capitalised(&comma_list(now.filter(|part| !part.is_empty())));
    let facts = [
        ("Played by", Line::default().text(figure.player.map_or("", |id| cast.player(id)))),
        ("Once called", Line::default().text(&comma_list(&figure.former_names))),
        ("Now", site.standing(figure, site.past.tip.action, &now)),
        ("Holds", site.holdings(Holder::Character(figure.id))),
    ];
    let facts = facts.into_iter().filter(|(_, line)| !line.is_empty());
    let facts = facts.map(|(label, line)| Line::labelled(label, "").then(line));
    let (page, address) = (PageId::Character(figure.id), site.map.character(figure.id)?);
    let facts = written::facts(written::fields(site, &page).into_iter().chain(facts));
    let came = |(date, player): &&(Date, Option<PlayerId>)| {
        let night = site.attendance.nights.get(date);
        night.is_some_and(|night| player.is_none_or(|id| night.mark(id).attended()))
    };
    let played: BTreeSet<Date> = career.nights.iter().filter(came).map(|own| own.0).collect();
    let nights = Line::joined(played.iter().map(|&date| site.night_link(Some(date))), ", ");
    let when = |action: u64| site.places.night_of(action).map_or("between nights".into(), long);
    let fights = career.fights.iter().filter_map(|number| site.fights.get(number)).map(|fight| {
        site.fact(*fight.actions.start(), format!("F{}: {}", fight.number, fight.title))
            .text(&format!(" ({})", when(*fight.actions.start())))
    });
    let wounds = career.wounds.iter().map(|wound| {
        let lost = format!("{} {}", wound.lost.0, cast.rules.label(&wound.lost.1));
        let harm = Line::from(comma_list([&lost].into_iter().chain(&wound.after)));
        let harm = if wound.is_overturned { harm.struck() } else { harm };
        let ruling = wound
            .ruling
            .as_ref()
            .map(|(ruling, mark)| site.citing(&format!(" ({mark})"), &[*ruling]));
        vec![
            site.cite(wound.action),
            when(wound.action).into(),
            harm.then(ruling.unwrap_or_default()),
            wound.cause.as_ref().map_or("", |cause| cause.words(site.state)).into(),
        ]
    });
    let or_none = |is_empty: bool, block: Block| {
        vec![if is_empty { Block::text("None so far.") } else { block }]
    };
    let nights = Line::from(format!("{}: ", count(played.len(), "night"))).then(nights).text(".");
    let sections = vec![
        Section::untitled("text", written::text(site, &page)),
        Section::new("pictures", "Pictures", pictures::gallery(site, &page, true)),
        Section::new("sheet", "Sheet", sheet(figure, &cast)),
        Section::new(
            "nights",
            "Nights played",
            or_none(played.is_empty(), Block::Paragraph(nights)),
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
        Section::new(
            "gains",
            "Loot, money and experience",
            items::ledger(site, Holder::Character(figure.id)),
        ),
        links::mentioned(site, address),
    ];
    let portrait = pictures::main(site, &page).map(|image| Block::Picture("portrait", image));
    let lead = forwarding::namesakes(site, figure.id, &figure.name)
        .into_iter()
        .chain(portrait)
        .chain(facts);
    Some(site.page(address, lead.collect(), sections))
}
