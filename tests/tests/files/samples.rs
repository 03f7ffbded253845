//! Other people's files, which are not in the repository; see `tests/data/README.md`.

use std::path::PathBuf;

use isoclime::prelude::*;
use isoclime_io::{Reader, Step};
use isoclime_tests::*;

fn files_in(folder: &str) -> Vec<PathBuf> {
    let mut files: Vec<PathBuf> =
        sample(folder).read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    files
}

#[test]
#[ignore = "needs the sample files"]
fn every_sample_reads_as_netcdf4_and_pandas_read_it() {
    for line in std::fs::read_to_string(in_repository("tests/data/sample_sums.csv"))
        .unwrap()
        .lines()
        .skip(1)
    {
        let fields: Vec<&str> = line.split(',').collect();
        let expected: Vec<f64> =
            fields[3..].iter().filter_map(|field| field.parse().ok()).collect();
        let reader = Reader::new().variables(&[fields[1]]);
        let data = if fields[2].contains(':') { reader.step(Step::Day) } else { reader }
            .read(&[sample(fields[0])])
            .unwrap();
        let all = SeriesSet::collect(&data).unwrap();
        let known =
            || all.values().iter().zip((0..97).cycle()).filter(|(value, _)| !value.is_nan());
        println!("{line}");
        assert_eq!(
            (data.axis().label(0).as_str(), known().count() as f64),
            (fields[2], expected[0])
        );
        // netCDF4 unpacks in single precision where the scale factor has it.
        assert_relative(
            &[
                known().map(|(value, _)| value).sum(),
                known().map(|(value, place)| value * f64::from(place)).sum(),
            ],
            &expected[1..3],
            1e-7,
        );
        assert_near(&data.place(data.count() - 1)[..expected.len() - 3], &expected[3..], 1e-4);
    }
}

#[test]
#[ignore = "needs the sample files"]
fn aemets_own_files_give_the_zones_of_the_clean_table() {
    let originals = Reader::new()
        .variables(&["T.Max.Med"])
        .sites(sample("aemet/maestro.csv"))
        .read(&files_in("aemet/monthly"))
        .unwrap();
    let clean = Reader::new().read(&[sample("aemet/monthly_tmax_wide.csv")]).unwrap();
    let [found, expected] =
        [&originals, &clean].map(|data| Zoning::new().fit(data).unwrap().labels_by_series());
    assert_eq!((found.len(), expected.len()), (114, 114));
    for (series, label) in found.into_iter().enumerate() {
        let twin = clean.find(&originals.id(series)).unwrap();
        assert_eq!(label, expected[twin]);
        assert_near(&originals.place(series), &clean.place(twin), 1e-4);
    }
}

#[test]
#[ignore = "needs the sample files"]
fn kmeans_on_four_stations_repeats_the_comparison_paper() {
    let table = Reader::new().read_table(&[sample("aemet/four_stations_2004_2010.csv")]).unwrap();
    let (numbers, names) = (
        table.numbers(&table.measurements()).unwrap(),
        table.texts(table.column("station").unwrap()),
    );
    let stations: Vec<usize> = numbers
        .rows
        .iter()
        .map(|&row| ["BU", "SA", "AL", "PM"].iter().position(|name| *name == names[row]).unwrap())
        .collect();
    let choice = KSelection::new(2..=6)
        .fit(&numbers.points, &KMeans::default().metric(SquaredEuclidean))
        .unwrap();

    let [two, three] = [2, 3].map(|k| choice.candidate(k).unwrap());
    assert_relative(
        &[two, three].map(|fit| fit.scores.get(Index::CalinskiHarabasz).unwrap()),
        &[38_490.0, 86_718.0],
        0.02,
    );
    let best = [
        choice.best_by(Index::CalinskiHarabasz),
        choice.best_by(Index::DaviesBouldin),
        choice.gap_choice().unwrap().k(),
        choice.best_by(Index::Silhouette),
    ];
    assert_eq!(best, [3, 2, 3, 3].map(Some));
    let allocation =
        |labels: &[usize]| Contingency::new(&stations, labels).unwrap().row_percentages().concat();
    assert_near(&allocation(two.partition.labels()), &[100., 0., 4., 96., 0., 100., 0., 100.], 2.0);
    assert_near(
        &allocation(three.partition.labels()),
        &[100., 0., 0., 0., 100., 0., 0., 0., 100., 0., 0., 100.],
        2.0,
    );
}
