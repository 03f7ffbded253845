//! The result of a method that was chosen by name.

use crate::{CenterModel, Dendrogram, MixtureModel, Partition, SomModel};

/// The clusters from [`Method::fit`](crate::Method::fit), with the model behind them.
///
/// ```
/// use isoclime_cluster::{Method, MetricName, Points};
///
/// let points = Points::from_rows(&[1.0, 20.0, 3.0, 22.0], 1)?;
/// let fitted = Method::HkMeans.fit(MetricName::Euclidean, &points, 2, 0)?;
/// assert_eq!(fitted.partition().sizes(), [2, 2]);
/// # Ok::<(), isoclime_cluster::ClusterError>(())
/// ```
#[derive(Debug, Clone)]
pub struct Fitted {
    pub(crate) partition: Partition,
    pub(crate) model: Model,
}

/// What a [`Method`](crate::Method) learnt, in the form of its family.
///
/// ```
/// use isoclime_cluster::{Method, MetricName, Model, Points};
///
/// let points = Points::from_rows(&[1.0, 20.0, 3.0, 22.0], 1)?;
/// let fitted = Method::KMeans.fit(MetricName::Euclidean, &points, 2, 0)?;
/// let Model::Centers(model) = fitted.model() else { panic!("k-means gives centres") };
/// assert_eq!(model.centers().values(), [2.0, 21.0]);
/// # Ok::<(), isoclime_cluster::ClusterError>(())
/// ```
#[derive(Debug, Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Model {
    /// From k-means, hkmeans, k-medoids and SOM k-means.
    Centers(CenterModel),
    /// The whole tree of a linkage, which can be cut at any other k.
    Tree(Dendrogram),
    /// From the Gaussian mixtures.
    Mixture(MixtureModel),
    /// From `som`: a line of k units, each of them a cluster. Units count along the line, and
    /// clusters by their first rows, so their numbers may differ.
    Map(SomModel),
}

impl Fitted {
    pub(super) fn from_centers(model: CenterModel) -> Self {
        Self { partition: model.partition().clone(), model: Model::Centers(model) }
    }

    /// The clusters.
    pub fn partition(&self) -> &Partition {
        &self.partition
    }

    /// The method's own model.
    pub fn model(&self) -> &Model {
        &self.model
    }
}
