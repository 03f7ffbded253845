//! What near stations disagree on, which is no climate.

use super::Features;
use crate::error::Result;
use crate::feature::Feature;

/// Fewer stations lie too far apart to tell their faults from their climates.
const FEWEST: usize = 20;

impl Features {
    /// For each column that holds a trend, the error that would explain how far each station lies
    /// from its nearest; 0 for the rest. A station's steps are in that, and in no sampling error.
    #[doc(hidden)]
    pub fn trend_disagreement(&self) -> Result<Vec<f64>> {
        let mut errors = vec![0.0; self.width()];
        let Some(sites) = self.sites.as_ref().filter(|sites| sites.are_stations()) else {
            return Ok(errors);
        };
        let nearest = sites.nearby(&self.series, 1)?.into_iter().enumerate();
        let pairs: Vec<[usize; 2]> =
            nearest.filter_map(|(row, near)| Some([row, *near.first()?])).collect();
        for (j, column) in self.columns.iter().enumerate() {
            if column.feature() == Some(Feature::Beta) && pairs.len() >= FEWEST {
                let apart = pairs.iter().map(|&[a, b]| self.row(a)[j] - self.row(b)[j]);
                errors[j] = apart.fold(0.0, f64::hypot) / (2.0 * pairs.len() as f64).sqrt();
            }
        }
        Ok(errors)
    }
}
