//! Clustering under any distance: fast, exact, and the same bits at any thread count.
//!
//! ```
//! use isoclime_cluster::{Agglomerative, Cityblock, KMeans, Points, Scaling};
//!
//! // Mean temperature (°C) and rain (mm) at six places.
//! let table = [14.1, 1790.0, 19.1, 200.0, 13.0, 1500.0, 18.3, 310.0, 14.8, 1620.0, 18.6, 290.0];
//! let points = Points::from_rows(&table, 2)?;
//! let scores = Scaling::fit(&points).transform(&points)?;
//!
//! let model = KMeans::new(2).metric(Cityblock).seed(7).fit(&scores)?;
//! assert_eq!(model.labels(), [0, 1, 0, 1, 0, 1]);
//!
//! let tree = Agglomerative::ward().fit(&scores)?;
//! assert_eq!(tree.cut(2)?.labels(), model.labels());
//! # Ok::<(), isoclime_cluster::ClusterError>(())
//! ```
//!
//! | method | metrics | result |
//! | --- | --- | --- |
//! | [`KMeans`] | any [`CenterMetric`] | [`CenterModel`] |
//! | [`HkMeans`], [`SomKMeans`] | any [`EuclideanMetric`] | [`CenterModel`] |
//! | [`KMedoids`] | any [`Metric`] | [`CenterModel`] |
//! | [`Agglomerative`] | any [`Metric`], or Euclidean for three linkages | [`Dendrogram`] |
//! | [`Som`] | any [`EuclideanMetric`] | [`SomModel`] |
//! | [`GaussianMixture`] | its own | [`MixtureModel`] |
//!
//! Each is also a [`Clusterer`], which returns a plain [`Partition`] for any k. [`Method`] and
//! [`MetricName`] choose by name at run time, and [`Method::fit`] keeps the method's [`Model`].
//!
//! # Rules that hold throughout
//!
//! - Asking for k gives exactly k clusters or an error. Clusters count from 0, in the order in
//!   which their first rows appear.
//! - [Weights](Points::with_weights) are frequencies.
//! - Missing values are refused, with their row and column.
//! - Results do not depend on the data's unit or origin, beyond rounding. A sum of squares that
//!   does not fit an `f64` is infinite or 0, and the clusters are still right.
//! - Work runs in the caller's rayon pool.
//!
//! # Matrices
//!
//! [`Points`] convert from and to the matrices of [`faer`] and [`nalgebra`], and with the feature
//! `ndarray` that crate's arrays. All three are re-exported, in the versions that fit.
//!
//! # Storing
//!
//! With the feature `serde`, settings, results and models serialise and read back. A model that was
//! read back predicts the same bits, if the format keeps floats exact: `serde_json` needs its
//! feature `float_roundtrip` for that.
//!
//! ```
//! # #[cfg(feature = "serde")] {
//! use isoclime_cluster::{CenterModel, KMeans, Points};
//!
//! let model = KMeans::new(2).fit(&Points::from_rows(&[1.0, 2.0, 20.0, 22.0], 1)?)?;
//! let text = serde_json::to_string(&model)?;
//!
//! let model: CenterModel = serde_json::from_str(&text)?;
//! assert_eq!(model.predict(&Points::from_rows(&[19.0], 1)?)?, [1]);
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! - A value whose parts do not fit together is refused as it is read.
//! - Counts of starts, iterations and epochs must be from 1 to 1,000,000, to store and to read.
//! - Whatever holds a [`Metric`] of your own gives an error when it is stored.
//! - In text formats, a result that is not finite is `"inf"`, `"-inf"` or `"NaN"`.

#[cfg(feature = "ndarray")]
mod arrays;
mod assignment;
mod blocks;
mod centers;
mod elementary;
mod error;
mod frame;
mod hkmeans;
mod kernel;
mod kmeans;
mod kmedoids;
mod lanes;
mod linkage;
mod method;
mod metric;
mod mixture;
mod neighbors;
mod partition;
mod pca;
mod points;
mod sampling;
mod scaling;
mod seeding;
mod som;
mod space;
#[cfg(feature = "serde")]
#[doc(hidden)]
pub mod storage;
mod tree;

pub use faer;
pub use nalgebra;
#[cfg(feature = "ndarray")]
pub use ndarray;

pub use centers::CenterModel;
pub use error::ClusterError;
#[doc(hidden)]
pub use frame::Kernel;
pub use hkmeans::HkMeans;
pub use kmeans::KMeans;
pub use kmedoids::{KMedoids, MedoidSearch};
pub use linkage::{
    Agglomerative, AnyMetric, Collapsed, DEFAULT_MAX_POINTS, Dendrogram, EuclideanOnly, Merge,
};
pub use method::{Fitted, Method, Model};
pub use metric::{
    CenterMetric, Chebyshev, Cityblock, Correlation, Cosine, Euclidean, EuclideanMetric, Metric,
    MetricName, Minkowski, Precomputed, SquaredEuclidean, StandardizedEuclidean,
};
pub use mixture::{Covariance, GaussianMixture, MixtureModel};
pub use neighbors::Neighbor;
pub use partition::{Clusterer, Objective, Partition};
pub use pca::Pca;
pub use points::Points;
pub use scaling::Scaling;
pub use som::{Lattice, Som, SomKMeans, SomModel, Training};
pub use space::Space;
