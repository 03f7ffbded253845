//! Which series can be used, and first guesses for their gaps.

use std::ops::Range;

use crate::axis::TimeAxis;
use crate::features::Exclusion;
use crate::least_squares::{add_fitted, fit};
use crate::season::Harmonics;

/// The positions from the first value to the last, if there is any.
pub(crate) fn extent(series: &[f64]) -> Option<Range<usize>> {
    let present = |value: &f64| !value.is_nan();
    Some(series.iter().position(present)?..series.iter().rposition(present)? + 1)
}

pub(crate) fn count_missing(series: &[f64]) -> usize {
    series.iter().filter(|value| value.is_nan()).count()
}

/// Why a series cannot be used, if it cannot.
pub(crate) fn exclusion(series: &[f64], axis: TimeAxis, min_coverage: f64) -> Option<Exclusion> {
    let observed = series.len() - count_missing(series);
    let coverage = observed as f64 / series.len() as f64;
    if coverage < min_coverage || observed == 0 {
        return Some(Exclusion::Coverage { coverage, needed: min_coverage });
    }
    for step in (0..axis.period()).filter(|_| observed < series.len()) {
        let count = axis.positions_of(step).filter(|&i| !series[i].is_nan()).count();
        if count < axis.shortest() / axis.period() {
            return Some(Exclusion::RareStep { step: step + 1, period: axis.period(), count });
        }
    }
    let mut values = series.iter().filter(|value| !value.is_nan());
    let first = values.next();
    values.all(|value| Some(value) == first).then_some(Exclusion::Constant)
}

/// Fills every gap from a line and two harmonics, fitted to the values that are there. Returns the
/// positions worth refilling: those in holes of at most a year, since longer ones drift.
pub(crate) fn guess(
    series: &mut [f64],
    harmonics: &Harmonics,
    first: usize,
    period: usize,
) -> Vec<usize> {
    let len = series.len();
    let (ones, ramp) =
        (vec![1.0; len], (0..len).map(|i| i as f64 / len as f64 - 0.5).collect::<Vec<_>>());
    let columns = [
        vec![&ones[..], &ramp[..]],
        harmonics.columns(0, first, len),
        harmonics.columns(1, first, len),
    ]
    .concat();
    let masked = |column: &[f64]| -> Vec<f64> {
        column
            .iter()
            .zip(&*series)
            .map(|(&x, value)| if value.is_nan() { 0.0 } else { x })
            .collect()
    };
    let observed: Vec<Vec<f64>> = columns.iter().map(|column| masked(column)).collect();
    let coefficients =
        fit(&observed.iter().map(Vec::as_slice).collect::<Vec<_>>(), &masked(series));
    let mut fitted = vec![0.0; len];
    add_fitted(&mut fitted, &columns, &coefficients);

    let gaps: Vec<usize> = (0..len).filter(|&i| series[i].is_nan()).collect();
    gaps.iter().for_each(|&i| series[i] = fitted[i]);
    gaps.chunk_by(|a, b| a + 1 == *b)
        .filter(|hole| hole.len() <= period)
        .flatten()
        .copied()
        .collect()
}
