use super::roll::Maker;
use crate::app::Plan;
use crate::engine::decide::Command;
use crate::error::Result;
use crate::text::clean_text;

/// Add words to the story
#[derive(clap::Args)]
#[command(after_help = "Example: rollbook note \"The ferryman knows the password.\"")]
pub struct Note {
    #[arg(required = true)]
    text: Vec<String>,
    /// Add it to an earlier night
    #[arg(long, short, value_name = "DATE", conflicts_with = "secret")]
    night: Option<String>,
    #[command(flatten)]
    maker: Maker,
}

impl Note {
    pub fn plan(self) -> Result<Plan> {
        let text =
            clean_text(&self.text.iter().map(|word| word.trim()).collect::<Vec<_>>().join(" "))?;
        Plan::act(move |scope| {
            let night = self.night.map(|night| scope.night(&night)).transpose()?;
            self.maker.request(scope, |by| Command::Note { text, by, night })
        })
    }
}
