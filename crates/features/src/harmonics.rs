//! The annual and the half-year wave, and the eigenvectors that belong to them.

use std::f64::consts::TAU;

use faer::{ColRef, MatRef, RowRef};

use crate::least_squares::fit;

/// An eigenvector belongs to a frequency when this share of its energy lies there.
pub(crate) const BELONGS: f64 = 0.9;

/// How many of the two harmonics a period has.
pub(crate) fn count(period: usize) -> usize {
    (period / 2).min(2)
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

/// The sine and cosine of the annual and the half-year wave, as far as the period has them.
pub(crate) struct Harmonics {
    period: usize,
    waves: Vec<Vec<Vec<f64>>>,
}

/// A number for the sine and for the cosine of one harmonic; 0 for one that the period lacks.
#[derive(Default)]
pub(crate) struct Wave {
    pub(crate) sine: f64,
    pub(crate) cosine: f64,
}

impl Wave {
    /// From a number for each of a harmonic's [columns](Harmonics::columns).
    pub(crate) fn from_columns(values: &[f64]) -> Self {
        match *values {
            [sine, cosine] => Self { sine, cosine },
            [cosine] => Self { sine: 0.0, cosine },
            _ => Self::default(),
        }
    }
}

impl Harmonics {
    /// For series of up to `len` steps that start anywhere in the year.
    pub(crate) fn new(len: usize, period: usize) -> Self {
        let waves = (1..=count(period)).map(|cycles| waves(cycles, period, len + period)).collect();
        Self { period, waves }
    }

    /// The columns of harmonic 0 or 1 for the `len` steps from time `first`.
    pub(crate) fn columns(&self, harmonic: usize, first: usize, len: usize) -> Vec<&[f64]> {
        let waves = self.waves.get(harmonic).into_iter().flatten();
        waves.map(|wave| &wave[first % self.period..][..len]).collect()
    }

    /// The coefficients of one harmonic in a season that starts at time `first`.
    pub(crate) fn fit(&self, harmonic: usize, first: usize, season: &[f64]) -> Wave {
        Wave::from_columns(&fit(&self.columns(harmonic, first, season.len()), season))
    }
}

/// Unit vectors that span the Fourier bins at and beside one harmonic, the central bin first.
pub(crate) struct Band {
    basis: Vec<Vec<f64>>,
    /// The number of eigentriples that the harmonic takes.
    size: usize,
}

impl Band {
    pub(crate) fn new(center: usize, window: usize) -> Self {
        let mut bins = vec![center];
        for bin in [center - 1, (center + 1).min(window - center - 1)] {
            if !bins.contains(&bin) {
                bins.push(bin);
            }
        }
        let mut basis = Vec::new();
        for bin in bins {
            let waves = waves(bin, window, window);
            let factor = (waves.len() as f64 / window as f64).sqrt();
            basis
                .extend(waves.iter().map(|wave| wave.iter().map(|value| value * factor).collect()));
        }
        Self { basis, size: if 2 * center == window { 1 } else { 2 } }
    }

    fn holds(&self, vector: ColRef<'_, f64>) -> bool {
        let mut energy = 0.0;
        self.basis.iter().any(|wave| {
            energy += (RowRef::from_slice(wave) * vector).powi(2);
            energy >= BELONGS
        })
    }

    /// The leading eigentriples of this harmonic, if there are enough of them.
    pub(crate) fn pair(&self, vectors: MatRef<'_, f64>) -> Option<Vec<usize>> {
        let found: Vec<usize> =
            (0..vectors.ncols()).filter(|&i| self.holds(vectors.col(i))).take(self.size).collect();
        (found.len() == self.size).then_some(found)
    }
}
