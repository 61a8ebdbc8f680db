//! One request by someone with a link, and the threads on which its work is done.

use super::allowance::Allowance;
use super::reply::fault;
use super::table::LiveTable;
use crate::app::screens::frame::Frame;
use crate::app::screens::offer::Advice;
use crate::app::screens::{Snapshot, Viewer};
use crate::app::{App, Role};
use crate::error::{Result, refuse};
use std::sync::Arc;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

#[derive(Clone)]
pub struct Visit {
    pub table: Arc<LiveTable>,
    /// The table as the request found it.
    pub snapshot: Arc<Snapshot>,
    pub role: Role,
    pub key: String,
    pub allowance: Arc<Allowance>,
    /// Their browser is on the computer that serves the table.
    pub is_at_the_computer: bool,
    /// They have the link to the home that this table is in.
    pub is_owner: bool,
}

/// The permits go with the work, which goes on even if its request is dropped.
pub async fn on_a_thread<T: Send + 'static>(
    permits: Vec<OwnedSemaphorePermit>,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    let work = move || (work(), permits).0;
    tokio::task::spawn_blocking(work).await.map_err(fault)?
}

pub async fn turn(queue: &Arc<Semaphore>) -> Result<OwnedSemaphorePermit> {
    queue.clone().acquire_owned().await.map_err(fault)
}

impl Visit {
    pub fn is_gm(&self) -> bool {
        self.role == Role::Gm
    }

    pub async fn write<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut App) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let table = self.table.clone();
        on_a_thread(vec![turn(&self.allowance.writing).await?], move || table.write(work)).await
    }

    pub fn frame(&self) -> Frame {
        let mut frame = Frame { has_a_home: self.is_owner, ..self.viewer().frame() };
        let of_backups = || self.table.chores.backup_trouble().filter(|_| self.is_gm());
        let of_damage = self.damage().filter(|_| self.table.is_damaged());
        frame.trouble = of_damage.or(frame.trouble).or_else(of_backups);
        frame
    }

    /// What the GM can do about a log that is damaged or has gone.
    fn way_back(&self) -> &'static str {
        match self.table.site.home {
            Some(_) if self.is_owner => {
                "Go to your campaigns, by the house at the top, and choose “See what can be saved”."
            }
            Some(_) => "Whoever keeps the campaigns can mend it, from their list of them.",
            None => "Keep any file that you have. The manual's page on copies says how to mend it.",
        }
    }

    pub fn damage(&self) -> Option<Advice> {
        let text = "The campaign's file is damaged. Most of it can usually be saved.".into();
        self.is_gm().then(|| Advice { text, hint: self.way_back().into(), ..Advice::default() })
    }

    pub fn viewer(&self) -> Viewer<'_> {
        self.snapshot.viewer(self.role)
    }

    /// Gives `work` a connection of its own, which holds up nobody.
    fn reader<T, F: FnOnce(&Viewer<'_>, &mut App) -> Result<T>>(
        &self,
        work: F,
    ) -> impl FnOnce() -> Result<T> + use<T, F> {
        let visit = self.clone();
        move || {
            let mut app = App::new(visit.snapshot.path.clone(), visit.table.site.settings.clone());
            // The file may be another than the one that let this person in.
            if let Some(path) = &app.path {
                if !path.exists() {
                    refuse!(Storage, "the campaign's file has been moved or removed"; "{}", visit.way_back());
                }
                app.require_link(visit.role, &visit.key)?;
            }
            visit.table.noting_damage(work(&visit.viewer(), &mut app))
        }
    }

    /// For a short question.
    pub async fn read<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Viewer<'_>, &mut App) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        on_a_thread(vec![turn(&self.allowance.reading).await?], self.reader(work)).await
    }

    /// For a question that may take seconds.
    pub async fn read_slowly<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Viewer<'_>, &mut App) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let mut permits = vec![turn(&self.allowance.reading_slowly).await?];
        if !self.is_gm() {
            permits.push(turn(&self.table.slow_readers).await?);
        }
        on_a_thread(permits, self.reader(work)).await
    }
}
