//! Continuing a group's series.

use faer::{ColRef, Mat};

use crate::error::{Result, require_setting};
use crate::grouping::Group;
use crate::vector::dot;

pub(crate) fn require_horizon(horizon: usize) -> Result<()> {
    require_setting(horizon <= 100_000_000, "the horizon", horizon as f64, "at most 100 million")
}

/// How a series is continued. Both continue a sum of damped cycles and polynomials exactly.
///
/// ```
/// use isoclime_ssa::Continuation;
///
/// let doubling = [1.0, 2.0, 4.0, 8.0, 16.0, 32.0];
/// let ssa = isoclime_ssa::Ssa::new(3).rank(1).decompose(&doubling)?;
/// for continuation in [Continuation::Recurrent, Continuation::Vector] {
///     assert!((ssa.group([0])?.forecast(1, continuation)?[0] - 64.0).abs() < 1e-9);
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Continuation {
    /// Applies the group's [recurrence](Group::recurrence) to its series.
    #[default]
    Recurrent,
    /// Continues the lagged vectors within the group's span, then averages. It is often steadier
    /// far ahead.
    Vector,
}

impl Group<'_> {
    /// The next `horizon` values of the group's series; of each channel in turn if there are
    /// several, which share one recurrence. Roots outside the unit circle grow as they will.
    ///
    /// ```
    /// use isoclime_ssa::{Continuation, Ssa};
    ///
    /// let line: Vec<f64> = (0..20).map(f64::from).collect();
    /// let next = Ssa::new(5).rank(2).decompose(&line)?.group(0..2)?.forecast(1, Continuation::Vector)?;
    /// assert!((next[0] - 20.0).abs() < 1e-9);
    /// # Ok::<(), isoclime_ssa::SsaError>(())
    /// ```
    ///
    /// # Errors
    /// As [`recurrence`](Self::recurrence), or if the horizon is above 100 million.
    pub fn forecast(&self, horizon: usize, continuation: Continuation) -> Result<Vec<f64>> {
        require_horizon(horizon)?;
        match continuation {
            Continuation::Recurrent => self.recurrent_forecast(horizon),
            Continuation::Vector => self.vector_forecast(horizon),
        }
    }

    fn recurrent_forecast(&self, horizon: usize) -> Result<Vec<f64>> {
        let (recurrence, series) = (self.recurrence()?, self.average());
        let (coefficients, mut forecast) = (recurrence.coefficients(), Vec::new());
        for channel in &self.decomposition.trajectory.channels {
            let mut values =
                series[channel.values.end - coefficients.len()..channel.values.end].to_vec();
            for step in 0..horizon {
                values.push(dot(&values[step..], coefficients));
            }
            forecast.extend(&values[coefficients.len()..]);
        }
        Ok(forecast)
    }

    /// Each new value is the mean of one entry from each of `window` successive new vectors. That
    /// mean is one fixed linear form of the first one's coordinates, so no vector is ever formed.
    fn vector_forecast(&self, horizon: usize) -> Result<Vec<f64>> {
        let (subspace, trajectory, triples) =
            (self.subspace()?, &self.decomposition.trajectory, &self.decomposition.triples);
        let (basis, shift) = (&subspace.basis, subspace.shift());
        let apply = |matrix: &Mat<f64>, vector: &[f64], out: &mut [f64]| {
            out.iter_mut().enumerate().for_each(|(j, out)| {
                *out = matrix.col_as_slice(j).iter().zip(vector).map(|(a, b)| a * b).sum()
            });
        };
        let (mut form, mut next) = (vec![0.0; basis.ncols()], vec![0.0; basis.ncols()]);
        for row in basis.row_iter() {
            apply(&shift, &form, &mut next);
            form.iter_mut()
                .zip(next.iter().zip(row.iter()))
                .for_each(|(form, (carried, entry))| *form = carried + entry);
        }
        let (forward, mut forecast) = (shift.transpose().to_owned(), Vec::new());
        for channel in &trajectory.channels {
            let mut last = vec![0.0; trajectory.window()];
            for &i in self.indices() {
                crate::vector::add_scaled(
                    &mut last,
                    triples.sigma[i] * triples.right[(channel.columns.end - 1, i)],
                    triples.left.column(i),
                );
            }
            let mut coordinates: Vec<f64> = basis
                .col_iter()
                .map(|column| column.transpose() * ColRef::from_slice(&last))
                .collect();
            for _ in 0..horizon {
                apply(&forward, &coordinates, &mut next);
                std::mem::swap(&mut coordinates, &mut next);
                forecast
                    .push(dot(&form, &coordinates) / trajectory.window() as f64 * trajectory.unit);
            }
        }
        Ok(forecast)
    }
}
