//! Single linkage: the edges of a minimum spanning tree, by Prim's algorithm.

use pulp::{Arch, Simd};

use super::Join;
use crate::lanes::{ArgMin, LANES, Lanes, Wide, flat, flat_mut};
use crate::space::Space;

/// The points outside the tree, and each one's shortest edge into it.
struct Frontier {
    names: Vec<usize>,
    /// NaN once a point is inside, which no comparison picks.
    lengths: Vec<Lanes>,
    sources: Vec<Lanes>,
}

pub(super) fn joins(space: &Space<'_>) -> Vec<Join> {
    let (len, mut space) = (space.len(), space.clone());
    let lengths = Lanes::pack((0..len).map(|_| f64::INFINITY), f64::NAN);
    let mut offered = vec![Lanes::ZERO; lengths.len()];
    let mut frontier = Frontier { names: (0..len).collect(), sources: offered.clone(), lengths };
    let (mut joins, mut latest) = (Vec::with_capacity(len), 0);
    for outside in (1..len).rev() {
        if outside > 4 * LANES && 8 * outside < 7 * frontier.names.len() {
            let kept = frontier.compact();
            latest = kept.partition_point(|&old| old < latest);
            space = space.select(&kept);
        }
        flat_mut(&mut frontier.lengths)[latest] = f64::NAN;
        space.distances(latest, &mut offered);
        let (next, height) = relax(frontier.names[latest], &offered, &mut frontier);
        joins.push(Join {
            rows: [flat(&frontier.sources)[next] as usize, frontier.names[next]],
            height,
        });
        latest = next;
    }
    joins
}

impl Frontier {
    /// Drops the points that are inside, and returns the old slots that are left.
    fn compact(&mut self) -> Vec<usize> {
        let kept: Vec<usize> =
            (0..self.names.len()).filter(|&slot| !flat(&self.lengths)[slot].is_nan()).collect();
        let shrink =
            |values: &[Lanes]| Lanes::pack(kept.iter().map(|&old| flat(values)[old]), f64::NAN);
        (self.lengths, self.sources) = (shrink(&self.lengths), shrink(&self.sources));
        self.names = kept.iter().map(|&old| self.names[old]).collect();
        kept
    }
}

/// Offers the edges from `source`, and returns the slot with the shortest edge and its length.
#[pulp::with_simd(relax = Arch::new())]
#[inline(always)]
fn relax_with<'a, S: Simd>(
    simd: S,
    source: usize,
    offered: &'a [Lanes],
    frontier: &'a mut Frontier,
) -> (usize, f64) {
    let (mut shortest, source) = (ArgMin::new(simd), Wide::splat(simd, source as f64));
    let edges = frontier.lengths.iter_mut().zip(&mut frontier.sources);
    for (group, ((length, from), offered)) in edges.zip(offered).enumerate() {
        let (offered, old) = (Wide::load(simd, offered), Wide::load(simd, length));
        let new = offered.if_less(old, offered, old);
        (*length, *from) = (new.lanes, offered.if_less(old, source, Wide::load(simd, from)).lanes);
        shortest.offer(group, new);
    }
    shortest.finish()
}
