//! Results in words: a summary as text or JSON, and an HTML page that opens offline.
//!
//! ```
//! use isoclime::prelude::*;
//! use isoclime_report::{Report, ZonesSummary};
//!
//! let month = |i: usize| (i / 120 * 3) as f64 + (i as f64 * 0.5236).sin() + ((i * i) as f64).sin();
//! let values: Vec<f64> = (0..4 * 120).map(month).collect();
//! let stations = SeriesSet::monthly(2001, 1, &values, 4)?
//!     .measuring([Variable::new("tmax").with_unit("°C")])?
//!     .with_ids(["Soria", "Burgos", "Toledo", "Sevilla"])?;
//! let zones = Zoning::new().k(2).fit(&stations)?;
//!
//! let text = ZonesSummary::new(&zones, &stations)?.to_string();
//! assert!(text.starts_with("2 zones of tmax from 4 series, 2001-01 to 2010-12"));
//! assert!(Report::zones(&zones, &stations)?.html().contains("<svg"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | of | summary |
//! | --- | --- |
//! | a zoning | [`ZonesSummary`] |
//! | a model that was applied | [`AssignmentSummary`] |
//! | zones through time | [`ShiftsSummary`] |
//! | the trend of every series | [`TrendsSummary`] |
//! | one series through SSA | [`SsaSummary`] |
//! | a comparison of methods | [`ComparisonSummary`] |
//!
//! Any source will do, and nothing here reads or writes a file. Zones, clusters and eigentriples
//! count from 1. A [`FrontEnd`] makes the advice name your own program's options.

mod assignment;
mod atlas;
mod breaks;
mod comparison;
mod error;
mod front_end;
mod notes;
mod numbers;
mod page;
mod shifts;
mod ssa;
mod table;
mod trends;
mod zones;

pub use isoclime_plot::Figure;
pub use serde_json;

pub use assignment::AssignmentSummary;
pub use comparison::ComparisonSummary;
pub use error::ReportError;
pub use front_end::{FrontEnd, Setting};
pub use notes::feature_notes;
pub use page::Report;
pub use shifts::ShiftsSummary;
pub use ssa::SsaSummary;
pub use trends::TrendsSummary;
pub use zones::ZonesSummary;
#[doc(hidden)]
pub use {
    numbers::{or_dash, rounded},
    table::Table,
};
