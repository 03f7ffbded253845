//! A file's rows as text, compactly.

use rayon::prelude::*;

/// Rows of cells. A large file has several parts, split on different threads.
#[derive(Default)]
pub(super) struct Cells {
    parts: Vec<Part>,
    /// Part and row within it.
    rows: Vec<(u32, u32)>,
}

#[derive(Default)]
pub(super) struct Part {
    text: String,
    /// Where each cell ends in the text.
    ends: Vec<u32>,
    /// For each row: where its cells end among all, and its line in the file.
    rows: Vec<(u32, u32)>,
}

#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    text: &'a str,
    start: u32,
    ends: &'a [u32],
    pub(super) line: u32,
}

impl Part {
    pub(super) fn with_capacity(bytes: usize, cells: usize, rows: usize) -> Self {
        Self {
            text: String::with_capacity(bytes),
            ends: Vec::with_capacity(cells),
            rows: Vec::with_capacity(rows),
        }
    }

    pub(super) fn push<'a>(&mut self, cells: impl IntoIterator<Item = &'a str>, line: usize) {
        for cell in cells {
            self.text.push_str(cell);
            self.ends.push(self.text.len() as u32);
        }
        self.rows.push((self.ends.len() as u32, line as u32));
    }

    /// As `push`, for cells that already lie end to end.
    pub(super) fn push_record(&mut self, record: &csv::StringRecord, line: usize) {
        let start = self.text.len();
        self.text.push_str(record.as_slice());
        self.ends
            .extend((0..record.len()).filter_map(|i| Some((start + record.range(i)?.end) as u32)));
        self.rows.push((self.ends.len() as u32, line as u32));
    }
}

impl Cells {
    pub(super) fn new(parts: Vec<Part>) -> Self {
        let rows = parts
            .iter()
            .zip(0..)
            .flat_map(|(part, p)| (0..part.rows.len() as u32).map(move |row| (p, row)))
            .collect();
        Self { parts, rows }
    }

    pub(super) fn len(&self) -> usize {
        self.rows.len()
    }

    pub(super) fn row(&self, index: usize) -> Row<'_> {
        let (part, row) = (&self.parts[self.rows[index].0 as usize], self.rows[index].1 as usize);
        let first = row.checked_sub(1).map_or(0, |before| part.rows[before].0 as usize);
        let start = first.checked_sub(1).map_or(0, |before| part.ends[before]);
        Row {
            text: &part.text,
            start,
            ends: &part.ends[first..part.rows[row].0 as usize],
            line: part.rows[row].1,
        }
    }

    pub(super) fn rows(
        &self,
    ) -> impl DoubleEndedIterator<Item = Row<'_>> + ExactSizeIterator + Clone {
        (0..self.len()).map(|index| self.row(index))
    }

    /// Keeps the rows for which `keep(index, row)` holds.
    pub(super) fn retain(&mut self, keep: impl Fn(usize, Row<'_>) -> bool + Sync) {
        let kept: Vec<bool> =
            self.par_rows().enumerate().map(|(index, row)| keep(index, row)).collect();
        let mut kept = kept.into_iter();
        self.rows.retain(|_| kept.next() == Some(true));
    }

    pub(super) fn par_rows(&self) -> impl IndexedParallelIterator<Item = Row<'_>> {
        (0..self.len()).into_par_iter().map(|index| self.row(index))
    }
}

impl<'a> Row<'a> {
    pub(super) fn len(self) -> usize {
        self.ends.len()
    }

    /// A cell without its padding; empty past the end.
    #[inline(always)]
    pub(super) fn get(self, column: usize) -> &'a str {
        let Some(&end) = self.ends.get(column) else { return "" };
        let cell = &self.text
            [if column == 0 { self.start } else { self.ends[column - 1] } as usize..end as usize];
        let is_plain = |byte: Option<&u8>| byte.is_none_or(|&byte| (b'#'..=b'z').contains(&byte));
        if is_plain(cell.as_bytes().first()) && is_plain(cell.as_bytes().last()) {
            cell
        } else {
            unpadded(cell)
        }
    }

    pub(super) fn cells(
        self,
    ) -> impl DoubleEndedIterator<Item = &'a str> + ExactSizeIterator + Clone {
        (0..self.len()).map(move |column| self.get(column))
    }

    /// The number of cells up to the last that is not empty.
    pub(super) fn extent(self) -> usize {
        self.cells().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }
}

fn unpadded(cell: &str) -> &str {
    let trimmed = cell.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}' || c == '\0');
    // Quotes are still there if a space came between them and the separator.
    let unquoted = trimmed
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'))
        .filter(|_| cell.starts_with(' '));
    unquoted.map_or(trimmed, str::trim)
}
