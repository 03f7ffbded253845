//! Features in the unit of their variable, so that differences in them can be compared.

use faer::ColRef;

use super::Features;
use crate::feature::{Aspect, Feature};

impl Features {
    /// For each column, what a difference of 1 adds to the root mean square difference between two
    /// series: 1 for the level, 1/√2 for a wave, N/√12 for `beta`, and the
    /// [weather](crate::Details::weather) for a `phi`. A user's own column has 1.
    ///
    /// ```
    /// # use isoclime_features::{Extractor, SeriesSet};
    /// let values: Vec<f64> = (0..48).map(|month| f64::from(month % 12)).collect();
    /// let features = Extractor::new().extract(&SeriesSet::monthly(2001, 1, &values, 1)?)?;
    /// assert_eq!(features.magnitudes()[..2], [1.0, 48.0 / 12.0_f64.sqrt()]);
    /// # Ok::<(), isoclime_features::FeatureError>(())
    /// ```
    pub fn magnitudes(&self) -> Vec<f64> {
        let rows: Vec<usize> = (0..self.len()).collect();
        let weather: Vec<f64> =
            (0..self.variables.len()).map(|variable| self.weather(variable, &rows)).collect();
        let magnitude = |(variable, feature): (usize, Feature)| match feature.aspect() {
            Aspect::Level => 1.0,
            Aspect::Season => std::f64::consts::FRAC_1_SQRT_2,
            Aspect::Trend => self.axis.len() as f64 / 12.0_f64.sqrt(),
            Aspect::Persistence => weather[variable],
        };
        let origins = self.columns.iter().map(|column| column.variable().zip(column.feature()));
        origins.map(|origin| origin.map_or(1.0, magnitude)).collect()
    }

    /// The root mean square of one variable's weather over some rows.
    #[doc(hidden)]
    pub fn weather(&self, variable: usize, rows: &[usize]) -> f64 {
        let each: Vec<f64> = rows.iter().map(|&row| self.details(row)[variable].weather).collect();
        ColRef::from_slice(&each).norm_l2() / (rows.len().max(1) as f64).sqrt()
    }

    /// Each row's level and season in one variable.
    #[doc(hidden)]
    pub fn climates(&self, variable: usize) -> Climates {
        let is_wanted = |&j: &usize| {
            let column = &self.columns[j];
            column.variable() == Some(variable)
                && column.feature().is_some_and(|feature| feature.aspect().is_normal())
        };
        let wanted: Vec<usize> = (0..self.width()).filter(is_wanted).collect();
        let magnitudes = self.magnitudes();
        let mut values = Vec::with_capacity(self.len() * wanted.len());
        for row in self.values_with_level().chunks(self.width()) {
            values.extend(wanted.iter().map(|&j| row[j] * magnitudes[j]));
        }
        let unit = ColRef::from_slice(&values).norm_max().max(f64::MIN_POSITIVE);
        for value in &mut values {
            *value /= unit;
        }
        Climates { values, width: wanted.len(), unit }
    }
}

/// Points whose distance is the root mean square difference between two series' normals.
#[doc(hidden)]
#[derive(Debug)]
pub struct Climates {
    /// In multiples of `unit`, so that they are safe to square.
    values: Vec<f64>,
    width: usize,
    unit: f64,
}

impl Climates {
    pub(super) fn row(&self, row: usize) -> &[f64] {
        &self.values[row * self.width..][..self.width]
    }

    pub(super) fn distance(&self, row: usize, point: &[f64]) -> f64 {
        let squares = self.row(row).iter().zip(point).map(|(a, b)| (a - b) * (a - b));
        squares.sum::<f64>().sqrt() * self.unit
    }

    /// The point with the median of each coordinate.
    pub(super) fn median(&self) -> Vec<f64> {
        let median = |axis: usize| {
            let mut all: Vec<f64> =
                self.values[axis..].iter().step_by(self.width).copied().collect();
            let middle = all.len() / 2;
            *all.select_nth_unstable_by(middle, f64::total_cmp).1
        };
        (0..self.width).map(median).collect()
    }

    /// The root mean square distance of some rows from their mean.
    pub fn spread(&self, rows: &[usize]) -> f64 {
        let count = rows.len() as f64;
        let variance = |axis: usize| {
            let values = rows.iter().map(|&row| self.row(row)[axis]);
            let mean = values.clone().sum::<f64>() / count;
            values.map(|value| (value - mean).powi(2)).sum::<f64>() / count
        };
        (0..self.width).map(variance).sum::<f64>().sqrt() * self.unit
    }
}
