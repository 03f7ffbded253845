//! Choosing a metric at run time.

use std::{fmt, str::FromStr, sync::Arc};

use super::builtin::*;
use super::{CenterMetric, Metric};
use crate::error::{ClusterError, Result};
use crate::points::Points;

/// A built-in metric by name, for settings files and command lines.
///
/// ```
/// use isoclime_cluster::{MetricName, Points};
///
/// let points = Points::from_rows(&[0.0, 0.0, 3.0, 4.0], 2)?;
/// let metric = "minkowski:1".parse::<MetricName>()?.metric(&points)?;
/// assert_eq!(metric.distance(points.row(0), points.row(1)), 7.0);
/// # Ok::<(), isoclime_cluster::ClusterError>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub enum MetricName {
    /// `euclidean`
    #[default]
    Euclidean,
    /// `sqeuclidean`
    SquaredEuclidean,
    /// `seuclidean`
    StandardizedEuclidean,
    /// `cityblock`
    Cityblock,
    /// `chebyshev`
    Chebyshev,
    /// `minkowski:P`
    Minkowski(f64),
    /// `cosine`
    Cosine,
    /// `correlation`
    Correlation,
}

const NAMES: [(&str, MetricName); 7] = [
    ("euclidean", MetricName::Euclidean),
    ("sqeuclidean", MetricName::SquaredEuclidean),
    ("seuclidean", MetricName::StandardizedEuclidean),
    ("cityblock", MetricName::Cityblock),
    ("chebyshev", MetricName::Chebyshev),
    ("cosine", MetricName::Cosine),
    ("correlation", MetricName::Correlation),
];

impl MetricName {
    /// The metric. `points` supply the standard deviations of `seuclidean`.
    ///
    /// ```
    /// use isoclime_cluster::{MetricName, Points};
    ///
    /// let points = Points::from_rows(&[1.0, 3.0, 5.0], 1)?;
    /// let metric = MetricName::StandardizedEuclidean.metric(&points)?;
    /// assert_eq!(metric.distance(&[1.0], &[5.0]), 2.0);
    /// # Ok::<(), isoclime_cluster::ClusterError>(())
    /// ```
    ///
    /// # Errors
    /// As [`Minkowski::new`].
    pub fn metric(self, points: &Points<'_>) -> Result<Arc<dyn Metric>> {
        Ok(match (self.center_metric(points), self) {
            (Some(metric), _) => metric,
            (None, Self::Minkowski(p)) => Arc::new(Minkowski::new(p)?),
            (None, _) => Arc::new(Chebyshev),
        })
    }

    pub(crate) fn center_metric(self, points: &Points<'_>) -> Option<Arc<dyn CenterMetric>> {
        Some(match self {
            Self::Euclidean => Arc::new(Euclidean),
            Self::SquaredEuclidean => Arc::new(SquaredEuclidean),
            Self::StandardizedEuclidean => Arc::new(StandardizedEuclidean::fit(points)),
            Self::Cityblock => Arc::new(Cityblock),
            Self::Cosine => Arc::new(Cosine),
            Self::Correlation => Arc::new(Correlation),
            Self::Chebyshev | Self::Minkowski(_) => return None,
        })
    }
}

impl FromStr for MetricName {
    type Err = ClusterError;

    fn from_str(text: &str) -> Result<Self> {
        let name = text.trim().to_lowercase();
        if let Some(p) = name.strip_prefix("minkowski:").and_then(|p| p.parse().ok()) {
            return Minkowski::new(p).map(|_| Self::Minkowski(p));
        }
        let found = NAMES.iter().find(|(known, _)| *known == name);
        found.map(|&(_, metric)| metric).ok_or_else(|| ClusterError::UnknownName {
            what: "metric",
            name: text.to_owned(),
            choices: NAMES.map(|(name, _)| name).join(", ") + ", minkowski:P",
        })
    }
}

impl fmt::Display for MetricName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Self::Minkowski(p) = self {
            return f.pad(&format!("minkowski:{p}"));
        }
        f.pad(NAMES.iter().find(|(_, metric)| metric == self).map_or("", |(name, _)| name))
    }
}
