//! Who came to which night.

use super::Past;
use crate::engine::event::{Answer, Mark};
use crate::engine::state::{History, Night, NightState, Player, State};
use crate::error::Result;
use crate::text::{Word, dates::Date};
use std::collections::BTreeMap;
use std::sync::Arc;

pub struct Attendance {
    pub players: Arc<Vec<Player>>,
    pub nights: BTreeMap<Date, Night>,
    /// A planned night after this day has not happened, so word of an absence is not yet one.
    pub today: Date,
}

/// A player's nights, by mark.
#[derive(Debug, Default)]
pub struct Tally {
    pub present: Vec<Date>,
    pub late: Vec<Date>,
    pub away: Vec<Date>,
    /// Nights that were played, with no word of this player.
    pub unknown: Vec<Date>,
}

impl Tally {
    pub fn attended(&self) -> usize {
        self.present.len() + self.late.len()
    }

    /// The nights for which it is known whether they came.
    pub fn known(&self) -> usize {
        self.attended() + self.away.len()
    }
}

/// A player's mark, or none where the night counts for nothing.
pub fn mark(date: Date, night: &Night, player: &Player) -> Option<Mark> {
    (night.state != NightState::Cancelled && player.is_member_on(date))
        .then(|| night.mark(player.id))
}

impl Attendance {
    pub fn read(past: &Past<'_>, state: &State, today: Date) -> Result<Self> {
        Ok(Self::of(past.nights()?, state, today))
    }

    pub fn of(nights: BTreeMap<Date, Night>, state: &State, today: Date) -> Self {
        Self { players: state.players.clone(), nights, today }
    }

    pub fn marked(&self, date: Date, wanted: Mark) -> Vec<&Player> {
        let has = |player: &&Player| {
            self.nights.get(&date).and_then(|night| mark(date, night, player)) == Some(wanted)
        };
        self.players.iter().filter(has).collect()
    }

    pub fn names(&self, date: Date, mark: Mark) -> Vec<&str> {
        self.marked(date, mark).into_iter().map(|player| player.name.as_str()).collect()
    }

    /// Who said yes, no and maybe.
    pub fn answers(&self, date: Date) -> [(Answer, Vec<Word>); 3] {
        let of = |player: &Player| self.nights.get(&date)?.answers.get(&player.id).copied();
        [Answer::Yes, Answer::No, Answer::Maybe].map(|answer| {
            let players = self.players.iter().filter(|player| of(player) == Some(answer));
            (answer, players.map(|player| player.name.clone()).collect())
        })
    }

    /// How many came, if anything is known of that.
    pub fn headcount(&self, date: Date) -> Option<usize> {
        let night = self.nights.get(&date).filter(|night| night.state == NightState::Played)?;
        let came = self.marked(date, Mark::Present).len() + self.marked(date, Mark::Late).len();
        let stated = self.stated(date, night).map(|all| all as usize);
        stated.or((came > 0).then_some(came))
    }

    /// A record's "all 6 present", while the marks do not say who they all were.
    pub fn stated(&self, date: Date, night: &Night) -> Option<u32> {
        let came = self
            .players
            .iter()
            .filter(|player| mark(date, night, player).is_some_and(Mark::attended));
        night
            .all_present
            .filter(|&all| night.state == NightState::Played && came.count() < all as usize)
    }

    pub fn tally(&self, player: &Player, dates: impl std::ops::RangeBounds<Date>) -> Tally {
        let mut tally = Tally::default();
        for (&date, night) in self.nights.range(dates) {
            let played = night.state == NightState::Played;
            match mark(date, night, player).filter(|_| played || date <= self.today) {
                Some(Mark::Present) => tally.present.push(date),
                Some(Mark::Late) => tally.late.push(date),
                Some(Mark::Away) => tally.away.push(date),
                Some(Mark::Unknown) if played => tally.unknown.push(date),
                _ => {}
            }
        }
        tally
    }
}
