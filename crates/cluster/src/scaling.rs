//! Standard scores.

use crate::error::{ClusterError, Result, require_count};
use crate::points::Points;

/// Scales each column to mean 0 and standard deviation 1, and drops constant columns.
///
/// Means and deviations are weighted, with the divisor n - 1 as in R's `scale`.
///
/// ```
/// use isoclime_cluster::{Points, Scaling};
///
/// let points = Points::from_rows(&[1.0, 7.0, 3.0, 7.0, 5.0, 7.0], 2)?;
/// let scaling = Scaling::fit(&points);
/// assert_eq!(scaling.constant_columns(), [1]);
/// let scores = scaling.transform(&points)?;
/// assert!((scores.values()[2] - 1.0).abs() < 1e-15);
/// # Ok::<(), isoclime_cluster::ClusterError>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Scaling {
    pub(crate) means: Vec<f64>,
    pub(crate) deviations: Vec<f64>,
}

impl Scaling {
    /// Measures the columns. One that varies only in its last two bits counts as constant.
    ///
    /// ```
    /// use isoclime_cluster::{Points, Scaling};
    ///
    /// let points = Points::from_rows(&[1.0, 7.0, 3.0, 7.0, 5.0, 7.0], 2)?;
    /// let scaling = Scaling::fit(&points);
    /// assert_eq!(scaling.means(), [3.0, 7.0]);
    /// assert_eq!(scaling.deviations(), [2.0, 0.0]);
    /// # Ok::<(), isoclime_cluster::ClusterError>(())
    /// ```
    pub fn fit(points: &Points<'_>) -> Self {
        let means = points.mean();
        let half_range = |(low, high): (f64, f64)| {
            let half = 0.5 * high - 0.5 * low;
            if half > 2.0 * f64::EPSILON * high.abs().max(low.abs()) { half } else { 0.0 }
        };
        // Squaring in units of the range neither overflows nor vanishes.
        let units: Vec<f64> = points.bounds().into_iter().map(half_range).collect();
        let mut squares = vec![0.0; means.len()];
        for (i, row) in points.rows().enumerate() {
            let weight = points.weight(i);
            for (((sum, value), mean), unit) in squares.iter_mut().zip(row).zip(&means).zip(&units)
            {
                *sum += weight * ((0.5 * value - 0.5 * mean) / unit).powi(2);
            }
        }
        let divisor = points.degrees_of_freedom();
        let deviation = |(sum, &unit): (&f64, &f64)| {
            if unit > 0.0 { (2.0 * (sum / divisor).sqrt() * unit).min(f64::MAX) } else { 0.0 }
        };
        Self { deviations: squares.iter().zip(&units).map(deviation).collect(), means }
    }

    /// Each column's mean.
    pub fn means(&self) -> &[f64] {
        &self.means
    }

    /// Each column's standard deviation, 0 for a constant one.
    pub fn deviations(&self) -> &[f64] {
        &self.deviations
    }

    /// The columns that [`transform`](Self::transform) drops.
    ///
    /// ```
    /// use isoclime_cluster::{Points, Scaling};
    ///
    /// let points = Points::from_rows(&[1.0, 7.0, 3.0, 7.0, 5.0, 7.0], 2)?;
    /// assert_eq!(Scaling::fit(&points).constant_columns(), [1]);
    /// # Ok::<(), isoclime_cluster::ClusterError>(())
    /// ```
    pub fn constant_columns(&self) -> Vec<usize> {
        (0..self.means.len()).filter(|&column| self.deviations[column] == 0.0).collect()
    }

    /// The standard scores of these or other points.
    ///
    /// ```
    /// use isoclime_cluster::{Points, Scaling};
    ///
    /// let scaling = Scaling::fit(&Points::from_rows(&[1.0, 3.0, 5.0], 1)?);
    /// let others = Points::from_rows(&[3.0, 9.0], 1)?;
    /// assert_eq!(scaling.transform(&others)?.values(), [0.0, 3.0]);
    /// # Ok::<(), isoclime_cluster::ClusterError>(())
    /// ```
    ///
    /// # Errors
    /// If the points have another number of columns, or every column is constant.
    pub fn transform(&self, points: &Points<'_>) -> Result<Points<'static>> {
        self.transform_weighted(points, &vec![1.0; self.means.len()])
    }

    /// The standard scores times a weight for each column. A weight of 0 drops its column.
    ///
    /// ```
    /// use isoclime_cluster::{Points, Scaling};
    ///
    /// let points = Points::from_rows(&[1.0, 9.0, 3.0, 2.0, 5.0, 4.0], 2)?;
    /// let scores = Scaling::fit(&points).transform_weighted(&points, &[10.0, 0.0])?;
    /// assert_eq!(scores.values(), [-10.0, 0.0, 10.0]);
    /// # Ok::<(), isoclime_cluster::ClusterError>(())
    /// ```
    ///
    /// # Errors
    /// If the numbers of columns differ, a weight is not finite, or no column is left.
    pub fn transform_weighted(
        &self,
        points: &Points<'_>,
        weights: &[f64],
    ) -> Result<Points<'static>> {
        require_count("columns", points.dimension(), self.means.len())?;
        require_count("column weights", weights.len(), self.means.len())?;
        let kept: Vec<usize> =
            (0..weights.len()).filter(|&j| self.deviations[j] > 0.0 && weights[j] != 0.0).collect();
        if kept.is_empty() {
            return Err(ClusterError::Constant);
        }
        let mut values = Vec::with_capacity(points.len() * kept.len());
        for row in points.rows() {
            let half_score = |j: usize| (0.5 * row[j] - 0.5 * self.means[j]) / self.deviations[j];
            values.extend(kept.iter().map(|&j| 2.0 * half_score(j) * weights[j]));
        }
        points.with_values(values, kept.len())
    }
}
