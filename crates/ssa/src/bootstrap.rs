//! Intervals for a forecast.

use rand::{SeedableRng, rngs::ChaCha8Rng, seq::IndexedRandom};
use rayon::prelude::*;

use crate::error::{Result, require_setting};
use crate::forecast::Continuation;
use crate::ssa::{Plan, Ssa};

/// Forecasts with intervals. Each replicate adds resampled residuals to the reconstruction, is
/// decomposed again, and is continued with the same eigentriples.
///
/// The residuals are drawn independently, so the intervals are too narrow if they are persistent.
///
/// ```
/// use isoclime_ssa::{Bootstrap, Ssa};
///
/// let series: Vec<f64> = (0..100).map(|t| 10.0 + (f64::from(t * t)).sin()).collect();
/// let forecast = Bootstrap::new(Ssa::new(20).rank(1), 0..1).forecast(&series, 3)?;
/// let [low, high] = forecast.prediction[2];
/// assert!(low < 9.5 && 10.5 < high);
/// # Ok::<(), isoclime_ssa::SsaError>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[must_use]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Bootstrap {
    ssa: Ssa,
    group: Vec<usize>,
    continuation: Continuation,
    replicates: usize,
    level: f64,
    seed: u64,
}

/// A forecast with a lower and an upper bound at each step.
///
/// ```
/// use isoclime_ssa::{Bootstrap, Ssa};
///
/// let series: Vec<f64> = (0..100).map(|t| 10.0 + f64::from(t * t).sin()).collect();
/// let forecast = Bootstrap::new(Ssa::new(20).rank(1), 0..1).forecast(&series, 1)?;
/// let width = |[low, high]: [f64; 2]| high - low;
/// assert!(width(forecast.confidence[0]) < width(forecast.prediction[0]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Forecast {
    /// The plain forecast.
    pub values: Vec<f64>,
    /// Bounds on the signal.
    pub confidence: Vec<[f64; 2]>,
    /// Bounds on the next observations: the signal plus noise.
    pub prediction: Vec<[f64; 2]>,
}

pub(crate) fn stream(seed: u64, replicate: usize) -> ChaCha8Rng {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    random.set_stream(replicate as u64);
    random
}

pub(crate) fn require_replicates(replicates: usize, level: f64) -> Result<()> {
    require_setting(
        (2..=1_000_000).contains(&replicates),
        "the number of replicates",
        replicates as f64,
        "from 2 to a million",
    )?;
    require_setting(level > 0.0 && level < 1.0, "the level", level, "between 0 and 1")
}

/// The value that one more draw stays under with probability `share`. R's default quantile lies
/// further in, and its 90% interval of 100 draws covers 88%.
pub(crate) fn quantile(sorted: &[f64], share: f64) -> f64 {
    let count = sorted.len() as f64;
    let position = (share * (count + 1.0) - 1.0).clamp(0.0, count - 1.0);
    let (below, above) = (sorted[position as usize], sorted[position.ceil() as usize]);
    below + position.fract() * (above - below)
}

impl Bootstrap {
    /// Continues the eigentriples in `group` of the decomposition that `ssa` makes.
    pub fn new(ssa: Ssa, group: impl IntoIterator<Item = usize>) -> Self {
        Self {
            ssa,
            group: group.into_iter().collect(),
            continuation: Continuation::default(),
            replicates: 100,
            level: 0.95,
            seed: 0,
        }
    }

    /// How to continue.
    pub fn continuation(mut self, continuation: Continuation) -> Self {
        self.continuation = continuation;
        self
    }

    /// The number of replicates. The default is 100.
    pub fn replicates(mut self, replicates: usize) -> Self {
        self.replicates = replicates;
        self
    }

    /// The share that the intervals should cover. The default is 0.95.
    pub fn level(mut self, level: f64) -> Self {
        self.level = level;
        self
    }

    /// The seed of the draws. The default is 0.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Forecasts `horizon` steps.
    ///
    /// ```
    /// use isoclime_ssa::{Bootstrap, Ssa};
    ///
    /// let series: Vec<f64> = (0..100).map(|t| 10.0 + f64::from(t * t).sin()).collect();
    /// let bootstrap = Bootstrap::new(Ssa::new(20).rank(1), 0..1).level(0.8);
    /// assert!((bootstrap.forecast(&series, 12)?.values[11] - 10.0).abs() < 0.5);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`Ssa::decompose`] and [`Group::forecast`](crate::Group::forecast), or if a setting is
    /// out of range.
    pub fn forecast(&self, series: &[f64], horizon: usize) -> Result<Forecast> {
        /// Each replicate's forecast gets this many draws of noise, to steady the outer quantiles.
        const DRAWS: usize = 10;
        require_replicates(self.replicates, self.level)?;
        let cells = horizon as f64 * self.replicates as f64;
        require_setting(
            cells <= 1e8,
            "the horizon times the replicates",
            cells,
            "at most 100 million",
        )?;
        let mut plan = self.ssa.plan(series.len())?;
        let decomposition = plan.decompose(series)?;
        let group = decomposition.group(self.group.iter().copied())?;
        let values = group.forecast(horizon, self.continuation)?;
        let signal = group.average();
        // A signal of rank r has 2 r parameters, which take their share of the noise with them.
        let len = series.len() as f64;
        let inflation = (len / (len - 2.0 * group.indices().len() as f64).max(0.5 * len)).sqrt();
        let residuals: Vec<f64> = series
            .iter()
            .zip(&signal)
            .map(|(value, signal)| (value - signal) * inflation)
            .collect();
        let noise = |random: &mut ChaCha8Rng| residuals.choose(random).copied().unwrap_or(0.0);
        let replicate = |plan: &mut Plan, replicate: usize| {
            let mut random = stream(self.seed, replicate);
            let decomposition = plan.decompose(
                &signal.iter().map(|signal| signal + noise(&mut random)).collect::<Vec<_>>(),
            )?;
            decomposition.group(self.group.iter().copied())?.forecast(horizon, self.continuation)
        };
        let paths: Vec<Vec<f64>> = (0..self.replicates)
            .into_par_iter()
            .map_with(plan, replicate)
            .collect::<Result<_>>()?;
        let bounds = |mut draws: Vec<f64>| {
            draws.sort_by(f64::total_cmp);
            [0.5 - 0.5 * self.level, 0.5 + 0.5 * self.level].map(|share| quantile(&draws, share))
        };
        let at = |step: usize| {
            let (mut random, signals) =
                (stream(self.seed, self.replicates + step), paths.iter().map(|path| path[step]));
            let observations = signals
                .clone()
                .cycle()
                .take(DRAWS * paths.len())
                .map(|signal| signal + noise(&mut random));
            (bounds(signals.collect()), bounds(observations.collect()))
        };
        let (confidence, prediction) = (0..horizon).into_par_iter().map(at).unzip();
        Ok(Forecast { values, confidence, prediction })
    }
}
