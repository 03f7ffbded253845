//! Zones as GeoJSON.

use geo::{Area, BoundingRect, Contains, MultiPolygon, Point, Validation};
use geojson::FeatureCollection;
use isoclime::features::sphere::{eastward, off_sphere, on_sphere};
use isoclime::prelude::*;
use isoclime_tests::{Draws, assert_near, seeded};
use proptest::prelude::*;

/// The features of zones that have these labels; a series without one has no values.
fn written(sites: &Sites, labels: &[Option<usize>], k: usize) -> Vec<geojson::Feature> {
    let series = |label: &Option<usize>| {
        [0.0, 1.0, 0.0, 1.0].map(|own| own + label.map_or(f64::NAN, |zone| 9.0 * zone as f64))
    };
    let values: Vec<f64> = labels.iter().flat_map(series).collect();
    let source = SeriesSet::new(TimeAxis::new(2001, 1, 1, 4).unwrap(), values).unwrap();
    let source = source.with_sites(sites.clone()).unwrap();
    let zones = Zoning::new().k(k).fit(&source).unwrap();
    assert_eq!(zones.labels_by_series(), labels);
    let bytes = isoclime_io::zones_geojson(&source, &zones).unwrap().unwrap();
    String::from_utf8(bytes).unwrap().parse::<FeatureCollection>().unwrap().features
}

fn outline(feature: &geojson::Feature) -> MultiPolygon {
    feature.clone().try_into().unwrap()
}

/// 8 x 12 cells.
fn grids() -> Vec<Sites> {
    let steps = |first: f64, step: f64, count: i32| {
        (0..count).map(|i| first + step * f64::from(i)).collect::<Vec<_>>()
    };
    let round_a_pole = |cell: i32| {
        let mut point = on_sphere([0.0, 90.0]);
        point.x = 0.1 * (f64::from(cell % 12) - 5.2);
        point.y = 0.1 * (f64::from(cell / 12) - 3.3);
        off_sphere(point)
    };
    let slanted = |cell: i32| {
        let [row, column] = [cell / 12, cell % 12].map(f64::from);
        [eastward(0.0, 174.0 + column + 0.2 * row), -40.0 + row - 0.2 * column]
    };
    vec![
        Sites::grid(&steps(40.1, 0.3, 8), &steps(-1.7, 0.3, 12)).unwrap(),
        Sites::grid(&steps(78.75, -22.5, 8), &steps(0.0, 30.0, 12)).unwrap(),
        Sites::grid(&steps(0.0, 1.0, 8), &steps(185.5, -1.0, 12)).unwrap(),
        Sites::curvilinear(8, 12, (0..96).map(slanted).collect()).unwrap(),
        Sites::curvilinear(8, 12, (0..96).map(round_a_pole).collect()).unwrap(),
    ]
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn each_cell_lies_in_the_valid_outline_of_its_zone_and_in_no_other(grid in 0..5_usize, seed: u64) {
        let sites = grids().remove(grid);
        let mut draws = Draws::new(seed);
        let labels: Vec<Option<usize>> = (0..96).map(|_| draws.below(4).checked_sub(1)).collect();
        let features = written(&sites, &labels, 3);
        prop_assert_eq!(features.len(), 3);
        for (zone, feature) in features.iter().enumerate() {
            let outline = outline(feature);
            prop_assert_eq!(feature.property("zone"), Some(&(zone + 1).into()));
            prop_assert_eq!(outline.check_validation(), Ok(()));
            let bounds = outline.bounding_rect().unwrap();
            prop_assert!(bounds.min().x >= -180.0 && bounds.max().x <= 180.0);
            // Straight lines in degrees are far from the sides of the cells next to a pole.
            let cells = sites.coordinates().iter().zip(&labels).filter(|([_, lat], _)| *lat < 81.0);
            for (&[lon, lat], &label) in cells {
                prop_assert_eq!(outline.contains(&Point::new(eastward(0.0, lon + 0.001), lat)), label == Some(zone));
            }
        }
    }
}

#[test]
fn a_belt_round_the_globe_is_one_rectangle_and_a_cap_reaches_its_pole() {
    let labels: Vec<Option<usize>> = (0..96).map(|cell| Some(usize::from(cell >= 24))).collect();
    let belt = outline(&written(&grids()[1], &labels, 2)[0]);
    assert_eq!((belt.0.len(), belt.0[0].exterior().0.len()), (1, 5));
    assert_near(&[belt.signed_area()], &[360.0 * 45.0], 1e-6);

    let labels: Vec<Option<usize>> = (0..96).map(|cell| Some(usize::from(cell < 12))).collect();
    let cap = outline(&written(&grids()[4], &labels, 2)[0]);
    assert!(
        cap.0.len() == 1
            && [-179.0, 0.0, 100.0].iter().all(|&lon| cap.contains(&Point::new(lon, 89.9)))
    );
}

#[test]
fn stations_are_points_unless_they_have_no_place() {
    let sites = Sites::stations(vec![[350.0, 40.0], [f64::NAN; 2], [2.5, 41.0]]).unwrap();
    let features = written(&sites, &[Some(1), Some(1), Some(0)], 2);
    let points: Vec<Point> = features.iter().map(|own| own.clone().try_into().unwrap()).collect();
    assert_eq!(points, [Point::new(-10.0, 40.0), Point::new(2.5, 41.0)]);
    assert_eq!(
        [features[1].property("id"), features[1].property("zone")],
        [Some(&"3".into()), Some(&1.into())]
    );
}
