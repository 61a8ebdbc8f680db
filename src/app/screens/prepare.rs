//! The GM's private place: encounters, the bestiary, secret pages and pictures.

use super::{Offer, Viewer};
use crate::app::describe::Invocation;
use crate::app::encounters::{Encounter, Group};
use crate::app::{App, NoHost, OutputFormats};
use crate::engine::event::Defined;
use crate::engine::rules::{described::Described, layout::TEXT, wording};
use crate::error::Result;
use crate::text::{and_list, capitalised, count, excerpt, names, notes, passages::MARK};
use serde_json::Value;

/// A longer list is narrowed by searching.
const MOST_ITEMS: usize = 40;

pub struct Shelf {
    pub title: String,
    /// What it is for, while it is empty.
    pub about: &'static str,
    pub tools: Vec<Offer>,
    pub items: Vec<Item>,
    pub not_shown: usize,
    /// Players can read it with the rules.
    pub is_public: bool,
}

#[derive(Default)]
pub struct Item {
    pub name: String,
    pub about: String,
    /// The file of a small picture.
    pub picture: Option<String>,
    pub offers: Vec<Offer>,
}

fn shelf(
    title: &str,
    about: &'static str,
    tools: Vec<Offer>,
    items: impl ExactSizeIterator<Item = Item>,
) -> Shelf {
    let not_shown = items.len().saturating_sub(MOST_ITEMS);
    let items = items.take(MOST_ITEMS).collect();
    Shelf { title: title.into(), about, tools, items, not_shown, is_public: false }
}

fn text<'a>(item: &'a Value, key: &str) -> &'a str {
    item[key].as_str().unwrap_or_default()
}

pub(super) fn list<'a>(answer: &'a Value, key: &str) -> &'a [Value] {
    answer[key].as_array().map_or(&[], Vec::as_slice)
}

fn entry(entry: &Value) -> Item {
    let name = text(entry, "name");
    let offers = vec![
        Offer::form("Bring to the table", "foe add").fixing("name", name).fixing("sheet", [""; 0]),
        Offer::form("Edit", "bestiary set").fixing("name", name),
        Offer::form("Remove", "bestiary remove")
            .fixing("names", [name])
            .explained(format!("{name} goes for good")),
    ];
    Item { name: name.into(), about: text(entry, "summary").into(), offers, picture: None }
}

/// Without its Markdown.
fn plain(text: &str) -> String {
    notes::words_within(&mut notes::parser(text))
}

fn secret(page: &Value) -> Item {
    let (name, passages) = (text(page, "page"), list(page, "passages"));
    let mut offers = vec![Offer::form("Edit", "write").with("page", name)];
    let reveal = |label: &str, what: &str| {
        let about =
            format!("The players will be able to read this: “{}”", excerpt(&plain(what), 300));
        Offer::form(label, "secret reveal").fixing("page", name).explained(about)
    };
    let about = match page["text"].as_str() {
        Some(whole) => {
            offers.push(
                reveal("Reveal the page", &crate::text::passages::public(whole))
                    .fixing("passages", [0; 0]),
            );
            excerpt(&plain(&whole.replace(MARK, "")), 160)
        }
        None => {
            for (number, passage) in (1..).zip(passages).take(MOST_ITEMS) {
                let passage = passage.as_str().unwrap_or_default();
                let label = format!("Reveal “{}”", excerpt(&plain(passage), 30));
                offers.push(reveal(&label, passage).fixing("passages", [number]));
            }
            count(passages.len(), "secret passage")
        }
    };
    Item { name: capitalised(name), about, offers, picture: None }
}

fn picture(picture: &Value) -> Item {
    let (id, is_secret) = (text(picture, "hash"), picture["secret"] == true);
    let show =
        is_secret.then(|| Offer::send("Show it to the table", "picture show").with("picture", id));
    let remove = Offer::form("Remove", "picture remove")
        .fixing("picture", id)
        .explained("It is erased, and no undo brings it back");
    Item {
        name: picture["caption"].as_str().unwrap_or(text(picture, "name")).into(),
        about: format!("{}Of {}", if is_secret { "Secret. " } else { "" }, text(picture, "of")),
        picture: Some(text(picture, "small").into()),
        offers: show.into_iter().chain([remove]).collect(),
    }
}

fn foe_kept_hidden(name: &Value) -> Item {
    let offers = vec![Offer::send("Stop hiding them", "foe unhide").with("name", name)];
    Item { name: name.as_str().unwrap_or_default().into(), offers, ..Item::default() }
}

impl Viewer<'_> {
    /// What a command would answer a program.
    pub(super) fn ask(&self, app: &mut App, question: Invocation) -> Result<Value> {
        let outcome = app.submit(
            &self.asker,
            &question,
            OutputFormats { words: false, json: true },
            &mut NoHost,
        )?;
        Ok(outcome.json.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default())
    }

    fn encounter(&self, own: Encounter) -> Item {
        let typed = |groups: &[Group]| groups.iter().map(Group::to_string).collect::<Vec<_>>();
        let (foes, wings) = (typed(&own.foes), typed(&own.wings));
        let waiting = (!wings.is_empty()).then(|| format!(" In the wings: {}.", and_list(&wings)));
        let start = self
            .offer("encounter start")
            .map(|_| Offer::send("Start the fight", "encounter start").with("title", &own.title));
        let edit = Offer::form("Edit", "encounter add")
            .fixing("title", &own.title)
            .fixing("replace", true);
        let remove = Offer::form("Remove", "encounter remove").fixing("title", &own.title);
        Item {
            about: format!("{}.{} {}", and_list(&foes), waiting.unwrap_or_default(), own.note),
            offers: start
                .into_iter()
                .chain([
                    edit.with("foes", foes).with("wings", wings).with("note", own.note),
                    remove,
                ])
                .collect(),
            name: own.title,
            picture: None,
        }
    }

    /// What the table has defined with a command such as `spell define`.
    fn definitions(&self, define: &Described, search: &str) -> Option<Shelf> {
        let (what, state) = (define.name.strip_suffix(" define")?, self.state());
        let mut places = define.places();
        let (title, parts) = (places.next()?.name(), places.next()?.name());
        let item = |own: &Defined| {
            let typed = own.entries.iter().map(|entry| format!("{}={}", entry.key, entry.value));
            let edit = Offer::form("Edit", define.name).fixing(title, &own.name);
            let text = own.entries.iter().filter(|entry| entry.key == TEXT);
            let about =
                [capitalised(&wording::definition(own))].into_iter().filter(|it| !it.is_empty());
            let about: Vec<_> = about.chain(text.map(|entry| entry.value.to_string())).collect();
            Item {
                name: capitalised(&wording::thing_label(state, &own.name)),
                about: excerpt(&about.join(". "), 200),
                offers: vec![edit.with(parts, typed.collect::<Vec<_>>())],
                picture: None,
            }
        };
        let search = names::fold(search);
        let is_found =
            |own: &&Defined| own.what == what && names::fold(&own.name).contains(&search);
        let found: Vec<_> = state.campaign.definitions.iter().filter(is_found).collect();
        let tools = [self.offer(define.name), self.offer(&format!("{what} import"))];
        let shelf = shelf(
            &format!("Our {}s", what.replace('-', " ")),
            "Define one, and any sheet can take it by name.",
            tools.into_iter().flatten().collect(),
            found.into_iter().map(item),
        );
        Some(Shelf { is_public: true, ..shelf })
    }

    pub fn prepare(&self, app: &mut App, search: &str) -> Result<Vec<Shelf>> {
        self.require_gm()?;
        let mut found = |command| self.ask(app, Invocation::new(command).with("search", search));
        let (encounters, entries, secrets) =
            (found("encounter list")?, found("bestiary list")?, found("secret list")?);
        let (pictures, foes) = (
            self.ask(app, Invocation::new("picture list"))?,
            self.ask(app, Invocation::new("foe list"))?,
        );
        let encounters: Vec<Encounter> =
            serde_json::from_value(encounters["encounters"].clone()).unwrap_or_default();
        let mut pictures: Vec<Item> =
            list(&pictures, "pictures").iter().rev().map(picture).collect();
        pictures.retain(|own| {
            format!("{} {}", own.name, own.about).to_lowercase().contains(&search.to_lowercase())
        });
        let mut shelves = vec![
            shelf(
                "Encounters",
                "A fight that is ready to start with one click. Its foes come from the bestiary.",
                vec![Offer::form("Prepare an encounter", "encounter add")],
                encounters.into_iter().map(|own| self.encounter(own)),
            ),
            shelf(
                "Bestiary",
                "Foes' sheets, kept for later. Players can read a sheet once its night is over, but never your own note on it.",
                vec![
                    Offer::form("Add a foe", "bestiary add"),
                    Offer::form("Paste or upload stat blocks", "bestiary import"),
                ],
                list(&entries, "entries").iter().map(entry),
            ),
            shelf(
                "Secret pages",
                "Pages that only you can read. On any other page, text between %% marks is secret too.",
                vec![
                    Offer::form("Write a secret page", "write").with("secret", true).explained(
                        "Give the page a title. Only you can read it, until you reveal it",
                    ),
                ],
                list(&secrets, "pages").iter().map(secret),
            ),
            shelf(
                "Pictures",
                "A secret picture waits here until you show it to the table.",
                vec![Offer::form("Add a picture", "picture add").with("secret", true)],
                pictures.into_iter(),
            ),
            shelf(
                "Foes whose figures stay hidden",
                "Players can read a foe's whole sheet once its night is over, unless you keep it hidden for its return.",
                vec![Offer::form("Keep a foe's figures hidden", "foe hide").explained(
                    "They stay off the players' screens and the pages. A player who downloads the record of an ended night can still dig them out, since checking the dice needs them",
                )],
                list(&foes, "kept_hidden").iter().map(foe_kept_hidden),
            ),
        ];
        let commands = self.snapshot.grammar.commands().iter();
        shelves.extend(commands.filter_map(|own| self.definitions(own, search)));
        Ok(shelves)
    }
}
