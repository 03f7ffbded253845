//! The linkages and their trees.

use super::{Checked, any_float, require};
use crate::error::require_count;
use crate::linkage::Linkage;
use crate::metric::BuiltIn;
use crate::{
    Agglomerative, AnyMetric, Collapsed, Dendrogram, EuclideanOnly, Merge, Partition, stored,
};

stored! {
    Agglomerative<AnyMetric> as settings {
        linkage: Linkage,
        metric: BuiltIn = BuiltIn::of(&*settings.metric)?,
        max_points: usize,
    }
    read {
        let rule = "the linkage must be single, complete, average or weighted";
        require(!linkage.is_euclidean_only(), rule)?;
        Self::new(linkage, metric.into_metric()?).max_points(max_points)
    }
}

stored! {
    Agglomerative<EuclideanOnly> as settings {
        linkage: Linkage,
        metric: BuiltIn = BuiltIn::of(&*settings.metric)?,
    }
    read {
        require(linkage.is_euclidean_only(), "the linkage must be ward, centroid or median")?;
        Self::new(linkage, metric.into_euclidean_metric()?)
    }
}

stored! {
    Merge {
        left: usize,
        right: usize,
        #[serde(with = "any_float")]
        height: f64,
        size: usize,
    }
}

stored! {
    Dendrogram { merges: Vec<Merge> }
    check check_tree
}

fn check_tree(tree: &Dendrogram) -> Checked {
    let leaves = tree.len();
    // The leaves of a collapsed tree stand for many rows, so sizes have only a lower bound.
    let least_size = |node: usize| node.checked_sub(leaves).map_or(1, |i| tree.merges[i].size);
    let mut is_merged = vec![false; 2 * leaves - 1];
    for (merge, node) in tree.merges.iter().zip(leaves..) {
        let is_ordered = merge.left < merge.right && merge.right < node;
        require(is_ordered, "a merge must join two earlier nodes, the lower one on the left")?;
        for child in [merge.left, merge.right] {
            require(!is_merged[child], "a node must be merged only once")?;
            is_merged[child] = true;
        }
        require(merge.height >= 0.0, "heights must be at least 0")?;
        let rows = least_size(merge.left).checked_add(least_size(merge.right));
        let holds_both = rows.is_some_and(|rows| rows <= merge.size);
        require(holds_both, "a merge's size must count the rows of both children")?;
    }
    Ok(())
}

stored! {
    Collapsed { tree: Dendrogram, leaves: Partition }
    check check_collapsed
}

fn check_collapsed(collapsed: &Collapsed) -> Checked {
    Ok(require_count("leaves", collapsed.leaves.k(), collapsed.tree.len())?)
}
