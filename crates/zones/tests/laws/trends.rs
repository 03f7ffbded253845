//! The trends of zones of stations, some of which have steps.

use isoclime_features::*;
use isoclime_test_support::*;
use isoclime_zones::*;

fn stations(network: &Network) -> SeriesSet<'static> {
    let axis = TimeAxis::new(1951, 1, 1, Network::YEARS).unwrap();
    let set = SeriesSet::new(axis, network.values.clone()).unwrap();
    set.with_sites(Sites::stations(network.places.clone()).unwrap()).unwrap()
}

/// Zones that are `k` bands of longitude, whatever the series are.
fn bands(source: &SeriesSet<'_>, k: usize) -> Zones {
    let places = source.sites().unwrap().coordinates();
    let band: Vec<f64> = places.iter().map(|[lon, _]| (lon * k as f64 / 8.0).floor()).collect();
    let table = Features::new(source.axis(), 80).with_column("band", &band, None).unwrap();
    Zoning::new().k(k).fit_features(&table).unwrap().describe(source).unwrap()
}

fn either_way(draws: &mut Draws) -> f64 {
    0.8 * draws.normal().signum()
}

#[test]
fn steps_make_at_most_a_tenth_of_the_differences_significant() {
    let sizes: [fn(&mut Draws) -> f64; 3] = [either_way, |_| 0.8, |_| 0.0];
    for size in sizes {
        let mut verdicts = Vec::new();
        for seed in 0..40 {
            let zones = bands(&stations(&Network::new(&mut Draws::new(seed), size)), 4);
            verdicts.extend(zones.trend_differences().map(|own| own.trend.is_significant()));
        }
        let share = mean(verdicts.into_iter().map(f64::from));
        println!("{share}");
        assert!(share <= 0.1, "{share}");
    }
}

#[test]
fn a_real_difference_of_a_fifth_of_a_degree_is_found_among_the_steps() {
    for seed in 0..20 {
        let mut network = Network::new(&mut Draws::new(seed), either_way);
        network.warm_the_east(0.2);
        let trend = bands(&stations(&network), 2).trend_differences().next().unwrap().trend;
        assert!(trend.low > 0.0, "{trend:?}");
    }
}

#[test]
fn the_scatter_is_a_t_interval_of_the_stations_own_trends_in_each_month_and_variable() {
    // No weather at all: in the second variable each station has its own trend, and only in July.
    let slope = |station: usize| (station * station % 7) as f64;
    let value = |i: usize| {
        let (station, variable, t) = (i / 720, i / 360 % 2, i % 360);
        if variable == 1 && t % 12 == 6 { 0.1 * slope(station) * (t / 12) as f64 } else { 0.0 }
    };
    let values: Vec<f64> = (0..10 * 720).map(value).collect();
    let rains = ["a", "b"].map(|name| Variable::new(name).as_amount());
    let axis = TimeAxis::new(1961, 1, 12, 360).unwrap();
    let source = SeriesSet::new(axis, values).unwrap().measuring(rains).unwrap();
    let halves: Vec<f64> = (0..10).map(|station| f64::from(station / 5)).collect();
    let table = Features::new(axis, 10).with_column("half", &halves, None).unwrap();
    let zones = Zoning::new().k(2).fit_features(&table).unwrap().profiles(&source).unwrap();

    let reach = |stations: std::ops::Range<usize>| {
        let middle = mean(stations.clone().map(slope));
        2.776445105 * (mean(stations.map(|own| (slope(own) - middle).powi(2))) / 4.0).sqrt()
    };
    let half_width = |trend: Option<Trend>| trend.unwrap().high - trend.unwrap().per_decade;
    let [first, second] = [0, 1].map(|zone| &zones[zone].profiles()[1]);
    let found = [
        first.step_trends[6],
        first.trend,
        first.step_trends[0],
        second.trend_difference(first, Some(7)),
    ];
    let expected = [reach(0..5), reach(0..5) / 12.0, 0.0, reach(0..5).hypot(reach(5..10))];
    assert_near(&found.map(half_width), &expected, 1e-7);
}

#[test]
fn steps_give_the_trend_no_say_in_the_zones_and_a_regional_trend_does() {
    let reliability = |network: &Network| {
        let zones = Zoning::new().k(2).fit(&stations(network)).unwrap();
        (zones.signals()[1].reliability(), zones.breaks().len())
    };
    let broken: Vec<(f64, usize)> =
        (0..10).map(|seed| reliability(&Network::new(&mut Draws::new(seed), either_way))).collect();
    assert!(mean(broken.iter().map(|own| own.0)) < 0.2, "{broken:?}");
    assert!(broken.iter().all(|own| (38..48).contains(&own.1)), "{broken:?}");

    let mut regional = Network::new(&mut Draws::new(0), |_| 0.0);
    regional.warm_the_east(0.4);
    assert!(reliability(&regional).0 > 0.8);
}

#[test]
fn trends_keep_their_say_where_stations_lie_far_apart_or_differ_by_more_than_steps_can() {
    for (spacing, per_year) in [(8.0, 0.04), (1.0, 0.2)] {
        let mut network = Network::new(&mut Draws::new(1), |_| 0.0);
        network.places =
            (0..80).map(|i| [i % 10, i / 10].map(|own| spacing * f64::from(own))).collect();
        for (i, value) in network.values.iter_mut().enumerate() {
            *value += per_year * (i / 60 % 2 * (i % 60)) as f64;
        }
        let zones = Zoning::new().k(2).fit(&stations(&network)).unwrap();
        assert!(zones.signals()[1].reliability() > 0.9);
    }
}
