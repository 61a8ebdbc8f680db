//! The files of the HTML site, one at a time.

use super::build::Site;
use super::checker::check_page;
use super::render::{self, Format};
use super::search::Index;
use crate::engine::state::State;
use crate::error::Result;
use crate::history::Past;

pub const BOOK_CSS: &str = include_str!("../../templates/html/book.css");
pub const SEARCH_INDEX: &str = "search-index.js";

const ASSETS: [(&str, &str); 4] = [
    ("book.css", BOOK_CSS),
    ("style.css", include_str!("../../templates/html/style.css")),
    ("viewer.js", include_str!("../../templates/html/viewer.js")),
    ("search.js", include_str!("../../templates/html/search.js")),
];

/// The files that are the same for every campaign.
pub fn assets() -> impl Iterator<Item = (&'static str, String)> {
    let fixed = ASSETS.into_iter().map(|(name, text)| (name, text.to_owned()));
    fixed.chain(std::iter::once_with(|| ("check.html", check_page())))
}

/// The media type and text of a file such as `index.html`, if the site has it.
pub fn live_file(
    past: &Past<'_>,
    state: &State,
    name: &str,
) -> Result<Option<(&'static str, String)>> {
    let media = match name.rsplit_once('.') {
        Some((_, "html")) => "text/html; charset=utf-8",
        Some((_, "css")) => "text/css; charset=utf-8",
        Some((_, "js")) => "text/javascript; charset=utf-8",
        _ => return Ok(None),
    };
    if let Some((_, text)) = assets().find(|(asset, _)| *asset == name) {
        return Ok(Some((media, text)));
    }
    let site = Site::new(past, state, Format::Html)?;
    let text = match (name, name.strip_suffix(".html")) {
        ("search.html", _) => Some(render::search_page(&site.map)?),
        (SEARCH_INDEX, _) => {
            let mut index = Index::default();
            site.each_page(&|_| {}, &mut |page| {
                index.add(&page);
                Ok(())
            })?;
            Some(index.into_script())
        }
        (_, Some(stem)) => site
            .filed(stem)?
            .map(|page| render::page(&page, &site.map, Format::Html))
            .transpose()?,
        _ => None,
    };
    Ok(text.map(|text| (media, text)))
}
