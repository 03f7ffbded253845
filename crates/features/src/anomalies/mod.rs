//! How series vary together: their anomalies, and the modes that those share.

mod covariation;
mod modes;

use std::ops::Range;

use rayon::prelude::*;

pub use covariation::Covariation;
pub use modes::Modes;

use crate::analysis::Kind;
use crate::axis::TimeAxis;
use crate::error::Result;
use crate::least_squares::{dot, largest, mean};
use crate::normals::weather;
use crate::source::{SeriesSource, for_each_block, stride};
use crate::table::Features;

/// Anomalies under this share of the largest value are the rounding of single precision.
const ROUNDING: f64 = 1e-7;

/// The standardised anomalies of the series that have a row in a table. Each series has a length of
/// 1 over all its variables, so that the product of two is their correlation.
struct Anomalies<'a> {
    usable: crate::Excerpt<'a>,
    kinds: Vec<Kind>,
}

impl<'a> Anomalies<'a> {
    fn of(table: &Features, source: &'a dyn SeriesSource) -> Result<Self> {
        let has_roots = table.extraction().is_some_and(|own| own.root_amounts);
        Ok(Self {
            usable: table.rows_of(source)?,
            kinds: table.variables().iter().map(|own| Kind::new(own.amount, has_roots)).collect(),
        })
    }

    /// The number of values in a series, over all variables.
    fn len(&self) -> usize {
        stride(&self.usable)
    }

    /// Calls `visit` with the rows of each block and their anomalies, one series after another.
    fn for_each_block(&self, mut visit: impl FnMut(Range<usize>, &mut [f64])) -> Result<()> {
        let axis = self.usable.axis();
        let length = 1.0 / (self.kinds.len() as f64).sqrt();
        let mut block = Vec::new();
        for_each_block(&self.usable, |rows, values| {
            block.resize(values.len(), 0.0);
            let each = values.par_chunks(axis.len()).zip(block.par_chunks_mut(axis.len()));
            each.enumerate().for_each(|(i, (values, out))| {
                standardize(axis, &self.kinds[i % self.kinds.len()].of(values), length, out);
            });
            visit(rows, &mut block);
            Ok(())
        })
    }
}

/// Fills `out` with a series less its normals and its trend, scaled to this length. A gap is 0.
fn standardize(axis: TimeAxis, series: &[f64], length: f64, out: &mut [f64]) {
    let unit = largest(series).max(f64::MIN_POSITIVE);
    let scaled: Vec<f64> = series.iter().map(|value| value / unit).collect();
    for (out, value) in out.iter_mut().zip(weather(axis, &scaled)) {
        *out = if value.is_nan() { 0.0 } else { value };
    }
    let norm = dot(out, out).sqrt();
    let factor = if norm > ROUNDING * (out.len() as f64).sqrt() { length / norm } else { 0.0 };
    out.iter_mut().for_each(|value| *value *= factor);
}

/// Whether a series is only its normals and a line, as one filled with a climatology is.
pub(crate) fn has_no_weather(axis: TimeAxis, series: &[f64]) -> bool {
    let mut anomalies = vec![0.0; series.len()];
    standardize(axis, series, 1.0, &mut anomalies);
    anomalies.iter().all(|&value| value == 0.0)
}

/// Each row's share of the area, or else of the rows.
fn shares(table: &Features) -> Vec<f64> {
    let own = table.areas().unwrap_or_else(|| vec![1.0; table.len()]);
    let total = mean(&own) * own.len() as f64;
    own.into_iter().map(|area| area / total).collect()
}
