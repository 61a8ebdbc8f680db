//! From the log to the page model. One walk through the actions feeds every page, and a night's
//! page is handed on as soon as it is whole, so that memory does not grow with the story.

mod attendance;
mod audit;
mod characters;
mod chronicle;
mod front;
mod night;
mod talk;
mod viewer;

use super::address::{Address, Map};
use super::model::{Block, Line, Page, Section, Span};
use super::render::Format;
use super::split::split;
use crate::engine::event::Event;
use crate::engine::state::State;
use crate::error::{Error, Result};
use crate::history::attendance::Attendance;
use crate::history::dice_stats::Counts;
use crate::history::disputes::{Thread, day_of};
use crate::history::spans::FightSpan;
use crate::history::{self, Past};
use crate::text::dates::{Date, long};
use crate::text::names;
use chronicle::Chronicle;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

type Sink<'s> = dyn FnMut(Page) -> Result<()> + 's;

pub struct Site<'a> {
    past: Past<'a>,
    state: &'a State,
    format: Format,
    pub map: Map,
    attendance: Attendance,
    threads: Vec<Thread>,
    fights: BTreeMap<u32, FightSpan>,
    /// By the action at which each begins: the nights, and with no date the stretches between.
    stretches: BTreeMap<u64, Option<Date>>,
}

/// What the walk gathers for the pages that come after it.
#[derive(Default)]
struct Gathered {
    /// By the first action of each run, the page that tells it.
    told_on: BTreeMap<u64, Arc<Address>>,
    /// The story of each disputed action, and the adjustments made by each ruling.
    disputed: HashMap<u64, String>,
    carried_out: HashMap<u64, Vec<(u64, String)>>,
    careers: characters::Careers,
    dice: Counts,
}

impl Gathered {
    fn link(&self, action: u64, text: impl Into<String>) -> Line {
        match self.told_on.range(..=action).next_back() {
            Some((_, page)) => {
                Line(vec![Span::Link(page.clone(), format!("a{action}"), text.into())])
            }
            None => Line::from(text.into()),
        }
    }

    fn cite(&self, action: u64) -> Line {
        self.link(action, format!("#{action}"))
    }

    fn hand_on(&mut self, page: Page, sink: &mut Sink<'_>) -> Result<()> {
        for part in split(page) {
            let blocks = part.sections.iter().flat_map(|section| &section.blocks);
            let mut previous = None;
            for deed in blocks
                .flat_map(|block| if let Block::Actions(deeds) = block { &deeds[..] } else { &[] })
            {
                if previous.replace(deed.number) != Some(deed.number - 1) {
                    self.told_on.insert(deed.number, part.address.clone());
                }
            }
            sink(part)?;
        }
        Ok(())
    }
}

impl<'a> Site<'a> {
    pub fn new(past: &Past<'a>, state: &'a State, format: Format) -> Result<Self> {
        // The log's own last day stands in for today, so that no clock changes a page.
        let last_day =
            past.log.row(past.tip.seq)?.and_then(|row| day_of(&row.at)).unwrap_or_default();
        let mut stretches = BTreeMap::from([(1, None)]);
        for (row, event) in past.standing_of_kinds(&["night_started", "night_ended"])? {
            match event {
                Event::NightStarted(started) => stretches.insert(row.action, Some(started.date)),
                _ => stretches.insert(row.action + 1, None),
            };
        }
        Ok(Self {
            past: *past,
            state,
            format,
            map: Map::new(state),
            attendance: Attendance::read(past, state, last_day)?,
            threads: past.threads()?,
            fights: past.fights()?.into_iter().map(|fight| (fight.number, fight)).collect(),
            stretches,
        })
    }

    fn night_of(&self, action: u64) -> Option<Date> {
        self.stretches.range(..=action).next_back().and_then(|(_, date)| *date)
    }

    fn night_link(&self, date: Option<Date>) -> Line {
        date.map_or_else(
            || Line::link(&self.map.between, "between nights"),
            |date| Line::link(&self.map.night(date), long(date)),
        )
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
        sections.insert(
            0,
            Section::untitled("lead", self.signposts(address).into_iter().chain(lead).collect()),
        );
        sections.retain(|section| !section.blocks.is_empty());
        Page { address: address.clone(), sections }
    }

    pub fn each_page(&self, progress: &dyn Fn(u64), sink: &mut Sink<'_>) -> Result<()> {
        let (log, tip) = (self.past.log.reopen()?, self.past.tip);
        std::thread::scope(|threads| {
            // Without the seed, so that the GM's file and a player's copy give the same page.
            let auditor = threads.spawn(move || {
                crate::audit::audit(&Past { log: &log, tip }, &Default::default(), |_| {})
            });
            let mut gathered = self.tell_story(progress, sink)?;
            let report = auditor.join().map_err(|_| {
                Error::new("the audit stopped short").hint("run `rollbook audit`")
            })??;
            let mut pages = vec![
                talk::page(self, &gathered)?,
                front::page(self, &gathered),
                attendance::page(self),
                audit::page(self, &report, &gathered),
            ];
            pages.extend((self.format == Format::Mediawiki).then(|| front::category(self)));
            pages.into_iter().try_for_each(|page| gathered.hand_on(page, sink))?;
            self.state.characters().try_for_each(|figure| {
                characters::page(self, figure, &gathered)
                    .map_or(Ok(()), |page| gathered.hand_on(page, sink))
            })
        })
    }

    fn tell_story(&self, progress: &dyn Fn(u64), sink: &mut Sink<'_>) -> Result<Gathered> {
        let mut gathered = Gathered {
            disputed: self.threads.iter().map(|thread| (thread.action, String::new())).collect(),
            ..Gathered::default()
        };
        let last_stretch: HashMap<Option<Date>, u64> =
            self.stretches.iter().map(|(first, date)| (*date, *first)).collect();
        let mut open: BTreeMap<Option<Date>, Chronicle> = BTreeMap::new();
        for step in self.past.walk(1..=self.past.tip.action)? {
            let step = step?;
            let (number, date) = (step.action.number, self.night_of(step.action.number));
            let mut told = step.tell(self.state);
            if gathered.disputed.contains_key(&number) {
                let thread = self.threads.iter().find(|thread| thread.action == number);
                told.marks.extend(
                    thread
                        .map(|thread| format!("disputed on the Talk page: {}", thread.standing())),
                );
            }
            self.gather(&step, &told, date, &mut gathered);
            open.entry(date).or_default().add(self, &step, told);
            let is_last = date.is_some()
                && self.stretches.contains_key(&(number + 1))
                && last_stretch[&date] <= number;
            if let Some((Some(date), chronicle)) =
                is_last.then(|| open.remove_entry(&date)).flatten()
            {
                gathered.hand_on(night::page(self, date, Some(chronicle)), sink)?;
                progress(step.tip.seq);
            }
        }
        for (date, chronicle) in open {
            let page = match date {
                Some(date) => night::page(self, date, Some(chronicle)),
                None => night::between(self, chronicle),
            };
            gathered.hand_on(page, sink)?;
        }
        for (&date, _) in self.attendance.nights.iter().filter(|(_, night)| !night.logged) {
            gathered.hand_on(night::page(self, date, None), sink)?;
        }
        Ok(gathered)
    }

    fn gather(
        &self,
        step: &history::Step,
        told: &history::story::Told,
        date: Option<Date>,
        gathered: &mut Gathered,
    ) {
        step.action.rolls().for_each(|(_, rolled)| gathered.dice.add(rolled));
        if let Some(story) = gathered.disputed.get_mut(&step.action.number) {
            *story = told.headline();
        }
        if step.void.is_none() {
            gathered.careers.add(step, date, &self.attendance, self.state);
            if let Some(Event::Adjusted(crate::engine::event::Adjusted {
                ruling: Some(ruling),
                ..
            })) = step.action.events.first()
            {
                gathered
                    .carried_out
                    .entry(*ruling)
                    .or_default()
                    .push((step.action.number, told.headline()));
            }
        }
    }

    /// The page that is kept in a file of this name.
    pub fn filed(&self, stem: &str) -> Result<Option<Page>> {
        Ok(self.only(stem).ok().filter(|page| page.address.file == stem))
    }

    /// The page that a title, or the end of one, names.
    pub fn only(&self, typed: &str) -> Result<Page> {
        let (mut found, mut near) = (None, None);
        self.each_page(&|_| {}, &mut |page| {
            let Address { title, file, name } = &*page.address;
            if title == typed {
                found = Some(page);
            } else if near.is_none()
                && [title.as_str(), file, name, title.split_once('/').map_or("", |(_, end)| end)]
                    .iter()
                    .any(|known| names::same(known, typed))
            {
                near = Some(page);
            }
            Ok(())
        })?;
        let hint = format!(
            "give a title such as \"{}\", or its end: Talk, Attendance, a night's date as 2026-01-06, a character's name",
            self.map.talk.title
        );
        found.or(near).ok_or_else(|| names::unknown("page", typed, []).hint(hint))
    }
}
