//! Autocorrelations and the Yule-Walker fit.

use crate::error::{Result, require_at_least, require_finite};
use crate::vector::{dot, normalize_exponent, subtract_mean};

/// Sample autocovariances of a demeaned series, with the divisor N at every lag, as in R's `acf`.
///
/// ```
/// let autocovariance = isoclime_ssa::Autocovariance::new(&[1.0, -1.0, 1.0, -1.0], 1)?;
/// assert_eq!(autocovariance.variance(), 1.0);
/// assert_eq!(autocovariance.correlations(), [-0.75]);
/// assert_eq!(autocovariance.yule_walker(), [-0.75]);
/// # Ok::<(), isoclime_ssa::SsaError>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Autocovariance {
    variance: f64,
    correlations: Vec<f64>,
}

impl Autocovariance {
    /// Estimates lags 1 to `max_lag`, in O(N `max_lag`).
    ///
    /// ```
    /// assert_eq!(isoclime_ssa::Autocovariance::new(&[0.0, 4.0, 0.0, 4.0], 2)?.variance(), 4.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the series is not longer than `max_lag`, or a value is not finite.
    pub fn new(series: &[f64], max_lag: usize) -> Result<Self> {
        require_at_least(series.len(), max_lag.saturating_add(1))?;
        require_finite(series)?;
        let mut centered = series.to_vec();
        let unit = normalize_exponent(&mut centered);
        // Taking the first value off first makes a constant series exactly zero.
        let first = centered[0];
        centered.iter_mut().for_each(|value| *value -= first);
        subtract_mean(&mut centered);
        let squares = dot(&centered, &centered);
        let correlation = |lag| dot(&centered[lag..], &centered) / squares.max(f64::MIN_POSITIVE);
        Ok(Self {
            variance: squares / series.len() as f64 * unit * unit,
            correlations: (1..=max_lag).map(correlation).collect(),
        })
    }

    /// The autocovariance at lag 0.
    pub fn variance(&self) -> f64 {
        self.variance
    }

    /// The autocorrelations from lag 1 on. All are 0 for a constant series.
    pub fn correlations(&self) -> &[f64] {
        &self.correlations
    }

    /// The coefficients φ of `x[t] = φ₁ x[t-1] + .. + φₚ x[t-p] + noise`, with p = `max_lag`, by
    /// Levinson's recursion in O(p²).
    ///
    /// ```
    /// let wave: Vec<f64> = (0..100_000).map(|t| f64::from(t).sin()).collect();
    /// let phi = isoclime_ssa::Autocovariance::new(&wave, 2)?.yule_walker();
    /// assert!((phi[0] - 2.0 * 1_f64.cos()).abs() < 1e-3 && (phi[1] + 1.0).abs() < 1e-3);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn yule_walker(&self) -> Vec<f64> {
        let r = &self.correlations;
        let (mut phi, mut earlier, mut unexplained) = (Vec::new(), Vec::new(), 1.0);
        for order in 0..r.len() {
            let predicted: f64 = phi.iter().zip(r[..order].iter().rev()).map(|(a, b)| a * b).sum();
            let reflection =
                if unexplained > 0.0 { (r[order] - predicted) / unexplained } else { 0.0 };
            earlier.clone_from(&phi);
            phi.iter_mut().zip(earlier.iter().rev()).for_each(|(a, b)| *a -= reflection * b);
            phi.push(reflection);
            unexplained *= 1.0 - reflection * reflection;
        }
        phi
    }
}
