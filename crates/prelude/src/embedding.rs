//! From features to the points that are clustered.

use isoclime_cluster::{Points, Scaling};
use isoclime_features::{Features, Recipe, Signal};

use crate::error::{Result, ZoningError};

/// A spread this far below the sampling error is rounding, which scaling would blow up.
const ROUNDING: f64 = 1e-6;
/// Noise spreads all features about alike, in sampling errors. One that has under this share of the
/// widest spread was taken out of the data, as the season is from anomalies.
const REMOVED: f64 = 0.2;

/// How much say each standardised feature has.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum FeatureWeights {
    /// Its [reliability](Signal::reliability): the default of [`Recipe::Standard`]. If no feature
    /// [exceeds noise](Signal::exceeds_noise), all weigh the same, except that one which was
    /// taken out of the data, as the season is from anomalies, gets 0.
    Reliability,
    /// The same for all: the default of [`Recipe::Paper`].
    Equal,
    /// One number for each column of the features. 0 leaves a feature out.
    Custom(Vec<f64>),
}

#[derive(Debug, Clone)]
pub(crate) struct Embedding {
    recipe: Recipe,
    scaling: Scaling,
    pub(crate) weights: Vec<f64>,
    pub(crate) signals: Vec<Signal>,
}

/// The features as they are scaled: under `Standard`, with the level in place of `mu`.
fn unscaled(features: &Features, recipe: Recipe, areas: Option<&[f64]>) -> Result<Points<'static>> {
    let values = if recipe == Recipe::Standard {
        features.values_with_level()
    } else {
        features.values().to_vec()
    };
    let points = Points::from_vec(values, features.width())?;
    Ok(match areas {
        Some(areas) => points.with_weights(areas.to_vec())?,
        None => points,
    })
}

fn by_reliability(signals: &[Signal]) -> Vec<f64> {
    if signals.iter().any(Signal::exceeds_noise) {
        return signals.iter().map(Signal::reliability).collect();
    }
    let widest = signals.iter().map(Signal::ratio).fold(0.0, f64::max);
    signals.iter().map(|signal| f64::from(signal.ratio() >= REMOVED * widest)).collect()
}

impl Embedding {
    pub(crate) fn fit(
        features: &Features,
        recipe: Recipe,
        rule: &FeatureWeights,
        areas: Option<&[f64]>,
    ) -> Result<(Self, Points<'static>)> {
        let points = unscaled(features, recipe, areas)?;
        let scaling = Scaling::fit(&points);
        let spreads = if recipe == Recipe::Standard {
            scaling.clone()
        } else {
            Scaling::fit(&unscaled(features, Recipe::Standard, areas)?)
        };
        let signal = |(&spread, sampling_error)| Signal { spread, sampling_error };
        let signals: Vec<Signal> =
            spreads.deviations().iter().zip(features.sampling_errors(areas)?).map(signal).collect();
        let mut weights = match rule {
            FeatureWeights::Reliability => by_reliability(&signals),
            FeatureWeights::Equal => vec![1.0; signals.len()],
            FeatureWeights::Custom(own)
                if own.len() == signals.len()
                    && own.iter().all(|weight| weight.is_finite() && *weight >= 0.0) =>
            {
                own.clone()
            }
            FeatureWeights::Custom(own) => {
                return Err(ZoningError::FeatureWeights {
                    expected: signals.len(),
                    found: own.clone(),
                });
            }
        };
        for ((weight, deviation), signal) in
            weights.iter_mut().zip(scaling.deviations()).zip(&signals)
        {
            if *deviation <= ROUNDING * signal.sampling_error {
                *weight = 0.0;
            }
        }
        let points = scaling.transform_weighted(&points, &weights)?;
        Ok((Self { recipe, scaling, weights, signals }, points))
    }

    pub(crate) fn is_constant(&self, column: usize) -> bool {
        self.scaling.deviations()[column] <= ROUNDING * self.signals[column].sampling_error
    }

    pub(crate) fn apply(
        &self,
        features: &Features,
        areas: Option<&[f64]>,
    ) -> Result<Points<'static>> {
        Ok(self
            .scaling
            .transform_weighted(&unscaled(features, self.recipe, areas)?, &self.weights)?)
    }
}
