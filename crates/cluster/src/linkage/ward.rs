//! Ward's linkage in linear memory.
//!
//! The linkage is reducible: a merge never brings the result nearer to a third cluster than the
//! nearer of its parts was. So all mutual partners can merge at once, and a partner stays right
//! until it merges itself.

use super::duplicates::join_duplicates;
use super::forest::Forest;
use super::walk::{Clusters, Walk};
use super::{Dendrogram, Linkage, root_in_units, rows};
use crate::neighbors::TREE_DIMENSIONS;
use crate::points::Points;
use crate::space::Space;

/// `space` must measure squared Euclidean distances.
pub(crate) fn ward_tree(space: &Space<'_>, points: &Points<'_>) -> Dendrogram {
    let mut distinct = join_duplicates(&space.blocks, points);
    let joins = if space.dimension() > TREE_DIMENSIONS && distinct.rows.len() <= rows::MATRIX_ROWS {
        let weights = distinct.rows.iter().map(|&row| distinct.weights[row]).collect();
        for mut join in rows::joins(&space.select(&distinct.rows), weights, Linkage::Ward) {
            join.rows = join.rows.map(|index| distinct.rows[index]);
            distinct.joins.push(join);
        }
        distinct.joins
    } else {
        let mut forest = Forest::new(&space.blocks, distinct, Linkage::Ward);
        while forest.live > 1 {
            if !join_mutual_partners(&mut forest) {
                follow_chain(&mut forest);
            }
            if forest.is_sparse() {
                forest.rebuild();
            }
        }
        forest.joins
    };
    let root = root_in_units(space);
    Dendrogram::from_unordered(joins, |cost| root(2.0 * cost))
}

/// One parallel round. Returns whether it joined enough to be worth another.
fn join_mutual_partners(forest: &mut Forest) -> bool {
    let (searched, before) = (forest.find_partners(), forest.live);
    let is_mutual = |&slot: &usize| {
        let partner = forest.partners[slot].slot;
        slot < partner && forest.partners[partner].slot == slot
    };
    let mutual: Vec<usize> = forest.live_slots().filter(is_mutual).collect();
    for &slot in &mutual {
        forest.join(slot, forest.partners[slot].slot, forest.partners[slot].cost);
    }
    mutual.len() * 16 >= searched.max(before / 8).max(1)
}

/// Joins a quarter of the clusters one pair at a time, which bounds the work whatever the data.
fn follow_chain(forest: &mut Forest) {
    let target = (3 * forest.live / 4).max(1);
    let mut walk = Walk::new(forest.live_slots().next().unwrap_or(0), forest.partners.len());
    while forest.live > target {
        walk.join_next(forest);
    }
}
