//! Telling the caller how far a zoning is.

use std::ops::ControlFlow;

use crate::error::{Result, ZoningError};

/// The stages of [`Zoning::fit_with_progress`](crate::Zoning::fit_with_progress), in order.
///
/// ```
/// assert_eq!(isoclime_zones::Stage::ChoosingK.name(), "Choosing k");
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// Reading the series and computing their features.
    Features,
    /// Clustering all series.
    Clustering,
    /// Scoring each k.
    ChoosingK,
    /// Averaging and describing each zone's series.
    Prototypes,
    /// Zoning the two halves of the record.
    Halves,
    /// Zoning resampled records.
    Stability,
    /// In [shifts](crate::Shifting), describing the series in a later period.
    Periods,
    /// In shifts, sliding the window.
    Windows,
}

impl Stage {
    /// A few words for a progress bar.
    pub fn name(self) -> &'static str {
        match self {
            Self::Features => "Features",
            Self::Clustering => "Clustering",
            Self::ChoosingK => "Choosing k",
            Self::Prototypes => "Prototypes",
            Self::Halves => "Zoning both halves",
            Self::Stability => "Resampling",
            Self::Periods => "Later periods",
            Self::Windows => "Sliding the window",
        }
    }
}

pub(crate) type Progress<'a> = &'a (dyn Fn(Stage, usize, usize) -> ControlFlow<()> + Sync);

pub(crate) fn silent(_: Stage, _: usize, _: usize) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

pub(crate) fn report(
    progress: Progress<'_>,
    stage: Stage,
    done: usize,
    total: usize,
) -> Result<()> {
    progress(stage, done, total).continue_value().ok_or(ZoningError::Cancelled)
}
