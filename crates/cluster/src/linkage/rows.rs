//! Linkages by Lance and Williams' update, on only those rows of the matrix that are needed.
//!
//! A cluster gets a row when the chain first reaches it. The chain works outward from one place,
//! so few clusters hold a row at any time, and the rest of the matrix never exists.

use pulp::{Arch, Simd};
use rayon::prelude::*;

use super::walk::{Clusters, Walk};
use super::{Join, Linkage};
use crate::lanes::{ArgMin, LANES, Lanes, Wide, flat, flat_mut};
use crate::neighbors::TREE_DIMENSIONS;
use crate::space::Space;

/// Up to this many wide rows get the whole matrix at once, which reads the points far less often.
pub(super) const MATRIX_ROWS: usize = 5800;

struct Matrix<'a> {
    space: Space<'a>,
    linkage: Linkage,
    /// For each slot: one of its cluster's rows in the data, its weight, and where its row is.
    names: Vec<usize>,
    weights: Vec<Lanes>,
    places: Vec<Option<usize>>,
    /// 0 for a live slot and infinity for the others, to be added to a row.
    gone: Vec<Lanes>,
    rows: Vec<(usize, Vec<Lanes>)>,
    spare: Vec<Vec<Lanes>>,
    joins: Vec<Join>,
}

pub(super) fn joins(space: &Space<'_>, weights: Vec<f64>, linkage: Linkage) -> Vec<Join> {
    let len = space.len();
    let mut matrix = Matrix {
        space: space.clone(),
        linkage,
        names: (0..len).collect(),
        weights: Lanes::pack(weights.into_iter(), 1.0),
        places: vec![None; len],
        gone: Lanes::pack((0..len).map(|_| 0.0), f64::INFINITY),
        rows: Vec::new(),
        spare: Vec::new(),
        joins: Vec::with_capacity(len),
    };
    if space.dimension() > TREE_DIMENSIONS && len <= MATRIX_ROWS {
        matrix.fill();
    }
    let mut walk = Walk::new(0, len);
    for live in (2..=len).rev() {
        if live > 4 * LANES && 4 * live < 3 * matrix.names.len() {
            walk.renumber(&matrix.compact());
        }
        walk.join_next(&mut matrix);
    }
    matrix.joins
}

impl Matrix<'_> {
    fn fill(&mut self) {
        let slots: Vec<usize> = (0..self.names.len()).collect();
        let tile = |slots: &[usize]| {
            let mut rows = vec![vec![Lanes::ZERO; self.gone.len()]; slots.len()];
            self.space.scan(slots, 0..self.names.len(), |i, first, distances| {
                flat_mut(&mut rows[i])[first..][..distances.len()].copy_from_slice(distances);
            });
            slots.iter().zip(&mut rows).for_each(|(&slot, row)| self.prepare(slot, row));
            rows
        };
        let rows: Vec<_> = slots.par_chunks(64).flat_map_iter(tile).collect();
        self.rows = rows.into_iter().enumerate().collect();
        self.places = slots.into_iter().map(Some).collect();
    }

    /// Turns a single point's distances into costs.
    fn prepare(&self, slot: usize, row: &mut [Lanes]) {
        let (row, weights) = (flat_mut(row), flat(&self.weights));
        if self.linkage == Linkage::Ward {
            let own = weights[slot];
            row.iter_mut()
                .zip(weights)
                .for_each(|(cost, other)| *cost *= own * other / (own + other));
        }
        row[slot] = f64::INFINITY;
    }

    /// Where the row of `slot` is. A slot without one holds a single point.
    fn place(&mut self, slot: usize) -> usize {
        if let Some(place) = self.places[slot] {
            return place;
        }
        let mut row = self.spare.pop().unwrap_or_default();
        row.resize(self.gone.len(), Lanes::ZERO);
        self.space.distances(slot, &mut row);
        self.prepare(slot, &mut row);
        for (other, costs) in &self.rows {
            flat_mut(&mut row)[*other] = flat(costs)[slot];
        }
        self.rows.push((slot, row));
        *self.places[slot].insert(self.rows.len() - 1)
    }

    fn take_row(&mut self, slot: usize) -> Vec<Lanes> {
        let place = self.place(slot);
        let (_, row) = self.rows.swap_remove(place);
        self.places[slot] = None;
        if let Some(&(moved, _)) = self.rows.get(place) {
            self.places[moved] = Some(place);
        }
        row
    }

    /// Drops the columns of merged clusters, and returns the old slots that are left.
    fn compact(&mut self) -> Vec<usize> {
        let kept: Vec<usize> =
            (0..self.names.len()).filter(|&slot| flat(&self.gone)[slot] == 0.0).collect();
        let shrink = |row: &mut Vec<Lanes>| {
            let values = flat_mut(row);
            kept.iter().enumerate().for_each(|(new, &old)| values[new] = values[old]);
            row.truncate(kept.len().div_ceil(LANES));
        };
        self.rows.par_iter_mut().with_min_len(16).for_each(|(slot, row)| {
            *slot = kept.partition_point(|old| old < slot);
            shrink(row);
        });
        shrink(&mut self.weights);
        self.space = self.space.select(&kept);
        self.names = kept.iter().map(|&old| self.names[old]).collect();
        self.places = kept.iter().map(|&old| self.places[old]).collect();
        self.gone = Lanes::pack(kept.iter().map(|_| 0.0), f64::INFINITY);
        kept
    }
}

impl Clusters for Matrix<'_> {
    fn nearest(&mut self, slot: usize) -> (usize, f64) {
        let place = self.place(slot);
        cheapest(&self.rows[place].1, &self.gone)
    }

    fn join(&mut self, a: usize, b: usize, height: f64) -> usize {
        // Both rows must exist before either leaves, since a new row copies from the others.
        self.place(a);
        self.place(b);
        let (mut row, other) = (self.take_row(a), self.take_row(b));
        let pair = [a, b].map(|slot| flat(&self.weights)[slot]);
        update(self.linkage, &mut row, &other, pair, height, &self.weights);
        flat_mut(&mut row)[a] = f64::INFINITY;
        for (slot, costs) in &mut self.rows {
            flat_mut(costs)[a] = flat(&row)[*slot];
        }
        flat_mut(&mut self.weights)[a] += pair[1];
        flat_mut(&mut self.gone)[b] = f64::INFINITY;
        self.places[a] = Some(self.rows.len());
        self.rows.push((a, row));
        self.spare.push(other);
        self.joins.push(Join { rows: [self.names[a], self.names[b]], height });
        a
    }
}

#[pulp::with_simd(cheapest = Arch::new())]
#[inline(always)]
fn cheapest_with<'a, S: Simd>(simd: S, row: &'a [Lanes], gone: &'a [Lanes]) -> (usize, f64) {
    let mut least = ArgMin::new(simd);
    for (group, (costs, gone)) in row.iter().zip(gone).enumerate() {
        least.offer(group, Wide::load(simd, costs) + Wide::load(simd, gone));
    }
    least.finish()
}

/// Makes `row` the costs from the union of two clusters, whose weights are `pair`.
#[pulp::with_simd(update = Arch::new())]
#[inline(always)]
fn update_with<'a, S: Simd>(
    simd: S,
    linkage: Linkage,
    row: &'a mut [Lanes],
    other: &'a [Lanes],
    pair: [f64; 2],
    height: f64,
    weights: &'a [Lanes],
) {
    let share = if linkage == Linkage::Weighted { 0.5 } else { pair[1] / (pair[0] + pair[1]) };
    let (share, height) = (Wide::splat(simd, share), Wide::splat(simd, height));
    let (first, second) = (Wide::splat(simd, pair[0]), Wide::splat(simd, pair[1]));
    for ((out, other), weight) in row.iter_mut().zip(other).zip(weights) {
        let (a, b) = (Wide::load(simd, out), Wide::load(simd, other));
        let joined = match linkage {
            Linkage::Complete => a.max(b),
            Linkage::Ward => {
                let third = Wide::load(simd, weight);
                ((first + third) * a + (second + third) * b - third * height)
                    / (first + second + third)
            }
            // This form keeps equal distances exactly equal.
            _ => (b - a).mul_add(share, a),
        };
        *out = joined.lanes;
    }
}
