//! A growing set of orthonormal vectors.

use faer::{Accum, Mat, MatMut, MatRef, Par, linalg::matmul::matmul};
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};
use rayon::prelude::*;

use crate::columns::Columns;
use crate::vector::{add_scaled, dot, norm, scale};

/// Long vectors are worked on in pieces of this many rows. The size is fixed so that sums do not
/// depend on the number of threads.
const PIECE: usize = 2048;
/// Shorter vectors are not worth a second thread.
const LONG: usize = 8192;
/// An overlap below this share of a vector's length is left, which saves reading most of the basis
/// a second time.
const NEGLIGIBLE: f64 = 2e-14;

#[derive(Default)]
pub(crate) struct Basis {
    values: Vec<f64>,
    dimension: usize,
}

impl Basis {
    pub(crate) fn reset(&mut self, dimension: usize, capacity: usize) {
        self.values.clear();
        self.values.reserve(dimension * capacity);
        self.dimension = dimension;
    }

    pub(crate) fn len(&self) -> usize {
        self.values.len() / self.dimension
    }

    pub(crate) fn push(&mut self, vector: &[f64]) {
        if vector.len() > LONG {
            self.values.par_extend(vector.par_iter().copied().with_min_len(PIECE));
        } else {
            self.values.extend_from_slice(vector);
        }
    }

    pub(crate) fn vector(&self, index: usize) -> &[f64] {
        &self.values[index * self.dimension..][..self.dimension]
    }

    pub(crate) fn as_matrix(&self) -> MatRef<'_, f64> {
        MatRef::from_column_major_slice(&self.values, self.dimension, self.len())
    }

    /// Removes from `vector` its part in the span, and returns the length of what is left.
    pub(crate) fn orthogonalize(&self, vector: &mut [f64]) -> f64 {
        orthogonalize(&self.values, vector)
    }

    /// Makes vectors that are nearly orthonormal wholly so. Each gives way to those before it.
    pub(crate) fn straighten(&mut self) {
        for start in (0..self.values.len()).step_by(self.dimension) {
            let (earlier, rest) = self.values.split_at_mut(start);
            let vector = &mut rest[..self.dimension];
            let length = orthogonalize(earlier, vector);
            scale(vector, length.recip());
        }
    }

    /// Makes `vector` a unit vector orthogonal to the span, which must not be the whole space.
    /// What it held is kept as a hint, beside a random part of length `randomness`.
    pub(crate) fn new_direction(&self, vector: &mut [f64], mut randomness: f64, stream: u64) {
        let mut random = ChaCha8Rng::seed_from_u64(stream);
        loop {
            let step = randomness * (3.0 / vector.len() as f64).sqrt() / f64::from(i32::MAX);
            vector.iter_mut().for_each(|value| *value += step * f64::from(random.random::<i32>()));
            let length = self.orthogonalize(vector);
            if length > 0.0 {
                return scale(vector, length.recip());
            }
            randomness = 1.0;
        }
    }

    /// Hands over the vectors. Long ones take the memory with them, which saves a copy.
    pub(crate) fn take(&mut self) -> Columns {
        let mut values = if self.dimension > LONG {
            std::mem::take(&mut self.values)
        } else {
            self.values.clone()
        };
        values.shrink_to_fit();
        Columns::new(values, self.dimension)
    }

    /// Replaces the vectors by the combinations of them that the columns of `weights` describe.
    pub(crate) fn rotate(&mut self, weights: MatRef<'_, f64>) {
        let (len, kept) = (self.len(), weights.ncols());
        for_each_piece(
            MatMut::from_column_major_slice_mut(&mut self.values, self.dimension, len),
            |_, piece| {
                let mut combined = Mat::zeros(piece.nrows(), kept);
                matmul(&mut combined, Accum::Replace, &piece, weights, 1.0, Par::Seq);
                piece.subcols_mut(0, kept).copy_from(combined);
            },
        );
        self.values.truncate(kept * self.dimension);
    }
}

/// `span` holds orthonormal vectors of the length of `vector`, end to end.
fn orthogonalize(span: &[f64], vector: &mut [f64]) -> f64 {
    let mut length = norm(vector);
    // A pass that cancels most of the vector leaves mostly its own rounding, so it is repeated.
    for _ in 0..3 {
        subtract_projection(span, vector, NEGLIGIBLE * length);
        let before = std::mem::replace(&mut length, norm(vector));
        if length > 0.5 * before {
            return length;
        }
    }
    0.0
}

fn subtract_projection(span: &[f64], vector: &mut [f64], negligible: f64) {
    let vectors = span.chunks_exact(vector.len());
    if vector.len() <= LONG {
        for basis in vectors {
            let overlap = dot(basis, vector);
            if overlap.abs() > negligible {
                add_scaled(vector, -overlap, basis);
            }
        }
        return;
    }
    let partial: Vec<Vec<f64>> = (vector.par_chunks(PIECE).enumerate())
        .map(|(i, piece)| vectors.clone().map(|basis| dot(&basis[i * PIECE..], piece)).collect())
        .collect();
    let overlaps: Vec<f64> =
        (0..vectors.len()).map(|j| partial.iter().map(|sums| sums[j]).sum()).collect();
    vector.par_chunks_mut(PIECE).enumerate().for_each(|(i, piece)| {
        for (basis, overlap) in vectors.clone().zip(&overlaps) {
            if overlap.abs() > negligible {
                add_scaled(piece, -overlap, &basis[i * PIECE..]);
            }
        }
    });
}

fn for_each_piece(mut matrix: MatMut<'_, f64>, work: impl Fn(usize, MatMut<'_, f64>) + Sync) {
    let mut pieces = Vec::new();
    while matrix.nrows() > PIECE {
        let (piece, below) = matrix.split_at_row_mut(PIECE);
        pieces.push(piece);
        matrix = below;
    }
    pieces.push(matrix);
    pieces.into_par_iter().enumerate().for_each(|(i, piece)| work(i, piece));
}
