//! Whether two periods differ by more than two samples of years from one climate do.
//!
//! In one climate it would not matter which years went to which period. So they are dealt out
//! again, and a change is beyond noise if hardly any such division gives one as large.

use std::collections::HashSet;

use isoclime_features::faer::linalg::matmul::matmul;
use isoclime_features::faer::{Accum, Mat, Par};
use rand::seq::SliceRandom;
use rand::{SeedableRng, rngs::ChaCha8Rng};

use super::Years;

/// The true division counts among them.
const MOST_DIVISIONS: usize = 400;
/// Few years have few divisions, and this many draws find nearly all of those.
const MOST_DRAWS: usize = 10 * MOST_DIVISIONS;
const ONE_IN: usize = 100;
/// Years go in blocks, which keep their persistence, as far as that leaves a period this many.
const FEWEST_BLOCKS: usize = 8;
const LONGEST_BLOCK: usize = 3;

pub(super) struct Divisions {
    years: Vec<i32>,
    /// What each year counts in the later mean less the base's: a row for each division, the true
    /// one first. A year of both periods cancels.
    contrasts: Mat<f64>,
}

impl Divisions {
    pub(super) fn new(periods: &[Years; 2], seed: u64) -> Self {
        let mut years: Vec<i32> = periods.iter().cloned().flatten().collect();
        years.sort_unstable();
        years.dedup();
        let lengths = periods.clone().map(Iterator::count);
        let share = |period: usize, year: &i32| {
            f64::from(periods[period].contains(year)) / lengths[period] as f64
        };
        let contrast: Vec<f64> = years.iter().map(|year| share(1, year) - share(0, year)).collect();

        let block = (lengths[0].min(lengths[1]) / FEWEST_BLOCKS).clamp(1, LONGEST_BLOCK);
        let mut blocks: Vec<&[f64]> = contrast.chunks(block).collect();
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut rows = Vec::new();
        let mut seen = HashSet::new();
        for _ in 0..MOST_DRAWS {
            let row = blocks.concat();
            // Swapping two periods of one length gives a change of the same size.
            let sign =
                row.iter().find(|&&weight| weight != 0.0).map_or(1.0, |weight| weight.signum());
            let bits: Vec<u64> = row.iter().map(|weight| (sign * weight + 0.0).to_bits()).collect();
            if seen.insert(bits) {
                rows.push(row);
            }
            if rows.len() == MOST_DIVISIONS {
                break;
            }
            blocks.shuffle(&mut random);
        }
        Self { contrasts: Mat::from_fn(rows.len(), years.len(), |i, j| rows[i][j]), years }
    }

    /// False if there are so few that even the largest change is not one in a hundred.
    pub(super) fn can_tell(&self) -> bool {
        self.contrasts.nrows() >= ONE_IN
    }

    pub(super) fn years(&self) -> &[i32] {
        &self.years
    }

    /// `weather(year, axis)` is the point of one of the [years](Self::years), by its position.
    pub(super) fn is_beyond_noise(
        &self,
        axes: usize,
        weather: impl Fn(usize, usize) -> f64,
    ) -> bool {
        let weather = Mat::from_fn(self.years.len(), axes, weather);
        let mut changes = Mat::zeros(self.contrasts.nrows(), axes);
        matmul(&mut changes, Accum::Replace, &self.contrasts, &weather, 1.0, Par::Seq);

        let mut squares = vec![0.0; changes.nrows()];
        for axis in 0..axes {
            for (square, change) in squares.iter_mut().zip(changes.col_as_slice(axis)) {
                *square += change * change;
            }
        }
        // Rounding must not break a tie.
        let least = squares[0] * (1.0 - 1e-9);
        squares.iter().filter(|&&square| square >= least).count() <= squares.len() / ONE_IN
    }
}
