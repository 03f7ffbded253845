//! Gaussian mixtures by expectation-maximisation.

pub(crate) mod component;
mod expectation;
mod maximization;
mod model;

use std::sync::Arc;

use nalgebra::{DMatrix, DVector};
use rayon::prelude::*;

pub use model::MixtureModel;

use crate::assignment::Assignment;
use crate::error::{ClusterError, Result, require_count, require_positive, require_setting};
use crate::kmeans::{Job, KMeans};
use crate::lanes::Lanes;
use crate::metric::{Euclidean, Metric};
use crate::partition::{Clusterer, Partition};
use crate::points::Points;
use crate::scaling::Scaling;
use component::Component;
use expectation::{Pass, Sharing};
use maximization::Maximizer;

/// The shape that a mixture's components may take.
///
/// ```
/// use isoclime_cluster::{Covariance, GaussianMixture, Points};
///
/// let points = Points::from_rows(&[-1.0, 0.0, 1.0, 9.0, 11.0], 1)?;
/// let mixture = GaussianMixture::new(2).covariance(Covariance::Tied).fit(&points)?;
/// assert_eq!(mixture.covariances()[0], mixture.covariances()[1]);
/// # Ok::<(), isoclime_cluster::ClusterError>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Covariance {
    /// Each has its own matrix.
    #[default]
    Full,
    /// Each has its own variance for each column, and no correlations.
    Diagonal,
    /// All share one matrix.
    Tied,
    /// Each has one variance for all columns.
    Spherical,
}

impl Covariance {
    pub(crate) fn is_full(self) -> bool {
        matches!(self, Self::Full | Self::Tied)
    }
}

/// A mixture of k Gaussians, fitted by EM from a k-means start, at O(n k d²) an iteration.
///
/// ```
/// use isoclime_cluster::{GaussianMixture, Points};
///
/// let points = Points::from_rows(&[-1.0, 0.0, 1.0, 90.0, 100.0, 110.0], 1)?;
/// let mixture = GaussianMixture::new(2).regularization(0.0).fit(&points)?;
/// assert_eq!(mixture.labels(), [0, 0, 0, 1, 1, 1]);
/// assert!((mixture.covariances()[1][(0, 0)] - 200.0 / 3.0).abs() < 1e-9);
/// # Ok::<(), isoclime_cluster::ClusterError>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct GaussianMixture {
    pub(crate) k: usize,
    pub(crate) covariance: Covariance,
    pub(crate) regularization: f64,
    pub(crate) tolerance: f64,
    pub(crate) max_iter: usize,
    pub(crate) n_init: usize,
    pub(crate) init: Option<Partition>,
    pub(crate) seed: u64,
    /// It plays no part in the fit, but a comparison scores under the metric that was named.
    pub(crate) scoring: Arc<dyn Metric>,
}

impl Default for GaussianMixture {
    fn default() -> Self {
        Self::new(2)
    }
}

/// Where one run of EM ended, in the job's coordinates.
struct Estimate {
    components: Vec<Component>,
    log_likelihood: f64,
    n_iter: usize,
    converged: bool,
}

impl GaussianMixture {
    /// Asks for `k` components.
    pub fn new(k: usize) -> Self {
        let covariance = Covariance::default();
        Self {
            k,
            covariance,
            regularization: 1e-6,
            tolerance: 1e-6,
            max_iter: 1000,
            n_init: 1,
            init: None,
            seed: 0,
            scoring: Arc::new(Euclidean),
        }
    }

    /// The shape of the components.
    pub fn covariance(mut self, covariance: Covariance) -> Self {
        self.covariance = covariance;
        self
    }

    /// The share of each column's variance that is added to every component's, so that none can
    /// shrink to a point. The default is 1e-6.
    pub fn regularization(mut self, regularization: f64) -> Self {
        self.regularization = regularization;
        self
    }

    /// Stops when the log-likelihood for each observation changes by less. The default is 1e-6.
    pub fn tolerance(mut self, tolerance: f64) -> Self {
        self.tolerance = tolerance;
        self
    }

    /// The most iterations. The default is 1,000.
    pub fn max_iter(mut self, max_iter: usize) -> Self {
        self.max_iter = max_iter;
        self
    }

    /// How many starts to try; the highest likelihood wins. The default is 1, the best of ten
    /// k-means runs. Further starts are single k-means runs, which differ more.
    pub fn n_init(mut self, n_init: usize) -> Self {
        self.n_init = n_init;
        self
    }

    /// Starts once from these clusters, in place of k-means.
    pub fn init(mut self, labels: &[usize]) -> Self {
        self.init = Some(Partition::from_labels(labels));
        self
    }

    /// The seed of the starts. The default is 0.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Fits the mixture.
    ///
    /// ```
    /// use isoclime_cluster::{GaussianMixture, Points};
    ///
    /// let points = Points::from_rows(&[-1.0, 0.0, 1.0, 9.0, 11.0], 1)?;
    /// let mixture = GaussianMixture::new(2).fit(&points)?;
    /// assert_eq!(mixture.labels(), [0, 0, 0, 1, 1]);
    /// assert!(mixture.converged());
    /// # Ok::<(), isoclime_cluster::ClusterError>(())
    /// ```
    ///
    /// # Errors
    /// If k is 0 or above the number of distinct rows, the starting labels are not k clusters of
    /// these rows, a setting is out of range, or a component collapses in every start.
    pub fn fit(&self, points: &Points<'_>) -> Result<MixtureModel> {
        require_positive("n_init", self.n_init)?;
        require_positive("max_iter", self.max_iter)?;
        for (name, value) in
            [("the regularisation", self.regularization), ("the tolerance", self.tolerance)]
        {
            require_setting(
                value.is_finite() && value >= 0.0,
                name,
                value,
                "finite and at least 0",
            )?;
        }
        let kmeans = KMeans::default();
        let job = kmeans.job(points)?;
        job.space.require_distinct(self.k)?;
        let maximizer = self.maximizer(&job)?;
        let run = |start: usize| {
            let kmeans = KMeans::new(self.k)
                .seed(self.seed.wrapping_add(start as u64))
                .n_init(if start == 0 { 10 } else { 1 });
            let partition =
                self.init.clone().map_or_else(|| kmeans.partition(points, self.k), Ok)?;
            require_count("starting labels", partition.labels().len(), points.len())?;
            require_count("starting clusters", partition.k(), self.k)?;
            crate::blocks::in_pool(|| self.iterate(&job, &maximizer, &partition))
        };
        let better = |a: Result<Estimate>, b: Result<Estimate>| match (&a, &b) {
            (Ok(first), Ok(second)) if second.log_likelihood > first.log_likelihood => b,
            (Err(_), Ok(_)) => b,
            _ => a,
        };
        let starts = if self.init.is_some() { 1 } else { self.n_init };
        let best =
            (0..starts).into_par_iter().map(run).reduce_with(better).expect("n_init is at least 1");
        MixtureModel::new(&job, self.covariance, best?)
    }

    fn maximizer(&self, job: &Job<'_>) -> Result<Maximizer> {
        let coordinates = job
            .points
            .with_values(job.space.blocks.gather(0..job.space.len()), job.space.dimension())?;
        let variances: Vec<f64> = Scaling::fit(&coordinates)
            .deviations()
            .iter()
            .map(|deviation| deviation * deviation)
            .collect();
        // A constant column borrows its scale from the widest.
        let widest = variances.iter().copied().fold(1e-100, f64::max);
        let scaled = |share: f64| {
            variances.iter().map(|&v| share * if v > 1e-200 { v } else { widest }).collect()
        };
        Ok(Maximizer {
            covariance: self.covariance,
            ridges: scaled(self.regularization),
            floors: scaled(1e-26),
        })
    }

    fn iterate(&self, job: &Job<'_>, maximizer: &Maximizer, start: &Partition) -> Result<Estimate> {
        let (blocks, full, dimension) =
            (&job.space.blocks, self.covariance.is_full(), job.space.dimension());
        // The first moments are taken about any member of each cluster.
        let around = |rows: &Vec<usize>| {
            let mean = DVector::from_vec(blocks.gather([rows[0]]));
            Component::new(
                1.0,
                mean,
                DMatrix::identity(dimension, dimension),
                full,
                &maximizer.floors,
            )
            .expect("the identity is regular")
        };
        let mut components: Vec<Component> = start.members().iter().map(around).collect();
        let labels = Lanes::pack(start.labels().iter().map(|&label| label as f64), 0.0);
        let mut moments = Pass { blocks, components: &components, full }
            .moments(&job.weights, Sharing::Labels(&labels));
        let (allowed, mut log_likelihood) =
            (self.tolerance * job.points.total_weight(), f64::NEG_INFINITY);
        let (mut n_iter, mut converged) = (0, false);
        while n_iter < self.max_iter && !converged {
            let stride = Pass { blocks, components: &components, full }.stride();
            components = maximizer
                .update(&components, &moments, stride)
                .map_err(|c| collapsed(job, &components[c]))?;
            moments = Pass { blocks, components: &components, full }
                .moments(&job.weights, Sharing::Posterior);
            let before = std::mem::replace(&mut log_likelihood, moments[moments.len() - 1]);
            (n_iter, converged) = (n_iter + 1, (log_likelihood - before).abs() < allowed);
        }
        Ok(Estimate { components, log_likelihood, n_iter, converged })
    }
}

fn collapsed(job: &Job<'_>, component: &Component) -> ClusterError {
    let assignment = Assignment::new(&job.space, component.mean.as_slice());
    let distances = assignment.distances();
    let nearest = (0..distances.len()).min_by(|&a, &b| distances[a].total_cmp(&distances[b]));
    ClusterError::Collapsed { row: nearest.unwrap_or(0) }
}

impl Clusterer for GaussianMixture {
    fn partition(&self, points: &Points<'_>, k: usize) -> Result<Partition> {
        Ok(Self { k, ..self.clone() }.fit(points)?.partition().clone())
    }

    fn scoring_metric(&self) -> &dyn Metric {
        &*self.scoring
    }
}
