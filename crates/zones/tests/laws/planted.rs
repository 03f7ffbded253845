//! Default zones of climates whose truth is known.

use std::f64::consts::TAU;

use isoclime_cluster::Partition;
use isoclime_features::{Excerpt, Sites, Variable};
use isoclime_test_support::*;
use isoclime_validity::adjusted_rand_index;
use isoclime_zones::Zoning;

use crate::stations::*;

/// Stations whose means and amplitudes are uniform over a range.
fn gradient(draws: &mut Draws, count: usize) -> Stations {
    let climates: Vec<(f64, f64)> =
        (0..count).map(|_| (20.0 * draws.uniform(), 4.0 + 8.0 * draws.uniform())).collect();
    temperatures(draws, &climates, 1, 0.0)
}

#[test]
fn large_levels_outweigh_small_amplitudes() {
    let stations =
        temperatures(&mut Draws::new(1), &[(0.0, 8.0), (12.0, 8.0), (25.0, 8.0)], 30, 0.5);
    let zones = default_zones(&of_temperature(&stations));
    assert_groups(&zones, &[30; 3]);
    assert!(zones.are_distinct());
}

#[test]
fn amplitude_alone_makes_zones() {
    let stations =
        temperatures(&mut Draws::new(2), &[(10.0, 4.0), (10.0, 8.0), (10.0, 12.0)], 30, 0.5);
    assert_groups(&default_zones(&of_temperature(&stations)), &[30; 3]);
}

#[test]
fn trend_alone_makes_zones() {
    let mut stations = temperatures(&mut Draws::new(3), &[(10.0, 8.0)], 60, 0.05);
    for station in &mut stations[30..] {
        for (t, value) in station.iter_mut().enumerate() {
            *value += climate(-1.0, 0.5, 0.0, t);
        }
    }
    assert_groups(&default_zones(&of_temperature(&stations)), &[30; 2]);
}

#[test]
fn persistence_alone_makes_zones() {
    let mut draws = Draws::new(4);
    let station = |number: usize| {
        let weather = draws.red_noise(MONTHS, if number < 30 { 0.0 } else { 0.6 });
        (0..MONTHS).map(|t| climate(10.0, 0.0, 8.0, t) + weather[t]).collect()
    };
    let stations: Stations = (0..60).map(station).collect();
    assert_groups(&default_zones(&of_temperature(&stations)), &[30; 2]);
}

#[test]
fn two_rainy_seasons_differ_from_none() {
    let mut draws = Draws::new(5);
    let with_wave =
        |size: f64| rain(&mut draws, |month| 100.0 + size * (TAU * month as f64 / 6.0).cos(), 8);
    assert_groups(&default_zones(&of_rain(&[0.0, 80.0, -80.0].map(with_wave).concat())), &[30; 3]);
}

#[test]
fn a_desert_differs_from_dry_land_beside_a_rainforest() {
    let mut draws = Draws::new(6);
    let stations = [3.0, 30.0, 80.0, 300.0].map(|normal| rain(&mut draws, |_| normal, 3)).concat();
    let zones = default_zones(&of_rain(&stations));
    assert_groups(&zones, &[30; 4]);
    // The features are of square roots, and the profiles are not.
    assert_relative(&[zones.get(3).unwrap().profile().mean()], &[300.0], 0.05);
}

#[test]
fn the_number_of_distinct_zones_is_found_up_to_twenty() {
    let mut draws = Draws::new(7);
    for k in [2, 5, 10, 14, 20] {
        let climates: Vec<(f64, f64)> =
            (0..k).map(|zone| (f64::from(zone % 5 * 5), f64::from(2 + zone / 5 * 4))).collect();
        let zones = default_zones(&of_temperature(&temperatures(&mut draws, &climates, 20, 0.3)));
        assert_groups(&zones, &vec![20; climates.len()]);
        assert!(zones.are_distinct());
    }
}

#[test]
fn a_gradient_is_a_continuum_whether_k_is_given_or_not() {
    let mut draws = Draws::new(8);
    for count in [40, 300] {
        let source = of_temperature(&gradient(&mut draws, count));
        assert!(!default_zones(&source).are_distinct());
        assert!(!Zoning::new().k(3).fit(&source).unwrap().are_distinct());
    }
    let three = of_temperature(&temperatures(&mut draws, &THREE, 20, 0.3));
    assert!(Zoning::new().k(3).fit(&three).unwrap().are_distinct());
}

#[test]
fn a_few_islands_do_not_leave_a_continent_as_one_zone() {
    let mut draws = Draws::new(9);
    let continent = temperatures(&mut draws, &[(5.0, 10.0)], 100, 2.0);
    let islands = temperatures(&mut draws, &[(45.0, 2.0)], 12, 0.3);
    let zones = default_zones(&of_temperature(&[continent, islands].concat()));
    assert!(zones.k() > 3 && !zones.are_distinct(), "{}", zones.k());
    assert_eq!(zones.iter().next_back().unwrap().size(), 12);
}

#[test]
fn no_snow_is_a_climate() {
    let mut draws = Draws::new(10);
    let stations = temperatures(&mut draws, &THREE, 20, 0.3);
    let mut snow = vec![vec![0.0; MONTHS]; 60];
    for (snow, temperatures) in snow[..20].iter_mut().zip(&stations) {
        for (snow, &temperature) in snow.iter_mut().zip(temperatures) {
            *snow = if temperature < 2.0 { 40.0 * draws.uniform() } else { 0.0 };
        }
    }
    let both = source(&[(Variable::new("tmean"), &stations), (Variable::new("snow"), &snow)]);
    assert_groups(&Zoning::new().k(3).fit(&both).unwrap(), &[20; 3]);
    assert_groups(&default_zones(&of_temperature(&snow)), &[20, 40]);
}

#[test]
fn a_variable_of_noise_changes_no_zone() {
    let mut draws = Draws::new(11);
    let stations = temperatures(&mut draws, &THREE, 20, 0.3);
    let noise: Stations =
        (0..60).map(|_| (0..MONTHS).map(|_| 1000.0 * draws.normal()).collect()).collect();
    let both = source(&[(Variable::new("tmean"), &stations), (Variable::new("noise"), &noise)]);
    assert_groups(&default_zones(&both), &[20; 3]);
}

#[test]
fn series_without_noise_are_not_zoned_by_their_rounding() {
    let mut draws = Draws::new(12);
    let station = |number: u32| {
        let level = f64::from(10 + number / 20 * 10) + draws.uniform();
        (0..MONTHS).map(|t| climate(level, 0.0, 8.0, t)).collect()
    };
    let zones = default_zones(&of_temperature(&(0..40).map(station).collect()));
    assert_groups(&zones, &[20; 2]);
    assert!(zones.feature_weights()[1..].iter().all(|&weight| weight == 0.0));
}

#[test]
fn like_climates_with_another_between_them_are_two_contiguous_zones() {
    let mut draws = Draws::new(13);
    let strips: Vec<usize> = (0..300).map(|station| station / 100).collect();
    let place =
        |&strip: &usize| [10.0 * (strip as f64 + draws.uniform()), 40.0 + 10.0 * draws.uniform()];
    let sites = Sites::stations(strips.iter().map(place).collect()).unwrap();
    let stations = temperatures(&mut draws, &[(15.0, 6.0), (5.0, 12.0), (15.0, 6.0)], 100, 0.0);
    let source = of_temperature(&stations).with_sites(sites).unwrap();
    let zones = Zoning::new().k(3).contiguous(true).fit(&source).unwrap();
    assert!(adjusted_rand_index(zones.labels(), &strips).unwrap() > 0.9);
}

#[test]
fn zones_do_not_depend_on_the_order_of_the_series() {
    let mut draws = Draws::new(14);
    let source = of_temperature(&gradient(&mut draws, 200));
    let order = draws.permutation(200);
    let shuffled = Excerpt::new(&source).series(&order).unwrap();
    for zoning in [Zoning::new(), Zoning::new().k(17)] {
        let labels = zoning.fit(&source).unwrap().labels().to_vec();
        let expected: Vec<usize> = order.iter().map(|&series| labels[series]).collect();
        assert_eq!(zoning.fit(&shuffled).unwrap().labels(), expected);
    }
}

#[test]
fn zones_do_not_depend_on_the_unit_of_any_variable() {
    let mut draws = Draws::new(15);
    let celsius = gradient(&mut draws, 60);
    let millimetres = [40.0, 55.0].map(|normal| rain(&mut draws, |_| normal, 3)).concat();
    let zones = |degrees: fn(f64) -> f64, depth: fn(f64) -> f64| {
        let converted = |stations: &Stations, convert: fn(f64) -> f64| -> Stations {
            stations.iter().map(|own| own.iter().copied().map(convert).collect()).collect()
        };
        let both = source(&[
            (Variable::new("tmean"), &converted(&celsius, degrees)),
            (Variable::new("rain").as_total(), &converted(&millimetres, depth)),
        ]);
        Partition::from_labels(default_zones(&both).labels())
    };
    let expected = zones(|degrees| degrees, |depth| depth);
    assert_eq!(zones(|degrees| 1.8 * degrees + 32.0, |depth| depth / 25.4), expected);
    assert_eq!(zones(|degrees| degrees + 273.15, |depth| depth / 2.63e6), expected);
}
