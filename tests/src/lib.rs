//! Inputs and checks that the tests share.

use std::f64::consts::TAU;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use isoclime::prelude::*;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};

/// Settings for a property test that tries the same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..Config::default()
    }
}

/// A path from the repository's root.
pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

/// The example grid, empty cells included.
pub static GRID: LazyLock<SeriesSet<'static>> = LazyLock::new(|| {
    let data = isoclime_io::Reader::new()
        .read(&[in_repository("data/iberia_tmax_grid.nc")])
        .expect("the example reads");
    SeriesSet::collect(&data).expect("it has series")
});

/// Every `step`th series of the example grid that has values, one after another.
pub fn grid_series(step: usize) -> Vec<f64> {
    GRID.values()
        .chunks(948)
        .filter(|series| !series[0].is_nan())
        .step_by(step)
        .flatten()
        .copied()
        .collect()
}

/// Monthly series from January 1931.
pub fn monthly(values: &[f64], months: usize) -> SeriesSet<'_> {
    SeriesSet::monthly(1931, 1, values, values.len() / months).expect("whole series")
}

/// Seeded random numbers.
pub struct Draws(ChaCha8Rng);

impl Draws {
    /// Starts a stream.
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    /// From 0 to 1.
    pub fn uniform(&mut self) -> f64 {
        self.0.random()
    }

    /// A whole number below `bound`.
    pub fn below(&mut self, bound: usize) -> usize {
        self.0.random_range(..bound)
    }

    /// With mean 0 and variance 1.
    pub fn normal(&mut self) -> f64 {
        self.0.sample(rand_distr::StandardNormal)
    }

    /// An AR(1) process with variance 1; white noise at persistence 0.
    pub fn red_noise(&mut self, len: usize, persistence: f64) -> Vec<f64> {
        let shock = (1.0 - persistence * persistence).sqrt();
        std::iter::successors(Some(self.normal()), |value| {
            Some(persistence * value + shock * self.normal())
        })
        .take(len)
        .collect()
    }

    /// The numbers below `len` in random order.
    pub fn permutation(&mut self, len: usize) -> Vec<usize> {
        rand::seq::index::sample(&mut self.0, len, len).into_vec()
    }
}

/// A level, a trend per decade, and an annual wave that is lowest in January, at month `t` from 0.
pub fn climate(level: f64, per_decade: f64, swing: f64, t: usize) -> f64 {
    level + per_decade * t as f64 / 120.0 - swing * (TAU * t as f64 / 12.0).cos()
}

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

/// Runs `work` in a pool of this many threads.
pub fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()
        .expect("threads start")
        .install(work)
}

/// Fails unless the slices have one length and differ by at most `tolerance` everywhere.
#[track_caller]
pub fn assert_near(found: &[f64], expected: &[f64], tolerance: f64) {
    assert_eq!(found.len(), expected.len());
    for (i, (found, expected)) in found.iter().zip(expected).enumerate() {
        assert!(
            (found - expected).abs() <= tolerance,
            "at {i}: {found} is not within {tolerance} of {expected}"
        );
    }
}

/// As [`assert_near`], with the tolerance a share of each expected value.
#[track_caller]
pub fn assert_relative(found: &[f64], expected: &[f64], share: f64) {
    assert_eq!(found.len(), expected.len());
    found
        .iter()
        .zip(expected)
        .for_each(|(&found, &expected)| assert_near(&[found], &[expected], share * expected.abs()));
}

/// The arithmetic mean.
pub fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) =
        values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

/// A path in the folder of public sample files, which `ISOCLIME_SAMPLES` names.
pub fn sample(path: &str) -> PathBuf {
    PathBuf::from(
        std::env::var_os("ISOCLIME_SAMPLES").expect("ISOCLIME_SAMPLES names the folder of samples"),
    )
    .join(path)
}

/// Runs the Rust samples of the README and the manual.
#[cfg(doctest)]
#[doc = include_str!(concat!(env!("OUT_DIR"), "/samples.md"))]
struct Manual;
