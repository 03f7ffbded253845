//! The result of every method whose clusters gather around centres.

use std::sync::Arc;

use crate::assignment::Assignment;
use crate::error::{ClusterError, Result, require_count};
use crate::frame::Frame;
use crate::metric::Metric;
use crate::partition::{Objective, Partition};
use crate::points::Points;
use crate::space::Space;

/// A run of a method, in the coordinates and the unit of its [`Space`].
pub(crate) struct Run {
    pub(crate) centers: Vec<f64>,
    pub(crate) labels: Vec<usize>,
    pub(crate) sums: Vec<f64>,
    pub(crate) n_iter: usize,
    pub(crate) converged: bool,
}

impl Run {
    pub(crate) fn cost(&self) -> f64 {
        self.sums.iter().sum()
    }
}

/// Clusters with a centre each, from k-means, hkmeans, SOM k-means or k-medoids.
///
/// ```
/// use isoclime_cluster::{KMeans, Points};
///
/// let points = Points::from_rows(&[1.0, 20.0, 3.0, 22.0], 1)?;
/// let model = KMeans::new(2).fit(&points)?;
/// assert_eq!(model.centers().values(), [2.0, 21.0]);
/// assert_eq!(model.distance_sums(), [2.0, 2.0]);
/// # Ok::<(), isoclime_cluster::ClusterError>(())
/// ```
#[derive(Debug, Clone)]
pub struct CenterModel {
    pub(crate) partition: Partition,
    pub(crate) centers: Points<'static>,
    pub(crate) medoids: Option<Vec<usize>>,
    pub(crate) sums: Vec<f64>,
    pub(crate) n_iter: usize,
    pub(crate) predictor: Predictor,
    /// The run's label of each cluster.
    pub(crate) order: Vec<usize>,
}

/// Finds the nearest of some centres, exactly as the fit did.
#[derive(Debug, Clone)]
pub(crate) struct Predictor {
    pub(crate) metric: Arc<dyn Metric>,
    pub(crate) frame: Option<Frame>,
    pub(crate) centers: Vec<f64>,
    pub(crate) dimension: usize,
}

impl Predictor {
    pub(crate) fn predict(&self, points: &Points<'_>) -> Result<Vec<usize>> {
        require_count("columns", points.dimension(), self.dimension)?;
        let space = Space::in_frame(points, &*self.metric, self.frame.clone())?;
        let assignment = Assignment::new(&space, &self.centers);
        if let Some(row) = assignment.distances().iter().position(|distance| !distance.is_finite())
        {
            return Err(ClusterError::too_far(row));
        }
        space.finish().map(|()| assignment.labels().collect())
    }
}

impl CenterModel {
    /// `reported` holds the run's centres as the user should see them.
    pub(crate) fn new(
        space: &Space<'_>,
        metric: Arc<dyn Metric>,
        run: Run,
        reported: &[f64],
        medoids: Option<&[usize]>,
    ) -> Result<Self> {
        space.finish()?;
        let dimension = space.dimension();
        let (partition, order) = Partition::renumbered(run.labels, run.sums.len());
        let sums: Vec<f64> = order.iter().map(|&old| space.restore(run.sums[old])).collect();
        Ok(Self {
            partition: partition
                .with_objective(Objective::DistanceSums(sums.clone()), run.converged),
            centers: Points::from_rows(reported, dimension)?.select(&order)?,
            medoids: medoids.map(|rows| order.iter().map(|&old| rows[old]).collect()),
            sums,
            n_iter: run.n_iter,
            predictor: Predictor {
                metric,
                frame: space.frame.clone(),
                centers: run.centers,
                dimension,
            },
            order,
        })
    }

    /// Each row's cluster, numbered by first appearance.
    pub fn labels(&self) -> &[usize] {
        self.partition.labels()
    }

    /// The clusters.
    pub fn partition(&self) -> &Partition {
        &self.partition
    }

    /// The clusters, without the rest.
    pub fn into_partition(self) -> Partition {
        self.partition
    }

    /// The centres, a row for each cluster.
    pub fn centers(&self) -> &Points<'static> {
        &self.centers
    }

    /// For k-medoids, the row that is each cluster's centre.
    pub fn medoids(&self) -> Option<&[usize]> {
        self.medoids.as_deref()
    }

    /// For each cluster, the weighted sum of distances to its centre (MATLAB's `sumd`). Where
    /// centres are Euclidean means, the distances are squared.
    pub fn distance_sums(&self) -> &[f64] {
        &self.sums
    }

    /// The total of the [`distance_sums`](Self::distance_sums).
    ///
    /// ```
    /// use isoclime_cluster::{KMeans, Points};
    ///
    /// let points = Points::from_rows(&[1.0, 20.0, 3.0, 22.0], 1)?;
    /// assert_eq!(KMeans::new(2).fit(&points)?.inertia(), 4.0);
    /// # Ok::<(), isoclime_cluster::ClusterError>(())
    /// ```
    pub fn inertia(&self) -> f64 {
        self.sums.iter().sum()
    }

    /// The number of passes over the data in the run that won.
    pub fn n_iter(&self) -> usize {
        self.n_iter
    }

    /// False if the run stopped at its iteration limit.
    pub fn converged(&self) -> bool {
        self.partition.converged()
    }

    /// The cluster with the nearest centre, for each of some new points.
    ///
    /// ```
    /// use isoclime_cluster::{KMeans, Points};
    ///
    /// let points = Points::from_rows(&[1.0, 20.0, 3.0, 22.0], 1)?;
    /// let model = KMeans::new(2).fit(&points)?;
    /// assert_eq!(model.predict(&Points::from_rows(&[18.0, -5.0], 1)?)?, [1, 0]);
    /// # Ok::<(), isoclime_cluster::ClusterError>(())
    /// ```
    ///
    /// # Errors
    /// If the points have another number of columns, or the metric is undefined for one.
    pub fn predict(&self, points: &Points<'_>) -> Result<Vec<usize>> {
        let mut numbers = vec![0; self.order.len()];
        self.order.iter().enumerate().for_each(|(new, &old)| numbers[old] = new);
        Ok(self.predictor.predict(points)?.into_iter().map(|old| numbers[old]).collect())
    }
}

/// The partitions of `count` fits, which all fail if their shared first stage did.
pub(crate) fn into_partitions(
    fits: Result<Vec<Result<CenterModel>>>,
    count: usize,
) -> Vec<Result<Partition>> {
    match fits {
        Ok(fits) => fits.into_iter().map(|fit| fit.map(CenterModel::into_partition)).collect(),
        Err(error) => vec![Err(error); count],
    }
}
