//! The files of the HTML site, one at a time.

use super::build::Site;
use super::checker::check_page;
use super::render::{self, Format};
use super::search::Index;
use crate::engine::state::{History, State};
use crate::error::Result;
use crate::history::Past;

pub const BOOK_CSS: &str = include_str!("../../templates/html/book.css");
pub const SEARCH_INDEX: &str = "search-index.js";

const ASSETS: [(&str, &str); 5] = [
    ("folds.js", include_str!("../../templates/html/folds.js")),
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
    let date = name.get(..10).and_then(|date| date.parse().ok());
    if let Some(date) = date.filter(|&date| past.night(date).is_ok_and(|night| night.is_some())) {
        let site = Site::around(past, state, Format::Html, Some(date))?;
        let page = site
            .night(date)?
            .into_iter()
            .find(|part| format!("{}.html", part.address.file) == name);
        return page.map(|page| Ok((media, render::html(&page, &site.map, true)?))).transpose();
    }
    let site = Site::new(past, state, Format::Html)?;
    let text = match (name, name.strip_suffix(".html")) {
        ("search.html", _) => Some(render::search_page(&site.map, true)?),
        (SEARCH_INDEX, _) => {
            let mut index = Index::default();
            site.each_page(&|_| {}, &mut |page| {
                index.add(&page);
                Ok(())
            })?;
            Some(index.into_script(state))
        }
        (_, Some(stem)) => {
            site.filed(stem)?.map(|page| render::html(&page, &site.map, true)).transpose()?
        }
        _ => None,
    };
    Ok(text.map(|text| (media, text)))
}
