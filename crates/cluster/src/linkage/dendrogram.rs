//! The tree of merges, and what can be read from it.

use rayon::prelude::*;

use super::Join;
use crate::error::{Result, require_k, require_setting};
use crate::partition::Partition;

/// One merge. Nodes below n are rows; node `n + i` is the cluster that merge `i` made.
///
/// ```
/// use isoclime_cluster::{Agglomerative, Merge, Points};
///
/// let points = Points::from_rows(&[0.0, 1.0, 10.0, 12.0], 1)?;
/// let tree = Agglomerative::single().fit(&points)?;
/// assert_eq!(tree.merges()[2], Merge { left: 4, right: 5, height: 9.0, size: 4 });
/// # Ok::<(), isoclime_cluster::ClusterError>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Merge {
    /// The child with the lower number.
    pub left: usize,
    /// The child with the higher number.
    pub right: usize,
    /// The distance between the children.
    pub height: f64,
    /// The number of rows below.
    pub size: usize,
}

/// The n - 1 merges of an [`Agglomerative`](super::Agglomerative) clustering, in order.
///
/// ```
/// use isoclime_cluster::{Agglomerative, Points};
///
/// let points = Points::from_rows(&[0.0, 1.0, 10.0, 12.0], 1)?;
/// let tree = Agglomerative::single().fit(&points)?;
/// assert_eq!(tree.len(), 4);
/// assert_eq!(tree.cut(3)?.labels(), [0, 0, 1, 2]);
/// # Ok::<(), isoclime_cluster::ClusterError>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Dendrogram {
    pub(crate) merges: Vec<Merge>,
}

/// The top of a tree, from [`Dendrogram::collapse`].
///
/// ```
/// use isoclime_cluster::{Agglomerative, Points};
///
/// let points = Points::from_rows(&[0.0, 1.0, 10.0, 12.0], 1)?;
/// let tree = Agglomerative::single().fit(&points)?;
/// let top = tree.collapse(2);
/// assert_eq!(top.leaves.labels(), [0, 0, 1, 1]);
/// assert_eq!(top.tree.merges()[0].size, 4);
/// # Ok::<(), isoclime_cluster::ClusterError>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Collapsed {
    /// The last merges, as a tree whose leaves are clusters. Sizes still count rows.
    pub tree: Dendrogram,
    /// The leaf of each row.
    pub leaves: Partition,
}

impl Dendrogram {
    /// For linkages whose heights never fall, so that their order is that of the heights.
    pub(crate) fn from_unordered(mut joins: Vec<Join>, restore: impl Fn(f64) -> f64) -> Self {
        joins.par_sort_by(|a, b| a.height.total_cmp(&b.height));
        Self::from_ordered(&joins, restore)
    }

    pub(crate) fn from_ordered(joins: &[Join], restore: impl Fn(f64) -> f64) -> Self {
        let len = joins.len() + 1;
        let mut parents: Vec<usize> = (0..2 * len - 1).collect();
        let mut merges: Vec<Merge> = Vec::with_capacity(len - 1);
        for join in joins {
            let [a, b] = join.rows.map(|mut node| {
                while parents[node] != node {
                    parents[node] = parents[parents[node]];
                    node = parents[node];
                }
                node
            });
            let size = |node: usize| node.checked_sub(len).map_or(1, |merge| merges[merge].size);
            let size = size(a) + size(b);
            (parents[a], parents[b]) = (len + merges.len(), len + merges.len());
            merges.push(Merge {
                left: a.min(b),
                right: a.max(b),
                height: restore(join.height),
                size,
            });
        }
        Self { merges }
    }

    /// The number of leaves, which is never 0.
    #[allow(clippy::len_without_is_empty)]
    pub fn len(&self) -> usize {
        self.merges.len() + 1
    }

    /// The merges, in the order in which they happen.
    pub fn merges(&self) -> &[Merge] {
        &self.merges
    }

    /// The merges as rows of SciPy's linkage matrix: left, right, height, size.
    ///
    /// ```
    /// use isoclime_cluster::{Agglomerative, Points};
    ///
    /// let points = Points::from_rows(&[0.0, 1.0, 10.0, 12.0], 1)?;
    /// let tree = Agglomerative::single().fit(&points)?;
    /// assert_eq!(tree.to_scipy()[1], [2.0, 3.0, 2.0, 2.0]);
    /// # Ok::<(), isoclime_cluster::ClusterError>(())
    /// ```
    pub fn to_scipy(&self) -> Vec<[f64; 4]> {
        self.merges
            .iter()
            .map(|m| [m.left as f64, m.right as f64, m.height, m.size as f64])
            .collect()
    }

    /// Undoes the last `k - 1` merges. It goes by their order, so it gives `k` clusters even where
    /// heights tie or fall.
    ///
    /// ```
    /// use isoclime_cluster::{Agglomerative, Points};
    ///
    /// let points = Points::from_rows(&[0.0, 1.0, 10.0, 12.0], 1)?;
    /// let tree = Agglomerative::single().fit(&points)?;
    /// assert_eq!(tree.cut(2)?.labels(), [0, 0, 1, 1]);
    /// # Ok::<(), isoclime_cluster::ClusterError>(())
    /// ```
    ///
    /// # Errors
    /// If `k` is 0 or above the number of rows.
    pub fn cut(&self, k: usize) -> Result<Partition> {
        require_k(k, self.len())?;
        Ok(self.roots(self.len() - k).0)
    }

    /// Makes the merges up to the first that is above `height`.
    ///
    /// ```
    /// use isoclime_cluster::{Agglomerative, Points};
    ///
    /// let points = Points::from_rows(&[0.0, 1.0, 10.0, 12.0], 1)?;
    /// let tree = Agglomerative::single().fit(&points)?;
    /// assert_eq!(tree.cut_at_height(1.5)?.labels(), [0, 0, 1, 2]);
    /// # Ok::<(), isoclime_cluster::ClusterError>(())
    /// ```
    ///
    /// # Errors
    /// If `height` is NaN.
    pub fn cut_at_height(&self, height: f64) -> Result<Partition> {
        require_setting(!height.is_nan(), "the height", height, "a number")?;
        Ok(self.roots(self.merges.iter().take_while(|merge| merge.height <= height).count()).0)
    }

    /// The clusters after some merges, and the node of each.
    fn roots(&self, merges: usize) -> (Partition, Vec<usize>) {
        let mut roots: Vec<usize> = (0..self.len() + merges).collect();
        for (i, merge) in self.merges[..merges].iter().enumerate().rev() {
            let root = roots[self.len() + i];
            (roots[merge.left], roots[merge.right]) = (root, root);
        }
        roots.truncate(self.len());
        Partition::renumbered(roots, self.len() + merges)
    }

    /// The leaves from left to right, so that no branches cross.
    ///
    /// ```
    /// use isoclime_cluster::{Agglomerative, Points};
    ///
    /// let points = Points::from_rows(&[0.0, 10.0, 1.0, 12.0], 1)?;
    /// assert_eq!(Agglomerative::single().fit(&points)?.leaf_order(), [0, 2, 1, 3]);
    /// # Ok::<(), isoclime_cluster::ClusterError>(())
    /// ```
    pub fn leaf_order(&self) -> Vec<usize> {
        let (mut order, mut pending) = (Vec::with_capacity(self.len()), vec![2 * self.len() - 2]);
        while let Some(node) = pending.pop() {
            match node.checked_sub(self.len()) {
                Some(merge) => pending.extend([self.merges[merge].right, self.merges[merge].left]),
                None => order.push(node),
            }
        }
        order
    }

    /// Keeps the top of the tree, with at most `leaves` leaves and at least one. Figures usually
    /// show 30.
    ///
    /// ```
    /// use isoclime_cluster::{Agglomerative, Points};
    ///
    /// let points = Points::from_rows(&[0.0, 1.0, 10.0, 12.0], 1)?;
    /// let tree = Agglomerative::single().fit(&points)?;
    /// assert_eq!(tree.collapse(3).tree.len(), 3);
    /// assert_eq!(tree.collapse(30).tree, tree);
    /// # Ok::<(), isoclime_cluster::ClusterError>(())
    /// ```
    pub fn collapse(&self, leaves: usize) -> Collapsed {
        let count = leaves.clamp(1, self.len());
        let hidden = self.len() - count;
        let (leaves, nodes) = self.roots(hidden);
        let mut numbers = vec![0; self.len() + hidden];
        nodes.iter().enumerate().for_each(|(leaf, &node)| numbers[node] = leaf);
        numbers.extend(count..2 * count - 1);
        let renumber = |merge: &Merge| {
            let (a, b) = (numbers[merge.left], numbers[merge.right]);
            Merge { left: a.min(b), right: a.max(b), ..*merge }
        };
        Collapsed {
            tree: Self { merges: self.merges[hidden..].iter().map(renumber).collect() },
            leaves,
        }
    }
}
