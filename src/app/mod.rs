//! The one door to a campaign. A front end says who asks and for what, and shows what comes back.

pub mod access;
pub mod announce;
pub mod as_typed;
pub mod backups;
mod bestiary;
mod call;
pub mod choices;
pub mod commands;
pub mod completion;
pub mod describe;
pub mod downloads;
mod encounters;
pub mod fields;
pub mod files;
pub mod grammar;
pub mod help;
pub mod links;
mod listing;
mod merge;
mod other_version;
pub mod own_sheets;
mod parser;
pub mod pictures;
mod plan;
pub mod remote;
mod reply;
pub mod restore;
mod retries;
pub mod scope;
pub mod screens;
mod secrets;
#[cfg(test)]
mod simulation;
mod spent_dice;
mod transaction;
pub mod views;
pub mod visible_action;
mod watch;
pub mod words;
pub mod writer;

pub use crate::engine::rules::described::Work;
pub use access::{Asker, Role};
pub use call::{App, Call, Settings};
pub use plan::{Commands, Plan};
pub use reply::{Host, NoHost, Outcome, OutputFormats, Reply, View};
pub use watch::{Rescue, rescued_since};
