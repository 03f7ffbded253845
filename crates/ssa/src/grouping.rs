//! Step 3: choosing the eigentriples that form one component.

use crate::decomposition::Decomposition;
use crate::error::{Result, SsaError};

/// A set of eigentriples, standing for the sum of their rank-one matrices σ U V'.
///
/// ```
/// let wave = |t: i32| (f64::from(t) * std::f64::consts::TAU / 12.0).sin();
/// let series: Vec<f64> = (0..71).map(|t| 5.0 + wave(t)).collect();
/// let ssa = isoclime_ssa::Ssa::new(36).rank(3).decompose(&series)?;
/// let cycle = ssa.group(1..3)?;
/// assert!((cycle.esprit()?[0].period().abs() - 12.0).abs() < 1e-9);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Group<'a> {
    pub(crate) decomposition: &'a Decomposition,
    indices: Vec<usize>,
}

impl Group<'_> {
    /// The eigentriples in the group, rising.
    pub fn indices(&self) -> &[usize] {
        &self.indices
    }
}

impl Decomposition {
    /// Groups eigentriples, given as a range or a list. One that is named twice counts once.
    ///
    /// ```
    /// let wave = |t: i32| (f64::from(t) * std::f64::consts::TAU / 12.0).sin();
    /// let series: Vec<f64> = (0..71).map(|t| 5.0 + wave(t)).collect();
    /// let ssa = isoclime_ssa::Ssa::new(36).rank(3).decompose(&series)?;
    /// assert_eq!(ssa.group([2, 1, 2])?.indices(), [1, 2]);
    /// assert!(ssa.group([3]).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If an index is not below the [`rank`](Self::rank).
    pub fn group(&self, indices: impl IntoIterator<Item = usize>) -> Result<Group<'_>> {
        let rank = self.rank();
        let checked =
            |index| (index < rank).then_some(index).ok_or(SsaError::Eigentriple { index, rank });
        let mut indices = indices.into_iter().map(checked).collect::<Result<Vec<_>>>()?;
        indices.sort_unstable();
        indices.dedup();
        Ok(Group { decomposition: self, indices })
    }

    pub(crate) fn single(&self, index: usize) -> Group<'_> {
        Group { decomposition: self, indices: vec![index] }
    }

    /// The series that some eigentriples make: [`group`](Self::group), then [`Group::average`].
    ///
    /// ```
    /// let wave = |t: i32| (f64::from(t) * std::f64::consts::TAU / 12.0).sin();
    /// let series: Vec<f64> = (0..71).map(|t| 5.0 + wave(t)).collect();
    /// let ssa = isoclime_ssa::Ssa::new(36).rank(3).decompose(&series)?;
    /// assert!((ssa.reconstruct([0])?[20] - 5.0).abs() < 1e-9);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If an index is not below the [`rank`](Self::rank).
    pub fn reconstruct(&self, indices: impl IntoIterator<Item = usize>) -> Result<Vec<f64>> {
        Ok(self.group(indices)?.average())
    }
}
