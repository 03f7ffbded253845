//! Features and zones as CSV.

use isoclime::Zones;
use isoclime::features::{Components, Features, SeriesSource};
use rayon::prelude::*;

use super::CsvWriter;
use crate::dataset::by_variable;
use crate::error::{Result, content};

/// Rows to a parallel task.
const ROWS: usize = 1024;

pub(crate) fn require_same_series(source: &dyn SeriesSource, features: &Features) -> Result<()> {
    let refuse = |error| content("output", format!("the result is not of this data set: {error}"));
    features.require_source(source).map_err(refuse)
}

/// A row for each usable series: `id`, `lon`, `lat`, the features, and for each variable its
/// `first` and `last` step, the number `filled`, and how its `season` was found.
///
/// ```
/// # use isoclime::prelude::*;
/// # let weather = |i: usize| 5.0 * (i as f64 * 0.5236).sin() + ((i * i) as f64).sin();
/// # let month = |i: usize| [0.0, 1.0, 8.0, 9.0][i / 120] + weather(i);
/// # let mut values: Vec<f64> = (0..4 * 120).map(month).collect();
/// # values[50] = f64::NAN;
/// # let sites = Sites::grid(&[40.0, 41.0], &[-4.0, -3.0])?;
/// # let grid = SeriesSet::monthly(2001, 1, &values, 4)?.with_sites(sites.clone())?;
/// // `grid` has four cells from 2001 to 2010, and one gap.
/// let features = Extractor::new().extract(&grid)?;
/// let csv = String::from_utf8(isoclime_io::features_csv(&grid, &features)?)?;
/// assert!(csv.starts_with("id,lon,lat,mu,beta,") && csv.lines().count() == 5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the features are not of this source.
pub fn features_csv(source: &dyn SeriesSource, features: &Features) -> Result<Vec<u8>> {
    series_table(source, features, &[], |_, _| {})
}

/// As [`features_csv`], with each series' `zone`, counted from 1, after the features, and its
/// `confidence` if that was measured.
///
/// ```
/// # use isoclime::prelude::*;
/// # let weather = |i: usize| 5.0 * (i as f64 * 0.5236).sin() + ((i * i) as f64).sin();
/// # let month = |i: usize| [0.0, 1.0, 8.0, 9.0][i / 120] + weather(i);
/// # let mut values: Vec<f64> = (0..4 * 120).map(month).collect();
/// # values[50] = f64::NAN;
/// # let sites = Sites::grid(&[40.0, 41.0], &[-4.0, -3.0])?;
/// # let grid = SeriesSet::monthly(2001, 1, &values, 4)?.with_sites(sites.clone())?;
/// // `grid` has four cells from 2001 to 2010, and one gap.
/// let zones = Zoning::new().k(2).fit(&grid)?;
/// let csv = String::from_utf8(isoclime_io::zones_csv(&grid, &zones)?)?;
/// assert!(csv.contains(",zone,first,last,") && csv.contains("\n4,-3,41,"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the zones are not of this source.
pub fn zones_csv(source: &dyn SeriesSource, zones: &Zones) -> Result<Vec<u8>> {
    let confidence = zones.stability().map(|stability| stability.confidence());
    let names: &[&str] = if confidence.is_some() { &["zone", "confidence"] } else { &["zone"] };
    series_table(source, zones.features(), names, |row, csv| {
        csv.number(zones.labels()[row] as f64 + 1.0);
        csv.numbers(confidence.map(|confidence| confidence[row]));
    })
}

/// `more` adds the cells of the columns `names` to a row.
fn series_table(
    source: &dyn SeriesSource,
    features: &Features,
    names: &[&str],
    more: impl Fn(usize, &mut CsvWriter) + Sync,
) -> Result<Vec<u8>> {
    require_same_series(source, features)?;
    let has_names = (0..source.count()).any(|series| source.name(series).is_some());
    let mut header = CsvWriter::new();
    header.texts(["id", "lon", "lat"]);
    header.texts(features.columns().iter().map(|column| column.name())).texts(names);
    header.texts(by_variable(features.variables(), &["first", "last", "filled", "season"]));
    header.texts(has_names.then_some("name")).end_row();

    let axis = features.axis();
    let dates: Vec<String> = (0..axis.len()).map(|step| axis.label(step)).collect();
    let write_piece = |(piece, series): (usize, &[usize])| {
        let mut csv = CsvWriter::new();
        for (&series, row) in series.iter().zip(piece * ROWS..) {
            csv.text(source.id_or_number(series)).numbers(source.place(series));
            csv.numbers(features.row(row).iter().copied());
            more(row, &mut csv);
            for details in features.details(row) {
                let [annual, half_year] = details.routes.map(|route| route.name());
                let trend = if details.smooth_trend { "" } else { " trend_missed" };
                csv.text(&dates[details.first]).text(&dates[details.last]);
                csv.number(details.filled as f64).text([annual, " ", half_year, trend].concat());
            }
            csv.texts(has_names.then(|| source.name(series).unwrap_or_default())).end_row();
        }
        csv.finish()
    };
    let pieces: Vec<Vec<u8>> =
        features.series_numbers().par_chunks(ROWS).enumerate().map(write_piece).collect();
    let mut bytes = header.finish();
    for piece in pieces {
        bytes.extend(piece);
    }
    Ok(bytes)
}

/// A row for each zone, variable and step: `zone`, `variable`, `date`, the prototype's `value`, and
/// its `trend`, `season` and `residual`.
///
/// ```
/// # use isoclime::prelude::*;
/// # let weather = |i: usize| 5.0 * (i as f64 * 0.5236).sin() + ((i * i) as f64).sin();
/// # let month = |i: usize| [0.0, 1.0, 8.0, 9.0][i / 120] + weather(i);
/// # let mut values: Vec<f64> = (0..4 * 120).map(month).collect();
/// # values[50] = f64::NAN;
/// # let sites = Sites::grid(&[40.0, 41.0], &[-4.0, -3.0])?;
/// # let grid = SeriesSet::monthly(2001, 1, &values, 4)?.with_sites(sites.clone())?;
/// // `grid` has four cells from 2001 to 2010, and one gap.
/// let zones = Zoning::new().k(2).fit(&grid)?;
/// let csv = String::from_utf8(isoclime_io::prototypes_csv(&grid, &zones)?)?;
/// assert_eq!(csv.lines().count(), 1 + 2 * 120);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the zones are not of this source.
pub fn prototypes_csv(source: &dyn SeriesSource, zones: &Zones) -> Result<Vec<u8>> {
    require_same_series(source, zones.features())?;
    let mut csv = CsvWriter::new();
    csv.texts(["zone", "variable", "date", "value", "trend", "season", "residual"]).end_row();
    for (zone, number) in zones.iter().zip(1..) {
        for (profile, variable) in zone.profiles().iter().zip(source.variables()) {
            let Components { trend, season, residual, .. } = &profile.components;
            for step in 0..profile.axis.len() {
                csv.number(f64::from(number)).text(&variable.name).text(profile.axis.label(step));
                csv.numbers([&profile.series, trend, season, residual].map(|part| part[step]))
                    .end_row();
            }
        }
    }
    Ok(csv.finish())
}
