//! Gaussian mixtures.

use std::f64::consts::TAU;

use approx::assert_relative_eq;
use isoclime_cluster::*;
use isoclime_test_support::*;
use nalgebra::{DMatrix, DVector};
use proptest::prelude::*;

pub const SHAPES: [Covariance; 4] =
    [Covariance::Full, Covariance::Diagonal, Covariance::Tied, Covariance::Spherical];

struct Gaussian {
    weight: f64,
    mean: DVector<f64>,
    covariance: DMatrix<f64>,
}

impl Gaussian {
    /// The moments of the rows, each of which counts by its weight times its share.
    fn of_shares(points: &Points<'_>, shares: impl Iterator<Item = f64>) -> Self {
        let masses = shares.enumerate().map(|(row, share)| points.weight(row) * share);
        let masses = DVector::from_iterator(points.len(), masses);
        let mean = points.to_nalgebra().transpose() * &masses / masses.sum();
        let mut covariance = DMatrix::zeros(points.dimension(), points.dimension());
        for (row, mass) in points.rows().zip(&masses) {
            let deviation = DVector::from_column_slice(row) - &mean;
            covariance += &deviation * deviation.transpose() * (mass / masses.sum());
        }
        Self { weight: masses.sum() / points.total_weight(), mean, covariance }
    }

    fn weighted_density(&self, row: &[f64]) -> f64 {
        let deviation = DVector::from_column_slice(row) - &self.mean;
        let precision = self.covariance.clone().try_inverse().unwrap();
        let square = deviation.dot(&(precision * &deviation));
        self.weight * (-0.5 * square).exp() / (&self.covariance * TAU).determinant().sqrt()
    }
}

/// One step of EM for two components. Updates the memberships, and returns the log-likelihood.
fn naive_step(points: &Points<'_>, shares: &mut [[f64; 2]], shape: Covariance) -> f64 {
    let mut pair = [0, 1].map(|c| Gaussian::of_shares(points, shares.iter().map(|row| row[c])));
    let pooled: DMatrix<f64> = pair.iter().map(|own| &own.covariance * own.weight).sum();
    let d = points.dimension();
    for Gaussian { covariance, .. } in &mut pair {
        *covariance = match shape {
            Covariance::Tied => pooled.clone(),
            Covariance::Diagonal => DMatrix::from_diagonal(&covariance.diagonal()),
            Covariance::Spherical => DMatrix::identity(d, d) * covariance.diagonal().mean(),
            _ => covariance.clone(),
        };
    }
    let mut likelihood = 0.0;
    for (row, share) in shares.iter_mut().enumerate() {
        let densities = pair.each_ref().map(|own| own.weighted_density(points.row(row)));
        let total = densities[0] + densities[1];
        *share = densities.map(|density| density / total);
        likelihood += points.weight(row) * total.ln();
    }
    likelihood
}

/// Enough rows for two regular covariances, in one to three columns, half the time with ties.
fn mixable_variants() -> impl Strategy<Value = Variants> {
    let points = (1..=3_usize).prop_flat_map(|d| cloud_points_with(60..=200, d, variation()));
    (any::<bool>(), points).prop_map(|(is_rounded, (points, variations))| {
        let points =
            mapped(&points, |value| if is_rounded { (2.0 * value).round() } else { value });
        Variants::new((points, variations))
    })
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn em_equals_its_naive_twin_and_treats_weights_as_repeats(
        variants in mixable_variants(),
        shape in prop::sample::select(&SHAPES[..]),
    ) {
        let Variants { points, weighted, repeated, sources, .. } = variants;
        let start = HkMeans::new(2).fit(&weighted)?.labels().to_vec();
        let wholly_in = |&label: &usize| [0, 1].map(|component| f64::from(label == component));
        let mut shares: Vec<[f64; 2]> = start.iter().map(wholly_in).collect();
        let mut likelihood = f64::MIN;
        for _ in 0..5 {
            let before = likelihood;
            likelihood = naive_step(&weighted, &mut shares, shape);
            prop_assert!(likelihood >= before - 1e-9);
        }

        let unregularized = GaussianMixture::new(2).covariance(shape).regularization(0.0);
        let five_steps = unregularized.tolerance(0.0).max_iter(5);
        let model = five_steps.clone().init(&start).fit(&weighted)?;
        prop_assert!(!model.converged() && model.n_iter() == 5);
        assert_relative_eq!(model.log_likelihood(), likelihood, max_relative = 1e-10);
        prop_assert_eq!(model.predict(&points)?, model.labels());

        // The model's first component is that of the first row.
        if shares[0][1] > shares[0][0] {
            shares = shares.iter().map(|&[first, second]| [second, first]).collect();
        }
        assert_near(&model.memberships(&points)?, shares.as_flattened(), 1e-9);

        let of_repeats = five_steps.init(&labels_of(&sources, &start)).fit(&repeated)?;
        assert_relative_eq!(of_repeats.log_likelihood(), likelihood, max_relative = 1e-10);
        assert_relative_eq!(of_repeats.bic(), model.bic(), max_relative = 1e-10);
    }
}

#[test]
fn a_collapsing_component_is_held_by_default_and_otherwise_named() {
    let points = Points::from_vec([clouds(50, 2, 1).values(), &[40.0; 10]].concat(), 2).unwrap();
    assert_eq!(GaussianMixture::new(2).fit(&points).unwrap().partition().sizes(), [50, 5]);
    let error = GaussianMixture::new(2).regularization(0.0).fit(&points).unwrap_err();
    assert_eq!(error, ClusterError::Collapsed { row: 50 });
}
