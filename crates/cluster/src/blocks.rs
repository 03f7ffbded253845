//! Points stored sixteen to a block, column by column, so that SIMD runs across points.

use rayon::prelude::*;

use crate::lanes::{LANES, Lanes};

/// Parallel work is cut into pieces of this many blocks. The size is fixed so that sums do not
/// depend on the number of threads.
pub(crate) const PIECE: usize = 512;

#[derive(Debug, Clone)]
pub(crate) struct Blocks {
    pub(crate) lanes: Vec<Lanes>,
    pub(crate) dimension: usize,
    pub(crate) len: usize,
}

impl Blocks {
    /// Asks `fill` for each row. The last block is padded with copies of the last row.
    pub(crate) fn build(
        len: usize,
        dimension: usize,
        fill: impl Fn(usize, &mut [f64]) + Sync,
    ) -> Self {
        let mut lanes = Vec::new();
        let zeros = rayon::iter::repeat_n(Lanes::ZERO, len.div_ceil(LANES) * dimension);
        lanes.par_extend(zeros.with_min_len(1 << 14));
        lanes.par_chunks_mut(PIECE * dimension).enumerate().for_each(|(piece, lanes)| {
            let mut row = vec![0.0; dimension];
            for (i, block) in lanes.chunks_exact_mut(dimension).enumerate() {
                for lane in 0..LANES {
                    fill(((piece * PIECE + i) * LANES + lane).min(len - 1), &mut row);
                    block.iter_mut().zip(&row).for_each(|(column, &value)| column.0[lane] = value);
                }
            }
        });
        Self { lanes, dimension, len }
    }

    pub(crate) fn from_rows(values: &[f64], dimension: usize) -> Self {
        Self::build(values.len() / dimension, dimension, |row, out| {
            out.copy_from_slice(&values[row * dimension..][..dimension]);
        })
    }

    pub(crate) fn select(&self, rows: &[usize]) -> Self {
        Self::build(rows.len(), self.dimension, |i, out| self.read(rows[i], out))
    }

    #[inline(always)]
    pub(crate) fn block(&self, block: usize) -> &[Lanes] {
        &self.lanes[block * self.dimension..][..self.dimension]
    }

    #[inline(always)]
    pub(crate) fn row(&self, row: usize) -> impl Iterator<Item = f64> {
        self.block(row / LANES).iter().map(move |column| column.0[row % LANES])
    }

    #[inline(always)]
    pub(crate) fn read(&self, row: usize, out: &mut [f64]) {
        out.iter_mut().zip(self.row(row)).for_each(|(out, value)| *out = value);
    }

    pub(crate) fn write(&mut self, row: usize, values: &[f64]) {
        let block = &mut self.lanes[row / LANES * self.dimension..];
        block.iter_mut().zip(values).for_each(|(column, &value)| column.0[row % LANES] = value);
    }

    /// Some rows, one after another.
    pub(crate) fn gather(&self, rows: impl IntoIterator<Item = usize>) -> Vec<f64> {
        rows.into_iter().flat_map(|row| self.row(row)).collect()
    }
}

/// Runs `work` on a thread of the pool, from where each of its many short parallel steps costs far
/// less to share out.
pub(crate) fn in_pool<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    rayon::scope(|_| work())
}
