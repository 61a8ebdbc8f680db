use crate::cli::grammar::Plan;
use crate::engine::decide::Command;
use crate::engine::rules::{self, sheet::split_pairs};
use crate::error::Result;
use crate::text::capitalised;
use serde_json::json;

/// Show or set the front page's fields
#[derive(clap::Args)]
#[command(after_help = "Example: rollbook about season=\"Winter 814\" night=Tuesday")]
pub struct About {
    /// Such as season, night, place, mission or gm; KEY= clears one
    #[arg(value_name = "FIELD=TEXT")]
    fields: Vec<String>,
}

impl About {
    pub fn plan(self) -> Result<Plan> {
        if !self.fields.is_empty() {
            return Plan::command(Command::About { fields: split_pairs(&self.fields)? });
        }
        Plan::run(|session| {
            let (scope, mut output) = session.look()?;
            let campaign = &scope.state.campaign;
            let fields: serde_json::Map<_, _> =
                campaign.about.iter().map(|(key, value)| (key.to_string(), json!(value))).collect();
            output.show(
                || json!({ "title": campaign.title, "rules": campaign.rules, "gm": campaign.gm, "about": fields }),
                |out| {
                    out.heading(&campaign.title);
                    out.field("Game", 12, rules::of(&scope.state).title());
                    campaign.gm.iter().for_each(|gm| out.field("GM", 12, gm));
                    campaign.about.iter().for_each(|(key, value)| out.field(&capitalised(key), 12, value));
                },
            )
        })
    }
}
