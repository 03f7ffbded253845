//! Stage 1: the trend, from a window of one year.

use isoclime_ssa::{Plan, Ssa};

use crate::analysis::Recipe;
use crate::error::Result;
use crate::least_squares::Line;
use crate::season::BELONGS;

#[derive(Clone)]
pub(crate) struct TrendStage {
    /// Absent for annual data, whose trend is a straight line.
    plan: Option<Plan>,
    period: usize,
}

impl TrendStage {
    pub(crate) fn new(len: usize, period: usize) -> Result<Self> {
        let plan = (period > 1).then(|| Ssa::new(period).rank(1).plan(len)).transpose()?;
        Ok(Self { plan, period })
    }

    /// The trend, and whether it is a smoothing of the series, as the paper assumes.
    pub(crate) fn extract(
        &mut self,
        recipe: Recipe,
        times: &[f64],
        series: &[f64],
    ) -> Result<(Vec<f64>, bool)> {
        Ok(match (&mut self.plan, recipe) {
            (None, _) => {
                let line = Line::fit(times, series);
                (times.iter().map(|&time| line.at(time)).collect(), true)
            }
            (Some(plan), Recipe::Standard) => {
                (plan.embed(series)?.project(&vec![1.0; self.period])?, true)
            }
            (Some(plan), Recipe::Paper) => {
                let ssa = plan.decompose(series)?;
                let flat_share = ssa.eigenvectors().col(0).sum().powi(2) / self.period as f64;
                (ssa.reconstruct([0])?, flat_share >= BELONGS)
            }
        })
    }
}
