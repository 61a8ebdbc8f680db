//! Matching what was typed to a known name.

use super::{Word, comma_list, excerpt, or_list};
use crate::error::{Error, ErrorKind, Result};
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

fn is_apostrophe(c: char) -> bool {
    matches!(c, '\'' | '’' | '‘' | 'ʼ' | '`' | '´')
}

fn is_gap(c: char) -> bool {
    c.is_whitespace() || matches!(c, '-' | '_' | '‐' | '‑' | '–' | '\u{200B}' | '\u{FEFF}')
}

/// Characters that show nothing anywhere.
fn is_invisible(c: char) -> bool {
    matches!(
        c,
        '\u{AD}' | '\u{34F}' | '\u{61C}' | '\u{115F}' | '\u{1160}' | '\u{17B4}' | '\u{17B5}'
    ) || matches!(c, '\u{180E}' | '\u{200B}' | '\u{200E}' | '\u{200F}' | '\u{202A}'..='\u{202E}')
        || matches!(c, '\u{2060}'..='\u{206F}' | '\u{2800}' | '\u{3164}' | '\u{FEFF}' | '\u{FFA0}')
}

/// Invisible characters that shape the one before them, in some scripts and in emoji.
fn is_shaping(c: char) -> bool {
    matches!(c, '\u{200C}' | '\u{200D}' | '\u{FE00}'..='\u{FE0F}' | '\u{E0000}'..='\u{E0FFF}')
}

pub fn is_unseen(c: char) -> bool {
    is_invisible(c) || is_shaping(c)
}

/// A name as it looks: without what cannot be seen, and with full-width letters as plain ones.
pub fn as_seen(name: &str) -> String {
    let mut seen = String::with_capacity(name.len());
    for c in name.chars().filter(|&c| !is_invisible(c)) {
        match c {
            '！'..='～' => seen.extend(c.nfkc()),
            c if is_shaping(c) && !seen.ends_with(|last| last > '\u{24F}') => {}
            c => seen.push(c),
        }
    }
    seen
}

/// The form in which two spellings of one name are equal.
pub fn fold(name: &str) -> String {
    let mut folded = String::with_capacity(name.len());
    let add = |c: char| match c {
        '&' => folded.push_str("and"),
        c if is_gap(c) || is_apostrophe(c) => {}
        c if c.is_ascii() => folded.push(c.to_ascii_lowercase()),
        c => folded.extend(c.to_lowercase()),
    };
    if name.is_ascii() {
        name.chars().for_each(add)
    } else {
        name.nfc().for_each(add)
    }
    if folded.contains("armour") { folded.replace("armour", "armor") } else { folded }
}

pub fn same(a: &str, b: &str) -> bool {
    a == b || fold(a) == fold(b)
}

/// As `same`, for looking through a thousand titles: most differ from the first letter on.
pub fn is_title_of(title: &str, key: &str) -> bool {
    let initial = |name: &str| name.bytes().next().filter(u8::is_ascii_alphanumeric);
    let initials = initial(title).zip(initial(key));
    initials.is_none_or(|(one, other)| one.eq_ignore_ascii_case(&other)) && same(title, key)
}

/// As `fold`, and blind to accents too, for keyboards that lack them.
pub fn fold_accents(name: &str) -> String {
    let folded = fold(name);
    if folded.is_ascii() {
        folded
    } else {
        folded.nfd().filter(|&c| !is_combining_mark(c)).collect()
    }
}

/// The stored name of a pool or condition: lower case, with hyphens.
pub fn slug(name: &str) -> Word {
    let plain: String = name.nfc().filter(|&c| !is_apostrophe(c)).collect();
    let plain = plain.to_lowercase().replace('&', " and ");
    plain.split(is_gap).filter(|part| !part.is_empty()).collect::<Vec<_>>().join("-").into()
}

/// A file name that is safe on Windows and macOS.
pub fn file_stem(name: &str) -> String {
    let plain: String = slug(name).nfd().filter(|&c| !is_combining_mark(c)).collect();
    let parts = plain.split(|c: char| !c.is_alphanumeric()).filter(|part| !part.is_empty());
    let mut stem: String = parts.collect::<Vec<_>>().join("-").nfc().take(40).collect();
    let device = stem.trim_end_matches(|c: char| c.is_numeric());
    if stem.is_empty() {
        stem.push_str("untitled");
    } else if ["con", "prn", "aux", "nul", "com", "lpt"].contains(&device) {
        stem.push('_');
    }
    stem
}

fn split_number(folded: &str) -> (&str, &str) {
    folded.split_at(folded.trim_end_matches(|c: char| c.is_ascii_digit()).len())
}

/// Whether `typed` shortens `name`. A number is never shortened: thug1 is not Thug 10.
fn shortens(typed: &str, name: &str) -> bool {
    match split_number(typed) {
        (_, "") => name.starts_with(typed),
        (stem, number) => {
            let (name_stem, name_number) = split_number(name);
            let rest = name.strip_prefix(typed);
            (number == name_number && name_stem.starts_with(stem))
                || rest.is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()))
        }
    }
}

/// Every name that `typed` could mean, from the closest way of matching that finds any.
pub fn matches<'a, T: Copy>(typed: &str, known: &[(&'a str, T)]) -> Vec<(&'a str, T)> {
    let pick = |test: &dyn Fn(&str) -> bool| -> Option<Vec<(&'a str, T)>> {
        let found: Vec<_> = known.iter().filter(|(name, _)| test(name)).copied().collect();
        (!found.is_empty()).then_some(found)
    };
    let loosely = || {
        let (folded, bare) = (fold(typed), fold_accents(typed));
        if bare.is_empty() {
            return None;
        }
        let later_word = |name: &str| {
            let mut tails = name.match_indices([' ', '-']).map(|(at, _)| &name[at..]);
            tails.any(|tail| shortens(&bare, &fold_accents(tail)))
        };
        pick(&|name| fold(name) == folded)
            .or_else(|| pick(&|name| fold_accents(name) == bare))
            .or_else(|| pick(&|name| shortens(&bare, &fold_accents(name))))
            .or_else(|| pick(&later_word))
            .or_else(|| pick(&|name| same(&as_seen(name), &as_seen(typed))))
    };
    pick(&|name| name == typed).or_else(loosely).unwrap_or_default()
}

/// The one thing that `typed` names. `known` may list a thing under several names.
pub fn find<T: Copy + PartialEq>(what: &str, typed: &str, known: &[(&str, T)]) -> Result<T> {
    let found = matches(typed, known);
    match found.first() {
        None => Err(unknown(what, typed, known.iter().map(|(name, _)| *name))),
        Some(&(_, first)) if found.iter().all(|(_, other)| *other == first) => Ok(first),
        Some(_) => {
            let options = or_list(found.iter().take(12).map(|(name, _)| *name));
            Err(Error::new(format!("\"{typed}\" could be {options}"))
                .hint("type more of the name")
                .of_kind(ErrorKind::Ambiguous))
        }
    }
}

/// `find`, where the names are the things.
pub fn choose<'a>(
    what: &str,
    typed: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Result<&'a str> {
    let known: Vec<(&str, &str)> = known.into_iter().map(|name| (name, name)).collect();
    find(what, typed, &known)
}

/// The known name that `typed` most likely misspells.
pub fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = fold_accents(&excerpt(typed, 100));
    let near = |name: &'a str| {
        let bare = fold_accents(name);
        let first = fold_accents(name.split(' ').next().unwrap_or(name));
        let score = |other: &str| strsim::normalized_damerau_levenshtein(&typed, other);
        (score(&bare).max(score(&first) - 0.01), name)
    };
    let scored = known.into_iter().map(near).filter(|(score, _)| *score >= 0.55);
    scored.min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, name)| name)
}

pub fn unknown<'a>(what: &str, typed: &str, known: impl IntoIterator<Item = &'a str>) -> Error {
    let known: Vec<&str> = known.into_iter().collect();
    let error = Error::new(format!("there is no {what} called \"{}\"", excerpt(typed, 100)))
        .of_kind(ErrorKind::NotFound);
    match nearest(typed, known.iter().copied()) {
        Some(name) => error.hint(format!("did you mean {name}?")),
        None if known.is_empty() => error,
        None => error.hint(format!("choose from {}", comma_list(known.iter().take(40)))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CAST: [&str; 6] = ["Zoë", "Thug 10", "Thug 2", "Mara D'Arcy", "Mar", "Laws & Lore"];

    #[test]
    fn spellings_of_one_name_match() {
        for (typed, name) in [
            ("ZOE\u{308}", "Zoë"),
            ("zoe", "Zoë"),
            ("thug2", "Thug 2"),
            ("t2", "Thug 2"),
            ("mara-d’arcy", "Mara D'Arcy"),
            ("darcy", "Mara D'Arcy"),
            ("mar", "Mar"),
            ("laws and lore", "Laws & Lore"),
        ] {
            assert_eq!(choose("name", typed, CAST), Ok(name));
        }
        assert!(same("Armour", "armor"));
    }

    #[test]
    fn a_number_is_never_shortened() {
        assert!(choose("name", "thug1", CAST).is_err());
    }

    #[test]
    fn a_miss_suggests_and_a_tie_lists() {
        assert_eq!(choose("name", "Zoey", CAST).unwrap_err().remedy(), Some("did you mean Zoë?"));
        let tie = choose("name", "thu", CAST).unwrap_err();
        assert_eq!(tie.message(), "\"thu\" could be Thug 10 or Thug 2");
        assert!(choose("name", "-", CAST).is_err());
    }

    #[test]
    fn file_names_are_safe() {
        assert_eq!(file_stem("../Zoë: the *Best*?"), "zoe-the-best");
        assert_eq!(file_stem("COM1"), "com1_");
        assert_eq!(file_stem("???"), "untitled");
    }
}
