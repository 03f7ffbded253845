//! Inputs that break other libraries give the right answer, or an error that names the row.

use approx::assert_relative_eq;
use isoclime_cluster::*;
use isoclime_test_support::*;

/// Each method under each metric that it accepts.
fn all_clusterers(points: &Points<'_>) -> Vec<(String, Box<dyn Clusterer>)> {
    let pairs = Method::ALL.iter().flat_map(|&method| METRICS.map(|metric| (method, metric)));
    pairs
        .filter_map(|(method, metric)| {
            Some((format!("{method} with {metric}"), method.clusterer(metric, points, 3).ok()?))
        })
        .collect()
}

#[test]
fn k_of_one_and_n_work_and_zero_and_above_n_do_not() {
    let points = clouds(7, 3, 1);
    for (name, method) in all_clusterers(&points) {
        assert_eq!(method.partition(&points, 1).unwrap().labels(), [0; 7], "{name}");
        assert_eq!(method.partition(&points, 7).unwrap().labels(), [0, 1, 2, 3, 4, 5, 6], "{name}");
        for k in [0, 8, usize::MAX] {
            assert_eq!(method.partition(&points, k), Err(ClusterError::K { k, len: 7 }), "{name}");
        }
    }
}

#[test]
fn duplicates_stay_together_and_too_few_distinct_rows_are_an_error() {
    let points =
        Points::from_vec([1.0, 2.0, 4.0, 9.0, 1.0, 3.0, 2.0, 8.0, 1.0].repeat(12), 3).unwrap();
    for (name, method) in all_clusterers(&points) {
        assert_eq!(method.partition(&points, 3).unwrap().labels(), [0, 1, 2].repeat(12), "{name}");
        assert_eq!(
            method.partition(&points, 4),
            Err(ClusterError::TooFewDistinct { k: 4, distinct: 3 }),
            "{name}"
        );
    }
}

#[test]
fn an_offset_of_a_billion_changes_nothing() {
    let points = mapped(&clouds(90, 3, 5), |value| (value * 1e6).round() / 1_048_576.0);
    let moved = mapped(&points, |value| value + 1e9);
    for (name, method) in
        all_clusterers(&points).iter().filter(|(name, _)| !name.ends_with("cosine"))
    {
        assert_eq!(
            method.partition(&moved, 4).unwrap().labels(),
            method.partition(&points, 4).unwrap().labels(),
            "{name}"
        );
    }
}

#[test]
fn heights_and_centres_survive_extreme_magnitudes() {
    for unit in [1e-300, 4e307] {
        let points =
            Points::from_vec([-4.0, -3.0, 3.0, 4.0].map(|value| value * unit).to_vec(), 1).unwrap();
        assert_relative(
            KMeans::new(2).fit(&points).unwrap().centers().values(),
            &[-3.5 * unit, 3.5 * unit],
            1e-15,
        );
        let height = Agglomerative::ward().fit(&points).unwrap().merges()[0].height;
        assert_relative_eq!(height, unit, epsilon = 0.0, max_relative = 1e-15);
        let score = Scaling::fit(&points).transform(&points).unwrap().values()[0];
        assert_relative_eq!(score, -(0.96_f64.sqrt()), max_relative = 1e-14);
    }
    let marked = Points::from_rows(&[1.0, 2.0, 1e308, 7.0, 8.0], 1).unwrap();
    assert!(matches!(KMeans::new(3).fit(&marked), Err(ClusterError::Row { row: 2, .. })));
}

#[test]
fn bad_cells_rows_and_weights_are_named() {
    for value in [f64::NAN, f64::INFINITY] {
        assert!(matches!(
            Points::from_rows(&[1.0, 2.0, 3.0, value], 2),
            Err(ClusterError::NotFinite { row: 1, column: 1, .. })
        ));
    }
    assert!(
        Points::from_rows(&[], 2).is_err()
            && Points::from_rows(&[1.0], 0).is_err()
            && Points::from_rows(&[1.0; 3], 2).is_err()
    );
    let points = Points::from_rows(&[1.0, 2.0, 3.0, 3.0, 0.0, 0.0], 2).unwrap();
    assert!(matches!(
        KMeans::new(2).metric(Cosine).fit(&points),
        Err(ClusterError::Row { row: 2, .. })
    ));
    assert!(matches!(
        Agglomerative::average().metric(Correlation).fit(&points),
        Err(ClusterError::Row { row: 1, .. })
    ));
    assert!(matches!(points.with_weights(&[1.0, 0.0, 1.0]), Err(ClusterError::Row { row: 1, .. })));
}

#[test]
fn one_column_has_no_correlation_and_only_two_directions() {
    let points = Points::from_rows(&[1.0, -2.0, 3.0, -4.0], 1).unwrap();
    assert!(matches!(Correlation.check(&points), Err(ClusterError::Row { row: 0, .. })));
    let by_sign = KMeans::default().metric(Cosine);
    assert_eq!(by_sign.partition(&points, 2).unwrap().labels(), [0, 1, 0, 1]);
    let error = by_sign.partition(&points, 3).unwrap_err();
    assert_eq!(error, ClusterError::TooFewDistinct { k: 3, distinct: 2 });
}

#[test]
fn a_matrix_or_a_metric_that_is_no_distance_is_named() {
    assert!(
        Precomputed::new(vec![1.0, 0.3, 0.3, 1.0], 2)
            .unwrap_err()
            .to_string()
            .contains("similarity")
    );
    for matrix in [[0.0, 1.0, 2.0, 0.0], [0.0, -1.0, -1.0, 0.0]] {
        assert!(matches!(
            Precomputed::new(matrix.to_vec(), 2),
            Err(ClusterError::Distance { first: 1, second: 0, .. })
        ));
    }
    struct Broken;
    impl Metric for Broken {
        fn distance(&self, a: &[f64], b: &[f64]) -> f64 {
            if a[0] * b[0] == 14.0 { f64::NAN } else { (a[0] - b[0]).abs() }
        }
    }
    let points = Points::from_rows(&[1.0, 2.0, 4.0, 7.0], 1).unwrap();
    for method in [
        &Agglomerative::single().metric(Broken) as &dyn Clusterer,
        &Agglomerative::average().metric(Broken),
    ] {
        assert!(matches!(
            method.partition(&points, 2),
            Err(ClusterError::Distance { first: 1, second: 3, .. }
                | ClusterError::Distance { first: 3, second: 1, .. })
        ));
    }
    assert!(KMedoids::new(2).metric(Broken).fit(&points).is_err());
}

#[test]
fn a_cluster_that_empties_restarts_at_the_worst_fitted_row() {
    // The middle centre takes -1 and 1 at first, and loses both once the outer centres close in.
    let points = Points::from_rows(&[-1.3, -1.2, -1.0, 1.0, 1.4, 1.5], 1).unwrap();
    for kmeans in [KMeans::new(3), KMeans::new(3).hartigan(false), KMeans::new(3).metric(Cityblock)]
    {
        assert_eq!(
            kmeans.clone().init(&[-2.2, 0.0, 2.2]).fit(&points).unwrap().labels(),
            [0, 0, 0, 1, 2, 2]
        );
        assert_eq!(kmeans.init(&[50.0; 3]).fit(&points).unwrap().partition().k(), 3);
    }
}

#[test]
fn a_linkage_that_may_need_a_matrix_refuses_past_its_limit() {
    let error = Agglomerative::average().fit(&clouds(40_001, 1, 1)).unwrap_err();
    assert_eq!(error, ClusterError::TooManyPoints { len: 40_001, limit: DEFAULT_MAX_POINTS });
    assert!(error.to_string().contains("limit of 40000; raise the limit, or use ward, single"));
    let limited = |limit: usize| Agglomerative::complete().max_points(limit).fit(&clouds(9, 1, 1));
    assert!(limited(8).is_err() && limited(9).is_ok());
}

#[test]
fn a_method_refuses_a_metric_that_it_cannot_honour() {
    let points = clouds(5, 2, 1);
    for (method, metric) in [
        (Method::Ward, MetricName::Cosine),
        (Method::KMeans, MetricName::Chebyshev),
        (Method::Som, MetricName::Cityblock),
        (Method::Mixture, MetricName::Correlation),
    ] {
        assert!(matches!(
            method.clusterer(metric, &points, 0),
            Err(ClusterError::UnsupportedMetric { .. })
        ));
    }
}
