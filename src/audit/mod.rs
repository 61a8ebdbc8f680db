//! The audit: one pass from the first row, trusting no snapshot.

mod chain;
mod dice;
mod notices;
mod report;
mod rules;

pub use report::{Check, Report};

use crate::engine::dice::key::Seed;
use crate::engine::event::Event;
use crate::engine::state::State;
use crate::error::{ErrorKind, Result};
use crate::history::Past;
use crate::history::reader::{self, Groups};
use crate::history::voids::Voids;
use crate::history::walk::Timeline;
use crate::store::{Receipt, Row, Tip};

pub struct Scope<'a> {
    pub receipts: &'a [Receipt],
    /// The GM's own file can check rolls whose key is still sealed.
    pub seed: Option<Seed>,
    /// The revision of today's rules. Every one from 1 to it has been released.
    pub revision: u32,
}

impl Default for Scope<'_> {
    fn default() -> Self {
        Self { receipts: &[], seed: None, revision: crate::engine::rules::REVISION }
    }
}

/// Audits the log, calling `progress` with the `seq` reached.
pub fn audit(past: &Past<'_>, scope: &Scope<'_>, mut progress: impl FnMut(u64)) -> Result<Report> {
    let mut auditor = Auditor {
        report: Report::new(past.tip, scope.receipts.len()),
        timeline: Timeline::new(State::default(), readable_voids(past)?),
        dice: dice::DiceCheck::new(past, scope.seed)?,
        rules: rules::RulesCheck::new(scope.revision),
    };
    let mut tip = Tip::default();
    for rows in Groups::new(past.log.rows(0..=past.tip.seq)) {
        let (rows, before) = (rows?, Past { tip, ..*past });
        for row in &rows {
            chain::check_row(row, &tip, scope.receipts, &mut auditor.report);
            tip = row.tip();
        }
        if auditor.report.unread.is_none() {
            auditor.check(&rows, &before);
        }
        progress(tip.seq);
    }
    chain::check_end(&tip, scope.receipts, &mut auditor.report);
    auditor.report.findings.sort_by_key(|finding| (finding.check != Check::Chain, finding.action));
    Ok(auditor.report)
}

/// What the rules check finds wrong with one action, taking the state before it on trust.
pub fn check_rules(past: &Past<'_>, step: &crate::history::Step) -> Result<Option<String>> {
    let (mut report, before) = (Report::new(past.tip, 0), past.after(step.action.number - 1)?);
    let mut check = rules::RulesCheck::new(crate::engine::rules::REVISION);
    check.corrected = step.action.declared.redoes;
    check.check(&step.action, &step.before, &before, &mut report);
    let older = report
        .unconfirmed
        .pop()
        .map(|older| format!("an older revision decided it, and today's gives: {}", older.today));
    Ok(report.findings.pop().map(|finding| finding.message).or(older))
}

/// An undo that cannot be read becomes a finding when the pass reaches it.
fn readable_voids(past: &Past<'_>) -> Result<Voids> {
    let mut voids = Voids::default();
    for row in past.log.rows_of_kind("undone", 0..=past.tip.seq) {
        let row = row?;
        if let Ok(Event::Undone(undone)) = reader::parse_row(&row) {
            voids.add(row.action, &undone);
        }
    }
    Ok(voids)
}

struct Auditor {
    report: Report,
    timeline: Timeline,
    dice: dice::DiceCheck,
    rules: rules::RulesCheck,
}

impl Auditor {
    fn check(&mut self, rows: &[Row], before: &Past<'_>) {
        let report = &mut self.report;
        match reader::parse_any(rows) {
            Ok(action) => {
                let state = &self.timeline.state;
                self.dice.check(&action, before, report);
                let decided = self.rules.check(&action, state, before, report);
                report.notices.add(&action, state, self.timeline.voids.of(action.number));
                self.timeline.pass(&action, decided);
            }
            Err(error) if *error.kind() == ErrorKind::Newer => {
                report.unread = Some((rows[0].action, error))
            }
            Err(error) => {
                report.find(Check::Rules, rows[0].action, error.message());
                // What can be read of it still counts, or every later action would look wrong too.
                for (row, event) in
                    rows.iter().filter_map(|row| Some((row, reader::parse_row(row).ok()?)))
                {
                    self.dice.follow(row.seq, row.action, &event, report);
                    self.timeline.state.evolve(&event);
                }
            }
        }
    }
}
