//! Gaps, spans and prototypes.

use isoclime_features::*;
use isoclime_test_support::*;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::series::{monthly, station};

/// The mean of the pairs of a value and a weight whose value is there.
fn weighted_mean(terms: impl Iterator<Item = (f64, f64)>) -> f64 {
    let known: Vec<(f64, f64)> = terms.filter(|(value, _)| !value.is_nan()).collect();
    let total: f64 = known.iter().map(|(_, weight)| weight).sum();
    known.iter().map(|(value, weight)| value * weight).sum::<f64>() / total
}

/// Fits each seasonal series' normals and their shared signal in turn, until they settle.
fn alternating_means(series: &[Vec<f64>], weights: &[f64]) -> Vec<f64> {
    let len = series[0].len();
    let mut signal = vec![0.0; len];
    let mut normals = vec![[0.0; 4]; series.len()];
    let over_series = |value: &dyn Fn(usize) -> f64| {
        weighted_mean((0..series.len()).map(|s| (value(s), weights[s])))
    };
    for _ in 0..200 {
        for (values, normals) in series.iter().zip(&mut normals) {
            for (season, normal) in normals.iter_mut().enumerate() {
                *normal =
                    weighted_mean((season..len).step_by(4).map(|t| (values[t] - signal[t], 1.0)));
            }
        }
        signal = (0..len).map(|t| over_series(&|s| series[s][t] - normals[s][t % 4])).collect();
    }
    (0..len).map(|t| signal[t] + over_series(&|s| normals[s][t % 4])).collect()
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn a_prototype_equals_alternating_means(
        mut series in vec(vec(-3.0..3.0, 41), 6),
        weights in vec(0.5..1.5, 6),
        gaps in vec((2..6_usize, 0..41_usize), 0..50),
        step in 1..=4_usize,
    ) {
        for (own, t) in gaps {
            series[own][t] = f64::NAN;
        }
        let source = SeriesSet::new(TimeAxis::new(2000, step, 4, 41)?, series.concat())?;
        let prototype = prototypes(&source, &[0; 6], Some(&weights))?;
        assert_near(prototype.values(), &alternating_means(&series, &weights), 1e-8);
    }

    #[test]
    fn leading_and_trailing_gaps_are_trimmed_and_keep_the_time_origin(
        lead in 0..60_usize,
        trail in 0..60_usize,
    ) {
        let mut series = station(1);
        series[..lead].fill(f64::NAN);
        series[948 - trail..].fill(f64::NAN);
        let year = 1931 + lead as i32 / 12;
        let own = SeriesSet::monthly(year, lead % 12 + 1, &series[lead..948 - trail], 1)?;
        let mut expected = Extractor::new().extract(&own)?.values().to_vec();
        expected[0] -= (lead / 12 * 12) as f64 * expected[1];
        let padded = Extractor::new().start(1931, 1).extract(&monthly(&series, 948))?;
        assert_near(padded.values(), &expected, 1e-10);
    }
}

#[test]
fn every_series_is_used_listed_or_counted() {
    let good = &station(1)[..120];
    let blanked = |is_missing: fn(usize) -> bool| {
        (0..120).map(|t| if is_missing(t) { f64::NAN } else { good[t] }).collect::<Vec<_>>()
    };
    let rows = [
        blanked(|t| t % 5 == 0),
        blanked(|t| t < 25),
        blanked(|t| t % 12 == 6 && t > 24),
        vec![4.0; 120],
        blanked(|_| true),
    ];
    let paper = Extractor::new().recipe(Recipe::Paper).start(1931, 1);
    let features = paper.extract(&monthly(&rows.concat(), 120)).unwrap();
    assert_eq!(
        (features.series_numbers(), features.details(0)[0].filled, features.empty_count()),
        (&[0][..], 23, 1)
    );
    let reasons = [
        Exclusion::Coverage { coverage: 95.0 / 120.0, needed: 0.8 },
        Exclusion::RareStep { step: 7, period: 12, count: 2 },
        Exclusion::Constant,
    ];
    assert_eq!(
        features
            .excluded()
            .iter()
            .map(|excluded| (excluded.series, excluded.reason))
            .collect::<Vec<_>>(),
        (1..).zip(reasons).collect::<Vec<_>>()
    );
}

#[test]
fn the_default_period_keeps_most_series_among_spans_with_most_values() {
    let series = station(1);
    let period = |starts: &[usize]| {
        let values: Vec<f64> = starts
            .iter()
            .flat_map(|&start| {
                series
                    .iter()
                    .enumerate()
                    .map(move |(t, &value)| if t < 12 * start { f64::NAN } else { value })
            })
            .collect();
        let features = Extractor::new().extract(&monthly(&values, 948)).unwrap();
        (features.axis().date(0).0, features.len(), features.excluded().len())
    };
    assert_eq!(period(&[0, 0, 0]), (1931, 3, 0));
    // Four late stations of 40 years cover 80% of the last 50.
    assert_eq!(period(&[0, 39, 39, 39, 39]), (1960, 5, 0));
    assert_eq!(period(&[0, 0, 0, 0, 50]), (1931, 4, 1));
}

#[test]
fn filled_rain_can_be_kept_from_going_negative() {
    let rain: Vec<f64> = (0..240)
        .map(|t| {
            if t % 48 == 3 {
                f64::NAN
            } else {
                100.0 * f64::from(t % 12 == 0) + f64::from(t % 5 == 0)
            }
        })
        .collect();
    let least = |extractor: Extractor| {
        let parts = extractor
            .profile(TimeAxis::new(2000, 1, 12, 240).unwrap(), &rain, 0)
            .unwrap()
            .components;
        (0..240).map(|t| parts.trend[t] + parts.season[t] + parts.residual[t]).fold(0.0, f64::min)
    };
    assert!(least(Extractor::new()) < -1.0 && least(Extractor::new().non_negative(&[0])) > -1e-9);
}

#[test]
fn shifting_the_south_lines_the_seasons_up() {
    let mut draws = Draws::new(1);
    let values: Vec<f64> = (0..720)
        .map(|i| climate(10.0, 0.0, if i < 360 { 6.0 } else { -6.0 }, i) + 0.1 * draws.normal())
        .collect();
    let both = monthly(&values, 360)
        .with_sites(Sites::stations(vec![[0.0, 40.0], [0.0, -40.0]]).unwrap())
        .unwrap();
    let [plain, shifted] =
        [false, true].map(|shift| Extractor::new().shift_south(shift).extract(&both).unwrap());
    assert_near(
        &[-plain.row(1)[3], shifted.row(1)[3], shifted.row(0)[3]],
        &[plain.row(0)[3]; 3],
        0.05,
    );
    assert!(Extractor::new().shift_south(true).extract(&monthly(&values, 360)).is_err());
}

#[test]
fn spans_that_no_station_bridges_keep_their_common_trend() {
    let value = |i: usize| {
        if (i / 720) % 2 == i % 720 / 360 {
            climate((i / 720) as f64, 0.3, 5.0, i % 720)
        } else {
            f64::NAN
        }
    };
    let values: Vec<f64> = (0..4 * 720).map(value).collect();
    let prototype = prototypes(&monthly(&values, 720), &[0; 4], None).unwrap();
    assert_relative(
        &[Trend::of_annual_means(prototype.axis(), prototype.values()).unwrap().per_decade],
        &[0.3],
        1e-3,
    );
}

#[test]
fn series_that_can_never_be_used_do_not_choose_the_period() {
    let series = station(1);
    let value = |i: usize| match (i / 720, i % 720) {
        (0 | 1, t @ ..360) => series[t],
        (2.., t @ 360..) if t % 12 > 0 => series[t],
        _ => f64::NAN,
    };
    let values: Vec<f64> = (0..6 * 720).map(value).collect();
    assert_eq!(Extractor::new().extract(&monthly(&values, 720)).unwrap().series_numbers(), [0, 1]);
}

#[test]
fn a_constant_variable_has_a_say_in_the_period_only_where_it_can_be_used() {
    // Three stations without snow end after twenty years, when two with snow begin.
    let of_station = |number: usize| {
        let mut tmean = station(1)[..480].to_vec();
        let mut snow = if number < 3 { vec![0.0; 480] } else { tmean.clone() };
        let closed = if number < 3 { 240..480 } else { 0..240 };
        tmean[closed.clone()].fill(f64::NAN);
        snow[closed].fill(f64::NAN);
        [tmean, snow].concat()
    };
    let values: Vec<f64> = (0..5).flat_map(of_station).collect();
    let both = monthly(&values, 480).measuring(["tmean", "snow"].map(Variable::new)).unwrap();
    for (recipe, usable) in [(Recipe::Standard, &[0, 1, 2][..]), (Recipe::Paper, &[3, 4])] {
        let features = Extractor::new().recipe(recipe).extract(&both).unwrap();
        assert_eq!(features.series_numbers(), usable);
    }
}
