//! A network of stations whose steps are known.

use crate::Draws;

/// Eighty stations of sixty annual values that share their weather and warm by 0.2 a decade.
pub struct Network {
    /// Each station's longitude, from 0 to 8, and latitude.
    pub places: Vec<[f64; 2]>,
    /// One station after another.
    pub values: Vec<f64>,
    /// For each station with a step, the position of its first year at the new level.
    pub steps: Vec<Option<usize>>,
}

impl Network {
    /// The years of each station.
    pub const YEARS: usize = 60;

    /// Every other station has a step of what `size` draws, in the middle two thirds of its record.
    /// Each has weather of its own too, with a deviation of 0.2.
    pub fn new(draws: &mut Draws, size: impl Fn(&mut Draws) -> f64) -> Self {
        let shared = draws.red_noise(Self::YEARS, 0.2);
        let mut network = Self { places: Vec::new(), values: Vec::new(), steps: Vec::new() };
        for station in 0..80 {
            let (start, size) = (10 + draws.below(40), size(draws));
            let start = (station % 2 == 1 && size != 0.0).then_some(start);
            let level = 10.0 + draws.normal();
            for (year, shared) in shared.iter().enumerate() {
                let step = if start.is_some_and(|start| year >= start) { size } else { 0.0 };
                let weather = 0.5 * shared + 0.2 * draws.normal();
                network.values.push(level + 0.02 * year as f64 + weather + step);
            }
            network.places.push([8.0 * draws.uniform(), 40.0 + 6.0 * draws.uniform()]);
            network.steps.push(start);
        }
        network
    }

    /// Adds this much a decade to the stations east of 4 degrees.
    pub fn warm_the_east(&mut self, per_decade: f64) {
        let stations = self.values.chunks_mut(Self::YEARS).zip(&self.places);
        for (values, _) in stations.filter(|(_, [lon, _])| *lon > 4.0) {
            for (year, value) in values.iter_mut().enumerate() {
                *value += 0.1 * per_decade * year as f64;
            }
        }
    }
}
