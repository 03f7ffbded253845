//! One series described in full.

use crate::analysis::{Analysis, Components};
use crate::axis::TimeAxis;
use crate::feature::Feature;
use crate::interval::Trend;
use crate::normals::normals;

/// A series with its parts, features, normals and trends, from
/// [`Extractor::profile`](crate::Extractor::profile).
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Profile {
    /// The time axis.
    pub axis: TimeAxis,
    /// The series, with NaN in its gaps.
    #[cfg_attr(feature = "serde", serde(with = "crate::missing"))]
    pub series: Vec<f64>,
    /// Its trend, season and residual.
    pub components: Components,
    /// Its features, as in a row of [`Features`](crate::Features).
    pub features: Vec<f64>,
    /// The mean of each step of the year, January first.
    #[cfg_attr(feature = "serde", serde(with = "crate::missing"))]
    pub normals: Vec<f64>,
    /// The trend of the annual means, if three years are complete.
    pub trend: Option<Trend>,
    /// The trend of each step of the year.
    pub step_trends: Vec<Option<Trend>>,
}

impl Profile {
    pub(crate) fn new(axis: TimeAxis, series: &[f64], analysis: &Analysis) -> Self {
        let values = analysis.description.values;
        Self {
            axis,
            series: series.to_vec(),
            components: analysis.components(axis.len()),
            features: Feature::of_period(axis.period()).map(|feature| values[feature]).collect(),
            normals: normals(axis, series),
            trend: Trend::of_annual_means(axis, series),
            step_trends: (1..=axis.period())
                .map(|step| Trend::of_step(axis, series, step))
                .collect(),
        }
    }

    /// One of the features by name, such as `"c1"`, if this period has it.
    pub fn feature(&self, name: &str) -> Option<f64> {
        self.named_features().find(|(own, _)| *own == name).map(|(_, value)| value)
    }

    /// The features with their names.
    pub fn named_features(&self) -> impl Iterator<Item = (&'static str, f64)> {
        Feature::of_period(self.axis.period()).map(Feature::name).zip(self.features.iter().copied())
    }

    /// The mean of the normals.
    pub fn mean(&self) -> f64 {
        self.normals.iter().map(|normal| normal / self.normals.len() as f64).sum()
    }

    /// The highest normal minus the lowest.
    pub fn annual_range(&self) -> f64 {
        self.highest_normal() - self.normals.iter().copied().fold(f64::INFINITY, f64::min)
    }

    fn highest_normal(&self) -> f64 {
        self.normals.iter().copied().fold(f64::NEG_INFINITY, f64::max)
    }

    /// The step (month) with the highest normal, counted from 1.
    pub fn peak_step(&self) -> usize {
        let highest = self.highest_normal();
        1 + self.normals.iter().position(|&normal| normal == highest).unwrap_or(0)
    }

    /// The change in ten years: that of [`trend`](Self::trend), or failing that ten years of `beta`.
    pub fn trend_per_decade(&self) -> f64 {
        let beta = self.feature(Feature::Beta.name()).unwrap_or(f64::NAN);
        self.trend.map_or(beta * 10.0 * self.axis.period() as f64, |trend| trend.per_decade)
    }
}
