//! Settings, results and models read back as they were, and no damaged copy causes a panic.

use isoclime_cluster::*;
use isoclime_test_support::*;
use proptest::prelude::*;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{from_value, json, to_value};

use crate::mixture::SHAPES;

fn sample() -> Points<'static> {
    clouds(12, 3, 1)
}

fn matrix_of(points: &Points<'_>) -> Precomputed {
    Precomputed::new(distance_matrix(points, &Cityblock).concat(), points.len()).unwrap()
}

/// A model with centres from each method, under each metric that it takes.
fn center_models(points: &Points<'_>) -> Vec<CenterModel> {
    let standardized = StandardizedEuclidean::fit(points);
    let mut fits = vec![
        KMeans::new(2).fit(points),
        KMeans::new(2).metric(Cityblock).fit(points),
        KMeans::new(2).metric(Cosine).fit(points),
        KMeans::new(2).metric(Correlation).fit(points),
        HkMeans::new(3).metric(standardized).fit(points),
        SomKMeans::new(2).map(Som::new(2, 2).epochs(3)).fit(points),
    ];
    for name in METRICS {
        fits.push(KMedoids::new(2).metric(name.metric(points).unwrap()).fit(points));
    }
    fits.into_iter().map(Result::unwrap).collect()
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn points_and_what_is_fitted_to_them_read_back(points in weighted_points(30)) {
        assert_reads_back(&points);
        assert_reads_back(&Scaling::fit(&points));
        assert_reads_back(&Pca::fit(&points)?);
        assert_reads_back(&StandardizedEuclidean::fit(&points));
        assert_reads_back(&matrix_of(&points));
        assert_reads_back(&Space::new(&points, &Euclidean)?.neighbors(&[0], 0..4, 2)?);
        assert_reads_back(&Som::new(3, 2).epochs(2).fit(&points)?);
        assert_reads_back(&GaussianMixture::new(1).fit(&points)?);
        for tree in [Agglomerative::centroid().fit(&points), Agglomerative::single().fit(&points)] {
            let tree = tree?;
            assert_reads_back(&tree);
            assert_reads_back(&tree.collapse(3));
            assert_reads_back(&tree.collapse(3).tree.collapse(2));
        }
    }
}

#[test]
fn a_model_that_was_read_back_predicts_the_same_bits() {
    for (origin, unit) in [(0.0, 1.0), (1e9, 1.0), (0.0, 1e-300), (0.0, 1e300)] {
        let points = mapped(&clouds(60, 3, 1), |value| origin + unit * value);
        let others = mapped(&clouds(200, 3, 2), |value| origin + unit * value);
        for model in center_models(&points) {
            assert_reads_back(&model);
            assert_eq!(
                read_back(&model).predict(&others).unwrap(),
                model.predict(&others).unwrap()
            );
        }
        for shape in SHAPES {
            let model = GaussianMixture::new(2).covariance(shape).fit(&points).unwrap();
            assert_reads_back(&model);
            let memberships = read_back(&model).memberships(&others).unwrap();
            assert_eq!(memberships, model.memberships(&others).unwrap());
        }
        let map = Som::new(3, 2).lattice(Lattice::Hexagonal).fit(&points).unwrap();
        assert_eq!(read_back(&map).predict(&others).unwrap(), map.predict(&others).unwrap());
    }
    let matrix = matrix_of(&sample());
    let model = KMedoids::new(3).metric(matrix.clone()).fit(&matrix.points()).unwrap();
    assert_eq!(read_back(&model).predict(&matrix.points()).unwrap(), model.labels());
}

#[test]
fn settings_read_back_whole() {
    let standardized = StandardizedEuclidean::fit(&sample());
    let kmeans = KMeans::new(3).metric(Cosine).init(&[1.0; 9]).n_init(2).max_iter(7);
    assert_reads_back(&kmeans.hartigan(false).seed(u64::MAX));
    assert_reads_back(&HkMeans::new(4).metric(standardized.clone()).max_iter(9));
    let kmedoids = KMedoids::new(2).metric(Minkowski::new(1.5).unwrap()).init(&[3, 1]).n_init(4);
    assert_reads_back(&kmedoids.search(MedoidSearch::ParkJun).max_iter(5).seed(6));
    assert_reads_back(&Agglomerative::weighted().metric(Chebyshev).max_points(77));
    assert_reads_back(&Agglomerative::median().metric(SquaredEuclidean));
    let som = Som::new(4, 2).lattice(Lattice::Hexagonal).training(Training::Sequential);
    let som = som.epochs(3).radius(2.5, 0.5).metric(standardized).seed(8);
    assert_reads_back(&SomKMeans::new(5).map(som));
    let mixture = GaussianMixture::new(2).covariance(Covariance::Tied).init(&[0, 1, 0]).seed(3);
    assert_reads_back(&mixture.regularization(0.1).tolerance(0.01).max_iter(4).n_init(2));
}

#[test]
fn methods_and_metrics_are_stored_by_their_names_and_other_choices_in_snake_case() {
    let methods = [Method::HkMeans, Method::MixtureDiagonal];
    assert_eq!(json!(methods), json!(["hkmeans", "gmm-diag"]));
    let metrics = [MetricName::SquaredEuclidean, MetricName::Minkowski(3.0)];
    assert_eq!(json!(metrics), json!(["sqeuclidean", "minkowski:3"]));
    let choices = (MedoidSearch::FasterPam, Covariance::Tied, Lattice::Hexagonal, Training::Batch);
    assert_eq!(json!(choices), json!(["faster_pam", "tied", "hexagonal", "batch"]));
    assert_reads_back(&Method::ALL.to_vec());
    assert_reads_back(&METRICS);
    assert_reads_back(&(Euclidean, SquaredEuclidean, Cityblock, Chebyshev, Cosine, Correlation));
    assert_reads_back(&Minkowski::new(0.5).unwrap());
}

#[test]
fn heights_and_sums_that_overflow_survive_json() {
    let points = Points::from_rows(&[-1.7e308, -1e308, 1e308, 1.7e308], 1).unwrap();
    let tree = Agglomerative::complete().fit(&points).unwrap();
    assert_eq!(read_back(&tree).merges()[2].height, f64::INFINITY);
    let model = read_back(&KMeans::new(2).fit(&points).unwrap());
    assert_eq!(model.inertia(), f64::INFINITY);
    assert_eq!(model.partition().objective().unwrap().value(), f64::INFINITY);
}

#[test]
fn what_could_not_be_read_back_is_not_stored() {
    let own = KMedoids::new(2).metric(Plain(Euclidean));
    let attempts = [
        to_value(&own),
        to_value(own.fit(&sample()).unwrap()),
        to_value(Agglomerative::single().metric(Plain(Euclidean))),
    ];
    for attempt in attempts {
        assert!(attempt.unwrap_err().to_string().contains("a metric of your own"));
    }
    assert_eq!(
        to_value(KMeans::new(2).n_init(2_000_000)).unwrap_err().to_string(),
        "cannot store this KMeans: n_init is 2000000, but must be from 1 to 1000000"
    );
    assert!(to_value(GaussianMixture::new(2).tolerance(f64::NAN)).is_err());
    assert!(to_value(MetricName::Minkowski(-1.0)).is_err());
}

#[test]
fn reading_refuses_what_the_types_forbid() {
    let partition = json!({"labels": [0, 1], "k": 1, "objective": null, "converged": true});
    assert_eq!(
        from_value::<Partition>(partition).unwrap_err().to_string(),
        "cannot read this Partition: expected 1 clusters, but got 2"
    );
    assert!(from_value::<Euclidean>(json!(Cosine)).is_err());
    assert!(from_value::<Minkowski>(json!({"minkowski": 0.0})).is_err());
    assert!(from_value::<HkMeans>(json!(KMeans::new(2).metric(Cityblock))).is_err());
    assert!(from_value::<Agglomerative<EuclideanOnly>>(json!(Agglomerative::single())).is_err());

    let ward = json!({"linkage": "ward", "metric": "cityblock", "max_points": 9});
    assert!(from_value::<Agglomerative<EuclideanOnly>>(ward.clone()).is_err());
    assert!(from_value::<Agglomerative<AnyMetric>>(ward).is_err());
}

fn use_partition(partition: &Partition) {
    assert_eq!(Partition::from_labels(partition.labels()).labels(), partition.labels());
    assert!(!partition.sizes().contains(&0));
    assert_eq!(partition.members().len(), partition.k());
    let _ = partition.objective().map(Objective::value);
}

fn use_points(points: &Points<'_>) {
    assert_eq!(points.rows().len(), points.len());
    assert_eq!(points.mean().len(), points.bounds().len());
    assert_eq!(points.to_nalgebra().shape(), points.as_faer().shape());
    assert!(points.total_weight() >= points.weight(points.len() - 1));
    assert!(points.select(&[0]).is_ok() && points.sample(2, 0).is_ok());
}

fn use_tree(tree: &Dendrogram) {
    let mut leaves = tree.leaf_order();
    leaves.sort_unstable();
    assert_eq!(leaves, Vec::from_iter(0..tree.len()));
    assert_eq!(tree.to_scipy().len(), tree.merges().len());
    use_partition(&tree.cut_at_height(1.0).unwrap());
    for k in 1..=tree.len() {
        assert_eq!(tree.cut(k).unwrap().k(), k);
        assert_eq!(tree.collapse(k).tree.leaf_order().len(), k);
    }
}

/// A damaged model may refuse to predict, but any label that it gives must exist.
fn assert_below(predicted: Result<Vec<usize>, ClusterError>, bound: usize) {
    assert!(predicted.unwrap_or_default().iter().all(|&label| label < bound));
}

#[test]
fn damaged_points_partitions_and_trees_are_refused_or_safe_to_use() {
    let points = sample().with_weights(vec![2.0; 12]).unwrap();
    survives_damage(&points, use_points);
    survives_damage(HkMeans::new(3).fit(&points).unwrap().partition(), use_partition);
    let tree = Agglomerative::ward().fit(&points).unwrap();
    survives_damage(&tree, use_tree);
    survives_damage(&tree.collapse(4), |top| {
        use_tree(&top.tree);
        use_partition(&top.leaves);
        assert_eq!(top.leaves.k(), top.tree.len());
    });
}

#[test]
fn damaged_scalings_and_axes_are_refused_or_safe_to_use() {
    let points = sample();
    survives_damage(&Scaling::fit(&points), |scaling| {
        assert_eq!(scaling.means().len(), scaling.deviations().len());
        let _ = scaling.constant_columns();
        let _ = scaling.transform(&points);
        let _ = scaling.transform_weighted(&points, &[1.0, 0.0, 2.0]);
    });
    survives_damage(&Pca::fit(&points).unwrap(), |pca| {
        use_points(pca.axes());
        assert_eq!(pca.variances().len(), pca.explained_shares().len());
        let _ = pca.transform(&points, usize::MAX);
        let _ = pca.inverse_transform(&points);
    });
}

#[test]
fn damaged_models_are_refused_or_safe_to_use() {
    let points = sample();
    let use_centers = |model: &CenterModel, points: &Points<'_>| {
        use_partition(model.partition());
        use_points(model.centers());
        assert_eq!(model.distance_sums().len(), model.centers().len());
        assert!(model.medoids().unwrap_or_default().iter().all(|&row| row < model.labels().len()));
        assert_below(model.predict(points), model.partition().k());
    };
    for model in center_models(&points) {
        survives_damage(&model, |model| use_centers(model, &points));
    }
    let matrix = matrix_of(&points);
    let medoids = KMedoids::new(2).metric(matrix.clone()).fit(&matrix.points()).unwrap();
    survives_damage(&medoids, |model| use_centers(model, &matrix.points()));

    for shape in SHAPES {
        let mixture = GaussianMixture::new(2).covariance(shape).fit(&points).unwrap();
        survives_damage(&mixture, |model| {
            use_partition(model.partition());
            use_points(model.means());
            assert_eq!(model.weights().len(), model.covariances().len());
            let _ = model.bic();
            assert_below(model.predict(&points), model.partition().k());
        });
    }
    survives_damage(&Som::new(3, 2).fit(&points).unwrap(), |map| {
        use_points(map.codes());
        assert_eq!(map.positions().len(), map.codes().len());
        assert!(map.units().iter().all(|&unit| unit < map.codes().len()));
        assert_below(map.predict(&points), map.codes().len());
    });
}

#[test]
fn a_damaged_fit_is_refused_unless_its_model_has_the_same_rows() {
    for method in [Method::KMeans, Method::Ward, Method::Mixture, Method::Som] {
        survives_damage(&method.fit(MetricName::Euclidean, &sample(), 2, 0).unwrap(), |fitted| {
            use_partition(fitted.partition());
            let rows = match fitted.model() {
                Model::Centers(centers) => centers.labels().len(),
                Model::Tree(tree) => tree.len(),
                Model::Mixture(mixture) => mixture.labels().len(),
                Model::Map(map) => map.units().len(),
                other => panic!("no law covers {other:?}"),
            };
            assert_eq!(rows, fitted.partition().labels().len());
        });
    }
}

/// Damaged settings may fail to fit, by themselves or as a `Clusterer`, but they must return.
fn fits_despite_damage<S, M>(settings: S, fit: fn(&S, &Points<'_>) -> Result<M, ClusterError>)
where
    S: Clusterer + Serialize + DeserializeOwned,
{
    let points = sample();
    survives_damage(&settings, |settings| {
        let _ = fit(settings, &points);
        if let Ok(partition) = settings.partition(&points, 2) {
            assert_eq!(partition.k(), 2);
        }
    });
}

#[test]
fn damaged_settings_are_refused_or_safe_to_fit() {
    let points = sample();
    let standardized = StandardizedEuclidean::fit(&points);
    let som = Som::new(2, 1).epochs(2).metric(standardized.clone());
    fits_despite_damage(KMeans::new(2).metric(Cityblock), KMeans::fit);
    fits_despite_damage(KMeans::new(2).init(&points.values()[..6]), KMeans::fit);
    fits_despite_damage(HkMeans::new(2).metric(standardized.clone()), HkMeans::fit);
    fits_despite_damage(KMedoids::new(2).metric(Minkowski::new(3.0).unwrap()), KMedoids::fit);
    fits_despite_damage(KMedoids::new(2).init(&[0, 5]), KMedoids::fit);
    fits_despite_damage(Agglomerative::average().metric(standardized.clone()), Agglomerative::fit);
    fits_despite_damage(Agglomerative::ward().metric(standardized), Agglomerative::fit);
    fits_despite_damage(som.clone().training(Training::Sequential), Som::fit);
    fits_despite_damage(SomKMeans::new(2).map(som), SomKMeans::fit);
    fits_despite_damage(GaussianMixture::new(2).tolerance(0.0).max_iter(3), GaussianMixture::fit);
    fits_despite_damage(GaussianMixture::new(2).init(&[0, 1].repeat(6)), GaussianMixture::fit);

    survives_damage(&matrix_of(&points), |matrix| {
        use_tree(&Agglomerative::average().metric(matrix.clone()).fit(&matrix.points()).unwrap());
    });
}

#[test]
fn a_factor_that_would_overflow_every_distance_is_an_error() {
    let metric: StandardizedEuclidean = from_value(json!({"seuclidean": [1e308]})).unwrap();
    let points = Points::from_rows(&[0.0, 1e200, 3e200, -4e200], 1).unwrap();
    let fit = Agglomerative::average().metric(metric).fit(&points);
    assert!(matches!(fit, Err(ClusterError::Row { row: 1, .. })));
}
