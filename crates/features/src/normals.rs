//! The mean of each step of the year.

use crate::axis::TimeAxis;
use crate::least_squares::Line;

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

/// The series less its normals and its linear trend.
pub(crate) fn weather(axis: TimeAxis, series: &[f64]) -> Vec<f64> {
    // Taking the normals off the times too fits the line and the normals together.
    let time = |(i, value): (usize, &f64)| if value.is_nan() { f64::NAN } else { i as f64 };
    let times: Vec<f64> = series.iter().enumerate().map(time).collect();
    let times = anomalies(axis, &times);
    let values = anomalies(axis, series);
    let (known_times, known): (Vec<f64>, Vec<f64>) =
        times.iter().zip(&values).filter(|(time, _)| !time.is_nan()).unzip();
    Line::fit(&known_times, &known).residuals(&times, &values)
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

/// For each step of the year, the sum and the number of the values that were added.
pub(crate) struct Tally {
    sums: Vec<f64>,
    counts: Vec<f64>,
}

impl Tally {
    /// Of a series whose first value is at this step of the year, counted from 0.
    pub(crate) fn of(period: usize, first_step: usize, series: &[f64]) -> Self {
        let mut tally = Self { sums: vec![0.0; period], counts: vec![0.0; period] };
        let (first_year, rest) = series.split_at((period - first_step).min(series.len()));
        tally.add_from(first_step, first_year, 1.0);
        for year in rest.chunks(period) {
            tally.add_from(0, year, 1.0);
        }
        tally
    }

    /// Takes one whole year out, and puts another in.
    pub(crate) fn exchange(&mut self, old: &[f64], new: &[f64]) {
        self.add_from(0, old, -1.0);
        self.add_from(0, new, 1.0);
    }

    fn add_from(&mut self, step: usize, values: &[f64], times: f64) {
        let steps = self.sums[step..].iter_mut().zip(&mut self.counts[step..]);
        for ((sum, count), value) in steps.zip(values) {
            *sum += if value.is_nan() { 0.0 } else { times * value };
            *count += if value.is_nan() { 0.0 } else { times };
        }
    }

    pub(crate) fn counts(&self) -> &[f64] {
        &self.counts
    }

    /// NaN where there are no values.
    pub(crate) fn normals(&self) -> impl Iterator<Item = f64> {
        self.sums.iter().zip(&self.counts).map(|(sum, count)| sum / count)
    }
}
