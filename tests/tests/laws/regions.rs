//! Areas, neighbours and contiguous zones.

use isoclime::prelude::*;
use isoclime_tests::*;
use proptest::prelude::*;

fn is_connected(members: &[usize], edges: &[[usize; 2]]) -> bool {
    let mut reached = vec![members[0]];
    while let Some(next) = members.iter().find(|&&row| {
        !reached.contains(&row)
            && edges.iter().any(|&[a, b]| {
                (a == row && reached.contains(&b)) || (b == row && reached.contains(&a))
            })
    }) {
        reached.push(*next);
    }
    reached.len() == members.len()
}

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

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn neighbours_connect_any_cells_and_any_stations(seed: u64, share in 0.05..1.0, on_a_line: bool) {
        let mut draws = Draws::new(seed);
        let cells: Vec<usize> = (0..7 * 12).filter(|&cell| cell == 30 || draws.uniform() < share).collect();
        prop_assert!(is_connected(&Vec::from_iter(0..cells.len()), &globe(30).neighbors(&cells)?));

        let place = |_| [(360.0 * draws.uniform() / 10.0).round() * 10.0, if on_a_line { 0.0 } else { 160.0 * draws.uniform() - 80.0 }];
        let (stations, all) = (Sites::stations(cells.iter().map(place).collect())?, Vec::from_iter(0..cells.len()));
        prop_assert!(is_connected(&all, &stations.neighbors(&all)?));
    }
}

#[test]
fn an_island_is_tied_on_by_its_shortest_crossing() {
    let sites = Sites::grid(&[0.0, 1.0, 2.0], &[0.0, 1.0, 2.0, 3.0, 4.0]).unwrap();
    let mut edges = sites.neighbors(&[0, 5, 10, 11, 13, 14]).unwrap();
    edges.iter_mut().for_each(|edge| edge.sort_unstable());
    edges.sort_unstable();
    assert_eq!(edges, [[0, 1], [1, 2], [2, 3], [3, 4], [4, 5]]);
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
fn cell_areas_cover_the_sphere() {
    assert_near(&[globe(10).areas().unwrap().iter().sum()], &[4.0 * std::f64::consts::PI], 1e-12);
    let regular = Sites::grid(&[50.0, 50.5, 51.0], &[179.0, 179.5, -180.0, -179.5]).unwrap();
    let bent = Sites::curvilinear(3, 4, regular.coordinates().to_vec()).unwrap();
    assert_relative(&bent.areas().unwrap(), &regular.areas().unwrap(), 1e-4);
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
