//! The chain from series to zones.

use std::ops::ControlFlow;

use isoclime_cluster::{Partition, Points};
use isoclime_features::{Features, Recipe, SeriesSource};
use isoclime_validity::Hopkins;

use crate::embedding;
use crate::error::{Result, ZoningError};
use crate::fit::ZoneFit;
use crate::model::ZoneModel;
use crate::number::Embedded;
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
    /// ```
    /// # use isoclime_features::{Extractor, SeriesSet};
    /// # use isoclime_zones::Zoning;
    /// # let month = |i: usize| {
    /// #     let (warm, t) = ((i / 240 % 2) as f64, (i % 240) as f64);
    /// #     let weather = 0.3 * ((i * i) as f64).sin();
    /// #     10.0 + warm * (8.0 + t / 200.0) + 7.0 * (t * 0.5236).sin() + weather
    /// # };
    /// # let values: Vec<f64> = (0..6 * 240).map(month).collect();
    /// # let stations = SeriesSet::monthly(2001, 1, &values, 6)?;
    /// // Six `stations`, 2001 to 2020. The odd ones are 8 degrees warmer and gain 0.6 a decade.
    /// assert_eq!(Zoning::new().fit(&stations)?.k(), 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As those three.
    pub fn fit(&self, source: &dyn SeriesSource) -> Result<Zones> {
        self.fit_with_progress(source, silent)
    }

    /// As [`fit`](Self::fit), calling `progress(stage, done, total)` now and then, from any thread.
    ///
    /// ```
    /// # use isoclime_features::{Extractor, SeriesSet};
    /// # use isoclime_zones::Zoning;
    /// # let month = |i: usize| {
    /// #     let (warm, t) = ((i / 240 % 2) as f64, (i % 240) as f64);
    /// #     let weather = 0.3 * ((i * i) as f64).sin();
    /// #     10.0 + warm * (8.0 + t / 200.0) + 7.0 * (t * 0.5236).sin() + weather
    /// # };
    /// # let values: Vec<f64> = (0..6 * 240).map(month).collect();
    /// # let stations = SeriesSet::monthly(2001, 1, &values, 6)?;
    /// // Six `stations`, 2001 to 2020. The odd ones are 8 degrees warmer and gain 0.6 a decade.
    /// let impatient = |stage, _done, _total| match stage {
    ///     isoclime_zones::Stage::Stability => std::ops::ControlFlow::Break(()),
    ///     _ => std::ops::ControlFlow::Continue(()),
    /// };
    /// assert!(Zoning::new().k(2).fit_with_progress(&stations, impatient).is_ok());
    /// assert!(Zoning::new().k(2).stability(50).fit_with_progress(&stations, impatient).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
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
        let extractor = self.extractor.clone().recipe(self.current_recipe());
        let on_block = |done, total| progress(Stage::Features, done, total);
        let features = extractor.extract_with_progress(source, on_block)?;
        self.fit_table(features, &progress)?.describe_with_progress(source, progress)
    }

    /// Finds the zones in a table of features, without a look at the series. The table says how it
    /// was extracted, so the [`extractor`](Self::extractor) plays no part.
    ///
    /// ```
    /// use isoclime_features::{Features, TimeAxis};
    /// use isoclime_zones::Zoning;
    ///
    /// let table = Features::new(TimeAxis::new(1991, 1, 1, 30)?, 4)
    ///     .with_column("frost_days", &[80.0, 2.0, 90.0, 6.0], None)?;
    /// assert_eq!(Zoning::new().k(2).fit_features(&table)?.labels(), [1, 0, 1, 0]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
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
    /// ```
    /// # use isoclime_features::{Extractor, SeriesSet};
    /// # use isoclime_zones::Zoning;
    /// # let month = |i: usize| {
    /// #     let (warm, t) = ((i / 240 % 2) as f64, (i % 240) as f64);
    /// #     let weather = 0.3 * ((i * i) as f64).sin();
    /// #     10.0 + warm * (8.0 + t / 200.0) + 7.0 * (t * 0.5236).sin() + weather
    /// # };
    /// # let values: Vec<f64> = (0..6 * 240).map(month).collect();
    /// # let stations = SeriesSet::monthly(2001, 1, &values, 6)?;
    /// // Six `stations`, 2001 to 2020. The odd ones are 8 degrees warmer and gain 0.6 a decade.
    /// let impatient = |stage, _done, _total| match stage {
    ///     isoclime_zones::Stage::ChoosingK => std::ops::ControlFlow::Break(()),
    ///     _ => std::ops::ControlFlow::Continue(()),
    /// };
    /// let features = Extractor::new().extract(&stations)?;
    /// assert!(Zoning::new().fit_features_with_progress(&features, impatient).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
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

    pub(crate) fn fit_table(&self, features: Features, progress: Progress<'_>) -> Result<ZoneFit> {
        let features =
            if features.recipe() == Recipe::Paper { features } else { features.without_strays() };
        self.require_suitable(&features)?;
        let areas = embedding::areas(&features);
        let rule = self.weights_for(features.recipe());
        let coordinates = embedding::fit(&features, &rule, areas.as_deref())?;
        let points = embedding::apply(&coordinates, &features, areas.as_deref())?;

        report(progress, Stage::Clustering, 0, 1)?;
        let table = Embedded { features: &features, coordinates: &coordinates, points: &points };
        let (partition, choice) = match self.k {
            Some(k) => (self.partition(&features, &points, k)?, None),
            None => {
                let (partition, choice) = self.choose_k(&table, progress)?;
                (partition, Some(choice))
            }
        };
        let labels = numbered_by_mean(&features, &points, &partition);
        Ok(ZoneFit {
            distinct: table.are_distinct(&partition),
            model: ZoneModel::new(self, &features, coordinates, &points, &labels)?,
            hopkins: Hopkins::new().seed(self.seed).fit(&points)?,
            zoning: self.clone(),
            features,
            points,
            labels,
            choice,
        })
    }

    /// A recipe that was given to the zoning overrides that of its extractor.
    pub(crate) fn current_recipe(&self) -> Recipe {
        self.recipe.unwrap_or(self.extractor.current_recipe())
    }

    pub(crate) fn weights_for(&self, recipe: Recipe) -> FeatureWeights {
        self.weights.clone().unwrap_or(FeatureWeights::of_recipe(recipe))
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
            Some(asked) if asked != features.recipe() => {
                Err(ZoningError::OtherRecipe { asked, found: features.recipe() })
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
