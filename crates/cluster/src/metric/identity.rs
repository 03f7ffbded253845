//! Telling the built-in metrics apart behind a `dyn Metric`.

use super::Precomputed;

/// A built-in metric with all that it holds. No other crate can name this type, so a user's
/// metric is never taken for a built-in one, even if it borrows that one's kernel.
#[derive(Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum BuiltIn {
    Euclidean,
    #[cfg_attr(feature = "serde", serde(rename = "sqeuclidean"))]
    SquaredEuclidean,
    /// With the factor of each column.
    #[cfg_attr(feature = "serde", serde(rename = "seuclidean"))]
    StandardizedEuclidean(Vec<f64>),
    Cityblock,
    Chebyshev,
    Minkowski(f64),
    Cosine,
    Correlation,
    Precomputed(Precomputed),
}
