//! Results as CSV.

use isoclime::Zones;
use isoclime::features::Features;
use rayon::prelude::*;

use crate::dataset::Dataset;
use crate::error::{Result, content};

/// Builds CSV in memory, with numbers in full precision and text that stays text.
///
/// ```
/// let mut csv = isoclime_io::CsvWriter::new();
/// csv.text("=1+1").text("-0,5").number(0.1 + 0.2).number(f64::NAN).end_row();
/// assert_eq!(csv.finish(), b"'=1+1,\"-0,5\",0.30000000000000004,\n");
/// ```
#[derive(Debug, Default)]
pub struct CsvWriter {
    bytes: Vec<u8>,
    row: csv::ByteRecord,
    rows: Vec<csv::ByteRecord>,
}

impl CsvWriter {
    /// Starts with no rows.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a cell of text. One that a spreadsheet would run as a formula gets an apostrophe first.
    pub fn text(&mut self, text: impl AsRef<str>) -> &mut Self {
        let text = text.as_ref();
        let is_number = |rest: &str| {
            rest.replace(',', ".").parse::<f64>().is_ok_and(f64::is_finite)
                && !rest.starts_with(['+', '-'])
        };
        let runs = match text.trim_start().split_at_checked(1) {
            Some(("=" | "@", _)) => true,
            Some(("+" | "-", rest)) => !rest.is_empty() && !is_number(rest),
            _ => text.starts_with(['\t', '\r']),
        };
        if runs {
            self.row.push_field(format!("'{text}").as_bytes())
        } else {
            self.row.push_field(text.as_bytes())
        }
        self
    }

    /// Adds a cell of text for each item.
    pub fn texts(&mut self, texts: impl IntoIterator<Item = impl AsRef<str>>) -> &mut Self {
        texts.into_iter().fold(self, Self::text)
    }

    /// Adds a number that reads back to the same bits. NaN gives an empty cell.
    pub fn number(&mut self, value: f64) -> &mut Self {
        let mut buffer = zmij::Buffer::new();
        let text = if value.is_nan() { "" } else { buffer.format(value) };
        self.row.push_field(text.strip_suffix(".0").unwrap_or(text).as_bytes());
        self
    }

    /// Adds a number for each item.
    pub fn numbers(&mut self, values: impl IntoIterator<Item = f64>) -> &mut Self {
        values.into_iter().fold(self, Self::number)
    }

    /// Ends the row.
    pub fn end_row(&mut self) {
        self.rows.push(self.row.clone());
        self.row.clear();
        if self.rows.len() == 256 {
            self.flush();
        }
    }

    fn flush(&mut self) {
        let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(&mut self.bytes);
        self.rows
            .drain(..)
            .try_for_each(|row| writer.write_byte_record(&row))
            .expect("memory takes any row");
    }

    /// The bytes of all ended rows, in UTF-8.
    pub fn finish(mut self) -> Vec<u8> {
        self.flush();
        self.bytes
    }
}

pub(crate) fn require_same_series(data: &Dataset, features: &Features) -> Result<()> {
    let count = features.len() + features.excluded().len() + features.empty_count();
    if count == data.count && features.width() == data.feature_names().len() {
        return Ok(());
    }
    Err(content("output", "the result is not of this data set"))
}

/// A row for each usable series: `id`, `lon`, `lat`, the features, and for each variable its
/// `first` and `last` step, the number `filled`, and how its `season` was found.
///
/// # Errors
/// If the features are not of this data.
pub fn features_csv(data: &Dataset, features: &Features) -> Result<Vec<u8>> {
    series_table(data, features, &[], |_, _| {})
}

/// As [`features_csv`], with each series' `zone`, counted from 1, after the features, and its
/// `confidence` if that was measured.
///
/// # Errors
/// If the zones are not of this data.
pub fn zones_csv(data: &Dataset, zones: &Zones) -> Result<Vec<u8>> {
    let names = &["zone", "confidence"][..1 + usize::from(zones.stability().is_some())];
    series_table(data, zones.features(), names, |row, csv| {
        csv.number(zones.labels()[row] as f64 + 1.0)
            .numbers(zones.stability().map(|stability| stability.confidence()[row]));
    })
}

fn series_table(
    data: &Dataset,
    features: &Features,
    names: &[&str],
    more: impl Fn(usize, &mut CsvWriter) + Sync,
) -> Result<Vec<u8>> {
    require_same_series(data, features)?;
    let (mut header, has_names) =
        (CsvWriter::new(), data.names.iter().any(|name| !name.is_empty()));
    header.texts(["id", "lon", "lat"]).texts(data.feature_names()).texts(names);
    header
        .texts(data.by_variable(&["first", "last", "filled", "season"]))
        .texts(has_names.then_some("name"))
        .end_row();
    let labels: Vec<String> =
        (0..features.axis().len()).map(|step| features.axis().label(step)).collect();
    let write = |(piece, series): (usize, &[usize])| {
        let mut csv = CsvWriter::new();
        for (&series, row) in series.iter().zip(piece * 1024..) {
            csv.text(data.id(series))
                .numbers(data.place(series))
                .numbers(features.row(row).iter().copied());
            more(row, &mut csv);
            for details in features.details(row) {
                let trend = if details.smooth_trend { "" } else { " trend_missed" };
                csv.text(&labels[details.first])
                    .text(&labels[details.last])
                    .number(details.filled as f64);
                csv.text([details.routes[0].name(), " ", details.routes[1].name(), trend].concat());
            }
            csv.texts(has_names.then(|| data.name(series).unwrap_or_default())).end_row();
        }
        csv.finish()
    };
    let mut bytes = header.finish();
    features
        .series_numbers()
        .par_chunks(1024)
        .enumerate()
        .map(write)
        .collect::<Vec<_>>()
        .into_iter()
        .for_each(|piece| bytes.extend(piece));
    Ok(bytes)
}

/// A row for each zone, variable and step: `zone`, `variable`, `date`, the prototype's `value`, and
/// its `trend`, `season` and `residual`.
///
/// # Errors
/// If the zones are not of this data.
pub fn prototypes_csv(data: &Dataset, zones: &Zones) -> Result<Vec<u8>> {
    require_same_series(data, zones.features())?;
    let mut csv = CsvWriter::new();
    csv.texts(["zone", "variable", "date", "value", "trend", "season", "residual"]).end_row();
    for (zone, number) in zones.iter().zip(1..) {
        for (profile, variable) in zone.profiles().iter().zip(&data.variables) {
            let parts = [
                &profile.series,
                &profile.components.trend,
                &profile.components.season,
                &profile.components.residual,
            ];
            for step in 0..profile.axis.len() {
                csv.number(f64::from(number))
                    .text(&variable.name)
                    .text(profile.axis.label(step))
                    .numbers(parts.map(|part| part[step]))
                    .end_row();
            }
        }
    }
    Ok(csv.finish())
}
