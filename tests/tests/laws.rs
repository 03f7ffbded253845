//! The laws that span crates: on the example grid, from its file to its zones.

use isoclime::features::Excerpt;
use isoclime::prelude::*;
use isoclime_tests::*;

fn in_unit(factor: f64, offset: f64) -> SeriesSet<'static> {
    let values: Vec<f64> = GRID.values().iter().map(|value| factor * value + offset).collect();
    SeriesSet::new(GRID.axis(), values).unwrap().with_sites(GRID.sites().unwrap().clone()).unwrap()
}

#[test]
fn any_unit_gives_the_same_zones() {
    let expected = Zoning::new().k(4).fit(&*GRID).unwrap();
    for (factor, offset) in [(1.8, 32.0), (1.0, 273.15), (1e-300, 0.0), (1e300, 0.0)] {
        let zones = Zoning::new().k(4).fit(&in_unit(factor, offset)).unwrap();
        assert_eq!(zones.labels(), expected.labels());
        assert_relative(
            &[zones.get(0).unwrap().trend_per_decade()],
            &[factor * expected.get(0).unwrap().trend_per_decade()],
            1e-9,
        );
    }
    assert!(expected.iter().map(|zone| zone.profile().mean()).is_sorted());
}

/// The mean error and the mean absolute error of each feature, with a tenth of each series of the
/// example grid blanked in holes of this length.
fn errors_from_holes(length: usize) -> (Vec<f64>, Vec<f64>) {
    let (values, mut draws) = (grid_series(1), Draws::new(7));
    let mut gappy = values.clone();
    for series in gappy.chunks_mut(948) {
        let (offset, slots) = (draws.below(length), 948 / length - usize::from(length > 1));
        for slot in &draws.permutation(slots)[..(94.8 / length as f64).round() as usize] {
            series[offset + slot * length..][..length].fill(f64::NAN);
        }
    }
    let [whole, filled] = [&values, &gappy]
        .map(|values| Extractor::new().start(1931, 1).extract(&monthly(values, 948)).unwrap());
    let errors = |column: usize| {
        (0..1776).map(|row| filled.row(row)[column] - whole.row(row)[column]).collect::<Vec<_>>()
    };
    (
        (0..8).map(|column| mean(errors(column))).collect(),
        (0..8).map(|column| mean(errors(column).into_iter().map(f64::abs))).collect(),
    )
}

#[test]
fn filling_a_tenth_of_the_grid_biases_no_feature() {
    for length in [1, 12] {
        let (bias, absolute) = errors_from_holes(length);
        println!("holes of {length}: bias {bias:.4?}, mean absolute error {absolute:.4?}");
        assert_near(&bias[2..4], &[0.0; 2], 0.03);
        assert_near(&bias[4..], &[0.0; 4], 0.02);
        assert!(length > 1 || absolute[4] < 0.02);
    }
}

#[test]
fn on_anomalies_the_season_gets_no_weight() {
    let anomalies = |series: &[f64]| {
        (0..948)
            .map(|t| series[t] - mean(series[t % 12..].iter().step_by(12).copied()))
            .collect::<Vec<_>>()
    };
    let values: Vec<f64> = grid_series(4).chunks(948).flat_map(anomalies).collect();
    let zones = Zoning::new().k(3).fit(&monthly(&values, 948)).unwrap();
    assert_eq!(zones.feature_weights()[2..4], [0.0, 0.0], "{:?}", zones.signals());
}

#[test]
fn each_contiguous_zone_is_one_piece() {
    let zones = Zoning::new().contiguous(true).fit(&*GRID).unwrap();
    let mut labels = zones.labels_by_series();
    for zone in 0..zones.k() {
        let mut pending = vec![labels.iter().position(|&label| label == Some(zone)).unwrap()];
        while let Some(cell) = pending.pop() {
            if labels.get(cell) == Some(&Some(zone)) {
                labels[cell] = None;
                pending.extend(
                    [cell + 51, cell.wrapping_sub(51)]
                        .into_iter()
                        .chain((cell % 51 < 50).then_some(cell + 1))
                        .chain((cell % 51 > 0).then(|| cell - 1)),
                );
            }
        }
    }
    assert!(labels.iter().all(Option::is_none));
}

#[test]
fn two_halves_of_the_grid_join_to_its_zones() {
    let cells = Vec::from_iter(0..GRID.count());
    let extract = |cells: &[usize]| Extractor::new().extract(&Excerpt::new(&*GRID).series(cells)?);
    let halves: Vec<Features> = cells.chunks(1100).map(extract).collect::<Result<_, _>>().unwrap();
    let joined = Features::concat(halves).unwrap();
    for contiguous in [false, true] {
        let zoning = Zoning::new().k(4).contiguous(contiguous);
        assert_eq!(
            zoning.fit_features(&joined).unwrap().model(),
            zoning.fit(&*GRID).unwrap().model()
        );
    }
}

#[test]
fn the_fitted_cells_get_their_own_zones_back() {
    let zones = Zoning::new().k(4).fit(&*GRID).unwrap();
    assert_eq!(zones.predict(&*GRID).unwrap(), zones.labels_by_series());
}
