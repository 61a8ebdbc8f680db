//! What to call people and things.

use crate::engine::event::{Actor, Entry, FigureId, Gone, PlayerId};
use crate::engine::rules::{self, RuleSet};
use crate::engine::state::{Figure, Pool, State};

/// States to look names up in, the first that knows one winning.
pub struct Cast<'a> {
    states: [&'a State; 3],
    gone: &'a [Gone],
    pub rules: &'static dyn RuleSet,
}

impl<'a> Cast<'a> {
    pub fn new(states: [&'a State; 3]) -> Self {
        Self { states, gone: &[], rules: rules::of(states[0]) }
    }

    pub fn with<'b>(&self, gone: &'b [Gone]) -> Cast<'b>
    where
        'a: 'b,
    {
        Cast { gone, ..*self }
    }

    pub fn of(state: &'a State) -> Self {
        Self::new([state; 3])
    }

    /// The one whose rules and definitions give things their names.
    pub fn state(&self) -> &'a State {
        self.states[0]
    }

    pub fn figure(&self, id: FigureId) -> &'a str {
        let known = self.states.iter().find_map(|state| state.get(id)).map(|figure| &figure.name);
        let gone = || self.gone.iter().find(|gone| gone.figure == id).map(|gone| &gone.name);
        known.or_else(gone).map_or("someone", |name| name)
    }

    /// The name that a figure had before the action.
    pub fn figure_was(&self, id: FigureId) -> &'a str {
        self.states[2].get(id).map_or_else(|| self.figure(id), |figure| &figure.name)
    }

    /// Whether a figure's sheet had this line before the action.
    pub fn had(&self, id: FigureId, line: &Entry) -> bool {
        self.states[2].get(id).is_some_and(|figure| figure.sheet.contains(line))
    }

    pub fn player(&self, id: PlayerId) -> &'a str {
        let mut players = self.states.iter().flat_map(|state| state.players.iter());
        players.find(|player| player.id == id).map_or("someone", |player| &player.name)
    }

    pub fn player_was(&self, id: PlayerId) -> &'a str {
        self.states[2].player(id).map_or("someone", |player| &player.name)
    }

    pub fn gm(&self) -> &'a str {
        self.states[0].campaign.gm.as_deref().unwrap_or("The GM")
    }

    /// The one in the story: the figure if there is one.
    pub fn actor(&self, actor: Actor) -> &'a str {
        match (actor.figure, actor.player) {
            (Some(figure), _) => self.figure(figure),
            (None, Some(player)) => self.player(player),
            (None, None) => self.gm(),
        }
    }

    /// The one at the table: the player if there is one.
    pub fn person(&self, actor: Actor) -> &'a str {
        actor.player.map_or_else(|| self.actor(actor), |player| self.player(player))
    }

    /// "Health 7/10".
    pub fn pool(&self, pool: &Pool) -> String {
        format!("{} {}/{}", self.rules.label(&pool.name), pool.now, pool.full)
    }

    /// The pools that show how hurt a figure is.
    pub fn tracks<'f>(&self, figure: &'f Figure) -> Vec<&'f Pool> {
        match &self.rules.layout().tracks[..] {
            [] => figure.pools.iter().collect(),
            tracks => tracks.iter().filter_map(|track| figure.pool(track)).collect(),
        }
    }

    /// The pools that are not tracks.
    pub fn others<'f>(&self, figure: &'f Figure) -> Vec<&'f Pool> {
        let tracks = &self.rules.layout().tracks;
        figure
            .pools
            .iter()
            .filter(|pool| !tracks.is_empty() && !tracks.contains(&pool.name))
            .collect()
    }

    /// "Health -2/10, Morale 8/8, hurt".
    pub fn wounds(&self, figure: &Figure) -> String {
        self.describe(figure, Vec::new())
    }

    /// As `wounds`, with any other pool that is not full.
    pub fn standing(&self, figure: &Figure) -> String {
        self.describe(
            figure,
            self.others(figure).into_iter().filter(|pool| pool.now != pool.full).collect(),
        )
    }

    fn describe(&self, figure: &Figure, others: Vec<&Pool>) -> String {
        let pools = self.tracks(figure).into_iter().chain(others).map(|pool| self.pool(pool));
        let conditions = figure.conditions.iter().map(|name| condition_words(name));
        crate::text::comma_list(pools.chain(conditions))
    }
}

pub fn condition_words(condition: &str) -> String {
    condition.replace('-', " ")
}
