//! A growing set of orthonormal vectors.

use faer::{Accum, Mat, MatMut, MatRef, Par, linalg::matmul::matmul, reborrow::ReborrowMut};
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};
use rayon::prelude::*;

use crate::vector::{add_scaled, dot, norm, scale};

/// Long vectors are worked on in pieces of this many rows. The size is fixed so that sums do not
/// depend on the number of threads.
const PIECE: usize = 8192;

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
        self.values.extend_from_slice(vector);
    }

    pub(crate) fn vector(&self, index: usize) -> &[f64] {
        &self.values[index * self.dimension..][..self.dimension]
    }

    pub(crate) fn as_matrix(&self) -> MatRef<'_, f64> {
        MatRef::from_column_major_slice(&self.values, self.dimension, self.len())
    }

    /// Removes from `vector` its part in the span, and returns the length of what is left.
    pub(crate) fn orthogonalize(&self, vector: &mut [f64]) -> f64 {
        let mut length = norm(vector);
        // A pass that cancels most of the vector leaves mostly its own rounding, so it is repeated.
        for _ in 0..3 {
            self.subtract_projection(vector);
            let before = std::mem::replace(&mut length, norm(vector));
            if length > 0.5 * before {
                return length;
            }
        }
        0.0
    }

    fn subtract_projection(&self, vector: &mut [f64]) {
        let vectors = || self.values.chunks_exact(self.dimension);
        if self.dimension <= 2 * PIECE {
            return vectors().for_each(|basis| add_scaled(vector, -dot(basis, vector), basis));
        }
        let partial: Vec<Vec<f64>> = (vector.par_chunks(PIECE).enumerate())
            .map(|(i, piece)| vectors().map(|basis| dot(&basis[i * PIECE..], piece)).collect())
            .collect();
        let overlaps: Vec<f64> =
            (0..self.len()).map(|j| partial.iter().map(|sums| sums[j]).sum()).collect();
        vector.par_chunks_mut(PIECE).enumerate().for_each(|(i, piece)| {
            for (basis, overlap) in vectors().zip(&overlaps) {
                add_scaled(piece, -overlap, &basis[i * PIECE..]);
            }
        });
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

    /// The combinations of the leading vectors that the columns of `weights` describe.
    pub(crate) fn combine(&self, weights: MatRef<'_, f64>) -> Mat<f64> {
        let vectors = self.as_matrix();
        let mut out = Mat::zeros(self.dimension, weights.ncols());
        let multiply = |(i, piece): (usize, &mut MatMut<'_, f64>)| {
            let vectors = vectors.submatrix(i * PIECE, 0, piece.nrows(), weights.nrows());
            matmul(piece.rb_mut(), Accum::Replace, vectors, weights, 1.0, Par::Seq);
        };
        let (mut pieces, mut rest) = (Vec::new(), out.as_mut());
        while rest.nrows() > PIECE {
            let (piece, below) = rest.split_at_row_mut(PIECE);
            pieces.push(piece);
            rest = below;
        }
        pieces.push(rest);
        pieces.par_iter_mut().enumerate().for_each(multiply);
        out
    }

    /// Replaces the vectors by combinations of them.
    pub(crate) fn rotate(&mut self, weights: MatRef<'_, f64>) {
        let combined = self.combine(weights);
        self.values.clear();
        (0..combined.ncols()).for_each(|column| self.push(combined.col_as_slice(column)));
    }
}
