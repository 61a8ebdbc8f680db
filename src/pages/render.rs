//! The page model through askama.

use super::address::{Address, Map};
use super::model::{Block, Deed, Item, Page, Section, Span};
use crate::error::{Error, Result};
use askama::Template;

#[derive(Debug, Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    #[value(alias = "wiki")]
    Mediawiki,
    Html,
    #[value(alias = "md")]
    Markdown,
}

impl Format {
    pub fn extension(self) -> &'static str {
        ["wiki", "html", "md"][self as usize]
    }
}

#[derive(Template)]
#[template(path = "mediawiki/section.wiki", config = "templates/askama.toml")]
struct WikiSection<'a> {
    section: &'a Section,
}

#[derive(Template)]
#[template(path = "mediawiki/heading.wiki", config = "templates/askama.toml")]
struct WikiHeading<'a> {
    text: &'a str,
}

#[derive(Template)]
#[template(path = "markdown/page.md", config = "templates/askama.toml")]
struct MarkdownPage<'a> {
    page: &'a Page,
}

#[derive(Template)]
#[template(path = "html/page.html", config = "templates/askama.toml")]
struct HtmlPage<'a> {
    page: &'a Page,
    address: &'a Address,
    map: &'a Map,
}

#[derive(Template)]
#[template(path = "html/search.html", config = "templates/askama.toml")]
struct SearchPage<'a> {
    address: &'a Address,
    map: &'a Map,
}

fn has_working(deeds: &[Deed]) -> bool {
    deeds.iter().any(|deed| !deed.working.is_empty())
}

/// Each outer item, with the inner ones that follow it.
fn nested(items: &[Item]) -> impl Iterator<Item = (&Item, &[Item])> {
    items.chunk_by(|_, next| next.depth > 1).filter_map(<[Item]>::split_first)
}

fn render(template: &impl Template) -> Result<String> {
    template.render().map_err(|cause| Error::new(format!("a page could not be written: {cause}")))
}

/// A section as wiki text.
pub struct WikiText {
    pub id: String,
    /// The whole line, with its marks.
    pub heading: Option<String>,
    pub body: String,
}

pub fn wiki_sections(page: &Page) -> Result<Vec<WikiText>> {
    let text = |section: &Section| {
        let heading =
            section.heading.as_deref().map(|text| render(&WikiHeading { text })).transpose()?;
        Ok(WikiText {
            id: section.id.clone(),
            heading,
            body: render(&WikiSection { section })?.trim().into(),
        })
    };
    page.sections.iter().map(text).collect()
}

pub fn page(page: &Page, map: &Map, format: Format) -> Result<String> {
    let text = match format {
        Format::Html => render(&HtmlPage { page, address: &page.address, map })?,
        Format::Markdown => render(&MarkdownPage { page })?,
        Format::Mediawiki => {
            let whole = |text: WikiText| {
                text.heading.map_or(String::new(), |heading| heading + "\n") + &text.body
            };
            wiki_sections(page)?.into_iter().map(whole).collect::<Vec<_>>().join("\n\n")
        }
    };
    Ok(text + "\n")
}

pub fn search_page(map: &Map) -> Result<String> {
    render(&SearchPage {
        address: &Address { title: String::new(), file: "search".into(), name: "Search".into() },
        map,
    })
}
