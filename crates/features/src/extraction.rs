//! The pass over a source that fills the table.

use std::ops::ControlFlow;

use rayon::prelude::*;

use crate::analysis::{Analyzer, Description};
use crate::error::{FeatureError, Result};
use crate::exclusion::{Excluded, Exclusion};
use crate::extractor::Extractor;
use crate::source::{SeriesSource, for_each_block, stride};
use crate::table::Features;

enum Outcome {
    /// A description of each variable.
    Usable(Vec<Description>),
    Excluded {
        variable: usize,
        reason: Exclusion,
    },
    Empty,
}

fn is_empty(values: &[f64]) -> bool {
    values.iter().all(|value| value.is_nan())
}

impl Extractor {
    /// Computes the features. The result has no rows if no series is usable.
    ///
    /// ```
    /// use isoclime_features::{Extractor, SeriesSet};
    ///
    /// // Four years at two stations, the second 10 degrees warmer.
    /// let values: Vec<f64> = (0..2 * 48).map(|i| f64::from(i / 48 * 10 + i % 12)).collect();
    /// let stations = SeriesSet::monthly(2001, 1, &values, 2)?;
    /// let features = Extractor::new().extract(&stations)?;
    /// assert!((features.row(1)[0] - features.row(0)[0] - 10.0).abs() < 1e-9);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`excerpt`](Self::excerpt), or if two variables have one name.
    pub fn extract(&self, source: &dyn SeriesSource) -> Result<Features> {
        self.extract_with_progress(source, |_, _| ControlFlow::Continue(()))
    }

    /// As [`extract`](Self::extract), calling `progress(done, total)` after each block.
    ///
    /// ```
    /// # use isoclime_features::{Extractor, SeriesSet};
    /// # let values: Vec<f64> = (0..2 * 48).map(|i| f64::from(i / 48 * 10 + i % 12)).collect();
    /// # let stations = SeriesSet::monthly(2001, 1, &values, 2)?;
    /// let cancel = |_done, _total| std::ops::ControlFlow::Break(());
    /// let error = Extractor::new().extract_with_progress(&stations, cancel).unwrap_err();
    /// assert_eq!(error.to_string(), "cancelled");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`extract`](Self::extract), or if `progress` breaks.
    pub fn extract_with_progress(
        &self,
        source: &dyn SeriesSource,
        progress: impl Fn(usize, usize) -> ControlFlow<()>,
    ) -> Result<Features> {
        let excerpt = self.excerpt(source)?;
        let analyzer = self.analyzer(excerpt.axis())?;
        let min_coverage = self.extraction().min_coverage;
        let is_cut = excerpt.axis() != source.axis();
        let mut table = Features::awaiting(&excerpt, self.variables_of(source), self.extraction())?;
        for_each_block(&excerpt, |block, values| {
            let treat =
                |analyzer: &mut Analyzer, values| treat(analyzer, &table, min_coverage, values);
            let series = values.par_chunks(stride(&excerpt)).with_min_len(4);
            let outcomes: Vec<Result<Outcome>> =
                series.map_init(|| analyzer.clone(), treat).collect();
            for (series, outcome) in block.clone().zip(outcomes) {
                match outcome? {
                    Outcome::Usable(descriptions) => table.push(series, &descriptions),
                    Outcome::Excluded { variable, reason } => {
                        table.exclude(Excluded { series, variable, reason });
                    }
                    // A station that ran only outside the period is listed; the sea is only counted.
                    Outcome::Empty if is_cut && !is_empty(&source.series(series)?) => {
                        let reason = Exclusion::Coverage { coverage: 0.0, needed: min_coverage };
                        table.exclude(Excluded { series, variable: 0, reason });
                    }
                    Outcome::Empty => {}
                }
            }
            progress(block.end, source.count()).continue_value().ok_or(FeatureError::Cancelled)
        })?;
        Ok(table)
    }
}

/// `values` hold each variable of one series in turn.
fn treat(
    analyzer: &mut Analyzer,
    table: &Features,
    min_coverage: f64,
    values: &[f64],
) -> Result<Outcome> {
    if is_empty(values) {
        return Ok(Outcome::Empty);
    }
    let by_variable = values.chunks(table.axis().len());
    for (variable, values) in by_variable.clone().enumerate() {
        if let Some(reason) = Exclusion::of(values, table.axis(), min_coverage) {
            return Ok(Outcome::Excluded { variable, reason });
        }
    }
    let mut descriptions = Vec::with_capacity(by_variable.len());
    for (values, variable) in by_variable.zip(table.variables()) {
        descriptions.push(analyzer.analyze(values, variable.amount)?.description);
    }
    Ok(Outcome::Usable(descriptions))
}
