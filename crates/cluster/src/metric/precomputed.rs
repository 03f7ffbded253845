//! Distances that were worked out elsewhere.

use std::sync::Arc;

use super::{BuiltIn, Metric};
use crate::error::{ClusterError, Result, require_count};
use crate::points::Points;

/// A matrix of distances. Its [`points`](Self::points) are row numbers, which it looks up.
///
/// ```
/// use isoclime_cluster::{Agglomerative, Precomputed};
///
/// let matrix = Precomputed::new(vec![0.0, 9.0, 1.0, 9.0, 0.0, 8.0, 1.0, 8.0, 0.0], 3)?;
/// let tree = Agglomerative::average().metric(matrix.clone()).fit(&matrix.points())?;
/// assert_eq!(tree.cut(2)?.labels(), [0, 1, 0]);
/// # Ok::<(), isoclime_cluster::ClusterError>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Precomputed {
    /// Shared, so that a clone is cheap.
    pub(crate) matrix: Arc<Vec<f64>>,
    pub(crate) len: usize,
}

impl Precomputed {
    /// Takes a full `len` x `len` matrix. Departures from symmetry and from a zero diagonal are
    /// mended while they are within 1e-7 of the largest distance.
    ///
    /// ```
    /// use isoclime_cluster::Precomputed;
    ///
    /// assert!(Precomputed::new(vec![0.0, 3.0, 3.0, 0.0], 2).is_ok());
    /// assert!(Precomputed::new(vec![0.0, 3.0, 4.0, 0.0], 2).is_err());
    /// ```
    ///
    /// # Errors
    /// If the matrix is not square, finite and symmetric, has a negative entry, or has a diagonal
    /// that is not zero, as a similarity has.
    pub fn new(mut matrix: Vec<f64>, len: usize) -> Result<Self> {
        require_count("distances", matrix.len(), len.saturating_mul(len))?;
        Points::from_rows(&matrix, len)?;
        let rounding = 1e-7 * matrix.iter().fold(0.0, |largest, value| value.max(largest));
        let refuse = |first: usize, second: usize, value: f64, expected: &'static str| {
            Err(ClusterError::Distance { first, second, value, expected })
        };
        for i in 0..len {
            let value = std::mem::take(&mut matrix[i * len + i]);
            if value.abs() > rounding {
                return refuse(i, i, value, "0; if this is a similarity, convert it to a distance");
            }
        }
        for (i, j) in (0..len).flat_map(|i| (0..i).map(move |j| (i, j))) {
            let (value, mirrored) = (matrix[i * len + j], matrix[j * len + i]);
            if value < -rounding {
                return refuse(i, j, value, "at least 0");
            }
            if (value - mirrored).abs() > rounding {
                return refuse(i, j, value, "the same in both directions");
            }
            let mended = value.midpoint(mirrored).max(0.0);
            (matrix[i * len + j], matrix[j * len + i]) = (mended, mended);
        }
        Ok(Self { matrix: Arc::new(matrix), len })
    }

    /// The points to cluster under this metric.
    ///
    /// ```
    /// use isoclime_cluster::{Metric, Precomputed};
    ///
    /// let matrix = Precomputed::new(vec![0.0, 3.0, 3.0, 0.0], 2)?;
    /// let points = matrix.points();
    /// assert_eq!(matrix.distance(points.row(0), points.row(1)), 3.0);
    /// # Ok::<(), isoclime_cluster::ClusterError>(())
    /// ```
    pub fn points(&self) -> Points<'static> {
        Points::from_vec((0..self.len).map(|row| row as f64).collect(), 1)
            .expect("the matrix has at least one row")
    }

    fn index(&self, row: &[f64]) -> Option<usize> {
        let &[number] = row else { return None };
        Some(number as usize).filter(|&index| index < self.len && index as f64 == number)
    }
}

impl Metric for Precomputed {
    fn distance(&self, a: &[f64], b: &[f64]) -> f64 {
        self.index(a).zip(self.index(b)).map_or(f64::NAN, |(i, j)| self.matrix[i * self.len + j])
    }

    fn has_coordinates(&self) -> bool {
        false
    }

    fn as_built_in(&self) -> Option<BuiltIn> {
        Some(BuiltIn::Precomputed(self.clone()))
    }

    fn check(&self, points: &Points<'_>) -> Result<()> {
        let reason = "is not a row number of the precomputed matrix; use `Precomputed::points`";
        let row = points.rows().position(|row| self.index(row).is_none());
        row.map_or(Ok(()), |row| Err(ClusterError::Row { row, reason }))
    }
}
