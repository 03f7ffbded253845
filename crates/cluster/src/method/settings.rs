//! The settings that each method's name stands for.

use std::sync::Arc;

use super::{Fitted, Method, Model};
use crate::error::{ClusterError, Result};
use crate::linkage::Linkage;
use crate::{
    Agglomerative, AnyMetric, Clusterer, Covariance, Euclidean, GaussianMixture, HkMeans, KMeans,
    KMedoids, MedoidSearch, MetricName, Points, Som, SomKMeans, Training,
};

pub(super) enum Settings {
    HkMeans(HkMeans),
    KMeans(KMeans),
    KMedoids(KMedoids),
    Som(Som),
    SomKMeans(SomKMeans),
    Mixture(GaussianMixture),
    /// Any linkage: `under` does at run time what the marker does for a user at compile time.
    Tree(Agglomerative<AnyMetric>),
}

impl Settings {
    pub(super) fn euclidean(method: Method, seed: u64, max_points: usize) -> Self {
        let kmeans = || KMeans::default().seed(seed);
        let medoids = |search| Self::KMedoids(KMedoids::default().seed(seed).search(search));
        let som = |training| Som::default().seed(seed).training(training).with_kmeans(kmeans());
        let refined = |training| Self::SomKMeans(SomKMeans::default().map(som(training)));
        let mixture =
            |shape| Self::Mixture(GaussianMixture::default().seed(seed).covariance(shape));
        let tree = |linkage| {
            Self::Tree(Agglomerative::new(linkage, Arc::new(Euclidean)).max_points(max_points))
        };
        match method {
            Method::HkMeans => Self::HkMeans(HkMeans { kmeans: kmeans(), ..HkMeans::default() }),
            Method::KMeans => Self::KMeans(kmeans()),
            Method::KMedoids => medoids(MedoidSearch::FasterPam),
            Method::KMedoidsParkJun => medoids(MedoidSearch::ParkJun),
            Method::Som => Self::Som(som(Training::Batch)),
            Method::SomKMeans => refined(Training::Batch),
            Method::SomKMeansSequential => refined(Training::Sequential),
            Method::Mixture => mixture(Covariance::Full),
            Method::MixtureDiagonal => mixture(Covariance::Diagonal),
            Method::MixtureTied => mixture(Covariance::Tied),
            Method::MixtureSpherical => mixture(Covariance::Spherical),
            Method::Ward => tree(Linkage::Ward),
            Method::Single => tree(Linkage::Single),
            Method::Complete => tree(Linkage::Complete),
            Method::Average => tree(Linkage::Average),
            Method::Weighted => tree(Linkage::Weighted),
            Method::Centroid => tree(Linkage::Centroid),
            Method::Median => tree(Linkage::Median),
        }
    }

    pub(super) fn under(
        method: Method,
        metric: MetricName,
        points: &Points<'_>,
        seed: u64,
        max_points: usize,
    ) -> Result<Self> {
        let refuse = |accepted| ClusterError::UnsupportedMetric {
            method: method.to_string(),
            metric: metric.to_string(),
            accepted,
        };
        let with_center = || {
            let accepted = "euclidean, sqeuclidean, seuclidean, cityblock, cosine and correlation";
            metric.center_metric(points).ok_or_else(|| refuse(accepted))
        };
        let on_means = || match metric {
            MetricName::Euclidean
            | MetricName::SquaredEuclidean
            | MetricName::StandardizedEuclidean => with_center(),
            _ => Err(refuse("euclidean, sqeuclidean and seuclidean")),
        };

        let mut settings = Self::euclidean(method, seed, max_points);
        match &mut settings {
            Self::HkMeans(hkmeans) => hkmeans.kmeans.metric = on_means()?,
            Self::KMeans(kmeans) => kmeans.metric = with_center()?,
            Self::KMedoids(kmedoids) => kmedoids.metric = metric.metric(points)?,
            Self::Som(som) => som.kmeans.metric = on_means()?,
            Self::SomKMeans(refined) => refined.som.kmeans.metric = on_means()?,
            Self::Mixture(mixture) => {
                if !matches!(metric, MetricName::Euclidean | MetricName::SquaredEuclidean) {
                    return Err(refuse("euclidean and sqeuclidean"));
                }
                mixture.scoring = metric.metric(points)?;
            }
            Self::Tree(tree) if tree.linkage.is_euclidean_only() => tree.metric = on_means()?,
            Self::Tree(tree) => tree.metric = metric.metric(points)?,
        }
        Ok(settings)
    }

    pub(super) fn into_clusterer(self) -> Box<dyn Clusterer> {
        match self {
            Self::HkMeans(hkmeans) => Box::new(hkmeans),
            Self::KMeans(kmeans) => Box::new(kmeans),
            Self::KMedoids(kmedoids) => Box::new(kmedoids),
            Self::Som(som) => Box::new(som),
            Self::SomKMeans(refined) => Box::new(refined),
            Self::Mixture(mixture) => Box::new(mixture),
            Self::Tree(tree) => Box::new(tree),
        }
    }

    pub(super) fn fit(self, points: &Points<'_>, k: usize) -> Result<Fitted> {
        Ok(match self {
            Self::HkMeans(rest) => Fitted::from_centers(HkMeans { k, ..rest }.fit(points)?),
            Self::KMeans(rest) => Fitted::from_centers(KMeans { k, ..rest }.fit(points)?),
            Self::KMedoids(rest) => Fitted::from_centers(KMedoids { k, ..rest }.fit(points)?),
            Self::SomKMeans(rest) => Fitted::from_centers(SomKMeans { k, ..rest }.fit(points)?),
            Self::Mixture(rest) => {
                let mixture = GaussianMixture { k, ..rest }.fit(points)?;
                Fitted { partition: mixture.partition().clone(), model: Model::Mixture(mixture) }
            }
            Self::Som(som) => {
                let (partition, map) = som.fit_line(points, k)?;
                Fitted { partition, model: Model::Map(map) }
            }
            Self::Tree(linkage) => {
                let (partition, tree) = linkage.fit_and_cut(points, k)?;
                Fitted { partition, model: Model::Tree(tree) }
            }
        })
    }
}
