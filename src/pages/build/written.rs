//! What people have written: a page's text and box, and pages of their own.

use super::links::{self, From};
use super::{Site, items, pictures};
use crate::engine::event::PageId;
use crate::history::story::Cast;
use crate::history::writings::{Version, Writing, page_name};
use crate::pages::markdown;
use crate::pages::model::{Block, Line, Page, Section, Style};
use crate::text::dates::long;
use crate::text::notes::{Note, file_name};
use crate::text::{capitalised, names};

const MOST_EARLIER_TEXTS: usize = 10;

fn label(key: &str) -> Line {
    let words =
        if ["gm", "dm"].contains(&key) { key.to_uppercase() } else { key.replace('-', " ") };
    Line::labelled(&capitalised(&words), "")
}

pub fn field(site: &Site<'_>, key: &str, value: &str) -> Line {
    label(key).then(site.names.linked(value, u64::MAX))
}

/// The fields that were set one by one, and then the others of the text's front matter.
pub fn fields(site: &Site<'_>, page: &PageId) -> Vec<Line> {
    let Some(writing) = site.writings.of(page) else { return Vec::new() };
    let is_in_the_title =
        |key: &str| matches!(page, PageId::Night(_)) && ["title", "date"].contains(&key);
    let set = writing.fields.iter().filter(|(key, _)| !is_in_the_title(key));
    let mut lines: Vec<Line> = set.map(|(key, value)| field(site, key, value)).collect();
    for (key, values) in writing.note().front.shown() {
        let is_the_kind = ["type", "kind", "category"].contains(&key)
            && writing.kind.as_ref().is_some_and(|kind| names::same(kind, &values[0]));
        if !is_in_the_title(key) && !is_the_kind && writing.fields.iter().all(|(set, _)| set != key)
        {
            let values = values.iter().map(|value| markdown::line(value, &From { site, writing }));
            lines.push(label(key).then(Line::joined(values, ", ")));
        }
    }
    lines
}

pub fn facts(lines: impl IntoIterator<Item = Line>) -> Option<Block> {
    let lines: Vec<Line> = lines.into_iter().collect();
    (!lines.is_empty()).then_some(Block::Facts(lines))
}

/// Many a note opens with its own title, which the page has already.
fn without_its_title(site: &Site<'_>, writing: &Writing, blocks: &mut Vec<Block>) {
    let Some(Block::Heading(heading)) = blocks.first() else { return };
    let night =
        if let PageId::Night(date) = writing.page { super::night::title(site, date) } else { None };
    let file = writing.source.as_deref().map(|path| file_name(path).to_owned());
    let mut titles = [page_name(&writing.page, site.state)].into_iter().chain(night).chain(file);
    if heading.0.len() == 1 && titles.any(|title| names::same(&title, &heading.words())) {
        blocks.remove(0);
    }
}

/// A page's text, signed, with its history.
pub fn text(site: &Site<'_>, page: &PageId) -> Vec<Block> {
    let Some(writing) = site.writings.of(page).filter(|writing| !writing.text.is_empty()) else {
        return Vec::new();
    };
    let note =
        if site.writings.has_secrets { Note::with_secrets(&writing.text) } else { writing.note() };
    let (mut blocks, cast) =
        (markdown::blocks(&note.body, &From { site, writing }), Cast::of(site.state));
    without_its_title(site, writing, &mut blocks);
    let signed = |version: &Version| {
        let day = version.day.map(|day| format!(", {}", long(day))).unwrap_or_default();
        Line::from(format!("{}{day} (", cast.person(version.by)))
            .then(site.cite(version.number))
            .text(")")
    };
    let mut versions = writing.versions.iter().rev().filter(|version| !version.undone).map(signed);
    let Some(latest) = versions.next() else { return blocks };
    blocks.push(Block::Navigation(match Line::joined(versions.take(MOST_EARLIER_TEXTS), "; ") {
        none if none.is_empty() => Line::from("Written by ").then(latest).text("."),
        earlier => Line::from("Last changed by ")
            .then(latest)
            .text(". Earlier texts: ")
            .then(earlier)
            .text("."),
    }));
    blocks
}

/// The page of a place, a person or a thing.
pub fn page(site: &Site<'_>, writing: &Writing) -> Option<Page> {
    let (page, kind) = (&writing.page, writing.kind.as_deref().unwrap_or("page"));
    let address = site.map.of(page).filter(|_| writing.title().is_some())?;
    let kicker = if writing.is_secret { format!("secret {kind}") } else { kind.into() };
    let title = Block::Title(capitalised(&kicker.replace('-', " ")), address.name.clone());
    let secret = Line::from("The players do not know of this page.").styled(Style::Secret);
    let class = if ["person", "item"].contains(&kind) { "portrait" } else { "cover" };
    let picture = pictures::main(site, page).map(|image| Block::Picture(class, image));
    let facts = facts(items::held_by(site, &address).into_iter().chain(fields(site, page)));
    let sections = vec![
        Section::untitled("text", text(site, page)),
        Section::new("pictures", "Pictures", pictures::gallery(site, page, true)),
        Section::new("hands", "How it changed hands", items::history(site, &address)),
        links::mentioned(site, &address),
    ];
    Some(
        site.page(
            &address,
            [title]
                .into_iter()
                .chain(writing.is_secret.then_some(Block::Paragraph(secret)))
                .chain(picture)
                .chain(facts)
                .collect(),
            sections,
        ),
    )
}
