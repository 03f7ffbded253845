//! How closely groups of series vary together.

use super::{Anomalies, shares};
use crate::error::{Result, require_count, require_series};
use crate::least_squares::dot;
use crate::source::SeriesSource;
use crate::table::Features;

/// Correlations within and between groups, from the whole anomalies of
/// [`Recipe::Anomalies`](crate::Recipe::Anomalies) and not only their leading modes. Cells weigh by
/// their area. [`Modes`](crate::Modes) describes the stations of this example.
///
/// ```
/// # use isoclime_features::{Covariation, Extractor, Recipe, SeriesSet, TimeAxis};
/// # let year = |i: usize| [1.0, 2.0, 5.0, -1.0][i / 30] * ((i % 30).pow(2) as f64).sin();
/// # let stations = SeriesSet::new(TimeAxis::new(1991, 1, 1, 30)?, (0..120).map(year).collect::<Vec<_>>())?;
/// let features = Extractor::new().recipe(Recipe::Anomalies).extract(&stations)?;
/// let groups = Covariation::of(&features, &stations, &[0, 0, 0, 1])?;
/// assert!(groups.within[0] > 0.999 && groups.between[0][1] < -0.999);
/// # Ok::<(), isoclime_features::FeatureError>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Covariation {
    /// For each group, the mean correlation of its series with its own mean series.
    pub within: Vec<f64>,
    /// The correlation of each group's mean series with that of each group.
    pub between: Vec<Vec<f64>>,
}

impl Covariation {
    /// `labels` gives each row of the table its group, from 0. It takes one pass over the source.
    ///
    /// # Errors
    /// If the table was not extracted from this source, there is not one label for each row, a label
    /// is not below their number, or the source fails.
    pub fn of(features: &Features, source: &dyn SeriesSource, labels: &[usize]) -> Result<Self> {
        features.require_source(source)?;
        require_count("variables", source.variable_count(), features.variables().len())?;
        require_count("labels", labels.len(), features.len())?;
        let last = labels.iter().copied().max().unwrap_or(0);
        require_series(last, labels.len())?;

        let anomalies = Anomalies::of(features, source)?;
        let shares = shares(features);
        let mut sums = vec![vec![0.0; anomalies.len()]; last + 1];
        let mut totals = vec![f64::MIN_POSITIVE; last + 1];
        anomalies.for_each_block(|rows, block| {
            for (row, series) in rows.zip(block.chunks(anomalies.len())) {
                totals[labels[row]] += shares[row];
                for (sum, value) in sums[labels[row]].iter_mut().zip(series) {
                    *sum += shares[row] * value;
                }
            }
        })?;

        // Series have a length of 1, so their mean correlation with their mean is that mean's length.
        let length = |sum: &[f64]| dot(sum, sum).sqrt();
        let correlation =
            |a: &[f64], b: &[f64]| dot(a, b) / (length(a) * length(b)).max(f64::MIN_POSITIVE);
        Ok(Self {
            within: sums.iter().zip(totals).map(|(sum, total)| length(sum) / total).collect(),
            between: sums
                .iter()
                .map(|a| sums.iter().map(|b| correlation(a, b)).collect())
                .collect(),
        })
    }
}
