//! Stage 3: the persistence of the residual.

use isoclime_ssa::Autocovariance;

use crate::error::Result;
use crate::feature::{ByFeature, Feature};

/// In a series scaled to about 1, a residual with less variance than this is only rounding.
const ROUNDING: f64 = 1e-26;

/// What the `phi` features are.
///
/// ```
/// use isoclime_features::{Extractor, Persistence, TimeAxis};
///
/// let zigzag: Vec<f64> = (0..100).map(|year| f64::from(year % 2)).collect();
/// let extractor = Extractor::new().persistence(Persistence::Autocorrelations);
/// let profile = extractor.profile(TimeAxis::new(1901, 1, 1, 100)?, &zigzag, 0)?;
/// assert!(profile.feature("phi1") < Some(-0.95) && profile.feature("phi2") > Some(0.95));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Persistence {
    /// Coefficients of a Yule-Walker fit of order max(w, 3). The signs that the paper reports fit
    /// these.
    #[default]
    Coefficients,
    /// Sample autocorrelations, which is what the paper calls them.
    Autocorrelations,
}

/// The `phi` features of a residual, with the others left at 0.
pub(crate) fn fit(residual: &[f64], period: usize, persistence: Persistence) -> Result<ByFeature> {
    let mut features = ByFeature::default();
    let autocovariance = Autocovariance::new(residual, period.max(3))?;
    if autocovariance.variance() < ROUNDING {
        return Ok(features);
    }
    let by_lag = match persistence {
        Persistence::Coefficients => autocovariance.yule_walker(),
        Persistence::Autocorrelations => autocovariance.correlations().to_vec(),
    };
    let lags =
        [(Feature::Phi1, 1), (Feature::Phi2, 2), (Feature::Phi3, 3), (Feature::PhiW, period)];
    for (feature, lag) in lags {
        features[feature] = by_lag[lag - 1];
    }
    Ok(features)
}
