//! The campaign's wiki: one page model, rendered as MediaWiki text, HTML or Markdown.

mod address;
pub mod build;
pub mod checker;
mod escape;
mod files;
mod folder;
pub mod model;
pub mod render;
mod search;
mod split;

pub use files::{BOOK_CSS, site_file};
pub use folder::write_folder;
pub use render::Format;

use crate::engine::state::State;
use crate::error::Result;
use crate::history::Past;

/// One page, by its title or the end of it: "Talk", "Attendance", a date, a character's name.
pub fn one_page(
    past: &Past<'_>,
    state: &State,
    format: Format,
    title: &str,
) -> Result<(String, String)> {
    let site = build::Site::new(past, state, format)?;
    let page = site.only(title)?;
    Ok((page.address.title.clone(), render::page(&page, &site.map, format)?))
}
