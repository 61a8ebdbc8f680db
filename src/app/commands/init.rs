use crate::app::Call;
use crate::app::Plan;
use crate::app::files::new_path;
use crate::engine::decide::Command;
use crate::engine::dice::key::Seed;
use crate::engine::rules;
use crate::error::{Result, refuse};
use crate::text::clean_name;

/// Start a campaign, in a new file
#[derive(clap::Args)]
#[command(after_help = "Example: rollbook init \"The Salt Road\" --rules serpentine --gm Mira")]
pub struct Init {
    title: String,
    /// The game; generic gives any game dice, pools and pages
    #[arg(long, default_value = "generic", ignore_case = true, value_parser = rules::ALL.map(|rules| rules.name()))]
    rules: String,
    /// The game master's name
    #[arg(long, value_name = "NAME")]
    gm: Option<String>,
    /// Fix the dice from these words, for demos and tests; whoever guesses them can foresee every roll
    #[arg(long, value_name = "TEXT")]
    seed: Option<String>,
}

pub fn seed(text: Option<&str>) -> Result<Seed> {
    text.map_or_else(Seed::random, |text| Ok(Seed::from_text(text)))
}

impl Init {
    pub fn plan(self) -> Result<Plan> {
        Plan::run(|call| {
            if call.in_script() {
                refuse!("init can only be a script's first command"; "move it to the top, or leave it out");
            }
            self.create(call, false, |_| Ok(()))
        })
    }

    /// Makes the log, and keeps it only if `then` succeeds too.
    pub fn create(
        self,
        call: &mut Call<'_>,
        dry_run: bool,
        then: impl FnOnce(&mut Call<'_>) -> Result<()>,
    ) -> Result<()> {
        let (title, gm) =
            (clean_name(&self.title)?, self.gm.as_deref().map(clean_name).transpose()?);
        let seed = seed(self.seed.as_deref().filter(|_| !dry_run))?;
        let path = new_path(call, &title);
        let command = Command::Init { title, rules: self.rules.to_lowercase().into(), gm };
        call.create(&path, !dry_run, |call| {
            call.app.writer()?.give_seed(seed)?;
            call.perform(Box::new(|_| Ok(command.into())))?;
            call.written.add("log", &path.to_string_lossy());
            call.reply.say(|out| {
                out.indented(
                    3,
                    &format!(
                        "Its log is {}. Run `rollbook` at any time to see what comes next.",
                        path.display()
                    ),
                );
            });
            then(call)
        })
    }
}
