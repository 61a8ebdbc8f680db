//! The two games' rules, through the built binary. Expected values are worked out from the rules.

#[path = "../support/mod.rs"]
mod support;

mod dragonquest;
mod reading;
mod serpentine;
