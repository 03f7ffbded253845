//! Giving a zone to series that were too short to fit on.

use std::collections::HashMap;

use isoclime_features::{Excerpt, Exclusion, Extractor, SeriesSource};

use crate::embedding::Coordinate;
use crate::error::Result;
use crate::fit::ZoneFit;
use crate::model::Center;

/// A series further outside a zone than this many spreads of all series would have been a stray.
const REACH: f64 = 4.0;

/// A series that took no part in the fit, with the zone of its level and season.
///
/// [`ZoneFit::place`] has an example.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Placed {
    /// Its number in the source.
    pub series: usize,
    /// Its zone.
    pub zone: usize,
}

/// One axis of the points, and the column of the features that it comes from.
struct Axis<'a> {
    axis: usize,
    column: usize,
    coordinate: &'a Coordinate,
}

/// A series with its distance from each zone's centre, which is infinite if that is out of reach.
struct Measured {
    series: usize,
    distances: Vec<f64>,
}

impl ZoneFit {
    /// Gives a zone to each series that covered too little of the period, but has every month three
    /// times. The zone is the nearest by level and season, since a short record says little of the
    /// rest; of contiguous zones, it is the nearest that the series touches. A series far outside
    /// every zone, as one in another unit is, gets none.
    ///
    /// If the period was chosen from the data, a series with too little inside it is judged by its
    /// whole record. Its level is corrected for the mean trend of the fitted series, as far as the
    /// period reaches. Nothing is placed in the
    /// paper's recipe, or if level and season make under half of the differences between zones.
    ///
    /// ```
    /// # use isoclime_features::{Extractor, SeriesSet};
    /// # use isoclime_zones::Zoning;
    /// let month = |i: usize| (i / 240 % 2 * 8 + i % 12) as f64 + ((i * i) as f64).sin();
    /// let mut values: Vec<f64> = (0..6 * 240).map(month).collect();
    /// // The last station, a warm one, closed after five years.
    /// values[5 * 240 + 60..].fill(f64::NAN);
    /// let stations = SeriesSet::monthly(2001, 1, &values, 6)?;
    /// let features = Extractor::new().years(2001..=2020).extract(&stations)?;
    /// let placed = Zoning::new().k(2).fit_features(&features)?.place(&stations)?;
    /// assert_eq!((placed.len(), placed[0].series, placed[0].zone), (1, 5, 1));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the source is not that of the features, or fails.
    pub fn place(&self, source: &dyn SeriesSource) -> Result<Vec<Placed>> {
        self.features.require_source(source)?;
        let Some(extraction) = self.features.extraction() else { return Ok(Vec::new()) };
        if !self.model.is_decided_by_state(false) {
            return Ok(Vec::new());
        }
        let excluded = self.features.excluded().iter();
        let short = excluded.filter(|own| matches!(own.reason, Exclusion::Coverage { .. }));
        let mut waiting: Vec<usize> = short.map(|own| own.series).collect();

        let in_period = self.features.extractor().min_coverage(0.0);
        let mut measured = self.measure(&in_period, source, &mut waiting)?;
        if extraction.period_chosen {
            measured.extend(self.measure(&in_period.over(source.axis()), source, &mut waiting)?);
        }
        measured.sort_by_key(|own| own.series);
        if self.zoning.contiguous {
            self.keep_to_neighbors(&mut measured)?;
        }
        Ok(measured.iter().filter_map(Measured::nearest).collect())
    }

    /// Takes from `waiting` the series that `extractor` can describe.
    fn measure(
        &self,
        extractor: &Extractor,
        source: &dyn SeriesSource,
        waiting: &mut Vec<usize>,
    ) -> Result<Vec<Measured>> {
        if waiting.is_empty() {
            return Ok(Vec::new());
        }
        let features = extractor.extract(&Excerpt::new(source).series(waiting)?)?;
        let axes = self.normal_axes();
        let spread = self.feature_weights().iter().copied().fold(0.0, f64::hypot);
        let values = features.values_with_level_of(&self.features);

        let mut measured = Vec::with_capacity(features.len());
        for (row, &position) in values.chunks(features.width()).zip(features.series_numbers()) {
            let distance = |center: &Center| {
                let along =
                    |own: &Axis<'_>| own.coordinate.of(row[own.column]) - center.point[own.axis];
                let distance = axes.iter().map(along).fold(0.0, f64::hypot);
                if distance <= center.radius + REACH * spread { distance } else { f64::INFINITY }
            };
            let distances = self.model.centers().iter().map(distance).collect();
            measured.push(Measured { series: waiting[position], distances });
        }
        waiting.retain(|series| measured.binary_search_by_key(series, |own| own.series).is_err());
        Ok(measured)
    }

    fn normal_axes(&self) -> Vec<Axis<'_>> {
        let used = self.model.coordinates().iter().enumerate().filter(|(_, own)| own.is_used());
        let mut axes = Vec::new();
        for (axis, (column, coordinate)) in used.enumerate() {
            if coordinate.is_normal() {
                axes.push(Axis { axis, column, coordinate });
            }
        }
        axes
    }

    /// Puts each series out of reach of the zones that it does not touch.
    fn keep_to_neighbors(&self, measured: &mut Vec<Measured>) -> Result<()> {
        let Some(sites) = self.features.sites() else { return Ok(()) };
        measured.retain(|own| {
            sites.coordinates()[own.series].iter().all(|degrees| degrees.is_finite())
        });
        if measured.is_empty() {
            return Ok(());
        }
        let fitted = self.features.series_numbers();
        let all: Vec<usize> =
            fitted.iter().copied().chain(measured.iter().map(|own| own.series)).collect();
        let mut touched: HashMap<usize, Vec<usize>> = HashMap::new();
        for [a, b] in sites.neighbors(&all)? {
            if let Some(&zone) = self.labels.get(a.min(b)) {
                touched.entry(all[a.max(b)]).or_default().push(zone);
            }
        }
        for own in measured {
            let zones = touched.remove(&own.series).unwrap_or_default();
            for zone in (0..self.k()).filter(|zone| !zones.contains(zone)) {
                own.distances[zone] = f64::INFINITY;
            }
        }
        Ok(())
    }
}

impl Measured {
    fn nearest(&self) -> Option<Placed> {
        let reachable = self.distances.iter().enumerate().filter(|(_, own)| own.is_finite());
        let (zone, _) = reachable.min_by(|(_, a), (_, b)| a.total_cmp(b))?;
        Some(Placed { series: self.series, zone })
    }
}
