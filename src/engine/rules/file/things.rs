//! The things in a game's lists, such as `weapon:claw=+4/2d4+2/slashing/dc=10`.

use super::definitions;
use super::formula::{self, Formula};
use super::game::{Holds, List, Thing, spaced};
use super::scope::{KnownNames, Name};
use crate::engine::event::Value;
use crate::engine::rules::layout::{ACTIONS, BY_NAME};
use crate::engine::rules::sheet::{self, Field, Kind};
use crate::engine::state::{Figure, State};
use crate::error::{Error, ErrorKind, Fix, Result, refuse};
use crate::text::{self, Word, names, outside_brackets};
use std::borrow::Cow;

/// How a thing of this list is written on a sheet.
pub fn spelling(list: &List, thing: &str) -> String {
    let needed = list.parts.iter().filter(|part| part.default.is_none());
    let needed: Vec<String> = needed.map(|part| part.name.to_uppercase()).collect();
    let parts = match needed.join("/") {
        _ if list.is_plain() => "N".into(),
        parts if parts.is_empty() => BY_NAME.into(),
        parts => parts,
    };
    format!("{}:{thing}={parts}", list.name)
}

/// One line of a sheet, and what an effect adds to it.
pub fn change(line: &str, by: &str, scope: &KnownNames) -> Result<(Word, Formula)> {
    let is_a_line =
        matches!(scope.get(line), Some(Name::Stat(_) | Name::Pool(_) | Name::Derived(_, 0)));
    if !(is_a_line || line.contains(':') || line == ACTIONS) {
        return Err(scope.unknown(line));
    }
    Ok((line.to_lowercase().into(), formula::parse(by, scope)?))
}

/// The text of each part, in the list's order. To divide within a part takes brackets.
fn split<'t>(list: &List, typed: &'t str) -> Result<Vec<Option<&'t str>>> {
    let is_known = is_as_known(list, typed);
    let pieces =
        if list.parts.len() > 1 || is_known { outside_brackets(typed, '/') } else { vec![typed] };
    let optional = |name: &str| {
        list.parts.iter().position(|part| part.default.is_some() && names::same(&part.name, name))
    };
    let is_switch = |at: &usize| list.parts[*at].holds == Holds::Switch;
    let mut parts = vec![None; list.parts.len()];
    let mut placed = 0;
    for piece in pieces.into_iter().skip(is_known.into()) {
        let named = piece.split_once('=').and_then(|(name, value)| Some((optional(name)?, value)));
        let switch = || optional(piece).filter(is_switch).map(|at| (at, "yes"));
        let (at, value) = named.or_else(switch).unwrap_or_else(|| {
            placed += 1;
            (placed - 1, piece)
        });
        if parts.get_mut(at).is_some_and(|part| part.replace(value).is_some()) {
            refuse!("{} is given twice", list.parts[at].name; "give it once");
        }
    }
    let needed = list.parts.iter().filter(|part| part.default.is_none()).count();
    if placed < needed && !is_known || placed > parts.len() {
        refuse!("it has {}, and needs {needed}", text::count(placed, "part"); "write it as {}", spelling(list, "NAME"));
    }
    if !is_known {
        require_companions(list, |at| parts[at].is_some())?;
    }
    Ok(parts)
}

/// Refuses a part that is given without the one that it needs.
pub fn require_companions(list: &List, is_given: impl Fn(usize) -> bool) -> Result<()> {
    let given = || list.parts.iter().enumerate().filter(|(at, _)| is_given(*at)).map(|own| own.1);
    for part in given() {
        if let Some(other) = &part.only_with
            && given().all(|own| own.name != *other)
        {
            refuse!("its {} needs a {other}", part.name; "give its {other} too");
        }
    }
    Ok(())
}

/// A stat or a part, as it is typed.
pub fn value(holds: &Holds, typed: &str, scope: &KnownNames) -> Result<Formula> {
    let word = |known: &[Word], typed: &str| {
        scope.word(names::choose("value", typed.trim(), known.iter().map(Word::as_str))?)
    };
    Ok(match holds {
        Holds::Number | Holds::Formula => formula::parse(typed, scope)?,
        Holds::Switch => {
            let is_on = names::choose("value", typed.trim(), ["yes", "no"])? == "yes";
            Formula {
                text: if is_on { "yes" } else { "no" }.into(),
                ..formula::number(is_on.into())
            }
        }
        Holds::Changes => {
            let read = |typed: &str| {
                let (line, by) = typed.trim().split_once([' ', '=']).unwrap_or((typed.trim(), ""));
                change(line, by, scope)
            };
            formula::changes(
                outside_brackets(typed, ',').into_iter().map(read).collect::<Result<_>>()?,
            )
        }
        Holds::OneOf(known) => {
            let (word, id) = word(known, typed)?;
            formula::words(vec![word], id)
        }
        Holds::AnyOf(known) => {
            let mut words = Vec::new();
            for typed in typed.split(',').filter(|typed| !typed.trim().is_empty()) {
                let word = word(known, typed)?.0;
                words.extend((!words.contains(&word)).then_some(word));
            }
            let count = words.len() as i64;
            formula::words(words, count)
        }
    })
}

pub fn read_part(list: &List, at: usize, typed: &str) -> Result<Formula> {
    let part = &list.parts[at];
    value(&part.holds, typed, &list.scope).map_err(|error| {
        // A part's name that is misspelt reads as a faulty value in some other part's place.
        let optional = list.parts.iter().filter(|part| part.default.is_some());
        match typed.split_once('=') {
            Some((name, _))
                if part.default.is_some()
                    && part.holds != Holds::Changes
                    && name.trim().chars().all(|c| c.is_alphabetic() || c == '-') =>
            {
                names::unknown("part", name.trim(), optional.map(|part| part.name.as_str()))
            }
            _ if part.default.is_some() => error.within(&part.name),
            _ => error,
        }
    })
}

pub fn read(list: &List, typed: &str) -> Result<Vec<Option<Formula>>> {
    let read =
        |(at, part): (usize, Option<&str>)| part.map(|part| read_part(list, at, part)).transpose();
    split(list, typed)?.into_iter().enumerate().map(read).collect()
}

/// A value as a sheet keeps it.
pub fn stored(typed: &str) -> Value {
    let spelt = typed.split_whitespace().collect::<Vec<_>>().join(" ");
    text::number(typed).map_or(spelt.as_str().into(), Value::Number)
}

fn is_as_known(list: &List, typed: &str) -> bool {
    list.has_catalogue() && typed.split('/').next().is_some_and(|first| names::same(first, BY_NAME))
}

pub fn field(list: &'static List, typed: &str, foe: bool, state: &State) -> Result<Field> {
    let written = list.common.iter().chain(&list.catalogue).map(|thing| &thing.name);
    let all = written.chain(definitions::all(state, list).map(|defined| &defined.name));
    let known = all
        .clone()
        .find(|name| *name == typed)
        .or_else(|| all.clone().find(|name| names::is_title_of(name, typed)));
    let thing = known.map_or_else(|| sheet::own_name(typed), |name| Ok(names::slug(name)))?;
    // A monster may come with spells that the table has yet to import.
    let is_unknown = known.is_none() && list.has_catalogue() && !(foe && list.defined);
    let unknown = is_unknown.then(|| {
        let error = names::unknown(&spaced(&list.name), typed, all.map(Word::as_str));
        if list.defined { definitions::with_fixes(error, list, &thing) } else { error }
    });
    let read = move |typed: &str| {
        let typed = text::clean_text(typed)?;
        match &unknown {
            Some(error) if is_as_known(list, &typed) => Err(error.clone()),
            _ => read(list, &typed).map(|_| stored(&typed)),
        }
    };
    Ok(Field { key: format!("{}:{thing}", list.name).into(), kind: Kind::ReadBy(Box::new(read)) })
}

/// The things of a list that are on a figure's own sheet.
pub fn own<'a>(list: &'a List, figure: &'a Figure) -> impl Iterator<Item = (&'a str, &'a Value)> {
    figure.sheet.iter().filter_map(|entry| {
        Some((entry.key.strip_prefix(list.name.as_str())?.strip_prefix(':')?, &entry.value))
    })
}

/// One part of a figure's thing. Its sheet may have been written under an earlier version of the game.
pub fn part<'g>(
    state: &State,
    list: &'g List,
    figure: &Figure,
    thing: &str,
    at: usize,
) -> Result<Cow<'g, Formula>> {
    let lacking = || lacking(figure, list, thing);
    let read = |typed: &str| read_part(list, at, typed).map(Cow::Owned).map_err(|_| lacking());
    let default = || list.parts[at].default.as_ref().map(Cow::Borrowed).ok_or_else(lacking);
    let from = |things: &'g [Thing]| {
        let found = things.iter().find(|known| known.name == thing)?;
        Some(found.parts[at].as_ref().map_or_else(default, |part| Ok(Cow::Borrowed(part))))
    };
    let Some(line) = own(list, figure).find(|own| own.0 == thing).map(|own| own.1.to_string())
    else {
        return from(&list.common).unwrap_or_else(|| Err(lacking()));
    };
    if let Some(typed) = split(list, &line).map_err(|_| lacking())?[at] {
        return read(typed);
    } else if !is_as_known(list, &line) {
        return default();
    } else if let Some(defined) = definitions::find(state, list, thing) {
        let entry = defined.entries.iter().find(|entry| entry.key == list.parts[at].name);
        return entry.map_or_else(default, |entry| read(&entry.value.to_string()));
    }
    from(&list.catalogue).or_else(|| from(&list.common)).unwrap_or_else(|| match list.defined {
        true => {
            let error = Error::new(format!(
                "the {} {} has not been defined",
                spaced(&list.name),
                spaced(thing)
            ));
            Err(definitions::with_fixes(error.of_kind(ErrorKind::NotFound), list, thing))
        }
        false => Err(lacking()),
    })
}

/// The refusal for a figure who has no such thing. `thing` may be "NAME", for any at all.
fn missing(figure: &Figure, list: &List, thing: &str, message: String) -> Error {
    let add = Fix::new(format!("add the {} to the sheet", spaced(&list.name)), "character set");
    Error::new(message)
        .of_kind(ErrorKind::NotFound)
        .fix(add.arg("name", &figure.name).blank("sheet", &spelling(list, thing)))
        .concerning(figure.id)
}

fn lacking(figure: &Figure, list: &List, thing: &str) -> Error {
    let message = format!("{} has no {} to use on the sheet", figure.name, spaced(thing));
    missing(figure, list, thing, message)
}

pub fn has_none(figure: &Figure, list: &List) -> Error {
    missing(figure, list, "NAME", format!("{} has no {}", figure.name, spaced(&list.name)))
}
