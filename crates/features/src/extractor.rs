//! The settings, and the pass over a source.

use std::ops::ControlFlow;

use rayon::prelude::*;

use crate::analysis::{Analyzer, Recipe, require_length};
use crate::autoregression::Persistence;
use crate::axis::TimeAxis;
use crate::error::{FeatureError, Result, require_count, require_setting};
use crate::excerpt::Excerpt;
use crate::features::{Details, Excluded, Features, columns};
use crate::gaps::{self, count_missing};
use crate::profile::Profile;
use crate::source::{SeriesSource, for_each_block, stride};
use crate::span;

/// Computes [`Features`], in parallel and a block of series at a time. The
/// [crate's front page](crate) has an example. A series' features depend on that series and the
/// analysis period alone.
///
/// # Gaps
///
/// Leading and trailing gaps are trimmed. Inner gaps start from a fitted line and two harmonics.
/// Holes of up to a year are then refilled from trend and season until they move by under 1e-4
/// standard deviations, in at most 50 passes; longer ones keep their first values.
///
/// A series is left out if it covers too little of the period, is constant, or has some month
/// fewer than three times.
///
/// # The analysis period
///
/// Given neither start nor end, it is all of the record if every series is complete. Otherwise it
/// is a span of whole years, 30 or more if possible: among those whose usable series hold at least
/// 90% of the best span's values, the one with most series.
#[derive(Debug, Clone, PartialEq)]
#[must_use]
pub struct Extractor {
    recipe: Recipe,
    persistence: Persistence,
    min_coverage: f64,
    start: Option<(i32, usize)>,
    end: Option<(i32, usize)>,
    non_negative: Vec<usize>,
    shift_south: bool,
}

impl Default for Extractor {
    fn default() -> Self {
        let (recipe, persistence) = Default::default();
        Self {
            recipe,
            persistence,
            min_coverage: 0.8,
            start: None,
            end: None,
            non_negative: Vec::new(),
            shift_south: false,
        }
    }
}

enum Outcome {
    Usable(Vec<([f64; 8], [f64; 8], Details)>),
    Excluded(Excluded),
    Empty,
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
        self.start = Some((year, step));
        self
    }

    /// Ends it with this year and step, or with the record if that is earlier.
    pub fn end(mut self, year: i32, step: usize) -> Self {
        self.end = Some((year, step));
        self
    }

    /// Takes the start and the end from an axis, such as that of earlier [`Features`].
    pub fn over(self, axis: TimeAxis) -> Self {
        Self { start: Some(axis.date(0)), end: Some(axis.date(axis.len() - 1)), ..self }
    }

    /// Forgets the start and the end, so that the period is chosen from the data.
    pub fn default_period(self) -> Self {
        Self { start: None, end: None, ..self }
    }

    /// Keeps filled values of these variables, counted from 0, from going negative, as rain needs.
    pub fn non_negative(mut self, variables: &[usize]) -> Self {
        self.non_negative = variables.to_vec();
        self
    }

    /// Moves series south of the equator half a year earlier, so that like seasons compare. The
    /// source must have [sites](SeriesSource::sites).
    pub fn shift_south(mut self, shift_south: bool) -> Self {
        self.shift_south = shift_south;
        self
    }

    /// The recipe in use.
    pub fn current_recipe(&self) -> Recipe {
        self.recipe
    }

    /// These settings for all of a source that [`excerpt`](Self::excerpt) has already cut and
    /// shifted, or for any part of one.
    pub fn for_excerpts(&self) -> Self {
        Self { start: Some((i32::MIN, 1)), end: None, shift_south: false, ..self.clone() }
    }

    /// The source as it is analysed: over the analysis period, and shifted if that was asked for.
    ///
    /// # Errors
    /// If the period is under three years, a setting is out of range, a value is infinite, the
    /// source fails, or coordinates are needed and missing.
    pub fn excerpt<'a>(&self, source: &'a dyn SeriesSource) -> Result<Excerpt<'a>> {
        let axis = source.axis();
        require_setting(
            (0.0..=1.0).contains(&self.min_coverage),
            "the minimum coverage",
            self.min_coverage,
            "from 0 to 1",
        )?;
        for (_, step) in self.start.into_iter().chain(self.end) {
            require_setting(
                (1..=axis.period()).contains(&step),
                "the month or step of a date",
                step as f64,
                "from 1 to the period",
            )?;
        }
        if let Some(sites) = source.sites() {
            require_count("sites", sites.coordinates().len(), source.count())?;
        }
        require_length(axis, axis.len())?;
        let span = match (self.start, self.end) {
            (None, None) => span::choose(source, self.min_coverage)?,
            (start, end) => {
                start.map_or(0, |date| axis.steps_before(date))
                    ..end.map_or(axis.len(), |(year, step)| axis.steps_before((year, step + 1)))
            }
        };
        let excerpt = Excerpt::new(source).span(span)?;
        require_length(excerpt.axis(), excerpt.axis().len())?;
        if self.shift_south { excerpt.shift_south() } else { Ok(excerpt) }
    }

    /// Computes the features. The result has no rows if no series is usable.
    ///
    /// # Errors
    /// As [`excerpt`](Self::excerpt).
    pub fn extract(&self, source: &dyn SeriesSource) -> Result<Features> {
        self.extract_with_progress(source, |_, _| ControlFlow::Continue(()))
    }

    /// As [`extract`](Self::extract), calling `progress(done, total)` after each block.
    ///
    /// # Errors
    /// As [`excerpt`](Self::excerpt), or if `progress` breaks.
    pub fn extract_with_progress(
        &self,
        source: &dyn SeriesSource,
        progress: impl Fn(usize, usize) -> ControlFlow<()>,
    ) -> Result<Features> {
        let excerpt = self.excerpt(source)?;
        let (axis, variables) = (excerpt.axis(), excerpt.variable_count());
        let analyzer = Analyzer::new(self.recipe, self.persistence, axis)?;
        let (series, values, errors, details, excluded, empty) = Default::default();
        let mut features =
            Features { axis, variables, series, values, errors, details, excluded, empty };
        let mut record = vec![0.0; stride(source)];
        for_each_block(&excerpt, |block, values| {
            let work = block
                .clone()
                .into_par_iter()
                .zip(values.par_chunks(stride(&excerpt)))
                .with_min_len(4);
            let outcomes: Vec<Result<Outcome>> = work
                .map_init(
                    || analyzer.clone(),
                    |analyzer, (series, values)| self.treat(analyzer, axis, series, values),
                )
                .collect();
            for (series, outcome) in block.clone().zip(outcomes) {
                match outcome? {
                    Outcome::Usable(parts) => features.push(series, &parts),
                    Outcome::Excluded(excluded) => features.excluded.push(excluded),
                    // A station that ran only outside the period is listed; the sea is only counted.
                    Outcome::Empty
                        if axis != source.axis() && has_values(source, series, &mut record)? =>
                    {
                        let reason =
                            crate::Exclusion::Coverage { coverage: 0.0, needed: self.min_coverage };
                        features.excluded.push(Excluded { series, variable: 0, reason });
                    }
                    Outcome::Empty => features.empty += 1,
                }
            }
            progress(block.end, source.count()).continue_value().ok_or(FeatureError::Cancelled)
        })?;
        Ok(features)
    }

    fn treat(
        &self,
        analyzer: &mut Analyzer,
        axis: TimeAxis,
        series: usize,
        values: &[f64],
    ) -> Result<Outcome> {
        if values.iter().all(|value| value.is_nan()) {
            return Ok(Outcome::Empty);
        }
        let variables = || values.chunks(axis.len()).enumerate();
        let flaw = |(variable, values)| {
            Some(Excluded {
                series,
                variable,
                reason: gaps::exclusion(values, axis, self.min_coverage)?,
            })
        };
        if let Some(excluded) = variables().find_map(flaw) {
            return Ok(Outcome::Excluded(excluded));
        }
        let analyze = |(variable, values)| {
            let analysis = analyzer.analyze(values, self.non_negative.contains(&variable))?;
            Ok((analysis.features, analysis.errors, analysis.details))
        };
        variables().map(analyze).collect::<Result<_>>().map(Outcome::Usable)
    }

    /// Describes one series in full, whatever its coverage. `variable` matters only for
    /// [`non_negative`](Self::non_negative).
    ///
    /// # Errors
    /// If the series does not fit the axis, holds an infinite value, or spans under three years.
    pub fn profile(&self, axis: TimeAxis, series: &[f64], variable: usize) -> Result<Profile> {
        require_count("values", series.len(), axis.len())?;
        crate::source::require_no_infinity(series, axis, 0, axis.len())?;
        let mut analyzer = Analyzer::new(self.recipe, self.persistence, axis)?;
        Ok(Profile::new(
            axis,
            series,
            &analyzer.analyze(series, self.non_negative.contains(&variable))?,
        ))
    }
}

fn has_values(source: &dyn SeriesSource, series: usize, record: &mut [f64]) -> Result<bool> {
    source.read(series..series + 1, record)?;
    Ok(count_missing(record) < record.len())
}

impl Features {
    fn push(&mut self, series: usize, parts: &[([f64; 8], [f64; 8], Details)]) {
        self.series.push(series);
        for (values, errors, details) in parts {
            self.values.extend(columns(self.axis.period()).iter().map(|&column| values[column]));
            self.errors.extend(columns(self.axis.period()).iter().map(|&column| errors[column]));
            self.details.push(*details);
        }
    }
}
