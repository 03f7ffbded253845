//! Rows of text, compactly.

/// Cells that lie end to end, with one byte between them.
#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    text: &'a str,
    ends: &'a [u32],
    pub(super) line: u32,
}

impl<'a> Row<'a> {
    pub(super) fn new(text: &'a str, ends: &'a [u32], line: u32) -> Self {
        Self { text, ends, line }
    }

    pub(super) fn len(self) -> usize {
        self.ends.len()
    }

    /// A cell with its padding; empty past the end.
    #[inline(always)]
    pub(super) fn padded(self, column: usize) -> &'a str {
        &self.text[self.span(column)]
    }

    /// As [`padded`](Self::padded), without the cost of checking that it is text.
    #[inline(always)]
    pub(super) fn bytes(self, column: usize) -> &'a [u8] {
        &self.text.as_bytes()[self.span(column)]
    }

    #[inline(always)]
    fn span(self, column: usize) -> std::ops::Range<usize> {
        let Some(&end) = self.ends.get(column) else { return 0..0 };
        let start = if column == 0 { 0 } else { self.ends[column - 1] + 1 };
        start as usize..end as usize
    }

    /// A cell without its padding; empty past the end.
    #[inline(always)]
    pub(super) fn get(self, column: usize) -> &'a str {
        let cell = self.padded(column);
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

pub(super) fn unpadded(cell: &str) -> &str {
    let is_padding = |c: char| c.is_whitespace() || ['\u{feff}', '\0', '\u{1a}'].contains(&c);
    let trimmed = cell.trim_matches(is_padding);
    // Quotes are still there if a space came between them and the separator.
    let unquoted = trimmed.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    unquoted.filter(|_| cell.starts_with(' ')).map_or(trimmed, str::trim)
}

/// One row, as it is put together.
#[derive(Default)]
pub(super) struct RowBuffer {
    text: String,
    ends: Vec<u32>,
}

impl RowBuffer {
    pub(super) fn clear(&mut self) {
        self.text.clear();
        self.ends.clear();
    }

    pub(super) fn push(&mut self, cell: &str) {
        self.push_joined(&[cell]);
    }

    pub(super) fn push_joined(&mut self, parts: &[&str]) {
        self.text.extend(parts.iter().copied());
        self.ends.push(self.text.len() as u32);
        self.text.push(',');
    }

    pub(super) fn row(&self, line: u32) -> Row<'_> {
        Row::new(&self.text, &self.ends, line)
    }

    pub(super) fn fill<'a>(&mut self, cells: impl IntoIterator<Item = &'a str>) {
        self.clear();
        for cell in cells {
            self.push(cell);
        }
    }
}

/// Rows that are kept.
#[derive(Default)]
pub(super) struct Cells {
    text: String,
    ends: Vec<u32>,
    rows: Vec<Stored>,
}

/// Where a row's text and the ends of its cells end.
#[derive(Clone, Copy, Default)]
struct Stored {
    text: usize,
    ends: usize,
    line: u32,
}

impl Cells {
    pub(super) fn push(&mut self, row: Row<'_>) {
        self.text.push_str(row.text);
        self.ends.extend(row.ends);
        self.rows.push(Stored { text: self.text.len(), ends: self.ends.len(), line: row.line });
    }

    pub(super) fn len(&self) -> usize {
        self.rows.len()
    }

    pub(super) fn row(&self, index: usize) -> Row<'_> {
        let before = index.checked_sub(1).map_or(Stored::default(), |before| self.rows[before]);
        let own = self.rows[index];
        Row::new(&self.text[before.text..own.text], &self.ends[before.ends..own.ends], own.line)
    }

    pub(super) fn rows(
        &self,
    ) -> impl DoubleEndedIterator<Item = Row<'_>> + ExactSizeIterator + Clone {
        (0..self.len()).map(|index| self.row(index))
    }
}
