//! Cutting the points into zones, at a given k or a chosen one.

use std::sync::Arc;

use isoclime_cluster::{
    Agglomerative, ClusterError, Clusterer, Dendrogram, Method, Partition, Points,
};
use isoclime_features::{FeatureError, Features};
use isoclime_validity::KChoice;

use crate::error::Result;
use crate::progress::{Progress, Stage, report};
use crate::zoning::{MethodChoice, Zoning};

/// The clusters at one k, or why there are none.
type Attempt = std::result::Result<Partition, ClusterError>;

impl Zoning {
    pub(crate) fn method_name(&self) -> &'static str {
        match &self.method {
            _ if self.contiguous => Method::Ward.name(),
            MethodChoice::Named(method) => method.name(),
            MethodChoice::Own(_) => "own",
        }
    }

    /// The method as it works on points without places.
    fn plain_clusterer(&self) -> Arc<dyn Clusterer> {
        match &self.method {
            _ if self.contiguous => Arc::new(Agglomerative::ward()),
            MethodChoice::Named(method) => method.euclidean(self.seed).into(),
            MethodChoice::Own(clusterer) => Arc::clone(clusterer),
        }
    }

    /// Clusters `points`, which stand for the rows of `features`, at each of `ks`.
    fn attempts(
        &self,
        features: &Features,
        points: &Points<'_>,
        ks: &[usize],
    ) -> Result<Vec<Attempt>> {
        if !self.contiguous {
            return Ok(self.plain_clusterer().partitions(points, ks));
        }
        let tree = connected_tree(features, points)?;
        Ok(ks.iter().map(|&k| tree.cut(k)).collect())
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

    pub(crate) fn choose_k(
        &self,
        features: &Features,
        points: &Points<'_>,
        progress: Progress<'_>,
    ) -> Result<KChoice> {
        let ks = self.selection.ks(points.len())?;
        let attempts = ks.iter().copied().zip(self.attempts(features, points, &ks)?);
        report(progress, Stage::ChoosingK, 0, 1)?;
        let selection = self.selection.clone().seed_unless_set(self.seed);
        let on_reference = |done, total| progress(Stage::ChoosingK, done, total);
        // Reference sets have no geography, so the gap of contiguous zones is that of plain Ward.
        Ok(selection.judge(points, attempts, &*self.plain_clusterer(), on_reference)?)
    }
}

fn connected_tree(features: &Features, points: &Points<'_>) -> Result<Dendrogram> {
    let series = features.series_numbers();
    let unplaced =
        FeatureError::NoCoordinates { series: series[0], purpose: "make zones contiguous" };
    let neighbors = features.sites().ok_or(unplaced)?.neighbors(series)?;
    Ok(Agglomerative::ward().fit_connected(points, &neighbors)?)
}
