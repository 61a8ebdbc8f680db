//! The rules check: each action decided again from its declaration, its dice and the state before.

use super::report::Unconfirmed;
use super::{Check, Report};
use crate::engine::decide::{self, Command, Decision};
use crate::engine::dice::{Dice, DiceNeeded};
use crate::engine::event::typed_faces;
use crate::engine::event::{self, Action, Event, Rolled};
use crate::engine::rules::Circumstances;
use crate::engine::state::State;
use crate::error::{Error, Result};
use crate::history::Past;
use crate::history::story::{self, Cast};

/// The dice that an action logged, handed back in order. The dice check vouches for them.
struct Recorded<'a>(std::slice::Iter<'a, Event>);

impl Dice for Recorded<'_> {
    fn draw(&mut self, want: &DiceNeeded<'_>) -> Result<Vec<Rolled>> {
        let (mut rolls, mut left) = (Vec::with_capacity(1), want.count);
        while left > 0 {
            let fits = |rolled: &Rolled| {
                let possible = rolled.faces.iter().all(|face| (1..=want.sides).contains(face));
                rolled.sides == want.sides && (1..=left).contains(&rolled.faces.len()) && possible
            };
            let Some(Event::Rolled(logged)) =
                self.0.find(|event| matches!(event, Event::Rolled(_)))
            else {
                return Err(Error::new(format!("{} is missing", want.describe())));
            };
            if !fits(logged) {
                return Err(Error::new(format!("the dice logged are not {}", want.describe())));
            }
            left -= logged.faces.len();
            rolls.push(Rolled {
                stream: logged.stream,
                from: logged.from,
                was_typed: logged.was_typed && logged.from.is_some(),
                ..want.showing(logged.faces.clone())
            });
        }
        Ok(rolls)
    }
}

pub struct RulesCheck {
    today: u32,
    highest_seen: u32,
    /// The action that the latest amend corrects. The others must be logged again as they were.
    pub corrected: Option<u64>,
}

impl RulesCheck {
    pub fn new(today: u32) -> Self {
        Self { today, highest_seen: 1, corrected: None }
    }

    /// Gives the state after the action, if the rules agree with it.
    pub fn check(
        &mut self,
        action: &Action,
        state: &State,
        before: &Past<'_>,
        report: &mut Report,
    ) -> Option<State> {
        let (number, revision) = (action.number, action.declared.revision);
        if !(1..=self.today).contains(&revision) {
            let message = format!(
                "it claims revision {revision} of the rules, which was never released, unless this Rollbook needs an upgrade"
            );
            report.find(Check::Rules, number, message);
            return None;
        } else if revision < self.highest_seen {
            report.find(
                Check::Rules,
                number,
                format!(
                    "it claims revision {revision} of the rules, after revision {} was in use",
                    self.highest_seen
                ),
            );
        }
        self.highest_seen = self.highest_seen.max(revision);
        match self.decide_again(action, state, before) {
            Ok(after) => {
                report.confirmed += 1;
                return Some(after);
            }
            Err(Fault::Differs { logged, today })
                if revision == self.highest_seen && revision < self.today =>
            {
                report.unconfirmed.push(Unconfirmed { action: number, revision, logged, today });
            }
            Err(Fault::Differs { logged, today }) => {
                report.find(
                    Check::Rules,
                    number,
                    format!("the log says: {logged} The rules give: {today}"),
                );
            }
            Err(Fault::Malformed(how)) => report.find(Check::Rules, number, how),
        }
        None
    }

    fn decide_again(
        &mut self,
        action: &Action,
        state: &State,
        before: &Past<'_>,
    ) -> Result<State, Fault> {
        let command = Command::declared(&action.declared)
            .map_err(|error| Fault::Malformed(error.message().into()))?;
        self.check_declaration(action, &command, before)
            .map_err(|how| Fault::Malformed(how.into()))?;
        let (decided, key_events) =
            action.events.split_at(action.events.len().saturating_sub(command.key_events().len()));
        if !key_events.iter().map(Event::kind).eq(command.key_events().iter().copied()) {
            return Err(Fault::Malformed(format!(
                "it should end with {}",
                crate::text::and_list(command.key_events())
            )));
        }
        let declared = &action.declared;
        let mut after = compare(
            &command,
            decided,
            state,
            before,
            declared.anyway.as_deref(),
            declared.redoes.is_some(),
            declared.revision,
        )?;
        for event in key_events {
            after.evolve(event);
            if let Event::Revealed(revealed) = event {
                let hidden = event::secret::open(&revealed.payload)
                    .filter(|_| command == Command::Reveal { action: revealed.action });
                match hidden {
                    Some((inner @ (Command::Roll { .. } | Command::Note { .. }), events)) => {
                        compare(&inner, &events, state, before, None, false, declared.revision)?
                    }
                    _ => {
                        return Err(Fault::Malformed(
                            "what it reveals is not that action's roll or note".into(),
                        ));
                    }
                };
            }
        }
        Ok(after)
    }

    fn check_declaration(
        &mut self,
        action: &Action,
        command: &Command,
        before: &Past<'_>,
    ) -> Result<(), &'static str> {
        if let Command::Amend { at } = command {
            self.corrected = Some(*at);
        }
        let changed = |original: u64| {
            let original =
                before.action(original).and_then(|original| Command::declared(&original.declared));
            original.map_or(true, |original| original.for_redoing() != *command)
        };
        if matches!(command, Command::Init { .. }) != (action.number == 1) {
            Err("a log begins with init, and only begins with it")
        } else if action
            .declared
            .redoes
            .is_some_and(|original| Some(original) != self.corrected && changed(original))
        {
            Err("it is not the command that it claims to log again")
        } else if !typed_faces(&action.events).eq(action.declared.dice.iter().copied()) {
            Err("its typed dice are not the ones that were declared")
        } else {
            Ok(())
        }
    }
}

enum Fault {
    Malformed(String),
    Differs { logged: String, today: String },
}

fn compare(
    command: &Command,
    logged: &[Event],
    state: &State,
    history: &Past<'_>,
    anyway: Option<&str>,
    again: bool,
    revision: u32,
) -> Result<State, Fault> {
    let circumstances =
        Circumstances { dice: &mut Recorded(logged.iter()), history, anyway, again, revision };
    match decide::decide(state, command, circumstances) {
        Ok(decision) if decision.events == logged => Ok(decision.state),
        Ok(Decision { events, .. }) => {
            let (said, given) = (in_words(logged, state), in_words(&events, state));
            if said != given {
                return Err(Fault::Differs { logged: said, today: given });
            }
            let at = logged.iter().zip(&events).take_while(|(a, b)| a == b).count();
            let raw = |event: Option<&Event>| {
                event.map_or("nothing more.".into(), |e| {
                    format!("{} {}.", e.kind(), event::to_json(e))
                })
            };
            Err(Fault::Differs { logged: raw(logged.get(at)), today: raw(events.get(at)) })
        }
        Err(refusal) => Err(Fault::Differs {
            logged: in_words(logged, state),
            today: format!("a refusal, as {refusal}."),
        }),
    }
}

fn in_words(events: &[Event], before: &State) -> String {
    let mut after = before.clone();
    events.iter().for_each(|event| after.evolve(event));
    let words = story::tell(events, &Cast::new([&after, before, before]), &after).in_full();
    if words.is_empty() { "nothing.".into() } else { words }
}

#[cfg(test)]
mod tests {
    use crate::audit::{Report, Scope, audit};
    use crate::engine::decide::Command;
    use crate::engine::decide::declare;
    use crate::engine::event::{self, Event, Noted};
    use crate::history::Past;
    use crate::store::{Log, Tip};

    /// Audits, as revision 2 would, notes by these revisions. One marked false logged other words than it declared.
    fn audited(notes: &[(u32, bool)]) -> Report {
        let (log, mut tip) = (Log::in_memory(), Tip::default());
        let init = Command::Init { title: "T".into(), rules: "generic".into(), gm: None };
        let started =
            event::CampaignStarted { title: "T".into(), rules: "generic".into(), gm: None };
        let sealed = event::KeySealed { index: 0, commitment: String::new() };
        let note = |&(revision, agrees): &(u32, bool)| {
            let logged = Noted {
                text: if agrees { "said" } else { "other" }.into(),
                by: Default::default(),
            };
            (
                revision,
                Command::Note { night: None, text: "said".into(), by: Default::default() },
                vec![Event::from(logged)],
            )
        };
        for (number, (revision, command, events)) in (1..).zip(
            [(1, init, vec![started.into(), sealed.into()])]
                .into_iter()
                .chain(notes.iter().map(note)),
        ) {
            let declared =
                event::Declared { revision, ..declare(&command, &events, None, None).unwrap() };
            log.append(&tip.extend(number, "", event::DECLARED, event::to_json(&declared)))
                .unwrap();
            events.iter().for_each(|event| {
                log.append(&tip.extend(number, "", event.kind(), event::to_json(event))).unwrap()
            });
        }
        audit(&Past { log: &log, tip }, &Scope { revision: 2, ..Scope::default() }, |_| {}).unwrap()
    }

    #[test]
    fn an_older_revision_that_differs_is_unconfirmed_with_both_results() {
        let report = audited(&[(1, true), (1, false), (2, true)]);
        let older = &report.unconfirmed[0];
        assert_eq!(
            (report.is_ok(), older.action, &*older.logged, &*older.today),
            (true, 3, "other", "said")
        );
        assert!(report.verdict().ends_with("but could not check 1 older action."));
    }

    #[test]
    fn a_revision_that_is_current_falls_or_was_never_released_is_no_excuse() {
        for notes in [
            [(2, true), (2, false)],
            [(2, true), (1, true)],
            [(2, true), (1, false)],
            [(1, true), (3, true)],
        ] {
            let report = audited(&notes);
            assert!(report.findings[0].action == 3 && report.unconfirmed.is_empty(), "{notes:?}");
        }
    }
}
