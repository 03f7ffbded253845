//! The theory of series of finite rank, and tests against noise.

use std::f64::consts::TAU;

use isoclime::ssa::*;
use isoclime_tests::*;
use proptest::prelude::*;

/// One to three damped sines of well separated periods: their 260 values, periods and moduli.
fn damped_sines() -> impl Strategy<Value = (Vec<f64>, Vec<f64>, Vec<f64>)> {
    (1..=3_usize, any::<u64>()).prop_map(|(count, seed)| {
        let mut draws = Draws::new(seed);
        let periods: Vec<f64> = [3.0, 6.5, 15.0][..count]
            .iter()
            .map(|period| period * (1.0 + 0.4 * draws.uniform()))
            .collect();
        let moduli: Vec<f64> =
            (0..count).map(|i| 1.001 - 0.002 * (i as f64 + 0.9 * draws.uniform())).collect();
        let phases = draws.red_noise(count, 0.0);
        let value = |t: i32| {
            (0..count)
                .map(|i| {
                    moduli[i].powi(t) * (TAU * f64::from(t) / periods[i] + phases[i]).sin()
                        / (1 + i) as f64
                })
                .sum()
        };
        ((0..260).map(value).collect(), periods, moduli)
    })
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn r_damped_sines_have_rank_2r_and_esprit_finds_them((series, periods, moduli) in damped_sines(), window in 30..120_usize) {
        let rank = 2 * periods.len();
        let ssa = Ssa::new(window).rank(rank + 2).decompose(&series)?;
        let sigma = ssa.singular_values();
        prop_assert!(sigma[rank - 1] > 1e-2 * sigma[0] && sigma[rank] < 1e-12 * sigma[0]);
        // The two eigentriples beyond the true rank add nothing.
        let roots = ssa.group(0..rank + 2)?.esprit()?;
        assert_near(&roots.iter().map(Root::period).collect::<Vec<_>>(), &periods.iter().flat_map(|&period| [period, -period]).collect::<Vec<_>>(), 1e-8);
        assert_near(&roots.iter().step_by(2).map(Root::rate).collect::<Vec<_>>(), &moduli.iter().map(|modulus| modulus.ln()).collect::<Vec<_>>(), 1e-10);
        let all = ssa.group(0..rank)?.recurrence()?.roots()?;
        prop_assert_eq!(all.len(), window - 1);
        prop_assert!(roots.iter().all(|root| all.iter().any(|other| (other.frequency - root.frequency).abs() + (other.modulus - root.modulus).abs() < 1e-8)));
    }

    #[test]
    fn both_forecasts_continue_them_exactly((series, periods, _) in damped_sines(), window in 30..120_usize, horizon in prop_oneof![Just(1), 0..60_usize]) {
        let settings = Ssa::new(window).rank(2 * periods.len());
        let (alone, both) = (settings.decompose(&series[..200])?, settings.decompose_channels(&[&series[..200], &series[20..160]])?);
        for continuation in [Continuation::Recurrent, Continuation::Vector] {
            let (first, second) = (&series[200..200 + horizon], &series[160..160 + horizon]);
            assert_near(&alone.group(0..alone.rank())?.forecast(horizon, continuation)?, first, 1e-8);
            assert_near(&both.group(0..both.rank())?.forecast(horizon, continuation)?, &[first, second].concat(), 1e-8);
        }
    }

    #[test]
    fn gap_filling_restores_them((series, periods, _) in damped_sines(), start in 40..200_usize) {
        let mut gappy = series.clone();
        (start..start + 8).chain([13, 241]).for_each(|gap| gappy[gap] = f64::NAN);
        let ssa = Ssa::new(100).rank(2 * periods.len());
        let capped = ssa.fill_gaps(&mut gappy.clone(), Refill::new().max_iter(2))?;
        prop_assert_eq!((capped.n_iter, capped.converged), (2, false));
        prop_assert!(ssa.fill_gaps(&mut gappy, Refill::new())?.converged);
        assert_near(&gappy, &series, 1e-7);
    }

    #[test]
    fn both_automatic_groupings_find_each_sines_pair((series, periods, _) in damped_sines()) {
        let ssa = Ssa::new(130).rank(2 * periods.len()).decompose(&series)?;
        let pairs: Vec<Vec<usize>> = (0..periods.len()).map(|i| vec![2 * i, 2 * i + 1]).collect();
        let indices = |groups: Vec<Group<'_>>| groups.iter().map(|group| group.indices().to_vec()).filter(|group| !group.is_empty()).collect::<Vec<_>>();
        prop_assert_eq!(&indices(isoclime::group_by_w_correlation(&ssa, periods.len())?), &pairs);
        prop_assert_eq!(&indices(ssa.groups_by_frequency(&[0.085, 0.2])?.into_iter().rev().collect()), &pairs);
    }

    #[test]
    fn centring_takes_out_a_level_and_double_centring_a_line(slope in -2.0..2.0, level in -1e3..1e3, truncated: bool) {
        let wave = |t: i32| (TAU * f64::from(t) / 12.0).sin();
        let ssa = Ssa::new(48).rank(6).solver(if truncated { Solver::Truncated } else { Solver::Dense });
        for (variant, means, slope) in [(Variant::Centered, 1, 0.0), (Variant::DoubleCentered, 2, slope)] {
            let line: Vec<f64> = (0..143).map(|t| level + slope * f64::from(t)).collect();
            let parts = ssa.variant(variant).decompose(&line.iter().zip(0..).map(|(line, t)| line + wave(t)).collect::<Vec<_>>())?;
            prop_assert!(parts.converged());
            assert_near(&parts.reconstruct(0..means)?, &line, 1e-9);
            assert_near(&parts.reconstruct(means..6)?, &(0..143).map(wave).collect::<Vec<_>>(), 1e-9);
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
    let (mut confident, mut predicted) = (Vec::new(), Vec::new());
    for seed in 0..60 {
        let series: Vec<f64> = Draws::new(seed)
            .red_noise(132, 0.0)
            .iter()
            .enumerate()
            .map(|(t, noise)| signal(t) + noise)
            .collect();
        let forecast = Bootstrap::new(Ssa::new(48).rank(2), 0..2)
            .level(0.9)
            .seed(seed)
            .forecast(&series[..120], 12)
            .unwrap();
        let inside = |[low, high]: [f64; 2], value: f64| f64::from(low <= value && value <= high);
        confident.extend((0..12).map(|step| inside(forecast.confidence[step], signal(120 + step))));
        predicted.extend((0..12).map(|step| inside(forecast.prediction[step], series[120 + step])));
    }
    assert_near(&[mean(confident), mean(predicted)], &[0.9, 0.9], 0.06);
}
