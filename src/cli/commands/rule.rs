use crate::cli::grammar::Plan;
use crate::cli::session::Session;
use crate::engine::decide::Command;
use crate::engine::rules::{self, options};
use crate::error::Result;
use crate::text::{clean_optional, or_list};
use serde_json::json;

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
            Self::List => Plan::run(list),
            Self::Set { option, value, why } => Plan::order(move |scope| {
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

fn list(session: &mut Session) -> Result<()> {
    let (scope, mut output) = session.look()?;
    let (all, house_rules) = (rules::of(&scope.state).options(), scope.past.house_rules()?);
    let value = |option: &options::RuleOption| options::value(&scope.state, option.name);
    let json = || {
        let choices = |option: &options::RuleOption| {
            option.values.iter().map(|(name, _)| *name).collect::<Vec<_>>()
        };
        let options = all.iter().map(|o| json!({ "option": o.name, "value": value(o), "default": o.default_value(), "values": choices(o) }));
        json!({ "rules": scope.state.campaign.rules, "options": options.collect::<Vec<_>>(), "house_rules": house_rules })
    };
    output.show(json, |out| {
        for option in all {
            let others = or_list(option.values.iter().map(|(name, _)| *name).filter(|name| *name != value(option)));
            out.field(&format!("{} {}", option.name, value(option)), 22, &format!("{} (Or: {others}.)", option.meaning(value(option))));
        }
        house_rules.iter().for_each(|rule| out.field(&rule.title, 22, &rule.text));
        if all.is_empty() && house_rules.is_empty() {
            out.line("These rules have no options. Write one in prose with `rollbook house-rule TITLE TEXT`.");
        }
    })
}
