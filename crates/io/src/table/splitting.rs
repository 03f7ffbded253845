//! From a file's bytes to cells: gzip, text, separators, aligned columns and workbooks.

use std::io::{Cursor, Read};
use std::ops::Range;
use std::path::Path;

use calamine::{Data, Reader as _};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use rayon::prelude::*;

use super::cells::{Cells, Part};
use crate::error::{Result, ambiguous, content, listing, system};
use crate::reader::Reader;

const MOST_BYTES: u64 = 1 << 30;
const PART_BYTES: usize = 1 << 20;
const SAMPLE_LINES: usize = 200;

pub(super) fn load(reader: &Reader, path: &Path) -> Result<(Cells, Format)> {
    let too_large = || {
        content(path.display(), "the table is above the limit of 1 GiB; split it, or use NetCDF")
    };
    let size = path.metadata().map_err(system(path))?.len();
    if size > MOST_BYTES {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(size as usize + 1);
    std::fs::File::open(path)
        .and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes))
        .map_err(system(path))?;
    if bytes.starts_with(&[0x1f, 0x8b]) {
        let packed = std::mem::take(&mut bytes);
        let unpacked = flate2::read::MultiGzDecoder::new(&packed[..])
            .take(MOST_BYTES + 1)
            .read_to_end(&mut bytes);
        unpacked.map_err(|error| {
            content(path.display(), format!("the gzip data is damaged or cut short ({error})"))
        })?;
    }
    if bytes.len() as u64 > MOST_BYTES {
        return Err(too_large());
    }
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(&[0xd0, 0xcf, 0x11, 0xe0]) {
        return workbook(reader, path, &bytes).map(|cells| (cells, Format::Workbook));
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(
        &bytes[..bytes.len().min(encoding_rs::Encoding::ascii_valid_up_to(&bytes) + 2048)],
        false,
    );
    let (text, _, _) = detector.guess(Some(b"es"), Utf8Detection::Allow).decode(&bytes);
    if text.bytes().take(4096).filter(|&byte| byte == 0).count() > 4 {
        return Err(content(
            path.display(),
            "this is neither a table nor NetCDF; if it is UTF-16, it lacks its byte-order mark",
        ));
    }
    let lines = || {
        text.split(['\n', '\r']).filter(|line| !line.trim().is_empty() && !line.starts_with('#'))
    };
    match separator(&lines().take(SAMPLE_LINES).collect::<Vec<_>>()) {
        Some(separator) => Ok((delimited(&text, separator), Format::Delimited)),
        None => Ok((aligned(&text), Format::Aligned)),
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    Delimited,
    Aligned,
    Workbook,
}

/// The first separator that most lines have. The comma comes last, because it is also a decimal
/// mark; and between digits alone, in lines that blanks divide, it is only that.
fn separator(lines: &[&str]) -> Option<u8> {
    let has = |line: &str, separator: char| {
        line.split('"').step_by(2).any(|unquoted| unquoted.contains(separator))
    };
    let most_have = |separator: &char| {
        2 * lines.iter().filter(|line| has(line, *separator)).count() > lines.len()
    };
    let is_spaced_numbers = |line: &&&str| {
        let mut marked = line.split_whitespace().filter(|word| word.contains(','));
        marked.all(|word| word.replacen(',', ".", 1).parse::<f64>().is_ok() && !word.ends_with(','))
            && line.split_whitespace().nth(1).is_some()
    };
    let found = ['\t', ';', '|', ','].into_iter().find(most_have)?;
    (found != ',' || 2 * lines.iter().filter(is_spaced_numbers).count() <= lines.len())
        .then_some(found as u8)
}

fn delimited(text: &str, separator: u8) -> Cells {
    let count = |text: &str, byte: u8| {
        text.as_bytes()
            .chunks(255)
            .map(|chunk| usize::from(chunk.iter().map(|&b| u8::from(b == byte)).sum::<u8>()))
            .sum::<usize>()
    };
    // A part ends at a line break outside quotes, which is one after an even number of them.
    let (mut pieces, mut rest, mut line) = (Vec::new(), text, 0);
    while !rest.is_empty() {
        let end = rest
            .as_bytes()
            .iter()
            .skip(PART_BYTES)
            .position(|&byte| byte == b'\n')
            .map_or(rest.len(), |at| PART_BYTES + at + 1);
        let (piece, after) =
            rest.split_at(if count(&rest[..end], b'"') % 2 == 0 { end } else { rest.len() });
        pieces.push((piece, line));
        (rest, line) = (after, line + count(piece, b'\n'));
    }
    let split = |(piece, before): (&str, usize)| {
        let (separators, lines) = (count(piece, separator), count(piece, b'\n') + 1);
        let mut part = Part::with_capacity(piece.len() - separators, separators + lines, lines);
        let mut record = csv::StringRecord::new();
        let mut rows = csv::ReaderBuilder::new()
            .delimiter(separator)
            .has_headers(false)
            .flexible(true)
            .from_reader(piece.as_bytes());
        let mut read = 0;
        while rows.read_record(&mut record).expect("text in memory reads, and splits at ASCII") {
            // The position is past the record, and past its line break only if that is a lone LF.
            let after = rows.position();
            read += 1;
            part.push_record(
                &record,
                before
                    + (after.line() as usize
                        - usize::from(piece.as_bytes()[after.byte() as usize - 1] == b'\n'))
                    .max(read),
            );
        }
        part
    };
    Cells::new(pieces.into_par_iter().map(split).collect())
}

/// Each word of a line, with its span in characters. Quotes keep words together.
fn words(line: &str) -> Vec<(Range<usize>, &str)> {
    let (mut words, mut start, mut quoted) = (Vec::new(), None, false);
    for (column, (at, c)) in line.char_indices().chain([(line.len(), ' ')]).enumerate() {
        quoted = (quoted ^ (c == '"')) && at < line.len();
        match (start, (c == ' ' || c == '\t') && !quoted) {
            (None, false) => start = Some((column, at)),
            (Some((first, from)), true) => {
                words.push((first..column, line[from..at].trim_matches('"')));
                start = None;
            }
            _ => {}
        }
    }
    words
}

/// Splits at blanks. Where the lines are aligned, a word goes to the column that it stands in, so
/// that an empty cell or a name with a space does not shift the rest.
fn aligned(text: &str) -> Cells {
    let lines = || text.split(if text.contains('\n') { '\n' } else { '\r' }).map(str::trim_end);
    let is_data = |words: &Vec<(Range<usize>, &str)>| {
        2 * words.iter().filter(|(_, word)| word.contains(|c: char| c.is_ascii_digit())).count()
            >= words.len().max(1)
    };
    let (mut occupied, mut counts) = (Vec::new(), Vec::new());
    for words in lines().filter(|line| !line.starts_with('#')).map(words).filter(is_data).skip(1) {
        occupied.resize(occupied.len().max(words[words.len() - 1].0.end), false);
        words.iter().for_each(|(span, _)| occupied[span.clone()].fill(true));
        counts.push(words.len());
    }
    let starts = (0..occupied.len()).filter(|&at| occupied[at] && (at == 0 || !occupied[at - 1]));
    let columns: Vec<Range<usize>> = starts
        .map(|start| start..start + occupied[start..].iter().take_while(|is| **is).count())
        .collect();
    counts.sort_unstable();
    let is_aligned = counts.get(counts.len() / 4).is_some_and(|&usual| columns.len() >= usual);

    let mut part = Part::default();
    for (index, line) in lines().enumerate() {
        let words = words(line.strip_prefix('#').filter(|_| !is_aligned).unwrap_or(line));
        if line.starts_with('#') || !is_aligned || words.len() == columns.len() {
            let hash = usize::from(
                words.first().is_some_and(|(_, word)| *word == "#")
                    && words.len() == columns.len() + 1
                    && !is_data(&words),
            );
            if !line.starts_with('#') || !is_data(&words) {
                part.push(words[hash..].iter().map(|(_, word)| *word), index + 1);
            }
            continue;
        }
        let mut cells = vec![String::new(); columns.len()];
        for (span, word) in words {
            let next =
                columns.partition_point(|column| column.end <= span.start).min(columns.len() - 1);
            let nearer_before = next > 0
                && columns[next].start.saturating_sub(span.end)
                    > span.start - columns[next - 1].end;
            cells[next - usize::from(nearer_before)].extend([" ", word]);
        }
        part.push(cells.iter().map(String::as_str), index + 1);
    }
    Cells::new(vec![part])
}

fn workbook(reader: &Reader, path: &Path, bytes: &[u8]) -> Result<Cells> {
    let damaged = |error: calamine::Error| {
        content(
            path.display(),
            format!("cannot be read as a workbook, and may be damaged ({error})"),
        )
    };
    let mut book = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(damaged)?;
    let (names, mut sheets) = (book.sheet_names(), Vec::new());
    for name in names.iter().filter(|name| {
        reader.sheet.as_ref().is_none_or(|asked| asked.to_lowercase() == name.to_lowercase())
    }) {
        sheets.push((name, book.worksheet_range(name).map_err(damaged)?));
    }
    let is_table = |range: &calamine::Range<Data>| {
        range
            .rows()
            .filter(|row| {
                row.iter().filter(|cell| super::header::is_value(&text_of(cell))).count() > 1
            })
            .nth(1)
            .is_some()
    };
    if sheets.iter().any(|(_, range)| is_table(range)) {
        sheets.retain(|(_, range)| is_table(range));
    }
    sheets.retain(|(_, range)| !range.is_empty());
    let [(_, range)] = &sheets[..] else {
        return Err(ambiguous(
            path.display(),
            format!("the workbook has the sheets {}", listing(&names)),
            "choose one with --sheet",
        ));
    };
    let mut part = Part::default();
    for (row, line) in range.rows().zip(range.start().map_or(0, |(row, _)| row as usize) + 1..) {
        part.push(row.iter().map(text_of).collect::<Vec<_>>().iter().map(String::as_str), line);
    }
    Ok(Cells::new(vec![part]))
}

fn text_of(cell: &Data) -> String {
    match cell {
        Data::DateTime(date) => match date.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, _) => format!("{year:04}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, second, _) => {
                format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
            }
        },
        other => other.to_string(),
    }
}
