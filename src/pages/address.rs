//! Where each page lives: its title on a wiki, and its file in a folder.

use crate::engine::event::FigureId;
use crate::engine::state::State;
use crate::text::{dates::Date, dates::long, names};
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

/// With the longest ending, a title stays within MediaWiki's 255 bytes.
const CAMPAIGN_BYTES: usize = 120;
const NAME_BYTES: usize = 100;
/// Before a colon, these would move a page to another namespace or another wiki.
const PREFIXES: &str = "talk user project file image media mediawiki template help category special module \
    wikipedia wiktionary wikibooks wikinews wikiquote wikisource wikidata wikia commons meta google cache dictionary";

#[derive(Debug, PartialEq)]
pub struct Address {
    /// Safe to put in a wiki link as it is.
    pub title: String,
    pub file: String,
    /// As a reader would call it.
    pub name: String,
}

impl Address {
    /// A later part of a page that had to be split.
    pub fn part(&self, number: usize) -> Arc<Self> {
        let Self { title, file, name } = self;
        Arc::new(Self {
            title: format!("{title}/{number}"),
            file: format!("{file}.{number}"),
            name: format!("{name}, part {number}"),
        })
    }
}

/// One part of a title, which MediaWiki will keep exactly as it is.
fn title_part(text: &str, most: usize) -> String {
    let mut part = String::new();
    for (at, c) in text.char_indices() {
        let rest = &text[at + c.len_utf8()..];
        match c {
            '<' | '[' | '{' => part.push('('),
            '>' | ']' | '}' => part.push(')'),
            '|' | '/' => part.push('-'),
            '#' => part.push('♯'),
            '%' if rest.starts_with(|c: char| c.is_ascii_hexdigit()) => part.push('％'),
            '&' if super::escape::opens_entity(rest) => part.push('＆'),
            '~' | '\'' if rest.starts_with(c) => {}
            '_' | '＿' | '\u{180E}' | '\u{200E}' | '\u{200F}' | '\u{FFFD}' => part.push(' '),
            c if c.is_control() => part.push(' '),
            c => part.push(c),
        }
    }
    let mut part = part.split_whitespace().collect::<Vec<_>>().join(" ");
    while part.len() > most || part.ends_with(' ') {
        part.pop();
    }
    if part.chars().all(|c| c == '.') { format!("({part})") } else { part }
}

fn campaign_title(title: &str) -> String {
    let is_prefix = |prefix: &str| {
        let prefix = prefix.trim().to_lowercase();
        prefix.len() <= 3
            || prefix.ends_with("talk")
            || PREFIXES.split_whitespace().any(|known| known == prefix)
    };
    let mut part = title_part(title, CAMPAIGN_BYTES);
    // A link that begins as a URL does is no link to a page.
    if part.split_once(':').is_some_and(|(prefix, rest)| {
        is_prefix(prefix) || !rest.starts_with(' ') || !prefix.contains(' ') && prefix.len() <= 7
    }) {
        part = title_part(&part.replace(':', " - "), CAMPAIGN_BYTES);
    }
    let capital = crate::text::capitalised(&part);
    if capital.chars().count() == part.chars().count() { capital } else { part }
}

/// Every page that a campaign has, apart from later parts.
pub struct Map {
    pub front: Arc<Address>,
    pub talk: Arc<Address>,
    pub category: Arc<Address>,
    pub attendance: Arc<Address>,
    pub audit: Arc<Address>,
    pub between: Arc<Address>,
    characters: HashMap<FigureId, Arc<Address>>,
}

impl Map {
    pub fn new(state: &State) -> Self {
        let (root, name) = (campaign_title(&state.campaign.title), &state.campaign.title);
        let at = |title: String, file: &str, name: &str| {
            Arc::new(Address { title, file: file.into(), name: name.into() })
        };
        let under = |end: &str| at(format!("{root}/{end}"), &names::file_stem(end), end);
        let (mut characters, mut titles, mut files) =
            (HashMap::new(), HashSet::new(), HashSet::new());
        for figure in state.characters() {
            // Two names can come to the same title, or to the same file on a disk that ignores case.
            let unique = |taken: &mut HashSet<String>,
                          base: String,
                          mark: &dyn Fn(usize) -> String| {
                let tries =
                    (1..).map(|n| if n == 1 { base.clone() } else { format!("{base}{}", mark(n)) });
                tries.into_iter().find(|name| taken.insert(name.to_lowercase())).unwrap_or_default()
            };
            let title =
                unique(&mut titles, title_part(&figure.name, NAME_BYTES), &|n| format!(" ({n})"));
            let file = unique(&mut files, names::file_stem(&figure.name), &|n| format!("_{n}"));
            characters.insert(
                figure.id,
                at(
                    format!("{root}/Characters/{title}"),
                    &format!("character-{file}"),
                    &figure.name,
                ),
            );
        }
        Self {
            front: at(root.clone(), "index", name),
            talk: at(format!("Talk:{root}"), "talk", &format!("Talk:{name}")),
            category: at(format!("Category:{root}"), "category", &format!("Category:{name}")),
            attendance: under("Attendance"),
            audit: under("Audit"),
            between: under("Between nights"),
            characters,
        }
    }

    pub fn night(&self, date: Date) -> Arc<Address> {
        Arc::new(Address {
            title: format!("{}/{date}", self.front.title),
            file: date.to_string(),
            name: long(date),
        })
    }

    pub fn character(&self, id: FigureId) -> Option<&Arc<Address>> {
        self.characters.get(&id)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn titles_stay_what_they_are_on_a_wiki() {
        for (typed, title) in [
            ("Salt & Smoke", "Salt & Smoke"),
            ("The Salt Road: Book Two", "The Salt Road: Book Two"),
            ("room #3", "Room ♯3"),
            ("Talk: of the_town", "Talk - of the town"),
            ("a [[b|c]] {{d}} %41 &amp; ~~~", "A ((b-c)) ((d)) ％41 ＆amp; ~"),
            ("..", "(..)"),
        ] {
            assert_eq!(campaign_title(typed), title);
        }
        assert_eq!(campaign_title(&"漢".repeat(100)).len(), 120);
    }
}
