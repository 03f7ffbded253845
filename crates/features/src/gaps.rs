//! Where a series' gaps are, and first guesses for them.

use std::ops::Range;

use crate::harmonics::Harmonics;
use crate::least_squares::{add_fitted, fit};

/// The positions from the first value to the last, if there is any.
pub(crate) fn extent(series: &[f64]) -> Option<Range<usize>> {
    let present = |value: &f64| !value.is_nan();
    Some(series.iter().position(present)?..series.iter().rposition(present)? + 1)
}

pub(crate) fn count_missing(series: &[f64]) -> usize {
    series.iter().filter(|value| value.is_nan()).count()
}

pub(crate) fn positions(series: &[f64]) -> Vec<usize> {
    (0..series.len()).filter(|&i| series[i].is_nan()).collect()
}

/// Those of the `gaps` that lie in holes of at most `longest` steps.
pub(crate) fn in_short_holes(gaps: &[usize], longest: usize) -> Vec<usize> {
    let holes = gaps.chunk_by(|a, b| a + 1 == *b);
    holes.filter(|hole| hole.len() <= longest).flatten().copied().collect()
}

/// A line and two harmonics, fitted to the values that are there. The series starts at time `first`.
pub(crate) fn guess(series: &[f64], harmonics: &Harmonics, first: usize) -> Vec<f64> {
    let len = series.len();
    let ones = vec![1.0; len];
    let ramp: Vec<f64> = (0..len).map(|i| i as f64 / len as f64 - 0.5).collect();
    let mut columns = vec![&ones[..], &ramp[..]];
    columns.extend(harmonics.columns(0, first, len));
    columns.extend(harmonics.columns(1, first, len));

    let masked = |column: &[f64]| -> Vec<f64> {
        column.iter().zip(series).map(|(&x, value)| if value.is_nan() { 0.0 } else { x }).collect()
    };
    let observed: Vec<Vec<f64>> = columns.iter().map(|column| masked(column)).collect();
    let observed: Vec<&[f64]> = observed.iter().map(Vec::as_slice).collect();
    let coefficients = fit(&observed, &masked(series));
    let mut fitted = vec![0.0; len];
    add_fitted(&mut fitted, &columns, &coefficients);
    fitted
}
