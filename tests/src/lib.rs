//! The example grid and the sample files, for the tests that span crates.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use isoclime::prelude::*;
pub use isoclime_test_support::*;

/// A path from the repository's root.
pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

/// The example grid, empty cells included.
pub static GRID: LazyLock<SeriesSet<'static>> = LazyLock::new(|| {
    let data = isoclime_io::Reader::new()
        .read(&[in_repository("data/iberia_tmax_grid.nc")])
        .expect("the example reads");
    SeriesSet::collect(&data).expect("it has series")
});

/// Every `step`th series of the example grid that has values, one after another.
pub fn grid_series(step: usize) -> Vec<f64> {
    GRID.values()
        .chunks(948)
        .filter(|series| !series[0].is_nan())
        .step_by(step)
        .flatten()
        .copied()
        .collect()
}

/// Monthly series from January 1931.
pub fn monthly(values: &[f64], months: usize) -> SeriesSet<'_> {
    SeriesSet::monthly(1931, 1, values, values.len() / months).expect("whole series")
}

/// A path in the folder of public sample files, which `ISOCLIME_SAMPLES` names.
pub fn sample(path: &str) -> PathBuf {
    PathBuf::from(
        std::env::var_os("ISOCLIME_SAMPLES").expect("ISOCLIME_SAMPLES names the folder of samples"),
    )
    .join(path)
}

/// Runs the Rust samples of the README and the manual.
#[cfg(doctest)]
#[doc = include_str!(concat!(env!("OUT_DIR"), "/samples.md"))]
struct Manual;
