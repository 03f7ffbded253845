//! Singular spectrum analysis of one dated series, with a default for every choice.

use std::ops::Range;

use isoclime_ssa::{
    Bootstrap, Continuation, Decomposition, Forecast, MonteCarlo, RedNoiseTest, Refill, Ssa,
    Variant,
};

use crate::axis::TimeAxis;
use crate::error::{FeatureError, Result, require_count, require_setting};
use crate::extractor::Extractor;
use crate::gaps;
use crate::least_squares::difference;
use crate::source::SeriesSource;
use crate::variable::Variable;

const DEFAULT_RANK: usize = 20;
/// The rank that fills the gaps of a series too short or too coarse to have a season.
const FILLING_RANK: usize = 5;
const MOST_FREQUENCIES: usize = 120;

/// Takes one series of a source through SSA: trims it, fills its gaps, decomposes it, picks out the
/// signal and forecasts that.
///
/// ```
/// use isoclime_features::{SeriesSet, SsaStudy};
///
/// let month = |t: i32| 15.0 + 8.0 * (f64::from(t) * 0.5236).sin() + 0.2 * f64::from(t * t).sin();
/// let values: Vec<f64> = (0..240).map(month).collect();
/// let studied = SsaStudy::new().forecast(6).fit(&SeriesSet::monthly(2001, 1, &values, 1)?, 0)?;
///
/// assert_eq!(studied.decomposition.trajectory().window(), 120);
/// assert_eq!(studied.signal, 0..3);
/// assert!((studied.forecast.unwrap().values[3] - 23.0).abs() < 0.2);
/// # Ok::<(), isoclime_features::FeatureError>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[must_use]
pub struct SsaStudy {
    window: Option<usize>,
    rank: Option<usize>,
    signal: Option<Range<usize>>,
    variant: Variant,
    horizon: Option<usize>,
    continuation: Continuation,
    seed: u64,
}

/// The result of an [`SsaStudy`].
///
/// ```
/// use isoclime_features::{SeriesSet, SsaStudy};
///
/// let month = |t: i32| 15.0 + 8.0 * (f64::from(t) * 0.5236).sin() + f64::from(t * t).sin();
/// let mut values: Vec<f64> = (0..240).map(month).collect();
/// values[99] = f64::NAN;
/// let studied = SsaStudy::new().fit(&SeriesSet::monthly(2001, 1, &values, 1)?, 0)?;
/// assert!(studied.observed[99].is_nan() && (studied.filled[99] - 23.0).abs() < 1.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct StudiedSeries {
    /// Such as `tmax at Burgos`.
    pub name: String,
    /// What it measures.
    pub variable: Variable,
    /// From its first value to its last.
    pub axis: TimeAxis,
    /// The series, with NaN in its gaps.
    #[cfg_attr(feature = "serde", serde(with = "crate::missing"))]
    pub observed: Vec<f64>,
    /// The series as it was decomposed.
    pub filled: Vec<f64>,
    /// Its eigentriples.
    pub decomposition: Decomposition,
    /// Those that are taken for the signal, counted from 0.
    pub signal: Range<usize>,
    /// The signal's continuation, if that was asked for.
    pub forecast: Option<Forecast>,
    /// The seed of the forecast and of the test against red noise.
    pub seed: u64,
}

impl SsaStudy {
    /// The default settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// The window length. The default is [the most whole years](Ssa::default_window) in half the series.
    pub fn window(mut self, window: usize) -> Self {
        self.window = Some(window);
        self
    }

    /// The number of eigentriples. The default is 20, or all if there are fewer.
    pub fn rank(mut self, rank: usize) -> Self {
        self.rank = Some(rank);
        self
    }

    /// The eigentriples of the signal, counted from 0. The default is all of a [`rank`](Self::rank)
    /// that was given, and otherwise [those above the noise](Decomposition::signal_rank).
    pub fn signal(mut self, signal: Range<usize>) -> Self {
        self.signal = Some(signal);
        self
    }

    /// Which decomposition to take.
    pub fn variant(mut self, variant: Variant) -> Self {
        self.variant = variant;
        self
    }

    /// Forecasts this many steps, with 95% intervals.
    pub fn forecast(mut self, horizon: usize) -> Self {
        self.horizon = Some(horizon);
        self
    }

    /// How to forecast.
    pub fn continuation(mut self, continuation: Continuation) -> Self {
        self.continuation = continuation;
        self
    }

    /// The seed of the intervals and of the test against red noise. The default is 0.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Studies one series of a source that has one variable.
    ///
    /// ```
    /// use isoclime_features::{SeriesSet, SsaStudy};
    ///
    /// let month = |t: i32| 15.0 + 8.0 * (f64::from(t) * 0.5236).sin() + f64::from(t * t).sin();
    /// let mut values: Vec<f64> = (0..240).map(month).collect();
    /// values[99] = f64::NAN;
    /// let studied = SsaStudy::new().fit(&SeriesSet::monthly(2001, 1, &values, 1)?, 0)?;
    /// assert_eq!(studied.name, "value at 1");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If there are several variables, there is no such series or it has no values, the signal
    /// reaches past the rank, or as [`Ssa::decompose`] and [`Bootstrap::forecast`].
    pub fn fit(&self, source: &dyn SeriesSource, series: usize) -> Result<StudiedSeries> {
        require_count("variable", source.variable_count(), 1)?;
        let variable = source.variable(0);
        let values = source.series(series)?;
        let span = gaps::extent(&values).ok_or(FeatureError::NoValues { series })?;
        let axis = source.axis().slice(span.clone());
        let observed = values[span].to_vec();
        let filled = self.fill(axis, &observed, variable.amount)?;

        let window = self.window.unwrap_or(Ssa::default_window(axis.len(), axis.period()));
        let settings = Ssa::new(window).variant(self.variant);
        let rank = self.rank.unwrap_or(DEFAULT_RANK.min(settings.max_rank(axis.len())?));
        let decomposition = settings.rank(rank).decompose(&filled)?;
        let signal =
            self.signal.clone().unwrap_or(0..self.rank.unwrap_or(decomposition.signal_rank()));
        let last = "the signal's last eigentriple";
        require_setting(signal.end <= rank, last, signal.end as f64, "at most the rank")?;

        // The order of Toeplitz eigentriples depends on the rank, which must therefore stay.
        let needed = if self.variant == Variant::Toeplitz { rank } else { signal.end };
        let bootstrap = Bootstrap::new(settings.rank(needed), signal.clone())
            .continuation(self.continuation)
            .seed(self.seed);
        let forecast = self.horizon.map(|steps| bootstrap.forecast(&filled, steps)).transpose()?;
        Ok(StudiedSeries {
            name: format!("{} at {}", variable.name, source.full_name(series)),
            variable,
            axis,
            observed,
            filled,
            decomposition,
            signal,
            forecast,
            seed: self.seed,
        })
    }

    fn fill(&self, axis: TimeAxis, observed: &[f64], non_negative: bool) -> Result<Vec<f64>> {
        let missing = gaps::positions(observed);
        let mut filled = observed.to_vec();
        if missing.is_empty() {
            return Ok(filled);
        }
        if axis.period() > 1 && axis.len() >= axis.shortest() {
            let parts = Extractor::new().profile(axis, observed, 0)?.components;
            for &gap in &missing {
                filled[gap] = parts.trend[gap] + parts.season[gap] + parts.residual[gap];
            }
        } else {
            let window = self.window.unwrap_or(axis.len() / 2);
            let rank = self.rank.unwrap_or(FILLING_RANK).min(window / 2).max(1);
            Ssa::new(window).rank(rank).fill_gaps(&mut filled, Refill::new().tolerance(1e-4))?;
        }
        if non_negative {
            for gap in missing {
                filled[gap] = filled[gap].max(0.0);
            }
        }
        Ok(filled)
    }
}

impl StudiedSeries {
    /// Tests what the signal leaves against red noise, at up to 120 frequencies.
    ///
    /// ```
    /// # use isoclime_features::{SeriesSet, SsaStudy};
    /// # let month = |t: i32| 15.0 + 8.0 * (f64::from(t) * 0.5236).sin() + f64::from(t * t).sin();
    /// # let mut values: Vec<f64> = (0..240).map(month).collect();
    /// # values[99] = f64::NAN;
    /// # let studied = SsaStudy::new().fit(&SeriesSet::monthly(2001, 1, &values, 1)?, 0)?;
    /// let modes = studied.red_noise_test()?.modes;
    /// assert!(modes.iter().filter(|mode| mode.is_significant()).count() < modes.len() / 5);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`MonteCarlo::test`].
    pub fn red_noise_test(&self) -> Result<RedNoiseTest> {
        let rest = difference(&self.filled, &self.decomposition.reconstruct(self.signal.clone())?);
        let window = self.decomposition.trajectory().max_rank().min(MOST_FREQUENCIES);
        Ok(MonteCarlo::new(window).seed(self.seed).test(&rest)?)
    }
}
