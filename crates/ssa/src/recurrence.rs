//! The linear recurrence that a group obeys, and its cycles.

use std::f64::consts::TAU;

use faer::{
    Accum, Col, Mat, MatRef, Par,
    diag::Diag,
    dyn_stack::{MemBuffer, MemStack},
    linalg::{evd, matmul::matmul},
};

use crate::basis::Basis;
use crate::error::{Result, SsaError};
use crate::grouping::Group;
use crate::vector::{add_scaled, scale};

/// Roots of longer recurrences would take minutes.
const MOST_ROOTS: usize = 4000;

/// A root of a recurrence: one damped cycle, or a trend if it is real and positive.
///
/// ```
/// let doubling = [1.0, 2.0, 4.0, 8.0, 16.0, 32.0];
/// let ssa = isoclime_ssa::Ssa::new(3).rank(1).decompose(&doubling)?;
/// let root = ssa.group([0])?.esprit()?[0];
/// assert!((root.modulus - 2.0).abs() < 1e-12 && root.period().is_infinite());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Root {
    /// The factor by which the amplitude changes each step.
    pub modulus: f64,
    /// Cycles per step. A cycle has two roots, of opposite sign.
    pub frequency: f64,
}

impl Root {
    /// Steps per cycle, signed as the frequency; infinite for a trend.
    pub fn period(&self) -> f64 {
        self.frequency.recip()
    }

    /// The amplitude's growth rate per step, `ln(modulus)`; negative if it is damped.
    pub fn rate(&self) -> f64 {
        self.modulus.ln()
    }
}

/// `x[t]` as a weighted sum of the `window - 1` values before it.
///
/// ```
/// let doubling = [1.0, 2.0, 4.0, 8.0, 16.0, 32.0];
/// let ssa = isoclime_ssa::Ssa::new(3).rank(1).decompose(&doubling)?;
/// let recurrence = ssa.group([0])?.recurrence()?;
/// let next: f64 = recurrence.coefficients().iter().zip([16.0, 32.0]).map(|(a, x)| a * x).sum();
/// assert!((next - 64.0).abs() < 1e-9);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Recurrence(pub(crate) Vec<f64>);

impl Recurrence {
    /// The weights, that of the oldest value first.
    pub fn coefficients(&self) -> &[f64] {
        &self.0
    }

    /// The roots of its polynomial, by falling modulus, in O(window³). As a rule the signal's come
    /// first, and [`Group::esprit`] gives only those.
    ///
    /// ```
    /// let doubling = [1.0, 2.0, 4.0, 8.0, 16.0, 32.0];
    /// let ssa = isoclime_ssa::Ssa::new(3).rank(1).decompose(&doubling)?;
    /// assert!((ssa.group([0])?.recurrence()?.roots()?[0].modulus - 2.0).abs() < 1e-9);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the window is above 4,000.
    pub fn roots(&self) -> Result<Vec<Root>> {
        let order = self.0.len();
        crate::error::require_setting(
            order < MOST_ROOTS,
            "the window",
            order as f64 + 1.0,
            "at most 4,000 to find all roots",
        )?;
        eigenvalues(
            Mat::from_fn(order, order, |i, j| {
                if i == 0 { self.0[order - 1 - j] } else { f64::from(i == j + 1) }
            })
            .as_ref(),
        )
    }
}

/// An orthonormal basis of a group's eigenvectors.
pub(crate) struct Subspace {
    pub(crate) basis: Mat<f64>,
    /// One minus the squared length of the basis' last row.
    slack: f64,
}

impl Subspace {
    fn last_row(&self) -> faer::RowRef<'_, f64> {
        self.basis.row(self.basis.nrows() - 1)
    }

    /// The matrix that best takes the coordinates of one lagged vector to those of the next.
    pub(crate) fn shift(&self) -> Mat<f64> {
        let (rows, size) = (self.basis.nrows() - 1, self.basis.ncols());
        let mut overlap = Mat::zeros(size, size);
        matmul(
            &mut overlap,
            Accum::Replace,
            self.basis.subrows(0, rows).transpose(),
            self.basis.subrows(1, rows),
            1.0,
            Par::Seq,
        );
        // The basis without its last row p has the Gram matrix I - p p', whose inverse is known.
        let through_last = Col::from_fn(size, |j| self.last_row() * overlap.col(j) / self.slack);
        Mat::from_fn(size, size, |i, j| overlap[(i, j)] + self.last_row()[i] * through_last[j])
    }
}

impl Group<'_> {
    pub(crate) fn subspace(&self) -> Result<Subspace> {
        let (triples, mut basis) = (&self.decomposition.triples, Basis::default());
        basis.reset(triples.left.rows(), self.indices().len());
        // Beyond the series' true rank the vectors are arbitrary, and would only do harm.
        let floor = 1e-13 * triples.sigma.iter().copied().fold(0.0, f64::max);
        for &i in self.indices().iter().filter(|&&i| triples.sigma[i] > floor) {
            let mut vector = triples.left.column(i).to_vec();
            let length = basis.orthogonalize(&mut vector);
            if length > 1e-10 {
                scale(&mut vector, length.recip());
                basis.push(&vector);
            }
        }
        let mut subspace = Subspace { basis: basis.as_matrix().to_owned(), slack: 0.0 };
        subspace.slack = 1.0 - subspace.last_row().squared_norm_l2();
        if subspace.slack < f64::EPSILON.sqrt() { Err(SsaError::Vertical) } else { Ok(subspace) }
    }

    /// The least-norm recurrence that every vector in the group's span obeys.
    ///
    /// ```
    /// let doubling = [1.0, 2.0, 4.0, 8.0, 16.0, 32.0];
    /// let ssa = isoclime_ssa::Ssa::new(2).rank(1).decompose(&doubling)?;
    /// assert!((ssa.group([0])?.recurrence()?.coefficients()[0] - 2.0).abs() < 1e-12);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the span leaves the last value free, as that of all eigentriples does.
    pub fn recurrence(&self) -> Result<Recurrence> {
        let subspace = self.subspace()?;
        let mut coefficients = vec![0.0; subspace.basis.nrows() - 1];
        for (i, last) in subspace.last_row().iter().enumerate() {
            add_scaled(&mut coefficients, last / subspace.slack, subspace.basis.col_as_slice(i));
        }
        Ok(Recurrence(coefficients))
    }

    /// The group's periods and damping by least-squares ESPRIT: a root for each eigentriple, by
    /// falling modulus.
    ///
    /// ```
    /// let series: Vec<f64> = (0..80).map(|t| 0.99_f64.powi(t) * (f64::from(t) * std::f64::consts::TAU / 7.5).sin()).collect();
    /// let roots = isoclime_ssa::Ssa::new(30).rank(2).decompose(&series)?.group(0..2)?.esprit()?;
    /// assert!((roots[0].period() - 7.5).abs() < 1e-9 && (roots[0].modulus - 0.99).abs() < 1e-9);
    /// # Ok::<(), isoclime_ssa::SsaError>(())
    /// ```
    ///
    /// # Errors
    /// As [`recurrence`](Self::recurrence).
    pub fn esprit(&self) -> Result<Vec<Root>> {
        eigenvalues(self.subspace()?.shift().as_ref())
    }
}

fn eigenvalues(matrix: MatRef<'_, f64>) -> Result<Vec<Root>> {
    let (size, none) = (matrix.nrows(), evd::ComputeEigenvectors::No);
    let (mut real, mut imaginary) = (Diag::zeros(size), Diag::zeros(size));
    let mut scratch =
        MemBuffer::new(evd::evd_scratch::<f64>(size, none, none, Par::Seq, Default::default()));
    evd::evd_real(
        matrix,
        real.as_mut(),
        imaginary.as_mut(),
        None,
        None,
        Par::Seq,
        MemStack::new(&mut scratch),
        Default::default(),
    )
    .map_err(|_| SsaError::Factorization { rows: size, columns: size })?;
    let root = |i: usize| Root {
        modulus: f64::hypot(real[i], imaginary[i]),
        frequency: (imaginary[i] + 0.0).atan2(real[i]) / TAU,
    };
    let mut roots: Vec<Root> = (0..size).map(root).collect();
    roots.sort_by(|a, b| b.modulus.total_cmp(&a.modulus).then(b.frequency.total_cmp(&a.frequency)));
    Ok(roots)
}
