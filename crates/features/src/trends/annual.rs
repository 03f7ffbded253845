//! One value a year.

use crate::axis::TimeAxis;
use crate::interval::annual_means;
use crate::least_squares::largest;
use crate::screening::discard_wild;
use crate::variable::Variable;

/// Years that differ by less than this share of the largest value are equal.
const RESOLUTION: f64 = 1e-12;

/// Fills `out` with each complete year's mean, or its sum if the values are totals. Returns the
/// number of wild values, which count as gaps.
pub(crate) fn annual_values(
    axis: TimeAxis,
    series: &[f64],
    variable: &Variable,
    out: &mut [f64],
) -> usize {
    let mut series = series.to_vec();
    let wild = discard_wild(&mut series, axis, variable.amount);
    for (out, mean) in out.iter_mut().zip(annual_means(axis, &series)) {
        *out = if variable.total { mean * axis.period() as f64 } else { mean };
    }
    if axis.period() > 1 || axis.season().is_some() {
        restore_ties(out);
    }
    wild
}

/// Equal sums of different months differ in their last bits, and must still count as ties.
fn restore_ties(annual: &mut [f64]) {
    let resolution = RESOLUTION * largest(annual);
    let mut rising: Vec<&mut f64> = annual.iter_mut().filter(|value| !value.is_nan()).collect();
    rising.sort_unstable_by(|a, b| a.total_cmp(b));
    let mut last = f64::NEG_INFINITY;
    for value in rising {
        if *value - last <= resolution {
            *value = last;
        }
        last = *value;
    }
}
