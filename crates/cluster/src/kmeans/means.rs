//! The weighted sums of each cluster, kept up to date as points move.

use pulp::{Arch, Simd};
use rayon::prelude::*;

use crate::blocks::{Blocks, PIECE};
use crate::kernel::nearest_center;
use crate::lanes::{LANES, Lanes, Wide, flat, flat_mut, set_bits};

/// The label of a point that is in no cluster yet.
const NOWHERE: f64 = -1.0;

pub(crate) struct Means<'a> {
    pub(crate) blocks: &'a Blocks,
    pub(crate) weights: &'a [Lanes],
    pub(crate) labels: Vec<Lanes>,
    pub(crate) tally: Tally,
}

/// For each cluster: its number of points, their weight, and the weighted sum of their rows.
#[derive(Clone)]
pub(crate) struct Tally {
    pub(crate) counts: Vec<isize>,
    pub(crate) weights: Vec<f64>,
    pub(crate) sums: Vec<f64>,
}

impl Tally {
    fn zero(k: usize, dimension: usize) -> Self {
        Self { counts: vec![0; k], weights: vec![0.0; k], sums: vec![0.0; k * dimension] }
    }

    /// Adds a point, or with `sign` -1 takes it out.
    #[inline(always)]
    fn add(&mut self, cluster: usize, sign: isize, weight: f64, block: &[Lanes], lane: usize) {
        let weight = weight * sign as f64;
        self.counts[cluster] += sign;
        self.weights[cluster] += weight;
        for (sum, column) in self.sums[cluster * block.len()..].iter_mut().zip(block) {
            *sum += weight * column.0[lane % LANES];
        }
    }

    fn absorb(&mut self, other: &Self) {
        self.counts.iter_mut().zip(&other.counts).for_each(|(a, b)| *a += b);
        self.weights.iter_mut().zip(&other.weights).for_each(|(a, b)| *a += b);
        self.sums.iter_mut().zip(&other.sums).for_each(|(a, b)| *a += b);
    }
}

/// Reassigns some blocks, and notes the moves in `change`. Only points that move cost more than
/// their distances.
#[pulp::with_simd(reassign = Arch::new())]
#[inline(always)]
fn reassign_with<'a, S: Simd>(
    simd: S,
    centers: &'a [f64],
    blocks: &'a [Lanes],
    weights: &'a [Lanes],
    labels: &'a mut [Lanes],
    change: &'a mut Tally,
) -> usize {
    let mut moves = 0;
    for ((block, weights), old) in
        blocks.chunks_exact(blocks.len() / labels.len()).zip(weights).zip(labels)
    {
        let new = nearest_center(simd, centers, block).0;
        let moved = new.constant(0.5).at_most((new - Wide::load(simd, old)).abs());
        let from = std::mem::replace(old, new.lanes);
        for lane in set_bits(moved) {
            let weight = weights.0[lane % LANES];
            if weight > 0.0 {
                if from.0[lane % LANES] != NOWHERE {
                    change.add(from.0[lane % LANES] as u32 as usize, -1, weight, block, lane);
                }
                change.add(old.0[lane % LANES] as u32 as usize, 1, weight, block, lane);
                moves += 1;
            }
        }
    }
    moves
}

impl<'a> Means<'a> {
    pub(crate) fn new(blocks: &'a Blocks, weights: &'a [Lanes], k: usize) -> Self {
        let labels = vec![Lanes::all(NOWHERE); weights.len()];
        Self { blocks, weights, labels, tally: Tally::zero(k, blocks.dimension) }
    }

    pub(crate) fn k(&self) -> usize {
        self.tally.counts.len()
    }

    pub(crate) fn label(&self, row: usize) -> usize {
        flat(&self.labels)[row] as u32 as usize
    }

    /// Blocks to a parallel task: fewer when each is more work, but enough to outweigh a tally.
    fn piece(&self) -> usize {
        (64 * PIECE / self.tally.sums.len()).clamp(PIECE / 8, 2 * PIECE)
    }

    /// Gives each point to its nearest centre, and returns how many moved.
    pub(crate) fn reassign(&mut self, centers: &[f64]) -> usize {
        let (k, dimension, piece) = (self.k(), self.blocks.dimension, self.piece());
        let data =
            self.blocks.lanes.par_chunks(piece * dimension).zip(self.weights.par_chunks(piece));
        let changes: Vec<(usize, Tally)> = (data.zip(self.labels.par_chunks_mut(piece)))
            .map(|((blocks, weights), labels)| {
                let mut change = Tally::zero(k, dimension);
                (reassign(centers, blocks, weights, labels, &mut change), change)
            })
            .collect();
        changes.iter().for_each(|(_, change)| self.tally.absorb(change));
        changes.iter().map(|(moves, _)| moves).sum()
    }

    /// Sums the clusters afresh, which clears the rounding that moves leave behind.
    pub(crate) fn recount(&mut self) {
        let (zero, rows) = (Tally::zero(self.k(), self.blocks.dimension), self.piece() * LANES);
        let count = |start: usize| {
            let mut tally = zero.clone();
            for row in start..(start + rows).min(self.blocks.len) {
                tally.add(
                    self.label(row),
                    1,
                    flat(self.weights)[row],
                    self.blocks.block(row / LANES),
                    row,
                );
            }
            tally
        };
        let parts: Vec<Tally> =
            (0..self.blocks.len).into_par_iter().step_by(rows).map(count).collect();
        self.tally = zero;
        parts.iter().for_each(|part| self.tally.absorb(part));
    }

    pub(crate) fn transfer(&mut self, row: usize, to: usize) {
        let (from, weight, block) =
            (self.label(row), flat(self.weights)[row], self.blocks.block(row / LANES));
        self.tally.add(from, -1, weight, block, row);
        self.tally.add(to, 1, weight, block, row);
        flat_mut(&mut self.labels)[row] = to as f64;
    }

    /// Writes one cluster's mean into its place among `centers`.
    pub(crate) fn write_mean(&self, cluster: usize, centers: &mut [f64]) {
        let span = cluster * self.blocks.dimension..(cluster + 1) * self.blocks.dimension;
        for (center, sum) in centers[span.clone()].iter_mut().zip(&self.tally.sums[span]) {
            *center = sum / self.tally.weights[cluster];
        }
    }

    pub(crate) fn write_means(&self, centers: &mut [f64]) {
        (0..self.k()).for_each(|cluster| self.write_mean(cluster, centers));
    }
}
