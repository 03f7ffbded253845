//! The pass over a source that fills the table.

use std::ops::ControlFlow;

use rayon::prelude::*;

use crate::analysis::{Analyzer, Description, Kind};
use crate::anomalies::Modes;
use crate::climatology::Climatology;
use crate::error::{FeatureError, Result};
use crate::exclusion::{Excluded, Exclusion};
use crate::extractor::Extractor;
use crate::recipe::Recipe;
use crate::screening::discard_wild;
use crate::source::{SeriesSource, for_each_block, stride};
use crate::table::{Extraction, Features};

#[derive(Clone)]
enum Describer<'a> {
    BySsa(Box<Analyzer>),
    ByNormals(&'a Climatology),
}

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
        let excerpt = self.unscreened(source)?;
        let extraction = self.extraction();
        let climatology = Climatology::new(excerpt.axis().period());
        let describer = match extraction.recipe {
            Recipe::Normals | Recipe::Anomalies => Describer::ByNormals(&climatology),
            _ => Describer::BySsa(Box::new(self.analyzer(excerpt.axis())?)),
        };
        let is_cut = excerpt.axis() != source.axis();
        let mut table = Features::awaiting(&excerpt, self.variables_of(source), extraction)?;
        for_each_block(&excerpt, |block, values| {
            let treat = |describer: &mut Describer<'_>, values| {
                treat(describer, &table, &extraction, values)
            };
            let series = values.par_chunks(stride(&excerpt)).with_min_len(4);
            let outcomes: Vec<Result<Outcome>> =
                series.map_init(|| describer.clone(), treat).collect();
            for (series, outcome) in block.clone().zip(outcomes) {
                match outcome? {
                    Outcome::Usable(descriptions) => table.push(series, &descriptions),
                    Outcome::Excluded { variable, reason } => {
                        table.exclude(Excluded { series, variable, reason });
                    }
                    // A station that ran only outside the period is listed; the sea is only counted.
                    Outcome::Empty if is_cut && !is_empty(&source.series(series)?) => {
                        let reason =
                            Exclusion::Coverage { coverage: 0.0, needed: extraction.min_coverage };
                        table.exclude(Excluded { series, variable: 0, reason });
                    }
                    Outcome::Empty => {}
                }
            }
            progress(block.end, source.count()).continue_value().ok_or(FeatureError::Cancelled)
        })?;
        if extraction.recipe != Recipe::Anomalies {
            return Ok(table);
        }
        let modes = self.modes.clone().map_or_else(|| Modes::fit(&table, source), Ok)?;
        let scores = modes.scores(&table, source)?;
        Ok(table.with_scores(modes, scores))
    }
}

/// `values` hold each variable of one series in turn.
fn treat(
    describer: &mut Describer<'_>,
    table: &Features,
    extraction: &Extraction,
    values: &[f64],
) -> Result<Outcome> {
    if is_empty(values) {
        return Ok(Outcome::Empty);
    }
    let is_paper = extraction.recipe == Recipe::Paper;
    let axis = table.axis();
    let mut descriptions = Vec::with_capacity(table.variables().len());
    for (variable, values) in values.chunks(axis.len()).enumerate() {
        let is_amount = table.variables()[variable].amount;
        let mut series = values.to_vec();
        let wild = if is_paper { 0 } else { discard_wild(&mut series, axis, is_amount) };
        let too_few = Exclusion::of(&series, axis, extraction.min_coverage);
        let constant =
            || extraction.recipe.finds_flat(axis, &series).then_some(Exclusion::Constant);
        if let Some(reason) = too_few.or_else(constant) {
            return Ok(Outcome::Excluded { variable, reason });
        }
        let kind = Kind::new(is_amount, extraction.root_amounts);
        let mut description = match describer {
            Describer::BySsa(analyzer) => analyzer.analyze(&series, kind)?.description,
            Describer::ByNormals(climatology) => climatology.describe(axis, &series, kind),
        };
        description.details.wild = wild;
        descriptions.push(description);
    }
    Ok(Outcome::Usable(descriptions))
}
