use crate::app::{Plan, View, words::Words};
use crate::engine::decide::Command;
use crate::error::Result;
use crate::text::{Word, clean_name};

/// Show or set the date in the game's world
#[derive(clap::Args)]
#[command(after_help = "Example: rollbook game-date \"3 Frost 814\"")]
pub struct GameDate {
    /// In any calendar
    text: Vec<String>,
}

impl GameDate {
    pub fn plan(self) -> Result<Plan> {
        if self.text.is_empty() {
            return Plan::view(|look| Ok(Today { game_date: look.state.game_date.clone() }));
        }
        Plan::command(Command::GameDate { text: clean_name(&self.text.join(" "))?.into() })
    }
}

#[derive(serde::Serialize)]
struct Today {
    game_date: Option<Word>,
}

impl View for Today {
    fn words(&self, out: &mut Words) {
        let unset = "The world has no date yet. Set one with `rollbook game-date TEXT`.";
        out.line(self.game_date.as_deref().unwrap_or(unset));
    }
}
