//! Other ways to get eigentriples than the plain SVD.

use crate::columns::Columns;
use crate::embedding::{Centering, Trajectory};
use crate::error::{Result, SsaError};
use crate::svd::{Triples, require_rank};
use crate::vector::{dot, norm, scale, subtract_mean};

/// Which decomposition of the trajectory matrix to take. At its [full rank](crate::Ssa::max_rank),
/// each one's components add up to the series.
///
/// ```
/// use isoclime_ssa::{Ssa, Variant};
///
/// let line: Vec<f64> = (0..20).map(|t| 3.0 + 0.5 * f64::from(t)).collect();
/// let ssa = Ssa::new(8).variant(Variant::DoubleCentered).decompose(&line)?;
/// assert!((ssa.reconstruct(0..2)?[19] - 12.5).abs() < 1e-12);
/// # Ok::<(), isoclime_ssa::SsaError>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Variant {
    /// Its SVD.
    #[default]
    Basic,
    /// Eigenvectors of the Toeplitz matrix of lag products, each divided by N - lag (Vautard and
    /// Ghil, 1989), sorted by the σ that they give. A higher rank can therefore bring in one that
    /// sorts earlier. It suits stationary series; remove the mean first.
    Toeplitz,
    /// Eigentriple 0 is the mean of each row, and the others are the SVD of what is left.
    Centered,
    /// Eigentriples 0 and 1 are the means of the rows and then of the columns, which together hold
    /// any straight line exactly.
    DoubleCentered,
}

impl Variant {
    /// The number of eigentriples that together give back a matrix of this shape.
    pub(crate) fn max_rank(self, window: usize, columns: usize) -> usize {
        match self {
            Self::Basic => window.min(columns),
            // Its eigenvectors are not fitted to the columns, so all are needed to span them.
            Self::Toeplitz => window,
            // Each mean is one eigentriple more, and takes a dimension from one side of the rest.
            Self::Centered => 1 + window.min(columns - 1),
            Self::DoubleCentered => 1 + window.min(columns),
        }
    }
}

/// Takes the leading triples of a matrix.
pub(crate) type Solve<'a> = &'a mut dyn FnMut(&Trajectory, usize) -> Result<Triples>;

struct Triple {
    sigma: f64,
    left: Vec<f64>,
    right: Vec<f64>,
}

/// Makes `vector` a unit vector, unless it is zero, and returns its length.
fn split_length(mut vector: Vec<f64>) -> (f64, Vec<f64>) {
    let length = norm(&vector);
    scale(&mut vector, length.max(f64::MIN_POSITIVE).recip());
    (length, vector)
}

fn assemble(triples: &[Triple], converged: bool) -> Triples {
    let first = &triples[0];
    let count = triples.len();
    Triples {
        sigma: triples.iter().map(|triple| triple.sigma).collect(),
        left: Columns::from_fn(first.left.len(), count, |row, i| triples[i].left[row]),
        right: Columns::from_fn(first.right.len(), count, |row, i| triples[i].right[row]),
        converged,
    }
}

pub(crate) fn decompose(
    trajectory: &mut Trajectory,
    variant: Variant,
    rank: usize,
    solve: Solve<'_>,
) -> Result<Triples> {
    require_rank(rank, variant.max_rank(trajectory.window(), trajectory.columns()))?;
    match variant {
        Variant::Basic => solve(trajectory, rank),
        _ if trajectory.channels.len() > 1 => Err(SsaError::SingleChannel),
        Variant::Toeplitz => toeplitz(trajectory, rank, solve),
        Variant::Centered => centered(trajectory, false, rank, solve),
        Variant::DoubleCentered => centered(trajectory, true, rank, solve),
    }
}

fn centered(
    trajectory: &mut Trajectory,
    columns_too: bool,
    rank: usize,
    solve: Solve<'_>,
) -> Result<Triples> {
    let constant = |len: usize| vec![(len as f64).sqrt().recip(); len];
    let right = constant(trajectory.columns());
    let (sigma, left) = split_length(trajectory.product(&right));
    let mut triples = vec![Triple { sigma, left, right }];
    if columns_too {
        let left = constant(trajectory.window());
        let mut column_means = trajectory.transposed_product(&left);
        subtract_mean(&mut column_means);
        let (sigma, right) = split_length(column_means);
        triples.push(Triple { sigma, left, right });
    }
    if rank <= triples.len() {
        return Ok(assemble(&triples[..rank], true));
    }
    let size = triples.iter().map(|triple| triple.sigma).fold(0.0, f64::max);
    trajectory.centering = Centering { rows: true, columns: columns_too, size };
    let rest = solve(trajectory, rank - triples.len())?;
    trajectory.centering = Centering::default();
    for (i, &sigma) in rest.sigma.iter().enumerate() {
        let left = rest.left.column(i).to_vec();
        triples.push(Triple { sigma, left, right: rest.right.column(i).to_vec() });
    }
    Ok(assemble(&triples, rest.converged))
}

/// For each lag below `window`, the sum of the products of values that far apart.
pub(crate) fn lag_products(series: &[f64], window: usize) -> Result<Vec<f64>> {
    if window <= 256 {
        return Ok((0..window).map(|lag| dot(&series[lag..], series)).collect());
    }
    let padded = Trajectory::new(&[series, &vec![0.0; window - 1]].concat(), window)?;
    Ok(padded.product(series).iter().map(|product| product * padded.unit).collect())
}

fn toeplitz(trajectory: &Trajectory, rank: usize, solve: Solve<'_>) -> Result<Triples> {
    let (len, window) = (trajectory.values.len(), trajectory.window());
    let mut lags = lag_products(&trajectory.values, window)?;
    lags.iter_mut().enumerate().for_each(|(lag, sum)| *sum /= (len - lag) as f64);
    // A Toeplitz matrix with its columns reversed is a trajectory matrix. Raising its diagonal
    // until no eigenvalue is negative makes its eigenvectors the left singular vectors, in order.
    lags[0] += 2.0 * lags[1..].iter().map(|lag| lag.abs()).sum::<f64>();
    let mirrored: Vec<f64> = lags[1..].iter().rev().chain(&lags).copied().collect();
    let basis = solve(&Trajectory::new(&mirrored, window)?, rank)?;
    let triple = |i: usize| {
        let (sigma, right) = split_length(trajectory.transposed_product(basis.left.column(i)));
        Triple { sigma, left: basis.left.column(i).to_vec(), right }
    };
    let mut triples: Vec<Triple> = (0..rank).map(triple).collect();
    triples.sort_by(|a, b| b.sigma.total_cmp(&a.sigma));
    Ok(assemble(&triples, basis.converged))
}
