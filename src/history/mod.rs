//! What the past says: states, the story, attendance, disputes, statistics, what-if and odds.

pub mod attendance;
pub mod dice_stats;
pub mod disputes;
mod house_rules;
pub mod odds;
pub mod past;
pub mod provenance;
pub mod reader;
pub mod spans;
pub mod story;
pub mod veil;
pub mod voids;
pub mod walk;
pub mod what_if;
pub mod writings;

pub use past::Past;
pub use walk::Step;
