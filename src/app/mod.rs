//! The one door to a campaign.

pub mod moves;
pub mod writer;
