//! From what a file says to a command: names become players, and "all present" becomes marks.

use super::{Entry, Options, Record, Said};
use crate::engine::decide::{Import, ImportedNight, NewPlayer};
use crate::engine::event::{Mark, PlayerId};
use crate::engine::state::{State, Stint};
use crate::error::{Error, Result, refuse};
use crate::limits;
use crate::text::dates::{Date, long};
use crate::text::{self, names};
use std::collections::{BTreeMap, HashMap};

struct Roster<'a> {
    state: &'a State,
    /// By folded name, each player met so far.
    ids: HashMap<String, PlayerId>,
    stints: Vec<(PlayerId, Vec<Stint>)>,
    added: Vec<(NewPlayer, Option<Date>)>,
    notices: Vec<String>,
}

impl Roster<'_> {
    /// Only a whole name will do here: Ben and Benedict may both play.
    fn id(&mut self, typed: &str, stints: &[Stint]) -> Result<PlayerId> {
        let folded = names::fold(typed);
        if let Some(id) = self
            .ids
            .get(&folded)
            .copied()
            .or_else(|| self.state.player_called(typed).map(|player| player.id))
        {
            self.ids.insert(folded, id);
            return Ok(id);
        } else if self.stints.len() >= limits::ENTRIES {
            refuse!("that is over the limit of 1,000 players"; "check that the names are where they should be");
        }
        // A heading such as "Ana (Isaura)" names the character too.
        if let Some(player) =
            typed.split_once(" (").and_then(|(name, _)| self.state.player_called(name))
        {
            self.notices.push(format!(
                "{typed} is taken to be {}. If not, undo and correct the file.",
                player.name
            ));
            self.ids.insert(folded, player.id);
            return Ok(player.id);
        }
        let name: text::Word = text::clean_name(&typed.replace(['\n', '\t'], " "))?.into();
        let known = self
            .state
            .players
            .iter()
            .map(|player| &player.name)
            .chain(self.added.iter().map(|(new, _)| &new.name));
        let alike = |other: &&text::Word| {
            strsim::normalized_damerau_levenshtein(
                &names::fold_accents(other),
                &names::fold_accents(&name),
            ) >= 0.75
        };
        if let Some(other) = known.into_iter().find(alike) {
            self.notices.push(format!("{name} is taken to be a different player from {other}. If not, undo and correct the file."));
        }
        let player = PlayerId(
            self.state.counters.players + 1 + (self.stints.len() - self.state.players.len()) as u32,
        );
        let stints = if stints.is_empty() { &[Stint { from: None, until: None }] } else { stints };
        self.added.extend(stints.iter().map(|stint| {
            (NewPlayer { player, name: name.clone(), from: stint.from }, stint.until)
        }));
        self.stints.push((player, stints.to_vec()));
        self.ids.insert(folded, player);
        Ok(player)
    }

    fn on(&self, date: Date) -> impl Iterator<Item = PlayerId> {
        self.stints
            .iter()
            .filter(move |(_, stints)| stints.iter().any(|stint| stint.covers(date)))
            .map(|(id, _)| *id)
    }
}

pub fn merge(
    file: &str,
    dated: &[(Date, Entry)],
    record: &mut Record,
    state: &State,
    options: &Options,
) -> Result<Import> {
    let stints = state.players.iter().map(|player| (player.id, player.stints.clone())).collect();
    let mut roster =
        Roster { state, ids: HashMap::new(), stints, added: Vec::new(), notices: Vec::new() };
    let at = |entry: &Entry, error: Error| error.at_line(file, entry.place.line, &entry.place.text);
    for (name, stints) in &record.roster {
        roster.id(name, stints).map_err(|error| error.within(file))?;
    }
    // The whole roster first, as "the rest" means players whom only later lines name.
    for (_, entry) in dated {
        for (name, _) in &entry.said.marks {
            roster.id(name, &[]).map_err(|error| at(entry, error))?;
        }
    }
    let mut nights = Vec::new();
    for same_day in dated.chunk_by(|a, b| a.0 == b.0) {
        let mut said = Said::default();
        same_day.iter().for_each(|(_, entry)| said.add(entry.said.clone()));
        let (date, last) = &same_day[same_day.len() - 1];
        nights.push(night(*date, said, &mut roster, options).map_err(|error| at(last, error))?);
    }
    record.notices.append(&mut roster.notices);
    Ok(Import { players: roster.added, nights, chat: None })
}

fn night(
    date: Date,
    mut said: Said,
    roster: &mut Roster<'_>,
    options: &Options,
) -> Result<ImportedNight> {
    let mut marks: BTreeMap<PlayerId, Mark> = BTreeMap::new();
    for (name, mark) in &said.marks {
        let held = marks.entry(roster.id(name, &[])?).or_insert(*mark);
        match (*held, *mark) {
            (Mark::Unknown, _) | (Mark::Present, Mark::Late) => *held = *mark,
            (old, new)
                if old == new || new == Mark::Unknown || new.attended() && old.attended() => {}
            (old, new) => {
                refuse!("{name} is both {} and {} on {}", old.word(), new.word(), long(date); "keep the one that is right")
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
    })
}
