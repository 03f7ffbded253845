//! Gaps, spans and prototypes.

use isoclime::features::{Exclusion, prototypes};
use isoclime::prelude::*;
use isoclime_tests::*;
use proptest::prelude::*;

/// The mean error and the mean absolute error of each feature, with a tenth of each series of the
/// example grid blanked in holes of this length.
fn errors_from_holes(length: usize) -> (Vec<f64>, Vec<f64>) {
    let (values, mut draws) = (grid_series(1), Draws::new(7));
    let mut gappy = values.clone();
    for series in gappy.chunks_mut(948) {
        let (offset, slots) = (draws.below(length), 948 / length - usize::from(length > 1));
        for slot in &draws.permutation(slots)[..(94.8 / length as f64).round() as usize] {
            series[offset + slot * length..][..length].fill(f64::NAN);
        }
    }
    let [whole, filled] = [&values, &gappy]
        .map(|values| Extractor::new().start(1931, 1).extract(&monthly(values, 948)).unwrap());
    let errors = |column: usize| {
        (0..1776).map(|row| filled.row(row)[column] - whole.row(row)[column]).collect::<Vec<_>>()
    };
    (
        (0..8).map(|column| mean(errors(column))).collect(),
        (0..8).map(|column| mean(errors(column).into_iter().map(f64::abs))).collect(),
    )
}

#[test]
fn filling_a_tenth_of_the_grid_biases_no_feature() {
    for length in [1, 12] {
        let (bias, absolute) = errors_from_holes(length);
        println!("holes of {length}: bias {bias:.4?}, mean absolute error {absolute:.4?}");
        assert_near(&bias[2..4], &[0.0; 2], 0.03);
        assert_near(&bias[4..], &[0.0; 4], 0.02);
        assert!(length > 1 || absolute[4] < 0.02);
    }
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
        let values: Vec<f64> = (0..40 * 720).map(value).collect();
        let zones = Zoning::new()
            .extractor(Extractor::new().min_coverage(0.5).start(1931, 1))
            .k(1)
            .fit(&monthly(&values, 720))
            .unwrap();
        let zone = zones.get(0).unwrap();
        println!("planted {planted}, found {}", zone.trend_per_decade());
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

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn a_prototype_equals_alternating_means(seed: u64, missing in 0.0..0.3, step in 1..=4_usize) {
        let (mut draws, len) = (Draws::new(seed), 41);
        let weights: Vec<f64> = (0..6).map(|_| 0.5 + draws.uniform()).collect();
        let values: Vec<f64> = (0..6 * len).map(|i| if i >= 2 * len && draws.uniform() < missing { f64::NAN } else { (i / len) as f64 + draws.normal() }).collect();
        let weighted_mean = |terms: Vec<(f64, f64)>| {
            let known = || terms.iter().filter(|term| !term.0.is_nan());
            known().map(|(value, weight)| value * weight).sum::<f64>() / known().map(|term| term.1).sum::<f64>()
        };
        let (mut signal, mut normals) = (vec![0.0; len], Vec::new());
        for _ in 0..200 {
            normals = (0..24).map(|i| weighted_mean((i % 4..len).step_by(4).map(|t| (values[i / 4 * len + t] - signal[t], 1.0)).collect())).collect();
            signal = (0..len).map(|t| weighted_mean((0..6).map(|s| (values[s * len + t] - normals[4 * s + t % 4], weights[s])).collect())).collect();
        }
        let expected: Vec<f64> = (0..len).map(|t| signal[t] + weighted_mean((0..6).map(|s| (normals[4 * s + t % 4], weights[s])).collect())).collect();
        assert_near(prototypes(&SeriesSet::new(TimeAxis::new(2000, step, 4, len)?, &values)?, &[0; 6], Some(&weights))?.values(), &expected, 1e-8);
    }

    #[test]
    fn leading_and_trailing_gaps_are_trimmed_and_keep_the_time_origin(lead in 0..60_usize, trail in 0..60_usize) {
        let series = grid_series(1776);
        let padded: Vec<f64> = (0..948).map(|t| if (lead..948 - trail).contains(&t) { series[t] } else { f64::NAN }).collect();
        let own = SeriesSet::monthly(1931 + lead as i32 / 12, lead % 12 + 1, &series[lead..948 - trail], 1)?;
        let mut expected = Extractor::new().extract(&own)?.values().to_vec();
        expected[0] -= (lead / 12 * 12) as f64 * expected[1];
        assert_near(Extractor::new().start(1931, 1).extract(&monthly(&padded, 948))?.values(), &expected, 1e-10);
    }
}

#[test]
fn every_series_is_used_listed_or_counted() {
    let good = &grid_series(1776)[..120];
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
    let features = Extractor::new().start(1931, 1).extract(&monthly(&rows.concat(), 120)).unwrap();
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
    let series = grid_series(1776);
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
    let series = grid_series(1776);
    let value = |i: usize| match (i / 720, i % 720) {
        (0 | 1, t @ ..360) => series[t],
        (2.., t @ 360..) if t % 12 > 0 => series[t],
        _ => f64::NAN,
    };
    let values: Vec<f64> = (0..6 * 720).map(value).collect();
    assert_eq!(Extractor::new().extract(&monthly(&values, 720)).unwrap().series_numbers(), [0, 1]);
}
