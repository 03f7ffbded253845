//! One series from raw values to features: fill, split, model.

use std::borrow::Cow;
use std::sync::Arc;

use faer::ColRef;
use isoclime_ssa::Refill;

use crate::autoregression::{self, Persistence};
use crate::axis::TimeAxis;
use crate::details::Details;
use crate::error::Result;
use crate::exclusion::is_constant;
use crate::feature::{ByFeature, Feature};
use crate::gaps;
use crate::harmonics::Harmonics;
use crate::least_squares::{Line, difference, mean, root_mean_square};
use crate::normals::mean_of_normals;
use crate::recipe::Recipe;
use crate::sampling_error::sampling_errors;
use crate::season::{Season, SeasonStage};
use crate::trend::{TrendComponent, TrendStage};

/// A series split in three. The parts add up to the series with its inner gaps filled, and are NaN
/// before its first value and after its last.
///
/// ```
/// use isoclime_features::{Extractor, TimeAxis};
///
/// let series: Vec<f64> = (0..120).map(|month| f64::from(month % 12)).collect();
/// let parts = Extractor::new().profile(TimeAxis::new(2001, 1, 12, 120)?, &series, 0)?.components;
/// assert!((parts.trend[30] - 5.5).abs() < 1e-9);
/// assert!((parts.trend[30] + parts.season[30] + parts.residual[30] - 6.0).abs() < 1e-9);
/// # Ok::<(), isoclime_features::FeatureError>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Components {
    /// What changes slowly.
    #[cfg_attr(feature = "serde", serde(with = "crate::missing"))]
    pub trend: Vec<f64>,
    /// The annual cycle.
    #[cfg_attr(feature = "serde", serde(with = "crate::missing"))]
    pub season: Vec<f64>,
    /// The rest.
    #[cfg_attr(feature = "serde", serde(with = "crate::missing"))]
    pub residual: Vec<f64>,
}

/// What the values of a series are.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Plain,
    Amount,
    /// An amount that is described by its square roots.
    RootedAmount,
}

impl Kind {
    pub(crate) fn new(is_amount: bool, root_amounts: bool) -> Self {
        match is_amount {
            true if root_amounts => Self::RootedAmount,
            true => Self::Amount,
            false => Self::Plain,
        }
    }

    /// The values as they are described.
    pub(crate) fn of(self, values: &[f64]) -> Cow<'_, [f64]> {
        match self {
            Self::RootedAmount => {
                values.iter().map(|own| own.abs().sqrt().copysign(*own)).collect()
            }
            Self::Plain | Self::Amount => values.into(),
        }
    }
}

/// What a table keeps of one variable of one series.
#[derive(Clone, Copy)]
pub(crate) struct Description {
    pub(crate) values: ByFeature,
    pub(crate) errors: ByFeature,
    pub(crate) details: Details,
}

/// All that is learnt of one series.
pub(crate) struct Analysis {
    pub(crate) description: Description,
    /// From the first value to the last, on `scale`.
    split: Split,
    scale: Scale,
}

struct Split {
    trend: TrendComponent,
    season: Season,
    residual: Vec<f64>,
}

/// A series is worked on as `value / unit - center`. That brings it near 1, so that any magnitude
/// works, and except under `Paper` takes its level off, so that the level costs no digits.
#[derive(Clone, Copy)]
pub(crate) struct Scale {
    pub(crate) unit: f64,
    pub(crate) center: f64,
}

impl Scale {
    pub(crate) fn apply(recipe: Recipe, values: &[f64]) -> (Self, Vec<f64>) {
        const EXPONENT: u64 = 0x7ff << 52;
        let present: Vec<f64> =
            values.iter().map(|&value| if value.is_nan() { 0.0 } else { value }).collect();
        let largest: f64 = ColRef::from_slice(&present).norm_max();
        let unit = f64::from_bits(largest.to_bits() & EXPONENT).max(f64::MIN_POSITIVE);
        let per_unit = unit.recip();
        let mut series: Vec<f64> = values.iter().map(|value| value * per_unit).collect();
        let center = match (recipe, mean(&series)) {
            (Recipe::Paper, _) => 0.0,
            (_, mean) if mean.is_nan() || is_constant(&series) => series[0],
            (_, mean) => mean,
        };
        for value in &mut series {
            *value -= center;
        }
        (Self { unit, center }, series)
    }

    /// The mean of the normals of a series on this scale, in the unit that it came in.
    fn mean(self, period: usize, series: &[f64], kind: Kind) -> f64 {
        if kind != Kind::RootedAmount {
            return (mean_of_normals(period, series) + self.center) * self.unit;
        }
        let roots = series.iter().map(|value| value + self.center);
        let squares: Vec<f64> = roots.map(|root| root * root.abs()).collect();
        mean_of_normals(period, &squares) * self.unit * self.unit
    }
}

impl Analysis {
    /// The parts on an axis of `len` steps, in the unit of the series.
    pub(crate) fn components(&self, len: usize) -> Components {
        let restore = |part: &[f64], center: f64| {
            let mut whole = vec![f64::NAN; len];
            for (out, value) in whole[self.description.details.first..].iter_mut().zip(part) {
                *out = (value + center) * self.scale.unit;
            }
            whole
        };
        Components {
            trend: restore(&self.split.trend.values, self.scale.center),
            season: restore(&self.split.season.values, 0.0),
            residual: restore(&self.split.residual, 0.0),
        }
    }
}

/// The plans for series of one length.
#[derive(Clone)]
struct Stages {
    len: usize,
    trend: TrendStage,
    season: SeasonStage,
}

impl Stages {
    fn new(recipe: Recipe, len: usize, period: usize) -> Result<Self> {
        let trend = TrendStage::new(recipe, len, period)?;
        Ok(Self { len, trend, season: SeasonStage::new(recipe, len, period)? })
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
    stages: Stages,
}

impl Analyzer {
    pub(crate) fn new(recipe: Recipe, persistence: Persistence, axis: TimeAxis) -> Result<Self> {
        axis.require_enough(axis.len())?;
        Ok(Self {
            recipe,
            persistence,
            axis,
            harmonics: Arc::new(Harmonics::new(axis.len(), axis.period())),
            times: (0..axis.len()).map(|position| axis.time(position) as f64).collect(),
            stages: Stages::new(recipe, axis.len(), axis.period())?,
        })
    }

    pub(crate) fn analyze(&mut self, values: &[f64], kind: Kind) -> Result<Analysis> {
        let period = self.axis.period();
        let span = gaps::extent(values).unwrap_or(0..0);
        self.axis.require_enough(span.len())?;
        if self.stages.len != span.len() {
            self.stages = Stages::new(self.recipe, span.len(), period)?;
        }
        let (scale, mut series) = Scale::apply(self.recipe, &kind.of(&values[span.clone()]));
        let filled = gaps::count_missing(&series);
        let lowest = || series.iter().copied().fold(-scale.center, f64::min);
        let floor = if kind == Kind::Plain || filled == 0 { f64::MIN } else { lowest() };
        let settled = filled == 0 || self.fill(span.start, &mut series, floor)?;
        let split = self.split(span.start, &series)?;

        let mut features = self.model(span.start, &split)?;
        features[Feature::Mu] += scale.center;
        features.scale(scale.unit);

        let first = self.axis.time(span.start);
        let mut errors =
            sampling_errors(&series, &self.harmonics, first, period, span.len() - filled);
        // The level lies in the middle of the period, which a shorter series reaches along its slope.
        let off_center = 0.5 * (span.start + span.end).abs_diff(self.axis.len()) as f64;
        errors[Feature::Mu] = errors[Feature::Mu].hypot(errors[Feature::Beta] * off_center);
        errors.scale(scale.unit);

        let details = Details {
            first: span.start,
            last: span.end - 1,
            filled,
            wild: 0,
            mean: scale.mean(period, &series, kind),
            weather: root_mean_square(&split.residual) * scale.unit,
            routes: split.season.routes,
            smooth_trend: split.trend.smooth,
            converged: settled && split.season.converged,
        };
        Ok(Analysis {
            description: Description { values: features, errors, details },
            split,
            scale,
        })
    }

    /// Splits a complete series that starts at position `start` of the axis.
    fn split(&mut self, start: usize, series: &[f64]) -> Result<Split> {
        let trend = self.stages.trend.extract(&self.times[start..][..series.len()], series)?;
        let rest = difference(series, &trend.values);
        let season = self.stages.season.extract(&self.harmonics, self.axis.time(start), &rest)?;
        let residual = difference(&rest, &season.values);
        Ok(Split { trend, season, residual })
    }

    /// Fills the gaps with values of at least `floor`. Returns whether they settled.
    fn fill(&mut self, start: usize, series: &mut [f64], floor: f64) -> Result<bool> {
        let missing = gaps::positions(series);
        let guess = gaps::guess(series, &self.harmonics, self.axis.time(start));
        for &gap in &missing {
            series[gap] = guess[gap].max(floor);
        }
        // Holes of over a year would drift, and keep their first guesses.
        let refilled = gaps::in_short_holes(&missing, self.axis.period());
        let signal = |series: &[f64]| -> Result<Vec<f64>> {
            let Split { trend, season, .. } = self.split(start, series)?;
            Ok(trend.values.iter().zip(season.values).map(|(a, b)| (a + b).max(floor)).collect())
        };
        Ok(Refill::new().tolerance(1e-4).max_iter(50).run(series, &refilled, signal)?.converged)
    }

    /// A line for the trend, two waves for the season, and an autoregression for the rest.
    fn model(&self, start: usize, split: &Split) -> Result<ByFeature> {
        let trend = &split.trend.values;
        let line = Line::fit(&self.times[start..][..trend.len()], trend);
        let wave =
            |harmonic| self.harmonics.fit(harmonic, self.axis.time(start), &split.season.values);
        let [annual, half_year] = [0, 1].map(wave);
        let mut features =
            autoregression::fit(&split.residual, self.axis.period(), self.persistence)?;
        features[Feature::Mu] = line.at(0.0);
        features[Feature::Beta] = line.slope;
        features[Feature::C1] = annual.sine;
        features[Feature::C2] = annual.cosine;
        features[Feature::C3] = half_year.sine;
        features[Feature::C4] = half_year.cosine;
        Ok(features)
    }
}
