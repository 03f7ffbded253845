//! Step 2: the singular value decomposition, and the choice of solver.

use faer::{
    Mat, MatRef, Par,
    diag::Diag,
    dyn_stack::{MemBuffer, MemStack},
    linalg::svd::{ComputeSvdVectors::Thin, svd, svd_scratch},
};

use crate::columns::Columns;
use crate::decomposition::Decomposition;
use crate::embedding::Trajectory;
use crate::error::{Result, SsaError};
use crate::lanczos::{self, Workspace};

pub(crate) const DEFAULT_TOLERANCE: f64 = 1e-10;
/// The most numbers that a solver may hold: 8 GiB.
const MEMORY_LIMIT: usize = 1 << 30;

/// How the eigentriples are computed. Both solvers give the same answer.
///
/// ```
/// use isoclime_ssa::{Solver, Ssa};
///
/// let series: Vec<f64> = (0..90).map(|t| f64::from(t * t).sin()).collect();
/// let dense = Ssa::new(30).rank(2).solver(Solver::Dense).decompose(&series)?;
/// let truncated = Ssa::new(30).rank(2).solver(Solver::Truncated).decompose(&series)?;
/// assert!((dense.singular_values()[1] - truncated.singular_values()[1]).abs() < 1e-9);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Solver {
    /// [`Truncated`](Self::Truncated), unless over a third of all eigentriples are wanted.
    #[default]
    Auto,
    /// A full SVD of the written-out matrix: O(L² K) time and O(L K) memory.
    Dense,
    /// Lanczos iteration over FFT products: O(N log N) time a step, a few steps for each
    /// eigentriple, and O(N rank) memory.
    Truncated,
}

/// Singular values, falling, with their vectors as columns.
#[derive(Debug, Clone)]
pub(crate) struct Triples {
    pub(crate) sigma: Vec<f64>,
    pub(crate) left: Columns,
    pub(crate) right: Columns,
    pub(crate) converged: bool,
}

impl Trajectory {
    /// Computes the leading `rank` eigentriples.
    ///
    /// ```
    /// use isoclime_ssa::{Solver, Trajectory};
    ///
    /// let ssa = Trajectory::new(&[3.0; 7], 4)?.svd(1, Solver::Auto)?;
    /// assert!((ssa.singular_values()[0] - 12.0).abs() < 1e-12);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If `rank` is 0 or above [`max_rank`](Self::max_rank), the solver would need over 8 GiB, or
    /// a singular value overflows.
    pub fn svd(self, rank: usize, solver: Solver) -> Result<Decomposition> {
        let triples = solve(&self, rank, solver, DEFAULT_TOLERANCE, &mut Workspace::default())?;
        Decomposition::new(self, triples)
    }
}

pub(crate) fn require_rank(rank: usize, limit: usize) -> Result<()> {
    if (1..=limit).contains(&rank) { Ok(()) } else { Err(SsaError::Rank { rank, limit }) }
}

pub(crate) fn solve(
    trajectory: &Trajectory,
    rank: usize,
    solver: Solver,
    tolerance: f64,
    workspace: &mut Workspace,
) -> Result<Triples> {
    let (window, columns, limit) =
        (trajectory.window(), trajectory.columns(), trajectory.max_rank());
    require_rank(rank, limit)?;
    let require_room = |values: usize| match values {
        ..=MEMORY_LIMIT => Ok(()),
        _ => Err(SsaError::TooLarge { values, limit: MEMORY_LIMIT }),
    };
    if solver == Solver::Dense || (solver == Solver::Auto && 3 * rank > limit) {
        require_room(window.saturating_mul(columns).saturating_mul(4))?;
        dense(trajectory.scaled_matrix().as_ref(), rank)
    } else {
        require_room(
            (window + columns).saturating_mul(lanczos::capacity(trajectory, rank) + rank),
        )?;
        if trajectory.transforms.is_shared() {
            // Inside the pool, sharing out a step costs far less than it does from outside.
            return rayon::scope(|_| lanczos::solve(trajectory, rank, tolerance, workspace));
        }
        lanczos::solve(trajectory, rank, tolerance, workspace)
    }
}

/// The leading `rank` triples of any matrix.
pub(crate) fn dense(matrix: MatRef<'_, f64>, rank: usize) -> Result<Triples> {
    let (rows, columns) = matrix.shape();
    let size = rows.min(columns);
    let (mut left, mut right) = (Mat::zeros(rows, size), Mat::zeros(columns, size));
    let mut sigma = Diag::zeros(size);
    let scratch = svd_scratch::<f64>(rows, columns, Thin, Thin, Par::Seq, Default::default());
    svd(
        matrix,
        sigma.as_mut(),
        Some(left.as_mut()),
        Some(right.as_mut()),
        Par::Seq,
        MemStack::new(&mut MemBuffer::new(scratch)),
        Default::default(),
    )
    .map_err(|_| SsaError::Factorization { rows, columns })?;
    Ok(Triples {
        sigma: (0..rank).map(|i| sigma[i]).collect(),
        left: Columns::from_fn(rows, rank, |row, i| left[(row, i)]),
        right: Columns::from_fn(columns, rank, |row, i| right[(row, i)]),
        converged: true,
    })
}
