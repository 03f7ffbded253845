//! The built-in metrics. Each `distance` is the plain definition; algorithms use the kernel.

use std::sync::Arc;

use super::{BuiltIn, CenterMetric, EuclideanMetric, Metric};
use crate::error::{ClusterError, Result, require_setting};
use crate::frame::{Kernel, Transform, to_direction};
use crate::kernel::Norm;
use crate::points::Points;
use crate::scaling::Scaling;

pub trait Sealed {}

/// The straight-line distance. Methods whose centres are means minimise its square.
///
/// ```
/// use isoclime_cluster::{Euclidean, Metric};
///
/// assert_eq!(Euclidean.distance(&[0.0, 0.0], &[3.0, 4.0]), 5.0);
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Euclidean;

/// The sum of squared differences.
///
/// ```
/// use isoclime_cluster::{Metric, SquaredEuclidean};
///
/// assert_eq!(SquaredEuclidean.distance(&[0.0, 0.0], &[3.0, 4.0]), 25.0);
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct SquaredEuclidean;

/// The Euclidean distance with each column in units of its standard deviation.
///
/// ```
/// use isoclime_cluster::{Metric, Points, StandardizedEuclidean};
///
/// let metric = StandardizedEuclidean::fit(&Points::from_rows(&[1.0, 3.0, 5.0], 1)?);
/// assert_eq!(metric.distance(&[0.0], &[6.0]), 3.0);
/// # Ok::<(), isoclime_cluster::ClusterError>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct StandardizedEuclidean(pub(crate) Arc<[f64]>);

/// The sum of absolute differences. Its centre is the median of each column.
///
/// ```
/// use isoclime_cluster::{Cityblock, Metric};
///
/// assert_eq!(Cityblock.distance(&[0.0, 0.0], &[3.0, 4.0]), 7.0);
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Cityblock;

/// The largest absolute difference.
///
/// ```
/// use isoclime_cluster::{Chebyshev, Metric};
///
/// assert_eq!(Chebyshev.distance(&[0.0, 0.0], &[3.0, 4.0]), 4.0);
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Chebyshev;

/// The p-th root of the sum of absolute differences to the power p.
///
/// ```
/// use isoclime_cluster::{Metric, Minkowski};
///
/// assert_eq!(Minkowski::new(0.5)?.distance(&[0.0, 0.0], &[1.0, 1.0]), 4.0);
/// # Ok::<(), isoclime_cluster::ClusterError>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Minkowski(f64);

/// One minus the cosine of the angle between rows. A row of zeros is an error. Its centre is the
/// mean of the rows scaled to length 1.
///
/// ```
/// use isoclime_cluster::{Cosine, Metric};
///
/// assert_eq!(Cosine.distance(&[1.0, 0.0], &[5.0, 0.0]), 0.0);
/// assert_eq!(Cosine.distance(&[1.0, 0.0], &[0.0, 5.0]), 1.0);
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Cosine;

/// One minus Pearson's correlation between rows. A constant row is an error. Its centre is the
/// mean of the rows centred and scaled to length 1.
///
/// ```
/// use isoclime_cluster::{Correlation, Metric};
///
/// let opposite = Correlation.distance(&[1.0, 2.0, 3.0], &[30.0, 20.0, 10.0]);
/// assert!((opposite - 2.0).abs() < 1e-12);
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Correlation;

impl StandardizedEuclidean {
    /// Takes the standard deviations from `points`. A constant column adds nothing to distances.
    ///
    /// ```
    /// use isoclime_cluster::{Metric, Points, StandardizedEuclidean};
    ///
    /// let points = Points::from_rows(&[1.0, 7.0, 3.0, 7.0, 5.0, 7.0], 2)?;
    /// let metric = StandardizedEuclidean::fit(&points);
    /// assert_eq!(metric.distance(&[1.0, 7.0], &[5.0, 99.0]), 2.0);
    /// # Ok::<(), isoclime_cluster::ClusterError>(())
    /// ```
    pub fn fit(points: &Points<'_>) -> Self {
        let factor = |&deviation: &f64| if deviation.is_normal() { deviation.recip() } else { 0.0 };
        Self(Scaling::fit(points).deviations().iter().map(factor).collect())
    }
}

impl Minkowski {
    /// The metric with exponent `p`.
    ///
    /// ```
    /// use isoclime_cluster::Minkowski;
    ///
    /// assert!(Minkowski::new(3.0).is_ok());
    /// assert!(Minkowski::new(0.0).is_err());
    /// ```
    ///
    /// # Errors
    /// If `p` is not a finite number of at least 0.1.
    pub fn new(p: f64) -> Result<Self> {
        let valid = p.is_finite() && p >= 0.1;
        require_setting(valid, "Minkowski's exponent", p, "finite and at least 0.1")?;
        Ok(Self(p))
    }
}

fn differences<'a>(a: &'a [f64], b: &'a [f64]) -> impl Iterator<Item = f64> + 'a {
    a.iter().zip(b).map(|(a, b)| (a - b).abs())
}

impl Metric for Euclidean {
    fn distance(&self, a: &[f64], b: &[f64]) -> f64 {
        differences(a, b).fold(0.0, f64::hypot)
    }
    fn kernel(&self) -> Option<Kernel> {
        Some(Kernel::plain(Norm::Euclidean))
    }
    fn as_built_in(&self) -> Option<BuiltIn> {
        Some(BuiltIn::Euclidean)
    }
}

impl Metric for SquaredEuclidean {
    fn distance(&self, a: &[f64], b: &[f64]) -> f64 {
        differences(a, b).map(|difference| difference * difference).sum()
    }
    fn kernel(&self) -> Option<Kernel> {
        Some(Kernel::plain(Norm::Squared))
    }
    fn as_built_in(&self) -> Option<BuiltIn> {
        Some(BuiltIn::SquaredEuclidean)
    }
}

impl Metric for StandardizedEuclidean {
    fn distance(&self, a: &[f64], b: &[f64]) -> f64 {
        differences(a, b)
            .zip(&*self.0)
            .map(|(difference, factor)| difference * factor)
            .fold(0.0, f64::hypot)
    }
    fn kernel(&self) -> Option<Kernel> {
        Some(Kernel { transform: Transform::Stretch(Arc::clone(&self.0)), norm: Norm::Euclidean })
    }
    fn as_built_in(&self) -> Option<BuiltIn> {
        Some(BuiltIn::StandardizedEuclidean(self.0.to_vec()))
    }
}

impl Metric for Cityblock {
    fn distance(&self, a: &[f64], b: &[f64]) -> f64 {
        differences(a, b).sum()
    }
    fn kernel(&self) -> Option<Kernel> {
        Some(Kernel::plain(Norm::Cityblock))
    }
    fn as_built_in(&self) -> Option<BuiltIn> {
        Some(BuiltIn::Cityblock)
    }
}

impl Metric for Chebyshev {
    fn distance(&self, a: &[f64], b: &[f64]) -> f64 {
        differences(a, b).fold(0.0, f64::max)
    }
    fn kernel(&self) -> Option<Kernel> {
        Some(Kernel::plain(Norm::Chebyshev))
    }
    fn as_built_in(&self) -> Option<BuiltIn> {
        Some(BuiltIn::Chebyshev)
    }
}

impl Metric for Minkowski {
    fn distance(&self, a: &[f64], b: &[f64]) -> f64 {
        let unit = Chebyshev.distance(a, b).max(f64::MIN_POSITIVE);
        let sum: f64 = differences(a, b).map(|difference| (difference / unit).powf(self.0)).sum();
        unit * sum.powf(self.0.recip())
    }
    fn kernel(&self) -> Option<Kernel> {
        Some(Kernel::plain(match self.0 {
            1.0 => Norm::Cityblock,
            2.0 => Norm::Euclidean,
            p => Norm::Minkowski(p),
        }))
    }
    fn as_built_in(&self) -> Option<BuiltIn> {
        Some(BuiltIn::Minkowski(self.0))
    }
}

macro_rules! centered_on_means {
    ($($metric:ty),*) => {$(
        impl Sealed for $metric {}
        impl EuclideanMetric for $metric {}
        impl CenterMetric for $metric {
            fn center(&self, members: &Points<'_>) -> Vec<f64> {
                members.mean()
            }
        }
    )*};
}

centered_on_means!(Euclidean, SquaredEuclidean, StandardizedEuclidean);

impl CenterMetric for Cityblock {
    fn center(&self, members: &Points<'_>) -> Vec<f64> {
        let median = |j: usize| {
            let mut column: Vec<f64> = members.rows().map(|row| row[j]).collect();
            match members.weights() {
                Some(weights) => weighted_median(&column, weights),
                None => {
                    let len = column.len();
                    let (below, &mut upper, _) =
                        column.select_nth_unstable_by(len / 2, f64::total_cmp);
                    let lower =
                        below.iter().copied().reduce(f64::max).filter(|_| len.is_multiple_of(2));
                    upper.midpoint(lower.unwrap_or(upper))
                }
            }
        };
        (0..members.dimension()).map(median).collect()
    }
}

/// The value with half the weight on each side; the midpoint where a gap splits it exactly.
fn weighted_median(values: &[f64], weights: &[f64]) -> f64 {
    let mut sorted: Vec<(f64, f64)> = values.iter().copied().zip(weights.iter().copied()).collect();
    sorted.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let half = 0.5 * weights.iter().sum::<f64>();
    let mut passed = 0.0;
    for pair in sorted.windows(2) {
        passed += pair[0].1;
        if passed >= half {
            return if passed == half { pair[0].0.midpoint(pair[1].0) } else { pair[0].0 };
        }
    }
    sorted[sorted.len() - 1].0
}

fn direction(row: &[f64], centered: bool) -> Vec<f64> {
    let mut row = row.to_vec();
    to_direction(&mut row, centered);
    row
}

macro_rules! angular {
    ($metric:ident, $centered:literal, $reason:literal) => {
        impl Metric for $metric {
            fn distance(&self, a: &[f64], b: &[f64]) -> f64 {
                // Unlike 1 - a.b, this keeps its digits for small angles.
                0.5 * SquaredEuclidean.distance(&direction(a, $centered), &direction(b, $centered))
            }
            fn check(&self, points: &Points<'_>) -> Result<()> {
                let flat =
                    |row: &[f64]| row.iter().all(|&x| x == if $centered { row[0] } else { 0.0 });
                let row = points.rows().position(flat);
                row.map_or(Ok(()), |row| Err(ClusterError::Row { row, reason: $reason }))
            }
            fn kernel(&self) -> Option<Kernel> {
                let transform = Transform::Direction { centered: $centered };
                Some(Kernel { transform, norm: Norm::Squared })
            }
            fn as_built_in(&self) -> Option<BuiltIn> {
                Some(BuiltIn::$metric)
            }
        }

        impl CenterMetric for $metric {
            fn center(&self, members: &Points<'_>) -> Vec<f64> {
                let (mut mean, total) = (vec![0.0; members.dimension()], members.total_weight());
                for (i, row) in members.rows().enumerate() {
                    let share = members.weight(i) / total;
                    mean.iter_mut()
                        .zip(direction(row, $centered))
                        .for_each(|(m, x)| *m += share * x);
                }
                mean
            }
        }
    };
}

angular!(Cosine, false, "is all zeros, so it has no cosine distance");
angular!(Correlation, true, "is constant, so it has no correlation distance");
