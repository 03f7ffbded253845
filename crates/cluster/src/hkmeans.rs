//! Hierarchical k-means.

use rayon::prelude::*;

use crate::blocks::in_pool;
use crate::centers::{CenterModel, into_partitions};
use crate::error::Result;
use crate::kmeans::{Job, KMeans, Means};
use crate::lanes::Lanes;
use crate::linkage::{Dendrogram, ward_tree};
use crate::metric::{EuclideanMetric, Metric};
use crate::partition::{Clusterer, Partition};
use crate::points::Points;

/// Hierarchical k-means: Ward's tree, cut at k, gives the starting centres of [`KMeans`].
///
/// Nothing is random. This is R's `factoextra::hkmeans`, in linear memory and with weights.
///
/// ```
/// use isoclime_cluster::{HkMeans, Points};
///
/// let model = HkMeans::new(2).fit(&Points::from_rows(&[1.0, 20.0, 3.0, 22.0], 1)?)?;
/// assert_eq!(model.labels(), [0, 1, 0, 1]);
/// assert_eq!(model.inertia(), 4.0);
/// # Ok::<(), isoclime_cluster::ClusterError>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct HkMeans {
    pub(crate) k: usize,
    pub(crate) kmeans: KMeans,
}

impl Default for HkMeans {
    fn default() -> Self {
        Self::new(2)
    }
}

impl HkMeans {
    /// Asks for `k` clusters under the Euclidean metric.
    pub fn new(k: usize) -> Self {
        Self { k, kmeans: KMeans::new(k) }
    }

    /// The metric of both stages.
    pub fn metric(mut self, metric: impl EuclideanMetric + 'static) -> Self {
        self.kmeans = self.kmeans.metric(metric);
        self
    }

    /// As [`KMeans::max_iter`].
    pub fn max_iter(mut self, max_iter: usize) -> Self {
        self.kmeans = self.kmeans.max_iter(max_iter);
        self
    }

    /// Clusters the points.
    ///
    /// ```
    /// use isoclime_cluster::{HkMeans, Points};
    ///
    /// let points = Points::from_rows(&[1.0, 20.0, 3.0, 22.0], 1)?;
    /// assert_eq!(HkMeans::new(2).fit(&points)?.centers().values(), [2.0, 21.0]);
    /// # Ok::<(), isoclime_cluster::ClusterError>(())
    /// ```
    ///
    /// # Errors
    /// If k is 0 or above the number of distinct rows, or `max_iter` is 0.
    pub fn fit(&self, points: &Points<'_>) -> Result<CenterModel> {
        self.fit_each(points, &[self.k])?.remove(0)
    }

    fn fit_each(&self, points: &Points<'_>, ks: &[usize]) -> Result<Vec<Result<CenterModel>>> {
        let job = self.kmeans.job(points)?;
        let checks: Vec<Result<()>> = ks.iter().map(|&k| job.space.require_distinct(k)).collect();
        let tree =
            checks.iter().any(Result::is_ok).then(|| in_pool(|| ward_tree(&job.space, points)));
        let fit = |(&k, check): (&usize, Result<()>)| {
            check.and_then(|()| refine(&job, tree.as_ref().expect("this k passed its check"), k))
        };
        Ok(ks.par_iter().zip(checks).map(fit).collect())
    }
}

fn refine(job: &Job<'_>, tree: &Dendrogram, k: usize) -> Result<CenterModel> {
    let mut means = Means::new(&job.space.blocks, &job.weights, k);
    means.labels = Lanes::pack(tree.cut(k)?.labels().iter().map(|&label| label as f64), 0.0);
    means.recount();
    let mut centers = vec![0.0; k * job.space.dimension()];
    means.write_means(&mut centers);
    job.fit_from(centers)
}

impl Clusterer for HkMeans {
    fn partition(&self, points: &Points<'_>, k: usize) -> Result<Partition> {
        self.partitions(points, &[k]).remove(0)
    }

    fn partitions(&self, points: &Points<'_>, ks: &[usize]) -> Vec<Result<Partition>> {
        into_partitions(self.fit_each(points, ks), ks.len())
    }

    fn scoring_metric(&self) -> &dyn Metric {
        self.kmeans.scoring_metric()
    }
}
