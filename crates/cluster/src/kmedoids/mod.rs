//! k-medoids, without a matrix of distances.

mod alternating;
mod faster_pam;

use std::sync::Arc;

use rayon::prelude::*;

use crate::assignment::{Assignment, packed_weights};
use crate::centers::{CenterModel, Run};
use crate::error::{ClusterError, Result, require_count, require_positive};
use crate::lanes::Lanes;
use crate::metric::{Euclidean, Metric};
use crate::partition::{Clusterer, Partition};
use crate::points::Points;
use crate::sampling::generator;
use crate::seeding::spread_rows;
use crate::space::Space;

/// Rows are scanned against all others this many at a time.
const BATCH: usize = 16;

/// How [`KMedoids`] searches.
///
/// ```
/// use isoclime_cluster::{KMedoids, MedoidSearch, Points};
///
/// let points = Points::from_rows(&[1.0, 2.0, 6.0, 20.0, 22.0, 23.0], 1)?;
/// let model = KMedoids::new(2).search(MedoidSearch::ParkJun).fit(&points)?;
/// assert_eq!(model.centers().values(), [2.0, 22.0]);
/// # Ok::<(), isoclime_cluster::ClusterError>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum MedoidSearch {
    /// FasterPAM (Schubert and Rousseeuw, 2021). It ends where no swap of a medoid for another row
    /// lowers the cost, as PAM does.
    #[default]
    FasterPam,
    /// Park and Jun (2009): start from the most central rows, then assign rows and move each
    /// medoid within its cluster, in turn. Nothing is random, but it often ends at a higher cost.
    ParkJun,
}

/// The medoids that a search ended with.
struct Found {
    medoids: Vec<usize>,
    n_iter: usize,
    converged: bool,
}

/// k-medoids: the k rows with the least weighted sum of distances from each row to its nearest.
///
/// It takes any metric. A pass costs O(n²) distances and O(n) memory. A row that is equally near
/// two medoids goes to the earlier row.
///
/// ```
/// use isoclime_cluster::{KMedoids, Points};
///
/// let model = KMedoids::new(2).fit(&Points::from_rows(&[1.0, 2.0, 6.0, 20.0, 22.0, 23.0], 1)?)?;
/// assert_eq!(model.medoids(), Some(&[1, 4][..]));
/// assert_eq!(model.inertia(), 8.0);
/// # Ok::<(), isoclime_cluster::ClusterError>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct KMedoids {
    pub(crate) k: usize,
    pub(crate) metric: Arc<dyn Metric>,
    pub(crate) search: MedoidSearch,
    pub(crate) init: Option<Vec<usize>>,
    pub(crate) n_init: usize,
    pub(crate) max_iter: usize,
    pub(crate) seed: u64,
}

impl Default for KMedoids {
    fn default() -> Self {
        Self::new(2)
    }
}

impl KMedoids {
    /// Asks for `k` clusters under the Euclidean metric.
    pub fn new(k: usize) -> Self {
        let (metric, search) = (Arc::new(Euclidean), MedoidSearch::default());
        Self { k, metric, search, init: None, n_init: 10, max_iter: 100, seed: 0 }
    }

    /// The distance between rows.
    pub fn metric(mut self, metric: impl Metric + 'static) -> Self {
        self.metric = Arc::new(metric);
        self
    }

    /// The way to search.
    pub fn search(mut self, search: MedoidSearch) -> Self {
        self.search = search;
        self
    }

    /// Starts from these rows.
    pub fn init(mut self, medoids: &[usize]) -> Self {
        self.init = Some(medoids.to_vec());
        self
    }

    /// How many starts FasterPAM tries, each on a sample of `400 + 10 k` rows. The one that costs
    /// least on all rows is then finished on all rows. The default is 10.
    pub fn n_init(mut self, n_init: usize) -> Self {
        self.n_init = n_init;
        self
    }

    /// The most passes over the rows. The default is 100.
    pub fn max_iter(mut self, max_iter: usize) -> Self {
        self.max_iter = max_iter;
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
    /// use isoclime_cluster::{Chebyshev, KMedoids, Points};
    ///
    /// let points = Points::from_rows(&[1.0, 2.0, 6.0, 20.0, 22.0, 23.0], 1)?;
    /// let model = KMedoids::new(2).metric(Chebyshev).fit(&points)?;
    /// assert_eq!(model.labels(), [0, 0, 0, 1, 1, 1]);
    /// # Ok::<(), isoclime_cluster::ClusterError>(())
    /// ```
    ///
    /// # Errors
    /// If k is 0 or above the number of distinct rows, the metric is undefined for a row, the
    /// given medoids are not k rows, or `n_init` or `max_iter` is 0.
    pub fn fit(&self, points: &Points<'_>) -> Result<CenterModel> {
        require_positive("n_init", self.n_init)?;
        require_positive("max_iter", self.max_iter)?;
        let (space, weights) = (Space::new(points, &*self.metric)?, packed_weights(points));
        space.require_distinct(self.k)?;
        let start = match (&self.init, self.search) {
            (Some(rows), _) => {
                require_count("starting medoids", rows.len(), self.k)?;
                points.select(rows).map(|_| rows.clone())?
            }
            (None, MedoidSearch::FasterPam) => self.best_start(points, &space, &weights)?,
            (None, MedoidSearch::ParkJun) => alternating::central_rows(&space, &weights, self.k),
        };
        let Found { mut medoids, n_iter, converged } = match self.search {
            MedoidSearch::FasterPam => crate::blocks::in_pool(|| {
                faster_pam::run(&space, &weights, start, self.max_iter, self.seed)
            }),
            MedoidSearch::ParkJun => alternating::run(&space, &weights, start, self.max_iter),
        };
        medoids.sort_unstable();
        let centers = space.blocks.gather(medoids.iter().copied());
        let assignment = Assignment::new(&space, &centers);
        let (labels, sums) = (assignment.labels().collect(), assignment.sums(&weights, self.k));
        let run = Run { centers, labels, sums, n_iter, converged };
        let model = CenterModel::new(
            &space,
            self.metric.clone(),
            run,
            points.select(&medoids)?.values(),
            Some(&medoids),
        )?;
        match model.partition().k() {
            distinct if distinct < self.k => {
                Err(ClusterError::TooFewDistinct { k: self.k, distinct })
            }
            _ => Ok(model),
        }
    }

    fn best_start(
        &self,
        points: &Points<'_>,
        space: &Space<'_>,
        weights: &[Lanes],
    ) -> Result<Vec<usize>> {
        let start = |restart: usize| {
            let seed = self.seed.wrapping_mul(0x9e37_79b9).wrapping_add(restart as u64);
            let (rows, sample) = points.sample(400 + 10 * self.k, seed)?;
            let (small, counts) = (space.select(&rows), packed_weights(&sample));
            let spread = spread_rows(&small, &counts, self.k, &mut generator(seed, 1));
            let found = faster_pam::run(&small, &counts, spread, self.max_iter, seed);
            let medoids: Vec<usize> = found.medoids.iter().map(|&index| rows[index]).collect();
            let assignment = Assignment::new(space, &space.blocks.gather(medoids.iter().copied()));
            Ok((assignment.sums(weights, self.k).iter().sum::<f64>(), medoids))
        };
        let starts: Vec<_> = (0..self.n_init).into_par_iter().map(start).collect::<Result<_>>()?;
        Ok(starts.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).expect("n_init is at least 1").1)
    }
}

impl Clusterer for KMedoids {
    fn partition(&self, points: &Points<'_>, k: usize) -> Result<Partition> {
        Self { k, ..self.clone() }.fit(points).map(CenterModel::into_partition)
    }

    fn scoring_metric(&self) -> &dyn Metric {
        &*self.metric
    }
}
