//! Numbers for the labels and dates of rows, which come again and again.

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::cells::{Row, unpadded};

/// Between the cells of a text.
const JOINT: char = '\u{1f}';

/// Some cells of a row, and the first line that has them.
pub(super) struct Entry {
    pub(super) text: Box<str>,
    pub(super) line: u32,
}

pub(super) fn cells_of(text: &str) -> impl Iterator<Item = &str> {
    text.split(JOINT).map(unpadded)
}

/// For the few bytes of an id or a date, two overlapping words are quicker than a call.
#[inline(always)]
fn are_equal(a: &[u8], b: &[u8]) -> bool {
    fn by_ends<const N: usize>(a: &[u8], b: &[u8]) -> bool {
        a.first_chunk::<N>() == b.first_chunk() && a.last_chunk::<N>() == b.last_chunk()
    }
    a.len() == b.len()
        && match a.len() {
            4..8 => by_ends::<4>(a, b),
            8..=16 => by_ends::<8>(a, b),
            _ => a == b,
        }
}

pub(super) struct Interner<'a> {
    columns: &'a [usize],
    /// In a workbook, only the first of some merged cells holds their text.
    fills_down: bool,
    lines: IndexMap<Box<str>, u32, RandomState>,
    latest: usize,
    /// From the number before the latest to that: 0 or 1.
    step: usize,
    joined: String,
}

impl<'a> Interner<'a> {
    pub(super) fn new(columns: &'a [usize], fills_down: bool) -> Self {
        Self {
            columns,
            fills_down,
            lines: IndexMap::default(),
            latest: 0,
            step: 0,
            joined: String::new(),
        }
    }

    pub(super) fn text(&self, number: usize) -> &str {
        self.lines.get_index(number).map_or("", |(text, _)| text)
    }

    /// The number of a row's cells in the columns.
    #[inline(always)]
    pub(super) fn number(&mut self, row: Row<'_>) -> usize {
        let bytes = match self.columns {
            [only] if !self.fills_down => row.bytes(*only),
            _ => {
                self.join(row);
                self.joined.as_bytes()
            }
        };
        // In a sorted table a row has the text of the row above, or the one that came after that,
        // and mostly does as the row above did.
        for step in [self.step, 1 - self.step] {
            if self
                .lines
                .get_index(self.latest + step)
                .is_some_and(|(own, _)| are_equal(own.as_bytes(), bytes))
            {
                self.latest += step;
                self.step = step;
                return self.latest;
            }
        }
        self.look_up(row)
    }

    fn look_up(&mut self, row: Row<'_>) -> usize {
        let text = match self.columns {
            [only] if !self.fills_down => row.padded(*only),
            _ => &self.joined,
        };
        let known = self.lines.get_index_of(text);
        self.latest = known.unwrap_or_else(|| self.lines.insert_full(text.into(), row.line).0);
        self.latest
    }

    fn join(&mut self, row: Row<'_>) {
        let above = self.lines.get_index(self.latest).map_or("", |(text, _)| text);
        // A new station does not get the place of the one above.
        let continues =
            |&first: &usize| ["", cells_of(above).next().unwrap_or("")].contains(&row.get(first));
        let fills_down = self.fills_down && self.columns.first().is_some_and(continues);
        self.joined.clear();
        for (i, &column) in self.columns.iter().enumerate() {
            let cell = row.get(column);
            self.joined += if cell.is_empty() && fills_down {
                cells_of(above).nth(i).unwrap_or("")
            } else {
                cell
            };
            self.joined.push(JOINT);
        }
    }

    /// The entries of several threads in the order of the file, and for each thread the new number
    /// of each of its own.
    pub(super) fn merge(all: Vec<Self>) -> (Vec<Entry>, Vec<Vec<u32>>) {
        let mut numbers: Vec<Vec<u32>> = all.iter().map(|own| vec![0; own.lines.len()]).collect();
        let mut found = Vec::new();
        for (thread, own) in all.into_iter().enumerate() {
            found.extend(
                own.lines
                    .into_iter()
                    .enumerate()
                    .map(|(number, (text, line))| (Entry { text, line }, thread, number)),
            );
        }
        found.sort_by_key(|(entry, ..)| entry.line);
        let mut merged: IndexMap<Box<str>, u32, RandomState> = IndexMap::default();
        for (Entry { text, line }, thread, number) in found {
            let slot = merged.entry(text);
            numbers[thread][number] = slot.index() as u32;
            slot.or_insert(line);
        }
        (merged.into_iter().map(|(text, line)| Entry { text, line }).collect(), numbers)
    }
}
