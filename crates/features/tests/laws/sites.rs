//! Areas and neighbours.

use isoclime_features::*;
use isoclime_test_support::*;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::subsequence;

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

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn neighbours_connect_any_cells(cells in subsequence(Vec::from_iter(0..7 * 12), 1..7 * 12)) {
        let all = Vec::from_iter(0..cells.len());
        prop_assert!(is_connected(&all, &globe(30).neighbors(&cells)?));
    }

    #[test]
    fn neighbours_connect_any_stations(places in vec((0..=36, -80.0..80.0), 1..80), on_a_line: bool) {
        let place = |&(tens, lat): &(i32, f64)| [10.0 * f64::from(tens), if on_a_line { 0.0 } else { lat }];
        let stations = Sites::stations(places.iter().map(place).collect())?;
        let all = Vec::from_iter(0..places.len());
        prop_assert!(is_connected(&all, &stations.neighbors(&all)?));
    }

    #[test]
    fn stations_touch_if_no_other_lies_in_the_circle_on_their_diameter(count in 3..60_usize, seed: u64) {
        let mut draws = Draws::new(seed);
        let places: Vec<[f64; 2]> = (0..count).map(|_| [40.0 * draws.uniform(), 60.0 * draws.uniform()]).collect();
        let squared_chord = |a: usize, b: usize| {
            let [[east_a, north_a], [east_b, north_b]] = [a, b].map(|i| places[i].map(f64::to_radians));
            1.0 - north_a.sin() * north_b.sin() - north_a.cos() * north_b.cos() * (east_a - east_b).cos()
        };
        let is_clear = |&[a, b]: &[usize; 2]| {
            let mut others = (0..count).filter(|&c| c != a && c != b);
            others.all(|c| squared_chord(a, c) + squared_chord(c, b) > squared_chord(a, b))
        };
        let pairs = (0..count).flat_map(|a| (a + 1..count).map(move |b| [a, b]));
        let mut found = Sites::stations(places.clone())?.neighbors(&Vec::from_iter(0..count))?;
        found.iter_mut().for_each(|pair| pair.sort_unstable());
        found.sort_unstable();
        prop_assert_eq!(found, pairs.filter(is_clear).collect::<Vec<_>>());
    }

    #[test]
    fn some_cells_keep_their_areas_and_neighbours(
        cells in subsequence(Vec::from_iter(0..7 * 12), 1..7 * 12).prop_shuffle(),
    ) {
        let whole = globe(30);
        let part = read_back(&whole.select(&cells)?);
        let areas = whole.areas().unwrap();
        prop_assert_eq!(part.areas(), Some(cells.iter().map(|&cell| areas[cell]).collect()));
        prop_assert_eq!(part.neighbors(&Vec::from_iter(0..cells.len()))?, whole.neighbors(&cells)?);
    }
}

#[test]
fn a_grid_without_cells_is_an_error() {
    assert!(Sites::grid(&[], &[1.0]).is_err() && Sites::grid(&[1.0], &[]).is_err());
    assert!(Sites::curvilinear(0, 3, Vec::new()).is_err());
    assert_eq!(globe(30).select(&[]).unwrap().areas(), Some(Vec::new()));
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
fn cell_areas_cover_the_sphere() {
    assert_near(&[globe(10).areas().unwrap().iter().sum()], &[4.0 * std::f64::consts::PI], 1e-12);
    let regular = Sites::grid(&[50.0, 50.5, 51.0], &[179.0, 179.5, -180.0, -179.5]).unwrap();
    let bent = Sites::curvilinear(3, 4, regular.coordinates().to_vec()).unwrap();
    assert_relative(&bent.areas().unwrap(), &regular.areas().unwrap(), 1e-4);
}

#[test]
fn a_seam_or_absent_rows_widen_no_cell() {
    let whole = Sites::grid(&[10.0, 11.0, 12.0, 13.0, 14.0, 15.0, 16.0, 17.0, 18.0], &[0.0, 1.0]);
    let whole = whole.unwrap().areas().unwrap();
    let torn = Sites::grid(&[10.0, 11.0, 17.0, 18.0], &[0.0, 1.0, 358.0, 359.0]).unwrap();
    let expected: Vec<f64> = [0, 1, 7, 8].iter().flat_map(|row| [whole[2 * row]; 4]).collect();
    assert_relative(&torn.areas().unwrap(), &expected, 1e-12);
}

#[test]
fn neighbouring_cells_share_their_corners_on_a_bent_grid_as_on_a_straight_one() {
    let longitudes = [178.0, 179.0, -180.0, -179.0];
    let straight = Sites::grid(&[10.0, 11.0, 12.0], &longitudes).unwrap();
    let bent = Sites::curvilinear(3, 4, straight.coordinates().to_vec()).unwrap();
    let wrapped = |[lon, lat]: [f64; 2]| [lon.rem_euclid(360.0), lat];
    for cell in 0..12 {
        let [expected, found] = [&straight, &bent].map(|sites| sites.corners(cell).unwrap());
        isoclime_test_support::assert_near(found.as_flattened(), expected.as_flattened(), 0.01);
        if let Some(below) = bent.corners(cell + 4) {
            assert_eq!([found[3], found[2]].map(wrapped), [below[0], below[1]].map(wrapped));
        }
    }
    assert_eq!(Sites::stations(vec![[0.0, 0.0]]).unwrap().corners(0), None);
}
