//! Stage 1: the trend, from a window of one year.

use isoclime_ssa::{Plan, Ssa};

use crate::error::Result;
use crate::harmonics::BELONGS;
use crate::least_squares::Line;
use crate::recipe::Recipe;

#[derive(Clone)]
pub(crate) struct TrendStage {
    recipe: Recipe,
    /// Absent for annual data, whose trend is a straight line.
    plan: Option<Plan>,
    period: usize,
}

pub(crate) struct TrendComponent {
    pub(crate) values: Vec<f64>,
    /// Whether it is a smoothing of the series, as the paper assumes.
    pub(crate) smooth: bool,
}

impl TrendStage {
    pub(crate) fn new(recipe: Recipe, len: usize, period: usize) -> Result<Self> {
        let plan = (period > 1).then(|| Ssa::new(period).rank(1).plan(len)).transpose()?;
        Ok(Self { recipe, plan, period })
    }

    pub(crate) fn extract(&mut self, times: &[f64], series: &[f64]) -> Result<TrendComponent> {
        Ok(match (&mut self.plan, self.recipe) {
            (None, _) => {
                let line = Line::fit(times, series);
                let values = times.iter().map(|&time| line.at(time)).collect();
                TrendComponent { values, smooth: true }
            }
            (Some(plan), Recipe::Standard | Recipe::Normals | Recipe::Anomalies) => {
                let values = plan.embed(series)?.project(&vec![1.0; self.period])?;
                TrendComponent { values, smooth: true }
            }
            (Some(plan), Recipe::Paper) => {
                let ssa = plan.decompose(series)?;
                let flat_share = ssa.eigenvectors().col(0).sum().powi(2) / self.period as f64;
                TrendComponent { values: ssa.reconstruct([0])?, smooth: flat_share >= BELONGS }
            }
        })
    }
}
