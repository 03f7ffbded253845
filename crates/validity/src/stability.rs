//! How well clusters come back when the data is drawn again.

use crate::agreement::Contingency;
use crate::clusters::Clusters;
use crate::error::Result;

/// Compares a clustering with those of resampled data.
///
/// A cluster's stability is its mean Jaccard similarity to the most similar cluster of each
/// replicate (Hennig, 2007). A row's confidence is the share of replicates in which it fell in a
/// cluster that is most similar to its own.
///
/// ```
/// let stability = isoclime_validity::Stability::new(&[0, 0, 1, 1], [[1, 1, 0, 0], [0, 0, 0, 1]])?;
/// assert_eq!(stability.jaccard()[1], 0.75);
/// assert_eq!(stability.confidence(), [1.0, 1.0, 0.5, 1.0]);
/// # Ok::<(), isoclime_validity::ValidityError>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Stability {
    pub(crate) jaccard: Vec<f64>,
    pub(crate) confidence: Vec<f64>,
    pub(crate) replicates: usize,
}

impl Stability {
    /// Takes the replicates one at a time, so that they can be made on demand.
    ///
    /// ```
    /// use isoclime_validity::Stability;
    ///
    /// // Every replicate finds the same clusters, under other names.
    /// let replicates = (1..=5).map(|name| [name, name, 0]);
    /// let stability = Stability::new(&[0, 0, 1], replicates)?;
    /// assert_eq!(stability.jaccard(), [1.0, 1.0]);
    /// # Ok::<(), isoclime_validity::ValidityError>(())
    /// ```
    ///
    /// # Errors
    /// If there are none, or one differs from `labels` in length.
    pub fn new<L: AsRef<[usize]>>(
        labels: &[usize],
        replicates: impl IntoIterator<Item = L>,
    ) -> Result<Self> {
        let clusters = Clusters::new(labels, labels.len())?;
        let (own, mut count) = (clusters.numbers(), 0);
        let (mut jaccard, mut confidence) =
            (vec![0.0; clusters.spans.len()], vec![0.0; labels.len()]);
        for replicate in replicates {
            let table = Contingency::new(labels, replicate.as_ref())?;
            let (mut best, mut matches) =
                (vec![0.0_f64; jaccard.len()], vec![(0.0, 0); table.column_sums.len()]);
            for &(row, column, shared) in &table.cells {
                let similarity = shared as f64
                    / (table.row_sums[row] + table.column_sums[column] - shared) as f64;
                best[row] = best[row].max(similarity);
                if similarity > matches[column].0 {
                    matches[column] = (similarity, row);
                }
            }
            jaccard.iter_mut().zip(best).for_each(|(sum, best)| *sum += best);
            let found = Clusters::new(replicate.as_ref(), labels.len())?.numbers();
            confidence
                .iter_mut()
                .zip(found.iter().zip(&own))
                .for_each(|(sum, (&found, &own))| *sum += f64::from(matches[found].1 == own));
            count += 1;
        }
        crate::error::require_setting(count > 0, "the number of replicates", count, "at least 1")?;
        jaccard.iter_mut().chain(&mut confidence).for_each(|sum| *sum /= count as f64);
        Ok(Self { jaccard, confidence, replicates: count })
    }

    /// Each cluster's stability, in rising order of label.
    pub fn jaccard(&self) -> &[f64] {
        &self.jaccard
    }

    /// Each row's confidence.
    pub fn confidence(&self) -> &[f64] {
        &self.confidence
    }

    /// The number of replicates.
    pub fn replicates(&self) -> usize {
        self.replicates
    }
}
