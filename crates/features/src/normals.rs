//! The mean of each step of the year.

use crate::axis::TimeAxis;

/// The mean of the values at each step of the year; NaN where there are none.
pub(crate) fn normals(axis: TimeAxis, series: &[f64]) -> Vec<f64> {
    let normal = |step: usize| {
        let values = axis.positions_of(step).map(|i| series[i]).filter(|value| !value.is_nan());
        let count = values.clone().count() as f64;
        if count > 0.0 { values.map(|value| value / count).sum() } else { f64::NAN }
    };
    (0..axis.period()).map(normal).collect()
}

/// The series less the normal of each step.
pub(crate) fn anomalies(axis: TimeAxis, series: &[f64]) -> Vec<f64> {
    let normals = normals(axis, series);
    let by_position = normals.iter().cycle().skip(axis.offset);
    series.iter().zip(by_position).map(|(value, normal)| value - normal).collect()
}

/// The mean of the normals of a series without gaps, which a part of a year does not tilt.
pub(crate) fn mean_of_normals(period: usize, series: &[f64]) -> f64 {
    let mut sums = vec![0.0; period];
    for year in series.chunks(period) {
        for (sum, value) in sums.iter_mut().zip(year) {
            *sum += value;
        }
    }
    let count = |step: usize| (series.len() - step).div_ceil(period) as f64;
    (0..period).map(|step| sums[step] / count(step)).sum::<f64>() / period as f64
}
