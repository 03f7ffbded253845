//! From series to zones, in one call or step by step.

use std::ops::ControlFlow;

use approx::assert_abs_diff_eq;
use isoclime_cluster::{HkMeans, Method, Partition, Points};
use isoclime_features::*;
use isoclime_test_support::*;
use isoclime_validity::{Dispersion, Gap, KSelection};
use isoclime_zones::*;
use proptest::prelude::*;
use proptest::sample::select;

use crate::series::{MONTHS, monthly, networks, square};

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn fit_is_its_steps_with_every_result_stored_between_them(
        network in networks(),
        k in 1..4_usize,
        method in select(&[Method::HkMeans, Method::KMedoids, Method::Average][..]),
        contiguous: bool,
    ) {
        let source = network.source();
        let zoning = Zoning::new().k(k).method(method).contiguous(contiguous).stability(2).seed(5);
        let whole = zoning.fit(&source)?;

        let features = read_back(&Extractor::new().extract(&source)?);
        let fit = read_back(&read_back(&zoning).fit_features(&features)?);
        prop_assert_eq!((fit.labels(), fit.model()), (whole.labels(), whole.model()));
        prop_assert_eq!(fit.points(), whole.points());
        prop_assert!(read_back(&fit.profiles(&source)?).iter().eq(&whole));
        prop_assert_eq!(fit.measure_agreement(&source)?, whole.half_record_agreement());
        prop_assert_eq!(Some(&fit.measure_stability(&source, 2)?), whole.stability());
        prop_assert!(read_back(&fit.describe(&source)?).iter().eq(&whole));
    }

    #[test]
    fn an_excerpt_of_everything_gives_the_same_zones(network in networks(), contiguous: bool) {
        let source = network.source();
        let excerpt = Excerpt::new(&source).series(&Vec::from_iter(0..source.count()))?;
        let zoning = Zoning::new().k(3).contiguous(contiguous);
        let [plain, wrapped] = [zoning.fit(&source)?, zoning.fit(&excerpt)?];
        prop_assert_eq!(wrapped.model(), plain.model());
    }

    #[test]
    fn the_order_of_the_series_does_not_matter(network in networks(), seed: u64) {
        let source = network.source();
        let order = Draws::new(seed).permutation(source.count());
        // Hartigan's moves depend on the order, and Ward's linkage does not.
        let zoning = Zoning::new().k(3).method(Method::Ward);
        let labels = zoning.fit(&source)?.labels().to_vec();
        let shuffled = zoning.fit(&Excerpt::new(&source).series(&order)?)?;
        prop_assert_eq!(shuffled.labels(), order.iter().map(|&row| labels[row]).collect::<Vec<_>>());
    }

    #[test]
    fn zones_rise_by_their_means_and_share_out_the_series(network in networks(), k in 2..5_usize) {
        let zones = Zoning::new().k(k).fit(&network.source())?;
        prop_assert!(zones.iter().map(|zone| zone.profile().mean()).is_sorted());
        assert_abs_diff_eq!(zones.iter().map(Zone::share).sum::<f64>(), 1.0, epsilon = 1e-12);
        for (number, zone) in zones.iter().enumerate() {
            prop_assert_eq!(zone.size(), zones.labels().iter().filter(|&&own| own == number).count());
            prop_assert_eq!(zones.labels()[zone.representative()], number);
        }
    }

    #[test]
    fn shares_of_features_equal_the_sums_of_squares(network in networks(), k in 2..5_usize) {
        let fit = Zoning::new().k(k).fit_features(&Extractor::new().extract(&network.source())?)?;
        let shares = fit.feature_shares().into_iter().zip(fit.feature_weights());
        let used: Vec<f64> = shares.filter(|(_, weight)| **weight > 0.0).map(|(share, _)| share).collect();
        assert_near(&used, &Dispersion::new(fit.points(), fit.labels())?.column_shares(), 1e-9);
    }

    #[test]
    fn weights_choose_the_features_by_name_or_by_place(network in networks()) {
        let features = Extractor::new().extract(&network.source().with_sites(unplaced(&network))?)?;
        let slopes = Points::from_vec(features.column("beta").unwrap(), 1)?;
        let expected = HkMeans::new(2).fit(&slopes)?;
        let by_place = features.columns().iter().map(|own| 2.0 * f64::from(own.name() == "beta"));
        for weights in ["beta=2".parse()?, FeatureWeights::Custom(by_place.collect())] {
            let zoning = Zoning::new().k(2).method(Method::HkMeans).feature_weights(weights);
            let found = Partition::from_labels(zoning.fit_features(&features)?.labels());
            prop_assert_eq!(found.labels(), expected.labels());
        }
    }
}

fn unplaced(network: &crate::series::Network) -> Sites {
    Sites::stations(vec![[f64::NAN; 2]; network.climates.len()]).unwrap()
}

#[test]
fn a_column_of_ones_own_can_make_the_zones() {
    let values = square(1, [(15.0, 0.0, 0.0); 2]);
    let source = monthly(&values, MONTHS);
    let heights: Vec<f64> = (0..source.count()).map(|i| (i % 2 * 2000 + i) as f64).collect();
    let truth: Vec<usize> = (0..source.count()).map(|i| i % 2).collect();

    let features = Extractor::new().extract(&source).unwrap().with_column("height", &heights, None);
    let features = features.unwrap();
    let fit = Zoning::new().k(2).fit_features(&features).unwrap();
    assert_eq!(Partition::from_labels(fit.labels()).labels(), truth);
    assert!(fit.exceeds_noise());
    let without_height = Zoning::new().k(2).feature_weights("mu,beta".parse().unwrap());
    assert!(!without_height.fit_features(&features).unwrap().exceeds_noise());

    let built = Features::new(source.axis(), source.count()).with_column("height", &heights, None);
    let fit = Zoning::new().k(2).fit_features(&built.unwrap()).unwrap();
    assert_eq!((fit.labels(), fit.column_means(0)[0].round()), (&truth[..], 71.0));
    // Halves of a record that plays no part would agree perfectly, and that would say nothing.
    assert!(fit.measure_stability(&source, 2).is_err());
    assert_eq!(fit.describe(&source).unwrap().half_record_agreement(), None);
}

#[test]
fn zones_are_described_only_from_the_series_of_their_table() {
    let values = square(1, [(10.0, 0.0, 0.0), (18.0, 0.0, 0.0)]);
    let source = monthly(&values, MONTHS);
    let backwards: Vec<usize> = (0..source.count()).rev().collect();
    let fit = Zoning::new().k(2).fit_features(&Extractor::new().extract(&source).unwrap()).unwrap();

    let error = fit.profiles(&Excerpt::new(&source).series(&backwards).unwrap()).unwrap_err();
    assert!(matches!(error, ZoningError::OtherValues { series: 0 }), "{error}");
    let rain = source.measuring([Variable::new("rain").with_unit("mm")]).unwrap();
    assert!(fit.profiles(&rain).unwrap_err().to_string().contains("measures rain mm"));
}

#[test]
fn a_selection_keeps_a_seed_of_its_own() {
    let values = square(1, [(15.0, 0.0, 0.0); 2]);
    let features = Extractor::new().extract(&monthly(&values, MONTHS)).unwrap();
    let selection = KSelection::new(2..=3).gap(Some(Gap::default().references(3)));
    let gap = |selection: KSelection, seed: u64| {
        let fit = Zoning::new()
            .method(Method::Ward)
            .selection(selection)
            .seed(seed)
            .fit_features(&features);
        fit.unwrap().k_choice().unwrap().gap().cloned()
    };
    assert_eq!(gap(selection.clone().seed(7), 1), gap(selection.clone(), 7));
    assert_ne!(gap(selection.clone(), 1), gap(selection, 7));
}

#[test]
fn zones_do_not_depend_on_the_thread_count() {
    let values = square(1, [(15.0, 0.0, 0.0), (15.5, 0.1, 0.2)]);
    let stored = || {
        let zones = Zoning::new().stability(3).fit(&monthly(&values, MONTHS)).unwrap();
        serde_json::to_string(&zones).unwrap()
    };
    assert!(on_threads(1, stored) == on_threads(3, stored));
}

#[test]
fn steps_refuse_what_is_not_theirs() {
    let values = square(1, [(15.0, 0.0, 0.0), (18.0, 0.0, 0.0)]);
    let named = |prefix: &'static str| {
        monthly(&values, MONTHS).with_ids((0..144).map(move |i| format!("{prefix}{i}"))).unwrap()
    };
    let features = Extractor::new().extract(&named("a")).unwrap();
    let zoning = Zoning::new().k(2);
    let fit = zoning.fit_features(&features).unwrap();
    let refusal = |source: &dyn SeriesSource| fit.profiles(source).unwrap_err().to_string();
    assert!(refusal(&named("b")).starts_with("series 0 is \"b0\" in the source"));
    assert!(refusal(&monthly(&values[MONTHS..], MONTHS)).starts_with("expected 144 series"));
    assert!(
        refusal(&Excerpt::new(&named("a")).span(0..120).unwrap()).starts_with("the source spans")
    );

    assert!(zoning.clone().recipe(Recipe::Paper).fit_features(&features).is_err());
    let width = features.width();
    for weights in [vec![1.0; width - 1], vec![-1.0; width], vec![0.0; width]] {
        let weighted = zoning.clone().feature_weights(FeatureWeights::Custom(weights));
        assert!(weighted.fit_features(&features).is_err());
    }
    assert!(serde_json::to_string(&zoning.clusterer(HkMeans::default())).is_err());
}

#[test]
fn w_correlations_group_each_sines_pair() {
    for seed in 0..30 {
        let mut draws = Draws::new(seed);
        let periods = [3.0, 6.5, 15.0].map(|period| period * (1.0 + 0.4 * draws.uniform()));
        let wave = |i: usize, t: i32| {
            (std::f64::consts::TAU * f64::from(t) / periods[i]).sin() / (1 + i) as f64
        };
        let series: Vec<f64> = (0..260).map(|t| wave(0, t) + wave(1, t) + wave(2, t)).collect();
        let ssa = ssa::Ssa::new(130).rank(6).decompose(&series).unwrap();
        let groups = group_by_w_correlation(&ssa, 3).unwrap();
        assert!(groups.iter().map(|group| group.indices()).eq([[0, 1], [2, 3], [4, 5]]));
    }
}

#[test]
fn impossible_requests_are_errors() {
    let mut values = Draws::new(1).red_noise(3 * 948, 0.0);
    assert!(matches!(
        Zoning::new().k(4).fit(&monthly(&values, 948)),
        Err(ZoningError::K { k: 4, usable: 3 })
    ));
    assert!(matches!(
        Zoning::new().fit(&monthly(&values[..948], 948)),
        Err(ZoningError::TooFewSeries { usable: 1, .. })
    ));
    assert!(matches!(
        Zoning::new().fit(&monthly(&values[..948].repeat(3), 948)),
        Err(ZoningError::AllAlike)
    ));
    assert!(matches!(
        Zoning::new().fit_with_progress(&monthly(&values, 948), |_, done, _| if done > 0 {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }),
        Err(ZoningError::Cancelled)
    ));
    values[948 + 13] = f64::INFINITY;
    assert!(
        Zoning::new()
            .fit(&monthly(&values, 948))
            .unwrap_err()
            .to_string()
            .starts_with("series 1 is inf at 1932-02")
    );
}
