//! The series that stands for a group.

use nalgebra::{DMatrix, DVector};
use rayon::prelude::*;

use crate::axis::TimeAxis;
use crate::error::{Result, require_count, require_setting, require_weights};
use crate::gaps::count_missing;
use crate::series_set::SeriesSet;
use crate::source::{SeriesSource, for_each_block, stride};

/// The weighted mean series of each group, made so that gaps neither invent a trend nor hide one.
///
/// Each value is modelled as its series' normal for that month plus a signal that the group shares.
/// The prototype is that signal, by least squares, plus the mean normals. For complete series this
/// is the plain mean. It is NaN where no member has a value. Spans that no member bridges are
/// joined by the trend within them.
///
/// `labels` gives each series a group, from 0 with none skipped. The result holds a series for each
/// group. It takes one pass over the source.
///
/// ```
/// use isoclime_features::{SeriesSet, TimeAxis, prototypes};
///
/// // A plain mean would jump when the warm station opens.
/// let values = [0.0, 1.0, 2.0, 3.0, f64::NAN, f64::NAN, 12.0, 13.0];
/// let stations = SeriesSet::new(TimeAxis::new(2000, 1, 1, 4)?, &values)?;
/// let prototype = prototypes(&stations, &[0, 0], None)?;
/// assert!(prototype.values().iter().zip([5.0, 6.0, 7.0, 8.0]).all(|(a, b)| (a - b).abs() < 1e-9));
/// # Ok::<(), isoclime_features::FeatureError>(())
/// ```
///
/// # Errors
/// If there is not one label and one positive weight for each series, a label is not below the
/// number of series, a value is infinite, or the source fails.
pub fn prototypes(
    source: &dyn SeriesSource,
    labels: &[usize],
    weights: Option<&[f64]>,
) -> Result<SeriesSet<'static>> {
    require_count("labels", labels.len(), source.count())?;
    if let Some(weights) = weights {
        require_weights(weights, source.count())?;
    }
    let last = labels.iter().copied().max().unwrap_or(0);
    require_setting(last < labels.len(), "a label", last as f64, "below the number of series")?;
    let weight = |series: usize| weights.map_or(1.0, |weights| weights[series]);
    let mut totals = vec![0.0; last + 1];
    for (series, &label) in labels.iter().enumerate() {
        totals[label] += weight(series);
    }

    let axis = source.axis();
    let variables = source.variable_count();
    let mut all: Vec<Sums> = (0..totals.len() * variables).map(|_| Sums::new(axis)).collect();
    for_each_block(source, |block, values| {
        all.par_iter_mut().enumerate().for_each(|(i, sums)| {
            let (group, variable) = (i / variables, i % variables);
            for (series, values) in block.clone().zip(values.chunks(stride(source))) {
                if labels[series] == group {
                    let values = &values[variable * axis.len()..][..axis.len()];
                    sums.add(values, weight(series) / totals[group]);
                }
            }
        });
        Ok(())
    })?;
    let values: Vec<f64> = all.into_par_iter().flat_map_iter(Sums::solve).collect();
    SeriesSet::new(axis, values)?.measuring(source.variables())
}

/// What one group's prototype needs. Complete series only add up, and act as one.
struct Sums {
    axis: TimeAxis,
    complete: Vec<f64>,
    complete_weight: f64,
    /// One for each step of the year, made when the first series with gaps comes.
    steps: Vec<Equations>,
}

/// The normal equations of the shared signal over the years, with each series' normal eliminated.
struct Equations {
    /// Only its lower triangle is kept.
    matrix: DMatrix<f64>,
    right: DVector<f64>,
    /// The weighted sum of the series' own means, and how much of each year's signal is in it.
    means: f64,
    exposure: DVector<f64>,
}

impl Equations {
    fn new(years: usize) -> Self {
        Self {
            matrix: DMatrix::zeros(years, years),
            right: DVector::zeros(years),
            means: 0.0,
            exposure: DVector::zeros(years),
        }
    }

    fn add(&mut self, by_year: &[f64], weight: f64) {
        let present: Vec<f64> = by_year.iter().map(|value| f64::from(!value.is_nan())).collect();
        let count = (by_year.len() - count_missing(by_year)) as f64;
        let known = || by_year.iter().enumerate().filter(|(_, value)| !value.is_nan());
        let mean: f64 = known().map(|(_, value)| value / count).sum();
        self.means += weight * mean;
        for (year, value) in known() {
            let share = weight / count;
            let column = &mut self.matrix.as_mut_slice()[year * by_year.len()..];
            for (entry, present) in column[year..].iter_mut().zip(&present[year..]) {
                *entry -= share * present;
            }
            column[year] += weight;
            self.right[year] += weight * (value - mean);
            self.exposure[year] += share;
        }
    }

    fn solve(mut self) -> Vec<f64> {
        // The signal and the normals can trade a level, and so can spans that no series bridges.
        // A faint pull toward a straight line settles both. A second solve takes its bias off.
        let years = self.right.len();
        let strength = 1e-7 * self.exposure.sum();
        let ramp = DVector::from_fn(years, |year, _| year as f64 - 0.5 * (years - 1) as f64);
        let free = 0.9999 / ramp.norm_squared().max(1.0);
        for year in 0..years {
            self.matrix[(year, year)] += strength;
        }
        self.matrix.ger(-strength * free, &ramp, &ramp, 1.0);
        let Some(factor) = self.matrix.cholesky() else { return vec![f64::NAN; years] };
        let rough = factor.solve(&self.right);
        let off_line = &rough - &ramp * (free * ramp.dot(&rough));
        let signal = &rough + factor.solve(&(off_line * strength));
        let level = (self.means - signal.dot(&self.exposure)) / self.exposure.sum();
        signal
            .iter()
            .zip(&self.exposure)
            .map(|(signal, &seen)| if seen > 0.0 { signal + level } else { f64::NAN })
            .collect()
    }
}

impl Sums {
    fn new(axis: TimeAxis) -> Self {
        Self { axis, complete: vec![0.0; axis.len()], complete_weight: 0.0, steps: Vec::new() }
    }

    fn add(&mut self, series: &[f64], weight: f64) {
        if count_missing(series) == 0 {
            for (sum, value) in self.complete.iter_mut().zip(series) {
                *sum += weight * value;
            }
            self.complete_weight += weight;
        } else {
            self.add_to_equations(series, weight);
        }
    }

    fn add_to_equations(&mut self, series: &[f64], weight: f64) {
        let axis = self.axis;
        if self.steps.is_empty() {
            self.steps = (0..axis.period())
                .map(|step| Equations::new(axis.positions_of(step).len()))
                .collect();
        }
        for (step, equations) in self.steps.iter_mut().enumerate() {
            equations.add(&axis.positions_of(step).map(|i| series[i]).collect::<Vec<_>>(), weight);
        }
    }

    fn solve(mut self) -> Vec<f64> {
        let mut prototype: Vec<f64> =
            self.complete.iter().map(|sum| sum / self.complete_weight).collect();
        if !self.steps.is_empty() {
            self.add_to_equations(&prototype, self.complete_weight);
        }
        for (step, equations) in self.steps.into_iter().enumerate() {
            for (position, value) in self.axis.positions_of(step).zip(equations.solve()) {
                prototype[position] = value;
            }
        }
        prototype
    }
}
