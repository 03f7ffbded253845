//! How good a clustering is, how many clusters there are, and whether there are any.
//!
//! ```
//! use isoclime_cluster::{Cityblock, HkMeans, Points};
//! use isoclime_validity::{KSelection, silhouette};
//!
//! // Three clouds of thirty points.
//! let point = |i: usize| {
//!     let [x, y] = [[0.0, 0.0], [9.0, 1.0], [4.0, 8.0]][i % 3];
//!     [x + (i as f64).sin(), y + (i as f64 * 2.3).cos()]
//! };
//! let points = Points::from_vec((0..90).flat_map(point).collect(), 2)?;
//!
//! let choice = KSelection::new(2..=6).fit(&points, &HkMeans::default())?;
//! assert_eq!(choice.k(), 3);
//! assert!(choice.has_clusters());
//! assert!(silhouette(&points, choice.partition().labels(), Cityblock)?.mean() > 0.7);
//! # Ok::<(), isoclime_validity::ValidityError>(())
//! ```
//!
//! | question | answer | better | cost |
//! | --- | --- | --- | --- |
//! | is each row in the right cluster? | [`silhouette()`] | higher | n², or n k under squared distances |
//! | are clusters far apart for their size? | [`dunn()`] | higher | n² |
//! | do neighbours stay together? | [`connectivity()`] | lower | about n log n |
//! | how much variance is explained? | [`calinski_harabasz`], [`Dispersion`] | higher | n |
//! | how alike is each cluster's worst rival? | [`davies_bouldin`] | lower | n + k² |
//! | is the data more than uniform? | [`Hopkins`], [`Gap`] | higher | |
//! | which k? | [`KSelection`], [`elbow()`] | | |
//! | which method and metric? | [`Comparison`] | | |
//! | do two labelings agree? | [`adjusted_rand_index`], [`Contingency`], [`Stability`] | higher | n |
//!
//! No index stores a matrix of distances. Labels may be any numbers; results for each cluster come
//! in rising order of label. Results are the same bits at any thread count.
//!
//! With the feature `serde`, settings and results serialise and read back, by the rules of
//! [`isoclime_cluster`](isoclime_cluster#storing). An error inside a result reads back as
//! [`ClusterError::Other`](isoclime_cluster::ClusterError::Other) with the same message. A
//! [`Comparison`] that was given a [`clusterer`](Comparison::clusterer) cannot be stored.

mod agreement;
mod clusters;
mod comparison;
mod connectivity;
mod dispersion;
mod dunn;
mod elbow;
mod error;
mod gap;
mod gap_rule;
mod hopkins;
mod pairs;
mod scores;
mod selection;
mod silhouette;
mod stability;
#[cfg(feature = "serde")]
mod storage;

pub use agreement::{Contingency, adjusted_rand_index};
pub use comparison::{Comparison, ComparisonTable, Skipped, Sweep};
pub use connectivity::connectivity;
pub use dispersion::{Dispersion, calinski_harabasz, davies_bouldin};
pub use dunn::dunn;
pub use elbow::elbow;
pub use error::ValidityError;
pub use gap::{Gap, GapCurve, GapPoint, Power, ReferenceBox};
pub use gap_rule::{GapChoice, GapRule};
pub use hopkins::Hopkins;
pub use scores::{Index, Scorer, Scores};
pub use selection::{Candidate, KChoice, KSelection};
pub use silhouette::{Silhouette, silhouette};
pub use stability::Stability;
