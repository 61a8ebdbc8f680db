//! Stat blocks as people paste them: a name, then lines such as `Defenses – Health: Armor 1, Health 7`.

use super::sheet::{keys, standard_key};
use crate::rules::sheet::{Pair, Read, Sheet};
use crate::text::{excerpt, names};

/// What a line's label says about the items on it.
#[derive(Default)]
struct Context {
    track: Option<&'static str>,
    attack: Option<&'static str>,
    /// The prefix for abilities that the rules do not list.
    own: Option<&'static str>,
}

const PASSED_OVER: [&str; 9] = [
    "allegiances",
    "allegiance",
    "gear",
    "drives",
    "drive",
    "adjectives",
    "spheres",
    "misc",
    "description",
];

pub fn read(text: &str) -> Read {
    let mut read = Read::default();
    let mut title: Option<(usize, String)> = None;
    let mut after_blank = true;
    for (number, raw) in (1..).zip(text.lines()) {
        let line = raw.replace("'''", "").replace("''", "").replace(['*', '_', '•'], "");
        let line = line.trim_matches(|c: char| c.is_whitespace() || "=#>-".contains(c));
        let starts_block = std::mem::replace(&mut after_blank, line.is_empty());
        if line.is_empty() {
            continue;
        }
        if let Some((_, name)) =
            line.split_once(':').filter(|(label, _)| names::same(label, "player"))
        {
            read.sheets.extend(title.take().map(|(_, title)| new_sheet(&title)));
            if let Some(sheet) = read.sheets.last_mut() {
                sheet.player = Some(name.trim().into());
                continue;
            }
        }
        let (pairs, leftover) = read_line(line);
        let has_stats = read.sheets.last().is_some_and(|sheet| !sheet.pairs.is_empty());
        let named = line
            .split_once(':')
            .filter(|(label, _)| names::same(label, "name"))
            .map(|(_, name)| name.trim());
        if named.is_some()
            || (pairs.is_empty()
                && !line.contains(':')
                && starts_block
                && (title.is_none() || has_stats))
        {
            read.unused.extend(title.replace((number, named.unwrap_or(line).to_owned())));
        } else if pairs.is_empty() {
            read.unused.push((number, excerpt(line, 70)));
        } else {
            read.sheets.extend(title.take().map(|(_, title)| new_sheet(&title)));
            let clashes =
                read.sheets.last_mut().map_or_else(|| vec![line.into()], |sheet| add(sheet, pairs));
            let unused = [leftover, clashes].concat();
            read.unused
                .extend((!unused.is_empty()).then(|| (number, excerpt(&unused.join("; "), 70))));
        }
    }
    read.unused.extend(title);
    read.unused.sort();
    read
}

/// "Maro Quill, Lamplighter" or "Thug (mook)".
fn new_sheet(title: &str) -> Sheet {
    let end = [",", "(", " – ", " — ", " - "]
        .iter()
        .filter_map(|mark| title.find(mark))
        .min()
        .unwrap_or(title.len());
    let is_mook = title[end..].to_lowercase().contains("mook");
    let pairs = Vec::from_iter(is_mook.then(|| ("tier".into(), "mook".into())));
    Sheet { name: title[..end].trim().into(), pairs, ..Sheet::default() }
}

/// Blocks give an attack's rank twice. Only a second, different figure is reported.
fn add(sheet: &mut Sheet, pairs: Vec<Pair>) -> Vec<String> {
    let mut clashes = Vec::new();
    for (key, value) in pairs {
        match sheet.pairs.iter_mut().find(|(held, _)| *held == key) {
            None => sheet.pairs.push((key, value)),
            Some((_, held)) if value.ends_with(&format!("/{held}")) => *held = value,
            Some((_, held)) if *held == value || held.ends_with(&format!("/{value}")) => {}
            Some((_, held)) => clashes.push(format!("{key} {value}, after {key} {held}")),
        }
    }
    clashes
}

fn without_brackets(line: &str) -> String {
    let mut depth = 0_usize;
    let outside = |c: &char| {
        depth += usize::from("([".contains(*c));
        let keep = depth == 0;
        depth = depth.saturating_sub(usize::from(")]".contains(*c)));
        keep
    };
    line.chars().filter(outside).collect()
}

/// Puts a comma between stats that have only space between them, as in "Health: 10  Morale: 8".
fn separated(line: &str) -> String {
    let words: Vec<&str> = line.split_whitespace().collect();
    let ends_a_stat = |word: &str, next: &str| {
        word.ends_with(|c: char| c.is_ascii_digit())
            && next.starts_with(char::is_alphabetic)
            && !["to", "or", "per", "vs", "vs."].contains(&&*next.to_lowercase())
    };
    let following = words.iter().skip(1).chain([&""]);
    words
        .iter()
        .zip(following)
        .flat_map(|(word, next)| [*word, if ends_a_stat(word, next) { ", " } else { " " }])
        .collect()
}

/// The pairs on a line, and the items that gave none.
fn read_line(line: &str) -> (Vec<Pair>, Vec<String>) {
    let line = separated(&without_brackets(line).replace('−', "-"));
    let label = line.split(':').next().unwrap_or_default().to_lowercase();
    if PASSED_OVER.contains(&names::fold(&label).as_str()) {
        return Default::default();
    }
    let named = |words: &[&'static str]| words.iter().copied().find(|word| label.contains(word));
    let context = Context {
        track: named(&["health", "morale"]),
        attack: named(&["warfare", "sway", "sorcery"]),
        own: named(&["general", "investigative"]),
    };
    let (mut pairs, mut leftover) = (Vec::new(), Vec::new());
    if context.attack == Some("sorcery")
        && line.to_lowercase().replace("vs.", "vs").contains("vs morale")
    {
        pairs.push(("sorcery-vs".into(), "morale".into()));
    }
    let mut heading = "";
    for item in line.split([':', ';', ',']).map(str::trim).filter(|item| !item.is_empty()) {
        let Some((words, value)) = split_item(item) else {
            if heading.is_empty() && pairs.len() <= 1 && label.trim() == item.to_lowercase()
                || standard_key(item).is_ok()
            {
                heading = item;
            } else {
                leftover.push(item.to_owned());
            }
            continue;
        };
        let found = key(words, heading, &value, &context);
        // A heading names one bare figure at most.
        heading = if words.is_empty() { "" } else { heading };
        match found {
            Some(key) => pairs.push((key, value)),
            None => leftover.push(item.to_owned()),
        }
    }
    (pairs, leftover)
}

/// "Health Threshold 3 to 6" gives 3, "Warfare 3/7" gives 3/7, and "Health 10 per Hero" gives 10/hero.
fn split_item(item: &str) -> Option<(&str, String)> {
    let digit = item.find(|c: char| c.is_ascii_digit())?;
    let signed = item[..digit]
        .strip_suffix(['+', '-', '–'])
        .filter(|before| before.is_empty() || before.ends_with(' '));
    let (words, rest) = item.split_at(signed.map_or(digit, str::len));
    let rest = rest.replace(" / ", "/").replace('–', "-");
    let (sign, rest) = rest.split_at(usize::from(signed.is_some()));
    let figure: String = rest.chars().take_while(|c| c.is_ascii_digit() || *c == '/').collect();
    let tail = rest[figure.len()..].trim_end_matches('.').trim().to_lowercase();
    let per_hero = tail.ends_with("hero") && (tail.starts_with("per") || figure.ends_with('/'));
    let understood = tail.is_empty()
        || per_hero
        || tail.starts_with("to ")
        || tail.starts_with("or ")
        || tail.starts_with("vs");
    let value =
        format!("{sign}{}{}", figure.trim_end_matches('/'), if per_hero { "/hero" } else { "" });
    understood.then(|| (words.trim_end_matches([' ', '=', '-', '–']), value))
}

fn key(words: &str, heading: &str, value: &str, context: &Context) -> Option<String> {
    let of_attack = |suffix: &str| context.attack.map(|attack| format!("{attack}-{suffix}"));
    let name = if words.is_empty() { heading } else { words };
    let bonus = value.starts_with(['+', '-'])
        && context.attack.is_some_and(|attack| name.to_lowercase().contains(attack));
    match names::fold(name).as_str() {
        _ if bonus => of_attack("bonus"),
        "threshold" | "hitthreshold" => context.track.map(|track| format!("{track}-threshold")),
        "damagemodifier" | "damagemod" | "damage" => of_attack("damage"),
        "fixeddamage" => of_attack("fixed"),
        "refreshtokens" => Some("tokens".into()),
        _ => standard_key(name).map(String::from).ok().or_else(|| {
            // A near miss is likelier a slip than a new ability, so it is reported.
            let slip = names::nearest(name, keys(true)).is_some_and(|key| {
                strsim::damerau_levenshtein(&names::fold(key), &names::fold(name)) <= 2
            });
            context.own.filter(|_| !words.is_empty() && !slip).map(|kind| format!("{kind}:{words}"))
        }),
    }
}
