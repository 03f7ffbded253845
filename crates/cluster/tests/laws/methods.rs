//! Methods that are chosen by name.

use isoclime_cluster::*;
use isoclime_test_support::*;
use proptest::prelude::*;

/// The model gives the clusters back, and is a tree just if the method is a linkage.
fn assert_is_model_of(fitted: &Fitted, method: Method, points: &Points<'_>) {
    let partition = fitted.partition();
    let labels = match fitted.model() {
        Model::Centers(centers) => centers.predict(points).unwrap(),
        Model::Tree(tree) => tree.cut(partition.k()).unwrap().labels().to_vec(),
        Model::Mixture(mixture) => mixture.predict(points).unwrap(),
        Model::Map(map) => {
            assert_eq!(map.codes().len(), partition.k());
            Partition::from_labels(map.predict(points).unwrap()).labels().to_vec()
        }
        other => panic!("no law covers {other:?}"),
    };
    assert_eq!(labels, partition.labels(), "{method}");
    assert_eq!(matches!(fitted.model(), Model::Tree(_)), method.is_linkage(), "{method}");
}

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn a_fit_by_name_gives_the_clusterers_partition_or_its_error(
        points in weighted_points(30),
        k in 0..6_usize,
        seed: u64,
    ) {
        for &method in Method::ALL {
            for metric in METRICS {
                let clusterer = method.clusterer(metric, &points, seed);
                let expected = clusterer.and_then(|clusterer| clusterer.partition(&points, k));
                let fitted = method.fit(metric, &points, k, seed);
                prop_assert_eq!(fitted.as_ref().map(Fitted::partition), expected.as_ref());
                if let Ok(fitted) = fitted {
                    assert_is_model_of(&fitted, method, &points);
                    assert_reads_back(&fitted);
                }
            }
        }
    }

    #[test]
    fn the_euclidean_clusterer_is_the_one_under_that_name(points in any_points(40), seed: u64) {
        for &method in Method::ALL {
            let named = method.clusterer(MetricName::Euclidean, &points, seed)?;
            let found = method.euclidean(seed).partition(&points, 4);
            prop_assert_eq!(found, named.partition(&points, 4), "{}", method);
        }
    }
}

#[test]
fn a_name_stands_for_the_default_settings_under_the_metric_and_the_seed() {
    use MetricName::{Cityblock as Blocks, StandardizedEuclidean as Standardized};
    let points = clouds(150, 3, 1);
    let standardized = || StandardizedEuclidean::fit(&points);
    let som = Som::default().seed(5).metric(standardized());
    let sequential = SomKMeans::default().map(som.clone().training(Training::Sequential));
    let tied = GaussianMixture::default().seed(5).covariance(Covariance::Tied);
    let spelt_out: [(Method, MetricName, &dyn Clusterer); 8] = [
        (Method::HkMeans, Standardized, &HkMeans::default().metric(standardized())),
        (Method::KMeans, Blocks, &KMeans::default().seed(5).metric(Cityblock)),
        (Method::KMedoids, Blocks, &KMedoids::default().seed(5).metric(Cityblock)),
        (Method::Som, Standardized, &som),
        (Method::SomKMeansSequential, Standardized, &sequential),
        (Method::MixtureTied, MetricName::Euclidean, &tied),
        (Method::Ward, Standardized, &Agglomerative::ward().metric(standardized())),
        (Method::Complete, Blocks, &Agglomerative::complete().metric(Cityblock)),
    ];
    for (method, metric, settings) in spelt_out {
        let fitted = method.fit(metric, &points, 9, 5).unwrap();
        assert_eq!(fitted.partition(), &settings.partition(&points, 9).unwrap(), "{method}");
    }
}

#[test]
fn seven_methods_are_linkages() {
    let linkages = Method::ALL.iter().filter(|method| method.is_linkage());
    let names: Vec<&str> = linkages.map(|method| method.name()).collect();
    assert_eq!(names, ["ward", "single", "complete", "average", "weighted", "centroid", "median"]);
}
