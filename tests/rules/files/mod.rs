//! Games from files: the two that are shipped, and the language itself.

mod d20;
mod faults;
mod language;
mod percentile;
