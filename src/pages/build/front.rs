//! The campaign's front page.

use super::{Gathered, Site};
use crate::engine::state::{Figure, NightState};
use crate::history::story::Cast;
use crate::pages::model::{Block, Line, Page, Section, Table};
use crate::text::{capitalised, count};
use std::collections::BTreeMap;

fn party(site: &Site<'_>) -> Vec<Block> {
    let cast = Cast::of(site.state);
    let mut figures: Vec<&Figure> = site.state.characters().collect();
    figures.sort_by_key(|figure| figure.retired);
    let row = |figure: &&Figure| {
        let name = site
            .map
            .character(figure.id)
            .map(|page| Line::link(page, figure.name.as_str()))
            .unwrap_or_default();
        let standing = if figure.retired { "retired".into() } else { cast.wounds(figure) };
        vec![name, figure.player.map_or("", |id| cast.player(id)).into(), standing.into()]
    };
    Vec::from_iter(
        (!figures.is_empty()).then(|| {
            Table::block("party", &["Character", "Player", "Now"], figures.iter().map(row))
        }),
    )
}

fn nights(site: &Site<'_>, gathered: &Gathered) -> Vec<Block> {
    let mut fights: BTreeMap<_, Vec<Line>> = BTreeMap::new();
    for fight in site.fights.values() {
        let first = *fight.actions.start();
        fights.entry(site.night_of(first)).or_default().push(gathered.link(first, &fight.title));
    }
    let with_fights = |line: Line, fights: Option<Vec<Line>>| match fights {
        Some(fights) => line
            .text(if fights.len() == 1 { " Fight: " } else { " Fights: " })
            .then(Line::joined(fights, ", "))
            .text("."),
        None => line,
    };
    let lines = site.attendance.nights.iter().map(|(&date, night)| {
        let text = match (night.state, night.text()) {
            (NightState::Cancelled, _) => Some("No game"),
            (NightState::Planned, None) => Some("Planned"),
            (_, text) => text,
        };
        let text = text.map(|text| crate::text::sentence(format!(" - {text}"))).unwrap_or_default();
        with_fights(site.night_link(Some(date)).text(&text), fights.remove(&Some(date)))
    });
    let mut lines: Vec<Line> = lines.collect();
    lines.push(with_fights(
        Line::link(&site.map.between, "Between nights")
            .text(" - Setting up, corrections and rulings."),
        fights.remove(&None),
    ));
    let played =
        site.attendance.nights.values().filter(|night| night.state == NightState::Played).count();
    let lead = Line::from(format!("{} played. See ", count(played, "night")))
        .then(Line::link(&site.map.attendance, "who came when"));
    vec![
        Block::Paragraph(
            lead.text(", and ")
                .then(Line::link(&site.map.talk, "the rules and disputes"))
                .text("."),
        ),
        Block::bullets(lines),
    ]
}

pub fn page(site: &Site<'_>, gathered: &Gathered) -> Page {
    let (campaign, rules) = (&site.state.campaign, crate::engine::rules::of(site.state));
    let game = (!rules.options().is_empty()).then(|| Line::labelled("Game", rules.title()));
    let about = campaign
        .about
        .iter()
        .map(|(key, value)| Line::labelled(&capitalised(&key.replace('-', " ")), value));
    let facts: Vec<Line> =
        campaign.gm.iter().map(|gm| Line::labelled("GM", gm)).chain(game).chain(about).collect();
    let sections = vec![
        Section::new("party", "The party", party(site)),
        Section::new("nights", "Nights", nights(site, gathered)),
        Section::untitled("category", vec![Block::Category(site.map.category.clone())]),
    ];
    site.page(
        &site.map.front,
        Vec::from_iter((!facts.is_empty()).then(|| Block::bullets(facts))),
        sections,
    )
}

/// Without a page of its own, the category would be a red link.
pub fn category(site: &Site<'_>) -> Page {
    let line = Line::from("Pages about the campaign ")
        .then(Line::link(&site.map.front, &site.map.front.name))
        .text(".");
    Page {
        address: site.map.category.clone(),
        sections: vec![Section::untitled("lead", vec![Block::Paragraph(line)])],
    }
}
