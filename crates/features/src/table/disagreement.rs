//! What near stations disagree on, which is no climate.

use super::Features;
use crate::error::Result;
use crate::feature::Feature;
use crate::sites::sphere::kilometres;

/// Fewer pairs say too little.
const FEWEST: usize = 20;
/// Stations further apart than this may well have different trends.
const NEAR_KM: f64 = 150.0;

impl Features {
    /// For each column that holds a trend, the error that would explain how far each station lies
    /// from its nearest, if steps could cause it; 0 for the rest. No sampling error holds steps.
    #[doc(hidden)]
    pub fn trend_disagreement(&self) -> Result<Vec<f64>> {
        let mut errors = vec![0.0; self.width()];
        let Some(sites) = self.sites.as_ref().filter(|sites| sites.are_stations()) else {
            return Ok(errors);
        };
        let nearest = sites.nearby(&self.series, 1)?.into_iter().enumerate();
        let place = |row: usize| sites.coordinates()[self.series[row]];
        let mut pairs: Vec<[usize; 2]> =
            nearest.filter_map(|(row, near)| Some([row, *near.first()?])).collect();
        pairs.retain(|&[a, b]| kilometres(place(a), place(b)) <= NEAR_KM);
        // A step leaves a scatter about the line too, so it tilts that by at most this many errors.
        let most = (3.0 * self.axis.years().len() as f64).sqrt();
        let sampling = self.sampling_errors(None)?;
        for (j, column) in self.columns.iter().enumerate() {
            if column.feature() == Some(Feature::Beta) && pairs.len() >= FEWEST {
                let apart = pairs.iter().map(|&[a, b]| self.row(a)[j] - self.row(b)[j]);
                let of_one = apart.fold(0.0, f64::hypot) / (2.0 * pairs.len() as f64).sqrt();
                errors[j] = if of_one <= most * sampling[j] { of_one } else { 0.0 };
            }
        }
        Ok(errors)
    }
}
