//! From the log to the page model. A `Site` holds what every page looks up.

mod attendance;
mod audit;
mod characters;
mod chronicle;
mod contents;
mod deeds;
mod fight;
mod forwarding;
mod front;
mod gathered;
mod items;
mod links;
mod memory;
mod night;
mod pictures;
mod places;
mod rules;
mod talk;
mod tally;
mod timeline;
mod viewer;
mod written;

pub use memory::Memory;

use super::address::{Address, Map};
use super::model::{Block, Line, Page, Purpose, Section};
use super::names::Names;
use super::render::Format;
use crate::engine::event::Event;
use crate::engine::state::{History, State};
use crate::error::Result;
use crate::history::attendance::Attendance;
use crate::history::disputes::{Thread, day_of};
use crate::history::past_veil::{Audience, PastVeil};
use crate::history::pictures::Pictures;
use crate::history::rulings::Rulings;
use crate::history::spans::FightSpan;
use crate::history::standing::Entry;
use crate::history::writings::Writings;
use crate::history::{Past, Step};
use crate::text::dates::Date;
use crate::text::passages::has_passages;
use gathered::Gathered;
use places::Places;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

pub struct Site<'a> {
    past: Past<'a>,
    state: &'a State,
    format: Format,
    audience: Audience,
    veil: PastVeil,
    pub map: Map,
    pub(super) names: Names,
    writings: Writings,
    attendance: Attendance,
    threads: Vec<Thread>,
    /// Each runs between first numbers.
    fights: BTreeMap<u32, FightSpan>,
    places: Places,
    game_dates: timeline::GameDates,
    imported: deeds::Imported,
    rulings: Rulings,
    links: links::Links,
    gifts: items::Gifts,
    pictures: Pictures,
    /// By file, the hash of each picture that a page has shown so far.
    shown: RefCell<BTreeMap<String, String>>,
}

fn fights(past: &Past<'_>, places: &Places, rulings: &Rulings) -> Result<BTreeMap<u32, FightSpan>> {
    let (mut fights, kinds) = (BTreeMap::new(), ["fight_started", "fight_ended"]);
    for (first, event) in rulings.events(past, &kinds, |action| places.first(action))? {
        match event {
            Event::FightStarted(e) => {
                let (number, actions) = (e.fight, first..=past.tip.action);
                fights.insert(number, FightSpan { number, title: e.title, actions, over: false });
            }
            Event::FightEnded(e) => {
                if let Some(span) = fights.get_mut(&e.fight) {
                    span.actions = *span.actions.start()..=first;
                    span.over = true;
                }
            }
            _ => {}
        }
    }
    Ok(fights)
}

impl<'a> Site<'a> {
    pub fn new(past: &Past<'a>, state: &'a State, format: Format) -> Result<Self> {
        Self::read(past, state, (format, Audience::Public), None, &[])
    }

    /// `prefixes` are what that wiki would read as a namespace.
    pub fn on_wiki(past: &Past<'a>, state: &'a State, prefixes: &[String]) -> Result<Self> {
        Self::read(past, state, (Format::Mediawiki, Audience::Public), None, prefixes)
    }

    /// With a date, it reads only what that night's page needs.
    pub fn around(
        past: &Past<'a>,
        state: &'a State,
        reader: (Format, Audience),
        date: Option<Date>,
    ) -> Result<Self> {
        Self::read(past, state, reader, date, &[])
    }

    fn read(
        past: &Past<'a>,
        state: &'a State,
        (format, audience): (Format, Audience),
        focus: Option<Date>,
        prefixes: &[String],
    ) -> Result<Self> {
        // The log's own last day stands in for today, so that no clock changes a page.
        let last_day =
            past.log.row(past.tip.seq)?.and_then(|row| day_of(&row.at)).unwrap_or_default();
        let ((places, rulings, fights), (nights, veil)) = past.both(
            || {
                let (places, rulings) = (Places::read(past)?, Rulings::read(past)?);
                let fights = fights(past, &places, &rulings)?;
                Ok((places, rulings, fights))
            },
            |past| {
                let nights = focus.map_or_else(|| past.nights(), |date| past.nights_around(date));
                Ok((nights?, PastVeil::read(past, state, audience)?))
            },
        )?;
        let mut writings = past.writings()?;
        if audience == Audience::Gm {
            writings = writings.with_secrets(past.log)?;
        }
        let map = Map::new(state, &writings, prefixes);
        let mut site = Self {
            past: *past,
            state,
            format,
            audience,
            veil,
            names: Names::read(past, &places.voids, &writings, &map)?,
            attendance: Attendance::of(nights, state, last_day),
            threads: past.threads()?,
            fights,
            imported: deeds::imported(past, state, &places, focus)?,
            links: links::Links::default(),
            gifts: items::Gifts::default(),
            pictures: match audience == Audience::Gm {
                true => past.pictures_for_the_gm()?,
                false => past.pictures()?,
            },
            shown: RefCell::default(),
            rulings,
            game_dates: timeline::GameDates::read(past, &places)?,
            map,
            writings,
            places,
        };
        site.links = links::Links::read(&site, focus.is_none())?;
        if focus.is_none() {
            site.gifts = items::Gifts::read(&site)?;
        }
        Ok(site)
    }

    /// The events of these kinds as they now stand, each with its action's first number.
    fn events(&self, kinds: &[&str]) -> Result<Vec<(u64, Event)>> {
        self.rulings.events(&self.past, kinds, |action| self.places.first(action))
    }

    /// One action, as these pages may tell it.
    fn step(&self, action: u64) -> Result<Step> {
        Ok(self.veil.step(self.past.step(action)?))
    }

    /// As much of the log as the site can carry whole, with no hidden foe and no secret passage in it.
    pub fn open_log(&self) -> Result<Past<'a>> {
        let mut passages = self.past.log.rows_of_kind("page_written", 0..=self.past.tip.seq);
        let passage = passages.find(|row| row.as_ref().is_ok_and(|row| has_passages(&row.body)));
        let passage = passage.transpose()?.map(|row| row.action);
        match passage.into_iter().chain(self.veil.next_arrival(&self.past, 0)?).min() {
            Some(first) => self.past.after(first - 1)?.through_last_night(),
            None => self.past.readable(),
        }
    }

    /// These entries as they now stand, and as these pages may tell them.
    fn current<'s>(
        &'s self,
        entries: impl IntoIterator<Item = Result<Entry>> + 's,
    ) -> impl Iterator<Item = Result<Entry>> + 's {
        self.rulings.apply(&self.past, entries).map(|entry| Ok(self.veil.entry(entry?)))
    }

    /// The links at the top of a page, which the HTML site has in its header.
    fn signposts(&self, here: &Address) -> Option<Block> {
        let Map { front, talk, attendance, audit, .. } = &self.map;
        let pages = [
            (front, front.name.as_str()),
            (talk, "Talk"),
            (attendance, "Attendance"),
            (audit, "Audit"),
        ];
        let links = pages
            .into_iter()
            .filter(|(to, _)| to.title != here.title)
            .map(|(to, name)| Line::link(to, name));
        (self.format != Format::Html).then(|| Block::Navigation(Line::joined(links, " · ")))
    }

    /// A page that opens with the signposts, then `lead`.
    fn page(&self, address: &Arc<Address>, lead: Vec<Block>, mut sections: Vec<Section>) -> Page {
        let lead = self.signposts(address).into_iter().chain(lead).collect();
        sections.insert(0, Section::untitled("lead", lead));
        sections.retain(|section| !section.blocks.is_empty());
        Page { address: address.clone(), sections, purpose: Purpose::Tells }
    }
}
