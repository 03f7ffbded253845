//! Trend intervals and resampled records.

use isoclime_features::*;
use isoclime_test_support::*;

use crate::series::monthly;

const MONTHS: usize = 600;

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
