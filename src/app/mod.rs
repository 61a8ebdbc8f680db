//! The one door to a campaign.

pub mod writer;
