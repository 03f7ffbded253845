//! Default zones of records with typos, marks, strays and short series.

use isoclime_features::{Exclusion, Extractor, Sites};
use isoclime_test_support::*;
use isoclime_zones::{Zones, Zoning};

use crate::stations::*;

fn placed(zones: &Zones) -> Vec<(usize, usize)> {
    zones.placed().iter().map(|own| (own.series, own.zone)).collect()
}

#[test]
fn stations_in_another_unit_are_listed_and_make_no_zone() {
    let mut stations = temperatures(&mut Draws::new(1), &THREE, 20, 0.3);
    stations[5].iter_mut().for_each(|value| *value += 273.15);
    stations[45].iter_mut().for_each(|value| *value *= 10.0);
    let few: Stations = stations.iter().step_by(5).take(9).cloned().collect();
    assert_eq!(default_zones(&of_temperature(&few)).features().excluded()[0].series, 1);

    let zones = default_zones(&of_temperature(&stations));
    assert_groups(&zones, &[19, 20, 19]);
    let excluded = zones.features().excluded();
    assert_eq!(excluded.iter().map(|own| own.series).collect::<Vec<_>>(), [5, 45]);
    assert!(excluded.iter().all(|own| matches!(own.reason, Exclusion::Stray { .. })));
    assert!(zones.placed().is_empty());
}

#[test]
fn a_handful_of_like_stations_are_no_strays() {
    let mut draws = Draws::new(2);
    let mild = temperatures(&mut draws, &[(15.0, 8.0)], 60, 0.3);
    let on_ice = temperatures(&mut draws, &[(-30.0, 14.0)], 4, 0.3);
    assert_groups(&default_zones(&of_temperature(&[mild, on_ice].concat())), &[60, 4]);
}

#[test]
fn typos_and_undeclared_marks_make_no_zone_and_no_trend() {
    let mut stations = temperatures(&mut Draws::new(3), &THREE, 20, 0.3);
    for station in &mut stations[..10] {
        station[..24].fill(-99.9);
    }
    stations[0][100] = -61.0;
    stations[30][400] = 250.0;
    stations[50][7] = 9999.0;
    let zones = default_zones(&of_temperature(&stations));
    assert_groups(&zones, &[20; 3]);
    assert_eq!((0..60).map(|row| zones.features().details(row)[0].wild).sum::<usize>(), 243);
    // Four standard errors.
    assert!(zones.iter().all(|zone| zone.trend_per_decade().abs() < 0.04));
}

#[test]
fn a_flood_stays_whether_or_not_rain_is_called_an_amount() {
    let mut stations = rain(&mut Draws::new(4), |_| 3.0, 1);
    stations[5][100] = 180.0;
    for source in [of_rain(&stations), of_temperature(&stations)] {
        let features = Extractor::new().extract(&source).unwrap();
        assert!((0..30).all(|row| features.details(row)[0].wild == 0));
    }
}

#[test]
fn short_series_are_placed_by_their_level_and_season() {
    let mut stations = temperatures(&mut Draws::new(5), &THREE, 20, 0.3);
    // Three years suffice, and a steep trend in them must not be carried to mid-period.
    for number in [0, 20, 40] {
        stations[number][36..].fill(f64::NAN);
        for (t, value) in stations[number].iter_mut().enumerate() {
            *value += climate(-0.75, 5.0, 0.0, t);
        }
    }
    stations[59][30..].fill(f64::NAN);
    stations[58][72..].fill(f64::NAN);
    stations[58].iter_mut().for_each(|value| *value += 273.15);
    let zones = default_zones(&of_temperature(&stations));
    assert_groups(&zones, &[19, 19, 17]);
    assert_eq!(placed(&read_back(&zones)), [(0, 0), (20, 1), (40, 2)]);
}

#[test]
fn an_early_series_is_not_placed_too_cold_in_a_warming_world() {
    let climates = [(10.0, 8.0), (12.0, 8.0), (14.0, 8.0)];
    let mut stations = temperatures(&mut Draws::new(9), &climates, 20, 0.1);
    for (t, value) in stations.iter_mut().flat_map(|station| station.iter_mut().enumerate()) {
        *value += climate(0.0, 1.0, 0.0, t);
    }
    stations[30][60..].fill(f64::NAN);
    stations[31][..420].fill(f64::NAN);
    let zones = Zoning::new().k(3).fit(&of_temperature(&stations)).unwrap();
    assert_eq!(placed(&zones), [(30, 1), (31, 1)]);
}

#[test]
fn a_series_outside_the_period_is_placed_only_if_nobody_asked_for_that_period() {
    let mut stations = temperatures(&mut Draws::new(6), &THREE, 20, 0.3);
    stations[59][60..].fill(f64::NAN);
    for station in &mut stations[..59] {
        station[..120].fill(f64::NAN);
    }
    let source = of_temperature(&stations);
    assert_eq!(placed(&default_zones(&source)), [(59, 2)]);
    let recent = Zoning::new().extractor(Extractor::new().years(1981..=2010));
    assert_eq!(placed(&recent.fit(&source).unwrap()), []);
}

#[test]
fn a_short_series_joins_only_a_contiguous_zone_that_it_touches() {
    let mut stations = temperatures(&mut Draws::new(7), &THREE, 20, 0.3);
    stations[5] = stations[50].clone();
    stations[5][60..].fill(f64::NAN);
    let in_a_row = Sites::stations((0..60).map(|east| [0.1 * f64::from(east), 0.0]).collect());
    let source = of_temperature(&stations).with_sites(in_a_row.unwrap()).unwrap();
    assert_eq!(placed(&Zoning::new().k(3).fit(&source).unwrap()), [(5, 2)]);
    assert_eq!(placed(&Zoning::new().k(3).contiguous(true).fit(&source).unwrap()), [(5, 0)]);
}

#[test]
fn a_model_takes_square_roots_where_its_own_series_had_them() {
    let mut draws = Draws::new(8);
    let stations = [30.0, 90.0].map(|normal| rain(&mut draws, |_| normal, 3)).concat();
    let amount = of_rain(&stations);
    let plain = amount.clone().measuring([isoclime_features::Variable::new("gauge")]).unwrap();
    for (fitted, other) in [(&amount, &plain), (&plain, &amount)] {
        let zones = default_zones(fitted);
        assert_eq!(zones.predict(other).unwrap(), zones.labels_by_series());
        assert!(zones.model().assign_features(&Extractor::new().extract(other).unwrap()).is_err());
    }
}
