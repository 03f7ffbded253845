//! The climate of each zone.

use isoclime_features::{Profile, SeriesSource, Trend, prototypes};
use isoclime_validity::Dispersion;

use crate::error::Result;
use crate::fit::ZoneFit;

/// One zone.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Zone {
    pub(crate) size: usize,
    pub(crate) share: f64,
    pub(crate) representative: usize,
    pub(crate) profiles: Vec<Profile>,
}

impl ZoneFit {
    /// Each zone with its [prototypes](prototypes), in one pass over the source of the features.
    ///
    /// # Errors
    /// If the source is not that of the features, or fails.
    pub fn profiles(&self, source: &dyn SeriesSource) -> Result<Vec<Zone>> {
        let usable = self.usable(source)?;
        let axis = usable.axis();
        let extractor = self.features.extractor();
        let prototypes = prototypes(&usable, &self.labels, self.points.weights())?;
        let by_zone = prototypes.values().chunks(usable.variable_count() * axis.len());
        let representatives = Dispersion::new(&self.points, &self.labels)?.representatives();

        let mut zones = Vec::with_capacity(self.k());
        for ((values, center), row) in by_zone.zip(self.model.centers()).zip(representatives) {
            let mut profiles = Vec::new();
            for (variable, series) in values.chunks(axis.len()).enumerate() {
                profiles.push(extractor.profile(axis, series, variable)?);
            }
            let representative = self.features.series_numbers()[row];
            zones.push(Zone { size: center.size, share: center.share, representative, profiles });
        }
        Ok(zones)
    }
}

impl Zone {
    /// The number of its series.
    pub fn size(&self) -> usize {
        self.size
    }

    /// Its share of the area where cells weigh by area, and otherwise of the series.
    pub fn share(&self) -> f64 {
        self.share
    }

    /// The source's number for the series nearest the zone's centre.
    pub fn representative(&self) -> usize {
        self.representative
    }

    /// Its prototype for the first variable, with features, normals and trends.
    pub fn profile(&self) -> &Profile {
        &self.profiles[0]
    }

    /// Its prototype for each variable.
    pub fn profiles(&self) -> &[Profile] {
        &self.profiles
    }

    /// The first variable's change in ten years. [`Profile::trend`] has the interval.
    pub fn trend_per_decade(&self) -> f64 {
        self.profile().trend_per_decade()
    }

    /// How much faster its first variable rises than in `other`, if three years are complete in both.
    pub fn trend_difference(&self, other: &Self) -> Option<Trend> {
        Trend::of_difference(self.profile().axis, &self.profile().series, &other.profile().series)
    }
}
