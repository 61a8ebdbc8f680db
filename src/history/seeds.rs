//! The seeds that the GM's own file holds: today's, and those that it has put away.

use crate::engine::dice::key::{Seed, from_hex};
use crate::error::Result;
use crate::store::Log;
use std::collections::BTreeMap;

const FORMER: &str = "former-seeds";

#[derive(Clone, Default)]
pub struct Seeds {
    pub current: Option<Seed>,
    /// By the action that replaced each. They open the secrets that were made under them.
    pub former: BTreeMap<u64, Seed>,
}

impl Seeds {
    pub fn read(log: &Log) -> Result<Self> {
        let lines = log.setting(FORMER)?.unwrap_or_default();
        let former = lines.lines().filter_map(|line| {
            let (action, master) = line.split_once(' ')?;
            Some((action.parse().ok()?, Seed(from_hex(master)?)))
        });
        Ok(Self { current: log.seed()?.map(Seed), former: former.collect() })
    }

    pub fn put_away(log: &Log, action: u64, seed: &Seed) -> Result<()> {
        let lines = log.setting(FORMER)?.unwrap_or_default();
        log.store_setting(FORMER, &format!("{lines}{action} {}\n", hex::encode(seed.0)))
    }

    pub fn all(&self) -> impl Iterator<Item = &Seed> {
        self.current.iter().chain(self.former.values())
    }
}
