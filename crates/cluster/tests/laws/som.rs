//! Self-organising maps.

use approx::assert_abs_diff_eq;
use isoclime_cluster::*;
use isoclime_test_support::*;
use proptest::prelude::*;

use crate::centers::nearest;

fn any_lattice() -> impl Strategy<Value = Lattice> {
    prop_oneof![Just(Lattice::Rectangular), Just(Lattice::Hexagonal)]
}

/// How far apart two units lie on the map.
fn steps_between(model: &SomModel, a: usize, b: usize) -> f64 {
    let positions = model.positions();
    Euclidean.distance(&positions[a], &positions[b])
}

fn pull(model: &SomModel, a: usize, b: usize, radius: f64) -> f64 {
    (-0.5 * (steps_between(model, a, b) / radius).powi(2)).exp()
}

/// The codes after a last sequential epoch, at the rate 0.01, over two rows in this order.
fn replay(model: &SomModel, points: &Points<'_>, order: [usize; 2], radius: f64) -> Vec<f64> {
    // Each code moves by at most 2%, so it started at the row that it is nearest to.
    let start = |code: &[f64]| points.row(nearest(code, points, &Euclidean).0);
    let mut codes: Vec<f64> = model.codes().rows().flat_map(start).copied().collect();
    for row in order.map(|row| points.row(row)) {
        let (winner, _) = nearest(row, &Points::from_rows(&codes, row.len()).unwrap(), &Euclidean);
        for (unit, code) in codes.chunks_mut(row.len()).enumerate() {
            let rate = 0.01 * pull(model, unit, winner, radius);
            for (value, target) in code.iter_mut().zip(row) {
                *value += rate * (target - *value);
            }
        }
    }
    codes
}

/// For each unit that ties as a row's second nearest, whether it is no neighbour of the winner.
fn tears(model: &SomModel, row: &[f64], winner: usize) -> Vec<bool> {
    let distances: Vec<f64> =
        model.codes().rows().map(|code| Euclidean.distance(row, code)).collect();
    let others = others_by_distance(winner, &distances);
    let tied = others.iter().filter(|&&unit| distances[unit] <= distances[others[0]] + 1e-12);
    tied.map(|&unit| steps_between(model, winner, unit) > 1.5).collect()
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn a_batch_epoch_equals_its_definition(
        points in weighted_points(80),
        width in 1..6_usize,
        height in 1..5_usize,
        lattice in any_lattice(),
    ) {
        let som = Som::new(width, height).lattice(lattice).radius(0.8, 0.8);
        let before = som.clone().epochs(3).fit(&points)?;
        let after = som.epochs(4).fit(&points)?;
        for (unit, code) in after.codes().rows().enumerate() {
            let pull_of = |row| points.weight(row) * pull(&before, unit, before.units()[row], 0.8);
            let pulls: Vec<f64> = (0..points.len()).map(pull_of).collect();
            assert_near(code, &points.clone().with_weights(pulls)?.mean(), 1e-9);
        }
    }

    /// Over two rows there are only two orders to try.
    #[test]
    fn a_sequential_epoch_equals_its_definition(
        (points, _) in generic_points_with(2..=2, Just(())),
        lattice in any_lattice(),
        seed: u64,
    ) {
        let som = Som::new(6, 3).lattice(lattice).training(Training::Sequential).radius(1.5, 1.5);
        let model = som.seed(seed).epochs(1).fit(&points)?;
        let is_replayed = |order: [usize; 2]| {
            let expected = replay(&model, &points, order, 1.5);
            Chebyshev.distance(&expected, model.codes().values()) < 1e-12
        };
        prop_assert!(is_replayed([0, 1]) || is_replayed([1, 0]));
    }

    #[test]
    fn both_errors_equal_their_definitions(
        points in generic_points(120),
        training in prop_oneof![Just(Training::Batch), Just(Training::Sequential)],
        lattice in any_lattice(),
    ) {
        let som = Som::new(4, 3).lattice(lattice).training(training).radius(2.0, 0.9);
        let model = som.epochs(8).fit(&points)?;
        prop_assert_eq!(model.predict(&points)?, model.units());

        let distances = points.rows().map(|row| nearest(row, model.codes(), &Euclidean).1);
        assert_abs_diff_eq!(model.quantization_error(), mean(distances), epsilon = 1e-9);

        // Codes coincide when all rows fall on one line of the map. Any of the tied may be second.
        let rows = points.rows().zip(model.units());
        let tears: Vec<Vec<bool>> = rows.map(|(row, &unit)| tears(&model, row, unit)).collect();
        let least = mean(tears.iter().map(|tied| f64::from(!tied.contains(&false))));
        let most = mean(tears.iter().map(|tied| f64::from(tied.contains(&true))));
        prop_assert!((least - 1e-9..=most + 1e-9).contains(&model.topographic_error()));
    }
}

#[test]
fn a_map_unfolds_over_a_square() {
    let mut draws = Draws::new(2);
    let points = Points::from_vec((0..4000).map(|_| draws.uniform()).collect(), 2).unwrap();
    for training in [Training::Batch, Training::Sequential] {
        for seed in 0..5 {
            let model = Som::new(6, 6).training(training).seed(seed).fit(&points).unwrap();
            // A perfect 6 x 6 grid would leave 0.064.
            assert!(model.quantization_error() < 0.067, "{training:?}");
            assert!(model.topographic_error() < 0.03, "{training:?}");
        }
    }
}
