//! Agglomerative clustering.

use approx::{assert_abs_diff_eq, assert_relative_eq};
use isoclime_cluster::*;
use isoclime_test_support::*;
use proptest::{prelude::*, sample::Index};

const LINKAGES: [Method; 7] = [
    Method::Single,
    Method::Complete,
    Method::Average,
    Method::Weighted,
    Method::Ward,
    Method::Centroid,
    Method::Median,
];

/// Ward, centroid and median are Euclidean whatever the metric.
fn try_fit(
    method: Method,
    points: &Points<'_>,
    metric: impl Metric + 'static,
) -> Result<Dendrogram, ClusterError> {
    match method {
        Method::Single => Agglomerative::single().metric(metric).fit(points),
        Method::Complete => Agglomerative::complete().metric(metric).fit(points),
        Method::Average => Agglomerative::average().metric(metric).fit(points),
        Method::Weighted => Agglomerative::weighted().metric(metric).fit(points),
        Method::Ward => Agglomerative::ward().fit(points),
        Method::Centroid => Agglomerative::centroid().fit(points),
        _ => Agglomerative::median().fit(points),
    }
}

fn fit(method: Method, points: &Points<'_>) -> Dendrogram {
    try_fit(method, points, Euclidean).unwrap()
}

fn heights(tree: &Dendrogram) -> Vec<f64> {
    tree.merges().iter().map(|merge| merge.height).collect()
}

/// A cluster's rows, with the share that each has in its centre.
struct Cluster {
    rows: Vec<usize>,
    shares: Vec<f64>,
}

/// A linkage by its definition.
struct Definition<'a> {
    method: Method,
    points: &'a Points<'a>,
    matrix: Vec<Vec<f64>>,
}

impl Definition<'_> {
    fn weight(&self, cluster: &Cluster) -> f64 {
        cluster.rows.iter().map(|&row| self.points.weight(row)).sum()
    }

    fn center(&self, cluster: &Cluster) -> Vec<f64> {
        let mut center = vec![0.0; self.points.dimension()];
        for (&row, share) in cluster.rows.iter().zip(&cluster.shares) {
            for (sum, value) in center.iter_mut().zip(self.points.row(row)) {
                *sum += share * value;
            }
        }
        center
    }

    fn distance(&self, a: &Cluster, b: &Cluster) -> f64 {
        let mut nearest = f64::INFINITY;
        let mut farthest = 0.0_f64;
        let mut mean = 0.0;
        for (&i, share_in_a) in a.rows.iter().zip(&a.shares) {
            for (&j, share_in_b) in b.rows.iter().zip(&b.shares) {
                nearest = nearest.min(self.matrix[i][j]);
                farthest = farthest.max(self.matrix[i][j]);
                mean += share_in_a * share_in_b * self.matrix[i][j];
            }
        }
        let between_centers = || Euclidean.distance(&self.center(a), &self.center(b));
        match self.method {
            Method::Single => nearest,
            Method::Complete => farthest,
            Method::Average | Method::Weighted => mean,
            Method::Ward => {
                let harmonic_weight = 2.0 / (self.weight(a).recip() + self.weight(b).recip());
                between_centers() * harmonic_weight.sqrt()
            }
            _ => between_centers(),
        }
    }

    fn join(&self, a: Cluster, b: Cluster) -> Cluster {
        let share_of_a = match self.method {
            Method::Weighted | Method::Median => 0.5,
            _ => self.weight(&a) / (self.weight(&a) + self.weight(&b)),
        };
        let from_a = a.shares.iter().map(|share| share * share_of_a);
        let from_b = b.shares.iter().map(|share| share * (1.0 - share_of_a));
        Cluster { rows: [a.rows, b.rows].concat(), shares: from_a.chain(from_b).collect() }
    }
}

/// Replays the merges, and checks that each joins a closest pair of those that `may_join` allows,
/// at their distance. With ties many trees are right, and this accepts exactly those.
fn assert_is_greedy(
    tree: &Dendrogram,
    method: Method,
    points: &Points<'_>,
    metric: &dyn Metric,
    may_join: impl Fn(&[usize], &[usize]) -> bool,
) {
    assert_eq!(tree.len(), points.len());
    let definition = Definition { method, points, matrix: distance_matrix(points, metric) };
    let leaf = |row: usize| Some(Cluster { rows: vec![row], shares: vec![1.0] });
    let mut nodes: Vec<Option<Cluster>> = (0..points.len()).map(leaf).collect();
    for merge in tree.merges() {
        let live: Vec<&Cluster> = nodes.iter().flatten().collect();
        let mut least = f64::INFINITY;
        for (i, a) in live.iter().enumerate() {
            for b in live[..i].iter().filter(|b| may_join(&a.rows, &b.rows)) {
                least = least.min(definition.distance(a, b));
            }
        }
        let left = nodes[merge.left].take().unwrap();
        let right = nodes[merge.right].take().unwrap();
        assert!(merge.left < merge.right && may_join(&left.rows, &right.rows));
        assert_eq!(merge.size, left.rows.len() + right.rows.len());
        let distance = definition.distance(&left, &right);
        assert_abs_diff_eq!(merge.height, distance, epsilon = 1e-9 * (1.0 + least));
        assert_abs_diff_eq!(least, distance, epsilon = 1e-9 * (1.0 + least));
        nodes.push(Some(definition.join(left, right)));
    }
}

/// kodama's tree, as the rows of SciPy's linkage matrix one after another.
fn by_kodama(method: Method, matrix: &[Vec<f64>]) -> Vec<f64> {
    let upper = matrix.iter().enumerate().flat_map(|(i, row)| &row[i + 1..]);
    let mut condensed: Vec<f64> = upper.copied().collect();
    let tree = kodama::linkage(&mut condensed, matrix.len(), method.name().parse().unwrap());
    let as_row = |step: &kodama::Step<f64>| {
        [step.cluster1 as f64, step.cluster2 as f64, step.dissimilarity, step.size as f64]
    };
    tree.steps().iter().flat_map(as_row).collect()
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn every_linkage_merges_as_the_naive_one_does(
        points in weighted_points(75),
        name in any_metric(),
        plain: bool,
    ) {
        let metric = name.metric(&points)?;
        for method in LINKAGES {
            let tree = if plain {
                try_fit(method, &points, Plain(metric.clone()))
            } else {
                try_fit(method, &points, metric.clone())
            };
            let uses_metric = !matches!(method, Method::Ward | Method::Centroid | Method::Median);
            match metric.check(&points) {
                Err(undefined) if uses_metric => prop_assert_eq!(tree, Err(undefined)),
                _ => assert_is_greedy(&tree?, method, &points, &metric, |_, _| true),
            }
        }
    }

    #[test]
    fn constrained_ward_merges_as_the_naive_one_does(
        (points, links) in weighted_points_with(4..=45, any::<[Index; 2]>()),
    ) {
        // An edge from each row to an earlier one connects them all. A second goes anywhere.
        let mut edges = Vec::new();
        for (row, [earlier, other]) in links.iter().enumerate().skip(1) {
            edges.push([row, earlier.index(row)]);
            edges.push([row, other.index(points.len())]);
        }
        let touch = |a: &[usize], b: &[usize]| {
            let leads = |from: &usize, to: &usize| a.contains(from) && b.contains(to);
            edges.iter().any(|[x, y]| leads(x, y) || leads(y, x))
        };
        let tree = Agglomerative::ward().fit_connected(&points, &edges)?;
        assert_is_greedy(&tree, Method::Ward, &points, &Euclidean, touch);
        prop_assert!(Agglomerative::ward().fit_connected(&points, &edges[..2]).is_err());
    }

    #[test]
    fn larger_trees_equal_kodamas(points in generic_points(700)) {
        let matrix = distance_matrix(&points, &Euclidean);
        for method in LINKAGES {
            let found = fit(method, &points).to_scipy();
            assert_relative(found.as_flattened(), &by_kodama(method, &matrix), 1e-9);
        }
    }

    #[test]
    fn without_ties_row_order_does_not_matter_and_weights_equal_repeats(
        variants in generic_variants(120),
    ) {
        let Variants { points, order, weighted, repeated, .. } = variants;
        for method in LINKAGES {
            let tree = fit(method, &points);
            let shuffled = fit(method, &points.select(&order)?);
            assert_relative(&heights(&shuffled), &heights(&tree), 1e-10);
            let carried = labels_of(&order, tree.cut(3)?.labels());
            prop_assert_eq!(shuffled.cut(3)?, Partition::from_labels(carried));

            // The copies of a row merge first, at height 0.
            let copies = repeated.len() - points.len();
            let with_repeats = heights(&fit(method, &repeated));
            assert_relative(&with_repeats[copies..], &heights(&fit(method, &weighted)), 1e-10);
        }
    }

    #[test]
    fn cuts_nest_and_agree_with_heights_leaves_and_the_collapsed_tree(
        points in generic_points(90),
        method in prop::sample::select(&LINKAGES[..]),
    ) {
        let tree = fit(method, &points);
        let heights = heights(&tree);
        let top = tree.collapse(30);
        prop_assert_eq!(top.tree.len(), points.len().min(30));
        for k in 1..=points.len() {
            let cut = tree.cut(k)?;
            prop_assert_eq!(cut.k(), k);

            let left_to_right = labels_of(&tree.leaf_order(), cut.labels());
            prop_assert_eq!(left_to_right.chunk_by(|a, b| a == b).count(), k);
            if k <= top.tree.len() {
                let through_top = labels_of(top.leaves.labels(), top.tree.cut(k)?.labels());
                prop_assert_eq!(&Partition::from_labels(through_top), &cut);
            }
            if k < points.len() && heights.is_sorted() {
                prop_assert_eq!(tree.cut_at_height(heights[points.len() - k - 1])?, cut);
            }
        }
    }

    #[test]
    fn a_precomputed_matrix_gives_its_metrics_tree(points in generic_points(60)) {
        let matrix = Precomputed::new(distance_matrix(&points, &Cityblock).concat(), points.len())?;
        let looked_up = try_fit(Method::Average, &matrix.points(), matrix.clone())?;
        let measured = try_fit(Method::Average, &points, Cityblock)?;
        assert_relative(&heights(&looked_up), &heights(&measured), 1e-12);
    }
}

/// Half of Ward's squared heights add up to the total sum of squares, whatever the ties.
#[test]
fn ward_copes_with_chains_lattices_and_duplicates() {
    let widening: Vec<f64> = (0..3000).flat_map(|i| [1.01_f64.powi(i), 0.0]).collect();
    let lattice: Vec<f64> =
        (0..4900).flat_map(|i| [f64::from(i % 70), f64::from(i / 70)]).collect();
    for values in [widening, lattice, clouds(300, 2, 1).values().repeat(10)] {
        let points = Points::from_vec(values, 2).unwrap();
        let center = points.mean();
        let total: f64 = points.rows().map(|row| SquaredEuclidean.distance(row, &center)).sum();
        let heights = heights(&fit(Method::Ward, &points));
        let found: f64 = heights.iter().map(|height| height * height / 2.0).sum();
        assert_relative_eq!(found, total, max_relative = 1e-10);
    }
    let line = Points::from_vec((0..70).flat_map(|i| [1.3_f64.powi(i), 0.0]).collect(), 2).unwrap();
    assert_is_greedy(&fit(Method::Ward, &line), Method::Ward, &line, &Euclidean, |_, _| true);
}

#[test]
fn a_tree_with_an_inversion_is_cut_by_merge_order() {
    let triangle = Points::from_rows(&[0.0, 0.0, 1.0, 0.0, 0.5, 0.9], 2).unwrap();
    for method in [Method::Centroid, Method::Median] {
        let tree = fit(method, &triangle);
        assert_near(&heights(&tree), &[1.0, 0.9], 1e-15);
        assert_eq!(tree.cut(2).unwrap().labels(), [0, 0, 1]);
        assert_eq!(tree.cut_at_height(0.95).unwrap().k(), 3);
    }
}
