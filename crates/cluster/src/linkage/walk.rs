//! The nearest-neighbour chain (Murtagh, 1983), for any reducible linkage.
//!
//! Walking from partner to partner until the cost stops falling finds a mutual pair, and the rest
//! of the walk stays valid after they merge. That takes at most three searches a join.

/// Clusters that a chain can walk over.
pub(super) trait Clusters {
    /// The cheapest partner of the cluster in `slot`, and its cost.
    fn nearest(&mut self, slot: usize) -> (usize, f64);
    /// Joins two clusters, and returns the slot of the result.
    fn join(&mut self, a: usize, b: usize, height: f64) -> usize;
}

pub(super) struct Walk {
    /// Each link is a slot, and the cost of reaching it from the link before.
    links: Vec<(usize, f64)>,
    on_chain: Vec<bool>,
}

impl Walk {
    pub(super) fn new(start: usize, slots: usize) -> Self {
        let mut walk = Self { links: Vec::new(), on_chain: vec![false; slots] };
        walk.push(start, f64::INFINITY);
        walk
    }

    fn push(&mut self, slot: usize, cost: f64) {
        self.links.push((slot, cost));
        self.on_chain[slot] = true;
    }

    /// Makes one join. At least two clusters must be left.
    pub(super) fn join_next(&mut self, clusters: &mut impl Clusters) {
        loop {
            let (top, reached) = self.links[self.links.len() - 1];
            let (partner, cost) = clusters.nearest(top);
            // Only rounding can lead back deeper into the chain; the last link is then as good.
            if self.links.len() < 2 || (cost < reached && !self.on_chain[partner]) {
                self.push(partner, cost);
                continue;
            }
            let previous = self.links[self.links.len() - 2].0;
            self.links.truncate(self.links.len() - 2);
            (self.on_chain[previous], self.on_chain[top]) = (false, false);
            let joined = clusters.join(previous, top, reached);
            if self.links.is_empty() {
                self.push(joined, f64::INFINITY);
            }
            return;
        }
    }

    /// Follows the clusters to new slots: `kept[new]` is the old one, rising.
    pub(super) fn renumber(&mut self, kept: &[usize]) {
        self.links.iter_mut().for_each(|(slot, _)| *slot = kept.partition_point(|old| old < slot));
        self.on_chain = kept.iter().map(|&old| self.on_chain[old]).collect();
    }
}
