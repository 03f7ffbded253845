//! The numbers that describe one series, by name.

use std::ops::{Index, IndexMut};

use crate::recipe::Recipe;

/// One of the numbers that describe a series, with w steps to a year and t = 1 at the first step of
/// the analysis period's first year.
///
/// ```
/// use isoclime_features::Feature;
///
/// assert_eq!(Feature::PhiW.name(), "phi_w");
/// assert!(Feature::C1.has_unit() && !Feature::Phi1.has_unit());
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Feature {
    /// The trend line at t = 0; in [`Recipe::Normals`], the mean.
    Mu,
    /// Its rise in one step.
    Beta,
    /// The season's coefficient of sin(2πt/w).
    C1,
    /// That of cos(2πt/w).
    C2,
    /// The residual's [persistence](crate::Persistence) at lag 1.
    Phi1,
    /// At lag 2.
    Phi2,
    /// At lag 3.
    Phi3,
    /// At lag w.
    PhiW,
    /// The season's coefficient of sin(4πt/w), which [`Recipe::Paper`] lacks.
    C3,
    /// That of cos(4πt/w).
    C4,
}

impl Feature {
    const ALL: [Self; 10] = [
        Self::Mu,
        Self::Beta,
        Self::C1,
        Self::C2,
        Self::Phi1,
        Self::Phi2,
        Self::Phi3,
        Self::PhiW,
        Self::C3,
        Self::C4,
    ];

    /// Those that a series with `period` steps to a year has, in the order of their columns.
    pub(crate) fn of(recipe: Recipe, period: usize) -> impl Iterator<Item = Self> + Clone {
        let in_recipe = move |own: &Self| match recipe {
            Recipe::Standard => true,
            Recipe::Paper => !matches!(own, Self::C3 | Self::C4),
            Recipe::Normals => own.aspect().is_normal(),
            Recipe::Anomalies => false,
        };
        Self::ALL.into_iter().filter(in_recipe).filter(move |own| period >= own.least_period())
    }

    fn least_period(self) -> usize {
        match self {
            Self::C2 => 2,
            Self::C1 => 3,
            Self::PhiW | Self::C4 => 4,
            Self::C3 => 5,
            _ => 1,
        }
    }

    /// The name of its column.
    pub fn name(self) -> &'static str {
        match self {
            Self::Mu => "mu",
            Self::Beta => "beta",
            Self::C1 => "c1",
            Self::C2 => "c2",
            Self::Phi1 => "phi1",
            Self::Phi2 => "phi2",
            Self::Phi3 => "phi3",
            Self::PhiW => "phi_w",
            Self::C3 => "c3",
            Self::C4 => "c4",
        }
    }

    /// Whether it is measured in the unit of the series.
    pub fn has_unit(self) -> bool {
        self.aspect() != Aspect::Persistence
    }

    /// The side of a climate that it describes.
    pub fn aspect(self) -> Aspect {
        match self {
            Self::Mu => Aspect::Level,
            Self::Beta => Aspect::Trend,
            Self::C1 | Self::C2 | Self::C3 | Self::C4 => Aspect::Season,
            Self::Phi1 | Self::Phi2 | Self::Phi3 | Self::PhiW => Aspect::Persistence,
        }
    }
}

/// A side of a climate, which one or more [features](Feature) describe.
///
/// ```
/// use isoclime_features::{Aspect, Feature};
///
/// assert_eq!(Feature::C3.aspect(), Aspect::Season);
/// assert!(Aspect::Season.is_normal() && !Aspect::Trend.is_normal());
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Aspect {
    /// `mu`.
    Level,
    /// `beta`.
    Trend,
    /// `c1` to `c4`.
    Season,
    /// The `phi`.
    Persistence,
}

impl Aspect {
    /// Whether it shows in the normals, which a few years already give.
    pub fn is_normal(self) -> bool {
        matches!(self, Self::Level | Self::Season)
    }
}

/// A number for each feature.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct ByFeature([f64; Feature::ALL.len()]);

impl ByFeature {
    pub(crate) fn all(value: f64) -> Self {
        Self([value; Feature::ALL.len()])
    }

    /// Multiplies those that are measured in the unit of the series.
    pub(crate) fn scale(&mut self, unit: f64) {
        for feature in Feature::ALL.into_iter().filter(|feature| feature.has_unit()) {
            self[feature] *= unit;
        }
    }
}

impl Index<Feature> for ByFeature {
    type Output = f64;

    fn index(&self, feature: Feature) -> &f64 {
        &self.0[feature as usize]
    }
}

impl IndexMut<Feature> for ByFeature {
    fn index_mut(&mut self, feature: Feature) -> &mut f64 {
        &mut self.0[feature as usize]
    }
}
