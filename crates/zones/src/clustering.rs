//! Cutting the points into zones, at each k that is asked for.

use std::sync::Arc;

use isoclime_cluster::{
    Agglomerative, ClusterError, Clusterer, Dendrogram, Method, Partition, Points,
};
use isoclime_features::{FeatureError, Features, Recipe};

use crate::error::Result;
use crate::starts::{BestStart, in_own_order};
use crate::zoning::{MethodChoice, Zoning};

/// The clusters at one k, or why there are none.
type Attempt = std::result::Result<Partition, ClusterError>;

impl Zoning {
    /// The method, or `None` for [`BestStart`].
    fn method_for(&self, recipe: Recipe) -> Option<MethodChoice> {
        let default = (recipe == Recipe::Paper).then_some(MethodChoice::Named(Method::HkMeans));
        self.method.clone().or(default)
    }

    pub(crate) fn method_name(&self, recipe: Recipe) -> &'static str {
        match self.method_for(recipe) {
            _ if self.contiguous => Method::Ward.name(),
            Some(MethodChoice::Named(method)) => method.name(),
            Some(MethodChoice::Own(_)) => "own",
            None => BestStart::NAME,
        }
    }

    /// The method for the gap's reference sets, which are many and have no geography.
    pub(crate) fn reference_clusterer(&self) -> Arc<dyn Clusterer> {
        match &self.method {
            _ if self.contiguous => Arc::new(Agglomerative::ward()),
            Some(MethodChoice::Named(method)) => method.euclidean(self.seed).into(),
            Some(MethodChoice::Own(clusterer)) => Arc::clone(clusterer),
            None => Method::HkMeans.euclidean(self.seed).into(),
        }
    }

    /// Clusters `points`, which stand for the rows of `features`, at each of `ks`.
    pub(crate) fn attempts(
        &self,
        features: &Features,
        points: &Points<'_>,
        ks: &[usize],
    ) -> Result<Vec<Attempt>> {
        if self.contiguous {
            let tree = connected_tree(features, points)?;
            return Ok(ks.iter().map(|&k| tree.cut(k)).collect());
        }
        Ok(match self.method_for(features.recipe()) {
            None => in_own_order(&BestStart { seed: self.seed }, points, ks)?,
            Some(MethodChoice::Named(method)) if features.recipe() == Recipe::Paper => {
                method.euclidean(self.seed).partitions(points, ks)
            }
            Some(MethodChoice::Named(method)) => {
                in_own_order(&*method.euclidean(self.seed), points, ks)?
            }
            // A user's method may know the rows by their numbers.
            Some(MethodChoice::Own(clusterer)) => clusterer.partitions(points, ks),
        })
    }

    pub(crate) fn partition(
        &self,
        features: &Features,
        points: &Points<'_>,
        k: usize,
    ) -> Result<Partition> {
        match self.attempts(features, points, &[k])?.pop().transpose()? {
            Some(partition) if partition.k() == k && partition.labels().len() == points.len() => {
                Ok(partition)
            }
            _ => {
                let message = format!("the method did not give {k} clusters of the series");
                Err(ClusterError::Other(message).into())
            }
        }
    }
}

fn connected_tree(features: &Features, points: &Points<'_>) -> Result<Dendrogram> {
    let series = features.series_numbers();
    let unplaced =
        FeatureError::NoCoordinates { series: series[0], purpose: "make zones contiguous" };
    let neighbors = features.sites().ok_or(unplaced)?.neighbors(series)?;
    Ok(Agglomerative::ward().fit_connected(points, &neighbors)?)
}
