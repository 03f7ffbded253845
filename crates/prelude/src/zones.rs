//! The result of a zoning.

use isoclime_cluster::{Euclidean, Metric, Points};
use isoclime_features::{Extractor, Features, Profile, SeriesSource, Signal, Trend};
use isoclime_validity::{KChoice, Stability};

use crate::embedding::Embedding;
use crate::error::{Result, ZoningError};

/// One zone.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Zone {
    pub(crate) size: usize,
    pub(crate) share: f64,
    pub(crate) representative: usize,
    pub(crate) profiles: Vec<Profile>,
    pub(crate) center: Vec<f64>,
}

impl Zone {
    /// The number of its series.
    pub fn size(&self) -> usize {
        self.size
    }

    /// Its share of the area where cells weigh by area, and otherwise of the series.
    pub fn share(&self) -> f64 {
        self.share
    }

    /// The source's number for the series nearest the zone's centre.
    pub fn representative(&self) -> usize {
        self.representative
    }

    /// Its prototype for the first variable, with features, normals and trends.
    pub fn profile(&self) -> &Profile {
        &self.profiles[0]
    }

    /// Its prototype for each variable.
    pub fn profiles(&self) -> &[Profile] {
        &self.profiles
    }

    /// The first variable's change in ten years. [`Profile::trend`] has the interval.
    pub fn trend_per_decade(&self) -> f64 {
        self.profile().trend_per_decade()
    }

    /// How much faster its first variable rises than in `other`, if three years are complete in both.
    pub fn trend_difference(&self, other: &Self) -> Option<Trend> {
        Trend::of_difference(self.profile().axis, &self.profile().series, &other.profile().series)
    }
}

/// Zones, the evidence for them, and what was left out. Zones count from 0, the coldest.
///
/// Whatever comes for each series follows the rows of [`features`](Self::features), which skip the
/// series that could not be used.
#[derive(Debug, Clone)]
pub struct Zones {
    pub(crate) extractor: Extractor,
    pub(crate) features: Features,
    pub(crate) embedding: Embedding,
    pub(crate) points: Points<'static>,
    pub(crate) labels: Vec<usize>,
    pub(crate) zones: Vec<Zone>,
    pub(crate) choice: Option<KChoice>,
    pub(crate) agreement: Option<f64>,
    pub(crate) stability: Option<Stability>,
    pub(crate) hopkins: f64,
    pub(crate) shares: Vec<f64>,
}

impl Zones {
    /// The number of zones.
    pub fn k(&self) -> usize {
        self.zones.len()
    }

    /// The zones in order.
    pub fn iter(&self) -> std::slice::Iter<'_, Zone> {
        self.zones.iter()
    }

    /// One zone.
    pub fn get(&self, zone: usize) -> Option<&Zone> {
        self.zones.get(zone)
    }

    /// The zone of each usable series.
    pub fn labels(&self) -> &[usize] {
        &self.labels
    }

    /// The zone of every series of the source, or `None` where it could not be used.
    pub fn labels_by_series(&self) -> Vec<Option<usize>> {
        by_series(&self.features, &self.labels)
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
        &self.embedding.weights
    }

    /// The columns that were dropped because they do not vary.
    pub fn constant_features(&self) -> Vec<usize> {
        (0..self.features.width()).filter(|&column| self.embedding.is_constant(column)).collect()
    }

    /// Each column's spread beside its sampling error, with the level standing for `mu`.
    pub fn signals(&self) -> &[Signal] {
        &self.embedding.signals
    }

    /// Each column's share of the sum of squares between the zones.
    pub fn feature_shares(&self) -> Vec<f64> {
        let mut shares = self.shares.iter().copied();
        self.feature_weights()
            .iter()
            .map(|&weight| if weight > 0.0 { shares.next().unwrap_or(0.0) } else { 0.0 })
            .collect()
    }

    /// False if no feature's spread exceeds three sampling errors. The zones may then be weather.
    pub fn exceeds_noise(&self) -> bool {
        self.signals().iter().any(Signal::exceeds_noise)
    }

    /// The adjusted Rand index between the zones of the record's two halves, each zoned on its own
    /// with this k and these weights: 1 if they are the same, and near 0 if they are unrelated. It uses a sample of at
    /// most 5,000 series unless zones are contiguous, and is `None` if a half is too short or too sparse to zone.
    pub fn half_record_agreement(&self) -> Option<f64> {
        self.agreement
    }

    /// Each zone's stability and each series' confidence, if they were [asked for](crate::Zoning::stability).
    pub fn stability(&self) -> Option<&Stability> {
        self.stability.as_ref()
    }

    /// The [Hopkins](isoclime_validity::Hopkins) statistic of the points. It is no proof of clusters.
    pub fn hopkins(&self) -> f64 {
        self.hopkins
    }

    /// The evidence for k, unless k was fixed. Its partitions are numbered by first appearance.
    pub fn k_choice(&self) -> Option<&KChoice> {
        self.choice.as_ref()
    }

    /// Gives each of some new series, such as other stations or a model run, the zone with the
    /// nearest centre, or `None` if it cannot be used. They must be in the same unit.
    ///
    /// A source that spans the fitted period is judged over it, and any other over its own default
    /// period. Under hkmeans and k-means the fitted series get their own zones back.
    ///
    /// # Errors
    /// If the period or the number of variables differs, or as [`Extractor::extract`].
    pub fn predict(&self, source: &dyn SeriesSource) -> Result<Vec<Option<usize>>> {
        let (fitted, axis) = (self.features.axis(), source.axis());
        let kinds = [
            ("steps a year", axis.period(), fitted.period()),
            ("variables", source.variable_count(), self.zones[0].profiles.len()),
        ];
        if let Some(&(what, found, expected)) = kinds.iter().find(|kind| kind.1 != kind.2) {
            return Err(ZoningError::Incompatible { what, found, expected });
        }
        let spans = axis.date(0) <= fitted.date(0)
            && axis.date(axis.len() - 1) >= fitted.date(fitted.len() - 1);
        let extractor = if spans {
            self.extractor.clone().over(fitted)
        } else {
            self.extractor.clone().default_period()
        };
        let features = extractor.extract(source)?;
        if features.is_empty() {
            return Ok(vec![None; source.count()]);
        }
        let nearest = |row: &[f64]| {
            let distances =
                self.zones.iter().map(|zone| Euclidean.distance(row, &zone.center)).enumerate();
            distances.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(zone, _)| zone)
        };
        Ok(by_series(
            &features,
            &self.embedding.apply(&features, None)?.rows().map(nearest).collect::<Vec<_>>(),
        ))
    }
}

fn by_series(features: &Features, labels: &[usize]) -> Vec<Option<usize>> {
    let mut all = vec![None; features.len() + features.excluded().len() + features.empty_count()];
    features
        .series_numbers()
        .iter()
        .zip(labels)
        .for_each(|(&series, &label)| all[series] = Some(label));
    all
}

impl<'a> IntoIterator for &'a Zones {
    type Item = &'a Zone;
    type IntoIter = std::slice::Iter<'a, Zone>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}
