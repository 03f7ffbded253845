//! Results as CSV.

mod comparison;
mod shifts;
mod ssa;
mod trends;
mod values;
mod writer;
mod zones;

pub use comparison::{allocation_csv, comparison_csv};
pub use shifts::{assignment_csv, shifts_tables};
pub(crate) use shifts::{period_name, require_same_places};
pub use ssa::{components_csv, eigentriples_csv, forecast_csv};
#[cfg(feature = "netcdf")]
pub(crate) use trends::require_trends_of;
pub use trends::trends_csv;
pub use values::write_values_csv;
pub use writer::CsvWriter;
#[cfg(feature = "tables")]
pub(crate) use zones::{AREA, POINT};
pub(crate) use zones::{class_heading, require_same_series};
pub use zones::{features_csv, prototypes_csv, zones_csv};
