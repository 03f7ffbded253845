//! Features of complete series.

use std::f64::consts::TAU;

use approx::assert_relative_eq;
use isoclime_features::*;
use isoclime_test_support::*;
use proptest::prelude::*;

use crate::series::{monthly, station};

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn planted_coefficients_come_back_at_any_period_start_and_length(
        period in prop::sample::select(vec![1, 2, 3, 4, 5, 7, 12, 24, 52]),
        years in 20..40_usize,
        extra in 0..60_usize,
        step in 0..60_usize,
        seed: u64,
    ) {
        let step = step % period + 1;
        let axis = TimeAxis::new(1950, step, period, years * period + extra)?;
        let c1 = if period > 2 { 3.0 } else { 0.0 };
        let c2 = if period > 1 { -4.0 } else { 0.0 };
        let mut draws = Draws::new(seed);
        let value = |t: usize| {
            let year = t as f64 / period as f64;
            let season = c1 * (TAU * year).sin() + c2 * (TAU * year).cos();
            10.0 + 0.05 * year + season + 0.01 * draws.normal()
        };
        let series: Vec<f64> = (step..step + axis.len()).map(value).collect();
        let profile = Extractor::new().profile(axis, &series, 0)?;

        for (name, planted) in [("mu", 10.0), ("beta", 0.05 / period as f64), ("c1", c1), ("c2", c2)] {
            // A period too short to have a wave has no column for it.
            prop_assert_eq!(profile.feature(name).is_some(), planted != 0.0);
            assert_relative(&[profile.feature(name).unwrap_or(0.0)], &[planted], 0.02);
        }
        prop_assert_eq!(profile.feature("phi_w").is_some(), period > 3);
        let Components { trend, season, residual, .. } = &profile.components;
        let sum: Vec<f64> = (0..axis.len()).map(|t| trend[t] + season[t] + residual[t]).collect();
        assert_near(&sum, &series, 1e-12);
        assert_relative(&[profile.trend_per_decade()], &[0.5], 0.05);
    }

    #[test]
    fn an_offset_moves_mu_and_nothing_else(seed: u64, offset in -300.0..300.0) {
        let series = station(seed);
        let moved: Vec<f64> = series.iter().map(|value| value + offset).collect();
        let mut expected = Extractor::new().extract(&monthly(&series, 948))?.values().to_vec();
        expected[0] += offset;
        assert_near(Extractor::new().extract(&monthly(&moved, 948))?.values(), &expected, 1e-10);
    }

    #[test]
    fn the_mean_in_the_details_is_that_of_the_normals(seed: u64, months in 36..100_usize) {
        let series = &station(seed)[..months];
        let source = monthly(series, months);
        let expected = Extractor::new().profile(source.axis(), series, 0)?.mean();
        let found = Extractor::new().extract(&source)?.details(0)[0].mean;
        assert_relative_eq!(found, expected, max_relative = 1e-12);
    }
}

#[test]
fn a_series_features_depend_on_it_alone() {
    let values: Vec<f64> = (0..9).flat_map(station).collect();
    let together = Extractor::new().extract(&monthly(&values, 948)).unwrap();
    for (row, series) in values.chunks(948).enumerate() {
        let alone = Extractor::new().extract(&monthly(series, 948)).unwrap();
        assert_eq!(alone.values(), together.row(row));
    }
    let several = monthly(&values, 948).with_variables(3).unwrap();
    let blocks = Extractor::new().extract(&several).unwrap();
    assert_eq!((blocks.width(), blocks.values()), (3 * together.width(), together.values()));
}

#[test]
fn the_papers_recipe_reports_where_its_assumptions_fail() {
    let holds = |offset: f64| {
        let values: Vec<f64> = station(1).iter().map(|value| value + offset).collect();
        let features = Extractor::new().recipe(Recipe::Paper).extract(&monthly(&values, 948));
        features.unwrap().details(0)[0].assumptions_hold()
    };
    assert!(holds(0.0) && !holds(-20.0));
}

#[test]
fn months_choose_the_same_stretch_at_any_step() {
    for (period, first, last) in [(1, 1, 1), (4, 1, 2), (12, 3, 6), (360, 61, 180), (365, 60, 181)]
    {
        let values = Draws::new(1).red_noise(10 * period, 0.0);
        let source =
            SeriesSet::new(TimeAxis::new(2000, 1, period, values.len()).unwrap(), values).unwrap();
        let spring_to_summer = Extractor::new().start_month(2002, 3).end_month(2007, 6);
        let axis = spring_to_summer.excerpt(&source).unwrap().axis();
        assert_eq!([axis.date(0), axis.date(axis.len() - 1)], [(2002, first), (2007, last)]);
    }
}

#[test]
fn settings_that_name_nothing_are_errors() {
    let series = station(1);
    let refusal =
        |extractor: Extractor| extractor.extract(&monthly(&series, 948)).unwrap_err().to_string();
    assert!(refusal(Extractor::new().non_negative(&[99])).contains("`non_negative` is 99"));
    assert!(refusal(Extractor::new().start_month(1950, 13)).contains("the month is 13"));
    assert!(refusal(Extractor::new().start(2050, 1)).starts_with("no step of the record"));
}

#[test]
fn the_trend_filter_gives_white_noise_a_negative_phi() {
    let features =
        Extractor::new().extract(&monthly(&Draws::new(1).red_noise(100 * 948, 0.0), 948)).unwrap();
    assert_near(
        &[4, 5, 6].map(|column| mean((0..100).map(|row| features.row(row)[column]))),
        &[-0.24; 3],
        0.03,
    );
}

#[test]
fn each_harmonic_takes_the_route_that_the_record_allows() {
    let routes = |months: usize, half_year: f64| {
        let mut draws = Draws::new(4);
        let series: Vec<f64> = (0..months)
            .map(|t| {
                climate(0.0, 0.0, 8.0, t)
                    + half_year * (TAU * t as f64 / 6.0).sin()
                    + draws.normal()
            })
            .collect();
        Extractor::new()
            .extract(&monthly(&series, months))
            .map(|features| features.details(0)[0].routes)
    };
    assert_eq!(routes(72, 4.0).unwrap(), [Route::Eigentriples; 2]);
    assert_eq!(routes(600, 0.0).unwrap(), [Route::Eigentriples, Route::LeastSquares]);
    assert_eq!([routes(71, 4.0).unwrap(), routes(36, 4.0).unwrap()], [[Route::LeastSquares; 2]; 2]);
    assert!(matches!(routes(35, 4.0), Err(FeatureError::TooShort { len: 35, needed: 36, .. })));
}
