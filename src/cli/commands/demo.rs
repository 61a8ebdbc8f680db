use crate::cli::grammar::Plan;
use crate::error::Result;
/// Demo
#[derive(clap::Args)]
pub struct Demo {}
impl Demo {
    pub fn plan(self) -> Result<Plan> {
        todo!()
    }
}
