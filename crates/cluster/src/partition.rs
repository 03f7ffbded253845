//! What every clusterer returns, and the trait that they share.

use std::collections::HashMap;
use std::hash::Hash;

use rayon::prelude::*;

use crate::error::ClusterError;
use crate::metric::{Euclidean, Metric};
use crate::points::Points;

/// A cluster for each row. No cluster is empty, and they count from 0 in the order in which their
/// first rows appear.
///
/// ```
/// let partition = isoclime_cluster::Partition::from_labels(["wet", "dry", "wet"]);
/// assert_eq!(partition.labels(), [0, 1, 0]);
/// assert_eq!(partition.sizes(), [2, 1]);
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Partition {
    pub(crate) labels: Vec<usize>,
    pub(crate) k: usize,
    pub(crate) objective: Option<Objective>,
    pub(crate) converged: bool,
}

/// What a method optimised, and the value that it reached.
///
/// ```
/// use isoclime_cluster::{KMeans, Objective, Points};
///
/// let points = Points::from_rows(&[1.0, 20.0, 3.0, 22.0], 1)?;
/// let model = KMeans::new(2).fit(&points)?;
/// let sums = Objective::DistanceSums(vec![2.0, 2.0]);
/// assert_eq!(model.partition().objective(), Some(&sums));
/// # Ok::<(), isoclime_cluster::ClusterError>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Objective {
    /// For each cluster, the weighted sum of distances to its centre. Lower is better.
    #[cfg_attr(feature = "serde", serde(with = "crate::storage::any_floats"))]
    DistanceSums(Vec<f64>),
    /// The mean distance from a row to its unit of the map. Lower is better.
    #[cfg_attr(feature = "serde", serde(with = "crate::storage::any_float"))]
    QuantizationError(f64),
    /// The total log-likelihood. Higher is better.
    #[cfg_attr(feature = "serde", serde(with = "crate::storage::any_float"))]
    LogLikelihood(f64),
}

impl Objective {
    /// The objective as one number.
    ///
    /// ```
    /// use isoclime_cluster::Objective;
    ///
    /// assert_eq!(Objective::DistanceSums(vec![1.5, 2.0]).value(), 3.5);
    /// ```
    pub fn value(&self) -> f64 {
        match self {
            Self::DistanceSums(sums) => sums.iter().sum(),
            Self::QuantizationError(value) | Self::LogLikelihood(value) => *value,
        }
    }

    /// Its name, in snake case.
    pub fn name(&self) -> &'static str {
        match self {
            Self::DistanceSums(_) => "sum_of_distances",
            Self::QuantizationError(_) => "quantization_error",
            Self::LogLikelihood(_) => "log_likelihood",
        }
    }
}

impl Partition {
    /// Numbers labels of any kind.
    ///
    /// ```
    /// use isoclime_cluster::Partition;
    ///
    /// let partition = Partition::from_labels([7, 3, 7, 9]);
    /// assert_eq!(partition.labels(), [0, 1, 0, 2]);
    /// ```
    pub fn from_labels<T: Hash + Eq>(labels: impl IntoIterator<Item = T>) -> Self {
        let mut numbers = HashMap::new();
        let number = |label| {
            let next = numbers.len();
            *numbers.entry(label).or_insert(next)
        };
        let labels = labels.into_iter().map(number).collect();
        Self { labels, k: numbers.len(), objective: None, converged: true }
    }

    /// Renumbers labels that are below `bound`. Also gives the old label of each cluster.
    pub(crate) fn renumbered(mut labels: Vec<usize>, bound: usize) -> (Self, Vec<usize>) {
        let (mut numbers, mut old) = (vec![usize::MAX; bound], Vec::new());
        for label in &mut labels {
            if numbers[*label] == usize::MAX {
                numbers[*label] = old.len();
                old.push(*label);
            }
            *label = numbers[*label];
        }
        (Self { labels, k: old.len(), objective: None, converged: true }, old)
    }

    /// Records what the method optimised, and whether it finished before its iteration limit.
    #[must_use]
    pub fn with_objective(mut self, objective: Objective, converged: bool) -> Self {
        (self.objective, self.converged) = (Some(objective), converged);
        self
    }

    /// Each row's cluster.
    pub fn labels(&self) -> &[usize] {
        &self.labels
    }

    /// The number of clusters.
    pub fn k(&self) -> usize {
        self.k
    }

    /// The method's own objective. Linkages have none.
    pub fn objective(&self) -> Option<&Objective> {
        self.objective.as_ref()
    }

    /// False if the method stopped at its iteration limit.
    pub fn converged(&self) -> bool {
        self.converged
    }

    /// The number of rows in each cluster.
    ///
    /// ```
    /// use isoclime_cluster::Partition;
    ///
    /// assert_eq!(Partition::from_labels("abaa".chars()).sizes(), [3, 1]);
    /// ```
    pub fn sizes(&self) -> Vec<usize> {
        let mut sizes = vec![0; self.k];
        self.labels.iter().for_each(|&label| sizes[label] += 1);
        sizes
    }

    /// The rows of each cluster, rising.
    ///
    /// ```
    /// use isoclime_cluster::Partition;
    ///
    /// assert_eq!(Partition::from_labels("abab".chars()).members(), [[0, 2], [1, 3]]);
    /// ```
    pub fn members(&self) -> Vec<Vec<usize>> {
        members(self.labels.iter().copied(), self.k)
    }
}

pub(crate) fn members(labels: impl Iterator<Item = usize>, k: usize) -> Vec<Vec<usize>> {
    let mut members = vec![Vec::new(); k];
    labels.enumerate().for_each(|(row, label)| members[label].push(row));
    members
}

/// Any way to cut points into k clusters. The gap statistic, the choice of k, the comparison of
/// methods and climate zoning take one, so they work with yours too.
///
/// The `k` of the call overrides any that the method was built with.
///
/// ```
/// use isoclime_cluster::{ClusterError, Clusterer, Partition, Points};
///
/// /// Bands of equal count along the first column.
/// struct Quantiles;
///
/// impl Clusterer for Quantiles {
///     fn partition(&self, points: &Points<'_>, k: usize) -> Result<Partition, ClusterError> {
///         let rank = |row: &[f64]| points.rows().filter(|other| other[0] < row[0]).count();
///         Ok(Partition::from_labels(points.rows().map(|row| rank(row) * k / points.len())))
///     }
/// }
///
/// let points = Points::from_rows(&[5.0, 1.0, 7.0, 2.0], 1)?;
/// assert_eq!(Quantiles.partition(&points, 2)?.labels(), [0, 1, 0, 1]);
/// # Ok::<(), ClusterError>(())
/// ```
pub trait Clusterer: Send + Sync {
    /// Makes exactly `k` clusters.
    ///
    /// ```
    /// use isoclime_cluster::{Clusterer, KMeans, Points};
    ///
    /// let points = Points::from_rows(&[1.0, 20.0, 3.0, 22.0], 1)?;
    /// assert_eq!(KMeans::default().partition(&points, 4)?.labels(), [0, 1, 2, 3]);
    /// # Ok::<(), isoclime_cluster::ClusterError>(())
    /// ```
    ///
    /// # Errors
    /// If that cannot be done: above all, if `k` is 0 or above the number of distinct rows.
    fn partition(&self, points: &Points<'_>, k: usize) -> Result<Partition, ClusterError>;

    /// One result for each of `ks`. Methods that build a tree build it once.
    ///
    /// ```
    /// use isoclime_cluster::{Agglomerative, Clusterer, Points};
    ///
    /// let points = Points::from_rows(&[1.0, 20.0, 3.0, 22.0], 1)?;
    /// let cuts = Agglomerative::ward().partitions(&points, &[2, 5]);
    /// assert_eq!(cuts[0].clone()?.labels(), [0, 1, 0, 1]);
    /// assert!(cuts[1].is_err());
    /// # Ok::<(), isoclime_cluster::ClusterError>(())
    /// ```
    fn partitions(
        &self,
        points: &Points<'_>,
        ks: &[usize],
    ) -> Vec<Result<Partition, ClusterError>> {
        ks.par_iter().map(|&k| self.partition(points, k)).collect()
    }

    /// The metric under which its partitions should be scored.
    fn scoring_metric(&self) -> &dyn Metric {
        &Euclidean
    }
}

impl std::fmt::Debug for dyn Clusterer + '_ {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Clusterer").field("metric", &self.scoring_metric()).finish()
    }
}

impl<C: Clusterer + ?Sized> Clusterer for Box<C> {
    fn partition(&self, points: &Points<'_>, k: usize) -> Result<Partition, ClusterError> {
        (**self).partition(points, k)
    }

    fn partitions(
        &self,
        points: &Points<'_>,
        ks: &[usize],
    ) -> Vec<Result<Partition, ClusterError>> {
        (**self).partitions(points, ks)
    }

    fn scoring_metric(&self) -> &dyn Metric {
        (**self).scoring_metric()
    }
}
