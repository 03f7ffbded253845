//! The nearest-neighbour query: a tree of boxes, sixteen to a node, over k-d ordered points.
//!
//! Each point has a lightness, the inverse of its weight, and the cost of a pair is its squared
//! distance over the sum of their lightnesses. That is Ward's cost; at lightness one half it is
//! the squared distance. A node bounds it by its box and its lightest point.

use pulp::{Arch, Simd};

use crate::blocks::Blocks;
use crate::kernel::{Norm, measure};
use crate::lanes::{ArgMin, LANES, Lanes, Wide, flat, flat_mut, set_bits};

/// Collects the results of one query.
pub(crate) trait Visitor {
    /// Costs above this are of no interest.
    fn limit(&self) -> f64;
    fn offer(&mut self, slot: usize, cost: f64);
}

pub(crate) struct Tree {
    pub(crate) points: Blocks,
    /// NaN in a slot that is empty.
    lightness: Vec<Lanes>,
    /// The lowest level holds a box for each block of points; the top level has one node.
    levels: Vec<Level>,
}

struct Level {
    low: Blocks,
    high: Blocks,
    lightness: Vec<Lanes>,
}

/// Puts `rows` in k-d order, such that every node of the tree is one cell of the k-d partition.
pub(crate) fn arrange(points: &Blocks, rows: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut keyed: Vec<(f64, usize)> = rows.map(|row| (0.0, row)).collect();
    split(points, &mut keyed);
    keyed.into_iter().map(|(_, row)| row).collect()
}

fn split(points: &Blocks, rows: &mut [(f64, usize)]) {
    if rows.len() <= LANES {
        return;
    }
    let column = widest_column(points, rows);
    for (key, row) in rows.iter_mut() {
        *key = points.block(*row / LANES)[column].0[*row % LANES];
    }
    let child = LANES.pow((rows.len() - 1).ilog(LANES));
    let middle = rows.len().div_ceil(child) / 2 * child;
    rows.select_nth_unstable_by(middle, |a, b| a.0.total_cmp(&b.0));
    let (left, right) = rows.split_at_mut(middle);
    if middle >= 1024 {
        rayon::join(|| split(points, left), || split(points, right));
    } else {
        split(points, left);
        split(points, right);
    }
}

/// The column of the greatest variance, judged on a sample.
fn widest_column(points: &Blocks, rows: &[(f64, usize)]) -> usize {
    let step = (rows.len() / 32).max(1);
    let (origin, count) = (rows[0].1, rows.len().div_ceil(step) as f64);
    let mut moments = vec![(0.0, 0.0); points.dimension];
    for &(_, row) in rows.iter().step_by(step) {
        for ((sum, squares), (value, origin)) in
            moments.iter_mut().zip(points.row(row).zip(points.row(origin)))
        {
            *sum += value - origin;
            *squares += (value - origin) * (value - origin);
        }
    }
    let spread = |j: usize| moments[j].1 - moments[j].0 * moments[j].0 / count;
    (0..points.dimension).max_by(|&a, &b| spread(a).total_cmp(&spread(b))).unwrap_or(0)
}

#[pulp::with_simd(extremes = Arch::new())]
#[inline(always)]
fn extremes_with<'a, S: Simd>(simd: S, block: &'a [Lanes], greatest: bool, out: &'a mut [f64]) {
    for (out, column) in out.iter_mut().zip(block) {
        let column = Wide::load(simd, column);
        *out = if greatest { column.greatest() } else { column.least() };
    }
}

impl Level {
    fn above(low: &Blocks, high: &Blocks, lightness: &[Lanes]) -> Self {
        let corners = |blocks: &Blocks, greatest: bool| {
            let fill = |block: usize, out: &mut [f64]| extremes(blocks.block(block), greatest, out);
            Blocks::build(lightness.len(), blocks.dimension, fill)
        };
        let lightest = lightness.iter().map(|lanes| lanes.0.into_iter().fold(f64::NAN, f64::max));
        Self {
            low: corners(low, false),
            high: corners(high, true),
            lightness: Lanes::pack(lightest, f64::NAN),
        }
    }

    /// The squared distances from `query` to the boxes of one node.
    #[inline(always)]
    fn gaps<S: Simd>(&self, simd: S, node: usize, query: &[f64]) -> Wide<S> {
        let mut total = Wide::splat(simd, 0.0);
        for ((low, high), &value) in
            self.low.block(node).iter().zip(self.high.block(node)).zip(query)
        {
            let value = Wide::splat(simd, value);
            let gap = value.max(Wide::load(simd, low)).min(Wide::load(simd, high)) - value;
            total = gap.mul_add(gap, total);
        }
        total
    }
}

/// One search, with the state that its steps share.
struct Search<'a, S, V> {
    simd: S,
    tree: &'a Tree,
    query: &'a [f64],
    lightness: Wide<S>,
    visitor: &'a mut V,
}

/// A subtree that waits to be searched: its height, its index there, and the bound on its costs.
pub(crate) type Pending = (usize, usize, f64);

impl<S: Simd, V: Visitor> Search<'_, S, V> {
    #[inline(always)]
    fn visit_block(&mut self, block: usize, skip: u32) {
        let [squares] =
            measure(self.simd, Norm::Squared, self.query, self.tree.points.block(block));
        let divisors = self.lightness + Wide::load(self.simd, &self.tree.lightness[block]);
        let costs = squares / divisors;
        let mut hits = costs.at_most(costs.constant(self.visitor.limit())) & !skip;
        while hits != 0 {
            let lane = hits.trailing_zeros() as usize % LANES;
            self.visitor.offer(block * LANES + lane, costs.lanes.0[lane]);
            hits &= (hits - 1) & costs.at_most(costs.constant(self.visitor.limit()));
        }
    }

    /// Searches the blocks under a lowest node, or queues the children of a higher one.
    #[inline(always)]
    fn visit_node(&mut self, height: usize, node: usize, skip: u32, stack: &mut Vec<Pending>) {
        let level = &self.tree.levels[height];
        let divisors = self.lightness + Wide::load(self.simd, &level.lightness[node]);
        let bounds = level.gaps(self.simd, node, self.query) / divisors;
        let hits = bounds.at_most(bounds.constant(self.visitor.limit())) & !skip;
        for lane in set_bits(hits) {
            let (child, bound) = (node * LANES + lane, bounds.lanes.0[lane % LANES]);
            if height > 0 {
                stack.push((height - 1, child, bound));
            } else if bound <= self.visitor.limit() {
                self.visit_block(child, 0);
            }
        }
    }
}

impl Tree {
    /// Builds the boxes over points that are already [arranged](arrange).
    pub(crate) fn new(points: Blocks, lightness: impl ExactSizeIterator<Item = f64>) -> Self {
        let lightness = Lanes::pack(lightness, f64::NAN);
        let mut levels = vec![Level::above(&points, &points, &lightness)];
        while let Some(top) = levels.last().filter(|top| top.lightness.len() > 1) {
            levels.push(Level::above(&top.low, &top.high, &top.lightness));
        }
        Self { points, lightness, levels }
    }

    pub(crate) fn lightness(&self, slot: usize) -> f64 {
        flat(&self.lightness)[slot]
    }

    pub(crate) fn remove(&mut self, slot: usize) {
        flat_mut(&mut self.lightness)[slot] = f64::NAN;
    }

    /// Moves a point, which must not get lighter. Boxes grow to hold it and never shrink.
    pub(crate) fn replace(&mut self, slot: usize, point: &[f64], lightness: f64) {
        self.points.write(slot, point);
        flat_mut(&mut self.lightness)[slot] = lightness;
        let mut child = slot;
        for level in &mut self.levels {
            child /= LANES;
            let (start, lane, mut grew) = (child / LANES * point.len(), child % LANES, false);
            let corners = level.low.lanes[start..].iter_mut().zip(&mut level.high.lanes[start..]);
            for ((low, high), &value) in corners.zip(point) {
                grew |= (value < low.0[lane]) | (value > high.0[lane]);
                (low.0[lane], high.0[lane]) = (low.0[lane].min(value), high.0[lane].max(value));
            }
            if !grew {
                break;
            }
        }
    }

    /// Offers `visitor` every point within its limit, except the one in `own` slot.
    ///
    /// The search starts in the query's block and widens, so that the limit is tight early.
    #[inline(always)]
    pub(crate) fn search<S: Simd>(
        &self,
        simd: S,
        (query, lightness): (&[f64], f64),
        own: Option<usize>,
        visitor: &mut impl Visitor,
        stack: &mut Vec<Pending>,
    ) {
        let mut child = match own {
            Some(slot) => slot / LANES,
            None => self.descend(simd, query),
        };
        let lightness = Wide::splat(simd, lightness);
        let mut search = Search { simd, tree: self, query, lightness, visitor };
        search.visit_block(child, own.map_or(0, |slot| 1 << (slot % LANES)));
        for height in 0..self.levels.len() {
            let mut skip = 1 << (child % LANES);
            child /= LANES;
            stack.push((height, child, 0.0));
            while let Some((height, node, bound)) = stack.pop() {
                if bound <= search.visitor.limit() {
                    search.visit_node(height, node, std::mem::take(&mut skip), stack);
                }
            }
        }
    }

    /// A block near `query`.
    #[inline(always)]
    fn descend<S: Simd>(&self, simd: S, query: &[f64]) -> usize {
        let mut node = 0;
        for level in self.levels.iter().rev() {
            let mut nearest = ArgMin::new(simd);
            nearest.offer(0, level.gaps(simd, node, query));
            node = (node * LANES + nearest.finish().0).min(level.low.len - 1);
        }
        node
    }
}
