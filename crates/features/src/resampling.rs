//! Another record that the same climates could have given.

use std::{fmt, ops::Range};

use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};
use rayon::prelude::*;

use crate::axis::TimeAxis;
use crate::error::SourceError;
use crate::normals::weather;
use crate::source::{SeriesSource, with_the_places_of_its_source};
use crate::variable::Variable;

/// A source whose weather is drawn again, in blocks of years and with replacement.
///
/// Each series keeps its normals, its linear trend and its gaps. What is left comes from other
/// years, the same for all series, so that weather stays correlated in space. Blocks are about the
/// cube root of the number of years long.
///
/// ```
/// use isoclime_features::{Resampled, SeriesSet};
///
/// let values: Vec<f64> = (0..360).map(|t| 15.0 + f64::from(t * t).sin()).collect();
/// let drawn = SeriesSet::collect(&Resampled::new(&SeriesSet::monthly(1991, 1, &values, 1)?, 7, 0))?;
/// assert_ne!(drawn.values(), values);
/// assert!((drawn.values().iter().sum::<f64>() / 360.0 - 15.0).abs() < 0.2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Resampled<'a> {
    source: &'a dyn SeriesSource,
    /// The position whose weather each position gets.
    donors: Vec<usize>,
}

impl<'a> Resampled<'a> {
    /// Draws the years. Each `replicate` of one `seed` is independent.
    pub fn new(source: &'a dyn SeriesSource, seed: u64, replicate: usize) -> Self {
        let len = source.axis().len();
        let period = source.axis().period();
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
        let weather = weather(self.axis(), series);
        for ((value, own), &donor) in series.iter_mut().zip(&weather).zip(&self.donors) {
            let change = weather[donor] - own;
            if !change.is_nan() {
                *value += change;
            }
        }
    }
}

impl SeriesSource for Resampled<'_> {
    with_the_places_of_its_source!();

    fn axis(&self) -> TimeAxis {
        self.source.axis()
    }

    fn variable(&self, index: usize) -> Variable {
        self.source.variable(index)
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
