//! Grouping eigentriples by clustering them, which needs the two crates that first meet here.

use isoclime_cluster::{Agglomerative, ClusterError, Precomputed};
use isoclime_features::ssa::{Decomposition, Group};

/// Sorts a decomposition's eigentriples into `count` groups, by complete linkage on their
/// [w-correlations](Decomposition::w_correlations), as Rssa's `grouping.auto` does.
///
/// ```
/// use isoclime_features::ssa::Ssa;
///
/// let value = |t: i32| 3.0 * (0.5 * f64::from(t)).sin() + (1.7 * f64::from(t)).cos();
/// let series: Vec<f64> = (0..200).map(value).collect();
/// let ssa = Ssa::new(100).rank(4).decompose(&series)?;
/// let groups = isoclime_zones::group_by_w_correlation(&ssa, 2)?;
/// assert_eq!((groups[0].indices(), groups[1].indices()), (&[0, 1][..], &[2, 3][..]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If `count` is 0 or above the rank.
pub fn group_by_w_correlation(
    decomposition: &Decomposition,
    count: usize,
) -> Result<Vec<Group<'_>>, ClusterError> {
    let distances = Precomputed::new(decomposition.w_dissimilarities(), decomposition.rank())?;
    let partition =
        Agglomerative::complete().metric(distances.clone()).fit(&distances.points())?.cut(count)?;
    decomposition
        .groups_from_labels(partition.labels())
        .map_err(|error| ClusterError::Other(error.to_string()))
}
