//! Rousseeuw's silhouette (1987).

use isoclime_cluster::{Metric, Points, Space};
use rayon::prelude::*;

use crate::clusters::Clusters;
use crate::dispersion::{Moments, squared_distance};
use crate::error::{Result, require_defined};
use crate::pairs::sums_from_cluster;

/// Silhouette widths, each from -1 to 1.
///
/// ```
/// use isoclime_cluster::{Euclidean, Points};
/// use isoclime_validity::silhouette;
///
/// let points = Points::from_rows(&[0.0, 2.0, 10.0], 1)?;
/// let silhouette = silhouette(&points, &[0, 0, 1], Euclidean)?;
/// assert_eq!(silhouette.cluster_means(), [0.775, 0.0]);
/// assert_eq!(silhouette.mean(), 1.55 / 3.0);
/// # Ok::<(), isoclime_validity::ValidityError>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Silhouette {
    pub(crate) widths: Vec<f64>,
    pub(crate) cluster_means: Vec<f64>,
    pub(crate) mean: f64,
}

impl Silhouette {
    /// Each row's width.
    pub fn widths(&self) -> &[f64] {
        &self.widths
    }

    /// The weighted mean width in each cluster, in rising order of label.
    pub fn cluster_means(&self) -> &[f64] {
        &self.cluster_means
    }

    /// The weighted mean width over all rows.
    pub fn mean(&self) -> f64 {
        self.mean
    }
}

/// Each row's `(b - a) / max(a, b)`, where a is its mean distance to the rest of its cluster and b
/// the least such mean to another cluster. A row alone in its cluster gets 0, unless its weight of
/// 2 or more makes it several.
///
/// Weights are frequencies. It takes O(n²) time, or O(n k) under `SquaredEuclidean`, `Cosine` and
/// `Correlation`, and O(n) memory. MATLAB's default is `SquaredEuclidean`, which scores higher.
///
/// ```
/// use isoclime_cluster::{Euclidean, Points};
///
/// let points = Points::from_rows(&[0.0, 2.0, 10.0], 1)?;
/// let silhouette = isoclime_validity::silhouette(&points, &[0, 0, 1], Euclidean)?;
/// assert_eq!(silhouette.widths(), [0.8, 0.75, 0.0]);
/// # Ok::<(), isoclime_validity::ValidityError>(())
/// ```
///
/// # Errors
/// If there is not one label for each row, there is one cluster or as many as rows, or the metric
/// is undefined for a row.
pub fn silhouette(
    points: &Points<'_>,
    labels: &[usize],
    metric: impl Metric,
) -> Result<Silhouette> {
    in_space(&Space::new(points, &metric)?, points, &Clusters::new(labels, points.len())?)
}

pub(crate) fn in_space(
    space: &Space<'_>,
    points: &Points<'_>,
    clusters: &Clusters,
) -> Result<Silhouette> {
    clusters.require_several("the silhouette")?;
    require_defined(
        clusters.spans.len() < points.len(),
        "the silhouette",
        "when every row is a cluster",
    )?;
    let weights: Vec<f64> = clusters.order.iter().map(|&row| points.weight(row)).collect();
    let totals: Vec<f64> =
        clusters.spans.iter().map(|span| weights[span.clone()].iter().sum()).collect();
    let distances = match space.squared_coordinates() {
        Some(coordinates) => from_moments(&coordinates, points, clusters),
        None => from_pairs(&space.select(&clusters.order), &weights, &totals, clusters),
    };
    space.finish()?;

    let (mut widths, mut sums) = (vec![0.0; points.len()], vec![0.0; totals.len()]);
    for (cluster, span) in clusters.spans.iter().enumerate() {
        for i in span.clone() {
            let (others, (own, b)) = (totals[cluster] - weights[i].min(1.0), distances[i]);
            let a = own / others;
            let is_alone = others <= 0.0 || (span.len() == 1 && others < 1.0);
            let width = if !is_alone && a != b { (b - a) / a.max(b) } else { 0.0 };
            widths[clusters.order[i]] = width;
            sums[cluster] += weights[i] * width;
        }
    }
    let mean = sums.iter().sum::<f64>() / totals.iter().sum::<f64>();
    Ok(Silhouette {
        widths,
        cluster_means: sums.iter().zip(&totals).map(|(sum, total)| sum / total).collect(),
        mean,
    })
}

/// For each sorted row: the sum of distances within its cluster, and the least mean to another.
fn from_pairs(
    sorted: &Space<'_>,
    weights: &[f64],
    totals: &[f64],
    clusters: &Clusters,
) -> Vec<(f64, f64)> {
    let mut distances = vec![(0.0, f64::INFINITY); weights.len()];
    for (cluster, span) in clusters.spans.iter().enumerate() {
        let nearest = |sums: &[f64]| {
            sums[1..]
                .iter()
                .zip(&totals[cluster + 1..])
                .map(|(sum, total)| sum / total)
                .fold(f64::INFINITY, f64::min)
        };
        let (rows, columns) =
            sums_from_cluster(sorted, weights, &clusters.spans[cluster..], |sums| {
                (sums[0], nearest(sums))
            });
        for (row, (later, nearest)) in rows {
            distances[row] = (later + columns[row - span.start], nearest.min(distances[row].1));
        }
        for ((_, nearest), sum) in distances[span.end..].iter_mut().zip(&columns[span.len()..]) {
            *nearest = nearest.min(sum / totals[cluster]);
        }
    }
    distances
}

/// The same for squared distances, whose mean to a cluster is that to its centre plus its variance.
fn from_moments(coordinates: &[f64], points: &Points<'_>, clusters: &Clusters) -> Vec<(f64, f64)> {
    let (moments, numbers) =
        (Moments::of_clusters(coordinates, points, clusters), clusters.numbers());
    let of_row = |&row: &usize| {
        let point = &coordinates[row * points.dimension()..][..points.dimension()];
        let mean_to = |cluster: &Moments| {
            squared_distance(point, &cluster.mean) + cluster.squares / cluster.weight
        };
        let others = moments.iter().enumerate().filter(|&(cluster, _)| cluster != numbers[row]);
        let own = &moments[numbers[row]];
        (
            mean_to(own) * own.weight,
            others.map(|(_, cluster)| mean_to(cluster)).fold(f64::INFINITY, f64::min),
        )
    };
    clusters.order.par_iter().with_min_len(1024).map(of_row).collect()
}
