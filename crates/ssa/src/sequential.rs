//! Sequential SSA: each stage decomposes what the stages before it left.

use crate::error::Result;
use crate::ssa::Ssa;
use crate::vector::add_scaled;

/// Extracts components one after another, each with its own window. A short window first takes a
/// trend of any shape; a long one then separates the cycles.
///
/// ```
/// use isoclime_ssa::{Sequential, Ssa};
///
/// let series: Vec<f64> = (0..120).map(|t| 20.0 + (t as f64 * 0.5236).sin()).collect();
/// let stages = Sequential::new()
///     .stage(Ssa::new(12).rank(1), 0..1)
///     .stage(Ssa::new(60).rank(2), 0..2)
///     .extract(&series)?;
/// let (trend, season) = (&stages.components()[0], &stages.components()[1]);
/// assert!((trend[60] - 20.0).abs() < 0.01);
/// assert!((trend[60] + season[60] + stages.residual()[60] - series[60]).abs() < 1e-12);
/// # Ok::<(), isoclime_ssa::SsaError>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq)]
#[must_use]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Sequential {
    stages: Vec<(Ssa, Vec<usize>)>,
}

impl Sequential {
    /// Starts with no stages.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a stage, which takes the eigentriples in `group` as its component.
    pub fn stage(mut self, ssa: Ssa, group: impl IntoIterator<Item = usize>) -> Self {
        self.stages.push((ssa, group.into_iter().collect()));
        self
    }

    /// Runs the stages.
    ///
    /// ```
    /// use isoclime_ssa::{Sequential, Ssa};
    ///
    /// let level = Sequential::new().stage(Ssa::new(2), [0]);
    /// let stages = level.extract(&[6.0, 4.0, 6.0, 4.0, 6.0])?;
    /// assert!((stages.components()[0][2] - 5.0).abs() < 1e-12);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`Ssa::decompose`], or if a group names an eigentriple beyond its stage's rank.
    pub fn extract(&self, series: &[f64]) -> Result<Stages> {
        let mut stages = Stages { components: Vec::new(), residual: series.to_vec() };
        for (ssa, group) in &self.stages {
            let component = ssa.decompose(&stages.residual)?.reconstruct(group.iter().copied())?;
            add_scaled(&mut stages.residual, -1.0, &component);
            stages.components.push(component);
        }
        Ok(stages)
    }
}

/// The result of [`Sequential`]: components and a residual that add up to the series.
///
/// ```
/// use isoclime_ssa::{Sequential, Ssa};
///
/// let stages = Sequential::new().stage(Ssa::new(2), [0]).extract(&[6.0, 4.0, 6.0, 4.0, 6.0])?;
/// assert!((stages.residual()[1] + 1.0).abs() < 1e-12);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Stages {
    pub(crate) components: Vec<Vec<f64>>,
    pub(crate) residual: Vec<f64>,
}

impl Stages {
    /// One series for each stage.
    pub fn components(&self) -> &[Vec<f64>] {
        &self.components
    }

    /// What no stage took.
    pub fn residual(&self) -> &[f64] {
        &self.residual
    }
}
