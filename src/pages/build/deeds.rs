//! An action as a page tells it, with all that has become of it since.

use super::Site;
use super::places::Places;
use crate::engine::event::{Action, Event, Rolled};
use crate::engine::state::{History, NightState, State};
use crate::error::Result;
use crate::history::disputes::{Remark, Thread};
use crate::history::standing::Entry;
use crate::history::story::{self, Cast, Narration};
use crate::history::{Past, Step};
use crate::pages::model::{Deed, Line, Span};
use crate::text::comma_list;
use crate::text::dates::Date;
use std::collections::HashMap;

/// What the Audit page's recipe needs to know of an action's dice.
fn roll_numbers(action: &Action) -> Option<String> {
    let stir =
        action.sent().filter(|sent| sent.player.is_some()).and_then(|sent| sent.nonce.as_ref());
    let numbered = |(_, rolled): (u64, &Rolled)| {
        let (number, dice) = (rolled.stream.or(rolled.draw)?, rolled.faces.len());
        Some(format!("{number} ({dice}d{})", rolled.sides))
    };
    let numbers = comma_list(action.rolls().filter_map(numbered));
    let stirred = stir.map(|nonce| format!("; nonce {nonce}")).unwrap_or_default();
    (!numbers.is_empty()).then(|| format!("For checking by hand: roll {numbers}{stirred}."))
}

/// Who came and the summary head the page, as they now stand. An older word would contradict them.
fn without_the_lead(entry: &Entry) -> Option<Entry> {
    let action = &entry.step.action;
    (action.has("night_started") || action.has("night_ended")).then(|| {
        let mut entry = entry.clone();
        let is_in_the_lead =
            |e: &Event| matches!(e, Event::AttendanceMarked(_) | Event::NightSummarised(_));
        entry.step.action.events.retain(|event| !is_in_the_lead(event));
        entry
    })
}

fn disputed(site: &Site<'_>, thread: &Thread) -> Line {
    let words = if thread.standing() == "stands" { "disputed, and stands" } else { "disputed" };
    Line(vec![Span::Link(
        site.map.talk.clone(),
        format!("dispute-{}", thread.action),
        words.into(),
    )])
}

/// An imported roll, with the mark of any dispute that names it.
pub fn marked(site: &Site<'_>, roll: &Deed) -> Deed {
    let names_it =
        |remark: &Remark| matches!(&remark.event, Event::Disputed(e) if e.roll == roll.roll);
    let thread = site
        .threads
        .iter()
        .find(|own| own.action == roll.number && own.remarks.iter().any(names_it));
    Deed { marks: thread.map(|thread| disputed(site, thread)).unwrap_or_default(), ..roll.clone() }
}

pub fn of(site: &Site<'_>, entry: &Entry) -> Deed {
    let now = entry
        .as_logged
        .as_ref()
        .filter(|_| entry.overruled.is_some())
        .map(|_| entry.step.tell(site.state));
    let is_replaced = entry.step.void.is_none() && is_replaced(site, &entry.step.action);
    let logged = entry.as_logged.clone().map(|step| Entry { step, ..entry.clone() });
    let mut deed = as_logged(site, logged.as_ref().unwrap_or(entry));
    if entry.overruled.is_some() {
        deed.struck = true;
        let now = now.map(|now| [now.working, now.after].concat().join(" ")).unwrap_or_default();
        let was = std::mem::replace(&mut deed.working, now);
        deed.earlier.extend((!was.is_empty()).then(|| format!("Before the ruling: {was}")));
    } else if is_replaced {
        deed.struck = true;
        deed.marks = Line::joined(
            [deed.marks, "since replaced".into()].into_iter().filter(|mark| !mark.is_empty()),
            "; ",
        );
    }
    if let Some(&answer) = site.rulings.answers.get(&entry.first) {
        deed.struck = true;
        let mark = site.citing(&format!("answered at #{answer}"), &[answer]);
        deed.marks =
            Line::joined([deed.marks, mark].into_iter().filter(|mark| !mark.is_empty()), "; ");
    }
    deed
}

/// Whether all that an action said of a night or a page has been said otherwise since.
fn is_replaced(site: &Site<'_>, action: &Action) -> bool {
    let night = |date: &Date| site.past.night(*date).ok().flatten();
    let is_old = |event: &Event| match event {
        Event::NightSummarised(e) => {
            night(&e.date).is_some_and(|now| now.summary.as_ref() != Some(&e.text))
        }
        Event::AttendanceMarked(e) => {
            night(&e.date).is_some_and(|now| now.mark(e.player) != e.mark)
        }
        Event::NightCancelled(e) => {
            night(&e.date).is_some_and(|now| now.state != NightState::Cancelled)
        }
        Event::FieldSet(e) => site.writings.of(&e.page).is_some_and(|page| {
            page.fields.iter().find(|(key, _)| *key == e.key).map(|(_, value)| value)
                != e.value.as_ref()
        }),
        _ => false,
    };
    !action.outcome().is_empty() && action.outcome().iter().all(is_old)
}

/// Marks each condition in "Kel: HP 0/9, dead." that came of an action which was overturned in words.
fn mark_doubts(site: &Site<'_>, entry: &Entry, told: &mut Narration) {
    for doubt in site.rulings.doubts.iter().filter(|doubt| doubt.action < entry.first) {
        let (Some(figure), Some(condition)) =
            (entry.step.after.get(doubt.figure), &doubt.condition)
        else {
            continue;
        };
        let name = Cast::new([site.state, &entry.step.after, &entry.step.before]).figure(figure.id);
        let words = format!(", {}", story::condition_words(condition));
        for line in
            told.after.iter_mut().filter(|line| figure.is(condition) && line.starts_with(name))
        {
            *line =
                line.replacen(&words, &format!("{words}{}", site.doubt(doubt.action).words()), 1);
        }
    }
}

fn as_logged(site: &Site<'_>, entry: &Entry) -> Deed {
    let trimmed = without_the_lead(entry);
    let (entry, first) = (trimmed.as_ref().unwrap_or(entry), entry.first);
    let (step, mut told) = (&entry.step, entry.tell(site.state));
    mark_doubts(site, entry, &mut told);
    let (action, story) = (&step.action, told.headline());
    let is_prose = action.has("noted");
    let subjects = action.events.iter().filter_map(Event::subject);
    let cited: Vec<u64> = subjects.chain(action.reaches_back().iter().copied()).collect();
    let followed = action.events.iter().filter_map(|event| match event {
        Event::RulingFollowed(e) => Some(e.ruling),
        Event::Answered(e) => Some(e.action),
        Event::Adjusted(e) => e.ruling,
        _ => None,
    });
    let by = step
        .void
        .map(|void| void.by)
        .into_iter()
        .chain(entry.overruled.as_ref().map(|by| by.ruling));
    let cited: Vec<u64> = cited.into_iter().chain(followed).chain(by).collect();
    let mut earlier: Vec<(&Step, String)> = Vec::new();
    for old in &entry.earlier {
        earlier.push((old, old.tell(site.state).in_full()));
    }
    // An action that an amend only logged again has no earlier version worth reading.
    let now = step.tell(site.state).in_full();
    earlier.dedup_by(|later, before| later.1 == before.1);
    earlier.pop_if(|last| last.1 == now);
    told.marks.retain(|mark| !mark.starts_with("in place of #"));
    told.marks.extend((!earlier.is_empty()).then(|| "amended".into()));
    let thread = site
        .threads
        .iter()
        .find(|thread| thread.action == first)
        .map(|thread| disputed(site, thread));
    let marks = thread.into_iter().chain(told.marks.iter().map(|mark| site.citing(mark, &cited)));
    let versions = entry.earlier.iter().skip(1).chain(entry.earlier.first().map(|_| step));
    let amends = entry.earlier.iter().filter_map(|old| old.void).map(|void| void.by);
    let amends = amends.filter(|&amend| site.places.first(amend) == first);
    let ruling = entry.overruled.as_ref().map(|by| {
        let cast = Cast::new([site.state, &step.after, &step.before]);
        site.citing(&by.sentence(first, &cast), &[by.ruling, by.on])
    });
    Deed {
        number: first,
        roll: None,
        also: versions.map(|version| version.action.number).chain(amends).collect(),
        story: if is_prose {
            site.names.linked(&story, first)
        } else {
            site.citing(&story, &cited)
        },
        marks: Line::joined(marks, "; "),
        working: [told.working, told.after].concat().join(" "),
        roll_numbers: roll_numbers(action),
        earlier: earlier
            .iter()
            .map(|(old, text)| format!("As #{} it read: {text}", old.action.number))
            .collect(),
        ruling: ruling.unwrap_or_default(),
        struck: step.void.is_some(),
        is_prose,
    }
}

/// The rolls from virtual tabletops, by their nights.
pub type Imported = HashMap<Option<Date>, Vec<Deed>>;

pub fn imported(
    past: &Past<'_>,
    state: &State,
    places: &Places,
    only: Option<Date>,
) -> Result<Imported> {
    let (mut all, cast) = (Imported::new(), Cast::of(state));
    for (row, _) in past.standing_of_kinds(&["chat_imported"])? {
        let action = past.action(row.action)?;
        for roll in story::imported_rolls(&action.events) {
            if only.is_none_or(|only| roll.origin.night == Some(only)) {
                all.entry(roll.origin.night).or_default().push(Deed {
                    number: places.first(row.action),
                    roll: Some(roll.origin.roll),
                    story: roll.sentence(&cast).into(),
                    working: roll.working(),
                    ..Deed::default()
                });
            }
        }
    }
    Ok(all)
}
