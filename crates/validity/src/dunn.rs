//! Dunn's index (1974).

use isoclime_cluster::{Metric, Points, Space};

use crate::clusters::Clusters;
use crate::error::{Result, require_defined};
use crate::pairs::{deal, extremes, scan_later};

/// The least distance between rows of different clusters, over the greatest within one.
///
/// Weights are ignored. It takes O(n²) time and O(n) memory.
///
/// ```
/// use isoclime_cluster::{Euclidean, Points};
///
/// let points = Points::from_rows(&[0.0, 2.0, 10.0], 1)?;
/// assert_eq!(isoclime_validity::dunn(&points, &[0, 0, 1], Euclidean)?, 4.0);
/// # Ok::<(), isoclime_validity::ValidityError>(())
/// ```
///
/// # Errors
/// If there is not one label for each row, there is one cluster, no cluster has any width, or the
/// metric is undefined for a row.
pub fn dunn(points: &Points<'_>, labels: &[usize], metric: impl Metric) -> Result<f64> {
    in_space(&Space::new(points, &metric)?, &Clusters::new(labels, points.len())?)
}

pub(crate) fn in_space(space: &Space<'_>, clusters: &Clusters) -> Result<f64> {
    clusters.require_several("Dunn's index")?;
    let sorted = space.select(&clusters.order);
    let hands = deal(0..space.len(), |batches| {
        let (mut gap, mut diameter) = (f64::INFINITY, 0.0_f64);
        for batch in batches {
            scan_later(&sorted, &batch, &clusters.spans, |row, cluster, _, distances| {
                let (least, most) = extremes(distances);
                if clusters.spans[cluster].contains(&row) {
                    diameter = diameter.max(most)
                } else {
                    gap = gap.min(least)
                }
            });
        }
        (gap, diameter)
    });
    space.finish()?;
    let (gap, diameter) =
        hands.into_iter().fold((f64::INFINITY, 0.0), |a, b| (b.0.min(a.0), b.1.max(a.1)));
    require_defined(diameter > 0.0, "Dunn's index", "when no cluster has any width")?;
    Ok(gap / diameter)
}
