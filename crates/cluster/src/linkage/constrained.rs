//! Ward's linkage among neighbours only. The constraint breaks reducibility, so merges go strictly
//! in order, through a queue of edges.

use std::{cmp::Reverse, collections::BinaryHeap};

use super::{Agglomerative, Dendrogram, EuclideanOnly, Join, Linkage, root_in_units};
use crate::error::{ClusterError, Result};
use crate::points::Points;
use crate::space::Space;

/// The cost's bits, which sort as it does; the number of joins when it was priced; and the ends.
/// Among equal costs the oldest goes first, or one growing region would price its whole border
/// again at every step.
type Edge = Reverse<(u64, u32, [u32; 2])>;

struct Regions {
    linkage: Linkage,
    dimension: usize,
    centers: Vec<f64>,
    weights: Vec<f64>,
    /// The number of joins when a region last changed; the maximum once it is gone.
    changed: Vec<u32>,
    /// Where a region went. Lists of neighbours may still name it.
    successors: Vec<u32>,
    neighbors: Vec<Vec<u32>>,
}

impl Regions {
    fn price(&self, ends: [u32; 2], now: u32) -> Edge {
        let [a, b] =
            ends.map(|end| &self.centers[end as usize * self.dimension..][..self.dimension]);
        let square: f64 = a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum();
        let [a, b] = ends.map(|end| self.weights[end as usize]);
        let cost =
            if self.linkage == Linkage::Ward { 2.0 * square * (a * b / (a + b)) } else { square };
        Reverse((cost.to_bits(), now, ends))
    }

    fn is_current(&self, Reverse((_, priced, ends)): &Edge) -> bool {
        ends.iter().all(|&end| self.changed[end as usize] <= *priced)
    }

    fn resolve(&mut self, mut region: u32) -> u32 {
        while self.successors[region as usize] != region {
            let next = self.successors[self.successors[region as usize] as usize];
            (self.successors[region as usize], region) = (next, next);
        }
        region
    }

    fn join(&mut self, [kept, gone]: [usize; 2], now: u32) {
        self.weights[kept] += self.weights[gone];
        let share = if self.linkage == Linkage::Median {
            0.5
        } else {
            self.weights[gone] / self.weights[kept]
        };
        for (to, from) in
            (kept * self.dimension..).zip(gone * self.dimension..).take(self.dimension)
        {
            self.centers[to] += share * (self.centers[from] - self.centers[to]);
        }
        (self.changed[kept], self.changed[gone], self.successors[gone]) =
            (now, u32::MAX, kept as u32);
        let mut around = std::mem::take(&mut self.neighbors[kept]);
        around.extend(std::mem::take(&mut self.neighbors[gone]));
        around.iter_mut().for_each(|region| *region = self.resolve(*region));
        around.sort_unstable();
        around.dedup();
        around.retain(|&region| region as usize != kept);
        self.neighbors[kept] = around;
    }
}

impl Agglomerative<EuclideanOnly> {
    /// Builds the tree from merges between neighbours only, so that every cluster is one connected
    /// piece. `edges` are the pairs of rows that touch.
    ///
    /// A merge may be lower than the one before it. With a few edges to a row, as on a map, it
    /// takes about O(n log n) time and O(n) memory.
    ///
    /// ```
    /// use isoclime_cluster::{Agglomerative, Points};
    ///
    /// // The two ends of this strip are alike, but do not touch.
    /// let points = Points::from_rows(&[0.0, 9.0, 10.0, 0.5], 1)?;
    /// let tree = Agglomerative::ward().fit_connected(&points, &[[0, 1], [1, 2], [2, 3]])?;
    /// assert_eq!(tree.cut(3)?.labels(), [0, 1, 1, 2]);
    /// # Ok::<(), isoclime_cluster::ClusterError>(())
    /// ```
    ///
    /// # Errors
    /// If an edge names a row past the end, or some row cannot be reached from the first.
    pub fn fit_connected(&self, points: &Points<'_>, edges: &[[usize; 2]]) -> Result<Dendrogram> {
        let (len, space) = (points.len(), Space::squared(points, &*self.metric)?);
        if let Some(&row) = edges.iter().flatten().find(|&&row| row >= len.min(u32::MAX as usize)) {
            return Err(ClusterError::Row {
                row,
                reason: "is named by an edge, but is past the last row",
            });
        }
        let root = root_in_units(&space);
        let mut regions = Regions {
            linkage: self.linkage,
            dimension: points.dimension(),
            centers: { space }.blocks.gather(0..len),
            weights: (0..len).map(|row| points.weight(row)).collect(),
            changed: vec![0; len],
            successors: (0..len as u32).collect(),
            neighbors: vec![Vec::new(); len],
        };
        let edges = || edges.iter().filter(|[a, b]| a != b).map(|edge| edge.map(|end| end as u32));
        for [a, b] in edges() {
            regions.neighbors[a as usize].push(b);
            regions.neighbors[b as usize].push(a);
        }
        let mut queue: BinaryHeap<Edge> = edges().map(|ends| regions.price(ends, 0)).collect();
        let (mut joins, mut tidy) = (Vec::with_capacity(len), queue.len());
        while let Some(edge @ Reverse((cost, _, ends))) = queue.pop() {
            if !regions.is_current(&edge) {
                continue;
            }
            let rows = ends.map(|end| end as usize);
            joins.push(Join { rows, height: f64::from_bits(cost) });
            let now = joins.len() as u32;
            regions.join(rows, now);
            queue.extend(
                regions.neighbors[rows[0]]
                    .iter()
                    .map(|&other| regions.price([other, ends[0]], now)),
            );
            if queue.len() > 2 * tidy.max(64) {
                queue.retain(|edge| regions.is_current(edge));
                tidy = queue.len();
            }
        }
        let first = regions.resolve(0);
        match (0..len).find(|&row| regions.resolve(row as u32) != first) {
            Some(row) => Err(ClusterError::Row {
                row,
                reason: "cannot be reached from row 0 along the edges",
            }),
            None => Ok(Dendrogram::from_ordered(&joins, root)),
        }
    }
}
