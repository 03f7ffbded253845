//! Every random choice of a test comes from here, and so from one seed.

use proptest::test_runner::{Config, RngSeed};
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};

/// 1, unless `ISOCLIME_SEED` asks for other cases.
fn seed_of_run() -> u64 {
    std::env::var("ISOCLIME_SEED").map_or(1, |seed| seed.parse().expect("the seed is a number"))
}

/// Settings for a property test that tries the same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(seed_of_run()),
        failure_persistence: None,
        max_shrink_iters: 2000,
        ..Config::default()
    }
}

/// Seeded random numbers.
pub struct Draws(ChaCha8Rng);

impl Draws {
    /// Starts a stream.
    pub fn new(seed: u64) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        random.set_stream(seed_of_run().wrapping_sub(1));
        Self(random)
    }

    /// From 0 to 1.
    pub fn uniform(&mut self) -> f64 {
        self.0.random()
    }

    /// A whole number below `bound`.
    pub fn below(&mut self, bound: usize) -> usize {
        self.0.random_range(..bound)
    }

    /// With mean 0 and variance 1.
    pub fn normal(&mut self) -> f64 {
        self.0.sample(rand_distr::StandardNormal)
    }

    /// An AR(1) process with variance 1; white noise at persistence 0.
    pub fn red_noise(&mut self, len: usize, persistence: f64) -> Vec<f64> {
        let shock = (1.0 - persistence * persistence).sqrt();
        std::iter::successors(Some(self.normal()), |value| {
            Some(persistence * value + shock * self.normal())
        })
        .take(len)
        .collect()
    }

    /// The numbers below `len` in random order.
    pub fn permutation(&mut self, len: usize) -> Vec<usize> {
        rand::seq::index::sample(&mut self.0, len, len).into_vec()
    }
}
