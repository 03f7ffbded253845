//! Tables. One path leads from bytes to cells, to a header with rows, and then to any layout.

mod assembly;
mod cells;
mod coordinates;
mod dates;
mod header;
mod layouts;
mod names;
mod numbers;
mod rows;
mod sheet;
mod splitting;
mod timing;

pub(crate) use assembly::read_series;
pub(crate) use coordinates::attach_sites;
pub use dates::DateOrder;
pub(crate) use dates::parse_time_of_day;
pub(crate) use names::key;
pub use numbers::DecimalMark;
pub(crate) use numbers::SURE_MARKS;
pub use rows::{NumericColumns, Table};

#[cfg(test)]
pub(crate) fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config {
        cases: 2000,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}
