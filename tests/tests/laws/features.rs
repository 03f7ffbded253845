//! Features of complete series, and zones from them.

use std::f64::consts::TAU;
use std::ops::ControlFlow;

use isoclime::ZoningError;
use isoclime::features::{FeatureError, Route};
use isoclime::prelude::*;
use isoclime_tests::*;
use proptest::prelude::*;

fn in_unit(factor: f64, offset: f64) -> SeriesSet<'static> {
    let values: Vec<f64> = GRID.values().iter().map(|value| factor * value + offset).collect();
    SeriesSet::new(GRID.axis(), values).unwrap().with_sites(GRID.sites().unwrap().clone()).unwrap()
}

#[test]
fn an_offset_moves_mu_and_nothing_else() {
    let expected = Extractor::new().extract(&*GRID).unwrap();
    for offset in [-20.0, 273.15] {
        let moved = Extractor::new().extract(&in_unit(1.0, offset)).unwrap();
        let back: Vec<f64> = moved
            .values()
            .iter()
            .enumerate()
            .map(|(i, value)| value - if i % 8 == 0 { offset } else { 0.0 })
            .collect();
        assert_near(&back, expected.values(), 1e-10);
    }
}

#[test]
fn any_unit_gives_the_same_zones() {
    let expected = Zoning::new().k(4).fit(&*GRID).unwrap();
    for (factor, offset) in [(1.8, 32.0), (1.0, 273.15), (1e-300, 0.0), (1e300, 0.0)] {
        let zones = Zoning::new().k(4).fit(&in_unit(factor, offset)).unwrap();
        assert_eq!(zones.labels(), expected.labels());
        assert_relative(
            &[zones.get(0).unwrap().trend_per_decade()],
            &[factor * expected.get(0).unwrap().trend_per_decade()],
            1e-9,
        );
    }
    assert!(expected.iter().map(|zone| zone.profile().mean()).is_sorted());
}

#[test]
fn zones_do_not_depend_on_the_thread_count() {
    let values = grid_series(6);
    let zone = || {
        let zones = Zoning::new().stability(3).fit(&monthly(&values, 948)).unwrap();
        let described = (
            zones.features().clone(),
            zones.iter().cloned().collect::<Vec<_>>(),
            zones.k_choice().cloned(),
        );
        (
            described,
            zones.labels().to_vec(),
            zones.hopkins(),
            zones.half_record_agreement(),
            zones.stability().cloned(),
        )
    };
    assert!(on_threads(1, zone) == on_threads(3, zone));
}

#[test]
fn a_series_features_depend_on_it_alone() {
    let values = grid_series(200);
    let (together, several) = (
        Extractor::new().extract(&monthly(&values, 948)).unwrap(),
        monthly(&values, 948).with_variables(3).unwrap(),
    );
    for (row, series) in values.chunks(948).enumerate() {
        assert_eq!(
            Extractor::new().extract(&monthly(series, 948)).unwrap().values(),
            together.row(row)
        );
    }
    let blocks = Extractor::new().extract(&several).unwrap();
    assert_eq!((blocks.width(), blocks.values()), (24, together.values()));
}

#[test]
fn the_papers_recipe_reports_where_its_assumptions_fail() {
    let holds = |offset: f64| {
        let values: Vec<f64> = grid_series(1776).iter().map(|value| value + offset).collect();
        Extractor::new().recipe(Recipe::Paper).extract(&monthly(&values, 948)).unwrap().details(0)
            [0]
        .assumptions_hold()
    };
    assert!(holds(0.0) && !holds(-20.0));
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

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn planted_coefficients_come_back_at_any_period_start_and_length(period in prop::sample::select(vec![1, 2, 3, 4, 5, 7, 12, 24, 52]), years in 20..40_usize, extra in 0..60_usize, step in 0..60_usize, seed: u64) {
        let (mut draws, step) = (Draws::new(seed), step % period + 1);
        let axis = TimeAxis::new(1950, step, period, years * period + extra)?;
        let (c1, c2) = (if period > 2 { 3.0 } else { 0.0 }, if period > 1 { -4.0 } else { 0.0 });
        let value = |t: f64| 10.0 + 0.05 * t / period as f64 + c1 * (TAU * t / period as f64).sin() + c2 * (TAU * t / period as f64).cos() + 0.01 * draws.normal();
        let series: Vec<f64> = (step..step + axis.len()).map(|t| t as f64).map(value).collect();
        let profile = Extractor::new().profile(axis, &series, 0)?;
        let planted = [10.0, 0.05 / period as f64, c1, c2].into_iter().filter(|&value| value != 0.0).collect::<Vec<_>>();
        assert_relative(&profile.features[..planted.len()], &planted, 0.02);
        prop_assert_eq!(profile.features.len(), planted.len() + if period > 3 { 4 } else { 3 });
        let parts = &profile.components;
        assert_near(&(0..axis.len()).map(|t| parts.trend[t] + parts.season[t] + parts.residual[t]).collect::<Vec<_>>(), &series, 1e-12);
        assert_relative(&[profile.trend_per_decade()], &[0.5], 0.05);
    }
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

#[test]
fn impossible_requests_are_errors() {
    let mut values = grid_series(600);
    assert!(matches!(
        Zoning::new().k(4).fit(&monthly(&values, 948)),
        Err(ZoningError::K { k: 4, usable: 3 })
    ));
    assert!(matches!(
        Zoning::new().fit(&monthly(&values[..948], 948)),
        Err(ZoningError::TooFewSeries { usable: 1, .. })
    ));
    assert!(matches!(
        Zoning::new().fit(&monthly(&values[..948].repeat(3), 948)),
        Err(ZoningError::AllAlike)
    ));
    assert!(matches!(
        Zoning::new().fit_with_progress(&monthly(&values, 948), |_, done, _| if done > 0 {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }),
        Err(ZoningError::Cancelled)
    ));
    assert!(matches!(
        Extractor::new().start(2050, 1).extract(&monthly(&values, 948)),
        Err(FeatureError::EmptySpan { .. })
    ));
    values[948 + 13] = f64::INFINITY;
    assert!(
        Zoning::new()
            .fit(&monthly(&values, 948))
            .unwrap_err()
            .to_string()
            .starts_with("series 1 is inf at 1932-02")
    );
}
