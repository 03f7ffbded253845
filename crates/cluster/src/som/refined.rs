//! SOM k-means: a map summarises the data, and k-means groups its units.

use super::Som;
use crate::assignment::Assignment;
use crate::centers::CenterModel;
use crate::error::{ClusterError, Result};
use crate::kmeans::KMeans;
use crate::lanes::flat;
use crate::metric::Metric;
use crate::partition::{Clusterer, Partition};
use crate::points::Points;

/// SOM k-means: trains a [`Som`], runs [`KMeans`] on its codes weighted by their rows, and refines
/// those centres by k-means on the data. If the map has under k codes in use, k-means starts afresh.
///
/// ```
/// use isoclime_cluster::{Points, Som, SomKMeans, Training};
///
/// let points = Points::from_rows(&[1.0, 20.0, 3.0, 22.0], 1)?;
/// let map = Som::new(3, 3).training(Training::Sequential);
/// assert_eq!(SomKMeans::new(2).map(map).fit(&points)?.centers().values(), [2.0, 21.0]);
/// # Ok::<(), isoclime_cluster::ClusterError>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct SomKMeans {
    pub(crate) k: usize,
    pub(crate) som: Som,
}

impl Default for SomKMeans {
    fn default() -> Self {
        Self::new(2)
    }
}

impl SomKMeans {
    /// Asks for `k` clusters, by way of a 10 x 10 map trained in batches.
    pub fn new(k: usize) -> Self {
        Self { k, som: Som::default() }
    }

    /// The map. Its metric and seed serve k-means too.
    pub fn map(mut self, som: Som) -> Self {
        self.som = som;
        self
    }

    /// Clusters the points.
    ///
    /// ```
    /// use isoclime_cluster::{Points, SomKMeans};
    ///
    /// let points = Points::from_rows(&[1.0, 20.0, 3.0, 22.0], 1)?;
    /// assert_eq!(SomKMeans::new(2).fit(&points)?.labels(), [0, 1, 0, 1]);
    /// # Ok::<(), isoclime_cluster::ClusterError>(())
    /// ```
    ///
    /// # Errors
    /// As [`Som::fit`], or if k is 0 or above the number of distinct rows.
    pub fn fit(&self, points: &Points<'_>) -> Result<CenterModel> {
        self.fit_each(points, &[self.k])?.remove(0)
    }

    fn fit_each(&self, points: &Points<'_>, ks: &[usize]) -> Result<Vec<Result<CenterModel>>> {
        let job = self.som.kmeans.job(points)?;
        let codes = self.som.train(&job)?;
        let mut hits = vec![0.0; self.som.map.len()];
        Assignment::new(&job.space, &codes)
            .labels()
            .zip(flat(&job.weights))
            .for_each(|(unit, weight)| hits[unit] += weight);
        let used: Vec<usize> = (0..hits.len()).filter(|&unit| hits[unit] > 0.0).collect();
        hits.retain(|&weight| weight > 0.0);
        let codebook =
            Points::from_vec(codes, points.dimension())?.select(&used)?.with_weights(hits)?;
        let fit = |&k: &usize| {
            job.space.require_distinct(k)?;
            match KMeans::new(k).seed(self.som.seed).fit(&codebook) {
                Err(ClusterError::K { .. } | ClusterError::TooFewDistinct { .. }) => job.fit(k),
                groups => job.fit_from(groups?.centers().values().to_vec()),
            }
        };
        Ok(ks.iter().map(fit).collect())
    }
}

impl Clusterer for SomKMeans {
    fn partition(&self, points: &Points<'_>, k: usize) -> Result<Partition> {
        self.partitions(points, &[k]).remove(0)
    }

    fn partitions(&self, points: &Points<'_>, ks: &[usize]) -> Vec<Result<Partition>> {
        crate::centers::into_partitions(self.fit_each(points, ks), ks.len())
    }

    fn scoring_metric(&self) -> &dyn Metric {
        self.som.scoring_metric()
    }
}
