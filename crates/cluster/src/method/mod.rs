//! Choosing a method at run time.

mod fitted;
mod settings;

use std::{fmt, str::FromStr};

pub use fitted::{Fitted, Model};

use crate::error::{ClusterError, Result};
use crate::{Clusterer, DEFAULT_MAX_POINTS, MetricName, Points};
use settings::Settings;

macro_rules! methods {
    ($($variant:ident = $name:literal),* $(,)?) => {
        /// A built-in method by name, with its default settings, for files and command lines.
        ///
        /// ```
        /// use isoclime_cluster::{Method, MetricName, Points};
        ///
        /// let points = Points::from_rows(&[1.0, 20.0, 3.0], 1)?;
        /// let method: Method = "average".parse()?;
        /// let average = method.clusterer(MetricName::Cityblock, &points, 0)?;
        /// assert_eq!(average.partition(&points, 2)?.labels(), [0, 1, 0]);
        /// assert!(Method::Ward.clusterer(MetricName::Cityblock, &points, 0).is_err());
        /// # Ok::<(), isoclime_cluster::ClusterError>(())
        /// ```
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Method {
            $(#[doc = concat!("`", $name, "`")] $variant),*
        }

        impl Method {
            /// Every method.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The name that parses back to it.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name),*
                }
            }
        }
    };
}

methods! {
    HkMeans = "hkmeans",
    KMeans = "kmeans",
    KMedoids = "kmedoids",
    KMedoidsParkJun = "kmedoids-park-jun",
    Som = "som",
    SomKMeans = "som-kmeans",
    SomKMeansSequential = "som-kmeans-seq",
    Mixture = "gmm",
    MixtureDiagonal = "gmm-diag",
    MixtureTied = "gmm-tied",
    MixtureSpherical = "gmm-spherical",
    Ward = "ward",
    Single = "single",
    Complete = "complete",
    Average = "average",
    Weighted = "weighted",
    Centroid = "centroid",
    Median = "median",
}

impl Method {
    /// The method under a metric. `points` supply the standard deviations of `seuclidean`.
    ///
    /// ```
    /// use isoclime_cluster::{Method, MetricName, Points};
    ///
    /// let points = Points::from_rows(&[1.0, 20.0, 3.0, 22.0], 1)?;
    /// let kmedoids = Method::KMedoids.clusterer(MetricName::Minkowski(3.0), &points, 0)?;
    /// assert_eq!(kmedoids.partition(&points, 2)?.labels(), [0, 1, 0, 1]);
    /// # Ok::<(), isoclime_cluster::ClusterError>(())
    /// ```
    ///
    /// # Errors
    /// If the method cannot honour the metric.
    pub fn clusterer(
        self,
        metric: MetricName,
        points: &Points<'_>,
        seed: u64,
    ) -> Result<Box<dyn Clusterer>> {
        self.clusterer_with_limit(metric, points, seed, DEFAULT_MAX_POINTS)
    }

    /// As [`clusterer`](Self::clusterer), with another
    /// [`max_points`](crate::Agglomerative::max_points) for the linkages.
    ///
    /// ```
    /// use isoclime_cluster::{ClusterError, Method, MetricName, Points};
    ///
    /// let points = Points::from_rows(&[1.0, 20.0, 3.0, 22.0], 1)?;
    /// let average = Method::Average.clusterer_with_limit(MetricName::Euclidean, &points, 0, 3)?;
    /// let error = average.partition(&points, 2).unwrap_err();
    /// assert_eq!(error, ClusterError::TooManyPoints { len: 4, limit: 3 });
    /// # Ok::<(), isoclime_cluster::ClusterError>(())
    /// ```
    ///
    /// # Errors
    /// If the method cannot honour the metric.
    pub fn clusterer_with_limit(
        self,
        metric: MetricName,
        points: &Points<'_>,
        seed: u64,
        max_points: usize,
    ) -> Result<Box<dyn Clusterer>> {
        Ok(Settings::under(self, metric, points, seed, max_points)?.into_clusterer())
    }

    /// The method under the Euclidean metric, which every method takes.
    ///
    /// ```
    /// use isoclime_cluster::{Method, Points};
    ///
    /// let kmeans = Method::KMeans.euclidean(7);
    /// let points = Points::from_rows(&[1.0, 20.0, 3.0], 1)?;
    /// assert_eq!(kmeans.partition(&points, 2)?.labels(), [0, 1, 0]);
    /// # Ok::<(), isoclime_cluster::ClusterError>(())
    /// ```
    pub fn euclidean(self, seed: u64) -> Box<dyn Clusterer> {
        Settings::euclidean(self, seed, DEFAULT_MAX_POINTS).into_clusterer()
    }

    /// Makes `k` clusters as [`clusterer`](Self::clusterer) would, and keeps their model.
    ///
    /// ```
    /// use isoclime_cluster::{Method, MetricName, Model, Points};
    ///
    /// let points = Points::from_rows(&[1.0, 20.0, 3.0], 1)?;
    /// let fitted = Method::Single.fit(MetricName::Cityblock, &points, 2, 0)?;
    /// assert_eq!(fitted.partition().labels(), [0, 1, 0]);
    ///
    /// let Model::Tree(tree) = fitted.model() else { panic!("a linkage gives a tree") };
    /// assert_eq!(tree.merges()[1].height, 17.0);
    /// # Ok::<(), isoclime_cluster::ClusterError>(())
    /// ```
    ///
    /// # Errors
    /// If the method cannot honour the metric, or as its [`Clusterer::partition`].
    pub fn fit(
        self,
        metric: MetricName,
        points: &Points<'_>,
        k: usize,
        seed: u64,
    ) -> Result<Fitted> {
        Settings::under(self, metric, points, seed, DEFAULT_MAX_POINTS)?.fit(points, k)
    }

    /// Whether it is one of the seven linkages, whose model is a [`Model::Tree`].
    ///
    /// ```
    /// use isoclime_cluster::Method;
    ///
    /// assert!(Method::Ward.is_linkage());
    /// assert!(!Method::HkMeans.is_linkage());
    /// ```
    pub fn is_linkage(self) -> bool {
        matches!(Settings::euclidean(self, 0, DEFAULT_MAX_POINTS), Settings::Tree(_))
    }
}

impl FromStr for Method {
    type Err = ClusterError;

    fn from_str(text: &str) -> Result<Self> {
        let found = Self::ALL.iter().find(|method| method.name().eq_ignore_ascii_case(text.trim()));
        found.copied().ok_or_else(|| ClusterError::UnknownName {
            what: "method",
            name: text.to_owned(),
            choices: Self::ALL.iter().map(|method| method.name()).collect::<Vec<_>>().join(", "),
        })
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
