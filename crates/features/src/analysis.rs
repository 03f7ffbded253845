//! One series from raw values to features: fill, split, model.

use std::{fmt, str::FromStr, sync::Arc};

use faer::ColRef;
use isoclime_ssa::Refill;

use crate::autoregression::{self, Persistence};
use crate::axis::TimeAxis;
use crate::error::{FeatureError, Result};
use crate::features::Details;
use crate::gaps;
use crate::least_squares::{Line, difference, mean};
use crate::reliability::sampling_errors;
use crate::season::{Harmonics, Season, SeasonStage};
use crate::trend::TrendStage;

/// How a series is split into trend, season and residual.
///
/// Both take the trend with a window of one year, and the season with a window of the most whole
/// years in half the record. Annual data has a straight line for its trend, and no season.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Recipe {
    /// The paper's method, made independent of the unit. The trend uses a constant vector in place
    /// of eigenvector 1. The season is the annual and the half-year pair among the four leading
    /// eigentriples; a harmonic without one, and both in a record under six years, is fitted by
    /// least squares.
    #[default]
    Standard,
    /// The paper to the letter: the trend is eigentriple 1, and the season is eigentriples 1 to 4
    /// of the rest. This fails where the mean is near zero or the half-year wave is weak, which
    /// [`Details::assumptions_hold`] reports.
    Paper,
}

impl FromStr for Recipe {
    type Err = FeatureError;

    fn from_str(text: &str) -> Result<Self> {
        let known = [Self::Standard, Self::Paper]
            .into_iter()
            .find(|recipe| recipe.to_string().eq_ignore_ascii_case(text));
        known.ok_or_else(|| FeatureError::UnknownRecipe { name: text.to_owned() })
    }
}

impl fmt::Display for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Self::Paper { "paper" } else { "standard" })
    }
}

/// A series split in three. The parts add up to the series with its inner gaps filled, and are NaN
/// before its first value and after its last.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Components {
    /// What changes slowly.
    pub trend: Vec<f64>,
    /// The annual cycle.
    pub season: Vec<f64>,
    /// The rest.
    pub residual: Vec<f64>,
}

/// All that is learnt of one series.
pub(crate) struct Analysis {
    /// In the order of [`NAMES`](crate::features::NAMES).
    pub(crate) features: [f64; 8],
    pub(crate) errors: [f64; 8],
    pub(crate) details: Details,
    /// From the first value to the last, as `(value - center) / unit`.
    scaled: Components,
    center: f64,
    unit: f64,
}

impl Analysis {
    pub(crate) fn components(&self, len: usize) -> Components {
        let restore = |part: &[f64], center: f64| {
            let mut whole = vec![f64::NAN; len];
            whole[self.details.first..]
                .iter_mut()
                .zip(part)
                .for_each(|(out, value)| *out = (value + center) * self.unit);
            whole
        };
        let Components { trend, season, residual } = &self.scaled;
        Components {
            trend: restore(trend, self.center),
            season: restore(season, 0.0),
            residual: restore(residual, 0.0),
        }
    }
}

/// Analyses series on one axis, keeping its plans while their length stays the same.
#[derive(Clone)]
pub(crate) struct Analyzer {
    recipe: Recipe,
    persistence: Persistence,
    axis: TimeAxis,
    harmonics: Arc<Harmonics>,
    times: Arc<[f64]>,
    len: usize,
    stages: (TrendStage, SeasonStage),
}

fn plan(recipe: Recipe, len: usize, period: usize) -> Result<(TrendStage, SeasonStage)> {
    Ok((TrendStage::new(len, period)?, SeasonStage::new(recipe, len, period)?))
}

pub(crate) fn require_length(axis: TimeAxis, len: usize) -> Result<()> {
    let needed = axis.shortest();
    if len >= needed {
        Ok(())
    } else {
        Err(FeatureError::TooShort { span: axis.to_string(), len, needed })
    }
}

impl Analyzer {
    pub(crate) fn new(recipe: Recipe, persistence: Persistence, axis: TimeAxis) -> Result<Self> {
        let (len, period) = (axis.len(), axis.period());
        require_length(axis, len)?;
        let times = (1..=len).map(|t| (axis.offset + t) as f64).collect();
        let harmonics = Arc::new(Harmonics::new(len, period));
        Ok(Self {
            recipe,
            persistence,
            axis,
            harmonics,
            times,
            len,
            stages: plan(recipe, len, period)?,
        })
    }

    /// Splits a complete series that starts at position `start` of the axis.
    fn split(
        &mut self,
        start: usize,
        series: &[f64],
    ) -> Result<(Vec<f64>, bool, Vec<f64>, Season)> {
        let (trend, smooth) =
            self.stages.0.extract(self.recipe, &self.times[start..][..series.len()], series)?;
        let rest = difference(series, &trend);
        let season = self.stages.1.extract(
            self.recipe,
            &self.harmonics,
            self.axis.offset + start + 1,
            &rest,
        )?;
        Ok((trend, smooth, difference(&rest, &season.values), season))
    }

    /// Fills the gaps with values of at least `floor`. Returns whether they settled.
    fn fill(&mut self, start: usize, series: &mut [f64], floor: f64) -> Result<bool> {
        let missing: Vec<usize> = (0..series.len()).filter(|&i| series[i].is_nan()).collect();
        let short =
            gaps::guess(series, &self.harmonics, self.axis.offset + start + 1, self.axis.period());
        missing.iter().for_each(|&i| series[i] = series[i].max(floor));
        let signal = |series: &[f64]| -> Result<Vec<f64>> {
            let (trend, _, _, season) = self.split(start, series)?;
            Ok(trend
                .iter()
                .zip(season.values)
                .map(|(trend, season)| (trend + season).max(floor))
                .collect())
        };
        Ok(Refill::new().tolerance(1e-4).max_iter(50).run(series, &short, signal)?.converged)
    }

    pub(crate) fn analyze(&mut self, values: &[f64], non_negative: bool) -> Result<Analysis> {
        let (span, period) = (gaps::extent(values).unwrap_or(0..0), self.axis.period());
        require_length(self.axis, span.len())?;
        if self.len != span.len() {
            (self.stages, self.len) = (plan(self.recipe, span.len(), period)?, span.len());
        }
        let (mut series, center, unit) = self.scale(&values[span.clone()]);
        let filled = gaps::count_missing(&series);
        let settled = filled == 0
            || self.fill(span.start, &mut series, if non_negative { -center } else { f64::MIN })?;
        let (trend, smooth_trend, residual, season) = self.split(span.start, &series)?;

        let first = self.axis.offset + span.start + 1;
        let line = Line::fit(&self.times[span.clone()], &trend);
        let [c1, c2] = self.harmonics.fit_annual(first, &season.values);
        let [phi1, phi2, phi3, phi_w] = autoregression::fit(&residual, period, self.persistence)?;
        let mut features = [line.at(0.0) + center, line.slope, c1, c2, phi1, phi2, phi3, phi_w];
        let mut errors =
            sampling_errors(&series, &self.harmonics, first, period, series.len() - filled);
        // The level lies in the middle of the period, which a shorter series reaches along its slope.
        errors[0] = errors[0]
            .hypot(errors[1] * 0.5 * (span.start + span.end).abs_diff(self.axis.len()) as f64);
        features[..4].iter_mut().chain(&mut errors[..4]).for_each(|value| *value *= unit);
        let (routes, converged) = (season.routes, settled && season.converged);
        let details = Details {
            first: span.start,
            last: span.end - 1,
            filled,
            routes,
            smooth_trend,
            converged,
        };
        Ok(Analysis {
            features,
            errors,
            details,
            scaled: Components { trend, season: season.values, residual },
            center,
            unit,
        })
    }

    /// Brings the values near 1, so that any magnitude works, and under `Standard` takes their
    /// level off, so that it costs no digits. Returns them with that level and unit.
    fn scale(&self, values: &[f64]) -> (Vec<f64>, f64, f64) {
        let present: Vec<f64> =
            values.iter().map(|&value| if value.is_nan() { 0.0 } else { value }).collect();
        let unit =
            f64::from_bits(ColRef::from_slice(&present).norm_max().to_bits() & (0x7ff << 52))
                .max(f64::MIN_POSITIVE);
        let per_unit = unit.recip();
        let mut series: Vec<f64> = values.iter().map(|value| value * per_unit).collect();
        let center = match self.recipe {
            Recipe::Standard => {
                Some(mean(&series)).filter(|mean| !mean.is_nan()).unwrap_or(series[0])
            }
            Recipe::Paper => 0.0,
        };
        series.iter_mut().for_each(|value| *value -= center);
        (series, center, unit)
    }
}
