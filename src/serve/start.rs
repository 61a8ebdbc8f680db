//! The screen before any campaign: starting one, and the demo; and for a home, its list.

use super::connections::Order;
use super::dialogs::{FormView, dialog};
use super::home::{Campaign, Home};
use super::reply::{self, Answer, HTML, JSON, fault, render};
use super::routes::Query;
use super::table::LiveTable;
use super::visit::Visit;
use crate::app::access::forbidden;
use crate::app::backups::Backup;
use crate::app::screens::offer::Advice;
use crate::app::{App, files, own_sheets};
use crate::error::{Error, ErrorKind, Result, refuse};
use crate::text::dates;
use askama::Template;
use axum::response::Response;
use chrono::{DateTime, Local};
use serde_json::json;
use std::path::{Path, PathBuf};

struct Listed {
    name: String,
    title: String,
    summary: String,
    link: Option<String>,
    trouble: Option<Advice>,
}

/// Those of one campaign.
struct Backups {
    title: String,
    /// The campaign itself is not in the folder.
    is_missing: bool,
    /// Each one's name and day, newest first.
    files: Vec<(String, String)>,
}

struct HomeView {
    folder: String,
    campaigns: Vec<Listed>,
    backups_folder: String,
    may_choose_backups: bool,
    backups: Vec<Backups>,
    may_close: bool,
}

#[derive(Template)]
#[template(path = "table/start.html")]
struct Start {
    form: String,
    home: Option<HomeView>,
}

impl Start {
    fn has_campaigns(&self) -> bool {
        self.home.iter().any(|home| !home.campaigns.is_empty() || !home.backups.is_empty())
    }
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

fn gm_link(table: &LiveTable, screen: &str) -> String {
    format!("{}/join/{}?to={screen}", table.base, table.latest().links.key(None))
}

fn listed(campaign: &Campaign) -> Listed {
    let table = campaign.table.as_ref().ok();
    let cause =
        table.map_or(campaign.table.as_ref().err().cloned(), |own| own.latest().trouble.clone());
    let trouble = match cause {
        Some(cause) if *cause.kind() != ErrorKind::Storage => Some(Advice::plain(&cause)),
        None if !table.is_some_and(|table| table.is_damaged()) => None,
        _ => Some(Advice {
            text: match campaign.path.exists() {
                true => "Its file is damaged, or cannot be read.".into(),
                false => "Its file has been moved or removed.".into(),
            },
            ..Advice::default()
        }),
    };
    Listed {
        name: campaign.name.clone(),
        title: table.map_or(file_name(&campaign.path), |table| table.latest().title().into()),
        summary: table.map(|table| table.latest().summary()).unwrap_or_default(),
        link: table.map(|table| gm_link(table, "")),
        trouble,
    }
}

fn home_view(visit: &Visit, home: &Home) -> HomeView {
    let site = &visit.table.site;
    home.look_for_campaigns(site);
    let (folder, mut backups) = (site.backups().unwrap_or_default(), Vec::new());
    let mut all = Backup::all_in(&folder);
    all.sort_by(|a, b| a.campaign.cmp(&b.campaign));
    for own in all.chunk_by(|a, b| a.campaign == b.campaign) {
        let when = |backup: &Backup| {
            let shares_its_day = own.iter().filter(|other| other.day == backup.day).count() > 1;
            let time = files::written(&backup.path)
                .filter(|_| shares_its_day)
                .map(DateTime::<Local>::from);
            let time = time.map(|time| time.format(" at %H:%M").to_string());
            dates::long(backup.day) + &time.unwrap_or_default()
        };
        let listed = own.iter().map(|backup| (file_name(&backup.path), when(backup)));
        backups.push(Backups {
            title: own[0].title().unwrap_or(own[0].stem.clone()),
            is_missing: home
                .original(&own[0].campaign, std::slice::from_ref(&own[0].stem))
                .is_none(),
            files: listed.collect(),
        });
    }
    backups.sort_by(|a, b| a.title.cmp(&b.title));
    HomeView {
        folder: home.folder.display().to_string(),
        campaigns: home.campaigns().iter().map(listed).collect(),
        backups_folder: folder.display().to_string(),
        may_choose_backups: site.may_choose_backups(),
        backups,
        may_close: visit.is_at_the_computer,
    }
}

pub async fn page(visit: Visit) -> Answer {
    for table in visit.table.site.home.iter().flat_map(Home::campaigns).flat_map(|own| own.table) {
        table.fresh(false).await;
    }
    let own = visit.clone();
    let html = visit.read(move |viewer, _| {
        let home = own.table.site.home.as_ref().map(|home| home_view(&own, home));
        render(&Start { form: render(&FormView { form: &viewer.new_campaign()? })?, home })
    });
    Ok(reply::of(HTML, html.await?))
}

pub fn already_served() -> Error {
    forbidden("a campaign is being served already", "go back to the table")
}

pub fn go_to(link: &str) -> Response {
    reply::of(JSON, json!({ "go": link }).to_string())
}

impl Visit {
    /// Lets `make` give the app a log, and serves that. Gives the GM's link to one of its screens.
    pub async fn start<T: Send + 'static>(
        &self,
        screen: &'static str,
        make: impl FnOnce(&mut App) -> Result<T> + Send + 'static,
    ) -> Result<(T, String)> {
        let (front, links) = (self.table.clone(), self.snapshot.links.clone());
        let work = move |app: &mut App| {
            // Of two taps on the first page, the second finds a campaign.
            if app.path.is_some() {
                return Err(already_served());
            }
            let mut new = App::new(None, app.settings.clone());
            let made = make(&mut new)?;
            let log = new.writer()?.log().path().to_owned();
            own_sheets::set_unless_chosen(new.writer()?.log())?;
            if let Some(home) = &front.site.home {
                return Ok((made, home.take_up(&front.site, &log)?));
            }
            new.get_ready_to_serve(&front.url(), links)?;
            *app = new;
            Ok((made, front))
        };
        let (made, table) = self.write(work).await?;
        Ok((made, gm_link(&table, screen)))
    }

    pub fn home(&self) -> Result<&Home> {
        let home = self.table.site.home.as_ref().filter(|_| self.is_owner);
        home.ok_or_else(|| forbidden("that is for whoever keeps the campaigns", "ask them"))
    }
}

pub async fn demo(visit: Visit) -> Answer {
    let site = visit.table.site.clone();
    let make = move |app: &mut App| {
        let log = (site.hooks.demo)(site.home.as_ref().map(|home| home.folder.as_path()))?;
        Ok(app.path.replace(log))
    };
    Ok(go_to(&visit.start("", make).await?.1))
}

#[derive(Template)]
#[template(path = "table/folders.html")]
struct Folders {
    here: String,
    /// Each one's name and path.
    within: Vec<(String, String)>,
}

/// A browser will not tell a page where a folder is, so the page has its own way to choose one.
pub async fn folders(visit: Visit, query: Query) -> Answer {
    let usual = visit.home()?.folder.clone();
    let here = query.text("in").map_or(usual, PathBuf::from);
    let folders = visit.read(move |_, _| {
        let entries = std::fs::read_dir(&here).map_err(|e| Error::file("look in", &here, &e))?;
        let mut within: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
        within.retain(|path| path.is_dir() && !file_name(path).starts_with('.'));
        within.sort_by_cached_key(|path| file_name(path).to_lowercase());
        let named = |path: &PathBuf| (file_name(path), path.display().to_string());
        let up = here.parent().map(|up| ("Up one folder".into(), up.display().to_string()));
        let within = up.into_iter().chain(within.iter().take(500).map(named)).collect();
        Ok(Folders { here: here.display().to_string(), within })
    });
    Ok(dialog("Where backups go", &folders.await?)?)
}

pub async fn choose_backups(visit: Visit, query: Query) -> Answer {
    visit.home()?;
    // Windows puts quotes round a path that is copied.
    let folder = PathBuf::from(query.text("folder").unwrap_or_default().trim().trim_matches('"'));
    let own = visit.clone();
    let choose = visit.read(move |_, _| {
        if !folder.is_absolute() {
            refuse!("that is not the whole path of a folder"; "choose one from the list, or paste its path");
        }
        let tried = std::fs::create_dir_all(&folder).and_then(|()| tempfile::tempfile_in(&folder));
        tried.map_err(|cause| Error::file("write in", &folder, &cause))?;
        own.home()?.remember(|home| home.backups = Some(folder))
    });
    choose.await?;
    let tables = visit.home()?.campaigns().into_iter().flat_map(|own| own.table);
    tables.for_each(|table| table.news.send_modify(|_| ()));
    Ok(go_to("./"))
}

pub async fn close(visit: Visit) -> Answer {
    visit.home()?;
    if !visit.is_at_the_computer {
        return Err(
            forbidden("Rollbook cannot be closed from here", "close it where it runs").into()
        );
    }
    visit.table.site.orders.send(Order::Stop).map_err(fault)?;
    let html = "<p>Everything is saved. You can close this page.</p>";
    Ok(reply::of(JSON, json!({ "title": "Rollbook has closed", "html": html }).to_string()))
}
