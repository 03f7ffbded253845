//! The trend of every series.

use isoclime_features::*;
use isoclime_test_support::*;
use proptest::prelude::*;

fn annual(years: usize, values: Vec<f64>) -> SeriesSet<'static> {
    SeriesSet::new(TimeAxis::new(1901, 1, 1, years).unwrap(), values).unwrap()
}

fn noise(seed: u64, count: usize, years: usize, persistence: f64) -> Vec<f64> {
    let mut draws = Draws::new(seed);
    (0..count).flat_map(|_| draws.red_noise(years, persistence)).collect()
}

/// Sen's slope with its interval, and Mann-Kendall's z, straight from their definitions.
fn by_sorting(series: &[f64]) -> [f64; 4] {
    let known: Vec<(usize, f64)> =
        series.iter().copied().enumerate().filter(|own| !own.1.is_nan()).collect();
    let mut slopes = Vec::new();
    for (i, (time, value)) in known.iter().enumerate() {
        slopes.extend(known[..i].iter().map(|(t, v)| 10.0 * (value - v) / (time - t) as f64));
    }
    slopes.sort_by(f64::total_cmp);
    // Each of t tied values takes its share of t (t - 1) (2t + 5) off.
    let term = |t: usize| ((t - 1) * (2 * t + 5)) as f64;
    let tied = |value: f64| known.iter().filter(|own| own.1 == value).count();
    let variance: f64 = known.iter().map(|own| term(known.len()) - term(tied(own.1))).sum();
    let deviation = (variance / 18.0).sqrt();
    let score: f64 = slopes.iter().filter(|&&own| own != 0.0).map(|own| own.signum()).sum();
    let z = if score == 0.0 { 0.0 } else { (score - score.signum()) / deviation };

    let count = slopes.len();
    let rank =
        |side: f64| ((count as f64 + side * 1.959964 * deviation) / 2.0).round_ties_even() as usize;
    let median = (slopes[(count - 1) / 2] + slopes[count / 2]) / 2.0;
    [median, slopes[rank(-1.0).max(1) - 1], slopes[rank(1.0).min(count - 1)], z]
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn sen_and_mann_kendall_follow_their_definitions_with_ties_and_gaps(
        seed: u64,
        years in 6_usize..130,
        slope in -0.2..0.2_f64,
        grain in prop::sample::select(vec![1e-9, 0.25, 4.0]),
        gaps in prop::sample::select(vec![0.0, 0.3]),
    ) {
        let mut draws = Draws::new(seed);
        let mut year = |t: usize| match t > 2 && draws.uniform() < gaps {
            true => f64::NAN,
            false => ((slope * t as f64 + draws.normal()) / grain).round().abs() * grain,
        };
        let series: Vec<f64> = (0..years).map(&mut year).collect();
        // An amount keeps its extremes, so no value is discarded.
        let source = annual(years, series.clone()).measuring([Variable::new("rain").as_amount()]).unwrap();
        let found = Trending::new().fit(&source).unwrap().all()[0];
        assert_near(&[found.sen.per_decade, found.sen.low, found.sen.high, found.z], &by_sorting(&series), 1e-10);
        prop_assert_eq!(Some(found.least_squares), Trend::of_annual_means(source.axis(), &series));
        prop_assert!((0.0..=1.0).contains(&found.p));
    }
}

#[test]
fn a_series_with_ties_and_gaps_matches_scipy_and_pymannkendall() {
    let gap = f64::NAN;
    let series =
        [3.0, 1.0, 4.0, 1.0, gap, 9.0, 2.0, 6.0, 5.0, gap, gap, 8.0, 9.0, 7.0, 9.0, 3.0, 12.0, 8.0];
    let found = Trending::new().fit(&annual(18, series.to_vec())).unwrap().all()[0];
    let sen = found.sen;
    assert_near(
        &[sen.per_decade, sen.low, sen.high, found.z],
        &[4.2857142857, 1.4285714286, 7.0000000000, 2.3950155709],
        1e-9,
    );
    assert_eq!((sen.years, found.first_year, found.last_year), (15, 1901, 1918));
}

#[test]
fn on_red_noise_at_most_8_percent_have_p_under_5_percent() {
    for years in [20, 40, 79, 150] {
        for persistence in [0.0, 0.3, 0.5, 0.7] {
            let source = annual(years, noise(years as u64, 4000, years, persistence));
            let trends = Trending::new().fit(&source).unwrap();
            let share = mean(trends.all().iter().map(|own| f64::from(own.p < 0.05)));
            assert!((0.015..=0.08).contains(&share), "{share} of {years} years at {persistence}");
        }
    }
}

#[test]
fn a_map_keeps_its_false_discoveries_to_a_tenth_and_finds_the_real_trends() {
    let mut values = noise(1, 4000, 60, 0.3);
    for (i, value) in values[..1000 * 60].iter_mut().enumerate() {
        *value += 0.05 * (i % 60) as f64;
    }
    let trends = Trending::new().fit(&annual(60, values)).unwrap();
    let found = |some: &[SeriesTrend]| some.iter().filter(|own| own.significant).count();
    let (real, chance) = (found(&trends.all()[..1000]), found(&trends.all()[1000..]));
    assert!(real > 900 && chance * 10 <= real + chance, "{real} and {chance}");

    let passes =
        |p: f64| p <= 0.1 * trends.all().iter().filter(|own| own.p <= p).count() as f64 / 4000.0;
    let threshold = trends.all().iter().map(|own| own.p).filter(|&p| passes(p)).fold(0.0, f64::max);
    assert!(trends.all().iter().all(|own| own.significant == (own.p <= threshold)));
}

#[test]
fn a_smooth_warming_that_speeds_up_is_significant() {
    let weather = noise(2, 1, 86, 0.0);
    let values = (0..86).map(|t| 0.0004 * (t * t) as f64 + 0.03 * t as f64 + 0.15 * weather[t]);
    assert!(Trending::new().fit(&annual(86, values.collect())).unwrap().all()[0].p < 0.01);
}

#[test]
fn only_complete_years_count_and_totals_add_up() {
    // July 1950 to June 1991. Each month gains 1 mm a year, and March 1960 is a mark for a gap.
    let mut values: Vec<f64> = (6..498).map(|t| (50 + t / 12 + 10 * (t % 12)) as f64).collect();
    values[116] = -99.9;
    let rain = SeriesSet::monthly(1950, 7, &values, 1).unwrap();
    let rain = rain.measuring([Variable::new("rain").as_total()]).unwrap();
    let trends = Trending::new().fit(&rain).unwrap();
    let own = trends.all()[0];
    assert_eq!((own.first_year, own.last_year, own.sen.years), (1951, 1990, 39));
    assert_near(&[own.sen.per_decade, own.least_squares.per_decade], &[120.0; 2], 1e-6);
    assert_eq!(trends.wild_values(), 1);

    let winters = Seasonal::new(&rain, Months::new(12, 2).unwrap()).unwrap();
    let own = Trending::new().years(1961..=1980).fit(&winters).unwrap().all()[0];
    assert_eq!((own.sen.per_decade, own.sen.years), (30.0, 20));
    assert_eq!(Trending::new().min_coverage(1.0).fit(&rain).unwrap().too_short(), [0]);
}

#[test]
fn years_with_the_same_months_in_another_order_are_ties() {
    let mut draws = Draws::new(3);
    let month = |month: usize| 0.1 * (month * month) as f64 + 3.3;
    let values: Vec<f64> = (0..30).flat_map(|_| draws.permutation(12)).map(month).collect();
    let own =
        Trending::new().fit(&SeriesSet::monthly(1961, 1, &values, 1).unwrap()).unwrap().all()[0];
    assert_eq!([own.sen.low, own.sen.high, own.z, own.p], [0.0, 0.0, 0.0, 1.0]);
}

#[test]
fn trends_do_not_depend_on_threads_and_bad_settings_are_refused() {
    let source = annual(50, noise(4, 300, 50, 0.2));
    let on = |threads| on_threads(threads, || Trending::new().fit(&source).unwrap());
    assert_eq!(on(1), on(3));
    assert!(Trending::new().false_discovery_rate(f64::NAN).fit(&source).is_err());
    assert!(Trending::new().years(1949..=2000).fit(&source).is_err());
    let error = Trending::new().fit(&annual(5001, vec![0.0; 5001])).unwrap_err();
    assert!(error.to_string().contains("at most 5,000"));
}

#[test]
fn trends_read_back_and_no_damaged_copy_causes_a_panic() {
    let mut values = noise(5, 5, 30, 0.0);
    values[15..30].iter_mut().for_each(|value| *value += 8.0);
    let trends = Trending::new().fit(&annual(30, values)).unwrap();
    assert!(trends.all()[0].step.is_some());
    assert_eq!(read_back(&trends), trends);
    survives_damage(&trends, |copy| {
        assert!(copy.comparable(0).count() <= copy.by_series(0).len());
    });
}
