//! The backup that is kept of each night, and the thinning of the older ones.

use super::scope::VisibleLog;
use super::{App, Role};
use crate::error::{Error, Result};
use crate::history::Past;
use crate::store::{Log, NewFile};
use crate::text::dates::Date;
use chrono::Datelike;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// Not a log's own, so that a backup is never taken for a campaign.
const EXTENSION: &str = "rollbook-backup";
/// So many of the latest are kept, and the last of so many months, and the last of every year.
const LATEST: usize = 5;
const MONTHS: usize = 12;

/// A file named `STEM.DAY.CAMPAIGN.NIGHT-VERSION.rollbook-backup`. No other file is listed or removed.
#[derive(Clone)]
pub struct Backup {
    pub path: PathBuf,
    /// That of the log's own file.
    pub stem: String,
    pub day: Date,
    pub campaign: String,
    /// Marks of the night that had last ended, and of all that the file held.
    version: String,
}

impl Backup {
    fn at(path: PathBuf) -> Option<Self> {
        let name = path.file_name()?.to_str()?.to_owned();
        let [stem, day, campaign, version, EXTENSION] = name.split('.').collect::<Vec<_>>()[..]
        else {
            return None;
        };
        let [stem, campaign, version] = [stem, campaign, version].map(String::from);
        Some(Self { day: day.parse().ok()?, path, stem, campaign, version })
    }

    fn is_within(&self, now: &Past<'_>) -> bool {
        Log::open(&self.path).and_then(|old| now.log.holds(&old.tip()?)).unwrap_or(false)
    }

    pub fn title(&self) -> Option<String> {
        super::restore::title(&Past::latest(&Log::open(&self.path).ok()?).ok()?)
    }

    /// Those in a folder, newest first.
    pub fn all_in(folder: &Path) -> Vec<Self> {
        let files = std::fs::read_dir(folder).into_iter().flatten().flatten();
        let mut all: Vec<_> = files.filter_map(|file| Self::at(file.path())).collect();
        all.sort_by_cached_key(|own| {
            std::cmp::Reverse((own.day, super::files::written(&own.path)))
        });
        all
    }
}

/// Whether to keep each of these days' backups, newest first.
fn kept(days: impl Iterator<Item = Date>) -> impl Iterator<Item = bool> {
    let (mut months, mut years) = (HashSet::new(), HashSet::new());
    days.enumerate().map(move |(place, day)| {
        let ends_a_month = months.insert((day.year(), day.month())) && months.len() <= MONTHS;
        years.insert(day.year()) || ends_a_month || place < LATEST
    })
}

impl App {
    /// Keeps one backup for the last night that ended. Between nights it is brought up to date, as
    /// that is when people prepare and write. A damaged log is an error, and pushes out no sound copy.
    pub fn back_up_the_last_night(&mut self, folder: &Path) -> Result<()> {
        let VisibleLog { past, state, today, .. } = self.visible_to(Role::Gm)?;
        let (ended, campaign) = (past.through_last_night()?.tip, super::restore::campaign(&past)?);
        let night = hex::encode(&ended.hash[..4]);
        let version = format!("{night}-{}-{}", past.tip.action, past.log.revision()?);
        let (same_night, own): (Vec<_>, Vec<_>) = (Backup::all_in(folder).into_iter())
            .filter(|backup| backup.campaign == campaign)
            .partition(|backup| backup.version.starts_with(&night));
        let will_do = |backup: &Backup| backup.version == version || state.night.is_some();
        if same_night.iter().any(will_do) || ended.action <= 1 && state.night.is_some() {
            return Ok(());
        }
        std::fs::create_dir_all(folder)
            .map_err(|e| Error::file("create the folder", folder, &e))?;
        let stem = super::files::stem(past.log.path());
        let path = folder.join(format!("{stem}.{today}.{campaign}.{version}.{EXTENSION}"));
        if let (_, Some(damage)) = past.log.checked_backup(NewFile::new(&path)?)? {
            let _ = std::fs::remove_file(path);
            return Err(damage);
        }
        let days = [today].into_iter().chain(own.iter().map(|backup| backup.day));
        let thinned = own.iter().zip(kept(days).skip(1)).filter(|(_, is_kept)| !is_kept);
        // One from before a restore may hold more than the log does now.
        let outgrown = same_night.iter().filter(|old| old.is_within(&past));
        for old in thinned.map(|(old, _)| old).chain(outgrown) {
            std::fs::remove_file(&old.path).map_err(|e| Error::file("remove", &old.path, &e))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn three_years_of_tuesdays_thin_to_five_weeks_twelve_months_and_each_year() {
        let first = Date::from_ymd_opt(2023, 1, 3).unwrap();
        let mut days: Vec<Date> = Vec::new();
        for day in first.iter_weeks().take_while(|day| day.year() < 2026) {
            days.insert(0, day);
            let mut is_kept = kept(days.clone().into_iter());
            days.retain(|_| is_kept.next().unwrap());
        }
        let days: Vec<_> = days.iter().map(|day| day.format("%y%m%d").to_string()).collect();
        assert_eq!(
            days.join(" "),
            "251230 251223 251216 251209 251202 251125 251028 250930 250826 250729 250624 250527 \
             250429 250325 250225 250128 241231 231226"
        );
    }
}
