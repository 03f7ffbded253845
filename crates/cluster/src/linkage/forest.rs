//! Clusters as centres in a search tree, for the linkages that need nothing else of them.

use pulp::{Arch, Simd};
use rayon::prelude::*;

use super::duplicates::Distinct;
use super::walk::Clusters;
use super::{Join, Linkage};
use crate::blocks::Blocks;
use crate::tree::{Tree, Visitor, arrange};

/// The tree is rebuilt when this share of its slots is left.
const REBUILD_AT: f64 = 0.68;
const BATCH: usize = 128;

/// The cheapest partner that a cluster had at some time.
#[derive(Clone, Copy)]
pub(super) struct Partner {
    pub(super) slot: usize,
    pub(super) cost: f64,
    /// The number of joins at that time.
    seen: usize,
}

const UNKNOWN: Partner = Partner { slot: usize::MAX, cost: f64::INFINITY, seen: 0 };

#[derive(Clone, Copy)]
struct Cluster {
    row: usize,
    weight: f64,
    /// The number of joins when it last changed; the maximum once it is gone.
    changed: usize,
}

pub(super) struct Forest {
    tree: Tree,
    clusters: Vec<Cluster>,
    pub(super) partners: Vec<Partner>,
    pub(super) live: usize,
    pub(super) joins: Vec<Join>,
    linkage: Linkage,
    center: Vec<f64>,
}

struct Cheapest {
    own: usize,
    best: Partner,
}

impl Visitor for Cheapest {
    #[inline(always)]
    fn limit(&self) -> f64 {
        self.best.cost
    }

    /// Both ends of a pair rank a tie alike, so that a lattice still has many mutual partners.
    #[inline(always)]
    fn offer(&mut self, slot: usize, cost: f64) {
        if cost < self.best.cost || slot ^ self.own < self.best.slot ^ self.own {
            (self.best.slot, self.best.cost) = (slot, cost);
        }
    }
}

#[pulp::with_simd(search = Arch::new())]
#[inline(always)]
fn search_with<'a, S: Simd>(
    simd: S,
    tree: &'a Tree,
    slots: &'a [usize],
    seen: usize,
    out: &'a mut [Partner],
) {
    let (mut query, mut stack) = (vec![0.0; tree.points.dimension], Vec::with_capacity(32));
    for (&own, out) in slots.iter().zip(out) {
        tree.points.read(own, &mut query);
        let mut cheapest = Cheapest { own, best: Partner { seen, ..UNKNOWN } };
        tree.search(simd, (&query, tree.lightness(own)), Some(own), &mut cheapest, &mut stack);
        *out = cheapest.best;
    }
}

fn lightness(linkage: Linkage, weight: f64) -> f64 {
    if linkage == Linkage::Ward { weight.recip() } else { 0.5 }
}

fn plant(centers: Blocks, clusters: &[Cluster], linkage: Linkage) -> Tree {
    Tree::new(centers, clusters.iter().map(|cluster| lightness(linkage, cluster.weight)))
}

impl Forest {
    pub(super) fn new(blocks: &Blocks, distinct: Distinct, linkage: Linkage) -> Self {
        let rows = arrange(blocks, distinct.rows.into_iter());
        let cluster = |&row: &usize| Cluster { row, weight: distinct.weights[row], changed: 0 };
        let clusters: Vec<Cluster> = rows.iter().map(cluster).collect();
        Self {
            tree: plant(blocks.select(&rows), &clusters, linkage),
            partners: vec![UNKNOWN; rows.len()],
            live: rows.len(),
            clusters,
            joins: distinct.joins,
            linkage,
            center: vec![0.0; blocks.dimension],
        }
    }

    pub(super) fn is_live(&self, slot: usize) -> bool {
        self.clusters[slot].changed != usize::MAX
    }

    pub(super) fn live_slots(&self) -> impl Iterator<Item = usize> {
        (0..self.clusters.len()).filter(|&slot| self.is_live(slot))
    }

    /// Whether the partner on record has stayed as it was.
    pub(super) fn has_partner(&self, slot: usize) -> bool {
        let Partner { slot: partner, seen, .. } = self.partners[slot];
        self.clusters.get(partner).is_some_and(|partner| partner.changed <= seen)
    }

    /// Finds a partner for every cluster that lacks one, and returns how many did.
    pub(super) fn find_partners(&mut self) -> usize {
        let slots: Vec<usize> = self.live_slots().filter(|&slot| !self.has_partner(slot)).collect();
        let mut found = vec![UNKNOWN; slots.len()];
        (slots.par_chunks(BATCH).zip(found.par_chunks_mut(BATCH)))
            .for_each(|(slots, out)| search(&self.tree, slots, self.joins.len(), out));
        slots.iter().zip(found).for_each(|(&slot, partner)| self.partners[slot] = partner);
        slots.len()
    }

    pub(super) fn is_sparse(&self) -> bool {
        self.clusters.len() > 32 && (self.live as f64) < REBUILD_AT * self.clusters.len() as f64
    }

    /// Builds a tight tree on the clusters that are left. Slots change, and partners are kept.
    pub(super) fn rebuild(&mut self) {
        let order = arrange(&self.tree.points, self.live_slots());
        let mut moved = vec![UNKNOWN.slot; self.clusters.len()];
        order.iter().enumerate().for_each(|(new, &old)| moved[old] = new);
        let carry = |&old: &usize| {
            let partner = self.partners[old];
            Partner { slot: moved.get(partner.slot).copied().unwrap_or(UNKNOWN.slot), ..partner }
        };
        self.partners = order.par_iter().with_min_len(8192).map(carry).collect();
        self.clusters =
            order.par_iter().with_min_len(8192).map(|&old| self.clusters[old]).collect();
        self.tree = plant(self.tree.points.select(&order), &self.clusters, self.linkage);
    }
}

impl Clusters for Forest {
    fn nearest(&mut self, slot: usize) -> (usize, f64) {
        if !self.has_partner(slot) {
            search(&self.tree, &[slot], self.joins.len(), &mut self.partners[slot..=slot]);
        }
        (self.partners[slot].slot, self.partners[slot].cost)
    }

    /// The result takes the slot of the heavier cluster, whose box then grows least.
    fn join(&mut self, a: usize, b: usize, height: f64) -> usize {
        let (kept, gone) =
            if self.clusters[a].weight >= self.clusters[b].weight { (a, b) } else { (b, a) };
        let (Cluster { row, weight, .. }, other) = (self.clusters[kept], self.clusters[gone]);
        let weight = weight + other.weight;
        let share = if self.linkage == Linkage::Median { 0.5 } else { other.weight / weight };
        let ends = self.tree.points.row(kept).zip(self.tree.points.row(gone));
        self.center
            .iter_mut()
            .zip(ends)
            .for_each(|(center, (from, to))| *center = from + share * (to - from));
        self.tree.replace(kept, &self.center, lightness(self.linkage, weight));
        self.tree.remove(gone);
        self.joins.push(Join { rows: [row, other.row], height });
        self.clusters[kept] = Cluster { row, weight, changed: self.joins.len() };
        self.clusters[gone].changed = usize::MAX;
        self.partners[kept].slot = UNKNOWN.slot;
        self.live -= 1;
        kept
    }
}
