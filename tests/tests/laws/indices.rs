//! The validity indices against their definitions, with their bounds and invariances.

use isoclime::prelude::*;
use isoclime::validity::{Dispersion, Power};
use isoclime_tests::*;
use proptest::prelude::*;

/// Points with labels for two to five clusters, of which the last may be a singleton.
fn labelled(
    points: impl Strategy<Value = Points<'static>>,
) -> impl Strategy<Value = (Points<'static>, Vec<usize>)> {
    (points, 2..5_usize, any::<u64>()).prop_map(|(points, k, seed)| {
        let mut draws = Draws::new(seed);
        let mut labels: Vec<usize> = (0..points.len()).map(|_| draws.below(k)).collect();
        labels[..3].copy_from_slice(&[0, 0, if seed % 3 == 0 { 1000 } else { 1 }]);
        (points, labels)
    })
}

fn naive_widths(matrix: &[Vec<f64>], labels: &[usize]) -> Vec<f64> {
    let width = |(i, row): (usize, &Vec<f64>)| {
        let mean_to = |label: usize| {
            mean((0..labels.len()).filter(|&j| j != i && labels[j] == label).map(|j| row[j]))
        };
        let others = std::collections::BTreeSet::from_iter(
            labels.iter().copied().filter(|&label| label != labels[i]),
        );
        let (a, b) =
            (mean_to(labels[i]), others.into_iter().map(mean_to).fold(f64::INFINITY, f64::min));
        if a.is_nan() || a.max(b) < 1e-20 { 0.0 } else { (b - a) / a.max(b) }
    };
    matrix.iter().enumerate().map(width).collect()
}

fn all_scores(points: &Points<'_>, labels: &[usize]) -> Vec<f64> {
    let scores = Scorer::new(points, &Euclidean).unwrap().score(labels).unwrap();
    Index::ALL.iter().map(|&index| scores.get(index).unwrap()).collect()
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn the_silhouette_equals_its_definition((points, labels) in labelled(any_points(300)), name in prop::sample::select(&METRICS[..])) {
        let metric = name.metric(&points)?;
        let expected = naive_widths(&distance_matrix(&points, &metric), &labels);
        for found in [silhouette(&points, &labels, &metric)?, silhouette(&points, &labels, Plain(&metric))?] {
            assert_near(found.widths(), &expected, 1e-9);
            prop_assert!(found.widths().iter().all(|width| width.abs() <= 1.0));
            let first = mean((0..labels.len()).filter(|&row| labels[row] == 0).map(|row| expected[row]));
            assert_near(&[found.mean(), found.cluster_means()[0]], &[mean(expected.clone()), first], 1e-9);
        }
    }

    #[test]
    fn dunn_and_connectivity_equal_their_definitions((points, labels) in labelled(any_points(300)), which in 0..3_usize) {
        let metric = [&SquaredEuclidean as &dyn Metric, &Cityblock, &Plain(Chebyshev)][which];
        let matrix = distance_matrix(&points, metric);
        let pairs = |same: bool| (0..labels.len()).flat_map(|i| (0..i).map(move |j| (i, j))).filter(|&(i, j)| (labels[i] == labels[j]) == same).map(|(i, j)| matrix[i][j]).collect::<Vec<_>>();
        let (gap, diameter) = (pairs(false).into_iter().fold(f64::INFINITY, f64::min), pairs(true).into_iter().fold(0.0, f64::max));
        match dunn(&points, &labels, metric) {
            Ok(index) => assert_relative(&[index], &[gap / diameter], 1e-12),
            Err(_) => prop_assert_eq!(diameter, 0.0),
        }
        let penalty = |i: usize| {
            let mut others: Vec<usize> = (0..labels.len()).filter(|&j| j != i).collect();
            others.sort_by(|&a, &b| matrix[i][a].total_cmp(&matrix[i][b]));
            others.iter().zip(1..=10).filter(|&(&j, _)| labels[j] != labels[i]).map(|(_, rank)| 1.0 / f64::from(rank)).sum::<f64>()
        };
        let found = connectivity(&points, &labels, metric)?;
        assert_relative(&[found], &[(0..labels.len()).map(penalty).sum()], 1e-12);
        prop_assert!((0.0..2.93 * labels.len() as f64).contains(&found) && connectivity(&points, &vec![0; labels.len()], metric)? == 0.0);
    }

    #[test]
    fn calinski_harabasz_and_davies_bouldin_equal_their_definitions((points, labels) in labelled(any_points(200).prop_filter("room to vary", |points| points.len() > 30))) {
        let clusters: Vec<Points<'_>> = Partition::from_labels(&labels).members().iter().map(|rows| points.select(rows).unwrap()).collect();
        let lengths = |part: &Points<'_>| part.rows().map(|row| Euclidean.distance(row, &part.mean())).collect::<Vec<_>>();
        let squares = |part: &Points<'_>| lengths(part).iter().map(|length| length * length).sum::<f64>();
        let (within, k, n) = (clusters.iter().map(squares).sum::<f64>(), clusters.len() as f64, points.len() as f64);
        let worst = |a: usize| {
            let likeness = |b: usize| (mean(lengths(&clusters[a])) + mean(lengths(&clusters[b]))) / Euclidean.distance(&clusters[a].mean(), &clusters[b].mean());
            (0..clusters.len()).filter(|&b| b != a).map(likeness).fold(0.0, f64::max)
        };
        let expected = [within, (squares(&points) - within) / (k - 1.0) / (within / (n - k)), mean((0..clusters.len()).map(worst)), 1.0];
        let dispersion = Dispersion::new(&points, &labels)?;
        assert_relative(&[dispersion.inertia(), calinski_harabasz(&points, &labels)?, davies_bouldin(&points, &labels)?, dispersion.column_shares().iter().sum()], &expected, 1e-9);
    }

    #[test]
    fn no_index_depends_on_unit_origin_row_order_or_the_names_of_labels((points, labels) in labelled(generic_points(120)), seed: u64, exponent in -200..200_i32) {
        let (expected, order) = (all_scores(&points, &labels), Draws::new(seed).permutation(points.len()));
        let moved = mapped(&points.select(&order)?, |value| (value + 50.0) * 10_f64.powi(exponent));
        assert_relative(&all_scores(&moved, &order.iter().map(|&row| 5000 - labels[row]).collect::<Vec<_>>()), &expected, 1e-8);
    }

    #[test]
    fn weights_are_repeats_except_in_dunn_and_connectivity((points, labels) in labelled(generic_points(80)), seed: u64) {
        let (weighted, repeated, sources) = weighted_and_repeated(&points, seed);
        let repeated_labels: Vec<usize> = sources.iter().map(|&row| labels[row]).collect();
        let (plain, many) = (all_scores(&points, &labels), all_scores(&repeated, &repeated_labels));
        assert_relative(&all_scores(&weighted, &labels), &[many[0], plain[1], plain[2], many[3], many[4]], 1e-9);
        assert_near(&[silhouette(&weighted, &labels, SquaredEuclidean)?.mean()], &[silhouette(&repeated, &repeated_labels, SquaredEuclidean)?.mean()], 1e-10);
    }

    #[test]
    fn the_adjusted_rand_index_equals_counting_pairs(pairs in prop::collection::vec((0..4_usize, 0..3_usize), 12..60)) {
        let (first, second): (Vec<usize>, Vec<usize>) = pairs.iter().copied().unzip();
        let count = |in_first: bool, in_second: bool| {
            (0..pairs.len()).flat_map(|i| (0..i).map(move |j| (i, j))).filter(|&(i, j)| (first[i] == first[j], second[i] == second[j]) == (in_first, in_second)).count() as f64
        };
        let (a, b, c, d) = (count(true, true), count(true, false), count(false, true), count(false, false));
        let expected = 2.0 * (a * d - b * c) / ((a + b) * (b + d) + (a + c) * (c + d));
        assert_near(&[adjusted_rand_index(&first, &second)?, adjusted_rand_index(&second, &first)?, adjusted_rand_index(&first, &first)?], &[expected, expected, 1.0], 1e-12);
        prop_assert_eq!(Contingency::new(&first, &second)?.counts().concat().iter().sum::<usize>(), pairs.len());
    }

    #[test]
    fn the_gaps_dispersion_equals_its_definition(points in weighted_points(150).prop_filter("room to vary", |points| points.len() > 30)) {
        let partition = HkMeans::new(2).fit(&points)?.into_partition();
        for (power, metric) in [(Power::One, &Euclidean as &dyn Metric), (Power::Two, &SquaredEuclidean)] {
            let matrix = distance_matrix(&points, metric);
            let of_cluster = |rows: &Vec<usize>| {
                let pairs = rows.iter().flat_map(|&i| rows.iter().map(move |&j| (i, j))).map(|(i, j)| points.weight(i) * points.weight(j) * matrix[i][j]);
                pairs.sum::<f64>() / (2.0 * rows.iter().map(|&row| points.weight(row)).sum::<f64>())
            };
            let gap = Gap::new(2..=2).references(3).power(power);
            let [plain, scaled] = [&points, &mapped(&points, |value| value * 1024.0)].map(|points| *gap.fit(points, &HkMeans::default()).unwrap().at(2).unwrap());
            assert_near(&[plain.log_w, scaled.gap], &[partition.members().iter().map(of_cluster).sum::<f64>().ln(), plain.gap], 1e-9);
        }
    }
}

#[test]
fn no_index_depends_on_the_thread_count() {
    let points = clouds(3000, 4, 2);
    let [one, three] = [1, 3].map(|threads| {
        on_threads(threads, || {
            (
                KSelection::new(2..=4)
                    .gap(Some(Gap::default().references(4)))
                    .fit(&points, &KMeans::default())
                    .unwrap(),
                Hopkins::new().fit(&points).unwrap(),
            )
        })
    });
    assert!(one == three);
}

/// Rows one apart on a line are 1 from their neighbours, and a uniform point is 1/4 from a row.
#[test]
fn hopkins_has_its_known_values() {
    let line = Points::from_vec((0..4000).map(f64::from).collect(), 1).unwrap();
    assert_near(&[Hopkins::new().sample_size(4000).fit(&line).unwrap()], &[0.2], 0.005);
    // On a square lattice the mean squared distance to a row is 1/6, and the mean distance 0.3826.
    let lattice = Points::from_vec(
        (0..3600).flat_map(|i| [f64::from(i % 60), f64::from(i / 60)]).collect(),
        2,
    )
    .unwrap();
    let found = [false, true].map(|squared| {
        Hopkins::new().sample_size(3600).dimension_exponent(squared).fit(&lattice).unwrap()
    });
    assert_near(&found, &[0.3826 / 1.3826, 1.0 / 7.0], 0.005);

    let mut draws = Draws::new(1);
    let uniform = Points::from_vec((0..15_000).map(|_| draws.uniform()).collect(), 3).unwrap();
    let values = [1.0, 1e-200, 1e200]
        .map(|unit| Hopkins::new().fit(&mapped(&uniform, |value| value * unit)).unwrap());
    assert_near(&values, &[values[0]; 3], 1e-12);
    assert_near(&values[..1], &[0.5], 0.02);
    assert!((0.75..1.0).contains(&Hopkins::new().fit(&clouds(2000, 5, 1)).unwrap()));
}

#[test]
fn a_lone_row_scores_zero_though_it_weighs_a_little_more_than_one() {
    let points =
        Points::from_rows(&[0.0, 2.0, 10.0], 1).unwrap().with_weights(&[0.7, 0.7, 1.6]).unwrap();
    assert_eq!(silhouette(&points, &[0, 0, 1], Euclidean).unwrap().widths()[2], 0.0);
}
