//! Zones as a table of features gives them.

use isoclime_cluster::Points;
use isoclime_features::{Excerpt, Features, SeriesSource, Signal};
use isoclime_validity::KChoice;

use crate::embedding::exceeds_noise;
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
/// let fit = Zoning::new().k(2).fit_features(&Extractor::new().extract(&stations)?)?;
/// assert!(fit.exceeds_noise() && fit.labels() == [0, 1, 0, 1, 0, 1]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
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
    pub(crate) distinct: bool,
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
    ///
    /// ```
    /// use isoclime_features::{Features, TimeAxis};
    /// use isoclime_zones::Zoning;
    ///
    /// let table = Features::new(TimeAxis::new(1991, 1, 1, 30)?, 4)
    ///     .with_column("frost_days", &[80.0, 2.0, 90.0, 6.0], None)?
    ///     .with_column("country", &[34.0; 4], None)?;
    /// assert_eq!(Zoning::new().k(2).fit_features(&table)?.constant_features(), [1]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn constant_features(&self) -> Vec<usize> {
        let coordinates = self.model.coordinates();
        (0..coordinates.len()).filter(|&column| coordinates[column].is_constant()).collect()
    }

    /// Each column's spread beside its sampling error, with the level standing for `mu`.
    pub fn signals(&self) -> &[Signal] {
        self.model.signals()
    }

    /// Each column's share of the sum of squares between the zones.
    ///
    /// ```
    /// use isoclime_features::{Features, TimeAxis};
    /// use isoclime_zones::Zoning;
    ///
    /// let table = Features::new(TimeAxis::new(1991, 1, 1, 30)?, 4)
    ///     .with_column("frost_days", &[80.0, 2.0, 90.0, 6.0], None)?;
    /// assert_eq!(Zoning::new().k(2).fit_features(&table)?.feature_shares(), [1.0]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn feature_shares(&self) -> Vec<f64> {
        self.model.feature_shares()
    }

    /// False if no feature's spread exceeds three sampling errors. The zones may then be weather.
    pub fn exceeds_noise(&self) -> bool {
        exceeds_noise(self.model.coordinates())
    }

    /// Whether the zones are distinct climates. If not, they are cuts through a continuum, as on
    /// nearly all real records, and their borders are a convenience.
    ///
    /// Each pair of centres must be further apart than 2.5 (1 + 4/n) times the sum of the two zones'
    /// deviations along the line between them, with n series in the smaller. And no zone may be a
    /// continuum itself: with normals that spread further than its weather does, and over 15% as
    /// far as those of all series. Among anomalies, that is a zone whose series still share a mode
    /// once their mean is taken off.
    pub fn are_distinct(&self) -> bool {
        self.distinct
    }

    /// The [Hopkins](isoclime_validity::Hopkins) statistic of the points. It is no proof of clusters.
    pub fn hopkins(&self) -> f64 {
        self.hopkins
    }

    /// The evidence for k, unless k was fixed. Its own vote decides only in the paper's recipe,
    /// and its partitions are numbered by first appearance.
    pub fn k_choice(&self) -> Option<&KChoice> {
        self.choice.as_ref()
    }

    /// Each zone's mean of one column of the features, weighted as the series are. Like a slice,
    /// this panics past the last column.
    ///
    /// ```
    /// use isoclime_features::{Features, TimeAxis};
    /// use isoclime_zones::Zoning;
    ///
    /// let table = Features::new(TimeAxis::new(1991, 1, 1, 30)?, 4)
    ///     .with_column("frost_days", &[80.0, 2.0, 90.0, 6.0], None)?;
    /// assert_eq!(Zoning::new().k(2).fit_features(&table)?.column_means(0), [4.0, 85.0]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn column_means(&self, column: usize) -> Vec<f64> {
        let total = self.points.total_weight();
        let mut means = vec![0.0; self.k()];
        for (row, &zone) in self.labels.iter().enumerate() {
            let share = self.points.weight(row) / total / self.model.centers()[zone].share;
            means[zone] += share * self.features.row(row)[column];
        }
        means
    }

    /// For each zone, the means of one variable between which the middle 80% of its series lie.
    /// Like a slice, this panics past the last variable.
    ///
    /// ```
    /// # use isoclime_features::{Extractor, SeriesSet};
    /// let values: Vec<f64> = (0..11 * 48).map(|i| f64::from(i / 48 + i % 2 * 2)).collect();
    /// let features = Extractor::new().extract(&SeriesSet::monthly(2001, 1, &values, 11)?)?;
    /// let fit = isoclime_zones::Zoning::new().k(1).fit_features(&features)?;
    /// assert_eq!(fit.middle_means(0)[0].map(f64::round), [2.0, 10.0]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn middle_means(&self, variable: usize) -> Vec<[f64; 2]> {
        let mut by_zone = vec![Vec::new(); self.k()];
        for (row, &zone) in self.labels.iter().enumerate() {
            by_zone[zone].push(self.features.details(row)[variable].mean);
        }
        let middle = |mut means: Vec<f64>| {
            means.sort_unstable_by(f64::total_cmp);
            let outside = means.len() / 10;
            [means[outside], means[means.len() - 1 - outside]]
        };
        by_zone.into_iter().map(middle).collect()
    }

    /// The seed of the zoning.
    pub fn seed(&self) -> u64 {
        self.zoning.seed
    }

    /// The series of the rows, as they were analysed.
    pub(crate) fn usable<'a>(&self, source: &'a dyn SeriesSource) -> Result<Excerpt<'a>> {
        self.features.require_source(source)?;
        Ok(self.features.rows_of(source)?)
    }
}
