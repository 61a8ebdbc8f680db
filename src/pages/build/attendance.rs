//! The attendance grid, a year at a time.

use super::Site;
use crate::engine::event::Mark;
use crate::engine::state::{Night, NightState, Player};
use crate::history::attendance::mark;
use crate::pages::model::{Block, Cell, Line, Page, Section, Table};
use crate::text::dates::{Date, short};
use chrono::Datelike;

fn year(site: &Site<'_>, nights: &[(&Date, &Night)]) -> Section {
    let (record, dates) = (&site.attendance, *nights[0].0..=*nights[nights.len() - 1].0);
    let players: Vec<&Player> = record
        .players
        .iter()
        .filter(|player| nights.iter().any(|(date, _)| player.is_member_on(**date)))
        .collect();
    let row = |&(&date, night): &(&Date, &Night)| {
        let cell = |player: &&Player| match mark(date, night, player) {
            Some(Mark::Present) => Cell { kind: "present", line: "✓".into() },
            Some(Mark::Unknown) if night.state == NightState::Played => {
                Cell { kind: "unknown", line: "?".into() }
            }
            Some(Mark::Unknown) | None => Cell { kind: "", line: Line::default() },
            Some(mark) => Cell { kind: mark.word(), line: mark.word().into() },
        };
        let came = match (record.headcount(date), night.state) {
            (Some(came), _) => came.to_string(),
            (None, NightState::Played) => "?".into(),
            (None, _) => String::new(),
        };
        // Beside the date, as a phone may not show the last column.
        let state = if night.state == NightState::Played {
            String::new()
        } else {
            format!("\n{}", night.state.word())
        };
        let plain = |line| Cell { kind: "", line };
        [plain(Line::link(&site.map.night(date), short(date)).text(&state))]
            .into_iter()
            .chain(players.iter().map(cell))
            .chain([plain(came.into())])
            .collect()
    };
    let across = |first: &str, cell: &dyn Fn(&Player) -> String, last: &str| -> Vec<String> {
        [first.into()]
            .into_iter()
            .chain(players.iter().map(|player| cell(player)))
            .chain([last.into()])
            .collect()
    };
    let table = Table {
        kind: "attendance",
        head: across("Night", &|player| player.name.to_string(), "Came"),
        rows: nights.iter().map(row).collect(),
        foot: vec![
            across(
                "Attended",
                &|player| record.tally(player, dates.clone()).attended().to_string(),
                "",
            ),
            across(
                "Missed",
                &|player| record.tally(player, dates.clone()).away.len().to_string(),
                "",
            ),
        ],
    };
    Section::new(
        format!("year-{}", dates.start().year()),
        dates.start().year().to_string(),
        vec![Block::Table(table)],
    )
}

pub fn page(site: &Site<'_>) -> Page {
    let nights: Vec<(&Date, &Night)> = site.attendance.nights.iter().collect();
    let mut sections: Vec<Section> =
        nights.chunk_by(|a, b| a.0.year() == b.0.year()).map(|nights| year(site, nights)).collect();
    if sections.len() > 1 {
        let row = |player: &Player| {
            let tally = site.attendance.tally(player, ..);
            let counts =
                [tally.attended(), tally.late.len(), tally.away.len(), tally.unknown.len()];
            [player.name.to_string()]
                .into_iter()
                .chain(counts.map(|count| count.to_string()))
                .map(Line::from)
                .collect()
        };
        let totals = Table::block(
            "totals",
            &["Player", "Attended", "Late", "Missed", "Not recorded"],
            site.state.players.iter().map(row),
        );
        sections.push(Section::new("totals", "All years", vec![totals]));
    }
    let missed = site.state.players.iter().map(|player| {
        let away = site
            .attendance
            .tally(player, ..)
            .away
            .into_iter()
            .map(|date| site.night_link(Some(date)));
        let away = Some(Line::joined(away, ", ")).filter(|away| !away.is_empty());
        Line::labelled(&player.name, "").then(away.unwrap_or("none".into()))
    });
    let missed = Block::any_bullets(missed).filter(|_| !nights.is_empty());
    sections.push(Section::new("missed", "Nights missed", Vec::from_iter(missed)));
    let key = "A tick is present, and ? is not recorded. Late counts as attended. Cancelled nights, and those before a player joined or after they left, count for nothing.";
    site.page(
        &site.map.attendance,
        vec![Block::text(if nights.is_empty() { "No nights so far." } else { key })],
        sections,
    )
}
