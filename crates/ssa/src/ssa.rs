//! The settings of a decomposition, and a plan that applies them to many series.

use std::{fmt, sync::Arc};

use crate::correlation::Transforms;
use crate::decomposition::Decomposition;
use crate::embedding::{Trajectory, require_window};
use crate::error::{Result, SsaError, require_at_least, require_len, require_setting};
use crate::lanczos::Workspace;
use crate::refill::{Refill, Refilled};
use crate::svd::{DEFAULT_TOLERANCE, Solver, solve};
use crate::variants::{self, Variant};

const DEFAULT_RANK: usize = 50;

/// Settings for embedding a series and taking its SVD.
///
/// ```
/// let doubling = [1.0, 2.0, 4.0, 8.0, 16.0, 32.0];
/// let ssa = isoclime_ssa::Ssa::new(3).decompose(&doubling)?;
/// assert_eq!(ssa.rank(), 3);
/// assert!(ssa.singular_values()[1] < 1e-12); // a geometric series has rank 1
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[must_use]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Ssa {
    window: usize,
    rank: Option<usize>,
    solver: Solver,
    variant: Variant,
    tolerance: f64,
}

impl Ssa {
    /// Starts from the window length, L. About half the series separates components best, and a
    /// multiple of a known period separates that cycle best.
    pub fn new(window: usize) -> Self {
        Self {
            window,
            rank: None,
            solver: Solver::Auto,
            variant: Variant::Basic,
            tolerance: DEFAULT_TOLERANCE,
        }
    }

    /// How many eigentriples to compute. The default is 50, or all if there are fewer.
    pub fn rank(mut self, rank: usize) -> Self {
        self.rank = Some(rank);
        self
    }

    /// Which decomposition to take.
    pub fn variant(mut self, variant: Variant) -> Self {
        self.variant = variant;
        self
    }

    /// Overrides the automatic choice of solver.
    pub fn solver(mut self, solver: Solver) -> Self {
        self.solver = solver;
        self
    }

    /// The truncated solver stops when each `|X V - σ U|` is below this share of its own σ, or is
    /// lost in the rounding of the largest. The default is 1e-10.
    pub fn tolerance(mut self, tolerance: f64) -> Self {
        self.tolerance = tolerance;
        self
    }

    /// The rank at which the components of a series of `len` values add up to it. That is the
    /// shorter side of the matrix for [`Variant::Basic`], the window for [`Variant::Toeplitz`], and
    /// up to one more than the shorter side with centring.
    ///
    /// ```
    /// use isoclime_ssa::{Ssa, Variant};
    ///
    /// assert_eq!(Ssa::new(8).max_rank(10)?, 3);
    /// assert_eq!(Ssa::new(8).variant(Variant::Toeplitz).max_rank(10)?, 8);
    /// assert_eq!(Ssa::new(3).variant(Variant::Centered).max_rank(10)?, 4);
    /// # Ok::<(), isoclime_ssa::SsaError>(())
    /// ```
    ///
    /// # Errors
    /// If the window is outside `2..len`.
    pub fn max_rank(&self, len: usize) -> Result<usize> {
        require_window(self.window, len)?;
        Ok(self.variant.max_rank(self.window, len - self.window + 1))
    }

    /// Decomposes one series.
    ///
    /// ```
    /// let doubling = [1.0, 2.0, 4.0, 8.0, 16.0, 32.0];
    /// let ssa = isoclime_ssa::Ssa::new(3).rank(1).decompose(&doubling)?;
    /// assert!((ssa.reconstruct([0])?[5] - 32.0).abs() < 1e-12);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`Trajectory::new`] and [`Trajectory::svd`], or if the tolerance is not in `0..1`.
    pub fn decompose(&self, series: &[f64]) -> Result<Decomposition> {
        self.plan(series.len())?.decompose(series)
    }

    /// Multivariate SSA: decomposes several series together, so that they share their eigenvectors.
    ///
    /// ```
    /// let (short, long) = ([1.0, 2.0, 4.0], [3.0, 6.0, 12.0, 24.0]);
    /// let ssa = isoclime_ssa::Ssa::new(2).rank(1).decompose_channels(&[&short, &long])?;
    /// let both = ssa.reconstruct([0])?;
    /// let second = &both[ssa.trajectory().channel_spans()[1].clone()];
    /// assert!((second[3] - 24.0).abs() < 1e-12);
    /// # Ok::<(), isoclime_ssa::SsaError>(())
    /// ```
    ///
    /// # Errors
    /// As [`Trajectory::of_channels`] and [`decompose`](Self::decompose), or if the variant is not
    /// [`Variant::Basic`] and there are several channels.
    pub fn decompose_channels(&self, channels: &[&[f64]]) -> Result<Decomposition> {
        let trajectory = Trajectory::of_channels(channels, self.window)?;
        self.plan(channels[0].len())?.solve(trajectory)
    }

    /// Fills the NaNs of a series in place. They start at its mean, and `refill` replaces them by
    /// the reconstruction from all [`rank`](Self::rank) eigentriples until they settle. Set the
    /// rank to that of the signal: a higher one fits the first guess.
    ///
    /// ```
    /// use isoclime_ssa::{Refill, Ssa};
    ///
    /// let mut series: Vec<f64> = (0..60).map(|t| f64::from(t).sin()).collect();
    /// series[30] = f64::NAN;
    /// assert!(Ssa::new(20).rank(2).fill_gaps(&mut series, Refill::new())?.converged);
    /// assert!((series[30] - 30_f64.sin()).abs() < 1e-7);
    /// # Ok::<(), isoclime_ssa::SsaError>(())
    /// ```
    ///
    /// # Errors
    /// As [`decompose`](Self::decompose), or if no value is known or one is infinite. The series is then unchanged.
    pub fn fill_gaps(&self, series: &mut [f64], refill: Refill) -> Result<Refilled> {
        let mut plan = self.plan(series.len())?;
        if let Some(position) = series.iter().position(|value| value.is_infinite()) {
            return Err(SsaError::NotFinite { position, value: series[position] });
        }
        let mut filled = series.to_vec();
        let gaps: Vec<usize> = (0..series.len()).filter(|&i| series[i].is_nan()).collect();
        let known = series.len() - gaps.len();
        require_at_least(known, 1)?;
        let mean: f64 =
            series.iter().filter(|value| value.is_finite()).map(|value| value / known as f64).sum();
        for &gap in &gaps {
            filled[gap] = mean;
        }
        let outcome = refill.run(&mut filled, &gaps, |series| {
            plan.decompose(series).and_then(|ssa| ssa.reconstruct(0..ssa.rank()))
        })?;
        series.copy_from_slice(&filled);
        Ok(outcome)
    }

    /// Prepares for many series of length `len`.
    ///
    /// ```
    /// let mut plan = isoclime_ssa::Ssa::new(2).plan(5)?;
    /// assert!(plan.decompose(&[1.0; 5]).is_ok() && plan.decompose(&[1.0; 6]).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the window is outside `2..len`, or the tolerance is not in `0..1`.
    pub fn plan(&self, len: usize) -> Result<Plan> {
        require_window(self.window, len)?;
        require_setting(
            (0.0..1.0).contains(&self.tolerance),
            "the tolerance",
            self.tolerance,
            "at least 0 and below 1",
        )?;
        Ok(Plan {
            ssa: *self,
            len,
            transforms: Transforms::new(len, self.window),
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
    /// ```
    /// let mut plan = isoclime_ssa::Ssa::new(2).plan(5)?;
    /// assert_eq!(plan.embed(&[1.0, 3.0, 1.0, 3.0, 1.0])?.project(&[1.0, 1.0])?, [2.0; 5]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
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
    /// ```
    /// let settings = isoclime_ssa::Ssa::new(2);
    /// let series = [1.0, 4.0, 2.0, 8.0];
    /// let planned = settings.plan(4)?.decompose(&series)?;
    /// assert_eq!(planned.singular_values(), settings.decompose(&series)?.singular_values());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`embed`](Self::embed) and [`Trajectory::svd`].
    pub fn decompose(&mut self, series: &[f64]) -> Result<Decomposition> {
        let trajectory = self.embed(series)?;
        self.solve(trajectory)
    }

    fn solve(&mut self, mut trajectory: Trajectory) -> Result<Decomposition> {
        let Ssa { rank, solver, variant, tolerance, .. } = self.ssa;
        let max_rank = variant.max_rank(trajectory.window(), trajectory.columns());
        let rank = rank.unwrap_or(DEFAULT_RANK.min(max_rank));
        let mut solve = |matrix: &Trajectory, rank: usize| {
            solve(matrix, rank, solver, tolerance, &mut self.workspace)
        };
        let triples = variants::decompose(&mut trajectory, variant, rank, &mut solve)?;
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
