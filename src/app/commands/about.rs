use crate::app::Plan;
use crate::app::views::Keyed;
use crate::app::{View, words::Words};
use crate::engine::decide::Command;
use crate::engine::rules::{self, sheet::split_pairs};
use crate::error::Result;
use crate::text::Word;
use crate::text::capitalised;
use serde::Serialize;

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
        Plan::view(|look| {
            let campaign = &look.state.campaign;
            Ok(AboutView {
                title: campaign.title.clone(),
                rules: campaign.rules.clone(),
                gm: campaign.gm.clone(),
                about: Keyed(campaign.about.clone()),
                game: rules::of(&look.state).title(),
            })
        })
    }
}

#[derive(Serialize)]
struct AboutView {
    title: String,
    rules: Word,
    gm: Option<String>,
    about: Keyed<Word, String>,
    #[serde(skip)]
    game: &'static str,
}

impl View for AboutView {
    fn words(&self, out: &mut Words) {
        out.heading(&self.title);
        out.field("Game", 12, self.game);
        self.gm.iter().for_each(|gm| out.field("GM", 12, gm));
        self.about.0.iter().for_each(|(key, value)| out.field(&capitalised(key), 12, value));
    }
}
