//! The recipe of level and season alone.

use std::f64::consts::TAU;

use isoclime_features::*;
use isoclime_test_support::*;
use proptest::prelude::*;
use proptest::sample::select;

/// Some twenty years of a temperature and of rain, with a gap in about one step of ten.
fn station(period: usize, start: usize, seed: u64) -> SeriesSet<'static> {
    let axis = TimeAxis::new(2001, 1 + start % period, period, 20 * period).unwrap();
    let mut draws = Draws::new(seed);
    let mut value = |t: usize| match draws.uniform() {
        ..0.1 => f64::NAN,
        _ => 30.0 + 5.0 * (TAU * t as f64 / period as f64).sin() + draws.normal(),
    };
    let values: Vec<f64> = (0..2 * axis.len()).map(&mut value).collect();
    let variables = [Variable::new("t"), Variable::new("rain").as_amount()];
    SeriesSet::new(axis, values).unwrap().measuring(variables).unwrap()
}

fn extractor() -> Extractor {
    Extractor::new().recipe(Recipe::Normals).min_coverage(0.85)
}

/// The mean of the normals and their Fourier coefficients, by name.
fn plain_features(axis: TimeAxis, series: &[f64]) -> Vec<(&'static str, f64)> {
    let period = axis.period();
    let normal = |step: usize| {
        let at_step = (0..axis.len()).filter(|&i| axis.date(i).1 == step).map(|i| series[i]);
        mean(at_step.filter(|value| !value.is_nan()))
    };
    let wave = |cycles: usize, function: fn(f64) -> f64| {
        let at = |step: usize| function(TAU * (cycles * step) as f64 / period as f64);
        mean((1..=period).map(|step| at(step) * normal(step)))
            / mean((1..=period).map(|step| at(step).powi(2)))
    };
    let waves = [("c1", 1, f64::sin as fn(f64) -> f64), ("c2", 1, f64::cos), ("c3", 2, f64::sin)];
    let all = waves.into_iter().chain([("c4", 2, f64::cos as _), ("mu", 0, f64::cos as _)]);
    all.map(|(name, cycles, function)| (name, wave(cycles, function))).collect()
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn the_features_are_the_mean_and_the_waves_of_the_normals(
        period in select(&[1, 2, 3, 4, 5, 12][..]),
        start in 0..12_usize,
        seed: u64,
    ) {
        let source = station(period, start, seed);
        let features = extractor().min_coverage(0.0).over(source.axis()).extract(&source)?;
        let (heat, rain) = source.values().split_at(source.axis().len());
        let roots: Vec<f64> = rain.iter().map(|value| value.sqrt()).collect();
        let mut compared = 0;
        for (variable, series) in [("t", heat), ("rain", &roots)] {
            for (name, expected) in plain_features(source.axis(), series) {
                if let Some(found) = features.column(&format!("{variable}_{name}")) {
                    assert_near(&found, &[expected], 1e-10);
                    compared += 1;
                }
            }
        }
        prop_assert_eq!((compared, features.width()), (2 * period.min(5), compared));
        let mean_rain = plain_features(source.axis(), rain)[4].1;
        assert_near(&[read_back(&features).details(0)[1].mean], &[mean_rain], 1e-10);
    }

    #[test]
    fn a_sliding_window_has_the_features_of_its_years(
        period in select(&[1, 4, 12][..]),
        start in 0..12_usize,
        window in 5..15_i32,
        seed: u64,
    ) {
        let source = station(period, start, seed);
        let yearly = Yearly::new(&extractor(), &source)?;
        let rows = yearly.sliding(&[0], 2001..=2020, window)?.remove(0);
        prop_assert_eq!(rows.len(), (21 - window) as usize * yearly.width());
        for (first, row) in (2001..).zip(rows.chunks(yearly.width())) {
            let expected = extractor().years(first..=first + window - 1).extract(&source)?;
            prop_assert_eq!(expected.is_empty(), row.iter().any(|value| value.is_nan()));
            if !expected.is_empty() {
                assert_near(row, expected.row(0), 1e-10);
            }
        }
    }
}

#[test]
fn the_years_add_up_to_the_difference_between_two_periods() {
    let mut draws = Draws::new(1);
    let values: Vec<f64> = (0..360).map(|t| climate(9.0, 0.5, 7.0, t) + draws.normal()).collect();
    let source = SeriesSet::monthly(2001, 1, &values, 1).unwrap();
    let periods = [2001..=2010, 2021..=2030];
    let [early, late] = periods.clone().map(|own| extractor().years(own).extract(&source).unwrap());

    let years: Vec<i32> = periods.iter().cloned().flatten().collect();
    let yearly = Yearly::new(&extractor(), &source).unwrap();
    let rows = yearly.with_weather(&[0], &periods, &years, <[f64]>::to_vec).unwrap().remove(0);
    for column in 0..5 {
        let mean_of =
            |years: std::ops::Range<usize>| mean(years.map(|year| rows[5 * year + column]));
        let expected = late.row(0)[column] - early.row(0)[column];
        assert_near(&[mean_of(10..20) - mean_of(0..10)], &[expected], 1e-10);
    }
}

#[test]
fn they_are_the_level_and_season_of_the_standard_recipe_but_for_a_trifle() {
    let mut draws = Draws::new(1);
    let month = |i: usize| climate(9.0, 0.3, 7.0, i % 360) + draws.normal();
    let values: Vec<f64> = (0..50 * 360).map(month).collect();
    let source = SeriesSet::monthly(1991, 1, &values, 50).unwrap();
    let normals = extractor().extract(&source).unwrap();
    let standard = Extractor::new().extract(&source).unwrap();
    let with_level = standard.values_with_level();
    for (j, column) in normals.columns().iter().enumerate() {
        let own = standard.position(column.name()).unwrap();
        let difference =
            |row: usize| normals.row(row)[j] - with_level[row * standard.width() + own];
        let error = normals.sampling_errors(None).unwrap()[j];
        assert!(mean((0..50).map(|row| difference(row).abs())) < 0.5 * error, "{}", column.name());
    }
}
