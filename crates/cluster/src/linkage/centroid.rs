//! The centroid and median linkages, which are not reducible and so merge strictly in order.
//!
//! A queue holds each cluster's cost to the nearest that existed when it last searched. The younger
//! end of the closest pair has seen the older, so the head of the queue, if its partner is
//! unchanged, is that pair.

use std::{cmp::Reverse, collections::BinaryHeap};

use super::duplicates::join_duplicates;
use super::forest::Forest;
use super::walk::Clusters;
use super::{Dendrogram, Linkage, root_in_units};
use crate::points::Points;
use crate::space::Space;

pub(super) fn tree(space: &Space<'_>, points: &Points<'_>, linkage: Linkage) -> Dendrogram {
    let mut forest = Forest::new(&space.blocks, join_duplicates(&space.blocks, points), linkage);
    while forest.live > 1 {
        forest.find_partners();
        // Costs are never negative, so their bits sort as they do.
        let entry =
            |forest: &Forest, slot: usize| Reverse((forest.partners[slot].cost.to_bits(), slot));
        let mut queue: BinaryHeap<_> =
            forest.live_slots().map(|slot| entry(&forest, slot)).collect();
        while let Some(head @ Reverse((_, mut slot))) = queue.pop().filter(|_| !forest.is_sparse())
        {
            if !forest.is_live(slot) || head != entry(&forest, slot) {
                continue;
            }
            if forest.has_partner(slot) {
                slot = forest.join(slot, forest.partners[slot].slot, forest.partners[slot].cost);
            }
            if forest.live == 1 {
                break;
            }
            forest.nearest(slot);
            queue.push(entry(&forest, slot));
        }
        forest.rebuild();
    }
    Dendrogram::from_ordered(&forest.joins, root_in_units(space))
}
