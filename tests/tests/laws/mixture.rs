//! Gaussian mixtures.

use std::f64::consts::TAU;

use isoclime::prelude::*;
use isoclime_tests::*;
use proptest::prelude::*;

const SHAPES: [Covariance; 4] =
    [Covariance::Full, Covariance::Diagonal, Covariance::Tied, Covariance::Spherical];

/// One step of EM in two columns, written out. Returns the new memberships and the log-likelihood.
fn naive_step(points: &Points<'_>, shares: &[[f64; 2]], shape: Covariance) -> (Vec<[f64; 2]>, f64) {
    let sum = |c: usize, term: &dyn Fn(&[f64]) -> f64| {
        points
            .rows()
            .enumerate()
            .map(|(i, row)| points.weight(i) * shares[i][c] * term(row))
            .sum::<f64>()
    };
    let masses = [0, 1].map(|c| sum(c, &|_| 1.0));
    let means = [0, 1].map(|c| [0, 1].map(|j| sum(c, &|row| row[j]) / masses[c]));
    let scatter = |c: usize, i: usize, j: usize| {
        sum(c, &|row| (row[i] - means[c][i]) * (row[j] - means[c][j]))
    };
    let covariance = |c: usize, i: usize, j: usize| match shape {
        Covariance::Tied => (scatter(0, i, j) + scatter(1, i, j)) / points.total_weight(),
        Covariance::Diagonal | Covariance::Spherical if i != j => 0.0,
        Covariance::Spherical => (scatter(c, 0, 0) + scatter(c, 1, 1)) / masses[c] / 2.0,
        _ => scatter(c, i, j) / masses[c],
    };
    let matrices = [0, 1].map(|c| [covariance(c, 0, 0), covariance(c, 0, 1), covariance(c, 1, 1)]);
    let density = |row: &[f64], c: usize| {
        let ([a, b, d], x, y) = (matrices[c], row[0] - means[c][0], row[1] - means[c][1]);
        let determinant = a * d - b * b;
        masses[c] / points.total_weight()
            * (-0.5 * (d * x * x - 2.0 * b * x * y + a * y * y) / determinant).exp()
            / (TAU * determinant.sqrt())
    };
    let total = |row: &[f64]| density(row, 0) + density(row, 1);
    let likelihood =
        points.rows().enumerate().map(|(i, row)| points.weight(i) * total(row).ln()).sum();
    (points.rows().map(|row| [0, 1].map(|c| density(row, c) / total(row))).collect(), likelihood)
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn em_equals_its_naive_twin_and_treats_weights_as_repeats(len in 60..200_usize, seed: u64, rounded: bool, shape in prop::sample::select(&SHAPES[..])) {
        let points = mapped(&clouds(len, 2, seed), |value| if rounded { (2.0 * value).round() } else { value });
        let (weighted, repeated, sources) = weighted_and_repeated(&points, seed);
        let start = HkMeans::new(2).fit(&weighted)?.labels().to_vec();
        let (mut shares, mut likelihood) = (start.iter().map(|&label| [0, 1].map(|c| f64::from(label == c))).collect::<Vec<_>>(), f64::MIN);
        for _ in 0..5 {
            let before = likelihood;
            (shares, likelihood) = naive_step(&weighted, &shares, shape);
            prop_assert!(likelihood >= before - 1e-9);
        }
        let settings = GaussianMixture::new(2).covariance(shape).regularization(0.0).tolerance(0.0).max_iter(5);
        let model = settings.clone().init(&start).fit(&weighted)?;
        let unweighted = settings.init(&sources.iter().map(|&row| start[row]).collect::<Vec<_>>()).fit(&repeated)?;
        assert_relative(&[model.log_likelihood(), unweighted.log_likelihood(), unweighted.bic()], &[likelihood, likelihood, model.bic()], 1e-10);
        let first = usize::from(shares[0][1] > shares[0][0]);
        assert_near(&model.memberships(&points)?, &shares.iter().flat_map(|share| [share[first], share[1 - first]]).collect::<Vec<_>>(), 1e-9);
        prop_assert_eq!(model.predict(&points)?, model.labels());
        prop_assert!(!model.converged() && model.n_iter() == 5);
    }
}

#[test]
fn a_collapsing_component_is_held_by_default_and_otherwise_named() {
    let points = Points::from_vec([clouds(50, 2, 1).values(), &[40.0; 10]].concat(), 2).unwrap();
    assert_eq!(GaussianMixture::new(2).fit(&points).unwrap().partition().sizes(), [50, 5]);
    let error = GaussianMixture::new(2).regularization(0.0).fit(&points).unwrap_err();
    assert_eq!(error, isoclime::cluster::ClusterError::Collapsed { row: 50 });
}
