//! Every value of a source, a row each.

use std::io::{self, Write};

use isoclime::features::SeriesSource;
use rayon::prelude::*;

use super::writer::CsvWriter;

/// About this many values are held at once.
const BLOCK: usize = 1 << 18;

/// Writes `id,lon,lat,variable,unit,date,value` for each value that is not missing.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("Vigo.csv");
/// std::fs::write(&path, "year,Tmax (°C)\n2001,18.5\n2002,NA\n")?;
/// let mut text = Vec::new();
/// isoclime_io::write_values_csv(&isoclime_io::Reader::new().read(&[path])?, &mut text)?;
/// assert_eq!(String::from_utf8(text)?.lines().last(), Some("Vigo,,,Tmax,°C,2001,18.5"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the source cannot be read, or `out` cannot be written.
pub fn write_values_csv(source: &dyn SeriesSource, mut out: impl Write) -> io::Result<()> {
    out.write_all(b"id,lon,lat,variable,unit,date,value\n")?;
    let axis = source.axis();
    let variables = source.variables();
    let dates: Vec<String> = (0..axis.len()).map(|step| axis.label(step)).collect();
    let rows = |(series, values): (usize, &[f64])| {
        let id = source.id_or_number(series);
        let mut csv = CsvWriter::new();
        for (variable, values) in variables.iter().zip(values.chunks(axis.len())) {
            for (date, &value) in dates.iter().zip(values).filter(|(_, value)| !value.is_nan()) {
                csv.text(&id).numbers(source.place(series));
                csv.texts([&variable.name, &variable.unit, date]).number(value).end_row();
            }
        }
        csv.finish()
    };
    let stride = axis.len() * variables.len();
    let block = (BLOCK / stride.max(1)).max(1);
    for start in (0..source.count()).step_by(block) {
        let series = start..source.count().min(start + block);
        let mut values = vec![0.0; series.len() * stride];
        source.read(series.clone(), &mut values).map_err(io::Error::other)?;
        let pieces: Vec<Vec<u8>> =
            series.into_par_iter().zip(values.par_chunks(stride.max(1))).map(rows).collect();
        out.write_all(&pieces.concat())?;
    }
    out.flush()
}
