use std::sync::LazyLock;

use isoclime::cluster::Dendrogram;
use isoclime::prelude::*;
use isoclime::validity::Power;
use isoclime_tests::*;
use serde_json::Value;

use crate::{FEATURES, columns, json, numbers, paper_zones};

static EXPECTED: LazyLock<Value> = LazyLock::new(|| json("grid_clustering.json"));
static POINTS: LazyLock<Points<'static>> = LazyLock::new(|| {
    let features = columns("grid_features_paper.csv", FEATURES);
    Scaling::fit(&features).transform(&features).unwrap()
});

#[test]
fn linkage_heights() {
    let trees: [(&str, Result<Dendrogram, _>); 9] = [
        ("single", Agglomerative::single().fit(&POINTS)),
        ("complete", Agglomerative::complete().fit(&POINTS)),
        ("average", Agglomerative::average().fit(&POINTS)),
        ("weighted", Agglomerative::weighted().fit(&POINTS)),
        ("ward", Agglomerative::ward().fit(&POINTS)),
        ("centroid", Agglomerative::centroid().fit(&POINTS)),
        ("median", Agglomerative::median().fit(&POINTS)),
        ("average_cityblock", Agglomerative::average().metric(Cityblock).fit(&POINTS)),
        ("complete_correlation", Agglomerative::complete().metric(Correlation).fit(&POINTS)),
    ];
    for (name, tree) in trees {
        let (tree, expected) = (tree.unwrap(), &EXPECTED["linkage"][name]);
        let heights: Vec<f64> = tree.merges().iter().map(|merge| merge.height).collect();
        assert_relative(&heights[heights.len() - 10..], &numbers(&expected["last_heights"]), 1e-9);
        assert_relative(&[heights.iter().sum()], &numbers(&expected["height_sum"]), 1e-9);
        let mut sizes = tree.cut(5).unwrap().sizes();
        sizes.sort_unstable();
        assert_eq!(Value::from(sizes), expected["sizes_at_5"], "{name}");
    }
}

#[test]
fn hkmeans_is_as_tight_as_r() {
    for k in 2..=8 {
        let (found, expected) = (
            HkMeans::new(k).fit(&POINTS).unwrap().inertia(),
            numbers(&EXPECTED["hkmeans_inertia"][k.to_string()])[0],
        );
        assert!(found <= 1.001 * expected, "k = {k}: {found} against {expected}");
    }
}

#[test]
fn faster_pam_stays_at_pams_medoids_and_by_default_costs_no_more() {
    for (name, medoids) in
        [("euclidean", KMedoids::new(3)), ("cityblock", KMedoids::new(3).metric(Cityblock))]
    {
        let rows: Vec<usize> = numbers(&EXPECTED["pam"][name]["medoid_rows"])
            .iter()
            .map(|&row| row as usize)
            .collect();
        let (stayed, cost) = (
            medoids.clone().init(&rows).fit(&POINTS).unwrap(),
            numbers(&EXPECTED["pam"][name]["cost"]),
        );
        let mut found = stayed.medoids().unwrap().to_vec();
        found.sort_unstable();
        assert_eq!(found, rows);
        assert_relative(&[stayed.inertia()], &cost, 1e-9);
        for seed in 0..10 {
            assert!(
                medoids.clone().seed(seed).fit(&POINTS).unwrap().inertia()
                    <= cost[0] * (1.0 + 1e-9),
                "{name}, seed {seed}"
            );
        }
    }
}

#[test]
fn mixture_likelihoods() {
    use Covariance::*;
    for (name, covariance, parameters) in [
        ("full", Full, 134.0),
        ("diagonal", Diagonal, 50.0),
        ("tied", Tied, 62.0),
        ("spherical", Spherical, 29.0),
    ] {
        let settings =
            GaussianMixture::new(3).covariance(covariance).regularization(0.0).tolerance(1e-13);
        let (mixture, expected) = (
            settings.init(paper_zones().labels()).fit(&POINTS).unwrap(),
            &EXPECTED["mixture_from_zones"][name],
        );
        let likelihood = numbers(&expected["log_likelihood"])[0];
        assert_relative(
            &[mixture.log_likelihood(), mixture.bic()],
            &[likelihood, parameters * 1776_f64.ln() - 2.0 * likelihood],
            1e-6,
        );
        let [mut found, mut weights] = [mixture.weights(), numbers(&expected["weights"])];
        found.sort_by(f64::total_cmp);
        weights.sort_by(f64::total_cmp);
        assert_near(&found, &weights, 1e-4);
    }
}

#[test]
fn indices() {
    let zones = paper_zones();
    for (name, expected) in EXPECTED["silhouette"].as_object().unwrap() {
        let metric = name
            .replace("minkowski", "minkowski:")
            .parse::<MetricName>()
            .unwrap()
            .metric(&POINTS)
            .unwrap();
        assert_relative(
            &[silhouette(&POINTS, zones.labels(), metric).unwrap().mean()],
            &numbers(expected),
            1e-9,
        );
    }
    let scores = Scorer::new(&POINTS, &Euclidean).unwrap().score(zones.labels()).unwrap();
    for index in &Index::ALL[1..] {
        assert_relative(&[scores.get(*index).unwrap()], &numbers(&EXPECTED[index.name()]), 1e-9);
    }
    for (name, power) in [("power1", Power::One), ("power2", Power::Two)] {
        let curve =
            Gap::new(3..=3).references(2).power(power).fit(&POINTS, &HkMeans::default()).unwrap();
        // R's W is half of Tibshirani's.
        assert_relative(
            &[curve.at(3).unwrap().log_w - 2_f64.ln()],
            &numbers(&EXPECTED["clusgap_log_w"][name]),
            1e-9,
        );
    }
}
