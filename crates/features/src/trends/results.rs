//! The trends that were found.

use super::{Outcome, discovery};
use crate::axis::TimeAxis;
use crate::breaks::{Break, Screening};
use crate::error::{Result, require_count};
use crate::interval::Trend;
use crate::source::SeriesSource;
use crate::variable::Variable;

/// The trend of one variable of one series. [`Trending`](crate::Trending) has an example.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct SeriesTrend {
    /// Its number in the source.
    pub series: usize,
    /// The variable, counted from 0.
    pub variable: usize,
    /// Its first complete year.
    pub first_year: i32,
    /// Its last.
    pub last_year: i32,
    /// The least-squares slope, with an interval that allows for persistence.
    pub least_squares: Trend,
    /// The median of the slopes between all pairs of years, with the interval of Sen (1968), which
    /// takes the years to be independent.
    pub sen: Trend,
    /// The plain Mann-Kendall statistic, corrected for ties and continuity.
    pub z: f64,
    /// The chance of so large a `z` without a trend, given the persistence of the years. It is never
    /// below the plain test's.
    pub p: f64,
    /// Whether `p` passes Benjamini and Hochberg's rule among all series of this variable. Of a
    /// thousand series without a trend, fifty have a `p` under 0.05, but seldom does any pass this.
    pub significant: bool,
    /// A step against its neighbours. The trend is not adjusted for it, and so is in doubt.
    pub step: Option<Break>,
}

/// The trends of a source, from [`Trending`](crate::Trending).
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Trends {
    pub(super) axis: TimeAxis,
    pub(super) variables: Vec<Variable>,
    pub(super) count: usize,
    pub(super) false_discovery_rate: f64,
    pub(super) trends: Vec<SeriesTrend>,
    pub(super) too_short: Vec<usize>,
    pub(super) wild: usize,
    pub(super) screened: usize,
}

impl Trends {
    pub(super) fn awaiting(axis: TimeAxis, source: &dyn SeriesSource, rate: f64) -> Self {
        Self {
            axis,
            variables: source.variables(),
            count: source.count(),
            false_discovery_rate: rate,
            trends: Vec::new(),
            too_short: Vec::new(),
            wild: 0,
            screened: 0,
        }
    }

    pub(super) fn add(&mut self, series: usize, by_variable: &[Outcome]) {
        self.trends.extend(by_variable.iter().filter_map(|own| own.trend));
        self.wild += by_variable.iter().map(|own| own.wild).sum::<usize>();
        if by_variable.iter().any(|own| own.has_values && own.trend.is_none()) {
            self.too_short.push(series);
        }
    }

    pub(super) fn mark_discoveries(&mut self) {
        for variable in 0..self.variables.len() {
            let all = self.of_variable(variable).map(|own| own.p).collect();
            let threshold = discovery::threshold(all, self.false_discovery_rate);
            for own in self.trends.iter_mut().filter(|own| own.variable == variable) {
                own.significant = threshold.is_some_and(|threshold| own.p <= threshold);
            }
        }
    }

    pub(super) fn mark_breaks(&mut self, screening: &Screening) {
        let stations = self.trends.chunk_by(|a, b| a.series == b.series);
        self.screened =
            stations.filter(|own| screening.tested.binary_search(&own[0].series).is_ok()).count();
        for found in &screening.breaks {
            let key = |own: &SeriesTrend| (own.series, own.variable);
            if let Ok(row) = self.trends.binary_search_by_key(&(found.series, found.variable), key)
            {
                self.trends[row].step = Some(*found);
            }
        }
    }

    /// Each series that has a trend, in order, and within it each such variable.
    pub fn all(&self) -> &[SeriesTrend] {
        &self.trends
    }

    /// Those of one variable, counted from 0.
    pub fn of_variable(&self, variable: usize) -> impl Iterator<Item = &SeriesTrend> + Clone {
        self.trends.iter().filter(move |own| own.variable == variable)
    }

    /// One variable's trend in every series of the source, or `None` where it has none.
    pub fn by_series(&self, variable: usize) -> Vec<Option<&SeriesTrend>> {
        let mut all = vec![None; self.count];
        for own in self.of_variable(variable) {
            all[own.series] = Some(own);
        }
        all
    }

    /// The trends of one variable that can stand on one map: those whose span shares with the usual
    /// one 60% or more of the years in either. The usual span runs from the median first year to
    /// the median last.
    pub fn comparable(&self, variable: usize) -> impl Iterator<Item = &SeriesTrend> + Clone {
        let median = |year: fn(&SeriesTrend) -> i32| {
            let mut years: Vec<i32> = self.of_variable(variable).map(year).collect();
            years.sort_unstable();
            years.get(years.len() / 2).copied().unwrap_or(0)
        };
        let first = median(|own| own.first_year);
        let last = median(|own| own.last_year);
        self.of_variable(variable).filter(move |own| {
            let shared = own.last_year.min(last) - own.first_year.max(first) + 1;
            let either = own.last_year.max(last) - own.first_year.min(first) + 1;
            5 * shared >= 3 * either
        })
    }

    /// The part of the record that was used.
    pub fn axis(&self) -> TimeAxis {
        self.axis
    }

    /// The variables of the source.
    pub fn variables(&self) -> &[Variable] {
        &self.variables
    }

    /// The number of series in the source, with a trend or without.
    pub fn series_count(&self) -> usize {
        self.count
    }

    /// The rate that decided what is [significant](SeriesTrend::significant).
    pub fn false_discovery_rate(&self) -> f64 {
        self.false_discovery_rate
    }

    /// The series that have values but too few complete years, in some variable.
    pub fn too_short(&self) -> &[usize] {
        &self.too_short
    }

    /// The number of [wild values](crate::Extractor#wild-values), which cost their years.
    pub fn wild_values(&self) -> usize {
        self.wild
    }

    /// The number of stations with a trend that had neighbours enough to be screened for [breaks](Break).
    pub fn screened(&self) -> usize {
        self.screened
    }

    /// The factor and the unit in which a variable's slopes and breaks are shown.
    #[doc(hidden)]
    pub fn for_people(&self, variable: usize) -> (f64, String) {
        self.variables[variable].annual_for_people(self.axis)
    }

    /// Checks that a source has as many series and variables as these trends are of.
    #[doc(hidden)]
    pub fn require_source(&self, source: &dyn SeriesSource) -> Result<()> {
        require_count("series", source.count(), self.count)?;
        require_count("variables", source.variable_count(), self.variables.len())
    }
}
