//! Weights, verdicts, stability and intervals.

use isoclime::features::Resampled;
use isoclime::prelude::*;
use isoclime_tests::*;

const MONTHS: usize = 600;
const SIDE: usize = 12;

/// A square of cells. Each has the `(level, trend, persistence)` of its half, and weather that is
/// the sum of that in the 3 x 3 cells around it.
fn square(seed: u64, halves: [(f64, f64, f64); 2]) -> Vec<f64> {
    let shocks = Draws::new(seed).red_noise((SIDE + 2) * (SIDE + 2) * MONTHS, 0.0);
    let series = |cell: usize| {
        let ((level, trend, persistence), mut weather) = (halves[2 * cell / (SIDE * SIDE)], 0.0);
        let shocks = &shocks;
        (0..MONTHS).map(move |t| {
            let shock: f64 = (0..9)
                .map(|near| {
                    shocks[((cell / SIDE + near / 3) * (SIDE + 2) + cell % SIDE + near % 3)
                        * MONTHS
                        + t]
                        / 3.0
                })
                .sum();
            weather = persistence * weather + (1.0 - persistence * persistence).sqrt() * shock;
            climate(level - trend * MONTHS as f64 / 240.0, trend, 7.0, t) + weather
        })
    };
    (0..SIDE * SIDE).flat_map(series).collect()
}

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
        assert!(!zones.exceeds_noise() && zones.feature_weights() == [1.0; 8]);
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
fn on_anomalies_the_season_gets_no_weight() {
    let anomalies = |series: &[f64]| {
        (0..948)
            .map(|t| series[t] - mean(series[t % 12..].iter().step_by(12).copied()))
            .collect::<Vec<_>>()
    };
    let values: Vec<f64> = grid_series(4).chunks(948).flat_map(anomalies).collect();
    let zones = Zoning::new().k(3).fit(&monthly(&values, 948)).unwrap();
    assert_eq!(zones.feature_weights()[2..4], [0.0, 0.0], "{:?}", zones.signals());
}

#[test]
fn a_users_weights_choose_the_features() {
    let values = grid_series(10);
    let zone = |weights: Vec<f64>| {
        Zoning::new()
            .k(2)
            .feature_weights(FeatureWeights::Custom(weights))
            .fit(&monthly(&values, 948))
    };
    let by_trend = zone(vec![0.0, 2.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]).unwrap();
    let slopes =
        Points::from_vec((0..178).map(|row| by_trend.features().row(row)[1]).collect(), 1).unwrap();
    assert_eq!(
        Partition::from_labels(by_trend.labels()).labels(),
        HkMeans::new(2).fit(&slopes).unwrap().labels()
    );
    assert!(
        zone(vec![1.0; 7]).is_err() && zone(vec![-1.0; 8]).is_err() && zone(vec![0.0; 8]).is_err()
    );
}

#[test]
fn intervals_cover_the_true_trend_on_red_noise() {
    for (years, persistence) in [(30, 0.0), (30, 0.4), (60, 0.0), (60, 0.3), (60, 0.6), (100, 0.5)]
    {
        let (axis, mut draws) =
            (TimeAxis::new(1950, 1, 1, years).unwrap(), Draws::new(years as u64));
        let covers = |_| {
            let series: Vec<f64> = draws
                .red_noise(years, persistence)
                .iter()
                .zip(0..)
                .map(|(noise, year)| noise + 0.02 * f64::from(year))
                .collect();
            let trend = Trend::of_annual_means(axis, &series).unwrap();
            f64::from(trend.low <= 0.2 && 0.2 <= trend.high)
        };
        let coverage = mean((0..3000).map(covers));
        println!("{years} years at persistence {persistence}: {coverage:.3}");
        assert!((0.90..=0.98).contains(&coverage), "{coverage} for {years} years at {persistence}");
    }
}

#[test]
fn an_interval_equals_a_worked_example() {
    // The residuals are 1, -1, -1, 1 twice over: r = -1/8, so r' = 1/4 and 2.8 degrees of freedom.
    let series: Vec<f64> = [1.0, -1.0, -1.0, 1.0]
        .repeat(2)
        .iter()
        .zip(0..)
        .map(|(residual, year)| residual + 0.5 * f64::from(year))
        .collect();
    let trend = Trend::of_annual_means(TimeAxis::new(2000, 1, 1, 8).unwrap(), &series).unwrap();
    let reach = 10.0 * 3.314_991 * (8.0_f64 / 2.8 / 42.0).sqrt();
    assert_near(&[trend.low, trend.per_decade, trend.high], &[5.0 - reach, 5.0, 5.0 + reach], 1e-5);
}

#[test]
fn monthly_and_difference_intervals_cover_and_shared_weather_cancels() {
    let (axis, mut draws) = (TimeAxis::new(1950, 4, 12, MONTHS).unwrap(), Draws::new(3));
    let (mut july, mut difference) = (Vec::new(), Vec::new());
    for _ in 0..1000 {
        let shared = draws.red_noise(MONTHS, 0.7);
        let [first, second] = [0.3, 0.2].map(|trend| {
            let own = draws.red_noise(MONTHS, 0.7);
            (0..MONTHS)
                .map(|t| {
                    climate(10.0, if t % 12 == 3 { 2.0 * trend } else { trend }, 5.0, t)
                        + shared[t]
                        + 0.1 * own[t]
                })
                .collect::<Vec<_>>()
        });
        let (whole, month, gap) = (
            Trend::of_annual_means(axis, &first).unwrap(),
            Trend::of_step(axis, &first, 7).unwrap(),
            Trend::of_difference(axis, &first, &second).unwrap(),
        );
        assert!(gap.high - gap.low < 0.5 * (whole.high - whole.low) && whole.years == 49);
        july.push(f64::from((month.low..month.high).contains(&0.6)));
        difference.push(f64::from((gap.low..gap.high).contains(&(0.1 * 13.0 / 12.0))));
    }
    assert_near(&[mean(july), mean(difference)], &[0.94; 2], 0.04);
}

#[test]
fn resampling_keeps_trend_season_and_gaps_and_moves_weather_alike() {
    let weather = Draws::new(5).red_noise(MONTHS, 0.0);
    let mut values: Vec<f64> = (0..2 * MONTHS)
        .map(|i| {
            climate(5.0, if i < MONTHS { 0.0 } else { 1.0 }, 6.0, i % MONTHS) + weather[i % MONTHS]
        })
        .collect();
    (values[7], values[MONTHS + 7]) = (f64::NAN, f64::NAN);
    let drawn = SeriesSet::collect(&Resampled::new(&monthly(&values, MONTHS), 1, 0)).unwrap();
    let (first, second) = drawn.values().split_at(MONTHS);
    assert!((0..MONTHS).all(|t| first[t].is_nan() == (t == 7)
        && (t == 7 || (second[t] - first[t] - t as f64 / 120.0).abs() < 1e-9)));
    let left = mean((8..MONTHS).map(|t| (first[t] - climate(5.0, 0.0, 6.0, t)).powi(2)));
    let moved = mean((8..MONTHS).map(|t| (first[t] - values[t]).powi(2)));
    assert!((0.7..1.3).contains(&left) && moved > 1.4);
}

#[test]
fn a_fitted_zoning_assigns_new_series() {
    let zones = Zoning::new().k(4).fit(&*GRID).unwrap();
    assert_eq!(zones.predict(&*GRID).unwrap(), zones.labels_by_series());

    let halves = [(15.0, 0.0, 0.0), (18.0, 0.0, 0.0)];
    let zones = Zoning::new().k(2).fit(&monthly(&square(1, halves), MONTHS)).unwrap();
    let mut later = square(2, halves);
    later[..MONTHS].fill(3.0);
    let found = zones.predict(&SeriesSet::monthly(2050, 1, &later, SIDE * SIDE).unwrap()).unwrap();
    assert_eq!((found[0], &found[1..]), (None, &zones.labels_by_series()[1..]));
    assert!(
        zones
            .predict(&SeriesSet::new(TimeAxis::new(2000, 1, 1, MONTHS).unwrap(), &later).unwrap())
            .is_err()
    );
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
