//! Areas and contiguous zones.

use isoclime_features::*;
use isoclime_test_support::*;
use isoclime_zones::*;

fn globe(step: usize) -> Sites {
    let degrees = |range: std::ops::RangeInclusive<i32>| {
        range.step_by(step).map(f64::from).collect::<Vec<_>>()
    };
    Sites::grid(&degrees(-90..=90), &degrees(0..=359)).unwrap()
}

fn with_levels(sites: Sites, level: impl Fn([f64; 2]) -> f64) -> SeriesSet<'static> {
    let mut draws = Draws::new(1);
    let values: Vec<f64> = (0..sites.coordinates().len() * 48)
        .map(|i| climate(level(sites.coordinates()[i / 48]), 0.0, 5.0, i) + 0.05 * draws.normal())
        .collect();
    SeriesSet::new(TimeAxis::new(2000, 1, 12, 48).unwrap(), values)
        .unwrap()
        .with_sites(sites)
        .unwrap()
}

#[test]
fn contiguous_zones_are_connected_even_across_the_seam() {
    // Two warm patches that are alike; one lies across longitude 0, where the grid is cut.
    let warm = |[lon, lat]: [f64; 2]| {
        lat.abs() < 40.0 && !(50.0..150.0).contains(&lon) && !(220.0..310.0).contains(&lon)
    };
    let series = with_levels(globe(15), |place| 20.0 * f64::from(warm(place)));
    let zones = Zoning::new().contiguous(true).k(3).fit(&series).unwrap();
    let mut sizes: Vec<usize> = zones.iter().map(Zone::size).collect();
    sizes.sort_unstable();
    assert_eq!(sizes, [25, 35, 13 * 24 - 60]);
}

#[test]
fn polar_cells_do_not_outvote_the_tropics() {
    // The caps beyond 65° hold a third of the cells, and under a tenth of the area.
    let level = |[lon, lat]: [f64; 2]| {
        if lat.abs() > 65.0 { 0.0 } else { 6.0 + 5.0 * f64::from(lon >= 180.0) }
    };
    let series = with_levels(globe(10), level);
    let sizes = |series: &SeriesSet<'_>| {
        Zoning::new()
            .k(2)
            .fit(series)
            .unwrap()
            .iter()
            .map(|zone| (zone.size(), zone.share()))
            .collect::<Vec<_>>()
    };
    let (by_area, by_count) =
        (sizes(&series), sizes(&SeriesSet::new(series.axis(), series.values()).unwrap()));
    assert_eq!((by_count[0].0, by_area[1].0), (6 * 36, 13 * 18));
    assert_near(&[by_area[1].1], &[65_f64.to_radians().sin() / 2.0], 1e-12);
}
