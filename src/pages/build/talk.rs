//! The Talk page: Playing Nights, Rules and Disputes.

use super::{Gathered, Site};
use crate::engine::event::{Event, Mark, RuleChanged};
use crate::engine::rules;
use crate::engine::state::{Night, NightState, Player};
use crate::error::Result;
use crate::history::disputes::Thread;
use crate::history::story::Cast;
use crate::import::{reads_as_name, reads_as_summary};
use crate::pages::model::{Block, Item, Line, Page, Section, Span};
use crate::text::dates::{Date, long, short};
use crate::text::{and_list, comma_list, sentence};
use chrono::Datelike;

/// Deeper comments would leave a phone no room for the words.
const DEEPEST: usize = 4;

pub fn page(site: &Site<'_>, gathered: &Gathered) -> Result<Page> {
    let disputes = site.threads.iter().flat_map(|thread| dispute(site, gathered, thread));
    let disputes = disputes.chain(site.threads.is_empty().then(|| Block::text("None so far.")));
    let sections = vec![
        Section::new("nights", "Playing Nights", playing_nights(site)),
        Section::new("rules", "Rules", rules_in_force(site, gathered)?),
        Section::new("disputes", "Disputes", disputes.collect()),
    ];
    let mut page = site.page(&site.map.talk, Vec::new(), sections);
    // A wiki's own tab leads to the front page, and the list belongs at the top.
    page.sections.retain(|section| {
        section.heading.is_some() || site.format != crate::pages::Format::Mediawiki
    });
    Ok(page)
}

/// Curly quotes go round whatever `import` would otherwise misread.
fn name(player: &Player) -> String {
    if reads_as_name(&player.name) {
        player.name.to_string()
    } else {
        format!("“{}”", player.name)
    }
}

/// "all 6 present", "Ben away, the rest present".
fn who_came(site: &Site<'_>, date: Date, night: &Night) -> String {
    let [present, late, away, unknown] = Mark::ALL.map(|mark| site.attendance.marked(date, mark));
    let said = |players: &[&Player], mark: &str| {
        (!players.is_empty())
            .then(|| format!("{} {mark}", and_list(players.iter().map(|player| name(player)))))
    };
    let (came, stated) = (present.len() + late.len(), site.attendance.stated(date, night));
    let parts = match (stated, unknown.is_empty(), away.is_empty()) {
        (None, true, true) if came > 1 => {
            vec![Some(format!("all {came} present")), said(&late, "late")]
        }
        (None, true, _) if present.len() > 1 => {
            vec![said(&away, "away"), said(&late, "late"), Some("the rest present".into())]
        }
        // A list of those present implies that the others were away, so any doubt must be spelt out.
        _ => {
            let doubt = said(&unknown, "not recorded").filter(|_| !present.is_empty());
            vec![
                stated.map(|all| format!("all {all} present")),
                said(&present, "present"),
                said(&late, "late"),
                said(&away, "away"),
                doubt,
            ]
        }
    };
    let planned = (night.state == NightState::Planned && came > 0).then(|| "planned".into());
    comma_list(planned.into_iter().chain(parts.into_iter().flatten()))
}

pub fn bullet(site: &Site<'_>, date: Date, night: &Night) -> Line {
    let known: Vec<&str> = site
        .state
        .players
        .iter()
        .flat_map(|player| player.former_names.iter().chain([&player.name]))
        .map(|name| name.as_str())
        .collect();
    let text = night.text().map(|text| {
        if reads_as_summary(text, &known) { text.to_owned() } else { format!("“{text}”") }
    });
    let parts = match night.state {
        NightState::Cancelled => {
            vec![Some(text.map_or("no game".into(), |why| format!("no game ({why})")))]
        }
        _ => vec![Some(who_came(site, date, night)).filter(|came| !came.is_empty()), text],
    };
    let line = parts
        .into_iter()
        .flatten()
        .fold(Line::link(&site.map.night(date), short(date)), |line, part| {
            line.text(" - ").text(&part)
        });
    if night.state == NightState::Played && site.attendance.headcount(date).is_none() {
        line.with(Span::Hidden("played"))
    } else {
        line
    }
}

fn playing_nights(site: &Site<'_>) -> Vec<Block> {
    let nights: Vec<(&Date, &Night)> = site.attendance.nights.iter().collect();
    let mut blocks = Vec::from_iter(nights.is_empty().then(|| Block::text("None so far.")));
    for year in nights.chunk_by(|a, b| a.0.year() == b.0.year()) {
        blocks.push(Block::Paragraph(Line::strong(year[0].0.year().to_string())));
        blocks.push(Block::bullets(year.iter().map(|(date, night)| bullet(site, **date, night))));
    }
    let listed = |player: &Player| match player.membership() {
        all_along if all_along.is_empty() => name(player),
        dates => format!("{} ({dates})", name(player)),
    };
    blocks.extend((!site.state.players.is_empty()).then(|| {
        Block::text(format!("Roster: {}", comma_list(site.state.players.iter().map(listed))))
    }));
    blocks
}

fn change(site: &Site<'_>, gathered: &Gathered, action: u64, changed: &RuleChanged) -> [Item; 2] {
    let RuleChanged { option, value, was, why } = changed;
    let earlier = site.stretches.range(..=action).rev().find_map(|(_, date)| *date);
    let when = match (site.night_of(action), earlier) {
        (Some(date), _) => Line::from("on ").then(site.night_link(Some(date))),
        (None, Some(date)) => Line::from("after ").then(site.night_link(Some(date))),
        (None, None) => Line::from("before the first night"),
    };
    let (label, what) = if was == value {
        ("Confirmed", format!("{option} stays {value}"))
    } else {
        ("Changed", format!("{option}, from {was} to {value}"))
    };
    let why = why
        .as_ref()
        .map(|why| format!(" {}", sentence(format!("Reason: {why}"))))
        .unwrap_or_default();
    let line = Line::strong(label)
        .text(" ")
        .then(when)
        .text(" (")
        .then(gathered.cite(action))
        .text(&format!("): {what}.{why}"));
    let meaning = rules::of(site.state)
        .options()
        .iter()
        .find(|known| known.name == option)
        .map_or("", |known| known.meaning(was));
    [Item { depth: 1, line }, Item { depth: 2, line: format!("Until then: {meaning}").into() }]
}

fn rules_in_force(site: &Site<'_>, gathered: &Gathered) -> Result<Vec<Block>> {
    let (game, changes) = (rules::of(site.state), site.past.standing_of_kinds(&["rule_changed"])?);
    let (topics, house_rules) = (game.topics(site.state), site.past.house_rules()?);
    let mut blocks = vec![Block::text(match (topics.is_empty(), house_rules.is_empty()) {
        (false, _) => format!(
            "{}, as this table plays it now. Each fight stands under the rules of its day.",
            game.title()
        ),
        (true, false) => "The table keeps its game's rules itself, with these of its own.".into(),
        (true, true) => {
            "The table keeps its game's rules itself, and has written no house rules.".into()
        }
    })];
    for topic in topics {
        let rules = topic.rules.into_iter().map(|(depth, text)| Item { depth, line: text.into() });
        let changed = changes.iter().flat_map(|(row, event)| match event {
            Event::RuleChanged(e) if topic.options.contains(&e.option.as_str()) => {
                change(site, gathered, row.action, e)
                    .into_iter()
                    .take(if e.was == e.value { 1 } else { 2 })
                    .collect()
            }
            _ => Vec::new(),
        });
        blocks.extend([
            Block::Heading(topic.heading.into()),
            Block::List(rules.chain(changed).collect()),
        ]);
    }
    if !house_rules.is_empty() {
        blocks.extend([
            Block::Heading("House rules".into()),
            Block::bullets(house_rules.iter().map(|rule| Line::labelled(&rule.title, &rule.text))),
        ]);
    }
    Ok(blocks)
}

fn dispute(site: &Site<'_>, gathered: &Gathered, thread: &Thread) -> [Block; 3] {
    let (cast, action) = (Cast::of(site.state), thread.action);
    let mut items = Vec::new();
    for (depth, remark) in (1..).zip(&thread.remarks) {
        let words = match remark.verdict() {
            Some(verdict) => {
                Line::strong(format!("Ruling: {verdict}.")).text(" ").text(remark.text())
            }
            None => Line::from(remark.text()),
        };
        let day = remark.day.map(|day| format!(", {}", long(day))).unwrap_or_default();
        let depth = DEEPEST.min(depth);
        items
            .push(Item { depth, line: words.text(&format!(" — {}{day}", remark.author(&cast))) });
        let carried_out = gathered.carried_out.get(&remark.action).into_iter().flatten();
        items.extend(carried_out.map(|(action, story)| Item {
            depth,
            line: gathered.cite(*action).text(" ").text(story),
        }));
    }
    let story = gathered.disputed.get(&action).map_or("", String::as_str);
    let subject = site
        .night_link(site.night_of(action))
        .text(", ")
        .then(gathered.cite(action))
        .text(&format!(": {story}"));
    [
        Block::Heading(format!("Action #{action}: {}", thread.standing())),
        Block::Paragraph(subject),
        Block::Discussion(items),
    ]
}
