//! A fitted mixture.

use nalgebra::DMatrix;

use super::component::Component;
use super::expectation::Pass;
use super::{Covariance, Estimate, collapsed};
use crate::error::{ClusterError, Result};
use crate::frame::Frame;
use crate::kmeans::Job;
use crate::metric::Euclidean;
use crate::partition::{Objective, Partition};
use crate::points::Points;
use crate::space::Space;

/// A fitted [`GaussianMixture`](super::GaussianMixture). Components are numbered as the clusters
/// are, and a row belongs to its most probable one.
///
/// ```
/// use isoclime_cluster::{GaussianMixture, Points};
///
/// let points = Points::from_rows(&[-1.0, 0.0, 1.0, 9.0, 11.0], 1)?;
/// let mixture = GaussianMixture::new(2).fit(&points)?;
/// assert!((mixture.weights()[0] - 0.6).abs() < 1e-9);
/// assert!((mixture.means().row(1)[0] - 10.0).abs() < 1e-9);
/// # Ok::<(), isoclime_cluster::ClusterError>(())
/// ```
#[derive(Debug, Clone)]
pub struct MixtureModel {
    pub(crate) partition: Partition,
    pub(crate) means: Points<'static>,
    pub(crate) components: Vec<Component>,
    pub(crate) covariance: Covariance,
    pub(crate) frame: Frame,
    pub(crate) log_likelihood: f64,
    pub(crate) observations: f64,
    pub(crate) n_iter: usize,
}

fn most_probable(memberships: &[f64], k: usize) -> Vec<usize> {
    let best = |row: &[f64]| (1..k).fold(0, |best, c| if row[c] > row[best] { c } else { best });
    memberships.chunks(k).map(best).collect()
}

impl MixtureModel {
    pub(super) fn new(job: &Job<'_>, covariance: Covariance, estimate: Estimate) -> Result<Self> {
        let Estimate { components, log_likelihood, n_iter, converged } = estimate;
        let (k, dimension, observations) =
            (components.len(), job.space.dimension(), job.points.total_weight());
        let pass =
            Pass { blocks: &job.space.blocks, components: &components, full: covariance.is_full() };
        let (partition, order) = Partition::renumbered(most_probable(&pass.memberships(), k), k);
        if let Some(unused) = (0..k).find(|c| !order.contains(c)) {
            return Err(collapsed(job, &components[unused]));
        }
        let components: Vec<Component> = order.iter().map(|&old| components[old].clone()).collect();
        let means: Vec<f64> =
            components.iter().flat_map(|component| &component.mean).copied().collect();
        let frame = job.space.frame.clone().expect("the Euclidean metric has a frame");
        let log_likelihood = log_likelihood - observations * dimension as f64 * frame.unit.ln();
        Ok(Self {
            partition: partition
                .with_objective(Objective::LogLikelihood(log_likelihood), converged),
            means: Points::from_vec(frame.restore(&means), dimension)?,
            components,
            covariance,
            frame,
            log_likelihood,
            observations,
            n_iter,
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

    /// Each component's share of the whole.
    pub fn weights(&self) -> Vec<f64> {
        self.components.iter().map(|component| component.weight).collect()
    }

    /// The means, a row for each component.
    pub fn means(&self) -> &Points<'static> {
        &self.means
    }

    /// Each component's covariance as a whole matrix, whatever its shape.
    ///
    /// ```
    /// use isoclime_cluster::{GaussianMixture, Points};
    ///
    /// let points = Points::from_rows(&[-1.0, 0.0, 1.0, 9.0, 11.0], 1)?;
    /// let mixture = GaussianMixture::new(2).fit(&points)?;
    /// assert!((mixture.covariances()[1][(0, 0)] - 1.0).abs() < 1e-3);
    /// # Ok::<(), isoclime_cluster::ClusterError>(())
    /// ```
    pub fn covariances(&self) -> Vec<DMatrix<f64>> {
        self.components
            .iter()
            .map(|component| &component.covariance * self.frame.unit * self.frame.unit)
            .collect()
    }

    /// The weighted sum, over the rows, of the log of the density.
    pub fn log_likelihood(&self) -> f64 {
        self.log_likelihood
    }

    /// The Bayesian information criterion, `p ln n - 2 ln L`. Lower is better.
    ///
    /// ```
    /// use isoclime_cluster::{GaussianMixture, Points};
    ///
    /// let points = Points::from_rows(&[-1.0, 0.0, 1.0, 9.0, 11.0], 1)?;
    /// let mixture = GaussianMixture::new(2).fit(&points)?;
    /// assert!(mixture.bic() < GaussianMixture::new(1).fit(&points)?.bic());
    /// # Ok::<(), isoclime_cluster::ClusterError>(())
    /// ```
    pub fn bic(&self) -> f64 {
        let (k, d) = (self.components.len(), self.means.dimension());
        let shapes = match self.covariance {
            Covariance::Full => k * d * (d + 1) / 2,
            Covariance::Diagonal => k * d,
            Covariance::Tied => d * (d + 1) / 2,
            Covariance::Spherical => k,
        };
        (k - 1 + k * d + shapes) as f64 * self.observations.ln() - 2.0 * self.log_likelihood
    }

    /// The number of iterations.
    pub fn n_iter(&self) -> usize {
        self.n_iter
    }

    /// False if EM stopped at its iteration limit.
    pub fn converged(&self) -> bool {
        self.partition.converged()
    }

    /// For each of these or other points, the probabilities of the k components, row after row.
    ///
    /// ```
    /// use isoclime_cluster::{GaussianMixture, Points};
    ///
    /// let points = Points::from_rows(&[-1.0, 0.0, 1.0, 9.0, 11.0], 1)?;
    /// let mixture = GaussianMixture::new(2).fit(&points)?;
    /// let shares = mixture.memberships(&Points::from_rows(&[8.0], 1)?)?;
    /// assert!(shares[0] < 0.01 && shares[1] > 0.99);
    /// # Ok::<(), isoclime_cluster::ClusterError>(())
    /// ```
    ///
    /// # Errors
    /// If the points have another number of columns, or one is too far away to measure.
    pub fn memberships(&self, points: &Points<'_>) -> Result<Vec<f64>> {
        let space = Space::in_frame(points, &Euclidean, Some(self.frame.clone()))?;
        let full = self.covariance.is_full();
        let memberships =
            Pass { blocks: &space.blocks, components: &self.components, full }.memberships();
        match memberships.iter().position(|share| share.is_nan()) {
            Some(at) => Err(ClusterError::too_far(at / self.components.len())),
            None => Ok(memberships),
        }
    }

    /// The most probable component of each of some new points.
    ///
    /// ```
    /// use isoclime_cluster::{GaussianMixture, Points};
    ///
    /// let points = Points::from_rows(&[-1.0, 0.0, 1.0, 9.0, 11.0], 1)?;
    /// let mixture = GaussianMixture::new(2).fit(&points)?;
    /// assert_eq!(mixture.predict(&Points::from_rows(&[8.0, 2.0], 1)?)?, [1, 0]);
    /// # Ok::<(), isoclime_cluster::ClusterError>(())
    /// ```
    ///
    /// # Errors
    /// As [`memberships`](Self::memberships).
    pub fn predict(&self, points: &Points<'_>) -> Result<Vec<usize>> {
        Ok(most_probable(&self.memberships(points)?, self.components.len()))
    }
}
