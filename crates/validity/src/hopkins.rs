//! The Hopkins statistic.

use isoclime_cluster::{Euclidean, Points, Space};
use rand::{SeedableRng, rngs::ChaCha8Rng, seq::index};

use crate::error::{Result, require_defined, require_setting};
use crate::gap::uniform_rows;

/// The Hopkins statistic, `u / (u + w)`: near 0.5 for uniform data and near 1 for clustered.
///
/// u sums the distances from uniform points in the bounding box to their nearest rows, and w those
/// from sampled rows to their nearest others. Weights are ignored.
///
/// It tests against uniformity, not against a single cluster. One Gaussian cloud already scores
/// 0.7 to 0.85, so a high value is no proof of clusters.
///
/// ```
/// use isoclime_cluster::Points;
///
/// let values = (0..200).map(|i| f64::from(i % 2) * 100.0 + f64::from(i).sin()).collect();
/// assert!(isoclime_validity::Hopkins::new().fit(&Points::from_vec(values, 1)?)? > 0.99);
/// # Ok::<(), isoclime_validity::ValidityError>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[must_use]
pub struct Hopkins {
    sample_size: Option<usize>,
    by_dimension: bool,
    seed: u64,
}

impl Hopkins {
    /// The default settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// How many points of each kind to draw. The default is a tenth of the rows, but no fewer than
    /// 50 while there are that many, and no more than 1,000.
    pub fn sample_size(mut self, sample_size: usize) -> Self {
        self.sample_size = Some(sample_size);
        self
    }

    /// Raises each distance to the number of columns, as in Hopkins' own test. The default, as in
    /// the zoning paper, leaves distances as they are.
    pub fn dimension_exponent(mut self, by_dimension: bool) -> Self {
        self.by_dimension = by_dimension;
        self
    }

    /// The seed of the draws. The default is 0.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Computes the statistic.
    ///
    /// ```
    /// use isoclime_cluster::Points;
    /// use isoclime_validity::Hopkins;
    ///
    /// // Evenly spaced rows are farther from each other than random points are from them.
    /// let points = Points::from_vec((0..100).map(f64::from).collect(), 1)?;
    /// assert!(Hopkins::new().fit(&points)? < 0.3);
    /// # Ok::<(), isoclime_validity::ValidityError>(())
    /// ```
    ///
    /// # Errors
    /// If all rows are equal, or the sample size is 0 or above the number of rows.
    pub fn fit(&self, points: &Points<'_>) -> Result<f64> {
        let (len, bounds) = (points.len(), points.bounds());
        let size = self.sample_size.unwrap_or(len.div_ceil(10).clamp(len.min(50), 1000));
        require_setting(
            (1..=len).contains(&size),
            "the sample size",
            size,
            "from 1 to the number of rows",
        )?;
        require_defined(
            bounds.iter().any(|(low, high)| low < high),
            "the Hopkins statistic",
            "when all rows are equal",
        )?;
        let mut random = ChaCha8Rng::seed_from_u64(self.seed);
        let all = Points::from_vec(
            [points.values(), &uniform_rows(&bounds, size, &mut random)].concat(),
            points.dimension(),
        )?;
        let queries: Vec<usize> =
            (len..len + size).chain(index::sample(&mut random, len, size)).collect();
        let nearest = Space::new(&all, &Euclidean)?.neighbors(&queries, 0..len, 1)?;

        let farthest =
            nearest.iter().map(|neighbor| neighbor.distance).fold(f64::MIN_POSITIVE, f64::max);
        let exponent = if self.by_dimension { points.dimension() as i32 } else { 1 };
        let [u, w] = [&nearest[..size], &nearest[size..]].map(|part| {
            part.iter().map(|neighbor| (neighbor.distance / farthest).powi(exponent)).sum::<f64>()
        });
        Ok(u / (u + w).max(f64::MIN_POSITIVE))
    }
}
