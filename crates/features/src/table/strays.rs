//! Series that lie far from all the others, as one in another unit does.

use rayon::prelude::*;

use super::Features;
use crate::exclusion::{Excluded, Exclusion};

/// A stray lies further than this many spreads of the others from its neighbours.
const SPREADS: f64 = 6.0;
/// And further than this many deviations of their weather.
const WEATHERS: f64 = 4.0;
/// A series with this many others near it has a climate, however rare.
const NEIGHBORS: usize = 3;
/// At most one series in this many is suspected, so that fewer series have no strays.
const SERIES_TO_A_SUSPECT: usize = 8;
const MOST_SUSPECTS: usize = 100;

impl Features {
    /// Moves [strays](Exclusion::Stray) from the rows to the [excluded](Self::excluded).
    ///
    /// A stray's level and season, in some variable, lie further from those of its third nearest
    /// series than six times the spread of all series that are no strays, and than four times their
    /// weather. One in eight can be, and
    /// 100 in all.
    ///
    /// ```
    /// # use isoclime_features::{Extractor, SeriesSet};
    /// let month = |i: usize| (i / 48) as f64 + (i % 12) as f64;
    /// let mut values: Vec<f64> = (0..12 * 48).map(month).collect();
    /// values[..48].iter_mut().for_each(|value| *value += 273.15);
    /// let features = Extractor::new().extract(&SeriesSet::monthly(2001, 1, &values, 12)?)?;
    /// assert_eq!(features.without_strays().excluded()[0].series, 0);
    /// # Ok::<(), isoclime_features::FeatureError>(())
    /// ```
    #[must_use]
    pub fn without_strays(mut self) -> Self {
        let mut is_stray = vec![false; self.len()];
        for variable in 0..self.variables.len() {
            for (row, spreads) in self.strays(variable) {
                if !std::mem::replace(&mut is_stray[row], true) {
                    let reason = Exclusion::Stray { spreads };
                    self.excluded.push(Excluded { series: self.series[row], variable, reason });
                }
            }
        }
        if is_stray.contains(&true) {
            self.excluded.sort_by_key(|excluded| excluded.series);
            drop_rows(&mut self.series, &is_stray);
            drop_rows(&mut self.values, &is_stray);
            drop_rows(&mut self.errors, &is_stray);
            drop_rows(&mut self.details, &is_stray);
        }
        self
    }

    /// The rows that stray in one variable, each with its distance in spreads.
    fn strays(&self, variable: usize) -> Vec<(usize, f64)> {
        let suspects = (self.len() / SERIES_TO_A_SUSPECT).min(MOST_SUSPECTS);
        // Where most series are constant, as snow is in a mild land, any other would stray.
        let constant = (0..self.len()).filter(|&row| self.details(row)[variable].weather == 0.0);
        if suspects == 0 || self.modes.is_some() || 2 * constant.count() > self.len() {
            return Vec::new();
        }
        let climates = self.climates(variable);
        let center = climates.median();
        let from_center: Vec<f64> =
            (0..self.len()).map(|row| climates.distance(row, &center)).collect();
        let mut others: Vec<usize> = (0..self.len()).collect();
        others.sort_by(|&a, &b| from_center[a].total_cmp(&from_center[b]));
        let furthest = others.split_off(self.len() - suspects);

        let isolation = |row: usize| {
            let mut distances: Vec<f64> =
                (0..self.len()).map(|other| climates.distance(other, climates.row(row))).collect();
            *distances.select_nth_unstable_by(NEIGHBORS, f64::total_cmp).1
        };
        // Series that are all alike must not make a stray of one that differs a little.
        let least_spread = self.weather(variable, &others) * WEATHERS / SPREADS;
        let spread_of = |rows: &[usize]| climates.spread(rows).max(least_spread);
        // Most others lie within two spreads of the centre, which saves a search from near there.
        let near_center = 0.5 * SPREADS * spread_of(&others);
        let measure =
            |row: usize| (row, if from_center[row] <= near_center { 0.0 } else { isolation(row) });
        let mut suspects: Vec<(usize, f64)> = furthest.into_par_iter().map(measure).collect();
        // Each suspect that is cleared widens the spread, which may clear more.
        loop {
            let spread = spread_of(&others);
            let before = others.len();
            let cleared = suspects.extract_if(.., |(_, distance)| *distance <= SPREADS * spread);
            others.extend(cleared.map(|(row, _)| row));
            if others.len() == before {
                let in_spreads =
                    |(row, distance): (usize, f64)| (row, (distance / spread).min(f64::MAX));
                return suspects.into_iter().map(in_spreads).collect();
            }
        }
    }
}

fn drop_rows<T>(cells: &mut Vec<T>, is_dropped: &[bool]) {
    let width = cells.len() / is_dropped.len();
    let mut of_cells = is_dropped.iter().flat_map(|&dropped| std::iter::repeat_n(dropped, width));
    cells.retain(|_| of_cells.next() == Some(false));
}
