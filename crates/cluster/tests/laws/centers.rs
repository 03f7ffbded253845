//! k-means, hkmeans and k-medoids, and the laws of all methods.

use approx::assert_abs_diff_eq;
use isoclime_cluster::*;
use isoclime_test_support::*;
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

/// The model, if the rows allow k clusters under the metric. Otherwise the fit must give the error
/// that says why not, or else part rows that differ only by rounding, at no cost.
fn unless_impossible(
    fit: Result<CenterModel, ClusterError>,
    points: &Points<'_>,
    metric: &dyn Metric,
    k: usize,
) -> Option<CenterModel> {
    if let Err(undefined) = metric.check(points) {
        assert_eq!(fit.unwrap_err(), undefined);
    } else if k > points.len() {
        assert_eq!(fit.unwrap_err(), ClusterError::K { k, len: points.len() });
    } else if k <= distinct(points, metric) {
        return Some(fit.unwrap());
    } else if let Ok(parted) = &fit {
        assert_eq!(parted.partition().k(), k);
        assert_abs_diff_eq!(parted.inertia(), 0.0, epsilon = 1e-20);
    } else {
        assert!(matches!(fit, Err(ClusterError::TooFewDistinct { .. })), "{fit:?}");
    }
    None
}

/// The centres. Where opposite rows cancel, their mean has no direction and all directions tie,
/// so one of those rows stands in for it.
fn usable_centers(model: &CenterModel, points: &Points<'_>, cost: &dyn Metric) -> Points<'static> {
    let mut values = Vec::new();
    for (center, rows) in model.centers().rows().zip(model.partition().members()) {
        let has_direction = cost.check(&Points::from_rows(center, center.len()).unwrap()).is_ok();
        values.extend(if has_direction { center } else { points.row(rows[0]) });
    }
    Points::from_vec(values, points.dimension()).unwrap()
}

/// Every row is at a nearest centre, the sums are right, and predicting gives the labels back.
fn assert_is_assigned(model: &CenterModel, points: &Points<'_>, cost: &dyn Metric) {
    let centers = usable_centers(model, points, cost);
    let mut sums = vec![0.0; centers.len()];
    for (row, &label) in model.labels().iter().enumerate() {
        let own = cost.distance(points.row(row), centers.row(label));
        let (_, least) = nearest(points.row(row), &centers, cost);
        assert_abs_diff_eq!(own, least, epsilon = 1e-9);
        sums[label] += points.weight(row) * own;
    }
    assert_near(model.distance_sums(), &sums, 1e-9 * (1.0 + model.inertia()));
    assert_eq!(model.predict(points).unwrap(), model.labels());
    assert_eq!(Partition::from_labels(model.labels()).labels(), model.labels());
}

/// The weighted sum of distances from the members to a centre.
fn cost_around(center: &[f64], members: &Points<'_>, metric: &dyn Metric) -> f64 {
    let cost = |row: usize| members.weight(row) * metric.distance(members.row(row), center);
    (0..members.len()).map(cost).sum()
}

/// No small step along a column lowers the cost.
fn assert_is_a_minimum(center: &[f64], members: &Points<'_>, metric: &dyn Metric) {
    let least = cost_around(center, members, metric);
    for column in 0..center.len() {
        for step in [1e-3, -1e-3] {
            let mut nudged = center.to_vec();
            nudged[column] += step;
            assert!(cost_around(&nudged, members, metric) >= least - 1e-9);
        }
    }
}

fn inertia(points: &Points<'_>, labels: &[usize]) -> f64 {
    let of_cluster = |rows: &Vec<usize>| {
        let members = points.select(rows).unwrap();
        cost_around(&members.mean(), &members, &SquaredEuclidean)
    };
    Partition::from_labels(labels).members().iter().map(of_cluster).sum()
}

/// `None` if two centres are equally near.
fn only_nearest(row: &[f64], centers: &Points<'_>, metric: &dyn Metric) -> Option<usize> {
    let (label, least) = nearest(row, centers, metric);
    let as_near = centers.rows().filter(|center| metric.distance(row, center) < least + 1e-12);
    (as_near.count() == 1).then_some(label)
}

/// `None` if the metric is undefined, a row is tied or a cluster empties.
fn naive_lloyd(
    points: &Points<'_>,
    mut centers: Points<'static>,
    metric: &dyn CenterMetric,
) -> Option<Vec<usize>> {
    metric.check(points).ok()?;
    let mut before = Vec::new();
    loop {
        let labels = points.rows().map(|row| only_nearest(row, &centers, metric));
        let labels: Vec<usize> = labels.collect::<Option<_>>()?;
        if labels == before {
            return Some(labels);
        }
        let mut moved = Vec::new();
        for cluster in 0..centers.len() {
            let rows: Vec<usize> = (0..points.len()).filter(|&i| labels[i] == cluster).collect();
            moved.extend(metric.center(&points.select(&rows).ok()?));
        }
        centers = Points::from_vec(moved, points.dimension()).unwrap();
        before = labels;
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
    fn kmeans_ends_with_nearest_centres_that_minimise_their_metric(
        points in weighted_points(150),
        k in 1..6_usize,
    ) {
        for (kmeans, metric) in each_center_metric(k) {
            let fit = kmeans.n_init(2).fit(&points);
            let Some(model) = unless_impossible(fit, &points, metric, k) else { continue };
            prop_assert!(model.converged());
            prop_assert_eq!(model.partition().k(), k);
            assert_is_assigned(&model, &points, metric);
            for (rows, center) in model.partition().members().iter().zip(model.centers().rows()) {
                let members = points.select(rows)?;
                assert_near(center, &metric.center(&members), 1e-9);
                assert_is_a_minimum(center, &members, metric);
            }
        }
    }

    #[test]
    fn lloyd_equals_its_naive_twin_in_any_row_order_and_with_weights_as_repeats(
        variants in generic_variants(200),
        k in 1..5_usize,
    ) {
        let Variants { points, order, weighted, repeated, sources } = variants;
        let start = points.select(&Vec::from_iter(0..k))?;
        let forms = [
            (weighted.clone(), Vec::from_iter(0..points.len())),
            (weighted.select(&order)?, order),
            (repeated, sources),
        ];
        for (kmeans, metric) in each_center_metric(k) {
            let lloyd = kmeans.init(start.values()).hartigan(false);
            let expected = naive_lloyd(&weighted, start.clone(), metric);
            for (form, rows) in &forms {
                let fit = lloyd.fit(form);
                if let Some(expected) = &expected {
                    let carried = Partition::from_labels(labels_of(rows, expected));
                    assert_eq!(fit?.labels(), carried.labels());
                } else if let Some(model) = unless_impossible(fit, form, metric, k) {
                    // After a tie or an empty cluster, any end with nearest centres is right.
                    assert_is_assigned(&model, form, metric);
                }
            }
        }
    }

    #[test]
    fn after_the_finish_no_single_move_lowers_the_inertia(
        points in weighted_points(70),
        k in 2..5_usize,
    ) {
        let hkmeans = HkMeans::new(k).fit(&points);
        if let Ok(model) = &hkmeans {
            let ward = Agglomerative::ward().fit(&points)?.cut(k)?;
            prop_assert!(model.inertia() <= inertia(&points, ward.labels()) + 1e-9);
        }
        let kmeans = KMeans::new(k).n_init(1).fit(&points);
        let refined = SomKMeans::new(k).map(Som::new(3, 3).epochs(5)).fit(&points);
        for fit in [hkmeans, kmeans, refined] {
            let Some(model) = unless_impossible(fit, &points, &Euclidean, k) else { continue };
            assert_is_assigned(&model, &points, &SquaredEuclidean);
            for row in 0..points.len() {
                for cluster in 0..k {
                    let mut moved = model.labels().to_vec();
                    moved[row] = cluster;
                    prop_assert!(inertia(&points, &moved) >= model.inertia() - 1e-9);
                }
            }
        }
    }

    #[test]
    fn after_faster_pam_no_swap_lowers_the_cost(
        points in weighted_points(90),
        k in 1..6_usize,
        name in any_metric(),
        plain: bool,
    ) {
        let metric = name.metric(&points)?;
        let matrix = distance_matrix(&points, &metric);
        let cost = |medoids: &[usize]| -> f64 {
            let to_nearest = |row: usize| {
                medoids.iter().map(|&medoid| matrix[row][medoid]).fold(f64::INFINITY, f64::min)
            };
            (0..points.len()).map(|row| points.weight(row) * to_nearest(row)).sum()
        };
        let settings = if plain {
            KMedoids::new(k).metric(Plain(metric.clone()))
        } else {
            KMedoids::new(k).metric(metric.clone())
        };
        let from_good_starts = settings.clone().n_init(2).fit(&points);
        let from_one_row = settings.init(&vec![0; k]).fit(&points);
        for fit in [from_good_starts, from_one_row] {
            let Some(model) = unless_impossible(fit, &points, &metric, k) else { continue };
            assert_is_assigned(&model, &points, &metric);
            for slot in 0..k {
                for row in 0..points.len() {
                    let mut swapped = model.medoids().unwrap().to_vec();
                    swapped[slot] = row;
                    prop_assert!(cost(&swapped) >= model.inertia() * (1.0 - 1e-9) - 1e-12);
                }
            }
        }
    }

    #[test]
    fn park_and_jun_end_with_the_most_central_row_of_each_cluster(
        points in weighted_points(90),
        k in 1..5_usize,
    ) {
        let fit = KMedoids::new(k).search(MedoidSearch::ParkJun).fit(&points);
        let Some(model) = unless_impossible(fit, &points, &Euclidean, k) else { return Ok(()) };
        assert_is_assigned(&model, &points, &Euclidean);
        for (rows, &own) in model.partition().members().iter().zip(model.distance_sums()) {
            let members = points.select(rows)?;
            let costs = members.rows().map(|center| cost_around(center, &members, &Euclidean));
            assert_abs_diff_eq!(own, costs.fold(f64::INFINITY, f64::min), epsilon = 1e-9);
        }
    }
}

/// The method gives the same three clusters, or the same error, after each change of unit.
fn assert_ignores_factors(method: Method, points: &Points<'_>, factors: &[f64]) {
    for metric in METRICS {
        let labels = |points: &Points<'_>| {
            let fitted = method.fit(metric, points, 3, 3);
            fitted.map(|fitted| fitted.partition().labels().to_vec())
        };
        let expected = labels(points);
        for factor in factors {
            let found = labels(&mapped(points, |value| value * factor));
            assert_eq!(found, expected, "{method} with {metric} at {factor:e}");
        }
    }
}

proptest! {
    // Each step of shrinking fits every method again.
    #![proptest_config(ProptestConfig { max_shrink_iters: 50, ..seeded(6) })]

    #[test]
    fn a_common_scale_factor_changes_no_method(
        (points, _) in cloud_points_with(1000..=1000, 3, Just(())),
    ) {
        let few = points.select(&Vec::from_iter(0..80))?;
        for &method in Method::ALL {
            // A map of 100 units needs many more rows than that. Otherwise its start must choose
            // between the two rows of a lone pair, which tie, and rounding decides.
            let has_large_map = matches!(method, Method::SomKMeans | Method::SomKMeansSequential);
            let points = if has_large_map { &points } else { &few };
            assert_ignores_factors(method, points, &[3.7, 3.1e-5, 3.1e4, 1e-300, 1e307]);
        }
    }
}

proptest! {
    #![proptest_config(seeded(20))]

    /// On a lattice, and in one or two columns, answers tie and the rounding of another factor may
    /// pick another. A power of two rounds nothing.
    #[test]
    fn a_power_of_two_changes_no_method_even_among_ties(points in weighted_points(40)) {
        for &method in Method::ALL {
            assert_ignores_factors(method, &points, &[2_f64.powi(-600), 2_f64.powi(600)]);
        }
    }
}

#[test]
fn no_method_depends_on_the_thread_count() {
    let weights: Vec<f64> = (0..20_000).map(|row| 1.0 + f64::from(row % 7) / 3.0).collect();
    // Eight clouds, so that a mixture of five has rows for each component.
    let values = [clouds(10_000, 3, 9).values(), clouds(10_000, 3, 10).values()].concat();
    let large = Points::from_vec(values, 3).unwrap().with_weights(weights).unwrap();
    let small = large.select(&Vec::from_iter((0..20_000).step_by(8))).unwrap();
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
        assert!(one == three, "{method}");
        assert!(one[1] == clusterer.partition(points, 5), "{method}");
        assert_eq!(one[1].as_ref().map(Partition::k), Ok(5), "{method}");
    }
}

#[test]
fn more_starts_never_cost_more() {
    let points = clouds(300, 2, 4);
    let costs =
        [1, 3, 20].map(|starts| KMeans::new(9).n_init(starts).fit(&points).unwrap().inertia());
    assert!(costs[2] <= costs[1] && costs[1] <= costs[0] && costs[2] < costs[0]);
}
