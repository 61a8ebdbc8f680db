//! The screen of play: the GM's Table, and a player's Play.

use super::figures::{FigureCard, Gauge, Sheet};
use super::nights::ComingNight;
use super::offer::{Advice, Tap};
use super::{Offer, Viewer};
use crate::app::views::table;

use crate::engine::event::Answer;
use crate::engine::rules::described::{Described, When};
use crate::engine::rules::{self, turns};
use crate::engine::state::{Figure, Player};
use crate::history::story::Cast;
use crate::text::{and_list, capitalised, sentence};

/// A crowd beyond this is only counted.
pub const MOST_FIGURES: usize = 60;

pub struct TableScreen {
    /// "Round 2", or where things stand outside a fight.
    pub heading: String,
    /// "Your turn", or whose it is.
    pub turn: String,
    pub is_my_turn: bool,
    /// Changes when the turn does, so that a figure which was picked gives way to the next to act.
    pub turn_key: String,
    /// What is owed or waiting for an answer.
    pub urgent: Vec<Advice>,
    /// In turn order.
    pub figures: Vec<FigureCard>,
    pub not_shown: usize,
    /// The figure whose moves are shown.
    pub chosen: Option<Sheet>,
    pub moves: Vec<Offer>,
    /// This player's characters, if they have more than one.
    pub own: Vec<(u32, String)>,
    /// Who is playing this player's characters in their place.
    pub lent: Vec<String>,
    pub tools: Vec<Offer>,
    pub due_tool: Option<&'static str>,

    pub tokens: Option<(i32, Option<Offer>)>,
    pub clocks: Vec<Gauge>,
    pub next_night: Option<ComingNight>,
}

impl TableScreen {
    pub fn is_chosen(&self, figure: &FigureCard) -> bool {
        self.chosen.as_ref().is_some_and(|sheet| sheet.figure.id == figure.id)
    }

    /// The foes who stand come before the fallen, who must not push them off a phone.
    pub fn side(&self, foes: bool) -> Vec<&FigureCard> {
        let side =
            self.figures.iter().filter(|figure| figure.is_foe == foes && !self.is_chosen(figure));
        let mut side: Vec<_> = side.collect();
        side.sort_by_key(|figure| foes && figure.is_down);
        side
    }
}

impl<'a> Viewer<'a> {
    /// Between nights, a fight that was left open and its foes are only the GM's business.
    pub(super) fn sees_the_fight(&self) -> bool {
        self.is_gm() || self.state().night.is_some()
    }

    /// Those in the fight by their order, then the rest of the party, then the other foes.
    fn in_order(&self) -> Vec<&'a Figure> {
        let state = self.state();
        let fighters = state.fight.iter().flat_map(|fight| {
            fight.order.iter().map(|place| place.figure).chain(fight.figures.iter().copied())
        });
        let mut places = std::collections::HashMap::new();
        for (at, id) in fighters.enumerate() {
            places.entry(id).or_insert(at);
        }
        let is_shown = |figure: &&Figure| !figure.foe || self.sees_the_fight();
        let mut figures: Vec<&Figure> = state.at_table().filter(is_shown).collect();
        figures.sort_by_key(|figure| {
            (!state.is_fighting(figure.id), places.get(&figure.id), figure.foe)
        });
        figures
    }

    fn row(&self, figure: &Figure, next: Option<&Figure>) -> FigureCard {
        let is_next = next.is_some_and(|next| next.id == figure.id);
        if !self.is_gm() {
            return FigureCard { is_next, ..self.card(figure, &[]) };
        }
        let (state, sheet) = (self.state(), self.filled(figure));
        let shortcut = match state.fight.is_some() && !state.is_fighting(figure.id) {
            true => Some(Offer::send("Join", "fight join").with("names", [figure.id])),
            false => {
                let usual = self.usual_moves(figure, &sheet).into_iter();
                usual
                    .filter(|usual| usual.tap == Tap::Aim)
                    .map(|usual| self.checked(usual, figure))
                    .next()
            }
        };
        let shortcut = shortcut
            .filter(|_| turns::can_act(state, figure))
            .map(|offer| Offer { detail: String::new(), ..offer });
        let mut card = FigureCard { is_next, shortcut, ..self.card(figure, &sheet) };
        let mut order = state.fight.iter().flat_map(|fight| fight.order.iter());
        // An order that was only named has no numbers.
        if let Some(own) =
            order.find(|own| own.figure == figure.id && !own.working.terms.is_empty())
            && !figure.is("dead")
        {
            card.numbers.insert(0, ("Initiative".into(), own.working.total.to_string()));
        }
        card
    }

    fn urgent(&self) -> Vec<Advice> {
        let (state, cast) = (self.state(), Cast::of(self.state()));
        let is_mine = |id| state.get(id).is_some_and(|figure| self.role().plays(figure));
        let owed = cast.rules.owed(state).into_iter().filter(|owed| is_mine(owed.figure));
        let owed = owed.map(|owed| Advice {
            text: sentence(owed.reminder),
            offers: self.fixes(&[owed.fix], None),
            ..Advice::default()
        });
        let open = self.snapshot.shared.threads.iter().rev().filter(|thread| {
            self.is_gm() && self.snapshot.shared.disputed.contains(&thread.action)
        });
        let disputes = open.take(3).filter_map(|thread| {
            let remark = thread.remarks.last()?;
            let text = format!(
                "{} on #{}: {}",
                remark.author(&cast),
                thread.action,
                crate::text::excerpt(remark.text(), 90)
            );
            let card = self.recent_story().find(|card| card.number == thread.action);
            let hint = card.map(|card| card.headline.clone()).unwrap_or_default();
            let action = card.is_none().then_some(thread.action);
            Some(Advice { text, hint, offers: self.verdicts(thread), action })
        });
        let of_the_fight = self.unseen_fight().into_iter().chain(self.latecomers());
        owed.take(3).chain(self.answers()).chain(of_the_fight).chain(disputes).collect()
    }

    fn unseen_fight(&self) -> Option<Advice> {
        let start = self.night_start().filter(|_| self.state().fight.is_some())?;
        Some(Advice {
            text: "The players' phones will show this fight once the night has started.".into(),
            offers: vec![start],
            ..Advice::default()
        })
    }

    /// Those who have joined since the order was worked out.
    fn latecomers(&self) -> Option<Advice> {
        let state = self.state();
        let order = &state.fight.as_ref().filter(|fight| !fight.order.is_empty())?.order;
        self.command("initiative").filter(|own| self.is_gm() && own.argument("names").is_some())?;
        let is_late = |figure: &&Figure| {
            turns::can_act(state, figure) && order.iter().all(|place| place.figure != figure.id)
        };
        let late: Vec<_> = state.fighters().filter(is_late).take(MOST_FIGURES).collect();
        let ids: Vec<_> = late.iter().map(|figure| figure.id).collect();
        (!late.is_empty()).then(|| Advice {
            text: format!(
                "No place in the order yet: {}.",
                and_list(late.iter().map(|own| &own.name))
            ),
            offers: vec![Offer::send("Find their place", "initiative").with("names", ids)],
            ..Advice::default()
        })
    }

    /// Those who answered no are ticked as away, and count as here if that is unticked.
    fn night_start(&self) -> Option<Offer> {
        let (offer, today) = (self.offer("night start")?, self.snapshot.today);
        let all = self.snapshot.shared.attendance.as_ref();
        let Some(night) = all.and_then(|all| all.nights.get(&today)) else { return Some(offer) };
        let said_no = |player: &&Player| {
            night.answers.get(&player.id) == Some(&Answer::No)
                && !night.marks.contains_key(&player.id)
        };
        let away: Vec<_> =
            self.state().roster_on(today).filter(said_no).map(|player| &player.name).collect();
        Some(if away.is_empty() {
            offer
        } else {
            offer.with("away", &away).fixing("present", away)
        })
    }

    /// Whose pick it is, in a game where one is made.
    fn whose_pick(&self) -> Option<String> {
        let state = self.state();
        let picker = state.get(rules::of(state).picker(state)?)?;
        let who = match self.role().plays(picker) && !self.is_gm() {
            true => "You pick".into(),
            false if self.is_away(picker) => "The GM picks".into(),
            false => format!("{} picks", picker.name),
        };
        Some(match turns::round_is_over(state) {
            true => format!("{who} who opens the next {}", rules::of(state).round()),
            false => format!("{who} who goes next"),
        })
    }

    /// This player's characters that someone else has for the night.
    pub(super) fn lent_out(&self) -> impl Iterator<Item = &'a Figure> {
        let me = self.me().map(|me| me.id);
        let is_mine = move |figure: &&Figure| me.is_some() && figure.player == me;
        self.state().at_table().filter(is_mine).filter(|figure| figure.lent_to.is_some())
    }

    /// Those who are here, and the foes who have come since the last night or, with none, those
    /// who were left standing. The GM can pick others.
    fn fight_start(&self) -> Option<Offer> {
        let (state, shared) = (self.state(), &self.snapshot.shared);
        let is_new = |foe: &Figure| shared.first_new_foe.is_some_and(|first| foe.id >= first);
        let has_new = state.foes().any(|foe| is_new(foe) && turns::is_standing(state, foe));
        let is_here = |figure: &&Figure| match figure.foe {
            true => (is_new(figure) || !has_new) && turns::is_standing(state, figure),
            false => !figure.is("dead") && !self.is_away(figure),
        };
        let names: Vec<_> = state.at_table().filter(is_here).map(|figure| figure.id).collect();
        let title = state.scene.as_deref().unwrap_or("A fight");
        Some(Offer {
            ask: vec!["names".into()],
            ..self.offer("fight start")?.with("title", title).with("names", names)
        })
    }

    fn tools(&self) -> Vec<Offer> {
        let mut tools = self.table_moves();
        if !self.is_gm() {
            let is_playing = self
                .state()
                .at_table()
                .any(|figure| self.role().plays(figure) && self.state().is_fighting(figure.id));
            tools.retain(|_| is_playing);
            return tools;
        }
        let is_open = self.state().night.is_some();
        tools.extend(self.night_start());
        tools.extend(self.fight_start().filter(|_| is_open));
        tools.extend(self.offer("fight end").map(|end| Offer { tap: Tap::Send, ..end }));
        let wings =
            self.behind_the_screen().map(|own| &own.wings).filter(|wings| !wings.is_empty());
        let bring = wings.and_then(|_| self.offer("encounter bring"));
        tools.extend(
            bring.map(|own| own.explained("Choose who comes, or nobody to bring them all")),
        );
        let foes: Vec<_> = self.state().foes().map(|foe| foe.id).collect();
        let clear = Offer::form("Clear the foes", "foe remove").with("names", &foes);
        tools.extend((self.state().fight.is_none() && !foes.is_empty()).then_some(clear));
        tools.extend(self.offer("rest").filter(|_| self.state().fight.is_none()));
        let always = ["foe add", "give", "scene", "note", "picture add", "roll", "undo"];
        tools.extend(always.into_iter().filter_map(|name| self.offer(name)));
        tools
    }

    /// The command that the GM most likely wants next, if it is one of the tools.
    fn due_tool(&self) -> Option<&'static str> {
        let state = self.state();
        let Some(fight) = &state.fight else {
            return Some(if state.night.is_none() {
                "night start"
            } else if state.foes().next().is_none() {
                "foe add"
            } else {
                "fight start"
            });
        };
        let ends_a_round = |own: &&Described| {
            own.is_move() && own.when == When::Fight && own.places().next().is_none()
        };
        if !self.has_a_foe_standing() {
            Some("fight end")
        } else if turns::round_is_over(state) {
            self.timely().find(ends_a_round).map(|own| own.name)
        } else {
            fight.order.is_empty().then_some("initiative")
        }
    }

    fn has_a_foe_standing(&self) -> bool {
        self.state().fighters().any(|figure| figure.foe && turns::is_standing(self.state(), figure))
    }

    fn clocks(&self) -> Vec<Gauge> {
        let clocks = self.state().clocks.iter().map(|clock| Gauge {
            label: clock.name.to_string(),
            now: clock.now,
            full: clock.full,
            change: self.offer("clock tick").map(|tick| tick.with("clock", &clock.name)),
        });
        clocks.collect()
    }

    /// `picked` is a figure, and the `turn_key` under which it was picked.
    pub fn table(&self, picked: Option<(u64, &str)>) -> TableScreen {
        let (state, rules) = (self.state(), rules::of(self.state()));
        let next = turns::next_to_act(state).filter(|_| self.sees_the_fight());
        let round = table::round(state).filter(|_| self.sees_the_fight());
        let turn_key = format!(
            "{}-{}",
            state.fight.as_ref().map_or(0, |fight| fight.round),
            next.map_or(0, |next| next.id.0)
        );
        let plays = |figure: &&Figure| self.role().plays(figure);
        let picked =
            picked.filter(|(_, key)| *key == turn_key).and_then(|(id, _)| self.figure(id).ok());
        let all = self.in_order();
        let waiting =
            || turns::waiting(state).into_iter().find(|figure| self.is_gm() && plays(figure));
        let chosen = picked
            .filter(plays)
            .or(next.filter(plays))
            .or_else(waiting)
            .or(all.iter().copied().find(plays));
        let filled = chosen.map(|figure| (figure, self.filled(figure)));
        let moves = filled.iter().flat_map(|(figure, sheet)| {
            self.usual_moves(figure, sheet).into_iter().map(|offer| self.checked(offer, figure))
        });
        let mut moves: Vec<Offer> = moves.collect();
        let remedies: Vec<Offer> = moves.iter().flat_map(|offer| offer.remedies.clone()).collect();
        for remedy in remedies {
            if moves.iter().all(|offer| offer.command != remedy.command) {
                moves.insert(0, remedy);
            }
        }
        let own: Vec<_> = all
            .iter()
            .copied()
            .filter(plays)
            .map(|figure| (figure.id.0, figure.name.to_string()))
            .collect();
        let is_my_turn = !self.is_gm() && next.as_ref().is_some_and(plays);
        let pick = self.whose_pick();
        let turn = match next {
            _ if round.is_none() => String::new(),
            _ if !state.fighters().any(|figure| figure.foe) => "No foe is in the fight".into(),
            _ if !self.has_a_foe_standing() => "No foe is standing".into(),
            Some(next) if turns::round_is_over(state) && !is_my_turn => {
                format!("All have acted. {} opens the next", next.name)
            }
            Some(_) if is_my_turn => "Your turn".into(),
            Some(next) => format!("{}'s turn", next.name),
            None if pick.is_some() => pick.unwrap_or_default(),
            None if turns::round_is_over(state) => format!("The {} is over", rules.round()),
            None if !self.is_gm() && chosen.is_some_and(|own| turns::has_acted(state, own.id)) => {
                "Waiting for the others".into()
            }
            None => "Anyone may go".into(),
        };
        let outside = || {
            state.scene.as_deref().map_or(
                if state.night.is_some() { "At the table" } else { "Between nights" }.into(),
                capitalised,
            )
        };
        let bowl = if self.is_gm() {
            self.offer("token award")
        } else {
            self.offer("token take").filter(|_| !own.is_empty())
        };
        let lent = |figure: &Figure| {
            let borrower = Cast::of(state).person(figure.actor());
            format!("{borrower} is playing {} tonight", figure.name)
        };
        TableScreen {
            lent: self.lent_out().map(lent).collect(),
            heading: round.unwrap_or_else(outside),
            turn,
            is_my_turn,
            turn_key,
            urgent: self.urgent(),
            figures: all.iter().take(MOST_FIGURES).map(|figure| self.row(figure, next)).collect(),
            not_shown: all.len().saturating_sub(MOST_FIGURES),
            moves,
            chosen: filled.as_ref().map(|(figure, sheet)| self.sheet_of(figure, sheet)),
            own: if self.is_gm() || own.len() < 2 { Vec::new() } else { own },
            tools: self.tools(),
            due_tool: self.due_tool(),
            tokens: rules::shows_tokens(state).then_some((state.tokens, bowl)),
            clocks: self.clocks(),
            next_night: self
                .coming()
                .into_iter()
                .next()
                .filter(|_| state.night.is_none() && !self.is_gm()),
        }
    }
}
