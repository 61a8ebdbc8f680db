//! A known attendance, written in many layouts, comes back whole or is refused.

use super::{Options, read};
use crate::engine::event::Mark;
use crate::engine::state::State;
use crate::text::dates::Date;
use proptest::prelude::*;
use std::collections::BTreeMap;

const NAMES: [&str; 6] = ["Ida", "Jon", "Kit", "Lev", "Zoë", "Ren Ash"];
/// For present and away. The first five are certain.
const SYMBOLS: [[&str; 2]; 11] = [
    ["x", "no"],
    ["yes", "no"],
    ["P", "A"],
    ["1", "0"],
    ["✓", "✗"],
    ["O", "X"],
    ["X", "O"],
    ["✓", "x"],
    ["○", "×"],
    ["y", "x"],
    ["ja", "fehlt"],
];
const DATES: [&str; 4] = ["%Y-%m-%d", "%-d %b %Y", "%a %-d %B %Y", "%d/%m/%Y"];
const NOTES: [&str; 5] = ["", "Rain, then snow", "a | b", "\"Run!\" she said", "Met the duke"];

/// A stretch of nights with one header: its players in order, and for each night who came.
#[derive(Debug, Clone)]
struct Season {
    names: Vec<&'static str>,
    came: Vec<Vec<bool>>,
}

#[derive(Debug, Clone)]
struct Layout {
    shape: usize,
    format: usize,
    symbols: usize,
    dates: usize,
    note: usize,
    titled: bool,
    spaced: bool,
    totals: bool,
}

fn season() -> impl Strategy<Value = Season> {
    let names = prop::sample::subsequence(NAMES.to_vec(), 2..=5).prop_shuffle();
    let came = prop::collection::vec(prop::collection::vec(any::<bool>(), 5), 1..5);
    (names, came).prop_map(|(names, mut came)| {
        // Somebody comes to every night.
        came.iter_mut().enumerate().for_each(|(night, came)| came[night % 2] = true);
        Season { names, came }
    })
}

fn layout() -> impl Strategy<Value = Layout> {
    (0..4_usize, 0..6_usize, 0..SYMBOLS.len(), 0..DATES.len(), 0..NOTES.len(), any::<[bool; 3]>())
        .prop_map(|(shape, format, symbols, dates, note, [titled, spaced, totals])| Layout {
            shape,
            format,
            symbols,
            dates,
            note,
            titled,
            spaced,
            totals,
        })
}

fn date(season: usize, night: usize) -> Date {
    Date::from_ymd_opt(2025, 1, 7).unwrap() + chrono::Days::new(7 * (5 * season + night) as u64)
}

fn rows(index: usize, Season { names, came }: &Season, layout: &Layout) -> Vec<Vec<String>> {
    let day = |night| date(index, night).format(DATES[layout.dates]).to_string();
    let mark = |came: bool| SYMBOLS[layout.symbols][usize::from(!came)].to_owned();
    let row = |cells: &[&str]| cells.iter().map(|cell| cell.to_string()).collect::<Vec<_>>();
    let mut rows = vec![match layout.shape {
        0 | 1 => [row(&["Date", "Notes"]), row(names)].concat(),
        2 => row(&["Date", "Player", "Status"]),
        _ => row(&["Date", "Present", "Absent"]),
    }];
    for (night, came) in came.iter().enumerate() {
        let (day, each) = (day(night), names.iter().zip(came));
        let list = |want| {
            each.clone()
                .filter(|(_, came)| **came == want)
                .map(|(name, _)| *name)
                .collect::<Vec<_>>()
                .join(", ")
        };
        match layout.shape {
            0 | 1 => rows.push(
                [row(&[&day, NOTES[layout.note]]), each.map(|(_, came)| mark(*came)).collect()]
                    .concat(),
            ),
            2 => rows.extend(each.map(|(name, came)| row(&[&day, name, &mark(*came)]))),
            _ => rows.push(row(&[&day, &list(true), &list(false)])),
        }
    }
    if layout.totals && layout.shape < 2 {
        rows.push([row(&["Total", ""]), vec!["2".into(); names.len()]].concat());
    }
    let turned =
        || (0..rows[0].len()).map(|at| rows.iter().map(|row| row[at].clone()).collect()).collect();
    if layout.shape == 1 { turned() } else { rows }
}

fn draw(rows: &[Vec<String>], format: usize) -> String {
    let line = |cell: &dyn Fn(&str) -> String, gap: &str, row: &Vec<String>| {
        row.iter().map(|text| cell(text)).collect::<Vec<_>>().join(gap)
    };
    let quoted = |text: &str| match text.contains([',', '"']) {
        true => format!("\"{}\"", text.replace('"', "\"\"")),
        false => text.into(),
    };
    let lines = rows.iter().enumerate().map(|(at, row)| match format {
        0 => line(&quoted, ",", row),
        1 => line(&quoted, ";", row),
        2 => line(&str::to_owned, "\t", row),
        3 => {
            let rule =
                if at == 0 { format!("\n{}|", "|---".repeat(row.len())) } else { String::new() };
            format!("| {} |{rule}", line(&|text| text.replace('|', "\\|"), " | ", row))
        }
        4 => format!("|-\n| {}", line(&|text| text.replace('|', "&#124;"), " || ", row)),
        _ => line(&|text| format!("{text:32}"), "  ", row),
    });
    let text = lines.collect::<Vec<_>>().join("\n");
    if format == 4 { format!("{{|\n{text}\n|}}\n") } else { text + "\n" }
}

fn write(seasons: &[Season], layout: &Layout) -> String {
    let part = |(index, season)| {
        let title = match (layout.titled, layout.format) {
            (false, _) => String::new(),
            (true, 3) => format!("## Book {index}\n\n"),
            (true, 4) => format!("== Book {index} ==\n"),
            (true, _) => format!("Book {index}\n"),
        };
        title + &draw(&rows(index, season, layout), layout.format)
    };
    let gap = if layout.spaced || layout.format == 3 { "\n" } else { "" };
    seasons.iter().enumerate().map(part).collect::<Vec<_>>().join(gap)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, ..crate::testing::seeded() })]
    #[test]
    fn it_comes_back_or_is_refused(seasons in prop::collection::vec(season(), 1..4), layout in layout()) {
        let mut known = BTreeMap::new();
        for (index, Season { names, came }) in seasons.iter().enumerate() {
            for (night, came) in came.iter().enumerate() {
                let mark = |came: &bool| if *came { Mark::Present } else { Mark::Away };
                known.extend(names.iter().zip(came).map(|(name, came)| ((date(index, night), name.to_string()), mark(came))));
            }
        }
        let (text, file) = (write(&seasons, &layout), ["a.csv", "a.csv", "a.tsv", "a.md", "a.wiki", "a.txt"][layout.format]);
        let import = match read(file, text.as_bytes(), &State::default(), &Options::default()) {
            Ok(reading) => reading.import,
            Err(doubt) => {
                let is_certain = layout.symbols < 5 && layout.dates < 3;
                prop_assert!(!is_certain, "{}\n{text}", doubt.error);
                return Ok(());
            }
        };
        let name = |id| import.players.iter().find(|(new, _)| new.player == id).unwrap().0.name.to_string();
        let marks = import.nights.iter().flat_map(|night| night.marks.iter().map(|&(id, mark)| ((night.date, name(id)), mark)));
        // A list of who came also says that the rest of the roster did not.
        let marks = marks.filter(|(key, mark)| layout.shape < 3 || *mark != Mark::Away || known.contains_key(key));
        prop_assert_eq!(marks.collect::<BTreeMap<_, _>>(), known.clone(), "\n{}", text);
        prop_assert!(import.players.iter().all(|(new, _)| NAMES.contains(&new.name.as_str())), "{text}");
    }
}
