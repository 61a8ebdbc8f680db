//! The Audit page: the result, what to ask about, the dice, and how to check a roll yourself.

use super::{Gathered, Site};
use crate::audit::Report;
use crate::history::dice_stats::Histogram;
use crate::history::story::Cast;
use crate::pages::model::{Block, Column, Line, Page, Section, Span, Table};
use crate::text::capitalised;

const MOST_CITED: usize = 30;

/// The same lines as in docs/log-format.md, which a test runs.
const RECIPE: &str = include_str!("../../../templates/check-a-roll.sh");

fn result(report: &Report, gathered: &Gathered) -> Vec<Block> {
    let checks = report.checks().into_iter().map(|(check, outcome)| {
        vec![capitalised(check.name()).into(), capitalised(&outcome).into()]
    });
    let findings = report.findings.iter().take(MOST_CITED).map(|finding| {
        gathered.cite(finding.action).text(&format!(
            " fails the {} check: {}",
            finding.check.name(),
            finding.message
        ))
    });
    let faults: Vec<Line> = findings.collect();
    let mut blocks = vec![
        Block::Paragraph(Line::strong(report.verdict())),
        Table::block("checks", &["Check", "Result"], checks),
    ];
    blocks.extend((!faults.is_empty()).then(|| Block::bullets(faults)));
    blocks
}

fn notices(report: &Report, gathered: &Gathered) -> Vec<Block> {
    let notice = |(heading, actions): (&str, Vec<u64>)| {
        let earlier = actions.len().saturating_sub(MOST_CITED);
        let cited =
            Line::joined(actions[earlier..].iter().map(|&action| gathered.cite(action)), ", ");
        Line::labelled(heading, "").then(cited).text(&if earlier > 0 {
            format!(" and {earlier} earlier")
        } else {
            String::new()
        })
    };
    match report.notices.listed() {
        none if none.is_empty() => vec![Block::text(
            "Nothing: no roll was undone, typed in or hidden, and no figure was set by hand.",
        )],
        listed => vec![
            Block::text("None of this is wrong in itself."),
            Block::bullets(listed.into_iter().map(notice)),
        ],
    }
}

fn dice(histograms: &[Histogram], cast: &Cast<'_>) -> Vec<Block> {
    let mut blocks = vec![Block::text(if histograms.is_empty() {
        "None have been rolled."
    } else {
        "How often each face came up, against the count expected of fair dice. Undone rolls count too."
    })];
    for owned in histograms.chunk_by(|a, b| a.die.player == b.die.player) {
        blocks.push(Block::Heading(owned[0].owner(cast).into()));
        for histogram in owned {
            let height = |count: f64| (count / histogram.tallest() * 100.0).round() as u32;
            let column = |bar: &crate::history::dice_stats::Bar| Column {
                label: bar.label(),
                seen: bar.seen,
                expected: format!("{:.1}", bar.expected),
                height: height(bar.seen as f64),
                expected_height: height(bar.expected),
            };
            blocks.push(Block::text(format!("{}. {}", histogram.caption(), histogram.verdict())));
            blocks.push(Block::Histogram(histogram.bars.iter().map(column).collect()));
        }
    }
    blocks
}

fn how_to_check() -> Vec<Block> {
    let code = |text: &str| Span::Code(text.into());
    vec![
        Block::text(
            "The dice are fixed before each night by a sealed secret, which is revealed when the night ends.",
        ),
        Block::bullets([
            Line::from("Ask the GM for the players' copy of the log, made with ")
                .with(code("rollbook share"))
                .text("."),
            Line::from("Run ")
                .with(code("rollbook audit --receipt RECEIPT"))
                .text(" on it, with a receipt that you kept from a night's page."),
            Line::from("For one action, ")
                .with(code("rollbook explain 12"))
                .text(" shows each die, its secret and its working."),
        ]),
        Block::text(
            "To check a roll without Rollbook, set secret, salt, stream, sides and dice from the log, and run this in bash. It prints the seal, then the faces.",
        ),
        Block::Code(RECIPE.lines().map(String::from).collect()),
        Block::text(
            "The log is tamper-evident, not tamper-proof. Whoever holds the seed can look ahead, and only a receipt kept by someone else exposes a rewrite or a cut.",
        ),
    ]
}

pub fn page(site: &Site<'_>, report: &Report, gathered: &Gathered) -> Page {
    let sections = vec![
        Section::new("notices", "Worth asking about", notices(report, gathered)),
        Section::new("dice", "The dice", dice(&gathered.dice.histograms(), &Cast::of(site.state))),
        Section::new("how", "Check it yourself", how_to_check()),
    ];
    site.page(&site.map.audit, result(report, gathered), sections)
}
