//! Stage 2: the season, from a window of half the record.

use std::sync::Arc;

use isoclime_ssa::{Plan, Ssa};

use crate::details::Route;
use crate::error::Result;
use crate::harmonics::{self, Band, Harmonics};
use crate::least_squares::{add_fitted, difference, fit};
use crate::recipe::Recipe;

/// Under this many years a window cannot tell the harmonics from their neighbours.
const FEWEST_YEARS: usize = 6;
const EIGENTRIPLES: usize = 4;
/// Leaves the features exact to about 1e-8 of their spread between series.
const TOLERANCE: f64 = 1e-9;

#[derive(Clone)]
pub(crate) struct SeasonStage {
    recipe: Recipe,
    plan: Option<Plan>,
    bands: Arc<[Band]>,
}

pub(crate) struct Season {
    pub(crate) values: Vec<f64>,
    pub(crate) routes: [Route; 2],
    pub(crate) converged: bool,
}

impl SeasonStage {
    pub(crate) fn new(recipe: Recipe, len: usize, period: usize) -> Result<Self> {
        let window = Ssa::default_window(len, period);
        let by_ssa = period > 1 && (recipe == Recipe::Paper || len >= FEWEST_YEARS * period);
        let ssa = Ssa::new(window).rank(EIGENTRIPLES.min(window)).tolerance(TOLERANCE);
        let plan = by_ssa.then(|| ssa.plan(len)).transpose()?;
        let band = |cycles: usize| Band::new(cycles * window / period, window);
        Ok(Self { recipe, plan, bands: (1..=harmonics::count(period)).map(band).collect() })
    }

    /// The season of a series without its trend, whose first step is at time `first`.
    pub(crate) fn extract(
        &mut self,
        harmonics: &Harmonics,
        first: usize,
        rest: &[f64],
    ) -> Result<Season> {
        let ssa = self.plan.as_mut().map(|plan| plan.decompose(rest)).transpose()?;
        let mut routes = [Route::Absent; 2];
        let mut eigentriples = Vec::new();
        let mut waves = Vec::new();
        for (harmonic, band) in self.bands.iter().enumerate() {
            let pair = ssa.as_ref().and_then(|ssa| band.pair(ssa.eigenvectors()));
            routes[harmonic] = match (pair, self.recipe) {
                (Some(pair), _) => {
                    eigentriples.extend(pair);
                    Route::Eigentriples
                }
                (None, Recipe::Paper) => Route::Missed,
                (None, _) => {
                    waves.extend(harmonics.columns(harmonic, first, rest.len()));
                    Route::LeastSquares
                }
            };
        }
        let mut values = match &ssa {
            Some(ssa) if self.recipe == Recipe::Paper => ssa.reconstruct(0..ssa.rank())?,
            Some(ssa) => ssa.reconstruct(eigentriples)?,
            None => vec![0.0; rest.len()],
        };
        if !waves.is_empty() {
            let coefficients = fit(&waves, &difference(rest, &values));
            add_fitted(&mut values, &waves, &coefficients);
        }
        Ok(Season { values, routes, converged: ssa.is_none_or(|ssa| ssa.converged()) })
    }
}
