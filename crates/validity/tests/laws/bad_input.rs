//! Inputs that break other libraries give the right index, or an error that names the rows.

use approx::assert_relative_eq;
use isoclime_cluster::*;
use isoclime_validity::*;

#[test]
fn indices_survive_extreme_magnitudes() {
    let labels = [0, 0, 1, 1];
    for unit in [1e-300, 4e307] {
        let values = [-4.0, -3.0, 3.0, 4.0].map(|value| value * unit);
        let points = Points::from_rows(&values, 1).unwrap();
        assert_relative_eq!(dunn(&points, &labels, Euclidean).unwrap(), 6.0, max_relative = 1e-14);
        let ratio = calinski_harabasz(&points, &labels).unwrap();
        assert_relative_eq!(ratio, 98.0, max_relative = 1e-14);
    }
}

#[test]
fn a_metric_that_is_no_distance_is_named() {
    struct Broken;
    impl Metric for Broken {
        fn distance(&self, a: &[f64], b: &[f64]) -> f64 {
            if a[0] * b[0] == 14.0 { f64::NAN } else { Cityblock.distance(a, b) }
        }
    }
    let points = Points::from_rows(&[1.0, 2.0, 4.0, 7.0], 1).unwrap();
    assert!(matches!(
        silhouette(&points, &[0, 0, 1, 1], Broken),
        Err(ValidityError::Cluster(ClusterError::Distance { first: 1, second: 3, .. }))
    ));
}
