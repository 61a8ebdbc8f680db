//! The game itself: `decide` turns a command into events, and `evolve` turns events into a state.
//! Nothing here has a file, a clock, a parser or a screen.

pub mod decide;
pub mod dice;
pub mod event;
pub mod rules;
pub mod state;
