//! The CF conventions, and how real products bend them.

use isoclime::prelude::*;
use isoclime_io::{Dataset, IoError, Reader, Stamps, zones_netcdf};
use isoclime_tests::{assert_near, assert_relative};

use crate::cf_file::{Var, axis, file, labels, var};
use crate::{assert_refused, ids, read, values};

const SINCE: &str = "days since 2001-01-01";

fn one(reader: &Reader, variables: &[Var]) -> Result<Dataset, IoError> {
    read(reader, &[("one.nc", file(variables))])
}

fn plainly(variables: &[Var]) -> Dataset {
    one(&Reader::new(), variables).unwrap()
}

/// The days from 2001 to the start of a month, up to 2003.
fn start(month: i32) -> f64 {
    let before = [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334];
    f64::from(365 * month.div_euclid(12) + before[month.rem_euclid(12) as usize])
}

fn months(range: std::ops::Range<i32>) -> Var {
    axis("time", "months since 2001-01-01", range)
}

fn counting(count: i32) -> Var {
    var("t", &format!("time={count}"), 0..count)
}

fn bounded(times: impl IntoIterator<Item = [f64; 3]>) -> Vec<Var> {
    let times: Vec<[f64; 3]> = times.into_iter().collect();
    let edges = times.iter().flat_map(|&[start, _, end]| [start, end]);
    vec![
        axis("time", SINCE, times.iter().map(|own| own[1])).with("bounds", "edges"),
        var("edges", &format!("time={} two=2", times.len()), edges),
        counting(times.len() as i32),
    ]
}

#[test]
fn every_way_of_writing_months_gives_the_same_ones() {
    let each = |value: &dyn Fn(i32) -> f64| (0..24).map(value).collect::<Vec<_>>();
    let digits = |month: i32| f64::from(100 * (2001 + month / 12) + month % 12 + 1);
    let spelt: String =
        (0..24).map(|m| format!("{}-{:02}-01_00:00:00", 2001 + m / 12, m % 12 + 1)).collect();
    let made = axis("time", SINCE, each(&|m| start(m) - 0.25))
        .with("standard_name", "forecast_reference_time");
    let valid = var("valid", "time=24", each(&|m| start(m) + 0.25))
        .with("units", SINCE)
        .with("standard_name", "time");
    let mut ways = vec![
        vec![axis("time", "years", each(&|m| 2001.0 + start(m) / 365.0))],
        vec![axis("time", "month as %Y%m.%f", each(&|m| digits(m) + 0.51))],
        vec![axis("time", "1", each(&|m| 100.0 * digits(m) + 1.0))],
        vec![labels("Times", "time=24 letters=19", &spelt)],
        vec![made, valid],
        vec![axis("time", SINCE, each(&|m| start(m + 1))).with("bounds", "lost")],
        vec![axis("time", SINCE, each(&|m| start(m) - 1.0 / 24.0))],
    ];
    for way in &mut ways {
        way.push(counting(24));
    }
    ways.push(bounded((0..24).map(|m| [start(m), start(m + 1), start(m + 1)])));
    ways.push(bounded(
        (0..24)
            .map(|m| [start(m - 1).midpoint(start(m)), start(m), start(m).midpoint(start(m + 1))]),
    ));
    for (i, way) in ways.iter().enumerate() {
        let data = plainly(way);
        assert_eq!(
            (data.axis().to_string(), values(&data)[23]),
            ("2001-01 to 2002-12".into(), 23.0),
            "way {i}"
        );
    }
}

#[test]
fn stamps_without_their_bounds_may_need_a_setting() {
    let cut = [axis("time", SINCE, (3..9).map(start)).with("bounds", "lost"), counting(6)];
    assert_refused(one(&Reader::new(), &cut), &["bounds", "--stamps"]);
    let first = |stamps| one(&Reader::new().stamps(stamps), &cut).unwrap().axis().label(0);
    assert_eq!([first(Stamps::Within), first(Stamps::After)], ["2001-04", "2001-03"]);
}

#[test]
fn hours_in_single_precision_and_means_by_hour_of_day_make_whole_months() {
    let hours = axis(
        "time",
        "days since 1900-01-01",
        (0..744).map(|hour| 33_237.0 + f64::from(hour) / 24.0),
    );
    let ones = var("p", "time=744", [1; 744]);
    assert_eq!(
        values(&one(&Reader::new().sums(&["p"]), &[hours.in_floats(), ones]).unwrap()),
        [744.0]
    );

    let by_hour =
        axis("time", SINCE, (0..8).map(|step| start(step / 4) + f64::from(step % 4) / 4.0));
    assert_eq!(values(&plainly(&[by_hour, counting(8)])), [1.5, 5.5]);
}

#[test]
fn a_part_of_a_season_at_either_end_is_left_out() {
    let seasons =
        [[0, 1], [2, 4], [5, 7], [8, 10], [11, 13], [14, 16], [17, 19], [20, 22], [23, 23]];
    let times = seasons
        .map(|[first, last]| [start(first), start(first).midpoint(start(last)), start(last)]);
    let data = plainly(&bounded(
        times.map(|[first, middle, last]| [first + 14.0, middle + 14.0, last + 14.0]),
    ));
    assert_eq!((data.axis().period(), values(&data)), (4, vec![1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]));
    assert_eq!(data.notes().len(), 2);
}

#[test]
fn files_join_by_their_own_steps_units_and_levels() {
    let years = |first: i32, day: i32| {
        let time = axis("time", SINCE, (first..first + 4).map(|year| 365 * year + day));
        file(&[time, counting(4)])
    };
    let joined =
        |first: &[u8], second: &[u8]| read(&Reader::new(), &[("a.nc", first), ("b.nc", second)]);
    assert_eq!(joined(&years(0, 180), &years(4, 260)).unwrap().axis().to_string(), "2001 to 2008");
    assert_refused(joined(&years(0, 180), &years(2, 260)), &["2003", "scenarios"]);
    let monthly = |first: i32, level: i32, unit: &str| {
        file(&[
            months(first..first + 12),
            var("t", "time=12", level..level + 12).with("units", unit),
        ])
    };
    assert_refused(joined(&years(0, 180), &monthly(48, 0, "K")), &["b.nc", "monthly", "annual"]);
    assert_eq!(
        joined(&monthly(0, 273, "K"), &monthly(12, 275, "kelvin")).unwrap().axis().len(),
        24
    );
    assert_refused(joined(&monthly(0, 273, "K"), &monthly(12, 0, "degC")), &["b.nc", "unit"]);
    assert_refused(joined(&monthly(0, 273, "K"), &monthly(12, 0, "K")), &["b.nc", "jumps"]);

    let one_month = |month: i32| {
        file(&[
            axis("time", "months since 2001-01-01", [0, 12, 24].map(|own| own + month)),
            counting(3),
        ])
    };
    let summer = read(
        &Reader::new(),
        &[("6.nc", one_month(5)), ("7.nc", one_month(6)), ("8.nc", one_month(7))],
    );
    assert_eq!(summer.unwrap().axis().to_string(), "2001-06 to 2003-08");

    let single = |month: i32| {
        file(&[
            var("time", "", [start(month)]).with("units", SINCE),
            var("t", "cell=2", [month, 7]),
        ])
    };
    assert_eq!(values(&joined(&single(1), &single(0)).unwrap()), [0.0, 1.0, 7.0, 7.0]);
}

#[test]
fn variables_meet_by_place_in_any_order_of_cells_or_stations() {
    let grid = |name: &str, lats: [i32; 2], lons: [i32; 2]| {
        let cells =
            lats.into_iter().flat_map(|lat| lons.map(|lon| lat * 1000 + lon.rem_euclid(360)));
        let data = var(name, "time=1 lat=2 lon=2", cells);
        file(&[
            months(0..1),
            axis("lat", "degrees_north", lats),
            axis("lon", "degrees_east", lons),
            data,
        ])
    };
    let both = |first: Vec<u8>, second: Vec<u8>| {
        read(&Reader::new().variables(&["a", "b"]), &[("a.nc", first), ("b.nc", second)])
    };
    let found = values(&both(grid("a", [4, 5], [-1, 1]), grid("b", [5, 4], [1, 359])).unwrap());
    assert_eq!(found, [4359.0, 4359.0, 4001.0, 4001.0, 5359.0, 5359.0, 5001.0, 5001.0]);

    let tile = |name: &str, x: i32| {
        file(&[
            months(0..1),
            axis("y", "m", [0, 9]),
            axis("x", "m", [x, x + 9]),
            var(name, "time=1 y=2 x=2", 0..4),
        ])
    };
    assert_refused(both(tile("a", 0), tile("b", 500)), &["b.nc", "other places"]);

    let stations = |name: &str, numbers: [i32; 2]| {
        file(&[months(0..1), axis("station", "", numbers), var(name, "time=1 station=2", numbers)])
    };
    assert_eq!(
        values(&both(stations("a", [7, 8]), stations("b", [8, 7])).unwrap()),
        [7.0, 7.0, 8.0, 8.0]
    );
}

#[test]
fn coordinates_are_taken_by_their_units_and_standard_names() {
    let data = |dimensions: &str, count: i32| var("t", dimensions, 0..count);
    let radians = |name: &str, role: &str, degrees: f64| {
        var(name, "cell=2", [0.0, degrees.to_radians()])
            .with("standard_name", role)
            .with("units", "radian")
    };
    let icon = plainly(&[
        months(0..1),
        radians("clon", "longitude", -5.0),
        radians("clat", "latitude", 40.0),
        data("time=1 cell=2", 2),
    ]);
    assert_near(&icon.place(1), &[-5.0, 40.0], 1e-12);

    let pole = var("pole", "", [0])
        .with_numbers("grid_north_pole_latitude", &[40.0])
        .with_numbers("grid_north_pole_longitude", &[-170.0]);
    let turned = |name: &str, role: &str| axis(name, "degrees", [0, 1]).with("standard_name", role);
    let on_pole = data("time=1 lat=2 lon=2", 4).with("grid_mapping", "pole: lat lon");
    let rotated = plainly(&[
        months(0..1),
        turned("lat", "grid_latitude"),
        turned("lon", "grid_longitude"),
        pole,
        on_pole,
    ]);
    assert_near(&rotated.place(0), &[10.0, 50.0], 1e-9);

    let timed = |name: &str, units: &str, values: [i32; 4]| {
        var(name, "time=2 y=1 x=2", values).with("units", units)
    };
    let wrf = plainly(&[
        months(0..2),
        timed("XLAT", "degree_north", [40; 4]),
        timed("XLONG", "degree_east", [3, 4, 3, 4]),
        data("time=2 y=1 x=2", 4).with("coordinates", "XLONG XLAT"),
    ]);
    assert_eq!(wrf.place(1), [4.0, 40.0]);

    let land = axis("land", "", [1, 2]).with("compress", "lat lon");
    let gathered = plainly(&[
        months(0..1),
        axis("lat", "", [40, 41]),
        axis("lon", "", [3, 4]),
        land,
        data("time=1 land=2", 2),
    ]);
    assert_eq!(
        (ids(&gathered), gathered.place(1)),
        (vec!["0_1".into(), "1_0".into()], [3.0, 41.0])
    );

    let countries = labels("country", "station=2 letters=2", "ESES");
    let stations = plainly(&[
        months(0..1),
        countries,
        axis("station", "", [8001, 8002]),
        data("time=1 station=2", 2),
    ]);
    assert_eq!(ids(&stations), ["8001", "8002"]);
}

#[test]
fn areas_come_from_cell_measures_or_bounds_and_not_from_unused_coordinates() {
    let areas = |variables: &[Var]| plainly(variables).sites().unwrap().areas().unwrap();
    let [lon, lat] = ["lon", "lat"].map(|name| var(name, "cell=2", [10, 20]));
    let measured = var("t", "time=1 cell=2", 0..2).with("cell_measures", "area: size");
    assert_eq!(
        areas(&[months(0..1), lon.clone(), lat.clone(), var("size", "cell=2", [1, 9]), measured]),
        [1.0, 9.0]
    );

    let octants = [
        lon.with("bounds", "lons"),
        lat.with("bounds", "lats"),
        var("lons", "cell=2 corner=3", [0, 90, 0, 0, 45, 0]),
        var("lats", "cell=2 corner=3", [0, 0, 90, 0, 0, 90]),
        months(0..1),
        var("t", "time=1 cell=2", 0..2),
    ];
    assert_relative(
        &areas(&octants),
        &[std::f64::consts::FRAC_PI_2, std::f64::consts::FRAC_PI_4],
        1e-12,
    );

    let bands = [
        axis("lat", "", [10, 50]).with("bounds", "edges"),
        var("edges", "lat=2 two=2", [0, 30, 30, 90]),
    ];
    let halves = areas(
        &[&bands[..], &[axis("lon", "", [0]), months(0..1), var("t", "time=1 lat=2 lon=1", 0..2)]]
            .concat(),
    );
    assert_relative(&halves[..1], &halves[1..], 1e-12);

    let ocean = |name: &str, sea: [i32; 3]| var(name, "y=2 x=3", sea.into_iter().chain([0; 3]));
    let nemo = plainly(&[
        months(0..1),
        ocean("nav_lon", [-40, -39, -38]),
        ocean("nav_lat", [50; 3]),
        var("t", "time=1 y=2 x=3", 0..6),
    ]);
    assert!(nemo.place(2) == [-38.0, 50.0] && nemo.place(3)[0].is_nan());
}

#[test]
fn limits_may_be_in_unpacked_units_and_marks_undeclared() {
    let packed = var("t", "time=3", [-20_000, -19_000, 5]).in_shorts();
    let packed = packed.with_numbers("scale_factor", &[0.01]).with_numbers("add_offset", &[477.0]);
    assert_near(
        &values(&plainly(&[months(0..3), packed.with_numbers("valid_range", &[185.0, 331.0])])),
        &[277.0, 287.0, -1.0],
        1e-9,
    );

    let marked = var("t", "time=4", [5.0, -1000.0, 9.969_209_968_386_869e36, -99.9])
        .with_numbers("_FillValue", &[-5.0]);
    assert_eq!(values(&plainly(&[months(0..4), marked])), [5.0, -1.0, -1.0, -1.0]);
    assert_eq!(
        values(&plainly(&[months(0..2), var("z", "time=2", [-1000, -900])])),
        [-1000.0, -900.0]
    );
}

#[test]
fn a_classic_header_may_be_long() {
    let wordy = counting(3).with("history", &"ncrcat ".repeat(20_000));
    assert_eq!(values(&plainly(&[months(0..3), wordy])), [0.0, 1.0, 2.0]);
}

#[test]
fn zones_keep_the_projection_and_hold_features_and_trends() {
    let series = (0..120 * 4)
        .map(|i| f64::from(i % 4 / 2 * 9 + i / 4 % 12 + i * i % 7) + f64::from(i / 4) / 60.0);
    let data = plainly(&[
        months(0..120),
        axis("y", "m", [9000, 8000]).with("standard_name", "projection_y_coordinate"),
        axis("x", "m", [3000, 4000]).with("standard_name", "projection_x_coordinate"),
        var("crs", "", [0])
            .with("grid_mapping_name", "polar_stereographic")
            .with_numbers("standard_parallel", &[60.0]),
        var("t", "time=120 y=2 x=2", series).with("grid_mapping", "crs").with("units", "K"),
    ]);
    let zones = Zoning::new().k(2).fit(&data).unwrap();
    let written =
        netcdf_reader::NcFile::from_bytes(&zones_netcdf(&data, &zones).unwrap().unwrap()).unwrap();
    let attribute = |variable: &str, name: &str| {
        written.variable(variable).unwrap().attribute(name).unwrap().value.clone()
    };
    let map = |name: &str| written.read_variable_as_f64(name).unwrap().into_raw_vec_and_offset().0;
    assert_eq!(attribute("zone", "grid_mapping").as_string().unwrap(), "crs");
    assert_eq!(attribute("crs", "standard_parallel").as_f64(), Some(60.0));
    assert_eq!(attribute("zone", "flag_values").as_f64_vec().unwrap(), [1.0, 2.0]);
    assert_eq!((map("y"), map("zone")), (vec![9000.0, 8000.0], vec![1.0, 1.0, 2.0, 2.0]));
    assert_relative(&map("mu"), &zones.features().column("mu").unwrap(), 1e-6);
    assert_near(&[map("trend"), map("zone_trend")].concat(), &[2.0; 8], 0.3);
}
