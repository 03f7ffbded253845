//! Power by frequency.

use realfft::RealFftPlanner;

use crate::error::{Result, require_at_least, require_finite};

/// A series' mean square, shared out over the Fourier frequencies `j / len`, `j = 0..=len / 2`.
///
/// Nothing is removed or tapered, so frequency 0 holds the squared mean.
///
/// ```
/// let series: Vec<f64> = (0..48).map(|t| 2.0 * (std::f64::consts::TAU * t as f64 / 12.0).cos()).collect();
/// let periodogram = isoclime_ssa::Periodogram::new(&series)?;
/// assert_eq!(periodogram.frequencies()[4], 1.0 / 12.0);
/// assert!((periodogram.power()[4] - 2.0).abs() < 1e-12);
/// # Ok::<(), isoclime_ssa::SsaError>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Periodogram {
    pub(crate) frequencies: Vec<f64>,
    pub(crate) power: Vec<f64>,
}

impl Periodogram {
    /// Computes the periodogram, in O(len log len).
    ///
    /// ```
    /// assert_eq!(isoclime_ssa::Periodogram::new(&[4.0, 2.0])?.power(), [9.0, 1.0]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the series has under two values, or one is not finite.
    pub fn new(series: &[f64]) -> Result<Self> {
        require_at_least(series.len(), 2)?;
        require_finite(series)?;
        let len = series.len();
        let forward = RealFftPlanner::new().plan_fft_forward(len);
        let mut input: Vec<f64> = series.iter().map(|value| value / len as f64).collect();
        let mut spectrum = forward.make_output_vec();
        forward.process(&mut input, &mut spectrum).expect("the plan made these buffers");
        let copies = |j: usize| if j == 0 || 2 * j == len { 1.0 } else { 2.0 };
        Ok(Self {
            frequencies: (0..spectrum.len()).map(|j| j as f64 / len as f64).collect(),
            power: spectrum.iter().enumerate().map(|(j, z)| copies(j) * z.norm_sqr()).collect(),
        })
    }

    /// Cycles per step, from 0 to at most 0.5.
    pub fn frequencies(&self) -> &[f64] {
        &self.frequencies
    }

    /// The power at each frequency. It adds up to the mean square.
    pub fn power(&self) -> &[f64] {
        &self.power
    }
}
