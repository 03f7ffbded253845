//! The result of the SVD.

use faer::MatRef;

use crate::embedding::Trajectory;
use crate::error::{Result, SsaError};
use crate::svd::Triples;
use crate::vector::{dot, scale};

/// The leading eigentriples (σ, U, V) of a [`Trajectory`], counted from 0.
///
/// Signs are fixed so that each eigenvector's first entry of any size is positive. Where singular
/// values are equal, only the space that their vectors span is determined, so group them together.
///
/// ```
/// let wave = |t: i32| (f64::from(t) * std::f64::consts::TAU / 12.0).sin();
/// let series: Vec<f64> = (0..71).map(|t| 5.0 + wave(t)).collect();
/// let ssa = isoclime_ssa::Ssa::new(36).rank(3).decompose(&series)?;
/// assert_eq!(ssa.eigenvectors().shape(), (36, 3));
/// assert!((ssa.singular_values()[0] - 5.0 * 36.0).abs() < 1e-9);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Decomposition {
    pub(crate) trajectory: Trajectory,
    /// In the trajectory's unit.
    pub(crate) triples: Triples,
    singular_values: Vec<f64>,
}

impl Decomposition {
    pub(crate) fn new(trajectory: Trajectory, mut triples: Triples) -> Result<Self> {
        let singular_values: Vec<f64> = triples.sigma.iter().map(|s| s * trajectory.unit).collect();
        if singular_values.iter().any(|sigma| sigma.is_infinite()) {
            return Err(SsaError::Overflow { largest: trajectory.unit });
        }
        let noticeable = 1e-3 / (trajectory.window() as f64).sqrt();
        for i in 0..singular_values.len() {
            let first = triples.left.column(i).iter().find(|entry| entry.abs() > noticeable);
            if first.is_some_and(|entry| *entry < 0.0) {
                scale(triples.left.column_mut(i), -1.0);
                scale(triples.right.column_mut(i), -1.0);
            }
        }
        Ok(Self { trajectory, triples, singular_values })
    }

    /// The matrix that was decomposed.
    pub fn trajectory(&self) -> &Trajectory {
        &self.trajectory
    }

    /// The number of eigentriples computed.
    pub fn rank(&self) -> usize {
        self.singular_values.len()
    }

    /// False if the truncated solver ran out of restarts before it met its tolerance.
    pub fn converged(&self) -> bool {
        self.triples.converged
    }

    /// The singular values σ, largest first. Those beyond the series' true rank are near 0.
    pub fn singular_values(&self) -> &[f64] {
        &self.singular_values
    }

    /// The eigenvectors U, a column each, `window` long.
    pub fn eigenvectors(&self) -> MatRef<'_, f64> {
        self.triples.left.leading(self.rank())
    }

    /// The factor vectors V, a column each.
    pub fn factor_vectors(&self) -> MatRef<'_, f64> {
        self.triples.right.leading(self.rank())
    }

    /// Each eigentriple's share of the matrix's sum of squares. They add to 1 at full rank, and
    /// are all 0 for a series of zeros.
    ///
    /// ```
    /// let wave = |t: i32| (f64::from(t) * std::f64::consts::TAU / 12.0).sin();
    /// let series: Vec<f64> = (0..71).map(|t| 5.0 + wave(t)).collect();
    /// let ssa = isoclime_ssa::Ssa::new(36).rank(3).decompose(&series)?;
    /// assert!((ssa.contributions()[0] - 25.0 / 25.5).abs() < 1e-9);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn contributions(&self) -> Vec<f64> {
        let squares: Vec<f64> = self.trajectory.values.iter().map(|value| value * value).collect();
        let total = dot(&squares, &self.trajectory.cell_counts()).max(f64::MIN_POSITIVE);
        self.triples.sigma.iter().map(|sigma| sigma * sigma / total).collect()
    }
}
