//! The M step: new components from the sums of the E step.

use nalgebra::{DMatrix, DVector};

use super::Covariance;
use super::component::Component;

pub(super) struct Maximizer {
    pub(super) covariance: Covariance,
    /// For each column: what is added to its variance, and the variance that counts as none.
    pub(super) ridges: Vec<f64>,
    pub(super) floors: Vec<f64>,
}

impl Maximizer {
    /// Fails with the index of a component that collapsed.
    pub(super) fn update(
        &self,
        old: &[Component],
        moments: &[f64],
        stride: usize,
    ) -> Result<Vec<Component>, usize> {
        let (dimension, full) = (self.ridges.len(), self.covariance.is_full());
        let total: f64 = moments.chunks_exact(stride).map(|sums| sums[0]).sum();
        let mut parts = Vec::with_capacity(old.len());
        for (c, (old, sums)) in old.iter().zip(moments.chunks_exact(stride)).enumerate() {
            let (mass, seconds) = (sums[0], &sums[1 + dimension..]);
            if mass <= 0.0 {
                return Err(c);
            }
            let shift = DVector::from_column_slice(&sums[1..=dimension]) / mass;
            let entry = |i: usize, j: usize| match (i.max(j), i.min(j)) {
                (i, j) if full => seconds[i * (i + 1) / 2 + j] / mass - shift[i] * shift[j],
                (i, j) if i == j => seconds[i] / mass - shift[i] * shift[i],
                _ => 0.0,
            };
            parts.push((
                mass / total,
                &old.mean + &shift,
                DMatrix::from_fn(dimension, dimension, entry),
            ));
        }
        let tied = (self.covariance == Covariance::Tied)
            .then(|| parts.iter().map(|(weight, _, own)| own * *weight).sum::<DMatrix<f64>>());
        let finish = |(c, (weight, mean, own)): (usize, (f64, DVector<f64>, DMatrix<f64>))| {
            let mut covariance = tied.clone().unwrap_or(own);
            (0..dimension).for_each(|j| covariance[(j, j)] += self.ridges[j]);
            if self.covariance == Covariance::Spherical {
                covariance.fill_diagonal(covariance.trace() / dimension as f64);
            }
            Component::new(weight, mean, covariance, full, &self.floors).ok_or(c)
        };
        parts.into_iter().enumerate().map(finish).collect()
    }
}
