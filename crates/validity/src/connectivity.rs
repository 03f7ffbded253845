//! Handl and Knowles' connectivity.

use isoclime_cluster::{Metric, Points, Space};

use crate::error::{Result, require_labels};

const NEIGHBORS: usize = 10;

/// The sum, over the rows and their ten nearest neighbours, of 1 / rank for each neighbour in
/// another cluster. It is 0 at best, and grows with the number of rows.
///
/// Equally distant neighbours rank by row number, and weights are ignored.
///
/// ```
/// use isoclime_cluster::{Euclidean, Points};
///
/// let points = Points::from_rows(&[0.0, 2.0, 10.0], 1)?;
/// assert_eq!(isoclime_validity::connectivity(&points, &[0, 0, 1], Euclidean)?, 2.5);
/// # Ok::<(), isoclime_validity::ValidityError>(())
/// ```
///
/// # Errors
/// If there is not one label for each row, or the metric is undefined for a row.
pub fn connectivity(points: &Points<'_>, labels: &[usize], metric: impl Metric) -> Result<f64> {
    require_labels(labels.len(), points.len())?;
    Ok(penalty(&neighbor_rows(&Space::new(points, &metric)?)?, labels))
}

/// Each row's nearest neighbours, one list after another.
pub(crate) fn neighbor_rows(space: &Space<'_>) -> Result<Vec<usize>> {
    if space.len() == 1 {
        return Ok(Vec::new());
    }
    let rows: Vec<usize> = (0..space.len()).collect();
    Ok(space
        .neighbors(&rows, 0..rows.len(), NEIGHBORS.min(rows.len() - 1))?
        .iter()
        .map(|neighbor| neighbor.row)
        .collect())
}

pub(crate) fn penalty(neighbors: &[usize], labels: &[usize]) -> f64 {
    let mut strangers = [0_usize; NEIGHBORS];
    for (list, label) in neighbors.chunks((neighbors.len() / labels.len()).max(1)).zip(labels) {
        strangers
            .iter_mut()
            .zip(list)
            .for_each(|(count, &row)| *count += usize::from(labels[row] != *label));
    }
    strangers.iter().zip(1..).map(|(&count, rank)| count as f64 / f64::from(rank)).sum()
}
