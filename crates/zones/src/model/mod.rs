//! What remains of a zoning when the series are gone.

mod assignment;
mod extent;
mod matching;
mod members;
mod state;
#[cfg(feature = "serde")]
mod storage;

use isoclime_cluster::Points;
use isoclime_features::{
    Column, Extraction, Extractor, Features, Modes, Signal, TimeAxis, Variable,
};
use rayon::prelude::*;

pub use assignment::{Assignment, Match};
use extent::{Extent, Reach};
pub(crate) use matching::Matched;
pub(crate) use members::MOST_VALUES;
use members::Members;

use crate::embedding::Coordinate;
use crate::error::{Result, ZoningError};
use crate::zoning::Zoning;

/// All that is needed to give series their zones: how features are extracted and scaled, and where
/// each zone lies among them. Its size does not depend on the number of series, unless some are
/// [misplaced](Self::misplaced).
///
/// With the cargo feature `serde` it is stored with a field `format`, and what was stored opens in
/// every later version.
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
/// let text = serde_json::to_string(Zoning::new().k(2).fit(&stations)?.model())?;
/// assert!(text.starts_with(r#"{"format":3,"#));
///
/// let model: isoclime_zones::ZoneModel = serde_json::from_str(&text)?;
/// assert_eq!(model.assign(&stations, ..)?.nearest(), [0, 1, 0, 1, 0, 1]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct ZoneModel {
    parts: Parts,
    /// Of each coordinate, to lend as slices.
    weights: Vec<f64>,
    signals: Vec<Signal>,
}

#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Parts {
    /// First, so that a newer one is refused before anything that it has changed is read.
    #[cfg(feature = "serde")]
    format: storage::Format,
    period: TimeAxis,
    #[cfg_attr(feature = "serde", serde(deserialize_with = "serde::Deserialize::deserialize"))]
    extraction: Option<Extraction>,
    variables: Vec<Variable>,
    method: String,
    contiguous: bool,
    coordinates: Vec<Coordinate>,
    zones: Vec<Center>,
    #[cfg_attr(feature = "serde", serde(default))]
    extents: Vec<Extent>,
    misplaced: usize,
    #[cfg_attr(feature = "serde", serde(default))]
    members: Option<Members>,
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "Option::is_none"))]
    modes: Option<Modes>,
}

/// Where a zone lies among the points that were clustered.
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
/// let cold = &zones.model().centers()[0];
/// assert!(cold.size == 3 && cold.share == 0.5 && cold.point[0] < 0.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Center {
    /// The number of its series.
    pub size: usize,
    /// Its share of the area where cells weigh by area, and otherwise of the series.
    pub share: f64,
    /// The mean of its points.
    pub point: Vec<f64>,
    /// The distance from there to the farthest of them.
    pub radius: f64,
}

impl Center {
    fn distance(&self, point: &[f64]) -> f64 {
        self.point.iter().zip(point).map(|(a, b)| (a - b) * (a - b)).sum::<f64>().sqrt()
    }
}

impl ZoneModel {
    /// The newest format that this version reads, and the one that it writes.
    pub const FORMAT: u32 = 3;

    /// Checks that this version reads a stored format.
    #[doc(hidden)]
    pub fn require_format(format: u32) -> Result<()> {
        if (1..=Self::FORMAT).contains(&format) {
            Ok(())
        } else {
            Err(ZoningError::Format { format })
        }
    }

    pub(crate) fn new(
        zoning: &Zoning,
        features: &Features,
        coordinates: Vec<Coordinate>,
        points: &Points<'_>,
        labels: &[usize],
    ) -> Result<Self> {
        let (zones, extents) = describe_zones(points, labels, features, &coordinates)?;
        let mut model = Self::of(Parts {
            #[cfg(feature = "serde")]
            format: storage::Format,
            period: features.axis(),
            extraction: features.extraction().copied(),
            variables: features.variables().to_vec(),
            method: zoning.method_name(features.recipe()).to_owned(),
            contiguous: zoning.contiguous,
            coordinates,
            zones,
            extents,
            misplaced: 0,
            members: None,
            modes: features.modes().cloned(),
        });
        let nearest = model.nearest_centers(points);
        model.parts.misplaced =
            nearest.iter().zip(labels).filter(|(found, own)| found != own).count();
        if model.misplaced() > 0 {
            model.parts.members = Members::of(points, labels)?;
        }
        Ok(model)
    }

    fn of(parts: Parts) -> Self {
        let weights = parts.coordinates.iter().map(|coordinate| coordinate.weight).collect();
        let signals = parts.coordinates.iter().map(|coordinate| coordinate.signal).collect();
        Self { parts, weights, signals }
    }

    /// The number of zones.
    pub fn k(&self) -> usize {
        self.parts.zones.len()
    }

    /// The centre of each zone.
    pub fn centers(&self) -> &[Center] {
        &self.parts.zones
    }

    /// The period that the zones were fitted over.
    pub fn period(&self) -> TimeAxis {
        self.parts.period
    }

    /// The variables that they were fitted to.
    pub fn variables(&self) -> &[Variable] {
        &self.parts.variables
    }

    /// The columns of the features, in order.
    pub fn columns(&self) -> impl ExactSizeIterator<Item = &Column> {
        self.parts.coordinates.iter().map(|coordinate| &coordinate.column)
    }

    /// The weight of each column.
    pub fn feature_weights(&self) -> &[f64] {
        &self.weights
    }

    /// Each column's spread beside its sampling error, with the level standing for `mu`.
    pub fn signals(&self) -> &[Signal] {
        &self.signals
    }

    /// The name of the clustering method, or `own` for a clusterer that was not given by name.
    pub fn method(&self) -> &str {
        &self.parts.method
    }

    /// Whether each zone was made one connected piece.
    pub fn is_contiguous(&self) -> bool {
        self.parts.contiguous
    }

    /// How many of the fitted series lie nearer another zone's centre than their own. k-means and
    /// hkmeans leave none.
    ///
    /// If there are any, the model holds the points of all fitted series, and
    /// [assigns](Self::assign) by the nearest of those. It refuses to assign if they make over a
    /// million numbers, or if equal series lie in different zones.
    pub fn misplaced(&self) -> usize {
        self.parts.misplaced
    }

    /// The extractor that describes other series as the fitted ones were, over the same period.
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
    /// assert_eq!(zones.model().extractor().extract(&stations)?.values(), zones.features().values());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn extractor(&self) -> Extractor {
        Extractor::repeating(self.parts.extraction, self.variables(), self.period())
            .onto(self.parts.modes.as_ref())
    }

    /// False for a model that was stored in format 1 or 2. It has only the zones' radii, and so
    /// misses most climates that have [no analogue](Self::assign).
    pub fn knows_its_ranges(&self) -> bool {
        !self.parts.extents.iter().any(|extent| extent.is_from_radius)
    }

    /// The same model for series that cover only this share of the period that they are judged
    /// over.
    #[must_use]
    pub fn min_coverage(mut self, min_coverage: f64) -> Self {
        if let Some(extraction) = &mut self.parts.extraction {
            extraction.min_coverage = min_coverage;
        }
        self
    }

    pub(crate) fn coordinates(&self) -> &[Coordinate] {
        &self.parts.coordinates
    }

    /// False if only a user's own columns have a weight.
    pub fn depends_on_series(&self) -> bool {
        self.coordinates().iter().any(|own| own.is_used() && !own.column.is_own())
    }

    /// Each column's share of the sum of squares between the zones.
    pub(crate) fn feature_shares(&self) -> Vec<f64> {
        // The points are centred, so this is each axis' weighted sum of squared centres.
        let between = |axis: usize| -> f64 {
            self.centers().iter().map(|center| center.share * center.point[axis].powi(2)).sum()
        };
        let mut sums = vec![0.0; self.weights.len()];
        let used = sums.iter_mut().zip(self.coordinates()).filter(|(_, own)| own.is_used());
        for (axis, (sum, _)) in used.enumerate() {
            *sum = if self.k() > 1 { between(axis) } else { 0.0 };
        }
        let total = sums.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        sums.iter().map(|sum| sum / total).collect()
    }

    /// The zone whose centre is nearest to each point, the first of equals.
    fn nearest_centers(&self, points: &Points<'_>) -> Vec<usize> {
        let of_point = |point: &[f64]| {
            let distances = self.centers().iter().map(|center| center.distance(point)).enumerate();
            distances.min_by(|(_, a), (_, b)| a.total_cmp(b)).map_or(0, |(zone, _)| zone)
        };
        points.values().par_chunks(points.dimension()).with_min_len(1024).map(of_point).collect()
    }

    pub(crate) fn require_own_zones_back(&self) -> Result<()> {
        if self.misplaced() > 0 && self.parts.members.is_none() {
            return Err(ZoningError::NotByClimate { misplaced: self.misplaced() });
        }
        Ok(())
    }

    /// The match of each point, whose series was judged over this many steps.
    pub(crate) fn matches(&self, points: &Points<'_>, steps: usize) -> Result<Vec<Match>> {
        self.require_own_zones_back()?;
        let nearest = match &self.parts.members {
            Some(members) => members.zones_of(points)?,
            None => self.nearest_centers(points),
        };
        let reach = Reach::new(self, steps);
        let of_point = |(point, nearest): (&[f64], usize)| {
            let distance = self.centers()[nearest].distance(point);
            Match { nearest, distance, has_analogue: reach.holds(point, nearest, distance) }
        };
        let rows = points.values().par_chunks(points.dimension());
        Ok(rows.zip(nearest).with_min_len(1024).map(of_point).collect())
    }
}

fn describe_zones(
    points: &Points<'_>,
    labels: &[usize],
    features: &Features,
    coordinates: &[Coordinate],
) -> Result<(Vec<Center>, Vec<Extent>)> {
    let mut members = vec![Vec::new(); labels.iter().max().map_or(0, |last| last + 1)];
    for (row, &label) in labels.iter().enumerate() {
        members[label].push(row);
    }
    let total = points.total_weight();
    let mut centers = Vec::with_capacity(members.len());
    let mut extents = Vec::with_capacity(members.len());
    for rows in members {
        let own = points.select(&rows)?;
        let share = own.total_weight() / total;
        let mut center = Center { size: rows.len(), share, point: own.mean(), radius: 0.0 };
        center.radius = own.rows().map(|point| center.distance(point)).fold(0.0, f64::max);
        extents.push(Extent::of(&own, &rows, &center, features, coordinates));
        centers.push(center);
    }
    Ok((centers, extents))
}
