//! What a player may see of a foe: its name, its conditions, its dice and the damage it has taken.
//!
//! This is the one place that decides. It names every field of a figure and every kind of event,
//! so a new one does not compile until it is said here whether players may see it.

use super::{Past, Step};
use crate::engine::event::{self as e, Effect, Event, FigureId, Initiative, PlayerId, Sum, secret};
use crate::engine::rules;
use crate::engine::state::{Figure, History, State};
use crate::error::{Error, ErrorKind, Result};
use crate::text::Word;
use std::collections::BTreeMap;

/// Something from which all that players may not see has been taken. Only this module makes one.
#[derive(Clone, Default)]
pub struct ForPlayers<T>(T);

impl<T> std::ops::Deref for ForPlayers<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> ForPlayers<T> {
    pub fn into_inner(self) -> T {
        self.0
    }
}

impl ForPlayers<Step> {
    /// Leaves out more events, and their numbers from `seqs`.
    pub fn without(mut self, seqs: &mut Vec<u64>, is_secret: impl Fn(u64, &Event) -> bool) -> Self {
        let all = seqs.drain(..).zip(self.0.action.events.drain(..));
        let (kept, events) = all.filter(|(seq, event)| !is_secret(*seq, event)).unzip();
        *seqs = kept;
        self.0.action.events = events;
        self
    }
}

/// The table without the foes' sheets, pools or anything that the rules remember of them.
pub fn state(state: &State) -> ForPlayers<State> {
    state_hiding(state, |_| true)
}

/// As `state`, for only some of the foes.
pub fn state_hiding(state: &State, is_hidden: impl Fn(FigureId) -> bool) -> ForPlayers<State> {
    let mut veiled = state.clone();
    for foe in state.foes().filter(|foe| is_hidden(foe.id)) {
        veiled.figures.change(foe.id, hide_figure);
    }
    ForPlayers(veiled)
}

#[rustfmt::skip]
fn hide_figure(figure: &mut Figure) {
    let Figure {
        id: _, name: _, former_names: _, foe: _, player: _, lent_to: _, retired: _, conditions: _,
        sheet, pools, markers, effects,
    } = figure;
    *sheet = Default::default();
    pools.clear();
    markers.clear();
    *effects = effects.iter().map(name_only).collect::<Vec<_>>().into();
}

/// An action as a player sees it, and the `seq` of each event that is left in it.
/// Only the player who sent it gets its command and its nonce.
pub fn action(whole: &Step, viewer: Option<PlayerId>) -> (ForPlayers<Step>, Vec<u64>) {
    let is_own = viewer.is_some() && whole.action.sent().is_some_and(|sent| sent.player == viewer);
    let veil = Veil::of(whole);
    let visible = whole.action.numbered().filter_map(|(seq, event)| {
        let mut event = veil.event(event)?;
        match &mut event {
            Event::Sent(sent) if !is_own => sent.nonce = None,
            Event::Refused(refused) if !is_own => refused.why = "it was refused".into(),
            _ => {}
        }
        Some((seq, event))
    });
    let (seqs, events) = visible.unzip();
    let mut step =
        Step { before: state(&whole.before).0, after: state(&whole.after).0, ..whole.clone() };
    step.action.events = events;
    if !is_own {
        let declared = &mut step.action.declared;
        declared.command = Default::default();
        declared.dice.clear();
        declared.anyway = None;
    }
    (ForPlayers(step), seqs)
}

/// By foe, and then by pool.
pub type DamageTaken = BTreeMap<FigureId, BTreeMap<Word, i64>>;

/// For each foe, the harm of the blows that players have seen it take, less any that is mended.
pub fn damage_taken(past: &Past<'_>, state: &State) -> Result<DamageTaken> {
    let mut taken = DamageTaken::new();
    if state.foes().next().is_none() {
        return Ok(taken);
    }
    // The latest fight may have begun on an earlier night, and its foes may outstay it.
    let since = match &state.fight {
        Some(fight) => past.after(*past.fight(fight.number)?.actions.start())?.tip.seq,
        None => {
            past.log.last_of_kind("fight_started", past.tip.seq)?.map_or(u64::MAX, |row| row.seq)
        }
    };
    let since = since.min(past.through_last_night()?.tip.seq);
    let blows = past.of_kind_in("damaged", since..=past.tip.seq).collect::<Result<Vec<_>>>()?;
    let Some(first) = blows.first().map(|(row, _)| row.action) else { return Ok(taken) };
    // An answer decides its blow again, and tells of the harm itself.
    let answered = past.answers(first)?;
    for (row, event) in past.standing(blows)? {
        if let Event::Damaged(blow) = event
            && !answered.contains_key(&past.first_number(row.action)?)
        {
            *taken.entry(blow.figure).or_default().entry(blow.pool).or_default() += blow.lost;
        }
    }
    taken.retain(|id, pools| {
        let Some(foe) = state.get(*id).filter(|figure| figure.foe) else { return false };
        pools.retain(|pool, harm| {
            *harm = (foe.full(pool) - foe.now(pool)).min(*harm);
            *harm > 0
        });
        !pools.is_empty()
    });
    Ok(taken)
}

/// The foe whose sheet decided a refusal, if one did.
pub fn foe_behind<'s>(refusal: &Error, state: &'s State) -> Option<&'s Figure> {
    refusal.figures().iter().filter_map(|&id| state.get(FigureId(id))).find(|figure| figure.foe)
}

/// A refusal as a player gets it. One that a foe's sheet decided says only that the move failed.
pub fn refusal(refusal: Error, state: &State) -> Error {
    match foe_behind(&refusal, state) {
        Some(foe) => Error::new(format!("that cannot be done to {}", foe.name))
            .of_kind(ErrorKind::Attempted)
            .hint("ask the GM why"),
        None => refusal,
    }
}

/// The figures who act or are acted on in an event.
pub fn figures(event: &Event) -> impl Iterator<Item = FigureId> + use<> {
    let both = match event {
        Event::Resolved(e) => [Some(e.figure), e.target],
        Event::Rolled(e::Rolled { by, .. }) | Event::Totalled(e::Totalled { by, .. }) => {
            [by.figure, None]
        }
        Event::SheetChanged(e::SheetChanged { figure, .. })
        | Event::PoolRated(e::PoolRated { figure, .. })
        | Event::PoolRemoved(e::PoolRemoved { figure, .. })
        | Event::PoolChanged(e::PoolChanged { figure, .. })
        | Event::Spent(e::Spent { figure, .. })
        | Event::Adjusted(e::Adjusted { figure, .. })
        | Event::MarkerSet(e::MarkerSet { figure, .. })
        | Event::TokenTaken(e::TokenTaken { figure, .. })
        | Event::TurnKept(e::TurnKept { figure, .. })
        | Event::Answered(e::Answered { figure, .. })
        | Event::Damaged(e::Damaged { figure, .. })
        | Event::Injured(e::Injured { figure, .. })
        | Event::ConditionGained(e::ConditionGained { figure, .. })
        | Event::ConditionLost(e::ConditionLost { figure, .. })
        | Event::EffectGained(e::EffectGained { figure, .. })
        | Event::EffectEnded(e::EffectEnded { figure, .. })
        | Event::FoeAdded(e::FoeAdded { figure, .. })
        | Event::FoeRemoved(e::FoeRemoved { figure, .. })
        | Event::FigureRenamed(e::FigureRenamed { figure, .. })
        | Event::FightJoined(e::FightJoined { figure, .. })
        | Event::FightLeft(e::FightLeft { figure, .. })
        | Event::TurnTaken(e::TurnTaken { figure, .. })
        | Event::TurnGiven(e::TurnGiven { figure, .. }) => [Some(*figure), None],
        _ => [None, None],
    };
    both.into_iter().flatten()
}

/// Players see that a foe is under an effect, and not what it does or how long it has left.
fn name_only(effect: &Effect) -> Effect {
    Effect::named(effect.name.clone())
}

/// A sum that is hidden has no terms.
fn hide(sum: &mut Sum) {
    *sum = Sum { name: sum.name.clone(), terms: Vec::new(), total: 0, roll: None, reads: None };
}

/// Decides what is seen of one action's events.
pub struct Veil<'a> {
    states: [&'a State; 2],
    /// A foe acts or is acted on, so any sum may hold one of its figures.
    pub has_a_foe: bool,
}

impl<'a> Veil<'a> {
    pub fn new(events: &[Event], before: &'a State, after: &'a State) -> Self {
        let mut veil = Self { states: [before, after], has_a_foe: false };
        veil.has_a_foe = events.iter().flat_map(figures).any(|id| veil.is_foe(id));
        veil
    }

    pub fn of(step: &'a Step) -> Self {
        Self::new(&step.action.events, &step.before, &step.after)
    }

    /// A figure that neither state knows may be a foe who has left.
    pub fn is_foe(&self, id: FigureId) -> bool {
        self.states.iter().find_map(|state| state.get(id)).is_none_or(|figure| figure.foe)
    }

    fn hide_places(&self, order: &mut [Initiative]) {
        let foes = order.iter_mut().filter(|place| self.is_foe(place.figure));
        foes.for_each(|place| hide(&mut place.working));
    }

    /// The event as a player sees it, if they do.
    pub fn event(&self, event: &Event) -> Option<Event> {
        let mut seen = event.clone();
        match &mut seen {
            Event::Resolved(e) if self.has_a_foe => {
                let (rules, is_foe) = (rules::of(self.states[0]), self.is_foe(e.figure));
                e.working.retain(|sum| !is_foe && rules.uses_own_numbers(sum));
            }
            Event::Damaged(e) if self.has_a_foe => {
                hide(&mut e.working);
                e.now = if self.is_foe(e.figure) { 0 } else { e.now };
            }
            Event::PoolChanged(e) if self.is_foe(e.figure) && e.change < 0 => e.now = 0,
            Event::Answered(e) if self.has_a_foe => e.rewind.clear(),
            Event::InitiativeSet(e) => self.hide_places(&mut e.order),
            Event::InitiativeMoved(e) => self.hide_places(&mut e.places),
            Event::FightRestated(e) => self.hide_places(&mut e.order),
            Event::Revealed(e) => {
                let inner = secret::events(&e.payload)?;
                let veil = Veil::new(&inner, self.states[0], self.states[1]);
                if veil.has_a_foe {
                    let inner: Vec<Event> = inner.iter().filter_map(|e| veil.event(e)).collect();
                    e.payload = secret::payload(&(), &inner);
                }
            }
            Event::Totalled(e) if e.by.figure.is_some_and(|id| self.is_foe(id)) => return None,
            Event::Overridden(_) if self.has_a_foe => return None,
            // It may be a foe's claw or spell, so only its kind is told.
            Event::Defined(e) if !self.has_a_foe => (e.name, e.entries) = Default::default(),
            Event::Defined(_) | Event::Reconsidered(_) => return None,
            Event::EffectGained(e) if self.is_foe(e.figure) => e.effect = name_only(&e.effect),
            Event::Rolled(e) if e.purpose.starts_with(rules::rolled_lines::FOR_THE_SHEET) => {
                return None;
            }
            Event::SheetChanged(e::SheetChanged { figure, .. })
            | Event::PoolRated(e::PoolRated { figure, .. })
            | Event::PoolRemoved(e::PoolRemoved { figure, .. })
            | Event::PoolChanged(e::PoolChanged { figure, .. })
            | Event::Spent(e::Spent { figure, .. })
            | Event::Adjusted(e::Adjusted { figure, .. })
            | Event::MarkerSet(e::MarkerSet { figure, .. })
            | Event::TokenTaken(e::TokenTaken { figure, .. })
            | Event::TurnKept(e::TurnKept { figure, .. }) => {
                return (!self.is_foe(*figure)).then_some(seen);
            }
            Event::Resolved(_)
            | Event::Damaged(_)
            | Event::Overridden(_)
            | Event::CampaignStarted(_)
            | Event::AboutSet(_)
            | Event::RuleChanged(_)
            | Event::HouseRuleWritten(_)
            | Event::GameDefined(_)
            | Event::Undone(_)
            | Event::Disputed(_)
            | Event::Commented(_)
            | Event::Ruled(_)
            | Event::RuleCommented(_)
            | Event::PageWritten(_)
            | Event::FieldSet(_)
            | Event::PictureAdded(_)
            | Event::PictureRemoved(_)
            | Event::NightRecalled(_)
            | Event::GameDateSet(_)
            | Event::Given(_)
            | Event::KeySealed(_)
            | Event::KeySalted(_)
            | Event::KeyRevealed(_)
            | Event::KeyAbandoned(_)
            | Event::Rolled(_)
            | Event::Totalled(_)
            | Event::Concealed(_)
            | Event::ChatImported(_)
            | Event::PlayerAdded(_)
            | Event::PlayerLeft(_)
            | Event::PlayerReturned(_)
            | Event::PlayerRenamed(_)
            | Event::PlayerDiceChosen(_)
            | Event::CharacterAdded(_)
            | Event::CharacterAssigned(_)
            | Event::CharacterRetired(_)
            | Event::FoeAdded(_)
            | Event::FoeRemoved(_)
            | Event::FigureRenamed(_)
            | Event::NightPlanned(_)
            | Event::NightStarted(_)
            | Event::NightEnded(_)
            | Event::NightRecorded(_)
            | Event::NightCancelled(_)
            | Event::NightSummarised(_)
            | Event::AttendanceMarked(_)
            | Event::Injured(_)
            | Event::ConditionGained(_)
            | Event::ConditionLost(_)
            | Event::EffectGained(_)
            | Event::EffectEnded(_)
            | Event::TokensAwarded(_)
            | Event::TokensLost(_)
            | Event::ClockSet(_)
            | Event::ClockRemoved(_)
            | Event::Noted(_)
            | Event::SceneStarted(_)
            | Event::TimePassed(_)
            | Event::AdventureEnded(_)
            | Event::FightStarted(_)
            | Event::FightJoined(_)
            | Event::FightLeft(_)
            | Event::FightEnded(_)
            | Event::RoundStarted(_)
            | Event::TurnTaken(_)
            | Event::TurnGiven(_)
            | Event::Sent(_)
            | Event::Rekeyed(_)
            | Event::Refused(_)
            | Event::Redone(_)
            | Event::Retried(_)
            | Event::Answered(_)
            | Event::Replayed(_)
            | Event::RulingFollowed(_)
            | Event::TokensAdjusted(_)
            | Event::CharacterLent(_)
            | Event::NightAnswered(_) => {}
        }
        Some(seen)
    }
}

impl Past<'_> {
    /// As much as a player may read whole: through the last night that ended, and on until
    /// another begins or anything is veiled.
    pub fn readable(&self) -> Result<Self> {
        let mut readable = self.through_last_night()?;
        let (mut last, mut is_veiled) = (readable.tip, false);
        for step in self.walk(last.action + 1..=self.tip.action)? {
            let step = step?;
            // An amend is several actions; never cut the log between them. It may also end its night again.
            if step.action.declared.redoes.is_none() {
                if is_veiled {
                    break;
                }
                readable.tip = last;
            }
            let (action, veil) = (&step.action, Veil::of(&step));
            // A ruling can only be about foes who are readable already.
            is_veiled |= step.after.night.is_some()
                || !action.has("retried")
                    && action.events.iter().any(|e| veil.event(e).as_ref() != Some(e));
            is_veiled &= !(action.has("night_ended") && step.void.is_none());
            last = step.tip;
        }
        Ok(if is_veiled { readable } else { Self { tip: last, ..readable } })
    }
}
