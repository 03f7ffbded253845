//! Weights, verdicts, stability and trends.

use isoclime_features::*;
use isoclime_test_support::*;
use isoclime_validity::adjusted_rand_index;
use isoclime_zones::*;

use crate::series::{MONTHS, SIDE, monthly, square};

#[test]
fn one_climate_with_correlated_weather_gets_the_noise_verdict_and_low_stability() {
    for seed in 0..4 {
        let zones = Zoning::new()
            .k(3)
            .stability(20)
            .fit(&monthly(&square(seed, [(15.0, 0.1, 0.2); 2]), MONTHS))
            .unwrap();
        let stability = mean(zones.stability().unwrap().jaccard().to_vec());
        println!(
            "noise: stability {stability:.2}, agreement {:.2}",
            zones.half_record_agreement().unwrap()
        );
        assert!(!zones.exceeds_noise() && !zones.are_distinct());
        assert!(zones.feature_weights().iter().all(|&weight| weight > 0.0));
        assert!(stability < 0.6 && zones.half_record_agreement().unwrap() < 0.2);
    }
}

#[test]
fn planted_zones_come_back_with_high_stability() {
    let truth: Vec<usize> = (0..SIDE * SIDE).map(|cell| 2 * cell / (SIDE * SIDE)).collect();
    for (feature, other) in [(0, (16.0, 0.0, 0.0)), (1, (15.0, 0.4, 0.0)), (4, (15.0, 0.0, 0.6))] {
        let zones = Zoning::new()
            .k(2)
            .stability(20)
            .fit(&monthly(&square(9, [(15.0, 0.0, 0.0), other]), MONTHS))
            .unwrap();
        let stability = zones.stability().unwrap();
        println!("planted in feature {feature}: stability {:.2?}", stability.jaccard());
        assert!(
            zones.exceeds_noise() && adjusted_rand_index(zones.labels(), &truth).unwrap() > 0.95
        );
        assert!(
            stability.jaccard().iter().all(|&jaccard| jaccard > 0.9)
                && mean(stability.confidence().to_vec()) > 0.95
        );
        let shares = zones.feature_shares();
        assert!(shares.iter().all(|&share| share <= shares[feature]));
        assert_near(&[shares.iter().sum()], &[1.0], 1e-12);
    }
}

#[test]
fn short_series_do_not_turn_noise_into_signal() {
    let mut values = square(1, [(15.0, 0.1, 0.0); 2]);
    values.chunks_mut(MONTHS).step_by(2).for_each(|series| series[120..].fill(f64::NAN));
    let zones = Zoning::new()
        .extractor(Extractor::new().start(1931, 1).min_coverage(0.1))
        .k(2)
        .fit(&monthly(&values, MONTHS))
        .unwrap();
    assert!(zones.features().len() == SIDE * SIDE && !zones.exceeds_noise());
}

#[test]
fn a_prototype_of_staggered_stations_has_the_planted_trend_and_no_other() {
    for planted in [0.3, 0.0] {
        let mut draws = Draws::new(2);
        // The cold half ends early and the warm half starts late, which fools a plain mean.
        let value = |i: usize| match (i / 720 % 2, i % 720) {
            (0, 480..) | (1, ..240) => f64::NAN,
            (warm, t) => {
                climate(8.0 + 9.0 * warm as f64, planted, 5.0 + 3.0 * warm as f64, t)
                    + 0.2 * draws.normal()
            }
        };
        let values: Vec<f64> = (0..160 * 720).map(value).collect();
        let zones = Zoning::new()
            .extractor(Extractor::new().min_coverage(0.5).start(1931, 1))
            .k(1)
            .fit(&monthly(&values, 720))
            .unwrap();
        let zone = zones.get(0).unwrap();
        assert_near(
            &[zone.trend_per_decade(), 120.0 * zone.profile().features[1]],
            &[planted; 2],
            0.003,
        );
        assert_eq!(
            (zones.features().details(1)[0].first, zones.features().details(0)[0].last),
            (240, 479)
        );
    }
}
