//! Joining equal rows first. A tree search cannot prune among them, and would turn quadratic.

use rayon::prelude::*;

use super::Join;
use crate::blocks::Blocks;
use crate::points::Points;

pub(super) struct Distinct {
    /// The first row of each kind, rising.
    pub(super) rows: Vec<usize>,
    /// For each of those rows, at its own index, the weight of its kind.
    pub(super) weights: Vec<f64>,
    pub(super) joins: Vec<Join>,
}

pub(super) fn join_duplicates(blocks: &Blocks, points: &Points<'_>) -> Distinct {
    let hash = |row: usize| {
        let mix = |hash: u64, value: f64| {
            (hash ^ (value + 0.0).to_bits()).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        (blocks.row(row).fold(0, |hash, value| mix(hash, value).rotate_left(29)), row)
    };
    let mut hashed: Vec<(u64, usize)> =
        (0..blocks.len).into_par_iter().with_min_len(4096).map(hash).collect();
    hashed.par_sort_unstable();
    let mut weights: Vec<f64> = (0..blocks.len).map(|row| points.weight(row)).collect();
    let mut joins = Vec::with_capacity(blocks.len);
    for alike in hashed.chunk_by(|a, b| a.0 == b.0) {
        let first = alike[0].1;
        for &(_, row) in
            alike[1..].iter().filter(|&&(_, row)| blocks.row(row).eq(blocks.row(first)))
        {
            weights[first] += std::mem::take(&mut weights[row]);
            joins.push(Join { rows: [first, row], height: 0.0 });
        }
    }
    Distinct { rows: (0..blocks.len).filter(|&row| weights[row] > 0.0).collect(), weights, joins }
}
