//! Choosing the analysis period when series cover different times.

use std::{cmp::Reverse, collections::BTreeMap, ops::Range};

use crate::axis::TimeAxis;
use crate::error::Result;
use crate::exclusion::{Exclusion, is_constant};
use crate::gaps::{count_missing, extent};
use crate::interval::Trend;
use crate::recipe::Recipe;
use crate::source::{SeriesSource, for_each_block, stride};

/// Beyond this many incomplete series, an even sample of them decides.
const MOST_SERIES: usize = 20_000;
/// Beyond this many years, spans start and end on a coarser grid.
const MOST_BOUNDARIES: usize = 300;

/// All of the record if every series that has values is complete. Otherwise, among the spans of
/// whole years whose usable series hold 90% of the best span's values, the one with most series.
///
/// The record runs from the first value of any series to the last, so padding changes nothing.
pub(crate) fn choose(
    source: &dyn SeriesSource,
    recipe: Recipe,
    min_coverage: f64,
) -> Result<Range<usize>> {
    let survey = Survey::of(source, recipe)?;
    let record = survey.record.clone().unwrap_or(0..survey.axis.len());
    if survey.fewest_values >= record.len() * source.variable_count() {
        return Ok(record);
    }
    let boundaries = survey.boundaries(&record);
    let mut candidates = Vec::new();
    for (i, &first) in boundaries.iter().enumerate() {
        let later = boundaries[i..].iter().filter(|&&last| last > first);
        candidates.extend(later.map(|&last| survey.judge(first..last, min_coverage)));
    }
    candidates.retain(|candidate| candidate.series > 0);

    let is_long =
        |candidate: &Candidate| candidate.span.len() >= Trend::CLIMATE_YEARS * survey.axis.period();
    if candidates.iter().any(is_long) {
        candidates.retain(is_long);
    }
    let most = candidates.iter().map(|candidate| candidate.values).max().unwrap_or(0);
    candidates.retain(|candidate| 10 * candidate.values >= 9 * most);
    let best =
        candidates.into_iter().max_by_key(|own| (own.series, own.values, Reverse(own.span.len())));
    Ok(best.map_or(record, |best| best.span))
}

/// A span, with the number of its usable series and of their values.
struct Candidate {
    span: Range<usize>,
    series: usize,
    values: usize,
}

/// Where the series of a source have values.
struct Survey {
    axis: TimeAxis,
    /// The position of each whole year's start, and of the last one's end.
    new_years: Vec<usize>,
    /// From the first value of any series to the last.
    record: Option<Range<usize>>,
    /// The least number of values in a series that has any.
    fewest_values: usize,
    /// For each pattern of running counts by year, how many series have it.
    patterns: BTreeMap<Vec<usize>, usize>,
}

impl Survey {
    fn of(source: &dyn SeriesSource, recipe: Recipe) -> Result<Self> {
        let axis = source.axis();
        let to_new_year = (axis.period() - axis.offset) % axis.period();
        let mut survey = Self {
            axis,
            new_years: (to_new_year..=axis.len()).step_by(axis.period()).collect(),
            record: None,
            fewest_values: usize::MAX,
            patterns: BTreeMap::new(),
        };
        let every = source.count().div_ceil(MOST_SERIES).max(1);
        let mut complete = 0;
        let mut incomplete = 0;
        for_each_block(source, |_, values| {
            for series in values.chunks(stride(source)) {
                let present = series.len() - count_missing(series);
                if present == 0 {
                    continue;
                }
                survey.widen_record(series);
                survey.fewest_values = survey.fewest_values.min(present);
                // What lacks a month throughout is usable in no span, and what is constant in every
                // variable may be a filler. Some recipes can use no constant at all.
                let variables = || series.chunks(axis.len());
                if variables().any(|values| Exclusion::of(values, axis, 0.0).is_some())
                    || variables().all(is_constant)
                    || variables().any(|values| recipe.finds_flat(axis, values))
                {
                    continue;
                }
                if present == series.len() {
                    complete += 1;
                    continue;
                }
                if incomplete % every == 0 {
                    *survey.patterns.entry(survey.running_counts(series)).or_default() += every;
                }
                incomplete += 1;
            }
            Ok(())
        })?;
        *survey.patterns.entry(survey.new_years.clone()).or_default() += complete;
        Ok(survey)
    }

    fn widen_record(&mut self, series: &[f64]) {
        for span in series.chunks(self.axis.len()).filter_map(extent) {
            let record = self.record.get_or_insert(span.clone());
            *record = record.start.min(span.start)..record.end.max(span.end);
        }
    }

    /// The number of values before each year and after the last, by the sparsest variable.
    fn running_counts(&self, series: &[f64]) -> Vec<usize> {
        let mut counts = vec![0];
        let mut total = 0;
        for ends in self.new_years.windows(2) {
            let year = ends[0]..ends[1];
            let present = |values: &[f64]| year.len() - count_missing(&values[year.clone()]);
            total += series.chunks(self.axis.len()).map(present).min().unwrap_or(0);
            counts.push(total);
        }
        counts
    }

    /// Which of the new years a span may start or end at.
    fn boundaries(&self, record: &Range<usize>) -> Vec<usize> {
        let is_inside = |&year: &usize| (record.start..=record.end).contains(&self.new_years[year]);
        let inside: Vec<usize> = (0..self.new_years.len()).filter(is_inside).collect();
        let every = self.new_years.len().div_ceil(MOST_BOUNDARIES).max(1);
        inside.iter().step_by(every).chain(inside.last()).copied().collect()
    }

    fn judge(&self, years: Range<usize>, min_coverage: f64) -> Candidate {
        let span = self.new_years[years.start]..self.new_years[years.end];
        let mut candidate = Candidate { span, series: 0, values: 0 };
        for (counts, &series) in &self.patterns {
            let held = counts[years.end] - counts[years.start];
            if held >= self.axis.shortest()
                && held as f64 / candidate.span.len() as f64 >= min_coverage
            {
                candidate.series += series;
                candidate.values += series * held;
            }
        }
        candidate
    }
}
