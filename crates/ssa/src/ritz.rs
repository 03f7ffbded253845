//! The small matrix B onto which the Lanczos bases project the trajectory matrix, and its SVD.

use faer::{
    ColRef, Mat, Par,
    diag::Diag,
    dyn_stack::{MemBuffer, MemStack},
    linalg::evd::{ComputeEigenvectors, self_adjoint_evd_scratch, tridiagonal_self_adjoint_evd},
};

use crate::columns::Columns;
use crate::error::Result;
use crate::svd::{Triples, dense};

/// Squaring B is quicker than its SVD, and loses under 1e-10 while the wanted singular values stay
/// above this share of the largest.
const SAFE_TO_SQUARE: f64 = 2e-3;

/// Upper bidiagonal, except that after a restart the first `kept` rows are diagonal and all couple
/// to column `kept`.
#[derive(Default)]
pub(crate) struct Projection {
    pub(crate) diagonal: Vec<f64>,
    pub(crate) couplings: Vec<f64>,
    pub(crate) kept: usize,
}

impl Projection {
    pub(crate) fn len(&self) -> usize {
        self.diagonal.len()
    }

    /// The leading `count` singular triples.
    pub(crate) fn svd(&self, count: usize) -> Result<Triples> {
        if let Some(triples) = self.svd_by_squaring(count) {
            return Ok(triples);
        }
        let mut matrix = Mat::zeros(self.len(), self.len());
        for i in 0..self.len() {
            matrix[(i, i)] = self.diagonal[i];
            if let Some(column) = Some(self.kept.max(i + 1)).filter(|&column| column < self.len()) {
                matrix[(i, column)] = self.couplings[i];
            }
        }
        dense(matrix.as_ref(), count)
    }

    fn svd_by_squaring(&self, count: usize) -> Option<Triples> {
        let (n, a, b) = (self.len(), &self.diagonal, &self.couplings);
        if self.kept > 0 || n < 2 {
            return None;
        }
        let diagonal: Vec<f64> = (0..n).map(|i| self.squared_diagonal(i)).collect();
        let beside: Vec<f64> = (0..n).map(|i| a[i] * b[i]).collect();
        let (mut values, mut vectors) = (Diag::zeros(n), Mat::zeros(n, n));
        let compute = ComputeEigenvectors::Yes;
        let scratch = self_adjoint_evd_scratch::<f64>(n, compute, Par::Seq, Default::default());
        tridiagonal_self_adjoint_evd(
            ColRef::from_slice(&diagonal).as_diagonal(),
            ColRef::from_slice(&beside[..n - 1]).as_diagonal(),
            values.as_mut(),
            Some(vectors.as_mut()),
            Par::Seq,
            MemStack::new(&mut MemBuffer::new(scratch)),
            Default::default(),
        )
        .ok()?;
        let sigma: Vec<f64> = (0..count).map(|i| values[n - 1 - i].max(0.0).sqrt()).collect();
        (sigma[count - 1] > SAFE_TO_SQUARE * sigma[0]).then(|| {
            let right = Columns::from_fn(n, count, |row, i| vectors[(row, n - 1 - i)]);
            let left = Columns::from_fn(n, count, |row, i| {
                let next = if row + 1 < n { b[row] * right[(row + 1, i)] } else { 0.0 };
                (a[row] * right[(row, i)] + next) / sigma[i]
            });
            Triples { sigma, left, right, converged: true }
        })
    }

    fn squared_diagonal(&self, i: usize) -> f64 {
        self.diagonal[i].powi(2) + if i > 0 { self.couplings[i - 1].powi(2) } else { 0.0 }
    }

    /// Roughly the residual of the triple whose value is near `sigma`, in O(len): enough to tell
    /// when a full SVD is worth its cost. The recurrence runs from the last row up, the direction
    /// in which a converging vector grows and is therefore stable.
    pub(crate) fn estimate_residual(&self, sigma: f64) -> f64 {
        let beside = |i: usize| self.diagonal[i] * self.couplings[i];
        let (mut below, mut entry, mut energy) = (0.0, 1.0, 1.0);
        for i in (1..self.len()).rev() {
            let above = (sigma * sigma - self.squared_diagonal(i)) * entry - beside(i) * below;
            (below, entry) = (entry, above / beside(i - 1));
            energy += entry * entry;
        }
        beside(self.len() - 1) / (sigma * energy.sqrt())
    }
}
