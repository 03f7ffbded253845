//! Distances, neighbours, scaling and principal components.

use approx::assert_abs_diff_eq;
use isoclime_cluster::*;
use isoclime_test_support::*;
use proptest::prelude::*;

#[test]
fn each_metric_on_one_pair() {
    let points = Points::from_rows(&[1.0, 2.0, 6.0, 4.0, 6.0, 6.0], 3).unwrap();
    let expected = [
        5.0,
        25.0,
        2.0,
        7.0,
        4.0,
        91_f64.cbrt(),
        (27_f64.sqrt() + 8.0).powf(1.0 / 1.5),
        1.0 - 52.0 / (41.0_f64 * 88.0).sqrt(),
        1.0 - 4.0 / (14.0_f64 * 8.0 / 3.0).sqrt(),
    ];
    let parsed = METRICS.map(|name| name.to_string().parse::<MetricName>().unwrap());
    assert_near(
        &parsed.map(|name| name.metric(&points).unwrap().distance(points.row(0), points.row(1))),
        &expected,
        1e-14,
    );
}

/// Each row's distances to the points from `start` on, in the data's units.
fn scanned(space: &Space<'_>, start: usize) -> Vec<Vec<f64>> {
    let mut found = vec![Vec::new(); space.len()];
    space.scan(&Vec::from_iter(0..space.len()), start..space.len(), |row, column, distances| {
        assert_eq!(column, start + found[row].len());
        found[row].extend(distances.iter().map(|&distance| space.restore(distance)));
    });
    found
}

/// The covariance of two columns whose means are 0.
fn covariance(scores: &Points<'_>, i: usize, j: usize) -> f64 {
    scores.rows().map(|row| row[i] * row[j]).sum::<f64>() / (scores.len() - 1) as f64
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn the_kernel_equals_each_metrics_definition(points in any_points(90), start in 0..4_usize) {
        for name in METRICS {
            let metric = name.metric(&points)?;
            let space = Space::new(&points, &metric);
            if name == MetricName::Correlation && points.dimension() == 1 {
                assert!(matches!(space, Err(ClusterError::Row { row: 0, .. })));
                continue;
            }
            let matrix = distance_matrix(&points, &metric);
            for (found, expected) in scanned(&space?, start).iter().zip(&matrix) {
                let scale = expected.iter().copied().fold(1.0, f64::max);
                assert_near(found, &expected[start..], 1e-13 * scale);
            }
        }
    }

    #[test]
    fn the_neighbour_search_equals_sorting_all_distances(
        points in any_points(400),
        count in 1..4_usize,
    ) {
        let rows = Vec::from_iter(0..points.len());
        for metric in [&SquaredEuclidean as &dyn Metric, &Cityblock, &Plain(Chebyshev)] {
            let neighbors = Space::new(&points, metric)?.neighbors(&rows, 0..rows.len(), count)?;
            let matrix = distance_matrix(&points, metric);
            prop_assert_eq!(neighbors.len(), rows.len() * count);
            for (row, list) in neighbors.chunks(count).enumerate() {
                let found: Vec<usize> = list.iter().map(|neighbor| neighbor.row).collect();
                prop_assert_eq!(found, &others_by_distance(row, &matrix[row])[..count]);
            }
        }
    }

    #[test]
    fn scaling_treats_weights_as_repeats(variants in generic_variants(40)) {
        let scores = Scaling::fit(&variants.weighted).transform(&variants.repeated)?;
        for column in 0..variants.points.dimension() {
            assert_abs_diff_eq!(mean(scores.rows().map(|row| row[column])), 0.0, epsilon = 1e-12);
            assert_abs_diff_eq!(covariance(&scores, column, column), 1.0, epsilon = 1e-12);
        }
    }

    #[test]
    fn principal_components_are_uncorrelated_and_lose_nothing(variants in generic_variants(40)) {
        let pca = Pca::fit(&variants.weighted)?;
        let variances = pca.variances();
        prop_assert!(variances.is_sorted_by(|a, b| a >= b));

        let scores = pca.transform(&variants.repeated, usize::MAX)?;
        let tolerance = 1e-10 * variances[0];
        for (i, &variance) in variances.iter().enumerate() {
            assert_abs_diff_eq!(covariance(&scores, i, i), variance, epsilon = tolerance);
            for j in 0..i {
                assert_abs_diff_eq!(covariance(&scores, i, j), 0.0, epsilon = tolerance);
            }
        }
        assert_near(pca.inverse_transform(&scores)?.values(), variants.repeated.values(), 1e-10);
    }
}

#[test]
fn means_and_axes_summed_in_parts_equal_the_plain_sums() {
    let len = 40_001;
    let weights: Vec<f64> = (0..len).map(|row| (1 + row % 7) as f64).collect();
    let total: f64 = weights.iter().sum();
    let points = clouds(len, 3, 1).with_weights(weights).unwrap();
    let sum = |term: &dyn Fn(usize) -> f64| {
        (0..len).map(|row| points.weight(row) * term(row)).sum::<f64>()
    };
    let pca = Pca::fit(&points).unwrap();
    let scores = pca.transform(&points, 3).unwrap();
    let variances = pca.variances();
    for j in 0..3 {
        assert_abs_diff_eq!(pca.mean()[j], sum(&|row| points.row(row)[j]) / total, epsilon = 1e-10);
        let variance = sum(&|row| scores.row(row)[j].powi(2)) / (total - 1.0);
        assert_abs_diff_eq!(variances[j], variance, epsilon = 1e-10 * variances[0]);
    }
}

#[test]
fn samples_draw_in_proportion_to_the_weights() {
    let points = clouds(3000, 2, 1)
        .with_weights((0..3000).map(|row| if row < 1000 { 8.0 } else { 1.0 }).collect::<Vec<_>>())
        .unwrap();
    let (rows, sample) = points.sample(2000, 5).unwrap();
    let heavy: f64 = (0..rows.len()).filter(|&i| rows[i] < 1000).map(|i| sample.weight(i)).sum();
    assert_eq!(sample.total_weight(), 2000.0);
    assert_abs_diff_eq!(heavy / 2000.0, 0.8, epsilon = 0.02);
}
