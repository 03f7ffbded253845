//! Reads climate series from NetCDF files and from tables as people save them, and writes results.
//!
//! ```
//! use isoclime::prelude::*;
//! use isoclime_io::Reader;
//!
//! let folder = tempfile::tempdir()?;
//! let path = folder.path().join("stations.csv");
//! std::fs::write(&path, "Station;Year;Month;Tmax\n007;1990;1;12,5\n007;1990;3;-999\n007;1990;4;17\n")?;
//!
//! let data = Reader::new().read(&[path])?;
//! assert_eq!(data.id(0), "007");
//! assert_eq!(data.axis().to_string(), "1990-01 to 1990-04");
//! assert_eq!(data.series(0)?[0], 12.5);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Dataset`] is a [`SeriesSource`](isoclime::features::SeriesSource), ready for
//! [`Zoning`](isoclime::Zoning). [`Table`] reads plain rows for clustering. What is ambiguous is
//! never guessed: the error names the place and the setting that settles it, as the command line
//! spells it.
//!
//! The cargo features `netcdf`, `tables` and `geojson`, all on by default, each bring one kind of
//! file. The writers of CSV and of [models](read_model) need none.

// Without one of the readers, part of what the two share has no use.
#![cfg_attr(not(all(feature = "geojson", feature = "netcdf", feature = "tables")), allow(unused))]

mod amounts;
mod binning;
mod cadence;
mod calendar;
mod choice;
mod combining;
mod csv_out;
mod dataset;
mod dates;
mod decimal_mark;
mod description;
mod error;
#[cfg(feature = "geojson")]
mod gis;
mod grid_frame;
mod joining;
mod ledger;
mod marks;
mod model_file;
#[cfg(feature = "netcdf")]
mod netcdf;
mod output;
mod overlay;
mod packed;
mod pieces;
mod purposes;
mod rates;
mod reader;
mod spelling;
mod staging;
mod stamps;
mod steps;
mod store;
#[cfg(feature = "tables")]
mod table;

pub use isoclime::features::Variable;

pub use binning::{Duplicates, Step};
pub use csv_out::{
    CsvWriter, allocation_csv, assignment_csv, comparison_csv, components_csv, eigentriples_csv,
    features_csv, forecast_csv, prototypes_csv, shifts_tables, trends_csv, write_values_csv,
    zones_csv,
};
pub use dataset::Dataset;
pub use dates::DateOrder;
pub use decimal_mark::DecimalMark;
pub use description::Description;
pub use error::IoError;
#[cfg(feature = "geojson")]
pub use gis::{assignment_geojson, shifts_geojson, zones_geojson};
pub use model_file::{model_json, read_model};
#[cfg(feature = "netcdf")]
pub use netcdf::{assignment_netcdf, shifts_netcdf, trends_netcdf, zones_netcdf};
pub use output::OutputFolder;
pub use overlay::read_classification;
pub use reader::Reader;
pub use stamps::Stamps;
#[cfg(feature = "tables")]
pub use table::{NumericColumns, Table};

/// The entry points of `fuzz/`.
#[cfg(fuzzing)]
pub mod fuzzing {
    pub use crate::dates::check_date;
    pub use crate::netcdf::check_time_units;
    pub use crate::table::read_bytes;
}
