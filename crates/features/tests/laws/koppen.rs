//! The Köppen-Geiger classes.

use std::collections::BTreeSet;

use isoclime_features::*;
use isoclime_test_support::*;

/// Normals that swing about a mean and peak in July; a negative swing peaks in January.
fn months(level: f64, swing: f64) -> [f64; 12] {
    std::array::from_fn(|month| climate(level, 0.0, swing, month))
}

fn class(heat: [f64; 12], rain: [f64; 12]) -> String {
    Koppen::of(&heat, &rain).unwrap().to_string()
}

#[test]
fn each_threshold_lies_where_the_rules_put_it() {
    let wet = [100.0; 12];
    let with_month = |month: usize, value: f64, mut rest: [f64; 12]| {
        rest[month] = value;
        rest
    };
    for (heat, rain, expected) in [
        ([18.0; 12], with_month(0, 60.0, wet), "Af"),
        ([18.0; 12], with_month(0, 59.0, wet), "Am"),
        ([18.0; 12], with_month(0, 53.0, wet), "Aw"),
        (with_month(0, 17.9, [18.0; 12]), wet, "Cfb"),
        // Even rain at 20 degrees has a threshold of 54: 540 mm, and 270 for a desert.
        ([20.0; 12], [45.0; 12], "Aw"),
        ([20.0; 12], [44.9; 12], "BSh"),
        ([20.0; 12], [22.4; 12], "BWh"),
        ([17.9; 12], [22.4; 12], "BSk"),
        (months(12.0, 10.0), wet, "Cfa"),
        (months(10.0, 10.0), wet, "Dfb"),
        (months(10.0, 9.9), wet, "Cfb"),
        (months(6.0, 5.0), wet, "Cfc"),
        (months(5.0, 5.0), wet, "ET"),
        (months(-5.0, 5.0), wet, "EF"),
        (months(-13.0, 25.0), wet, "Dfc"),
        (months(-13.1, 25.0), wet, "Dfd"),
        (months(12.0, 6.0), with_month(6, 33.0, wet), "Csb"),
        (months(12.0, 6.0), with_month(6, 34.0, wet), "Cfb"),
        (months(12.0, 6.0), with_month(0, 9.9, wet), "Cwb"),
        (months(12.0, 6.0), with_month(0, 10.0, wet), "Cfb"),
        // Dry in both halves of the year: the wetter half decides.
        (months(12.0, 6.0), with_month(6, 9.0, with_month(0, 5.0, wet)), "Cwb"),
        (months(12.0, 6.0), with_month(6, 5.0, with_month(0, 9.0, wet)), "Csb"),
        // 360 mm are enough at 15 degrees only if they fall in winter.
        (months(15.0, 8.0), months(30.0, -29.0), "Csa"),
        (months(15.0, 8.0), months(30.0, 29.0), "BSk"),
    ] {
        assert_eq!(class(heat, rain), expected, "{heat:?} {rain:?}");
    }
}

#[test]
fn there_are_thirty_classes_and_the_same_in_both_hemispheres() {
    let mut draws = Draws::new(1);
    let mut found = BTreeSet::new();
    for _ in 0..200_000 {
        let heat = months(60.0 * draws.uniform() - 25.0, 35.0 * draws.uniform().powi(2));
        let level = 250.0 * draws.uniform().powi(2);
        let rain = months(level, level * (2.0 * draws.uniform() - 1.0));
        let southern = |months: [f64; 12]| std::array::from_fn(|month| months[(month + 6) % 12]);
        assert_eq!(class(heat, rain), class(southern(heat), southern(rain)));
        found.insert(class(heat, rain));
    }
    assert_eq!(found.len(), 30);
}

#[test]
fn a_source_has_the_classes_of_its_normals_in_any_unit_and_from_any_month() {
    let station = |units: [&str; 2], heat: fn(f64) -> f64, rain: fn(f64) -> f64| {
        let from_may = |normals: [f64; 12]| (4..52).map(move |month| normals[month % 12]);
        let values =
            from_may(months(15.0, 8.0)).map(heat).chain(from_may(months(30.0, -29.0)).map(rain));
        let variables =
            [Variable::new("t").with_unit(units[0]), Variable::new("p").with_unit(units[1])];
        let axis = TimeAxis::new(2001, 5, 12, 48)?;
        let source = SeriesSet::new(axis, values.collect::<Vec<_>>())?.measuring(variables)?;
        Ok::<_, FeatureError>(Koppen::of_series(&source, 0, 1, axis)?[0].unwrap().to_string())
    };
    assert_eq!(station(["", ""], |own| own, |own| own).unwrap(), "Csa");
    assert_eq!(station(["degF", "in"], |own| 1.8 * own + 32.0, |own| own / 25.4).unwrap(), "Csa");
    assert_eq!(
        station(["K", "kg m-2 s-1"], |own| own + 273.15, |own| own / 2.63e6).unwrap(),
        "Csa"
    );
    assert!(
        station(["", ""], |own| own + 273.15, |own| own)
            .unwrap_err()
            .to_string()
            .contains("true unit")
    );
    assert!(station(["mm", "K"], |own| own, |own| own).is_err());
}

#[test]
fn a_maximum_is_no_mean_temperature() {
    let both = [Variable::new("tasmax"), Variable::new("pr")];
    let source = SeriesSet::monthly(2001, 1, &[20.0; 72], 2).unwrap().measuring(both).unwrap();
    let error = Koppen::of_series(&source, 0, 1, source.axis()).unwrap_err();
    assert!(matches!(error, FeatureError::NoMeanTemperature { .. }));
}
