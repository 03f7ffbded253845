use isoclime::prelude::*;
use isoclime_tests::*;

use crate::{FEATURES, columns, paper_zones};

#[test]
fn features_match_to_a_millionth_of_each_columns_spread() {
    let paper = Extractor::new().recipe(Recipe::Paper);
    for (extractor, file, names) in [
        (Extractor::new(), "grid_features_standard.csv", FEATURES),
        (paper.clone(), "grid_features_paper.csv", FEATURES),
        (
            paper.persistence(Persistence::Autocorrelations),
            "grid_features_paper.csv",
            "mu beta c1 c2 acf1 acf2 acf3 acf_w",
        ),
    ] {
        let (features, expected) = (extractor.extract(&*GRID).unwrap(), columns(file, names));
        let scaling = Scaling::fit(&expected);
        let papers_eight = (0..features.len()).flat_map(|row| &features.row(row)[..8]).copied();
        let found =
            scaling.transform(&Points::from_vec(papers_eight.collect(), 8).unwrap()).unwrap();
        assert_near(found.values(), scaling.transform(&expected).unwrap().values(), 1e-6);
        let places: Vec<f64> = features
            .series_numbers()
            .iter()
            .flat_map(|&cell| GRID.sites().unwrap().coordinates()[cell])
            .collect();
        assert_near(&places, columns(file, "lon lat").values(), 1e-9);
        assert_eq!((features.empty_count(), features.excluded().len()), (43 * 51 - 1776, 0));
    }
}

#[test]
fn the_papers_recipe_gives_the_zones_that_r_gives() {
    let zones = Zoning::new()
        .recipe(Recipe::Paper)
        .extractor(Extractor::new().start(1931, 1))
        .k(3)
        .fit(&*GRID)
        .unwrap();
    assert_eq!(Partition::from_labels(zones.labels()), paper_zones());
    assert_eq!(zones.iter().map(Zone::size).collect::<Vec<_>>(), [825, 736, 215]);
    let seasons: Vec<f64> =
        zones.iter().flat_map(|zone| zone.profile().features[2..4].to_vec()).collect();
    assert_near(&seasons, &[-4.80, -5.41, -5.78, -7.83, -4.65, -4.88], 0.01);
}

#[test]
fn the_papers_recipe_chooses_five_zones() {
    assert_eq!(Zoning::new().recipe(Recipe::Paper).fit(&*GRID).unwrap().k(), 5);
}

#[test]
fn reliabilities_match_with_equal_areas() {
    let zones = Zoning::new().k(3).fit(&monthly(&grid_series(1), 948)).unwrap();
    let reliabilities: Vec<f64> = zones.signals().iter().map(|own| own.reliability()).collect();
    assert_near(
        &reliabilities[..8],
        &[0.99857, 0.35668, 0.98825, 0.99739, 0.54614, 0.15706, 0.0, 0.0],
        1e-5,
    );
}

#[test]
fn reliability_weights_make_the_halves_of_the_record_agree() {
    let agreement = |weights: FeatureWeights| {
        mean((2..=6).map(|k| {
            Zoning::new()
                .k(k)
                .feature_weights(weights.clone())
                .fit(&*GRID)
                .unwrap()
                .half_record_agreement()
                .unwrap()
        }))
    };
    let (weighted, equal) =
        (agreement(FeatureWeights::Reliability), agreement(FeatureWeights::Equal));
    println!("half-record agreement: {equal:.3} equal, {weighted:.3} by reliability");
    assert!(weighted >= 0.7 && weighted > equal + 0.1);
}
