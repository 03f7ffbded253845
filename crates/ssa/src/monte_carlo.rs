//! Monte Carlo SSA (Allen and Smith, 1996).

use std::f64::consts::{PI, TAU};

use faer::{Accum, Mat, MatRef, Par, linalg::matmul::matmul};
use rand::RngExt;
use rand_distr::StandardNormal;
use rayon::prelude::*;

use crate::bootstrap::{quantile, require_replicates, stream};
use crate::embedding::require_window;
use crate::error::{Result, require_finite, require_setting};
use crate::variants::lag_products;
use crate::vector::{normalize_exponent, subtract_mean};

const WIDEST: usize = 4096;

/// Tests which cycles of a series stand out from red noise. Remove the trend and the season first.
///
/// An AR(1) process is fitted to the series. The series and surrogates from that process are then
/// projected on the process's own eigenvectors, one for each frequency. The series' eigenvectors
/// would be tuned to its noise, and flag far too much. Each surrogate is measured against its own
/// AR(1) fit, as the series is.
///
/// Even pure noise has about `1 - level` of its modes flagged.
///
/// ```
/// let series: Vec<f64> = (0..400).map(|t| (f64::from(t) * 0.9).sin() + f64::from(t * t).sin()).collect();
/// let test = isoclime_ssa::MonteCarlo::new(40).test(&series)?;
/// let strongest = test.modes.iter().max_by(|a, b| a.power.total_cmp(&b.power)).unwrap();
/// assert!(strongest.is_significant() && (strongest.frequency - 0.143).abs() < 0.013);
/// # Ok::<(), isoclime_ssa::SsaError>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[must_use]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct MonteCarlo {
    window: usize,
    replicates: usize,
    level: f64,
    seed: u64,
}

/// The series beside red noise at one frequency.
///
/// ```
/// let value = |t: i32| (0.9 * f64::from(t)).sin() + f64::from(t * t).sin();
/// let series: Vec<f64> = (0..400).map(value).collect();
/// let modes = isoclime_ssa::MonteCarlo::new(40).test(&series)?.modes;
/// let at_cycle = modes.iter().find(|mode| mode.frequency > 0.14).unwrap();
/// assert!(at_cycle.is_significant() && at_cycle.p_value < 0.05);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Mode {
    /// Cycles per step.
    pub frequency: f64,
    /// The series' variance along this eigenvector, over its whole variance.
    pub power: f64,
    /// The power that red noise stays under with the chosen probability.
    pub threshold: f64,
    /// The share of surrogates that are at least as strong, counting the series as one.
    pub p_value: f64,
}

impl Mode {
    /// Whether the power is above the threshold.
    pub fn is_significant(&self) -> bool {
        self.power > self.threshold
    }
}

/// The result of [`MonteCarlo`].
///
/// ```
/// let value = |t: i32| (0.9 * f64::from(t)).sin() + f64::from(t * t).sin();
/// let series: Vec<f64> = (0..400).map(value).collect();
/// let test = isoclime_ssa::MonteCarlo::new(40).test(&series)?;
/// assert!(test.modes.len() == 40 && test.modes.is_sorted_by_key(|mode| mode.frequency));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct RedNoiseTest {
    /// The fitted lag-1 coefficient.
    pub persistence: f64,
    /// One mode for each step of the window, by rising frequency.
    pub modes: Vec<Mode>,
}

/// The frequency and the entries of eigenvector `k` of an AR(1) covariance matrix. It is a sine
/// whose frequency and phase meet the conditions at both ends of the window.
fn eigenvector(persistence: f64, window: usize, k: usize) -> (f64, Vec<f64>) {
    let phase = |angle: f64| (persistence * angle.sin()).atan2(1.0 - persistence * angle.cos());
    let (mut low, mut high) = (0.0, PI);
    for _ in 0..50 {
        let angle = f64::midpoint(low, high);
        *(if (window + 1) as f64 * angle + 2.0 * phase(angle) < (k + 1) as f64 * PI {
            &mut low
        } else {
            &mut high
        }) = angle;
    }
    let start = phase(high);
    (high / TAU, (1..=window).map(|t| (high * t as f64 + start).sin()).collect())
}

/// The autocorrelations up to `window`, and those of the AR(1) process fitted to the series.
fn correlations(mut series: Vec<f64>, window: usize) -> Result<[Vec<f64>; 2]> {
    subtract_mean(&mut series);
    let sums = lag_products(&series, window)?;
    let observed: Vec<f64> = sums.iter().map(|sum| sum / sums[0].max(f64::MIN_POSITIVE)).collect();
    // The sample coefficient is too low by about (1 + 4 r) / N.
    let persistence =
        (observed[1] + (1.0 + 4.0 * observed[1]) / series.len() as f64).clamp(-0.999, 0.999);
    Ok([observed, (0..window).map(|lag| persistence.powi(lag as i32)).collect()])
}

impl MonteCarlo {
    /// Starts from the window, which sets how finely frequencies are told apart.
    pub fn new(window: usize) -> Self {
        Self { window, replicates: 500, level: 0.95, seed: 0 }
    }

    /// The number of surrogates. The default is 500.
    pub fn replicates(mut self, replicates: usize) -> Self {
        self.replicates = replicates;
        self
    }

    /// The probability that red noise stays under a mode's threshold. The default is 0.95.
    pub fn level(mut self, level: f64) -> Self {
        self.level = level;
        self
    }

    /// The seed of the surrogates. The default is 0.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Runs the test.
    ///
    /// ```
    /// let slow: Vec<f64> = (0..400).map(|t| (0.05 * f64::from(t)).sin()).collect();
    /// assert!(isoclime_ssa::MonteCarlo::new(20).test(&slow)?.persistence > 0.99);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the window is outside `2..series.len()` or above 4,096, a value is not finite, or a
    /// setting is out of range.
    pub fn test(&self, series: &[f64]) -> Result<RedNoiseTest> {
        let window = self.window;
        require_window(window, series.len())?;
        require_setting(
            window <= WIDEST,
            "the window",
            window as f64,
            "at most 4,096 for this test",
        )?;
        require_replicates(self.replicates, self.level)?;
        require_finite(series)?;
        let mut scaled = series.to_vec();
        normalize_exponent(&mut scaled);
        let own = correlations(scaled, window)?;
        let persistence = own[1][1];

        // The variance along a vector is its lag products times the series' correlations.
        let mode = |k: usize| {
            let (frequency, vector) = eigenvector(persistence, window, k);
            let sums = lag_products(&vector, window)?;
            Ok((
                frequency,
                sums.iter()
                    .enumerate()
                    .map(|(lag, sum)| if lag == 0 { 1.0 } else { 2.0 * sum / sums[0] })
                    .collect(),
            ))
        };
        let (frequencies, forms): (Vec<f64>, Vec<Vec<f64>>) =
            (0..window).into_par_iter().map(mode).collect::<Result<_>>()?;
        let surrogate = |replicate: usize| {
            let mut random = stream(self.seed, replicate);
            let mut shock = || random.sample::<f64, _>(StandardNormal);
            let start = shock() / (1.0 - persistence * persistence).sqrt();
            let path =
                std::iter::successors(Some(start), |value| Some(persistence * value + shock()));
            Ok(correlations(path.take(series.len()).collect(), window)?.concat())
        };
        let all = [
            own.concat(),
            (0..self.replicates)
                .into_par_iter()
                .map(surrogate)
                .collect::<Result<Vec<_>>>()?
                .concat(),
        ]
        .concat();
        let (forms, mut powers) = (forms.concat(), Mat::zeros(window, all.len() / window));
        let columns = MatRef::from_column_major_slice(&all, window, powers.ncols());
        matmul(
            &mut powers,
            Accum::Replace,
            MatRef::from_row_major_slice(&forms, window, window),
            columns,
            1.0,
            Par::Seq,
        );

        let judge = |(k, frequency): (usize, f64)| {
            let (power, expected): (f64, f64) = (powers[(k, 0)], powers[(k, 1)]);
            let mut nulls: Vec<f64> = (1..=self.replicates)
                .map(|r| powers[(k, 2 * r)] / powers[(k, 2 * r + 1)] * expected)
                .collect();
            nulls.sort_by(f64::total_cmp);
            let stronger = nulls.len() - nulls.partition_point(|&null| null < power);
            Mode {
                frequency,
                power,
                threshold: quantile(&nulls, self.level),
                p_value: (stronger + 1) as f64 / (nulls.len() + 1) as f64,
            }
        };
        Ok(RedNoiseTest {
            persistence,
            modes: frequencies.into_iter().enumerate().map(judge).collect(),
        })
    }
}
