//! Sums of squares within and between clusters, and the indices built on them.

use isoclime_cluster::Points;
use rayon::prelude::*;

use crate::clusters::Clusters;
use crate::error::{Result, require_defined};

pub(crate) fn squared_distance(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum()
}

/// One cluster's weight, mean, and weighted sums of squared and of plain distances to that mean.
#[derive(Debug, Clone)]
pub(crate) struct Moments {
    pub(crate) weight: f64,
    pub(crate) mean: Vec<f64>,
    pub(crate) squares: f64,
    pub(crate) lengths: f64,
    /// The row nearest the mean.
    pub(crate) nearest: usize,
}

impl Moments {
    /// `points` supply only the weights and the width of `coordinates`.
    pub(crate) fn of_clusters(
        coordinates: &[f64],
        points: &Points<'_>,
        clusters: &Clusters,
    ) -> Vec<Self> {
        let at = |row: usize| &coordinates[row * points.dimension()..][..points.dimension()];
        let measure = |span: &std::ops::Range<usize>| {
            let rows = &clusters.order[span.clone()];
            let (origin, weight) =
                (at(rows[0]), rows.iter().map(|&row| points.weight(row)).sum::<f64>());
            let mut mean = vec![0.0; origin.len()];
            for &row in rows {
                let weight = points.weight(row);
                mean.iter_mut()
                    .zip(at(row).iter().zip(origin))
                    .for_each(|(sum, (x, origin))| *sum += weight * (x - origin));
            }
            mean.iter_mut().zip(origin).for_each(|(mean, origin)| *mean = origin + *mean / weight);
            let (mut moments, mut least) = (
                Self { weight, mean, squares: 0.0, lengths: 0.0, nearest: rows[0] },
                f64::INFINITY,
            );
            for &row in rows {
                let square = squared_distance(at(row), &moments.mean);
                moments.squares += points.weight(row) * square;
                moments.lengths += points.weight(row) * square.sqrt();
                if square < least {
                    (moments.nearest, least) = (row, square);
                }
            }
            moments
        };
        clusters.spans.par_iter().map(measure).collect()
    }
}

/// Points as plain Euclidean coordinates of a size that is safe to square.
pub(crate) struct Coordinates<'a> {
    points: &'a Points<'a>,
    values: Vec<f64>,
    /// The length of 1 in the data's units.
    unit: f64,
}

impl<'a> Coordinates<'a> {
    pub(crate) fn new(points: &'a Points<'a>) -> Result<Self> {
        let (values, unit) = points.well_scaled()?;
        Ok(Self { points, values, unit })
    }

    pub(crate) fn dispersion(&self, clusters: &Clusters) -> Dispersion {
        let (points, total) = (self.points, self.points.total_weight());
        let clusters = Moments::of_clusters(&self.values, points, clusters);
        let between = |j: usize| {
            let mean: f64 =
                clusters.iter().map(|cluster| cluster.weight / total * cluster.mean[j]).sum();
            clusters.iter().map(|cluster| cluster.weight * (cluster.mean[j] - mean).powi(2)).sum()
        };
        let (between, observations) =
            ((0..points.dimension()).map(between).collect(), total.max(points.len() as f64));
        Dispersion { clusters, between, observations, unit: self.unit }
    }
}

/// The weighted Euclidean sums of squares of a clustering, in O(n d).
///
/// ```
/// use isoclime_cluster::Points;
///
/// let points = Points::from_rows(&[0.0, 0.0, 0.0, 2.0, 6.0, 0.0, 6.0, 2.0], 2)?;
/// let dispersion = isoclime_validity::Dispersion::new(&points, &[0, 0, 1, 1])?;
/// assert_eq!(dispersion.inertia(), 4.0);
/// assert_eq!(dispersion.column_shares(), [1.0, 0.0]);
/// assert_eq!(dispersion.calinski_harabasz()?, 18.0);
/// assert_eq!(dispersion.davies_bouldin()?, 1.0 / 3.0);
/// # Ok::<(), isoclime_validity::ValidityError>(())
/// ```
#[derive(Debug, Clone)]
pub struct Dispersion {
    pub(crate) clusters: Vec<Moments>,
    /// The sum of squares between clusters, for each column.
    pub(crate) between: Vec<f64>,
    pub(crate) observations: f64,
    pub(crate) unit: f64,
}

impl Dispersion {
    /// Measures a clustering.
    ///
    /// ```
    /// use isoclime_cluster::Points;
    /// use isoclime_validity::Dispersion;
    ///
    /// let points = Points::from_rows(&[0.0, 2.0, 6.0, 8.0], 1)?;
    /// assert_eq!(Dispersion::new(&points, &[0, 0, 0, 0])?.inertia(), 40.0);
    /// assert!(Dispersion::new(&points, &[0, 0, 1]).is_err());
    /// # Ok::<(), isoclime_validity::ValidityError>(())
    /// ```
    ///
    /// # Errors
    /// If there is not one label for each row.
    pub fn new(points: &Points<'_>, labels: &[usize]) -> Result<Self> {
        Ok(Coordinates::new(points)?.dispersion(&Clusters::new(labels, points.len())?))
    }

    /// The inertia in units that cannot overflow.
    pub(crate) fn within(&self) -> f64 {
        self.clusters.iter().map(|cluster| cluster.squares).sum()
    }

    pub(crate) fn log_inertia(&self) -> f64 {
        self.within().ln() + 2.0 * self.unit.ln()
    }

    /// The sum of squared distances from the rows to their clusters' means.
    ///
    /// ```
    /// use isoclime_cluster::Points;
    /// use isoclime_validity::Dispersion;
    ///
    /// let points = Points::from_rows(&[0.0, 2.0, 6.0, 8.0], 1)?;
    /// assert_eq!(Dispersion::new(&points, &[0, 0, 1, 1])?.inertia(), 4.0);
    /// # Ok::<(), isoclime_validity::ValidityError>(())
    /// ```
    pub fn inertia(&self) -> f64 {
        self.within() * self.unit * self.unit
    }

    /// Each column's share of the sum of squares between clusters: its part in separating them.
    ///
    /// ```
    /// use isoclime_cluster::Points;
    /// use isoclime_validity::Dispersion;
    ///
    /// let points = Points::from_rows(&[0.0, 0.0, 0.0, 2.0, 6.0, 0.0, 6.0, 2.0], 2)?;
    /// assert_eq!(Dispersion::new(&points, &[0, 1, 0, 1])?.column_shares(), [0.0, 1.0]);
    /// # Ok::<(), isoclime_validity::ValidityError>(())
    /// ```
    pub fn column_shares(&self) -> Vec<f64> {
        let total = self.between.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        self.between.iter().map(|between| between / total).collect()
    }

    /// For each cluster, in rising order of label, the first of the rows nearest its mean.
    ///
    /// ```
    /// use isoclime_cluster::Points;
    /// use isoclime_validity::Dispersion;
    ///
    /// let points = Points::from_rows(&[0.0, 4.0, 5.0, 20.0], 1)?;
    /// assert_eq!(Dispersion::new(&points, &[0, 0, 0, 1])?.representatives(), [1, 3]);
    /// # Ok::<(), isoclime_validity::ValidityError>(())
    /// ```
    pub fn representatives(&self) -> Vec<usize> {
        self.clusters.iter().map(|cluster| cluster.nearest).collect()
    }

    /// The ratio of the variance between clusters to that within: `(B / (k - 1)) / (W / (n - k))`.
    ///
    /// ```
    /// use isoclime_cluster::Points;
    /// use isoclime_validity::Dispersion;
    ///
    /// let points = Points::from_rows(&[0.0, 2.0, 6.0, 8.0], 1)?;
    /// assert_eq!(Dispersion::new(&points, &[0, 0, 1, 1])?.calinski_harabasz()?, 18.0);
    /// # Ok::<(), isoclime_validity::ValidityError>(())
    /// ```
    ///
    /// # Errors
    /// If there is one cluster, or no spread within any.
    pub fn calinski_harabasz(&self) -> Result<f64> {
        let (index, k) = ("the Calinski-Harabasz index", self.clusters.len() as f64);
        require_defined(k > 1.0, index, "for a single cluster")?;
        require_defined(self.within() > 0.0, index, "when no cluster has any width")?;
        Ok(self.between.iter().sum::<f64>() / (k - 1.0) / self.within() * (self.observations - k))
    }

    /// The mean over clusters of the worst `(s + s') / d`, where s is a cluster's mean distance to
    /// its mean and d the distance between two means.
    ///
    /// ```
    /// use isoclime_cluster::Points;
    /// use isoclime_validity::Dispersion;
    ///
    /// let points = Points::from_rows(&[0.0, 2.0, 6.0, 8.0], 1)?;
    /// assert_eq!(Dispersion::new(&points, &[0, 0, 1, 1])?.davies_bouldin()?, 2.0 / 6.0);
    /// # Ok::<(), isoclime_validity::ValidityError>(())
    /// ```
    ///
    /// # Errors
    /// If there is one cluster, or two have the same mean.
    pub fn davies_bouldin(&self) -> Result<f64> {
        let (index, clusters) = ("the Davies-Bouldin index", &self.clusters);
        require_defined(clusters.len() > 1, index, "for a single cluster")?;
        let likeness = |a: &Moments, b: &Moments| match squared_distance(&a.mean, &b.mean).sqrt() {
            0.0 => f64::INFINITY,
            distance => (a.lengths / a.weight + b.lengths / b.weight) / distance,
        };
        let worst = |a: usize| {
            (0..clusters.len())
                .filter(|&b| b != a)
                .map(|b| likeness(&clusters[a], &clusters[b]))
                .fold(0.0, f64::max)
        };
        let mean = (0..clusters.len()).map(worst).sum::<f64>() / clusters.len() as f64;
        require_defined(mean.is_finite(), index, "when two clusters have the same mean")
            .map(|()| mean)
    }
}

/// The Calinski-Harabasz index (1974); see [`Dispersion::calinski_harabasz`].
///
/// ```
/// use isoclime_cluster::Points;
/// use isoclime_validity::calinski_harabasz;
///
/// let points = Points::from_rows(&[0.0, 2.0, 6.0, 8.0], 1)?;
/// assert_eq!(calinski_harabasz(&points, &[0, 0, 1, 1])?, 18.0);
/// assert_eq!(calinski_harabasz(&points, &[0, 1, 0, 1])?, 2.0 / 9.0);
/// # Ok::<(), isoclime_validity::ValidityError>(())
/// ```
///
/// # Errors
/// If there is not one label for each row, there is one cluster, or no spread within any.
pub fn calinski_harabasz(points: &Points<'_>, labels: &[usize]) -> Result<f64> {
    Dispersion::new(points, labels)?.calinski_harabasz()
}

/// The Davies-Bouldin index (1979); see [`Dispersion::davies_bouldin`].
///
/// ```
/// use isoclime_cluster::Points;
/// use isoclime_validity::davies_bouldin;
///
/// let points = Points::from_rows(&[0.0, 2.0, 6.0, 8.0], 1)?;
/// assert_eq!(davies_bouldin(&points, &[0, 0, 1, 1])?, 1.0 / 3.0);
/// assert_eq!(davies_bouldin(&points, &[0, 1, 0, 1])?, 3.0);
/// # Ok::<(), isoclime_validity::ValidityError>(())
/// ```
///
/// # Errors
/// If there is not one label for each row, there is one cluster, or two have the same mean.
pub fn davies_bouldin(points: &Points<'_>, labels: &[usize]) -> Result<f64> {
    Dispersion::new(points, labels)?.davies_bouldin()
}
