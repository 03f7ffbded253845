//! Reading files as people have them.

mod advice;
mod agencies;
mod cf;
mod cf_file;
mod choosing;
mod gis;
mod large;
mod layouts;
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

fn text(reader: &Reader, text: &str) -> Result<Dataset, IoError> {
    read(reader, &[("table.csv", text)])
}

/// A line for each item.
fn lines<T>(items: impl IntoIterator<Item = T>, line: impl Fn(T) -> String) -> String {
    items.into_iter().map(|item| line(item) + "\n").collect()
}

/// Year, month and day, of some whole years.
fn days(years: std::ops::RangeInclusive<i32>) -> Vec<(i32, usize, usize)> {
    let mut days = Vec::new();
    for year in years {
        let lengths = [31, 28 + usize::from(year % 4 == 0), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
        for (month, length) in (1..).zip(lengths) {
            days.extend((1..=length).map(|day| (year, month, day)));
        }
    }
    days
}

fn ids(data: &Dataset) -> Vec<String> {
    (0..data.count()).map(|series| data.id(series).into_owned()).collect()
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
