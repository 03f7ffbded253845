//! Tables. One path leads from bytes to cells, to a header with rows, and then to any layout.

#[cfg(feature = "tables")]
mod assembly;
mod cells;
#[cfg(feature = "tables")]
mod coordinates;
mod dates;
#[cfg(feature = "tables")]
mod header;
#[cfg(feature = "tables")]
mod layouts;
mod names;
mod numbers;
#[cfg(feature = "tables")]
mod rows;
#[cfg(feature = "tables")]
mod sheet;
#[cfg(feature = "tables")]
mod splitting;
#[cfg(feature = "tables")]
mod timing;

#[cfg(feature = "tables")]
pub(crate) use assembly::read_series;
#[cfg(feature = "tables")]
pub(crate) use coordinates::attach_sites;
pub use dates::DateOrder;
pub(crate) use dates::parse_time_of_day;
pub use numbers::DecimalMark;
pub(crate) use numbers::SURE_MARKS;
#[cfg(feature = "tables")]
pub use rows::{NumericColumns, Table};
