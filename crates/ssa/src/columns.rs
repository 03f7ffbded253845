//! Vectors of one length, end to end. Unlike a faer matrix, this can take over a solver's memory.

use std::ops::Index;

use faer::MatRef;

#[derive(Debug, Clone)]
pub(crate) struct Columns {
    values: Vec<f64>,
    rows: usize,
}

impl Columns {
    pub(crate) fn new(values: Vec<f64>, rows: usize) -> Self {
        Self { values, rows }
    }

    pub(crate) fn from_fn(
        rows: usize,
        columns: usize,
        entry: impl Fn(usize, usize) -> f64,
    ) -> Self {
        let mut values = Vec::with_capacity(rows * columns);
        (0..columns).for_each(|column| values.extend((0..rows).map(|row| entry(row, column))));
        Self { values, rows }
    }

    pub(crate) fn rows(&self) -> usize {
        self.rows
    }

    pub(crate) fn column(&self, column: usize) -> &[f64] {
        &self.values[column * self.rows..][..self.rows]
    }

    pub(crate) fn column_mut(&mut self, column: usize) -> &mut [f64] {
        &mut self.values[column * self.rows..][..self.rows]
    }

    pub(crate) fn leading(&self, count: usize) -> MatRef<'_, f64> {
        MatRef::from_column_major_slice(&self.values[..count * self.rows], self.rows, count)
    }
}

impl Index<(usize, usize)> for Columns {
    type Output = f64;

    fn index(&self, (row, column): (usize, usize)) -> &f64 {
        &self.column(column)[row]
    }
}
