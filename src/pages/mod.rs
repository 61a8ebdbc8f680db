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

pub use files::{BOOK_CSS, live_file};
pub use folder::write_folder;
pub use render::Format;

use crate::app::{Call, View, words::Words};
use crate::error::Result;

#[derive(serde::Serialize)]
struct OnePage {
    title: String,
    text: String,
}

impl View for OnePage {
    fn words(&self, out: &mut Words) {
        out.raw(&self.text);
    }
}

/// One page, by its title or the end of it: "Talk", "Attendance", a date, a character's name.
pub fn show_one(call: &mut Call<'_>, format: Format, title: &str) -> Result<()> {
    let look = call.app.look_back(call.asker.role)?;
    let site = build::Site::new(&look.past, &look.state, format)?;
    let page = site
        .only(title)
        .or_else(|error| site.only(&look.night(title).map_err(|_| error)?.to_string()))?;
    let (title, text) = (page.address.title.clone(), render::page(&page, &site.map, format)?);
    call.reply.show(&OnePage { title, text })
}
