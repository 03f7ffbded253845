//! The principal components of the anomalies.

use faer::linalg::matmul::matmul;
use faer::{Accum, Mat, MatMut, MatRef, Par, Side};
use rayon::prelude::*;

use super::{Anomalies, shares};
use crate::axis::TimeAxis;
use crate::error::{FeatureError, Result, require_count, require_setting};
use crate::source::SeriesSource;
use crate::table::Features;

/// No more modes are kept once they hold this share of the variance.
const ENOUGH: f64 = 0.999;
/// Nor more than make this many scores in all, unless that leaves fewer than `FEWEST`.
const MOST_SCORES: usize = 1_000_000;
const FEWEST: usize = 48;
const MOST: usize = 400;
/// The side of the largest matrix that is decomposed.
const LARGEST: usize = 6000;
/// Columns of a product to a task. It is fixed, so that results do not depend on the threads.
const PANEL: usize = 96;

/// The time series that the anomalies of a source have most in common, from
/// [`Recipe::Anomalies`](crate::Recipe::Anomalies). A series' scores are its correlations with them.
///
/// ```
/// use isoclime_features::{Extractor, Recipe, SeriesSet, TimeAxis};
///
/// // Three stations have the same wet and dry years, and one the opposite.
/// let year = |i: usize| [1.0, 2.0, 5.0, -1.0][i / 30] * ((i % 30).pow(2) as f64).sin();
/// let stations = SeriesSet::new(TimeAxis::new(1991, 1, 1, 30)?, (0..120).map(year).collect::<Vec<_>>())?;
/// let features = Extractor::new().recipe(Recipe::Anomalies).extract(&stations)?;
/// assert_eq!(features.modes().unwrap().count(), 1);
/// assert!((features.row(2)[0] - 1.0).abs() < 1e-9 && (features.row(3)[0] + 1.0).abs() < 1e-9);
/// # Ok::<(), isoclime_features::FeatureError>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Modes {
    period: TimeAxis,
    shares: Vec<f64>,
    /// One mode after another.
    values: Vec<f64>,
}

impl Modes {
    /// The number that were kept: those that hold 99.9% of the variance, but at most 400, and at
    /// most the larger of 48 and a million divided by the number of series.
    pub fn count(&self) -> usize {
        self.shares.len()
    }

    /// Each one's share of the variance, from the largest.
    pub fn shares(&self) -> &[f64] {
        &self.shares
    }

    /// Each one's values over the analysis period, one variable after another. Their squares add up
    /// to 1, and their sign makes the mean score positive.
    pub fn series(&self) -> impl Iterator<Item = &[f64]> {
        self.values.chunks((self.values.len() / self.count().max(1)).max(1))
    }

    /// Checks that these can be the modes of so many variables over a period.
    #[doc(hidden)]
    pub fn require_fit(&self, period: TimeAxis, variables: usize) -> Result<()> {
        if period != self.period {
            let [found, expected] = [period, self.period].map(|own| own.to_string());
            return Err(FeatureError::OtherYears { found, expected });
        }
        require_count("values of modes", self.values.len(), self.count() * variables * period.len())
    }

    /// The modes of the series that have a row in `table`.
    pub(crate) fn fit(table: &Features, source: &dyn SeriesSource) -> Result<Self> {
        let mut modes = Self { period: table.axis(), shares: Vec::new(), values: Vec::new() };
        if table.is_empty() {
            return Ok(modes);
        }
        let anomalies = Anomalies::of(table, source)?;
        let len = anomalies.len();
        let count = table.len();
        let side = len.min(count);
        let name = "the smaller of the numbers of series and of values in each";
        let expected = "at most 6,000 for anomalies; take a season or a longer step";
        require_setting(side <= LARGEST, name, side as f64, expected)?;

        // The products between steps and those between series have the same modes. The smaller
        // matrix is taken, and only that between series needs them all at once.
        let by_steps = len <= count;
        let roots: Vec<f64> = shares(table).into_iter().map(f64::sqrt).collect();
        let mut products = Mat::zeros(side, side);
        let mut held = Vec::new();
        let mut total = vec![0.0; len];
        anomalies.for_each_block(|rows, block| {
            for (series, root) in block.chunks_mut(len).zip(&roots[rows.clone()]) {
                for (value, total) in series.iter_mut().zip(&mut total) {
                    *value *= root;
                    *total += *value * root;
                }
            }
            match by_steps {
                true => add_products(
                    &mut products,
                    MatRef::from_column_major_slice(block, len, rows.len()),
                ),
                false => held.extend_from_slice(block),
            }
        })?;
        let held = MatRef::from_column_major_slice(&held, len, held.len() / len);
        if !by_steps {
            add_products(&mut products, held.transpose());
        }

        let eigen = products.self_adjoint_eigen(Side::Lower).or(Err(FeatureError::NoModes))?;
        let variance = products.diagonal().column_vector().sum();
        let most = (MOST_SCORES / count).clamp(FEWEST, MOST);
        for column in (0..products.ncols()).rev().take(most) {
            if variance <= 0.0 || modes.shares.iter().sum::<f64>() >= ENOUGH {
                break;
            }
            let vector = eigen.U().col(column);
            let mode = if by_steps { vector.to_owned() } else { held * vector };
            let factor =
                (mode.transpose() * faer::ColRef::from_slice(&total)).signum() / mode.norm_l2();
            modes.values.extend(mode.iter().map(|value| value * factor));
            modes.shares.push(eigen.S()[column] / variance);
        }
        Ok(modes)
    }

    /// The scores of the series that have a row in `table`, row after row.
    pub(crate) fn scores(&self, table: &Features, source: &dyn SeriesSource) -> Result<Vec<f64>> {
        self.require_fit(table.axis(), table.variables().len())?;
        let count = self.count();
        let mut scores = vec![0.0; table.len() * count];
        if scores.is_empty() {
            return Ok(scores);
        }
        let anomalies = Anomalies::of(table, source)?;
        let len = anomalies.len();
        let modes = MatRef::from_row_major_slice(&self.values, count, len);
        anomalies.for_each_block(|rows, block| {
            let out = scores[rows.start * count..rows.end * count].par_chunks_mut(count);
            // A product for each series alone gives it the same bits in any company.
            out.zip(block.par_chunks(len)).for_each(|(out, series)| {
                let out = MatMut::from_column_major_slice_mut(out, count, 1);
                let series = MatRef::from_column_major_slice(series, len, 1);
                matmul(out, Accum::Replace, modes, series, 1.0, Par::Seq);
            });
        })?;
        Ok(scores)
    }
}

/// Adds the products between the rows of `factor` to the lower triangle of `products`.
fn add_products(products: &mut Mat<f64>, factor: MatRef<'_, f64>) {
    let mut panels = Vec::new();
    let mut rest = products.as_mut();
    while rest.ncols() > 0 {
        let first = factor.nrows() - rest.ncols();
        let width = PANEL.min(rest.ncols());
        let (panel, after) = rest.split_at_col_mut(width);
        panels.push((first, panel.get_mut(first.., ..)));
        rest = after;
    }
    panels.into_iter().par_bridge().for_each(|(first, panel)| {
        let columns = factor.subrows(first, panel.ncols()).transpose();
        matmul(panel, Accum::Add, factor.get(first.., ..), columns, 1.0, Par::Seq);
    });
}
