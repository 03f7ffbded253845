//! The input of every algorithm.

use std::borrow::Cow;

use faer::{Mat, MatRef};
use nalgebra::DMatrix;
use rayon::prelude::*;

use crate::error::{ClusterError, Result, require_count};

/// Observations, a row each, checked to be finite, with optional weights.
///
/// ```
/// use isoclime_cluster::Points;
///
/// let points = Points::from_rows(&[0.0, 1.0, 2.0, 3.0], 2)?.with_weights(&[1.0, 3.0])?;
/// assert_eq!(points.row(1), [2.0, 3.0]);
/// assert_eq!(points.mean(), [1.5, 2.5]);
/// assert_eq!(Points::try_from(&points.to_nalgebra())?.values(), points.values());
/// assert_eq!(Points::try_from(points.as_faer())?.values(), points.values());
/// # Ok::<(), isoclime_cluster::ClusterError>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Points<'a> {
    values: Cow<'a, [f64]>,
    dimension: usize,
    weights: Option<Cow<'a, [f64]>>,
}

impl<'a> Points<'a> {
    /// Borrows values that lie row after row, `dimension` to a row.
    ///
    /// ```
    /// use isoclime_cluster::Points;
    ///
    /// let points = Points::from_rows(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0], 2)?;
    /// assert_eq!(points.len(), 3);
    /// assert!(Points::from_rows(&[1.0, f64::NAN], 2).is_err());
    /// # Ok::<(), isoclime_cluster::ClusterError>(())
    /// ```
    ///
    /// # Errors
    /// If the values are empty, do not fill whole rows, or include NaN or infinity.
    pub fn from_rows(values: &'a [f64], dimension: usize) -> Result<Self> {
        Self::checked(Cow::Borrowed(values), dimension)
    }

    /// As [`from_rows`](Self::from_rows), but owning the values.
    ///
    /// ```
    /// use isoclime_cluster::Points;
    ///
    /// let points = Points::from_vec(vec![1.0, 2.0, 3.0, 4.0], 2)?;
    /// assert_eq!(points.row(1), [3.0, 4.0]);
    /// # Ok::<(), isoclime_cluster::ClusterError>(())
    /// ```
    ///
    /// # Errors
    /// As [`from_rows`](Self::from_rows).
    pub fn from_vec(values: Vec<f64>, dimension: usize) -> Result<Self> {
        Self::checked(Cow::Owned(values), dimension)
    }

    fn checked(values: Cow<'a, [f64]>, dimension: usize) -> Result<Self> {
        let len = values.len();
        if len == 0 || !len.is_multiple_of(dimension) {
            return Err(ClusterError::Shape { len, dimension });
        }
        let finite = |chunk: &[f64]| chunk.iter().fold(true, |all, value| all & value.is_finite());
        if !values.par_chunks(1 << 18).all(finite) {
            let at = values.iter().take_while(|value| value.is_finite()).count();
            let (row, column) = (at / dimension, at % dimension);
            return Err(ClusterError::NotFinite { row, column, value: values[at] });
        }
        Ok(Self { values, dimension, weights: None })
    }

    /// Gives each row a weight. Weights are frequencies: a row of weight 2 counts as two rows.
    ///
    /// ```
    /// use isoclime_cluster::Points;
    ///
    /// let points = Points::from_rows(&[0.0, 8.0], 1)?.with_weights(&[3.0, 1.0])?;
    /// assert_eq!(points.mean(), [2.0]);
    /// # Ok::<(), isoclime_cluster::ClusterError>(())
    /// ```
    ///
    /// # Errors
    /// If there is not one weight for each row, or one is outside 1e-100 to 1e100.
    pub fn with_weights(mut self, weights: impl Into<Cow<'a, [f64]>>) -> Result<Self> {
        let weights = weights.into();
        require_count("weights", weights.len(), self.len())?;
        if let Some(row) = weights.iter().position(|weight| !(1e-100..=1e100).contains(weight)) {
            let reason = "has a weight that is not a positive number from 1e-100 to 1e100";
            return Err(ClusterError::Row { row, reason });
        }
        self.weights = Some(weights);
        Ok(self)
    }

    /// The number of rows, which is never 0.
    #[allow(clippy::len_without_is_empty)]
    pub fn len(&self) -> usize {
        self.values.len() / self.dimension
    }

    /// The number of columns.
    pub fn dimension(&self) -> usize {
        self.dimension
    }

    /// All values, row after row.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// One row. Like a slice, this panics past the end.
    pub fn row(&self, row: usize) -> &[f64] {
        &self.values[row * self.dimension..][..self.dimension]
    }

    /// The rows in order.
    pub fn rows(&self) -> std::slice::ChunksExact<'_, f64> {
        self.values.chunks_exact(self.dimension)
    }

    /// The weights, if any were given.
    pub fn weights(&self) -> Option<&[f64]> {
        self.weights.as_deref()
    }

    /// One row's weight, 1 by default. Like a slice, this may panic past the end.
    pub fn weight(&self, row: usize) -> f64 {
        self.weights.as_ref().map_or(1.0, |weights| weights[row])
    }

    /// The sum of the weights.
    ///
    /// ```
    /// use isoclime_cluster::Points;
    ///
    /// let points = Points::from_rows(&[0.0, 8.0], 1)?;
    /// assert_eq!(points.total_weight(), 2.0);
    /// assert_eq!(points.with_weights(&[3.0, 1.5])?.total_weight(), 4.5);
    /// # Ok::<(), isoclime_cluster::ClusterError>(())
    /// ```
    pub fn total_weight(&self) -> f64 {
        self.weights.as_ref().map_or(self.len() as f64, |weights| weights.iter().sum())
    }

    /// The divisor of a variance: the total weight less one observation. Weights that average
    /// under 1 cannot be counts, so one observation is then their mean.
    pub(crate) fn degrees_of_freedom(&self) -> f64 {
        let total = self.total_weight();
        (total - (total / self.len() as f64).min(1.0)).max(f64::MIN_POSITIVE)
    }

    /// The weighted mean of each column.
    ///
    /// ```
    /// use isoclime_cluster::Points;
    ///
    /// let points = Points::from_rows(&[1.0, 10.0, 3.0, 30.0], 2)?;
    /// assert_eq!(points.mean(), [2.0, 20.0]);
    /// # Ok::<(), isoclime_cluster::ClusterError>(())
    /// ```
    pub fn mean(&self) -> Vec<f64> {
        // Summing shares of halved differences keeps digits under an offset and cannot overflow.
        let (first, total) = (self.row(0), self.total_weight());
        const ROWS: usize = 1 << 14;
        let of_chunk = |(number, chunk): (usize, &[f64])| {
            let mut halves = vec![0.0; self.dimension];
            for (row, i) in chunk.chunks_exact(self.dimension).zip(number * ROWS..) {
                let share = self.weight(i) / total;
                for ((half, value), first) in halves.iter_mut().zip(row).zip(first) {
                    *half += share * (0.5 * value - 0.5 * first);
                }
            }
            halves
        };
        let parts: Vec<Vec<f64>> =
            self.values.par_chunks(self.dimension * ROWS).enumerate().map(of_chunk).collect();
        let half = |j: usize| parts.iter().map(|part| part[j]).sum::<f64>();
        first.iter().enumerate().map(|(j, first)| first + half(j) + half(j)).collect()
    }

    /// The least and the greatest value of each column.
    ///
    /// ```
    /// use isoclime_cluster::Points;
    ///
    /// let points = Points::from_rows(&[1.0, 30.0, 3.0, 10.0], 2)?;
    /// assert_eq!(points.bounds(), [(1.0, 3.0), (10.0, 30.0)]);
    /// # Ok::<(), isoclime_cluster::ClusterError>(())
    /// ```
    pub fn bounds(&self) -> Vec<(f64, f64)> {
        let empty = || vec![(f64::INFINITY, f64::NEG_INFINITY); self.dimension];
        let widen = |(low, high): &mut (f64, f64), (least, most): (f64, f64)| {
            *low = if least < *low { least } else { *low };
            *high = if most > *high { most } else { *high };
        };
        let of_chunk = |chunk: &[f64]| {
            let mut bounds = empty();
            for row in chunk.chunks_exact(self.dimension) {
                bounds.iter_mut().zip(row).for_each(|(bound, &value)| widen(bound, (value, value)));
            }
            bounds
        };
        self.values.par_chunks(self.dimension << 13).map(of_chunk).reduce(empty, |mut all, part| {
            all.iter_mut().zip(part).for_each(|(bound, other)| widen(bound, other));
            all
        })
    }

    /// Copies some rows, with their weights, in the order given.
    ///
    /// ```
    /// use isoclime_cluster::Points;
    ///
    /// let points = Points::from_rows(&[10.0, 11.0, 12.0], 1)?;
    /// assert_eq!(points.select(&[2, 0, 2])?.values(), [12.0, 10.0, 12.0]);
    /// # Ok::<(), isoclime_cluster::ClusterError>(())
    /// ```
    ///
    /// # Errors
    /// If `rows` is empty or names a row past the end.
    pub fn select(&self, rows: &[usize]) -> Result<Points<'static>> {
        let mut values = Vec::with_capacity(rows.len() * self.dimension);
        for &row in rows {
            if row >= self.len() {
                return Err(ClusterError::Row { row, reason: "is past the last row" });
            }
            values.extend_from_slice(self.row(row));
        }
        let weights = self.weights().map(|weights| rows.iter().map(|&row| weights[row]).collect());
        Ok(Points { weights, ..Points::from_vec(values, self.dimension)? })
    }

    /// Other values for the same rows, keeping their weights.
    pub(crate) fn with_values(
        &self,
        values: Vec<f64>,
        dimension: usize,
    ) -> Result<Points<'static>> {
        let weights = self.weights().map(|weights| weights.to_vec().into());
        Ok(Points { weights, ..Points::from_vec(values, dimension)? })
    }

    /// The values as a faer matrix, without a copy.
    ///
    /// ```
    /// use isoclime_cluster::{Points, faer::mat};
    ///
    /// let points = Points::from_rows(&[1.0, 2.0, 3.0, 4.0], 2)?;
    /// assert_eq!(points.as_faer(), mat![[1.0, 2.0], [3.0, 4.0]]);
    /// # Ok::<(), isoclime_cluster::ClusterError>(())
    /// ```
    pub fn as_faer(&self) -> MatRef<'_, f64> {
        MatRef::from_row_major_slice(&self.values, self.len(), self.dimension)
    }

    /// The values as an nalgebra matrix.
    ///
    /// ```
    /// use isoclime_cluster::Points;
    ///
    /// let points = Points::from_rows(&[1.0, 2.0, 3.0, 4.0], 2)?;
    /// assert_eq!(points.to_nalgebra()[(1, 0)], 3.0);
    /// # Ok::<(), isoclime_cluster::ClusterError>(())
    /// ```
    pub fn to_nalgebra(&self) -> DMatrix<f64> {
        DMatrix::from_row_slice(self.len(), self.dimension, &self.values)
    }
}

impl TryFrom<MatRef<'_, f64>> for Points<'static> {
    type Error = ClusterError;

    fn try_from(matrix: MatRef<'_, f64>) -> Result<Self> {
        let values = matrix.row_iter().flat_map(|row| row.iter().copied());
        Self::from_vec(values.collect(), matrix.ncols())
    }
}

impl TryFrom<&Mat<f64>> for Points<'static> {
    type Error = ClusterError;

    fn try_from(matrix: &Mat<f64>) -> Result<Self> {
        matrix.as_ref().try_into()
    }
}

impl TryFrom<&DMatrix<f64>> for Points<'static> {
    type Error = ClusterError;

    fn try_from(matrix: &DMatrix<f64>) -> Result<Self> {
        MatRef::from_column_major_slice(matrix.as_slice(), matrix.nrows(), matrix.ncols())
            .try_into()
    }
}
