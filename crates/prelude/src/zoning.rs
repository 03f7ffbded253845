//! The chain from series to zones.

use std::ops::ControlFlow;
use std::sync::Arc;

use isoclime_cluster::{Agglomerative, ClusterError, Clusterer, HkMeans, Partition, Points};
use isoclime_features::{
    Excerpt, Extractor, FeatureError, Features, Recipe, SeriesSource, Sites, prototypes,
};
use isoclime_validity::{Dispersion, Hopkins, KChoice, KSelection};

use crate::embedding::{Embedding, FeatureWeights};
use crate::error::{Result, ZoningError};
use crate::zones::{Zone, Zones};

/// The stages of [`Zoning::fit_with_progress`], in order.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// Reading the series and computing their features.
    Features,
    /// Clustering all series.
    Clustering,
    /// Scoring each k.
    ChoosingK,
    /// Averaging and describing each zone's series.
    Prototypes,
    /// Zoning the two halves of the record.
    Halves,
    /// Zoning resampled records.
    Stability,
}

pub(crate) type Progress<'a> = &'a (dyn Fn(Stage, usize, usize) -> ControlFlow<()> + Sync);

pub(crate) fn report(
    progress: Progress<'_>,
    stage: Stage,
    done: usize,
    total: usize,
) -> Result<()> {
    progress(stage, done, total).continue_value().ok_or(ZoningError::Cancelled)
}

/// Finds zones of like climate. The [crate's front page](crate) has an example.
///
/// 1. The [`Extractor`] describes each series by its features.
/// 2. Each feature is standardised and given its [weight](FeatureWeights). Under
///    [`Recipe::Standard`] the level at mid-period stands for `mu`, and cells of a grid weigh by
///    their area.
/// 3. The series are clustered, by [`HkMeans`] unless you say otherwise, and [`KSelection`] chooses
///    k unless you fix it.
/// 4. Each zone gets a [prototype](prototypes), and the zones are numbered from the lowest mean of
///    the first variable to the highest.
/// 5. Each half of the record is zoned on its own, to see whether the zones come back.
#[derive(Debug, Clone)]
#[must_use]
pub struct Zoning {
    pub(crate) extractor: Extractor,
    pub(crate) clusterer: Arc<dyn Clusterer>,
    recipe: Option<Recipe>,
    k: Option<usize>,
    selection: KSelection,
    weights: Option<FeatureWeights>,
    pub(crate) contiguous: bool,
    pub(crate) replicates: usize,
    pub(crate) seed: u64,
}

impl Default for Zoning {
    fn default() -> Self {
        let (extractor, selection, clusterer) =
            (Extractor::new(), KSelection::default(), Arc::new(HkMeans::default()));
        Self {
            extractor,
            clusterer,
            recipe: None,
            k: None,
            selection,
            weights: None,
            contiguous: false,
            replicates: 0,
            seed: 0,
        }
    }
}

/// The usable series of a source, as they were analysed.
pub(crate) struct Usable<'a> {
    pub(crate) excerpt: Excerpt<'a>,
    pub(crate) areas: Option<&'a [f64]>,
    /// The source's sites and its number for each series.
    pub(crate) sites: Option<&'a Sites>,
    pub(crate) series: &'a [usize],
}

impl Zoning {
    /// The default settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// Fixes the number of zones.
    pub fn k(mut self, k: usize) -> Self {
        self.k = Some(k);
        self
    }

    /// How k is chosen if it is not fixed. The default tries 2 to 10.
    pub fn selection(mut self, selection: KSelection) -> Self {
        self.selection = selection;
        self
    }

    /// The settings of the features: the period, the coverage and so on. A [`recipe`](Self::recipe)
    /// given here overrides its own, in whichever order they come.
    pub fn extractor(mut self, extractor: Extractor) -> Self {
        self.extractor = self.recipe.into_iter().fold(extractor, Extractor::recipe);
        self
    }

    /// The recipe, which also sets the default weights of features and of series.
    pub fn recipe(mut self, recipe: Recipe) -> Self {
        (self.extractor, self.recipe) = (self.extractor.recipe(recipe), Some(recipe));
        self
    }

    /// Overrides the recipe's weights of the features.
    pub fn feature_weights(mut self, weights: FeatureWeights) -> Self {
        self.weights = Some(weights);
        self
    }

    /// The clustering method. Its own k is ignored.
    pub fn clusterer(mut self, clusterer: impl Clusterer + 'static) -> Self {
        self.clusterer = Arc::new(clusterer);
        self
    }

    /// Makes each zone one connected piece, by Ward's linkage among [neighbours](Sites::neighbors)
    /// in place of the clusterer. The source must have sites.
    pub fn contiguous(mut self, contiguous: bool) -> Self {
        self.contiguous = contiguous;
        self
    }

    /// Measures [stability](Zones::stability) on this many resampled records, each of which takes
    /// about as long as the zoning itself. 50 is enough; the default is none.
    pub fn stability(mut self, replicates: usize) -> Self {
        self.replicates = replicates;
        self
    }

    /// The seed of the samples, the gap, Hopkins and the resampling. The default is 0.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Finds the zones.
    ///
    /// # Errors
    /// If the features cannot be [extracted](Extractor::extract), under two series are usable or
    /// distinct, k is 0 or above their number, or the clusterer fails.
    pub fn fit(&self, source: &dyn SeriesSource) -> Result<Zones> {
        self.fit_with_progress(source, |_, _, _| ControlFlow::Continue(()))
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
        if let Some(k) = self.k.filter(|&k| k == 0) {
            return Err(ZoningError::K { k, usable: source.count() });
        }
        report(&progress, Stage::Features, 0, source.count())?;
        let features = self
            .extractor
            .extract_with_progress(source, |done, total| progress(Stage::Features, done, total))?;
        self.require_enough(&features, source.count())?;
        let areas = self.areas(source, &features);
        let (embedding, points) = self.embed(&features, areas.as_deref())?;
        let extractor = self.extractor.clone().over(features.axis());
        let excerpt = extractor.excerpt(source)?.series(features.series_numbers())?;
        let usable = Usable {
            excerpt,
            areas: areas.as_deref(),
            sites: source.sites(),
            series: features.series_numbers(),
        };

        report(&progress, Stage::Clustering, 0, 1)?;
        let (partition, choice) = self.choose(&usable, &points, &progress)?;
        report(&progress, Stage::Prototypes, 0, 1)?;
        let (zones, labels) = self.describe(&usable, &points, &partition)?;
        report(&progress, Stage::Halves, 0, 1)?;
        let agreement = self.half_record_agreement(&usable, &embedding, &points, partition.k())?;
        let stability = self.resample(&usable, &embedding, &labels, &progress)?;
        let hopkins = Hopkins::new().seed(self.seed).fit(&points)?;
        let shares = Dispersion::new(&points, &labels)?.column_shares();
        Ok(Zones {
            extractor: self.extractor.clone(),
            features,
            embedding,
            points,
            labels,
            zones,
            choice,
            agreement,
            stability,
            hopkins,
            shares,
        })
    }

    fn require_enough(&self, features: &Features, total: usize) -> Result<()> {
        let (usable, example) =
            (features.len(), features.excluded().first().map(|excluded| excluded.reason));
        match self.k {
            _ if usable < 2 => Err(ZoningError::TooFewSeries {
                usable,
                total: total - features.empty_count(),
                span: features.axis().to_string(),
                example,
            }),
            Some(k) if k > usable => Err(ZoningError::K { k, usable }),
            _ => Ok(()),
        }
    }

    /// The weights of the usable series, with mean 1, if they differ.
    fn areas(&self, source: &dyn SeriesSource, features: &Features) -> Option<Vec<f64>> {
        let all = source
            .sites()
            .filter(|_| self.extractor.current_recipe() == Recipe::Standard)?
            .areas()?;
        let mean = features.series_numbers().iter().map(|&series| all[series]).sum::<f64>()
            / features.len() as f64;
        Some(features.series_numbers().iter().map(|&series| all[series] / mean).collect())
    }

    fn embed(
        &self,
        features: &Features,
        areas: Option<&[f64]>,
    ) -> Result<(Embedding, Points<'static>)> {
        let recipe = self.extractor.current_recipe();
        let default = if recipe == Recipe::Standard {
            FeatureWeights::Reliability
        } else {
            FeatureWeights::Equal
        };
        Embedding::fit(features, recipe, self.weights.as_ref().unwrap_or(&default), areas)
    }

    /// Clusters `points`, which stand for the source's `series`, at each of `ks`.
    pub(crate) fn cluster(
        &self,
        sites: Option<&Sites>,
        series: &[usize],
        points: &Points<'_>,
        ks: &[usize],
    ) -> Result<Vec<std::result::Result<Partition, ClusterError>>> {
        if !self.contiguous {
            return Ok(self.clusterer.partitions(points, ks));
        }
        let sites = sites.ok_or(FeatureError::NoCoordinates {
            series: series[0],
            purpose: "make zones contiguous",
        })?;
        let tree = Agglomerative::ward().fit_connected(points, &sites.neighbors(series)?)?;
        Ok(ks.iter().map(|&k| tree.cut(k)).collect())
    }

    fn choose(
        &self,
        usable: &Usable<'_>,
        points: &Points<'_>,
        progress: Progress<'_>,
    ) -> Result<(Partition, Option<KChoice>)> {
        if let Some(k) = self.k {
            let fit = self.cluster(usable.sites, usable.series, points, &[k])?.pop();
            let partition =
                fit.transpose()?.filter(|fit| fit.k() == k && fit.labels().len() == points.len());
            return Ok((
                partition.ok_or_else(|| {
                    ClusterError::Other(format!(
                        "the method did not give {k} clusters of the series"
                    ))
                })?,
                None,
            ));
        }
        let ks = self.selection.ks(points.len())?;
        let fits =
            ks.iter().copied().zip(self.cluster(usable.sites, usable.series, points, &ks)?);
        report(progress, Stage::ChoosingK, 0, 1)?;
        // Reference sets have no geography, so the gap of contiguous zones is that of plain Ward.
        let ward = Agglomerative::ward();
        let reference: &dyn Clusterer = if self.contiguous { &ward } else { &*self.clusterer };
        let choice = self.selection.clone().seed(self.seed).judge(
            points,
            fits,
            reference,
            |done, total| progress(Stage::ChoosingK, done, total),
        )?;
        Ok((choice.partition().clone(), Some(choice)))
    }

    /// The zones from the coldest to the warmest, and each row's zone in that numbering.
    fn describe(
        &self,
        usable: &Usable<'_>,
        points: &Points<'_>,
        partition: &Partition,
    ) -> Result<(Vec<Zone>, Vec<usize>)> {
        let (axis, variables) = (usable.excerpt.axis(), usable.excerpt.variable_count());
        let prototypes = prototypes(&usable.excerpt, partition.labels(), usable.areas)?;
        let representatives = Dispersion::new(points, partition.labels())?.representatives();
        let mut zones = Vec::new();
        for (label, (rows, series)) in partition
            .members()
            .iter()
            .zip(prototypes.values().chunks(variables * axis.len()))
            .enumerate()
        {
            let profile = |(variable, series)| self.extractor.profile(axis, series, variable);
            let profiles = series
                .chunks(axis.len())
                .enumerate()
                .map(profile)
                .collect::<std::result::Result<_, _>>()?;
            let members = points.select(rows)?;
            let (size, share, center) =
                (rows.len(), members.total_weight() / points.total_weight(), members.mean());
            zones.push((
                label,
                Zone {
                    size,
                    share,
                    center,
                    representative: usable.series[representatives[label]],
                    profiles,
                },
            ));
        }
        zones.sort_by(|a, b| a.1.profile().mean().total_cmp(&b.1.profile().mean()));
        let mut numbers = vec![0; zones.len()];
        zones.iter().enumerate().for_each(|(number, &(label, _))| numbers[label] = number);
        Ok((
            zones.into_iter().map(|(_, zone)| zone).collect(),
            partition.labels().iter().map(|&label| numbers[label]).collect(),
        ))
    }
}
