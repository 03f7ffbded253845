//! Steps against the neighbours.

use isoclime_features::*;
use isoclime_test_support::*;

fn stations(network: &Network) -> SeriesSet<'static> {
    let axis = TimeAxis::new(1951, 1, 1, Network::YEARS).unwrap();
    let set = SeriesSet::new(axis, network.values.clone()).unwrap();
    set.with_sites(Sites::stations(network.places.clone()).unwrap()).unwrap()
}

/// Over ten networks, the share of steps that are found within three years, and that of the clean
/// stations that are flagged.
fn rates(make: impl Fn(&mut Draws) -> Network) -> (f64, f64) {
    let (mut hits, mut alarms) = (Vec::new(), Vec::new());
    for seed in 0..10 {
        let network = make(&mut Draws::new(seed));
        let found = Break::find(&stations(&network)).unwrap();
        for (series, step) in network.steps.iter().enumerate() {
            let year = found.iter().find(|own| own.series == series).map(|own| own.year);
            match step {
                Some(start) => {
                    hits.push(year.is_some_and(|year| year.abs_diff(1951 + *start as i32) <= 3))
                }
                None => alarms.push(year.is_some()),
            }
        }
    }
    let share = |all: Vec<bool>| mean(all.into_iter().map(f64::from));
    let rates = (share(hits), share(alarms));
    println!("{rates:?}");
    rates
}

#[test]
fn steps_of_half_a_degree_are_found_nine_times_in_ten_among_broken_neighbours() {
    let sizes: [fn(&mut Draws) -> f64; 3] = [|own| 0.5 * own.normal().signum(), |_| 0.5, |_| 2.0];
    for size in sizes {
        let (found, flagged) = rates(|draws| Network::new(draws, size));
        assert!(found >= 0.9 && flagged <= 0.1, "{found} found, {flagged} flagged");
    }
}

#[test]
fn neither_a_regional_trend_nor_persistence_nor_gaps_pass_for_breaks() {
    let changes: [fn(&mut Network, &mut Draws); 3] = [
        |network, _| network.warm_the_east(0.2),
        |network, draws| {
            let own = draws.red_noise(network.values.len(), 0.5);
            network.values.iter_mut().zip(own).for_each(|(value, own)| *value += 0.3 * own);
        },
        |network, draws| {
            for station in network.values.chunks_mut(Network::YEARS) {
                station[draws.below(40)..][..20].fill(f64::NAN);
            }
        },
    ];
    for change in changes {
        let (_, flagged) = rates(|draws| {
            let mut network = Network::new(draws, |_| 0.0);
            change(&mut network, draws);
            network
        });
        assert!(flagged <= 0.1, "{flagged}");
    }
}

#[test]
fn a_break_has_its_size_and_stands_beside_its_trend() {
    let source = stations(&Network::new(&mut Draws::new(1), |_| -0.8));
    let found = Break::find(&source).unwrap();
    let sizes = found.iter().filter(|own| own.series % 2 == 1).map(|own| own.size);
    assert_near(&[mean(sizes)], &[-0.8], 0.05);

    let trends = Trending::new().fit(&source).unwrap();
    assert_eq!(trends.all().iter().filter_map(|own| own.step).collect::<Vec<_>>(), found);
    assert_eq!(trends.screened(), 80);
}

#[test]
fn a_wet_station_is_judged_by_its_share_of_the_rain() {
    let mut draws = Draws::new(2);
    let shared = draws.red_noise(60, 0.0);
    let mut year = |i: usize| {
        let lost = if i / 60 == 0 && i % 60 >= 30 { 0.85 } else { 1.0 };
        lost * [2000.0, 400.0][(i / 60).min(1)]
            * (1.0 + 0.2 * shared[i % 60] + 0.03 * draws.normal())
    };
    let values: Vec<f64> = (0..8 * 60).map(&mut year).collect();
    let rain = SeriesSet::new(TimeAxis::new(1951, 1, 1, 60).unwrap(), values).unwrap();
    let found = Break::find(&rain.measuring([Variable::new("rain").as_total()]).unwrap()).unwrap();
    assert_eq!((found[0].series, found[0].year), (0, 1981));
    assert_near(&[found[0].size], &[-300.0], 50.0);
}

#[test]
fn grids_and_copies_of_one_series_have_no_breaks() {
    let network = Network::new(&mut Draws::new(3), |_| 2.0);
    let degrees = |count: i32| (0..count).map(f64::from).collect::<Vec<_>>();
    let grid = stations(&network).with_sites(Sites::grid(&degrees(8), &degrees(10)).unwrap());
    assert_eq!(Break::find(&grid.unwrap()).unwrap(), []);

    let values = (0..80 * 60).map(|i| network.values[i % 60] + 0.1 * (i / 60) as f64).collect();
    assert_eq!(Break::find(&stations(&Network { values, ..network })).unwrap(), []);
}

#[test]
fn two_steps_and_a_few_high_years_are_found_in_any_unit() {
    let faults: [fn(usize) -> f64; 3] = [
        |year| -2.0 * (year / 20) as f64,
        |year| 3.0 * f64::from((20..40).contains(&year)),
        |year| 2.0 * f64::from((30..35).contains(&year)),
    ];
    for (seed, unit) in (0..9).zip([1.0, 1e-200, 1e200].into_iter().cycle()) {
        let mut network = Network::new(&mut Draws::new(seed), |_| 0.0);
        for (i, value) in network.values.iter_mut().enumerate() {
            *value = unit * (*value + faults.get(i / 60).map_or(0.0, |fault| fault(i % 60)));
        }
        let found = Break::find(&stations(&network)).unwrap();
        for (series, years) in [[1971, 1991], [1971, 1991], [1981, 1986]].iter().enumerate() {
            assert!(
                found[series].series == series && years.contains(&found[series].year),
                "{found:?}"
            );
        }
    }
}

#[test]
fn one_broken_station_does_not_put_its_few_neighbours_in_doubt() {
    for count in [4, 5, 6] {
        let mut flagged = Vec::new();
        for seed in 0..40 {
            let mut network = Network::new(&mut Draws::new(seed), |_| 0.0);
            network.places.truncate(count);
            network.values.truncate(count * 60);
            network.values[30..60].iter_mut().for_each(|value| *value += 2.0);
            let found = Break::find(&stations(&network)).unwrap();
            assert!(
                (found[0].series, found[0].year) == (0, 1981) && (found[0].size - 2.0).abs() < 0.25
            );
            flagged.push((found.len() - 1) as f64 / (count - 1) as f64);
        }
        assert!(mean(flagged) <= 0.1);
    }
}
