//! The campaign's wiki: one page model, rendered as MediaWiki text, HTML or Markdown.

mod address;
mod build;
mod escape;
mod folder;
mod model;
pub mod publish;
mod render;
mod search;
mod split;

pub use folder::write_folder;
pub use render::Format;

use crate::error::Result;
use crate::replay::Past;
use crate::state::State;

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
