//! Writing the pages to a real MediaWiki, only where something changed.

mod adopt;
mod api;
mod markers;
mod merge;

pub use api::Wiki;
pub use merge::Manner;

use crate::engine::state::State;
use crate::error::{Error, Result};
use crate::history::Past;
use crate::pages::build::Site;
use crate::pages::render::{self, Format, WikiText};
use api::{Refusal, Revision};
use merge::{Merged, merge};

/// The API takes 50 titles at a time.
const BATCH: usize = 50;
const BATCH_BYTES: usize = 4_000_000;

#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Created,
    Updated,
    Unchanged,
    /// It is somebody's own page.
    Skipped,
    Failed,
}

pub struct Published {
    pub title: String,
    pub outcome: Outcome,
    /// Each as `Merged` has it.
    pub edited: Vec<(String, String)>,
    pub unlogged: Vec<String>,
    pub trouble: Option<Error>,
}

pub struct Job<'a> {
    pub wiki: &'a Wiki<'a>,
    pub manner: Manner,
    pub dry_run: bool,
    pub only: Option<&'a str>,
}

/// Calls `done` for each page. A page that fails does not stop the others; a lost connection does.
pub fn publish(
    past: &Past<'_>,
    state: &State,
    job: &Job<'_>,
    done: &mut dyn FnMut(Published),
) -> Result<()> {
    let site = Site::new(past, state, Format::Mediawiki)?;
    // A page saved before one that it links to was created shows a red link until it is rendered again.
    let (mut seen, mut stale) = (Vec::new(), 0);
    let done = &mut |page: Published| {
        stale = if page.outcome == Outcome::Created { seen.len() } else { stale };
        seen.push(page.title.clone());
        done(page);
    };
    let mut batch: Vec<(String, Vec<WikiText>)> = Vec::new();
    let mut add = |page: crate::pages::model::Page| {
        batch.push((page.address.title.clone(), render::wiki_sections(&page)?));
        let bytes: usize =
            batch.iter().flat_map(|(_, sections)| sections).map(|section| section.body.len()).sum();
        if batch.len() == BATCH || bytes > BATCH_BYTES {
            job.send(std::mem::take(&mut batch), done)
        } else {
            Ok(())
        }
    };
    match job.only {
        Some(title) => add(site.only(title)?),
        None => site.each_page(&|_| {}, &mut add),
    }?;
    job.send(batch, done)?;
    if !job.dry_run {
        job.wiki.refresh(&seen[..stale]);
    }
    Ok(())
}

impl Job<'_> {
    fn send(
        &self,
        pages: Vec<(String, Vec<WikiText>)>,
        done: &mut dyn FnMut(Published),
    ) -> Result<()> {
        let current =
            self.wiki.read(&pages.iter().map(|(title, _)| title.as_str()).collect::<Vec<_>>())?;
        for (title, sections) in pages {
            let revision = current.get(&title);
            done(self.send_one(title, &sections, revision)?);
        }
        Ok(())
    }

    fn send_one(
        &self,
        title: String,
        sections: &[WikiText],
        revision: Option<&Revision>,
    ) -> Result<Published> {
        let current = revision.map(|revision| revision.text.as_str());
        let merged = merge(current, sections, self.manner);
        let change = if current.is_some() { Outcome::Updated } else { Outcome::Created };
        let (outcome, trouble) = match &merged {
            Err(reason) => (Outcome::Skipped, Some(reason.clone())),
            Ok(merged) if current == Some(&merged.text) => (Outcome::Unchanged, None),
            Ok(_) if self.dry_run => (change, None),
            Ok(merged) => match self.wiki.edit(&title, &merged.text, revision) {
                Ok(()) => (change, None),
                Err(Refusal::ThisPage(reason)) => (Outcome::Failed, Some(reason)),
                Err(Refusal::Everything(reason)) => return Err(reason),
            },
        };
        let Merged { edited, unlogged, .. } = merged.unwrap_or_default();
        Ok(Published { title, outcome, edited, unlogged, trouble })
    }
}
