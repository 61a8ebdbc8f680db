//! The table at one moment, worked out once for all the screens that will ask.

use super::story::{self, Card, RECENT};
use crate::app::access::{Asker, Role};
use crate::app::announce::{Announcing, Channel};
use crate::app::encounters::Wings;
use crate::app::grammar::Grammar;
use crate::app::links::{self, Invitations, Links};
use crate::app::visible_action::ActionFilter;
use crate::app::{App, Rescue, own_sheets};
use crate::engine::dice::key::sha256;
use crate::engine::event::{Event, FigureId, PlayerId};
use crate::engine::rules::layout::FilledGroup;
use crate::engine::state::{Figure, History, Night, Player, State};
use crate::engine::{decide, rules};
use crate::error::{Error, Result};
use crate::history::attendance::Attendance;
use crate::history::disputes::Thread;
use crate::history::hidden_foes::Identities;
use crate::history::pictures::Pictures;
use crate::history::veil::{self, ForPlayers};
use crate::history::{Past, Step};
use crate::store::Tip;
use crate::text::dates::{self, Date};
use crate::text::{Word, capitalised, count};
use std::collections::{BTreeMap, HashMap, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

/// Any player. They all see the same of each other's actions.
pub const PLAYERS: Role = Role::Player(PlayerId(0));

/// Shows that a file has changed. Opening it to see would drop SQLite's locks on it.
#[derive(Clone, Copy, PartialEq, Default)]
struct Stamp(Option<(u64, SystemTime)>);

impl Stamp {
    fn of(path: Option<&Path>) -> Self {
        let file = path.and_then(|path| path.metadata().ok());
        Self(file.and_then(|file| Some((file.len(), file.modified().ok()?))))
    }
}

/// The latest actions, as the GM or the players get them.
#[derive(Clone, Default)]
pub(super) struct Recent {
    /// Newest first.
    pub story: VecDeque<Arc<Card>>,
    /// Each as JSON for the stream, oldest first.
    events: VecDeque<(u64, Arc<str>)>,
    /// Each sheet is worked out for the first screen that wants it after an action.
    pub sheets: Arc<Mutex<Sheets>>,
}

type Sheets = HashMap<FigureId, Arc<[FilledGroup]>>;

/// What the GM and the players see alike.
#[derive(Clone, Default)]
pub(super) struct Shared {
    pub tip: Tip,
    /// Where the last night ended.
    pub ended: Tip,
    /// The row before that action, from which a phone can check.
    pub resume: Tip,
    pub attendance: Option<Arc<Attendance>>,
    pub threads: Arc<Vec<Thread>>,
    /// The actions whose disputes are open, and which have not been undone meanwhile.
    pub disputed: Vec<u64>,
    pub pictures: Arc<Pictures>,

    pub damage_taken: veil::DamageTaken,
    /// The first foe to have come since the last night ended.
    pub first_new_foe: Option<FigureId>,
    pub players_own_sheets: bool,
    /// Who may answer the latest blow or roll, and with what.
    pub answers: Arc<[decide::Offer]>,
}

/// What only the GM knows of the foes at the table.
#[derive(Clone, Default)]
pub(super) struct BehindTheScreen {
    pub true_names: BTreeMap<FigureId, Word>,
    /// Who waits in the wings: "2 Imp".
    pub wings: Vec<String>,
}

#[derive(Clone)]
pub struct Snapshot {
    pub path: Option<PathBuf>,
    pub today: Date,
    pub links: Links,
    pub grammar: Grammar,
    /// Why the file cannot be read just now.
    pub trouble: Option<Error>,
    pub rescues: Arc<[Rescue]>,
    /// The same in every copy of this campaign.
    pub campaign: String,
    pub channel: Channel,
    pub(super) shared: Shared,
    stamp: Stamp,
    /// Of the GM's private records.
    revision: u64,
    /// By each key's digest, so that the time of a look-up says nothing of the keys.
    seats: Arc<HashMap<[u8; 32], Role>>,
    gm: (State, Recent),
    behind_the_screen: BehindTheScreen,
    players: (ForPlayers<State>, Recent),
}

/// One person, and the table as they may see it. Only `Snapshot::viewer` makes one.
pub struct Viewer<'a> {
    pub asker: Asker,
    pub(super) snapshot: &'a Snapshot,
    state: &'a State,
    pub(super) recent: &'a Recent,
}

/// How far the log went when a stream last looked.
#[derive(Clone, Copy, PartialEq)]
pub struct Position(Tip);

impl Position {
    pub fn events(self) -> u64 {
        self.0.seq
    }
}

fn seats(links: &Links, state: &State, today: Date) -> Arc<HashMap<[u8; 32], Role>> {
    let players = links::seated(state, today).map(|p| (Some(p), Role::Player(p.id)));
    let seat = |(player, role)| (sha256(&[links.key(player).as_bytes()]), role);
    Arc::new(players.chain([(None, Role::Gm)]).map(seat).collect())
}

/// Whether an action only adds to the story, and leaves the rest of the past as it was.
fn is_routine(step: &Step) -> bool {
    let is_routine = |event: &Event| {
        Night::date_of(event).is_none()
            && event.subject().is_none()
            && !matches!(
                event,
                Event::FigureRenamed(_) | Event::PictureAdded(_) | Event::PictureRemoved(_)
            )
    };
    step.action.reaches_back().is_empty()
        && step.before.players == step.after.players
        && step.action.events.iter().all(is_routine)
}

impl BehindTheScreen {
    fn read(past: &Past<'_>, state: &State) -> Result<Self> {
        if state.foes().next().is_none() {
            return Ok(Self::default());
        }
        let identities = Identities::read(past)?.0;
        let waiting = Wings::read(past.log, state)?.waiting(past)?;
        let true_name = |foe: &Figure| Some((foe.id, identities.get(&foe.id)?.true_name.clone()?));
        Ok(Self {
            true_names: state.foes().filter_map(true_name).collect(),
            wings: waiting.iter().map(|(_, group)| group.to_string()).collect(),
        })
    }
}

impl Snapshot {
    pub fn before_any_log(app: &mut App, links: Links) -> Result<Self> {
        let today = app.now().date_naive();
        Ok(Self {
            path: None,
            today,
            seats: seats(&links, &State::default(), today),
            links,
            grammar: app.grammar().clone(),
            trouble: None,
            rescues: Arc::default(),
            campaign: String::new(),
            channel: Channel::default(),
            shared: Shared::default(),
            stamp: Stamp::default(),
            revision: 0,
            gm: Default::default(),
            behind_the_screen: BehindTheScreen::default(),
            players: Default::default(),
        })
    }

    pub fn viewer(&self, role: Role) -> Viewer<'_> {
        let owns_sheets = self.shared.players_own_sheets;
        let asker = Asker { role, remote: true, owns_sheets, ..Asker::default() };
        match role {
            Role::Gm => Viewer { asker, snapshot: self, state: &self.gm.0, recent: &self.gm.1 },
            Role::Player(_) => {
                Viewer { asker, snapshot: self, state: &self.players.0, recent: &self.players.1 }
            }
        }
    }

    pub fn seat(&self, key: &str) -> Option<Role> {
        self.seats.get(&sha256(&[key.as_bytes()])).copied()
    }

    /// The key of the link that this calendar's key goes with.
    pub fn key_for_calendar(&self, calendar: &str) -> Option<String> {
        let people = links::seated(&self.gm.0, self.today).map(Some).chain([None]);
        let digest = |key: &str| sha256(&[key.as_bytes()]);
        let mut keys = people.map(|person| self.links.key(person));
        keys.find(|key| digest(&Links::calendar_key(key)) == digest(calendar))
    }

    /// Where the last night ended and, between nights, how far the file has gone since.
    pub fn to_back_up(&self) -> (Position, Option<(Position, u64)>) {
        let since = self.gm.0.night.is_none().then_some((self.position(), self.revision));
        (Position(self.shared.ended), since)
    }

    /// One line on the campaign, for a list of them.
    pub fn summary(&self) -> String {
        let state = &self.gm.0;
        let standing = match (state.night, state.latest_night) {
            (Some(_), _) => "a night is open".into(),
            (_, Some(date)) => format!("last played on {}", dates::long(date)),
            _ => "not played yet".into(),
        };
        let players = count(links::seated(state, self.today).count(), "player");
        format!("{} · {players} · {standing}", capitalised(rules::of(state).title()))
    }

    pub fn title(&self) -> &str {
        &self.gm.0.campaign.title
    }

    pub fn invitations(&self) -> Invitations {
        self.links.invitations(&self.gm.0, self.today, None)
    }

    pub fn last_action(&self) -> u64 {
        self.shared.tip.action
    }

    pub fn position(&self) -> Position {
        Position(self.shared.tip)
    }

    /// False means that the log has been cut short or replaced since.
    pub fn continues(&self, Position(earlier): Position) -> bool {
        self.shared.tip.seq > earlier.seq || self.shared.tip == earlier
    }

    pub fn file_has_changed(&self) -> bool {
        Stamp::of(self.path.as_deref()) != self.stamp
    }

    pub fn troubled(&self, trouble: Error, url: String) -> Self {
        let stamp = Stamp::of(self.path.as_deref());
        let mut now = Self { trouble: Some(trouble), stamp, ..self.clone() };
        now.links.url = url;
        now
    }

    pub fn is_news_after(&self, before: &Self) -> bool {
        self.shared.tip != before.shared.tip
            || self.seats != before.seats
            || (self.today, self.revision) != (before.today, before.revision)
    }

    /// The table as the log has it now, served at `url`. One that nobody has open needs no spare.
    pub fn next(&self, app: &mut App, url: &str, keeps_a_spare: bool) -> Result<Self> {
        let stamp = Stamp::of(app.path.as_deref());
        let mut now = Self { path: app.path.clone(), stamp, ..self.clone() };
        now.links.url = url.into();
        if now.path.is_none() {
            return Ok(now);
        }
        if keeps_a_spare {
            app.watch()?;
        }
        if !keeps_a_spare || self.links.url != url {
            app.get_ready_to_serve(url, Links::new()?)?;
        }
        now.trouble = None;
        now.grammar = app.grammar().clone();
        let visible = app.visible_to(Role::Gm)?;
        let (past, state) = (visible.past, visible.state);
        if let Some(mut links) = Links::read(past.log)? {
            links.url = url.into();
            now.links = links;
        }
        now.campaign = crate::app::restore::campaign(&past)?;
        now.revision = past.log.revision()?;
        now.channel = Announcing::read(past.log)?.channel;
        now.today = visible.today;
        now.seats = seats(&now.links, &state, now.today);
        now.shared.tip = past.tip;
        now.shared.players_own_sheets = own_sheets::are_on(past.log)?;
        if (past.tip, now.today) != (self.shared.tip, self.today) {
            now.players.0 = veil::state(&state);
            now.gm.0 = state;
            now.read_the_past(self, past)?;
        }
        Ok(now)
    }

    /// Adds to what `before` had where that is enough, and otherwise reads it afresh.
    fn read_the_past(&mut self, before: &Self, past: Past<'_>) -> Result<()> {
        let (filter, known, last) =
            (ActionFilter::new(past, &self.gm.0)?, before.shared.tip, past.tip.action);
        let goes_on = known.seq > 0 && past.log.holds(&known)? && last - known.action <= RECENT;
        let steps = goes_on.then(|| past.walk(known.action + 1..=last)).transpose()?;
        let steps = steps.into_iter().flatten().collect::<Result<Vec<Step>>>()?;
        let is_routine = goes_on && self.today == before.today && steps.iter().all(is_routine);
        let sides = [
            (Role::Gm, &self.gm.0, &mut self.gm.1),
            (PLAYERS, &*self.players.0, &mut self.players.1),
        ];
        for (role, state, recent) in sides {
            recent.sheets = Arc::default();
            recent.events.retain(|(number, _)| goes_on && number + RECENT > last);
            for seen in steps.iter().map(|step| filter.for_role(step, role)) {
                recent.events.push_back((seen.step().action.number, seen.to_json(state).into()));
                recent.story.push_front(Card::of(&seen, state).into());
            }
            recent.story.truncate(RECENT as usize);
            if !is_routine {
                recent.story =
                    story::cards(&filter, role, state, last)?.into_iter().map(Arc::new).collect();
            }
        }
        let (shared, state) = (&mut self.shared, &self.gm.0);
        shared.answers = decide::offers(&past, &past, state)?.into();
        shared.ended = filter.ended;
        let foes_have_changed = steps.iter().any(|step| {
            step.action.has("foe_added")
                || step.action.has("fight_started")
                || step.action.has("fight_ended")
        });
        if !is_routine || foes_have_changed {
            self.behind_the_screen = BehindTheScreen::read(&past, state)?;
        }
        shared.resume = past.log.tip_after(filter.ended.action.saturating_sub(1))?;
        if !is_routine {
            shared.attendance = Some(Attendance::read(&past, state, self.today)?.into());
            shared.threads = past.threads()?.into();
            shared.disputed.clear();
            for thread in shared.threads.iter().filter(|thread| thread.standing() == "open") {
                if past.step(past.latest_number(thread.action)?)?.void.is_none() {
                    shared.disputed.push(thread.action);
                }
            }
            shared.pictures = past.pictures()?.into();
        }
        if !is_routine || steps.iter().any(|step| !step.before.foes().eq(step.after.foes())) {
            shared.damage_taken = veil::damage_taken(&past, state)?;
            let added = past.of_kind_in("foe_added", filter.ended.seq..=past.tip.seq).next();
            shared.first_new_foe =
                added.transpose()?.and_then(|(_, added)| veil::figures(&added).next());
        }
        Ok(())
    }
}

impl<'a> Viewer<'a> {
    pub(super) fn state(&self) -> &'a State {
        self.state
    }

    pub(super) fn behind_the_screen(&self) -> Option<&'a BehindTheScreen> {
        self.is_gm().then_some(&self.snapshot.behind_the_screen)
    }

    pub fn role(&self) -> Role {
        self.asker.role
    }

    pub fn is_gm(&self) -> bool {
        self.role() == Role::Gm
    }

    pub(super) fn me(&self) -> Option<&'a Player> {
        if let Role::Player(id) = self.role() { self.state.player(id).ok() } else { None }
    }

    /// The stream's events from this action on, if they are all still in memory.
    pub fn events_from(&self, first: u64) -> Option<Vec<(u64, Arc<str>)>> {
        let at = self.recent.events.iter().position(|(number, _)| *number == first)?;
        Some(self.recent.events.range(at..).cloned().collect())
    }

    /// The last row of an export: for a player, the end of the last night.
    pub fn last_exported_row(&self) -> u64 {
        let shared = &self.snapshot.shared;
        if self.is_gm() { shared.tip.seq } else { shared.ended.seq }
    }
}
