//! The rules that the table has written in prose.

use super::Past;
use crate::engine::event::{Event, HouseRuleWritten};
use crate::error::Result;
use crate::text::names;

impl Past<'_> {
    /// The latest wording of each, in the order that they were first written.
    pub fn house_rules(&self) -> Result<Vec<HouseRuleWritten>> {
        let mut rules: Vec<HouseRuleWritten> = Vec::new();
        for (_, event) in self.standing_of_kinds(&["house_rule_written"])? {
            if let Event::HouseRuleWritten(rule) = event {
                match rules.iter_mut().find(|old| names::same(&old.title, &rule.title)) {
                    Some(old) => *old = rule,
                    None => rules.push(rule),
                }
            }
        }
        Ok(rules)
    }
}
