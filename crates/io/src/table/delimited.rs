//! Lines whose cells a separator divides.

use csv_core::ReadRecordResult;

use super::cells::{Row, RowBuffer};
use super::format::Lines;
use crate::error::{Result, content};

/// The first separator that most lines have, leaving aside the first half, which may be prose. The
/// comma comes last, because it is also a decimal mark; and between digits alone, in lines that
/// blanks divide, it is only that.
pub(super) fn separator(lines: &[&str]) -> Option<u8> {
    let has = |line: &str, separator: char| {
        line.split('"').step_by(2).any(|unquoted| unquoted.contains(separator))
    };
    let is_most = |lines: &[&str], holds: &dyn Fn(&str) -> bool| {
        2 * lines.iter().filter(|line| holds(line)).count() > lines.len()
    };
    let most_have = |&separator: &char| {
        [lines, &lines[lines.len() / 2..]]
            .iter()
            .any(|lines| is_most(lines, &|line| has(line, separator)))
    };
    let is_spaced_numbers = |line: &str| {
        let mut marked = line.split_whitespace().filter(|word| word.contains(','));
        marked.all(|word| word.replacen(',', ".", 1).parse::<f64>().is_ok() && !word.ends_with(','))
            && line.split_whitespace().nth(1).is_some()
    };
    let found = ['\t', ';', '|', ','].into_iter().find(most_have)?;
    (found != ',' || !is_most(lines, &is_spaced_numbers)).then_some(found as u8)
}

pub(super) fn split(
    lines: Lines<'_>,
    separator: u8,
    mut visit: impl FnMut(Row<'_>) -> Result<()>,
) -> Result<()> {
    let bytes = lines.text.as_bytes();
    let find = |byte: u8, from: usize| {
        memchr::memchr(byte, &bytes[from..]).map_or(bytes.len(), |at| from + at)
    };
    let mut quoted = None;
    let mut ends = Vec::new();
    let mut line = lines.before + 1;
    let mut start = 0;
    let mut quote = find(b'"', 0);
    while start < bytes.len() {
        let end = find(b'\n', start);
        if quote < end {
            let quoted = quoted.get_or_insert_with(|| Quoted::new(separator));
            let used = quoted.read(&bytes[start..]);
            let row = quoted.buffer.row(line);
            if has_swallowed_rows(row, separator) {
                return Err(content(
                    lines.place(line),
                    "a quote opens here and does not close, so it takes in the next rows",
                ));
            }
            visit(row)?;
            line += memchr::memchr_iter(b'\n', &bytes[start..start + used]).count() as u32;
            start += used;
            quote = find(b'"', start);
            continue;
        }
        let text = lines.text[start..end].trim_end_matches('\r');
        if !text.is_empty() {
            visit(Row::new(text, find_ends(text.as_bytes(), separator, &mut ends), line))?;
        }
        line += 1;
        start = end + 1;
    }
    Ok(())
}

/// Whether a cell has a line break, and after it as many separators as a row has.
fn has_swallowed_rows(row: Row<'_>, separator: u8) -> bool {
    (0..row.len()).map(|column| row.bytes(column)).any(|cell| {
        let after_break = cell.iter().skip_while(|&&byte| byte != b'\n');
        after_break.filter(|&&byte| byte == separator).count() >= (row.len() - 1).max(1)
    })
}

/// Cells are too short for a search to pay, and too uneven for a branch to be predicted.
#[inline]
fn find_ends<'a>(line: &[u8], separator: u8, ends: &'a mut Vec<u32>) -> &'a [u32] {
    if ends.len() <= line.len() {
        ends.resize(line.len() + 1, 0);
    }
    let ends = &mut ends[..];
    let mut count = 0;
    for (at, &byte) in line.iter().enumerate() {
        ends[count] = at as u32;
        count += usize::from(byte == separator);
    }
    ends[count] = line.len() as u32;
    &ends[..=count]
}

/// Reads a record with quotes, which may hold separators and line breaks.
struct Quoted {
    reader: csv_core::Reader,
    bytes: Vec<u8>,
    ends: Vec<usize>,
    buffer: RowBuffer,
}

impl Quoted {
    fn new(separator: u8) -> Self {
        let reader = csv_core::ReaderBuilder::new().delimiter(separator).build();
        Self { reader, bytes: vec![0; 256], ends: vec![0; 16], buffer: RowBuffer::default() }
    }

    /// Fills the buffer with the first record, and gives the number of bytes that it took.
    fn read(&mut self, input: &[u8]) -> usize {
        self.reader.reset();
        let [mut used, mut written, mut cells] = [0; 3];
        loop {
            let (result, read, wrote, ended) = self.reader.read_record(
                &input[used..],
                &mut self.bytes[written..],
                &mut self.ends[cells..],
            );
            used += read;
            written += wrote;
            cells += ended;
            match result {
                ReadRecordResult::InputEmpty => {}
                ReadRecordResult::OutputFull => self.bytes.resize(2 * self.bytes.len(), 0),
                ReadRecordResult::OutputEndsFull => self.ends.resize(2 * self.ends.len(), 0),
                ReadRecordResult::Record | ReadRecordResult::End => break,
            }
        }
        let text =
            str::from_utf8(&self.bytes[..written]).expect("only ASCII was taken out of text");
        self.buffer.clear();
        let mut start = 0;
        for &end in &self.ends[..cells] {
            self.buffer.push(&text[start..end]);
            start = end;
        }
        used
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(isoclime_test_support::seeded(2000))]

        #[test]
        fn lines_split_as_the_csv_crate_splits_them(text in "([aé1,\"]|\n|\r\n){0,30}") {
            let mut found: Vec<Vec<Vec<u8>>> = Vec::new();
            let split = split(Lines { file: "", text: &text, before: 0 }, b',', |row| {
                found.push((0..row.len()).map(|column| row.bytes(column).to_vec()).collect());
                Ok(())
            });
            let reader = csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(text.as_bytes());
            let expected: Vec<Vec<Vec<u8>>> =
                reader.into_byte_records().map(|row| row.unwrap().iter().map(<[u8]>::to_vec).collect()).collect();
            prop_assert_eq!(&found[..], &expected[..if split.is_ok() { expected.len() } else { found.len() }]);
            prop_assert!(split.is_ok() || expected[found.len()].concat().contains(&b'\n'));
        }
    }
}
