//! Choosing a method at run time.

use std::{fmt, str::FromStr};

use crate::error::{ClusterError, Result};
use crate::linkage::{Agglomerative, AnyMetric, Linkage};
use crate::metric::MetricName;
use crate::{
    Clusterer, Covariance, GaussianMixture, HkMeans, KMeans, KMedoids, MedoidSearch, Points, Som,
    SomKMeans, Training,
};

macro_rules! methods {
    ($($variant:ident = $name:literal),* $(,)?) => {
        /// A built-in method by name, with its default settings, for settings files and command lines.
        ///
        /// ```
        /// use isoclime_cluster::{Method, MetricName, Points};
        ///
        /// let points = Points::from_rows(&[1.0, 20.0, 3.0], 1)?;
        /// let average = "average".parse::<Method>()?.clusterer(MetricName::Cityblock, &points, 0)?;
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
    /// # Errors
    /// If the method cannot honour the metric.
    pub fn clusterer(
        self,
        metric: MetricName,
        points: &Points<'_>,
        seed: u64,
    ) -> Result<Box<dyn Clusterer>> {
        self.clusterer_with_limit(metric, points, seed, crate::linkage::MAX_POINTS)
    }

    /// As [`clusterer`](Self::clusterer), with another [`Agglomerative::max_points`].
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
        let refuse = |accepted| ClusterError::UnsupportedMetric {
            method: self.to_string(),
            metric: metric.to_string(),
            accepted,
        };
        let kmeans = || {
            let mut kmeans = KMeans::default().seed(seed);
            kmeans.metric = (metric.center_metric(points)).ok_or_else(|| {
                refuse("euclidean, sqeuclidean, seuclidean, cityblock, cosine and correlation")
            })?;
            Ok(kmeans)
        };
        let on_means = || match metric {
            MetricName::Euclidean
            | MetricName::SquaredEuclidean
            | MetricName::StandardizedEuclidean => kmeans(),
            _ => Err(refuse("euclidean, sqeuclidean and seuclidean")),
        };
        let som =
            |training| Ok(Som::default().seed(seed).training(training).with_kmeans(on_means()?));
        let mixture = |covariance| match metric {
            MetricName::Euclidean | MetricName::SquaredEuclidean => {
                let mut mixture = GaussianMixture::default().seed(seed).covariance(covariance);
                mixture.scoring = metric.metric(points)?;
                Ok(Box::new(mixture))
            }
            _ => Err(refuse("euclidean and sqeuclidean")),
        };
        let medoids = |search| {
            Ok(Box::new(
                KMedoids::default().seed(seed).search(search).metric(metric.metric(points)?),
            ))
        };
        let tree = |linkage| {
            Ok(Box::new(
                Agglomerative::<AnyMetric>::new(linkage, metric.metric(points)?)
                    .max_points(max_points),
            ))
        };
        Ok(match self {
            Self::HkMeans => Box::new(HkMeans { kmeans: on_means()?, ..HkMeans::default() }),
            Self::KMeans => Box::new(kmeans()?),
            Self::KMedoids => medoids(MedoidSearch::FasterPam)?,
            Self::KMedoidsParkJun => medoids(MedoidSearch::ParkJun)?,
            Self::Som => Box::new(som(Training::Batch)?),
            Self::SomKMeans => Box::new(SomKMeans::default().map(som(Training::Batch)?)),
            Self::SomKMeansSequential => {
                Box::new(SomKMeans::default().map(som(Training::Sequential)?))
            }
            Self::Mixture => mixture(Covariance::Full)?,
            Self::MixtureDiagonal => mixture(Covariance::Diagonal)?,
            Self::MixtureTied => mixture(Covariance::Tied)?,
            Self::MixtureSpherical => mixture(Covariance::Spherical)?,
            Self::Ward => on_means().and(tree(Linkage::Ward))?,
            Self::Centroid => on_means().and(tree(Linkage::Centroid))?,
            Self::Median => on_means().and(tree(Linkage::Median))?,
            Self::Single => tree(Linkage::Single)?,
            Self::Complete => tree(Linkage::Complete)?,
            Self::Average => tree(Linkage::Average)?,
            Self::Weighted => tree(Linkage::Weighted)?,
        })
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
