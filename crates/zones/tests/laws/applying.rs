//! Applying a model: in other units, over other periods, and to climates that it has never seen.

use isoclime_cluster::Method;
use isoclime_features::*;
use isoclime_test_support::*;
use isoclime_zones::*;
use proptest::prelude::*;
use proptest::sample::select;

use crate::series::{Network, networks};

/// The same series in another unit, and by another name.
fn as_variable(
    source: &SeriesSet<'_>,
    variable: Variable,
    change: fn(f64) -> f64,
) -> SeriesSet<'static> {
    let values: Vec<f64> = source.values().iter().copied().map(change).collect();
    SeriesSet::new(source.axis(), values).unwrap().measuring([variable]).unwrap()
}

fn tmax(unit: &str) -> Variable {
    Variable::new("tmax").with_unit(unit)
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn the_fitted_series_get_their_own_zones_back_under_every_method(
        network in networks(),
        method in select(Method::ALL),
        recipe in select(&[Recipe::Standard, Recipe::Paper, Recipe::Normals][..]),
        contiguous: bool,
        k in 1..5_usize,
    ) {
        let source = network.source();
        let zoning = Zoning::new().k(k).recipe(recipe).method(method).contiguous(contiguous);
        // A mixture can collapse on so few series.
        let Ok(zones) = zoning.fit(&source) else {
            prop_assert!(method.name().starts_with("gmm") || method.name().starts_with("som"));
            return Ok(());
        };
        let assigned = read_back(zones.model()).assign(&source, ..)?.zones_by_series();
        for (series, own) in zones.labels_by_series().into_iter().enumerate() {
            prop_assert!(own.is_none() || assigned[series] == own);
        }
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn kelvin_celsius_and_fahrenheit_agree(network in networks(), contiguous: bool, first in 2001..2006) {
        let source = network.source();
        let zones = Zoning::new().k(3).contiguous(contiguous).fit(&source)?;
        let expected = zones.model().assign(&source, first..)?;
        for other in [
            as_variable(&source, Variable::new("tasmax").with_unit("K"), |value| value + 273.15),
            as_variable(&source, tmax("degF"), |value| 1.8 * value + 32.0),
        ] {
            let found = zones.model().assign(&other, first..)?;
            prop_assert_eq!(found.zones(), expected.zones());
            assert_near(found.distances(), expected.distances(), 1e-6);
        }
    }
}

/// Sixty years at levels from 0 to 20, in kelvin. From 1991 the series are `warming` warmer, and
/// their weather has the other end's persistence.
fn gradient(count: usize, warming: f64, seed: u64) -> SeriesSet<'static> {
    let mut draws = Draws::new(seed);
    let mut values = Vec::new();
    for series in 0..count {
        let along = (series as f64 + draws.uniform()) / count as f64;
        let swing = 3.0 + 9.0 * draws.uniform();
        for (rise, persistence) in [(0.0, 0.8 - 0.8 * along), (warming, 0.8)] {
            let weather = draws.red_noise(360, persistence);
            values.extend(
                (0..360).map(|t| climate(273.0 + 20.0 * along + rise, 0.0, swing, t) + weather[t]),
            );
        }
    }
    let axis = TimeAxis::new(1961, 1, 12, 720).unwrap();
    SeriesSet::new(axis, values).unwrap().measuring([tmax("K")]).unwrap()
}

fn zoned(source: &dyn SeriesSource, k: usize) -> ZoneModel {
    let features = Extractor::new().years(1961..=1990).extract(source).unwrap();
    Zoning::new().k(k).fit_features(&features).unwrap().model().clone()
}

#[test]
fn under_warming_the_coldest_zone_shrinks_whatever_persistence_does() {
    let source = gradient(300, 0.7, 1);
    let model = zoned(&source, 3);
    let later = model.assign(&source, 1991..).unwrap();
    let in_coldest = later.nearest().iter().filter(|&&zone| zone == 0).count();
    assert!(later.is_by_level_and_season() && in_coldest < model.centers()[0].size);
    assert!(!model.assign(&source, ..).unwrap().is_by_level_and_season());
}

#[test]
fn what_is_hotter_than_any_fitted_series_has_no_analogue_and_nothing_else() {
    let source = gradient(300, 4.0, 1);
    let later = zoned(&source, 3).assign(&source, 1991..).unwrap();
    let is_novel: Vec<bool> = later.zones().iter().map(Option::is_none).collect();
    // Series 240 now has the level of the warmest, and each fifteen more add a degree.
    assert!(is_novel[270..].iter().all(|&novel| novel));
    assert!(is_novel[..240].iter().filter(|&&novel| novel).count() <= 2);
}

#[test]
fn other_places_and_years_of_the_same_climates_nearly_all_have_an_analogue() {
    let model = zoned(&gradient(80, 0.0, 1), 5);
    for years in [1961..=1990, 1991..=2020, 2011..=2020] {
        let others = model.assign(&gradient(400, 0.0, 2), years).unwrap();
        assert!(others.zones().iter().filter(|zone| zone.is_none()).count() <= 12);
    }
}

#[test]
fn the_default_period_is_the_fitted_one_as_far_as_the_source_has_it() {
    let source = gradient(20, 3.0, 1);
    let model = zoned(&source, 2);
    for (span, expected) in [
        (0..720, "1961-01 to 1990-12"),
        (1..720, "1961-02 to 1990-12"),
        (180..720, "1976-01 to 1990-12"),
        (300..720, "1986-01 to 2020-12"),
    ] {
        let assigned = model.assign(&Excerpt::new(&source).span(span).unwrap(), ..).unwrap();
        assert_eq!(assigned.period().to_string(), expected);
    }
}

#[test]
fn a_model_of_a_season_takes_that_season_from_months_and_refuses_another() {
    let source = gradient(20, 0.0, 1);
    let season = |first, last| Seasonal::new(&source, Months::new(first, last).unwrap()).unwrap();
    let zones = Zoning::new().k(3).fit(&season(12, 2)).unwrap();
    assert_eq!(zones.predict(&source).unwrap(), zones.labels_by_series());
    let error = read_back(zones.model()).assign(&season(6, 8), ..).unwrap_err().to_string();
    assert!(
        error.contains("for Dec to Feb, and these series hold one value a year for Jun"),
        "{error}"
    );
}

#[test]
fn rain_as_a_rate_gets_the_zones_of_its_totals() {
    let network = Network {
        climates: [(30.0, 9.0), (60.0, 20.0), (64.0, 3.0)].repeat(3),
        is_grid: false,
        weather: 1,
    };
    let totals =
        as_variable(&network.source(), Variable::new("rain").with_unit("mm").as_total(), |own| own);
    let zones = Zoning::new().k(3).fit(&totals).unwrap();
    let days = [31.0, 28.25, 31.0, 30.0, 31.0, 30.0, 31.0, 31.0, 30.0, 31.0, 30.0, 31.0];
    let by_second =
        totals.values().iter().zip(days.iter().cycle()).map(|(mm, days)| mm / days / 86_400.0);
    let flux = SeriesSet::new(totals.axis(), by_second.collect::<Vec<_>>()).unwrap();
    let flux = flux.measuring([Variable::new("pr").with_unit("kg m-2 s-1")]).unwrap();
    let [expected, found] = [&totals, &flux].map(|own| zones.model().assign(own, ..).unwrap());
    assert_near(found.distances(), expected.distances(), 1e-6);
}

#[test]
fn a_months_total_is_not_taken_for_the_mean_of_its_days() {
    let network =
        Network { climates: [(30.0, 9.0), (60.0, 20.0)].repeat(4), is_grid: false, weather: 1 };
    for unit in ["mm", ""] {
        let gauge = Variable::new("gauge").with_unit(unit);
        let totals = as_variable(&network.source(), gauge.clone().as_total(), |own| own);
        let means = as_variable(&network.source(), gauge, |own| own / 30.0);
        for (fitted, other) in [(&totals, &means), (&means, &totals)] {
            let error = Zoning::new().k(2).fit(fitted).unwrap().predict(other).unwrap_err();
            assert!(error.to_string().contains("totals"), "{error}");
        }
    }
}

#[test]
fn other_variables_and_doubtful_units_are_refused() {
    let source = gradient(20, 0.0, 1);
    let model = zoned(&source, 2);
    let same: fn(f64) -> f64 = |value| value;
    for (variable, change, phrase) in [
        (
            Variable::new("tasmin").with_unit("K"),
            same,
            "fitted to tmax, and these series measure tasmin",
        ),
        (tmax("degrees_R"), same, "tmax is in degrees_R, which cannot be converted to K"),
        (tmax(""), |value| value - 273.15, "state its unit for the new series"),
    ] {
        let error = model.assign(&as_variable(&source, variable, change), ..).unwrap_err();
        assert!(error.to_string().contains(phrase), "{error}");
    }
    assert!(model.assign(&as_variable(&source, tmax(""), same), ..).is_ok());
}

#[test]
fn zones_that_no_climate_can_give_back_are_not_applied() {
    // The two ends of a row of cells are the same to the last bit, and cannot be one piece.
    let mut values =
        Network { climates: vec![(5.0, 9.0), (18.0, 4.0)], is_grid: true, weather: 1 }.values();
    values.extend_from_within(..144);
    let source = SeriesSet::monthly(2001, 1, &values, 3).unwrap();
    let source = source.with_sites(Sites::grid(&[0.0, 1.0, 2.0], &[0.0]).unwrap()).unwrap();
    let zones = Zoning::new().k(2).contiguous(true).fit(&source).unwrap();
    assert!(matches!(zones.predict(&source), Err(ZoningError::NotByClimate { misplaced: 1 })));
}
