//! Sentences for what happens in the game.

use super::narrator::Narrator;
use super::{condition_words, sum_in_words};
use crate::engine::dice::THROWAWAY;
use crate::engine::event::{Event, FigureId, Initiative, Lasts, Resolved};
use crate::engine::rules::effects::{self, SUFFER};
use crate::engine::rules::wording::thing_label;
use crate::text::{and_list, capitalised, comma_list, count, dates, sentence};

fn because(reason: Option<&String>) -> String {
    reason.map(|reason| format!(" ({reason})")).unwrap_or_default()
}

impl<'a> Narrator<'a> {
    pub(super) fn tell_play(&mut self, event: &'a Event) {
        let cast = self.cast;
        match event {
            Event::Rolled(e) if e.stream == Some(THROWAWAY) => self.mark("throwaway dice"),
            Event::Rolled(e) if e.was_typed => self.mark("real dice, carried over"),
            Event::Rolled(e) if e.from.is_some() => self.mark("dice carried over"),
            Event::Rolled(e) if e.is_typed() => self.mark("real dice, typed in"),
            Event::Totalled(e) => {
                let reason =
                    e.reason.as_ref().map(|reason| format!(" for {reason}")).unwrap_or_default();
                let judged = e.vs.zip(e.result.as_ref());
                let judged = judged
                    .map(|(vs, result)| format!(", a {result} against {vs}"))
                    .unwrap_or_default();
                self.say(format!(
                    "{} rolls {}{reason}: {}{judged}",
                    cast.actor(e.by),
                    e.expression,
                    e.total
                ));
                self.told.working.push(format!("{} = {}.", e.working, e.total));
            }
            Event::Noted(e) if e.by == Default::default() => self.told.story.push(e.text.clone()),
            Event::Noted(e) => self.told.story.push(format!("{}: {}", cast.actor(e.by), e.text)),
            Event::Resolved(e) => self.tell_outcome(e),
            Event::Injured(e) => self.befall(e.figure, format!("takes an injury ({})", e.place)),
            Event::ConditionGained(e) => {
                self.befall(e.figure, format!("is {}", condition_words(&e.condition)))
            }
            Event::ConditionLost(e) if !self.goes_without_saying(e.figure) => {
                self.befall(e.figure, format!("is no longer {}", condition_words(&e.condition)));
            }
            // One that a roll has used up is named in that roll's working.
            Event::EffectGained(e)
                if e.effect.lasts == Some(Lasts::Use) && self.is_a_term(&e.effect.name) => {}
            Event::EffectGained(e) => {
                self.befall(
                    e.figure,
                    format!("is under {}", effects::describe(cast.rules, &e.effect)),
                );
            }
            // An answer's effect comes and goes within the one action.
            Event::EffectEnded(_) if self.has(|event| matches!(event, Event::Answered(_))) => {}
            Event::EffectEnded(e) if !self.is_a_term(&e.name) => {
                self.befall(e.figure, format!("is no longer under {}", e.name));
            }
            Event::TokensAwarded(e) => {
                self.say(format!("{} for the bowl: {}", count(e.count, "token"), e.why))
            }
            Event::TokenTaken(e) => self.befall(e.figure, "takes a token".into()),
            Event::ClockSet(e) if e.now == e.full => {
                self.say(format!("{} is full, at {}", e.clock, e.full))
            }
            Event::ClockSet(e) => self.say(format!("{} is at {} of {}", e.clock, e.now, e.full)),
            Event::ClockRemoved(e) => self.say(format!("The clock {} is put away", e.clock)),
            Event::TokensLost(e) => {
                self.say(format!("The bowl is emptied of {}", count(e.count, "token")))
            }
            // Ahead of the clearing away that the last scene needed.
            Event::SceneStarted(e) => {
                self.told.story.insert(0, sentence(format!("Scene: {}", e.title)))
            }
            Event::TimePassed(e) => {
                self.say(format!("Time passes: {}", dates::duration(e.minutes.into())))
            }
            Event::AdventureEnded(_) => self.say("The adventure ends".into()),
            _ => self.tell_pools(event),
        }
    }

    fn is_a_term(&self, name: &str) -> bool {
        self.has(|event| {
            let Event::Resolved(outcome) = event else { return false };
            outcome.working.iter().flat_map(|sum| &sum.terms).any(|term| term.name == name)
        })
    }

    /// A condition that gives way to another, or ends with the fight, needs no words.
    fn goes_without_saying(&self, figure: FigureId) -> bool {
        self.has(|event| match event {
            Event::ConditionGained(gained) => gained.figure == figure,
            other => matches!(other, Event::FightEnded(_) | Event::AdventureEnded(_)),
        })
    }

    fn tell_outcome(&mut self, outcome: &Resolved) {
        let (cast, rules) = (self.cast, self.cast.rules);
        let phrase = rules.phrase(outcome).unwrap_or(match outcome.deed.as_str() {
            "pass" => "passes",
            SUFFER => "is harmed",
            deed => deed,
        });
        let mut text = String::from(cast.figure(outcome.figure));
        // Word by word, so that a name which looks like a placeholder stays a name.
        for word in phrase.split(' ') {
            text.push(' ');
            match (word, outcome.target, &outcome.with) {
                ("{target}", Some(target), _) if target == outcome.figure => {
                    text.push_str("themselves")
                }
                ("{target}", Some(target), _) => text.push_str(cast.figure(target)),
                ("{with}", _, Some(with)) => text.push_str(&thing_label(cast.state(), with)),
                _ => text.push_str(word),
            }
        }
        text.push_str(&because(outcome.reason.as_ref()));
        if let Some(result) = &outcome.result {
            let in_words = rules.result_in_words(&outcome.deed, result);
            text.extend([": ", in_words.as_deref().unwrap_or(result)]);
        }
        if !outcome.remarks.is_empty() {
            text.extend([" (", &outcome.remarks.join("; "), ")"]);
        }
        let regains = |event: &Event| matches!(event, Event::PoolChanged(e) if e.figure == outcome.figure && e.change > 0);
        // "Kel is healed and regains 4 FT" is one sentence.
        let is_healing = outcome.deed != SUFFER && outcome.result.is_none() && self.has(regains);
        if phrase.starts_with("is ") && is_healing {
            let clause = text.split_off(cast.figure(outcome.figure).len() + 1);
            self.befall(outcome.figure, clause);
        } else {
            self.say(text);
        }
        self.told.working.extend(outcome.working.iter().map(sum_in_words));
    }

    fn tell_pools(&mut self, event: &'a Event) {
        let label = |pool| self.cast.rules.label(pool);
        let (figure, pool) = match event {
            Event::Spent(e) => {
                // Points that went into a roll are named in its working.
                if !self.has(|event| matches!(event, Event::Resolved(outcome) if !outcome.working.is_empty())) {
                    let clause = format!("spends {} {}{}", e.points, label(&e.pool), because(e.reason.as_ref()));
                    self.befall(e.figure, clause);
                }
                (e.figure, &e.pool)
            }
            Event::PoolChanged(e) => {
                let verb = if e.change < 0 { "loses" } else { "regains" };
                let why = if e.change < 0 { format!(" to {}", e.why) } else { String::new() };
                self.befall(
                    e.figure,
                    format!("{verb} {} {}{why}", e.change.unsigned_abs(), label(&e.pool)),
                );
                (e.figure, &e.pool)
            }
            Event::Adjusted(e) => {
                let (name, was) =
                    (self.cast.figure(e.figure), i64::from(e.now).saturating_sub(e.change));
                let ruling =
                    e.ruling.map(|number| format!(", by ruling #{number}")).unwrap_or_default();
                self.say(format!(
                    "{name}'s {} is adjusted from {was} to {}{ruling}: {}",
                    label(&e.pool),
                    e.now,
                    e.why
                ));
                (e.figure, &e.pool)
            }
            Event::Damaged(e) => {
                let lost = if e.lost == 0 { "no".into() } else { e.lost.to_string() };
                self.befall(e.figure, format!("loses {lost} {}", label(&e.pool)));
                let shown = Some(&e.working).filter(|sum| !sum.terms.is_empty());
                self.told.working.extend(shown.map(sum_in_words));
                (e.figure, &e.pool)
            }
            _ => return,
        };
        self.touch(figure, pool);
    }

    pub(super) fn tell_fight(&mut self, event: &Event) {
        let cast = self.cast;
        match event {
            Event::FightStarted(e) => {
                self.say(format!("Fight F{} begins: {}", e.fight, e.title));
                if !e.figures.is_empty() {
                    self.say(format!(
                        "In it: {}",
                        and_list(e.figures.iter().map(|&id| cast.figure(id)))
                    ));
                }
            }
            Event::FightJoined(e) => self.befall(e.figure, "joins the fight".into()),
            Event::FightLeft(e) => self.befall(e.figure, "leaves the fight".into()),
            Event::FightEnded(e) => self.say(format!("Fight F{} is over", e.fight)),
            Event::RoundStarted(e) if !self.has(|event| matches!(event, Event::TurnTaken(_))) => {
                self.say(format!("{} {} begins", capitalised(cast.rules.round()), e.round));
            }
            Event::TurnGiven(e) => self.befall(e.figure, "is picked to go next".into()),
            Event::InitiativeSet(e) => {
                let is_shown = |place: &&Initiative| !place.working.terms.is_empty();
                let place = |place: &Initiative| match is_shown(&place) {
                    // "Imp 2 13" would read as one number.
                    true if cast.figure(place.figure).ends_with(char::is_numeric) => {
                        format!("{} ({})", cast.figure(place.figure), place.working.total)
                    }
                    true => format!("{} {}", cast.figure(place.figure), place.working.total),
                    false => cast.figure(place.figure).into(),
                };
                self.say(format!("Initiative: {}", comma_list(e.order.iter().map(place))));
                let spelt = e.order.iter().filter(is_shown).map(|place| {
                    format!("{}'s {}", cast.figure(place.figure), sum_in_words(&place.working))
                });
                self.told.working.extend(spelt);
            }
            _ => {}
        }
    }
}
