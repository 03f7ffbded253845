//! Methods against metrics against k: the study of Arroyo, Herrero, Tricio and Corchado (2017).

use std::ops::{ControlFlow, RangeInclusive};
use std::time::{Duration, Instant};

use isoclime_cluster::{ClusterError, Clusterer, Method, MetricName, Points};

use crate::error::{Result, ValidityError};
use crate::gap::Gap;
use crate::scores::Index;
use crate::selection::{KChoice, KSelection};

/// Runs each method under each metric at each k, and scores every fit.
///
/// ```
/// use isoclime_cluster::{Method, MetricName, Points};
/// use isoclime_validity::{Comparison, Contingency, Index};
///
/// let points = Points::from_rows(&[1.0, 2.0, 3.0, 11.0, 12.0, 13.0], 1)?;
/// let table = Comparison::new(2..=3)
///     .methods(&[Method::KMeans, Method::Ward])
///     .metrics(&[MetricName::Euclidean, MetricName::Cityblock])
///     .fit(&points)?;
/// assert_eq!(table.skipped[0].method, "ward");
///
/// let kmeans = &table.sweeps[0].choice;
/// assert_eq!(kmeans.best_by(Index::Silhouette), Some(2));
/// let stations = [0, 0, 1, 1, 1, 1];
/// let allocation = Contingency::new(&stations, kmeans.partition().labels())?.row_percentages();
/// assert_eq!(allocation, [[100.0, 0.0], [25.0, 75.0]]);
/// # Ok::<(), isoclime_validity::ValidityError>(())
/// ```
#[derive(Debug)]
#[must_use]
pub struct Comparison {
    pub(crate) selection: KSelection,
    pub(crate) methods: Vec<Method>,
    pub(crate) metrics: Vec<MetricName>,
    pub(crate) custom: Vec<(String, Box<dyn Clusterer>)>,
    pub(crate) seed: u64,
}

/// One method under one metric, over the range of k.
///
/// ```
/// use isoclime_cluster::{Method, Points};
/// use isoclime_validity::Comparison;
///
/// let points = Points::from_rows(&[1.0, 2.0, 3.0, 11.0, 12.0, 13.0], 1)?;
/// let table = Comparison::new(2..=3).methods(&[Method::Ward]).fit(&points)?;
/// let sweep = &table.sweeps[0];
/// assert_eq!([&sweep.method, &sweep.metric], ["ward", "euclidean"]);
/// assert_eq!(sweep.choice.k(), 2);
/// # Ok::<(), isoclime_validity::ValidityError>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Sweep {
    /// The method's name.
    pub method: String,
    /// The metric's name; `own` for a clusterer of yours.
    pub metric: String,
    /// The fits, with their objectives and indices, and each index's best k.
    pub choice: KChoice,
    /// How long each of the [`candidates`](KChoice::candidates) took to fit on its own.
    pub times: Vec<Duration>,
}

/// A combination that gave no clusters.
///
/// ```
/// use isoclime_cluster::{ClusterError, Method, MetricName, Points};
/// use isoclime_validity::Comparison;
///
/// let points = Points::from_rows(&[1.0, 2.0, 3.0, 11.0, 12.0, 13.0], 1)?;
/// let comparison = Comparison::new(2..=3).methods(&[Method::Ward]);
/// let table = comparison.metrics(&[MetricName::Cosine]).fit(&points)?;
/// assert!(matches!(table.skipped[0].reason, ClusterError::UnsupportedMetric { .. }));
/// # Ok::<(), isoclime_validity::ValidityError>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Skipped {
    /// The method's name.
    pub method: String,
    /// The metric's name.
    pub metric: String,
    /// The k, if only that one failed.
    pub k: Option<usize>,
    /// Why.
    pub reason: ClusterError,
}

/// The result of a [`Comparison`].
///
/// ```
/// use isoclime_cluster::Points;
/// use isoclime_validity::Comparison;
///
/// let points = Points::from_rows(&[1.0, 2.0, 3.0, 11.0, 12.0, 13.0], 1)?;
/// let table = Comparison::new(2..=2).gap(None).fit(&points)?;
/// assert_eq!(table.sweeps.len(), Comparison::DEFAULT_METHODS.len());
/// assert!(table.skipped.is_empty());
/// # Ok::<(), isoclime_validity::ValidityError>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct ComparisonTable {
    /// The combinations that ran, method by method.
    pub sweeps: Vec<Sweep>,
    /// Those that did not.
    pub skipped: Vec<Skipped>,
}

impl Sweep {
    /// As [`KChoice::k`], among the fits in which no row is alone. Every index rewards splitting off
    /// an outlier, and a cluster for each row.
    ///
    /// ```
    /// # use isoclime_cluster::{Method, Points};
    /// # use isoclime_validity::Comparison;
    /// let points = Points::from_rows(&[0.0, 0.1, 0.3, 5.0, 5.2, 5.3, 900.0], 1)?;
    /// let table = Comparison::new(2..=7).methods(&[Method::Single]).gap(None).fit(&points)?;
    /// assert_eq!((table.sweeps[0].choice.k(), table.sweeps[0].vote()), (2, None));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn vote(&self) -> Option<usize> {
        self.choice.vote_among(|k| self.leaves_no_row_alone(k))
    }

    /// As [`KChoice::best_by`], among the fits in which no row is alone.
    pub fn best_by(&self, index: Index) -> Option<usize> {
        self.choice.best_among(index, |k| self.leaves_no_row_alone(k))
    }

    /// Whether there is a fit at `k`, and each of its clusters has two rows or more.
    pub fn leaves_no_row_alone(&self, k: usize) -> bool {
        self.choice.candidate(k).is_some_and(|fit| !fit.partition.sizes().contains(&1))
    }
}

impl Comparison {
    /// The methods that are compared by default: one or more of each family in the two papers.
    pub const DEFAULT_METHODS: &[Method] = &[
        Method::HkMeans,
        Method::KMeans,
        Method::KMedoids,
        Method::SomKMeans,
        Method::Mixture,
        Method::Average,
    ];

    /// Compares over a range of k, under the Euclidean metric.
    pub fn new(ks: RangeInclusive<usize>) -> Self {
        let (methods, metrics) = (Self::DEFAULT_METHODS.to_vec(), vec![MetricName::Euclidean]);
        Self { selection: KSelection::new(ks), methods, metrics, custom: Vec::new(), seed: 0 }
    }

    /// The built-in methods to run.
    pub fn methods(mut self, methods: &[Method]) -> Self {
        self.methods = methods.to_vec();
        self
    }

    /// The metrics to run them under.
    pub fn metrics(mut self, metrics: &[MetricName]) -> Self {
        self.metrics = metrics.to_vec();
        self
    }

    /// Adds a clusterer with your own settings or of your own making.
    pub fn clusterer(mut self, name: &str, clusterer: impl Clusterer + 'static) -> Self {
        self.custom.push((name.to_owned(), Box::new(clusterer)));
        self
    }

    /// As [`KSelection::gap`]. The gap takes most of the time.
    pub fn gap(mut self, gap: Option<Gap>) -> Self {
        self.selection.gap = gap;
        self
    }

    /// As [`KSelection::sample_size`].
    pub fn sample_size(mut self, sample_size: usize) -> Self {
        self.selection.sample_size = sample_size;
        self
    }

    /// The seed of the built-in methods, the samples and the gap. The default is 0.
    pub fn seed(mut self, seed: u64) -> Self {
        (self.selection, self.seed) = (self.selection.seed(seed), seed);
        self
    }

    /// Runs the comparison. A combination that makes no sense or fails is skipped with its reason.
    ///
    /// ```
    /// use isoclime_cluster::{KMeans, Points};
    /// use isoclime_validity::Comparison;
    ///
    /// let points = Points::from_rows(&[1.0, 2.0, 3.0, 11.0, 12.0, 13.0], 1)?;
    /// let comparison = Comparison::new(2..=3).methods(&[]);
    /// let table = comparison.clusterer("quick", KMeans::default().n_init(1)).fit(&points)?;
    /// assert_eq!(table.sweeps[0].method, "quick");
    /// assert_eq!(table.sweeps[0].choice.k(), 2);
    /// # Ok::<(), isoclime_validity::ValidityError>(())
    /// ```
    ///
    /// # Errors
    /// If the range is empty, or starts at 0 or above the number of rows.
    pub fn fit(&self, points: &Points<'_>) -> Result<ComparisonTable> {
        self.fit_with_progress(points, |_, _| ControlFlow::Continue(()))
    }

    /// As [`fit`](Self::fit), calling `progress(done, total)` after each method and metric.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    ///
    /// use isoclime_cluster::Points;
    /// use isoclime_validity::{Comparison, ValidityError};
    ///
    /// let points = Points::from_rows(&[1.0, 2.0, 3.0, 11.0, 12.0, 13.0], 1)?;
    /// let stop = |_done, _total| ControlFlow::Break(());
    /// let table = Comparison::new(2..=3).fit_with_progress(&points, stop);
    /// assert_eq!(table, Err(ValidityError::Cancelled));
    /// # Ok::<(), isoclime_validity::ValidityError>(())
    /// ```
    ///
    /// # Errors
    /// As [`fit`](Self::fit), or if `progress` breaks.
    pub fn fit_with_progress(
        &self,
        points: &Points<'_>,
        progress: impl Fn(usize, usize) -> ControlFlow<()>,
    ) -> Result<ComparisonTable> {
        let ks = self.selection.ks(points.len())?;
        let pairs = self
            .methods
            .iter()
            .flat_map(|method| self.metrics.iter().map(move |metric| (method, metric)));
        let built: Vec<_> = pairs
            .map(|(method, &metric)| {
                (
                    method.to_string(),
                    metric.to_string(),
                    method.clusterer(metric, points, self.seed),
                )
            })
            .collect();
        let built = built
            .iter()
            .map(|(method, metric, clusterer)| (method, metric.as_str(), clusterer.as_ref()));
        let entries: Vec<_> = built
            .chain(self.custom.iter().map(|(name, clusterer)| (name, "own", Ok(clusterer))))
            .collect();

        let mut table = ComparisonTable::default();
        for (done, &(method, metric, clusterer)) in entries.iter().enumerate() {
            let skip = |k, reason| Skipped {
                method: method.clone(),
                metric: metric.to_owned(),
                k,
                reason,
            };
            match clusterer
                .map_err(|error| error.clone().into())
                .and_then(|clusterer| self.sweep(points, clusterer, &ks))
            {
                Ok((choice, times)) => {
                    table.skipped.extend(
                        choice.failures().iter().map(|(k, reason)| skip(Some(*k), reason.clone())),
                    );
                    table.sweeps.push(Sweep {
                        method: method.clone(),
                        metric: metric.to_owned(),
                        choice,
                        times,
                    });
                }
                Err(ValidityError::Cluster(reason)) => table.skipped.push(skip(None, reason)),
                Err(error) => return Err(error),
            }
            progress(done + 1, entries.len()).continue_value().ok_or(ValidityError::Cancelled)?;
        }
        Ok(table)
    }

    fn sweep(
        &self,
        points: &Points<'_>,
        clusterer: &dyn Clusterer,
        ks: &[usize],
    ) -> Result<(KChoice, Vec<Duration>)> {
        let mut times = Vec::new();
        let timed = |&k: &usize| {
            let start = Instant::now();
            let fit = clusterer.partition(points, k);
            times.extend(
                fit.as_ref().is_ok_and(|partition| partition.k() == k).then(|| start.elapsed()),
            );
            (k, fit)
        };
        let choice = self
            .selection
            .judge(points, ks.iter().map(timed), clusterer, |_, _| ControlFlow::Continue(()))?;
        Ok((choice, times))
    }
}
