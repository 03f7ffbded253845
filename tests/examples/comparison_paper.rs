//! The study of Arroyo, Herrero, Tricio and Corchado (2017).
//!
//! Name a table of days with a column `station`, as `docs/paper-comparison.md` describes. Without
//! one, it runs on made-up days at four stations of different heights.

use isoclime::prelude::*;

type Failure = Box<dyn std::error::Error>;

/// The days, and the station of each.
fn days() -> Result<(Points<'static>, Partition), Failure> {
    if let Some(path) = std::env::args().nth(1) {
        let table = isoclime_io::Reader::new().read_table(&[path])?;
        let numbers = table.numbers(&table.measurements())?;
        return Ok((numbers.points, table.groups(table.column("station")?, &numbers.rows).0));
    }
    let stations = [
        ("high", 12.0, 916.0),
        ("middle", 14.0, 974.0),
        ("low", 19.0, 1014.0),
        ("coast", 18.0, 1016.0),
    ];
    let day = |i: usize| {
        let ((_, warmth, pressure), t) = (stations[i % 4], (i / 4) as f64);
        [
            warmth + 8.0 * (t / 58.1).sin(),
            9.0 + 4.0 * (t * t).sin(),
            pressure + 6.0 * (i as f64).powi(2).cos(),
        ]
    };
    Ok((
        Points::from_vec((0..1460).flat_map(day).collect(), 3)?,
        Partition::from_labels((0..1460).map(|i| stations[i % 4].0)),
    ))
}

fn main() -> Result<(), Failure> {
    // The paper did not scale its columns.
    let (points, stations) = days()?;

    let choice =
        KSelection::new(2..=6).fit(&points, &KMeans::default().metric(SquaredEuclidean))?;
    for index in [Index::CalinskiHarabasz, Index::DaviesBouldin, Index::Silhouette] {
        println!("{index:18} best {:?} of {:.2?}", choice.best_by(index), choice.curve(index));
    }
    println!("gap                {:?}", choice.gap_choice());

    let table = Comparison::new(2..=3)
        .methods(&[
            Method::KMeans,
            Method::SomKMeans,
            Method::KMedoids,
            Method::Mixture,
            Method::Single,
        ])
        .metrics(&[
            MetricName::SquaredEuclidean,
            MetricName::Cityblock,
            MetricName::Cosine,
            MetricName::Correlation,
        ])
        .gap(None)
        .fit(&points)?;
    for sweep in &table.sweeps {
        for fit in sweep.choice.candidates() {
            let allocation = Contingency::new(stations.labels(), fit.partition.labels())?;
            println!(
                "{:11} {:12} {:.0?}",
                sweep.method,
                sweep.metric,
                allocation.row_percentages()
            );
        }
    }
    println!("{} combinations make no sense", table.skipped.len());
    Ok(())
}
