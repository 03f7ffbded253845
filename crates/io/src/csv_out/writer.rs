//! Cells to bytes.

use rayon::prelude::*;

/// Rows to a parallel task.
const ROWS: usize = 1024;
/// Tasks to a batch, so that a large table is not held twice.
const PIECES: usize = 32;

/// Appends what `write` makes of each number below `count`, in order and on all threads.
pub(super) fn append_rows(
    bytes: &mut Vec<u8>,
    count: usize,
    write: impl Fn(usize, &mut CsvWriter) + Sync,
) {
    let write_piece = |&first: &usize| {
        let mut csv = CsvWriter::new();
        for row in first..count.min(first + ROWS) {
            write(row, &mut csv);
        }
        csv.finish()
    };
    let firsts: Vec<usize> = (0..count).step_by(ROWS).collect();
    for batch in firsts.chunks(PIECES) {
        for piece in batch.par_iter().map(write_piece).collect::<Vec<_>>() {
            bytes.extend(piece);
        }
    }
}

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
    ///
    /// ```
    /// let mut csv = isoclime_io::CsvWriter::new();
    /// csv.text("@SUM(A1)").text("-3").end_row();
    /// assert_eq!(csv.finish(), b"'@SUM(A1),-3\n");
    /// ```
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
    ///
    /// ```
    /// let mut csv = isoclime_io::CsvWriter::new();
    /// csv.number(3.0).number(f64::NAN).number(1e-9).end_row();
    /// assert_eq!(csv.finish(), b"3,,1e-9\n");
    /// ```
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
