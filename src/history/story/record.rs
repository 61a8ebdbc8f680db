//! Sentences for nights, people and the record itself.

use super::narrator::Narrator;
use crate::engine::event::{
    Defined, Entry, Event, Mark, RuleChanged, Sent, SheetChanged, Verdict, secret,
};
use crate::engine::rules::{sheet::note_label, wording};
use crate::engine::state::Night;
use crate::text::dates::{Date, long};
use crate::text::{and_list, capitalised, comma_list, count, sentence};
use std::collections::BTreeSet;

fn colon(text: Option<&String>) -> String {
    text.map(|text| format!(": {text}")).unwrap_or_default()
}

/// "#4", "#4 and #6", "#4 to #19".
pub(super) fn numbers(actions: &[u64]) -> String {
    match actions {
        [first, _, .., last] if last.checked_sub(*first) == Some(actions.len() as u64 - 1) => {
            format!("#{first} to #{last}")
        }
        [first, .., last] if actions.len() > 8 => {
            format!("{} actions from #{first} to #{last}", actions.len())
        }
        _ => and_list(actions.iter().map(|number| format!("#{number}"))),
    }
}

impl Narrator<'_> {
    pub(super) fn tell_nights(&mut self) {
        let dates: BTreeSet<Date> = self.events.iter().filter_map(Night::date_of).collect();
        let Some((&first, &last)) = dates.first().zip(dates.last()) else { return };
        if first != last {
            let planned = |event: &Event| matches!(event, Event::NightPlanned(_));
            let verb = if self.events.iter().all(planned) { "planned" } else { "recorded" };
            return self.say(format!(
                "{} are {verb}, from {} to {}",
                count(dates.len(), "night"),
                long(first),
                long(last)
            ));
        }
        let night = long(first);
        for event in self.events {
            match event {
                Event::NightPlanned(_) => self.say(format!("A night is planned for {night}")),
                Event::NightStarted(e) if e.from_notes => {
                    self.say(format!("The night of {night} begins, typed up from notes"))
                }
                Event::NightStarted(_) => self.say(format!("The night of {night} begins")),
                Event::NightEnded(_) => self.say(format!("The night of {night} ends")),
                Event::NightRecorded(_) => self.say(format!("The night of {night} was played")),
                Event::NightCancelled(e) => {
                    self.say(format!("The night of {night} is cancelled{}", colon(e.why.as_ref())))
                }
                Event::NightAnswered(e) => {
                    let answer: &str = e.answer.into();
                    self.say(format!(
                        "{} answers {answer} for {night}",
                        self.cast.player(e.player)
                    ));
                }
                Event::NightSummarised(e) => self.say(format!("Summary of {night}: {}", e.text)),
                _ => {}
            }
        }
        let starting = self.has(|event| matches!(event, Event::NightStarted(_)));
        self.tell_marks(&if starting { String::new() } else { format!(" on {night}") });
    }

    fn tell_marks(&mut self, when: &str) {
        for mark in Mark::ALL {
            let marked = self.events.iter().filter_map(|event| match event {
                Event::AttendanceMarked(e) if e.mark == mark => {
                    let note = e.note.as_ref().map(|note| format!(" ({note})")).unwrap_or_default();
                    Some(format!("{}{note}", self.cast.player(e.player)))
                }
                _ => None,
            });
            let names = and_list(marked);
            if !names.is_empty() {
                self.say(format!("{}{when}: {names}", capitalised(mark.word())));
            }
        }
    }

    /// Names everyone that such events are about, at the first of them.
    fn group(
        &mut self,
        event: &Event,
        one: &str,
        several: &str,
        name: impl Fn(&Event) -> Option<String>,
    ) {
        let mut such = self.events.iter().filter(|other| other.kind() == event.kind());
        if such.next().is_some_and(|first| std::ptr::eq(first, event)) {
            let names: Vec<String> = self.events.iter().filter_map(name).collect();
            self.say(format!(
                "{} {}",
                and_list(&names),
                if names.len() == 1 { one } else { several }
            ));
        }
    }

    pub(super) fn tell_people(&mut self, event: &Event) {
        let cast = self.cast;
        match event {
            Event::PlayerAdded(_) => {
                self.group(event, "joins the roster", "join the roster", |event| match event {
                    Event::PlayerAdded(e) => {
                        let from = e
                            .from
                            .map(|from| format!(" (from {})", long(from)))
                            .unwrap_or_default();
                        Some(format!("{}{from}", cast.player(e.player)))
                    }
                    _ => None,
                })
            }
            Event::PlayerLeft(e) => self.say(format!(
                "{} leaves the roster after {}",
                cast.player(e.player),
                long(e.on)
            )),
            Event::PlayerReturned(e) => {
                self.say(format!("{} is back from {}", cast.player(e.player), long(e.from)))
            }
            Event::PlayerRenamed(e) => {
                self.say(format!("{} is now called {}", cast.player_was(e.player), e.name))
            }
            Event::PlayerDiceChosen(e) => {
                self.say(format!(
                    "{} uses {} dice",
                    cast.player(e.player),
                    if e.real { "real" } else { "seeded" }
                ));
            }
            Event::CharacterAdded(e) => {
                let player = e
                    .player
                    .map(|id| format!(", played by {}", cast.player(id)))
                    .unwrap_or_default();
                self.say(format!("{} joins the party{player}", cast.figure(e.figure)));
            }
            Event::CharacterAssigned(e) => {
                self.befall(e.figure, format!("is now played by {}", cast.player(e.player)))
            }
            Event::CharacterLent(e) => {
                self.befall(e.figure, format!("is played by {} tonight", cast.player(e.player)));
            }
            Event::CharacterRetired(e) => self.befall(e.figure, "retires".into()),
            // The fight names everyone who is in it.
            Event::FoeAdded(_) if self.starts_a_fight() => {}
            Event::FoeAdded(_) => self.group(event, "appears", "appear", |event| match event {
                Event::FoeAdded(e) => Some(cast.figure(e.figure).into()),
                _ => None,
            }),
            Event::FoeRemoved(_) => {
                self.group(event, "leaves the table", "leave the table", |event| match event {
                    Event::FoeRemoved(e) => Some(cast.figure(e.figure).into()),
                    _ => None,
                })
            }
            Event::FigureRenamed(e) => {
                self.say(format!("{} is now called {}", cast.figure_was(e.figure), e.name))
            }
            _ => self.tell_sheet(event),
        }
    }

    /// "Health Threshold 4", or "weapon Broadsword 3".
    fn sheet_line(&self, entry: &Entry) -> String {
        let (state, key) = (self.cast.state(), &entry.key);
        let label = match key.split_once(':').filter(|_| note_label(key).is_none()) {
            Some((list, name)) => format!("{list} {}", wording::thing_label(state, name)),
            None => wording::label(state, key),
        };
        wording::line(state, &label, key, &entry.value.to_string())
    }

    fn starts_a_fight(&self) -> bool {
        self.has(|event| matches!(event, Event::FightStarted(_)))
    }

    /// Once for all who share it, and with their names unless those are plain.
    fn tell_new_sheet(&mut self, new: &SheetChanged) {
        let sheets = self.events.iter().filter_map(|event| match event {
            Event::SheetChanged(sheet) => Some(sheet),
            _ => None,
        });
        let alike = sheets.clone().filter(|other| other.entries == new.entries);
        if !alike.clone().next().is_some_and(|first| std::ptr::eq(first, new)) {
            return;
        }
        let owners: Vec<_> = alike.map(|sheet| sheet.figure).collect();
        let is_plain = sheets.clone().all(|sheet| owners.contains(&sheet.figure));
        let whose = match is_plain && !self.starts_a_fight() {
            true => String::new(),
            false => format!(" of {}", and_list(owners.iter().map(|&id| self.cast.figure(id)))),
        };
        let lines = comma_list(new.entries.iter().map(|entry| self.sheet_line(entry)));
        self.told.working.push(format!("Sheet{whose}: {lines}."));
    }

    /// In the rule's own sentences, unless the game has since lost that reading.
    fn tell_rule(&mut self, changed: &RuleChanged) {
        let RuleChanged { option, was, value, why } = changed;
        let known = self.cast.rules.options().iter().find(|own| *option == own.name);
        let meaning = |value: &str| known.map_or("", |own| own.meaning(value));
        let (name, why) = (option.replace('-', " "), colon(why.as_ref()));
        if was == value {
            self.say(format!("The rule “{name}” stays as it is{why}"));
        } else if meaning(was).is_empty() || meaning(value).is_empty() {
            return self.say(format!("The rule {option} changes from {was} to {value}{why}"));
        } else {
            self.say(format!("The rule “{name}” changes{why}"));
            self.told.working.push(sentence(format!("Until now: {}", meaning(was))));
        }
        if !meaning(value).is_empty() {
            self.say(meaning(value).into());
        }
    }

    fn tell_sheet(&mut self, event: &Event) {
        let is_new =
            || self.has(|event| matches!(event, Event::CharacterAdded(_) | Event::FoeAdded(_)));
        match event {
            Event::SheetChanged(e) if is_new() => self.tell_new_sheet(e),
            Event::SheetChanged(e) => {
                // A ruling writes lines again to put them in order, which changes nothing.
                let is_moved = |entry: &&Entry| {
                    e.removed.contains(&entry.key) && self.cast.had(e.figure, entry)
                };
                let written = e.entries.iter().filter(|entry| !is_moved(entry));
                let written = written.map(|entry| self.sheet_line(entry));
                let changes = comma_list(
                    written.chain(
                        e.removed
                            .iter()
                            .filter(|key| e.entries.iter().all(|entry| entry.key != **key))
                            .map(|key| format!("no {key}")),
                    ),
                );
                if !changes.is_empty() {
                    self.say(format!("{}'s sheet now has {changes}", self.cast.figure(e.figure)));
                }
            }
            Event::PoolRated(e) if !is_new() => {
                self.befall(
                    e.figure,
                    format!("has {} {}/{}", self.cast.rules.label(&e.pool), e.now, e.full),
                );
            }
            _ => {}
        }
    }

    /// A file may define hundreds at once, and those get one sentence.
    fn tell_definition(&mut self, defined: &Defined) {
        let mut alike = self.events.iter().filter_map(|event| match event {
            Event::Defined(other) if other.what == defined.what => Some(other),
            _ => None,
        });
        let is_veiled = defined.name.is_empty();
        if is_veiled && alike.clone().nth(1).is_none() {
            self.say(format!("{} defines a new {}", self.cast.gm(), defined.what));
        } else if !is_veiled && alike.clone().nth(3).is_none() {
            let figures = colon(Some(&wording::definition(defined)).filter(|all| !all.is_empty()));
            self.say(format!("The {} {} is defined{figures}", defined.what, defined.name));
        } else if alike.next().is_some_and(|first| std::ptr::eq(first, defined)) {
            self.say(format!("{} are defined", count(1 + alike.count(), &defined.what)));
        }
    }

    pub(super) fn tell_record(&mut self, event: &Event) {
        let cast = self.cast;
        match event {
            Event::CampaignStarted(e) => {
                let gm = e.gm.as_ref().map(|gm| format!(", with {gm} as GM")).unwrap_or_default();
                self.say(format!(
                    "The campaign {} begins, under {}{gm}",
                    e.title,
                    cast.rules.title()
                ));
            }
            Event::AboutSet(e) => {
                let key =
                    if e.key == "gm" { "GM".into() } else { capitalised(&e.key.replace('-', " ")) };
                self.say(format!("{key}: {}", e.value.as_deref().unwrap_or("(cleared)")));
            }
            Event::RuleChanged(e) => self.tell_rule(e),
            Event::HouseRuleWritten(e) => self.say(format!("House rule, {}: {}", e.title, e.text)),
            Event::GameDefined(e)
                if !self.has(|event| matches!(event, Event::CampaignStarted(_))) =>
            {
                self.say(format!("{}{}", capitalised(&e.change()), colon(e.why.as_ref())));
            }
            Event::Defined(e) => self.tell_definition(e),
            Event::Undone(e) => {
                let verb = if e.amending { "Set aside, to be logged again" } else { "Undone" };
                let why = e.why.as_ref().map(|why| format!(" ({why})")).unwrap_or_default();
                self.say(format!("{verb}: {}{why}", numbers(&e.actions)));
            }
            Event::ChatImported(e) if e.rolls > 0 => {
                self.say(format!("Imported from {}: {}", e.tabletop, count(e.rolls, "roll")));
            }
            Event::Overridden(e) => {
                self.mark(&format!("allowed anyway, though {}: {}", e.refusal, e.why))
            }
            Event::Disputed(e) => {
                let roll = e.roll.map(|roll| format!(".{roll}")).unwrap_or_default();
                self.say(format!("{} disputes #{}{roll}: {}", cast.person(e.by), e.action, e.text))
            }
            Event::Commented(e) => {
                self.say(format!("{} comments on #{}: {}", cast.person(e.by), e.action, e.text))
            }
            Event::Ruled(e) if e.verdict != Verdict::Stands && e.text == super::TAKEN_BACK => {
                self.say(format!("{} takes back #{}, which was a slip", cast.gm(), e.action));
            }
            Event::Ruled(e) => {
                let verdict = if e.verdict == Verdict::Stands { "stands" } else { "is overturned" };
                self.say(format!("{} rules that #{} {verdict}: {}", cast.gm(), e.action, e.text));
            }
            _ => self.tell_keys(event),
        }
    }

    fn tell_keys(&mut self, event: &Event) {
        match event {
            Event::KeySealed(_) if self.has(|event| matches!(event, Event::KeyRevealed(_))) => {
                self.told
                    .working
                    .push("The key of the dice so far is revealed, and the next is sealed.".into());
            }
            Event::KeySealed(_) => self.told.working.push("The dice are sealed.".into()),
            Event::KeySalted(e) => {
                self.told.working.push(format!("The dice are salted with “{}”.", e.salt))
            }
            Event::KeyAbandoned(_) => {
                self.say("The log has a new seed. Rolls under the seal that was open can never be checked".into());
            }
            Event::Concealed(_) => self.say(match self.events.first() {
                Some(Event::Sent(Sent { player: Some(id), .. })) => {
                    format!("{} passes the GM a note", self.cast.player(*id))
                }
                _ => "Something is logged behind the screen".into(),
            }),
            Event::Revealed(e) => {
                self.say(format!("The secret of #{} is revealed:", e.action));
                let events = secret::events(&e.payload).unwrap_or_default();
                let inner = super::tell(&events, self.cast, &Default::default());
                self.told.story.extend(inner.story);
                self.told.working.extend(inner.working);
                self.told.marks.extend(inner.marks);
            }
            _ => {}
        }
    }
}
