//! Step 3: choosing the eigentriples that form one component.

use crate::decomposition::Decomposition;
use crate::error::{Result, SsaError};

/// A set of eigentriples, standing for the sum of their rank-one matrices σ U V'.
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
    /// # Errors
    /// If an index is not below the [`rank`](Self::rank).
    pub fn reconstruct(&self, indices: impl IntoIterator<Item = usize>) -> Result<Vec<f64>> {
        Ok(self.group(indices)?.average())
    }
}
