//! Taking on a page that people wrote.

use super::markers::{heading, marked, normal, pairs};
use crate::import::day_listed;
use crate::pages::render::WikiText;
use std::collections::HashSet;

/// Marks what was pasted from `rollbook wiki`, and replaces a hand-written list of nights.
/// Gives the lines of that list whose nights the log lacks.
pub fn adopt(text: &mut String, sections: &[WikiText]) -> Vec<String> {
    let mut unlogged = Vec::new();
    for section in sections {
        let body = normal(&section.body);
        let pasted = format!("\n{text}\n").find(&format!("\n{body}\n")).filter(|&at| {
            !pairs(text).is_ok_and(|pairs| pairs.iter().any(|pair| pair.whole.contains(&at)))
        });
        match (pasted, section.heading.as_deref().and_then(heading)) {
            (Some(at), _) if body.len() > 20 => {
                text.replace_range(at..at + body.len(), &marked(section))
            }
            (_, Some((_, words))) if words == "playingnights" => {
                let logged: HashSet<_> = body.lines().filter_map(day_listed).collect();
                unlogged = replace_nights(text, section, &words);
                unlogged.retain(|line| day_listed(line).is_some_and(|day| !logged.contains(&day)));
            }
            _ => {}
        }
    }
    unlogged
}

/// The list goes, and is given back. Anything else in that section, such as a signed comment, stays below ours.
fn replace_nights(text: &mut String, section: &WikiText, words: &str) -> Vec<String> {
    let lines: Vec<&str> = text.lines().collect();
    let Some(top) =
        lines.iter().position(|line| heading(line).is_some_and(|(_, found)| found == words))
    else {
        return Vec::new();
    };
    let is_year = |line: &str| line.trim_matches(['=', '\'', ' ']).parse::<u16>().is_ok();
    let length =
        lines[top + 1..].iter().take_while(|line| heading(line).is_none() || is_year(line)).count();
    let mut in_list = false;
    let (kept, list): (Vec<&str>, Vec<&str>) =
        lines[top + 1..][..length].iter().partition(|line| {
            let signed = line.contains("[[User") && line.trim_end().ends_with(')');
            let item = line.starts_with(['*', '#', '-']) || is_year(line);
            in_list = !signed
                && (item
                    || (in_list && !line.trim().is_empty() && !line.starts_with(['[', '{', '<'])));
            !in_list
        });
    let ours = marked(section);
    let all: Vec<&str> = lines[..=top]
        .iter()
        .chain([&ours.as_str()])
        .chain(&kept)
        .chain(&lines[top + 1 + length..])
        .copied()
        .collect();
    let list = list.into_iter().map(String::from).collect();
    *text = all.join("\n");
    list
}
