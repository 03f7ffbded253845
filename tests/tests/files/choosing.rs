//! Choosing a region and a season, and laying classes over the series.

use std::ops::ControlFlow;
use std::path::PathBuf;

use isoclime::features::{Months, Seasonal};
use isoclime::prelude::*;
use isoclime_io::{Dataset, IoError, Reader, Step, read_classification};

use crate::cf_file::{Var, axis, file, var};
use crate::{assert_refused, days, ids, lines, read, text, values};

/// A folder for the files that settings name.
struct Shelf(tempfile::TempDir);

impl Shelf {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn put(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(name);
        std::fs::write(&path, bytes).unwrap();
        path
    }
}

fn latitudes(values: impl IntoIterator<Item = i32>) -> Var {
    axis("lat", "degrees_north", values)
}

fn longitudes(values: impl IntoIterator<Item = i32>) -> Var {
    axis("lon", "degrees_east", values)
}

/// Three years on 3 x 12 cells round the globe, from 0° east. Each value is its own position.
fn globe_with(change: impl Fn(usize) -> f64) -> Vec<u8> {
    file(&[
        axis("time", "months since 2001-01-01", 0..36),
        latitudes([-30, 0, 30]),
        longitudes((0..12).map(|column| 30 * column)),
        var("t", "time=36 lat=3 lon=12", (0..36 * 36).map(change)),
    ])
}

fn globe(reader: &Reader) -> Result<Dataset, IoError> {
    read(reader, &[("globe.nc", globe_with(|i| i as f64))])
}

#[track_caller]
fn cells(reader: &Reader) -> String {
    ids(&globe(reader).unwrap()).join(" ")
}

const STATIONS: &str = "id,name,lon,lat,2001,2002,2003
007,Vigo,-8.7,42.2,1,2,3
7B,\"Coruña, La\",-8.4,43.4,3,4,5
12,Soria,-2.5,41.8,5,6,7
13,Nowhere,,,7,8,9
";

#[test]
fn a_box_may_cross_either_seam_and_count_from_either_meridian() {
    let in_box = |[west, east]: [f64; 2]| cells(&Reader::new().within(west, east, 10.0, 30.0));
    for ends in [[-30.0, 30.0], [330.0, 30.0], [-45.0, 59.0]] {
        assert_eq!(in_box(ends), "2_0 2_1 2_11");
    }
    for ends in [[150.0, -150.0], [150.0, 210.0], [-210.0, -150.0]] {
        assert_eq!(in_box(ends), "2_5 2_6 2_7");
    }
    assert_eq!(in_box([-180.0, 180.0]).split(' ').count(), 12);

    let stations = text(&Reader::new().within(-9.0, -8.0, 40.0, 43.0), STATIONS).unwrap();
    assert_eq!(
        (ids(&stations), stations.name(0), values(&stations)),
        (vec!["007".into()], Some("Vigo"), vec![1.0, 2.0, 3.0])
    );
    assert!(stations.notes().iter().any(|note| note.starts_with("1 series have no coordinates")));
}

#[test]
fn a_region_that_cannot_be_is_refused() {
    assert_refused(
        globe(&Reader::new().within(0.0, 9.0, 50.0, 40.0)),
        &["not west, east, south and north"],
    );
    assert_refused(globe(&Reader::new().within(f64::NAN, 9.0, 0.0, 40.0)), &["--box"]);
    assert_refused(
        globe(&Reader::new().within(1.0, 9.0, 0.0, 40.0)),
        &["no series is in the box", "-30.0 to 30.0"],
    );
    assert_refused(
        text(&Reader::new().within(0.0, 9.0, 0.0, 9.0), "year,a,b\n2001,1,2\n2002,1,2\n"),
        &["--sites"],
    );
    assert_refused(
        globe(&Reader::new().start(2030, 1)),
        &["no step of the record, 2001-01 to 2003-12"],
    );
}

#[test]
fn what_is_not_chosen_is_not_read() {
    // An infinite value is refused wherever it is read.
    let with_fault = |reader: Reader, month: usize, cell: usize| {
        let bytes = globe_with(|i| if i == 36 * month + cell { f64::INFINITY } else { 1.0 });
        read(&reader, &[("globe.nc", bytes)])
    };
    let north = || Reader::new().within(0.0, 60.0, 10.0, 40.0);
    assert_refused(with_fault(north(), 3, 25), &["2001-04", "row 2, column 1 is infinite"]);
    assert!(with_fault(north(), 3, 13).is_ok());
    assert!(with_fault(Reader::new().start(2003, 1), 3, 25).is_ok());
    assert!(with_fault(Reader::new().needing(2003..=2003), 3, 25).is_ok());
}

fn polygon(rings: &[[i32; 4]]) -> String {
    let ring = |&[west, east, south, north]: &[i32; 4]| {
        [[west, south], [east, south], [east, north], [west, north], [west, south]]
    };
    format!(
        r#"{{"type":"Polygon","coordinates":{:?}}}"#,
        rings.iter().map(ring).collect::<Vec<_>>()
    )
}

fn feature(geometry: &str, properties: &str) -> String {
    format!(r#"{{"type":"Feature","properties":{properties},"geometry":{geometry}}}"#)
}

fn collection(features: &[String]) -> String {
    format!(r#"{{"type":"FeatureCollection","features":[{}]}}"#, features.join(","))
}

#[test]
fn polygons_hold_their_outlines_and_not_their_holes() {
    let shelf = Shelf::new();
    let masked = |text: &str| Reader::new().mask(shelf.put("mask.geojson", text));
    // The hole is wound as its outline is, which the standard forbids and files do.
    let ring = polygon(&[[-30, 30, -40, 0], [-5, 5, -35, -25]]);
    let expected = "0_1 0_11 1_0 1_1 1_11";
    assert_eq!(cells(&masked(&ring)), expected);
    assert_eq!(cells(&masked(&format!("\u{feff}{}", feature(&ring, "null")))), expected);
    let pacific =
        collection(&[feature("null", "{}"), feature(&polygon(&[[170, 220, 20, 40]]), "{}")]);
    assert_eq!(cells(&masked(&pacific)), "2_6 2_7");

    assert_refused(
        globe(&masked(&polygon(&[[0, 500_000, 0, 4_000_000]]))),
        &["mask.geojson", "WGS 84"],
    );
    assert_refused(globe(&masked(r#"{"type":"Point","coordinates":[0,0]}"#)), &["no polygon"]);
    for damaged in [&ring[..30], r#"{"type":"Polygon","coordinates":[[[0]]]}"#] {
        assert_refused(globe(&masked(damaged)), &["mask.geojson"]);
    }
}

#[test]
fn a_netcdf_mask_may_have_another_grid_and_any_usual_kind_of_value() {
    let shelf = Shelf::new();
    // Its cells reach from 60°W to 60°E and from 10°S to 50°N, with the rows from the north.
    let masked = |maps: &[Var]| {
        let axes = [latitudes([35, 5]), longitudes([-30, 30])];
        Reader::new()
            .within(-40.0, 100.0, -90.0, 90.0)
            .mask(shelf.put("mask.nc", file(&[&axes, maps].concat())))
    };
    let map = |values: [f64; 4]| var("land", "lat=2 lon=2", values);
    let nan = f64::NAN;
    for north_east in [
        map([0.0, 1.0, 0.0, 0.0]),
        map([nan, 7.0, 0.0, nan]),
        map([nan, 0.0, nan, nan]),
        map([0.4, 0.5, 0.0, 0.1]),
        map([49.0, 100.0, 0.0, 10.0]).with("units", "%"),
        var("land", "time=1 lon=2 lat=2", [0, 0, 1, 0]),
    ] {
        let chosen = cells(&masked(&[north_east]));
        // The cells at 0° lie on a side, which may count either way.
        assert_eq!(chosen.trim_start_matches("2_0 "), "2_1 2_2");
    }
    assert_eq!(cells(&masked(&[map([1.0; 4])])), "1_0 1_1 1_2 1_11 2_0 2_1 2_2 2_11");
    let two = [map([1.0; 4]), var("height", "lat=2 lon=2", [1; 4])];
    assert_refused(globe(&masked(&two)), &["one called mask", "land, height"]);
}

#[test]
fn a_list_names_series_by_id_or_name_in_any_usual_form() {
    let shelf = Shelf::new();
    let listed = |list: &[u8]| text(&Reader::new().ids(shelf.put("list.txt", list)), STATIONS);
    for list in [
        &b"007\n7B\n"[..],
        b"\xef\xbb\xbf7b\r\n\r\n7\r\n",
        b"# coast\nVIGO\nCoru\xf1a, La",
        b"id\n007\n7B",
        b"height;station\n12;007\n13;7B\n",
        b"id,height\n007,unknown\n7B,13\n",
        b"007,12\n7B,13\n",
        b"007 Vigo\n7B Soria\n",
    ] {
        assert_eq!(ids(&listed(list).unwrap()), ["007", "7B"], "{}", String::from_utf8_lossy(list));
    }
    assert!(
        listed(b"12\nLugo\n").unwrap().notes().iter().any(|note| note.ends_with("series: Lugo"))
    );
    assert_eq!(ids(&listed(b"12\nVigo del Rio\n").unwrap()), ["12"]);
    assert_refused(listed(b"Lugo\n"), &["list.txt", "none of the series' ids, such as 007"]);
}

#[test]
fn months_are_the_season_of_the_whole_record() {
    let whole = globe(&Reader::new()).unwrap();
    for (first, last) in [(6, 9), (12, 2), (1, 12), (4, 4), (10, 9)] {
        let months = Months::new(first, last).unwrap();
        let expected = SeriesSet::collect(&Seasonal::new(&whole, months).unwrap()).unwrap();
        let found = globe(&Reader::new().months(months)).unwrap();
        assert_eq!((found.axis(), &values(&found)[..]), (expected.axis(), expected.values()));
    }

    let summers =
        format!("year,month,t\n{}", lines(0..9, |i| format!("{},{},1", 2001 + i / 3, 6 + i % 3)));
    assert_refused(
        text(&Reader::new().months(Months::new(5, 6).unwrap()), &summers),
        &["lacks values for some of May to Jun"],
    );

    // The first winter that is asked for starts in the year before.
    let table =
        format!("date,rain\n{}", lines(days(2001..=2004), |(y, m, d)| format!("{y}-{m}-{d},1")));
    let winters = Reader::new().sums(&["rain"]).months(Months::new(12, 2).unwrap());
    assert_eq!(values(&text(&winters.clone().start(2003, 1), &table).unwrap()), [90.0, 91.0]);
    assert_refused(
        text(&winters.step(Step::Year), &table),
        &["does not hold the months Dec to Feb"],
    );
}

#[test]
fn classes_come_from_a_table_a_map_or_polygons() {
    let shelf = Shelf::new();
    let stations = text(&Reader::new(), STATIONS).unwrap();
    let classes = |name: &str, bytes: &[u8], field: Option<&str>| {
        let found = read_classification(shelf.put(name, bytes), field, &stations)?;
        Ok::<_, IoError>(
            (0..4)
                .map(|series| found.class_of(series).unwrap_or("-"))
                .collect::<Vec<_>>()
                .join(" "),
        )
    };
    let shapes = collection(&[
        feature(&polygon(&[[-10, -5, 40, 45]]), r#"{"kind":"coast","area":1}"#),
        feature(&polygon(&[[-10, 0, 40, 45]]), r#"{"kind":"plain","area":2}"#),
    ]);
    let map = file(&[
        latitudes([41, 44]),
        longitudes([352, 357]),
        var("height", "lat=2 lon=2", [0; 4]),
        var("kind", "lat=2 lon=2", [4, 9, 4, 9])
            .with_numbers("flag_values", &[4.0, 9.0])
            .with("flag_meanings", "coast plain"),
    ]);
    for (name, bytes, field) in [
        ("a.csv", &b"station;kind\n12;plain\n7;coast\n7B;coast\n13;NA\n99;peak\n"[..], None),
        ("b.csv", b"id,zone,kind\n12,1,plain\n007,2,coast\n7B,2,coast\n", Some("Kind")),
        ("titled.csv", b"Regions,\n,\nid,kind\n007,coast\n7B,COAST\n12,plain\n", Some("kind")),
        ("bare.csv", b"Vigo,coast\n7B,coast\nSoria,plain\n", None),
        ("other.csv", b"id,lon,lat,kind\n12,-8,42.5,coast\n007,-3,42.5,plain\n", None),
        ("c.txt", b"Lat Lon Cls\n42.5 -8 coast\n42.5 -3 plain\n", None),
        ("d.geojson", shapes.as_bytes(), Some("kind")),
        ("e.nc", &map, None),
    ] {
        assert_eq!(classes(name, bytes, field).unwrap(), "coast coast plain -", "{name}");
    }
    for (name, bytes, phrase) in [
        ("f.geojson", shapes.as_bytes(), "any of area, kind; choose with --against-field"),
        ("g.csv", b"id,kind\n12,plain\n12,coast\n", "12 has another class on line 2"),
        ("h.csv", b"id,kind\n99,plain\n", "gives no series a class"),
    ] {
        let error = classes(name, bytes, None).unwrap_err().to_string();
        assert!(error.contains(phrase), "{error}");
    }
}

#[test]
fn koppen_classes_come_from_monthly_sums_whatever_is_zoned() {
    let shelf = Shelf::new();
    let day = |(y, m, d)| format!("wet,{y}-{m}-{d},31,80,0.25\ndry,{y}-{m}-{d},33,80,0.01");
    let path =
        [shelf.put("days.csv", format!("id,date,tmax,tmean,p\n{}", lines(days(2001..=2004), day)))];
    let reader = Reader::new().koppen("tmean", "p").unit("tmean", "degF").unit("p", "in");
    for reader in [reader.clone(), reader.variables(&["tmax"]).months(Months::new(6, 8).unwrap())] {
        let data = reader.read(&path).unwrap();
        let classes = reader.read_koppen(&path, &data, data.axis()).unwrap();
        assert_eq!(
            ["wet", "dry"].map(|id| classes.class_of(data.find(id).unwrap())),
            [Some("Af"), Some("BWh")]
        );
    }
}

#[test]
fn metres_of_rain_give_koppen_classes_only_once_their_time_is_stated() {
    let variables = [
        axis("time", "months since 2001-01-01", 0..36),
        var("t2m", "time=36", [300; 36]).with("units", "K"),
        var("tp", "time=36", [0.007; 36]).with("units", "m"),
    ];
    let shelf = Shelf::new();
    let path = [shelf.put("era.nc", file(&variables))];
    let classes = |reader: Reader| {
        let data = reader.read(&path)?;
        Ok::<_, IoError>(reader.read_koppen(&path, &data, data.axis())?.classes().to_vec())
    };
    let reader = Reader::new().koppen("t2m", "tp");
    assert!(classes(reader.clone()).unwrap_err().to_string().contains("--unit tp=m/day"));
    assert_eq!(classes(reader.unit("tp", "m/day")).unwrap(), ["Af"]);
}

#[test]
fn a_model_and_the_observations_say_what_to_read_of_other_files() {
    let shelf = Shelf::new();
    let wave = |i: i32| f64::from(i % 2 * 9) + f64::from(i * i).sin();
    let path = [shelf.put(
        "two.nc",
        file(&[
            axis("time", "months since 2001-01-01", 0..120),
            latitudes([0]),
            longitudes([0, 1]),
            var("a", "time=120 lat=1 lon=2", (0..240).map(wave)).with("units", "K"),
            var("b", "time=120 lat=1 lon=2", [0; 240]),
        ]),
    )];
    let silent = |_, _| ControlFlow::Continue(());
    let reader = Reader::new().variables(&["a"]).months(Months::new(6, 8).unwrap());
    let data = reader.read(&path).unwrap();
    let zones = Zoning::new().k(2).fit(&data).unwrap();
    assert_eq!(
        values(&Reader::new().read_for(zones.model(), &path, silent).unwrap()),
        values(&data)
    );

    let reader = reader.within(-0.5, 0.5, 0.0, 0.0).unit("a", "degF");
    let observed = reader.read(&path).unwrap();
    let run = reader
        .for_run(&observed, &path[0])
        .unwrap()
        .read_like(observed.variables(), &path, silent)
        .unwrap();
    assert_eq!((values(&run), run.variables()[0].unit.as_str()), (values(&data), "K"));
}

#[test]
fn what_is_read_like_a_total_is_summed_only_if_it_has_its_name_and_unit() {
    let shelf = Shelf::new();
    let day = |(y, m, d)| format!("{y}-{m}-{d},2");
    let days = [shelf.put("days.csv", format!("date,RSK\n{}", lines(days(2001..=2001), day)))];
    let like = |path: &[PathBuf], name: &str| {
        let wanted = [Variable::new(name).with_unit("mm").as_total()];
        Reader::new().read_like(&wanted, path, |_, _| ControlFlow::Continue(())).unwrap()
    };
    assert_eq!([values(&like(&days, "RSK"))[0], values(&like(&days, "gauge"))[0]], [62.0, 2.0]);

    let series = |name: &str, unit: &str| var(name, "time=3", [1; 3]).with("units", unit);
    let era = file(&[
        axis("time", "months since 2001-01-01", 0..3),
        series("t2m", "K"),
        series("tp", "m"),
    ]);
    let era = [shelf.put("era.nc", era)];
    for name in ["tp", "rain"] {
        assert_eq!(like(&era, name).variables(), [Variable::new("tp").with_unit("m").as_amount()]);
    }
}
