//! Self-organising maps.

use isoclime::cluster::{Lattice, SomModel, Training};
use isoclime::prelude::*;
use isoclime_tests::*;
use proptest::prelude::*;

use crate::centers::nearest;

fn pull(model: &SomModel, a: usize, b: usize, radius: f64) -> f64 {
    (-0.5 * SquaredEuclidean.distance(&model.positions()[a], &model.positions()[b])
        / (radius * radius))
        .exp()
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn a_batch_epoch_equals_its_definition(points in weighted_points(80), width in 1..6_usize, height in 1..5_usize, hexagonal: bool) {
        let som = Som::new(width, height).lattice(if hexagonal { Lattice::Hexagonal } else { Lattice::Rectangular }).radius(0.8, 0.8);
        let (before, after) = (som.clone().epochs(3).fit(&points)?, som.epochs(4).fit(&points)?);
        for (unit, code) in after.codes().rows().enumerate() {
            let pulls: Vec<f64> = (0..points.len()).map(|row| points.weight(row) * pull(&before, unit, before.units()[row], 0.8)).collect();
            assert_near(code, &points.clone().with_weights(pulls)?.mean(), 1e-9);
        }
    }

    /// Over two rows there are only two orders to try.
    #[test]
    fn a_sequential_epoch_equals_its_definition(seed: u64, hexagonal: bool) {
        let points = clouds(2, 3, seed);
        let som = Som::new(6, 3).lattice(if hexagonal { Lattice::Hexagonal } else { Lattice::Rectangular }).training(Training::Sequential).radius(1.5, 1.5).seed(seed);
        let model = som.epochs(1).fit(&points)?;
        let is_replayed = |first: usize| {
            // Each code moves by at most 2%, so it started at the row that it is nearest to.
            let mut codes: Vec<f64> = model.codes().rows().flat_map(|code| points.row(nearest(code, &points, &Euclidean).0)).copied().collect();
            for row in [points.row(first), points.row(1 - first)] {
                let winner = nearest(row, &Points::from_rows(&codes, 3).unwrap(), &Euclidean).0;
                codes.iter_mut().enumerate().for_each(|(i, code)| *code += 0.01 * pull(&model, i / 3, winner, 1.5) * (row[i % 3] - *code));
            }
            Chebyshev.distance(&codes, model.codes().values()) < 1e-12
        };
        prop_assert!(is_replayed(0) || is_replayed(1));
    }

    #[test]
    fn both_errors_equal_their_definitions(points in generic_points(120), sequential: bool, hexagonal: bool) {
        let som = Som::new(4, 3).epochs(8).lattice(if hexagonal { Lattice::Hexagonal } else { Lattice::Rectangular });
        let model = som.training(if sequential { Training::Sequential } else { Training::Batch }).radius(2.0, 0.9).fit(&points)?;
        let is_torn = |row: &[f64]| {
            let mut units = Vec::from_iter(0..12);
            units.sort_by(|&a, &b| Euclidean.distance(row, model.codes().row(a)).total_cmp(&Euclidean.distance(row, model.codes().row(b))));
            f64::from(Euclidean.distance(&model.positions()[units[0]], &model.positions()[units[1]]) > 1.5)
        };
        let expected = [mean(points.rows().map(|row| nearest(row, model.codes(), &Euclidean).1)), mean(points.rows().map(is_torn))];
        assert_near(&[model.quantization_error(), model.topographic_error()], &expected, 1e-9);
        prop_assert_eq!(model.predict(&points)?, model.units());
    }
}

#[test]
fn a_map_unfolds_over_a_square() {
    let mut draws = Draws::new(2);
    let points = Points::from_vec((0..4000).map(|_| draws.uniform()).collect(), 2).unwrap();
    for training in [Training::Batch, Training::Sequential] {
        let model = Som::new(6, 6).training(training).fit(&points).unwrap();
        // A perfect 6 x 6 grid would leave 0.064.
        assert!(
            model.quantization_error() < 0.067 && model.topographic_error() < 0.03,
            "{training:?}"
        );
    }
}
