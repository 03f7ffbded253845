//! Giving other series their zones.

use std::ops::{Bound, ControlFlow, RangeBounds};

use isoclime_features::{Features, SeriesSource, TimeAxis, Trend, Variable};

use super::{Matched, ZoneModel};
use crate::embedding;
use crate::error::{Result, ZoningError, require_any};

/// Two periods that share this much of each are one and the same.
const SAME_PERIOD: f64 = 0.9;

/// How one climate lies to the zones of a model.
///
/// [`Shifting`](crate::Shifting) has an example.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Match {
    /// The zone that it is most like.
    pub nearest: usize,
    /// The distance to that zone's centre.
    pub distance: f64,
    /// False if it has [no analogue](ZoneModel::assign).
    pub has_analogue: bool,
}

impl Match {
    /// The nearest zone, unless the climate has no analogue.
    pub fn zone(&self) -> Option<usize> {
        self.has_analogue.then_some(self.nearest)
    }
}

/// The zone of each of some series, from [`ZoneModel::assign`]. Whatever comes for each series
/// follows the rows of [`features`](Self::features).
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
    pub(super) measured: Vec<Variable>,
    pub(super) nearest: Vec<usize>,
    pub(super) distances: Vec<f64>,
    pub(super) zones: Vec<Option<usize>>,
    pub(super) by_state: bool,
}

impl ZoneModel {
    /// Gives each series of a source, such as other stations or a model run, its zone.
    ///
    /// **The period.** `years` are the calendar years to judge by. With `..` it is what the source
    /// shares with the fitted period, if that is half of it or 30 years, and otherwise the source's
    /// own default period. Over any other period than the fitted one, only
    /// [level and season](Assignment::is_by_level_and_season) count.
    ///
    /// **The variables** are matched by name, or else by what their names mean, as `tasmax` and
    /// `tmax` do, or else in order. Their units are [converted](isoclime_features::Converted). If
    /// the zones are of a [season](isoclime_features::Seasonal), it is taken from the source.
    ///
    /// **The zone** is that of the nearest centre, or of the nearest fitted series if centres would
    /// [misplace](Self::misplaced) any. So the fitted series get their own zones back.
    ///
    /// **No analogue.** A series has no zone if it lies further from that centre than any member
    /// does, or outside the range of the features in every zone, by more than a margin. That is
    /// three sampling errors of the difference between the two periods, plus the zone's diameter
    /// over the number of its series.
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
    /// If the steps or the variables differ, the units do not convert, one unit is not stated and
    /// the levels show that it is another, a user's own column has a weight, the model cannot give
    /// the fitted series their zones back, or as
    /// [`Extractor::extract`](isoclime_features::Extractor::extract).
    pub fn assign(
        &self,
        source: &dyn SeriesSource,
        years: impl RangeBounds<i32>,
    ) -> Result<Assignment> {
        self.assign_with_progress(source, years, |_, _| ControlFlow::Continue(()))
    }

    /// As [`assign`](Self::assign), calling `progress(done, total)` after each block of series.
    ///
    /// # Errors
    /// As [`assign`](Self::assign), or if `progress` breaks.
    pub fn assign_with_progress(
        &self,
        source: &dyn SeriesSource,
        years: impl RangeBounds<i32>,
        progress: impl Fn(usize, usize) -> ControlFlow<()>,
    ) -> Result<Assignment> {
        self.require_own_zones_back()?;
        self.with_matched(source, |Matched { source, measured }| {
            let period = self.period_for(*source, years)?;
            let of_state = self.for_other_period(period);
            let model = of_state.as_ref().unwrap_or(self);
            let extractor = model.extractor().over(period);
            let features = extractor.extract_with_progress(*source, progress)?;
            model.assign_table(features, measured.to_vec())
        })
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
    /// As [`assign`](Self::assign), or if the table lacks a column that has a weight, is in other
    /// units, or was extracted with other settings.
    pub fn assign_features(&self, features: &Features) -> Result<Assignment> {
        let of_state = self.for_other_period(features.axis());
        let model = of_state.as_ref().unwrap_or(self);
        let positions = self.find_variables_of(features)?;
        let measured = positions.iter().map(|&i| features.variables()[i].clone()).collect();
        model.assign_table(features.clone(), measured)
    }

    /// The model to judge by over a period, if it is not this one.
    fn for_other_period(&self, period: TimeAxis) -> Option<Self> {
        let shared = period.overlap(self.period()).map_or(0, |shared| shared.len());
        let is_same = shared as f64 >= SAME_PERIOD * period.len().max(self.period().len()) as f64;
        if is_same { None } else { self.of_state() }
    }

    /// `measured` are the model's variables as the source had them.
    pub(crate) fn assign_table(
        &self,
        features: Features,
        measured: Vec<Variable>,
    ) -> Result<Assignment> {
        let columns = self.find_columns(&features)?;
        let mut matches = Vec::new();
        if !features.is_empty() {
            let points = embedding::apply_at(&columns, &features, None)?;
            self.require_like_levels(&points, &measured)?;
            matches = self.matches(&points, features.axis().len())?;
        }
        if let Some(row) = matches.iter().position(|own| own.distance.is_infinite()) {
            return Err(ZoningError::TooFar { series: features.series_numbers()[row] });
        }
        Ok(Assignment {
            features,
            measured,
            nearest: matches.iter().map(|own| own.nearest).collect(),
            distances: matches.iter().map(|own| own.distance).collect(),
            zones: matches.iter().map(Match::zone).collect(),
            by_state: self.coordinates().iter().all(|own| own.is_of_state() || !own.is_used()),
        })
    }

    fn period_for(
        &self,
        source: &dyn SeriesSource,
        years: impl RangeBounds<i32>,
    ) -> Result<TimeAxis> {
        let year = |bound: Bound<&i32>, inward: i32| match bound {
            Bound::Included(&year) => Some(year),
            Bound::Excluded(&year) => Some(year.saturating_add(inward)),
            Bound::Unbounded => None,
        };
        let fitted = self.period();
        let enough = fitted.len().div_ceil(2).min(Trend::CLIMATE_YEARS * fitted.period());
        let shared = source.axis().overlap(fitted).filter(|shared| shared.len() >= enough);
        let (first, last) = (year(years.start_bound(), 1), year(years.end_bound(), -1));
        let extractor = match (first.or(last), shared) {
            (None, Some(shared)) => self.extractor().over(shared),
            (None, None) => self.extractor().default_period(),
            _ => self.extractor().years(first.unwrap_or(i32::MIN)..=last.unwrap_or(i32::MAX)),
        };
        Ok(extractor.excerpt(source)?.axis())
    }
}

impl Assignment {
    /// The features, with the ids and the series that were left out.
    pub fn features(&self) -> &Features {
        &self.features
    }

    /// Checks that some series was usable.
    ///
    /// # Errors
    /// If none was, with the reason why the first was left out.
    pub fn require_any(&self) -> Result<()> {
        require_any(&self.features)
    }

    /// The period that the series were judged over.
    pub fn period(&self) -> TimeAxis {
        self.features.axis()
    }

    /// The model's variables as the source had them, before their units were converted.
    pub fn measured(&self) -> &[Variable] {
        &self.measured
    }

    /// Whether trend and persistence played no part. They belong to their period, so they count
    /// in another only in the paper's recipe, or if they make most of the differences between zones.
    pub fn is_by_level_and_season(&self) -> bool {
        self.by_state
    }

    /// The zone of each usable series, or `None` where its climate has no analogue.
    pub fn zones(&self) -> &[Option<usize>] {
        &self.zones
    }

    /// The zone of every series of the source, or `None` where it has no analogue or could not be
    /// used.
    pub fn zones_by_series(&self) -> Vec<Option<usize>> {
        self.features.by_series(&self.zones).into_iter().map(Option::flatten).collect()
    }

    /// The nearest zone of each usable series, however far it is.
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
