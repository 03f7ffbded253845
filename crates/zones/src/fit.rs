//! Zones as a table of features gives them.

use isoclime_cluster::Points;
use isoclime_features::{Excerpt, Features, SeriesSource, Signal};
use isoclime_validity::KChoice;

use crate::error::Result;
use crate::model::ZoneModel;
use crate::zoning::Zoning;

/// The zones of a table of features, and the evidence for them that the table holds. Zones count
/// from 0, the coldest.
///
/// Whatever comes for each series follows the rows of [`features`](Self::features), which skip the
/// series that could not be used.
///
/// Three further steps read the series again: [`profiles`](Self::profiles),
/// [`measure_agreement`](Self::measure_agreement) and
/// [`measure_stability`](Self::measure_stability). [`describe`](Self::describe) takes them all.
#[derive(Debug, Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct ZoneFit {
    pub(crate) zoning: Zoning,
    pub(crate) features: Features,
    pub(crate) model: ZoneModel,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) points: Points<'static>,
    pub(crate) labels: Vec<usize>,
    pub(crate) choice: Option<KChoice>,
    pub(crate) hopkins: f64,
}

impl ZoneFit {
    /// All that is needed to give other series their zones.
    pub fn model(&self) -> &ZoneModel {
        &self.model
    }

    /// The number of zones.
    pub fn k(&self) -> usize {
        self.model.k()
    }

    /// The zone of each usable series.
    pub fn labels(&self) -> &[usize] {
        &self.labels
    }

    /// The zone of every series of the source, or `None` where it could not be used.
    pub fn labels_by_series(&self) -> Vec<Option<usize>> {
        self.features.by_series(&self.labels)
    }

    /// The features, with the analysis period and the series that were left out.
    pub fn features(&self) -> &Features {
        &self.features
    }

    /// What was clustered: the standardised features times their weights, without those of weight 0.
    pub fn points(&self) -> &Points<'static> {
        &self.points
    }

    /// The weight of each column of the features.
    pub fn feature_weights(&self) -> &[f64] {
        self.model.feature_weights()
    }

    /// The columns that were dropped because they do not vary.
    pub fn constant_features(&self) -> Vec<usize> {
        let coordinates = self.model.coordinates();
        (0..coordinates.len()).filter(|&column| coordinates[column].is_constant()).collect()
    }

    /// Each column's spread beside its sampling error, with the level standing for `mu`.
    pub fn signals(&self) -> &[Signal] {
        self.model.signals()
    }

    /// Each column's share of the sum of squares between the zones.
    pub fn feature_shares(&self) -> Vec<f64> {
        self.model.feature_shares()
    }

    /// False if no feature's spread exceeds three sampling errors. The zones may then be weather.
    pub fn exceeds_noise(&self) -> bool {
        self.signals().iter().any(Signal::exceeds_noise)
    }

    /// The [Hopkins](isoclime_validity::Hopkins) statistic of the points. It is no proof of clusters.
    pub fn hopkins(&self) -> f64 {
        self.hopkins
    }

    /// The evidence for k, unless k was fixed. Its partitions are numbered by first appearance.
    pub fn k_choice(&self) -> Option<&KChoice> {
        self.choice.as_ref()
    }

    /// Each zone's mean of one column of the features, weighted as the series are. Like a slice,
    /// this panics past the last column.
    pub fn column_means(&self, column: usize) -> Vec<f64> {
        let total = self.points.total_weight();
        let mut means = vec![0.0; self.k()];
        for (row, &zone) in self.labels.iter().enumerate() {
            let share = self.points.weight(row) / total / self.model.centers()[zone].share;
            means[zone] += share * self.features.row(row)[column];
        }
        means
    }

    /// The seed of the zoning.
    pub fn seed(&self) -> u64 {
        self.zoning.seed
    }

    /// The series of the rows, as they were analysed.
    pub(crate) fn usable<'a>(&self, source: &'a dyn SeriesSource) -> Result<Excerpt<'a>> {
        self.features.require_source(source)?;
        Ok(self.features.extractor().excerpt(source)?.series(self.features.series_numbers())?)
    }
}
