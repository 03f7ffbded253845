//! What the laws of all crates share.

mod comparing;
mod network;
#[cfg(feature = "points")]
mod points;
mod random;
mod storing;

use std::f64::consts::TAU;

pub use comparing::{assert_near, assert_relative};
pub use network::Network;
#[cfg(feature = "points")]
pub use points::*;
pub use random::{Draws, seeded};
pub use storing::{assert_reads_back, damaged_copies, read_back, survives_damage};

/// A level, a trend per decade, and an annual wave that is lowest in January, at month `t` from 0.
pub fn climate(level: f64, per_decade: f64, swing: f64, t: usize) -> f64 {
    level + per_decade * t as f64 / 120.0 - swing * (TAU * t as f64 / 12.0).cos()
}

/// Runs `work` in a pool of this many threads.
pub fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()
        .expect("threads start")
        .install(work)
}

/// The arithmetic mean.
pub fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) =
        values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}
