//! Stage 2: the season, from a window of half the record.

use std::{f64::consts::TAU, sync::Arc};

use faer::{ColRef, MatRef, RowRef};
use isoclime_ssa::{Plan, Ssa};

use crate::analysis::Recipe;
use crate::error::Result;
use crate::least_squares::{add_fitted, difference, fit};

/// An eigenvector belongs to a frequency when this share of its energy lies there.
pub(crate) const BELONGS: f64 = 0.9;
/// Under this many years a window cannot tell the harmonics from their neighbours.
const FEWEST_YEARS: usize = 6;
const EIGENTRIPLES: usize = 4;
/// Leaves the features exact to about 1e-8 of their spread between series.
const TOLERANCE: f64 = 1e-9;

/// How one harmonic of the season was found.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Route {
    /// As a pair among the four leading eigentriples.
    Eigentriples,
    /// By a sine and a cosine, because it had no such pair.
    LeastSquares,
    /// It had no such pair, and [`Recipe::Paper`] took the four all the same.
    Missed,
    /// The period is too short to have this harmonic.
    Absent,
}

impl Route {
    /// A short name, in snake case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Eigentriples => "eigentriples",
            Self::LeastSquares => "least_squares",
            Self::Missed => "missed",
            Self::Absent => "absent",
        }
    }
}

/// The sine and cosine of the annual and the half-year wave, as far as the period has them.
pub(crate) struct Harmonics {
    period: usize,
    waves: Vec<Vec<Vec<f64>>>,
}

/// The sine and the cosine of `cycles` turns in `period` steps, from step 0. At the highest
/// frequency the sine is zero throughout, and is left out.
fn waves(cycles: usize, period: usize, len: usize) -> Vec<Vec<f64>> {
    let wave = |function: fn(f64) -> f64| {
        let turn: Vec<f64> = (0..period)
            .map(|t| function(TAU * (cycles * t % period) as f64 / period as f64))
            .collect();
        turn.iter().copied().cycle().take(len).collect()
    };
    if (2 * cycles).is_multiple_of(period) {
        vec![wave(f64::cos)]
    } else {
        vec![wave(f64::sin), wave(f64::cos)]
    }
}

impl Harmonics {
    /// For series of up to `len` steps that start anywhere in the year.
    pub(crate) fn new(len: usize, period: usize) -> Self {
        Self {
            period,
            waves: (1..=(period / 2).min(2))
                .map(|cycles| waves(cycles, period, len + period))
                .collect(),
        }
    }

    /// The columns of harmonic 0 or 1 for the `len` steps from time `first`.
    pub(crate) fn columns(&self, harmonic: usize, first: usize, len: usize) -> Vec<&[f64]> {
        self.waves
            .get(harmonic)
            .into_iter()
            .flatten()
            .map(|wave| &wave[first % self.period..][..len])
            .collect()
    }

    /// `c1` and `c2`.
    pub(crate) fn fit_annual(&self, first: usize, season: &[f64]) -> [f64; 2] {
        match fit(&self.columns(0, first, season.len()), season)[..] {
            [sine, cosine] => [sine, cosine],
            [cosine] => [0.0, cosine],
            _ => [0.0; 2],
        }
    }
}

/// Unit vectors that span the Fourier bins at and beside one harmonic, the central bin first.
struct Band {
    basis: Vec<Vec<f64>>,
    /// The number of eigentriples that the harmonic takes.
    size: usize,
}

impl Band {
    fn new(center: usize, window: usize) -> Self {
        let mut bins = vec![center];
        for bin in [center - 1, (center + 1).min(window - center - 1)] {
            bins.extend(Some(bin).filter(|bin| !bins.contains(bin)));
        }
        let unit_waves = |&bin: &usize| {
            let waves = waves(bin, window, window);
            let factor = (waves.len() as f64 / window as f64).sqrt();
            waves.into_iter().map(move |wave| wave.iter().map(|value| value * factor).collect())
        };
        Self {
            basis: bins.iter().flat_map(unit_waves).collect(),
            size: if 2 * center == window { 1 } else { 2 },
        }
    }

    fn holds(&self, vector: ColRef<'_, f64>) -> bool {
        let mut energy = 0.0;
        self.basis.iter().any(|wave| {
            energy += (RowRef::from_slice(wave) * vector).powi(2);
            energy >= BELONGS
        })
    }

    /// The leading eigentriples of this harmonic, if there are enough of them.
    fn pair(&self, vectors: MatRef<'_, f64>) -> Option<Vec<usize>> {
        let found: Vec<usize> =
            (0..vectors.ncols()).filter(|&i| self.holds(vectors.col(i))).take(self.size).collect();
        (found.len() == self.size).then_some(found)
    }
}

#[derive(Clone)]
pub(crate) struct SeasonStage {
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
        let years = len / 2 / period;
        let (window, by_ssa) = (
            years * period,
            period > 1 && (recipe == Recipe::Paper || len >= FEWEST_YEARS * period),
        );
        let ssa = Ssa::new(window).rank(EIGENTRIPLES.min(window)).tolerance(TOLERANCE);
        let bands =
            (1..=(period / 2).min(2)).map(|cycles| Band::new(cycles * years, window)).collect();
        Ok(Self { plan: by_ssa.then(|| ssa.plan(len)).transpose()?, bands })
    }

    /// The season of a series without its trend, whose first step is at time `first`.
    pub(crate) fn extract(
        &mut self,
        recipe: Recipe,
        harmonics: &Harmonics,
        first: usize,
        rest: &[f64],
    ) -> Result<Season> {
        let ssa = self.plan.as_mut().map(|plan| plan.decompose(rest)).transpose()?;
        let (mut routes, mut group, mut columns) = ([Route::Absent; 2], Vec::new(), Vec::new());
        for (harmonic, band) in self.bands.iter().enumerate() {
            routes[harmonic] =
                match (ssa.as_ref().and_then(|ssa| band.pair(ssa.eigenvectors())), recipe) {
                    (Some(pair), _) => {
                        group.extend(pair);
                        Route::Eigentriples
                    }
                    (None, Recipe::Standard) => {
                        columns.extend(harmonics.columns(harmonic, first, rest.len()));
                        Route::LeastSquares
                    }
                    (None, Recipe::Paper) => Route::Missed,
                };
        }
        let mut values = match &ssa {
            Some(ssa) if recipe == Recipe::Paper => ssa.reconstruct(0..ssa.rank())?,
            Some(ssa) => ssa.reconstruct(group)?,
            None => vec![0.0; rest.len()],
        };
        if !columns.is_empty() {
            let coefficients = fit(&columns, &difference(rest, &values));
            add_fitted(&mut values, &columns, &coefficients);
        }
        Ok(Season { values, routes, converged: ssa.is_none_or(|ssa| ssa.converged()) })
    }
}
