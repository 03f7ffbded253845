//! Distances, neighbours, scaling and principal components.

use isoclime::cluster::Space;
use isoclime::prelude::*;
use isoclime_tests::*;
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

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn the_kernel_equals_each_metrics_definition(points in any_points(90), start in 0..4_usize) {
        for name in METRICS {
            let metric = name.metric(&points)?;
            let (space, expected, rows) = (Space::new(&points, &metric)?, distance_matrix(&points, &metric), Vec::from_iter(0..points.len()));
            let mut found = vec![Vec::new(); points.len()];
            space.scan(&rows, start..points.len(), |row, column, distances| {
                assert_eq!(column, start + found[row].len());
                found[row].extend(distances.iter().map(|&distance| space.restore(distance)));
            });
            for (found, expected) in found.iter().zip(&expected) {
                assert_near(found, &expected[start..], 1e-13 * expected.iter().copied().fold(1.0, f64::max));
            }
        }
    }

    #[test]
    fn the_neighbour_search_equals_sorting_all_distances(points in any_points(400), count in 1..4_usize) {
        let rows = Vec::from_iter(0..points.len());
        for metric in [&SquaredEuclidean as &dyn Metric, &Cityblock, &Plain(Chebyshev)] {
            let found = Space::new(&points, metric)?.neighbors(&rows, 0..rows.len(), count)?;
            for (row, distances) in distance_matrix(&points, metric).iter().enumerate() {
                let mut others: Vec<usize> = rows.iter().copied().filter(|&other| other != row).collect();
                others.sort_by(|&a, &b| distances[a].total_cmp(&distances[b]));
                prop_assert_eq!(found[row * count..][..count].iter().map(|neighbor| neighbor.row).collect::<Vec<_>>(), &others[..count]);
            }
        }
    }

    #[test]
    fn scaling_treats_weights_as_repeats(points in generic_points(40), seed: u64) {
        let (weighted, repeated, _) = weighted_and_repeated(&points, seed);
        let scores = Scaling::fit(&weighted).transform(&mapped(&repeated, |value| value))?;
        for column in 0..points.dimension() {
            let values = || scores.rows().map(|row| row[column]);
            assert_near(&[mean(values()), values().map(|value| value * value).sum::<f64>() / (scores.len() - 1) as f64], &[0.0, 1.0], 1e-12);
        }
    }

    #[test]
    fn principal_components_are_uncorrelated_and_lose_nothing(points in generic_points(40), seed: u64) {
        let (weighted, repeated, _) = weighted_and_repeated(&points, seed);
        let pca = Pca::fit(&weighted)?;
        let (scores, variances) = (pca.transform(&repeated, usize::MAX)?, pca.variances());
        prop_assert!(variances.is_sorted_by(|a, b| a >= b));
        for (i, j) in (0..variances.len()).flat_map(|i| (0..=i).map(move |j| (i, j))) {
            let covariance = scores.rows().map(|row| row[i] * row[j]).sum::<f64>() / (scores.len() - 1) as f64;
            assert_near(&[covariance], &[if i == j { variances[i] } else { 0.0 }], 1e-10 * variances[0]);
        }
        assert_near(pca.inverse_transform(&scores)?.values(), repeated.values(), 1e-10);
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
    let (scores, variances) = (pca.transform(&points, 3).unwrap(), pca.variances());
    for j in 0..3 {
        assert_near(&[pca.mean()[j]], &[sum(&|row| points.row(row)[j]) / total], 1e-10);
        let variance = sum(&|row| scores.row(row)[j].powi(2)) / (total - 1.0);
        assert_near(&[variances[j]], &[variance], 1e-10 * variances[0]);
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
    assert_near(&[heavy / 2000.0], &[0.8], 0.02);
}
