//! The trend of every series.

pub(crate) mod annual;
mod discovery;
mod estimates;
mod pairs;
mod results;
#[cfg(feature = "serde")]
mod storage;

use std::ops::ControlFlow;

use rayon::prelude::*;

pub use results::{SeriesTrend, Trends};

use crate::axis::TimeAxis;
use crate::breaks::Network;
use crate::error::{FeatureError, Result, require_setting};
use crate::excerpt::Excerpt;
use crate::extractor::Extractor;
use crate::interval::known_years;
use crate::source::{SeriesSource, for_each_block};
use crate::variable::Variable;
use annual::annual_values;
use estimates::Estimates;
use pairs::Pairs;

/// Sen's slope needs every pair of years.
const MOST_YEARS: usize = 5000;

/// Finds the [trend](SeriesTrend) of every series, and screens stations for [breaks](crate::Break).
///
/// A series gives one value for each complete calendar year: the mean, or the sum of
/// [totals](Variable::total). No gap is filled, and [wild values](Extractor#wild-values) count as
/// gaps. For a season, pass a [`Seasonal`](crate::Seasonal) source. The time grows with the square
/// of the years, of which there can be 5,000.
///
/// ```
/// use isoclime_features::{SeriesSet, TimeAxis, Trending};
///
/// // Two series of forty years. Only the second warms, by 0.3 a decade.
/// let year = |i: usize| (i / 40) as f64 * 0.03 * (i % 40) as f64 + 0.2 * ((i * i) as f64).sin();
/// let values: Vec<f64> = (0..80).map(year).collect();
/// let trends = Trending::new().fit(&SeriesSet::new(TimeAxis::new(1981, 1, 1, 40)?, values)?)?;
///
/// let [steady, warming] = trends.all() else { panic!() };
/// assert!(!steady.significant && warming.significant);
/// assert!(warming.sen.low < 0.3 && 0.3 < warming.sen.high);
/// # Ok::<(), isoclime_features::FeatureError>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[must_use]
pub struct Trending {
    years: Option<[i32; 2]>,
    min_coverage: f64,
    false_discovery_rate: f64,
}

impl Default for Trending {
    fn default() -> Self {
        Self { years: None, min_coverage: 0.0, false_discovery_rate: 0.1 }
    }
}

/// What became of one variable of one series.
struct Outcome {
    trend: Option<SeriesTrend>,
    has_values: bool,
    wild: usize,
}

impl Trending {
    /// The default settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes only these calendar years. The default is all of the record.
    pub fn years(mut self, years: std::ops::RangeInclusive<i32>) -> Self {
        self.years = Some([*years.start(), *years.end()]);
        self
    }

    /// The share of the years that must be complete in a series. By default any three will do.
    pub fn min_coverage(mut self, min_coverage: f64) -> Self {
        self.min_coverage = min_coverage;
        self
    }

    /// The share of the [significant](SeriesTrend::significant) trends that may be chance, on
    /// average. The default is 0.1.
    pub fn false_discovery_rate(mut self, rate: f64) -> Self {
        self.false_discovery_rate = rate;
        self
    }

    /// Finds the trends, in one pass over the source.
    ///
    /// # Errors
    /// If the period is under three years or over 5,000, a setting is outside 0 to 1, a value is
    /// infinite, or the source fails.
    pub fn fit(&self, source: &dyn SeriesSource) -> Result<Trends> {
        self.fit_with_progress(source, |_, _| ControlFlow::Continue(()))
    }

    /// As [`fit`](Self::fit), calling `progress(done, total)` after each block.
    ///
    /// # Errors
    /// As [`fit`](Self::fit), or if `progress` breaks.
    pub fn fit_with_progress(
        &self,
        source: &dyn SeriesSource,
        progress: impl Fn(usize, usize) -> ControlFlow<()>,
    ) -> Result<Trends> {
        let record = self.record(source)?;
        let axis = record.axis();
        let mut trends = Trends::awaiting(axis, source, self.false_discovery_rate);
        let variables = source.variables();
        let mut network = Network::awaiting(&record);
        let mut annual = Vec::new();
        for_each_block(&record, |block, values| {
            let years = axis.years().len();
            annual.resize(block.len() * variables.len() * years, 0.0);
            let rows = values.par_chunks(axis.len()).zip(annual.par_chunks_mut(years));
            let treat = |pairs: &mut Pairs, (row, (values, annual))| {
                let series = block.start + row / variables.len();
                let variable = row % variables.len();
                self.treat([series, variable], &variables, axis, values, annual, pairs)
            };
            let outcomes: Vec<Outcome> =
                rows.enumerate().with_min_len(16).map_init(Pairs::default, treat).collect();
            for (series, outcomes) in block.clone().zip(outcomes.chunks(variables.len())) {
                trends.add(series, outcomes);
            }
            if let Some(network) = &mut network {
                network.add(&annual);
            }
            progress(block.end, source.count()).continue_value().ok_or(FeatureError::Cancelled)
        })?;
        trends.mark_discoveries();
        if let Some(network) = network {
            trends.mark_breaks(&network.screen()?);
        }
        Ok(trends)
    }

    fn record<'a>(&self, source: &'a dyn SeriesSource) -> Result<Excerpt<'a>> {
        let rate = self.false_discovery_rate;
        require_setting(
            (0.0..=1.0).contains(&rate),
            "the false discovery rate",
            rate,
            "from 0 to 1",
        )?;
        let [first, last] = self.years.unwrap_or([i32::MIN, i32::MAX]);
        let extractor = Extractor::new().min_coverage(self.min_coverage).years(first..=last);
        let record = extractor.unscreened(source)?;
        let years = record.axis().years().len();
        require_setting(years <= MOST_YEARS, "the number of years", years as f64, "at most 5,000")?;
        Ok(record)
    }

    /// Leaves the values of the years in `annual`.
    fn treat(
        &self,
        [series, variable]: [usize; 2],
        variables: &[Variable],
        axis: TimeAxis,
        values: &[f64],
        annual: &mut [f64],
        pairs: &mut Pairs,
    ) -> Outcome {
        let has_values = values.iter().any(|value| !value.is_nan());
        let wild = annual_values(axis, values, &variables[variable], annual);

        let (times, values) = known_years(annual.iter().copied());
        let whole_years = axis.years().filter(|year| year.len() == axis.period());
        let is_covered = self.min_coverage == 0.0
            || times.len() as f64 / whole_years.count() as f64 >= self.min_coverage;
        let estimates = is_covered.then(|| Estimates::of(&times, &values, pairs)).flatten();
        let year = |position: usize| axis.date(0).0 + times[position] as i32;
        let trend = estimates.map(|Estimates { least_squares, sen, z, p }| SeriesTrend {
            series,
            variable,
            first_year: year(0),
            last_year: year(times.len() - 1),
            least_squares,
            sen,
            z,
            p,
            significant: false,
            step: None,
        });
        Outcome { trend, has_values, wild }
    }
}
