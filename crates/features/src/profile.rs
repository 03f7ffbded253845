//! One series described in full.

use crate::analysis::{Analysis, Components};
use crate::axis::TimeAxis;
use crate::features::{Features, columns};
use crate::interval::Trend;

/// A series with its parts, features, normals and trends, from
/// [`Extractor::profile`](crate::Extractor::profile).
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Profile {
    /// The time axis.
    pub axis: TimeAxis,
    /// The series, with NaN in its gaps.
    pub series: Vec<f64>,
    /// Its trend, season and residual.
    pub components: Components,
    /// Its features, as in a row of [`Features`].
    pub features: Vec<f64>,
    /// The mean of each step of the year, January first.
    pub normals: Vec<f64>,
    /// The trend of the annual means, if three years are complete.
    pub trend: Option<Trend>,
    /// The trend of each step of the year.
    pub step_trends: Vec<Option<Trend>>,
}

/// The mean of the values at each step of the year; NaN where there are none.
pub(crate) fn normals(axis: TimeAxis, series: &[f64]) -> Vec<f64> {
    let normal = |step: usize| {
        let values = axis.positions_of(step).map(|i| series[i]).filter(|value| !value.is_nan());
        let count = values.clone().count() as f64;
        if count > 0.0 { values.map(|value| value / count).sum() } else { f64::NAN }
    };
    (0..axis.period()).map(normal).collect()
}

impl Profile {
    pub(crate) fn new(axis: TimeAxis, series: &[f64], analysis: &Analysis) -> Self {
        Self {
            axis,
            series: series.to_vec(),
            components: analysis.components(axis.len()),
            features: columns(axis.period())
                .iter()
                .map(|&column| analysis.features[column])
                .collect(),
            normals: normals(axis, series),
            trend: Trend::of_annual_means(axis, series),
            step_trends: (1..=axis.period())
                .map(|step| Trend::of_step(axis, series, step))
                .collect(),
        }
    }

    /// One of the features by name, such as `"c1"`, if this period has it.
    pub fn feature(&self, name: &str) -> Option<f64> {
        let names = Features::names_for(self.axis.period());
        names.iter().zip(&self.features).find(|(known, _)| **known == name).map(|(_, &value)| value)
    }

    /// The mean of the normals.
    pub fn mean(&self) -> f64 {
        self.normals.iter().map(|normal| normal / self.normals.len() as f64).sum()
    }

    /// The highest normal minus the lowest.
    pub fn annual_range(&self) -> f64 {
        self.normals[self.peak_step() - 1]
            - self.normals.iter().copied().fold(f64::INFINITY, f64::min)
    }

    /// The step (month) with the highest normal, counted from 1.
    pub fn peak_step(&self) -> usize {
        let highest = self.normals.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        1 + self.normals.iter().position(|&normal| normal == highest).unwrap_or(0)
    }

    /// The change in ten years: that of [`trend`](Self::trend), or failing that ten years of `beta`.
    pub fn trend_per_decade(&self) -> f64 {
        self.trend
            .map_or(self.features[1] * 10.0 * self.axis.period() as f64, |trend| trend.per_decade)
    }
}
