//! Restoring a campaign from the first screen: from an upload, a kept backup or its damaged log.

use super::dialogs::dialog;
use super::home::Campaign;
use super::reply::{self, Answer, JSON, Refusal, fault};
use super::routes::Query;
use super::start::{already_served, file_name};
use super::visit::Visit;
use crate::app::backups::Backup;
use crate::app::downloads::EXTENSION;
use crate::app::restore::Restoring;
use crate::app::{App, NoHost, files, rescued_since};
use crate::error::{Error, ErrorKind, Notices, Result};
use crate::limits;
use crate::text::{count, names::file_stem};
use askama::Template;
use axum::body::{Body, HttpBody};
use futures_util::StreamExt;
use serde_json::json;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// How long an upload may go without a byte.
const STALLED: Duration = Duration::from_secs(60);

async fn receive(body: Body, path: &Path) -> Result<(), Refusal> {
    let too_large = || {
        let error =
            Error::new("that file is over the limit of 2 GiB").of_kind(ErrorKind::OverLimit);
        error.hint("restore it in a terminal")
    };
    let (mut file, mut bytes) = (std::fs::File::create(path).map_err(fault)?, 0);
    let (stated, mut pieces) = (body.size_hint().lower(), body.into_data_stream());
    while stated.max(bytes) <= limits::BACKUP_BYTES {
        let piece = tokio::time::timeout(STALLED, pieces.next()).await.map_err(fault)?;
        let Some(piece) = piece.transpose().map_err(fault)? else { return Ok(()) };
        bytes += piece.len() as u64;
        file.write_all(&piece).map_err(|cause| Error::file("write", path, &cause))?;
    }
    Err(too_large().into())
}

/// The files to restore from, the latest first, and whether they must be pieced together.
fn sources(visit: &Visit, query: &Query, upload: PathBuf) -> Result<(Vec<PathBuf>, bool), Refusal> {
    let kept = || Backup::all_in(&visit.table.site.backups().unwrap_or_default()).into_iter();
    let named = |name: &str| {
        visit.home()?;
        kept().find(|backup| file_name(&backup.path) == name).ok_or_else(Refusal::not_found)
    };
    let (log, backup) = if let Some(name) = query.text("backup") {
        return Ok((vec![named(name)?.path], false));
    } else if let Some(name) = query.text("missing") {
        let backup = named(name)?;
        (visit.home()?.folder.join(format!("{}.{EXTENSION}", backup.stem)), Some(backup.path))
    } else if let Some(name) = query.text("damaged") {
        let damaged = visit.home()?.campaigns().into_iter().find(|own| own.name == name);
        let log = damaged.ok_or_else(Refusal::not_found)?.path;
        let newest = kept().find(|backup| backup.stem == files::stem(&log));
        (log, newest.map(|backup| backup.path))
    } else {
        return Ok((vec![upload], false));
    };
    let (rescued, is_damaged) =
        (rescued_since(&log, backup.as_deref()), query.text("damaged").is_some());
    let log = Some(log).filter(|log| is_damaged && log.exists());
    let is_a_salvage = is_damaged || rescued.is_some();
    Ok((log.into_iter().chain(rescued).chain(backup).collect(), is_a_salvage))
}

/// Takes what is sound from a file that will not restore whole.
fn begin(folder: &Path, sources: &[PathBuf], is_damaged: bool) -> Result<Restoring> {
    let place = folder.join(format!("restored.{EXTENSION}"));
    let begin = |sources, salvage| Restoring::begin((&place, false), sources, salvage, &NoHost);
    match (!is_damaged).then(|| begin(sources, false)) {
        Some(Err(error)) if *error.kind() == ErrorKind::Newer => Err(error),
        Some(Ok(log)) => Ok(log),
        // A log whose first page is destroyed cannot be opened, and its backup may still serve.
        _ => (0..sources.len()).find_map(|at| begin(&sources[at..], true).ok()).ok_or_else(|| {
            Error::new("no campaign can be read from that file")
                .hint("choose a backup that Rollbook made, or a record that a player downloaded")
        }),
    }
}

#[derive(Template)]
#[template(path = "table/restore.html")]
struct Preview {
    lines: Vec<String>,
    warning: Option<String>,
}

/// What restoring would do to the campaign as it is now.
fn warning(original: &Campaign, log: &Restoring) -> String {
    let last = original.table.as_ref().map_or(0, |table| table.latest().last_action());
    let lacks = match last.saturating_sub(log.tip.action) {
        0 => String::new(),
        more => format!(", which has {}", count(more, "more action")),
    };
    format!(
        "It takes the place of the one that is here{lacks}. That one is kept in the folder, under another name."
    )
}

/// With `preview` it only says what it would do. The file comes again for the real thing.
pub async fn restore(visit: Visit, query: Query, body: Body) -> Answer {
    if visit.snapshot.path.is_some() {
        return Err(already_served().into());
    }
    let scratch = tempfile::tempdir().map_err(fault)?;
    receive(body, &scratch.path().join("upload")).await?;
    let (sources, is_damaged) = sources(&visit, &query, scratch.path().join("upload"))?;
    let site = visit.table.site.clone();
    let prepare = move || {
        let log = begin(&site.settings.folder, &sources, is_damaged)?;
        let named = sources.iter().map(|path| file_name(path).split('.').next().map(file_stem));
        let stems: Vec<_> = named.flatten().chain([file_stem(&log.title())]).collect();
        let id = log.campaign()?;
        let original = site.home.as_ref().and_then(|home| home.original(&id, &stems));
        drop(scratch);
        Ok((log, original, site))
    };
    if query.text("preview").is_some() {
        let preview = visit.read_slowly(move |_, _| {
            let (log, original, _) = prepare()?;
            Ok(Preview {
                lines: log.preview()?,
                warning: original.filter(|own| own.path.exists()).map(|own| warning(&own, &log)),
            })
        });
        return Ok(dialog("Restore this?", &preview.await?)?);
    }
    let make = move |app: &mut App| {
        let (mut log, original, site): (Restoring, _, _) = prepare()?;
        log.replay()?;
        let alone =
            || site.settings.folder.join(format!("{}.{EXTENSION}", file_stem(&log.title())));
        let beside = || site.home.as_ref().map_or_else(alone, |home| home.new_path(&log.title()));
        let path = original.as_ref().map_or_else(beside, |own| own.path.clone());
        let put = || {
            log.keep(&path, &mut Notices::default())?;
            app.path = Some(path.clone());
            app.give_a_seed_if_it_has_none()
        };
        match site.home.as_ref().zip(original) {
            Some((home, original)) => home.replace(&original, put),
            None => put(),
        }
    };
    let html = "<p>The campaign is restored. The old codes no longer work, so each player must scan their new one.</p>";
    Ok(reply::of(
        JSON,
        json!({ "go": visit.start("party", make).await?.1, "html": html }).to_string(),
    ))
}
