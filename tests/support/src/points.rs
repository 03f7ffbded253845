//! Points and metrics, for the laws of clustering and of its indices.

use std::fmt::Debug;

use isoclime_cluster::{Metric, MetricName, Points};
use proptest::prelude::*;
use serde::{Serialize, de::DeserializeOwned};

use crate::{Draws, damaged_copies, read_back};

/// Points in a few overlapping clouds, with no ties.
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

/// Points without ties, up to `most` rows, of few columns or of many.
pub fn generic_points(most: usize) -> impl Strategy<Value = Points<'static>> {
    (4..=most, prop_oneof![5 => 3..7_usize, 1 => Just(30)], any::<u64>())
        .prop_map(|(len, dimension, seed)| clouds(len, dimension, seed))
}

/// Generic points, or points on a small lattice, with many ties and duplicates. No row is constant.
pub fn any_points(most: usize) -> impl Strategy<Value = Points<'static>> {
    let lattice = (4..=most, 3..6_usize, 2..5_usize, any::<u64>()).prop_map(
        |(len, dimension, side, seed)| {
            let mut draws = Draws::new(seed);
            let value = |i: usize| {
                draws.below(side) as f64 + if i.is_multiple_of(dimension) { 0.5 } else { 0.0 }
            };
            Points::from_vec((0..len * dimension).map(value).collect(), dimension)
                .expect("whole rows")
        },
    );
    prop_oneof![generic_points(most), lattice]
}

/// [`any_points`], half of them with weights.
pub fn weighted_points(most: usize) -> impl Strategy<Value = Points<'static>> {
    (any_points(most), any::<Option<u64>>()).prop_map(|(points, seed)| match seed.map(Draws::new) {
        Some(mut draws) => {
            let weights: Vec<f64> =
                (0..points.len()).map(|_| 0.2 + 3.0 * draws.uniform()).collect();
            points.with_weights(weights).expect("positive weights")
        }
        None => points,
    })
}

/// The points with whole weights, the points repeated that often, and the source of each repeat.
pub fn weighted_and_repeated(
    points: &Points<'static>,
    seed: u64,
) -> (Points<'static>, Points<'static>, Vec<usize>) {
    let mut draws = Draws::new(seed);
    let counts: Vec<usize> = (0..points.len()).map(|_| 1 + draws.below(3)).collect();
    let sources: Vec<usize> = counts
        .iter()
        .enumerate()
        .flat_map(|(row, &count)| std::iter::repeat_n(row, count))
        .collect();
    let weighted =
        points.clone().with_weights(counts.iter().map(|&count| count as f64).collect::<Vec<_>>());
    (weighted.expect("positive weights"), points.select(&sources).expect("rows exist"), sources)
}

/// The points with a function applied to every value.
pub fn mapped(points: &Points<'_>, function: impl Fn(f64) -> f64) -> Points<'static> {
    let mapped = Points::from_vec(
        points.values().iter().map(|&value| function(value)).collect(),
        points.dimension(),
    )
    .expect("finite values");
    points.weights().into_iter().fold(mapped, |mapped, weights| {
        mapped.with_weights(weights.to_vec()).expect("the same weights")
    })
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

/// A metric without its SIMD form, as a user's is.
pub struct Plain<M>(pub M);

impl<M: Metric> Metric for Plain<M> {
    fn distance(&self, a: &[f64], b: &[f64]) -> f64 {
        self.0.distance(a, b)
    }
}

/// All distances, by the metric's plain definition.
pub fn distance_matrix(points: &Points<'_>, metric: &dyn Metric) -> Vec<Vec<f64>> {
    points.rows().map(|a| points.rows().map(|b| metric.distance(a, b)).collect()).collect()
}

/// Fails unless the value reads back the same by `Debug`, which shows every field and every digit.
#[track_caller]
pub fn assert_reads_back<T: Serialize + DeserializeOwned + Debug>(value: &T) {
    assert_eq!(format!("{:?}", read_back(value)), format!("{value:?}"));
}

/// Runs `exercise` on each damaged copy that still reads. Fails if there is none.
#[track_caller]
pub fn survives_damage<T: Serialize + DeserializeOwned>(value: &T, exercise: impl Fn(&T)) {
    let copies = damaged_copies(value);
    assert!(!copies.is_empty(), "nothing was exercised");
    for copy in &copies {
        exercise(copy);
    }
}
