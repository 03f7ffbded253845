//! The four steps of SSA.

use std::f64::consts::TAU;

use approx::assert_abs_diff_eq;
use faer::{Mat, MatRef};
use isoclime_ssa::*;
use isoclime_test_support::*;
use proptest::prelude::*;
use proptest::{collection::vec, sample::select};

use crate::cases::{Case, cases};

const VARIANTS: &[Variant] =
    &[Variant::Basic, Variant::Toeplitz, Variant::Centered, Variant::DoubleCentered];

fn largest(values: &[f64]) -> f64 {
    values.iter().fold(1e-300, |largest, value| value.abs().max(largest))
}

fn averaged(matrix: &Mat<f64>) -> Vec<f64> {
    let (rows, columns) = matrix.shape();
    (0..rows + columns - 1)
        .map(|t| mean((0..rows).filter(|&i| i <= t && t - i < columns).map(|i| matrix[(i, t - i)])))
        .collect()
}

fn is_orthonormal(basis: MatRef<'_, f64>) -> bool {
    let identity = Mat::<f64>::identity(basis.ncols(), basis.ncols());
    (basis.transpose() * basis - identity).norm_max() < 1e-9
}

fn sum_of(parts: &[Vec<f64>]) -> Vec<f64> {
    (0..parts[0].len()).map(|t| parts.iter().map(|part| part[t]).sum()).collect()
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn the_truncated_solver_equals_the_dense_one(Case { series, window, rank } in cases()) {
        let ssa = Ssa::new(window);
        let dense = ssa.rank(ssa.max_rank(series.len())?).solver(Solver::Dense).decompose(&series)?;
        let fast = ssa.rank(rank).solver(Solver::Truncated).decompose(&series)?;
        let sigma = dense.singular_values();
        let scale = largest(sigma);
        prop_assert!(fast.converged());
        assert_near(fast.singular_values(), &sigma[..rank], 1e-10 * scale);

        // A duplicated triple would have a perfect residual, so orthogonality is checked too.
        let (u, v) = (fast.eigenvectors(), fast.factor_vectors());
        prop_assert!(is_orthonormal(u) && is_orthonormal(v));
        let stretched = Mat::from_fn(window, rank, |row, i| u[(row, i)] * sigma[i]);
        prop_assert!((fast.trajectory().to_matrix() * v - stretched).norm_max() <= 1e-9 * scale);

        // Where the rank cuts through equal values, the series that they make is not determined.
        if sigma[rank - 1] - sigma.get(rank).unwrap_or(&0.0) > 1e-3 * sigma[rank - 1] {
            let expected = dense.reconstruct(0..rank)?;
            assert_near(&fast.reconstruct(0..rank)?, &expected, 1e-7 * largest(&series));
        }
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn components_sum_to_the_series(
        Case { series, window, .. } in cases(),
        variant in select(VARIANTS),
        solver in select(&[Solver::Dense, Solver::Truncated][..]),
    ) {
        let settings = Ssa::new(window).variant(variant).solver(solver);
        let rank = settings.max_rank(series.len())?;
        let ssa = settings.rank(rank).decompose(&series)?;
        assert_near(&sum_of(&ssa.elementary_components()), &series, 1e-6 * largest(&series));
        let whole = f64::from(series.iter().any(|&value| value != 0.0));
        assert_abs_diff_eq!(ssa.contributions().iter().sum::<f64>(), whole, epsilon = 1e-9);
        prop_assert!(settings.rank(rank + 1).decompose(&series).is_err());
    }

    #[test]
    fn diagonal_averaging_equals_its_definition(Case { series, window, rank } in cases()) {
        let ssa = Ssa::new(window).rank(rank).decompose(&series)?;
        let (u, v, sigma) = (ssa.eigenvectors(), ssa.factor_vectors(), ssa.singular_values());
        let tolerance = 1e-11 * largest(&series);

        let group = (0..rank).step_by(2);
        let entry = |i, j| group.clone().map(|r| sigma[r] * u[(i, r)] * v[(j, r)]).sum();
        let matrix = Mat::from_fn(window, v.nrows(), entry);
        assert_near(&ssa.reconstruct(group.clone().chain([0]))?, &averaged(&matrix), tolerance);

        let means = Mat::from_fn(window, v.nrows(), |_, j| mean(series[j..j + window].to_vec()));
        assert_near(&ssa.trajectory().project(&vec![3.0; window])?, &averaged(&means), tolerance);
    }

    #[test]
    fn sequential_stages_sum_to_the_series(Case { series, window, rank } in cases()) {
        let stages = Sequential::new()
            .stage(Ssa::new(2).rank(1), [0])
            .stage(Ssa::new(window).rank(rank), 0..rank)
            .extract(&series)?;
        let parts = [stages.components(), &[stages.residual().to_vec()]].concat();
        assert_near(&sum_of(&parts), &series, 1e-13 * largest(&series));
    }

    #[test]
    fn one_channel_is_plain_ssa_and_several_lie_side_by_side(
        Case { series, window, rank } in cases(),
        extra in 0..60_usize,
    ) {
        let settings = Ssa::new(window).rank(rank).solver(Solver::Truncated);
        prop_assert_eq!(
            settings.decompose_channels(&[&series])?.reconstruct(0..rank)?,
            settings.decompose(&series)?.reconstruct(0..rank)?
        );

        let other = Draws::new(3).red_noise(window + 1 + extra, 0.5);
        let both = settings.decompose_channels(&[&series, &other])?;
        let lagged: Vec<&[f64]> = series.windows(window).chain(other.windows(window)).collect();
        let matrix = Mat::from_fn(window, lagged.len(), |i, j| lagged[j][i]);
        let sigma = matrix.singular_values().unwrap();
        assert_near(both.singular_values(), &sigma[..rank], 1e-10 * sigma[0]);

        let all = settings.rank(sigma.len()).decompose_channels(&[&series, &other])?;
        assert_near(&all.reconstruct(0..all.rank())?, &[series, other].concat(), 1e-9 * sigma[0]);
    }

    #[test]
    fn any_magnitude_gives_the_same_digits(
        Case { series, window, rank } in cases(),
        exponent in -990..990_i32,
    ) {
        let factor = 2_f64.powi(exponent);
        prop_assume!(series.iter().all(|value| *value == 0.0 || (value * factor).is_normal()));
        let settings = Ssa::new(window).rank(rank);
        let scaled: Vec<f64> = series.iter().map(|value| value * factor).collect();
        let found = settings.decompose(&scaled)?.reconstruct(0..rank)?;
        let back: Vec<f64> = found.iter().map(|value| value / factor).collect();
        let expected = settings.decompose(&series)?.reconstruct(0..rank)?;
        assert_near(&back, &expected, 1e-9 * largest(&series));
    }

    #[test]
    fn the_periodogram_equals_its_definition(Case { series, .. } in cases()) {
        let power = |&frequency: &f64| {
            let part = |wave: fn(f64) -> f64| {
                mean(series.iter().zip(0..).map(|(x, t)| x * wave(TAU * frequency * f64::from(t))))
            };
            let copies = if frequency == 0.0 || frequency == 0.5 { 1.0 } else { 2.0 };
            copies * (part(f64::sin).powi(2) + part(f64::cos).powi(2))
        };
        let periodogram = Periodogram::new(&series)?;
        let expected: Vec<f64> = periodogram.frequencies().iter().map(power).collect();
        let squares = mean(series.iter().map(|x| x * x));
        assert_near(periodogram.power(), &expected, 1e-11 * squares);
        let total: f64 = periodogram.power().iter().sum();
        assert_abs_diff_eq!(total, squares, epsilon = 1e-12 * squares);
    }

    #[test]
    fn the_fitted_coefficients_solve_the_yule_walker_equations(
        series in vec(-2.0..2.0, 20..100),
        order in 1..14_usize,
    ) {
        let level = mean(series.clone());
        let covariance = |lag: usize| {
            let products = series.iter().zip(&series[lag..]).map(|(a, b)| (a - level) * (b - level));
            products.sum::<f64>() / series.len() as f64
        };
        let fit = Autocovariance::new(&series, order)?;
        assert_abs_diff_eq!(fit.variance(), covariance(0), epsilon = 1e-12);
        for lag in 1..=order {
            let terms = fit.yule_walker().into_iter().zip(1..);
            let predicted: f64 = terms.map(|(phi, j)| phi * covariance(lag.abs_diff(j))).sum();
            assert_abs_diff_eq!(predicted, covariance(lag), epsilon = 1e-12);
        }
    }
}

#[test]
fn a_plan_forgets_what_it_did_before() {
    let ssa = Ssa::new(100).rank(5);
    let mut plan = ssa.plan(300).unwrap();
    for seed in 0..5 {
        let series = Draws::new(seed).red_noise(300, 0.2 * seed as f64);
        assert_eq!(
            plan.decompose(&series).unwrap().reconstruct(0..5),
            ssa.decompose(&series).unwrap().reconstruct(0..5)
        );
    }
}

/// Long enough for the solver to restart and to share out its vectors.
#[test]
fn a_long_noisy_series_converges_to_the_same_bits_on_any_threads() {
    for (persistence, level, swing) in
        [(0.3, 0.0, 0.0), (0.0, 290.0, 8.0), (0.0, 0.0, 0.1), (0.99, 1.0, 1.0)]
    {
        let noise = Draws::new(1).red_noise(70_000, persistence);
        assert_long_series_converges(
            &(0..70_000).map(|t| climate(level, 0.0, swing, t) + noise[t]).collect::<Vec<_>>(),
        );
    }
}

fn assert_long_series_converges(series: &[f64]) {
    let [one, three] = [1, 3].map(|threads| {
        on_threads(threads, || Ssa::new(30_000).rank(12).decompose(series).unwrap())
    });
    assert_eq!(one.reconstruct(0..12), three.reconstruct(0..12));
    let (u, v) = (one.eigenvectors(), one.factor_vectors());
    assert!(is_orthonormal(u) && is_orthonormal(v));
    for (row, i) in [(0, 0), (12_345, 5), (29_999, 11)] {
        let product: f64 = v.col(i).iter().zip(&series[row..]).map(|(v, x)| v * x).sum();
        let sigma = one.singular_values();
        // The residual that the solver promises, and the rounding of this sum.
        let allowed = 1e-10 * sigma[i] + 4e-15 * sigma[0];
        assert_abs_diff_eq!(product, sigma[i] * u[(row, i)], epsilon = allowed);
    }
}

#[test]
fn a_series_of_millions_of_points_gives_its_sine_back() {
    let series: Vec<f64> = (0..2_000_000).map(|t| (f64::from(t) / 7.0).sin()).collect();
    assert_near(
        &Ssa::new(1_000_000).rank(2).decompose(&series).unwrap().reconstruct(0..2).unwrap(),
        &series,
        1e-7,
    );
}

#[test]
fn impossible_windows_ranks_and_values_are_errors() {
    let series = [1.0, 4.0, 2.0, 8.0, 5.0, 7.0];
    for window in [0, 1, 6, 7, usize::MAX] {
        assert_eq!(
            Ssa::new(window).decompose(&series).unwrap_err(),
            SsaError::Window { window, len: 6 }
        );
    }
    for (window, rank, limit) in [(3, 0, 3), (3, 4, 3), (5, 3, 2)] {
        assert_eq!(
            Ssa::new(window).rank(rank).decompose(&series).unwrap_err(),
            SsaError::Rank { rank, limit }
        );
    }
    let ssa = Ssa::new(3).decompose(&series).unwrap();
    assert_eq!(
        ssa.reconstruct(0..usize::MAX).unwrap_err(),
        SsaError::Eigentriple { index: 3, rank: 3 }
    );
    assert_eq!(
        ssa.group(0..3).unwrap().forecast(1, Continuation::Recurrent).unwrap_err(),
        SsaError::Vertical
    );
    assert_eq!(
        Ssa::new(2).decompose(&[1.0, 2.0, f64::INFINITY]).unwrap_err(),
        SsaError::NotFinite { position: 2, value: f64::INFINITY }
    );
    assert!(matches!(Ssa::new(3).decompose(&[1e308; 6]), Err(SsaError::Overflow { .. })));
    assert!(matches!(
        Ssa::new(50_000).solver(Solver::Dense).decompose(&vec![1.0; 100_000]),
        Err(SsaError::TooLarge { .. })
    ));
    assert!(Ssa::new(2).decompose_channels(&[]).is_err());
}

#[test]
fn gap_filling_refuses_infinity_whether_or_not_there_are_gaps() {
    for other in [3.0, f64::NAN] {
        let mut series = [1.0, other, 2.0, f64::INFINITY, 5.0, 4.0];
        let refusal = SsaError::NotFinite { position: 3, value: f64::INFINITY };
        assert_eq!(Ssa::new(3).rank(1).fill_gaps(&mut series, Refill::new()), Err(refusal));
    }
}
