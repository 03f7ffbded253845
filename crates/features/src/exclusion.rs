//! Which series cannot be described, and why.

use std::fmt;

use crate::axis::TimeAxis;
use crate::gaps::count_missing;

/// Why a series was left out.
///
/// ```
/// let reason = isoclime_features::Exclusion::Coverage { coverage: 0.5, needed: 0.8 };
/// assert_eq!(reason.to_string(), "covers 50% of the period, under the 80% needed");
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Exclusion {
    /// Its `coverage` of the analysis period is below what is `needed`.
    Coverage { coverage: f64, needed: f64 },
    /// One `step` of the `period`, counted from 1, has too small a `count` of values.
    RareStep { step: usize, period: usize, count: usize },
    /// All its values are equal. Only [`Recipe::Paper`](crate::Recipe::Paper) and
    /// [`Recipe::Anomalies`](crate::Recipe::Anomalies) leave such a series out, the second also one
    /// that is only a season and a line.
    Constant,
    /// It lies this many `spreads` of the other series from its nearest few: see
    /// [`Features::without_strays`](crate::Features::without_strays).
    Stray { spreads: f64 },
}

impl Exclusion {
    /// Why a series has too few values, if it has.
    pub(crate) fn of(series: &[f64], axis: TimeAxis, min_coverage: f64) -> Option<Self> {
        let observed = series.len() - count_missing(series);
        let coverage = observed as f64 / series.len() as f64;
        if coverage < min_coverage || observed == 0 {
            return Some(Self::Coverage { coverage, needed: min_coverage });
        }
        if observed < series.len() {
            for step in 0..axis.period() {
                let count = axis.positions_of(step).filter(|&i| !series[i].is_nan()).count();
                if count < axis.shortest() / axis.period() {
                    return Some(match axis.months() {
                        Some(months) => Self::RareStep { step: months[step], period: 12, count },
                        None => Self::RareStep { step: step + 1, period: axis.period(), count },
                    });
                }
            }
        }
        None
    }
}

pub(crate) fn is_constant(series: &[f64]) -> bool {
    let mut values = series.iter().filter(|value| !value.is_nan());
    let first = values.next();
    values.all(|value| Some(value) == first)
}

impl fmt::Display for Exclusion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Coverage { coverage, needed } => {
                let covered = (1000.0 * coverage).floor() / 10.0;
                let needed = (1000.0 * needed).round() / 10.0;
                write!(f, "covers {covered}% of the period, under the {needed}% needed")
            }
            Self::RareStep { period: 1, count, .. } => write!(f, "has too few values: {count}"),
            Self::RareStep { step, period: 12, count } => {
                write!(f, "has too few values for month {step}: {count} of the 3 needed")
            }
            Self::RareStep { step, count, .. } => {
                write!(f, "has too few values for step {step} of the year: {count} of the 3 needed")
            }
            Self::Constant => f.write_str("is constant"),
            Self::Stray { spreads } => write!(
                f,
                "is unlike any other series, by {spreads:.0} times their spread; check its unit"
            ),
        }
    }
}

/// A series that has values but was left out.
///
/// ```
/// use isoclime_features::{Extractor, SeriesSet};
///
/// let mut values: Vec<f64> = (0..2 * 120).map(|month| f64::from(month % 12)).collect();
/// values[150..].fill(f64::NAN);
/// let stations = SeriesSet::monthly(2001, 1, &values, 2)?;
/// let features = Extractor::new().years(2001..=2010).extract(&stations)?;
/// assert_eq!(features.excluded()[0].series, 1);
/// # Ok::<(), isoclime_features::FeatureError>(())
/// ```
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
