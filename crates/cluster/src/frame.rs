//! The change of coordinates that turns a built-in metric into a plain norm on well-scaled numbers.

use std::sync::Arc;

use rayon::prelude::*;

use crate::error::{ClusterError, Result, require_count};
use crate::kernel::Norm;
use crate::points::Points;

/// Rows this much smaller than the largest value have squared distances that vanish.
const WIDEST_SPAN: f64 = 1e-140;
/// Above this, sums of squared differences may overflow.
const LARGEST_COORDINATE: f64 = 1e150;

/// The SIMD form of a built-in [`Metric`](crate::Metric).
#[derive(Debug, Clone, PartialEq)]
#[doc(hidden)]
pub struct Kernel {
    pub(crate) transform: Transform,
    pub(crate) norm: Norm,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Transform {
    None,
    /// A factor for each column.
    Stretch(Arc<[f64]>),
    /// Rows of length 1, whose squared distance is twice the cosine distance.
    Direction {
        centered: bool,
    },
}

impl Kernel {
    pub(crate) fn plain(norm: Norm) -> Self {
        Self { transform: Transform::None, norm }
    }

    pub(crate) fn is_angular(&self) -> bool {
        matches!(self.transform, Transform::Direction { .. })
    }

    pub(crate) fn squared(mut self) -> Self {
        if self.norm == Norm::Euclidean {
            self.norm = Norm::Squared;
        }
        self
    }
}

/// A kernel fitted to some points: `coordinate = (value - offset) * factor`.
#[derive(Debug, Clone)]
pub(crate) struct Frame {
    pub(crate) kernel: Kernel,
    pub(crate) offsets: Vec<f64>,
    pub(crate) factors: Vec<f64>,
    /// The length, under the metric, of 1 in the new coordinates: a power of two.
    pub(crate) unit: f64,
}

/// The power of two at or below a magnitude.
pub(crate) fn power_of_two(magnitude: f64) -> f64 {
    f64::from_bits(magnitude.to_bits() & (0x7ff << 52)).max(f64::MIN_POSITIVE)
}

fn magnitude(row: &[f64]) -> f64 {
    row.iter().fold(0.0, |largest, value| value.abs().max(largest))
}

/// Scales a row to length 1, after removing its mean if `centered`. A zero row stays zero.
pub(crate) fn to_direction(row: &mut [f64], centered: bool) {
    let per_unit = power_of_two(magnitude(row)).recip();
    let first = if centered { row[0] * per_unit } else { 0.0 };
    row.iter_mut().for_each(|value| *value = *value * per_unit - first);
    if centered {
        let mean = row.iter().sum::<f64>() / row.len() as f64;
        row.iter_mut().for_each(|value| *value -= mean);
    }
    let length = row.iter().map(|value| value * value).sum::<f64>().sqrt().max(f64::MIN_POSITIVE);
    row.iter_mut().for_each(|value| *value /= length);
}

impl Frame {
    pub(crate) fn fit(kernel: Kernel, points: &Points<'_>) -> Result<Self> {
        let dimension = points.dimension();
        let (mut offsets, mut factors) = (vec![0.0; dimension], vec![1.0; dimension]);
        if let Transform::Stretch(stretch) = &kernel.transform {
            require_count("columns", dimension, stretch.len())?;
            factors.copy_from_slice(stretch);
        }
        if kernel.is_angular() {
            return Ok(Self { kernel, offsets, factors, unit: 1.0 });
        }
        let mut largest = 0.0_f64;
        for (j, (low, high)) in points.bounds().into_iter().enumerate() {
            // Within a factor of two the subtraction is exact, so ties survive it. Beyond that
            // there is no offset worth removing.
            if (low > 0.0 && 0.5 * high <= low) || (high < 0.0 && 0.5 * low >= high) {
                offsets[j] = low;
            }
            largest = largest.max(magnitude(&[low - offsets[j], high - offsets[j]]) * factors[j]);
        }
        if kernel.transform == Transform::None {
            require_one_scale(points, largest)?;
        }
        let unit = if largest > 0.0 { power_of_two(largest.min(f64::MAX)) } else { 1.0 };
        for factor in &mut factors {
            *factor /= unit;
        }
        let frame = Self { kernel, offsets, factors, unit };
        if largest.is_infinite() {
            frame.require_squares_fit(points)?;
        }
        Ok(frame)
    }

    /// Factors that were fitted to other data can stretch these points beyond any unit.
    fn require_squares_fit(&self, points: &Points<'_>) -> Result<()> {
        let mut coordinates = vec![0.0; self.dimension()];
        for (row, values) in points.rows().enumerate() {
            self.apply(values, &mut coordinates);
            if magnitude(&coordinates) > LARGEST_COORDINATE {
                return Err(ClusterError::too_far(row));
            }
        }
        Ok(())
    }

    pub(crate) fn dimension(&self) -> usize {
        self.offsets.len()
    }

    #[inline]
    pub(crate) fn apply(&self, row: &[f64], out: &mut [f64]) {
        let scales = self.offsets.iter().zip(&self.factors);
        for ((out, value), (offset, factor)) in out.iter_mut().zip(row).zip(scales) {
            *out = (value - offset) * factor;
        }
        if let Transform::Direction { centered } = self.kernel.transform {
            to_direction(out, centered);
        }
    }

    pub(crate) fn apply_all(&self, rows: &[f64]) -> Vec<f64> {
        let (mut out, width) = (vec![0.0; rows.len()], self.dimension());
        out.par_chunks_mut(width)
            .zip(rows.par_chunks(width))
            .with_min_len(4096)
            .for_each(|(out, row)| self.apply(row, out));
        out
    }

    /// Takes rows back to the data's units. Directions stay directions.
    pub(crate) fn restore(&self, rows: &[f64]) -> Vec<f64> {
        let scales = self.offsets.iter().zip(&self.factors).cycle();
        let restore = |(value, (offset, &factor)): (&f64, (&f64, &f64))| {
            if factor == 0.0 { *offset } else { value / factor + offset }
        };
        rows.iter().zip(scales).map(restore).collect()
    }

    /// A distance in the new coordinates, as the metric states it.
    pub(crate) fn restore_distance(&self, distance: f64) -> f64 {
        match self.kernel.norm {
            Norm::Squared if self.kernel.is_angular() => 0.5 * distance,
            Norm::Squared => distance * self.unit * self.unit,
            _ => distance * self.unit,
        }
    }
}

impl Points<'_> {
    /// The values, shifted and scaled without rounding so that their differences are safe to square,
    /// and the length in the data's units of 1 in those.
    ///
    /// # Errors
    /// If one value is over 1e140 times the size of most rows.
    #[doc(hidden)]
    pub fn well_scaled(&self) -> Result<(Vec<f64>, f64)> {
        let frame = Frame::fit(Kernel::plain(Norm::Squared), self)?;
        Ok((frame.apply_all(self.values()), frame.unit))
    }
}

/// Refuses a value so far above most rows that, scaled with it, they would pass for duplicates.
fn require_one_scale(points: &Points<'_>, largest: f64) -> Result<()> {
    let step = points.len().div_ceil(1024);
    let sizes: Vec<f64> =
        points.rows().step_by(step).map(magnitude).filter(|size| *size > 0.0).collect();
    let dwarfed = sizes.iter().filter(|&&size| size < WIDEST_SPAN * largest).count();
    if dwarfed < 2 || 2 * dwarfed < sizes.len() {
        return Ok(());
    }
    let row = points.rows().take_while(|row| magnitude(row) < largest).count();
    let reason = "is over 1e140 times the size of most rows; is it a mark for a missing value?";
    Err(ClusterError::Row { row, reason })
}
