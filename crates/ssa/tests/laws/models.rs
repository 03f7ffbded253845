//! The theory of series of finite rank, and tests against noise.

use std::f64::consts::TAU;

use approx::assert_abs_diff_eq;
use isoclime_ssa::*;
use isoclime_test_support::*;
use proptest::prelude::*;

use crate::cases::damped_sines;

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn r_damped_sines_have_rank_2r_and_esprit_finds_them(
        sines in damped_sines(),
        window in 30..120_usize,
    ) {
        let rank = sines.rank();
        let ssa = Ssa::new(window).rank(rank + 2).decompose(&sines.series)?;
        let sigma = ssa.singular_values();
        prop_assert!(sigma[rank - 1] > 1e-2 * sigma[0] && sigma[rank] < 1e-12 * sigma[0]);
        prop_assert_eq!(ssa.signal_rank(), rank);

        // The two eigentriples beyond the true rank add nothing.
        let roots = ssa.group(0..rank + 2)?.esprit()?;
        prop_assert_eq!(roots.len(), rank);
        for ((pair, &period), modulus) in roots.chunks(2).zip(&sines.periods).zip(&sines.moduli) {
            assert_near(&[pair[0].period(), pair[1].period()], &[period, -period], 1e-8);
            assert_abs_diff_eq!(pair[0].rate(), modulus.ln(), epsilon = 1e-10);
        }

        let all = ssa.group(0..rank)?.recurrence()?.roots()?;
        prop_assert_eq!(all.len(), window - 1);
        for root in roots {
            let distance = |other: &Root| {
                (other.frequency - root.frequency).abs() + (other.modulus - root.modulus).abs()
            };
            prop_assert!(all.iter().any(|other| distance(other) < 1e-8));
        }
    }

    #[test]
    fn both_forecasts_continue_them_exactly(
        sines in damped_sines(),
        window in 30..120_usize,
        horizon in prop_oneof![Just(1), 0..60_usize],
    ) {
        let series = &sines.series;
        let settings = Ssa::new(window).rank(sines.rank());
        let alone = settings.decompose(&series[..200])?;
        let both = settings.decompose_channels(&[&series[..200], &series[20..160]])?;
        let expected = [&series[200..200 + horizon], &series[160..160 + horizon]];
        for continuation in [Continuation::Recurrent, Continuation::Vector] {
            let next = |ssa: &Decomposition| {
                ssa.group(0..sines.rank())?.forecast(horizon, continuation)
            };
            assert_near(&next(&alone)?, expected[0], 1e-8);
            assert_near(&next(&both)?, &expected.concat(), 1e-8);
        }
    }

    #[test]
    fn gap_filling_restores_them(sines in damped_sines(), start in 40..200_usize) {
        let mut gappy = sines.series.clone();
        for gap in (start..start + 8).chain([13, 241]) {
            gappy[gap] = f64::NAN;
        }
        let ssa = Ssa::new(100).rank(sines.rank());
        let capped = ssa.fill_gaps(&mut gappy.clone(), Refill::new().max_iter(2))?;
        prop_assert_eq!((capped.n_iter, capped.converged), (2, false));
        prop_assert!(ssa.fill_gaps(&mut gappy, Refill::new())?.converged);
        assert_near(&gappy, &sines.series, 1e-7);
    }

    #[test]
    fn bands_of_frequency_find_each_sines_pair(sines in damped_sines()) {
        let ssa = Ssa::new(130).rank(sines.rank()).decompose(&sines.series)?;
        for (band, i) in ssa.groups_by_frequency(&[0.085, 0.2])?.iter().rev().zip(0..) {
            let pair: Vec<usize> = (2 * i..sines.rank()).take(2).collect();
            prop_assert_eq!(band.indices(), pair);
        }
    }

    #[test]
    fn centring_takes_out_a_level_and_double_centring_a_line(
        slope in -2.0..2.0,
        level in -1e3..1e3,
        truncated: bool,
    ) {
        let wave: Vec<f64> = (0..143).map(|t| (TAU * f64::from(t) / 12.0).sin()).collect();
        let solver = if truncated { Solver::Truncated } else { Solver::Dense };
        let kinds = [(Variant::Centered, 1, 0.0), (Variant::DoubleCentered, 2, slope)];
        for (variant, means, slope) in kinds {
            let line: Vec<f64> = (0..143).map(|t| level + slope * f64::from(t)).collect();
            let series: Vec<f64> = line.iter().zip(&wave).map(|(line, wave)| line + wave).collect();
            let parts = Ssa::new(48).rank(6).solver(solver).variant(variant).decompose(&series)?;
            prop_assert!(parts.converged());
            assert_near(&parts.reconstruct(0..means)?, &line, 1e-9);
            assert_near(&parts.reconstruct(means..6)?, &wave, 1e-9);
        }
    }
}

#[test]
fn monte_carlo_ssa_flags_red_noise_at_its_nominal_rate() {
    for persistence in [0.0, 0.5, 0.85] {
        let flagged = |seed: u64| {
            let test = MonteCarlo::new(30)
                .replicates(200)
                .seed(seed)
                .test(&Draws::new(1000 + seed).red_noise(400, persistence))
                .unwrap();
            mean(test.modes.iter().map(|mode| f64::from(mode.is_significant())))
        };
        let rate = mean((0..150).map(flagged));
        println!("persistence {persistence}: {rate:.3} flagged");
        assert!((0.035..0.07).contains(&rate), "{rate} at persistence {persistence}");
    }
}

#[test]
fn monte_carlo_ssa_finds_a_planted_cycle() {
    for seed in 0..20 {
        let series: Vec<f64> = Draws::new(seed)
            .red_noise(600, 0.7)
            .iter()
            .zip(0..)
            .map(|(noise, t)| noise + 0.5 * (TAU * f64::from(t) / 5.5).sin())
            .collect();
        let test = MonteCarlo::new(40).level(0.99).test(&series).unwrap();
        let strongest = test
            .modes
            .iter()
            .max_by(|a, b| (a.power / a.threshold).total_cmp(&(b.power / b.threshold)))
            .unwrap();
        assert!(
            strongest.is_significant()
                && strongest.p_value < 0.01
                && (strongest.frequency - 1.0 / 5.5).abs() < 1.0 / 60.0
        );
    }
}

#[test]
fn bootstrap_intervals_cover_the_signal_and_the_observations() {
    let signal = |t: usize| 3.0 * (TAU * t as f64 / 12.0).sin();
    let inside = |[low, high]: [f64; 2], value: f64| f64::from(low <= value && value <= high);
    let mut confident = Vec::new();
    let mut predicted = Vec::new();
    for seed in 0..600 {
        let noise = Draws::new(seed).red_noise(132, 0.0);
        let series: Vec<f64> = (0..132).map(|t| signal(t) + noise[t]).collect();
        let bootstrap = Bootstrap::new(Ssa::new(48).rank(2), 0..2).level(0.9).seed(seed);
        let forecast = bootstrap.forecast(&series[..120], 12).unwrap();
        confident.extend((0..12).map(|step| inside(forecast.confidence[step], signal(120 + step))));
        predicted.extend((0..12).map(|step| inside(forecast.prediction[step], series[120 + step])));
    }
    let coverage = [mean(confident), mean(predicted)];
    println!("covered: {coverage:.3?}");
    assert_near(&coverage, &[0.9, 0.9], 0.06);
}
