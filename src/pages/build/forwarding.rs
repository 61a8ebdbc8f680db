//! Pages at addresses that once told something else, so that no published link breaks or misleads.

use super::{Gathered, Site};
use crate::engine::event::FigureId;
use crate::pages::address::{self, Address, CHARACTERS};
use crate::pages::model::{Block, Line, Page, Purpose, Section};
use crate::pages::names::Naming;
use crate::text::dates::long;
use crate::text::names::file_stem;
use std::collections::HashSet;
use std::sync::Arc;

fn page(address: Address, purpose: Purpose, line: Line) -> Page {
    let address = Arc::new(Address { writable: None, ..address });
    Page {
        address,
        purpose,
        sections: vec![Section::untitled("lead", vec![Block::Paragraph(line)])],
    }
}

/// What became of the character who took a name.
fn fate(site: &Site<'_>, naming: &Naming) -> Line {
    let cited = |line: Line| line.text(" (").then(site.cite(naming.action)).text(")");
    let named = cited(format!("The character who was given the name {}", naming.name).into());
    match site.state.get(naming.figure).zip(site.map.character(naming.figure)) {
        Some((now, page)) => named
            .text(if now.name == naming.name { " is at " } else { " is now " })
            .then(Line::link(page, now.name.as_str()))
            .text("."),
        None => named.text(" was undone."),
    }
}

fn one_each<'a>(namings: impl Iterator<Item = &'a Naming>) -> Vec<&'a Naming> {
    let mut seen = HashSet::new();
    namings.filter(|naming| seen.insert(naming.figure)).collect()
}

/// For the top of a character's page: the others whom its address may once have shown.
pub fn namesakes(site: &Site<'_>, figure: FigureId, name: &str) -> Option<Block> {
    let others =
        site.names.namings.get(&file_stem(name))?.iter().filter(|other| other.figure != figure);
    let fates =
        Line::joined(one_each(others).into_iter().take(10).map(|other| fate(site, other)), " ");
    (!fates.is_empty())
        .then(|| Block::Navigation(Line::from("Another has had this name. ").then(fates)))
}

fn former_characters(site: &Site<'_>) -> Vec<Page> {
    let (files, titles): (HashSet<_>, HashSet<_>) =
        site.map.all().map(|own| (&own.file, &own.title)).unzip();
    let (mut pages, mut made) = (Vec::new(), HashSet::new());
    for namings in site.names.namings.values() {
        let holders = one_each(namings.iter());
        let only = site.map.character(holders[0].figure).filter(|_| holders.len() == 1);
        // An address has a number only while two characters have the name at once.
        let standing = holders.iter().filter(|own| site.state.get(own.figure).is_some()).count();
        let plain = namings.iter().map(|naming| (&naming.name, 1));
        for (name, nth) in plain.chain((2..=standing).map(|nth| (&holders[nth - 1].name, nth))) {
            let address = CHARACTERS.address(&site.map.front.title, name, nth);
            if !(files.contains(&address.file) && titles.contains(&address.title))
                && made.insert(address.title.clone())
            {
                let fates =
                    Line::joined(holders.iter().take(10).map(|holder| fate(site, holder)), " ");
                pages.push(page(
                    address,
                    only.cloned().map_or(Purpose::Explains, Purpose::Forwards),
                    fates,
                ));
            }
        }
    }
    pages
}

pub fn pages(site: &Site<'_>, gathered: &Gathered) -> impl Iterator<Item = Page> {
    let undone = |address: Arc<Address>, what: String, action: u64| {
        let line = Line::from(format!("{what} was undone. Nothing is deleted from the log: see "));
        page(
            Arc::unwrap_or_clone(address),
            Purpose::Explains,
            line.then(site.cite(action)).text("."),
        )
    };
    let nights = gathered
        .undone_nights
        .iter()
        .filter(|(date, _)| !site.attendance.nights.contains_key(date));
    let nights = nights.map(move |(&date, &action)| {
        undone(site.map.night(date), format!("The night of {}", long(date)), action)
    });
    let written =
        site.writings.all.iter().filter(|own| !own.first_title.is_empty() && own.title().is_none());
    let written = written.filter_map(move |own| {
        Some(undone(site.map.of(&own.page)?, "This page".into(), own.versions.first()?.number))
    });
    former_characters(site).into_iter().chain(nights).chain(written)
}

impl Site<'_> {
    /// Where a page was published before the wiki was known to read its title as a namespace.
    pub fn before_prefix_was_known(&self, now: &Page) -> Option<Page> {
        let (root, usual) = (&self.map.front.title, address::usual_root(self.state));
        let end = now
            .address
            .title
            .strip_prefix(root)
            .filter(|_| *root != usual && now.purpose == Purpose::Tells)?;
        let old = Address { title: format!("{usual}{end}"), ..Address::clone(&now.address) };
        let line = Line::from("This page is now at ")
            .then(Line::link(&now.address, &now.address.title))
            .text(".");
        Some(page(old, Purpose::Forwards(now.address.clone()), line))
    }
}
