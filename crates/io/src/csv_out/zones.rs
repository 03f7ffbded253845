//! Features and zones as CSV.

use isoclime::Zones;
use isoclime::features::{Components, Features, SeriesSource};
use isoclime::zones::{Classification, Placed};

use super::writer::{CsvWriter, append_rows};
use crate::dataset::by_variable;
use crate::error::{Result, content};

/// How the columns of the clustered points are named.
pub(crate) const POINT: &str = "point_";
pub(crate) const AREA: &str = "area";

pub(crate) fn require_same_series(source: &dyn SeriesSource, features: &Features) -> Result<()> {
    let refuse = |error| content("output", format!("the result is not of this data set: {error}"));
    features.require_source(source).map_err(refuse)
}

/// What a classification is called in files. A user's may well be called `zone`.
pub(crate) fn class_heading(classification: &Classification) -> String {
    match classification.name() {
        Classification::KOPPEN => Classification::KOPPEN.to_owned(),
        own => format!("class_{own}"),
    }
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
    series_table(source, features, None)
}

/// As [`features_csv`], with each series' `zone`, counted from 1, after the features, and its
/// `confidence` if that was measured. The last columns say whether it was `placed`, and hold the
/// point that was clustered: its `area` if it has one, and `point_NAME` for each feature with a
/// weight. Any [classifications](Zones::classifications) follow, as `koppen` or `class_NAME`.
/// [Placed](Zones::placed) series come last, with no features.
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
    series_table(source, zones.features(), Some(zones))
}

/// The columns of a table of series, and how to fill them.
struct SeriesTable<'a> {
    source: &'a dyn SeriesSource,
    features: &'a Features,
    zones: Option<&'a Zones>,
    has_names: bool,
    dates: Vec<String>,
}

const DETAILS: [&str; 4] = ["first", "last", "filled", "season"];

impl SeriesTable<'_> {
    fn header(&self) -> Vec<u8> {
        let names = || self.features.columns().iter().map(|column| column.name());
        let mut csv = CsvWriter::new();
        csv.texts(["id", "lon", "lat"]).texts(names());
        if let Some(zones) = self.zones {
            csv.text("zone").texts(zones.stability().map(|_| "confidence"));
        }
        csv.texts(by_variable(self.features.variables(), &DETAILS));
        csv.texts(self.has_names.then_some("name"));
        if let Some(zones) = self.zones {
            csv.text("placed").texts(zones.points().weights().map(|_| AREA));
            let used = names().zip(zones.feature_weights()).filter(|(_, weight)| **weight > 0.0);
            csv.texts(used.map(|(name, _)| format!("{POINT}{name}")));
            csv.texts(zones.classifications().iter().map(class_heading));
        }
        csv.end_row();
        csv.finish()
    }

    fn row(&self, row: usize, csv: &mut CsvWriter) {
        let series = self.features.series_numbers()[row];
        csv.text(self.source.id_or_number(series)).numbers(self.source.place(series));
        csv.numbers(self.features.row(row).iter().copied());
        if let Some(zones) = self.zones {
            csv.number(zones.labels()[row] as f64 + 1.0);
            csv.numbers(zones.stability().map(|stability| stability.confidence()[row]));
        }
        for details in self.features.details(row) {
            let [annual, half_year] = details.routes.map(|route| route.name());
            let trend = if details.smooth_trend { "" } else { " trend_missed" };
            csv.text(&self.dates[details.first]).text(&self.dates[details.last]);
            csv.number(details.filled as f64).text([annual, " ", half_year, trend].concat());
        }
        csv.texts(self.name(series));
        if let Some(points) = self.zones.map(Zones::points) {
            csv.text("no").numbers(points.weights().map(|areas| areas[row]));
            csv.numbers(points.row(row).iter().copied()).texts(self.classes(series));
        }
        csv.end_row();
    }

    fn placed_rows(&self, zones: &Zones) -> Vec<u8> {
        let blanks = |count: usize| std::iter::repeat_n("", count);
        let mut csv = CsvWriter::new();
        for &Placed { series, zone, .. } in zones.placed() {
            csv.text(self.source.id_or_number(series)).numbers(self.source.place(series));
            csv.texts(blanks(self.features.width())).number(zone as f64 + 1.0);
            csv.texts(zones.stability().map(|_| ""));
            csv.texts(blanks(DETAILS.len() * self.features.variables().len()));
            csv.texts(self.name(series)).text("yes").texts(zones.points().weights().map(|_| ""));
            csv.texts(blanks(zones.points().dimension())).texts(self.classes(series)).end_row();
        }
        csv.finish()
    }

    fn classes(&self, series: usize) -> impl Iterator<Item = &str> {
        let all = self.zones.into_iter().flat_map(Zones::classifications);
        all.map(move |own| own.class_of(series).unwrap_or_default())
    }

    fn name(&self, series: usize) -> Option<&str> {
        self.has_names.then(|| self.source.name(series).unwrap_or_default())
    }
}

fn series_table(
    source: &dyn SeriesSource,
    features: &Features,
    zones: Option<&Zones>,
) -> Result<Vec<u8>> {
    require_same_series(source, features)?;
    let axis = features.axis();
    let table = SeriesTable {
        source,
        features,
        zones,
        has_names: (0..source.count()).any(|series| source.name(series).is_some()),
        dates: (0..axis.len()).map(|step| axis.label(step)).collect(),
    };
    let mut bytes = table.header();
    append_rows(&mut bytes, features.len(), |row, csv| table.row(row, csv));
    if let Some(zones) = zones {
        bytes.extend(table.placed_rows(zones));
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
