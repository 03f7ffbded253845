//! The validity indices against their definitions, with their bounds and invariances.

use approx::{assert_abs_diff_eq, assert_relative_eq};
use isoclime_cluster::*;
use isoclime_test_support::*;
use isoclime_validity::*;
use proptest::prelude::*;

/// Distances up to this are rounding, as between rows that lie in one direction.
const ROUNDING: f64 = 1e-20;

/// A tag for [`labelled`]. Twelve divides evenly among two, three or four clusters.
fn label() -> std::ops::Range<usize> {
    0..12
}

/// Makes labels for two to five clusters. The first has two rows, and the last may have only one.
fn labelled(points: impl Strategy<Value = Tagged<usize>>) -> impl Strategy<Value = Tagged<usize>> {
    let third_label = prop_oneof![2 => Just(1), 1 => Just(1000)];
    (points, 2..5_usize, third_label).prop_map(|((points, tags), k, third_label)| {
        let mut labels: Vec<usize> = tags.iter().map(|tag| tag % k).collect();
        labels[..3].copy_from_slice(&[0, 0, third_label]);
        (points, labels)
    })
}

fn any_labelled(most: usize) -> impl Strategy<Value = Tagged<usize>> {
    labelled(any_points_with(4..=most, label()))
}

fn labelled_variants(most: usize) -> impl Strategy<Value = (Variants, Vec<usize>)> {
    let points = labelled(generic_points_with(4..=most, label()));
    (points, prop::collection::vec(variation(), most)).prop_map(|((points, labels), mut tags)| {
        tags.truncate(points.len());
        (Variants::new((points, tags)), labels)
    })
}

fn is_undefined<T>(result: &Result<T, ValidityError>) -> bool {
    matches!(result, Err(ValidityError::Undefined { .. }))
}

/// Each pair of rows, once.
fn pairs(len: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..len).flat_map(|i| (0..i).map(move |j| (i, j)))
}

/// `None` where both mean distances are only rounding, whose ratio may be anything.
fn naive_width(row: usize, distances: &[f64], labels: &[usize]) -> Option<f64> {
    let mean_to = |label: usize| {
        let members = (0..labels.len()).filter(|&other| other != row && labels[other] == label);
        mean(members.map(|other| distances[other]))
    };
    let mut rivals = std::collections::BTreeSet::from_iter(labels.iter().copied());
    rivals.remove(&labels[row]);
    let a = mean_to(labels[row]);
    let b = rivals.into_iter().map(mean_to).fold(f64::INFINITY, f64::min);
    let is_alone = a.is_nan();
    if is_alone || a.max(b) == 0.0 {
        return Some(0.0);
    }
    (a.max(b) > ROUNDING).then(|| (b - a) / a.max(b))
}

fn naive_connectivity(matrix: &[Vec<f64>], labels: &[usize]) -> f64 {
    let mut penalty = 0.0;
    for (row, distances) in matrix.iter().enumerate() {
        for (neighbor, rank) in others_by_distance(row, distances).into_iter().zip(1..=10) {
            if labels[neighbor] != labels[row] {
                penalty += 1.0 / f64::from(rank);
            }
        }
    }
    penalty
}

/// One cluster's size and mean, and how its rows lie around that mean.
struct Spread {
    size: f64,
    center: Vec<f64>,
    mean_distance: f64,
    squares: f64,
}

fn spreads(points: &Points<'_>, labels: &[usize]) -> Vec<Spread> {
    let measure = |rows: &Vec<usize>| {
        let members = points.select(rows).unwrap();
        let center = members.mean();
        let distances = || members.rows().map(|row| Euclidean.distance(row, &center));
        let mean_distance = mean(distances());
        let squares = distances().map(|distance| distance * distance).sum();
        Spread { size: rows.len() as f64, center, mean_distance, squares }
    };
    Partition::from_labels(labels).members().iter().map(measure).collect()
}

/// `None` if two clusters have the same mean, but for rounding.
fn naive_davies_bouldin(clusters: &[Spread]) -> Option<f64> {
    let mut worst = vec![0.0_f64; clusters.len()];
    for (i, j) in pairs(clusters.len()) {
        let square = SquaredEuclidean.distance(&clusters[i].center, &clusters[j].center);
        if square <= ROUNDING {
            return None;
        }
        let likeness = (clusters[i].mean_distance + clusters[j].mean_distance) / square.sqrt();
        worst[i] = worst[i].max(likeness);
        worst[j] = worst[j].max(likeness);
    }
    Some(mean(worst))
}

/// The gap's W: over the clusters, the weighted distances between pairs over the cluster's weight.
fn naive_w(points: &Points<'_>, partition: &Partition, metric: &dyn Metric) -> f64 {
    let of_cluster = |rows: &Vec<usize>| {
        let members = points.select(rows).unwrap();
        let of_pair = |(i, j): (usize, usize)| {
            members.weight(i) * members.weight(j) * metric.distance(members.row(i), members.row(j))
        };
        pairs(members.len()).map(of_pair).sum::<f64>() / members.total_weight()
    };
    partition.members().iter().map(of_cluster).sum()
}

fn scores(points: &Points<'_>, labels: &[usize]) -> Scores {
    Scorer::new(points, &Euclidean).unwrap().score(labels).unwrap()
}

#[track_caller]
fn assert_same_index(index: Index, found: Scores, expected: Scores, share: f64) {
    let [found, expected] = [found, expected].map(|scores| scores.get(index).unwrap());
    assert_relative_eq!(found, expected, epsilon = 0.0, max_relative = share);
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn the_silhouette_equals_its_definition(
        (points, labels) in any_labelled(300),
        name in any_metric(),
    ) {
        let metric = name.metric(&points)?;
        let matrix = distance_matrix(&points, &metric);
        for metric in [&metric as &dyn Metric, &Plain(&metric)] {
            let found = silhouette(&points, &labels, metric);
            if let Err(undefined) = metric.check(&points) {
                prop_assert_eq!(found, Err(undefined.into()));
                continue;
            }
            let found = found?;
            prop_assert!(found.widths().iter().all(|width| width.abs() <= 1.0));

            let width = |row: usize| {
                naive_width(row, &matrix[row], &labels).unwrap_or(found.widths()[row])
            };
            let expected: Vec<f64> = (0..labels.len()).map(width).collect();
            assert_near(found.widths(), &expected, 1e-9);

            let in_first = (0..labels.len()).filter(|&row| labels[row] == 0);
            let mean_in_first = mean(in_first.map(|row| expected[row]));
            assert_abs_diff_eq!(found.cluster_means()[0], mean_in_first, epsilon = 1e-9);
            assert_abs_diff_eq!(found.mean(), mean(expected), epsilon = 1e-9);
        }
    }

    #[test]
    fn dunn_and_connectivity_equal_their_definitions(
        (points, labels) in any_labelled(300),
        which in 0..3_usize,
    ) {
        let metric = [&SquaredEuclidean as &dyn Metric, &Cityblock, &Plain(Chebyshev)][which];
        let matrix = distance_matrix(&points, metric);
        let mut gap = f64::INFINITY;
        let mut diameter = 0.0_f64;
        for (i, j) in pairs(labels.len()) {
            if labels[i] == labels[j] {
                diameter = diameter.max(matrix[i][j]);
            } else {
                gap = gap.min(matrix[i][j]);
            }
        }
        let found = dunn(&points, &labels, metric);
        if diameter > 0.0 {
            assert_relative_eq!(found?, gap / diameter, epsilon = 0.0, max_relative = 1e-12);
        } else {
            prop_assert!(is_undefined(&found));
        }

        let found = connectivity(&points, &labels, metric)?;
        assert_relative_eq!(found, naive_connectivity(&matrix, &labels), max_relative = 1e-12);
        prop_assert!((0.0..2.93 * labels.len() as f64).contains(&found));
        prop_assert_eq!(connectivity(&points, &vec![0; labels.len()], metric)?, 0.0);
    }

    #[test]
    fn calinski_harabasz_and_davies_bouldin_equal_their_definitions(
        (points, labels) in any_labelled(200),
    ) {
        let clusters = spreads(&points, &labels);
        let center = points.mean();
        let off_center = |own: &Spread| own.size * SquaredEuclidean.distance(&own.center, &center);
        let between: f64 = clusters.iter().map(off_center).sum();
        let within: f64 = clusters.iter().map(|own| own.squares).sum();

        let dispersion = Dispersion::new(&points, &labels)?;
        assert_relative_eq!(dispersion.inertia(), within, epsilon = 0.0, max_relative = 1e-9);
        if between > ROUNDING {
            let shares: f64 = dispersion.column_shares().iter().sum();
            assert_abs_diff_eq!(shares, 1.0, epsilon = 1e-9);
        }

        let found = calinski_harabasz(&points, &labels);
        if within > 0.0 {
            let k = clusters.len() as f64;
            let expected = (between / (k - 1.0)) / (within / (points.len() as f64 - k));
            assert_relative_eq!(found?, expected, epsilon = ROUNDING, max_relative = 1e-9);
        } else {
            prop_assert!(is_undefined(&found));
        }

        let found = davies_bouldin(&points, &labels);
        match naive_davies_bouldin(&clusters) {
            Some(index) => assert_relative_eq!(found?, index, epsilon = 0.0, max_relative = 1e-9),
            // If rounding parts the two means, the index divides by that rounding.
            None => prop_assert!(is_undefined(&found) || found? > 1e12),
        }
    }

    #[test]
    fn no_index_depends_on_unit_origin_row_order_or_the_names_of_labels(
        (variants, labels) in labelled_variants(120),
        exponent in -200..200_i32,
    ) {
        let Variants { points, order, .. } = variants;
        let moved = mapped(&points.select(&order)?, |value| (value + 50.0) * 10_f64.powi(exponent));
        let renamed: Vec<usize> = order.iter().map(|&row| 5000 - labels[row]).collect();
        let found = scores(&moved, &renamed);
        let expected = scores(&points, &labels);
        for &index in Index::ALL {
            assert_same_index(index, found, expected, 1e-8);
        }
    }

    #[test]
    fn weights_are_repeats_except_in_dunn_and_connectivity(
        (variants, labels) in labelled_variants(80),
    ) {
        let Variants { points, weighted, repeated, sources, .. } = variants;
        let repeated_labels = labels_of(&sources, &labels);
        let found = scores(&weighted, &labels);
        for index in [Index::Silhouette, Index::CalinskiHarabasz, Index::DaviesBouldin] {
            assert_same_index(index, found, scores(&repeated, &repeated_labels), 1e-9);
        }
        for index in [Index::Dunn, Index::Connectivity] {
            assert_same_index(index, found, scores(&points, &labels), 1e-9);
        }

        // Under squared distances the silhouette takes another path, through the means.
        let of_weights = silhouette(&weighted, &labels, SquaredEuclidean)?;
        let of_repeats = silhouette(&repeated, &repeated_labels, SquaredEuclidean)?;
        assert_abs_diff_eq!(of_weights.mean(), of_repeats.mean(), epsilon = 1e-10);
    }

    #[test]
    fn the_adjusted_rand_index_equals_counting_pairs(
        rows in prop::collection::vec((0..4_usize, 0..3_usize), 12..60),
    ) {
        let (first, second): (Vec<usize>, Vec<usize>) = rows.iter().copied().unzip();
        let count = |together: [bool; 2]| {
            let matches = |&(i, j): &(usize, usize)| {
                [first[i] == first[j], second[i] == second[j]] == together
            };
            pairs(rows.len()).filter(matches).count() as f64
        };
        let both = count([true, true]);
        let only_first = count([true, false]);
        let only_second = count([false, true]);
        let neither = count([false, false]);
        let scale = (both + only_first) * (only_first + neither)
            + (both + only_second) * (only_second + neither);
        let expected = 2.0 * (both * neither - only_first * only_second) / scale;

        assert_abs_diff_eq!(adjusted_rand_index(&first, &second)?, expected, epsilon = 1e-12);
        assert_abs_diff_eq!(adjusted_rand_index(&second, &first)?, expected, epsilon = 1e-12);
        assert_abs_diff_eq!(adjusted_rand_index(&first, &first)?, 1.0, epsilon = 1e-12);
        let counts = Contingency::new(&first, &second)?.counts();
        prop_assert_eq!(counts.concat().iter().sum::<usize>(), rows.len());
    }

    #[test]
    fn the_gaps_dispersion_equals_its_definition(points in weighted_points(150)) {
        let scaled = mapped(&points, |value| value * 1024.0);
        let method = HkMeans::default();
        let powers = [(Power::One, &Euclidean as &dyn Metric), (Power::Two, &SquaredEuclidean)];
        for (power, metric) in powers {
            let gap = Gap::new(2..=2).references(3).power(power);
            let curve = gap.fit(&points, &method);
            let partition = match method.partition(&points, 2) {
                Ok(partition) => partition,
                Err(all_rows_are_equal) => {
                    prop_assert_eq!(curve, Err(all_rows_are_equal.into()));
                    continue;
                }
            };
            // With only two distinct rows W is 0. `relative_eq` takes equal infinities as equal.
            let found = *curve?.at(2).unwrap();
            let log_w = naive_w(&points, &partition, metric).ln();
            assert_relative_eq!(found.log_w, log_w, epsilon = 1e-9, max_relative = 0.0);
            let rescaled = *gap.fit(&scaled, &method)?.at(2).unwrap();
            assert_relative_eq!(rescaled.gap, found.gap, epsilon = 1e-9, max_relative = 0.0);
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
    let on_line = Hopkins::new().sample_size(4000).fit(&line).unwrap();
    assert_abs_diff_eq!(on_line, 0.2, epsilon = 0.005);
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
    assert_abs_diff_eq!(values[0], 0.5, epsilon = 0.02);
    assert!((0.75..1.0).contains(&Hopkins::new().fit(&clouds(2000, 5, 1)).unwrap()));
}

#[test]
fn a_lone_row_scores_zero_though_it_weighs_a_little_more_than_one() {
    let points =
        Points::from_rows(&[0.0, 2.0, 10.0], 1).unwrap().with_weights(&[0.7, 0.7, 1.6]).unwrap();
    assert_eq!(silhouette(&points, &[0, 0, 1], Euclidean).unwrap().widths()[2], 0.0);
}
