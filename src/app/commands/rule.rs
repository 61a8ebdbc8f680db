use crate::app::grammar::{Grammar, Manner};
use crate::app::scope::Look;
use crate::app::{Call, Plan};
use crate::app::{View, words::Words};
use crate::engine::decide::Command;
use crate::engine::event::HouseRuleWritten;
use crate::engine::rules::{self, file, options};
use crate::error::{Result, refuse};
use crate::limits;
use crate::text::{Word, clean_optional, decode, names, or_list};
use serde::Serialize;
use std::path::PathBuf;

/// See or change the rules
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
    /// Print the game's file, to read or to change
    #[command(after_help = "Example: rollbook rule print d20 > our-game.toml")]
    Print {
        /// d20 or percentile; by default, this campaign's own
        game: Option<String>,
    },
    /// Play by a game's file from this action on
    #[command(
        after_help = "Example: rollbook rule load our-game.toml --why \"crits were too tame\""
    )]
    Load {
        /// The file, or d20 or percentile
        file: PathBuf,
        /// The reason, for the Talk page
        #[arg(long, short = 'y', value_name = "TEXT")]
        why: Option<String>,
    },
}

/// A shipped game or a file, checked: its name, and the text to log.
pub fn read_game(call: &mut Call<'_>, named: &str) -> Result<(Word, String)> {
    let saved = match file::shipped(named) {
        Some(text) => text.into(),
        None => {
            let bytes = call.reply.host.read(named.as_ref())?;
            // The widest encoding takes four bytes for one.
            if bytes.len() > 4 * limits::GAME_BYTES {
                return Err(file::too_long(named));
            }
            decode::decode(&bytes).map_err(|error| error.within(named))?
        }
    };
    let commands = Grammar::new(Ok(rules::ALL[0]), Manner { prefixes: false, ..call.app.manner });
    file::check(named, &saved, &|word| commands.parser.find_subcommand(word).is_some())
}

#[derive(Serialize)]
struct Printed {
    text: String,
}

impl View for Printed {
    fn words(&self, out: &mut Words) {
        out.raw(&self.text);
    }
}

fn print(call: &mut Call<'_>, game: Option<&str>) -> Result<()> {
    let text = match game {
        Some(name) => {
            let unknown = || names::unknown("game's file", name, file::SHIPPED.map(|game| game.0));
            file::shipped(name).ok_or_else(unknown)?.into()
        }
        None => match &call.app.look(call.asker.role)?.state.campaign.game {
            Some(definition) => definition.text.to_string(),
            None => {
                refuse!("this campaign's game is built in, and has no file"; "print one that has, with `rollbook rule print d20`")
            }
        },
    };
    call.reply.show(&Printed { text })
}

impl Rule {
    pub fn plan(self) -> Result<Plan> {
        match self {
            Self::List => Plan::view(list),
            Self::Print { game } => Plan::run(move |call| print(call, game.as_deref())),
            Self::Load { file, why } => Plan::run(move |call| {
                let (_, game) = read_game(call, &file.to_string_lossy())?;
                let command = Command::RuleLoad { game, why: clean_optional(why)? };
                call.write(|call| call.perform(Box::new(|_| Ok(command.into()))).map(drop))
            }),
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
