//! Agglomerative clustering.

mod centroid;
mod constrained;
mod dendrogram;
mod duplicates;
mod forest;
mod rows;
mod spanning;
mod walk;
mod ward;

use std::{marker::PhantomData, sync::Arc};

pub use dendrogram::{Collapsed, Dendrogram, Merge};
pub(crate) use ward::ward_tree;

use crate::error::{ClusterError, Result, require_k};
use crate::metric::{Euclidean, EuclideanMetric, Metric};
use crate::partition::{Clusterer, Partition};
use crate::points::Points;
use crate::space::Space;

/// The default of [`Agglomerative::max_points`].
pub const DEFAULT_MAX_POINTS: usize = 40_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub(crate) enum Linkage {
    Single,
    Complete,
    Average,
    Weighted,
    Centroid,
    Median,
    Ward,
}

impl Linkage {
    /// Whether it works on centres, and so needs a [`EuclideanMetric`].
    pub(crate) fn is_euclidean_only(self) -> bool {
        matches!(self, Self::Centroid | Self::Median | Self::Ward)
    }
}

/// Two clusters joined, each named by any one of its rows.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Join {
    pub(crate) rows: [usize; 2],
    pub(crate) height: f64,
}

/// Marks a linkage that takes any [`Metric`].
///
/// ```
/// use isoclime_cluster::{Agglomerative, AnyMetric, Chebyshev, Points};
///
/// let linkage: Agglomerative<AnyMetric> = Agglomerative::average().metric(Chebyshev);
/// let points = Points::from_rows(&[0.0, 1.0, 10.0, 12.0], 1)?;
/// assert_eq!(linkage.fit(&points)?.cut(2)?.sizes(), [2, 2]);
/// # Ok::<(), isoclime_cluster::ClusterError>(())
/// ```
#[derive(Debug, Clone, Copy)]
pub struct AnyMetric;

/// Marks a linkage that takes only a [`EuclideanMetric`].
///
/// ```
/// use isoclime_cluster::{Agglomerative, EuclideanOnly, Points};
///
/// let linkage: Agglomerative<EuclideanOnly> = Agglomerative::centroid();
/// let points = Points::from_rows(&[0.0, 1.0, 10.0, 12.0], 1)?;
/// assert_eq!(linkage.fit(&points)?.merges()[2].height, 10.5);
/// # Ok::<(), isoclime_cluster::ClusterError>(())
/// ```
#[derive(Debug, Clone, Copy)]
pub struct EuclideanOnly;

/// Agglomerative clustering: joins the two nearest clusters until one is left.
///
/// | linkage | distance between clusters | time | memory | uses weights |
/// | --- | --- | --- | --- | --- |
/// | [`single`](Self::single) | nearest pair | n² | n | |
/// | [`complete`](Self::complete) | farthest pair | n² | up to n² / 2 | |
/// | [`average`](Self::average) | mean over pairs | n² | up to n² / 2 | yes |
/// | [`weighted`](Self::weighted) | mean over the two halves | n² | up to n² / 2 | |
/// | [`centroid`](Self::centroid) | between means | about n log n | n | yes |
/// | [`median`](Self::median) | between midpoints | about n log n | n | |
/// | [`ward`](Self::ward) | root of twice the rise in inertia | about n log n, at worst n² | n | yes |
///
/// Heights are SciPy's; Ward's are those of R's `ward.D2`. Where distances tie, several trees are
/// right. You get one of them, the same for the same rows in the same order.
///
/// ```
/// use isoclime_cluster::{Agglomerative, Cityblock, Points};
///
/// let points = Points::from_rows(&[0.0, 1.0, 10.0, 12.0], 1)?;
/// let tree = Agglomerative::complete().metric(Cityblock).fit(&points)?;
/// assert_eq!(tree.to_scipy(), [[0., 1., 1., 2.], [2., 3., 2., 2.], [4., 5., 12., 4.]]);
/// assert_eq!(tree.cut(2)?.labels(), [0, 0, 1, 1]);
/// # Ok::<(), isoclime_cluster::ClusterError>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Agglomerative<M> {
    pub(crate) linkage: Linkage,
    pub(crate) metric: Arc<dyn Metric>,
    pub(crate) max_points: usize,
    accepts: PhantomData<M>,
}

impl Agglomerative<AnyMetric> {
    /// Single linkage, through a minimum spanning tree.
    pub fn single() -> Self {
        Self::new(Linkage::Single, Arc::new(Euclidean))
    }

    /// Complete linkage.
    pub fn complete() -> Self {
        Self::new(Linkage::Complete, Arc::new(Euclidean))
    }

    /// Average linkage (UPGMA).
    pub fn average() -> Self {
        Self::new(Linkage::Average, Arc::new(Euclidean))
    }

    /// Weighted linkage (WPGMA, R's `mcquitty`).
    pub fn weighted() -> Self {
        Self::new(Linkage::Weighted, Arc::new(Euclidean))
    }

    /// The distance between rows. The default is Euclidean.
    pub fn metric(mut self, metric: impl Metric + 'static) -> Self {
        self.metric = Arc::new(metric);
        self
    }

    /// The most rows that the complete, average and weighted linkages accept. The default,
    /// [`DEFAULT_MAX_POINTS`], needs 6.4 GB at worst, and most data far less.
    pub fn max_points(mut self, max_points: usize) -> Self {
        self.max_points = max_points;
        self
    }
}

impl Agglomerative<EuclideanOnly> {
    /// Ward's linkage. Up to 5,800 rows of more than 24 columns use a matrix, of at most 270 MB,
    /// because that is faster.
    pub fn ward() -> Self {
        Self::new(Linkage::Ward, Arc::new(Euclidean))
    }

    /// Centroid linkage (UPGMC). A merge may be lower than the one before it.
    pub fn centroid() -> Self {
        Self::new(Linkage::Centroid, Arc::new(Euclidean))
    }

    /// Median linkage (WPGMC). A merge may be lower than the one before it.
    pub fn median() -> Self {
        Self::new(Linkage::Median, Arc::new(Euclidean))
    }

    /// The distance between rows. Its square gives the same tree and the same heights.
    pub fn metric(mut self, metric: impl EuclideanMetric + 'static) -> Self {
        self.metric = Arc::new(metric);
        self
    }
}

impl<M> Agglomerative<M> {
    pub(crate) fn new(linkage: Linkage, metric: Arc<dyn Metric>) -> Self {
        Self { linkage, metric, max_points: DEFAULT_MAX_POINTS, accepts: PhantomData }
    }

    /// Builds the tree.
    ///
    /// ```
    /// use isoclime_cluster::{Agglomerative, Points};
    ///
    /// let points = Points::from_rows(&[0.0, 1.0, 10.0, 12.0], 1)?;
    /// let tree = Agglomerative::average().fit(&points)?;
    /// let heights: Vec<f64> = tree.merges().iter().map(|merge| merge.height).collect();
    /// assert_eq!(heights, [1.0, 2.0, 10.5]);
    /// # Ok::<(), isoclime_cluster::ClusterError>(())
    /// ```
    ///
    /// # Errors
    /// If the metric is undefined for a row, or there are more rows than
    /// [`max_points`](Agglomerative::max_points).
    pub fn fit(&self, points: &Points<'_>) -> Result<Dendrogram> {
        self.grow(points).map(|(tree, _)| tree)
    }

    pub(crate) fn fit_and_cut(
        &self,
        points: &Points<'_>,
        k: usize,
    ) -> Result<(Partition, Dendrogram)> {
        require_k(k, points.len())?;
        let (tree, space) = self.grow(points)?;
        space.require_distinct(k)?;
        Ok((tree.cut(k)?, tree))
    }

    fn grow(&self, points: &Points<'_>) -> Result<(Dendrogram, Space<'_>)> {
        use Linkage::*;
        let (len, linkage) = (points.len(), self.linkage);
        if matches!(linkage, Complete | Average | Weighted) && len > self.max_points {
            return Err(ClusterError::TooManyPoints { len, limit: self.max_points });
        }
        let space = if linkage.is_euclidean_only() {
            Space::squared(points, &*self.metric)?
        } else {
            Space::new(points, &*self.metric)?
        };
        let restore = |height| space.restore(height);
        let tree = crate::blocks::in_pool(|| match linkage {
            Ward => ward_tree(&space, points),
            Centroid | Median => centroid::tree(&space, points, linkage),
            Single => Dendrogram::from_unordered(spanning::joins(&space), restore),
            _ => {
                let weights = (0..len).map(|row| points.weight(row)).collect();
                Dendrogram::from_unordered(rows::joins(&space, weights, linkage), restore)
            }
        });
        space.finish().map(|()| (tree, space))
    }
}

impl<M: Send + Sync> Clusterer for Agglomerative<M> {
    fn partition(&self, points: &Points<'_>, k: usize) -> Result<Partition> {
        self.fit_and_cut(points, k).map(|(partition, _)| partition)
    }

    fn partitions(&self, points: &Points<'_>, ks: &[usize]) -> Vec<Result<Partition>> {
        match self.grow(points) {
            Ok((tree, space)) => {
                ks.iter().map(|&k| space.require_distinct(k).and_then(|()| tree.cut(k))).collect()
            }
            Err(error) => vec![Err(error); ks.len()],
        }
    }

    fn scoring_metric(&self) -> &dyn Metric {
        &*self.metric
    }
}

/// Converts a squared distance in a Euclidean space to a distance in the data's units.
fn root_in_units(space: &Space<'_>) -> impl Fn(f64) -> f64 + use<> {
    let unit = space.length_unit();
    move |square| square.max(0.0).sqrt() * unit
}
