//! Zoning other versions of the record, to see whether the zones come back.

use isoclime_cluster::Points;
use isoclime_features::{Excerpt, FeatureError, Resampled};
use isoclime_validity::{Stability, adjusted_rand_index};

use crate::embedding::{Embedding, FeatureWeights};
use crate::error::{Result, ZoningError};
use crate::zoning::{Progress, Stage, Usable, Zoning, report};

/// The halves are zoned on a sample of at most this many series.
const SAMPLE: usize = 5000;

impl Zoning {
    /// `None` if a half is too short, or has too few series, to be zoned.
    pub(crate) fn half_record_agreement(
        &self,
        usable: &Usable<'_>,
        embedding: &Embedding,
        points: &Points<'_>,
        k: usize,
    ) -> Result<Option<f64>> {
        // The cells of a sample do not touch, so connected zones need them all.
        let (rows, sample) =
            points.sample(if self.contiguous { usize::MAX } else { SAMPLE }, self.seed)?;
        let same = FeatureWeights::Custom(embedding.weights.clone());
        let zone = |half: Excerpt<'_>| -> Result<Option<Vec<Option<usize>>>> {
            let features = self.extractor.for_excerpts().extract(&half)?;
            if features.len() <= k {
                return Ok(None);
            }
            let weights: Vec<f64> =
                features.series_numbers().iter().map(|&i| sample.weight(i)).collect();
            let series: Vec<usize> =
                features.series_numbers().iter().map(|&i| usable.series[rows[i]]).collect();
            let fit = self
                .cluster(
                    usable.sites,
                    &series,
                    &Embedding::fit(
                        &features,
                        self.extractor.current_recipe(),
                        &same,
                        Some(&weights),
                    )?
                    .1,
                    &[k],
                )?
                .pop();
            let mut labels = vec![None; rows.len()];
            let partition = fit.transpose()?;
            features
                .series_numbers()
                .iter()
                .zip(partition.iter().flat_map(|fit| fit.labels()))
                .for_each(|(&i, &label)| labels[i] = Some(label));
            Ok(Some(labels))
        };
        let zoned = usable
            .excerpt
            .clone()
            .series(&rows)?
            .halves()
            .map_err(ZoningError::from)
            .and_then(|[first, second]| Ok(zone(first)?.zip(zone(second)?)));
        let (first, second) = match zoned {
            Ok(Some(halves)) => halves,
            Ok(None)
            | Err(
                ZoningError::Feature(FeatureError::TooShort { .. })
                | ZoningError::AllAlike
                | ZoningError::Cluster(_),
            ) => return Ok(None),
            Err(error) => return Err(error),
        };
        let (first, second): (Vec<usize>, Vec<usize>) =
            first.into_iter().zip(second).filter_map(|(a, b)| a.zip(b)).unzip();
        Ok((first.len() > k).then(|| adjusted_rand_index(&first, &second)).transpose()?)
    }

    pub(crate) fn resample(
        &self,
        usable: &Usable<'_>,
        embedding: &Embedding,
        labels: &[usize],
        progress: Progress<'_>,
    ) -> Result<Option<Stability>> {
        if self.replicates == 0 {
            return Ok(None);
        }
        let (extractor, k) =
            (self.extractor.for_excerpts(), labels.iter().max().map_or(1, |last| last + 1));
        let zone = |replicate: usize| -> Result<Vec<usize>> {
            report(progress, Stage::Stability, replicate, self.replicates)?;
            let features =
                extractor.extract(&Resampled::new(&usable.excerpt, self.seed, replicate))?;
            // A series that is almost constant can become wholly so. It then counts as lost.
            let rows = features.series_numbers();
            let areas: Option<Vec<f64>> =
                usable.areas.map(|areas| rows.iter().map(|&row| areas[row]).collect());
            let series: Vec<usize> = rows.iter().map(|&row| usable.series[row]).collect();
            let fit = self
                .cluster(
                    usable.sites,
                    &series,
                    &embedding.apply(&features, areas.as_deref())?,
                    &[k],
                )?
                .pop()
                .transpose()?;
            let mut found = vec![k; labels.len()];
            rows.iter()
                .zip(fit.iter().flat_map(|fit| fit.labels()))
                .for_each(|(&row, &label)| found[row] = label);
            Ok(found)
        };
        let mut failure = Ok(());
        let replicates = (0..self.replicates)
            .map_while(|replicate| zone(replicate).map_err(|error| failure = Err(error)).ok());
        let stability = Stability::new(labels, replicates);
        failure.and(Ok(stability))?.map(Some).map_err(ZoningError::from)
    }
}
