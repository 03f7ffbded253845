//! Points under a metric: where every algorithm and index gets its distances.

use std::{collections::HashSet, ops::Range, sync::Arc, sync::OnceLock};

use rayon::prelude::*;

use crate::blocks::Blocks;
use crate::error::{ClusterError, Result, require_count, require_k};
use crate::frame::Frame;
use crate::kernel::{Norm, measure_all};
use crate::lanes::{LANES, Lanes, flat, flat_mut};
use crate::metric::Metric;
use crate::points::Points;

/// Points laid out for fast distances under one metric: the base for an algorithm or an index of
/// your own. No matrix is stored.
///
/// Distances come in a unit that suits the data, so that values near 1e308 or 1e-300 work. Ratios
/// need no care; [`restore`](Self::restore) converts anything else.
///
/// ```
/// use isoclime_cluster::{Cityblock, Points, Space};
///
/// let space = Space::new(&Points::from_rows(&[0.0, 0.0, 3.0, 4.0, 1.0, 1.0], 2)?, &Cityblock)?;
/// let mut sum = 0.0;
/// space.scan(&[0], 0..3, |_, _, distances| sum += distances.iter().sum::<f64>());
/// space.finish()?;
/// assert_eq!(space.restore(sum), 9.0);
/// # Ok::<(), isoclime_cluster::ClusterError>(())
/// ```
#[derive(Debug, Clone)]
pub struct Space<'m> {
    pub(crate) blocks: Blocks,
    /// Absent for a user's metric, which gets the rows as they came.
    pub(crate) frame: Option<Frame>,
    metric: &'m dyn Metric,
    /// For a user's metric: the rows, and the numbers that they had before any selection.
    rows: Vec<f64>,
    numbers: Vec<usize>,
    fault: Arc<OnceLock<ClusterError>>,
}

impl<'m> Space<'m> {
    /// Lays the points out, in O(n d).
    ///
    /// ```
    /// use isoclime_cluster::{Cosine, Euclidean, Points, Space};
    ///
    /// let points = Points::from_rows(&[0.0, 0.0, 3.0, 4.0], 2)?;
    /// assert_eq!(Space::new(&points, &Euclidean)?.len(), 2);
    /// assert!(Space::new(&points, &Cosine).is_err());
    /// # Ok::<(), isoclime_cluster::ClusterError>(())
    /// ```
    ///
    /// # Errors
    /// If the metric is undefined for a row, or a value is over 1e140 times most others.
    pub fn new(points: &Points<'_>, metric: &'m dyn Metric) -> Result<Self> {
        let frame = metric.kernel().map(|kernel| Frame::fit(kernel, points)).transpose()?;
        Self::in_frame(points, metric, frame)
    }

    /// As `new`, with Euclidean distances squared.
    pub(crate) fn squared(points: &Points<'_>, metric: &'m dyn Metric) -> Result<Self> {
        let frame =
            metric.kernel().map(|kernel| Frame::fit(kernel.squared(), points)).transpose()?;
        Self::in_frame(points, metric, frame)
    }

    pub(crate) fn in_frame(
        points: &Points<'_>,
        metric: &'m dyn Metric,
        frame: Option<Frame>,
    ) -> Result<Self> {
        metric.check(points)?;
        let (len, dimension) = (points.len(), points.dimension());
        let (blocks, rows, numbers) = match &frame {
            Some(frame) => {
                require_count("columns", dimension, frame.dimension())?;
                let fill = |row: usize, out: &mut [f64]| frame.apply(points.row(row), out);
                (Blocks::build(len, dimension, fill), Vec::new(), Vec::new())
            }
            None => {
                let values = points.values();
                (Blocks::from_rows(values, dimension), values.to_vec(), (0..len).collect())
            }
        };
        Ok(Self { blocks, frame, metric, rows, numbers, fault: Arc::default() })
    }

    /// The number of points, which is never 0.
    #[allow(clippy::len_without_is_empty)]
    pub fn len(&self) -> usize {
        self.blocks.len
    }

    pub(crate) fn dimension(&self) -> usize {
        self.blocks.dimension
    }

    pub(crate) fn norm(&self) -> Option<Norm> {
        self.frame.as_ref().map(|frame| frame.kernel.norm)
    }

    /// The last block is padded, so indexing alone would let a few rows past the end through.
    #[track_caller]
    pub(crate) fn assert_rows(&self, rows: &[usize]) {
        let len = self.len();
        for &row in rows {
            assert!(row < len, "row {row} is out of range for {len} points");
        }
    }

    #[track_caller]
    pub(crate) fn assert_range(&self, rows: &Range<usize>) {
        let len = self.len();
        let is_within = rows.start <= rows.end && rows.end <= len;
        assert!(is_within, "rows {rows:?} are out of range for {len} points");
    }

    /// Some of the points, in the order given and in the same unit. Like a slice, this panics on
    /// a row past the end.
    ///
    /// ```
    /// use isoclime_cluster::{Euclidean, Points, Space};
    ///
    /// let points = Points::from_rows(&[0.0, 10.0, 1.0, 4.0], 1)?;
    /// let space = Space::new(&points, &Euclidean)?;
    /// let pair = space.select(&[3, 1]);
    /// let nearest = pair.neighbors(&[0], 0..2, 1)?;
    /// assert_eq!(pair.restore(nearest[0].distance), 6.0);
    /// # Ok::<(), isoclime_cluster::ClusterError>(())
    /// ```
    pub fn select(&self, rows: &[usize]) -> Self {
        self.assert_rows(rows);
        let own = if self.frame.is_none() { rows } else { &[] };
        Self {
            blocks: self.blocks.select(rows),
            frame: self.frame.clone(),
            metric: self.metric,
            rows: self.blocks.gather(own.iter().copied()),
            numbers: own.iter().map(|&row| self.numbers[row]).collect(),
            fault: Arc::clone(&self.fault),
        }
    }

    /// Converts a distance, or a sum or mean of them, to the data's units.
    ///
    /// ```
    /// use isoclime_cluster::{Euclidean, Points, Space};
    ///
    /// let points = Points::from_rows(&[0.0, 3e300], 1)?;
    /// let space = Space::new(&points, &Euclidean)?;
    /// let distance = space.neighbors(&[0], 0..2, 1)?[0].distance;
    /// assert!(distance < 2.0);
    /// assert_eq!(space.restore(distance), 3e300);
    /// # Ok::<(), isoclime_cluster::ClusterError>(())
    /// ```
    pub fn restore(&self, distance: f64) -> f64 {
        self.frame.as_ref().map_or(distance, |frame| frame.restore_distance(distance))
    }

    /// The length, in the data's units, that counts as 1 here. Its square may overflow.
    ///
    /// ```
    /// use isoclime_cluster::{Euclidean, Points, Space};
    ///
    /// let points = Points::from_rows(&[0.0, 10.0, 1.0, 4.0], 1)?;
    /// let space = Space::new(&points, &Euclidean)?;
    /// assert_eq!(space.restore(1.0), space.length_unit());
    /// # Ok::<(), isoclime_cluster::ClusterError>(())
    /// ```
    pub fn length_unit(&self) -> f64 {
        self.frame.as_ref().map_or(1.0, |frame| frame.unit)
    }

    /// Call this after scanning and before trusting the result. It covers selections too.
    ///
    /// ```
    /// use isoclime_cluster::{Metric, Points, Space};
    ///
    /// struct Signed;
    ///
    /// impl Metric for Signed {
    ///     fn distance(&self, a: &[f64], b: &[f64]) -> f64 {
    ///         a[0] - b[0]
    ///     }
    /// }
    ///
    /// let space = Space::new(&Points::from_rows(&[1.0, 2.0], 1)?, &Signed)?;
    /// space.scan(&[0], 0..2, |_, _, _| {});
    /// assert!(space.finish().is_err());
    /// # Ok::<(), isoclime_cluster::ClusterError>(())
    /// ```
    ///
    /// # Errors
    /// If a user's metric returned NaN, infinity or a negative number, which was passed on as 0.
    pub fn finish(&self) -> Result<()> {
        self.fault.get().cloned().map_or(Ok(()), Err)
    }

    /// If distances are sums of squared differences, as under `SquaredEuclidean`, `Cosine` and
    /// `Correlation`: the coordinates in which they are, row after row. Sums of such distances
    /// follow from means, in linear time.
    #[doc(hidden)]
    pub fn squared_coordinates(&self) -> Option<Vec<f64>> {
        (self.norm() == Some(Norm::Squared)).then(|| self.blocks.gather(0..self.len()))
    }

    /// Calls `visit(i, column, distances)` with the distances from `rows[i]` to the points from
    /// `column` on, a stretch at a time, until each row has seen all `columns` in order.
    ///
    /// It runs on the calling thread, and is fastest with a few dozen rows. Like a slice, it
    /// panics on a row or column past the end, and on a range that runs backwards.
    ///
    /// ```
    /// use isoclime_cluster::{Euclidean, Points, Space};
    ///
    /// let points = Points::from_rows(&[0.0, 10.0, 1.0, 4.0], 1)?;
    /// let space = Space::new(&points, &Euclidean)?;
    /// let mut sums = [0.0; 2];
    /// space.scan(&[0, 1], 2..4, |i, _, distances| sums[i] += distances.iter().sum::<f64>());
    /// assert_eq!(sums.map(|sum| space.restore(sum)), [5.0, 15.0]);
    /// # Ok::<(), isoclime_cluster::ClusterError>(())
    /// ```
    pub fn scan(
        &self,
        rows: &[usize],
        columns: Range<usize>,
        mut visit: impl FnMut(usize, usize, &[f64]),
    ) {
        const GROUP: usize = 4;
        self.assert_rows(rows);
        self.assert_range(&columns);
        let queries = self.blocks.gather(rows.iter().copied());
        let blocks = columns.start / LANES..columns.end.div_ceil(LANES);
        // The distances stay in the first cache, and the stretch of points in the second.
        let stretch = (2048 / self.dimension()).clamp(1, 32);
        let mut buffer = vec![Lanes::ZERO; GROUP * stretch.min(blocks.len())];
        for first in blocks.clone().step_by(stretch) {
            let width = stretch.min(blocks.end - first);
            let start = columns.start.max(first * LANES);
            let wanted = start - first * LANES..(columns.end - first * LANES).min(width * LANES);
            let groups = rows.chunks(GROUP).zip(queries.chunks(GROUP * self.dimension()));
            for (g, (rows, queries)) in groups.enumerate() {
                self.measure(queries, rows, first..first + width, &mut buffer);
                for (q, distances) in buffer.chunks(width).take(rows.len()).enumerate() {
                    visit(g * GROUP + q, start, &flat(distances)[wanted.clone()]);
                }
            }
        }
    }

    /// The distances from one row to all, on several threads if they are costly.
    pub(crate) fn distances(&self, row: usize, out: &mut [Lanes]) {
        let query = self.blocks.gather([row]);
        let dear = matches!(self.norm(), None | Some(Norm::Minkowski(_)));
        let piece = (if dear { 512 } else { 16384 } / self.dimension()).max(1);
        out[..self.len().div_ceil(LANES)].par_chunks_mut(piece).enumerate().for_each(|(i, out)| {
            self.measure(&query, &[row], i * piece..i * piece + out.len(), out);
        });
    }

    /// Fills `out`, query after query, with the distances to `blocks`. `rows` are the queries' row
    /// numbers for an error message, and empty if they are centres.
    pub(crate) fn measure(
        &self,
        queries: &[f64],
        rows: &[usize],
        blocks: Range<usize>,
        out: &mut [Lanes],
    ) {
        let dimension = self.dimension();
        if let Some(norm) = self.norm() {
            let lanes = &self.blocks.lanes[blocks.start * dimension..blocks.end * dimension];
            return measure_all(norm, dimension, queries, lanes, out);
        }
        for (q, (query, out)) in
            queries.chunks(dimension).zip(out.chunks_mut(blocks.len())).enumerate()
        {
            let others = self.rows.chunks(dimension).zip(&self.numbers).skip(blocks.start * LANES);
            for (out, (other, &second)) in flat_mut(out).iter_mut().zip(others) {
                *out = self.metric.distance(query, other);
                if !(out.is_finite() && *out >= 0.0) {
                    self.report(
                        rows.get(q).map(|&row| self.numbers[row]),
                        second,
                        std::mem::take(out),
                    );
                }
            }
        }
    }

    #[cold]
    fn report(&self, first: Option<usize>, second: usize, value: f64) {
        self.fault.get_or_init(|| match first {
            Some(first) => {
                ClusterError::Distance { first, second, value, expected: "finite and at least 0" }
            }
            None => ClusterError::Row { row: second, reason: "has no valid distance to a centre" },
        });
    }

    /// Checks that `k` clusters can be made without parting equal rows.
    pub(crate) fn require_distinct(&self, k: usize) -> Result<()> {
        require_k(k, self.len())?;
        let mut seen = HashSet::new();
        for row in 0..self.len() {
            seen.insert(
                self.blocks.row(row).map(|value| (value + 0.0).to_bits()).collect::<Vec<_>>(),
            );
            if seen.len() == k {
                return Ok(());
            }
        }
        Err(ClusterError::TooFewDistinct { k, distinct: seen.len() })
    }
}
