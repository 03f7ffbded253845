//! The settings of an extraction, and the part of a source that they choose.

use std::ops::{Range, RangeInclusive};

use crate::analysis::{Analyzer, Kind};
use crate::anomalies::Modes;
use crate::autoregression::Persistence;
use crate::axis::TimeAxis;
use crate::error::{Result, require_count, require_setting};
use crate::excerpt::Excerpt;
use crate::profile::Profile;
use crate::recipe::Recipe;
use crate::source::{SeriesSource, require_no_infinity};
use crate::span;
use crate::table::{Extraction, Features};
use crate::variable::Variable;

/// Computes [`Features`], in parallel and a block of series at a time. A series' features depend on
/// that series and the analysis period alone, except in [`Recipe::Anomalies`].
///
/// ```
/// use isoclime_features::{Extractor, SeriesSet};
///
/// let values: Vec<f64> = (0..960).map(|month| f64::from(month % 12)).collect();
/// let station = SeriesSet::monthly(1941, 1, &values, 1)?;
/// let features = Extractor::new().years(1961..=1990).extract(&station)?;
/// assert_eq!(features.axis().to_string(), "1961-01 to 1990-12");
/// # Ok::<(), isoclime_features::FeatureError>(())
/// ```
///
/// # Gaps
///
/// Leading and trailing gaps are trimmed. Inner gaps start from a fitted line and two harmonics.
/// Holes of up to a year are then refilled from trend and season until they move by under 1e-4
/// standard deviations, in at most 50 passes; longer ones keep their first values. An
/// [amount](Variable::amount) is never filled below 0, or below its lowest value if that is less.
///
/// A series is left out if it covers too little of the period, or has some month fewer than three
/// times. A constant one has a level and zeros, except in [`Recipe::Paper`], which leaves it out.
///
/// # Wild values
///
/// Except in [`Recipe::Paper`], these become gaps and are [counted](crate::Details::wild):
///
/// - A value that lies outside the rest of its series by more than that is wide, the rest being 30
///   values and 60% or more. Amounts keep their extremes. So does a series whose median lies in the
///   far quarter of its range, as that of rain does, and a month that lies outside in most years.
/// - The marks -99, -99.9, -99.99, 99.99, 999, 999.9, 9999 and 9999.9, and in amounts -9, -9.9 and
///   -9.99, unless another value of the series reaches 60% of them.
///
/// # The analysis period
///
/// Given neither start nor end, it is all of the record if every series is complete. Otherwise it
/// is a span of whole years, 30 or more if possible: among those whose usable series hold at least
/// 90% of the best span's values, the one with most series.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[must_use]
pub struct Extractor {
    recipe: Recipe,
    persistence: Persistence,
    min_coverage: f64,
    start: Option<Date>,
    end: Option<Date>,
    non_negative: Vec<usize>,
    /// Whether what the source calls an amount is one, beside those in `non_negative`.
    heeds_source: bool,
    root_amounts: Option<bool>,
    shift_south: bool,
    /// What anomalies are correlated with, where that is not the source's own modes.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "Option::is_none"))]
    pub(crate) modes: Option<Modes>,
}

/// One end of the analysis period.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
enum Date {
    Step { year: i32, step: usize },
    Month { year: i32, month: usize },
}

impl Date {
    /// The positions of the axis that it spans, cut to those that exist.
    fn positions(self, axis: TimeAxis) -> Result<Range<usize>> {
        let (year, steps) = match self {
            Self::Step { year, step } => {
                let valid = (1..=axis.period()).contains(&step);
                require_setting(
                    valid,
                    "the month or step of a date",
                    step as f64,
                    "from 1 to the period",
                )?;
                (year, step..step + 1)
            }
            Self::Month { year, month } => {
                require_setting(
                    (1..=12).contains(&month),
                    "the month",
                    month as f64,
                    "from 1 to 12",
                )?;
                (year, axis.steps_of_month(month))
            }
        };
        Ok(axis.steps_before(year, steps.start)..axis.steps_before(year, steps.end))
    }
}

impl Default for Extractor {
    fn default() -> Self {
        Self {
            recipe: Recipe::default(),
            persistence: Persistence::default(),
            min_coverage: 0.8,
            start: None,
            end: None,
            non_negative: Vec::new(),
            heeds_source: true,
            root_amounts: None,
            shift_south: false,
            modes: None,
        }
    }
}

impl Extractor {
    /// The default settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// How series are split.
    pub fn recipe(mut self, recipe: Recipe) -> Self {
        self.recipe = recipe;
        self
    }

    /// What the `phi` features are.
    pub fn persistence(mut self, persistence: Persistence) -> Self {
        self.persistence = persistence;
        self
    }

    /// The share of the analysis period that a series must cover. The default is 0.8; less admits
    /// series of different spans.
    pub fn min_coverage(mut self, min_coverage: f64) -> Self {
        self.min_coverage = min_coverage;
        self
    }

    /// Starts the analysis period at this year and step (month), or with the record if that is later.
    pub fn start(mut self, year: i32, step: usize) -> Self {
        self.start = Some(Date::Step { year, step });
        self
    }

    /// Ends it with this year and step, or with the record if that is earlier.
    pub fn end(mut self, year: i32, step: usize) -> Self {
        self.end = Some(Date::Step { year, step });
        self
    }

    /// As [`start`](Self::start), with a calendar month whatever the step of the series.
    pub fn start_month(mut self, year: i32, month: usize) -> Self {
        self.start = Some(Date::Month { year, month });
        self
    }

    /// As [`end`](Self::end), with a calendar month whatever the step of the series.
    pub fn end_month(mut self, year: i32, month: usize) -> Self {
        self.end = Some(Date::Month { year, month });
        self
    }

    /// Takes whole calendar years for the period.
    pub fn years(self, years: RangeInclusive<i32>) -> Self {
        self.start_month(*years.start(), 1).end_month(*years.end(), 12)
    }

    /// Takes the start and the end from an axis, such as that of earlier [`Features`].
    pub fn over(self, axis: TimeAxis) -> Self {
        let (first_year, first_step) = axis.date(0);
        let (last_year, last_step) = axis.date(axis.len() - 1);
        self.start(first_year, first_step).end(last_year, last_step)
    }

    /// Forgets the start and the end, so that the period is chosen from the data.
    pub fn default_period(self) -> Self {
        Self { start: None, end: None, ..self }
    }

    /// Takes these variables, counted from 0, for [amounts](Variable::amount), beside those that
    /// the source calls so.
    pub fn non_negative(mut self, variables: &[usize]) -> Self {
        self.non_negative = variables.to_vec();
        self
    }

    /// Whether [amounts](Variable::amount) are described by their square roots, under which 3 and
    /// 30 mm differ about as 180 and 300 do. It is the default except in [`Recipe::Paper`] and
    /// [`Recipe::Anomalies`].
    /// [Profiles](Self::profile) stay in the unit of the series.
    pub fn root_amounts(mut self, root_amounts: bool) -> Self {
        self.root_amounts = Some(root_amounts);
        self
    }

    /// Moves series south of the equator half a year earlier, so that like seasons compare. The
    /// source must have [sites](SeriesSource::sites). [Anomalies](Recipe::Anomalies) are never moved.
    pub fn shift_south(mut self, shift_south: bool) -> Self {
        self.shift_south = shift_south;
        self
    }

    /// The recipe in use.
    #[doc(hidden)]
    pub fn current_recipe(&self) -> Recipe {
        self.recipe
    }

    /// These settings for all of a source that [`excerpt`](Self::excerpt) has already cut and
    /// shifted, or for any part of one.
    #[doc(hidden)]
    pub fn for_excerpts(&self) -> Self {
        self.clone().default_period().start(i32::MIN, 1).shift_south(false).onto(None)
    }

    /// Correlates anomalies with these modes.
    #[doc(hidden)]
    pub fn onto(self, modes: Option<&Modes>) -> Self {
        Self { modes: modes.cloned(), ..self }
    }

    /// The extractor that made a table of these variables over this period.
    #[doc(hidden)]
    pub fn repeating(
        extraction: Option<Extraction>,
        variables: &[Variable],
        period: TimeAxis,
    ) -> Self {
        let Extraction { recipe, persistence, min_coverage, shift_south, root_amounts, .. } =
            extraction.unwrap_or(Self::new().extraction());
        let non_negative = (0..variables.len()).filter(|&i| variables[i].amount).collect();
        let root_amounts = Some(root_amounts);
        // Other series must be rooted exactly where these were, whatever they are called.
        let heeds_source = variables.is_empty();
        Self {
            recipe,
            persistence,
            min_coverage,
            shift_south,
            root_amounts,
            non_negative,
            heeds_source,
            ..Self::new()
        }
        .over(period)
    }

    /// The source as it is analysed: over the analysis period, without its wild values, and shifted
    /// if that was asked for.
    ///
    /// ```
    /// use isoclime_features::{Extractor, SeriesSet, SeriesSource};
    ///
    /// let mut values: Vec<f64> = (0..120).map(|month| f64::from(month % 12)).collect();
    /// values[..24].fill(f64::NAN);
    /// let station = SeriesSet::monthly(2001, 1, &values, 1)?;
    /// assert_eq!(Extractor::new().excerpt(&station)?.axis().to_string(), "2003-01 to 2010-12");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the period is under three years, a setting is out of range, a value is infinite, the
    /// source fails, or coordinates are needed and missing.
    pub fn excerpt<'a>(&self, source: &'a dyn SeriesSource) -> Result<Excerpt<'a>> {
        let excerpt = self.unscreened(source)?;
        Ok(if self.recipe == Recipe::Paper {
            excerpt
        } else {
            excerpt.screened(&self.variables_of(source))
        })
    }

    pub(crate) fn unscreened<'a>(&self, source: &'a dyn SeriesSource) -> Result<Excerpt<'a>> {
        let valid = (0.0..=1.0).contains(&self.min_coverage);
        require_setting(valid, "the minimum coverage", self.min_coverage, "from 0 to 1")?;
        for &variable in &self.non_negative {
            let valid = variable < source.variable_count();
            let name = "a variable given to `non_negative`";
            require_setting(valid, name, variable as f64, "below the number of variables")?;
        }
        if let Some(sites) = source.sites() {
            require_count("sites", sites.coordinates().len(), source.count())?;
        }
        let excerpt = Excerpt::new(source).span(self.span(source)?)?;
        excerpt.axis().require_enough(excerpt.axis().len())?;
        if self.extraction().shift_south { excerpt.shift_south() } else { Ok(excerpt) }
    }

    fn span(&self, source: &dyn SeriesSource) -> Result<Range<usize>> {
        let axis = source.axis();
        let start = self.start.map(|date| date.positions(axis)).transpose()?;
        let end = self.end.map(|date| date.positions(axis)).transpose()?;
        axis.require_enough(axis.len())?;
        if start.is_none() && end.is_none() {
            return span::choose(source, self.recipe, self.min_coverage);
        }
        Ok(start.map_or(0, |date| date.start)..end.map_or(axis.len(), |date| date.end))
    }

    /// Describes one series in full, whatever its coverage. `variable` matters only for
    /// [`non_negative`](Self::non_negative).
    ///
    /// ```
    /// use isoclime_features::{Extractor, TimeAxis};
    ///
    /// // Thirty years that peak in July, and warm by 0.3 a decade.
    /// let season = |t: f64| -8.0 * (t * std::f64::consts::TAU / 12.0).cos();
    /// let series: Vec<f64> = (0..360).map(f64::from).map(|t| 12.0 + t / 400.0 + season(t)).collect();
    /// let profile = Extractor::new().profile(TimeAxis::new(1991, 1, 12, 360)?, &series, 0)?;
    /// assert_eq!(profile.peak_step(), 7);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the series does not fit the axis, holds an infinite value, or spans under three years.
    pub fn profile(&self, axis: TimeAxis, series: &[f64], variable: usize) -> Result<Profile> {
        require_count("values", series.len(), axis.len())?;
        require_no_infinity(series, axis, 0, axis.len())?;
        let kind = if self.non_negative.contains(&variable) { Kind::Amount } else { Kind::Plain };
        let analysis = self.analyzer(axis)?.analyze(series, kind)?;
        let recipe = if self.recipe == Recipe::Paper { Recipe::Paper } else { Recipe::Standard };
        Ok(Profile::new(recipe, axis, series, &analysis))
    }

    pub(crate) fn analyzer(&self, axis: TimeAxis) -> Result<Analyzer> {
        Analyzer::new(self.recipe, self.persistence, axis)
    }

    /// The source's variables, with those that these settings make amounts marked so.
    pub(crate) fn variables_of(&self, source: &dyn SeriesSource) -> Vec<Variable> {
        let mut variables = source.variables();
        for (index, variable) in variables.iter_mut().enumerate() {
            variable.amount &= self.heeds_source;
            variable.amount |= self.non_negative.contains(&index);
            variable.total &= variable.amount;
        }
        variables
    }

    pub(crate) fn extraction(&self) -> Extraction {
        let Self { recipe, persistence, min_coverage, shift_south, .. } = *self;
        let period_chosen = self.start.is_none() && self.end.is_none();
        let root_amounts =
            self.root_amounts.unwrap_or(matches!(recipe, Recipe::Standard | Recipe::Normals));
        // Series that were moved in time would not vary with the others.
        let shift_south = shift_south && recipe != Recipe::Anomalies;
        Extraction { recipe, persistence, min_coverage, shift_south, root_amounts, period_chosen }
    }
}

impl Features {
    /// The extractor that describes other series as these were, over the same period. For a table
    /// that a user built it has the default settings.
    ///
    /// ```
    /// # use isoclime_features::{Extractor, SeriesSet};
    /// # let values: Vec<f64> = (0..2 * 48).map(|i| f64::from(i / 48 * 10 + i % 12)).collect();
    /// # let stations = SeriesSet::monthly(2001, 1, &values, 2)?;
    /// # let features = Extractor::new().extract(&stations)?;
    /// // `features` describes two stations, the second 10 degrees warmer.
    /// assert_eq!(features.extractor().extract(&stations)?.values(), features.values());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn extractor(&self) -> Extractor {
        Extractor::repeating(self.extraction().copied(), self.variables(), self.axis())
            .onto(self.modes())
    }

    /// The series of the rows, as they were analysed.
    #[doc(hidden)]
    pub fn rows_of<'a>(&self, source: &'a dyn SeriesSource) -> Result<Excerpt<'a>> {
        self.extractor().excerpt(source)?.series(self.series_numbers())
    }
}
