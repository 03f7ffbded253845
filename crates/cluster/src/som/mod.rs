//! Kohonen's self-organising maps.

pub(crate) mod lattice;
mod refined;
mod training;

use rayon::prelude::*;

pub use lattice::Lattice;
pub use refined::SomKMeans;
pub use training::Training;

use crate::assignment::Assignment;
use crate::blocks::Blocks;
use crate::centers::Predictor;
use crate::error::{Result, require_positive, require_setting};
use crate::kernel::{Norm, measure_all};
use crate::kmeans::{Job, KMeans};
use crate::lanes::{LANES, Lanes, flat};
use crate::metric::{EuclideanMetric, Metric};
use crate::partition::{Clusterer, Objective, Partition};
use crate::points::Points;
use lattice::Map;

const MAX_UNITS: usize = 1 << 16;

/// A self-organising map: a grid of units whose codes follow the data while neighbours stay alike.
///
/// The neighbourhood is Gaussian, and an epoch costs O(n units d). As a [`Clusterer`] it trains a
/// map of k units in a line, makes each unit a cluster, and moves a unit that won no row to the
/// worst-fitted row.
///
/// ```
/// use isoclime_cluster::{Points, Som};
///
/// let line: Vec<f64> = (0..100).map(f64::from).collect();
/// let map = Som::new(5, 1).fit(&Points::from_rows(&line, 1)?)?;
/// assert_eq!(map.topographic_error(), 0.0);
/// assert_eq!(map.units()[50], 2);
/// # Ok::<(), isoclime_cluster::ClusterError>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Som {
    pub(crate) map: Map,
    pub(crate) training: Training,
    pub(crate) epochs: usize,
    pub(crate) radius: (f64, f64),
    pub(crate) seed: u64,
    /// Holds the metric.
    pub(crate) kmeans: KMeans,
}

impl Default for Som {
    fn default() -> Self {
        Self::new(10, 10)
    }
}

impl Som {
    /// A map of `width` x `height` units, numbered row after row.
    pub fn new(width: usize, height: usize) -> Self {
        Self {
            map: Map { width, height, lattice: Lattice::default() },
            training: Training::default(),
            epochs: 100,
            radius: (width.max(height) as f64, 0.25),
            seed: 0,
            kmeans: KMeans::default(),
        }
    }

    /// The arrangement of the units.
    pub fn lattice(mut self, lattice: Lattice) -> Self {
        self.map.lattice = lattice;
        self
    }

    /// The way to train.
    pub fn training(mut self, training: Training) -> Self {
        self.training = training;
        self
    }

    /// The number of passes over the rows. The default is 100.
    pub fn epochs(mut self, epochs: usize) -> Self {
        self.epochs = epochs;
        self
    }

    /// The neighbourhood's standard deviation in the first and in the last epoch; it falls
    /// geometrically. The default, from the longer side to 0.25, ends close to k-means. End near 1
    /// for a smoother map. From half the side, one map in ten keeps a twist of its random start.
    pub fn radius(mut self, first: f64, last: f64) -> Self {
        self.radius = (first, last);
        self
    }

    /// The distance between rows and codes.
    pub fn metric(mut self, metric: impl EuclideanMetric + 'static) -> Self {
        self.kmeans = self.kmeans.metric(metric);
        self
    }

    /// The seed of the starting codes and of the order of the rows. The default is 0.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    pub(crate) fn with_kmeans(self, kmeans: KMeans) -> Self {
        Self { kmeans, ..self }
    }

    /// The same settings for a map of another size, with the first radius in proportion.
    fn resized(&self, width: usize, height: usize) -> Self {
        let growth = width.max(height) as f64 / self.map.width.max(self.map.height).max(1) as f64;
        let radius = (self.radius.0 * growth, self.radius.1);
        Self { map: Map { width, height, ..self.map }, radius, ..self.clone() }
    }

    fn train(&self, job: &Job<'_>) -> Result<Vec<f64>> {
        let units = self.map.len();
        require_setting(
            (1..=MAX_UNITS).contains(&units),
            "the number of units",
            units as f64,
            "from 1 to 65,536",
        )?;
        require_positive("the number of epochs", self.epochs)?;
        for radius in [self.radius.0, self.radius.1] {
            require_setting(
                (1e-9..1e9).contains(&radius),
                "the radius",
                radius,
                "a positive number",
            )?;
        }
        Ok(crate::blocks::in_pool(|| training::train(self, job)))
    }

    /// Trains the map.
    ///
    /// ```
    /// use isoclime_cluster::{Points, Som};
    ///
    /// let points = Points::from_vec((0..100).map(f64::from).collect(), 1)?;
    /// let map = Som::new(3, 2).epochs(20).fit(&points)?;
    /// assert_eq!(map.codes().len(), 6);
    /// assert_eq!(map.units().len(), 100);
    /// # Ok::<(), isoclime_cluster::ClusterError>(())
    /// ```
    ///
    /// # Errors
    /// If the map has no units or over 65,536, there are no epochs, or a radius is not positive.
    pub fn fit(&self, points: &Points<'_>) -> Result<SomModel> {
        let job = self.kmeans.job(points)?;
        let centers = self.train(&job)?;
        let assignment = Assignment::new(&job.space, &centers);
        self.model(&job, centers, &assignment)
    }

    fn model(&self, job: &Job<'_>, centers: Vec<f64>, assignment: &Assignment) -> Result<SomModel> {
        let units: Vec<usize> = assignment.labels().collect();
        let frame = job.space.frame.clone();
        let dimension = job.points.dimension();
        Ok(SomModel {
            map: self.map,
            codes: Points::from_vec(job.restore(&centers), dimension)?,
            quantization_error: quantization_error(job, assignment),
            topographic_error: topographic_error(job, self.map, &centers, &units),
            units,
            predictor: Predictor { metric: self.kmeans.metric.clone(), frame, centers, dimension },
        })
    }

    /// Trains a line of `k` units that each have a row. Returns their codes and their rows.
    fn train_line(&self, job: &Job<'_>, k: usize) -> Result<(Vec<f64>, Assignment)> {
        job.space.require_distinct(k)?;
        let mut codes = self.resized(k, 1).train(job)?;
        let assignment = Assignment::filling(&job.space, &mut codes)?;
        Ok((codes, assignment))
    }

    /// As [`Clusterer::partition`], with the map.
    pub(crate) fn fit_line(&self, points: &Points<'_>, k: usize) -> Result<(Partition, SomModel)> {
        let job = self.kmeans.job(points)?;
        let (codes, assignment) = self.train_line(&job, k)?;
        let model = self.resized(k, 1).model(&job, codes, &assignment)?;
        Ok((units_as_clusters(&job, &assignment, k), model))
    }
}

fn units_as_clusters(job: &Job<'_>, assignment: &Assignment, k: usize) -> Partition {
    let (partition, _) = Partition::renumbered(assignment.labels().collect(), k);
    let objective = Objective::QuantizationError(quantization_error(job, assignment));
    partition.with_objective(objective, true)
}

fn quantization_error(job: &Job<'_>, assignment: &Assignment) -> f64 {
    let lengths = assignment
        .distances()
        .iter()
        .zip(flat(&job.weights))
        .map(|(square, weight)| square.sqrt() * weight);
    lengths.sum::<f64>() / job.points.total_weight() * job.space.length_unit()
}

fn topographic_error(job: &Job<'_>, map: Map, codes: &[f64], winners: &[usize]) -> f64 {
    let dimension = job.space.dimension();
    let codes = Blocks::from_rows(codes, dimension);
    let is_torn = |squares: &mut Vec<Lanes>, (row, &winner): (usize, &usize)| {
        measure_all(
            Norm::Squared,
            dimension,
            &job.space.blocks.gather([row]),
            &codes.lanes,
            squares,
        );
        let (mut second, mut least) = (winner, f64::INFINITY);
        for (unit, &square) in flat(squares)[..codes.len].iter().enumerate() {
            if square < least && unit != winner {
                (second, least) = (unit, square);
            }
        }
        if map.are_adjacent(winner, second) { 0.0 } else { job.points.weight(row) }
    };
    let room = || vec![Lanes::ZERO; codes.len.div_ceil(LANES)];
    let torn: Vec<f64> = winners.par_iter().enumerate().map_init(room, is_torn).collect();
    torn.iter().sum::<f64>() / job.points.total_weight()
}

impl Clusterer for Som {
    fn partition(&self, points: &Points<'_>, k: usize) -> Result<Partition> {
        let job = self.kmeans.job(points)?;
        let (_, assignment) = self.train_line(&job, k)?;
        Ok(units_as_clusters(&job, &assignment, k))
    }

    fn scoring_metric(&self) -> &dyn Metric {
        self.kmeans.scoring_metric()
    }
}

/// A trained [`Som`].
///
/// ```
/// use isoclime_cluster::{Points, Som};
///
/// let points = Points::from_vec((0..100).map(f64::from).collect(), 1)?;
/// let map = Som::new(5, 1).fit(&points)?;
/// let middle = map.codes().row(2)[0];
/// assert!((45.0..55.0).contains(&middle));
/// # Ok::<(), isoclime_cluster::ClusterError>(())
/// ```
#[derive(Debug, Clone)]
pub struct SomModel {
    pub(crate) map: Map,
    pub(crate) codes: Points<'static>,
    pub(crate) units: Vec<usize>,
    pub(crate) quantization_error: f64,
    pub(crate) topographic_error: f64,
    pub(crate) predictor: Predictor,
}

impl SomModel {
    /// The code of each unit.
    pub fn codes(&self) -> &Points<'static> {
        &self.codes
    }

    /// Where each unit lies on the map, across and down.
    ///
    /// ```
    /// use isoclime_cluster::{Points, Som};
    ///
    /// let points = Points::from_vec((0..100).map(f64::from).collect(), 1)?;
    /// let map = Som::new(2, 2).fit(&points)?;
    /// assert_eq!(map.positions(), [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]]);
    /// # Ok::<(), isoclime_cluster::ClusterError>(())
    /// ```
    pub fn positions(&self) -> Vec<[f64; 2]> {
        (0..self.map.len()).map(|unit| self.map.position(unit)).collect()
    }

    /// Each row's nearest unit, the first of equals. Some units may have no row.
    pub fn units(&self) -> &[usize] {
        &self.units
    }

    /// The weighted mean distance, not squared, from a row to its unit's code.
    pub fn quantization_error(&self) -> f64 {
        self.quantization_error
    }

    /// The weighted share of rows whose two nearest units are not neighbours on the map.
    pub fn topographic_error(&self) -> f64 {
        self.topographic_error
    }

    /// The nearest unit to each of some new points.
    ///
    /// ```
    /// use isoclime_cluster::{Points, Som};
    ///
    /// let points = Points::from_vec((0..100).map(f64::from).collect(), 1)?;
    /// let map = Som::new(5, 1).fit(&points)?;
    /// assert_eq!(map.predict(&Points::from_rows(&[49.5], 1)?)?, [2]);
    /// # Ok::<(), isoclime_cluster::ClusterError>(())
    /// ```
    ///
    /// # Errors
    /// If the points have another number of columns.
    pub fn predict(&self, points: &Points<'_>) -> Result<Vec<usize>> {
        self.predictor.predict(points)
    }
}
