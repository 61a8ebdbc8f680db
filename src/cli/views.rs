//! What several commands show: an action, and the table.

use super::columns::width;
use super::console::{Console, FAINT, PLAIN, STRONG, STRUCK};
use crate::engine::event::{Event, Mark};
use crate::engine::rules::{self, turns};
use crate::engine::state::{Figure, History, State};
use crate::error::Result;
use crate::history::story::{self, Cast, Told};
use crate::history::{Logged, Past, Step};
use crate::text::{and_list, capitalised, comma_list, dates, sentence};

/// Undone actions that are told in full. More would bury the undo itself.
const MOST_RETOLD: usize = 12;

/// An action's story, then its working and what it left, under a label such as "#12".
pub fn told(out: &mut Console, label: &str, told: &Told, struck: bool) {
    let (lead, indent) = (format!("{label} "), width(label) + 1);
    let margin = " ".repeat(indent);
    out.styled(&lead, indent, &told.headline(), if struck { STRUCK } else { STRONG });
    let mut detail =
        told.working.iter().chain(&told.after).fold(String::new(), |text, part| text + part + " ");
    if !told.marks.is_empty() {
        detail.extend(["[", &told.marks.join("; "), "]"]);
    }
    if !detail.is_empty() {
        out.styled(&margin, indent, detail.trim_end(), if struck { FAINT } else { PLAIN });
    }
}

pub fn step(out: &mut Console, step: &Step, today: &State) {
    told(out, &format!("#{}", step.action.number), &step.tell(today), step.void.is_some());
}

/// What a concealed action hides.
pub fn secret(out: &mut Console, action: u64, hidden: &[Event], state: &State) {
    let mut secret = story::tell(hidden, &Cast::of(state), state);
    secret.marks.push(format!("secret until `rollbook reveal {action}`"));
    told(out, &format!("#{action}"), &secret, false);
}

/// What is owed, and who is next.
pub fn whats_next(state: &State) -> String {
    let owed = rules::of(state).owed(state).into_iter().map(|owed| owed.reminder);
    owed.chain(turns::summary(state)).collect::<Vec<_>>().join(" ")
}

/// A command's result, straight after it is logged.
pub fn done(out: &mut Console, past: &Past<'_>, done: &Logged) -> Result<()> {
    let Some(step) = &done.step else {
        out.line("Nothing to change, so nothing was logged.");
        return Ok(());
    };
    let (action, state) = (&step.action, &step.after);
    let indent = format!("#{} ", action.number).len();
    if done.hidden.is_empty() {
        self::step(out, step, state);
    } else {
        secret(out, action.number, &done.hidden, state);
    }
    for &number in action.undoes().iter().flat_map(|undone| &undone.actions).take(MOST_RETOLD) {
        let story = past.step(number)?.tell(state).headline();
        out.styled(&format!("{:indent$}#{number} ", ""), 2 * indent, &story, STRUCK);
    }
    if action.has("night_ended") {
        out.indented(indent, "Receipt, for the players to keep:");
        out.line(&step.tip.receipt().to_string());
    } else if action.changes_state()
        && action
            .events
            .iter()
            .all(|event| !event.is_permanent() || matches!(event, Event::Undone(_)))
    {
        let absent =
            if action.has("night_started") { absent_fighters(past, state)? } else { String::new() };
        let next = format!("{} {absent}", whats_next(state));
        if !next.trim().is_empty() {
            out.styled(&" ".repeat(indent), indent, next.trim(), FAINT);
        }
    }
    Ok(())
}

fn absent_fighters(past: &Past<'_>, state: &State) -> Result<String> {
    let (Some(fight), Some(open)) = (&state.fight, state.night) else { return Ok(String::new()) };
    let night = past.night(open.date)?.unwrap_or_default();
    let absent = state.fighters().filter_map(|figure| {
        let player = state
            .player(figure.player?)
            .ok()
            .filter(|player| night.mark(player.id) == Mark::Away)?;
        Some(format!(" {}'s player, {}, is away.", figure.name, player.name))
    });
    Ok(sentence(format!("The fight is F{}, {}", fight.number, fight.title))
        + &absent.collect::<String>())
}

/// "The Salt Road: the night of 9 Dec 2014. Scene: The quay. Tokens: 2."
pub fn whereabouts(state: &State) -> String {
    let night = state.night.map_or("between nights".into(), |night| {
        format!("the night of {}", dates::long(night.date))
    });
    let scene =
        state.scene.as_ref().map(|scene| sentence(format!(" Scene: {scene}"))).unwrap_or_default();
    let fight = state
        .fight
        .as_ref()
        .map(|fight| sentence(format!(" Fight F{}: {}", fight.number, fight.title)))
        .unwrap_or_default();
    format!("{}: {night}.{scene}{fight} Tokens: {}.", state.campaign.title, state.tokens)
}

/// Each figure's tracks and conditions, and with `in_full` every other pool.
pub fn figures(
    out: &mut Console,
    state: &State,
    figures: &[&Figure],
    indent: usize,
    in_full: bool,
) {
    let cast = Cast::of(state);
    let column =
        indent + 2 + figures.iter().map(|figure| width(&figure.name)).max().unwrap_or(0).min(24);
    for figure in figures {
        let label = format!("{:indent$}{}", "", figure.name);
        if !in_full {
            out.field(&label, column, &cast.standing(figure));
            continue;
        }
        let tracks = cast.tracks(figure).into_iter().map(|pool| cast.pool(pool));
        let conditions =
            figure.conditions.iter().map(|name| story::condition_words(name).to_uppercase());
        let retired = figure.retired.then(|| "retired".into());
        out.field(
            &label,
            column,
            &comma_list(
                tracks.chain(conditions).chain(retired).chain(cast.rules.remarks(state, figure)),
            ),
        );
        let others = comma_list(cast.others(figure).into_iter().map(|pool| cast.pool(pool)));
        if !others.is_empty() && figure.first_of(cast.rules.beaten()).is_none_or(|_| !figure.foe) {
            out.styled(&" ".repeat(column), column, &others, FAINT);
        }
    }
}

pub fn options_in_force(state: &State) -> Vec<(&'static str, &str)> {
    rules::of(state)
        .options()
        .iter()
        .map(|option| (option.name, rules::options::value(state, option.name)))
        .collect()
}

/// "Round 2", in the game's own word.
pub fn round(state: &State) -> Option<String> {
    state
        .fight
        .as_ref()
        .map(|fight| format!("{} {}", capitalised(rules::of(state).round()), fight.round))
}

pub fn dates_list(dates: &[dates::Date]) -> String {
    and_list(dates.iter().map(|&date| dates::long(date)))
}

/// Each figure that stands differently in two states, and the tokens.
pub fn differences(
    out: &mut Console,
    (first, one): (&str, &State),
    (second, other): (&str, &State),
) -> bool {
    let cast = Cast::of(one);
    let standing = |state: &State, figure: &Figure| {
        state.get(figure.id).map_or("not at the table".into(), |figure| cast.standing(figure))
    };
    let figures =
        one.at_table().chain(other.at_table().filter(|figure| one.get(figure.id).is_none()));
    let figures = figures
        .map(|figure| (figure.name.as_str(), standing(one, figure), standing(other, figure)));
    let changed: Vec<_> = figures
        .chain([("Tokens", one.tokens.to_string(), other.tokens.to_string())])
        .filter(|(_, a, b)| a != b)
        .collect();
    let column = first.len().max(second.len()) + 4;
    for (name, a, b) in &changed {
        out.line(name);
        out.field(&format!("  {first}"), column, a);
        out.field(&format!("  {second}"), column, b);
    }
    !changed.is_empty()
}
