//! Describes each climate series by ten numbers: its trend, its season and its persistence.
//!
//! ```
//! use isoclime_features::{Extractor, SeriesSet};
//! use std::f64::consts::TAU;
//!
//! // Forty years that warm by 0.002 a month, with one month missing.
//! let month = |t: f64| 15.0 + 0.002 * t - 8.0 * (TAU * t / 12.0).cos();
//! let mut values: Vec<f64> = (1..=480).map(|t| month(t.into())).collect();
//! values[100] = f64::NAN;
//!
//! let features = Extractor::new().extract(&SeriesSet::monthly(1971, 1, &values, 1)?)?;
//! assert_eq!(features.names()[..4], ["mu", "beta", "c1", "c2"]);
//! assert!((features.row(0)[1] - 0.002).abs() < 1e-5);
//! assert!((features.row(0)[3] + 8.0).abs() < 0.01);
//! assert_eq!(features.details(0)[0].filled, 1);
//! # Ok::<(), isoclime_features::FeatureError>(())
//! ```
//!
//! Sequential singular spectrum analysis splits a series into trend, season and residual
//! (Palacios Gutiérrez, Valencia Delfa and Villeta López, 2023). With period w, and t = 1 at the
//! first step of the analysis period's first year:
//!
//! | features | model |
//! | --- | --- |
//! | `mu`, `beta` | trend = `mu` + `beta` t, so a positive `beta` is warming |
//! | `c1`, `c2` | season = `c1` sin(2πt/w) + `c2` cos(2πt/w) |
//! | `phi1`, `phi2`, `phi3`, `phi_w` | coefficients of a Yule-Walker AR(w) fit to the residual |
//! | `c3`, `c4` | as `c1` and `c2`, for the half-year wave; the paper has only the eight above |
//!
//! The trend filter alone gives white noise `phi1` to `phi3` near -0.24, so a negative `phi` is not
//! a climate finding. [`Recipe`] says how the split is made, and [`Extractor`] how gaps are treated.
//!
//! Series come from a [`SeriesSet`] in memory or from your own [`SeriesSource`]. Their [`Features`]
//! are a table that you can extend, join and store. Groups of series have [`prototypes`], which a
//! [`Profile`] describes, and an [`SsaStudy`] looks into a single one. [`Trending`] tests the trend of
//! every series, and finds [`Break`]s.
//!
//! The cargo feature `serde` stores settings and results, and `ndarray` adds that library to those
//! that a [`Matrix`] converts between. The crate's laws are the tests in `tests/laws`.

mod analysis;
mod anomalies;
mod autoregression;
mod axis;
mod breaks;
mod climatology;
mod details;
mod error;
mod excerpt;
mod exclusion;
mod extraction;
mod extractor;
mod feature;
mod gaps;
mod harmonics;
mod ids;
mod interval;
mod koppen;
mod least_squares;
mod meaning;
#[cfg(feature = "serde")]
mod missing;
mod normals;
mod profile;
mod prototype;
mod recipe;
mod reliability;
mod resampling;
mod sampling_error;
mod scatter;
mod screening;
mod season;
mod seasonal;
mod series_set;
mod sites;
mod source;
mod span;
#[cfg(feature = "serde")]
mod storage;
mod student;
mod study;
mod table;
mod trend;
mod trends;
mod units;
mod variable;
mod yearly;

#[cfg(feature = "ndarray")]
pub use isoclime_ssa::ndarray;
pub use isoclime_ssa::{self as ssa, Matrix};
pub use {faer, nalgebra};

pub use analysis::Components;
pub use anomalies::{Covariation, Modes};
pub use autoregression::Persistence;
pub use axis::TimeAxis;
pub use breaks::Break;
pub use details::{Details, Route};
pub use error::{FeatureError, SourceError};
pub use excerpt::Excerpt;
pub use exclusion::{Excluded, Exclusion};
pub use extractor::Extractor;
pub use feature::{Aspect, Feature};
pub use interval::Trend;
pub use koppen::Koppen;
pub use meaning::Meaning;
pub use profile::Profile;
pub use prototype::prototypes;
pub use recipe::Recipe;
pub use reliability::Signal;
pub use resampling::Resampled;
pub use seasonal::{Months, SeasonSteps, Seasonal};
pub use series_set::SeriesSet;
pub use sites::{Sites, sphere};
pub use source::SeriesSource;
pub use study::{SsaStudy, StudiedSeries};
pub use table::{Climates, Column, Extraction, Features};
pub use trends::{SeriesTrend, Trending, Trends};
pub use units::{Converted, Per, Rate};
pub use variable::Variable;
pub use yearly::Yearly;
