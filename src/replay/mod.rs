//! The log put to work: writing actions, rebuilding states, and looking back.

pub mod amend;
pub mod attendance;
pub mod audit;
mod book;
pub mod dice_stats;
pub mod disputes;
mod house_rules;
pub mod odds;
mod past;
pub mod provenance;
mod reader;
pub mod secrets;
pub mod spans;
pub mod story;
mod voids;
mod walk;
pub mod what_if;

pub use book::{Book, Done, Order};
pub use past::Past;
pub use walk::Step;
