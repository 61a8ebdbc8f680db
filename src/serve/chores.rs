//! What a table does by itself: a backup and an audit after each night, and posts to Discord.
//! Each has a connection and a thread of its own, so that no failure delays play.

use super::table::LiveTable;
use super::visit::{on_a_thread, turn};
use crate::app::announce::Delivery;
use crate::app::screens::{Snapshot, offer::Advice, snapshot::PLAYERS};
use crate::app::{App, Role};
use crate::error::{Error, Result};
use crate::limits::SHORT_LOG;
use crate::locks::locked;
use crate::pages;
use crate::publish::discord;
use std::sync::{Arc, Mutex};
use std::time::Duration;
use tokio::sync::{Semaphore, watch::Receiver};
use tokio::time::{sleep, timeout};

/// The first and the longest pause after a failure. It doubles each time.
const RETRY: (Duration, Duration) = (Duration::from_secs(2), Duration::from_secs(10 * 60));

const BETWEEN_NIGHTS: Duration = Duration::from_secs(60);

/// What went wrong at the last try of each.
#[derive(Default)]
pub struct Chores {
    backup: Mutex<Option<Error>>,
    posting: Mutex<Option<Error>>,
}

impl Chores {
    pub fn backup_trouble(&self) -> Option<Advice> {
        let failed = |cause: Error| cause.within("the last night has no backup yet");
        locked(&self.backup).clone().map(|cause| Advice::plain(&failed(cause)))
    }

    pub fn posting_trouble(&self) -> Option<Advice> {
        locked(&self.posting).as_ref().map(Advice::plain)
    }
}

impl LiveTable {
    async fn do_chore<T: Send + 'static>(
        &self,
        queue: &Arc<Semaphore>,
        work: impl FnOnce(&mut App) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (path, settings) = (self.latest().path.clone(), self.site.settings.clone());
        on_a_thread(vec![turn(queue).await?], || work(&mut App::new(path, settings))).await
    }

    /// Prints a trouble once, however often it comes back.
    fn note(&self, place: &Mutex<Option<Error>>, trouble: Option<Error>) {
        let mut place = locked(place);
        trouble.iter().filter(|_| *place != trouble).for_each(self.site.hooks.warn);
        *place = trouble;
    }
}

async fn until(news: &mut Receiver<Arc<Snapshot>>, holds: impl Fn(&Snapshot) -> bool) {
    let _ = news.wait_for(|now| holds(now)).await;
}

pub async fn back_up_each_night(table: Arc<LiveTable>) {
    let (mut news, mut pause) = (table.news.subscribe(), RETRY.0);
    let job =
        |now: &Snapshot| now.path.as_ref().and(table.site.backups()).zip(Some(now.to_back_up()));
    while !table.is_closed() {
        let (due, mut trouble) = (job(&table.latest()), None);
        if let Some((folder, _)) = due.clone() {
            let work = move |app: &mut App| app.back_up_the_last_night(&folder);
            trouble = table.do_chore(&table.site.backing_up, work).await.err();
        }
        let has_failed = trouble.is_some();
        table.note(&table.chores.backup, trouble);
        let another = until(&mut news, |now| job(now) != due || table.is_closed());
        if has_failed {
            let _ = timeout(pause, another).await;
            pause = (2 * pause).min(RETRY.1);
        } else {
            another.await;
            pause = RETRY.0;
            // A night's end is backed up at once, and what is added between nights a while later.
            let night = |job: Option<(_, (_, _))>| job.map(|(folder, (night, _))| (folder, night));
            let ends =
                until(&mut news, |now| night(job(now)) != night(due.clone()) || table.is_closed());
            let _ = timeout(BETWEEN_NIGHTS, ends).await;
        }
    }
}

/// Reads a long log through and audits it, at the start and after each night.
pub async fn prepare_the_pages(table: Arc<LiveTable>) {
    let (mut news, mut prepared) = (table.news.subscribe(), None);
    while !table.is_closed() {
        let ended = Some(table.latest().to_back_up().0).filter(|_| table.is_awake());
        if ended != prepared && ended.is_some_and(|ended| ended.events() > SHORT_LOG) {
            // Any trouble is told to whoever next asks for the page.
            for role in [PLAYERS, Role::Gm] {
                let memory = table.page_memory();
                let work = move |app: &mut App| {
                    let visible = app.visible_to(role)?;
                    pages::catch_up(&visible.past, &visible.state, role.into(), &memory)
                };
                let _ = table.do_chore(&table.site.preparing_pages, work).await;
            }
        }
        prepared = ended;
        let _ = news.changed().await;
    }
}

pub async fn post_the_news(table: Arc<LiveTable>) {
    let (mut news, mut pause) = (table.news.subscribe(), RETRY.0);
    while !table.is_closed() {
        let channel = news.borrow_and_update().channel.clone();
        let posted = match channel.webhook {
            Some(_) => {
                table.do_chore(&table.site.posting, |app| app.post_next(discord::post)).await
            }
            None => Ok(None),
        };
        let (trouble, longest) = match posted.map(|posted| posted.map(|(_, delivery)| delivery)) {
            Ok(None) => {
                table.note(&table.chores.posting, None);
                let _ = news.changed().await;
                continue;
            }
            Ok(Some(Delivery::Posted(asked) | Delivery::TooSoon(asked))) => {
                table.note(&table.chores.posting, None);
                pause = RETRY.0;
                sleep(asked).await;
                continue;
            }
            // Discord shuts out a program that goes on calling a webhook that has been deleted.
            Ok(Some(Delivery::Gone(error))) => (error, Duration::MAX),
            Ok(Some(Delivery::Failed(error) | Delivery::Unsure(error))) | Err(error) => {
                (error, pause)
            }
        };
        table.note(&table.chores.posting, Some(trouble));
        let _ =
            timeout(longest, until(&mut news, |now| now.channel != channel || table.is_closed()))
                .await;
        pause = (2 * pause).min(RETRY.1);
    }
}
