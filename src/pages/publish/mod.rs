//! Writing the pages to a real MediaWiki, only where something changed.

mod api;
mod markers;

pub use api::Wiki;
pub use markers::Manner;

use super::build::Site;
use super::render::{self, Format, WikiText};
use crate::error::{Error, Result};
use crate::replay::Past;
use crate::state::State;
use api::Refusal;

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
    /// The sections that a person has changed, each with the difference.
    pub edited: Vec<(String, String)>,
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
    let mut add = |page: super::model::Page| {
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
            let (mut outcome, mut trouble, mut edited) = (Outcome::Unchanged, None, Vec::new());
            match markers::merge(
                revision.map(|revision| revision.text.as_str()),
                &sections,
                self.manner,
            ) {
                Err(reason) => (outcome, trouble) = (Outcome::Skipped, Some(reason)),
                Ok(merged) => {
                    edited = merged.edited;
                    if revision.is_none_or(|revision| revision.text != merged.text) {
                        outcome =
                            if revision.is_some() { Outcome::Updated } else { Outcome::Created };
                        match if self.dry_run {
                            Ok(())
                        } else {
                            self.wiki.edit(&title, &merged.text, revision)
                        } {
                            Ok(()) => {}
                            Err(Refusal::ThisPage(reason)) => {
                                (outcome, trouble) = (Outcome::Failed, Some(reason))
                            }
                            Err(Refusal::Everything(reason)) => return Err(reason),
                        }
                    }
                }
            }
            done(Published { title, outcome, edited, trouble });
        }
        Ok(())
    }
}
