//! The numbers that describe one series, by name.

use std::ops::{Index, IndexMut};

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
    /// The trend line at t = 0.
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
}

impl Feature {
    const ALL: [Self; 8] =
        [Self::Mu, Self::Beta, Self::C1, Self::C2, Self::Phi1, Self::Phi2, Self::Phi3, Self::PhiW];

    /// Those that a series with `period` steps to a year has, in the order of their columns.
    pub(crate) fn of_period(period: usize) -> impl Iterator<Item = Self> + Clone {
        Self::ALL.into_iter().filter(move |feature| period >= feature.least_period())
    }

    fn least_period(self) -> usize {
        match self {
            Self::C2 => 2,
            Self::C1 => 3,
            Self::PhiW => 4,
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
        }
    }

    /// Whether it is measured in the unit of the series.
    pub fn has_unit(self) -> bool {
        !matches!(self, Self::Phi1 | Self::Phi2 | Self::Phi3 | Self::PhiW)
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
