//! From features to the points that are clustered.

use isoclime_cluster::{Points, Scaling};
use isoclime_features::{Column, Features, Recipe, Signal};

use crate::error::{Result, ZoningError};
use crate::weights::FeatureWeights;

/// A spread this far below the sampling error is rounding, which scaling would blow up.
const ROUNDING: f64 = 1e-6;

/// Modes are chosen for their spread, so chance alone gives the first this many of its errors.
const CHANCE_IN_ERRORS: f64 = 2.5;

/// How one column becomes a coordinate: `(value - mean) / deviation * weight`.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Coordinate {
    pub(crate) column: Column,
    pub(crate) mean: f64,
    pub(crate) deviation: f64,
    /// 0 leaves the column out.
    pub(crate) weight: f64,
    pub(crate) signal: Signal,
}

impl Coordinate {
    pub(crate) fn is_constant(&self) -> bool {
        self.deviation <= ROUNDING * self.signal.sampling_error
    }

    pub(crate) fn is_used(&self) -> bool {
        self.weight > 0.0
    }

    /// Whether it is a level or a season.
    pub(crate) fn is_normal(&self) -> bool {
        self.column.feature().is_some_and(|feature| feature.aspect().is_normal())
    }

    /// Whether it is a level, a season or a user's own.
    pub(crate) fn is_of_state(&self) -> bool {
        self.is_normal() || self.column.is_own()
    }

    /// How far a change of the value moves the coordinate.
    pub(crate) fn of_change(&self, change: f64) -> f64 {
        change / self.deviation * self.weight
    }

    pub(crate) fn of(&self, value: f64) -> f64 {
        // Halves cannot overflow.
        2.0 * ((0.5 * value - 0.5 * self.mean) / self.deviation) * self.weight
    }
}

/// The features as they are scaled: with the level in place of `mu`, except in the paper's recipe.
fn unscaled(features: &Features) -> Vec<f64> {
    match features.recipe() {
        Recipe::Paper => features.values().to_vec(),
        _ => features.values_with_level(),
    }
}

fn weighted(values: Vec<f64>, width: usize, areas: Option<&[f64]>) -> Result<Points<'static>> {
    let points = Points::from_vec(values, width)?;
    Ok(match areas {
        Some(areas) => points.with_weights(areas.to_vec())?,
        None => points,
    })
}

/// A coordinate for each column.
pub(crate) fn fit(
    features: &Features,
    rule: &FeatureWeights,
    areas: Option<&[f64]>,
) -> Result<Vec<Coordinate>> {
    let scaling_of =
        |values| weighted(values, features.width(), areas).map(|all| Scaling::fit(&all));
    let scaling = scaling_of(unscaled(features))?;
    // The errors are those of the level, whichever of it and `mu` is clustered.
    let spreads = match features.recipe() {
        Recipe::Paper => scaling_of(features.values_with_level())?,
        _ => scaling.clone(),
    };
    let signal = |(&spread, sampling_error)| Signal { spread, sampling_error };
    let mut errors = features.sampling_errors(areas)?;
    if features.recipe() != Recipe::Paper {
        for (error, disagreement) in errors.iter_mut().zip(features.trend_disagreement()?) {
            *error = error.max(disagreement);
        }
    }
    for (error, _) in errors.iter_mut().zip(features.columns()).filter(|(_, own)| own.is_mode()) {
        *error = spread_of_chance(features, features.len()) / CHANCE_IN_ERRORS;
    }
    let signals: Vec<Signal> = spreads.deviations().iter().zip(errors).map(signal).collect();
    let weights = rule.resolve(features, &signals)?;

    let mut coordinates = Vec::with_capacity(features.width());
    for (j, column) in features.columns().iter().enumerate() {
        let mut coordinate = Coordinate {
            column: column.clone(),
            mean: scaling.means()[j],
            deviation: scaling.deviations()[j],
            weight: weights[j],
            signal: signals[j],
        };
        if coordinate.is_constant() {
            coordinate.weight = 0.0;
        }
        coordinates.push(coordinate);
    }
    Ok(coordinates)
}

/// The spread that the leading mode has among this many unrelated series (Marchenko and Pastur).
pub(crate) fn spread_of_chance(features: &Features, count: usize) -> f64 {
    let steps = features.axis().len() * features.variables().len();
    (count as f64).sqrt().recip() + (steps as f64).sqrt().recip()
}

/// The points of a table whose columns are those that the coordinates were fitted to.
pub(crate) fn apply(
    coordinates: &[Coordinate],
    features: &Features,
    areas: Option<&[f64]>,
) -> Result<Points<'static>> {
    let used = coordinates.iter().enumerate().filter(|(_, coordinate)| coordinate.is_used());
    apply_at(&used.collect::<Vec<_>>(), features, areas)
}

/// The points of any table, given each used coordinate with the position of its column.
pub(crate) fn apply_at(
    used: &[(usize, &Coordinate)],
    features: &Features,
    areas: Option<&[f64]>,
) -> Result<Points<'static>> {
    if used.is_empty() {
        return Err(ZoningError::AllAlike);
    }
    let mut values = Vec::with_capacity(features.len() * used.len());
    for row in unscaled(features).chunks(features.width()) {
        values.extend(used.iter().map(|&(position, coordinate)| coordinate.of(row[position])));
    }
    weighted(values, used.len(), areas)
}

/// The weight of each row, with mean 1, where series stand for areas and the recipe heeds them.
pub(crate) fn areas(features: &Features) -> Option<Vec<f64>> {
    if features.recipe() == Recipe::Paper {
        return None;
    }
    let own = features.areas()?;
    let mean = own.iter().sum::<f64>() / features.len() as f64;
    Some(own.into_iter().map(|area| area / mean).collect())
}

/// Whether any column's spread is above what sampling alone would give.
pub(crate) fn exceeds_noise(coordinates: &[Coordinate]) -> bool {
    // A user's column is exact unless it has errors, which says nothing while it has no weight.
    let counts = |own: &&Coordinate| own.is_used() || !own.column.is_own();
    coordinates.iter().filter(counts).any(|own| own.signal.exceeds_noise())
}
