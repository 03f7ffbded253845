//! k-means under every metric that has a centre.

mod hartigan;
mod lloyd;
mod means;

use std::sync::Arc;

use rayon::prelude::*;

pub(crate) use means::Means;

use crate::assignment::packed_weights;
use crate::centers::{CenterModel, Run};
use crate::error::{Result, require_count, require_positive};
use crate::frame::Frame;
use crate::kernel::Norm;
use crate::lanes::Lanes;
use crate::metric::{CenterMetric, Euclidean, Metric};
use crate::partition::{Clusterer, Partition, members};
use crate::points::Points;
use crate::sampling::generator;
use crate::seeding::spread_rows;
use crate::space::Space;

/// k-means: each row joins its nearest centre, and each centre minimises the distance to its rows.
///
/// Lloyd's iteration runs until no row changes cluster, at O(n k d) a pass. Under Euclidean metrics
/// Hartigan's single-point moves then finish, as in R, so that no one move lowers the inertia.
/// A tie goes to the earlier centre, and an empty cluster restarts at the worst-fitted row.
///
/// ```
/// use isoclime_cluster::{Cityblock, KMeans, Points};
///
/// let points = Points::from_rows(&[1.0, 2.0, 6.0, 20.0, 22.0], 1)?;
/// assert_eq!(KMeans::new(2).fit(&points)?.centers().values(), [3.0, 21.0]);
///
/// let medians = KMeans::new(2).metric(Cityblock).fit(&points)?;
/// assert_eq!(medians.centers().values(), [2.0, 21.0]);
/// assert_eq!(medians.predict(&Points::from_rows(&[19.0], 1)?)?, [1]);
/// # Ok::<(), isoclime_cluster::ClusterError>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct KMeans {
    pub(crate) k: usize,
    pub(crate) metric: Arc<dyn CenterMetric>,
    pub(crate) init: Option<Vec<f64>>,
    pub(crate) n_init: usize,
    pub(crate) max_iter: usize,
    pub(crate) hartigan: bool,
    pub(crate) seed: u64,
}

impl Default for KMeans {
    fn default() -> Self {
        Self::new(2)
    }
}

impl KMeans {
    /// Asks for `k` clusters under the Euclidean metric.
    pub fn new(k: usize) -> Self {
        let metric = Arc::new(Euclidean);
        Self { k, metric, init: None, n_init: 10, max_iter: 300, hartigan: true, seed: 0 }
    }

    /// The metric, which also defines the centre.
    pub fn metric(mut self, metric: impl CenterMetric + 'static) -> Self {
        self.metric = Arc::new(metric);
        self
    }

    /// Starts once from these centres, row after row, in place of k-means++.
    pub fn init(mut self, centers: &[f64]) -> Self {
        self.init = Some(centers.to_vec());
        self
    }

    /// How many k-means++ starts to try; the lowest inertia wins. The default is 10.
    pub fn n_init(mut self, n_init: usize) -> Self {
        self.n_init = n_init;
        self
    }

    /// The most passes of Lloyd's iteration, and again of Hartigan's. The default is 300.
    pub fn max_iter(mut self, max_iter: usize) -> Self {
        self.max_iter = max_iter;
        self
    }

    /// Whether to finish with Hartigan's moves; true by default. They depend on the order of the
    /// rows and move a weighted row whole, which Lloyd's iteration alone does not.
    pub fn hartigan(mut self, hartigan: bool) -> Self {
        self.hartigan = hartigan;
        self
    }

    /// The seed of the starts. The default is 0.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Clusters the points.
    ///
    /// ```
    /// use isoclime_cluster::{KMeans, Points};
    ///
    /// let points = Points::from_rows(&[1.0, 20.0, 3.0, 22.0], 1)?;
    /// let model = KMeans::new(2).seed(7).fit(&points)?;
    /// assert_eq!(model.labels(), [0, 1, 0, 1]);
    /// assert!(model.converged());
    /// # Ok::<(), isoclime_cluster::ClusterError>(())
    /// ```
    ///
    /// # Errors
    /// If k is 0 or above the number of distinct rows, the metric is undefined for a row, the
    /// given centres are not k finite rows, or `n_init` or `max_iter` is 0.
    pub fn fit(&self, points: &Points<'_>) -> Result<CenterModel> {
        self.job(points)?.fit(self.k)
    }

    pub(crate) fn job<'a>(&'a self, points: &'a Points<'a>) -> Result<Job<'a>> {
        require_positive("n_init", self.n_init)?;
        require_positive("max_iter", self.max_iter)?;
        let space = Space::squared(points, &*self.metric)?;
        Ok(Job { settings: self, points, space, weights: packed_weights(points) })
    }
}

/// Points made ready for any number of runs.
pub(crate) struct Job<'a> {
    settings: &'a KMeans,
    pub(crate) points: &'a Points<'a>,
    pub(crate) space: Space<'a>,
    pub(crate) weights: Vec<Lanes>,
}

impl Job<'_> {
    pub(crate) fn fit(&self, k: usize) -> Result<CenterModel> {
        self.space.require_distinct(k)?;
        if let Some(centers) = &self.settings.init {
            require_count(
                "values for the starting centres",
                centers.len(),
                k * self.space.dimension(),
            )?;
            Points::from_rows(centers, self.space.dimension())?;
            return self.fit_from(self.to_space(centers));
        }
        let start = |restart: usize| {
            let rows = spread_rows(
                &self.space,
                &self.weights,
                k,
                &mut generator(self.settings.seed, restart),
            );
            self.run(self.space.blocks.gather(rows))
        };
        let better = |a: Result<Run>, b: Result<Run>| {
            let (a, b) = (a?, b?);
            Ok(if b.cost() < a.cost() { b } else { a })
        };
        let best = (0..self.settings.n_init).into_par_iter().map(start).reduce_with(better);
        self.model(best.expect("n_init is at least 1")?)
    }

    /// Runs once from centres in the space's coordinates.
    pub(crate) fn fit_from(&self, centers: Vec<f64>) -> Result<CenterModel> {
        self.model(crate::blocks::in_pool(|| self.run(centers))?)
    }

    fn run(&self, centers: Vec<f64>) -> Result<Run> {
        let KMeans { max_iter, hartigan, .. } = *self.settings;
        match self.space.frame.as_ref().filter(|frame| frame.kernel.norm == Norm::Squared) {
            Some(frame) if frame.kernel.is_angular() => {
                lloyd::on_means(self, centers, max_iter, true)
            }
            Some(_) if hartigan => hartigan::run(self, centers, max_iter),
            Some(_) => lloyd::on_means(self, centers, max_iter, false),
            None => lloyd::on_centers(self, centers, max_iter),
        }
    }

    fn to_space(&self, centers: &[f64]) -> Vec<f64> {
        self.space.frame.as_ref().map_or_else(|| centers.to_vec(), |frame| frame.apply_all(centers))
    }

    pub(crate) fn restore(&self, centers: &[f64]) -> Vec<f64> {
        self.space.frame.as_ref().map_or_else(|| centers.to_vec(), |frame| frame.restore(centers))
    }

    /// The metric's own centre of each cluster, in the data's units.
    fn centers_of(&self, labels: impl Iterator<Item = usize>, k: usize) -> Result<Vec<f64>> {
        let center = |rows: &Vec<usize>| {
            let center = self.settings.metric.center(&self.points.select(rows)?);
            require_count("values in a centre", center.len(), self.points.dimension())?;
            Ok(center)
        };
        Ok(members(labels, k).par_iter().map(center).collect::<Result<Vec<_>>>()?.concat())
    }

    fn model(&self, run: Run) -> Result<CenterModel> {
        let reported = match &self.space.frame {
            Some(Frame { kernel, .. }) if kernel.is_angular() => {
                self.centers_of(run.labels.iter().copied(), run.sums.len())?
            }
            _ => self.restore(&run.centers),
        };
        CenterModel::new(&self.space, self.settings.metric.clone(), run, &reported, None)
    }
}

impl Clusterer for KMeans {
    fn partition(&self, points: &Points<'_>, k: usize) -> Result<Partition> {
        self.job(points)?.fit(k).map(CenterModel::into_partition)
    }

    fn scoring_metric(&self) -> &dyn Metric {
        &*self.metric
    }
}
