//! Swords of the Serpentine, as one table's rules sheet has it.

mod abilities;
mod attack;
mod guard;
mod healing;
mod layout;
mod moves;
mod popcorn;
mod prose;
mod range;
mod sheet;
mod stat_block;
mod syntax;
mod wounds;

pub use moves::Move;

use super::described::{Described, Fields};
use super::layout::Layout;
use super::options::{RuleOption, Topic};
use super::reaction::Reaction;
use super::sheet::{CheckedLine, Field, Read};
use super::{Draft, Owed, RuleSet};
use crate::engine::event::{FigureId, Resolved, Sum, Value};
use crate::engine::state::{Figure, State};
use crate::error::{Result, refuse};
use crate::text::Word;
use sheet::Kind;

pub struct Serpentine;

pub fn decide(draft: &mut Draft<'_>, play: &Move) -> Result<()> {
    match play {
        Move::Use { name, ability, spend, reason } => {
            abilities::use_ability(draft, *name, ability, *spend, reason.as_ref())
        }
        Move::Test(test) => abilities::test(draft, test),
        Move::Attack(attack) => attack::attack(draft, attack),
        Move::Brace { name, ability, morale } => {
            attack::brace(draft, *name, ability, wounds::track(*morale))
        }
        Move::Guard { name, ability, .. } => guard::guard(draft, *name, ability),
        Move::Heal(heal) => healing::heal(draft, heal),
        Move::Stabilize { name, target } => healing::stabilize(draft, *name, *target),
        Move::Damage { name, amount, morale, why } => {
            wounds::harm(draft, *name, wounds::track(*morale), *amount, why)
        }
        Move::Next { name, round } => popcorn::pick(draft, *name, *round),
        Move::TimePass { minutes } => healing::pass_time(draft, *minutes),
    }
}

pub fn played_by(play: &Move, state: &State) -> Option<FigureId> {
    match play {
        Move::Use { name, .. } | Move::Brace { name, .. } | Move::Stabilize { name, .. } => {
            Some(*name)
        }
        Move::Guard { name, .. } => Some(*name),
        Move::Test(test) => Some(test.name),
        Move::Attack(attack) => Some(attack.name),
        Move::Heal(heal) => Some(heal.name),
        Move::Next { round: false, .. } => popcorn::last_to_pick(state),
        Move::Next { .. } | Move::Damage { .. } | Move::TimePass { .. } => None,
    }
}

impl RuleSet for Serpentine {
    fn name(&self) -> &'static str {
        "serpentine"
    }

    fn title(&self) -> &'static str {
        "Swords of the Serpentine"
    }

    fn options(&self) -> &'static [RuleOption] {
        prose::OPTIONS
    }

    fn default_of(&self, option: &str, state: &State) -> Option<&'static str> {
        prose::default_of(option, state)
    }

    fn topics(&self, state: &State) -> Vec<Topic> {
        prose::topics(state)
    }

    fn moves(&self) -> Vec<Described> {
        syntax::moves()
    }

    fn find(&self, kind: &str, typed: &str, fields: &Fields, state: &State) -> Result<Word> {
        syntax::find(kind, typed, fields, state)
    }

    fn offer<'a>(&self, kind: &'a str, figure: &'a Figure) -> Vec<&'a str> {
        syntax::offer(kind, figure)
    }

    fn uses_own_numbers(&self, sum: &Sum) -> bool {
        ["to hit", "roll", "to beat", "to meet"].contains(&sum.name.as_str())
    }

    fn reactions(&self) -> &[Reaction] {
        std::slice::from_ref(&guard::REACTION)
    }

    fn as_reaction(&self, play: &super::Move) -> Option<(&Reaction, FigureId, bool)> {
        let super::Move::Serpentine(Move::Guard { name, after, .. }) = play else { return None };
        Some((&guard::REACTION, *name, *after))
    }

    fn may_answer(&self, before: &State, figure: &Figure, _: &Reaction, attack: &Resolved) -> bool {
        guard::may_answer(before, figure, attack)
    }

    fn layout(&self) -> &Layout {
        &layout::LAYOUT
    }

    fn reading(&self, _state: &State, figure: &Figure, name: &str) -> Option<Result<Value>> {
        layout::reading(figure, name).map(Ok)
    }

    fn to_roll(&self, _state: &State, figure: &Figure, key: &str) -> Option<String> {
        layout::to_roll(figure, key)
    }

    fn field(&self, key: &str, foe: bool, state: &State) -> Result<Field> {
        sheet::field(key, foe, state)
    }

    fn pool_of<'a>(&self, key: &'a str) -> Option<&'a str> {
        sheet::pool_of(key)
    }

    fn complete_sheet(&self, lines: &mut Vec<CheckedLine>, _foe: bool) -> Option<String> {
        sheet::complete(lines);
        None
    }

    fn after_sheet(
        &self,
        draft: &mut Draft<'_>,
        figure: FigureId,
        _lines: &[CheckedLine],
    ) -> Result<()> {
        sheet::check(&*draft.figure(figure)?)
    }

    fn read_stat_blocks(&self, text: &str) -> Option<Read> {
        Some(stat_block::read(text))
    }

    fn may_go_negative(&self, pool: &str) -> bool {
        self.layout().is_track(pool)
    }

    fn regain(
        &self,
        draft: &mut Draft<'_>,
        figure: FigureId,
        pool: &str,
        most: i64,
        why: &str,
    ) -> Result<()> {
        draft.restore(figure, pool, most, why)?;
        let track = wounds::TRACKS.into_iter().find(|track| track.pool == pool);
        track.map_or(Ok(()), |track| wounds::improve(draft, figure, track))
    }

    fn suffer(&self, draft: &mut Draft<'_>, figure: FigureId, pool: &str, harm: Sum) -> Result<()> {
        match wounds::TRACKS.into_iter().find(|track| track.pool == pool) {
            Some(track) => wounds::wound(draft, figure, track, harm, false),
            None => draft.drain(figure, pool, harm),
        }
    }

    fn refill(&self, state: &State, figure: &Figure, pool: &str) -> Result<i64> {
        if sheet::kind(figure, pool) != Some(Kind::General) {
            refuse!(
                "a token refills a General ability, and {} is not one", self.label(pool);
                "choose one such as Athletics or Warfare"
            );
        }
        Ok(if super::options::value(state, "token-value") == "point" {
            1
        } else {
            figure.full(pool)
        })
    }

    fn conditions(&self) -> &'static [&'static str] {
        wounds::CONDITIONS
    }

    fn down(&self) -> &'static [&'static str] {
        &["dead", "defeated", "broken", "unconscious"]
    }

    fn beaten(&self) -> &'static [&'static str] {
        wounds::BEATEN
    }

    fn set_condition(
        &self,
        draft: &mut Draft<'_>,
        figure: FigureId,
        name: &str,
        on: bool,
    ) -> Result<()> {
        wounds::set_by_hand(draft, figure, name, on)
    }

    fn lift(&self, draft: &mut Draft<'_>, figure: &Figure, name: &str) -> Result<bool> {
        wounds::lift_lasting_harm(draft, figure, name)
    }

    fn has_tokens(&self) -> bool {
        true
    }

    fn mismatch(&self, state: &State, figure: &Figure) -> Option<(&'static str, bool)> {
        wounds::mismatch(state, figure)
    }

    fn take_turn(&self, draft: &mut Draft<'_>, figure: FigureId) -> Result<()> {
        popcorn::take_turn(draft, figure)
    }

    fn leave_fight(&self, draft: &mut Draft<'_>, figure: FigureId) -> Result<()> {
        draft.clear_markers(figure, |marker| {
            marker.starts_with(attack::BRACED) || marker.starts_with(attack::TEAMWORK)
        })
    }

    fn end_adventure(&self, draft: &mut Draft<'_>) -> Result<()> {
        healing::end_adventure(draft)
    }

    fn label(&self, key: &str) -> String {
        sheet::label(key)
    }

    fn phrase(&self, resolved: &Resolved) -> Option<&'static str> {
        Some(match resolved.deed.as_str() {
            "use" => "uses {with}",
            "test" => "tests {with}",
            "attack" => "attacks {target} with {with}",
            "brace" => "braces",
            "guard" => "guards with {with}",
            "heal" => "heals {target} with {with}",
            "stabilize" => "tends to {target}",
            "harm" => "is harmed",
            _ => return None,
        })
    }

    fn remarks(&self, state: &State, figure: &Figure) -> Vec<String> {
        [wounds::remarks(figure), attack::remarks(state, figure)].concat()
    }

    fn owed_by(&self, figure: &Figure) -> Vec<Owed> {
        wounds::owed(figure)
    }

    fn picker(&self, state: &State) -> Option<FigureId> {
        popcorn::last_to_pick(state)
    }

    fn round_over(&self, state: &State) -> Option<String> {
        popcorn::picker(state).map(|hero| format!("{} picks who opens the next.", hero.name))
    }
}
