//! What the unit tests share.

use proptest::test_runner::{Config, RngSeed};

/// The same cases on every run, and few enough to be quick.
pub fn seeded() -> Config {
    Config {
        cases: 200,
        rng_seed: RngSeed::Fixed(20_140_916),
        failure_persistence: None,
        ..Config::default()
    }
}
