//! What the engine asks of a game.

use super::described::{Described, Fields};
use super::layout::Layout;
use super::options::{RuleOption, Topic};
use super::reaction::Reaction;
use super::sheet::{self, CheckedLine, Field, Pair};
use super::{Draft, Move, turns};
use crate::engine::event::{FigureId, Resolved, Sum, Value};
use crate::engine::state::{Figure, State};
use crate::error::{Error, Fix, Result, refuse};
use crate::text::{Word, capitalised};

/// A roll that a figure must make before its next turn.
pub struct Owed {
    pub figure: FigureId,
    /// "Isaura owes a Health test".
    pub reminder: String,
    /// The request that settles it, and that as the log would declare it.
    pub fix: Fix,
    pub roll: Move,
}

impl Owed {
    /// The reminder with its command, for a terminal.
    pub fn typed(&self) -> String {
        format!("{}: `{}`.", self.reminder, self.fix.line())
    }
}

/// What a game adds to dice, pools and pages. The defaults are the generic rules.
pub trait RuleSet: Sync {
    /// As `init --rules` takes it.
    fn name(&self) -> &'static str;

    fn title(&self) -> &'static str;

    /// Whether `rule load` can put a game from a file in its place.
    fn gives_way_to_a_file(&self) -> bool {
        false
    }

    fn options(&self) -> &'static [RuleOption] {
        &[]
    }

    /// An option's value while it has not been set, where that follows from another option.
    fn default_of(&self, _option: &str, _state: &State) -> Option<&'static str> {
        None
    }

    /// The rules in force, for the Talk page.
    fn topics(&self, _state: &State) -> Vec<Topic> {
        Vec::new()
    }

    // Commands.

    /// What its moves are filed under in the log.
    fn tag(&self) -> &'static str {
        self.name()
    }

    fn moves(&self) -> Vec<Described> {
        Vec::new()
    }

    /// The stored name of what was typed for a `Takes::Named`.
    fn find(&self, _kind: &str, typed: &str, _fields: &Fields, _state: &State) -> Result<Word> {
        sheet::own_name(typed)
    }

    /// What a figure has of a `Takes::Named`.
    fn offer<'a>(&self, _kind: &'a str, _figure: &'a Figure) -> Vec<&'a str> {
        Vec::new()
    }

    /// Fills in what a move's words leave to the table.
    fn complete(&self, _command: &str, fields: &mut Fields, _state: &State) -> Result<()> {
        turns::Noted::gather(fields);
        Ok(())
    }

    /// Whether a sum uses no figure's numbers but those of the one who acts.
    fn uses_own_numbers(&self, _sum: &Sum) -> bool {
        false
    }

    /// The moves with which a blow or a roll can be answered.
    fn reactions(&self) -> &[Reaction] {
        &[]
    }

    /// If a move is one of `reactions`: which, who makes it, and whether its switch `after` is set.
    fn as_reaction(&self, _play: &Move) -> Option<(&Reaction, FigureId, bool)> {
        None
    }

    /// Whether a figure could pay for this answer, given the table as it was before the outcome.
    fn may_answer(
        &self,
        _before: &State,
        _figure: &Figure,
        _reaction: &Reaction,
        _outcome: &Resolved,
    ) -> bool {
        true
    }

    // Sheets.

    fn layout(&self) -> &Layout;

    /// What one of the game's own keys means, or why it means nothing. See `sheet::field`.
    fn field(&self, key: &str, foe: bool, state: &State) -> Result<Field>;

    /// The pool that one of the game's own keys rates, if any. See `sheet::pool_of`.
    fn pool_of<'a>(&self, key: &'a str) -> Option<&'a str> {
        Some(key)
    }

    /// Fills the gaps in a new sheet, and says so where a reader might not expect it.
    fn complete_sheet(&self, _lines: &mut Vec<CheckedLine>, _foe: bool) -> Option<String> {
        None
    }

    /// Runs after these lines were written, or with none after the figure's effects changed.
    fn after_sheet(
        &self,
        _draft: &mut Draft<'_>,
        _figure: FigureId,
        _lines: &[CheckedLine],
    ) -> Result<()> {
        Ok(())
    }

    /// A value that the rules work out where the sheet has no such line, for showing the sheet and
    /// for `roll d20+str`. It is today's, and so includes any effects that are numbers.
    fn reading(&self, _state: &State, _figure: &Figure, _name: &str) -> Option<Result<Value>> {
        None
    }

    /// What to show beside a line that can be rolled: "+5", or "85%".
    fn to_roll(&self, _state: &State, _figure: &Figure, _key: &str) -> Option<String> {
        None
    }

    /// The move that defines the spells in a user's file.
    fn read_spells(&self, _file: &str, _text: &str, _state: &State) -> Result<Move> {
        refuse!("{} has no spells to read from a file", self.title(); "put each spell on a sheet")
    }

    /// Defines a weapon or a spell that came with a sheet, from the entries of its `Defined`.
    fn define(
        &self,
        _draft: &mut Draft<'_>,
        what: &str,
        _name: &str,
        _figures: &[Pair],
    ) -> Result<()> {
        refuse!("{} has no {what} that a table can define", self.title(); "take it out of the file")
    }

    /// Reads monsters from a file in one of the game's own shapes. None leaves the file to others.
    fn read_monsters(&self, _file: &str, _text: &str) -> Option<Result<sheet::Read>> {
        None
    }

    /// Reads a sheet as people paste it from the game's books and forums.
    fn read_stat_blocks(&self, _text: &str) -> Option<sheet::Read> {
        None
    }

    /// For a game whose stat blocks are otherwise plain figures: what a line of attacks adds to a sheet.
    fn read_attacks(&self, _line: &str, _state: &State) -> Option<sheet::Sheet> {
        None
    }

    // Pools and conditions.

    /// Whether the rules give tokens out. In any game the GM may.
    fn has_tokens(&self) -> bool {
        false
    }

    fn may_go_negative(&self, _pool: &str) -> bool {
        true
    }

    /// What a token puts into a pool.
    fn refill(&self, _state: &State, figure: &Figure, pool: &str) -> Result<i64> {
        Ok(figure.full(pool) - figure.now(pool))
    }

    /// Gives back up to `most` points for an effect, with all that follows from healing.
    fn regain(
        &self,
        draft: &mut Draft<'_>,
        figure: FigureId,
        pool: &str,
        most: i64,
        why: &str,
    ) -> Result<()> {
        draft.restore(figure, pool, most, why).map(drop)
    }

    /// Takes what an effect costs in a round, past any armour, with all that follows from harm.
    fn suffer(&self, draft: &mut Draft<'_>, figure: FigureId, pool: &str, harm: Sum) -> Result<()> {
        draft.drain(figure, pool, harm)
    }

    /// The conditions that the rules know.
    fn conditions(&self) -> &'static [&'static str] {
        &[]
    }

    /// The conditions that stop a figure acting.
    fn down(&self) -> &'static [&'static str] {
        &["dead", "defeated"]
    }

    /// Whether a figure has a roll to make on its turn, whatever else keeps it from acting.
    fn is_forced_to_roll(&self, _figure: &Figure) -> bool {
        false
    }

    /// Those of `down` that put a figure out of the fight, and not just out of its turns.
    fn fallen(&self) -> &'static [&'static str] {
        self.down()
    }

    /// The conditions that take a foe off the table at the next scene.
    fn beaten(&self) -> &'static [&'static str] {
        self.down()
    }

    /// Adds or removes a condition by hand, with its full effect.
    fn set_condition(
        &self,
        draft: &mut Draft<'_>,
        figure: FigureId,
        name: &str,
        on: bool,
    ) -> Result<()> {
        draft.set_condition(figure, name, on)
    }

    /// Lifts a penalty that shows among the remarks, if the figure has one of this name.
    fn lift(&self, _draft: &mut Draft<'_>, _figure: &Figure, _name: &str) -> Result<bool> {
        Ok(false)
    }

    /// A condition that a figure's pools call for and it lacks, or the reverse.
    fn mismatch(&self, _state: &State, _figure: &Figure) -> Option<(&'static str, bool)> {
        None
    }

    // Turns.

    /// "round", or the game's word for it.
    fn round(&self) -> &'static str {
        "round"
    }

    /// For effects that are timed in minutes and run down in a fight, or the reverse.
    fn rounds_a_minute(&self) -> i64 {
        10
    }

    /// Refuses a figure who may not act now, and otherwise ends in `turns::use_action`.
    fn take_turn(&self, draft: &mut Draft<'_>, figure: FigureId) -> Result<()>;

    /// The refusal that a move which takes the turn would meet: `Unable` or `OutOfTurn`.
    fn cannot_act(&self, state: &State, figure: &Figure) -> Option<Error> {
        turns::refusal_of(state, |draft| self.take_turn(draft, figure.id))
    }

    /// The refusal that a blow at this figure would meet.
    fn cannot_be_target(&self, state: &State, figure: &Figure) -> Option<Error> {
        turns::refusal_of(state, |draft| turns::require_not(draft, figure, &["dead"]))
    }

    /// Clears what lasts only as long as a figure is in a fight.
    fn leave_fight(&self, _draft: &mut Draft<'_>, _figure: FigureId) -> Result<()> {
        Ok(())
    }

    fn end_adventure(&self, _draft: &mut Draft<'_>) -> Result<()> {
        Ok(())
    }

    // Words.

    /// A pool, ability or sheet key as the table writes it.
    fn label(&self, key: &str) -> String {
        capitalised(&key.replace('-', " "))
    }

    /// Whether this is a target's own roll against someone else's move.
    fn is_resisting(&self, _resolved: &Resolved) -> bool {
        false
    }

    /// What a figure did, after its name. `{target}` and `{with}` are filled in.
    fn phrase(&self, _resolved: &Resolved) -> Option<&'static str> {
        None
    }

    /// A result as it is told, where the logged one is too bare. The audit never sees this.
    fn result_in_words(&self, _deed: &str, _result: &str) -> Option<String> {
        None
    }

    /// What the rules remember about a figure, for `status`.
    fn remarks(&self, _state: &State, _figure: &Figure) -> Vec<String> {
        Vec::new()
    }

    /// What a figure must roll before play goes on.
    fn owed_by(&self, _figure: &Figure) -> Vec<Owed> {
        Vec::new()
    }

    fn owed(&self, state: &State) -> Vec<Owed> {
        state.at_table().flat_map(|figure| self.owed_by(figure)).collect()
    }

    /// Who is to say who goes next, in a game where someone does.
    fn picker(&self, _state: &State) -> Option<FigureId> {
        None
    }

    /// What happens when everyone has acted.
    fn round_over(&self, _state: &State) -> Option<String> {
        None
    }
}
