//! Splitting a page that a wiki would refuse. Every format splits at the same places.

use super::address::Address;
use super::model::{Block, Cell, Deed, Item, Line, Page, Section, Span, Table};
use std::collections::HashMap;
use std::sync::Arc;

/// MediaWiki takes 2,097,152 bytes. The rest is room for headings, links and what people add.
const MOST_BYTES: usize = 1_500_000;

/// At least the bytes that a text takes once escaped.
fn weigh(text: &str) -> usize {
    let is_cheap = |byte: &u8| {
        byte.is_ascii_lowercase() || byte.is_ascii_digit() || b" .,+-()/=".contains(byte)
    };
    text.len() + 5 * text.bytes().filter(|byte| !is_cheap(byte)).count()
}

fn weigh_line(line: &Line) -> usize {
    let targets = line.0.iter().map(|span| match span {
        Span::Link(to, ..) => to.title.len() + 20,
        Span::Missing(to, title, _) => to.title.len() + title.len() + 40,
        Span::Picture(image) => weigh(&image.words) + 80,
        Span::Web(address, _) => address.len() + 5,
        _ => 10,
    });
    line.texts().map(weigh).chain(targets).sum::<usize>() + 10
}

fn weigh_deed(deed: &Deed) -> usize {
    let lines = [&deed.story, &deed.marks, &deed.ruling].map(weigh_line).iter().sum::<usize>();
    let more = deed
        .earlier
        .iter()
        .chain([&deed.working])
        .chain(&deed.roll_numbers)
        .map(|text| weigh(text) + 20);
    lines + more.sum::<usize>() + 30 * deed.also.len() + 50
}

fn weigh_item(item: &Item) -> usize {
    weigh_line(&item.line)
}

fn weigh_row(row: &[Cell]) -> usize {
    row.iter().map(|cell| weigh_line(&cell.line)).sum()
}

/// Items in runs that each fit well within a page, with the weight of each.
fn runs<T>(
    items: Vec<T>,
    weigh: impl Fn(&T) -> usize,
    block: impl Fn(Vec<T>) -> Block,
) -> Vec<(Block, usize)> {
    let mut runs: Vec<(Vec<T>, usize)> = vec![(Vec::new(), 300)];
    for item in items {
        let weight = weigh(&item);
        match runs.last_mut() {
            Some((run, total)) if run.is_empty() || *total + weight <= MOST_BYTES / 3 => {
                run.push(item);
                *total += weight;
            }
            _ => runs.push((vec![item], weight + 300)),
        }
    }
    runs.into_iter().map(|(run, weight)| (block(run), weight)).collect()
}

fn pieces(block: Block) -> Vec<(Block, usize)> {
    match block {
        Block::Actions(deeds) => runs(deeds, weigh_deed, Block::Actions),
        Block::List(items) => runs(items, weigh_item, Block::List),
        Block::Discussion(items) => runs(items, weigh_item, Block::Discussion),
        Block::Table(Table { kind, head, rows, foot }) => runs(
            rows,
            |row| weigh_row(row),
            |rows| Block::Table(Table { kind, head: head.clone(), rows, foot: foot.clone() }),
        ),
        Block::Cards(class, cards) => runs(
            cards,
            |card| weigh_line(&card.title) + weigh_line(&card.line) + 300,
            |cards| Block::Cards(class, cards),
        ),
        Block::Paragraph(ref line)
        | Block::Lede(ref line)
        | Block::Heading(ref line)
        | Block::Subheading(ref line)
        | Block::Callout(ref line) => {
            let weight = weigh_line(line) + 20;
            vec![(block, weight)]
        }
        Block::Viewer(_) => vec![(block, 0)],
        Block::Facts(lines) => runs(lines, weigh_line, Block::Facts),
        Block::Code(lines) => runs(lines, |line| weigh(line) + 1, Block::Code),
        Block::Title(..) | Block::Picture(..) | Block::Pager(_) => vec![(block, 2_000)],
        Block::CalloutEnd => vec![(block, 0)],
        Block::Navigation(_) | Block::Histogram(_) | Block::Category(_) => vec![(block, 1_000)],
        Block::Anchor(_) | Block::Fold(_) | Block::Rule | Block::Contents => vec![(block, 100)],
    }
}

/// Points each link to an action of this page at the part that the action fell in.
fn relink(parts: &mut [Vec<Section>], addresses: &[Arc<Address>]) {
    let mut homes = HashMap::new();
    for (part, address) in parts.iter().zip(addresses) {
        for block in part.iter().flat_map(|section| &section.blocks) {
            let deeds = if let Block::Actions(deeds) = block { &deeds[..] } else { &[] };
            homes.extend(deeds.iter().map(|deed| (format!("a{}", deed.label()), address)));
        }
    }
    let blocks = parts.iter_mut().flatten().flat_map(|section| &mut section.blocks);
    for span in blocks.flat_map(Block::lines_mut).flat_map(|line| &mut line.0) {
        if let Span::Link(to, anchor, _) = span
            && let Some(&home) = homes.get(anchor)
        {
            *to = home.clone();
        }
    }
}

pub fn split(Page { address, sections, purpose }: Page) -> Vec<Page> {
    let (mut parts, mut part, mut used): (Vec<Vec<Section>>, Vec<Section>, usize) =
        Default::default();
    for Section { id, heading, blocks } in sections {
        let empty = || Section { id: id.clone(), heading: heading.clone(), blocks: Vec::new() };
        let mut section = empty();
        used += 200 + heading.as_deref().map_or(0, weigh);
        for (block, weight) in blocks.into_iter().flat_map(pieces) {
            if used + weight > MOST_BYTES {
                part.extend(
                    Some(std::mem::replace(&mut section, empty()))
                        .filter(|section| !section.blocks.is_empty()),
                );
                parts.push(std::mem::take(&mut part));
                used = 0;
            }
            section.blocks.push(block);
            used += weight;
        }
        part.push(section);
    }
    if parts.is_empty() {
        return vec![Page { address, sections: part, purpose }];
    }
    parts.push(part);
    let addresses: Vec<_> = (1..=parts.len())
        .map(|number| if number == 1 { address.clone() } else { address.part(number) })
        .collect();
    relink(&mut parts, &addresses);
    let page = |(at, mut sections): (usize, Vec<Section>)| {
        let link = |(to, address)| {
            if to == at {
                Line::strong(format!("{}", to + 1))
            } else {
                Line::link(address, format!("{}", to + 1))
            }
        };
        let links = Line::from("This page is in parts: ")
            .then(Line::joined(addresses.iter().enumerate().map(link), " · "));
        sections.insert(0, Section::untitled("parts", vec![Block::Navigation(links)]));
        Page { address: addresses[at].clone(), sections, purpose: purpose.clone() }
    };
    parts.into_iter().enumerate().map(page).collect()
}
