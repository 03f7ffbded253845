//! k-means, hkmeans and k-medoids, and the laws of all methods.

use isoclime::cluster::{CenterModel, MedoidSearch};
use isoclime::prelude::*;
use isoclime_tests::*;
use proptest::prelude::*;

pub fn nearest(row: &[f64], centers: &Points<'_>, metric: &dyn Metric) -> (usize, f64) {
    centers
        .rows()
        .map(|center| metric.distance(row, center))
        .enumerate()
        .min_by(|a, b| a.1.total_cmp(&b.1))
        .unwrap()
}

fn distinct(points: &Points<'_>, metric: &dyn Metric) -> usize {
    let matrix = distance_matrix(points, metric);
    (0..points.len()).filter(|&i| matrix[i][..i].iter().all(|&distance| distance > 1e-12)).count()
}

/// Every row is at a nearest centre, the sums are right, and predicting gives the labels back.
fn assert_is_assigned(model: &CenterModel, points: &Points<'_>, cost: &dyn Metric) {
    let mut sums = vec![0.0; model.centers().len()];
    for (row, &label) in model.labels().iter().enumerate() {
        let own = cost.distance(points.row(row), model.centers().row(label));
        assert_near(&[own], &[nearest(points.row(row), model.centers(), cost).1], 1e-9);
        sums[label] += points.weight(row) * own;
    }
    assert_near(model.distance_sums(), &sums, 1e-9 * (1.0 + model.inertia()));
    assert_eq!(model.predict(points).unwrap(), model.labels());
    assert_eq!(Partition::from_labels(model.labels()).labels(), model.labels());
}

fn inertia(points: &Points<'_>, labels: &[usize]) -> f64 {
    let of_cluster = |rows: &Vec<usize>| {
        let center = points.select(rows).unwrap().mean();
        rows.iter()
            .map(|&row| points.weight(row) * SquaredEuclidean.distance(points.row(row), &center))
            .sum::<f64>()
    };
    Partition::from_labels(labels).members().iter().map(of_cluster).sum()
}

/// `None` if a cluster empties.
fn naive_lloyd(
    points: &Points<'_>,
    mut centers: Points<'static>,
    metric: &dyn CenterMetric,
) -> Option<Partition> {
    let mut labels = Vec::new();
    loop {
        let next: Vec<usize> = points.rows().map(|row| nearest(row, &centers, metric).0).collect();
        if std::mem::replace(&mut labels, next) == labels {
            return Some(Partition::from_labels(labels));
        }
        let members = |c: usize| {
            points
                .select(&(0..points.len()).filter(|&row| labels[row] == c).collect::<Vec<_>>())
                .ok()
        };
        let moved: Vec<Vec<f64>> =
            (0..centers.len()).map(|c| Some(metric.center(&members(c)?))).collect::<Option<_>>()?;
        centers = Points::from_vec(moved.concat(), points.dimension()).unwrap();
    }
}

fn each_center_metric(k: usize) -> [(KMeans, &'static dyn CenterMetric); 4] {
    let kmeans = KMeans::new(k);
    [
        (kmeans.clone(), &SquaredEuclidean),
        (kmeans.clone().metric(Cityblock), &Cityblock),
        (kmeans.clone().metric(Cosine), &Cosine),
        (kmeans.metric(Correlation), &Correlation),
    ]
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn kmeans_ends_with_nearest_centres_that_minimise_their_metric(points in weighted_points(150), k in 1..6_usize) {
        for (kmeans, metric) in each_center_metric(k).into_iter().filter(|(_, metric)| distinct(&points, *metric) >= k) {
            let model = kmeans.n_init(2).fit(&points)?;
            prop_assert!(model.converged() && model.partition().k() == k);
            assert_is_assigned(&model, &points, metric);
            for (rows, center) in model.partition().members().iter().zip(model.centers().rows()) {
                assert_near(center, &metric.center(&points.select(rows)?), 1e-9);
                let cost = |center: &[f64]| rows.iter().map(|&row| points.weight(row) * metric.distance(points.row(row), center)).sum::<f64>();
                for (column, step) in (0..center.len()).flat_map(|column| [(column, 1e-3), (column, -1e-3)]) {
                    let mut nudged = center.to_vec();
                    nudged[column] += step;
                    prop_assert!(cost(&nudged) >= cost(center) - 1e-9);
                }
            }
        }
    }

    #[test]
    fn lloyd_equals_its_naive_twin_in_any_row_order_and_with_weights_as_repeats(points in generic_points(200), k in 1..5_usize, seed: u64) {
        let (start, order) = (points.select(&Vec::from_iter(0..k))?, Draws::new(seed).permutation(points.len()));
        let (weighted, repeated, sources) = weighted_and_repeated(&points, seed);
        for (kmeans, metric) in each_center_metric(k) {
            let Some(expected) = naive_lloyd(&weighted, start.clone(), metric) else { continue };
            let fit = |points: &Points<'_>| kmeans.clone().init(start.values()).hartigan(false).fit(points).unwrap().labels().to_vec();
            let carried = |rows: &[usize]| Partition::from_labels(rows.iter().map(|&row| expected.labels()[row])).labels().to_vec();
            prop_assert_eq!(fit(&weighted), expected.labels());
            prop_assert_eq!(fit(&weighted.select(&order)?), carried(&order));
            prop_assert_eq!(fit(&repeated), carried(&sources));
        }
    }

    #[test]
    fn after_the_finish_no_single_move_lowers_the_inertia(points in weighted_points(70), k in 2..5_usize) {
        prop_assume!(distinct(&points, &Euclidean) >= k);
        let (hkmeans, ward) = (HkMeans::new(k).fit(&points)?, Agglomerative::ward().fit(&points)?.cut(k)?);
        prop_assert!(hkmeans.inertia() <= inertia(&points, ward.labels()) + 1e-9);
        for model in [hkmeans, KMeans::new(k).n_init(1).fit(&points)?, SomKMeans::new(k).map(Som::new(3, 3).epochs(5)).fit(&points)?] {
            assert_is_assigned(&model, &points, &SquaredEuclidean);
            for (row, to) in (0..points.len()).flat_map(|row| (0..k).map(move |to| (row, to))) {
                let mut labels = model.labels().to_vec();
                labels[row] = to;
                prop_assert!(inertia(&points, &labels) >= model.inertia() - 1e-9);
            }
        }
    }

    #[test]
    fn after_faster_pam_no_swap_lowers_the_cost(points in weighted_points(90), k in 1..6_usize, name in prop::sample::select(&METRICS[..]), plain: bool) {
        let metric = name.metric(&points)?;
        prop_assume!(distinct(&points, &metric) >= k);
        let settings = if plain { KMedoids::new(k).metric(Plain(metric.clone())) } else { KMedoids::new(k).metric(metric.clone()) };
        let matrix = distance_matrix(&points, &metric);
        let cost = |medoids: &[usize]| (0..points.len()).map(|row| points.weight(row) * medoids.iter().map(|&medoid| matrix[row][medoid]).fold(f64::INFINITY, f64::min)).sum::<f64>();
        for model in [settings.clone().n_init(2).fit(&points)?, settings.init(&vec![0; k]).fit(&points)?] {
            assert_is_assigned(&model, &points, &metric);
            for (slot, row) in (0..k).flat_map(|slot| (0..points.len()).map(move |row| (slot, row))) {
                let mut medoids = model.medoids().unwrap().to_vec();
                medoids[slot] = row;
                prop_assert!(cost(&medoids) >= model.inertia() * (1.0 - 1e-9) - 1e-12);
            }
        }
    }

    #[test]
    fn park_and_jun_end_with_the_most_central_row_of_each_cluster(points in weighted_points(90), k in 1..5_usize) {
        prop_assume!(distinct(&points, &Euclidean) >= k);
        let model = KMedoids::new(k).search(MedoidSearch::ParkJun).fit(&points)?;
        assert_is_assigned(&model, &points, &Euclidean);
        for (rows, own) in model.partition().members().iter().zip(model.distance_sums()) {
            let sum = |&center: &usize| rows.iter().map(|&row| points.weight(row) * Euclidean.distance(points.row(row), points.row(center))).sum::<f64>();
            assert_near(&[rows.iter().map(sum).fold(f64::INFINITY, f64::min)], &[*own], 1e-9);
        }
    }
}

/// Each method under each metric that it accepts.
pub fn all_clusterers(points: &Points<'_>) -> Vec<(String, Box<dyn Clusterer>)> {
    let pairs = Method::ALL.iter().flat_map(|&method| METRICS.map(|metric| (method, metric)));
    pairs
        .filter_map(|(method, metric)| {
            Some((format!("{method} with {metric}"), method.clusterer(metric, points, 3).ok()?))
        })
        .collect()
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn a_common_scale_factor_changes_no_method(seed: u64) {
        let points = clouds(80, 3, seed);
        let labels = |points: &Points<'_>| all_clusterers(points).into_iter().map(|(name, method)| (name, method.partition(points, 3).unwrap().labels().to_vec())).collect::<Vec<_>>();
        let expected = labels(&points);
        for factor in [3.7, 3.1e-5, 3.1e4, 1e-300, 1e307] {
            for (found, expected) in labels(&mapped(&points, |value| value * factor)).iter().zip(&expected) {
                prop_assert_eq!(found, expected, "at {}", factor);
            }
        }
    }
}

#[test]
fn no_method_depends_on_the_thread_count() {
    let weights: Vec<f64> = (0..20_000).map(|row| 1.0 + f64::from(row % 7) / 3.0).collect();
    let large = clouds(20_000, 3, 9).with_weights(weights).unwrap();
    let small = large.select(&Vec::from_iter(0..2500)).unwrap();
    for &method in Method::ALL {
        let points =
            if [Method::HkMeans, Method::KMeans, Method::Mixture, Method::Som, Method::Ward]
                .contains(&method)
            {
                &large
            } else {
                &small
            };
        let clusterer = method.clusterer(MetricName::Euclidean, points, 1).unwrap();
        let [one, three] =
            [1, 3].map(|threads| on_threads(threads, || clusterer.partitions(points, &[2, 5])));
        assert!(
            one == three
                && one[1] == clusterer.partition(points, 5)
                && one[1].as_ref().unwrap().k() == 5,
            "{method}"
        );
    }
}

#[test]
fn more_starts_never_cost_more() {
    let points = clouds(300, 2, 4);
    let costs =
        [1, 3, 20].map(|starts| KMeans::new(9).n_init(starts).fit(&points).unwrap().inertia());
    assert!(costs[2] <= costs[1] && costs[1] <= costs[0] && costs[2] < costs[0]);
}
