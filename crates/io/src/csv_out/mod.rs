//! Results as CSV.

mod comparison;
mod ssa;
mod values;
mod writer;
mod zones;

pub use comparison::{allocation_csv, comparison_csv};
pub use ssa::{components_csv, eigentriples_csv, forecast_csv};
pub use values::write_values_csv;
pub use writer::CsvWriter;
pub(crate) use zones::require_same_series;
#[cfg(feature = "tables")]
pub(crate) use zones::{AREA, POINT};
pub use zones::{features_csv, prototypes_csv, zones_csv};
