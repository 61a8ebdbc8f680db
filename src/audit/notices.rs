//! What a suspicious player would ask about. None of it is wrong in itself.

use crate::engine::event::{Action, Event};
use crate::engine::state::State;
use crate::history::voids::Void;

/// Each is a list of action numbers.
#[derive(Debug, Default, serde::Serialize)]
pub struct Notices {
    undone_rolls: Vec<u64>,
    amended_rolls: Vec<u64>,
    typed_dice: Vec<u64>,
    dice_not_recorded: Vec<u64>,
    overrides: Vec<u64>,
    adjustments: Vec<u64>,
    changes_in_a_fight: Vec<u64>,
    rule_changes_in_a_fight: Vec<u64>,
    concealed: Vec<u64>,
    sealed: Vec<u64>,
    rekeyed: Vec<u64>,
}

fn note(list: &mut Vec<u64>, action: u64) {
    if list.last() != Some(&action) {
        list.push(action);
    }
}

impl Notices {
    pub(super) fn add(&mut self, action: &Action, before: &State, void: Option<Void>) {
        let in_fight =
            |figure| before.fight.as_ref().is_some_and(|fight| fight.figures.contains(figure));
        for event in &action.events {
            if let (Event::Rolled(_), Some(void)) = (event, void) {
                note(
                    if void.amended { &mut self.amended_rolls } else { &mut self.undone_rolls },
                    action.number,
                );
            }
            let list = match event {
                Event::Rolled(rolled) if rolled.is_real() => &mut self.typed_dice,
                Event::Resolved(e)
                    if e.remarks
                        .iter()
                        .any(|r| r == crate::engine::rules::turns::Noted::REMARK) =>
                {
                    &mut self.dice_not_recorded
                }
                Event::Overridden(_) => &mut self.overrides,
                Event::Adjusted(_) => &mut self.adjustments,
                Event::SheetChanged(e) if in_fight(&e.figure) => &mut self.changes_in_a_fight,
                Event::PoolRated(e) if in_fight(&e.figure) => &mut self.changes_in_a_fight,
                Event::RuleChanged(_) | Event::Defined(_) if before.fight.is_some() => {
                    &mut self.rule_changes_in_a_fight
                }
                Event::Concealed(_) => &mut self.concealed,
                Event::KeyAbandoned(_) => &mut self.rekeyed,
                Event::Revealed(revealed) => {
                    self.concealed.retain(|&number| number != revealed.action);
                    continue;
                }
                _ => continue,
            };
            note(list, action.number);
        }
    }

    pub(super) fn add_sealed(&mut self, action: u64) {
        note(&mut self.sealed, action);
    }

    /// The lists that have anything in them, each with its heading.
    pub fn listed(&self) -> Vec<(&'static str, &[u64])> {
        let all = [
            ("Rolls that were undone", &self.undone_rolls),
            ("Rolls that were amended", &self.amended_rolls),
            ("Real dice, typed in", &self.typed_dice),
            ("Blows from notes, with no dice", &self.dice_not_recorded),
            ("Overrides with --anyway", &self.overrides),
            ("Adjustments by hand", &self.adjustments),
            ("Sheets changed in mid-fight", &self.changes_in_a_fight),
            ("Rule changes in mid-fight", &self.rule_changes_in_a_fight),
            ("Actions still concealed", &self.concealed),
            ("Rolls whose key is still sealed", &self.sealed),
            ("Seals abandoned for a new seed", &self.rekeyed),
        ];
        all.into_iter()
            .filter(|(_, list)| !list.is_empty())
            .map(|(heading, list)| (heading, &list[..]))
            .collect()
    }
}
