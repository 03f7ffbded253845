//! Another record that the same climates could have given.

use std::{fmt, ops::Range};

use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};
use rayon::prelude::*;

use crate::axis::TimeAxis;
use crate::error::SourceError;
use crate::least_squares::Line;
use crate::profile::normals;
use crate::source::SeriesSource;

/// A source whose weather is drawn again, in blocks of years and with replacement.
///
/// Each series keeps its normals, its linear trend and its gaps. What is left comes from other
/// years, the same for all series, so that weather stays correlated in space. Blocks are about the
/// cube root of the number of years long.
#[derive(Clone)]
pub struct Resampled<'a> {
    source: &'a dyn SeriesSource,
    /// The position whose weather each position gets.
    donors: Vec<usize>,
}

impl<'a> Resampled<'a> {
    /// Draws the years. Each `replicate` of one `seed` is independent.
    pub fn new(source: &'a dyn SeriesSource, seed: u64, replicate: usize) -> Self {
        let (len, period) = (source.axis().len(), source.axis().period());
        let years = (len / period).max(1);
        let block = (years as f64).cbrt().round() as usize * period;
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        random.set_stream(replicate as u64);
        let mut donors = Vec::with_capacity(len + block);
        while donors.len() < len {
            let start = random.random_range(0..years) * period;
            donors.extend((start..start + block).map(|i| (i % (years * period)).min(len - 1)));
        }
        donors.truncate(len);
        Self { source, donors }
    }

    fn resample(&self, series: &mut [f64]) {
        let axis = self.axis();
        let anomalies = |values: &[f64]| -> Vec<f64> {
            let normals = normals(axis, values);
            values
                .iter()
                .zip(normals.iter().cycle().skip(axis.offset))
                .map(|(value, normal)| value - normal)
                .collect()
        };
        let times: Vec<f64> =
            series.iter().enumerate().map(|(i, value)| i as f64 + 0.0 * value).collect();
        let (times, values) = (anomalies(&times), anomalies(series));
        let (known_times, known): (Vec<f64>, Vec<f64>) =
            times.iter().zip(&values).filter(|(time, _)| !time.is_nan()).unzip();
        let weather = Line::fit(&known_times, &known).residuals(&times, &values);
        for ((value, own), &donor) in series.iter_mut().zip(&weather).zip(&self.donors) {
            let change = weather[donor] - own;
            *value += if change.is_nan() { 0.0 } else { change };
        }
    }
}

impl SeriesSource for Resampled<'_> {
    fn axis(&self) -> TimeAxis {
        self.source.axis()
    }

    fn count(&self) -> usize {
        self.source.count()
    }

    fn variable_count(&self) -> usize {
        self.source.variable_count()
    }

    fn read(&self, series: Range<usize>, out: &mut [f64]) -> Result<(), SourceError> {
        self.source.read(series, out)?;
        out.par_chunks_exact_mut(self.donors.len()).for_each(|series| self.resample(series));
        Ok(())
    }
}

impl fmt::Debug for Resampled<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Resampled").field("axis", &self.axis()).finish_non_exhaustive()
    }
}
