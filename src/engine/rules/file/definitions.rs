//! Things that the table adds to a list's catalogue, as with `spell define` and `spell import`.

use super::game::{Game, List, spaced};
use super::item::{self, Item};
use super::{Move, srd, things};
use crate::engine::event::{Defined, Entry, Value};
use crate::engine::rules::Draft;
use crate::engine::rules::described::{Argument, Described, Fields, Takes, word};
use crate::engine::rules::layout::TEXT;
use crate::engine::rules::sheet::Pair;
use crate::engine::state::State;
use crate::error::{Error, Fix, Result, refuse};
use crate::limits;
use crate::text::{self, names};
use serde::{Deserialize, Serialize};

/// The list that `spell import` fills.
const SPELL: &str = "spell";

/// What either command declares. A file is declared by what was read from it.
#[derive(Default, Serialize, Deserialize)]
pub struct Batch {
    /// Each thing's name, and its parts.
    pub things: Vec<(String, Vec<Pair>)>,
    /// What the reader of a file has to say about it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub report: Option<String>,
}

pub fn all<'s>(state: &'s State, list: &'s List) -> impl Iterator<Item = &'s Defined> + Clone {
    state.campaign.definitions.iter().filter(|defined| list.defined && defined.what == list.name)
}

pub fn find<'s>(state: &'s State, list: &'s List, thing: &str) -> Option<&'s Defined> {
    all(state, list).find(|defined| names::is_title_of(&defined.name, thing))
}

pub fn entry<'s>(state: &'s State, list: &'s List, thing: &str, key: &str) -> Option<&'s Value> {
    let defined = find(state, list, thing)?;
    defined.entries.iter().find(|entry| entry.key == key).map(|entry| &entry.value)
}

/// The list that a command such as `spell_define` belongs to.
pub fn list_of<'g>(game: &'g Game, tag: &str) -> Option<&'g List> {
    let name = tag.strip_suffix("_define").or_else(|| tag.strip_suffix("_import"))?;
    game.lists.iter().find(|list| list.defined && list.name == name)
}

pub fn with_fixes(error: Error, list: &List, thing: &str) -> Error {
    let import = Fix::new("import some spells", "spell import").blank("file", "FILE");
    let define = Fix::new("define it", format!("{} define", list.name));
    let error = if list.name == SPELL { error.fix(import) } else { error };
    error.fix(define.arg("name", thing).blank("parts", "PART=VALUE"))
}

/// `LIST define`.
pub fn command(list: &List) -> Described {
    let kept = |text: String| &*text.leak();
    let (name, noun) = (&list.name, spaced(&list.name));
    let parts = text::or_list(list.parts.iter().map(|part| part.name.as_str()).chain([TEXT]));
    let labelled = list.parts.iter().map(|part| part.name.as_str()).chain([TEXT]);
    let labelled: Vec<_> =
        labelled.map(|name| (kept(name.into()), kept(text::capitalised(&spaced(name))))).collect();
    let define = Described::gm(
        kept(format!("{name} define")),
        kept(format!("{name} define TITLE {}=1", list.parts[0].name)),
        kept(format!("Define one {noun}, which any sheet can then take by name")),
    );
    define
        .family(kept(format!("Add to the table's {noun}s")))
        .label(kept(format!("Define a {noun}")))
        .taking([
            word("name", "TITLE", Takes::Text),
            Argument {
                help: kept(parts),
                ..word("parts", "PART=VALUE", Takes::Parts(labelled.leak())).one_or_more()
            },
        ])
}

/// The move that defines each spell in a file.
pub fn read_spells(game: &Game, file: &str, text: &str) -> Result<Move> {
    let tag = format!("{SPELL}_import");
    let Some(list) = list_of(game, &tag) else {
        refuse!("{} have no spells to define", game.title; "write each spell on the sheets that have it");
    };
    let batch =
        match game.reads_srd && (srd::is_json(text) || file.to_lowercase().ends_with(".json")) {
            true => srd::spells(file, text)?,
            false => from_toml(list, file, &item::tidied(text))?,
        };
    if batch.things.is_empty() {
        refuse!("{file} defines no spell"; "give each a heading such as [Ember], with its parts under that");
    }
    serde_json::from_value(serde_json::json!({ tag: batch })).map_err(unreadable)
}

fn unreadable(cause: serde_json::Error) -> Error {
    Error::new(format!("the command's fields cannot be read: {cause}")).hint("give it again")
}

/// A table for each thing.
fn from_toml(list: &List, file: &str, text: &str) -> Result<Batch> {
    let document = item::parse(file, text)?;
    let read = |thing: &Item<'_>| {
        let pair = |part: &Item<'_>| {
            let pair = (part.key.to_owned(), part.text_or_switch()?);
            part.here(checked(list, &pair)).map(|_| pair)
        };
        Ok((thing.key.to_owned(), thing.entries()?.iter().map(pair).collect::<Result<_>>()?))
    };
    let things = Item::document(file, text, &document).entries()?;
    Ok(Batch { things: things.iter().map(read).collect::<Result<_>>()?, report: None })
}

fn checked(list: &List, (key, typed): &Pair) -> Result<Entry> {
    if names::same(key, TEXT) && list.part(TEXT).is_none() {
        return Ok(Entry { key: TEXT.into(), value: text::clean_lines(typed)?.as_str().into() });
    }
    let parts = list.parts.iter().map(|part| part.name.as_str());
    let at = list.parts.iter().position(|part| names::same(&part.name, key));
    let at = at.ok_or_else(|| names::unknown("part", key, parts.chain([TEXT])))?;
    things::read_part(list, at, typed)?;
    Ok(Entry { key: list.parts[at].name.clone(), value: things::stored(&text::clean_text(typed)?) })
}

fn definition(list: &List, name: &str, pairs: &[Pair]) -> Result<Defined> {
    let mut entries: Vec<Entry> = Vec::new();
    for pair in pairs {
        let entry = checked(list, pair)?;
        if entries.iter().any(|earlier| earlier.key == entry.key) {
            refuse!("{} is given twice", entry.key; "give it once");
        }
        entries.push(entry);
    }
    let mut needed = list.parts.iter().filter(|part| part.default.is_none());
    if let Some(part) = needed.find(|part| entries.iter().all(|entry| entry.key != part.name)) {
        refuse!("its {} is missing", part.name; "add {}=VALUE", part.name);
    }
    things::require_companions(list, |at| {
        entries.iter().any(|own| own.key == list.parts[at].name)
    })?;
    Ok(Defined { what: list.name.clone(), name: text::tidy_name(name)?.into(), entries })
}

pub fn define(draft: &mut Draft<'_>, list: &List, name: &str, pairs: &[Pair]) -> Result<()> {
    let mut defined =
        definition(list, name, pairs).map_err(|error| error.within(text::excerpt(name, 40)))?;
    let old = find(&draft.state, list, &defined.name);
    old.iter().for_each(|old| defined.name = old.name.clone());
    if old.is_none() && all(&draft.state, list).count() >= limits::ENTRIES {
        refuse!(OverLimit, "that is over the limit of 1,000 defined {}s", spaced(&list.name); "leave some out");
    } else if old != Some(&defined) {
        draft.emit(defined);
    }
    Ok(())
}

pub fn decide(draft: &mut Draft<'_>, list: &List, fields: &Fields) -> Result<()> {
    let batch = match (fields.get("name"), fields.get("parts")) {
        (Some(name), Some(parts)) => serde_json::json!({ "things": [[name, parts]] }),
        _ => fields.clone().into(),
    };
    let Batch { things, report } = serde_json::from_value(batch).map_err(unreadable)?;
    things.iter().try_for_each(|(name, pairs)| define(draft, list, name, pairs))?;
    if draft.events.is_empty() {
        draft.notices.push("All of that is defined already.");
    }
    draft.notices.extend(report);
    Ok(())
}
