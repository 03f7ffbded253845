//! The series that the laws are tried on.

use std::f64::consts::TAU;

use isoclime_features::{SeriesSet, Sites, TimeAxis, Variable};
use isoclime_test_support::{Draws, climate};
use proptest::collection::vec;
use proptest::prelude::*;

/// Monthly series from January 1931.
pub fn monthly(values: &[f64], months: usize) -> SeriesSet<'_> {
    SeriesSet::monthly(1931, 1, values, values.len() / months).unwrap()
}

/// 79 years of temperatures at a warm station, with a half-year wave and persistent weather.
pub fn station(seed: u64) -> Vec<f64> {
    let weather = Draws::new(seed).red_noise(948, 0.3);
    let half_year = |t: usize| 1.5 * (TAU * t as f64 / 6.0).sin();
    (0..948).map(|t| climate(20.0, 0.1, 8.0, t) + half_year(t) + weather[t]).collect()
}

/// Eight years of one variable: complete, with gaps, mostly missing, or empty.
fn record() -> impl Strategy<Value = Vec<f64>> {
    let gaps = prop_oneof![3 => vec(0..96_usize, 0..4), 1 => Just((20..96).collect()), 1 => Just((0..96).collect())];
    (10.0..30.0, vec(-1.0..1.0, 96), gaps).prop_map(|(level, weather, gaps)| {
        let mut values: Vec<f64> =
            (0..96).map(|t| climate(level, 0.0, 6.0, t) + weather[t]).collect();
        for gap in gaps {
            values[gap] = f64::NAN;
        }
        values
    })
}

/// Six series of one or two variables, with ids and sites, as stations or as a grid.
pub fn networks() -> impl Strategy<Value = SeriesSet<'static>> {
    let records = prop_oneof![vec(record(), 6), vec(record(), 12)];
    (records, any::<bool>()).prop_map(|(records, is_grid)| {
        let variables = [Variable::new("tmax").with_unit("K"), Variable::new("rain").as_amount()];
        let mut sites = Sites::grid(&[10.0, 60.0], &[0.0, 5.0, 15.0]).unwrap();
        if !is_grid {
            sites =
                Sites::stations([&sites.coordinates()[..5], &[[f64::NAN; 2]]].concat()).unwrap();
        }
        SeriesSet::new(TimeAxis::new(2001, 1, 12, 96).unwrap(), records.concat())
            .and_then(|set| set.measuring(&variables[..records.len() / 6]))
            .and_then(|set| set.with_ids(["a", "b", "c", "d", "e", "f"]))
            .and_then(|set| set.with_sites(sites))
            .unwrap()
    })
}
