//! Giving each point to its nearest centre.

use pulp::{Arch, Simd};
use rayon::prelude::*;

use crate::blocks::PIECE;
use crate::error::{ClusterError, Result};
use crate::kernel::{Norm, nearest_center};
use crate::lanes::{LANES, Lanes, Wide, flat};
use crate::points::Points;
use crate::space::Space;

/// The points' weights in blocks, with 0 for padding.
pub(crate) fn packed_weights(points: &Points<'_>) -> Vec<Lanes> {
    Lanes::pack((0..points.len()).map(|row| points.weight(row)), 0.0)
}

/// Each point's nearest centre, the first of equals, and the distance to it.
pub(crate) struct Assignment {
    /// Whole numbers, kept as floats to share registers with the distances.
    pub(crate) labels: Vec<Lanes>,
    pub(crate) distances: Vec<Lanes>,
    len: usize,
}

#[pulp::with_simd(assign_squared = Arch::new())]
#[inline(always)]
fn assign_squared_with<'a, S: Simd>(
    simd: S,
    centers: &'a [f64],
    blocks: &'a [Lanes],
    labels: &'a mut [Lanes],
    distances: &'a mut [Lanes],
) {
    let blocks = blocks.chunks_exact(blocks.len() / labels.len());
    for ((block, label), distance) in blocks.zip(labels).zip(distances) {
        let nearest = nearest_center(simd, centers, block);
        (*label, *distance) = (nearest.0.lanes, nearest.1.lanes);
    }
}

#[pulp::with_simd(keep_nearer = Arch::new())]
#[inline(always)]
fn keep_nearer_with<'a, S: Simd>(
    simd: S,
    center: usize,
    offered: &'a [Lanes],
    labels: &'a mut [Lanes],
    distances: &'a mut [Lanes],
) {
    for ((offered, label), distance) in offered.iter().zip(labels).zip(distances) {
        let (offered, least) = (Wide::load(simd, offered), Wide::load(simd, distance));
        *label =
            offered.if_less(least, offered.constant(center as f64), Wide::load(simd, label)).lanes;
        *distance = least.min(offered).lanes;
    }
}

impl Assignment {
    pub(crate) fn new(space: &Space<'_>, centers: &[f64]) -> Self {
        let (len, dimension) = (space.len(), space.dimension());
        let mut labels = vec![Lanes::ZERO; len.div_ceil(LANES)];
        let mut distances = vec![Lanes::all(f64::INFINITY); labels.len()];
        let pieces = labels.par_chunks_mut(PIECE).zip(distances.par_chunks_mut(PIECE));
        pieces.enumerate().for_each(|(i, (labels, distances))| {
            let blocks = i * PIECE..i * PIECE + labels.len();
            if space.norm() == Some(Norm::Squared) {
                let lanes = &space.blocks.lanes[blocks.start * dimension..blocks.end * dimension];
                return assign_squared(centers, lanes, labels, distances);
            }
            let mut offered = vec![Lanes::ZERO; labels.len()];
            for (c, center) in centers.chunks(dimension).enumerate() {
                space.measure(center, &[], blocks.clone(), &mut offered);
                keep_nearer(c, &offered, labels, distances);
            }
        });
        Self { labels, distances, len }
    }

    /// As `new`, but a centre that gets no point moves to the worst-fitted point, until none is empty.
    pub(crate) fn filling(space: &Space<'_>, centers: &mut [f64]) -> Result<Self> {
        let (dimension, k) = (space.dimension(), centers.len() / space.dimension());
        let mut distinct = 0;
        // A centre on a point keeps that point, so k repairs are enough.
        for _ in 0..=k {
            let assignment = Self::new(space, centers);
            space.finish()?;
            let mut used = vec![false; k];
            assignment.labels().for_each(|label| used[label] = true);
            let Some(empty) = used.iter().position(|used| !used) else { return Ok(assignment) };
            distinct = used.iter().filter(|used| **used).count();
            let distances = assignment.distances();
            let worst =
                (0..space.len()).rev().max_by(|&a, &b| distances[a].total_cmp(&distances[b]));
            let Some(worst) = worst.filter(|&row| distances[row] > 0.0) else { break };
            space.blocks.read(worst, &mut centers[empty * dimension..][..dimension]);
        }
        Err(ClusterError::TooFewDistinct { k, distinct })
    }

    pub(crate) fn labels(&self) -> impl ExactSizeIterator<Item = usize> {
        flat(&self.labels)[..self.len].iter().map(|&label| label as u32 as usize)
    }

    pub(crate) fn distances(&self) -> &[f64] {
        &flat(&self.distances)[..self.len]
    }

    /// For each of `k` centres, the weighted sum of distances from its points.
    pub(crate) fn sums(&self, weights: &[Lanes], k: usize) -> Vec<f64> {
        let mut sums = vec![0.0; k];
        for ((label, distance), weight) in self.labels().zip(self.distances()).zip(flat(weights)) {
            sums[label] += weight * distance;
        }
        sums
    }
}
