//! The chain and receipt checks, which need nothing but the stored bytes.

use super::report::{Finding, MOST_KEPT};
use super::{Check, Report};
use crate::engine::event::DECLARED;
use crate::store::{Receipt, Row, Tip};

pub fn check_row(row: &Row, previous: &Tip, receipts: &[Receipt], findings: &mut Vec<Finding>) {
    let is_whole = findings.iter().all(|found| found.check != Check::Chain);
    let mut find = |check, action, message| {
        if check == Check::Receipt || findings.len() < MOST_KEPT {
            findings.push(Finding { check, action, message });
        }
    };
    let expected = previous.action + u64::from(row.kind == DECLARED);
    if row.seq != previous.seq + 1 {
        let (first, last) = (previous.seq + 1, row.seq.saturating_sub(1));
        // The missing rows end the action before, unless they took a declaration with them.
        let opened = row.action == previous.action + 1 && row.kind == DECLARED;
        let action = if opened || row.action == previous.action {
            previous.action
        } else {
            previous.action + 1
        };
        let gone = if first >= last {
            format!("event {first} has")
        } else {
            format!("events {first} to {last} have")
        };
        find(Check::Chain, action, format!("{gone} been removed"));
    } else if !row.follows(previous) {
        let action = if row.action.abs_diff(previous.action) <= 1 { row.action } else { expected };
        find(
            Check::Chain,
            action,
            format!("event {} has been changed or moved: its hash does not fit", row.seq),
        );
    } else if row.action != expected && is_whole {
        find(
            Check::Chain,
            expected,
            format!("event {} is numbered as action {}, out of sequence", row.seq, row.action),
        );
    }
    for receipt in
        receipts.iter().filter(|receipt| receipt.count == row.seq && receipt.hash != row.hash)
    {
        let message = format!(
            "the receipt for {} events does not match: the log was rewritten at or before this action, or the receipt is another log's",
            receipt.count
        );
        find(Check::Receipt, row.action, message);
    }
}

pub fn check_end(tip: &Tip, receipts: &[Receipt], report: &mut Report) {
    if tip.seq == 0 {
        report.find(Check::Chain, 1, "every event has been removed");
    }
    for receipt in receipts.iter().filter(|receipt| receipt.count > tip.seq) {
        let message = format!(
            "the receipt is for {} events and the log has {}: its end has been cut off, or this copy is older than the receipt",
            receipt.count, tip.seq
        );
        report.find(Check::Receipt, tip.action, message);
    }
}
