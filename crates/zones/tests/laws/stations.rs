//! Made-up stations, of forty years each, whose zones are known.

use isoclime_features::{SeriesSet, TimeAxis, Variable};
use isoclime_test_support::{Draws, climate};
use isoclime_zones::{Zones, Zoning};

pub const MONTHS: usize = 480;
/// Each a mean and an amplitude.
pub const THREE: [(f64, f64); 3] = [(8.0, 9.0), (13.0, 5.0), (18.0, 8.0)];

/// Series by months.
pub type Stations = Vec<Vec<f64>>;

/// `count` stations of each climate. They differ by `spread`, and their weather has deviation 1.
pub fn temperatures(
    draws: &mut Draws,
    climates: &[(f64, f64)],
    count: usize,
    spread: f64,
) -> Stations {
    let mut stations = Vec::new();
    for &(mean, amplitude) in climates {
        for _ in 0..count {
            let mean = mean + spread * draws.normal();
            let amplitude = amplitude + 0.5 * spread * draws.normal();
            stations.push(
                (0..MONTHS).map(|t| climate(mean, 0.0, amplitude, t) + draws.normal()).collect(),
            );
        }
    }
    stations
}

/// Thirty stations with these normals, give or take 5%, and a gamma distribution of this `shape`.
pub fn rain(draws: &mut Draws, normal: impl Fn(usize) -> f64, shape: usize) -> Stations {
    let mut station = || {
        let scale = (1.0 + 0.05 * draws.normal()) / shape as f64;
        let mut gamma = || (0..shape).map(|_| -(1.0 - draws.uniform()).ln()).sum::<f64>();
        (0..MONTHS).map(|t| normal(t % 12) * scale * gamma()).collect()
    };
    (0..30).map(|_| station()).collect()
}

pub fn source(variables: &[(Variable, &Stations)]) -> SeriesSet<'static> {
    let of_station = |i: usize| variables.iter().flat_map(move |(_, stations)| &stations[i]);
    let values: Vec<f64> = (0..variables[0].1.len()).flat_map(of_station).copied().collect();
    SeriesSet::new(TimeAxis::new(1971, 1, 12, MONTHS).unwrap(), values)
        .and_then(|set| set.measuring(Vec::from_iter(variables.iter().map(|(own, _)| own.clone()))))
        .unwrap()
}

pub fn of_temperature(stations: &Stations) -> SeriesSet<'static> {
    source(&[(Variable::new("tmean"), stations)])
}

pub fn of_rain(stations: &Stations) -> SeriesSet<'static> {
    source(&[(Variable::new("rain").as_total(), stations)])
}

pub fn default_zones(source: &SeriesSet<'_>) -> Zones {
    Zoning::new().fit(source).unwrap()
}

/// That the zones are runs of consecutive rows, of these sizes.
#[track_caller]
pub fn assert_groups(zones: &Zones, sizes: &[usize]) {
    let runs: Vec<usize> = zones.labels().chunk_by(|a, b| a == b).map(<[usize]>::len).collect();
    assert_eq!((zones.k(), &runs[..]), (sizes.len(), sizes));
}
