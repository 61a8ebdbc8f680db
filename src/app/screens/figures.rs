//! A character or a foe: at a glance, and as a whole sheet.

use super::offer::Tap;
use super::{Offer, Viewer};
use crate::engine::event::{FigureId, Holder, Mark};
use crate::engine::rules::described::{Described, Takes};
use crate::engine::rules::layout::{self, Filled, FilledGroup, Input};
use crate::engine::rules::{self, effects, turns};
use crate::engine::state::{Figure, Pool};
use crate::error::Result;
use crate::history::story::{Cast, condition_words};
use crate::locks::locked;
use crate::text::{and_list, capitalised, comma_list};
use std::sync::Arc;

pub struct Gauge {
    pub label: String,
    pub now: i32,
    pub full: i32,
    pub change: Option<Offer>,
}

impl Gauge {
    pub fn level(&self) -> &'static str {
        match i64::from(self.now) * 6 / i64::from(self.full.max(1)) {
            ..2 => "low",
            2..4 => "half",
            _ => "high",
        }
    }
}

pub struct FigureCard {
    pub id: u32,
    pub name: String,
    pub player: String,
    /// For the GM, of a foe whom the players know by another name.
    pub true_name: Option<String>,

    /// The file of its small picture.
    pub portrait: Option<String>,

    pub gauges: Vec<Gauge>,
    /// What else matters at a glance, such as a defence.
    pub numbers: Vec<(String, String)>,
    pub conditions: Vec<String>,
    pub effects: Vec<String>,
    /// For a foe whose figures are hidden: "4", or "10 (Health + Morale)".
    pub damage_taken: Option<String>,
    /// Their player is not here tonight.
    pub is_away: bool,
    pub is_foe: bool,
    pub is_next: bool,
    pub has_acted: bool,
    pub is_down: bool,
    /// Its usual attack or, if it is outside the fight, joining in.
    pub shortcut: Option<Offer>,
}

pub struct Sheet {
    pub figure: FigureCard,
    pub remarks: Vec<String>,
    /// Each in words, with the way to end it.
    pub effects: Vec<(String, Option<Offer>)>,
    pub groups: Vec<SheetGroup>,
    pub belongings: Vec<Belonging>,
    pub purse: Vec<Belonging>,
    pub tools: Vec<Offer>,
    pub has_moves: bool,
}

pub struct SheetGroup {
    pub label: String,
    pub lines: Vec<SheetLine>,
}

pub struct SheetLine {
    pub label: String,
    pub value: String,
    pub is_text: bool,
    /// The effects that change it.
    pub changed_by: String,
    pub roll: Option<Offer>,
    /// The forms of all that it can roll.
    pub options: Vec<Offer>,
    pub less: Option<Offer>,
    pub more: Option<Offer>,
}

pub struct Belonging {
    pub count: i64,
    pub thing: String,
    pub offers: Vec<Offer>,
}

/// A heading, and each command under it with its summary.
pub type Menu = Vec<(&'static str, Vec<(Offer, String)>)>;

impl<'a> Viewer<'a> {
    pub(super) fn figure(&self, id: u64) -> Result<&'a Figure> {
        let id = self.state().figure(FigureId(id.try_into().unwrap_or(0)))?.id;
        self.state().get(id).ok_or_else(|| crate::error::Error::new("that figure has gone"))
    }

    pub(super) fn is_hidden(&self, figure: &Figure) -> bool {
        figure.foe && !self.is_gm()
    }

    pub(super) fn is_away(&self, figure: &Figure) -> bool {
        let all = self.snapshot.shared.attendance.as_ref();
        let tonight =
            all.zip(self.state().night).and_then(|(all, open)| all.nights.get(&open.date));
        figure
            .actor()
            .player
            .zip(tonight)
            .is_some_and(|(player, night)| night.mark(player) == Mark::Away)
    }

    pub(super) fn may_edit(&self, figure: &Figure) -> bool {
        self.is_gm() || !self.state().is_fighting(figure.id)
    }

    pub(super) fn filled(&self, figure: &Figure) -> Arc<[FilledGroup]> {
        if self.is_hidden(figure) {
            return Arc::default();
        }
        let mut sheets = locked(&self.recent.sheets);
        sheets.entry(figure.id).or_insert_with(|| layout::fill(self.state(), figure).into()).clone()
    }

    fn adjustment(&self, label: &str, figure: &Figure, pool: &Pool) -> Offer {
        let why = if self.is_gm() { "by the GM's word" } else { "by their player" };
        Offer::form(label, "adjust")
            .fixing("name", figure.id)
            .fixing("pool", &pool.name)
            .with("why", why)
            .explained("This changes the number alone: no armour counts, and no wound follows")
    }

    /// `sheet` may be empty, where the card needs no more than its gauges.
    pub(super) fn card(&self, figure: &Figure, sheet: &[FilledGroup]) -> FigureCard {
        let (state, cast) = (self.state(), Cast::of(self.state()));
        let gauge = |pool: &Pool| {
            let label = cast.rules.label(&pool.name);
            let title = format!("{label}, now {} of {}", pool.now, pool.full);
            let change = self.is_gm().then(|| self.adjustment(&title, figure, pool));
            Gauge { label, now: pool.now, full: pool.full, change }
        };
        let at_a_glance = sheet
            .iter()
            .flat_map(|group| &group.lines)
            .filter(|line| line.row.glance && line.pool.is_none());
        // The dead keep a dash, so that their row lines up with the rest.
        let shown =
            |line: &Filled| if figure.is("dead") { "–".into() } else { line.today.clone() };
        let taken = self.snapshot.shared.damage_taken.get(&figure.id);
        let taken = taken.filter(|_| self.is_hidden(figure)).map(|pools| {
            and_list(pools.iter().map(|(pool, lost)| format!("{lost} {}", cast.rules.label(pool))))
        });
        let portrait = self.snapshot.shared.pictures.portrait(figure);
        let lent = if figure.lent_to.is_some() { ", tonight" } else { "" };
        FigureCard {
            id: figure.id.0,
            name: figure.name.to_string(),
            player: figure
                .actor()
                .player
                .map(|id| format!("{}{lent}", cast.player(id)))
                .unwrap_or_default(),
            true_name: self
                .behind_the_screen()
                .and_then(|own| own.true_names.get(&figure.id))
                .map(ToString::to_string),
            portrait: portrait.map(|picture| picture.files()).map(|[_, small]| small),
            gauges: cast.tracks(figure).into_iter().take(3).map(gauge).collect(),
            numbers: at_a_glance.map(|line| (line.row.label.to_string(), shown(line))).collect(),
            conditions: figure.conditions.iter().map(|name| condition_words(name)).collect(),
            effects: figure.effects.iter().map(|effect| effect.name.to_string()).collect(),
            damage_taken: taken,
            is_away: self.is_away(figure),
            is_foe: figure.foe,
            is_next: false,
            has_acted: turns::has_acted(state, figure.id),
            is_down: !turns::is_standing(state, figure),
            shortcut: None,
        }
    }

    fn line(&self, figure: &Figure, line: &Filled) -> SheetLine {
        let mut moves: Vec<Offer> =
            line.row.rolls.iter().filter_map(|rolls| self.line_move(figure, line, rolls)).collect();
        let as_a_form = |offer: &Offer| {
            let label = self.command(&offer.command).map(|own| own.title()).unwrap_or_default();
            Offer { label, tap: Tap::Form, aim: None, ..offer.clone() }
        };
        let is_a_track = |pool: &&Pool| rules::of(self.state()).layout().is_track(&pool.name);
        let counter = line
            .pool
            .as_ref()
            .filter(|pool| moves.is_empty() && !is_a_track(pool) && self.role().plays(figure));
        let less = counter.map(|pool| {
            let spend = Offer::send(&format!("{}: one less", line.row.label), "spend");
            spend.with("name", figure.id).with("pool", &pool.name).with("points", 1)
        });
        let more = counter.filter(|_| self.command("adjust").is_some()).map(|pool| {
            let adjust = self.adjustment(&format!("{}: one more", line.row.label), figure, pool);
            Offer { tap: Tap::Send, ..adjust.with("change", "+1") }
        });
        SheetLine {
            label: line.row.label.to_string(),
            value: line.today.clone(),
            is_text: line.row.input == Input::Text,
            changed_by: comma_list(line.effects.iter().map(|(name, _)| name)),
            options: moves.iter().map(as_a_form).collect(),
            roll: (!moves.is_empty()).then(|| moves.swap_remove(0)),
            less,
            more,
        }
    }

    fn belongings(&self, figure: &Figure) -> Vec<Belonging> {
        let may_give = self.role().plays(figure) && self.command("give").is_some();
        let belonging = |(thing, count): (&crate::text::Word, i64)| {
            let has = format!("{} has {count} {thing}", figure.name);
            let give = |label| Offer::form(label, "give").fixing("thing", thing).with("count", 1);
            let hand_over = give("Hand over").fixing("from", &figure.name).explained(&has);
            let buys = format!(
                "{has}. Say what it goes on. If that is a line of the sheet, edit the sheet next"
            );
            let spend = give("Use or spend")
                .fixing("who", &figure.name)
                .fixing("spend", true)
                .explained(buys);
            let offers = [spend, hand_over].into_iter().filter(|_| may_give).collect();
            Belonging { count, thing: thing.to_string(), offers }
        };
        self.state().holdings.of(Holder::Character(figure.id)).map(belonging).collect()
    }

    /// What the party holds in common. Only the GM dips into it.
    pub(super) fn purse(&self) -> Vec<Belonging> {
        let belonging = |(thing, count): (&crate::text::Word, i64)| {
            let has = format!("The party has {count} {thing}");
            let give = |label| {
                Offer::form(label, "give").fixing("thing", thing).with("count", 1).explained(&has)
            };
            let spend = give("Use or spend").fixing("who", "party").fixing("spend", true);
            let offers = [spend, give("Hand over").fixing("from", "party")];
            let offers = offers.into_iter().filter(|_| self.is_gm()).collect();
            Belonging { count, thing: thing.to_string(), offers }
        };
        self.state().holdings.of(Holder::Party).map(belonging).collect()
    }

    pub(super) fn sheet_of(&self, figure: &Figure, filled: &[FilledGroup]) -> Sheet {
        let (state, rules) = (self.state(), rules::of(self.state()));
        let group = |group: &FilledGroup| SheetGroup {
            label: group.label.to_string(),
            lines: group.lines.iter().map(|line| self.line(figure, line)).collect(),
        };
        let effect = |effect: &crate::engine::event::Effect| {
            let end = Offer::send("End it", "effect end")
                .with("name", figure.id)
                .with("effect", &effect.name);
            (effects::describe(rules, effect), self.command("effect end").map(|_| end))
        };
        let tool = |name: &str| {
            Some(self.offer(name)?.fixing("name", figure.id)).filter(|_| self.role().plays(figure))
        };
        let picture = self.offer("picture add").map(|add| add.fixing("of", &figure.name));
        // The game's own ways to harm and to heal.
        let by_points = |(own, _): &(&Described, Offer)| {
            own.is_move()
                && !own.has_actor()
                && own.places().any(|place| matches!(place.takes, Takes::Amount | Takes::Dice))
        };
        let points = self.all_moves(figure).into_iter().filter(by_points).map(|(_, offer)| offer);

        let remarks =
            if self.is_hidden(figure) { Vec::new() } else { rules.remarks(state, figure) };
        Sheet {
            figure: self.card(figure, filled),
            remarks: remarks.iter().map(|remark| capitalised(remark)).collect(),
            effects: figure.effects.iter().map(effect).collect(),
            groups: filled.iter().map(group).collect(),
            belongings: self.belongings(figure),
            purse: if figure.foe { Vec::new() } else { self.purse() },
            tools: [
                tool("character set").filter(|_| self.may_edit(figure)),
                tool("condition").map(|own| own.with("change", "add")),
                tool("effect add"),
                picture.filter(|_| self.role().plays(figure)),
            ]
            .into_iter()
            .flatten()
            .chain(points)
            .collect(),
            has_moves: self.role().plays(figure),
        }
    }

    /// The named figure's sheet, or else that of this person's first character.
    pub fn sheet(&self, id: Option<u64>) -> Result<Option<Sheet>> {
        let own = || self.state().at_table().find(|figure| self.role().plays(figure));
        let figure = id.map(|id| self.figure(id)).transpose()?.or_else(own);
        let figure = figure.or_else(|| self.lent_out().next());
        Ok(figure.map(|figure| self.sheet_of(figure, &self.filled(figure))))
    }

    /// A figure's name, and all that can be done with it.
    pub fn menu(&self, id: u64) -> Result<(String, Menu)> {
        let figure = self.figure(id)?;
        let (moves, others): (Vec<_>, Vec<_>) = self
            .all_moves(figure)
            .into_iter()
            .partition(|(own, _)| own.is_move() || own.has_actor());
        let listed = |all: Vec<(&Described, Offer)>| {
            all.into_iter().map(|(own, offer)| (offer, own.summary())).collect::<Vec<_>>()
        };
        let mut menu = vec![("Moves", listed(moves)), ("Changes", listed(others))];
        let roll = Offer::form("Roll dice", "roll").with("by", &figure.name);
        menu[0].1.push((roll, "Any dice, for any purpose".into()));
        menu.retain(|(_, offers)| !offers.is_empty() && self.role().plays(figure));
        Ok((figure.name.to_string(), menu))
    }
}
