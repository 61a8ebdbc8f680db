//! Tables that are drawn in text: a wiki's, and columns lined up with spaces.

use super::cells::{Grid, MOST_CELLS};
use super::markup;
use crate::error::{Result, refuse};
use crate::text::dates;
use std::ops::Range;
use unicode_width::UnicodeWidthStr;

/// The most columns that one cell may span, or that spaces may line up.
const WIDEST: usize = 100;

/// A wiki cell's attributes and its words. The bar between them is one outside any link or template.
fn attributes(cell: &str) -> (&str, &str) {
    cell.split_once('|').filter(|(before, _)| !before.contains(['[', '{'])).unwrap_or(("", cell))
}

fn span(attributes: &str, name: &str) -> usize {
    let value = attributes.split_once(name).map_or("", |(_, value)| value);
    let digits =
        value.trim_start_matches(['=', '"', '\'', ' ']).split(|c: char| !c.is_ascii_digit());
    digits.take(1).find_map(|digits| digits.parse().ok()).unwrap_or(1)
}

/// `{{yes}}` and `{{no}}` are the marks that they draw.
fn wiki_words(text: &str) -> String {
    let template = text.trim().strip_prefix("{{").and_then(|name| name.strip_suffix("}}"));
    markup::plain(template.unwrap_or(text), true)
}

/// Each `{| ... |}`, named by its line.
pub fn wiki_tables(text: &str) -> Result<Vec<(String, Grid)>> {
    let (mut tables, mut held) = (Vec::new(), 0);
    let mut open: Option<Vec<(usize, Vec<String>)>> = None;
    for (number, line) in (1..).zip(markup::without_comments(text).lines().map(str::trim)) {
        let Some(rows) = &mut open else {
            open = line.starts_with("{|").then(|| vec![(number, Vec::new())]);
            continue;
        };
        let last = rows.len() - 1;
        if line.starts_with("|}") {
            let name = format!("the table at line {}", rows[0].0);
            tables.extend(Grid::new(rows.drain(..)).map(|grid| (name, grid)));
            open = None;
        } else if line.starts_with("|-") {
            rows.push((number + 1, Vec::new()));
        } else if let Some(cells) =
            line.strip_prefix(['|', '!']).filter(|_| !line.starts_with("|+"))
        {
            let cells =
                if line.starts_with('!') { cells.replace("!!", "||") } else { cells.into() };
            for (attributes, words) in cells.split("||").map(attributes) {
                let (row, columns) = (&mut rows[last].1, span(attributes, "colspan").max(1));
                if span(attributes, "rowspan") > 1 || columns > WIDEST {
                    refuse!("line {number} has a merged cell"; "give every row a cell of its own in each column");
                }
                held += columns;
                if held > MOST_CELLS {
                    refuse!("its tables are over the limit of 4,000,000 cells"; "copy the attendance to a file of its own");
                }
                row.push(wiki_words(words));
                row.resize(row.len() + columns - 1, String::new());
            }
        } else if let Some(cell) = rows[last].1.last_mut() {
            cell.push_str(format!("\n{}", wiki_words(line)).trim_end());
        }
    }
    Ok(tables)
}

/// The runs of a line between gaps of two spaces or more, each with the columns that it covers.
fn runs(line: &str) -> Vec<(Range<usize>, &str)> {
    let (mut found, mut column) = (Vec::new(), 0);
    for part in line.split("  ") {
        let (end, words) = (column + part.width(), part.trim());
        found.extend(
            (!words.is_empty())
                .then(|| (end.saturating_sub(part.trim_start().width())..end, words)),
        );
        column = end + 2;
    }
    found
}

/// Each run goes under the heading that it is nearest to, so that a gap stays an empty cell.
pub fn aligned(text: &str) -> Option<Grid> {
    let is_dated = |runs: &[(_, &str)]| runs.iter().any(|(_, run)| dates::whole(run).is_some());
    let first =
        text.lines().take(200).map(runs).position(|runs| runs.len() > 1 && is_dated(&runs))?;
    let widest = text
        .lines()
        .take(first + 1)
        .map(runs)
        .reduce(|widest, next| if next.len() > widest.len() { next } else { widest })?;
    // The corner above the names is often empty.
    let corner = (widest[0].0.start > 0).then_some(0..1);
    let headings: Vec<_> = corner.into_iter().chain(widest.into_iter().map(|run| run.0)).collect();
    let row = |(number, line): (usize, &str)| {
        let mut cells = vec![String::new(); headings.len()];
        for (run, words) in runs(line) {
            let gap = |&at: &usize| {
                (run.start.max(headings[at].start) + 1)
                    .saturating_sub(run.end.min(headings[at].end))
            };
            let cell = &mut cells[(0..headings.len()).min_by_key(gap).unwrap_or_default()];
            cell.extend([if cell.is_empty() { "" } else { " " }, words]);
        }
        (number, cells)
    };
    let fits = headings.len() <= WIDEST && headings.len() * text.lines().count() <= MOST_CELLS;
    fits.then(|| Grid::new((1..).zip(text.lines()).map(row)))?
}
