//! A game from a file, behind the same trait as the built-in ones.

use super::game::{Condition, Game, spaced};
use super::play::{self, BY_THE_TARGET};
use super::reckon::{Ground, OWN_SUMS, Reckoning};
use super::{choices, conditions, definitions, layout, prose, rounds, sheet, srd, syntax};
use crate::engine::event::{FigureId, Resolved, Sum, Value};
use crate::engine::rules::described::{Described, Fields, figure_in};
use crate::engine::rules::layout::Layout;
use crate::engine::rules::options::{RuleOption, Topic};
use crate::engine::rules::reaction::Reaction;
use crate::engine::rules::sheet::{CheckedLine, Field, Pair, Read};
use crate::engine::rules::{Draft, Move, Owed, RuleSet, turns};
use crate::engine::state::{Figure, State};
use crate::error::{Result, refuse};
use crate::text::{Word, count};

/// A game, and the lists that the trait lends out.
pub struct FromFile {
    pub game: &'static Game,
    moves: Vec<Described>,
    options: &'static [RuleOption],
    option_names: &'static [&'static str],
    layout: Layout,
    reactions: Vec<Reaction>,
    conditions: &'static [&'static str],
    down: &'static [&'static str],
    beaten: &'static [&'static str],
}

fn kept<T>(items: impl Iterator<Item = T>) -> &'static [T] {
    items.collect::<Vec<T>>().leak()
}

/// A condition's name, and that name with each of its values.
fn spellings(condition: &'static Condition) -> impl Iterator<Item = &'static str> {
    let valued = (1..=condition.levels).map(|level| &*condition.at_level(level).to_string().leak());
    [condition.name.as_str()].into_iter().chain(valued)
}

impl FromFile {
    /// For the life of the process.
    pub fn keep(game: Game) -> &'static Self {
        let game: &'static Game = Box::leak(Box::new(game));
        let options = kept(game.options.iter().map(|(name, values)| RuleOption {
            name,
            values: kept(values.iter().map(|(value, meaning)| (value.as_str(), meaning.as_str()))),
        }));
        Box::leak(Box::new(Self {
            game,
            moves: syntax::moves(game),
            options,
            option_names: kept(options.iter().map(|option| option.name)),
            layout: layout::layout(game),
            reactions: game.moves.iter().filter_map(|rule| rule.reaction.clone()).collect(),
            conditions: kept(game.conditions.iter().flat_map(spellings)),
            beaten: kept(
                game.conditions.iter().filter(|own| own.beaten).map(|own| own.name.as_str()),
            ),
            down: kept(game.conditions.iter().filter(|own| own.out).map(|own| own.name.as_str())),
        }))
    }
}

impl RuleSet for FromFile {
    fn name(&self) -> &'static str {
        &self.game.name
    }

    fn title(&self) -> &'static str {
        &self.game.title
    }

    fn gives_way_to_a_file(&self) -> bool {
        true
    }

    fn options(&self) -> &'static [RuleOption] {
        self.options
    }

    fn topics(&self, state: &State) -> Vec<Topic> {
        prose::topics(self.game, (self.options, self.option_names), state)
    }

    fn tag(&self) -> &'static str {
        "file"
    }

    fn moves(&self) -> Vec<Described> {
        self.moves.clone()
    }

    fn find(&self, kind: &str, typed: &str, fields: &Fields, state: &State) -> Result<Word> {
        syntax::find(self.game, kind, typed, fields, state)
    }

    fn offer<'a>(&self, kind: &'a str, figure: &'a Figure) -> Vec<&'a str> {
        choices::offered(self.game, syntax::sources(self.game, kind), Some(figure))
    }

    fn complete(&self, command: &str, fields: &mut Fields, state: &State) -> Result<()> {
        syntax::complete(self.game, command, fields, state)
    }

    fn uses_own_numbers(&self, sum: &Sum) -> bool {
        OWN_SUMS.contains(&sum.name.as_str()) || sum.name == rounds::INITIATIVE
    }

    fn reactions(&self) -> &[Reaction] {
        &self.reactions
    }

    fn as_reaction(&self, play: &Move) -> Option<(&Reaction, FigureId, bool)> {
        let Move::File(play) = play else { return None };
        let (name, fields) = play.parts()?;
        let reaction = self.reactions.iter().find(|reaction| reaction.command == *name)?;
        Some((
            reaction,
            figure_in(fields, "name"),
            fields.get("after").is_some_and(|on| *on == true),
        ))
    }

    fn may_answer(
        &self,
        before: &State,
        figure: &Figure,
        reaction: &Reaction,
        _: &Resolved,
    ) -> bool {
        let answer = play::Move::bare(&reaction.command, figure.id);
        turns::refusal_of(before, |draft| play::decide(draft, &answer)).is_none()
    }

    fn define(&self, draft: &mut Draft<'_>, what: &str, name: &str, parts: &[Pair]) -> Result<()> {
        match self.game.lists.iter().find(|list| list.defined && list.name == what) {
            Some(list) => definitions::define(draft, list, name, parts),
            None => {
                refuse!("{} have no {what} that a table can define", self.title(); "take it out of the file")
            }
        }
    }

    fn read_monsters(&self, file: &str, text: &str) -> Option<Result<Read>> {
        self.game.reads_srd.then(|| srd::monsters(file, text))?
    }

    fn read_spells(&self, file: &str, text: &str, _state: &State) -> Result<Move> {
        definitions::read_spells(self.game, file, text).map(Move::File)
    }

    fn layout(&self) -> &Layout {
        &self.layout
    }

    fn field(&self, key: &str, foe: bool, state: &State) -> Result<Field> {
        sheet::field(self.game, key, foe, state)
    }

    fn pool_of<'a>(&self, key: &'a str) -> Option<&'a str> {
        self.game.pool(key).map(|_| key)
    }

    fn complete_sheet(&self, lines: &mut Vec<CheckedLine>, _foe: bool) -> Option<String> {
        sheet::complete(self.game, lines)
    }

    fn after_sheet(
        &self,
        draft: &mut Draft<'_>,
        figure: FigureId,
        lines: &[CheckedLine],
    ) -> Result<()> {
        sheet::notice_unusual(draft, self.game, figure, lines);
        sheet::rate_pools(draft, self.game, figure)
    }

    fn reading(&self, state: &State, figure: &Figure, name: &str) -> Option<Result<Value>> {
        sheet::reading(self.game, state, figure, name)
    }

    fn to_roll(&self, state: &State, figure: &Figure, key: &str) -> Option<String> {
        sheet::to_roll(self.game, state, figure, key)
    }

    fn regain(
        &self,
        draft: &mut Draft<'_>,
        id: FigureId,
        pool: &str,
        most: i64,
        why: &str,
    ) -> Result<()> {
        match self.game.pool(pool) {
            Some(pool) => {
                Reckoning::new(self.game, Ground::Playing(draft), id).gain(id, pool, most, why)
            }
            None => draft.restore(id, pool, most, why).map(drop),
        }
    }

    fn suffer(&self, draft: &mut Draft<'_>, figure: FigureId, pool: &str, harm: Sum) -> Result<()> {
        match self.game.pool(pool) {
            Some(pool) => {
                Reckoning::new(self.game, Ground::Playing(draft), figure).harm(figure, pool, harm)
            }
            None => draft.drain(figure, pool, harm),
        }
    }

    fn may_go_negative(&self, pool: &str) -> bool {
        self.game.pool(pool).is_some_and(|pool| pool.least < 0)
    }

    fn conditions(&self) -> &'static [&'static str] {
        self.conditions
    }

    fn down(&self) -> &'static [&'static str] {
        self.down
    }

    fn is_forced_to_roll(&self, figure: &Figure) -> bool {
        let is_forced = |name: &Word| self.game.rule(name).is_some_and(|rule| rule.involuntary);
        let mut limiting = self.game.conditions.iter().filter(|own| own.only.iter().any(is_forced));
        !figure.is("dead") && limiting.any(|own| own.level(figure) > 0)
    }

    fn fallen(&self) -> &'static [&'static str] {
        self.beaten
    }

    fn beaten(&self) -> &'static [&'static str] {
        self.beaten
    }

    /// A condition with a value is removed by its bare name, which no figure holds.
    fn lift(&self, draft: &mut Draft<'_>, figure: &Figure, name: &str) -> Result<bool> {
        let is_held = self.game.condition(name).is_some_and(|own| own.level(figure) > 0);
        if is_held {
            conditions::remove(draft, self.game, figure.id, name)?;
        }
        Ok(is_held)
    }

    fn set_condition(
        &self,
        draft: &mut Draft<'_>,
        id: FigureId,
        name: &str,
        on: bool,
    ) -> Result<()> {
        let change = if on { conditions::add } else { conditions::remove };
        change(draft, self.game, id, name)
    }

    fn round(&self) -> &'static str {
        &self.game.round
    }

    fn take_turn(&self, draft: &mut Draft<'_>, figure: FigureId) -> Result<()> {
        turns::require_able(draft, &*draft.figure(figure)?)?;
        rounds::take_turn(draft, self.game, figure).map(drop)
    }

    fn leave_fight(&self, draft: &mut Draft<'_>, figure: FigureId) -> Result<()> {
        rounds::leave_fight(draft, self.game, figure)
    }

    fn label(&self, key: &str) -> String {
        self.game.label(key)
    }

    fn is_resisting(&self, resolved: &Resolved) -> bool {
        let is_a_step = self.game.steps.iter().any(|step| step.name == resolved.deed);
        resolved.deed.ends_with(BY_THE_TARGET) || is_a_step && resolved.target.is_none()
    }

    fn phrase(&self, resolved: &Resolved) -> Option<&'static str> {
        match resolved.deed.strip_suffix(BY_THE_TARGET) {
            Some(name) => {
                self.game.rule(name).and_then(|rule| rule.target_rolls.as_deref()).or(Some("rolls"))
            }
            None if resolved.deed == "roll" => Some("rolls"),
            None => {
                let mut rules = self.game.moves.iter().chain(&self.game.steps);
                rules.find(|rule| rule.name == resolved.deed).map(|rule| rule.says.as_str())
            }
        }
    }

    fn remarks(&self, _state: &State, figure: &Figure) -> Vec<String> {
        let remark =
            |(name, left)| format!("{} for {}", spaced(name), count(left, &self.game.round));
        conditions::running(figure).map(remark).collect()
    }

    /// Points the way for a figure whose turn it is, and whose condition allows only one move.
    fn owed(&self, state: &State) -> Vec<Owed> {
        let owed = turns::next_to_act(state).and_then(|figure| {
            let mut held = self.game.conditions.iter().filter(|own| own.level(figure) > 0);
            let (condition, only) = held.find_map(|own| match &own.only[..] {
                [only] => Some((own, only)),
                _ => None,
            })?;
            Some(Owed {
                figure: figure.id,
                reminder: format!("{} is {}", figure.name, spaced(&condition.name)),
                fix: conditions::allowed_move(only, figure),
                roll: Move::File(play::Move::bare(only, figure.id)),
            })
        });
        Vec::from_iter(owed)
    }

    fn round_over(&self, state: &State) -> Option<String> {
        turns::next_to_act(state).map(|figure| format!("{} opens the next.", figure.name))
    }
}
