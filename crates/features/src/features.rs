//! The table of features, and the account of what was left out.

use std::fmt;

use crate::axis::TimeAxis;
use crate::error::{Result, require_weights};
use crate::season::Route;

pub(crate) const NAMES: [&str; 8] = ["mu", "beta", "c1", "c2", "phi1", "phi2", "phi3", "phi_w"];

/// Which of [`NAMES`] a period has.
pub(crate) fn columns(period: usize) -> &'static [usize] {
    match period {
        1 => &[0, 1, 4, 5, 6],
        2 => &[0, 1, 3, 4, 5, 6],
        3 => &[0, 1, 2, 3, 4, 5, 6],
        _ => &[0, 1, 2, 3, 4, 5, 6, 7],
    }
}

/// How one variable of one series was treated.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Details {
    /// The position of its first value on the [axis](Features::axis).
    pub first: usize,
    /// The position of its last value.
    pub last: usize,
    /// The number of gaps between those, which were filled.
    pub filled: usize,
    /// How the annual and the half-year wave were found.
    pub routes: [Route; 2],
    /// False if eigentriple 1 was taken for the trend, but is not nearly constant.
    pub smooth_trend: bool,
    /// False if the filled values or the solver had not settled at their iteration limit.
    pub converged: bool,
}

impl Details {
    /// False if [`Recipe::Paper`](crate::Recipe::Paper) took eigentriples that are not the trend
    /// or not the season, so that the features do not mean what they should.
    pub fn assumptions_hold(&self) -> bool {
        self.smooth_trend && !self.routes.contains(&Route::Missed)
    }
}

/// Why a series was left out.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Exclusion {
    /// Its `coverage` of the analysis period is below what is `needed`.
    Coverage { coverage: f64, needed: f64 },
    /// One `step` of the `period`, counted from 1, has too small a `count` of values.
    RareStep { step: usize, period: usize, count: usize },
    /// All its values are equal.
    Constant,
}

impl fmt::Display for Exclusion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Coverage { coverage, needed } => {
                write!(
                    f,
                    "covers {}% of the period, under the {}% needed",
                    (1000.0 * coverage).floor() / 10.0,
                    (1000.0 * needed).round() / 10.0
                )
            }
            Self::RareStep { period: 1, count, .. } => write!(f, "has too few values: {count}"),
            Self::RareStep { step, period: 12, count } => {
                write!(f, "has too few values for month {step}: {count} of the 3 needed")
            }
            Self::RareStep { step, count, .. } => {
                write!(f, "has too few values for step {step} of the year: {count} of the 3 needed")
            }
            Self::Constant => f.write_str("is constant"),
        }
    }
}

/// A series that has values but was left out.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Excluded {
    /// Its number in the source.
    pub series: usize,
    /// The first of its variables that could not be used.
    pub variable: usize,
    /// Why not.
    pub reason: Exclusion,
}

/// A row of features for each usable series, in the source's order.
///
/// Periods under 4 lack some: `phi_w` up to 3, `c1` up to 2, and `c2` at 1. Several variables give
/// one block of columns each.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Features {
    pub(crate) axis: TimeAxis,
    pub(crate) variables: usize,
    pub(crate) series: Vec<usize>,
    pub(crate) values: Vec<f64>,
    pub(crate) errors: Vec<f64>,
    pub(crate) details: Vec<Details>,
    pub(crate) excluded: Vec<Excluded>,
    pub(crate) empty: usize,
}

impl Features {
    /// The analysis period.
    pub fn axis(&self) -> TimeAxis {
        self.axis
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.series.len()
    }

    /// Whether no series was usable.
    pub fn is_empty(&self) -> bool {
        self.series.is_empty()
    }

    /// The number of columns, over all variables.
    pub fn width(&self) -> usize {
        self.variables * columns(self.axis.period()).len()
    }

    /// The names of one variable's columns.
    pub fn names(&self) -> Vec<&'static str> {
        Self::names_for(self.axis.period())
    }

    /// The names of one variable's columns for series with this many steps to a year.
    pub fn names_for(period: usize) -> Vec<&'static str> {
        columns(period).iter().map(|&column| NAMES[column]).collect()
    }

    /// All features, row after row.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// One row. Like a slice, this panics past the end.
    pub fn row(&self, row: usize) -> &[f64] {
        &self.values[row * self.width()..][..self.width()]
    }

    /// The source's number for each row's series.
    pub fn series_numbers(&self) -> &[usize] {
        &self.series
    }

    /// How each variable of a row was treated. Like a slice, this panics past the end.
    pub fn details(&self, row: usize) -> &[Details] {
        &self.details[row * self.variables..][..self.variables]
    }

    /// The series that were left out, with the reasons.
    pub fn excluded(&self) -> &[Excluded] {
        &self.excluded
    }

    /// The number of series with no value anywhere in the record, such as cells at sea.
    pub fn empty_count(&self) -> usize {
        self.empty
    }

    /// The features with each `mu` replaced by the trend line's level in the middle of the period.
    /// `mu` lies at one end, and so carries the noise of `beta`.
    pub fn values_with_level(&self) -> Vec<f64> {
        let middle = self.axis.offset as f64 + 0.5 * (self.axis.len() + 1) as f64;
        let mut values = self.values.clone();
        values
            .chunks_mut(self.width() / self.variables)
            .for_each(|block| block[0] += middle * block[1]);
        values
    }

    /// For each column of [`values_with_level`](Self::values_with_level), the root mean square of
    /// its standard error over the rows, which may have weights.
    ///
    /// Those of the level and `beta` come from the scatter of annual means about a line, those of
    /// `c1` and `c2` from year-by-year fits, and that of a `phi` is 1 / √N.
    ///
    /// # Errors
    /// If there is not one positive weight for each row.
    pub fn sampling_errors(&self, weights: Option<&[f64]>) -> Result<Vec<f64>> {
        weights.map(|weights| require_weights(weights, self.len())).transpose()?;
        let weight = |row: usize| weights.map_or(1.0, |weights| weights[row]);
        let total: f64 = (0..self.len()).map(weight).sum();
        let root_mean_square = |column: usize| {
            let errors = || self.errors.iter().skip(column).step_by(self.width());
            let unit = errors().copied().fold(f64::MIN_POSITIVE, f64::max);
            (errors()
                .enumerate()
                .map(|(row, error)| weight(row) * (error / unit).powi(2))
                .sum::<f64>()
                / total)
                .sqrt()
                * unit
        };
        Ok((0..self.width()).map(root_mean_square).collect())
    }
}
