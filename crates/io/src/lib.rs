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

mod binning;
mod calendar;
mod csv_out;
mod dataset;
mod error;
mod ledger;
mod netcdf;
mod output;
mod reader;
mod store;
mod table;

pub use binning::{Duplicates, Step};
pub use csv_out::{CsvWriter, features_csv, prototypes_csv, zones_csv};
pub use dataset::{Dataset, Variable};
pub use error::IoError;
pub use netcdf::zones_netcdf;
pub use output::OutputFolder;
pub use reader::Reader;
pub use table::{DateOrder, DecimalMark, NumericColumns, Table};
