//! The stored form of a model. It may gain formats, and never lose one.
//!
//! Format 1 lacks `root_amounts` and each variable's `total`, which then read as false. Formats 1
//! and 2 lack `members`, and `extents`, which are then taken to be the boxes around the radii.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use isoclime_features::{Column, Features, Recipe, Variable};

use super::{Assignment, Extent, Parts, ZoneModel};
use crate::storage::{Checked, require};

/// The field `format`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Format;

impl Serialize for Format {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        ZoneModel::FORMAT.serialize(to)
    }
}

impl<'de> Deserialize<'de> for Format {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        ZoneModel::require_format(u32::deserialize(from)?).map_err(D::Error::custom)?;
        Ok(Self)
    }
}

impl Serialize for ZoneModel {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.parts.serialize(to)
    }
}

impl<'de> Deserialize<'de> for ZoneModel {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let mut parts = Parts::deserialize(from)?;
        if parts.extents.is_empty() {
            let around = |center| Extent::around(center, &parts.coordinates);
            parts.extents = parts.zones.iter().map(around).collect();
        }
        parts.check().map_err(D::Error::custom)?;
        Ok(Self::of(parts))
    }
}

fn is_size(value: f64) -> bool {
    value.is_finite() && value >= 0.0
}

impl Parts {
    fn check(&self) -> Checked<()> {
        let flaw = || "the model has variables without their extraction, or the reverse".into();
        require(self.extraction.is_some() != self.variables.is_empty(), flaw)?;
        let is_share = self.extraction.is_none_or(|own| (0.0..=1.0).contains(&own.min_coverage));
        require(is_share, || "the minimum coverage is outside 0 to 1".into())?;

        for (i, own) in self.coordinates.iter().enumerate() {
            let flaw = |what: &str| format!("the column {:?} {what}", own.column.name());
            let sizes = [own.deviation, own.weight, own.signal.spread, own.signal.sampling_error];
            let is_sound = own.mean.is_finite() && sizes.into_iter().all(is_size);
            require(is_sound, || flaw("has a number that is negative or not finite"))?;
            require(own.deviation > 0.0 || !own.is_used(), || {
                flaw("has a weight but no deviation")
            })?;
            let is_known =
                own.column.variable().is_none_or(|variable| variable < self.variables.len());
            require(is_known, || flaw("is of a variable that is not listed"))?;
            let origin = |column: &Column| column.variable().zip(column.feature());
            let is_same = |other: &Column| {
                other.name() == own.column.name()
                    || origin(other).is_some_and(|found| Some(found) == origin(&own.column))
            };
            let is_first = !self.coordinates[..i].iter().any(|other| is_same(&other.column));
            require(is_first, || flaw("is there twice"))?;
        }

        let dimension = self.coordinates.iter().filter(|own| own.is_used()).count();
        require(dimension > 0, || "no column has a weight".into())?;
        for (zone, center) in self.zones.iter().enumerate() {
            let flaw = |what: &str| format!("zone {zone}, counted from 0, {what}");
            let found = center.point.len();
            require(found == dimension, || {
                flaw(&format!("has {found} coordinates, and {dimension} columns have a weight"))
            })?;
            let is_sound = center.point.iter().all(|value| value.is_finite())
                && is_size(center.radius)
                && center.share > 0.0
                && center.size > 0;
            require(is_sound, || flaw("has a centre, size, share or radius that cannot be"))?;
        }
        require(!self.zones.is_empty(), || "there is no zone".into())?;
        self.check_modes()?;
        self.check_extents(dimension)?;
        self.check_members(dimension)?;
        let series = self.zones.iter().map(|center| center.size).fold(0, usize::saturating_add);
        require(self.misplaced <= series, || "more series are misplaced than were fitted".into())?;
        let shares: f64 = self.zones.iter().map(|center| center.share).sum();
        require((shares - 1.0).abs() < 1e-6, || {
            format!("the shares of the zones add up to {shares}, not 1")
        })
    }

    fn check_modes(&self) -> Checked<()> {
        let columns = self.coordinates.iter().filter(|own| own.column.is_mode()).count();
        let is_of_anomalies = self.extraction.is_some_and(|own| own.recipe == Recipe::Anomalies);
        let are_sound = match &self.modes {
            Some(modes) => {
                modes.count() == columns
                    && modes.require_fit(self.period, self.variables.len()).is_ok()
            }
            None => columns == 0,
        };
        require(are_sound && is_of_anomalies == self.modes.is_some(), || {
            "the modes are not of these columns".into()
        })
    }

    fn check_extents(&self, dimension: usize) -> Checked<()> {
        let is_sound = |own: &Extent| {
            [&own.low, &own.high, &own.errors].iter().all(|axes| axes.len() == dimension)
                && own.low.iter().zip(&own.high).all(|(low, high)| low <= high)
                && own.errors.iter().all(|&error| error >= 0.0)
                && is_size(own.state_radius)
        };
        let are_sound = self.extents.len() == self.zones.len() && self.extents.iter().all(is_sound);
        require(are_sound, || "the extents are not of these zones".into())
    }

    fn check_members(&self, dimension: usize) -> Checked<()> {
        let are_sound = self.members.as_ref().is_none_or(|own| {
            own.zones.len() > 1
                && own.points.len() == own.zones.len() * dimension
                && own.points.iter().all(|value| value.is_finite())
                && own.zones.iter().all(|&zone| zone < self.zones.len())
        });
        require(are_sound, || "the members are not of these zones".into())
    }
}

#[derive(Deserialize)]
#[serde(remote = "Assignment")]
struct StoredAssignment {
    features: Features,
    measured: Vec<Variable>,
    nearest: Vec<usize>,
    distances: Vec<f64>,
    zones: Vec<Option<usize>>,
    by_state: bool,
}

impl<'de> Deserialize<'de> for Assignment {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let own = StoredAssignment::deserialize(from)?;
        if [own.nearest.len(), own.distances.len(), own.zones.len()] != [own.features.len(); 3] {
            return Err(D::Error::custom("there is not one zone and one distance for each row"));
        }
        Ok(own)
    }
}
