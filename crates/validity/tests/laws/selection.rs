//! Choosing k, and comparing methods.

use std::ops::ControlFlow;

use approx::assert_abs_diff_eq;
use isoclime_cluster::*;
use isoclime_test_support::*;
use isoclime_validity::*;

fn uniform(seed: u64) -> Points<'static> {
    let mut draws = Draws::new(seed);
    let dimension = 2 + seed as usize % 4;
    Points::from_vec((0..150 * dimension).map(|_| draws.uniform()).collect(), dimension).unwrap()
}

/// `k` unit clouds at the corners of a simplex, 14 apart.
fn separated(k: usize, seed: u64) -> Points<'static> {
    let mut draws = Draws::new(seed);
    Points::from_vec(
        (0..30 * k * 5).map(|i| 10.0 * f64::from(i / 5 % k == i % 5) + draws.normal()).collect(),
        5,
    )
    .unwrap()
}

#[test]
fn the_gap_sees_no_clusters_in_uniform_data_and_the_true_k_in_clouds() {
    let choose = |points: &Points<'_>, seed: u64| {
        Gap::new(1..=8)
            .seed(seed)
            .fit(points, &HkMeans::default())
            .unwrap()
            .choose(GapRule::default())
    };
    let silent =
        mean((0..50).map(|seed| f64::from(choose(&uniform(seed), seed) == GapChoice::NoClusters)));
    let right = mean((0..50).map(|seed| {
        f64::from(
            choose(&separated(2 + seed as usize % 4, seed), seed).k()
                == Some(2 + seed as usize % 4),
        )
    }));
    println!("no clusters in {silent} of uniform sets, and the true k in {right} of clouds");
    assert!(silent >= 0.8 && right >= 0.8);
}

#[test]
fn only_the_principal_box_follows_a_slanted_line() {
    let mut draws = Draws::new(1);
    let line = Points::from_vec((0..300).flat_map(|_| [draws.uniform(); 2]).collect(), 2).unwrap();
    let first = |shape| {
        Gap::new(1..=2)
            .reference_box(shape)
            .fit(&line, &HkMeans::default())
            .unwrap()
            .points()
            .iter()
            .map(|point| point.gap)
            .collect::<Vec<_>>()
    };
    // Halving a square leaves 5/8 of its inertia, and halving a line 1/4.
    assert_near(
        &[first(ReferenceBox::Principal), first(ReferenceBox::Columns)].concat(),
        &[0.0, 0.0, 0.0, 2.5_f64.ln()],
        0.15,
    );
}

#[test]
fn the_standard_error_is_that_of_uniform_data() {
    let line = Points::from_vec((0..500).map(f64::from).collect(), 1).unwrap();
    let curve = Gap::new(1..=1).references(2000).fit(&line, &HkMeans::default()).unwrap();
    // The log of a uniform sample's variance has the variance 0.8 / n.
    let expected = (0.8_f64 / 500.0).sqrt();
    assert_abs_diff_eq!(curve.points()[0].standard_error, expected, epsilon = 0.05 * expected);
}

#[test]
fn the_elbow_ignores_the_scale_and_needs_a_bend() {
    for unit in [1e-200, 1.0, 1e200] {
        let curve: Vec<(usize, f64)> = (1..=10).map(|k| (k, unit / k as f64)).collect();
        assert_eq!(elbow(&curve), Some(3));
    }
    assert_eq!([elbow(&[(1, 3.0), (2, 2.0), (3, 1.0)]), elbow(&[(1, 3.0)]), elbow(&[])], [None; 3]);
}

#[test]
fn the_vote_follows_a_majority_and_else_the_silhouette() {
    let mut overruled = 0;
    let mut divided = 0;
    for seed in 0..200 {
        let choice = KSelection::new(2..=7)
            .gap(Some(Gap::default().references(15)))
            .fit(&clouds(120, 2, seed), &HkMeans::default())
            .unwrap();
        let votes = [
            choice.best_by(Index::Silhouette),
            choice.elbow(),
            choice.gap_choice().and_then(GapChoice::k),
        ];
        let majority = votes
            .iter()
            .flatten()
            .copied()
            .find(|&k| votes.iter().filter(|vote| **vote == Some(k)).count() > 1);
        assert_eq!(Some(choice.partition().k()), majority.or(votes[0]));
        assert!(choice.close_by_silhouette().contains(&votes[0].unwrap()));
        overruled += usize::from(Some(choice.k()) != votes[0]);
        divided += usize::from(majority.is_none());
    }
    assert!(overruled > 0 && divided > 0);
}

#[test]
fn a_selection_can_say_no_clusters_and_scores_a_sample_of_many_rows() {
    assert!(!KSelection::default().fit(&uniform(1), &HkMeans::default()).unwrap().has_clusters());
    let choice =
        KSelection::new(2..=6).sample_size(60).fit(&separated(4, 1), &KMeans::default()).unwrap();
    assert_eq!((choice.k(), choice.partition().labels().len()), (4, 120));
    assert_eq!(
        [Index::CalinskiHarabasz, Index::DaviesBouldin].map(|index| choice.best_by(index)),
        [Some(4); 2]
    );
}

#[test]
fn an_undefined_index_or_an_impossible_k_does_not_end_a_sweep() {
    let points = Points::from_vec([0.0, 1.0, 9.0].repeat(4), 1).unwrap();
    let choice = KSelection::new(1..=5).fit(&points, &HkMeans::default()).unwrap();
    assert_eq!(choice.curve(Index::Dunn), [(2, 8.0)]);
    assert_eq!(choice.failures().iter().map(|failure| failure.0).collect::<Vec<_>>(), [4, 5]);
    assert_eq!(choice.k(), 3);
}

#[test]
fn a_comparison_runs_what_makes_sense_and_notes_the_rest() {
    let comparison = Comparison::new(2..=4)
        .methods(Method::ALL)
        .metrics(&[MetricName::Euclidean, MetricName::Chebyshev])
        .clusterer("own", KMeans::default().n_init(3))
        .gap(None);
    let table = comparison.fit(&separated(3, 1)).unwrap();
    assert_eq!(
        (table.sweeps.len(), table.skipped.len()),
        (Method::ALL.len() + 6 + 1, Method::ALL.len() - 6)
    );
    for sweep in table.sweeps.iter().filter(|sweep| sweep.method != "kmedoids-park-jun") {
        assert_eq!((sweep.choice.k(), sweep.times.len()), (3, 3), "{}", sweep.method);
    }
    let squared = Comparison::new(3..=3)
        .metrics(&[MetricName::SquaredEuclidean])
        .gap(None)
        .fit(&separated(3, 1))
        .unwrap();
    assert!(squared.sweeps.iter().all(|sweep| sweep.choice.curve(Index::Silhouette)
        == squared.sweeps[0].choice.curve(Index::Silhouette)));
    assert_eq!(
        comparison.fit_with_progress(&separated(3, 1), |_, _| ControlFlow::Break(())),
        Err(ValidityError::Cancelled)
    );
}

#[test]
fn under_a_precomputed_matrix_only_the_indices_of_distances_vote() {
    let matrix =
        Precomputed::new(distance_matrix(&separated(4, 1), &Euclidean).concat(), 120).unwrap();
    let choice = KSelection::new(2..=6)
        .fit(&matrix.points(), &KMedoids::default().metric(matrix.clone()))
        .unwrap();
    assert!(choice.k() == 4 && choice.has_clusters() && choice.gap().is_none());
    assert_eq!(
        [
            choice.elbow(),
            choice.best_by(Index::CalinskiHarabasz),
            choice.best_by(Index::DaviesBouldin)
        ],
        [None; 3]
    );
}
