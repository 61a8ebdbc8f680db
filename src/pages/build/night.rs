//! A night's page, and the page of what was logged between nights.

use super::Site;
use super::chronicle::Chronicle;
use crate::engine::event::Mark;
use crate::engine::state::{Night, NightState, Player};
use crate::history::story::Cast;
use crate::pages::model::{Block, Line, Page, Section, Span, Table};
use crate::text::dates::{Date, long};
use crate::text::{and_list, capitalised, comma_list, sentence};
use std::ops::Bound::{Excluded, Unbounded};

fn neighbours(site: &Site<'_>, date: Date) -> Option<Block> {
    let nights = &site.attendance.nights;
    let (previous, next) =
        (nights.range(..date).next_back(), nights.range((Excluded(date), Unbounded)).next());
    let link = |label: &str, night: Option<(&Date, _)>| {
        night.map(|(&date, _)| Line::from(label).then(site.night_link(Some(date))))
    };
    let links: Vec<Line> =
        [link("Previous: ", previous), link("Next: ", next)].into_iter().flatten().collect();
    (!links.is_empty()).then(|| Block::Navigation(Line::joined(links, " · ")))
}

fn lead(site: &Site<'_>, date: Date, night: &Night) -> Vec<Block> {
    let day = format!("{} {}", date.format("%A"), long(date));
    let mut blocks = Vec::from_iter(neighbours(site, date));
    blocks.push(Block::text(match (night.state, night.from_notes, night.logged) {
        (NightState::Cancelled, ..) => sentence(format!(
            "{day} was cancelled{}",
            night.text().map(|why| format!(": {why}")).unwrap_or_default()
        )),
        (NightState::Planned, ..) => {
            format!("Planned for {day}. Nothing more is recorded of its play.")
        }
        (_, true, _) => format!(
            "Played on paper on {day}, and typed up from notes. Turn order was not checked."
        ),
        (_, _, true) => format!("Played on {day}."),
        _ => format!("Played on {day}. No rolls were logged."),
    }));
    blocks.extend(
        night.summary.iter().map(|summary| Block::Paragraph(Line::labelled("Summary", summary))),
    );
    let named = |player: &Player| {
        night
            .notes
            .get(&player.id)
            .map_or(player.name.to_string(), |note| format!("{} ({note})", player.name))
    };
    let marked = Mark::ALL
        .into_iter()
        .filter(|&mark| mark != Mark::Unknown || night.state == NightState::Played)
        .filter_map(|mark| {
            let label = if mark == Mark::Unknown {
                "Not recorded".into()
            } else {
                capitalised(mark.word())
            };
            let names = and_list(site.attendance.marked(date, mark).into_iter().map(named));
            (!names.is_empty()).then(|| Line::labelled(&label, &names))
        });
    let stated = site
        .attendance
        .stated(date, night)
        .map(|all| Line::from(format!("The record says all {all} present, without their names.")));
    let lines: Vec<Line> = stated.into_iter().chain(marked).collect();
    blocks.extend((!lines.is_empty()).then(|| Block::bullets(lines)));
    blocks
}

/// The sections after the story.
fn reckoning(site: &Site<'_>, chronicle: Chronicle) -> [Section; 3] {
    let (state, cast) = (
        &chronicle.last_state,
        Cast::new([site.state, &chronicle.last_state, &chronicle.last_state]),
    );
    let who = |id, name: &str| {
        site.map.character(id).map_or_else(|| Line::from(name), |page| Line::link(page, name))
    };
    let spent = chronicle.spends.iter().map(|(id, pools)| {
        vec![
            who(*id, cast.figure(*id)),
            comma_list(
                pools.iter().map(|(pool, points)| format!("{points} {}", cast.rules.label(pool))),
            )
            .into(),
        ]
    });
    let mut spends = Vec::from_iter(
        (!chronicle.spends.is_empty()).then(|| Table::block("spends", &["Who", "Spent"], spent)),
    );
    if !chronicle.tokens.is_empty() {
        spends.extend([Block::Paragraph(Line::strong("Tokens")), Block::bullets(chronicle.tokens)]);
    }
    let party: Vec<Vec<Line>> = state
        .characters()
        .filter(|figure| !figure.retired)
        .map(|figure| vec![who(figure.id, cast.figure(figure.id)), cast.standing(figure).into()])
        .collect();
    let (party_heading, receipt) = match chronicle.receipt.filter(|_| state.night.is_none()) {
        Some(receipt) => {
            let how = Line::from(
                "Keep a copy of this. It will expose any later change to the log up to this night: see ",
            );
            let blocks = [
                how.then(Line::link(&site.map.audit, "Audit")).text("."),
                Line(vec![Span::Code(receipt.to_string())]),
            ];
            (("party", "The party at the end"), blocks.map(Block::Paragraph).into())
        }
        None => (
            ("party-so-far", "The party so far"),
            vec![Block::text("The night is still open. It gets its receipt when it ends.")],
        ),
    };
    [
        Section::new("spends", "Spends and tokens", spends),
        Section::new(
            party_heading.0,
            party_heading.1,
            Vec::from_iter(
                (!party.is_empty()).then(|| Table::block("party", &["Who", "State"], party)),
            ),
        ),
        Section::new("receipt", "Receipt", receipt),
    ]
}

pub fn page(site: &Site<'_>, date: Date, chronicle: Option<Chronicle>) -> Page {
    let night = site.attendance.nights.get(&date).cloned().unwrap_or_default();
    let mut sections = Vec::new();
    if let Some(mut chronicle) = chronicle {
        sections = chronicle.take_sections(site);
        sections.extend(reckoning(site, chronicle));
        sections.push(Section::untitled("neighbours", Vec::from_iter(neighbours(site, date))));
    }
    site.page(&site.map.night(date), lead(site, date, &night), sections)
}

pub fn between(site: &Site<'_>, mut chronicle: Chronicle) -> Page {
    let lead = vec![Block::text(
        "What was logged while no night was open: setting up, corrections and rulings.",
    )];
    site.page(&site.map.between, lead, chronicle.take_sections(site))
}
