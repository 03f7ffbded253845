//! The series that the laws are tried on.

use isoclime_features::{SeriesSet, Sites, TimeAxis, Variable};
use isoclime_test_support::{Draws, climate};
use proptest::collection::vec;
use proptest::prelude::*;

pub const MONTHS: usize = 600;
pub const SIDE: usize = 12;

/// Monthly series from January 1931.
pub fn monthly(values: &[f64], months: usize) -> SeriesSet<'_> {
    SeriesSet::monthly(1931, 1, values, values.len() / months).unwrap()
}

/// A square of cells. Each has the `(level, trend, persistence)` of its half, and weather that is
/// the sum of that in the 3 x 3 cells around it.
pub fn square(seed: u64, halves: [(f64, f64, f64); 2]) -> Vec<f64> {
    let shocks = Draws::new(seed).red_noise((SIDE + 2) * (SIDE + 2) * MONTHS, 0.0);
    let series = |cell: usize| {
        let ((level, trend, persistence), mut weather) = (halves[2 * cell / (SIDE * SIDE)], 0.0);
        let shocks = &shocks;
        (0..MONTHS).map(move |t| {
            let shock: f64 = (0..9)
                .map(|near| {
                    shocks[((cell / SIDE + near / 3) * (SIDE + 2) + cell % SIDE + near % 3)
                        * MONTHS
                        + t]
                        / 3.0
                })
                .sum();
            weather = persistence * weather + (1.0 - persistence * persistence).sqrt() * shock;
            climate(level - trend * MONTHS as f64 / 240.0, trend, 7.0, t) + weather
        })
    };
    (0..SIDE * SIDE).flat_map(series).collect()
}

/// Twelve years at places of these levels and annual swings, in a column of a grid or as stations.
#[derive(Debug, Clone)]
pub struct Network {
    pub climates: Vec<(f64, f64)>,
    pub is_grid: bool,
    pub weather: u64,
}

impl Network {
    pub fn values(&self) -> Vec<f64> {
        let weather = Draws::new(self.weather).red_noise(144 * self.climates.len(), 0.2);
        let value = |i: usize| {
            let (level, swing) = self.climates[i / 144];
            climate(level, 0.0, swing, i % 144) + weather[i]
        };
        (0..weather.len()).map(value).collect()
    }

    pub fn source(&self) -> SeriesSet<'static> {
        let count = self.climates.len();
        let latitudes: Vec<f64> = (0..count).map(|row| 3.0 * row as f64).collect();
        let mut sites = Sites::grid(&latitudes, &[0.0]).unwrap();
        if !self.is_grid {
            sites = Sites::stations(sites.coordinates().to_vec()).unwrap();
        }
        SeriesSet::new(TimeAxis::new(2001, 1, 12, 144).unwrap(), self.values())
            .and_then(|set| set.measuring([Variable::new("tmax").with_unit("degC")]))
            .and_then(|set| set.with_ids((0..count).map(|series| format!("s{series}"))))
            .and_then(|set| set.with_sites(sites))
            .unwrap()
    }
}

pub fn networks() -> impl Strategy<Value = Network> {
    (vec((-5.0..25.0, 2.0..12.0), 8..25), any::<bool>(), any::<u64>())
        .prop_map(|(climates, is_grid, weather)| Network { climates, is_grid, weather })
}
