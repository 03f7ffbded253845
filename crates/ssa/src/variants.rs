//! Other ways to get eigentriples than the plain SVD.

use crate::columns::Columns;
use crate::embedding::Trajectory;
use crate::error::{Result, SsaError};
use crate::svd::Triples;
use crate::vector::{dot, norm, scale, subtract_mean};

/// Which decomposition of the trajectory matrix to take.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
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
    /// The number of eigentriples that are means.
    pub(crate) fn means(self) -> usize {
        match self {
            Self::Basic | Self::Toeplitz => 0,
            Self::Centered => 1,
            Self::DoubleCentered => 2,
        }
    }
}

/// Takes the leading triples of a matrix.
pub(crate) type Solve<'a> = &'a mut dyn FnMut(&Trajectory, usize) -> Result<Triples>;

/// A singular value with its left and right vector.
type Triple = (f64, Vec<f64>, Vec<f64>);

/// Makes `vector` a unit vector, unless it is zero, and returns its length.
fn split_length(mut vector: Vec<f64>) -> (f64, Vec<f64>) {
    let length = norm(&vector);
    scale(&mut vector, length.max(f64::MIN_POSITIVE).recip());
    (length, vector)
}

fn assemble(triples: &[Triple], converged: bool) -> Triples {
    Triples {
        sigma: triples.iter().map(|triple| triple.0).collect(),
        left: Columns::from_fn(triples[0].1.len(), triples.len(), |row, i| triples[i].1[row]),
        right: Columns::from_fn(triples[0].2.len(), triples.len(), |row, i| triples[i].2[row]),
        converged,
    }
}

pub(crate) fn decompose(
    trajectory: &mut Trajectory,
    variant: Variant,
    rank: usize,
    solve: Solve<'_>,
) -> Result<Triples> {
    crate::svd::require_rank(rank, trajectory.max_rank())?;
    match variant {
        Variant::Basic => solve(trajectory, rank),
        _ if trajectory.channels.len() > 1 => Err(SsaError::SingleChannel),
        Variant::Toeplitz => toeplitz(trajectory, rank, solve),
        Variant::Centered | Variant::DoubleCentered => {
            centered(trajectory, variant.means(), rank, solve)
        }
    }
}

fn centered(
    trajectory: &mut Trajectory,
    means: usize,
    rank: usize,
    solve: Solve<'_>,
) -> Result<Triples> {
    let constant = |len: usize| vec![(len as f64).sqrt().recip(); len];
    let (flat_left, flat_right) = (constant(trajectory.window()), constant(trajectory.columns()));
    let (sigma, left) = split_length(trajectory.product(&flat_right));
    let mut triples = vec![(sigma, left, flat_right)];
    if means == 2 {
        let mut column_means = trajectory.transposed_product(&flat_left);
        subtract_mean(&mut column_means);
        let (sigma, right) = split_length(column_means);
        triples.push((sigma, flat_left, right));
    }
    if rank <= means {
        return Ok(assemble(&triples[..rank], true));
    }
    trajectory.removed = (means, triples.iter().map(|triple| triple.0).fold(0.0, f64::max));
    let rest = solve(trajectory, rank - means)?;
    trajectory.removed = (0, 0.0);
    triples.extend(
        (0..rank - means)
            .map(|i| (rest.sigma[i], rest.left.column(i).to_vec(), rest.right.column(i).to_vec())),
    );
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
        (sigma, basis.left.column(i).to_vec(), right)
    };
    let mut triples: Vec<Triple> = (0..rank).map(triple).collect();
    triples.sort_by(|a, b| b.0.total_cmp(&a.0));
    Ok(assemble(&triples, basis.converged))
}
