//! Stage 3: the persistence of the residual.

use isoclime_ssa::Autocovariance;

use crate::error::Result;

/// In a series scaled to about 1, a residual with less variance than this is only rounding.
const ROUNDING: f64 = 1e-26;

/// What the `phi` features are.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Persistence {
    /// Coefficients of a Yule-Walker fit of order max(w, 3). The signs that the paper reports fit
    /// these.
    #[default]
    Coefficients,
    /// Sample autocorrelations, which is what the paper calls them.
    Autocorrelations,
}

/// The values at lags 1, 2, 3 and `period`.
pub(crate) fn fit(residual: &[f64], period: usize, persistence: Persistence) -> Result<[f64; 4]> {
    let autocovariance = Autocovariance::new(residual, period.max(3))?;
    if autocovariance.variance() < ROUNDING {
        return Ok([0.0; 4]);
    }
    let by_lag = match persistence {
        Persistence::Coefficients => autocovariance.yule_walker(),
        Persistence::Autocorrelations => autocovariance.correlations().to_vec(),
    };
    Ok([1, 2, 3, period].map(|lag| by_lag[lag - 1]))
}
