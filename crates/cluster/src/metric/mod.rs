//! Distances between rows.

mod builtin;
mod identity;
mod named;
mod precomputed;

use std::sync::Arc;

pub use builtin::{
    Chebyshev, Cityblock, Correlation, Cosine, Euclidean, Minkowski, SquaredEuclidean,
    StandardizedEuclidean,
};
pub(crate) use identity::BuiltIn;
pub use named::MetricName;
pub use precomputed::Precomputed;

use crate::error::ClusterError;
use crate::frame::Kernel;
use crate::points::Points;

/// A dissimilarity: finite, never negative, symmetric, and 0 from a row to itself. The triangle
/// inequality is not needed.
///
/// Your own works in k-medoids, in the single, complete, average and weighted linkages, and in
/// every index that is built on distances.
///
/// ```
/// use isoclime_cluster::{KMedoids, Metric, Points};
///
/// /// Kilometres between rows of longitude and latitude.
/// struct GreatCircle;
///
/// impl Metric for GreatCircle {
///     fn distance(&self, a: &[f64], b: &[f64]) -> f64 {
///         let haversine = |degrees: f64| (degrees.to_radians() / 2.0).sin().powi(2);
///         let parallels = a[1].to_radians().cos() * b[1].to_radians().cos();
///         let chord = haversine(a[1] - b[1]) + parallels * haversine(a[0] - b[0]);
///         2.0 * 6371.0 * chord.sqrt().min(1.0).asin()
///     }
/// }
///
/// // Fiji and Samoa are neighbours across the date line; Madrid and Lisbon are far away.
/// let places = Points::from_rows(&[178.4, -18.1, -3.7, 40.4, -171.8, -13.8, -9.1, 38.7], 2)?;
/// assert_eq!(KMedoids::new(2).metric(GreatCircle).fit(&places)?.labels(), [0, 1, 0, 1]);
/// # Ok::<(), isoclime_cluster::ClusterError>(())
/// ```
pub trait Metric: Send + Sync {
    /// The distance between two rows.
    ///
    /// ```
    /// use isoclime_cluster::{Cityblock, Metric};
    ///
    /// assert_eq!(Cityblock.distance(&[1.0, 5.0], &[2.0, 3.0]), 3.0);
    /// ```
    fn distance(&self, a: &[f64], b: &[f64]) -> f64;

    /// Called once before any distance is asked for.
    ///
    /// ```
    /// use isoclime_cluster::{ClusterError, Cosine, Metric, Points};
    ///
    /// let points = Points::from_rows(&[1.0, 2.0, 0.0, 0.0], 2)?;
    /// assert!(matches!(Cosine.check(&points), Err(ClusterError::Row { row: 1, .. })));
    /// # Ok::<(), isoclime_cluster::ClusterError>(())
    /// ```
    ///
    /// # Errors
    /// If the metric is undefined for some row.
    fn check(&self, _points: &Points<'_>) -> Result<(), ClusterError> {
        Ok(())
    }

    /// False if rows only name things, so that their means and Euclidean distances mean nothing.
    /// Indices that need those are then undefined.
    fn has_coordinates(&self) -> bool {
        true
    }

    /// The SIMD form that is used in place of [`distance`](Self::distance). Only built-in metrics
    /// have one.
    #[doc(hidden)]
    fn kernel(&self) -> Option<Kernel> {
        None
    }

    /// Which built-in metric this is, so that it can be stored from behind a pointer.
    #[doc(hidden)]
    fn as_built_in(&self) -> Option<BuiltIn> {
        None
    }
}

/// A metric with a centre that minimises it, as k-means needs. Others do not compile there:
///
/// ```compile_fail,E0277
/// isoclime_cluster::KMeans::new(2).metric(isoclime_cluster::Chebyshev);
/// ```
///
/// ```
/// use isoclime_cluster::{Cityblock, KMeans, Points};
///
/// let points = Points::from_rows(&[1.0, 2.0, 9.0], 1)?;
/// assert_eq!(KMeans::new(1).metric(Cityblock).fit(&points)?.centers().values(), [2.0]);
/// # Ok::<(), isoclime_cluster::ClusterError>(())
/// ```
pub trait CenterMetric: Metric {
    /// The row with the least weighted sum of distances to `members`. For the Euclidean family
    /// the distances are squared.
    ///
    /// ```
    /// use isoclime_cluster::{CenterMetric, Cityblock, Euclidean, Points};
    ///
    /// let members = Points::from_rows(&[1.0, 2.0, 9.0], 1)?;
    /// assert_eq!(Euclidean.center(&members), [4.0]);
    /// assert_eq!(Cityblock.center(&members), [2.0]);
    /// # Ok::<(), isoclime_cluster::ClusterError>(())
    /// ```
    fn center(&self, members: &Points<'_>) -> Vec<f64>;
}

/// The metrics under which centres are means: the only ones that suit hkmeans, self-organising
/// maps and the Ward, centroid and median linkages.
///
/// ```compile_fail,E0277
/// isoclime_cluster::Agglomerative::ward().metric(isoclime_cluster::Cityblock);
/// ```
///
/// ```
/// use isoclime_cluster::{HkMeans, Points, StandardizedEuclidean};
///
/// let points = Points::from_rows(&[1.0, 20.0, 3.0, 22.0], 1)?;
/// let hkmeans = HkMeans::new(2).metric(StandardizedEuclidean::fit(&points));
/// assert_eq!(hkmeans.fit(&points)?.labels(), [0, 1, 0, 1]);
/// # Ok::<(), isoclime_cluster::ClusterError>(())
/// ```
pub trait EuclideanMetric: CenterMetric + builtin::Sealed {}

macro_rules! forward_metric {
    ($($pointer:ty),*) => {$(
        impl<M: Metric + ?Sized> Metric for $pointer {
            fn distance(&self, a: &[f64], b: &[f64]) -> f64 {
                (**self).distance(a, b)
            }
            fn check(&self, points: &Points<'_>) -> Result<(), ClusterError> {
                (**self).check(points)
            }
            fn has_coordinates(&self) -> bool {
                (**self).has_coordinates()
            }
            fn kernel(&self) -> Option<Kernel> {
                (**self).kernel()
            }
            fn as_built_in(&self) -> Option<BuiltIn> {
                (**self).as_built_in()
            }
        }
    )*};
}

forward_metric!(&M, Box<M>, Arc<M>);

impl std::fmt::Debug for dyn Metric + '_ {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Metric").field(&self.kernel()).finish()
    }
}

impl std::fmt::Debug for dyn CenterMetric + '_ {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        (self as &dyn Metric).fmt(f)
    }
}
