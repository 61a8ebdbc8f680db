use super::character::{SheetFile, sheet_name};
use crate::app::bestiary::{Bestiary, Entry};
use crate::app::describe::{FigureRef, command};
use crate::app::encounters::Encounter;
use crate::app::scope::VisibleLog;
use crate::app::views::Keyed;
use crate::app::{Plan, View, words::Words};
use crate::engine::event::Entry as SheetLine;
use crate::engine::rules::{self, sheet::Sheet, sheet::split_pairs};
use crate::engine::state::State;
use crate::error::{Error, Fix, Notices, Result, refuse};
use crate::history::hidden_foes::Identities;
use crate::limits;
use crate::text::{and_list, clean_lines, comma_list, count, excerpt, names, printable};
use serde::Serialize;
use std::collections::HashSet;
use std::path::PathBuf;

/// Notices that one import shows.
const MOST_NOTICES: usize = 20;

command! {
    /// Keep a foe's sheet for later
    Add("bestiary add", "Add to the bestiary", "bestiary add Harpy health=6").keeping_secrets()
        .family("Keep foes' sheets, which no player can see") {
        name: String = word("NAME", Text),
        /// The sheet
        sheet: Vec<String> = word("KEY=VALUE", FoeSheet).many(),
        /// For your eyes only; it is never logged
        note: Option<String> = flag("--note TEXT", LongText),
    }

    /// Change a foe in the bestiary
    Set("bestiary set", "Change it in the bestiary", "bestiary set Harpy health=8").keeping_secrets() {
        name: String = word("NAME", Text),
        /// The lines to change; one with no value is struck out
        sheet: Vec<String> = word("KEY=VALUE", FoeSheet).many(),
        /// For your eyes only; it is never logged
        note: Option<String> = flag("--note TEXT", LongText),
    }

    /// Save a foe at the table into the bestiary, unhurt
    Save("bestiary save", "Save to the bestiary", "bestiary save thug1").keeping_secrets() {
        name: FigureRef = word("NAME", Foe).label("Who"),
        /// The name to keep it under; by default, its own
        under: Option<String> = flag("--as NAME", Text).label("Under the name"),
        /// Replace an entry of that name
        replace: bool = switch("--replace"),
    }

    /// Add or replace entries from a file of sheets or stat blocks
    ///
    /// If one is wrong, none is imported. A description becomes the entry's note, which is never logged.
    Import("bestiary import", "Import into the bestiary", "bestiary import monsters.toml").keeping_secrets() {
        file: PathBuf = word("FILE", File).label("Stat blocks"),
    }

    /// List the bestiary, or search it
    List("bestiary list", "The bestiary", "bestiary list harpy").reads() {
        /// Words that are each in the name, the sheet or the note
        search: Vec<String> = word("WORD", Text).many(),
    }

    /// Show a foe in the bestiary
    Show("bestiary show", "Show it", "bestiary show Harpy").reads() {
        name: String = word("NAME", Text),
    }

    /// Take foes out of the bestiary
    Remove("bestiary remove", "Remove from the bestiary", "bestiary remove Harpy").keeping_secrets() {
        names: Vec<String> = word("NAME", Text).one_or_more().label("Which"),
    }
}

fn require_room(bestiary: &Bestiary<'_>) -> Result<()> {
    if bestiary.len()? > limits::BESTIARY {
        refuse!(OverLimit, "that is over the limit of 20,000 foes in the bestiary"; "remove some first");
    }
    Ok(())
}

fn store(visible: &VisibleLog<'_>, entry: Entry, notices: &mut Notices) -> Result<Saved> {
    notices.append(&mut entry.check(&visible.past, &visible.state)?);
    let bestiary = Bestiary(visible.past.log);
    bestiary.store(&entry)?;
    require_room(&bestiary)?;
    Ok(Saved(EntryView::of(entry, &visible.state)))
}

fn note(typed: Option<String>) -> Result<Option<String>> {
    if typed.as_ref().is_some_and(|note| note.len() > limits::TEXT_BYTES) {
        refuse!(OverLimit, "the note is over the limit of 64 KiB"; "put it on a secret page");
    }
    typed.as_deref().map(clean_lines).transpose()
}

impl Add {
    pub fn plan(self) -> Result<Plan> {
        let (name, sheet) = (sheet_name(&self.name)?, split_pairs(&self.sheet)?);
        let entry =
            Entry { name, sheet, note: note(self.note)?.unwrap_or_default(), ..Entry::default() };
        Plan::prepare(move |visible, notices| {
            if let Some(old) = Bestiary(visible.past.log).named(&entry.name)? {
                let change = Fix::new("change that sheet", "bestiary set").arg("name", &old.name);
                refuse!("{} is in the bestiary already", old.name; "choose another name"; fix(change.blank("sheet", "KEY=VALUE")));
            }
            let mut foes = visible.state.foes().filter(|_| entry.sheet.is_empty());
            if let Some(foe) = foes.find(|foe| names::same(&foe.name, &entry.name)) {
                return store(visible, Entry { sheet: unhurt(&foe.sheet), ..entry }, notices);
            }
            store(visible, entry, notices)
        })
    }
}

impl Set {
    pub fn plan(self) -> Result<Plan> {
        let (lines, note) = (split_pairs(&self.sheet)?, note(self.note)?);
        Plan::prepare(move |visible, notices| {
            let old = Bestiary(visible.past.log).find(&self.name)?;
            let sheet = old.sheet_with(&lines, &visible.state);
            store(visible, Entry { sheet, note: note.unwrap_or(old.note), ..old }, notices)
        })
    }
}

fn unhurt(sheet: &[SheetLine]) -> Vec<(String, String)> {
    sheet.iter().map(|line| (line.key.to_string(), line.value.to_string())).collect()
}

impl Save {
    pub fn plan(self) -> Result<Plan> {
        Plan::prepare(move |visible, notices| {
            let foe = visible.state.figure(self.name.find(&visible.state)?)?;
            if !foe.foe {
                refuse!("{} is not a foe", foe.name; "name one of the foes at the table");
            }
            let name = match &self.under {
                Some(name) => sheet_name(name)?,
                None => Identities::read(&visible.past)?.own_name(&foe).to_string(),
            };
            let old = Bestiary(visible.past.log).named(&name)?;
            if old.is_some() && !self.replace {
                refuse!("{name} is in the bestiary already";
                    fix(Fix::again("replace that entry").switch("--replace"))
                        .fix(Fix::again("keep it under another name").blank("--as", "NAME")));
            }
            let note = old.map(|old| old.note).unwrap_or_default();
            store(
                visible,
                Entry { name, sheet: unhurt(&foe.sheet), note, ..Entry::default() },
                notices,
            )
        })
    }
}

impl Import {
    pub fn plan(self) -> Result<Plan> {
        Plan::read(self.file, |name, bytes| {
            let file = SheetFile::decode(name, &bytes)?;
            Plan::prepare(move |visible, notices| import(&file, visible, notices))
        })
    }
}

fn import(file: &SheetFile, visible: &VisibleLog<'_>, notices: &mut Notices) -> Result<Imported> {
    let (bestiary, mut scope) = (Bestiary(visible.past.log), visible.scope());
    let (mut imported, mut seen) = (Imported::default(), HashSet::new());
    let mut take = |Sheet { name, pairs, luggage, .. }: Sheet| {
        let name = sheet_name(&name)?;
        if !seen.insert(names::fold(&name)) {
            refuse!("the file has two foes of this name"; "rename or remove one of them");
        }
        let old = bestiary.named(&name)?;
        if old.is_some() { &mut imported.replaced } else { &mut imported.added }.push(name.clone());
        // A description is where a twist is written down, and no rule needs it in the log.
        let (told, sheet): (Vec<_>, _) =
            pairs.into_iter().partition(|(key, _)| key == "text:description");
        let mut note = old.map(|old| old.note).unwrap_or_default();
        for (_, text) in told {
            if !note.contains(&text) {
                note = format!("{note}\n{text}").trim().into();
            }
        }
        let entry = Entry { name, sheet, luggage, note };
        let remarks = entry.check(&visible.past, &visible.state)?;
        bestiary.store(&entry).map(|()| remarks)
    };
    for sheet in file.sheets(&mut scope, true)? {
        let name = sheet.name.clone();
        let located = |error: Error| file.at_name(error.within(excerpt(&name, 100)), &name);
        scope.notices.append(&mut take(sheet).map_err(located)?);
    }
    require_room(&bestiary)?;
    let more = scope.notices.0.len().saturating_sub(MOST_NOTICES);
    notices.extend(scope.notices.0.into_iter().take(MOST_NOTICES));
    notices.extend((more > 0).then(|| format!("There were {more} more such notes.")));
    Ok(imported)
}

impl List {
    pub fn plan(self) -> Result<Plan> {
        let words = self.search.iter().flat_map(|typed| typed.split_whitespace());
        let words: Vec<String> = words.map(names::fold_accents).collect();
        Plan::view(move |visible| {
            let mut found = Bestiary(visible.past.log).all()?;
            let total = found.len();
            if !words.is_empty() {
                found.retain(|entry| entry.mentions(&words));
                let is_named = |entry: &Entry| {
                    let name = names::fold_accents(&entry.name);
                    words.iter().all(|word| name.contains(word))
                };
                found.sort_by_cached_key(|entry| !is_named(entry));
            }
            let listed = |entry: Entry| Listed {
                summary: summary(&entry, &visible.state),
                name: entry.name,
            };
            Ok(Found { entries: found.into_iter().map(listed).collect(), total })
        })
    }
}

impl Show {
    pub fn plan(self) -> Result<Plan> {
        Plan::view(move |visible| {
            Ok(EntryView::of(Bestiary(visible.past.log).find(&self.name)?, &visible.state))
        })
    }
}

impl Remove {
    pub fn plan(self) -> Result<Plan> {
        Plan::prepare(move |visible, _| {
            let (bestiary, encounters) =
                (Bestiary(visible.past.log), Encounter::all(visible.past.log)?);
            let mut removed = Vec::new();
            for typed in &self.names {
                // Nothing brings it back, so the start of a name will not do.
                let Some(entry) = bestiary.named(typed)? else {
                    let near = bestiary.find(typed)?;
                    refuse!(NotFound, "no foe in the bestiary is called just \"{typed}\""; "did you mean {}?", near.name);
                };
                let has_it = |own: &&Encounter| own.groups().any(|g| names::same(&g.name, typed));
                if let Some(Encounter { title, .. }) = encounters.iter().find(has_it) {
                    let remove = Fix::new("remove that encounter first", "encounter remove");
                    refuse!("{} is in the encounter {title}", entry.name; fix(remove.arg("title", title)));
                }
                bestiary.remove(&entry)?;
                removed.push(entry.name);
            }
            Ok(Removed { removed })
        })
    }
}

/// The lines that matter at a glance or, in a game that names none, the first few.
fn summary(entry: &Entry, state: &State) -> String {
    let rules = rules::of(state);
    let is_glanced = |key: &str| rules.layout().rows().any(|row| row.glance && row.key == key);
    let mut lines: Vec<_> = entry.sheet.iter().filter(|(key, _)| is_glanced(key)).collect();
    if lines.is_empty() {
        lines.extend(entry.sheet.iter().take(3));
    }
    comma_list(
        lines.iter().map(|(key, value)| format!("{} {}", rules.label(key), excerpt(value, 20))),
    )
}

#[derive(Serialize)]
struct EntryView {
    name: String,
    /// By key, as `bestiary set` takes them.
    sheet: Keyed<String, serde_json::Value>,
    /// The same lines, for reading.
    lines: Vec<LineView>,
    note: String,
}

#[derive(Serialize)]
struct LineView {
    key: String,
    label: String,
    value: String,
}

impl EntryView {
    fn of(Entry { name, sheet, note, .. }: Entry, state: &State) -> Self {
        let typed = |(key, value): &(String, String)| {
            (key.clone(), value.parse::<i64>().map_or_else(|_| value.as_str().into(), Into::into))
        };
        let line = |(key, value): &(String, String)| LineView {
            key: key.clone(),
            label: rules::wording::label(state, key),
            value: rules::wording::value(state, key, value),
        };
        let lines = sheet.iter().map(line).collect();
        Self { name, sheet: sheet.iter().map(typed).collect(), lines, note }
    }
}

impl View for EntryView {
    fn words(&self, out: &mut Words) {
        out.heading(&self.name);
        self.lines.iter().for_each(|line| out.field(&line.label, 18, &printable(&line.value)));
        if !self.note.is_empty() {
            out.blank();
            self.note.lines().for_each(|line| out.line(line));
        }
    }
}

#[derive(Serialize)]
struct Saved(EntryView);

impl View for Saved {
    fn words(&self, out: &mut Words) {
        out.line(&format!("{} is in the bestiary, which only you can see.", self.0.name));
    }
}

#[derive(Default, Serialize)]
struct Imported {
    added: Vec<String>,
    replaced: Vec<String>,
}

impl View for Imported {
    fn words(&self, out: &mut Words) {
        let replaced = match self.replaced.len() {
            0 => String::new(),
            1..=5 => format!(", and replaced {}", and_list(&self.replaced)),
            many => format!(", and replaced {many} of the same names"),
        };
        out.line(&format!("Added {} to the bestiary{replaced}.", count(self.added.len(), "foe")));
    }
}

#[derive(Serialize)]
struct Listed {
    name: String,
    summary: String,
}

#[derive(Serialize)]
struct Found {
    entries: Vec<Listed>,
    /// In the whole bestiary.
    total: usize,
}

impl View for Found {
    fn words(&self, out: &mut Words) {
        self.entries
            .iter()
            .for_each(|entry| out.field(&entry.name, 26, &printable(&entry.summary)));
        if self.total == 0 {
            let add = Fix::new("add a foe to it", "bestiary add").blank("name", "NAME");
            out.advise("The bestiary is empty.", [add.blank("sheet", "KEY=VALUE")]);
        } else if self.entries.is_empty() {
            out.line("No foe in the bestiary has all of those words.");
        }
    }
}

#[derive(Serialize)]
pub struct Removed {
    pub removed: Vec<String>,
}

impl View for Removed {
    fn words(&self, out: &mut Words) {
        out.line(&format!("Removed {}.", and_list(&self.removed)));
    }
}
