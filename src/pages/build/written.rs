//! What people have written: a page's text and box, where it is mentioned, and pages of their own.

use super::Site;
use crate::engine::event::{Event, PageId};
use crate::engine::state::History;
use crate::error::Result;
use crate::history::story::Cast;
use crate::history::writings::{Version, Writing};
use crate::pages::address::Address;
use crate::pages::markdown;
use crate::pages::model::{Block, Line, Page, Section, Span};
use crate::text::dates::{self, Date, long};
use crate::text::{capitalised, names};
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

/// Notes that are cited for one night, and earlier texts for one page.
const MOST_CITED: usize = 10;

/// By each page's file: the texts that link to it, and by night the notes that name it.
pub type Mentions = HashMap<String, (Vec<Arc<Address>>, BTreeMap<Option<Date>, Vec<u64>>)>;

/// What a `[[target]]` in someone's text leads to, with these words.
fn link(site: &Site<'_>, writing: &Writing, target: &str, words: &str) -> Option<Line> {
    let (target, map) = (target.trim(), &site.map);
    let since = writing.linked_since.get(&names::fold(target)).copied().unwrap_or(u64::MAX);
    let bare = target.strip_prefix("the ").or(target.strip_prefix("The ")).unwrap_or(target);
    if let Some(page) = site.names.find(target, since).or_else(|| site.names.find(bare, since)) {
        return Some(Line::link(page, words));
    } else if let Ok(action) = target.strip_prefix('#').unwrap_or(target).parse() {
        return (1..=site.past.tip.action).contains(&action).then(|| site.link(action, words));
    } else if let Some(fight) = target.strip_prefix('F').and_then(|number| number.parse().ok()) {
        return Some(site.link(*site.past.fight(fight).ok()?.actions.start(), words));
    }
    let own = [("front", &map.front), (&map.front.name, &map.front), ("talk", &map.talk)];
    let mut own =
        own.into_iter().chain([&map.attendance, &map.audit].map(|page| (page.name.as_str(), page)));
    if let Some((_, page)) = own.find(|(name, _)| names::same(name, target)) {
        return Some(Line::link(page, words));
    }
    let written_on =
        writing.current()?.day.filter(|_| target.contains(|c: char| c.is_ascii_digit()))?;
    let is_night = |date: &Date| site.past.night(*date).is_ok_and(|night| night.is_some());
    let date = dates::readings(target, written_on).ok()?.into_iter().find(is_night)?;
    Some(Line::link(&map.night(date), words))
}

fn linked_pages(line: Line) -> impl Iterator<Item = String> {
    line.0
        .into_iter()
        .filter_map(|span| if let Span::Link(to, ..) = span { Some(to.file.clone()) } else { None })
}

/// Notes name no nights, so a night's own page does without them.
pub fn mentions(site: &Site<'_>, with_notes: bool) -> Result<Mentions> {
    let mut mentions = Mentions::new();
    for writing in &site.writings.all {
        let Some(from) = site.map.of(&writing.page) else { continue };
        let links =
            markdown::targets(&writing.text).filter_map(|target| link(site, writing, &target, ""));
        for file in links.flat_map(linked_pages).filter(|file| *file != from.file) {
            let (texts, _) = mentions.entry(file).or_default();
            texts.extend((texts.last() != Some(&from)).then(|| from.clone()));
        }
    }
    for (row, event) in
        if with_notes { site.past.standing_of_kinds(&["noted"])? } else { Vec::new() }
    {
        let (Event::Noted(note), first) = (event, site.places.first(row.action)) else { continue };
        for file in linked_pages(site.names.linked(&note.text, first)) {
            mentions
                .entry(file)
                .or_default()
                .1
                .entry(site.places.night_of(first))
                .or_default()
                .push(first);
        }
    }
    Ok(mentions)
}

pub fn mentioned(site: &Site<'_>, page: &Address) -> Section {
    let lines = site.mentions.get(&page.file).into_iter().flat_map(|(texts, notes)| {
        let is_only_a_text = |from: &&Arc<Address>| {
            from.file.parse().ok().is_none_or(|date| !notes.contains_key(&Some(date)))
        };
        let notes = notes.iter().map(|(night, actions)| {
            let cited = Line::joined(
                actions.iter().take(MOST_CITED).map(|&action| site.cite(action)),
                ", ",
            );
            site.night_link(*night).text(" (").then(cited).text(if actions.len() > MOST_CITED {
                " and more)"
            } else {
                ")"
            })
        });
        texts
            .iter()
            .filter(is_only_a_text)
            .map(|from| Line::link(from, &from.name))
            .chain(notes)
            .collect::<Vec<_>>()
    });
    Section::new("mentions", "Mentioned in", Vec::from_iter(Block::any_bullets(lines)))
}

pub fn field(site: &Site<'_>, key: &str, value: &str) -> Line {
    Line::labelled(&capitalised(&key.replace('-', " ")), "")
        .then(site.names.linked(value, u64::MAX))
}

pub fn fields(site: &Site<'_>, page: &PageId) -> Vec<Line> {
    let fields = site.writings.of(page).into_iter().flat_map(|writing| &writing.fields);
    fields.map(|(key, value)| field(site, key, value)).collect()
}

pub fn facts(lines: impl IntoIterator<Item = Line>) -> Option<Block> {
    let lines: Vec<Line> = lines.into_iter().collect();
    (!lines.is_empty()).then_some(Block::Facts(lines))
}

/// A page's text, signed, with its history.
pub fn text(site: &Site<'_>, page: &PageId) -> Vec<Block> {
    let Some(writing) = site.writings.of(page).filter(|writing| !writing.text.is_empty()) else {
        return Vec::new();
    };
    let resolve =
        |target: &str, words: &str| link(site, writing, target, words).unwrap_or(words.into());
    let (mut blocks, cast) = (markdown::blocks(&writing.text, &resolve), Cast::of(site.state));
    let signed = |version: &Version| {
        let day = version.day.map(|day| format!(", {}", long(day))).unwrap_or_default();
        Line::from(format!("{}{day} (", cast.person(version.by)))
            .then(site.cite(version.number))
            .text(")")
    };
    let mut versions = writing.versions.iter().rev().filter(|version| !version.undone).map(signed);
    let line = Line::from("Written by ").then(versions.next().unwrap_or_default()).text(".");
    blocks.push(Block::Navigation(match Line::joined(versions.take(MOST_CITED), "; ") {
        none if none.is_empty() => line,
        earlier => line.text(" Earlier texts: ").then(earlier).text("."),
    }));
    blocks
}

/// The page of a place, a person or a thing.
pub fn page(site: &Site<'_>, writing: &Writing) -> Option<Page> {
    let address = site.map.of(&writing.page).filter(|_| writing.title().is_some())?;
    let kind = writing
        .kind
        .as_ref()
        .map(|kind| Line::labelled("Kind", &capitalised(&kind.replace('-', " "))));
    let lead = facts(kind.into_iter().chain(fields(site, &writing.page)));
    let sections =
        vec![Section::untitled("text", text(site, &writing.page)), mentioned(site, &address)];
    Some(site.page(&address, Vec::from_iter(lead), sections))
}
