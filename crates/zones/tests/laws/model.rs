//! A model: stored, damaged, and applied to other series.

use approx::assert_abs_diff_eq;
use isoclime_cluster::{Euclidean, Method, Metric};
use isoclime_features::*;
use isoclime_test_support::*;
use isoclime_zones::*;
use proptest::prelude::*;
use proptest::sample::select;

use crate::series::{MONTHS, Network, SIDE, monthly, networks, square};

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn a_stored_model_gives_each_series_its_nearest_centre(
        network in networks(),
        method in select(&[Method::HkMeans, Method::KMeans][..]),
        paper: bool,
    ) {
        let source = network.source();
        let recipe = if paper { Recipe::Paper } else { Recipe::Standard };
        let zones = Zoning::new().k(3).recipe(recipe).method(method).fit(&source)?;
        let model = read_back(zones.model());
        let assigned = read_back(&model.assign(&source, ..)?);

        for (row, point) in zones.points().rows().enumerate() {
            let distance = |zone: usize| Euclidean.distance(point, &model.centers()[zone].point);
            let least = (0..3).map(distance).fold(f64::INFINITY, f64::min);
            assert_near(&[distance(assigned.nearest()[row]), assigned.distances()[row]], &[least; 2], 1e-12);
            let own = zones.labels()[row];
            prop_assert!(distance(own) <= model.centers()[own].radius + 1e-12);
        }
        prop_assert_eq!((assigned.nearest(), model.misplaced()), (zones.labels(), 0));
    }

    #[test]
    fn a_series_is_assigned_alike_whatever_comes_with_it(network in networks(), series in 0..8_usize) {
        let source = network.source();
        let zones = Zoning::new().k(3).fit(&source)?;
        let together = zones.model().assign(&source, 2003..=2010)?;
        let alone = zones.model().assign(&Excerpt::new(&source).series(&[series])?, 2003..2011)?;
        prop_assert_eq!(alone.period().to_string(), "2003-01 to 2010-12");
        prop_assert_eq!(alone.distances(), &together.distances()[series..=series]);
    }
}

fn two_climates() -> Network {
    Network { climates: [(5.0, 9.0), (18.0, 4.0)].repeat(4), is_grid: false, weather: 1 }
}

#[test]
fn a_fitted_zoning_assigns_new_series() {
    let halves = [(15.0, 0.0, 0.0), (18.0, 0.0, 0.0)];
    let zones = Zoning::new().k(2).fit(&monthly(&square(1, halves), MONTHS)).unwrap();
    let mut later = square(2, halves);
    later[..MONTHS].fill(f64::NAN);
    let found = zones.predict(&SeriesSet::monthly(2050, 1, &later, SIDE * SIDE).unwrap()).unwrap();
    assert_eq!((found[0], &found[1..]), (None, &zones.labels_by_series()[1..]));
    let annual = SeriesSet::new(TimeAxis::new(2000, 1, 1, MONTHS).unwrap(), &later).unwrap();
    assert!(zones.predict(&annual).is_err());
}

#[test]
fn variables_are_matched_by_name_and_must_measure_the_same() {
    let values = two_climates().values();
    let measuring = |values: &[f64], names: [&str; 2], unit: &str| {
        let variables = names.map(|name| Variable::new(name).with_unit(unit));
        SeriesSet::collect(&monthly(values, 144).measuring(variables).unwrap()).unwrap()
    };
    let model =
        Zoning::new().k(2).fit(&measuring(&values, ["a", "b"], "degC")).unwrap().model().clone();
    let distances =
        |source: SeriesSet<'_>| model.assign(&source, ..).map(|own| own.distances().to_vec());
    let expected = distances(measuring(&values, ["a", "b"], "°C")).unwrap();

    let swapped: Vec<f64> =
        values.chunks(288).flat_map(|pair| [&pair[144..], &pair[..144]].concat()).collect();
    assert_eq!(distances(measuring(&swapped, ["b", "a"], "")).unwrap(), expected);
    assert_eq!(distances(measuring(&values, ["x", "y"], "Celsius")).unwrap(), expected);
    let refusal = |source| distances(source).unwrap_err().to_string();
    assert!(
        refusal(measuring(&swapped, ["y", "a"], ""))
            .starts_with("the variable a has another place")
    );
    assert!(refusal(measuring(&values, ["a", "b"], "mm")).starts_with("a is in mm"));
}

#[test]
fn a_model_with_a_column_of_ones_own_asks_for_it() {
    let source = two_climates().source();
    let with_heights = |extractor: Extractor| {
        let heights = [900.0, 10.0, 950.0, 20.0, 1000.0, 30.0, 1050.0, 40.0];
        extractor.extract(&source).unwrap().with_column("height", &heights, None).unwrap()
    };
    let fit = Zoning::new().k(2).fit_features(&with_heights(Extractor::new())).unwrap();
    let model = read_back(fit.model());
    assert!(matches!(model.assign(&source, ..), Err(ZoningError::MissingColumn { .. })));
    assert_eq!(
        model.assign_features(&with_heights(model.extractor())).unwrap().nearest(),
        fit.labels()
    );
    let otherwise = with_heights(Extractor::new().recipe(Recipe::Paper));
    assert!(matches!(model.assign_features(&otherwise), Err(ZoningError::OtherExtraction)));
}

#[test]
fn what_is_damaged_is_refused_or_still_whole() {
    let source = two_climates().source();
    let zones = Zoning::new().k(2).stability(1).fit(&source).unwrap();
    let with_members = Zoning::new().k(2).contiguous(true).fit(&source).unwrap();
    assert!(with_members.model().misplaced() > 0);
    for model in [&zones, &with_members].into_iter().flat_map(|own| damaged_copies(own.model())) {
        let _ = model.assign(&source, 2001..=2005);
        if let Ok(assigned) = model.assign(&source, ..) {
            assert!(assigned.nearest().iter().all(|&zone| zone < model.k()));
        }
    }
    for copy in damaged_copies(&zones) {
        assert_eq!(copy.labels_by_series().iter().flatten().count(), copy.points().len());
        assert_eq!(copy.iter().count(), copy.fit().column_means(0).len());
        assert!(copy.trend_differences().all(|own| own.minus < own.zone));
    }
}

#[test]
fn a_variable_that_the_model_does_not_use_costs_no_series_its_zone() {
    let source = two_climates().source();
    let zones = Zoning::new().k(2).fit(&source).unwrap();
    let len = source.axis().len();
    let after_no_rain = |series: &[f64]| [&vec![f64::NAN; len], series].concat();
    let values: Vec<f64> = source.values().chunks(len).flat_map(after_no_rain).collect();
    let variables = [Variable::new("rain").as_amount(), source.variable(0)];
    let both = SeriesSet::new(source.axis(), values).unwrap().measuring(variables).unwrap();
    assert_eq!(zones.predict(&both).unwrap(), zones.labels_by_series());
}

const FORMAT_1: &str = include_str!("models/format_1.json");

/// The file is never to be written again: every later version must open it as it is.
#[test]
fn a_model_of_format_1_opens_whole_and_assigns_as_it_did() {
    let model: ZoneModel = serde_json::from_str(FORMAT_1).unwrap();
    assert_eq!(model.period().to_string(), "1931-01 to 2009-12");
    assert_eq!(model.variables(), [Variable::new("tmax").with_unit("degC")]);
    assert_eq!(model.centers().iter().map(|zone| zone.size).collect::<Vec<_>>(), [335, 662, 779]);
    assert_eq!((model.method(), model.columns().len()), ("hkmeans", 8));

    let month =
        |level: f64, swing: f64, t: usize| climate(level, 0.1, swing, t) + ((t * t) as f64).sin();
    let climates = [(16.0, 6.0), (20.0, 11.0), (25.0, 7.5)];
    let values: Vec<f64> = climates
        .iter()
        .flat_map(|&(level, swing)| (0..948).map(move |t| month(level, swing, t)))
        .collect();
    let assigned = model.assign(&monthly(&values, 948), ..).unwrap();
    assert_eq!(assigned.nearest(), [0, 1, 2]);
    // Worked out with NumPy, from the file and these series' features in version 0.1.0.
    for (found, expected) in assigned.distances().iter().zip([3.367933, 3.119693, 4.626843]) {
        assert_abs_diff_eq!(*found, expected, epsilon = 1e-5);
    }
}

#[test]
fn a_model_of_format_1_takes_no_square_roots() {
    let of_amounts = FORMAT_1.replace("\"amount\": false", "\"amount\": true");
    let values: Vec<f64> = (0..948).map(|t| climate(20.0, 0.1, 8.0, t)).collect();
    let [plain, amount] = [FORMAT_1, &of_amounts].map(|text| {
        let model: ZoneModel = serde_json::from_str(text).unwrap();
        read_back(&model).assign(&monthly(&values, 948), ..).unwrap().distances().to_vec()
    });
    assert_eq!(amount, plain);
}

/// This file too is never to be written again.
#[test]
fn a_model_of_format_2_opens_whole_and_assigns_as_it_did() {
    let model: ZoneModel = serde_json::from_str(include_str!("models/format_2.json")).unwrap();
    assert_eq!(model.variables(), [Variable::new("rain").with_unit("mm").as_total()]);
    assert_eq!((model.k(), model.columns().len()), (2, 10));

    let station = |(level, swing): (f64, f64)| {
        (0..240).map(move |t| climate(level, 0.0, swing, t) + ((t * t) as f64).sin())
    };
    let values: Vec<f64> = [(30.0, 12.0), (100.0, 30.0)].into_iter().flat_map(station).collect();
    let in_another_period = model.assign(&monthly(&values, 240), ..).unwrap();
    assert_eq!(in_another_period.nearest(), [0, 1]);
    // Both lie far beyond the file's radii, 0.068 and 0.084.
    assert_eq!(in_another_period.zones(), [None, None]);
    assert!(!read_back(&model).knows_its_ranges());
    let (year, month) = model.period().date(0);
    let assigned = model.assign(&SeriesSet::monthly(year, month, &values, 2).unwrap(), ..).unwrap();
    assert_eq!(assigned.nearest(), [0, 1]);
    // Worked out with NumPy, from the file and these series' features.
    assert_near(assigned.distances(), &[0.233383, 0.375731], 1e-5);
}

/// Nor is this one. It is of winters, and holds its members, which lie at -2.2, -1.6, -0.2, 9.4 and
/// 10.8 degrees in the first zone and at 11.5 in the second.
#[test]
fn a_model_of_format_3_opens_whole_and_assigns_as_it_did() {
    let model: ZoneModel = serde_json::from_str(include_str!("models/format_3.json")).unwrap();
    assert_eq!(
        (model.period().to_string().as_str(), model.misplaced()),
        ("1992 to 2010 (Dec to Feb)", 2)
    );

    let values: Vec<f64> = [10.0, 11.6, 17.0].iter().flat_map(|&level| [level; 240]).collect();
    let assigned = model.assign(&monthly(&values, 240), ..).unwrap();
    assert_eq!(assigned.zones(), [Some(0), Some(1), None]);
    // Worked out with Python, from the file.
    assert_near(assigned.distances(), &[1.023038, 0.010157, 0.826377], 1e-5);
}

#[test]
fn a_newer_or_damaged_model_gets_a_clear_error() {
    for (old, new, phrase) in [
        (
            "\"format\": 1",
            "\"format\": 1000",
            "has format 1000, and this version of isoclime reads",
        ),
        ("\"format\": 1,", "", "missing field `format`"),
        ("\"deviation\": ", "\"deviation\": -", "the column \"mu\" has a number that is negative"),
        ("\"point\": [", "\"point\": [0,", "zone 0, counted from 0, has 7 coordinates"),
        ("\"period\": 12", "\"period\": 0", "the period is 0"),
    ] {
        let error = serde_json::from_str::<ZoneModel>(&FORMAT_1.replacen(old, new, 1)).unwrap_err();
        assert!(error.to_string().contains(phrase), "{error}");
    }
}

#[test]
fn a_season_keeps_its_months_in_the_model_and_refuses_another() {
    let mut draws = isoclime_test_support::Draws::new(1);
    let values: Vec<f64> = (0..8 * 120).map(|i| (i / 480 * 9) as f64 + draws.normal()).collect();
    let season = |months: &[usize]| {
        let axis = isoclime_features::TimeAxis::of_months(1991, months[0], months, 120).unwrap();
        SeriesSet::new(axis, values.clone()).unwrap()
    };
    let zones = Zoning::new().k(2).fit(&season(&[6, 7, 8, 9])).unwrap();
    assert_eq!(zones.labels(), [0, 0, 0, 0, 1, 1, 1, 1]);
    let model = isoclime_test_support::read_back(zones.model());
    assert_eq!(model.period().to_string(), "1991-06 to 2020-09");
    let error = model.assign(&season(&[1, 2, 3, 4]), ..).unwrap_err();
    assert!(error.to_string().contains("the months [6, 7, 8, 9]"), "{error}");
}
