//! Agglomerative clustering.

use isoclime::cluster::Dendrogram;
use isoclime::prelude::*;
use isoclime_tests::*;
use proptest::prelude::*;

const LINKAGES: [Method; 7] = [
    Method::Single,
    Method::Complete,
    Method::Average,
    Method::Weighted,
    Method::Ward,
    Method::Centroid,
    Method::Median,
];

fn fit(method: Method, points: &Points<'_>, metric: impl Metric + 'static) -> Dendrogram {
    let tree = match method {
        Method::Single => Agglomerative::single().metric(metric).fit(points),
        Method::Complete => Agglomerative::complete().metric(metric).fit(points),
        Method::Average => Agglomerative::average().metric(metric).fit(points),
        Method::Weighted => Agglomerative::weighted().metric(metric).fit(points),
        Method::Ward => Agglomerative::ward().fit(points),
        Method::Centroid => Agglomerative::centroid().fit(points),
        _ => Agglomerative::median().fit(points),
    };
    tree.unwrap()
}

fn heights(tree: &Dendrogram) -> Vec<f64> {
    tree.merges().iter().map(|merge| merge.height).collect()
}

/// Replays the merges, and checks that each joins a closest pair of those that `may_join` allows,
/// at their distance. With ties many trees are right, and this accepts exactly those.
pub fn assert_is_greedy(
    tree: &Dendrogram,
    method: Method,
    points: &Points<'_>,
    metric: &dyn Metric,
    may_join: impl Fn(&[usize], &[usize]) -> bool,
) {
    let matrix = distance_matrix(points, metric);
    // Each cluster's rows, with the share that each has in its centre.
    let mut clusters: Vec<Option<(Vec<usize>, Vec<f64>)>> =
        (0..points.len()).map(|row| Some((vec![row], vec![1.0]))).collect();
    let weight = |rows: &[usize]| rows.iter().map(|&row| points.weight(row)).sum::<f64>();
    let distance = |a: &(Vec<usize>, Vec<f64>), b: &(Vec<usize>, Vec<f64>)| {
        let center = |(rows, shares): &(Vec<usize>, Vec<f64>)| {
            (0..points.dimension())
                .map(|j| {
                    rows.iter().zip(shares).map(|(&row, share)| share * points.row(row)[j]).sum()
                })
                .collect::<Vec<f64>>()
        };
        let pairs = a.0.iter().zip(&a.1).flat_map(|(&i, p)| {
            b.0.iter().zip(&b.1).map(|(&j, q)| (matrix[i][j], p * q)).collect::<Vec<_>>()
        });
        match method {
            Method::Single => pairs.map(|pair| pair.0).fold(f64::INFINITY, f64::min),
            Method::Complete => pairs.map(|pair| pair.0).fold(0.0, f64::max),
            Method::Average | Method::Weighted => {
                pairs.map(|(distance, share)| distance * share).sum()
            }
            Method::Ward => {
                Euclidean.distance(&center(a), &center(b))
                    * (2.0 / (weight(&a.0).recip() + weight(&b.0).recip())).sqrt()
            }
            _ => Euclidean.distance(&center(a), &center(b)),
        }
    };
    assert_eq!(tree.len(), points.len());
    for merge in tree.merges() {
        let live: Vec<_> = clusters.iter().flatten().collect();
        let pairs = live
            .iter()
            .enumerate()
            .flat_map(|(i, a)| live[..i].iter().map(move |b| (a, b)))
            .filter(|(a, b)| may_join(&a.0, &b.0));
        let least = pairs.map(|(a, b)| distance(a, b)).fold(f64::INFINITY, f64::min);
        let (a, b) = (clusters[merge.left].take().unwrap(), clusters[merge.right].take().unwrap());
        assert!(
            may_join(&a.0, &b.0) && merge.left < merge.right && merge.size == a.0.len() + b.0.len()
        );
        assert_near(&[merge.height, least], &[distance(&a, &b); 2], 1e-9 * (1.0 + least));
        let first = if matches!(method, Method::Weighted | Method::Median) {
            0.5
        } else {
            weight(&a.0) / (weight(&a.0) + weight(&b.0))
        };
        let shares =
            a.1.iter()
                .map(|share| share * first)
                .chain(b.1.iter().map(|share| share * (1.0 - first)))
                .collect();
        clusters.push(Some(([a.0, b.0].concat(), shares)));
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn every_linkage_merges_as_the_naive_one_does(points in weighted_points(75), name in prop::sample::select(&METRICS[..]), plain: bool) {
        for method in LINKAGES {
            let metric = name.metric(&points)?;
            let tree = if plain { fit(method, &points, Plain(metric.clone())) } else { fit(method, &points, metric.clone()) };
            assert_is_greedy(&tree, method, &points, &metric, |_, _| true);
        }
    }

    #[test]
    fn larger_trees_equal_kodamas(points in generic_points(700)) {
        use kodama::Method::*;
        let matrix = distance_matrix(&points, &Euclidean);
        let condensed: Vec<f64> = matrix.iter().enumerate().flat_map(|(i, row)| &row[i + 1..]).copied().collect();
        for (method, theirs) in LINKAGES.into_iter().zip([Single, Complete, Average, Weighted, Ward, Centroid, Median]) {
            let expected = kodama::linkage(&mut condensed.clone(), points.len(), theirs);
            let expected = expected.steps().iter().flat_map(|step| [step.cluster1 as f64, step.cluster2 as f64, step.dissimilarity, step.size as f64]);
            assert_relative(fit(method, &points, Euclidean).to_scipy().as_flattened(), &expected.collect::<Vec<_>>(), 1e-9);
        }
    }

    #[test]
    fn without_ties_row_order_does_not_matter_and_weights_equal_repeats(points in generic_points(120), seed: u64) {
        let (order, (weighted, repeated, _)) = (Draws::new(seed).permutation(points.len()), weighted_and_repeated(&points, seed));
        for method in LINKAGES {
            let (tree, shuffled) = (fit(method, &points, Euclidean), fit(method, &points.select(&order)?, Euclidean));
            assert_relative(&heights(&shuffled), &heights(&tree), 1e-10);
            let labels = tree.cut(3)?;
            prop_assert_eq!(shuffled.cut(3)?, Partition::from_labels(order.iter().map(|&row| labels.labels()[row])));
            let copies = repeated.len() - points.len();
            assert_relative(&heights(&fit(method, &repeated, Euclidean))[copies..], &heights(&fit(method, &weighted, Euclidean)), 1e-10);
        }
    }

    #[test]
    fn cuts_nest_and_agree_with_heights_leaves_and_the_collapsed_tree(points in generic_points(90), method in prop::sample::select(&LINKAGES[..])) {
        let tree = fit(method, &points, Euclidean);
        let (order, top) = (tree.leaf_order(), tree.collapse(30));
        prop_assert_eq!(top.tree.len(), points.len().min(30));
        for k in 1..=points.len() {
            let cut = tree.cut(k)?;
            prop_assert_eq!(cut.k(), k);
            prop_assert_eq!(order.chunk_by(|&a, &b| cut.labels()[a] == cut.labels()[b]).count(), k);
            if k <= top.tree.len() {
                let coarse = top.tree.cut(k)?;
                prop_assert_eq!(&Partition::from_labels(top.leaves.labels().iter().map(|&leaf| coarse.labels()[leaf])), &cut);
            }
            if k < points.len() && heights(&tree).is_sorted() {
                prop_assert_eq!(tree.cut_at_height(heights(&tree)[points.len() - k - 1])?, cut);
            }
        }
    }

    #[test]
    fn a_precomputed_matrix_gives_its_metrics_tree(points in generic_points(60)) {
        let matrix = Precomputed::new(distance_matrix(&points, &Cityblock).concat(), points.len())?;
        assert_relative(&heights(&fit(Method::Average, &matrix.points(), matrix.clone())), &heights(&fit(Method::Average, &points, Cityblock)), 1e-12);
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
        let found = heights(&fit(Method::Ward, &points, Euclidean));
        let total: f64 = points
            .rows()
            .map({
                let center = points.mean();
                move |row| SquaredEuclidean.distance(row, &center)
            })
            .sum();
        assert_relative(&[found.iter().map(|height| height * height / 2.0).sum()], &[total], 1e-10);
    }
    let line = Points::from_vec((0..70).flat_map(|i| [1.3_f64.powi(i), 0.0]).collect(), 2).unwrap();
    assert_is_greedy(
        &fit(Method::Ward, &line, Euclidean),
        Method::Ward,
        &line,
        &Euclidean,
        |_, _| true,
    );
}

#[test]
fn a_tree_with_an_inversion_is_cut_by_merge_order() {
    let triangle = Points::from_rows(&[0.0, 0.0, 1.0, 0.0, 0.5, 0.9], 2).unwrap();
    for method in [Method::Centroid, Method::Median] {
        let tree = fit(method, &triangle, Euclidean);
        assert_near(&heights(&tree), &[1.0, 0.9], 1e-15);
        assert_eq!(tree.cut(2).unwrap().labels(), [0, 0, 1]);
        assert_eq!(tree.cut_at_height(0.95).unwrap().k(), 3);
    }
}
