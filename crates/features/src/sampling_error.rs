//! How far each feature of one series would move in another sample of years.

use crate::feature::{ByFeature, Feature};
use crate::harmonics::{Harmonics, Wave};
use crate::least_squares::{Line, dot, mean, root_mean_square};

/// No error is under this share of the series' own deviation. In data without noise, rounding
/// would otherwise pass for a difference between series.
const ROUNDING: f64 = 1e-6;

/// The standard error of each feature of a filled series, its own level standing for `mu`, from the
/// scatter between its whole years. The series starts at time `first`.
pub(crate) fn sampling_errors(
    series: &[f64],
    harmonics: &Harmonics,
    first: usize,
    period: usize,
    observed: usize,
) -> ByFeature {
    let to_new_year = (period - (first - 1) % period) % period;
    let skip = if series.len() >= to_new_year + 3 * period { to_new_year } else { 0 };
    let years = series[skip..].chunks_exact(period);
    let count = years.len() as f64;

    let means: Vec<f64> =
        years.clone().map(|year| year.iter().sum::<f64>() / period as f64).collect();
    let times: Vec<f64> = (0..means.len()).map(|year| (year * period) as f64).collect();
    let line = Line::fit(&times, &means);
    let residuals = line.residuals(&times, &means);
    let scatter = dot(&residuals, &residuals) / (count - 2.0);

    let variance_of_fit = |wave: &[f64]| {
        let per_energy = dot(wave, wave).recip();
        let fit =
            |year: &[f64]| year.iter().zip(wave).map(|(x, w)| x * w).sum::<f64>() * per_energy;
        let fits: Vec<f64> = years.clone().map(fit).collect();
        let center = mean(&fits);
        fits.iter().map(|fit| (fit - center).powi(2)).sum::<f64>() / (count - 1.0) / count
    };
    let [annual, half_year] = [0, 1].map(|harmonic| {
        let waves = harmonics.columns(harmonic, first + skip, period);
        Wave::from_columns(&waves.into_iter().map(variance_of_fit).collect::<Vec<_>>())
    });

    // Filled values carry no noise, yet add no information.
    let inflation = (series.len() as f64 / observed as f64).powi(2);
    let rounding = ROUNDING * root_mean_square(series);
    let error = |variance: f64| (variance * inflation).sqrt().max(rounding);
    let mut errors = ByFeature::all((observed as f64).sqrt().recip());
    errors[Feature::Mu] = error(scatter / count);
    errors[Feature::Beta] = error(scatter) / line.leverage.sqrt();
    errors[Feature::C1] = error(annual.sine);
    errors[Feature::C2] = error(annual.cosine);
    errors[Feature::C3] = error(half_year.sine);
    errors[Feature::C4] = error(half_year.cosine);
    errors
}
