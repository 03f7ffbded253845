//! Reading files as people have them.

mod netcdf;
mod samples;
mod tables;

use std::path::PathBuf;

use isoclime::prelude::*;
use isoclime_io::{Dataset, IoError, Reader};

/// Writes files into a new folder, and reads them.
fn read(reader: &Reader, files: &[(&str, impl AsRef<[u8]>)]) -> Result<Dataset, IoError> {
    let folder = tempfile::tempdir().unwrap();
    let paths: Vec<PathBuf> = files.iter().map(|(name, _)| folder.path().join(name)).collect();
    paths.iter().zip(files).for_each(|(path, (_, bytes))| std::fs::write(path, bytes).unwrap());
    reader.read(&paths)
}

/// All values, with -1 for a missing one so that they compare equal.
fn values(data: &Dataset) -> Vec<f64> {
    SeriesSet::collect(data)
        .unwrap()
        .values()
        .iter()
        .map(|&value| if value.is_nan() { -1.0 } else { value })
        .collect()
}

#[track_caller]
fn assert_refused(result: Result<Dataset, IoError>, phrases: &[&str]) {
    let message = result.unwrap_err().to_string();
    assert!(phrases.iter().all(|phrase| message.contains(phrase)), "{message}");
}
