//! Giving other series their zones.

use std::ops::{Bound, RangeBounds};

use isoclime_features::{Excerpt, Extractor, Features, SeriesSource, TimeAxis};

use super::ZoneModel;
use crate::embedding;
use crate::error::{Result, ZoningError};

/// The nearest zone of each of some series, from [`ZoneModel::assign`]. Whatever comes for each
/// series follows the rows of [`features`](Self::features).
///
/// ```
/// # use isoclime_features::{Extractor, SeriesSet};
/// # use isoclime_zones::Zoning;
/// # let month = |i: usize| {
/// #     let (warm, t) = ((i / 240 % 2) as f64, (i % 240) as f64);
/// #     let weather = 0.3 * ((i * i) as f64).sin();
/// #     10.0 + warm * (8.0 + t / 200.0) + 7.0 * (t * 0.5236).sin() + weather
/// # };
/// # let values: Vec<f64> = (0..6 * 240).map(month).collect();
/// # let stations = SeriesSet::monthly(2001, 1, &values, 6)?;
/// // Six `stations`, 2001 to 2020. The odd ones are 8 degrees warmer and gain 0.6 a decade.
/// let zones = Zoning::new().k(2).fit(&stations)?;
/// let assigned = zones.model().assign(&stations, ..)?;
/// assert_eq!((assigned.nearest(), assigned.period()), (zones.labels(), zones.model().period()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Assignment {
    pub(super) features: Features,
    pub(super) nearest: Vec<usize>,
    pub(super) distances: Vec<f64>,
}

impl ZoneModel {
    /// Gives each series of a source, such as other stations or a model run, the zone with the
    /// nearest centre, whatever method made the zones.
    ///
    /// `years` are the calendar years to judge by. With `..`, a source that spans the fitted period
    /// is judged over that, and any other over its own default period.
    ///
    /// Variables are matched by name if the source has all of the model's, and otherwise in order.
    ///
    /// ```
    /// # use isoclime_features::{Extractor, SeriesSet};
    /// # use isoclime_zones::Zoning;
    /// # let month = |i: usize| {
    /// #     let (warm, t) = ((i / 240 % 2) as f64, (i % 240) as f64);
    /// #     let weather = 0.3 * ((i * i) as f64).sin();
    /// #     10.0 + warm * (8.0 + t / 200.0) + 7.0 * (t * 0.5236).sin() + weather
    /// # };
    /// # let values: Vec<f64> = (0..6 * 240).map(month).collect();
    /// # let stations = SeriesSet::monthly(2001, 1, &values, 6)?;
    /// // Six `stations`, 2001 to 2020. The odd ones are 8 degrees warmer and gain 0.6 a decade.
    /// let zones = Zoning::new().k(2).fit(&stations)?;
    /// let recent = zones.model().assign(&stations, 2011..=2020)?;
    /// assert_eq!(recent.period().to_string(), "2011-01 to 2020-12");
    /// assert_eq!(recent.nearest(), [0, 1, 0, 1, 0, 1]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the steps or the variables differ, two known units differ, a user's own column has a
    /// weight, or as [`Extractor::extract`].
    pub fn assign(
        &self,
        source: &dyn SeriesSource,
        years: impl RangeBounds<i32>,
    ) -> Result<Assignment> {
        let is_own = |own: &&embedding::Coordinate| own.is_used() && own.column.feature().is_none();
        if let Some(own) = self.coordinates().iter().find(is_own) {
            return Err(ZoningError::MissingColumn { name: own.column.name().to_owned() });
        }
        self.require_steps(source.axis())?;
        let positions = self.find_variables(&source.variables())?;
        let matched = Excerpt::new(source).variables(&positions)?;
        self.assign_table(self.extractor_for(source.axis(), years).extract(&matched)?)
    }

    /// As [`assign`](Self::assign), for series that the model's [`extractor`](Self::extractor) has
    /// described. This is the way for a model with columns of your own.
    ///
    /// ```
    /// use isoclime_features::{Features, TimeAxis};
    /// use isoclime_zones::Zoning;
    ///
    /// let table = Features::new(TimeAxis::new(1991, 1, 1, 30)?, 4)
    ///     .with_column("frost_days", &[80.0, 2.0, 90.0, 6.0], None)?;
    /// let model = Zoning::new().k(2).fit_features(&table)?.model().clone();
    /// let new = Features::new(model.period(), 1).with_column("frost_days", &[70.0], None)?;
    /// assert_eq!(model.assign_features(&new)?.nearest(), [1]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`assign`](Self::assign), or if the table lacks a column that has a weight or was
    /// extracted with other settings.
    pub fn assign_features(&self, features: &Features) -> Result<Assignment> {
        self.assign_table(features.clone())
    }

    fn assign_table(&self, features: Features) -> Result<Assignment> {
        let columns = self.find_columns(&features)?;
        if features.is_empty() {
            return Ok(Assignment { features, nearest: Vec::new(), distances: Vec::new() });
        }
        let (nearest, distances) = self.nearest(&embedding::apply_at(&columns, &features, None)?);
        if let Some(row) = distances.iter().position(|distance| distance.is_infinite()) {
            return Err(ZoningError::TooFar { series: features.series_numbers()[row] });
        }
        Ok(Assignment { features, nearest, distances })
    }

    fn extractor_for(&self, record: TimeAxis, years: impl RangeBounds<i32>) -> Extractor {
        let year = |bound: Bound<&i32>, inward: i32| match bound {
            Bound::Included(&year) => Some(year),
            Bound::Excluded(&year) => Some(year.saturating_add(inward)),
            Bound::Unbounded => None,
        };
        match (year(years.start_bound(), 1), year(years.end_bound(), -1)) {
            (None, None) if record.covers(self.period()) => self.extractor(),
            (None, None) => self.extractor().default_period(),
            (first, last) => {
                self.extractor().years(first.unwrap_or(i32::MIN)..=last.unwrap_or(i32::MAX))
            }
        }
    }
}

impl Assignment {
    /// The features, with the ids and the series that were left out.
    pub fn features(&self) -> &Features {
        &self.features
    }

    /// The period that the series were judged over.
    pub fn period(&self) -> TimeAxis {
        self.features.axis()
    }

    /// The nearest zone of each usable series.
    pub fn nearest(&self) -> &[usize] {
        &self.nearest
    }

    /// The nearest zone of every series of the source, or `None` where it could not be used.
    pub fn nearest_by_series(&self) -> Vec<Option<usize>> {
        self.features.by_series(&self.nearest)
    }

    /// The distance from each usable series to that zone's centre. Beyond the zone's
    /// [radius](super::Center::radius) it is less like the zone than any member is.
    pub fn distances(&self) -> &[f64] {
        &self.distances
    }
}
