//! A line that lists the players, as a Talk page ends with.

use super::clauses::Reader;
use super::phrases::{eat, skip_breaks};
use crate::engine::state::Stint;
use crate::text::dates;

/// "Roster: Ana, Ben (from 6 Jan 2015 until 3 Mar 2015)".
pub fn read(reader: &Reader, text: &str) -> Option<Vec<(String, Vec<Stint>)>> {
    let mut next = Some(eat(eat(text, &["roster", "players"])?, &[":"])?);
    let mut roster = Vec::new();
    while let Some(text) = next {
        let (name, mut rest) = reader.name(text, true)?;
        let mut stints = vec![Stint { from: None, until: None }];
        if let Some((dates, after)) = eat(rest, &["("]).and_then(|inside| inside.split_once(')')) {
            (stints, rest) = (read_stints(dates).unwrap_or(stints), after);
        }
        roster.push((name.to_owned(), stints));
        next = eat(rest, &[", and", ",", "and", "&"]);
        if next.is_none() && !skip_breaks(rest).is_empty() {
            return None;
        }
    }
    Some(roster)
}

fn read_stints(mut text: &str) -> Option<Vec<Stint>> {
    let mut stints: Vec<Stint> = Vec::new();
    while !text.trim().is_empty() {
        let (written, rest) = dates::leading(eat(text, &["from", "until"])?)?;
        let date =
            written.in_year(written.year?, written.order()).filter(|_| !written.is_ambiguous());
        match (eat(text, &["from"]), stints.last_mut()) {
            (Some(_), _) => stints.push(Stint { from: Some(date?), until: None }),
            (None, Some(open)) => open.until = Some(date?),
            (None, None) => stints.push(Stint { from: None, until: Some(date?) }),
        }
        text = rest;
    }
    Some(stints).filter(|stints| !stints.is_empty())
}
