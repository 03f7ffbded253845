//! Principal component analysis.

use std::ops::Range;

use faer::{
    Accum, Mat, MatMut, MatRef, Par,
    diag::Diag,
    dyn_stack::{MemBuffer, MemStack},
    linalg::{matmul::matmul, svd},
};

use rayon::prelude::*;

use crate::error::{ClusterError, Result, require_count};
use crate::frame::power_of_two;
use crate::points::Points;

/// The weighted principal axes of some points, widest first. Columns are centred but not scaled.
///
/// There are `min(n, d)` axes, found in O(n d min(n, d)). Each one's largest entry is positive.
///
/// ```
/// use isoclime_cluster::{Pca, Points};
///
/// let points = Points::from_rows(&[0.0, 0.0, 3.0, 4.0, 6.0, 8.0], 2)?;
/// let pca = Pca::fit(&points)?;
/// assert!((pca.variances()[0] - 25.0).abs() < 1e-12);
/// assert!((pca.transform(&points, 1)?.values()[2] - 5.0).abs() < 1e-12);
/// # Ok::<(), isoclime_cluster::ClusterError>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Pca {
    pub(crate) mean: Vec<f64>,
    pub(crate) axes: Points<'static>,
    /// In units of `unit` squared.
    pub(crate) variances: Vec<f64>,
    pub(crate) unit: f64,
}

fn multiply(out: &mut [f64], left: MatRef<'_, f64>, right: MatRef<'_, f64>) {
    let out = MatMut::from_row_major_slice_mut(out, left.nrows(), right.ncols());
    matmul(out, Accum::Add, left, right, 1.0, Par::Seq);
}

/// X'X for the rows that `fill` writes. The parts are fixed, so the threads change no digit.
fn cross_products(
    len: usize,
    d: usize,
    fill: impl Fn(Range<usize>, &mut Vec<f64>) + Sync,
) -> Vec<f64> {
    const ROWS: usize = 512;
    let share = len.div_ceil(8).max(ROWS).max(d);
    let of_part = |part: usize| {
        let (mut sums, mut rows, end) = (vec![0.0; d * d], Vec::new(), len.min((part + 1) * share));
        for start in (part * share..end).step_by(ROWS) {
            fill(start..end.min(start + ROWS), &mut rows);
            let rows = MatRef::from_row_major_slice(&rows, rows.len() / d, d);
            multiply(&mut sums, rows.transpose(), rows);
        }
        sums
    };
    let parts: Vec<Vec<f64>> = (0..len.div_ceil(share)).into_par_iter().map(of_part).collect();
    (0..d * d).map(|i| parts.iter().map(|part| part[i]).sum()).collect()
}

impl Pca {
    /// Finds the axes.
    ///
    /// ```
    /// use isoclime_cluster::{Pca, Points};
    ///
    /// let points = Points::from_rows(&[0.0, 0.0, 3.0, 4.0, 6.0, 8.0], 2)?;
    /// let pca = Pca::fit(&points)?;
    /// let widest = pca.axes().row(0);
    /// assert!((widest[0] - 0.6).abs() < 1e-12 && (widest[1] - 0.8).abs() < 1e-12);
    /// # Ok::<(), isoclime_cluster::ClusterError>(())
    /// ```
    ///
    /// # Errors
    /// If the factorisation fails, which finite data should never make it do.
    pub fn fit(points: &Points<'_>) -> Result<Self> {
        let (len, d, mean) = (points.len(), points.dimension(), points.mean());
        let unit = power_of_two(
            points.bounds().iter().map(|(low, high)| 0.5 * high - 0.5 * low).fold(0.0, f64::max),
        );
        let per_unit = 1.0 / (unit * points.degrees_of_freedom().sqrt()).max(f64::MIN_POSITIVE);
        let center = |rows: Range<usize>, out: &mut Vec<f64>| {
            out.clear();
            for i in rows {
                let factor = points.weight(i).sqrt() * per_unit;
                let deviations = points.row(i).iter().zip(&mean);
                out.extend(deviations.map(|(x, mean)| (0.5 * x - 0.5 * mean) * factor * 2.0));
            }
        };
        // The covariance is the smaller matrix for tall data, and the data itself for wide.
        let (size, power) = if len > d { (d, 1) } else { (len, 2) };
        let mut matrix = Vec::new();
        if len > d {
            matrix = cross_products(len, d, center);
        } else {
            center(0..len, &mut matrix);
        }
        let (mut values, mut vectors) = (Diag::zeros(size), Mat::zeros(d, size));
        let (thin, none) = (svd::ComputeSvdVectors::Thin, svd::ComputeSvdVectors::No);
        let mut scratch = MemBuffer::new(svd::svd_scratch::<f64>(
            size,
            d,
            none,
            thin,
            Par::Seq,
            Default::default(),
        ));
        let matrix = MatRef::from_row_major_slice(&matrix, size, d);
        svd::svd(
            matrix,
            values.as_mut(),
            None,
            Some(vectors.as_mut()),
            Par::Seq,
            MemStack::new(&mut scratch),
            Default::default(),
        )
        .map_err(|_| ClusterError::Factorization { rows: size, columns: d })?;
        let oriented = |axis: usize| {
            let axis = vectors.col_as_slice(axis);
            let largest =
                axis.iter().fold(0.0_f64, |best, &x| if x.abs() > best.abs() { x } else { best });
            axis.iter().map(move |x| x * largest.signum())
        };
        let axes = Points::from_vec((0..size).flat_map(oriented).collect(), d)?;
        Ok(Self { mean, axes, variances: (0..size).map(|i| values[i].powi(power)).collect(), unit })
    }

    /// The mean of each column.
    pub fn mean(&self) -> &[f64] {
        &self.mean
    }

    /// The axes, a row of length 1 each.
    pub fn axes(&self) -> &Points<'static> {
        &self.axes
    }

    /// The variance along each axis, with the divisor n - 1.
    ///
    /// ```
    /// use isoclime_cluster::{Pca, Points};
    ///
    /// let points = Points::from_rows(&[-2.0, 0.0, 2.0, 0.0, 0.0, -1.0, 0.0, 1.0], 2)?;
    /// assert!((Pca::fit(&points)?.variances()[1] - 2.0 / 3.0).abs() < 1e-12);
    /// # Ok::<(), isoclime_cluster::ClusterError>(())
    /// ```
    pub fn variances(&self) -> Vec<f64> {
        self.variances.iter().map(|variance| variance * self.unit * self.unit).collect()
    }

    /// Each axis' share of the total variance.
    ///
    /// ```
    /// use isoclime_cluster::{Pca, Points};
    ///
    /// let points = Points::from_rows(&[-2.0, 0.0, 2.0, 0.0, 0.0, -1.0, 0.0, 1.0], 2)?;
    /// assert!((Pca::fit(&points)?.explained_shares()[0] - 0.8).abs() < 1e-12);
    /// # Ok::<(), isoclime_cluster::ClusterError>(())
    /// ```
    pub fn explained_shares(&self) -> Vec<f64> {
        let total = self.variances.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        self.variances.iter().map(|variance| variance / total).collect()
    }

    /// The scores of these or other points on the first `count` axes, or on all if there are fewer.
    ///
    /// ```
    /// use isoclime_cluster::{Pca, Points};
    ///
    /// let points = Points::from_rows(&[0.0, 0.0, 3.0, 4.0, 6.0, 8.0], 2)?;
    /// let scores = Pca::fit(&points)?.transform(&points, 1)?;
    /// assert_eq!(scores.dimension(), 1);
    /// assert!((scores.values()[0] + 5.0).abs() < 1e-12);
    /// # Ok::<(), isoclime_cluster::ClusterError>(())
    /// ```
    ///
    /// # Errors
    /// If the points have another number of columns, or `count` is 0.
    pub fn transform(&self, points: &Points<'_>, count: usize) -> Result<Points<'static>> {
        let (d, count) = (self.mean.len(), count.min(self.axes.len()));
        require_count("columns", points.dimension(), d)?;
        let centered: Vec<f64> = points
            .rows()
            .flat_map(|row| row.iter().zip(&self.mean).map(|(x, mean)| x - mean))
            .collect();
        let mut scores = vec![0.0; points.len() * count];
        let centered = MatRef::from_row_major_slice(&centered, points.len(), d);
        multiply(&mut scores, centered, self.axes.as_faer().subrows(0, count).transpose());
        points.with_values(scores, count)
    }

    /// Takes scores on the leading axes back to the original columns.
    ///
    /// ```
    /// use isoclime_cluster::{Pca, Points};
    ///
    /// let points = Points::from_rows(&[0.0, 0.0, 3.0, 4.0, 6.0, 8.0], 2)?;
    /// let score = Points::from_rows(&[10.0], 1)?;
    /// let place = Pca::fit(&points)?.inverse_transform(&score)?;
    /// assert!((place.row(0)[0] - 9.0).abs() < 1e-12 && (place.row(0)[1] - 12.0).abs() < 1e-12);
    /// # Ok::<(), isoclime_cluster::ClusterError>(())
    /// ```
    ///
    /// # Errors
    /// If the scores have more columns than there are axes.
    pub fn inverse_transform(&self, scores: &Points<'_>) -> Result<Points<'static>> {
        require_count("columns", scores.dimension(), scores.dimension().min(self.axes.len()))?;
        let mut values = self.mean.repeat(scores.len());
        multiply(&mut values, scores.as_faer(), self.axes.as_faer().subrows(0, scores.dimension()));
        scores.with_values(values, self.mean.len())
    }
}
