//! The chain from series to zones.

use std::ops::ControlFlow;

use isoclime_cluster::{Partition, Points};
use isoclime_features::{Features, SeriesSource};
use isoclime_validity::Hopkins;

use crate::embedding::{self, recipe_of};
use crate::error::{Result, ZoningError};
use crate::fit::ZoneFit;
use crate::model::ZoneModel;
use crate::progress::{Progress, Stage, report, silent};
use crate::weights::FeatureWeights;
use crate::zones::Zones;
use crate::zoning::Zoning;

impl Zoning {
    /// Finds the zones, describes them and tests them: [`Extractor::extract`], then
    /// [`fit_features`](Self::fit_features), then [`ZoneFit::describe`].
    ///
    /// [`Extractor::extract`]: isoclime_features::Extractor::extract
    ///
    /// # Errors
    /// As those three.
    pub fn fit(&self, source: &dyn SeriesSource) -> Result<Zones> {
        self.fit_with_progress(source, silent)
    }

    /// As [`fit`](Self::fit), calling `progress(stage, done, total)` now and then, from any thread.
    ///
    /// # Errors
    /// As [`fit`](Self::fit), or if `progress` breaks.
    pub fn fit_with_progress(
        &self,
        source: &dyn SeriesSource,
        progress: impl Fn(Stage, usize, usize) -> ControlFlow<()> + Sync,
    ) -> Result<Zones> {
        if self.k == Some(0) {
            return Err(ZoningError::K { k: 0, usable: source.count() });
        }
        report(&progress, Stage::Features, 0, source.count())?;
        let extractor = match self.recipe {
            Some(recipe) => self.extractor.clone().recipe(recipe),
            None => self.extractor.clone(),
        };
        let on_block = |done, total| progress(Stage::Features, done, total);
        let features = extractor.extract_with_progress(source, on_block)?;
        self.fit_table(features, &progress)?.describe_with_progress(source, progress)
    }

    /// Finds the zones in a table of features, without a look at the series. The table says how it
    /// was extracted, so the [`extractor`](Self::extractor) plays no part.
    ///
    /// # Errors
    /// If the table is of another recipe than one that was set, under two rows are distinct, k is 0
    /// or above their number, the weights do not fit the columns, or the method fails.
    pub fn fit_features(&self, features: &Features) -> Result<ZoneFit> {
        self.fit_features_with_progress(features, silent)
    }

    /// As [`fit_features`](Self::fit_features), with the `progress` of
    /// [`fit_with_progress`](Self::fit_with_progress).
    ///
    /// # Errors
    /// As [`fit_features`](Self::fit_features), or if `progress` breaks.
    pub fn fit_features_with_progress(
        &self,
        features: &Features,
        progress: impl Fn(Stage, usize, usize) -> ControlFlow<()> + Sync,
    ) -> Result<ZoneFit> {
        self.fit_table(features.clone(), &progress)
    }

    fn fit_table(&self, features: Features, progress: Progress<'_>) -> Result<ZoneFit> {
        self.require_suitable(&features)?;
        let areas = embedding::areas(&features);
        let rule = self.weights.clone().unwrap_or(FeatureWeights::of_recipe(recipe_of(&features)));
        let coordinates = embedding::fit(&features, &rule, areas.as_deref())?;
        let points = embedding::apply(&coordinates, &features, areas.as_deref())?;

        report(progress, Stage::Clustering, 0, 1)?;
        let (partition, choice) = match self.k {
            Some(k) => (self.partition(&features, &points, k)?, None),
            None => {
                let choice = self.choose_k(&features, &points, progress)?;
                (choice.partition().clone(), Some(choice))
            }
        };
        let labels = numbered_by_mean(&features, &points, &partition);
        Ok(ZoneFit {
            model: ZoneModel::new(self, &features, coordinates, &points, &labels)?,
            hopkins: Hopkins::new().seed(self.seed).fit(&points)?,
            zoning: self.clone(),
            features,
            points,
            labels,
            choice,
        })
    }

    fn require_suitable(&self, features: &Features) -> Result<()> {
        let usable = features.len();
        if usable < 2 {
            return Err(ZoningError::TooFewSeries {
                usable,
                total: usable + features.excluded().len(),
                span: features.axis().to_string(),
                example: features.excluded().first().map(|excluded| excluded.reason),
            });
        }
        if let Some(k) = self.k.filter(|k| !(1..=usable).contains(k)) {
            return Err(ZoningError::K { k, usable });
        }
        if features.width() == 0 {
            return Err(ZoningError::AllAlike);
        }
        match self.recipe {
            Some(asked) if asked != recipe_of(features) => {
                Err(ZoningError::OtherRecipe { asked, found: recipe_of(features) })
            }
            _ => Ok(()),
        }
    }
}

/// Each row's zone, counted from that with the lowest mean of the first variable. In a table without
/// variables, the first column stands for it.
fn numbered_by_mean(features: &Features, points: &Points<'_>, partition: &Partition) -> Vec<usize> {
    let value =
        |row: usize| features.details(row).first().map_or(features.row(row)[0], |own| own.mean);
    let mean = |rows: &Vec<usize>| {
        let total: f64 = rows.iter().map(|&row| points.weight(row)).sum();
        rows.iter().map(|&row| points.weight(row) / total * value(row)).sum()
    };
    let means: Vec<f64> = partition.members().iter().map(mean).collect();
    let mut rising: Vec<usize> = (0..means.len()).collect();
    rising.sort_by(|&a, &b| means[a].total_cmp(&means[b]));
    let mut numbers = vec![0; means.len()];
    for (number, label) in rising.into_iter().enumerate() {
        numbers[label] = number;
    }
    partition.labels().iter().map(|&label| numbers[label]).collect()
}
