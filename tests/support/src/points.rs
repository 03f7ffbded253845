//! Points and metrics, for the laws of clustering and of its indices.
//!
//! The strategies draw the values themselves, so that a failing case shrinks to a few small rows.
//! Those named `_with` draw a tag with each row, such as its weight or its label, which stays with
//! that row as others are dropped.

use std::ops::RangeInclusive;

use isoclime_cluster::{ClusterError, Metric, MetricName, Points};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::Draws;

/// One example of points in a few overlapping clouds, with no ties.
pub fn clouds(len: usize, dimension: usize, seed: u64) -> Points<'static> {
    let mut draws = Draws::new(seed);
    let centers: Vec<f64> = (0..4 * dimension).map(|_| 3.0 * draws.normal()).collect();
    let mut row = |_| {
        centers[draws.below(4) * dimension..][..dimension]
            .iter()
            .map(|center| center + draws.normal())
            .collect::<Vec<_>>()
    };
    Points::from_vec((0..len).flat_map(&mut row).collect(), dimension).expect("whole rows")
}

/// Points, and a tag for each row.
pub type Tagged<T> = (Points<'static>, Vec<T>);

/// Moves the values of each column apart by uneven steps, and keeps their order. Then none tie,
/// even to within rounding, however far they shrink.
fn spread_apart(values: &mut [f64], dimension: usize) {
    for column in 0..dimension {
        let mut cells: Vec<&mut f64> = values[column..].iter_mut().step_by(dimension).collect();
        cells.sort_by(|a, b| a.total_cmp(b));
        for (rank, value) in cells.into_iter().enumerate() {
            *value += 1e-4 * ((1 + rank + column) as f64).powf(1.4);
        }
    }
}

/// Points of a given shape in four overlapping clouds, with no ties.
pub fn cloud_points_with<S: Strategy>(
    lens: RangeInclusive<usize>,
    dimension: usize,
    tag: S,
) -> impl Strategy<Value = Tagged<S::Value>> {
    let centers = vec(vec(-5.0..5.0_f64, dimension), 4);
    let rows = vec((0..4_usize, vec(-2.0..2.0_f64, dimension), tag), lens);
    (rows, centers).prop_map(move |(rows, centers)| {
        let mut values = Vec::new();
        let mut tags = Vec::new();
        for (cloud, offsets, tag) in rows {
            values.extend(centers[cloud].iter().zip(offsets).map(|(center, step)| center + step));
            tags.push(tag);
        }
        spread_apart(&mut values, dimension);
        (Points::from_vec(values, dimension).expect("whole rows"), tags)
    })
}

/// Points on a small lattice, with many ties and duplicates. The first column lies halfway between
/// the others' values, so no row is all zeros, and only a row of one column is constant.
fn lattice_points_with<S: Strategy + Clone>(
    lens: RangeInclusive<usize>,
    tag: S,
) -> impl Strategy<Value = Tagged<S::Value>> {
    let rows = (1..6_usize, 2..5_i32).prop_flat_map(move |(dimension, side)| {
        vec((vec(-1..side - 1, dimension), tag.clone()), lens.clone())
    });
    rows.prop_map(|rows| {
        let dimension = rows[0].0.len();
        let mut values = Vec::new();
        let mut tags = Vec::new();
        for (steps, tag) in rows {
            values.push(f64::from(steps[0]) + 0.5);
            values.extend(steps[1..].iter().copied().map(f64::from));
            tags.push(tag);
        }
        (Points::from_vec(values, dimension).expect("whole rows"), tags)
    })
}

/// Points without ties, of one column, two, a few or many.
pub fn generic_points_with<S: Strategy + Clone>(
    lens: RangeInclusive<usize>,
    tag: S,
) -> impl Strategy<Value = Tagged<S::Value>> {
    let dimensions = prop_oneof![4 => 1..3_usize, 5 => 3..7_usize, 1 => Just(30)];
    dimensions.prop_flat_map(move |d| cloud_points_with(lens.clone(), d, tag.clone()))
}

/// Generic points, or points on a small lattice, with many ties and duplicates.
pub fn any_points_with<S: Strategy + Clone>(
    lens: RangeInclusive<usize>,
    tag: S,
) -> impl Strategy<Value = Tagged<S::Value>> {
    prop_oneof![generic_points_with(lens.clone(), tag.clone()), lattice_points_with(lens, tag)]
}

/// From four to `most` rows of [`generic_points_with`], without tags.
pub fn generic_points(most: usize) -> impl Strategy<Value = Points<'static>> {
    generic_points_with(4..=most, Just(())).prop_map(|(points, _)| points)
}

/// From four to `most` rows of [`any_points_with`], without tags.
pub fn any_points(most: usize) -> impl Strategy<Value = Points<'static>> {
    any_points_with(4..=most, Just(())).prop_map(|(points, _)| points)
}

/// [`any_points_with`], half of them with weights.
pub fn weighted_points_with<S: Strategy + Clone>(
    lens: RangeInclusive<usize>,
    tag: S,
) -> impl Strategy<Value = Tagged<S::Value>> {
    let points = any_points_with(lens, (0.2..3.2_f64, tag));
    (any::<bool>(), points).prop_map(|(is_weighted, (mut points, tags))| {
        let (weights, tags): (Vec<f64>, Vec<S::Value>) = tags.into_iter().unzip();
        if is_weighted {
            points = points.with_weights(weights).expect("positive weights");
        }
        (points, tags)
    })
}

/// From four to `most` rows of [`weighted_points_with`], without tags.
pub fn weighted_points(most: usize) -> impl Strategy<Value = Points<'static>> {
    weighted_points_with(4..=most, Just(())).prop_map(|(points, _)| points)
}

/// A tag for [`Variants`]: how often a row is repeated, and where it goes in a shuffle.
#[derive(Debug, Clone, Copy)]
pub struct Variation {
    repeats: usize,
    place: u16,
}

/// One to three repeats, and any place.
pub fn variation() -> impl Strategy<Value = Variation> + Clone {
    (1..=3_usize, any::<u16>()).prop_map(|(repeats, place)| Variation { repeats, place })
}

/// The same points in the forms that should give the same results.
#[derive(Debug)]
pub struct Variants {
    /// The points as they were drawn.
    pub points: Points<'static>,
    /// Their rows, shuffled.
    pub order: Vec<usize>,
    /// The points with whole weights.
    pub weighted: Points<'static>,
    /// Each row, repeated as often as its weight says.
    pub repeated: Points<'static>,
    /// The row that each of those repeats.
    pub sources: Vec<usize>,
}

impl Variants {
    /// Varies each row as its tag says.
    pub fn new((points, variations): Tagged<Variation>) -> Self {
        let mut order: Vec<usize> = (0..points.len()).collect();
        order.sort_by_key(|&row| variations[row].place);
        let mut weights = Vec::new();
        let mut sources = Vec::new();
        for (row, variation) in variations.iter().enumerate() {
            weights.push(variation.repeats as f64);
            sources.extend(std::iter::repeat_n(row, variation.repeats));
        }
        let weighted = points.clone().with_weights(weights).expect("positive weights");
        let repeated = points.select(&sources).expect("rows exist");
        Self { points, order, weighted, repeated, sources }
    }
}

/// The variants of [`generic_points`].
pub fn generic_variants(most: usize) -> impl Strategy<Value = Variants> {
    generic_points_with(4..=most, variation()).prop_map(Variants::new)
}

/// The labels of some rows, in the order given.
pub fn labels_of(rows: &[usize], labels: &[usize]) -> Vec<usize> {
    rows.iter().map(|&row| labels[row]).collect()
}

/// The points with a function applied to every value.
pub fn mapped(points: &Points<'_>, function: impl Fn(f64) -> f64) -> Points<'static> {
    let values = points.values().iter().copied().map(function).collect();
    let mapped = Points::from_vec(values, points.dimension()).expect("finite values");
    match points.weights() {
        Some(weights) => mapped.with_weights(weights.to_vec()).expect("the same weights"),
        None => mapped,
    }
}

/// Every built-in metric.
pub const METRICS: [MetricName; 9] = {
    use MetricName::*;
    [
        Euclidean,
        SquaredEuclidean,
        StandardizedEuclidean,
        Cityblock,
        Chebyshev,
        Minkowski(3.0),
        Minkowski(1.5),
        Cosine,
        Correlation,
    ]
};

/// One of [`METRICS`].
pub fn any_metric() -> impl Strategy<Value = MetricName> {
    prop::sample::select(&METRICS[..])
}

/// A metric without its SIMD form, as a user's is.
pub struct Plain<M>(pub M);

impl<M: Metric> Metric for Plain<M> {
    fn distance(&self, a: &[f64], b: &[f64]) -> f64 {
        self.0.distance(a, b)
    }

    fn check(&self, points: &Points<'_>) -> Result<(), ClusterError> {
        self.0.check(points)
    }
}

/// All distances, by the metric's plain definition.
pub fn distance_matrix(points: &Points<'_>, metric: &dyn Metric) -> Vec<Vec<f64>> {
    points.rows().map(|a| points.rows().map(|b| metric.distance(a, b)).collect()).collect()
}

/// The other rows, nearest first. Equal distances go by row number.
pub fn others_by_distance(row: usize, distances: &[f64]) -> Vec<usize> {
    let mut others: Vec<usize> = (0..distances.len()).filter(|&other| other != row).collect();
    others.sort_by(|&a, &b| distances[a].total_cmp(&distances[b]));
    others
}
