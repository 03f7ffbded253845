//! The loop that fills gaps from a reconstruction.

use crate::error::{SsaError, require_at_least, require_finite, require_len, require_setting};

/// Fills gaps by reconstructing the series, copying the result into the gaps, and repeating.
///
/// ```
/// use isoclime_ssa::{Refill, Ssa, SsaError};
///
/// let mut series = [5.0, 5.0, 5.0, 0.0, 5.0, 5.0, 5.0];
/// let level = |series: &[f64]| Ssa::new(3).rank(1).decompose(series)?.reconstruct([0]);
/// assert!(Refill::new().run(&mut series, &[3], level)?.converged);
/// assert!((series[3] - 5.0).abs() < 1e-3);
/// # Ok::<(), SsaError>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[must_use]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Refill {
    tolerance: f64,
    max_iter: usize,
}

/// How a [`Refill`] ended.
///
/// ```
/// use isoclime_ssa::{Refill, Ssa};
///
/// let mut series = [1.0, 2.0, 4.0, f64::NAN, 16.0, 32.0];
/// let outcome = Ssa::new(3).rank(1).fill_gaps(&mut series, Refill::new().max_iter(2))?;
/// assert!(outcome.n_iter == 2 && !outcome.converged);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Refilled {
    /// The number of reconstructions.
    pub n_iter: usize,
    /// False if the gaps were still moving at the last pass.
    pub converged: bool,
}

impl Default for Refill {
    fn default() -> Self {
        Self { tolerance: 1e-8, max_iter: 500 }
    }
}

impl Refill {
    /// The default settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops when no gap moves by more than this many standard deviations of the starting series.
    /// The default is 1e-8.
    pub fn tolerance(mut self, tolerance: f64) -> Self {
        self.tolerance = tolerance;
        self
    }

    /// The most passes to make. The default is 500.
    pub fn max_iter(mut self, max_iter: usize) -> Self {
        self.max_iter = max_iter;
        self
    }

    /// Refills the positions in `gaps`, which must hold first guesses. No other value changes.
    ///
    /// ```
    /// let mut series = [2.0, 0.0, 4.0];
    /// let between = |x: &[f64]| Ok::<_, isoclime_ssa::SsaError>(vec![x[0].midpoint(x[2]); 3]);
    /// isoclime_ssa::Refill::new().run(&mut series, &[1], between)?;
    /// assert_eq!(series, [2.0, 3.0, 4.0]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If a value is not finite, a gap lies beyond the series, the tolerance is negative, or
    /// `reconstruct` fails or returns another length.
    pub fn run<E: From<SsaError>>(
        &self,
        series: &mut [f64],
        gaps: &[usize],
        mut reconstruct: impl FnMut(&[f64]) -> Result<Vec<f64>, E>,
    ) -> Result<Refilled, E> {
        require_finite(series)?;
        let valid = self.tolerance >= 0.0;
        require_setting(valid, "the tolerance", self.tolerance, "at least 0")?;
        let Some(last) = gaps.iter().max() else {
            return Ok(Refilled { n_iter: 0, converged: true });
        };
        require_at_least(series.len(), last.saturating_add(1))?;
        let allowed = self.tolerance * standard_deviation(series);
        for n_iter in 1..=self.max_iter {
            let signal = reconstruct(series)?;
            require_len(signal.len(), series.len())?;
            let settled = gaps.iter().all(|&gap| {
                (signal[gap] - series[gap]).abs() <= allowed.max(1e-14 * series[gap].abs())
            });
            for &gap in gaps {
                series[gap] = signal[gap];
            }
            if settled {
                return Ok(Refilled { n_iter, converged: true });
            }
        }
        Ok(Refilled { n_iter: self.max_iter, converged: false })
    }
}

fn standard_deviation(series: &[f64]) -> f64 {
    let mut scaled = series.to_vec();
    let unit = crate::vector::normalize_exponent(&mut scaled);
    crate::vector::subtract_mean(&mut scaled);
    crate::vector::norm(&scaled) / (series.len() as f64).sqrt() * unit
}
