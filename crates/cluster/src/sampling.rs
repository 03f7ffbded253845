//! Seeded draws of rows.

use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng, seq::SliceRandom};

use crate::error::{Result, require_positive};
use crate::points::Points;

/// Each restart has a stream of its own, so the order in which threads run them does not matter.
pub(crate) fn generator(seed: u64, stream: usize) -> ChaCha8Rng {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    random.set_stream(stream as u64);
    random
}

/// Draws `size` rows in proportion to their weights, each as close to its due number of times as
/// whole numbers allow.
pub(crate) fn draw(points: &Points<'_>, size: usize, random: &mut ChaCha8Rng) -> Vec<usize> {
    let mut order: Vec<usize> = (0..points.len()).collect();
    order.shuffle(random);
    let per_weight = size as f64 / points.total_weight();
    let (mut drawn, mut due) = (Vec::with_capacity(size), random.random::<f64>());
    for &row in &order {
        due += points.weight(row) * per_weight;
        drawn.resize((due as usize).min(size), row);
    }
    drawn.resize(size, order[order.len() - 1]);
    drawn
}

impl Points<'_> {
    /// At most `size` rows that stand for all of them, with their row numbers, rising.
    ///
    /// Up to `size` rows are returned whole. From more, `size` draws are made in proportion to the
    /// weights, and a drawn row's weight is the number of times that it was drawn.
    ///
    /// ```
    /// use isoclime_cluster::Points;
    ///
    /// let points = Points::from_vec((0..100).map(f64::from).collect(), 1)?;
    /// let (rows, sample) = points.sample(10, 7)?;
    /// assert_eq!(sample.total_weight(), 10.0);
    /// assert_eq!(sample.row(0), points.row(rows[0]));
    /// # Ok::<(), isoclime_cluster::ClusterError>(())
    /// ```
    ///
    /// # Errors
    /// If `size` is 0.
    pub fn sample(&self, size: usize, seed: u64) -> Result<(Vec<usize>, Points<'static>)> {
        require_positive("the sample size", size)?;
        if self.len() <= size {
            let rows: Vec<usize> = (0..self.len()).collect();
            return self.select(&rows).map(|all| (rows, all));
        }
        let mut drawn = draw(self, size, &mut generator(seed, 0));
        drawn.sort_unstable();
        let (rows, counts): (Vec<usize>, Vec<f64>) =
            drawn.chunk_by(|a, b| a == b).map(|same| (same[0], same.len() as f64)).unzip();
        let sample = self.select(&rows)?.with_weights(counts)?;
        Ok((rows, sample))
    }
}
