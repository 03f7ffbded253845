//! Settings and results read back as they were, and no damaged copy causes a panic.

use isoclime_cluster::*;
use isoclime_test_support::*;
use isoclime_validity::*;
use proptest::prelude::*;
use serde_json::{from_value, json, to_value};

const RULES: [GapRule; 6] = {
    use GapRule::*;
    [Guarded, FirstSeMax, GlobalSeMax, Tibshirani, FirstMax, GlobalMax]
};

fn small_gap() -> Gap {
    Gap::new(1..=3).references(3)
}

fn small_comparison() -> Comparison {
    Comparison::new(2..=3)
        .methods(&[Method::HkMeans, Method::Single])
        .metrics(&[MetricName::Euclidean, MetricName::Minkowski(3.0)])
        .gap(Some(small_gap()))
}

/// Three distinct rows: W is 0 at k = 3, and k = 4 fails.
fn choice_among_duplicates() -> KChoice {
    let points = Points::from_vec([0.0, 1.0, 9.0].repeat(4), 1).unwrap();
    KSelection::new(2..=4).gap(Some(small_gap())).fit(&points, &HkMeans::default()).unwrap()
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn the_results_of_indices_read_back(points in weighted_points(40), k in 2..4_usize) {
        let labels: Vec<usize> = (0..points.len()).map(|row| row % k).collect();
        let halves: Vec<usize> = (0..points.len()).map(|row| 2 * row / points.len()).collect();
        assert_reads_back(&silhouette(&points, &labels, Euclidean)?);
        assert_reads_back(&Scorer::new(&points, &Cityblock)?.score(&labels)?);
        assert_reads_back(&Dispersion::new(&points, &labels)?);
        assert_reads_back(&Contingency::new(&labels, &halves)?);
        assert_reads_back(&Stability::new(&labels, [&halves, &labels])?);
    }
}

#[test]
fn settings_and_choices_read_back_whole() {
    let gap = small_gap().reference_box(ReferenceBox::Columns).power(Power::One).seed(4);
    let selection = KSelection::new(2..=4).gap(Some(gap)).sample_size(30).seed(5);
    assert_reads_back(&selection);
    assert_reads_back(&selection.fit(&clouds(40, 2, 1), &HkMeans::default()).unwrap());
    assert_reads_back(&Hopkins::new().sample_size(7).dimension_exponent(true).seed(6));
    assert_reads_back(&small_comparison().sample_size(9).seed(7));
    assert_reads_back(&(RULES, GapChoice::K(3), Index::ALL.to_vec()));
}

#[test]
fn choices_are_stored_in_snake_case_and_scores_by_name() {
    let choices = (GapRule::FirstSeMax, GapChoice::NoClusters, ReferenceBox::Columns, Power::Two);
    assert_eq!(json!(choices), json!(["first_se_max", "no_clusters", "columns", "two"]));
    let scores = choice_among_duplicates().candidates()[0].scores;
    for &index in Index::ALL {
        assert_eq!(json!(index), json!(index.name()));
        assert_eq!(json!(scores)[index.name()], json!(scores.get(index).unwrap()));
    }
}

#[test]
fn infinite_gaps_and_undefined_inertias_survive_json() {
    let choice = read_back(&choice_among_duplicates());
    let exact = choice.gap().unwrap().at(3).unwrap();
    assert_eq!([exact.log_w, exact.gap], [f64::NEG_INFINITY, f64::INFINITY]);

    let matrix =
        Precomputed::new(distance_matrix(&clouds(9, 2, 1), &Euclidean).concat(), 9).unwrap();
    let medoids = KMedoids::default().metric(matrix.clone());
    let choice = read_back(&KSelection::new(2..=3).fit(&matrix.points(), &medoids).unwrap());
    assert!(choice.inertia_curve().iter().all(|(_, inertia)| inertia.is_nan()));
}

#[test]
fn an_error_inside_a_result_reads_back_as_its_message() {
    let message = ClusterError::TooFewDistinct { k: 4, distinct: 3 }.to_string();
    assert_eq!(
        read_back(&choice_among_duplicates()).failures(),
        [(4, ClusterError::Other(message))]
    );

    let table = small_comparison().fit(&clouds(12, 2, 1)).unwrap();
    let copy = read_back(&table);
    assert_eq!(copy.sweeps, table.sweeps);
    assert_eq!(copy.skipped[0].reason, ClusterError::Other(table.skipped[0].reason.to_string()));
}

#[test]
fn a_comparison_with_a_clusterer_of_its_own_is_not_stored() {
    let error = to_value(small_comparison().clusterer("mine", KMeans::default())).unwrap_err();
    assert!(error.to_string().contains(r#""mine" is a clusterer of your own"#));
}

#[test]
fn a_curve_must_start_with_a_finite_gap() {
    let point = json!({"k": 1, "log_w": 0, "gap": "inf", "standard_error": 0.1});
    assert!(from_value::<GapPoint>(point.clone()).is_ok());
    assert!(from_value::<GapCurve>(json!({"points": [point]})).is_err());
}

fn use_curve(curve: &GapCurve) {
    assert_eq!(curve.at(1), Some(&curve.points()[0]));
    for rule in RULES {
        assert!(curve.choose(rule).k().is_none_or(|k| curve.at(k).is_some()));
    }
}

fn use_choice(choice: &KChoice) {
    assert_eq!(choice.partition().k(), choice.k());
    assert_eq!(choice.partition().sizes().len(), choice.k());
    for &index in Index::ALL {
        assert!(choice.best_by(index).is_none_or(|k| choice.candidate(k).is_some()));
    }
    assert!(choice.close_by_silhouette().len() <= choice.inertia_curve().len());
    assert!(choice.has_clusters() || choice.gap().is_some());
    if let Some(curve) = choice.gap() {
        use_curve(curve);
    }
}

#[test]
fn damaged_choices_are_refused_or_safe_to_use() {
    let points = clouds(12, 2, 1);
    for gap in [small_gap(), Gap::new(1..=1)] {
        survives_damage(&gap.fit(&points, &HkMeans::default()).unwrap(), use_curve);
    }
    survives_damage(&choice_among_duplicates(), use_choice);
    survives_damage(&small_comparison().fit(&points).unwrap(), |table| {
        for sweep in &table.sweeps {
            use_choice(&sweep.choice);
            assert_eq!(sweep.times.len(), sweep.choice.candidates().len());
        }
    });
}

#[test]
fn damaged_indices_are_refused_or_safe_to_use() {
    let points = clouds(12, 2, 1);
    let labels = [0, 1, 2].repeat(4);
    let others = [0, 0, 0, 1].repeat(3);
    survives_damage(&silhouette(&points, &labels, Euclidean).unwrap(), |silhouette| {
        assert!(silhouette.widths().iter().all(|width| width.abs() <= 1.0));
        assert!(silhouette.cluster_means().len() > 1);
    });
    survives_damage(&Stability::new(&labels, [&others]).unwrap(), |stability| {
        assert!(stability.replicates() > 0);
        assert!(stability.jaccard().len() <= stability.confidence().len());
    });
    survives_damage(&Contingency::new(&labels, &others).unwrap(), |table| {
        assert_eq!(table.counts().concat().iter().sum::<usize>(), 12);
        assert!(table.row_percentages().concat().iter().all(|share| *share <= 100.0));
        assert!(table.adjusted_rand_index() <= 1.0);
    });
    survives_damage(&Dispersion::new(&points, &labels).unwrap(), |dispersion| {
        assert!(dispersion.inertia() >= 0.0);
        assert!(!dispersion.column_shares().is_empty() && !dispersion.representatives().is_empty());
        let _ = dispersion.calinski_harabasz();
        let _ = dispersion.davies_bouldin();
    });
}

/// Damaged settings may fail to fit, but they must return.
#[test]
fn damaged_settings_are_refused_or_safe_to_fit() {
    let points = clouds(12, 2, 1);
    survives_damage(&small_gap(), |gap| {
        if let Ok(curve) = gap.fit(&points, &HkMeans::default()) {
            use_curve(&curve);
        }
    });
    survives_damage(&KSelection::new(2..=3).gap(Some(small_gap())), |selection| {
        if let Ok(choice) = selection.fit(&points, &HkMeans::default()) {
            use_choice(&choice);
        }
    });
    survives_damage(&Hopkins::new().sample_size(5), |hopkins| {
        if let Ok(statistic) = hopkins.fit(&points) {
            assert!((0.0..=1.0).contains(&statistic));
        }
    });
    survives_damage(&small_comparison(), |comparison| {
        for sweep in comparison.fit(&points).unwrap_or_default().sweeps {
            use_choice(&sweep.choice);
        }
    });
}
