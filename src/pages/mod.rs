//! The campaign's wiki: one page model, rendered as MediaWiki text, HTML or Markdown.

mod address;
mod archive;
pub mod build;
pub mod checker;
mod escape;
mod files;
mod folder;
pub mod markdown;
pub mod model;
mod names;
pub mod render;
mod search;
mod split;

pub use archive::write_archive;
pub use build::Memory;
pub use files::{catch_up, live_file};
pub use folder::write_folder;
pub use render::Format;

use crate::app::{Call, Role, View, words::Words};
use crate::engine::state::History;
use crate::error::Result;
use crate::history::past_veil::Audience;
use crate::text::dates::Date;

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
    let visible = call.app.visible_to(call.asker.role)?;
    // The GM may mean to paste it into a wiki.
    let audience = if visible.role == Role::Gm { Audience::Public } else { Audience::Player };
    let (past, state) = (&visible.past, &visible.state);
    let is_night = |date: &Date| past.night(*date).is_ok_and(|night| night.is_some());
    let end = title.rsplit('/').next().and_then(|end| end.parse().ok()).filter(is_night);
    let focus = end.or_else(|| visible.night(title).ok().filter(is_night));
    let mut site = build::Site::around(past, state, (format, audience), focus)?;
    let page = match focus.filter(|_| site.names.find(title, u64::MAX).is_none()) {
        Some(date) => site.night(date)?.swap_remove(0),
        None if focus.is_none() => site.only(title)?,
        None => {
            site = build::Site::around(past, state, (format, audience), None)?;
            site.only(title)?
        }
    };
    let (title, text) = (page.address.title.clone(), render::page(&page, &site.map, format)?);
    call.reply.show(&OnePage { title, text })
}
