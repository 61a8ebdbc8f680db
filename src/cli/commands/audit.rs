use crate::audit::{Report, Scope, audit};
use crate::cli::FINDINGS;
use crate::cli::console::Console;
use crate::cli::grammar::Plan;
use crate::cli::progress;
use crate::cli::session::Session;
use crate::engine::dice::key::Seed;
use crate::error::Result;
use crate::store;
use serde_json::json;

const MOST_SHOWN: usize = 20;

/// Check the chain, the dice and the rules of the whole log
///
/// Exits with 3 if it finds anything wrong.
#[derive(clap::Args)]
#[command(after_help = "Example: rollbook audit")]
pub struct Audit {
    /// A receipt that a player kept, to show that nothing before it was rewritten or cut
    #[arg(long, short, value_name = "TEXT")]
    receipt: Vec<String>,
}

impl Audit {
    pub fn plan(self) -> Result<Plan> {
        let receipts = self
            .receipt
            .iter()
            .map(|text| store::Receipt::parse(text))
            .collect::<Result<Vec<_>>>()?;
        Plan::run(move |session| run(session, &receipts))
    }
}

fn run(session: &mut Session, receipts: &[store::Receipt]) -> Result<()> {
    let (past, mut output) = session.rows()?;
    let progress = progress::bar("Auditing", past.tip.seq, progress::MANY_EVENTS);
    let scope = Scope { receipts, seed: past.log.seed()?.map(Seed), ..Scope::default() };
    let report = audit(&past, &scope, |seq| progress.set_position(seq))?;
    drop(progress);
    let json = || {
        json!({
            "ok": report.is_ok(),
            "verdict": report.verdict(),
            "findings": report.findings,
            "checks": report.checks().map(|(check, outcome)| json!({ "check": check, "outcome": outcome })),
            "events": report.tip.seq,
            "actions": report.tip.action,
            "receipt": report.tip.receipt().to_string(),
            "rolls": report.rolls,
            "unconfirmed": report.unconfirmed,
            "unread_from": report.unread.as_ref().map(|(action, _)| action),
            "notices": report.notices,
        })
    };
    output.show(json, |out| print(out, &report))?;
    match report.unread {
        _ if !report.findings.is_empty() => session.exit = FINDINGS,
        Some((_, newer)) => return Err(newer),
        None => {}
    }
    Ok(())
}

fn print(out: &mut Console, report: &Report) {
    out.heading(&report.verdict());
    out.blank();
    report
        .checks()
        .iter()
        .for_each(|(check, outcome)| out.field(&format!("  {}", check.name()), 11, outcome));
    for finding in report.findings.iter().take(MOST_SHOWN) {
        out.blank();
        out.line(&format!(
            "Action #{} fails the {} check: {}",
            finding.action,
            finding.check.name(),
            finding.message
        ));
    }
    if report.findings.len() > MOST_SHOWN {
        out.line("There are more, which --json lists.");
    }
    for older in report.unconfirmed.iter().take(MOST_SHOWN) {
        out.blank();
        out.line(&format!(
            "Action #{} is unconfirmed. Revision {} gave: {} Today's gives: {}",
            older.action, older.revision, older.logged, older.today
        ));
    }
    let notices = report.notices.listed();
    if !notices.is_empty() {
        out.blank();
        out.heading("Not wrong in itself, but worth asking about:");
        notices.iter().for_each(|(heading, actions)| {
            out.field(&format!("  {heading}"), 35, &Report::latest(actions, 6))
        });
    }
}
