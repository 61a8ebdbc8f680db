//! DragonQuest, with one table's trial of opposed rolling.

mod actions;
mod aimed;
mod attack;
mod blows;
mod casting;
mod chances;
mod data;
mod formula;
mod healing;
mod initiative;
mod injuries;
mod lasting;
mod layout;
mod magic;
mod moves;
mod natural_weapons;
mod prose;
mod pulse;
mod quality;
mod sheet;
mod shown;
mod skills;
mod spells;
mod syntax;
mod terms;
mod weapons;
mod wounds;

pub use moves::Move;

use super::described::{Described, Fields};
use super::layout::Layout;
use super::options::{RuleOption, Topic};
use super::sheet::{CheckedLine, Field, Pair, own_name};
use super::{Draft, RuleSet};
use crate::engine::event::{FigureId, Resolved, Sum, Value};
use crate::engine::state::{Figure, State};
use crate::error::{Result, refuse};
use crate::text::Word;

pub struct DragonQuest;

/// Revision 1 differs from the book on missiles, negative EN, unarmed damage, the main gauche,
/// casting, and when an injury is forgotten.
fn is_corrected(draft: &Draft<'_>) -> bool {
    draft.circumstances.revision >= 2
}

/// Revision 3 brought effects, and with them all that an injury leaves behind.
fn has_effects(draft: &Draft<'_>) -> bool {
    draft.circumstances.revision >= 3
}

fn by_the_book(state: &State) -> bool {
    state.campaign.options.get("book").is_some_and(|value| value == "on")
}

pub fn decide(draft: &mut Draft<'_>, play: &Move) -> Result<()> {
    match play {
        Move::Attack(attack) => attack::attack(draft, attack),
        Move::Evade { name } => actions::take_stance(draft, *name, "evading"),
        Move::Withdraw { name } => actions::take_stance(draft, *name, "withdrawing"),
        Move::Aim { name } => actions::take_stance(draft, *name, "aiming"),
        Move::Recover { name } => actions::recover(draft, *name),
        Move::Stand { name } => actions::stand(draft, *name),
        Move::Ready { name, weapon } => actions::ready(draft, *name, weapon),
        Move::Prepare { name, spell } => magic::prepare(draft, *name, spell),
        Move::Cast(cast) => magic::cast(draft, cast),
        Move::Intend { name, activity, which } => {
            initiative::intend(draft, *name, activity, which.as_deref())
        }
        Move::Initiative { names } => initiative::set(draft, names),
        Move::Pulse {} => pulse::end(draft, None),
        Move::Check { name, stat, times } => actions::check(draft, *name, stat, *times),
        Move::Test(test) => skills::test(draft, test),
        Move::Damage(harm) => actions::harm(draft, harm),
        Move::Heal { name, amount, en, why } => healing::heal(draft, *name, *amount, *en, why),
        Move::Rest { names } => healing::rest(draft, names),
        Move::Mend { name, injury } => injuries::mend(draft, *name, injury.as_deref()),
        Move::TimePass { minutes } => lasting::pass_time(draft, *minutes),
        Move::WeaponDefine { name, figures } => weapons::define(draft, name, figures),
        Move::SpellDefine(spell) => spells::define(draft, &spell.name, &spell.figures),
        Move::SpellImport { spells } => {
            spells.iter().try_for_each(|spell| spells::define(draft, &spell.name, &spell.figures))
        }
        Move::SkillDefine(skill) => skills::define(draft, &skill.name, &skill.figures),
    }
}

pub fn played_by(play: &Move, _state: &State) -> Option<FigureId> {
    match play {
        Move::Attack(attack) => Some(attack.name),
        Move::Cast(cast) => Some(cast.name),
        Move::Test(test) => Some(test.name),
        Move::Evade { name }
        | Move::Withdraw { name }
        | Move::Aim { name }
        | Move::Recover { name }
        | Move::Stand { name }
        | Move::Ready { name, .. }
        | Move::Intend { name, .. }
        | Move::Check { name, .. }
        | Move::Prepare { name, .. } => Some(*name),
        _ => None,
    }
}

impl RuleSet for DragonQuest {
    fn name(&self) -> &'static str {
        "dragonquest"
    }

    fn title(&self) -> &'static str {
        "DragonQuest"
    }

    fn options(&self) -> &'static [RuleOption] {
        prose::OPTIONS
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

    fn complete(&self, command: &str, fields: &mut Fields, state: &State) -> Result<()> {
        syntax::complete(command, fields, state)
    }

    fn uses_own_numbers(&self, sum: &Sum) -> bool {
        ["strike chance", "chance", "resistance", "injury", "fatal", "current IV", "healing"]
            .contains(&sum.name.as_str())
            && sum.terms.iter().all(|term| term.name != "target exhausted")
    }

    fn layout(&self) -> &Layout {
        &layout::LAYOUT
    }

    fn field(&self, key: &str, _foe: bool, state: &State) -> Result<Field> {
        sheet::field(key, state)
    }

    fn pool_of<'a>(&self, key: &'a str) -> Option<&'a str> {
        ["ft", "en"].contains(&key).then_some(key)
    }

    fn complete_sheet(&self, lines: &mut Vec<CheckedLine>, _foe: bool) -> Option<String> {
        sheet::complete(lines)
    }

    fn after_sheet(
        &self,
        draft: &mut Draft<'_>,
        figure: FigureId,
        lines: &[CheckedLine],
    ) -> Result<()> {
        sheet::after_change(draft, figure, lines)
    }

    fn define(
        &self,
        draft: &mut Draft<'_>,
        what: &str,
        name: &str,
        figures: &[Pair],
    ) -> Result<()> {
        match what {
            "weapon" => weapons::define(draft, &own_name(name)?, figures),
            spells::SPELL => spells::define(draft, name, figures),
            skills::SKILL => skills::define(draft, name, figures),
            _ => {
                refuse!("DragonQuest has no {what} that a table can define"; "take it out of the file")
            }
        }
    }

    fn read_spells(&self, file: &str, text: &str, state: &State) -> Result<super::Move> {
        spells::read_file(file, text, state).map(super::Move::Dragonquest)
    }

    fn reading(&self, state: &State, figure: &Figure, name: &str) -> Option<Result<Value>> {
        shown::reading(state, figure, name)
    }

    fn to_roll(&self, state: &State, figure: &Figure, key: &str) -> Option<String> {
        shown::chance(state, figure, key).map(|chance| format!("{chance}%"))
    }

    fn regain(
        &self,
        draft: &mut Draft<'_>,
        figure: FigureId,
        pool: &str,
        most: i64,
        why: &str,
    ) -> Result<()> {
        healing::regain(draft, figure, pool, most, why)
    }

    fn suffer(&self, draft: &mut Draft<'_>, figure: FigureId, pool: &str, harm: Sum) -> Result<()> {
        if !self.layout().is_track(pool) {
            return draft.drain(figure, pool, harm);
        }
        let hit = wounds::Hit {
            to_en: pool == "en",
            past_armour: true,
            stuns: false,
            ..wounds::Hit::new(harm)
        };
        wounds::strike(draft, figure, hit).map(drop)
    }

    fn read_attacks(&self, line: &str, state: &State) -> Option<super::sheet::Sheet> {
        natural_weapons::read(line, state)
    }

    fn may_go_negative(&self, pool: &str) -> bool {
        pool == "en"
    }

    fn conditions(&self) -> &'static [&'static str] {
        wounds::CONDITIONS
    }

    fn down(&self) -> &'static [&'static str] {
        wounds::DOWN
    }

    fn set_condition(
        &self,
        draft: &mut Draft<'_>,
        figure: FigureId,
        name: &str,
        on: bool,
    ) -> Result<()> {
        if on { wounds::inflict(draft, figure, name) } else { wounds::lift(draft, figure, name) }
    }

    fn mismatch(&self, _state: &State, figure: &Figure) -> Option<(&'static str, bool)> {
        wounds::mismatch(figure)
    }

    fn round(&self) -> &'static str {
        "pulse"
    }

    fn rounds_a_minute(&self) -> i64 {
        lasting::A_MINUTE
    }

    fn take_turn(&self, draft: &mut Draft<'_>, figure: FigureId) -> Result<()> {
        pulse::take_turn(draft, figure, &pulse::Turn { while_stunned: true, ..Default::default() })
            .map(drop)
    }

    fn leave_fight(&self, draft: &mut Draft<'_>, figure: FigureId) -> Result<()> {
        lasting::leave_fight(draft, figure)?;
        draft.clear_conditions(figure, wounds::STANCES)?;
        draft.clear_markers(figure, |marker| {
            pulse::TIMED.contains(&marker)
                || [wounds::FREE_RECOVERY, magic::PREPARED].contains(&marker)
        })
    }

    fn end_adventure(&self, draft: &mut Draft<'_>) -> Result<()> {
        wounds::all_come_round(draft)?;
        lasting::run_down(draft, i64::MAX)
    }

    fn label(&self, key: &str) -> String {
        sheet::label(key)
    }

    fn is_resisting(&self, resolved: &Resolved) -> bool {
        resolved.deed == "resist"
    }

    fn phrase(&self, resolved: &Resolved) -> Option<&'static str> {
        Some(match resolved.deed.as_str() {
            "attack" if resolved.with.as_deref() == Some(weapons::UNARMED) => {
                "attacks {target} unarmed"
            }
            "attack" => "attacks {target} with the {with}",
            "riposte" => "strikes back at {target}",
            "injury" => "rolls for an injury",
            "survive" => "rolls to survive it",
            "stay-conscious" => "checks to stay conscious",
            "keep-weapon" => "checks to keep hold of the {with}",
            "keep-footing" => "checks to stay upright",
            "recover" => "tries to shake off the stun",
            "resist-stun" => "rolls to avoid a stun",
            "ready" => "readies the {with}",
            "prepare" => "prepares {with}",
            "concentrate" => "checks to keep the spell prepared",
            "trigger" => "uses a stored {with}",
            "cast" => "casts {with}",
            "resist" => "tries to resist",
            "intend" => "means to act",
            "check" => "checks {with}",
            "test" if resolved.with.is_some() => "rolls {with}",
            "test" => "rolls",
            "fumble" => "rolls for the fumble",
            "backfire" => "rolls for the backfire",
            "mend" => "has mended",
            "harm" => "is harmed",
            "heal" => "is healed",
            _ => return None,
        })
    }

    fn result_in_words(&self, deed: &str, result: &str) -> Option<String> {
        match deed {
            "fumble" | "backfire" if result.ends_with("table") => {
                Some(format!("{result}. Look it up in the book"))
            }
            // A spell works no better for its quality.
            "cast" | "trigger" if result.starts_with("quality") => Some("success".into()),
            "test" if result.starts_with("quality") => Some(format!("success, {result}")),
            _ => None,
        }
    }

    fn remarks(&self, state: &State, figure: &Figure) -> Vec<String> {
        sheet::remarks(state, figure)
    }

    fn round_over(&self, _state: &State) -> Option<String> {
        Some("The next action starts a new pulse.".into())
    }
}
