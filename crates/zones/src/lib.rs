//! From a table of features to climate zones, a model that can be stored, and how far to trust them.
//!
//! ```text
//! source -> Features -> ZoneFit -> Zones
//!                          |
//!                       ZoneModel -> Assignment
//! ```
//!
//! Every arrow is a call, and [`Zoning::fit`] takes the upper three at once. A [`Shifting`] follows
//! zones through time.
//!
//! ```
//! use isoclime_features::{Extractor, SeriesSet};
//! use isoclime_zones::Zoning;
//!
//! // Ten years at stations of these mean temperatures.
//! let stations = |means: &[f64]| -> Vec<f64> {
//!     let weather = |i: usize| ((i * i) as f64).sin();
//!     let month = |i: usize| means[i / 120] + 7.0 * (i as f64 * 0.5236).sin() + weather(i);
//!     (0..120 * means.len()).map(month).collect()
//! };
//! let values = stations(&[9.0, 17.0, 10.0, 18.0, 9.5, 17.5]);
//! let source = SeriesSet::monthly(2001, 1, &values, 6)?;
//!
//! let features = Extractor::new().extract(&source)?;
//! let fit = Zoning::new().k(2).fit_features(&features)?;
//! assert_eq!(fit.labels(), [0, 1, 0, 1, 0, 1]);
//!
//! let new = stations(&[16.0]);
//! assert_eq!(fit.model().assign(&SeriesSet::monthly(2001, 1, &new, 1)?, ..)?.nearest(), [1]);
//!
//! let zones = fit.describe(&source)?;
//! assert!((zones.get(1).unwrap().profile().mean() - 17.5).abs() < 0.1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The cargo feature `serde` stores the settings and every result. The crate's laws are the tests
//! in `tests/laws`.

mod chain;
mod classification;
mod clustering;
mod embedding;
mod error;
mod fit;
mod grouping;
mod model;
mod names;
mod nearby;
mod number;
mod placing;
mod progress;
mod separation;
mod shifts;
mod starts;
#[cfg(feature = "serde")]
mod storage;
mod trust;
mod weights;
mod zone;
mod zones;
mod zoning;

pub use {
    isoclime_cluster as cluster, isoclime_features as features, isoclime_validity as validity,
};

pub use classification::{Classification, CrossTable};
pub use error::ZoningError;
pub use fit::ZoneFit;
pub use grouping::group_by_w_correlation;
pub use model::{Assignment, Center, Match, ZoneModel};
pub use nearby::series_near;
pub use placing::Placed;
pub use progress::Stage;
pub use shifts::{Area, Move, Shift, Shifting, Shifts, Transition, Window, ZoneShift};
pub use trust::Agreement;
pub use weights::FeatureWeights;
pub use zone::Zone;
pub use zones::{TrendDifference, Zones};
pub use zoning::Zoning;
