use crate::app::Plan;
use crate::app::grammar::discussed_action;
use crate::app::scope::Look;
use crate::engine::decide::Command;
use crate::engine::event::RuleCommented;
use crate::engine::rules;
use crate::error::{Result, refuse};
use crate::text::{Word, clean_text, names};
use std::collections::HashSet;

/// Add to the discussion of a disputed action, or of a rule
#[derive(clap::Args)]
#[command(after_help = "Example: rollbook comment 12 \"He did say so.\" --by Ana")]
pub struct Comment {
    /// The action's number; or a topic of the rules, an option or a house rule
    #[arg(value_name = "N|RULE")]
    action: String,
    text: String,
    /// Who says so; a player at the live table need not say
    #[arg(long, short, value_name = "NAME")]
    by: Option<String>,
}

/// A rule's name, and whether it is a house rule.
fn find_rule(look: &Look<'_>, typed: &str) -> Result<(Word, bool)> {
    let (game, house_rules) = (rules::of(&look.state), look.past.house_rules()?);
    let topics = game.topics(&look.state);
    let of_the_game =
        topics.iter().map(|topic| topic.heading).chain(game.options().iter().map(|o| o.name));
    let all = house_rules.iter().map(|rule| (rule.title.as_str(), true));
    // An option may share its topic's name, and a comment on either stands in the same place.
    let mut seen = HashSet::new();
    let known: Vec<_> = all
        .chain(of_the_game.map(|name| (name, false)))
        .filter(|(name, _)| seen.insert(names::fold(name)))
        .map(|rule| (rule.0, rule))
        .collect();
    if known.is_empty() {
        refuse!(
            "\"{}\" is not an action's number, and this campaign has no rules written", crate::text::excerpt(typed, 40);
            "give a number from `rollbook log`, or write one with `rollbook house-rule TITLE TEXT`"
        );
    }
    names::find("rule", typed, &known).map(|(name, house)| (name.into(), house))
}

impl Comment {
    pub fn plan(self) -> Result<Plan> {
        let text = clean_text(&self.text)?;
        if let Ok(action) = discussed_action(&self.action) {
            return Plan::act(move |scope| {
                scope.standing(action)?;
                Ok(Command::Comment { action, text, by: scope.signed_by(self.by.as_deref())? })
            });
        }
        Plan::run(move |call| {
            call.write(|call| {
                let look = call.app.look(call.asker.role)?;
                let (rule, house) = find_rule(&look, &self.action)?;
                let by = look.scope().signed_by(self.by.as_deref())?;
                let command = Command::CommentRule(RuleCommented { rule, house, by, text });
                call.perform(Box::new(|_| Ok(command.into()))).map(drop)
            })
        })
    }
}
