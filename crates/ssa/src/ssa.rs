//! The settings of a decomposition, and a plan that applies them to many series.

use std::{fmt, sync::Arc};

use crate::correlation::Transforms;
use crate::decomposition::Decomposition;
use crate::embedding::{Trajectory, require_window};
use crate::error::{Result, SsaError, require_len};
use crate::lanczos::Workspace;
use crate::svd::{DEFAULT_TOLERANCE, Solver, solve};

const DEFAULT_RANK: usize = 50;

/// Settings for embedding a series and taking its SVD. The [crate's front page](crate) has an
/// example.
#[derive(Debug, Clone, Copy, PartialEq)]
#[must_use]
pub struct Ssa {
    window: usize,
    rank: Option<usize>,
    solver: Solver,
    tolerance: f64,
}

impl Ssa {
    /// Starts from the window length, L. About half the series separates components best, and a
    /// multiple of a known period separates that cycle best.
    pub fn new(window: usize) -> Self {
        Self { window, rank: None, solver: Solver::Auto, tolerance: DEFAULT_TOLERANCE }
    }

    /// How many eigentriples to compute. The default is 50, or all if there are fewer.
    pub fn rank(mut self, rank: usize) -> Self {
        self.rank = Some(rank);
        self
    }

    /// Overrides the automatic choice of solver.
    pub fn solver(mut self, solver: Solver) -> Self {
        self.solver = solver;
        self
    }

    /// The truncated solver stops when each `|X V - σ U|` is below this share of its own σ, or is
    /// lost in the rounding of the largest. The default is 1e-11.
    pub fn tolerance(mut self, tolerance: f64) -> Self {
        self.tolerance = tolerance;
        self
    }

    /// Decomposes one series.
    ///
    /// # Errors
    /// As [`Trajectory::new`] and [`Trajectory::svd`], or if the tolerance is not in `0..1`.
    pub fn decompose(&self, series: &[f64]) -> Result<Decomposition> {
        self.plan(series.len())?.decompose(series)
    }

    /// Prepares for many series of length `len`.
    ///
    /// # Errors
    /// If the window is outside `2..len`, or the tolerance is not in `0..1`.
    pub fn plan(&self, len: usize) -> Result<Plan> {
        require_window(self.window, len)?;
        if !(0.0..1.0).contains(&self.tolerance) {
            let (name, expected) = ("the tolerance", "at least 0 and below 1");
            return Err(SsaError::Setting { name, value: self.tolerance, expected });
        }
        Ok(Plan {
            ssa: *self,
            len,
            transforms: Transforms::new(len),
            workspace: Workspace::default(),
        })
    }
}

/// Transforms and working memory, shared by series of one length. Keep one for each thread: a
/// clone shares the transforms. A result never depends on what the plan did before.
///
/// ```
/// let mut plan = isoclime_ssa::Ssa::new(2).rank(1).plan(5)?;
/// for level in [1.0, 2.0] {
///     let trend = plan.decompose(&[level; 5])?.reconstruct([0])?;
///     assert!((trend[2] - level).abs() < 1e-12);
/// }
/// # Ok::<(), isoclime_ssa::SsaError>(())
/// ```
pub struct Plan {
    ssa: Ssa,
    len: usize,
    transforms: Arc<Transforms>,
    workspace: Workspace,
}

impl Plan {
    /// Embeds a series, as [`Trajectory::new`] does.
    ///
    /// # Errors
    /// If the series does not have the planned length, or a value is not finite.
    pub fn embed(&mut self, series: &[f64]) -> Result<Trajectory> {
        require_len(series.len(), self.len)?;
        let transforms = Arc::clone(&self.transforms);
        Trajectory::planned(&[series], self.ssa.window, transforms, &mut self.workspace.scratch)
    }

    /// Decomposes a series, as [`Ssa::decompose`] does.
    ///
    /// # Errors
    /// As [`embed`](Self::embed) and [`Trajectory::svd`].
    pub fn decompose(&mut self, series: &[f64]) -> Result<Decomposition> {
        let trajectory = self.embed(series)?;
        let Ssa { rank, solver, tolerance, .. } = self.ssa;
        let rank = rank.unwrap_or(DEFAULT_RANK.min(trajectory.max_rank()));
        let triples = solve(&trajectory, rank, solver, tolerance, &mut self.workspace)?;
        Decomposition::new(trajectory, triples)
    }
}

impl Clone for Plan {
    fn clone(&self) -> Self {
        Self { transforms: Arc::clone(&self.transforms), workspace: Workspace::default(), ..*self }
    }
}

impl fmt::Debug for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Plan")
            .field("ssa", &self.ssa)
            .field("len", &self.len)
            .finish_non_exhaustive()
    }
}
