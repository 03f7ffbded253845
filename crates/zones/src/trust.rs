//! Zoning other versions of the record, to see whether the zones come back.

use isoclime_cluster::{Partition, Points};
use isoclime_features::{Excerpt, FeatureError, Features, Resampled, SeriesSource};
use isoclime_validity::{Stability, adjusted_rand_index};

use crate::embedding;
use crate::error::{Result, ZoningError};
use crate::fit::ZoneFit;
use crate::progress::{Progress, Stage, report, silent};
use crate::weights::FeatureWeights;

/// The halves are zoned on a sample of at most this many series.
const SAMPLE: usize = 5000;
const SPOT_CHECKS: usize = 16;

/// How to read a [half-record agreement](ZoneFit::measure_agreement).
///
/// ```
/// use isoclime_zones::Agreement;
///
/// assert_eq!([0.9, 0.5, 0.1].map(Agreement::of), [Agreement::Good, Agreement::Partial, Agreement::Poor]);
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Agreement {
    /// 0.7 or more.
    Good,
    /// 0.4 or more.
    Partial,
    /// Less: do not rely on the zones.
    Poor,
}

impl Agreement {
    /// The verdict on an adjusted Rand index.
    pub fn of(index: f64) -> Self {
        match index {
            0.7.. => Self::Good,
            0.4.. => Self::Partial,
            _ => Self::Poor,
        }
    }
}

/// Whether an error says that a half of the record is too thin to zone, and not that it failed.
fn is_too_thin(error: &ZoningError) -> bool {
    matches!(
        error,
        ZoningError::Feature(FeatureError::TooShort { .. })
            | ZoningError::K { .. }
            | ZoningError::AllAlike
            | ZoningError::Cluster(_)
    )
}

/// Those of some weights whose columns the table has.
fn by_names(named: impl IntoIterator<Item = (String, f64)>, features: &Features) -> FeatureWeights {
    FeatureWeights::Named(
        named.into_iter().filter(|own| features.position(&own.0).is_some()).collect(),
    )
}

impl ZoneFit {
    /// The adjusted Rand index between the zones of the record's two halves, each zoned at this k
    /// with its own features and weights: 1 if they are the same, and near 0 if they are unrelated. A
    /// user's own columns are the same in both.
    ///
    /// It uses a sample of at most 5,000 series unless zones are contiguous. It is `None` if a half
    /// is too short or too sparse to zone, or if no column with a weight comes from the series.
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
    /// assert_eq!(fit.measure_agreement(&stations)?, Some(1.0));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the source is not that of the features, or fails.
    pub fn measure_agreement(&self, source: &dyn SeriesSource) -> Result<Option<f64>> {
        if !self.model.depends_on_series() {
            return Ok(None);
        }
        // The cells of a sample do not touch, so connected zones need them all.
        let size = if self.zoning.contiguous { usize::MAX } else { SAMPLE };
        let (rows, sample) = self.points.sample(size, self.zoning.seed)?;
        let weights: Vec<f64> = (0..rows.len()).map(|i| sample.weight(i)).collect();

        let mut zoned = Vec::new();
        for half in self.usable(source)?.series(&rows)?.halves()? {
            match self.zone_half(&half, &rows, &weights) {
                Ok(labels) => zoned.push(labels),
                Err(error) if is_too_thin(&error) => return Ok(None),
                Err(error) => return Err(error),
            }
        }
        let in_both =
            zoned[0].iter().zip(&zoned[1]).filter_map(|(first, second)| first.zip(*second));
        let (first, second): (Vec<usize>, Vec<usize>) = in_both.unzip();
        if first.len() <= self.k() {
            return Ok(None);
        }
        Ok(Some(adjusted_rand_index(&first, &second)?))
    }

    /// The zone of each series of `half`, which are these `rows` with these `weights`.
    fn zone_half(
        &self,
        half: &Excerpt<'_>,
        rows: &[usize],
        weights: &[f64],
    ) -> Result<Vec<Option<usize>>> {
        let features = self.extract_again(half, rows)?;
        if features.len() <= self.k() || features.width() == 0 {
            return Err(ZoningError::K { k: self.k(), usable: features.len() });
        }
        let weights: Vec<f64> = features.series_numbers().iter().map(|&i| weights[i]).collect();
        let points = self.embed_afresh(&features, Some(&weights))?;
        Ok(features.by_series(self.zoning.partition(&features, &points, self.k())?.labels()))
    }

    /// Zones this many [resampled](Resampled) records, to give each zone its stability and each
    /// series its confidence. Each takes about as long as the features did, and 50 are enough.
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
    /// assert_eq!(fit.measure_stability(&stations, 5)?.jaccard(), [1.0, 1.0]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If `replicates` is 0, no column with a weight comes from the series, or the source is not
    /// that of the features or fails.
    pub fn measure_stability(
        &self,
        source: &dyn SeriesSource,
        replicates: usize,
    ) -> Result<Stability> {
        self.resample(source, replicates, &silent)
    }

    pub(crate) fn resample(
        &self,
        source: &dyn SeriesSource,
        replicates: usize,
        progress: Progress<'_>,
    ) -> Result<Stability> {
        if !self.model.depends_on_series() {
            return Err(ZoningError::OwnColumnsOnly);
        }
        let usable = self.usable(source)?;
        let rows: Vec<usize> = (0..self.labels.len()).collect();
        // Four bytes a label keep fifty replicates of a global grid small.
        let mut zoned: Vec<Vec<u32>> = Vec::new();
        for replicate in 0..replicates {
            report(progress, Stage::Stability, replicate, replicates)?;
            let features =
                self.extract_again(&Resampled::new(&usable, self.zoning.seed, replicate), &rows)?;
            let partition = match self.zone_replicate(&features) {
                Ok(partition) => partition,
                // The few years of a short record can all be drawn the same, which leaves no weather.
                Err(error) if is_too_thin(&error) && features.modes().is_some() => continue,
                Err(error) => return Err(error),
            };
            // A series that is almost constant can become wholly so. It then counts as lost.
            let labels = features.by_series(partition.labels());
            zoned.push(labels.iter().map(|label| label.unwrap_or(self.k()) as u32).collect());
        }
        let widened =
            |labels: Vec<u32>| labels.into_iter().map(|label| label as usize).collect::<Vec<_>>();
        Ok(Stability::new(&self.labels, zoned.into_iter().map(widened))?)
    }

    fn zone_replicate(&self, features: &Features) -> Result<Partition> {
        if features.width() == 0 {
            return Err(ZoningError::AllAlike);
        }
        let area = |&row: &usize| self.points.weight(row);
        let areas: Vec<f64> = features.series_numbers().iter().map(area).collect();
        let areas = self.points.weights().map(|_| &areas[..]);
        let points = match features.modes() {
            Some(_) => self.embed_afresh(features, areas)?,
            None => embedding::apply(self.model.coordinates(), features, areas)?,
        };
        self.zoning.partition(features, &points, self.k())
    }

    /// Checks a few of the `usable` series against their rows. Without ids, nothing else would show
    /// that parts of the table were joined out of order.
    pub(crate) fn require_same_values(&self, usable: &Excerpt<'_>) -> Result<()> {
        if self.features.extraction().is_none() {
            return Ok(());
        }
        let every = self.labels.len().div_ceil(SPOT_CHECKS);
        let rows: Vec<usize> = (0..self.labels.len()).step_by(every).collect();
        let again = self.extract_again(&usable.clone().series(&rows)?, &rows)?;
        for (row, found) in rows.iter().zip(again.by_series(&Vec::from_iter(0..again.len()))) {
            let mean = self.features.details(*row)[0].mean;
            let is_near = |found: usize| {
                let other = again.details(found)[0].mean;
                let error = if again.modes().is_some() {
                    0.0
                } else {
                    again.errors()[found * again.width()]
                };
                (other - mean).abs() <= error + 1e-9 * mean.abs()
            };
            if !found.is_some_and(is_near) {
                let series = self.features.series_numbers()[*row];
                return Err(ZoningError::OtherValues { series });
            }
        }
        Ok(())
    }

    /// The points of another version's table, by its own spreads and weights.
    fn embed_afresh(&self, features: &Features, areas: Option<&[f64]>) -> Result<Points<'static>> {
        let rule = match self.zoning.weights_for(features.recipe()) {
            // Another version has other modes, and may have fewer.
            FeatureWeights::Custom(weights) if features.modes().is_some() => by_names(
                self.features.columns().iter().map(|own| own.name().to_owned()).zip(weights),
                features,
            ),
            FeatureWeights::Named(named) if features.modes().is_some() => by_names(named, features),
            rule => rule,
        };
        embedding::apply(&embedding::fit(features, &rule, areas)?, features, areas)
    }

    /// The table of another version of the series of these `rows`.
    fn extract_again(&self, version: &dyn SeriesSource, rows: &[usize]) -> Result<Features> {
        let features = self.features.extractor().for_excerpts().extract(version)?;
        let kept: Vec<usize> = features.series_numbers().iter().map(|&i| rows[i]).collect();
        Ok(features.with_own_columns_of(&self.features, &kept)?)
    }
}
