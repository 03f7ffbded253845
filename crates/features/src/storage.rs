//! Reading described series back, and checking that their parts fit their axis.

use std::ops::Range;

use isoclime_ssa::{Decomposition, Forecast};
use serde::{Deserialize, Deserializer, de::Error};

use crate::error::{Result, require_count};
use crate::{Components, Feature, Profile, Recipe, StudiedSeries, TimeAxis, Trend, Variable};

#[derive(Deserialize)]
#[serde(remote = "Profile")]
struct UncheckedProfile {
    axis: TimeAxis,
    #[serde(with = "crate::missing")]
    series: Vec<f64>,
    components: Components,
    features: Vec<f64>,
    #[serde(with = "crate::missing")]
    normals: Vec<f64>,
    trend: Option<Trend>,
    step_trends: Vec<Option<Trend>>,
    #[serde(default)]
    scatter: Vec<f64>,
}

impl Profile {
    fn check(self) -> Result<Self> {
        let Components { trend, season, residual } = &self.components;
        for values in [&self.series, trend, season, residual] {
            require_count("values", values.len(), self.axis.len())?;
        }
        let period = self.axis.period();
        if self.features.len() != Feature::of(Recipe::Paper, period).count() {
            let expected = Feature::of(Recipe::Standard, period).count();
            require_count("features", self.features.len(), expected)?;
        }
        require_count("normals", self.normals.len(), period)?;
        require_count("trends of steps", self.step_trends.len(), period)?;
        Ok(self)
    }
}

impl<'de> Deserialize<'de> for Profile {
    fn deserialize<D: Deserializer<'de>>(from: D) -> std::result::Result<Self, D::Error> {
        UncheckedProfile::deserialize(from)?.check().map_err(D::Error::custom)
    }
}

#[derive(Deserialize)]
#[serde(remote = "StudiedSeries")]
struct UncheckedStudy {
    name: String,
    variable: Variable,
    axis: TimeAxis,
    #[serde(with = "crate::missing")]
    observed: Vec<f64>,
    filled: Vec<f64>,
    decomposition: Decomposition,
    signal: Range<usize>,
    forecast: Option<Forecast>,
    seed: u64,
}

impl StudiedSeries {
    fn check(self) -> Result<Self> {
        let decomposed = self.decomposition.reconstruct(self.signal.clone())?;
        for values in [&self.observed, &self.filled, &decomposed] {
            require_count("values", values.len(), self.axis.len())?;
        }
        if let Some(forecast) = &self.forecast {
            for bounds in [&forecast.confidence, &forecast.prediction] {
                require_count("bounds", bounds.len(), forecast.values.len())?;
            }
        }
        Ok(self)
    }
}

impl<'de> Deserialize<'de> for StudiedSeries {
    fn deserialize<D: Deserializer<'de>>(from: D) -> std::result::Result<Self, D::Error> {
        UncheckedStudy::deserialize(from)?.check().map_err(D::Error::custom)
    }
}
