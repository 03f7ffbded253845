//! The gap statistic of Tibshirani, Walther and Hastie (2001).

use std::ops::{ControlFlow, RangeInclusive};
use std::sync::atomic::{AtomicUsize, Ordering};

use isoclime_cluster::{Clusterer, Euclidean, Pca, Points, Space};
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};
use rayon::prelude::*;

use crate::clusters::Clusters;
use crate::dispersion::Coordinates;
use crate::error::{Result, ValidityError, checked_ks, require_defined, require_setting};
use crate::pairs::sums_from_cluster;

/// The box from which reference data is drawn uniformly.
///
/// ```
/// use isoclime_cluster::{HkMeans, Points};
/// use isoclime_validity::{Gap, ReferenceBox};
///
/// // Against the square around it, even a plain diagonal looks like two clusters.
/// let diagonal = Points::from_vec((0..100).flat_map(|i| [f64::from(i); 2]).collect(), 2)?;
/// let gap = Gap::new(1..=2).reference_box(ReferenceBox::Columns);
/// assert!(gap.fit(&diagonal, &HkMeans::default())?.points()[1].gap > 0.5);
/// # Ok::<(), isoclime_validity::ValidityError>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum ReferenceBox {
    /// The bounding box along the principal axes, which follows a slanted cloud.
    #[default]
    Principal,
    /// The bounding box along the columns.
    Columns,
}

/// The power of the Euclidean distances in the dispersion W.
///
/// ```
/// use isoclime_cluster::{HkMeans, Points};
/// use isoclime_validity::{Gap, Power};
///
/// let points = Points::from_rows(&[0.0, 6.0], 1)?;
/// let curve = Gap::new(1..=1).power(Power::One).fit(&points, &HkMeans::default())?;
/// // One pair at distance 6, in a cluster of two.
/// assert!((curve.points()[0].log_w.exp() - 3.0).abs() < 1e-12);
/// # Ok::<(), isoclime_validity::ValidityError>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Power {
    /// Plain distances, as in R's `clusGap`. They cost O(n²) for each clustering.
    One,
    /// Squared distances, so that W is the inertia, as in the original paper and MATLAB.
    #[default]
    Two,
}

/// The gap statistic: how much tighter the clusters are than those of uniform data.
///
/// For each k, W is the sum over clusters of the distances between their pairs over their size.
/// The gap is the mean log W of the reference sets less that of the data. R's W is half of this
/// one, which leaves the gap the same. References get the data's weights, and run in parallel.
///
/// ```
/// use isoclime_cluster::{HkMeans, Points};
/// use isoclime_validity::{Gap, GapChoice, GapRule};
///
/// let values = (0..60).map(|i| f64::from(i % 2) * 50.0 + f64::from(i).sin().powi(3)).collect();
/// let curve = Gap::new(1..=3).fit(&Points::from_vec(values, 1)?, &HkMeans::default())?;
/// assert_eq!(curve.choose(GapRule::default()), GapChoice::K(2));
/// # Ok::<(), isoclime_validity::ValidityError>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
#[must_use]
pub struct Gap {
    pub(crate) ks: RangeInclusive<usize>,
    pub(crate) references: usize,
    pub(crate) reference_box: ReferenceBox,
    pub(crate) power: Power,
    pub(crate) seed: u64,
}

/// The gap at one k.
///
/// ```
/// use isoclime_cluster::{HkMeans, Points};
/// use isoclime_validity::Gap;
///
/// let points = Points::from_rows(&[1.0, 2.0, 3.0, 51.0, 52.0, 53.0], 1)?;
/// let curve = Gap::new(1..=3).fit(&points, &HkMeans::default())?;
/// let two = curve.points()[1];
/// assert_eq!(two.k, 2);
/// assert!(two.gap > 3.0 * two.standard_error);
/// # Ok::<(), isoclime_validity::ValidityError>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct GapPoint {
    /// The number of clusters.
    pub k: usize,
    /// The data's log W.
    pub log_w: f64,
    /// The references' mean log W less the data's. Infinite if the data has only k distinct rows.
    pub gap: f64,
    /// The references' standard deviation, times √(1 + 1 / their number).
    pub standard_error: f64,
}

/// The gap at k = 1 and at each k of the range for which the method gave clusters.
///
/// ```
/// use isoclime_cluster::{HkMeans, Points};
/// use isoclime_validity::Gap;
///
/// let points = Points::from_rows(&[1.0, 2.0, 3.0, 51.0, 52.0, 53.0], 1)?;
/// let curve = Gap::new(1..=3).fit(&points, &HkMeans::default())?;
/// let ks: Vec<usize> = curve.points().iter().map(|point| point.k).collect();
/// assert_eq!(ks, [1, 2, 3]);
/// # Ok::<(), isoclime_validity::ValidityError>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct GapCurve {
    pub(crate) points: Vec<GapPoint>,
}

impl GapCurve {
    /// The curve, with k rising from 1.
    pub fn points(&self) -> &[GapPoint] {
        &self.points
    }

    /// The point at one k, if there is one.
    ///
    /// ```
    /// use isoclime_cluster::{HkMeans, Points};
    /// use isoclime_validity::Gap;
    ///
    /// let points = Points::from_rows(&[1.0, 2.0, 3.0, 51.0, 52.0, 53.0], 1)?;
    /// let curve = Gap::new(1..=3).fit(&points, &HkMeans::default())?;
    /// assert_eq!(curve.at(2).map(|point| point.k), Some(2));
    /// assert_eq!(curve.at(4), None);
    /// # Ok::<(), isoclime_validity::ValidityError>(())
    /// ```
    pub fn at(&self, k: usize) -> Option<&GapPoint> {
        self.points.iter().find(|point| point.k == k)
    }
}

pub(crate) fn uniform_rows(
    bounds: &[(f64, f64)],
    count: usize,
    random: &mut ChaCha8Rng,
) -> Vec<f64> {
    let draw = |&(low, high): &(f64, f64)| {
        let half = random.random::<f64>() * (0.5 * high - 0.5 * low);
        low + half + half
    };
    bounds.iter().cycle().take(count * bounds.len()).map(draw).collect()
}

impl Default for Gap {
    fn default() -> Self {
        Self::new(1..=10)
    }
}

impl Gap {
    /// Tries each k of a range, and always k = 1.
    pub fn new(ks: RangeInclusive<usize>) -> Self {
        Self {
            ks,
            references: 100,
            reference_box: ReferenceBox::default(),
            power: Power::default(),
            seed: 0,
        }
    }

    /// The number of reference sets. The default is 100.
    pub fn references(mut self, references: usize) -> Self {
        self.references = references;
        self
    }

    /// Where they are drawn.
    pub fn reference_box(mut self, reference_box: ReferenceBox) -> Self {
        self.reference_box = reference_box;
        self
    }

    /// The power of the distances.
    pub fn power(mut self, power: Power) -> Self {
        self.power = power;
        self
    }

    /// The seed of the references. The default is 0.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Computes the curve. A k at which the method fails on the data is left out of it.
    ///
    /// ```
    /// use isoclime_cluster::{HkMeans, Points};
    /// use isoclime_validity::Gap;
    ///
    /// let points = Points::from_rows(&[1.0, 2.0, 3.0, 51.0, 52.0, 53.0], 1)?;
    /// let curve = Gap::new(1..=2).references(20).fit(&points, &HkMeans::default())?;
    /// assert!(curve.points()[1].gap > curve.points()[0].gap);
    /// # Ok::<(), isoclime_validity::ValidityError>(())
    /// ```
    ///
    /// # Errors
    /// If the range is empty or starts at 0, there are under two references, all rows are equal, or
    /// the method fails at every k.
    pub fn fit(&self, points: &Points<'_>, clusterer: &dyn Clusterer) -> Result<GapCurve> {
        self.fit_with_progress(points, clusterer, |_, _| ControlFlow::Continue(()))
    }

    /// As [`fit`](Self::fit), calling `progress(done, total)` after each reference, from any thread.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    ///
    /// use isoclime_cluster::{HkMeans, Points};
    /// use isoclime_validity::{Gap, ValidityError};
    ///
    /// let points = Points::from_rows(&[1.0, 2.0, 3.0, 51.0, 52.0, 53.0], 1)?;
    /// let stop = |_done, _total| ControlFlow::Break(());
    /// let curve = Gap::new(1..=3).fit_with_progress(&points, &HkMeans::default(), stop);
    /// assert_eq!(curve, Err(ValidityError::Cancelled));
    /// # Ok::<(), isoclime_validity::ValidityError>(())
    /// ```
    ///
    /// # Errors
    /// As [`fit`](Self::fit), or if `progress` breaks.
    pub fn fit_with_progress(
        &self,
        points: &Points<'_>,
        clusterer: &dyn Clusterer,
        progress: impl Fn(usize, usize) -> ControlFlow<()> + Sync,
    ) -> Result<GapCurve> {
        require_setting(
            self.references > 1,
            "the number of references",
            self.references,
            "at least 2",
        )?;
        require_defined(
            clusterer.scoring_metric().has_coordinates(),
            "the gap statistic",
            "without coordinates",
        )?;
        let mut ks = checked_ks(&self.ks, points.len())?;
        ks.retain(|&k| k > 1 && k < points.len());
        let observed = self.log_dispersions(points, clusterer, &ks)?;
        require_defined(observed[0].is_finite(), "the gap statistic", "when all rows are equal")?;

        let pca = (self.reference_box == ReferenceBox::Principal)
            .then(|| Pca::fit(points))
            .transpose()?;
        let bounds = pca.as_ref().map_or_else(
            || Ok(points.bounds()),
            |pca| pca.transform(points, usize::MAX).map(|scores| scores.bounds()),
        )?;
        let done = AtomicUsize::new(0);
        let reference = |replicate: usize| {
            let mut random = ChaCha8Rng::seed_from_u64(self.seed);
            random.set_stream(replicate as u64);
            let mut rows =
                Points::from_vec(uniform_rows(&bounds, points.len(), &mut random), bounds.len())?;
            if let Some(pca) = &pca {
                rows = pca.inverse_transform(&rows)?;
            }
            if let Some(weights) = points.weights() {
                rows = rows.with_weights(weights.to_vec())?;
            }
            let logs = self
                .log_dispersions(&rows, clusterer, &ks)
                .or_else(|_| self.log_dispersions(&rows, clusterer, &[]))?;
            progress(done.fetch_add(1, Ordering::Relaxed) + 1, self.references)
                .continue_value()
                .ok_or(ValidityError::Cancelled)?;
            Ok(logs)
        };
        let references: Vec<Vec<f64>> =
            (0..self.references).into_par_iter().map(reference).collect::<Result<_>>()?;
        let point = |(i, (k, log_w)): (usize, (usize, f64))| {
            let logs: Vec<f64> = references
                .iter()
                .filter_map(|logs| logs.get(i).copied())
                .filter(|log| log.is_finite())
                .collect();
            let count = logs.len() as f64;
            let mean = logs.iter().sum::<f64>() / count;
            let variance = logs.iter().map(|log| (log - mean).powi(2)).sum::<f64>() / (count - 1.0);
            (count > 1.0 && !log_w.is_nan()).then(|| GapPoint {
                k,
                log_w,
                gap: mean - log_w,
                standard_error: (variance * (1.0 + count.recip())).sqrt(),
            })
        };
        let points: Vec<GapPoint> =
            [1].into_iter().chain(ks).zip(observed).enumerate().filter_map(point).collect();
        require_defined(
            points.first().is_some_and(|point| point.k == 1),
            "the gap statistic",
            "when the rows differ only by rounding",
        )?;
        Ok(GapCurve { points })
    }

    /// log W at k = 1 and at each of `ks`; NaN where the method fails, unless it fails at all of them.
    fn log_dispersions(
        &self,
        points: &Points<'_>,
        clusterer: &dyn Clusterer,
        ks: &[usize],
    ) -> Result<Vec<f64>> {
        let fits = if ks.is_empty() { Vec::new() } else { clusterer.partitions(points, ks) };
        if let Some(Err(error)) = fits.first().filter(|_| fits.iter().all(|fit| fit.is_err())) {
            return Err(error.clone().into());
        }
        let (coordinates, single) = (Coordinates::new(points)?, vec![0; points.len()]);
        let log_w = |labels: Option<&[usize]>| {
            let Some(labels) = labels else { return Ok(f64::NAN) };
            let clusters = Clusters::new(labels, points.len())?;
            match self.power {
                Power::Two => Ok(coordinates.dispersion(&clusters).log_inertia()),
                Power::One => log_pair_distances(points, &clusters),
            }
        };
        [Some(&single[..])]
            .into_iter()
            .chain(fits.iter().map(|fit| fit.as_ref().ok().map(|fit| fit.labels())))
            .map(log_w)
            .collect()
    }
}

fn log_pair_distances(points: &Points<'_>, clusters: &Clusters) -> Result<f64> {
    let sorted = Space::new(points, &Euclidean)?.select(&clusters.order);
    let weights: Vec<f64> = clusters.order.iter().map(|&row| points.weight(row)).collect();
    let within = |span: &std::ops::Range<usize>| {
        let (sums, _) =
            sums_from_cluster(&sorted, &weights, std::slice::from_ref(span), |sums| sums[0]);
        sums.iter().map(|&(row, sum)| weights[row] * sum).sum::<f64>()
            / weights[span.clone()].iter().sum::<f64>()
    };
    Ok(clusters.spans.iter().map(within).sum::<f64>().ln() + sorted.length_unit().ln())
}
