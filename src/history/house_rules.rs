//! The rules that the table has written in prose.

use super::Past;
use crate::engine::event::{Event, HouseRuleWritten};
use crate::error::Result;
use crate::text::names;

impl Past<'_> {
    /// The latest wording of each, in the order that they were first written.
    pub fn house_rules(&self) -> Result<Vec<HouseRuleWritten>> {
        let mut rules: Vec<HouseRuleWritten> = Vec::new();
        let mut places = std::collections::HashMap::new();
        for (_, event) in self.standing_of_kinds(&["house_rule_written"])? {
            if let Event::HouseRuleWritten(rule) = event {
                let place = *places.entry(names::fold(&rule.title)).or_insert(rules.len());
                match rules.get_mut(place) {
                    Some(old) => *old = rule,
                    None => rules.push(rule),
                }
            }
        }
        Ok(rules)
    }
}
