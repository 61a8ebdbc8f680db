use crate::cli::grammar::Plan;
use crate::error::Result;
use serde_json::json;

/// Print COUNT:HASH, which exposes any later rewrite or cut
#[derive(clap::Args)]
#[command(after_help = "Example: rollbook receipt")]
pub struct Receipt {}

impl Receipt {
    pub fn plan(self) -> Result<Plan> {
        Plan::run(|session| {
            let (past, mut output) = session.rows()?;
            let receipt = past.tip.receipt();
            let json = || json!({ "receipt": receipt.to_string(), "count": receipt.count, "hash": hex::encode(receipt.hash) });
            output.show(json, |out| out.line(&receipt.to_string()))
        })
    }
}
