use isoclime::prelude::*;
use isoclime_io::{Duplicates, Reader};
use isoclime_tests::*;
use netcdf_writer::{NcAttrValue, NcFileBuilder, NcWriteFormat, NcWriteOptions};
use proptest::prelude::*;

use crate::{assert_refused, ids, read, values};

/// A file with a packed variable `t` over any of the dimensions `time`, `lat`, `lon` and `level`.
#[derive(Clone)]
struct Sample {
    order: Vec<&'static str>,
    times: Vec<f64>,
    units: &'static str,
    calendar: &'static str,
    shape: [usize; 2],
    levels: usize,
    /// For each dimension; none makes a classic file.
    chunks: Vec<u64>,
}

impl Default for Sample {
    fn default() -> Self {
        let (order, times) = (vec!["time", "lat", "lon"], (0..5).map(f64::from).collect());
        Self {
            order,
            times,
            units: "months since 2000-01-01",
            calendar: "standard",
            shape: [2, 3],
            levels: 1,
            chunks: Vec::new(),
        }
    }
}

fn stored(time: f64, cell: usize, level: usize) -> i16 {
    match (time as usize, cell) {
        (1, 1) => -32767,
        (2, 1) => 7777,
        (time, _) => ((time + 50 * cell) % 7000 + 10_000 * level) as i16,
    }
}

fn expected(times: std::ops::Range<usize>, cells: usize, level: usize) -> Vec<f64> {
    let unpack =
        |raw: i16| if [-32767, 7777].contains(&raw) { -1.0 } else { 0.1 * f64::from(raw) + 100.0 };
    (0..cells)
        .flat_map(|cell| times.clone().map(move |time| unpack(stored(time as f64, cell, level))))
        .collect()
}

impl Sample {
    fn bytes(&self) -> Vec<u8> {
        let (mut file, mut dimensions, mut sizes) = (NcFileBuilder::new(), Vec::new(), Vec::new());
        for &name in &self.order {
            let spaced = |count: usize, first: f64, step: f64| {
                (0..count).map(|i| first + step * i as f64).collect()
            };
            let (units, coordinates): (_, Vec<f64>) = match name {
                "time" => (self.units, self.times.clone()),
                "lat" => ("degrees_north", spaced(self.shape[0], 50.0, -0.1)),
                "lon" => ("degrees_east", spaced(self.shape[1], 200.0, 0.1)),
                _ => ("hPa", spaced(self.levels, 850.0, -350.0)),
            };
            let dimension = file.add_dimension(name, coordinates.len() as u64).unwrap();
            let variable = file.add_variable::<f64>(name, &[dimension]).unwrap();
            for (key, text) in [("units", units), ("calendar", self.calendar)] {
                file.add_variable_attribute(variable, key, NcAttrValue::Chars(text.into()))
                    .unwrap();
            }
            file.write_variable(variable, &coordinates).unwrap();
            dimensions.push(dimension);
            sizes.push(coordinates.len());
        }
        let variable = file.add_variable::<i16>("t", &dimensions).unwrap();
        for (key, value) in [
            ("scale_factor", NcAttrValue::Doubles(vec![0.1])),
            ("add_offset", NcAttrValue::Doubles(vec![100.0])),
            ("missing_value", NcAttrValue::Shorts(vec![7777])),
        ] {
            file.add_variable_attribute(variable, key, value).unwrap();
        }
        if !self.chunks.is_empty() {
            file.set_variable_chunking(
                variable,
                self.chunks
                    .iter()
                    .zip(&sizes)
                    .map(|(&chunk, &size)| chunk.min(size as u64))
                    .collect::<Vec<_>>(),
            )
            .unwrap();
            file.set_variable_deflate(variable, Some(1), true).unwrap();
        }
        let axes = ["time", "lat", "lon", "level"].map(|name| {
            self.order
                .iter()
                .position(|&own| own == name)
                .map_or((1, 1), |i| (sizes[i + 1..].iter().product(), sizes[i]))
        });
        let raw = |at: usize| {
            let [time, row, column, level] =
                axes.map(|(stride, size): (usize, usize)| at / stride % size);
            stored(self.times[time], row * self.shape[1] + column, level)
        };
        file.write_variable(variable, &(0..sizes.iter().product()).map(raw).collect::<Vec<_>>())
            .unwrap();
        file.to_vec(NcWriteOptions {
            format: if self.chunks.is_empty() {
                NcWriteFormat::Classic
            } else {
                NcWriteFormat::Nc4
            },
        })
        .unwrap()
        .1
    }
}

proptest! {
    #![proptest_config(seeded(80))]

    #[test]
    fn any_order_chunking_and_split_reads_the_same(
        order in Just(vec!["time", "lat", "lon", "level"]).prop_shuffle(),
        chunks in prop_oneof![Just(Vec::new()), prop::collection::vec(1..5_u64, 4)],
        shape in [1..5_usize, 2..6_usize],
        (levels, split, backwards, streamed) in (1..3_usize, 1..9_usize, any::<bool>(), any::<bool>()),
    ) {
        let part = |range: std::ops::Range<usize>| {
            let times = range.clone().map(|time| if backwards { range.start + range.end - 1 - time } else { time } as f64).collect();
            Sample { order: order.clone(), chunks: chunks.clone(), shape, levels, times, ..Sample::default() }.bytes()
        };
        let reader = if levels == 2 { Reader::new().level("level", 500.0) } else { Reader::new() };
        let data = read(&if streamed { reader.memory(0) } else { reader }, &[("late.nc", part(split..9)), ("early.nc", part(0..split))])?;
        prop_assert_eq!(values(&data), expected(0..9, shape[0] * shape[1], levels - 1));
        prop_assert_eq!((data.axis().to_string(), data.place(1)), ("2000-01 to 2000-09".into(), [200.1, 50.0]));
    }
}

/// Large enough to be read in several tiles, and in several bands of time.
#[test]
fn a_streamed_grid_equals_the_one_in_memory_bit_for_bit() {
    for (chunks, shape, months) in
        [(vec![40, 100, 100], [250, 330], 40), (vec![1, 420, 500], [420, 500], 90)]
    {
        let file = [(
            "large.nc",
            Sample {
                chunks,
                shape,
                times: (0..months).map(|month| month as f64).collect(),
                ..Sample::default()
            }
            .bytes(),
        )];
        for reader in [Reader::new(), Reader::new().memory(0)] {
            assert!(
                values(&read(&reader, &file).unwrap())
                    == expected(0..months, shape[0] * shape[1], 0)
            );
        }
    }
    let zone = |reader: Reader| {
        Zoning::new()
            .k(3)
            .fit(&reader.read(&[in_repository("data/iberia_tmax_grid.nc")]).unwrap())
            .unwrap()
    };
    let (held, streamed) = (zone(Reader::new()), zone(Reader::new().memory(0)));
    assert!(
        held.features() == streamed.features()
            && held.labels() == streamed.labels()
            && held.iter().eq(&streamed)
    );
}

#[test]
fn days_become_months_in_the_files_own_calendar() {
    for (calendar, february) in [("360_day", 30..60), ("noleap", 31..59), ("gregorian", 31..60)] {
        let file = [(
            "days.nc",
            Sample {
                times: (0..70).map(f64::from).collect(),
                units: "days since 2000-01-01",
                calendar,
                ..Sample::default()
            }
            .bytes(),
        )];
        let (days, january) = (
            expected(february.clone(), 1, 0),
            expected(0..february.start, 2, 0).split_off(february.start),
        );
        let (means, sums) = (
            values(&read(&Reader::new(), &file).unwrap()),
            values(&read(&Reader::new().sums(&["t"]), &file).unwrap()),
        );
        let partial = mean(january.into_iter().filter(|&value| value > 0.0));
        assert_near(
            &[means[1], means[2], means[3], sums[1], sums[3]],
            &[mean(days.clone()), -1.0, partial, days.iter().sum(), -1.0],
            1e-9,
        );
    }
}

#[test]
fn undeclared_and_named_marks_are_missing() {
    // The first cell unpacks to its offset of 100, and then to 100.1.
    let data = read(&Reader::new().missing(&["100.1"]), &[("grid.nc", Sample::default().bytes())])
        .unwrap();
    assert_eq!(values(&data)[..2], [100.0, -1.0]);

    let mut bytes = Sample::default().bytes();
    let offset = bytes.windows(8).position(|window| window == 100_f64.to_be_bytes()).unwrap();
    bytes[offset..][..8].copy_from_slice(&(-9999_f64).to_be_bytes());
    let data = read(&Reader::new(), &[("grid.nc", bytes)]).unwrap();
    assert!(values(&data)[0] == -1.0 && data.notes()[0].contains("1 values of -9999"));
}

#[test]
fn choices_are_listed_and_conflicts_named() {
    let one = |reader: Reader, sample: Sample| read(&reader, &[("grid.nc", sample.bytes())]);
    let levels =
        Sample { order: vec!["time", "level", "lat", "lon"], levels: 2, ..Sample::default() };
    assert_refused(one(Reader::new(), levels), &["850, 500", "--level level="]);
    assert_refused(
        one(Reader::new().variables(&["rain"]), Sample::default()),
        &["no variable rain", "choose from t"],
    );
    assert_refused(
        one(Reader::new(), Sample { calendar: "lunar", ..Sample::default() }),
        &["variable time", "lunar"],
    );
    assert_refused(
        one(Reader::new().memory(0).temp_dir("no/such/folder"), Sample::default()),
        &["no/such/folder"],
    );
    let far = Sample { times: vec![0.0, 1.0, 9e6], shape: [100, 100], ..Sample::default() };
    assert_refused(one(Reader::new(), far), &["above the limit"]);

    let (plain, other_grid) =
        (Sample::default().bytes(), Sample { shape: [3, 2], ..Sample::default() }.bytes());
    assert_refused(
        read(&Reader::new(), &[("a.nc", &plain), ("b.nc", &other_grid)]),
        &["b.nc", "cells"],
    );
    assert_refused(
        read(&Reader::new(), &[("a.nc", &plain), ("b.nc", &plain)]),
        &["2000-01", "--duplicates"],
    );
    assert_near(
        &values(
            &read(
                &Reader::new().duplicates(Duplicates::Mean),
                &[("a.nc", &plain), ("b.nc", &plain)],
            )
            .unwrap(),
        ),
        &expected(0..5, 6, 0),
        1e-12,
    );
}

#[test]
fn a_file_cut_anywhere_is_an_error_or_whole() {
    for chunks in [vec![], vec![1, 2, 3]] {
        let bytes = Sample { chunks, ..Sample::default() }.bytes();
        for len in (0..bytes.len()).step_by(7) {
            match read(&Reader::new(), &[("cut.nc", &bytes[..len])]) {
                Ok(data) => assert_eq!(values(&data), expected(0..5, 6, 0)),
                Err(error) => assert!(error.to_string().contains("cut.nc")),
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn no_damage_makes_a_file_panic(seed: u64, classic: bool) {
        let (mut draws, mut bytes) = (Draws::new(seed), Sample { chunks: if classic { vec![] } else { vec![1, 2, 3] }, ..Sample::default() }.bytes());
        for _ in 0..1 + draws.below(3) {
            let at = draws.below(bytes.len());
            bytes[at] = [0, 1, 0x7f, 0xff][draws.below(4)];
        }
        match read(&Reader::new(), &[("damaged.nc", bytes)]) {
            Ok(data) => prop_assert!(data.count() <= 6 * 255),
            Err(error) => prop_assert!(error.to_string().contains("damaged.nc")),
        }
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn a_region_and_a_period_read_as_that_part_of_the_whole(
        order in Just(vec!["time", "lat", "lon"]).prop_shuffle(),
        chunks in proptest::collection::vec(1..6_u64, 3),
        wanted in proptest::collection::btree_set(0..35_usize, 1..12),
        first in 0..5_usize,
        in_memory: bool,
        by_year: bool,
    ) {
        let times = (0..72).map(f64::from).collect();
        let bytes = Sample { order, times, shape: [5, 7], chunks, ..Sample::default() }.bytes();
        let folder = tempfile::tempdir()?;
        let list = folder.path().join("cells.txt");
        let names: Vec<String> = wanted.iter().map(|cell| format!("{}_{}", cell / 7, cell % 7)).collect();
        std::fs::write(&list, names.join("\n"))?;

        let mut reader = Reader::new().memory(if in_memory { 1 << 20 } else { 0 });
        if by_year {
            reader = reader.step(isoclime_io::Step::Year);
        }
        let whole = read(&reader, &[("all.nc", &bytes)])?;
        let part = read(&reader.ids(list).start(2000 + first as i32, 1).end(2004, 12), &[("all.nc", &bytes)])?;
        let period = whole.axis().period();
        let cells = Vec::from_iter(wanted);
        let all = values(&whole);
        let kept = cells.iter().flat_map(|cell| &all[6 * period * cell..][period * first..5 * period]);
        prop_assert_eq!(values(&part), kept.copied().collect::<Vec<_>>());
        prop_assert_eq!(ids(&part), names);
        prop_assert_eq!(part.sites(), Some(&whole.sites().unwrap().select(&cells)?));
    }
}
