//! How much of a feature's spread between series is signal.

use crate::least_squares::{Line, dot, mean};
use crate::season::Harmonics;

/// A feature's spread between series, beside what sampling noise alone would give.
///
/// ```
/// let signal = isoclime_features::Signal { spread: 2.0, sampling_error: 1.0 };
/// assert_eq!(signal.reliability(), 0.75);
/// assert!(!signal.exceeds_noise());
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Signal {
    /// The standard deviation between series.
    pub spread: f64,
    /// From [`Features::sampling_errors`](crate::Features::sampling_errors).
    pub sampling_error: f64,
}

impl Signal {
    /// The spread in sampling errors; 0 if there is none.
    pub fn ratio(&self) -> f64 {
        if self.spread > 0.0 { self.spread / self.sampling_error } else { 0.0 }
    }

    /// The share of the variance between series that is not noise, from 0 to 1.
    pub fn reliability(&self) -> f64 {
        (1.0 - self.ratio().powi(-2)).max(0.0)
    }

    /// Whether the spread is above three sampling errors. Weather is correlated in space, so its
    /// noise can spread series by well over one.
    pub fn exceeds_noise(&self) -> bool {
        self.ratio() > 3.0
    }
}

/// The standard error of each feature of a filled series, the level standing for `mu`, from the
/// scatter between its whole years. The series starts at time `first`.
pub(crate) fn sampling_errors(
    series: &[f64],
    harmonics: &Harmonics,
    first: usize,
    period: usize,
    observed: usize,
) -> [f64; 8] {
    let to_new_year = (period - (first - 1) % period) % period;
    let skip = if series.len() >= to_new_year + 3 * period { to_new_year } else { 0 };
    let years = || series[skip..].chunks_exact(period);
    let count = years().len() as f64;

    let means: Vec<f64> = years().map(|year| year.iter().sum::<f64>() / period as f64).collect();
    let times: Vec<f64> = (0..means.len()).map(|year| (year * period) as f64).collect();
    let line = Line::fit(&times, &means);
    let residuals = line.residuals(&times, &means);
    let scatter = dot(&residuals, &residuals) / (count - 2.0);
    let mut variances = [scatter / count, scatter / line.leverage, 0.0, 0.0];

    let waves = harmonics.columns(0, first + skip, period);
    for (variance, wave) in variances.iter_mut().rev().zip(waves.iter().rev()) {
        let per_energy = dot(wave, wave).recip();
        let fits: Vec<f64> = years()
            .map(|year| year.iter().zip(*wave).map(|(x, wave)| x * wave).sum::<f64>() * per_energy)
            .collect();
        let center = mean(&fits);
        *variance =
            fits.iter().map(|fit| (fit - center).powi(2)).sum::<f64>() / (count - 1.0) / count;
    }
    // Filled values carry no noise, yet add no information.
    let inflation = (series.len() as f64 / observed as f64).powi(2);
    let mut errors = [(observed as f64).sqrt().recip(); 8];
    errors
        .iter_mut()
        .zip(variances)
        .for_each(|(error, variance)| *error = (variance * inflation).sqrt());
    errors
}
