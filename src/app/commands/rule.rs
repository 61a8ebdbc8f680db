use crate::app::Plan;
use crate::app::scope::Look;
use crate::app::{View, words::Words};
use crate::engine::decide::Command;
use crate::engine::event::HouseRuleWritten;
use crate::engine::rules::{self, options};
use crate::error::Result;
use crate::text::{Word, clean_optional, or_list};
use serde::Serialize;

/// See or change the rule options
#[derive(clap::Subcommand)]
#[command(after_help = "Example: rollbook rule list")]
pub enum Rule {
    /// List the options in force, and the house rules
    #[command(after_help = "Example: rollbook rule list")]
    List,
    /// Change an option from this action on
    #[command(after_help = "Example: rollbook rule set ties succeed --why \"as the book has it\"")]
    Set {
        option: String,
        value: String,
        /// The reason, for the Talk page
        #[arg(long, short = 'y', value_name = "TEXT")]
        why: Option<String>,
    },
}

impl Rule {
    pub fn plan(self) -> Result<Plan> {
        match self {
            Self::List => Plan::view(list),
            Self::Set { option, value, why } => Plan::act(move |scope| {
                let (option, value) = options::find(&scope.state, &option, &value)?;
                Ok(Command::RuleSet {
                    option: option.into(),
                    value: value.into(),
                    why: clean_optional(why)?,
                })
            }),
        }
    }
}

#[derive(Serialize)]
struct Rules {
    rules: Word,
    options: Vec<InForce>,
    house_rules: Vec<HouseRuleWritten>,
}

#[derive(Serialize)]
struct InForce {
    option: &'static str,
    value: Word,
    default: &'static str,
    values: Vec<&'static str>,
    meaning: &'static str,
}

fn list(Look { state, past, .. }: &Look<'_>) -> Result<Rules> {
    let in_force = |option: &options::RuleOption| {
        let value = options::value(state, option.name);
        InForce {
            option: option.name,
            value: value.into(),
            default: option.default_value(),
            values: option.values.iter().map(|(name, _)| *name).collect(),
            meaning: option.meaning(value),
        }
    };
    let options = rules::of(state).options().iter().map(in_force).collect();
    Ok(Rules { rules: state.campaign.rules.clone(), options, house_rules: past.house_rules()? })
}

impl View for Rules {
    fn words(&self, out: &mut Words) {
        for InForce { option, value, values, meaning, .. } in &self.options {
            let others = or_list(values.iter().filter(|name| *name != value));
            out.field(&format!("{option} {value}"), 22, &format!("{meaning} (Or: {others}.)"));
        }
        self.house_rules.iter().for_each(|rule| out.field(&rule.title, 22, &rule.text));
        if self.options.is_empty() && self.house_rules.is_empty() {
            out.line("These rules have no options. Write one in prose with `rollbook house-rule TITLE TEXT`.");
        }
    }
}
