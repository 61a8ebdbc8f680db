use crate::app::Plan;
use crate::engine::decide::Command;
use crate::error::Result;
use crate::text::tidy_name;

/// Begin a scene, which ends any fight and empties the bowl
#[derive(clap::Args)]
#[command(after_help = "Example: rollbook scene \"The customs house\"")]
pub struct Scene {
    #[arg(required = true)]
    title: Vec<String>,
}

impl Scene {
    pub fn plan(self) -> Result<Plan> {
        Plan::command(Command::Scene { title: tidy_name(&self.title.join(" "))? })
    }
}
