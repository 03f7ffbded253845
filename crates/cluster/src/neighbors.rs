//! Each point's nearest others.

use pulp::{Arch, Simd};
use rayon::prelude::*;

use crate::error::{Result, require_setting};
use crate::kernel::Norm;
use crate::space::Space;
use crate::tree::{Tree, Visitor, arrange};

/// Above this many columns boxes prune too little to beat a plain scan.
pub(crate) const TREE_DIMENSIONS: usize = 24;
const BATCH: usize = 64;

/// A row and how far away it is.
///
/// ```
/// use isoclime_cluster::{Euclidean, Points, Space};
///
/// let points = Points::from_rows(&[0.0, 10.0, 1.0, 4.0], 1)?;
/// let space = Space::new(&points, &Euclidean)?;
/// let nearest = space.neighbors(&[1], 0..4, 1)?[0];
/// assert_eq!(nearest.row, 3);
/// assert_eq!(space.restore(nearest.distance), 6.0);
/// # Ok::<(), isoclime_cluster::ClusterError>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Neighbor {
    /// The neighbour's row.
    pub row: usize,
    /// The distance, in the unit of the [`Space`].
    pub distance: f64,
}

const NOBODY: Neighbor = Neighbor { row: usize::MAX, distance: f64::INFINITY };

/// The nearest rows so far, in order.
struct Shortlist<'a> {
    list: &'a mut [Neighbor],
    /// The row in each slot of the tree.
    rows: &'a [usize],
}

fn insert(list: &mut [Neighbor], row: usize, distance: f64) {
    let mut place = list.len();
    while place > 0 && (distance, row) < (list[place - 1].distance, list[place - 1].row) {
        if place < list.len() {
            list[place] = list[place - 1];
        }
        place -= 1;
    }
    if let Some(entry) = list.get_mut(place) {
        *entry = Neighbor { row, distance };
    }
}

impl Visitor for Shortlist<'_> {
    #[inline(always)]
    fn limit(&self) -> f64 {
        self.list[self.list.len() - 1].distance
    }

    #[inline(always)]
    fn offer(&mut self, slot: usize, cost: f64) {
        insert(self.list, self.rows[slot], cost);
    }
}

#[pulp::with_simd(search = Arch::new())]
#[inline(always)]
fn search_with<'a, S: Simd>(
    simd: S,
    tree: &'a Tree,
    query: &'a [f64],
    own: Option<usize>,
    list: Shortlist<'a>,
) {
    tree.search(simd, (query, 0.5), own, &mut { list }, &mut Vec::with_capacity(32));
}

impl Space<'_> {
    /// For each of the `queries`, its `count` nearest `candidates` other than itself, nearest
    /// first, one list after another. Equal distances go by row number.
    ///
    /// A query costs about O(log n) for Euclidean and angular metrics in few dimensions, and O(n)
    /// otherwise. Like a slice, this panics on a row past the end.
    ///
    /// ```
    /// use isoclime_cluster::{Euclidean, Points, Space};
    ///
    /// let space = Space::new(&Points::from_rows(&[0.0, 10.0, 1.0, 4.0], 1)?, &Euclidean)?;
    /// let nearest = space.neighbors(&[0], 0..4, 2)?;
    /// assert_eq!([nearest[0].row, nearest[1].row], [2, 3]);
    /// assert_eq!(space.restore(nearest[1].distance), 4.0);
    /// # Ok::<(), isoclime_cluster::ClusterError>(())
    /// ```
    ///
    /// # Errors
    /// If `count` is 0 or not below the number of candidates, or as [`finish`](Self::finish).
    pub fn neighbors(
        &self,
        queries: &[usize],
        candidates: std::ops::Range<usize>,
        count: usize,
    ) -> Result<Vec<Neighbor>> {
        let valid = (1..candidates.len()).contains(&count);
        require_setting(
            valid,
            "the number of neighbours",
            count as f64,
            "above 0 and below the number of rows",
        )?;
        self.assert_rows(queries);
        self.assert_range(&candidates);
        let mut lists = vec![NOBODY; queries.len() * count];
        let batches = queries.par_chunks(BATCH).zip(lists.par_chunks_mut(BATCH * count));
        let squares = matches!(self.norm(), Some(Norm::Squared | Norm::Euclidean));
        if squares && self.dimension() <= TREE_DIMENSIONS {
            let rows = &arrange(&self.blocks, candidates);
            let tree = Tree::new(self.blocks.select(rows), rows.iter().map(|_| 0.5));
            let mut slots = vec![None; self.len()];
            rows.iter().enumerate().for_each(|(slot, &row)| slots[row] = Some(slot));
            batches.for_each(|(queries, lists)| {
                let coordinates = self.blocks.gather(queries.iter().copied());
                let points = queries.iter().zip(coordinates.chunks(self.dimension()));
                for ((&row, query), list) in points.zip(lists.chunks_mut(count)) {
                    search(&tree, query, slots[row], Shortlist { list, rows });
                }
                if self.norm() == Some(Norm::Euclidean) {
                    lists.iter_mut().for_each(|found| found.distance = found.distance.sqrt());
                }
            });
        } else {
            batches.for_each(|(queries, lists)| {
                self.scan(queries, candidates.clone(), |i, first, distances| {
                    keep_nearest(&mut lists[i * count..][..count], queries[i], first, distances);
                });
            });
        }
        self.finish().map(|()| lists)
    }
}

fn keep_nearest(list: &mut [Neighbor], own: usize, first: usize, distances: &[f64]) {
    for (chunk, start) in distances.chunks(32).zip((first..).step_by(32)) {
        let limit = list[list.len() - 1].distance;
        if chunk.iter().fold(false, |any, &distance| any | (distance < limit)) {
            let near = chunk
                .iter()
                .zip(start..)
                .filter(|&(&distance, row)| distance < limit && row != own);
            near.for_each(|(&distance, row)| insert(list, row, distance));
        }
    }
}
