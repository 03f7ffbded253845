//! What to take for the window and for the signal when nothing is known of a series.

use crate::decomposition::Decomposition;
use crate::error::Result;
use crate::periodogram::Periodogram;
use crate::ssa::Ssa;

/// The last eigentriple is taken for noise, and the signal for what is this many times larger.
const ABOVE_NOISE: f64 = 2.0;
/// Below this share of the first singular value there is only rounding.
const ROUNDING: f64 = 1e-10;

impl Ssa {
    /// The window that best separates a cycle of `period` steps in a series of `len` values: the
    /// most whole cycles in half of it, or that half if it holds none.
    ///
    /// ```
    /// assert_eq!(isoclime_ssa::Ssa::default_window(948, 12), 468);
    /// assert_eq!(isoclime_ssa::Ssa::default_window(20, 12), 10);
    /// ```
    pub fn default_window(len: usize, period: usize) -> usize {
        let half = len / 2;
        if (1..=half).contains(&period) { half / period * period } else { half }
    }
}

impl Decomposition {
    /// How many of the leading eigentriples stand above the noise: those whose singular value is
    /// over twice the last one's, and at least one. The rank must reach into the noise.
    ///
    /// ```
    /// let value = |t: i32| 10.0 + f64::from(t).sin() + 0.1 * f64::from(t * t).sin();
    /// let series: Vec<f64> = (0..400).map(value).collect();
    /// assert_eq!(isoclime_ssa::Ssa::new(60).rank(20).decompose(&series)?.signal_rank(), 3);
    /// # Ok::<(), isoclime_ssa::SsaError>(())
    /// ```
    pub fn signal_rank(&self) -> usize {
        let sigma = self.singular_values();
        let floor = (ABOVE_NOISE * sigma[sigma.len() - 1]).max(ROUNDING * sigma[0]);
        sigma.iter().rposition(|&value| value > floor).map_or(1, |last| last + 1)
    }

    /// The period, in steps, at which each eigenvector's periodogram peaks; `None` for a trend.
    /// [`Group::esprit`](crate::Group::esprit) is more exact.
    ///
    /// ```
    /// let value = |t: i32| 10.0 + (f64::from(t) * std::f64::consts::TAU / 12.0).sin();
    /// let series: Vec<f64> = (0..95).map(value).collect();
    /// let periods = isoclime_ssa::Ssa::new(48).rank(3).decompose(&series)?.periods()?;
    /// assert_eq!(periods, [None, Some(12.0), Some(12.0)]);
    /// # Ok::<(), isoclime_ssa::SsaError>(())
    /// ```
    ///
    /// # Errors
    /// As [`Periodogram::new`].
    pub fn periods(&self) -> Result<Vec<Option<f64>>> {
        let strongest = |i: usize| {
            let periodogram = Periodogram::new(self.triples.left.column(i))?;
            let bins = periodogram.frequencies().iter().zip(periodogram.power());
            let peak = bins.max_by(|(_, a), (_, b)| a.total_cmp(b)).map_or(0.0, |(&peak, _)| peak);
            Ok((peak > 0.0).then(|| peak.recip()))
        };
        (0..self.rank()).map(strongest).collect()
    }
}
