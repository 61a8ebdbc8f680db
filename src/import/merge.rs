//! From what a file says to a command: names become players, and "all present" becomes marks.

use super::doubt::Doubtful;
use super::people::Roster;
use super::{Entry, Options, Place, Record, Said};
use crate::engine::decide::{Import, ImportedNight};
use crate::engine::event::{Mark, PlayerId};
use crate::engine::state::State;
use crate::error::Error;
use crate::limits;
use crate::text;
use crate::text::dates::{Date, long};
use std::collections::BTreeMap;

pub fn merge(
    file: &str,
    dated: &[(Date, Entry)],
    record: &mut Record,
    state: &State,
    options: &Options,
) -> Doubtful<Import> {
    let mut roster = Roster::new(state, options);
    for (name, stints) in &record.roster {
        let id =
            roster.id(name, &Place::default()).map_err(|doubt| doubt.map(|e| e.within(file)))?;
        id.into_iter().for_each(|id| roster.set_stints(id, stints));
    }
    // The whole roster first, as "the rest" means players whom only later lines name.
    roster.meet(file, dated)?;
    let mut marks = 0;
    let mut nights = Vec::new();
    for same_day in dated.chunk_by(|a, b| a.0 == b.0) {
        let mut said = Said::default();
        same_day.iter().for_each(|(_, entry)| said.add(entry.said.clone()));
        let (date, last) = &same_day[same_day.len() - 1];
        let at = |error: Error| error.at_line(file, last.place.line, &last.place.text);
        let night = night(*date, said, &mut roster, options).map_err(|doubt| doubt.map(at))?;
        marks += night.marks.len();
        if marks > limits::IMPORT_MARKS {
            return Err(super::cells::too_many_marks().within(file).into());
        }
        nights.push(night);
    }
    record.notices.append(&mut roster.notices);
    Ok(Import { players: roster.into_added(), nights, ..Import::default() })
}

fn night(
    date: Date,
    mut said: Said,
    roster: &mut Roster<'_>,
    options: &Options,
) -> Doubtful<ImportedNight> {
    // Boxes that nobody has ticked are those of a night still to come.
    if said.unticked == said.marks.iter().filter(|(_, mark)| *mark != Mark::Unknown).count() {
        said.marks.clear();
    }
    let mut marks: BTreeMap<PlayerId, Mark> = BTreeMap::new();
    for (name, mark) in &said.marks {
        let Some(id) = roster.id(name, &Place::default())? else { continue };
        let held = marks.entry(id).or_insert(*mark);
        match (*held, *mark) {
            (Mark::Unknown, _) | (Mark::Present, Mark::Late) => *held = *mark,
            (old, new)
                if old == new || new == Mark::Unknown || new.attended() && old.attended() => {}
            (old, new) => {
                let clash =
                    format!("{name} is both {} and {} on {}", old.word(), new.word(), long(date));
                return Err(Error::new(clash).hint("keep the one that is right").into());
            }
        }
    }
    let members: Vec<PlayerId> = roster.on(date).collect();
    let could_be_there = members.iter().filter(|id| marks.get(id) != Some(&Mark::Away)).count();
    let fits =
        said.all_present.take_if(|all| [members.len(), could_be_there].contains(&(*all as usize)));
    if let Some(all) = said.all_present {
        let size = text::count(members.len(), "player");
        roster.notices.push(format!(
            "{}: \"all {all} present\" is kept, but nobody is marked, as the roster has {size}.",
            long(date)
        ));
    } else if let Some(rest) = fits.map(|_| Mark::Present).or(said.rest) {
        if members.is_empty() {
            roster.notices.push(format!("{}: everyone was present, but the roster is empty. Add the players and import again.", long(date)));
        }
        for id in members {
            marks.entry(id).or_insert(rest);
        }
    }
    marks.retain(|_, mark| *mark != Mark::Unknown && !said.cancelled);
    let seen = said.played || marks.values().any(|mark| mark.attended());
    said.text.dedup();
    let text = Some(said.text.join(" - ")).filter(|text| !text.trim().is_empty());
    Ok(ImportedNight {
        date,
        played: !said.cancelled && (options.played || seen) && !said.planned,
        cancelled: said.cancelled,
        text: text::clean_optional(text)?,
        all_present: said.all_present,
        marks: marks.into_iter().collect(),
        came_after_all: Vec::new(),
    })
}
