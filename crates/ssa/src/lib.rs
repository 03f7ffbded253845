//! Singular spectrum analysis (SSA): split a series into trend, cycles and noise without a model.
//!
//! ```
//! use isoclime_ssa::Ssa;
//! use std::f64::consts::TAU;
//!
//! let cycle = |t: usize| 6.0 * (TAU * t as f64 / 12.0).sin();
//! let series: Vec<f64> = (0..239).map(|t| 20.0 + cycle(t)).collect();
//!
//! // Decompose once, then ask questions. Eigentriples count from 0.
//! let ssa = Ssa::new(120).rank(3).decompose(&series)?;
//! let level = ssa.reconstruct(0..1)?;
//! let season = ssa.reconstruct(1..3)?;
//!
//! assert!((level[50] - 20.0).abs() < 1e-9);
//! assert!((season[50] - cycle(50)).abs() < 1e-9);
//! # Ok::<(), isoclime_ssa::SsaError>(())
//! ```
//!
//! # The four steps
//!
//! | step | call | result |
//! | --- | --- | --- |
//! | embedding | [`Trajectory::new`] | the matrix of lagged copies, never stored |
//! | SVD | [`Trajectory::svd`] | a [`Decomposition`] into eigentriples |
//! | grouping | [`Decomposition::group`] | a [`Group`] of them |
//! | diagonal averaging | [`Group::average`] | a series again |
//!
//! [`Ssa`] takes the first two at once, a [`Plan`] does so for many series of one length, and
//! [`Sequential`] chains several windows.
//!
//! # What builds on them
//!
//! | question | call |
//! | --- | --- |
//! | which window? | [`Ssa::default_window`] |
//! | which eigentriples matter? | [`Decomposition::signal_rank`], [`Decomposition::contributions`], [`Periodogram`] |
//! | which belong together? | [`Decomposition::w_correlations`], [`Decomposition::groups_by_frequency`] |
//! | what are their periods? | [`Decomposition::periods`], [`Group::esprit`], [`Group::recurrence`] |
//! | is a cycle more than red noise? | [`MonteCarlo`] |
//! | what comes next? | [`Group::forecast`], [`Bootstrap`] |
//! | what was in the gaps? | [`Ssa::fill_gaps`] |
//! | what do several series share? | [`Ssa::decompose_channels`] |
//! | Toeplitz or centred SSA | [`Variant`] |
//!
//! Conventions are those of the R package Rssa, except that eigentriples count from 0.
//!
//! The cargo feature `serde` stores settings and results. Matrices are faer's, and [`Matrix`]
//! converts them. The crate's laws are the tests in `tests/laws`.

mod autoregression;
mod averaging;
mod basis;
mod bootstrap;
mod columns;
mod correlation;
mod decomposition;
mod defaults;
mod embedding;
mod error;
mod forecast;
mod grouping;
mod lanczos;
mod matrix;
mod monte_carlo;
mod periodogram;
mod recurrence;
mod refill;
mod ritz;
mod separability;
mod sequential;
mod ssa;
#[cfg(feature = "serde")]
mod storage;
mod svd;
mod variants;
mod vector;

pub use faer;
#[cfg(feature = "nalgebra")]
pub use nalgebra;
#[cfg(feature = "ndarray")]
pub use ndarray;

pub use autoregression::Autocovariance;
pub use bootstrap::{Bootstrap, Forecast};
pub use decomposition::Decomposition;
pub use embedding::Trajectory;
pub use error::SsaError;
pub use forecast::Continuation;
pub use grouping::Group;
pub use matrix::Matrix;
pub use monte_carlo::{Mode, MonteCarlo, RedNoiseTest};
pub use periodogram::Periodogram;
pub use recurrence::{Recurrence, Root};
pub use refill::{Refill, Refilled};
pub use sequential::{Sequential, Stages};
pub use ssa::{Plan, Ssa};
pub use svd::Solver;
pub use variants::Variant;
