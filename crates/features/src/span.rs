//! Choosing the analysis period when series cover different times.

use std::{collections::BTreeMap, ops::Range};

use crate::error::Result;
use crate::gaps::{count_missing, exclusion, extent};
use crate::source::{SeriesSource, for_each_block, stride};

const CLIMATE_YEARS: usize = 30;
/// Beyond this many incomplete series, an even sample of them decides.
const MOST_SERIES: usize = 20_000;
/// Beyond this many years, spans start and end on a coarser grid.
const MOST_BOUNDARIES: usize = 300;

/// All of the record if every series that has values is complete. Otherwise, among the spans of
/// whole years whose usable series hold 90% of the best span's values, the one with most series.
///
/// The record runs from the first value of any series to the last, so padding changes nothing.
pub(crate) fn choose(source: &dyn SeriesSource, min_coverage: f64) -> Result<Range<usize>> {
    let (axis, every) = (source.axis(), source.count().div_ceil(MOST_SERIES).max(1));
    let years: Vec<Range<usize>> =
        axis.years().filter(|year| year.len() == axis.period()).collect();
    // For each pattern of running counts by year, how many series have it.
    let mut patterns = BTreeMap::<Vec<usize>, usize>::new();
    let (mut first, mut last, mut fewest, mut complete, mut incomplete) =
        (axis.len(), 0, usize::MAX, 0, 0);
    for_each_block(source, |_, values| {
        for series in values.chunks(stride(source)) {
            let present = series.len() - count_missing(series);
            if present == 0 {
                continue;
            }
            for span in series.chunks(axis.len()).filter_map(extent) {
                (first, last) = (first.min(span.start), last.max(span.end));
            }
            fewest = fewest.min(present);
            // What is constant, or lacks a month throughout, is usable in no span.
            if series.chunks(axis.len()).any(|values| exclusion(values, axis, 0.0).is_some()) {
                continue;
            }
            if present == series.len() {
                complete += 1;
                continue;
            }
            if incomplete % every == 0 {
                *patterns.entry(running_counts(series, axis.len(), &years)).or_default() += every;
            }
            incomplete += 1;
        }
        Ok(())
    })?;
    let record = if first < last { first..last } else { 0..axis.len() };
    if fewest >= record.len() * source.variable_count() || years.is_empty() {
        return Ok(record);
    }
    let starts: Vec<usize> =
        (0..=years.len()).map(|year| years[0].start + year * axis.period()).collect();
    *patterns.entry(starts.clone()).or_default() += complete;

    let inside: Vec<usize> = (0..starts.len())
        .filter(|&year| (record.start..=record.end).contains(&starts[year]))
        .collect();
    let boundaries: Vec<usize> = inside
        .iter()
        .step_by(starts.len().div_ceil(MOST_BOUNDARIES))
        .chain(inside.last())
        .copied()
        .collect();
    let mut spans = Vec::new();
    for (&first, &last) in boundaries.iter().flat_map(|first| {
        boundaries.iter().filter(move |last| *last > first).map(move |last| (first, last))
    }) {
        let span = starts[first]..starts[last];
        let held = patterns.iter().map(|(counts, &series)| (counts[last] - counts[first], series));
        let usable = held.filter(|&(values, _)| {
            values >= axis.shortest() && values as f64 / span.len() as f64 >= min_coverage
        });
        let (series, values) =
            usable.fold((0, 0), |sum, (values, series)| (sum.0 + series, sum.1 + series * values));
        spans.extend((series > 0).then_some((series, values, span)));
    }
    let is_long = |span: &Range<usize>| span.len() >= CLIMATE_YEARS * axis.period();
    if spans.iter().any(|(_, _, span)| is_long(span)) {
        spans.retain(|(_, _, span)| is_long(span));
    }
    let most = spans.iter().map(|&(_, values, _)| values).max().unwrap_or(0);
    let best = (spans.into_iter().filter(|&(_, values, _)| 10 * values >= 9 * most))
        .max_by_key(|(series, values, span)| (*series, *values, std::cmp::Reverse(span.len())));
    Ok(best.map_or(record, |(_, _, span)| span))
}

/// The number of values before each year and after the last, by the sparsest variable.
fn running_counts(series: &[f64], len: usize, years: &[Range<usize>]) -> Vec<usize> {
    let mut counts = vec![0];
    for year in years {
        let present = |variable: &[f64]| {
            variable[year.clone()].iter().filter(|value| !value.is_nan()).count()
        };
        counts.push(counts[counts.len() - 1] + series.chunks(len).map(present).min().unwrap_or(0));
    }
    counts
}
