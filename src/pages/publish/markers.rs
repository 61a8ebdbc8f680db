//! Merging our sections into a page that people edit too. We own only what lies between a pair of
//! marker comments. The opening one holds a digest of what we wrote, which shows if anyone has changed it.

use crate::error::{Error, Result};
use crate::pages::render::WikiText;
use sha2::{Digest, Sha256};
use std::ops::Range;
use unicode_normalization::UnicodeNormalization;

const BEGIN: &str = "<!-- rollbook:begin ";
const END: &str = "<!-- rollbook:end ";
const CLOSE: &str = " -->";

#[derive(Debug, Clone, Copy, Default)]
pub struct Manner {
    /// Take on a page that has no markers.
    pub adopt: bool,
    /// Replace a section even if a person changed it.
    pub force: bool,
}

#[derive(Debug)]
pub struct Merged {
    pub text: String,
    pub edited: Vec<(String, String)>,
}

/// As a wiki saves it.
fn normal(text: &str) -> String {
    text.trim().nfc().collect()
}

fn digest(body: &str) -> String {
    hex::encode(&Sha256::digest(normal(body))[..6])
}

fn marked(section: &WikiText) -> String {
    let WikiText { id, body, .. } = section;
    format!("{BEGIN}{id} {}{CLOSE}\n{}\n{END}{id}{CLOSE}", digest(body), normal(body))
}

/// The heading stays outside, so that a comment added at the foot of a section lands outside too.
fn with_heading(section: &WikiText, heading: Option<&str>) -> String {
    heading.map(|heading| format!("{}\n", normal(heading))).unwrap_or_default() + &marked(section)
}

struct Pair {
    id: String,
    whole: Range<usize>,
    body: Range<usize>,
    untouched: bool,
}

fn pairs(text: &str) -> Result<Vec<Pair>> {
    let broken = || {
        Error::new("its rollbook marker comments no longer pair up")
            .hint("restore them from the page's history, or remove both of that pair")
    };
    let mut pairs: Vec<Pair> = Vec::new();
    for (start, _) in text.match_indices(BEGIN) {
        let (label, _) = text[start + BEGIN.len()..].split_once(CLOSE).ok_or_else(broken)?;
        let (id, written) = label.split_once(' ').ok_or_else(broken)?;
        let (from, end) =
            (start + BEGIN.len() + label.len() + CLOSE.len(), format!("{END}{id}{CLOSE}"));
        let to = from + text[from..].find(&end).ok_or_else(broken)?;
        if pairs.iter().any(|earlier| earlier.id == id || earlier.whole.end > start) {
            return Err(broken());
        }
        pairs.push(Pair {
            id: id.into(),
            whole: start..to + end.len(),
            body: from..to,
            untouched: digest(&text[from..to]) == written,
        });
    }
    if text.matches(END).count() == pairs.len() { Ok(pairs) } else { Err(broken()) }
}

/// The level and words of a heading line.
fn heading(line: &str) -> Option<(usize, String)> {
    let line = line.trim_end();
    let level = line.len() - line.trim_start_matches('=').len();
    (level > 0 && line.ends_with('='))
        .then(|| (level, crate::text::names::fold(line.trim_matches('='))))
}

/// Where a pair begins, with the heading that stands straight above it.
fn start_with_heading(text: &str, pair: &Pair) -> usize {
    let before = text[..pair.whole.start].trim_end_matches('\n');
    let line = before.rfind('\n').map_or(0, |at| at + 1);
    if heading(&before[line..]).is_some() { line } else { pair.whole.start }
}

fn difference(theirs: &str, ours: &str) -> String {
    let (theirs, ours) = (normal(theirs) + "\n", normal(ours) + "\n");
    similar::TextDiff::from_lines(&theirs, &ours)
        .unified_diff()
        .context_radius(0)
        .header("on the wiki", "from the log")
        .to_string()
}

pub fn merge(current: Option<&str>, sections: &[WikiText], manner: Manner) -> Result<Merged> {
    let mut text = current.unwrap_or_default().to_owned();
    let mut edited = Vec::new();
    let ours = pairs(&text)?;
    if ours.is_empty() && !text.trim().is_empty() {
        if !manner.adopt {
            return Err(Error::new("people wrote this page, and it has no rollbook markers")
                .hint("add --adopt to put the log's sections on it, keeping the rest"));
        }
        adopt(&mut text, sections);
    }
    for pair in ours.iter().rev() {
        let section = sections.iter().find(|section| section.id == pair.id);
        let (theirs, wanted) =
            (&text[pair.body.clone()], section.map_or("", |section| &section.body));
        if !pair.untouched && !manner.force && normal(theirs) != normal(wanted) {
            edited.insert(0, (pair.id.clone(), difference(theirs, wanted)));
        } else if let Some(section) = section {
            text.replace_range(pair.whole.clone(), &marked(section));
        } else {
            // A heading that people have written under is theirs now.
            let after = text[pair.whole.end..].trim_start();
            let is_bare = after.is_empty()
                || after.starts_with(BEGIN)
                || heading(after.lines().next().unwrap_or_default()).is_some();
            let start = if is_bare { start_with_heading(&text, pair) } else { pair.whole.start };
            text.replace_range(start..text.len() - after.len(), "");
        }
    }
    for (at, section) in sections.iter().enumerate().rev() {
        add_if_missing(&mut text, section, &sections[at + 1..], at == 0)?;
    }
    Ok(Merged { text: text.trim_end().into(), edited })
}

/// A new section goes before the next of ours, or else at the end. A lead goes at the top.
fn add_if_missing(
    text: &mut String,
    section: &WikiText,
    later: &[WikiText],
    is_first: bool,
) -> Result<()> {
    let present = pairs(text)?;
    if present.iter().any(|pair| pair.id == section.id) {
        return Ok(());
    }
    let next = later.iter().find_map(|later| present.iter().find(|pair| pair.id == later.id));
    let own = section.heading.as_deref().and_then(heading).map(|(_, words)| words);
    let theirs = |line: &str| heading(line).is_some_and(|(_, words)| Some(words) == own);
    let clashes = text
        .lines()
        .zip(text.lines().skip(1).chain([""]))
        .any(|(line, below)| theirs(line) && !below.starts_with(BEGIN));
    let title = section.heading.as_ref().map(|line| {
        if clashes {
            format!("{} (from the log) ==", line.trim_end_matches([' ', '=']))
        } else {
            line.clone()
        }
    });
    let whole = with_heading(section, title.as_deref());
    match next.map(|pair| start_with_heading(text, pair)) {
        _ if is_first && title.is_none() => text.insert_str(0, &format!("{whole}\n\n")),
        Some(at) => text.insert_str(at, &format!("{whole}\n\n")),
        None => *text = format!("{}\n\n{whole}", text.trim_end()).trim_start_matches('\n').into(),
    }
    Ok(())
}

/// Marks what was pasted from `rollbook wiki`, and replaces a hand-written list of nights.
fn adopt(text: &mut String, sections: &[WikiText]) {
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
                replace_nights(text, section, &words)
            }
            _ => {}
        }
    }
}

/// The list goes. Anything else in that section, such as a signed comment, stays below ours.
fn replace_nights(text: &mut String, section: &WikiText, words: &str) {
    let lines: Vec<&str> = text.lines().collect();
    let Some(top) =
        lines.iter().position(|line| heading(line).is_some_and(|(_, found)| found == words))
    else {
        return;
    };
    let is_year = |line: &str| line.trim_matches(['=', '\'', ' ']).parse::<u16>().is_ok();
    let length =
        lines[top + 1..].iter().take_while(|line| heading(line).is_none() || is_year(line)).count();
    let mut in_list = false;
    let kept = lines[top + 1..][..length].iter().filter(|line| {
        let signed = line.contains("[[User") && line.trim_end().ends_with(')');
        let item = line.starts_with(['*', '#', '-']) || is_year(line);
        in_list = !signed
            && (item || (in_list && !line.trim().is_empty() && !line.starts_with(['[', '{', '<'])));
        !in_list
    });
    let ours = marked(section);
    let all: Vec<&str> = lines[..=top]
        .iter()
        .chain([&ours.as_str()])
        .chain(kept)
        .chain(&lines[top + 1 + length..])
        .copied()
        .collect();
    *text = all.join("\n");
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sections(list: &[(&str, &str, &str)]) -> Vec<WikiText> {
        let section = |&(id, title, body): &(&str, &str, &str)| WikiText {
            id: id.into(),
            heading: (!title.is_empty()).then(|| format!("== {title} ==")),
            body: body.into(),
        };
        list.iter().map(section).collect()
    }

    /// What a reader of the source sees, markers aside.
    fn words(text: &str) -> String {
        text.lines()
            .filter(|line| !line.starts_with("<!-- rollbook") && !line.is_empty())
            .collect::<Vec<_>>()
            .join("|")
    }

    fn merged(current: Option<&str>, list: &[(&str, &str, &str)], manner: Manner) -> Merged {
        let merged = merge(current, &sections(list), manner).unwrap();
        assert_eq!(
            merge(Some(&merged.text), &sections(list), manner).unwrap().text,
            merged.text,
            "a second merge changes nothing"
        );
        merged
    }

    #[test]
    fn sections_come_and_go_around_what_people_add() {
        let first = merged(
            None,
            &[("lead", "", "Hi"), ("a", "A", "one"), ("c", "C", "three")],
            Manner::default(),
        )
        .text;
        let commented = first.replace("end a -->", "end a -->\nMine.") + "\n== Theirs ==\nKept.";
        let second = merged(
            Some(&commented),
            &[("lead", "", "Hi"), ("a", "A", "uno"), ("b", "B", "two"), ("c", "C", "three")],
            Manner::default(),
        )
        .text;
        assert_eq!(
            words(&second),
            "Hi|== A ==|uno|Mine.|== B ==|two|== C ==|three|== Theirs ==|Kept."
        );
        let third =
            merged(Some(&second), &[("lead", "", "Hi"), ("c", "C", "three")], Manner::default())
                .text;
        assert_eq!(words(&third), "Hi|== A ==|Mine.|== C ==|three|== Theirs ==|Kept.");
    }

    #[test]
    fn an_edited_section_is_skipped_until_forced() {
        let edited = merged(None, &[("a", "A", "one"), ("b", "B", "two")], Manner::default())
            .text
            .replace("one", "one, I say");
        let newer = [("a", "A", "uno"), ("b", "B", "dos")];
        let skipped = merged(Some(&edited), &newer, Manner::default());
        assert_eq!(words(&skipped.text), "== A ==|one, I say|== B ==|dos");
        assert!(skipped.edited[0].1.contains("-one, I say\n+uno"));
        assert_eq!(
            words(&merged(Some(&edited), &newer[1..], Manner::default()).text),
            "== A ==|one, I say|== B ==|dos"
        );
        assert_eq!(
            words(&merged(Some(&edited), &newer, Manner { force: true, adopt: false }).text),
            "== A ==|uno|== B ==|dos"
        );
    }

    #[test]
    fn adopting_replaces_only_the_list_of_nights() {
        let theirs = "Intro\n==Playing Nights==\n* 1 May\nall there\n*: more\n\nBring snacks.\n== Rules ==\n* Ours\n: Really? ~Jo";
        let ours = [("nights", "Playing Nights", "* 01 May"), ("rules", "Rules", "* Logged")];
        assert!(
            merge(Some(theirs), &sections(&ours), Manner { force: true, adopt: false }).is_err()
        );
        assert_eq!(
            words(&merged(Some(theirs), &ours, Manner { adopt: true, force: false }).text),
            "Intro|==Playing Nights==|* 01 May|Bring snacks.|== Rules ==|* Ours|: Really? ~Jo|== Rules (from the log) ==|* Logged"
        );
    }

    #[test]
    fn a_broken_pair_is_never_guessed_at() {
        let list = [("a", "A", "one"), ("b", "B", "two")];
        let whole = merged(None, &list, Manner::default()).text;
        for broken in [
            whole.replace("<!-- rollbook:end a -->", ""),
            whole.replacen("rollbook:begin", "", 1),
            format!("{whole}\n{whole}"),
        ] {
            assert!(
                merge(Some(&broken), &sections(&list), Manner { adopt: true, force: true })
                    .is_err()
            );
        }
    }
}
