//! The fitted series themselves, for zones that their centres cannot tell apart.

use isoclime_cluster::{Euclidean, Points, Space};

use crate::error::Result;

/// Beyond this many numbers a model would no longer be a small file.
pub(crate) const MOST_VALUES: usize = 1_000_000;

#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Members {
    /// Row after row.
    pub(super) points: Vec<f64>,
    pub(super) zones: Vec<usize>,
}

impl Members {
    /// `None` if they are too many, or if series of one climate lie in different zones.
    pub(super) fn of(points: &Points<'_>, labels: &[usize]) -> Result<Option<Self>> {
        if points.values().len() > MOST_VALUES {
            return Ok(None);
        }
        let members = Self { points: points.values().to_vec(), zones: labels.to_vec() };
        Ok((members.zones_of(points)? == labels).then_some(members))
    }

    /// The zone of the member nearest to each point.
    pub(super) fn zones_of(&self, points: &Points<'_>) -> Result<Vec<usize>> {
        let count = self.zones.len();
        let all = Points::from_vec([&self.points, points.values()].concat(), points.dimension())?;
        let queries: Vec<usize> = (count..all.len()).collect();
        let nearest = Space::new(&all, &Euclidean)?.neighbors(&queries, 0..count, 1)?;
        Ok(nearest.iter().map(|neighbor| self.zones[neighbor.row]).collect())
    }
}
