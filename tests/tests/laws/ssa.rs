//! The four steps of SSA.

use std::f64::consts::TAU;

use faer::Mat;
use isoclime::ssa::*;
use isoclime_tests::*;
use proptest::prelude::*;

/// A series, a window and a rank. The series is noisy, noise-free, constant, zero, a spike, or
/// sines of equal size whose singular values tie exactly.
fn cases() -> impl Strategy<Value = (Vec<f64>, usize, usize)> {
    (0..9, 3..220_usize, any::<u64>()).prop_map(|(kind, len, seed)| {
        let mut draws = Draws::new(seed);
        let (mut len, mut window) = (len, 2 + draws.below(len - 2));
        let (spike, period, sizes) =
            (draws.below(len), [8, 12, 30, 60][draws.below(4)], draws.red_noise(30, 0.0));
        if kind >= 6 {
            window = period * (1 + draws.below(3));
            len = window + period * (1 + draws.below(3)) - 1;
        }
        let wave = |cycles: usize, t: usize| {
            (TAU * (cycles * t) as f64 / period as f64 + cycles as f64).sin()
        };
        let value = |t: usize| match kind {
            0 => draws.normal(),
            1 => 290.0 + 8.0 * wave(1, t) + draws.normal(),
            2 => 0.01 * t as f64 + wave(1, t) + 0.3 * wave(3, t),
            3 => 7.5,
            4 => 0.0,
            5 => f64::from(t == spike),
            6 => (1..=3).map(|cycles| wave(cycles, t)).sum(),
            7 => (1..period / 2).map(|cycles| sizes[cycles] * wave(cycles, t)).sum(),
            _ => {
                (1..period / 2).map(|cycles| (2.0 * sizes[cycles]).round() * wave(cycles, t)).sum()
            }
        };
        let series = (0..len).map(value).collect();
        (series, window, 1 + draws.below(window.min(len - window + 1).min(12)))
    })
}

fn largest(values: &[f64]) -> f64 {
    values.iter().fold(1e-300, |largest, value| value.abs().max(largest))
}

fn averaged(matrix: &Mat<f64>) -> Vec<f64> {
    let (rows, columns) = matrix.shape();
    (0..rows + columns - 1)
        .map(|t| mean((0..rows).filter(|&i| i <= t && t - i < columns).map(|i| matrix[(i, t - i)])))
        .collect()
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn the_truncated_solver_equals_the_dense_one((series, window, rank) in cases()) {
        let full = window.min(series.len() - window + 1);
        let dense = Ssa::new(window).rank(full).solver(Solver::Dense).decompose(&series)?;
        let fast = Ssa::new(window).rank(rank).solver(Solver::Truncated).decompose(&series)?;
        let (sigma, scale) = (dense.singular_values(), largest(dense.singular_values()));
        prop_assert!(fast.converged());
        assert_near(fast.singular_values(), &sigma[..rank], 1e-10 * scale);
        // A duplicated triple would have a perfect residual, so orthogonality is checked too.
        let (u, v, matrix) = (fast.eigenvectors(), fast.factor_vectors(), fast.trajectory().to_matrix());
        for basis in [u, v] {
            prop_assert!((basis.transpose() * basis - Mat::<f64>::identity(rank, rank)).norm_max() < 1e-9);
        }
        let stretched = Mat::from_fn(window, rank, |row, i| u[(row, i)] * sigma[i]);
        prop_assert!((&matrix * v - stretched).norm_max() <= 1e-9 * scale);
        if sigma[rank - 1] - sigma.get(rank).unwrap_or(&0.0) > 1e-3 * sigma[rank - 1] {
            assert_near(&fast.reconstruct(0..rank)?, &dense.reconstruct(0..rank)?, 1e-7 * largest(&series));
        }
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn components_sum_to_the_series((series, window, _) in cases(), variant in 0..4_usize, truncated: bool) {
        let variant = [Variant::Basic, Variant::Toeplitz, Variant::Centered, Variant::DoubleCentered][variant];
        // The variants need as many eigentriples as the window is long, and centring needs one more.
        let window = if variant == Variant::Basic { window } else { window.min(series.len().div_ceil(2)) };
        let rank = window.min(series.len() - window + 1);
        let ssa = Ssa::new(window).rank(rank).variant(variant).solver(if truncated { Solver::Truncated } else { Solver::Dense }).decompose(&series)?;
        let parts = ssa.elementary_components();
        let sum: Vec<f64> = (0..series.len()).map(|t| parts.iter().map(|part| part[t]).sum()).collect();
        let (share, held) = (ssa.contributions().iter().sum::<f64>(), largest(&series) > 1e-300);
        if matches!(variant, Variant::Basic | Variant::Toeplitz) || share > 1.0 - 1e-14 {
            assert_near(&sum, &series, 1e-6 * largest(&series));
            assert_near(&[share], &[f64::from(held)], 1e-9);
        }
        prop_assert!(share <= 1.0 + 1e-9);
    }

    #[test]
    fn diagonal_averaging_equals_its_definition((series, window, rank) in cases()) {
        let ssa = Ssa::new(window).rank(rank).decompose(&series)?;
        let (u, v, sigma) = (ssa.eigenvectors(), ssa.factor_vectors(), ssa.singular_values());
        let matrix = Mat::from_fn(u.nrows(), v.nrows(), |i, j| (0..rank).step_by(2).map(|r| sigma[r] * u[(i, r)] * v[(j, r)]).sum());
        assert_near(&ssa.reconstruct((0..rank).step_by(2).chain([0]))?, &averaged(&matrix), 1e-11 * largest(&series));

        let smoothed = Mat::from_fn(window, v.nrows(), |_, j| mean(series[j..j + window].to_vec()));
        assert_near(&ssa.trajectory().project(&vec![3.0; window])?, &averaged(&smoothed), 1e-11 * largest(&series));
    }

    #[test]
    fn sequential_stages_sum_to_the_series((series, window, rank) in cases()) {
        let stages = Sequential::new().stage(Ssa::new(2).rank(1), [0]).stage(Ssa::new(window).rank(rank), 0..rank).extract(&series)?;
        let sum: Vec<f64> = (0..series.len()).map(|t| stages.components()[0][t] + stages.components()[1][t] + stages.residual()[t]).collect();
        assert_near(&sum, &series, 1e-13 * largest(&series));
    }

    #[test]
    fn one_channel_is_plain_ssa_and_several_lie_side_by_side((series, window, rank) in cases(), extra in 0..60_usize) {
        let settings = Ssa::new(window).rank(rank).solver(Solver::Truncated);
        prop_assert_eq!(settings.decompose_channels(&[&series])?.reconstruct(0..rank)?, settings.decompose(&series)?.reconstruct(0..rank)?);
        let other = Draws::new(3).red_noise(window + 1 + extra, 0.5);
        let both = settings.decompose_channels(&[&series, &other])?;
        let lagged: Vec<&[f64]> = series.windows(window).chain(other.windows(window)).collect();
        let sigma = Mat::from_fn(window, lagged.len(), |i, j| lagged[j][i]).singular_values().unwrap();
        assert_near(both.singular_values(), &sigma[..rank], 1e-10 * sigma[0]);
        let all = settings.rank(both.trajectory().max_rank()).decompose_channels(&[&series, &other])?;
        assert_near(&all.reconstruct(0..all.rank())?, &[series, other].concat(), 1e-9 * sigma[0]);
    }

    #[test]
    fn any_magnitude_gives_the_same_digits((series, window, rank) in cases(), exponent in -990..990_i32) {
        let factor = 2_f64.powi(exponent);
        prop_assume!(series.iter().all(|value| *value == 0.0 || (value * factor).is_normal()));
        let scaled: Vec<f64> = series.iter().map(|value| value * factor).collect();
        let [plain, scaled] = [&series, &scaled].map(|series| Ssa::new(window).rank(rank).decompose(series).unwrap().reconstruct(0..rank).unwrap());
        assert_near(&scaled.iter().map(|value| value / factor).collect::<Vec<_>>(), &plain, 1e-9 * largest(&series));
    }

    #[test]
    fn the_periodogram_equals_its_definition((series, _, _) in cases()) {
        let (periodogram, len) = (Periodogram::new(&series)?, series.len() as f64);
        let power = |&frequency: &f64| {
            let part = |wave: fn(f64) -> f64| series.iter().enumerate().map(|(t, x)| x * wave(TAU * frequency * t as f64) / len).sum::<f64>().powi(2);
            (part(f64::sin) + part(f64::cos)) * if frequency == 0.0 || frequency == 0.5 { 1.0 } else { 2.0 }
        };
        let squares = mean(series.iter().map(|x| x * x));
        assert_near(periodogram.power(), &periodogram.frequencies().iter().map(power).collect::<Vec<_>>(), 1e-11 * squares);
        assert_near(&[periodogram.power().iter().sum()], &[squares], 1e-12 * squares);
    }

    #[test]
    fn the_fitted_coefficients_solve_the_yule_walker_equations(seed: u64, order in 1..14_usize) {
        let series = Draws::new(seed).red_noise(80, 0.6);
        let (level, fit) = (mean(series.clone()), Autocovariance::new(&series, order)?);
        let covariance = |lag: usize| (lag..80).map(|t| (series[t] - level) * (series[t - lag] - level)).sum::<f64>() / 80.0;
        let predicted = |lag: usize| fit.yule_walker().iter().zip(1_usize..).map(|(phi, j)| phi * covariance(lag.abs_diff(j))).sum();
        assert_near(&(1..=order).map(predicted).collect::<Vec<_>>(), &(1..=order).map(covariance).collect::<Vec<_>>(), 1e-12);
        assert_near(&[fit.variance()], &[covariance(0)], 1e-12);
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
    for basis in [u, v] {
        assert!((basis.transpose() * basis - Mat::<f64>::identity(12, 12)).norm_max() < 1e-9);
    }
    for (row, i) in [(0, 0), (12_345, 5), (29_999, 11)] {
        let product: f64 = v.col(i).iter().zip(&series[row..]).map(|(v, x)| v * x).sum();
        let sigma = one.singular_values();
        // The residual that the solver promises, and the rounding of this sum.
        assert_near(&[product], &[sigma[i] * u[(row, i)]], 1e-10 * sigma[i] + 4e-15 * sigma[0]);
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
