//! A run of actions as sections: a scene or a fight each, and a fight round by round.

use super::Site;
use super::viewer::Recording;
use crate::engine::event::{Event, FigureId};
use crate::engine::state::{Fight, State};
use crate::history::Step;
use crate::history::story::{Cast, Told};
use crate::pages::Format;
use crate::pages::model::{Block, Deed, Line, Section};
use crate::store::Receipt;
use crate::text::dates::long;
use crate::text::{Word, capitalised};
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Default)]
pub struct Chronicle {
    sections: Vec<Section>,
    /// The fight that the last section tells, and the round that it has reached.
    fight: Option<(u32, i32)>,
    recording: Option<Recording>,
    last_action: u64,
    /// The points that each character spent from each pool.
    pub spends: BTreeMap<FigureId, BTreeMap<Word, i64>>,
    pub tokens: Vec<Line>,
    pub receipt: Option<Receipt>,
    pub last_state: State,
}

impl Chronicle {
    pub fn add(&mut self, site: &Site<'_>, step: &Step, told: Told) {
        let (action, stands) = (&step.action, step.void.is_none());
        self.choose_section(site, step);
        self.last_action = action.number;
        if let Some(recording) = &mut self.recording {
            recording.add(step, &Cast::new([site.state, &step.after, &step.before]));
        }
        if stands {
            self.tally(site, step);
        }
        let working = [told.working, told.after].concat().join(" ");
        let deed = Deed {
            number: action.number,
            story: told.story.join(" "),
            working,
            marks: told.marks.join("; "),
            struck: !stands,
        };
        match self.blocks().last_mut() {
            Some(Block::Actions(deeds)) => deeds.push(deed),
            _ => self.blocks().push(Block::Actions(vec![deed])),
        }
        self.last_state = step.after.clone();
    }

    /// Opens a new section, if this action does not belong in the last.
    fn choose_section(&mut self, site: &Site<'_>, step: &Step) {
        let (action, number) = (&step.action, step.action.number);
        let resumed = self.last_action + 1 != number || self.sections.is_empty();
        let scene = step
            .after
            .scene
            .as_ref()
            .filter(|_| action.has("scene_started") && step.void.is_none());
        // Between nights, a fight that is only waiting to go on is not told again.
        let is_fought = site.night_of(number).is_some()
            || self.fight.is_some()
            || action.has("turn_taken")
            || action.has("fight_started");
        // A fight that was undone, start and all, is only so many struck lines.
        let stands = |fight: &&Arc<Fight>| {
            site.fights.get(&fight.number).is_some_and(|span| span.actions.contains(&number))
        };
        let fight = step
            .after
            .fight
            .as_ref()
            .or(step.before.fight.as_ref())
            .filter(|fight| is_fought && stands(fight));
        match (scene, fight) {
            (Some(title), _) => {
                // The scene ends the fight, which therefore goes on nowhere.
                self.close_fight(site, true);
                self.open(site, number, title.to_string());
            }
            (None, Some(fight)) => self.follow_fight(site, step, fight, resumed),
            _ if resumed || self.fight.is_some() => {
                self.open(site, number, self.plain_heading(site, number, resumed))
            }
            _ => {}
        }
    }

    fn plain_heading(&self, site: &Site<'_>, action: u64, resumed: bool) -> String {
        let previous = site.stretches.range(..=action).rev().find_map(|(_, date)| *date);
        match (site.night_of(action), previous) {
            _ if !resumed => "After the fight".into(),
            (Some(_), _) if self.sections.is_empty() => "The night begins".into(),
            (Some(_), _) => "The night is reopened".into(),
            (None, Some(date)) => format!("After {}", long(date)),
            (None, None) => "Before the first night".into(),
        }
    }

    fn blocks(&mut self) -> &mut Vec<Block> {
        let last = self.sections.len() - 1;
        &mut self.sections[last].blocks
    }

    fn open(&mut self, site: &Site<'_>, action: u64, heading: String) {
        self.close_fight(site, false);
        self.sections.push(Section::new(format!("from-{action}"), heading, Vec::new()));
    }

    fn follow_fight(&mut self, site: &Site<'_>, step: &Step, fight: &Fight, resumed: bool) {
        let (action, number) = (step.action.number, fight.number);
        let span = &site.fights[&number];
        if resumed || self.fight.is_none_or(|(told, _)| told != number) {
            let begins_here = *span.actions.start() == action;
            self.open(
                site,
                action,
                format!(
                    "Fight F{number}: {}{}",
                    span.title,
                    if begins_here { "" } else { " (continued)" }
                ),
            );
            if !begins_here {
                let began = site.night_link(site.night_of(*span.actions.start()));
                self.blocks().push(Block::Paragraph(
                    Line::from("This fight began earlier: ").then(began).text("."),
                ));
            }
            self.recording = (site.format == Format::Html).then(Recording::default);
            // Its first action comes before any round's heading.
            self.fight = Some((number, 0));
        } else if step.void.is_none()
            && self.fight != Some((number, fight.round))
            && step.action.undoes().is_none()
        {
            self.blocks().push(Block::Heading(format!(
                "{} {}",
                capitalised(crate::engine::rules::of(site.state).round()),
                fight.round
            )));
            self.fight = Some((number, fight.round));
        }
    }

    /// Ends the section of a fight, and says where it goes on unless it has `ended`.
    fn close_fight(&mut self, site: &Site<'_>, ended: bool) {
        let Some((number, _)) = self.fight.take() else { return };
        if let Some(recording) = self.recording.take() {
            let at = usize::from(matches!(self.blocks().first(), Some(Block::Paragraph(_))));
            self.blocks().insert(at, Block::Viewer(recording.into_json(site.state)));
        }
        let span = &site.fights[&number];
        let from = self.last_action + 1;
        if !ended && (from <= *span.actions.end() || !span.over) {
            let later = site
                .stretches
                .range(from..)
                .take_while(|(first, _)| *first <= span.actions.end())
                .find_map(|(_, date)| *date);
            self.blocks().push(Block::Paragraph(match (later, span.over) {
                (None, false) => Line::from("This fight is not over yet."),
                (later, _) => {
                    Line::from("This fight goes on: ").then(site.night_link(later)).text(".")
                }
            }));
        }
    }

    fn tally(&mut self, site: &Site<'_>, step: &Step) {
        let cast = Cast::new([site.state, &step.after, &step.before]);
        for event in &step.action.events {
            let token = match event {
                Event::Spent(spent)
                    if step.before.get(spent.figure).is_some_and(|figure| !figure.foe) =>
                {
                    let points = self
                        .spends
                        .entry(spent.figure)
                        .or_default()
                        .entry(spent.pool.clone())
                        .or_default();
                    *points = points.saturating_add(spent.points);
                    continue;
                }
                Event::TokensAwarded(e) => format!("{} awarded: {}", e.count, e.why),
                Event::TokenTaken(e) => format!(
                    "1 taken by {}, for {}",
                    cast.figure(e.figure),
                    cast.rules.label(&e.pool)
                ),
                Event::TokensLost(e) => format!("{} lost at the end of the scene", e.count),
                Event::NightEnded(_) => {
                    self.receipt = Some(step.tip.receipt());
                    continue;
                }
                _ => continue,
            };
            self.tokens.push(Line::from(format!("{token} (#{})", step.action.number)));
        }
    }

    pub fn take_sections(&mut self, site: &Site<'_>) -> Vec<Section> {
        self.close_fight(site, false);
        std::mem::take(&mut self.sections)
    }
}
