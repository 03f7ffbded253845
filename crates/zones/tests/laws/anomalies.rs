//! Regions whose years go up and down together.

use isoclime_cluster::{Agglomerative, Method, Points};
use isoclime_features::*;
use isoclime_test_support::*;
use isoclime_validity::adjusted_rand_index;
use isoclime_zones::*;

/// Monthly series in turn of each of `regions`, which share this much of their weather. Their
/// levels, seasons, trends and sizes have nothing to do with the regions.
fn planted(
    seed: u64,
    count: usize,
    months: usize,
    regions: usize,
    shared: f64,
) -> SeriesSet<'static> {
    let mut draws = Draws::new(seed);
    let weathers: Vec<Vec<f64>> = (0..regions).map(|_| draws.red_noise(months, 0.0)).collect();
    let mut values = Vec::new();
    for series in 0..count {
        let [level, trend, swing, size] = [30.0, 5.0, 9.0, 3.0].map(|most| most * draws.uniform());
        for (t, weather) in weathers[series % regions].iter().enumerate() {
            let weather = shared.sqrt() * weather + (1.0 - shared).sqrt() * draws.normal();
            values.push(climate(level, trend, swing, t) + (1.0 + size) * weather);
        }
    }
    SeriesSet::new(TimeAxis::new(1991, 1, 12, months).unwrap(), values).unwrap()
}

fn by_anomalies() -> Zoning {
    Zoning::new().recipe(Recipe::Anomalies)
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Each complete series less its fit to twelve months and a line, with a length of 1.
fn standardised(source: &SeriesSet<'_>) -> Vec<Vec<f64>> {
    let len = source.axis().len();
    let of_month = |month: usize| (0..len).map(|t| f64::from(t % 12 == month)).collect();
    let line = (0..len).map(|t| t as f64).collect();
    let mut basis: Vec<Vec<f64>> = Vec::new();
    let rest = |mut own: Vec<f64>, basis: &[Vec<f64>]| {
        for axis in basis {
            let along = dot(&own, axis);
            own.iter_mut().zip(axis).for_each(|(value, axis)| *value -= along * axis);
        }
        let length = dot(&own, &own).sqrt();
        own.iter().map(|value| value / length).collect::<Vec<f64>>()
    };
    for column in (0..12).map(of_month).chain([line]) {
        basis.push(rest(column, &basis));
    }
    source.values().chunks(len).map(|own| rest(own.to_vec(), &basis)).collect()
}

fn agreement(zones: &Zones, regions: usize) -> f64 {
    let truth: Vec<usize> = (0..zones.labels().len()).map(|series| series % regions).collect();
    adjusted_rand_index(zones.labels(), &truth).unwrap()
}

#[test]
fn scores_keep_the_correlations_and_ward_gives_the_regions_of_the_full_matrix() {
    // More steps than series, and more series than steps.
    for (count, months) in [(40, 240), (150, 60)] {
        let source = planted(1, count, months, 4, 0.3);
        let series = standardised(&source);
        let zones = by_anomalies().method(Method::Ward).k(4).fit(&source).unwrap();
        let table = zones.features();
        for (a, b) in (0..count).flat_map(|a| (0..a).map(move |b| (a, b))) {
            assert_near(&[dot(table.row(a), table.row(b))], &[dot(&series[a], &series[b])], 1e-9);
        }
        let points = Points::from_vec(series.concat(), months).unwrap();
        let full = Agglomerative::ward().fit(&points).unwrap().cut(4).unwrap();
        assert_eq!(adjusted_rand_index(zones.labels(), full.labels()).unwrap(), 1.0);
    }
}

#[test]
fn planted_regions_are_found_with_their_number_whatever_the_climates() {
    for (seed, count, months, regions) in [(1, 60, 360, 3), (2, 300, 240, 5), (3, 48, 600, 6)] {
        let zones =
            by_anomalies().stability(3).fit(&planted(seed, count, months, regions, 0.5)).unwrap();
        assert_eq!((zones.k(), agreement(&zones, regions)), (regions, 1.0));
        assert!(zones.are_distinct() && zones.exceeds_noise());
        assert_eq!(zones.half_record_agreement(), Some(1.0));
        assert_eq!(zones.stability().unwrap().jaccard(), vec![1.0; regions]);
    }
}

#[test]
fn unrelated_series_make_no_regions_to_rely_on() {
    for (count, months) in [(20, 600), (60, 600), (300, 120)] {
        let zones = by_anomalies().fit(&planted(4, count, months, 1, 0.0)).unwrap();
        assert!(!zones.exceeds_noise() && !zones.are_distinct(), "{count} x {months}");
    }
}

#[test]
fn the_correlations_of_the_zones_are_those_of_their_mean_series() {
    let source = planted(5, 30, 120, 2, 0.6);
    let zones = by_anomalies().k(2).fit(&source).unwrap();
    let series = standardised(&source);
    let members = |zone: usize| series.iter().zip(zones.labels()).filter(move |own| *own.1 == zone);
    let centre =
        |zone| (0..120).map(|t| mean(members(zone).map(|own| own.0[t]))).collect::<Vec<_>>();
    let correlation = |a: &[f64], b: &[f64]| dot(a, b) / (dot(a, a) * dot(b, b)).sqrt();
    let within = |zone| mean(members(zone).map(|own| correlation(own.0, &centre(zone))));
    let found = zones.covariation().unwrap();
    assert_near(&found.within, &[within(0), within(1)], 1e-9);
    assert_near(&found.between[0], &[1.0, correlation(&centre(0), &centre(1))], 1e-9);
    assert_eq!(read_back(&zones).covariation(), Some(found));
}

#[test]
fn a_stored_model_places_other_stations_with_gaps_but_refuses_other_years() {
    let all = planted(6, 90, 240, 3, 0.6);
    let fitted = Excerpt::new(&all).series(&Vec::from_iter(0..60)).unwrap();
    let zones = by_anomalies().k(3).fit(&fitted).unwrap();
    let model = read_back(zones.model());
    assert_eq!(model.assign(&fitted, ..).unwrap().zones_by_series(), zones.labels_by_series());

    let mut values = all.values()[60 * 240..].to_vec();
    values.iter_mut().step_by(11).for_each(|value| *value = f64::NAN);
    let others = SeriesSet::new(all.axis(), values).unwrap();
    let expected: Vec<_> = zones.labels()[..30].iter().copied().map(Some).collect();
    assert_eq!(model.assign(&others, ..).unwrap().zones(), expected);

    let error = model.assign(&others, 1995..).unwrap_err().to_string();
    assert!(
        error.contains("can only be correlated with the zones over 1991-01 to 2010-12"),
        "{error}"
    );
    let with_own_modes = Extractor::new().recipe(Recipe::Anomalies).extract(&others).unwrap();
    assert!(model.assign_features(&with_own_modes).is_err());
    assert!(Features::concat([zones.features().clone(), with_own_modes]).is_err());
}

#[test]
fn regions_can_be_contiguous_and_do_not_depend_on_threads() {
    let degrees = |count: i32| (0..count).map(f64::from).collect::<Vec<_>>();
    let sites = Sites::grid(&degrees(70), &degrees(3)).unwrap();
    let stripes = planted(7, 210, 120, 3, 0.5).with_sites(sites).unwrap();
    let on = |threads| {
        on_threads(threads, || by_anomalies().contiguous(true).k(3).fit(&stripes).unwrap())
    };
    let [one, three] = [1, 3].map(on);
    assert_eq!(agreement(&one, 3), 1.0);
    assert_eq!(one.features(), three.features());
}

#[test]
fn weather_that_fades_with_distance_is_a_continuum() {
    let mut draws = Draws::new(8);
    let along_a_line: Vec<Vec<f64>> = (0..600).map(|_| draws.red_noise(200, 0.95)).collect();
    let values: Vec<f64> = (0..200 * 600).map(|i| along_a_line[i % 600][i / 600]).collect();
    let zones = by_anomalies().fit(&SeriesSet::monthly(1961, 1, &values, 200).unwrap()).unwrap();
    assert!(zones.exceeds_noise() && !zones.are_distinct());
}

#[test]
fn a_series_without_weather_is_left_out_and_an_unrelated_one_has_no_analogue() {
    let source = planted(9, 60, 360, 3, 0.7);
    let mut values = source.values().to_vec();
    values.extend((0..360).map(|t| climate(12.0, 0.3, 8.0, t)));
    let zones = by_anomalies().fit(&SeriesSet::new(source.axis(), values).unwrap()).unwrap();
    let [left_out] = zones.features().excluded() else { panic!() };
    assert_eq!((zones.k(), left_out.series, left_out.reason), (3, 60, Exclusion::Constant));
    assert_eq!(zones.predict(&planted(10, 20, 360, 1, 0.0)).unwrap(), [None; 20]);
}
