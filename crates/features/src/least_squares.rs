//! Small regressions.

use faer::{ColRef, RowRef};
use nalgebra::{DMatrix, DVector};

pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    RowRef::from_slice(a) * ColRef::from_slice(b)
}

pub(crate) fn mean(values: &[f64]) -> f64 {
    ColRef::from_slice(values).sum() / values.len() as f64
}

/// The largest absolute value, passing over NaN.
pub(crate) fn largest(values: &[f64]) -> f64 {
    values.iter().fold(0.0, |largest, value| value.abs().max(largest))
}

/// The coefficients of `target` on a few nearly orthogonal columns. A column of zeros gets 0.
pub(crate) fn fit(columns: &[&[f64]], target: &[f64]) -> Vec<f64> {
    let size = columns.len();
    let mut gram =
        DMatrix::from_fn(size, size, |i, j| if i >= j { dot(columns[i], columns[j]) } else { 0.0 });
    for i in 0..size {
        gram[(i, i)] = gram[(i, i)].max(f64::MIN_POSITIVE);
    }
    let products = DVector::from_fn(size, |i, _| dot(columns[i], target));
    gram.cholesky().map_or_else(|| vec![0.0; size], |factor| factor.solve(&products).data.into())
}

/// Adds the columns, each times its coefficient, to `out`.
pub(crate) fn add_fitted(out: &mut [f64], columns: &[&[f64]], coefficients: &[f64]) {
    for (column, coefficient) in columns.iter().zip(coefficients) {
        for (out, value) in out.iter_mut().zip(*column) {
            *out += coefficient * value;
        }
    }
}

pub(crate) fn difference(a: &[f64], b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a - b).collect()
}

/// A straight line through two or more points with different times.
pub(crate) struct Line {
    mean_time: f64,
    mean: f64,
    pub(crate) slope: f64,
    /// The sum of squared deviations of the times.
    pub(crate) leverage: f64,
}

impl Line {
    pub(crate) fn fit(times: &[f64], values: &[f64]) -> Self {
        let mean_time = mean(times);
        let mean = mean(values);
        let centered: Vec<f64> = times.iter().map(|time| time - mean_time).collect();
        let leverage = dot(&centered, &centered);
        let deviations: Vec<f64> = values.iter().map(|value| value - mean).collect();
        Self { mean_time, mean, slope: dot(&centered, &deviations) / leverage, leverage }
    }

    pub(crate) fn at(&self, time: f64) -> f64 {
        self.mean + self.slope * (time - self.mean_time)
    }

    pub(crate) fn residuals(&self, times: &[f64], values: &[f64]) -> Vec<f64> {
        times.iter().zip(values).map(|(&time, value)| value - self.at(time)).collect()
    }
}

pub(crate) fn root_mean_square(values: &[f64]) -> f64 {
    (dot(values, values) / values.len() as f64).sqrt()
}
