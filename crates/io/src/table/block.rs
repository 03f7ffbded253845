//! The rows of one piece of a file, as numbers.

use std::ops::Range;

#[derive(Default)]
pub(super) struct Block {
    /// For each row, the number of its labels and of its date.
    pub(super) groups: Vec<u32>,
    pub(super) dates: Vec<u32>,
    /// Row after row.
    pub(super) values: Vec<f64>,
    /// Each row whose line does not follow that of the row before, with its line.
    lines: Vec<[u32; 2]>,
    next_line: u32,
    /// Where each row was, if they have been sorted.
    origins: Vec<u32>,
}

impl Block {
    pub(super) fn with_capacity(rows: usize, values: usize) -> Self {
        Self {
            groups: Vec::with_capacity(rows),
            dates: Vec::with_capacity(rows),
            values: Vec::with_capacity(values),
            ..Self::default()
        }
    }

    /// Its values are to follow.
    #[inline(always)]
    pub(super) fn start_row(&mut self, line: u32, group: usize, date: usize) {
        if line != self.next_line {
            self.lines.push([self.dates.len() as u32, line]);
        }
        self.next_line = line + 1;
        self.groups.push(group as u32);
        self.dates.push(date as u32);
    }

    pub(super) fn line(&self, row: u32) -> u32 {
        let row = self.origins.get(row as usize).copied().unwrap_or(row);
        let [start, line] = self.lines[self.lines.partition_point(|&[start, _]| start <= row) - 1];
        line + row - start
    }

    /// Brings the rows of each group together, while the block is small enough for the cache, and
    /// gives each group with its rows.
    pub(super) fn sort(&mut self) -> Vec<(u32, Range<u32>)> {
        let mut groups = std::mem::take(&mut self.groups);
        if !groups.is_sorted() {
            let mut keyed: Vec<[u32; 2]> =
                groups.iter().zip(0..).map(|(&group, row)| [group, row]).collect();
            keyed.sort_by_key(|&[group, _]| group);
            groups = keyed.iter().map(|&[group, _]| group).collect();
            self.origins = keyed.iter().map(|&[_, row]| row).collect();
            let width = self.values.len() / groups.len();
            let origins = || self.origins.iter().map(|&row| row as usize);
            let dates: Vec<u32> = origins().map(|row| self.dates[row]).collect();
            let mut values = Vec::with_capacity(self.values.len());
            for row in origins() {
                values.extend((0..width).map(|column| self.values[row * width + column]));
            }
            // Copying back keeps the memory that the block already has.
            self.dates.copy_from_slice(&dates);
            self.values.copy_from_slice(&values);
        }
        let mut runs = Vec::new();
        let mut start = 0;
        for run in groups.chunk_by(u32::eq) {
            runs.push((run[0], start..start + run.len() as u32));
            start += run.len() as u32;
        }
        runs
    }
}
