//! Figures of zones, clusterings and decompositions: each is one call, and gives SVG.
//!
//! ```
//! use isoclime::prelude::*;
//!
//! let month = |i: usize| (i / 120) as f64 * 3.0 + (i as f64 * std::f64::consts::TAU / 12.0).sin() + ((i * i) as f64).sin();
//! let values: Vec<f64> = (0..4 * 120).map(month).collect();
//! let sites = Sites::grid(&[40.0, 41.0], &[-4.0, -3.0])?;
//! let series = SeriesSet::monthly(2001, 1, &values, 4)?.with_sites(sites.clone())?;
//! let zones = Zoning::new().k(2).fit(&series)?;
//!
//! let figure = isoclime_plot::Map::new(&sites).zones(&zones)?;
//! assert!(figure.svg().starts_with("<svg") && figure.svg().contains("Zone 2"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | of | figures |
//! | --- | --- |
//! | places | [`Map`]: zones, classes, any feature, confidence, what was left out |
//! | shifts | [`areas`]; [`Map`]: each period, what changed, emergence, agreement |
//! | zones | [`prototypes`], [`annual_cycles`], [`monthly_trends`] |
//! | one series | [`components`], [`periodogram`], [`forecast`], [`red_noise`] |
//! | a decomposition | [`singular_values`], [`eigenvectors`], [`eigenvector_pairs`], [`elementary_components`], [`w_correlations`] |
//! | a clustering | [`clusters`], [`silhouette`], [`dendrogram`], [`allocation`], [`k_curves`] |
//!
//! Figures count zones, clusters and eigentriples from 1. A zone has the same [`color`] in all of
//! them. They need no font, script or other file, and any text given to them stays text.

mod axis;
mod canvas;
mod clustering;
mod decomposition;
mod map;
mod palette;
mod panel;
mod series;
mod shifts;
mod zones;

pub use canvas::Figure;
pub use clustering::{allocation, clusters, dendrogram, k_curves, silhouette};
pub use decomposition::{
    eigenvector_pairs, eigenvectors, elementary_components, singular_values, w_correlations,
};
pub use map::Map;
pub use palette::color;
pub use series::{Quantity, components, forecast, periodogram, red_noise};
pub use shifts::areas;
pub use zones::{annual_cycles, monthly_trends, prototypes};

/// Why a figure could not be drawn.
///
/// ```
/// # use isoclime::prelude::*;
/// # let weather = |i: usize| 5.0 * (i as f64 * 0.5236).sin() + ((i * i) as f64).sin();
/// # let month = |i: usize| [0.0, 1.0, 8.0, 9.0][i / 120] + weather(i);
/// # let mut values: Vec<f64> = (0..4 * 120).map(month).collect();
/// # values[50] = f64::NAN;
/// # let sites = Sites::grid(&[40.0, 41.0], &[-4.0, -3.0])?;
/// # let grid = SeriesSet::monthly(2001, 1, &values, 4)?.with_sites(sites.clone())?;
/// // `grid` has four cells from 2001 to 2010, and one gap.
/// let zones = Zoning::new().k(2).fit(&grid)?;
/// let error = isoclime_plot::Map::new(&sites).confidence(&zones).unwrap_err();
/// assert_eq!(error, isoclime_plot::PlotError::Absent("stability"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum PlotError {
    /// The arguments are not of the same series or rows.
    #[error("expected {expected} {what}, but got {found}")]
    Mismatch { what: &'static str, found: usize, expected: usize },
    /// The result lacks what the figure shows.
    #[error("there is no {0} to draw")]
    Absent(&'static str),
    /// The principal components could not be found.
    #[error(transparent)]
    Cluster(#[from] isoclime::cluster::ClusterError),
}

fn require_count(what: &'static str, found: usize, expected: usize) -> Result<(), PlotError> {
    if found == expected { Ok(()) } else { Err(PlotError::Mismatch { what, found, expected }) }
}
