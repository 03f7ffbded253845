//! All the internal indices at once.

use std::fmt;

use isoclime_cluster::{Metric, Points, Space};

use crate::clusters::Clusters;
use crate::connectivity::{neighbor_rows, penalty};
use crate::dispersion::{Coordinates, Dispersion};
use crate::error::{Result, if_defined};
use crate::{dunn, silhouette};

/// One of the indices in [`Scores`].
///
/// ```
/// use isoclime_validity::Index;
///
/// assert_eq!(Index::DaviesBouldin.name(), "davies_bouldin");
/// assert!(!Index::DaviesBouldin.higher_is_better());
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Index {
    /// The mean [`silhouette`](crate::silhouette()).
    Silhouette,
    /// [`dunn`](crate::dunn()).
    Dunn,
    /// [`connectivity`](crate::connectivity()).
    Connectivity,
    /// [`calinski_harabasz`](crate::calinski_harabasz).
    CalinskiHarabasz,
    /// [`davies_bouldin`](crate::davies_bouldin).
    DaviesBouldin,
}

impl Index {
    /// Every index.
    pub const ALL: &[Self] = &[
        Self::Silhouette,
        Self::Dunn,
        Self::Connectivity,
        Self::CalinskiHarabasz,
        Self::DaviesBouldin,
    ];

    /// Its name, in snake case.
    pub fn name(self) -> &'static str {
        ["silhouette", "dunn", "connectivity", "calinski_harabasz", "davies_bouldin"][self as usize]
    }

    /// Whether a higher value means a better clustering.
    pub fn higher_is_better(self) -> bool {
        !matches!(self, Self::Connectivity | Self::DaviesBouldin)
    }
}

impl fmt::Display for Index {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The indices of one clustering.
///
/// ```
/// use isoclime_cluster::{Euclidean, Points};
/// use isoclime_validity::{Index, Scorer};
///
/// let points = Points::from_rows(&[0.0, 2.0, 10.0], 1)?;
/// let scores = Scorer::new(&points, &Euclidean)?.score(&[0, 0, 1])?;
/// assert_eq!(scores.get(Index::Connectivity), Some(2.5));
/// # Ok::<(), isoclime_validity::ValidityError>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Scores(pub(crate) [Option<f64>; 5]);

impl Scores {
    /// One index, unless it is undefined for this clustering.
    pub fn get(&self, index: Index) -> Option<f64> {
        self.0[index as usize]
    }
}

/// Scores any number of clusterings of the same points, sharing what they have in common.
///
/// Calinski-Harabasz and Davies-Bouldin are Euclidean by definition, and undefined under a
/// precomputed matrix. The others use the metric.
///
/// ```
/// use isoclime_cluster::{Euclidean, Points};
/// use isoclime_validity::{Index, Scorer};
///
/// let points = Points::from_rows(&[0.0, 2.0, 10.0], 1)?;
/// let scorer = Scorer::new(&points, &Euclidean)?;
/// assert_eq!(scorer.score(&[0, 0, 1])?.get(Index::Dunn), Some(4.0));
/// assert_eq!(scorer.score(&[0, 0, 0])?.get(Index::Dunn), None);
/// # Ok::<(), isoclime_validity::ValidityError>(())
/// ```
pub struct Scorer<'a> {
    points: &'a Points<'a>,
    space: Space<'a>,
    coordinates: Option<Coordinates<'a>>,
    neighbors: Vec<usize>,
}

impl<'a> Scorer<'a> {
    /// Lays the points out and finds their neighbours.
    ///
    /// ```
    /// use isoclime_cluster::{Cosine, Euclidean, Points};
    /// use isoclime_validity::Scorer;
    ///
    /// let points = Points::from_rows(&[0.0, 0.0, 3.0, 4.0], 2)?;
    /// assert!(Scorer::new(&points, &Euclidean).is_ok());
    /// assert!(Scorer::new(&points, &Cosine).is_err());
    /// # Ok::<(), isoclime_validity::ValidityError>(())
    /// ```
    ///
    /// # Errors
    /// If the metric is undefined for a row.
    pub fn new(points: &'a Points<'a>, metric: &'a dyn Metric) -> Result<Self> {
        let space = Space::new(points, metric)?;
        Ok(Self {
            points,
            neighbors: neighbor_rows(&space)?,
            space,
            coordinates: metric.has_coordinates().then(|| Coordinates::new(points)).transpose()?,
        })
    }

    /// Scores one clustering.
    ///
    /// ```
    /// use isoclime_cluster::{Euclidean, Points};
    /// use isoclime_validity::{Index, Scorer};
    ///
    /// let points = Points::from_rows(&[0.0, 2.0, 10.0], 1)?;
    /// let scorer = Scorer::new(&points, &Euclidean)?;
    /// let good = scorer.score(&[0, 0, 1])?;
    /// let bad = scorer.score(&[0, 1, 1])?;
    /// assert!(good.get(Index::Silhouette) > bad.get(Index::Silhouette));
    /// # Ok::<(), isoclime_validity::ValidityError>(())
    /// ```
    ///
    /// # Errors
    /// If there is not one label for each row, or the metric fails.
    pub fn score(&self, labels: &[usize]) -> Result<Scores> {
        let clusters = Clusters::new(labels, self.points.len())?;
        let dispersion =
            self.coordinates.as_ref().map(|coordinates| coordinates.dispersion(&clusters));
        let of_means = |index: fn(&Dispersion) -> Result<f64>| {
            dispersion.as_ref().map_or(Ok(None), |own| if_defined(index(own)))
        };
        Ok(Scores([
            if_defined(silhouette::in_space(&self.space, self.points, &clusters))?
                .map(|widths| widths.mean()),
            if_defined(dunn::in_space(&self.space, &clusters))?,
            Some(penalty(&self.neighbors, labels)),
            of_means(Dispersion::calinski_harabasz)?,
            of_means(Dispersion::davies_bouldin)?,
        ]))
    }
}

impl fmt::Debug for Scorer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scorer").field("len", &self.points.len()).finish_non_exhaustive()
    }
}
