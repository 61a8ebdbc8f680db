use crate::app::Plan;
use crate::app::describe::command;
use crate::app::words::Tone;
use crate::app::{Call, Role};
use crate::app::{View, words::Words};
use crate::audit::{AuditOptions, Check, Report, audit, audit_since};
use crate::engine::state::History;
use crate::error::{Error, Fix, Result};
use crate::history::seeds::Seeds;
use crate::store;
use serde::Serialize;

const MOST_SHOWN: usize = 20;

command! {
    /// Check the chain, the dice and the rules of the whole log
    ///
    /// Exits with 3 if it finds anything wrong.
    Audit("audit", "Check the whole log", "audit").players().reads_slowly().typed_only() {
        /// A receipt that a player kept, to show that nothing before it was rewritten or cut
        receipt: Vec<String> = flag("-r --receipt TEXT", Text).many(),
        /// Check only from this night on, which is quick however long the log is
        since: Option<String> = flag("--since DATE", Night),
    }
}

impl Audit {
    pub fn plan(self) -> Result<Plan> {
        let receipts = self
            .receipt
            .iter()
            .map(|text| store::Receipt::parse(text))
            .collect::<Result<Vec<_>>>()?;
        if self.since.is_some() && !receipts.is_empty() {
            let why =
                "a receipt vouches for the whole log, so it cannot be checked from one night on";
            return Err(Error::usage(why, "leave out the night, or the receipt"));
        }
        Plan::run(move |call| run(call, &receipts, self.since.as_deref()))
    }
}

#[derive(Serialize)]
struct AuditView<'a> {
    ok: bool,
    verdict: String,
    checks: Vec<CheckView>,
    events: u64,
    actions: u64,
    receipt: String,
    checked_from: u64,
    unread_from: Option<u64>,
    #[serde(flatten)]
    report: &'a Report,
}

#[derive(Serialize)]
struct CheckView {
    check: Check,
    outcome: String,
}

impl View for AuditView<'_> {
    fn words(&self, out: &mut Words) {
        print(out, self.report);
    }
}

fn first_action_of(call: &mut Call<'_>, night: &str) -> Result<u64> {
    let visible = call.app.visible_to(call.asker.role)?;
    let start = *visible.night_spans(night)?.1[0].start();
    visible.require_ended(start)?;
    visible.past.first_number(start)
}

fn run(call: &mut Call<'_>, receipts: &[store::Receipt], since: Option<&str>) -> Result<()> {
    let first = since.map(|night| first_action_of(call, night)).transpose()?;
    let (whole, is_gm) = (call.app.rows()?, call.asker.role == Role::Gm);
    let past = if is_gm { whole } else { whole.through_last_night()? };
    let seeds = if is_gm { Seeds::read(past.log)? } else { Seeds::default() };
    let recent = first.and_then(|first| audit_since(&past, first, &seeds).ok());
    // The quick audit takes the earlier nights on trust, so no finding may rest on it.
    let report = match recent.filter(Report::is_ok) {
        Some(report) => report,
        None => {
            let scope = AuditOptions { receipts, seeds, file: is_gm };
            audit(&past, &scope, call.reply.host.progress("Auditing", past.tip.seq))?
        }
    };
    call.reply.outcome.notices.extend(crate::app::pictures::lost_notice(&past));
    call.reply.show(&AuditView {
        ok: report.is_ok(),
        verdict: report.verdict(),
        checks: report
            .checks()
            .into_iter()
            .map(|(check, outcome)| CheckView { check, outcome })
            .collect(),
        events: report.tip.seq,
        actions: report.tip.action,
        receipt: report.tip.receipt().to_string(),
        checked_from: report.start.action + 1,
        unread_from: report.unread.as_ref().map(|(action, _)| *action),
        report: &report,
    })?;
    call.reply.outcome.findings |= !report.findings.is_empty();
    match report.unread.filter(|_| report.findings.is_empty()) {
        Some((_, newer)) => {
            call.reply.pass_on();
            Err(newer)
        }
        None => Ok(()),
    }
}

fn print(out: &mut Words, report: &Report) {
    out.heading(&report.verdict());
    out.blank();
    report.checks().iter().for_each(|(check, outcome)| {
        out.toned(&format!("  {}", check.name()), 11, outcome, Tone::Detail)
    });
    for finding in report.findings.iter().take(MOST_SHOWN) {
        out.blank();
        out.line(&format!(
            "Action #{} fails the {} check: {}",
            finding.action,
            finding.check.name(),
            finding.message
        ));
    }
    if report.findings.iter().any(|finding| finding.check == Check::File) {
        out.blank();
        out.advise(
            "",
            [Fix::new("make a new file from the events alone", "restore")
                .blank("file", "FILE")
                .switch("--salvage")],
        );
    }
    if report.findings.len() > MOST_SHOWN {
        out.line("There are more, which --json lists.");
    }
    let notices = report.notices.listed();
    if !notices.is_empty() {
        out.blank();
        out.toned("", 0, "Not wrong in itself, but worth asking about:", Tone::Detail);
        notices.iter().for_each(|(heading, actions)| {
            out.toned(&format!("  {heading}"), 35, &Report::latest(actions, 6), Tone::Detail)
        });
    }
}
